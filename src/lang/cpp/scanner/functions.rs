//! Reads what follows a function's parameters: qualifiers, an initialiser list, the body.

use bstr::ByteSlice;

use super::declarator::Declarator;
use super::{Scanner, Scope};
use crate::lang::cpp::tokens::{ARROW, WORD};
use crate::lang::{Declaration, Kind, Traits};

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
        for index in tokens
            .outer(tokens.skip(open)..stop)
            .filter(|_| !found.traits.contains(Traits::OLD_STYLE))
            .collect::<Vec<_>>()
        {
            match tokens.word(index) {
                b"const" => found.traits |= Traits::CONST,
                b"override" | b"final" => found.traits |= Traits::VIRTUAL,
                _ => {}
            }
        }
        if tokens.tag(stop) == ARROW {
            let is_end = |&index: &usize| {
                matches!(tokens.tag(index), b'{' | b';' | b'=')
                    || matches!(tokens.word(index), b"requires" | b"override" | b"final")
            };
            let end = tokens
                .outer_of_type(stop)
                .find(is_end)
                .unwrap_or(tokens.len());
            found.value = tokens.span(stop + 1..end);
            stop = self.after_requires(end);
            while tokens.tag(stop) == WORD {
                found.traits |= Traits::VIRTUAL;
                stop += 1;
            }
        }
        if tokens.tag(stop) == b':' {
            stop = self.after_initialisers(stop);
        }
        if found.is(Traits::FRIEND) && !found.is(Traits::OUT_OF_LINE) {
            found.container = self.namespace_around(scope);
        }
        if tokens.tag(stop) == b'{' {
            return self.function_body(found, stop, scope);
        }
        let is_defaulted =
            tokens.tag(stop) == b'=' && matches!(tokens.word(stop + 1), b"default" | b"delete");
        if tokens.tag(stop) == b'=' {
            found.traits.set(Traits::PURE, !is_defaulted);
            stop = self.statement_end(stop) - 1;
        }
        found.kind = if is_defaulted {
            Kind::Function
        } else {
            Kind::Prototype
        };
        found.traits.set(Traits::DECLARATION, !is_defaulted);
        found.extent.end = found.extent.end.max(tokens.at(stop).end);
        // With no type, only a constructor or an operator is a function. Anything else is a call.
        if declarator.has_type || declarator.name.is_special || self.is_constructor(&found) {
            self.outline.push(found);
        }
        stop
    }

    fn is_constructor(&self, found: &Declaration) -> bool {
        self.outline.text(found.container).rsplit("::").next()
            == Some(self.outline.text(found.name))
    }

    /// A friend belongs to the namespace around its class.
    fn namespace_around(&self, scope: Scope) -> crate::lang::Spelling {
        let all = &self.outline.declarations;
        let classes = std::iter::successors(scope.parent, |&index| all[index as usize].parent);
        let outermost = classes
            .take_while(|&index| all[index as usize].kind.is_class())
            .last();
        outermost.map_or(scope.container, |index| all[index as usize].container)
    }

    /// Adds a function with the body that opens at `open`, and returns the index after it.
    pub(super) fn function_body(
        &mut self,
        mut found: Declaration,
        open: usize,
        scope: Scope,
    ) -> usize {
        let tokens = self.tokens;
        let mut end = self.body_end(open);
        while let Some(handler) = self.handler_body(end, open) {
            end = self.body_end(handler);
        }
        (found.kind, found.body) = (Kind::Function, tokens.span(open..end));
        found.extent.end = found.body.end;
        let (outer, name) = (found.container, found.name);
        let parent = Some(self.outline.push(found));
        if self.next_local_type(open + 1..end).is_some() {
            let container = self.outline.nest(outer, name);
            self.local_types(
                open + 1..end,
                Scope {
                    parent,
                    container,
                    class: None,
                    file_local: true,
                    ..scope
                },
            );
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

    /// From the colon of `A() : b(1), c{2} {`, the brace of the body.
    fn after_initialisers(&self, colon: usize) -> usize {
        let tokens = self.tokens;
        let is_end = |&index: &usize| match tokens.tag(index) {
            b'{' => {
                !matches!(tokens.before(index), WORD | b'>')
                    || !matches!(tokens.tag(tokens.skip(index)), b',' | b'{' | b'.')
            }
            tag => tag == b';',
        };
        tokens
            .outer(colon..tokens.len())
            .find(is_end)
            .unwrap_or(tokens.len())
    }

    /// For `f(a, b) int a; char *b; {`, from the parenthesis, the brace of the body.
    pub(super) fn old_style_body(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        let (names, after) = (tokens.inside(open), tokens.skip(open));
        let is_listed = |index: usize| {
            if (index - open) % 2 == 1 {
                tokens.is_name(index)
            } else {
                tokens.tag(index) == b','
            }
        };
        if tokens.tag(after) != WORD || names.is_empty() || !names.clone().all(is_listed) {
            return None;
        }
        let is_parameter = |index: usize| {
            names
                .clone()
                .step_by(2)
                .any(|name| tokens.word(name) == tokens.word(index))
        };
        let mut statement = after;
        for index in tokens.outer(after..tokens.len()).take(LONGEST_OLD_STYLE) {
            match tokens.tag(index) {
                b';' if (statement..index).any(is_parameter) => statement = index + 1,
                b'{' if index == statement => return Some(index),
                b';' | b'{' | b'=' => return None,
                _ => {}
            }
        }
        None
    }
}
