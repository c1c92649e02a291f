//! Reads the macros that stand for a statement or for the head of one. Their definitions are never
//! at hand, so this goes by conventions, spelling and layout.

use std::ops::Range;

use super::shape::Place;
use super::{Local, Origin, Reader};
use crate::lang::Kind;
use crate::lang::conventions::last_argument;
use crate::lang::cpp::keywords::{Keyword, is_shouted, looks_like_macro};
use crate::lang::cpp::tokens::{SCOPE, Tokens, WORD};

impl Reader<'_> {
    /// If a statement starts with such a macro, reads it and returns the index after it. What
    /// follows a macro with no semicolon is left to be read as the next statement.
    pub(super) fn macro_statement(&mut self, rest: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let is_specifier = |&index: &usize| tokens.keyword(index) == Some(Keyword::Specifier);
        let first_word = rest.start + rest.clone().take_while(is_specifier).count();
        if self.defined_by_convention(first_word).is_some() {
            return Some(self.expression_statement(rest));
        }

        let name = rest.start;
        if !tokens.is_name(name) || self.starts_expression(name) {
            return None;
        }
        let after = tokens.after_call(name);
        match tokens.tag(after) {
            b'{' => Some(self.in_scope(|reader| reader.head_and_block(name))),
            // `TARGET(ADD):` stands for a label.
            b':' => Some(after + 1),
            b';' => {
                self.declared_by_first_argument(name);
                None
            }
            _ if self.lacks_semicolon(name) => {
                self.expression(name..after);
                Some(after)
            }
            _ => None,
        }
    }

    /// `LIST_HEAD(pending);`
    fn defined_by_convention(&mut self, name: usize) -> Option<()> {
        let tokens = self.tokens;
        let is_call = tokens.tag(name + 1) == b'(';
        if !is_call || !tokens.word(name).first()?.is_ascii_uppercase() {
            return None;
        }

        // A local needs a place in the text, so its name must be an argument and no more: `$1`.
        let convention = self.conventions.defining_macro(tokens.word(name))?;
        if convention.kind != Kind::Variable || convention.name.len() != "$1".len() {
            return None;
        }
        let arguments = tokens.macro_arguments(name + 1);
        let variable = arguments.get(last_argument(&convention.name)?)?.start;
        if tokens.tag(variable) != WORD {
            return None;
        }

        self.open.push(Local {
            declarator: tokens.at(variable),
            origin: Origin::Macro(tokens.span(name..tokens.after_call(name))),
            ..Local::new(tokens.at(variable), Kind::Local)
        });
        Some(())
    }

    /// `(read, int, fd, char *, buffer)`: the function's name, and then types and names in turn.
    pub(super) fn paired_parameters(&mut self, open: usize) {
        let tokens = self.tokens;
        let arguments = tokens.macro_arguments(open);
        for pair in arguments.get(1..).unwrap_or_default().chunks_exact(2) {
            let name = tokens.span(pair[1].clone());
            self.open.push(Local {
                specifiers: tokens.span(pair[0].clone()),
                declarator: name,
                ..Local::new(name, Kind::Argument)
            });
        }
    }

    /// `LIB_TRY { … }`, `each_item(i, list) { … }` and `LIB_CATCH(const Error &e) { … }`. The
    /// real `try` and `catch` have the same shape.
    fn head_and_block(&mut self, name: usize) -> usize {
        let tokens = self.tokens;
        let open = name + 1;
        if tokens.tag(open) != b'(' {
            return self.block(open);
        }

        if tokens.is(name, "catch") {
            self.parameters(open, Kind::Local);
        } else if self.first_sign_of_statements(open).is_some() {
            self.statements(tokens.inside(open));
        } else {
            for argument in tokens.split(tokens.inside(open), Tokens::after_expression_angles) {
                if self.declaration(argument.clone(), Place::Macro).is_none() {
                    self.expression(argument);
                }
            }
        }
        self.block(tokens.skip(open))
    }

    /// `UNWRAP_OR_RETURN(auto file, open(path));`
    fn declared_by_first_argument(&mut self, name: usize) {
        let tokens = self.tokens;
        if tokens.tag(name + 1) != b'(' || !is_shouted(tokens.word(name)) {
            return;
        }
        let arguments = tokens.split(tokens.inside(name + 1), Tokens::after_angles);
        let [first, _, ..] = &arguments[..] else {
            return;
        };

        // One that has its own value is a statement for the macro to run in a block of its own, as
        // in `EXPECT_FAILURE(File file(path), Error);`.
        if tokens.find(first.clone(), b"=({;").is_none() {
            self.declaration(first.clone(), Place::Macro);
        }
    }

    /// Whether a word or a call is a macro that needs no semicolon, and no part of what follows.
    fn lacks_semicolon(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let after = tokens.after_call(name);
        let is_call = after > name + 1;
        let next = tokens.tag(after);

        // `QUIET return;`
        if self.is_statement_keyword(after) {
            return true;
        }
        // `each_item(i, list) visit(i);`, but not `ARRAY_OF(int) sizes;`.
        if tokens.lines_before(after) == 0 {
            let may_be_type = looks_like_macro(tokens.word(name)) || self.is_type_macro(name);
            return is_call && next == WORD && !may_be_type;
        }

        // `each_item(i, list)` or `UNLOCK_THREADS`, alone on its line.
        if next == WORD && (is_call || looks_like_macro(tokens.word(name))) {
            return true;
        }
        // The second line of a declaration or an expression would be indented.
        matches!(next, WORD | SCOPE | b'*' | b'(') && tokens.column(after) <= tokens.column(name)
    }
}
