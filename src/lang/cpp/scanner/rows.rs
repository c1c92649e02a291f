//! Reads macro calls that stand where a declaration would. Each is noted as a row, and what it
//! expands to is for others to find out.

use std::ops::Range;

use super::declarations::Head;
use super::declarator::Declarator;
use super::items::Item;
use super::parentheses::Contents;
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::{Keyword, is_cpp_builtin, is_shouted};
use crate::lang::cpp::tokens::{ARROW, NOTHING, SCOPE, STRING, WORD};
use crate::lang::words::condensed;
use crate::lang::{Kind, Row, Traits};

/// The longest name that a function defined by an unknown macro is given.
const LONGEST_MADE_NAME: usize = 80;
/// The most rows that are looked for on one line.
const MOST_ROWS_ON_A_LINE: usize = 16;

/// What stands before a call in its declaration.
#[derive(Clone, Copy, PartialEq)]
pub enum Preceded {
    /// Only a convention can show such a call to be a macro's.
    ByType,
    ByNoType,
}

impl Scanner<'_> {
    /// Deals with `NAME(…)` if it is a whole declaration, and returns the index after it.
    pub(super) fn macro_call(
        &mut self,
        name: usize,
        preceded: Preceded,
        head: &Head,
        scope: Scope,
    ) -> Option<usize> {
        if let Some(next) = self.defined_by_convention(name, head, scope) {
            self.note_row(name);
            return Some(next);
        }
        if preceded == Preceded::ByType || head.is_typedef {
            return None;
        }
        if self.opens_function(name) {
            return Some(self.function_by_unknown_macro(name, head, scope));
        }

        let next = self.after_row(name, head)?;
        self.note_row(name);
        Some(next)
    }

    /// `BENCH(sort, 10)`, but not `CRC32(const char *data)`.
    fn is_surely_macro(&self, name: usize) -> bool {
        is_shouted(self.tokens.word(name)) && self.contents(name + 1) != Contents::Parameters
    }

    /// `BENCH(sort, 10) {` and `describe("a list") {`.
    fn opens_function(&self, name: usize) -> bool {
        let tokens = self.tokens;
        tokens.tag(tokens.after_call(name)) == b'{'
            && (self.is_surely_macro(name) || tokens.tag(name + 2) == STRING)
    }

    /// If what follows a call shows it to be a row, the index after that.
    fn after_row(&self, name: usize, head: &Head) -> Option<usize> {
        let tokens = self.tokens;
        let after = tokens.after_call(name);
        let is_row = match tokens.tag(after) {
            // `TABLE(colours) = { … };`
            b'=' if tokens.tag(after + 1) == b'{' => return Some(self.statement_end(after)),
            b';' | b',' | b'}' | NOTHING => true,
            // It is a type or a function's head.
            b'{' | b':' | b'=' | b'*' | b'&' | b'(' | b'[' | ARROW | SCOPE => false,
            _ => self.needs_no_semicolon(name, head),
        };
        is_row.then_some(after)
    }

    /// Whether the next declaration follows a call at once.
    fn needs_no_semicolon(&self, name: usize, head: &Head) -> bool {
        let tokens = self.tokens;
        let after = tokens.after_call(name);
        let ends_line = tokens.lines_before(after) > 0;

        // In `static RESULT(int)`, with the name on the next line, the call is a type.
        if ends_line && (head.start == name || !self.is_surely_macro(name)) {
            return true;
        }
        // `Shape(int) noexcept`
        if !ends_line && tokens.keyword(after) == Some(Keyword::Annotation) {
            return false;
        }
        tokens.is(after, "namespace")
            || self.is_surely_macro(name) && self.are_calls_to_line_end(after)
    }

    /// `FLAG(a) TEST_FLAG(a)`: more rows share the line, and no body follows them.
    fn are_calls_to_line_end(&self, mut at: usize) -> bool {
        let tokens = self.tokens;
        for _ in 0..MOST_ROWS_ON_A_LINE {
            let is_call = tokens.tag(at) == WORD && tokens.tag(at + 1) == b'(';
            if !is_call || !is_shouted(tokens.word(at)) {
                return false;
            }
            at = tokens.after_call(at);
            if tokens.lines_before(at) > 0 || tokens.tag(at) == NOTHING {
                return tokens.tag(at) != b'{';
            }
        }
        false
    }

    /// Whether this is `EXPORT DEFINE_SLOT(struct pool, spare);`, which is a row and no prototype.
    pub(super) fn follows_only_macros(&self, name: usize, head: &Head) -> bool {
        let tokens = self.tokens;
        let before = self.items_of(head);
        let is_macro = |item: &Item| self.is_macro_item(item);
        let ends_statement = tokens.tag(tokens.after_call(name)) == b';';
        if !ends_statement || before.is_empty() || !before.iter().all(is_macro) {
            return false;
        }

        // A blank line never parts a type from its name, so `BEGIN_NAMESPACE` above one is none.
        let follows_blank_line = tokens.lines_before(name) > 1;
        let mut arguments = tokens.macro_arguments(name + 1).into_iter();
        follows_blank_line || arguments.any(|argument| self.is_name_of_variable(argument))
    }

    /// The parameters of `BOOL IS_OPEN(HANDLE, size_t);` are types, and name no variable.
    fn is_name_of_variable(&self, argument: Range<usize>) -> bool {
        let word = self.tokens.word(argument.start);
        argument.len() == 1
            && self.tokens.is_name(argument.start)
            && word.first().is_some_and(u8::is_ascii_lowercase)
            && !word.ends_with(b"_t")
            && !is_cpp_builtin(word)
    }

    /// `const struct ops OPS_OF(disk) = { … }`. No function outside a class is given a value.
    pub(super) fn is_initialised_call(&self, declarator: &Declarator, stop: usize) -> bool {
        let tokens = self.tokens;
        tokens.tag(stop) == b'='
            && declarator.parameters == Some(declarator.name.end)
            && !matches!(tokens.word(stop + 1), b"default" | b"delete")
    }

    /// Notes a call as a row too, where the declaration that was read may be a macro's work: as in
    /// `static DEFINE_SLOT(int, spare) ALIGNED;` and `STATIC define_lock(big);`.
    pub(super) fn note_possible_row(&mut self, declarator: &Declarator, head: &Head) {
        let items = self.items_of(head);
        let is_macro = |item: &&Item| self.is_macro_item(item);
        let leading_macros = items.iter().take_while(is_macro).count();
        let Some(&Item::Call(call)) = items.get(leading_macros) else {
            return;
        };

        let may_be_macro = leading_macros == 0
            || self.is_macro_name(call)
            || self.contents(call.end) != Contents::Parameters;
        // In `PRINTS(1, 2) int log(…);` it is an attribute.
        let precedes_function = declarator.name.start > call.start
            && declarator.parameters.is_some()
            && !self.is_macro_name(declarator.name);
        if call.is_one_word() && may_be_macro && !precedes_function {
            self.note_row(call.start);
        }
    }

    /// Notes the calls among items that declared nothing.
    pub(super) fn note_calls_as_rows(&mut self, head: &Head) {
        for position in head.first_item..self.items.len() {
            if let Item::Call(name) = self.items[position]
                && name.is_one_word()
            {
                self.note_row(name.start);
            }
        }
    }

    pub(super) fn note_row(&mut self, name: usize) {
        let tokens = self.tokens;
        self.outline.rows.push(Row {
            name: tokens.at(name),
            arguments: tokens.span(name + 1..tokens.skip(name + 1)),
        });
    }

    /// The function's real name is unknown, so it goes by the call: `BENCH(sort, 10)`.
    fn function_by_unknown_macro(&mut self, name: usize, head: &Head, scope: Scope) -> usize {
        let tokens = self.tokens;
        let open = tokens.after_call(name);
        let mut call = condensed(tokens.span(name..open).of(tokens.text));
        if call.len() > LONGEST_MADE_NAME {
            call = format!("{}(…)", condensed(tokens.word(name)));
        }

        let spelling = self.outline.spell(call.as_bytes());
        let mut found = scope.declaration(spelling, Kind::Function, tokens.at(name));
        found.traits |= Traits::BY_MACRO;
        found.extent = tokens.span(head.start..open);

        self.note_row(name);
        self.function_body(found, open, scope)
    }
}
