//! Finds the few things inside an expression that can declare a name: lambdas, statements in
//! brackets and `requires`. The rest of an expression is stepped over.

use std::ops::Range;

use super::{Local, Origin, Reader};
use crate::lang::Kind;
use crate::lang::cpp::keywords::{Keyword, is_cpp_builtin};
use crate::lang::cpp::lambda::Lambda;
use crate::lang::cpp::tokens::Tokens;

impl Reader<'_> {
    pub(super) fn expression(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let after = match self.tokens.tag(at) {
                b'(' | b'{' | b'[' => self.deeper(|reader| reader.bracketed(at)).flatten(),
                _ => None,
            };
            at = after.unwrap_or(at + 1);
        }
    }

    /// Reads what starts at a bracket, if that is more than a part of an expression.
    fn bracketed(&mut self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.tag(open) == b'[' {
            let lambda = Lambda::at(tokens, open).filter(|_| self.is_cpp)?;
            return Some(self.lambda(lambda));
        }
        if self.opens_parameters_of_block(open) {
            return Some(self.in_scope(|reader| {
                reader.parameters(open, Kind::Argument);
                reader.block(tokens.skip(open))
            }));
        }

        let sign = self.first_sign_of_statements(open)?;
        if tokens.tag(open) == b'{' {
            return Some(self.block(open));
        }
        Some(self.in_scope(|reader| reader.statements_as_argument(open, sign)))
    }

    /// `requires (T a) { … }`, and Objective-C's `^(int a) { … }`.
    fn opens_parameters_of_block(&self, open: usize) -> bool {
        let tokens = self.tokens;
        tokens.tag(open) == b'('
            && tokens.tag(tokens.skip(open)) == b'{'
            && (tokens.before(open) == b'^' || tokens.follows(open, "requires"))
    }

    /// A semicolon or a keyword that no expression holds, as in `({ int a = f(); a; })`.
    pub(super) fn first_sign_of_statements(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        tokens.outer(tokens.inside(open)).find(|&index| {
            tokens.tag(index) == b';'
                || matches!(tokens.word(index), b"if" | b"for" | b"while" | b"switch")
        })
    }

    /// Reads `TRACE("tag", for (int i : all) show(i))`. The statements start with the argument that
    /// holds `sign`.
    fn statements_as_argument(&mut self, open: usize, sign: usize) -> usize {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        let arguments = tokens.split(inside.start..sign, Tokens::after_angles);
        let start = arguments.last().map_or(inside.start, |last| last.start);

        self.expression(inside.start..start);
        self.statements(start..inside.end);
        tokens.skip(open)
    }

    fn lambda(&mut self, lambda: Lambda) -> usize {
        let tokens = self.tokens;
        self.expression(lambda.captures.clone());

        self.in_scope(|reader| {
            reader.init_captures(lambda.captures);
            for parameter in tokens.split(lambda.template_parameters, Tokens::after_angles) {
                reader.template_parameter(parameter);
            }
            if let Some(open) = lambda.parameters {
                reader.parameters(open, Kind::Argument);
            }
            reader.block(lambda.body)
        })
    }

    /// In `[n = n + 1]`, the second `n` is still the one outside the lambda.
    fn init_captures(&mut self, captures: Range<usize>) {
        let tokens = self.tokens;
        let after_list = tokens.at(captures.end).end;

        for capture in tokens.split(captures, Tokens::after_expression_angles) {
            let is_prefix = |&index: &usize| matches!(tokens.tag(index), b'&' | b'.');
            let name = capture.start + capture.clone().take_while(is_prefix).count();
            let value = match tokens.tag(name + 1) {
                b'=' => name + 2..capture.end,
                b'(' | b'{' => name + 1..capture.end,
                _ => continue,
            };
            if !tokens.is_name(name) {
                continue;
            }

            let mut local = Local::new(tokens.at(name), Kind::Local);
            local.visible.start = after_list;
            local.origin = Origin::Value(tokens.span(value));
            self.open.push(local);
        }
    }

    /// `class T` and `Sortable... Ts` name types. `int N` and `size_t... Is` name values.
    fn template_parameter(&mut self, parameter: Range<usize>) {
        let tokens = self.tokens;
        let end = tokens
            .find(parameter.clone(), b"=")
            .unwrap_or(parameter.end);
        if end < parameter.start + 2 || !tokens.is_name(end - 1) {
            return;
        }

        let is_type_of_value = |index: usize| {
            tokens.keyword(index) == Some(Keyword::Builtin)
                || is_cpp_builtin(tokens.word(index))
                || tokens.word(index).ends_with(b"_t")
        };
        let last_of_type = (parameter.start..end - 1).rfind(|&index| tokens.tag(index) != b'.');
        let is_value =
            last_of_type.is_some_and(is_type_of_value) && !tokens.is(parameter.start, "template");

        if is_value {
            self.parameter(parameter.start..end, Kind::Argument);
        } else {
            self.open
                .push(Local::new(tokens.at(end - 1), Kind::Typedef));
        }
    }
}
