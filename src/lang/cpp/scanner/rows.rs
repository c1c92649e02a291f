//! Reads macro calls that stand where a declaration would.

use std::ops::Range;

use super::declarations::Head;
use super::declarator::{Declarator, Item, Parentheses};
use super::{Scanner, Scope};
use crate::lang::conventions::{DefiningMacro, fill, last_argument};
use crate::lang::cpp::keywords::{Keyword, is_cpp_builtin, is_shouted};
use crate::lang::cpp::tokens::{ARROW, NOTHING, SCOPE, STRING, WORD};
use crate::lang::words::condensed;
use crate::lang::{Declaration, Kind, Row, Span, Traits, split_qualified};

/// The longest name that a function defined by an unknown macro is given.
const LONGEST_MADE_NAME: usize = 80;

impl Scanner<'_> {
    /// Deals with `NAME(…)` if it is a whole declaration, and returns the index after it. `is_first` says that no type
    /// stands before it.
    pub(super) fn macro_call(
        &mut self,
        name: usize,
        is_first: bool,
        head: &Head,
        scope: Scope,
    ) -> Option<usize> {
        let tokens = self.tokens;
        let after = tokens.skip(name + 1);
        if let Some(convention) = self.conventions.defining_macro(tokens.word(name))
            && let Some(next) = self.defined_by_convention(name, convention, head, scope)
        {
            self.note_row(name);
            return Some(next);
        }
        if !is_first || head.is_typedef {
            return None;
        }
        let is_macro =
            is_shouted(tokens.word(name)) && self.parentheses(name + 1) != Parentheses::Parameters;
        let next = match tokens.tag(after) {
            b'{' if is_macro || tokens.tag(name + 2) == STRING => {
                return Some(self.function_by_unknown_macro(name, head, scope));
            }
            b'=' if tokens.tag(after + 1) == b'{' => self.statement_end(after),
            b';' | b',' | b'}' | NOTHING => after,
            b'{' | b':' | b'=' | b'*' | b'&' | b'(' | b'[' | ARROW | SCOPE => return None,
            WORD if matches!(tokens.keyword(after), Some(Keyword::Annotation))
                && tokens.lines_before(after) == 0 =>
            {
                return None;
            }
            _ if tokens.lines_before(after) > 0 && (head.start == name || !is_macro) => after,
            WORD if tokens.is(after, "namespace")
                || is_macro && self.are_calls_to_line_end(after) =>
            {
                after
            }
            _ => return None,
        };
        self.note_row(name);
        Some(next)
    }

    /// Whether a macro's one argument is the head of a function, as in `UNUSED(static int f(void)) {`.
    pub(super) fn wraps_function(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let (inside, after) = (tokens.inside(name + 1), tokens.skip(name + 1));
        let is_head = || {
            let Some(open) = tokens
                .outer(inside.clone())
                .find(|&at| !matches!(tokens.tag(at), WORD | SCOPE | b'*' | b'&'))
            else {
                return false;
            };
            tokens.tag(open) == b'('
                && tokens.skip(open) == inside.end
                && open >= inside.start + 2
                && tokens.tag(inside.start) == WORD
                && tokens.keyword(inside.start) != Some(Keyword::Expression)
                && tokens.is_name(open - 1)
                && tokens.before(open - 1) != SCOPE
                && self.parentheses(open) == Parentheses::Parameters
        };
        matches!(tokens.tag(after), b'{' | b';')
            && tokens.before(after - 1) == b')'
            && is_shouted(tokens.word(name))
            && is_head()
    }

    /// Whether a macro stands for the `(*name)` of a member, as in `int CALLBACK(read)(void);`.
    pub(super) fn wraps_pointer(&self, name: usize) -> bool {
        let tokens = self.tokens;
        tokens.tag(name + 1) == b'('
            && tokens.tag(name + 3) == b')'
            && tokens.tag(name + 4) == b'('
            && tokens.tag(tokens.skip(name + 4)) == b';'
            && tokens.touches_next(name)
            && tokens.is_name(name + 2)
            && is_shouted(tokens.word(name))
    }

    /// Whether this is `EXPORT DEFINE_SLOT(struct pool, spare);`, which is a row and no prototype.
    pub(super) fn follows_only_macros(&self, name: usize, base: usize) -> bool {
        let tokens = self.tokens;
        let is_macro = |item: &Item| matches!(item, Item::Name(name) if self.is_macro_name(*name));
        let before = &self.items[base..];
        if tokens.tag(tokens.after_call(name)) != b';' || before.is_empty() {
            return false;
        }

        // The parameters of `BOOL IS_OPEN(HANDLE, size_t);` are types, and name no variable.
        let names_variable = |argument: &Range<usize>| {
            let word = tokens.word(argument.start);
            argument.len() == 1
                && tokens.is_name(argument.start)
                && word.first().is_some_and(u8::is_ascii_lowercase)
                && !word.ends_with(b"_t")
                && !is_cpp_builtin(word)
        };
        before.iter().all(is_macro) && tokens.macro_arguments(name + 1).iter().any(names_variable)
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
    pub(super) fn note_possible_row(&mut self, base: usize, declarator: &Declarator, stop: usize) {
        if self.tokens.tag(stop) == b'{' {
            return;
        }
        for position in base..self.items.len() {
            match self.items[position] {
                Item::Name(name) if self.is_macro_name(name) => {}
                Item::Call(name) if name.end == name.start + 1 => {
                    let may_be_macro = position == base
                        || self.is_macro_name(name)
                        || self.parentheses(name.end) != Parentheses::Parameters;
                    // In `PRINTS(1, 2) int log(…);` it is an attribute.
                    let precedes_function = declarator.name.start > name.start
                        && !self.is_macro_name(declarator.name)
                        && declarator.parameters.is_some();
                    if may_be_macro && !precedes_function {
                        self.note_row(name.start);
                    }
                    return;
                }
                _ => return,
            }
        }
    }

    /// `FLAG(a) TEST_FLAG(a)`: more rows share the line, and no body follows them.
    fn are_calls_to_line_end(&self, mut at: usize) -> bool {
        let tokens = self.tokens;
        for _ in 0..16 {
            if !is_shouted(tokens.word(at)) || tokens.tag(at + 1) != b'(' {
                break;
            }
            at = tokens.skip(at + 1);
            if tokens.lines_before(at) > 0 || tokens.tag(at) == NOTHING {
                return tokens.tag(at) != b'{';
            }
        }
        false
    }

    fn note_row(&mut self, name: usize) {
        let tokens = self.tokens;
        self.outline.rows.push(Row {
            name: tokens.at(name),
            arguments: tokens.span(name + 1..tokens.skip(name + 1)),
        });
    }

    /// Notes the calls among items that declared nothing.
    pub(super) fn note_rows(&mut self, base: usize) {
        for position in base..self.items.len() {
            if let Item::Call(name) = self.items[position]
                && name.end == name.start + 1
            {
                self.note_row(name.start);
            }
        }
    }

    /// The function's real name is unknown, so it goes by the call: `BENCH(sort, 10)`.
    fn function_by_unknown_macro(&mut self, name: usize, head: &Head, scope: Scope) -> usize {
        let tokens = self.tokens;
        let open = tokens.skip(name + 1);
        let call = condensed(tokens.span(name..open).of(tokens.text));
        let call = if call.len() > LONGEST_MADE_NAME {
            format!("{}(…)", condensed(tokens.word(name)))
        } else {
            call
        };
        let spelling = self.outline.spell(call.as_bytes());
        let mut found = Self::placed(
            Declaration::new(spelling, Kind::Function, tokens.at(name)),
            scope,
        );
        found.traits |= Traits::BY_MACRO;
        found.extent = tokens.span(head.start..open);
        self.note_row(name);
        self.function_body(found, open, scope)
    }

    fn defined_by_convention(
        &mut self,
        name: usize,
        convention: &DefiningMacro,
        head: &Head,
        scope: Scope,
    ) -> Option<usize> {
        let tokens = self.tokens;
        let (arguments, after) = (tokens.macro_arguments(name + 1), tokens.skip(name + 1));
        let argument = |index: usize| {
            let range = arguments.get(index)?.clone();
            let is_title = tokens.tag(range.start) == STRING && convention.kind == Kind::Function;
            let is_word = range.len() == 1 || tokens.tag(range.start + 1) == b'[';
            (is_title || is_word).then(|| {
                condensed(tokens.word(range.start))
                    .trim_matches('"')
                    .to_owned()
            })
        };
        let qualified = fill(&convention.name, argument)?;
        let (qualifier, own) = if convention.name.contains("::") {
            split_qualified(&qualified)
        } else {
            ("", &*qualified)
        };
        let named_by = last_argument(&convention.name)
            .and_then(|index| arguments.get(index))
            .map_or(name, |range| range.start);
        let (spelling, qualifier) = (
            self.outline.spell(own.as_bytes()),
            self.outline.spell(qualifier.as_bytes()),
        );
        let mut found = Self::placed(
            Declaration::new(spelling, convention.kind, tokens.at(named_by)),
            scope,
        );
        found.container = self.outline.nest(scope.container, qualifier);
        found.traits |= Traits::BY_MACRO;
        found.traits.set(Traits::OUT_OF_LINE, !qualifier.is_empty());
        found.traits.set(
            Traits::FILE_LOCAL,
            scope.file_local || head.traits.contains(Traits::STATIC),
        );
        found.traits.set(
            Traits::DECLARATION,
            convention.declaration || head.is_extern,
        );
        found
            .traits
            .set(Traits::PAIRED_PARAMETERS, convention.paired);
        (found.extent, found.declarator) =
            (tokens.span(head.start..after), tokens.span(name..after));
        if convention.kind == Kind::Function && tokens.tag(after) == b'{' {
            found.parameters = if convention.paired {
                tokens.span(name + 1..after)
            } else {
                Span::EMPTY
            };
            return Some(self.function_body(found, after, scope));
        }
        if convention.kind == Kind::Function {
            return None;
        }
        if convention.kind == Kind::Variable && scope.class.is_some() {
            found.kind = Kind::Member;
        }
        let end = if tokens.tag(after) == b'=' {
            self.statement_end(after)
        } else {
            after
        };
        found.value = tokens.span(after + 1..end.saturating_sub(1));
        self.outline.push(found);
        Some(end)
    }
}
