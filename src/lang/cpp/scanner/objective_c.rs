//! Objective-C, as far as it takes to keep the C around it readable: classes are named, and methods are functions.

use super::{Scanner, Scope};
use crate::lang::cpp::tokens::WORD;
use crate::lang::{Declaration, Kind, Traits};

impl Scanner<'_> {
    /// Reads what starts with `@`, `-` or `+`, and returns the index after it.
    pub(super) fn objective_c(&mut self, start: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        if tokens.tag(start) != b'@' {
            return self.method(start, scope);
        }
        let kind = match tokens.word(start + 1) {
            b"interface" | b"implementation" => Kind::Class,
            b"protocol" => Kind::Interface,
            b"property" | b"class" | b"synthesize" | b"dynamic" | b"import" => {
                return self.statement_end(start);
            }
            _ => return start + 2,
        };
        if !tokens.is_name(start + 2) {
            return start + 2;
        }
        let mut found = self.named(start + 2, kind, scope);
        let is_whole = !tokens.is(start + 1, "implementation")
            && !matches!(tokens.tag(start + 3), b'(' | b';');
        found.traits.set(Traits::DECLARATION, !is_whole);
        let inner = Scope {
            container: found.name,
            class: Some(found.at),
            parent: Some(self.outline.push(found)),
            ..scope
        };
        let ends_head = |&index: &usize| {
            tokens.lines_before(index) > 0 || matches!(tokens.tag(index), b'{' | b'@')
        };
        let end = tokens
            .outer(start + 3..tokens.len())
            .find(ends_head)
            .unwrap_or(tokens.len());
        if tokens.tag(end) == b'{' {
            self.open_block(end, inner)
        } else {
            end
        }
    }

    /// `- (int)widthOf:(View *)view { … }` is the function `widthOf`.
    fn method(&mut self, start: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        let name = if tokens.tag(start + 1) == b'(' {
            tokens.skip(start + 1)
        } else {
            start + 1
        };
        if tokens.tag(name) != WORD || start > 0 && tokens.lines_before(start) == 0 {
            return start + 1;
        }
        let is_end = |&index: &usize| matches!(tokens.tag(index), b'{' | b';');
        let Some(end) = tokens.outer(name..tokens.len()).take(128).find(is_end) else {
            return name;
        };
        let found = Declaration {
            extent: tokens.span(start..end + 1),
            ..self.named(name, Kind::Prototype, scope)
        };
        if tokens.tag(end) == b'{' {
            return self.function_body(found, end, scope);
        }
        self.outline.push(Declaration {
            traits: Traits::DECLARATION,
            ..found
        });
        end
    }
}
