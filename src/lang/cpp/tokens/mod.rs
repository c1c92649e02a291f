//! A run of tokens with its brackets paired, and the small questions that every reader asks of
//! it. Nothing here knows what a name means.

mod angles;
mod signs;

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

/// Columns past this one count as the same.
const WIDEST_INDENT: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    /// For a bracket, the index of the one that pairs with it.
    pub partner: u32,
    pub tag: u8,
    /// How far back its enclosing bracket is, or 0 if that is not noted. It fills the padding.
    to_enclosing: [u8; 3],
}

impl Token {
    pub const UNPAIRED: u32 = u32::MAX;

    pub fn new(start: u32, end: u32, tag: u8) -> Token {
        Token {
            start,
            end,
            partner: Token::UNPAIRED,
            tag,
            to_enclosing: [0; 3],
        }
    }

    fn distance_to_enclosing(self) -> Option<usize> {
        let [low, middle, high] = self.to_enclosing;
        let distance = u32::from_le_bytes([low, middle, high, 0]);
        (distance > 0).then_some(distance as usize)
    }

    pub fn span(self) -> Span {
        Span {
            start: self.start,
            end: self.end,
        }
    }

    /// Whether it starts in the first column.
    pub fn is_at_margin(self, text: &[u8]) -> bool {
        self.start == 0 || text.get(self.start as usize - 1) == Some(&b'\n')
    }
}

/// Indices may run off either end: there the tag is [`NOTHING`] and the text is empty.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a [u8],
    pub list: &'a [Token],
}

/// The tokens of a span, outside its directives and the `left_out` spans, with brackets paired.
pub fn read(text: &[u8], regions: &[Region], span: Span, left_out: &[Span]) -> Vec<Token> {
    let lexed = lexer::lex(text, regions, span);
    let is_left_out = |token: &Token| left_out.iter().any(|span| span.contains(token.start));
    let mut list = lexed.code(|run| !lexed.run(run).first().is_some_and(is_left_out));
    brackets::pair(text, &mut list);
    list
}

/// Spares [`Tokens::enclosing`] its way back over all the earlier items of a long list.
pub fn note_enclosing(list: &mut [Token]) {
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in list.iter_mut().enumerate() {
        let distance = open.last().map_or(0, |bracket| index - bracket) as u32;
        if let [low, middle, high, 0] = distance.to_le_bytes() {
            token.to_enclosing = [low, middle, high];
        }

        match token.tag {
            b'(' | b'[' | b'{' => open.push(index),
            b')' | b']' | b'}' => {
                while open
                    .pop_if(|bracket| *bracket >= token.partner as usize)
                    .is_some()
                {}
            }
            _ => {}
        }
    }
}

/// Every token of a short piece of text that stands alone, `#` included.
pub fn read_alone(text: &[u8]) -> Vec<Token> {
    let regions = literals::regions(text);
    let mut list = lexer::lex(text, &regions, Span::new(0, text.len())).tokens;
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
        if self.tag(index) != WORD {
            return None;
        }
        keyword(self.word(index))
    }

    /// Whether the token is a word that the language does not reserve.
    pub fn is_name(self, index: usize) -> bool {
        self.tag(index) == WORD && keyword(self.word(index)).is_none()
    }

    /// The text from the first token of a range to its last.
    pub fn span(self, range: Range<usize>) -> Span {
        let end = range.end.min(self.len());
        if range.start >= end {
            return Span::EMPTY;
        }
        Span {
            start: self.at(range.start).start,
            end: self.at(end - 1).end,
        }
    }

    /// The bracket that pairs with this one.
    #[inline]
    pub fn partner(self, index: usize) -> Option<usize> {
        let partner = self.list.get(index)?.partner;
        (partner != Token::UNPAIRED).then_some(partner as usize)
    }

    /// The index after this token, or after the whole group if it opens one.
    #[inline]
    pub fn skip(self, index: usize) -> usize {
        let last = self.partner(index).unwrap_or(index).max(index);
        last + 1
    }

    /// The tokens between a bracket and its partner.
    pub fn inside(self, open: usize) -> Range<usize> {
        open + 1..(self.skip(open) - 1).max(open + 1)
    }

    /// The indices of a range's tokens, less each closing bracket and what is inside the pair.
    pub fn outer(self, range: Range<usize>) -> impl Iterator<Item = usize> + 'a {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), move |&index| Some(self.skip(index)))
            .take_while(move |&index| index < end)
    }

    /// As [`Self::outer`], from the token before `end` backwards. It goes on past the bracket that
    /// `end` is inside of.
    pub fn outer_before(self, end: usize) -> impl Iterator<Item = usize> + 'a {
        let previous = move |&index: &usize| {
            let last = index.checked_sub(1)?;
            Some(self.partner(last).map_or(last, |open| open.min(last)))
        };
        std::iter::successors(previous(&end), previous)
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

    /// How many bytes stand before a token on its line, up to a limit that no indent reaches.
    pub fn column(self, index: usize) -> usize {
        let before = self.text.get(..self.at(index).start as usize);
        let backwards = before.unwrap_or_default().iter().rev().take(WIDEST_INDENT);
        backwards.take_while(|&&byte| byte != b'\n').count()
    }

    /// The opening brackets that a token lies inside, the innermost first.
    pub fn brackets_around(self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.enclosing(index), move |&open| self.enclosing(open))
    }

    /// The opening bracket that a token lies directly inside.
    pub fn enclosing(self, mut index: usize) -> Option<usize> {
        if let Some(distance) = self
            .list
            .get(index)
            .and_then(|token| token.distance_to_enclosing())
        {
            return index.checked_sub(distance);
        }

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
}

/// How many tokens a mask has a bit for.
pub const MASKED: usize = u64::BITS as usize;

/// A bit for each of the first tokens whose tag is wanted. No processor can guess which those are, so
/// this takes no branch.
#[inline(always)]
pub fn mask_where(tokens: &[Token], is_wanted: impl Fn(u8) -> bool) -> u64 {
    let first = tokens[..tokens.len().min(MASKED)].iter();
    first.rev().fold(0, |later, token| {
        later << 1 | u64::from(is_wanted(token.tag))
    })
}

/// The tokens whose tags are wanted, found a mask at a time.
#[inline(always)]
pub fn indices_where(
    tokens: &[Token],
    is_wanted: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = usize> {
    (0..tokens.len()).step_by(MASKED).flat_map(move |base| {
        let mut mask = mask_where(&tokens[base..], is_wanted);
        std::iter::from_fn(move || {
            let bit = std::num::NonZero::new(mask)?.trailing_zeros();
            mask &= mask - 1;
            Some(base + bit as usize)
        })
    })
}
