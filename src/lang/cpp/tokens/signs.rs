//! Recognises the signs that take more than one token to tell, such as `[[` and `::*`.

use std::ops::Range;

use super::{SCOPE, Tokens, WORD};

impl<'a> Tokens<'a> {
    /// `[[`.
    #[inline]
    pub fn opens_attribute(self, index: usize) -> bool {
        self.tag(index) == b'[' && self.tag(index + 1) == b'['
    }

    /// The `[` of `auto [a, b]` or `auto &[a, b]`.
    pub fn opens_binding(self, index: usize) -> bool {
        self.tag(index) == b'['
            && !self.opens_attribute(index)
            && (self.before(index) == b'&'
                || self.follows(index, "auto")
                || self.follows(index, "const"))
    }

    /// The names of the structured binding that opens at `open`.
    pub fn bound_names(self, open: usize) -> impl Iterator<Item = usize> + 'a {
        self.outer(self.inside(open))
            .filter(move |&index| self.is_name(index) && self.before(index) != WORD)
    }

    /// The `::*` of `int Class::*member`.
    #[inline]
    pub fn is_member_pointer_sign(self, index: usize) -> bool {
        self.tag(index) == SCOPE && self.tag(index + 1) == b'*'
    }

    /// A `=` that is no part of `==`, `!=`, `<=` or `>=`.
    pub fn is_lone_equals(self, index: usize) -> bool {
        let previous = index.wrapping_sub(1);
        let ends_comparison = b"=!<>".contains(&self.tag(previous)) && self.touches_next(previous);
        self.tag(index) == b'=' && !self.is_pair(index, b"==") && !ends_comparison
    }

    /// Whether the word `operator` is in a range, outside brackets.
    pub fn names_operator(self, range: Range<usize>) -> bool {
        self.outer(range).any(|index| self.is(index, "operator"))
    }
}
