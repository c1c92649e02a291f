//! A run of tokens with its brackets paired, and the small questions that every reader asks of it.

use std::ops::Range;

use super::keywords::{Keyword, keyword};
use super::{brackets, lexer, literals};
use crate::lang::{Region, Span};

// A punctuation token's tag is its character. These name the rest.
pub const NOTHING: u8 = 0;
pub const SCOPE: u8 = 1;
pub const ARROW: u8 = 2;
pub const STRING: u8 = 3;
pub const CHARACTER: u8 = 4;
pub const WORD: u8 = b'a';
pub const NUMBER: u8 = b'0';

/// The most tokens that one list of template arguments may hold.
const LONGEST_ANGLES: usize = 400;
/// Columns past this one count as the same.
const WIDEST_INDENT: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    /// For a bracket, the index of the one that pairs with it.
    pub partner: u32,
    pub tag: u8,
}

impl Token {
    pub const UNPAIRED: u32 = u32::MAX;

    pub fn new(start: u32, end: u32, tag: u8) -> Token {
        Token {
            start,
            end,
            partner: Token::UNPAIRED,
            tag,
        }
    }

    pub fn span(self) -> Span {
        Span {
            start: self.start,
            end: self.end,
        }
    }
}

/// Indices may run off either end: there the tag is [`NOTHING`] and the text is empty.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a [u8],
    pub list: &'a [Token],
}

/// The tokens of a span, outside its directives and outside the `left_out` spans, with brackets paired.
pub fn read(text: &[u8], regions: &[Region], span: Span, left_out: &[Span]) -> Vec<Token> {
    let lexed = lexer::lex(text, regions, span);
    let is_left_out = |token: &Token| left_out.iter().any(|span| span.contains(token.start));
    let mut list = lexed.code(|run| !lexed.run(run).first().is_some_and(is_left_out));
    brackets::pair(text, &mut list);
    list
}

/// Every token of a short piece of text that stands alone, `#` included.
pub fn read_alone(text: &[u8]) -> Vec<Token> {
    let mut list = lexer::lex(text, &literals::regions(text), Span::new(0, text.len())).tokens;
    brackets::pair(text, &mut list);
    list
}

impl<'a> Tokens<'a> {
    pub fn len(self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn tag(self, index: usize) -> u8 {
        self.list.get(index).map_or(NOTHING, |token| token.tag)
    }

    /// The tag of the token before.
    pub fn before(self, index: usize) -> u8 {
        self.tag(index.wrapping_sub(1))
    }

    #[inline]
    pub fn at(self, index: usize) -> Span {
        self.list
            .get(index)
            .map_or(Span::EMPTY, |token| token.span())
    }

    #[inline]
    pub fn word(self, index: usize) -> &'a [u8] {
        self.at(index).of(self.text)
    }

    #[inline]
    pub fn is(self, index: usize, word: &str) -> bool {
        self.word(index) == word.as_bytes()
    }

    #[inline]
    pub fn keyword(self, index: usize) -> Option<Keyword> {
        (self.tag(index) == WORD)
            .then(|| keyword(self.word(index)))
            .flatten()
    }

    /// Whether the token is a word that the language does not reserve.
    pub fn is_name(self, index: usize) -> bool {
        self.tag(index) == WORD && keyword(self.word(index)).is_none()
    }

    pub fn span(self, range: Range<usize>) -> Span {
        let range = range.start..range.end.min(self.len());
        if range.is_empty() {
            Span::EMPTY
        } else {
            Span {
                start: self.at(range.start).start,
                end: self.at(range.end - 1).end,
            }
        }
    }

    /// The bracket that pairs with this one.
    #[inline]
    pub fn partner(self, index: usize) -> Option<usize> {
        self.list
            .get(index)
            .filter(|token| token.partner != Token::UNPAIRED)
            .map(|token| token.partner as usize)
    }

    /// The index after this token, or after the whole group if it opens one.
    #[inline]
    pub fn skip(self, index: usize) -> usize {
        self.partner(index)
            .map_or(index, |partner| partner.max(index))
            + 1
    }

    /// The tokens between a bracket and its partner.
    pub fn inside(self, open: usize) -> Range<usize> {
        open + 1..(self.skip(open) - 1).max(open + 1)
    }

    /// The indices of a range's tokens, leaving out what is inside brackets and the closing bracket.
    pub fn outer(self, range: Range<usize>) -> impl Iterator<Item = usize> + 'a {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), move |&index| Some(self.skip(index)))
            .take_while(move |&index| index < end)
    }

    /// The first token of a range, outside brackets, that has one of the tags.
    #[inline]
    pub fn find(self, range: Range<usize>, tags: &[u8]) -> Option<usize> {
        self.outer(range)
            .find(|&index| tags.contains(&self.tag(index)))
    }

    /// The index after a word, and after its parentheses if it has any.
    #[inline]
    pub fn after_call(self, word: usize) -> usize {
        if self.tag(word + 1) == b'(' {
            self.skip(word + 1)
        } else {
            word + 1
        }
    }

    /// Whether the token before is this word.
    #[inline]
    pub fn follows(self, index: usize, word: &str) -> bool {
        self.is(index.wrapping_sub(1), word)
    }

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

    /// How many bytes stand before a token on its line, up to a limit that no indent reaches.
    pub fn column(self, index: usize) -> usize {
        let before = self.text.get(..self.at(index).start as usize);
        let backwards = before.unwrap_or_default().iter().rev().take(WIDEST_INDENT);
        backwards.take_while(|&&byte| byte != b'\n').count()
    }

    /// The opening bracket that a token lies directly inside.
    pub fn enclosing(self, mut index: usize) -> Option<usize> {
        loop {
            index = index.checked_sub(1)?;
            match self.tag(index) {
                b'(' | b'[' | b'{' => return Some(index),
                b')' | b']' | b'}' => {
                    index = self.partner(index).map_or(index, |open| open.min(index))
                }
                _ => {}
            }
        }
    }

    /// Whether the token touches the next, as the two halves of `==` do.
    pub fn touches_next(self, index: usize) -> bool {
        index < self.len().saturating_sub(1) && self.at(index).end == self.at(index + 1).start
    }

    /// Whether the token and the next spell a two-character operator.
    pub fn is_pair(self, index: usize, pair: &[u8; 2]) -> bool {
        self.tag(index) == pair[0] && self.tag(index + 1) == pair[1] && self.touches_next(index)
    }

    /// How many line ends lie between the token and the one before.
    pub fn lines_before(self, index: usize) -> usize {
        let gap = Span {
            start: self.at(index.wrapping_sub(1)).end,
            end: self.at(index).start,
        };
        gap.of(self.text)
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
    }

    /// The index of the token that covers an offset.
    pub fn index_at(self, offset: u32) -> Option<usize> {
        let index = self.list.partition_point(|token| token.end <= offset);
        self.at(index).contains(offset).then_some(index)
    }

    /// The tokens that lie in a span.
    pub fn range_of(self, span: Span) -> Range<usize> {
        let first_from = |offset: u32| self.list.partition_point(|token| token.start < offset);
        first_from(span.start)..first_from(span.end)
    }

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

    /// As [`Self::after_angles`], in an expression, where `a < b || c > (d)` must stay a comparison.
    pub fn after_expression_angles(self, open: usize) -> Option<usize> {
        let after = self
            .after_angles(open)
            .filter(|_| !self.is_pair(open, b"<<") && !self.is_pair(open, b"<="))?;
        let is_operator = |index: usize| match self.tag(index) {
            b'|' | b'?' | b'=' | ARROW | STRING => true,
            b'&' => {
                self.is_pair(index, b"&&") && !matches!(self.tag(index + 2), b'>' | b',' | b'.')
            }
            _ => false,
        };
        (!self.outer(open..after).any(is_operator)
            && matches!(self.tag(after), b'(' | b'{' | SCOPE | b')' | b',' | b';'))
        .then_some(after)
    }

    /// The `<` that the `>` at `close` ends, if it ends template arguments.
    pub fn angles_start(self, close: usize) -> Option<usize> {
        let (mut depth, mut index) = (0, close + 1);
        while close + 1 - index < LONGEST_ANGLES {
            index = index.checked_sub(1)?;
            match self.tag(index) {
                b'>' => depth += 1,
                b'<' if depth == 1 => {
                    return (self.before(index) == WORD
                        && self.after_expression_angles(index) == Some(close + 1))
                    .then_some(index);
                }
                b'<' => depth -= 1,
                b')' | b']' => index = self.partner(index)?,
                b';' | b'{' | b'}' | b'(' | b'[' => return None,
                _ => {}
            }
        }
        None
    }

    /// Splits a range at its commas. `angles` says where template arguments end, since their commas do not count.
    pub fn split(
        self,
        range: Range<usize>,
        angles: fn(Self, usize) -> Option<usize>,
    ) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut index) = (Vec::new(), range.start, range.start);
        while index < range.end {
            if self.tag(index) == b',' {
                parts.push(start..index);
                start = index + 1;
            }
            let opens_angles = self.tag(index) == b'<' && self.before(index) == WORD;
            let after = opens_angles
                .then(|| angles(self, index))
                .flatten()
                .filter(|&after| after <= range.end);
            index = after.unwrap_or_else(|| self.skip(index));
        }
        if start < range.end || !parts.is_empty() {
            parts.push(start..range.end);
        }
        parts
    }

    /// The arguments of the macro call whose parenthesis is at `open`.
    pub fn macro_arguments(self, open: usize) -> Vec<Range<usize>> {
        self.split(self.inside(open), |_, _| None)
    }
}
