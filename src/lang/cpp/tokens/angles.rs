//! Tells template arguments from comparisons, and splits lists at the commas outside them. Angles
//! are not paired in advance as brackets are, since the answer depends on who asks.

use std::ops::Range;

use super::{ARROW, SCOPE, STRING, Tokens, WORD};

/// The most tokens that one list of template arguments may hold.
const LONGEST_ANGLES: usize = 400;

impl<'a> Tokens<'a> {
    /// If the `<` at `open` can start template arguments, the index after their `>`.
    pub fn after_angles(self, open: usize) -> Option<usize> {
        if self.tag(open) != b'<' {
            return None;
        }

        let mut depth = 0;
        // Where they end if each `<` with blanks around it compares, as in `<bool = N < 3>`.
        let mut comparisons = 0;
        let mut end_with_comparisons = None;
        for index in self.outer(open..self.len()).take(LONGEST_ANGLES) {
            match self.tag(index) {
                b'<' if index == open => depth += 1,
                b'<' if self.may_open_angles(index) => {
                    depth += 1;
                    comparisons += usize::from(self.is_spaced(index));
                }
                b'>' if self.is_pair(index, b">=") && self.is_spaced_comparison(index) => {}
                b'>' if depth == 1 => return Some(index + 1),
                b'>' => {
                    depth -= 1;
                    if depth == comparisons {
                        end_with_comparisons.get_or_insert(index + 1);
                    }
                }
                b'{' if self.is_value_in_angles(index) => {}
                b';' | b'{' | b'}' | b')' | b']' => break,
                _ => {}
            }
        }
        end_with_comparisons.filter(|_| !self.is_spaced(open) || self.follows(open, "template"))
    }

    /// A `<` after a word, which is no part of `<<` or `<=`.
    fn may_open_angles(self, index: usize) -> bool {
        self.before(index) == WORD && !self.is_pair(index, b"<<") && !self.is_pair(index, b"<=")
    }

    /// Whether a token touches neither of its neighbours.
    fn is_spaced(self, index: usize) -> bool {
        !self.touches_next(index.wrapping_sub(1)) && !self.touches_next(index)
    }

    /// The `>=` of `<N >= 2>`, and not that of `<Flag<T>=0>`.
    fn is_spaced_comparison(self, index: usize) -> bool {
        !self.touches_next(index.wrapping_sub(1))
    }

    /// The braces of `enable_if_t<is_small<T>{}, int>`.
    fn is_value_in_angles(self, open: usize) -> bool {
        self.touches_next(open.wrapping_sub(1))
            && self.partner(open).is_some()
            && b">,&|(.".contains(&self.tag(self.skip(open)))
    }

    /// As [`Self::outer`] from `start` on, but it also leaves out template arguments.
    pub fn outer_of_type(self, start: usize) -> impl Iterator<Item = usize> + 'a {
        let next = move |&index: &usize| self.after_angles(index).or(Some(self.skip(index)));
        std::iter::successors(Some(start), next).take_while(move |&index| index < self.len())
    }

    /// As [`Self::after_angles`], in an expression, where `a < b || c > (d)` compares.
    pub fn after_expression_angles(self, open: usize) -> Option<usize> {
        if self.is_pair(open, b"<<") || self.is_pair(open, b"<=") {
            return None;
        }
        let after = self.after_angles(open)?;

        // In `a < b, c > d`, an operand follows.
        let can_follow_name = matches!(self.tag(after), b'(' | b'{' | SCOPE | b')' | b',' | b';');
        let mut inside = self.outer(open..after);
        (can_follow_name && !inside.any(|index| self.is_rare_in_angles(index))).then_some(after)
    }

    /// What is common in conditions, and rare in template arguments.
    fn is_rare_in_angles(self, index: usize) -> bool {
        match self.tag(index) {
            b'|' | b'?' | b'=' | ARROW | STRING => true,
            b'&' if self.is_pair(index, b"&&") => {
                // `forward<T &&>`
                let ends_type = matches!(self.tag(index + 2), b'>' | b',' | b'.');
                !ends_type
            }
            _ => false,
        }
    }

    /// The `<` that the `>` at `close` ends, if it ends template arguments.
    pub fn angles_start(self, close: usize) -> Option<usize> {
        let open = self.matching_angle(close)?;
        let follows_name = self.before(open) == WORD;
        (follows_name && self.after_expression_angles(open) == Some(close + 1)).then_some(open)
    }

    fn matching_angle(self, close: usize) -> Option<usize> {
        let mut depth = 0;
        let mut index = close + 1;
        while close + 1 - index < LONGEST_ANGLES {
            index = index.checked_sub(1)?;
            match self.tag(index) {
                b'>' => depth += 1,
                b'<' if depth == 1 => return Some(index),
                b'<' => depth -= 1,
                b')' | b']' => index = self.partner(index)?,
                b';' | b'{' | b'}' | b'(' | b'[' => return None,
                _ => {}
            }
        }
        None
    }

    /// Splits a range at its commas. `angles` says where template arguments end, since their commas
    /// do not count.
    pub fn split(
        self,
        range: Range<usize>,
        angles: fn(Self, usize) -> Option<usize>,
    ) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = range.start;
        let mut index = range.start;
        while index < range.end {
            let mut next = self.skip(index);
            match self.tag(index) {
                b',' => {
                    parts.push(start..index);
                    start = next;
                }
                b'<' if self.before(index) == WORD => {
                    let after = angles(self, index).filter(|&after| after <= range.end);
                    next = after.unwrap_or(next);
                }
                _ => {}
            }
            index = next;
        }

        // An empty range has no parts, but `a,` has two.
        if start < range.end || !parts.is_empty() {
            parts.push(start..range.end);
        }
        parts
    }

    /// The arguments of the macro call whose parenthesis is at `open`. The preprocessor knows no
    /// angles.
    pub fn macro_arguments(self, open: usize) -> Vec<Range<usize>> {
        self.split(self.inside(open), |_, _| None)
    }
}
