//! Reads namespaces, their aliases, and each kind of `using`.

use std::ops::Range;

use super::declarations::Head;
use super::names::Name;
use super::{Scanner, Scope};
use crate::lang::cpp::tokens::{SCOPE, Tokens, WORD};
use crate::lang::{Declaration, Kind, Span, Traits, Using};

/// The most tokens between `namespace` and its brace.
const LONGEST_HEAD: usize = 64;

impl Scanner<'_> {
    pub(super) fn namespace(&mut self, keyword: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        self.outline.has_cpp_syntax = true;

        let ends_head = |&index: &usize| matches!(tokens.tag(index), b'{' | b';' | b'=');
        let mut head = tokens.outer(keyword..tokens.len()).take(LONGEST_HEAD);
        let Some(end) = head.find(ends_head) else {
            return keyword + 1;
        };
        match tokens.tag(end) {
            b'{' => self.namespace_with_body(keyword, end, scope),
            b'=' => self.namespace_alias(end, scope),
            _ => end + 1,
        }
    }

    /// `namespace fs = std::filesystem;`
    fn namespace_alias(&mut self, equals: usize, scope: Scope) -> usize {
        let end = self.statement_end(equals);
        let mut found = self.named(equals - 1, Kind::Namespace, scope);
        found.value = self.tokens.span(equals + 1..end - 1);
        self.outline.push(found);
        end
    }

    /// `namespace a::inline b VISIBLE { … }` declares `a`, and `b` inside it.
    fn namespace_with_body(&mut self, keyword: usize, open: usize, mut scope: Scope) -> usize {
        let tokens = self.tokens;
        let end = tokens.partner(open).map_or(tokens.len(), |close| close + 1);

        let mut is_first = true;
        for name in tokens.outer(keyword + 1..open) {
            let follows_name = tokens.before(name) == WORD && !tokens.follows(name, "inline");
            let is_attribute = tokens.tag(name + 1) == b'(' || follows_name && !is_first;
            if !tokens.is_name(name) || is_attribute {
                continue;
            }

            let mut found = self.named(name, Kind::Namespace, scope);
            found.extent = tokens.span(keyword..end);
            found.body = tokens.span(open..end);
            if tokens.follows(name, "inline") || is_first && tokens.follows(keyword, "inline") {
                self.make_inline(&mut found);
            } else {
                scope.container = self.outline.nest(scope.container, found.name);
            }
            scope.parent = Some(self.outline.push(found));
            is_first = false;
        }

        let is_unnamed = is_first;
        scope.is_file_local |= is_unnamed;
        scope.class = None;
        self.open_block(open, scope)
    }

    /// What an inline namespace holds is known by the name of the namespace around it. A later
    /// `namespace v2 {` need not repeat `inline`, so what that adds is found through a `using`.
    fn make_inline(&mut self, namespace: &mut Declaration) {
        namespace.traits |= Traits::TRANSPARENT;
        self.outline.usings.push(Using {
            target: namespace.at,
        });
    }

    pub(super) fn using(&mut self, head: &Head, scope: Scope) -> usize {
        let tokens = self.tokens;
        let second = head.first + 1;
        let end = self.statement_end(head.first);
        let semicolon = end - 1;
        let extent = tokens.span(head.start..end);
        self.outline.has_cpp_syntax = true;

        if tokens.is(second, "namespace") || tokens.is(second, "enum") {
            self.outline.usings.push(Using {
                target: tokens.span(second + 1..semicolon),
            });
        } else if let Some(equals) = self.equals_of_alias(second..end) {
            let mut found = self.named(second, Kind::Typedef, scope);
            found.extent = extent;
            found.template = head.template;
            found.specifiers = tokens.span(equals + 1..semicolon);
            self.outline.push(found);
        } else {
            for path in tokens.split(second..semicolon, Tokens::after_angles) {
                self.import(path, extent, scope);
            }
        }
        end
    }

    /// The `=` of `using A = B;`, and not that of `using Base::operator=;`.
    fn equals_of_alias(&self, range: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        tokens
            .outer(range)
            .take_while(|&index| !tokens.is(index, "operator"))
            .find(|&index| tokens.tag(index) == b'=')
    }

    /// Adds one path of `using a::b, Base::operator=;`.
    fn import(&mut self, path: Range<usize>, extent: Span, scope: Scope) {
        let Some(name) = self.imported_name(path.clone()) else {
            return;
        };
        let mut found = self.declared_name(name, scope);
        found.kind = Kind::Import;
        found.extent = extent;
        found.specifiers = self.tokens.span(path.start..name.end);
        self.outline.push(found);
    }

    /// The last part of a path, without its qualifier.
    fn imported_name(&self, path: Range<usize>) -> Option<Name> {
        let tokens = self.tokens;
        if let Some(keyword) = path.clone().find(|&index| tokens.is(index, "operator")) {
            return Some(Name::special(keyword, keyword..path.end));
        }

        let colons = tokens.outer(path).filter(|&at| tokens.tag(at) == SCOPE);
        let last = colons.last()? + 1;
        (tokens.tag(last) == WORD).then(|| Name::word(last))
    }
}
