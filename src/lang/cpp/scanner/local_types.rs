//! Finds the classes, enums and typedefs among a function's statements. It looks only at braces and
//! semicolons, since it passes over every function of a file.

use std::ops::Range;

use super::declarations::Head;
use super::{DEEPEST, Scanner, Scope};
use crate::lang::cpp::tokens::{WORD, indices_where};

/// How far before its brace a local class's keyword is looked for.
const LONGEST_HEAD: usize = 32;

impl Scanner<'_> {
    pub(super) fn local_types(&mut self, mut range: Range<usize>, scope: Scope) {
        let scope = scope.deeper();
        if scope.depth >= DEEPEST {
            return;
        }

        while let Some(keyword) = self.next_local_type(range.clone()) {
            let after = if self.record_kind(keyword).is_some() {
                self.record(keyword, &Head::at(keyword), scope)
            } else {
                Some(self.statement(keyword, scope))
            };
            range.start = after.unwrap_or(keyword).max(keyword + 1);
        }
    }

    /// The keyword of the next class, enum or typedef.
    pub(super) fn next_local_type(&self, range: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let list = tokens.list.get(range.start..range.end.min(tokens.len()))?;
        let starts_alias = |at: usize| at < range.end && self.is_alias_keyword(at);
        if starts_alias(range.start) {
            return Some(range.start);
        }

        let ends_statement = |tag: u8| (tag == b'{') | (tag == b';') | (tag == b'}');
        for index in indices_where(list, ends_statement) {
            let (token, index) = (list[index], range.start + index);
            if token.tag == b'{'
                && let Some(keyword) = self.record_keyword_in(range.start..index)
            {
                return Some(keyword);
            }
            if starts_alias(index + 1) {
                return Some(index + 1);
            }
        }
        None
    }

    /// The first word of `typedef int Size;` or `using Size = int;`.
    #[inline]
    fn is_alias_keyword(&self, at: usize) -> bool {
        let tokens = self.tokens;
        tokens.is(at, "typedef") || tokens.tag(at + 2) == b'=' && tokens.is(at, "using")
    }

    /// If the tokens before a brace end with the head of a record, its keyword.
    #[inline]
    fn record_keyword_in(&self, before_brace: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        if !matches!(tokens.before(before_brace.end), WORD | b'>') {
            return None;
        }

        let is_in_head =
            |&at: &usize| !matches!(tokens.tag(at), b';' | b'{' | b'}' | b'(' | b')' | b'=');
        let head = before_brace.rev().take(LONGEST_HEAD).take_while(is_in_head);
        // Going backwards, the last is the `enum` of `enum class`.
        head.filter(|&at| self.record_kind(at).is_some()).last()
    }
}
