//! Objective-C, as far as it takes to keep the C around it readable: classes are named, and methods
//! are functions.

use super::{Scanner, Scope};
use crate::lang::cpp::tokens::WORD;
use crate::lang::{Kind, Traits};

/// The most tokens between a method's name and its body.
const LONGEST_SELECTOR: usize = 128;

impl Scanner<'_> {
    /// Reads what starts with `@`, `-` or `+`.
    pub(super) fn objective_c(&mut self, sign: usize, scope: Scope) -> usize {
        if self.tokens.tag(sign) != b'@' {
            return self.method(sign, scope);
        }

        let keyword = sign + 1;
        match self.tokens.word(keyword) {
            b"interface" | b"implementation" => self.interface(keyword, Kind::Class, scope),
            b"protocol" => self.interface(keyword, Kind::Interface, scope),
            b"property" | b"class" | b"synthesize" | b"dynamic" | b"import" => {
                self.statement_end(sign)
            }
            _ => keyword + 1,
        }
    }

    /// Reads the line of `@interface Box : Base`, and the members in braces that may follow it.
    fn interface(&mut self, keyword: usize, kind: Kind, scope: Scope) -> usize {
        let tokens = self.tokens;
        let name = keyword + 1;
        if !tokens.is_name(name) {
            return name;
        }

        // The definition is the `@interface` that is no category, as `Box (Drawing)` is.
        let mut found = self.named(name, kind, scope);
        if tokens.is(keyword, "implementation") || matches!(tokens.tag(name + 1), b'(' | b';') {
            found.traits |= Traits::DECLARATION;
        }
        let inner = Scope {
            container: found.name,
            class: Some(found.at),
            parent: Some(self.outline.push(found)),
            ..scope
        };

        let ends_head = |&index: &usize| {
            tokens.lines_before(index) > 0 || matches!(tokens.tag(index), b'{' | b'@')
        };
        let mut rest = tokens.outer(name + 1..tokens.len());
        let end = rest.find(ends_head).unwrap_or(tokens.len());
        if tokens.tag(end) == b'{' {
            self.open_block(end, inner)
        } else {
            end
        }
    }

    /// `- (int)widthOf:(View *)view { … }` is the function `widthOf`.
    fn method(&mut self, sign: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        let name = tokens.after_call(sign);
        let starts_line = sign == 0 || tokens.lines_before(sign) > 0;
        if tokens.tag(name) != WORD || !starts_line {
            return sign + 1;
        }

        let is_end = |&index: &usize| matches!(tokens.tag(index), b'{' | b';');
        let mut selector = tokens.outer(name..tokens.len()).take(LONGEST_SELECTOR);
        let Some(end) = selector.find(is_end) else {
            return name;
        };

        let mut found = self.named(name, Kind::Prototype, scope);
        found.extent = tokens.span(sign..end + 1);
        if tokens.tag(end) == b'{' {
            return self.function_body(found, end, scope);
        }
        found.traits = Traits::DECLARATION;
        self.outline.push(found);
        end
    }
}
