//! Reads what follows a function's parameters: qualifiers, a trailing result, an initialiser list
//! and the body.

use std::ops::Range;

use bstr::ByteSlice;

use super::declarator::Declarator;
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::cpp::tokens::{ARROW, WORD};
use crate::lang::{Declaration, Kind, Spelling, Traits};

/// The most tokens between a K&R function's parentheses and its body.
const LONGEST_OLD_STYLE: usize = 300;

impl Scanner<'_> {
    /// Adds a function whose declarator ends at `stop`, and returns the index after it.
    pub(super) fn function(
        &mut self,
        mut found: Declaration,
        declarator: &Declarator,
        mut stop: usize,
        scope: Scope,
    ) -> usize {
        let tokens = self.tokens;
        let open = declarator.parameters.unwrap_or(stop);
        found.parameters = tokens.span(open..tokens.skip(open));
        if !found.is(Traits::OLD_STYLE) {
            found.traits |= self.qualifiers(tokens.skip(open)..stop);
        }
        if found.is(Traits::FRIEND) && !found.is(Traits::OUT_OF_LINE) {
            found.container = self.namespace_around(scope);
        }

        // Only C++ has `int size() const;` in a struct. `int BITS(flags);` is a macro's field.
        let is_method = scope.is_class() && declarator.has_type;
        self.outline.has_cpp_syntax |= is_method && !is_shouted(tokens.word(declarator.name.last));

        if tokens.tag(stop) == ARROW {
            stop = self.trailing_result(&mut found, stop);
        }
        if tokens.tag(stop) == b':' {
            stop = self.after_initialisers(stop);
        }
        if tokens.tag(stop) == b'{' {
            return self.function_body(found, stop, scope);
        }

        let end = self.bodiless_ending(&mut found, stop);
        // With no type, only a constructor or an operator is a function. Anything else is a call.
        if declarator.has_type || declarator.name.is_special || self.is_constructor(&found) {
            self.outline.push(found);
        }
        end
    }

    /// What the words after the parameters say.
    fn qualifiers(&self, words: Range<usize>) -> Traits {
        let mut traits = Traits::empty();
        for index in self.tokens.outer(words) {
            match self.tokens.word(index) {
                b"const" => traits |= Traits::CONST,
                b"override" | b"final" => traits |= Traits::VIRTUAL,
                _ => {}
            }
        }
        traits
    }

    /// Reads `-> T requires Small<T> override`.
    fn trailing_result(&self, found: &mut Declaration, arrow: usize) -> usize {
        let tokens = self.tokens;
        let ends_type = |&index: &usize| {
            matches!(tokens.tag(index), b'{' | b';' | b'=')
                || matches!(tokens.word(index), b"requires" | b"override" | b"final")
        };
        let end = tokens.outer_of_type(arrow).find(ends_type);
        let end = end.unwrap_or(tokens.len());
        found.value = tokens.span(arrow + 1..end);

        let mut at = self.after_requires(end);
        while tokens.tag(at) == WORD {
            found.traits |= Traits::VIRTUAL;
            at += 1;
        }
        at
    }

    /// From the colon of `A() : b(1), c{2} {`, the brace of the body.
    fn after_initialisers(&self, colon: usize) -> usize {
        let tokens = self.tokens;
        let initialises_member = |open: usize| {
            matches!(tokens.before(open), WORD | b'>')
                && matches!(tokens.tag(tokens.skip(open)), b',' | b'{' | b'.')
        };
        let is_end = |&index: &usize| match tokens.tag(index) {
            b'{' => !initialises_member(index),
            tag => tag == b';',
        };

        let mut rest = tokens.outer(colon..tokens.len());
        rest.find(is_end).unwrap_or(tokens.len())
    }

    /// Reads the `= 0`, `= default` or `= delete` that may be at `stop`, and returns the index of
    /// the comma or semicolon.
    fn bodiless_ending(&self, found: &mut Declaration, stop: usize) -> usize {
        let tokens = self.tokens;
        let has_equals = tokens.tag(stop) == b'=';

        if has_equals && matches!(tokens.word(stop + 1), b"default" | b"delete") {
            found.kind = Kind::Function;
        } else {
            found.kind = Kind::Prototype;
            found.traits |= Traits::DECLARATION;
            found.traits.set(Traits::PURE, has_equals);
        }

        let end = if has_equals {
            self.statement_end(stop) - 1
        } else {
            stop
        };
        found.extent.end = found.extent.end.max(tokens.at(end).end);
        end
    }

    fn is_constructor(&self, found: &Declaration) -> bool {
        let class = self.outline.text(found.container).rsplit("::").next();
        class == Some(self.outline.text(found.name))
    }

    /// A friend belongs to the namespace around its class.
    fn namespace_around(&self, scope: Scope) -> Spelling {
        let declaration = |index: u32| &self.outline.declarations[index as usize];
        let outwards = std::iter::successors(scope.parent.map(declaration), |inner| {
            inner.parent.map(declaration)
        });
        let outermost_class = outwards.take_while(|found| found.kind.is_class()).last();
        outermost_class.map_or(scope.container, |class| class.container)
    }

    /// Adds a function with the body that opens at `open`, and returns the index after it.
    pub(super) fn function_body(
        &mut self,
        mut found: Declaration,
        open: usize,
        scope: Scope,
    ) -> usize {
        let mut end = self.body_end(open);
        while let Some(handler) = self.handler_body(end, open) {
            end = self.body_end(handler);
        }
        found.kind = Kind::Function;
        found.body = self.tokens.span(open..end);
        found.extent.end = found.body.end;

        let outer = found.container;
        let name = found.name;
        let index = self.outline.push(found);

        // Few functions hold a type, so the others' qualified names are never spelled.
        if self.next_local_type(open + 1..end).is_some() {
            let inside = Scope {
                parent: Some(index),
                container: self.outline.nest(outer, name),
                class: None,
                is_file_local: true,
                ..scope
            };
            self.local_types(open + 1..end, inside);
        }
        end
    }

    /// The brace of a `catch (…) {` at `at`, which belongs to the function whose body opens at
    /// `body`. Macros may spell it: `void f() LIB_TRY { … } LIB_CATCH(...) { … }`.
    fn handler_body(&self, at: usize, body: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_spelled_by_macros = || {
            tokens.before(body) == WORD
                && tokens.word(body - 1).contains_str("TRY")
                && tokens.word(at).contains_str("CATCH")
        };
        if !tokens.is(at, "catch") && !is_spelled_by_macros() {
            return None;
        }
        Some(tokens.after_call(at)).filter(|&open| tokens.tag(open) == b'{')
    }

    /// For `f(a, b) int a; char *b; {`, from the parenthesis, the brace of the body.
    pub(super) fn old_style_body(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        let after = tokens.skip(open);
        if tokens.tag(after) != WORD || !self.lists_only_names(open) {
            return None;
        }

        let is_parameter = |index: usize| {
            let mut names = tokens.inside(open).step_by(2);
            names.any(|name| tokens.word(name) == tokens.word(index))
        };
        let mut declaration_start = after;
        for index in tokens.outer(after..tokens.len()).take(LONGEST_OLD_STYLE) {
            match tokens.tag(index) {
                b';' if (declaration_start..index).any(is_parameter) => {
                    declaration_start = index + 1;
                }
                b'{' if index == declaration_start => return Some(index),
                b';' | b'{' | b'=' => return None,
                _ => {}
            }
        }
        None
    }

    /// `(a, b, c)`
    fn lists_only_names(&self, open: usize) -> bool {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        let mut names = inside.clone().step_by(2);
        let mut commas = inside.clone().skip(1).step_by(2);

        !inside.is_empty()
            && commas.all(|index| tokens.tag(index) == b',')
            && names.all(|index| tokens.is_name(index))
    }
}
