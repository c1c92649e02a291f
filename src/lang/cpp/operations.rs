//! An operator among its tokens: which it is, and what it is applied to. Whether it calls a function
//! depends on the types, and is for others to say.

use std::ops::Range;

use bstr::ByteSlice;

use super::expression::{self, Expression};
use super::operands::{ASSIGNMENT, binary_at, ends_operand, is_cast, operand_start};
use super::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, Tokens, WORD};

/// No binary operator binds as tightly as this.
pub const UNARY: u8 = u8::MAX;
/// The most operands that are read back from one sign.
const LONGEST_CHAIN: usize = 48;
/// The most tokens in a run of signs that touch.
const LONGEST_RUN: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    /// `a++`, `a[i]`, `a(x)` and `a->`.
    Postfix,
}

/// An operator, before its operands are read.
#[derive(Clone)]
pub struct Sign {
    pub tokens: Range<usize>,
    pub fixity: Fixity,
}

fn is_sign(tokens: Tokens, index: usize) -> bool {
    b"+-*/%^&|~!=<>".contains(&tokens.tag(index))
}

/// The tokens of the one sign that a token is a part of: in `a+=-b`, `+=` or `-`.
fn sign_around(tokens: Tokens, index: usize) -> Range<usize> {
    let touches = |&earlier: &usize| is_sign(tokens, earlier) && tokens.touches_next(earlier);
    let mut start = (0..index)
        .rev()
        .take(LONGEST_RUN)
        .take_while(touches)
        .last()
        .unwrap_or(index);

    loop {
        let is_step = tokens.is_pair(start, b"++") || tokens.is_pair(start, b"--");
        let length = match binary_at(tokens, start) {
            _ if is_step => 2,
            Some(binary) => binary.sign.len(),
            None => 1,
        };
        if index < start + length {
            return start..start + length;
        }
        start += length;
    }
}

/// Whether an operand ends just before a token.
fn follows_operand(tokens: Tokens, index: usize) -> bool {
    let last = index.wrapping_sub(1);
    match tokens.tag(last) {
        NUMBER | STRING | CHARACTER => true,
        b'.' => number_start(tokens, last).is_some(),
        b'}' => tokens.partner(last).is_some_and(|open| {
            tokens.touches_next(open.wrapping_sub(1))
                && ends_operand(tokens, open.wrapping_sub(1))
                && tokens.before(open) != b')'
        }),
        b'+' | b'-' => {
            tokens.before(last) == tokens.tag(last) && ends_operand(tokens, last.wrapping_sub(2))
        }
        _ => ends_operand(tokens, last),
    }
}

/// The operator that a token is a part of, going by the tokens alone.
pub fn sign_at(tokens: Tokens, index: usize) -> Option<Sign> {
    let (range, fixity) = match tokens.tag(index) {
        b')' | b']' => return sign_at(tokens, tokens.partner(index).filter(|&open| open < index)?),
        b'(' | b'[' | ARROW => (
            index..index + 1,
            follows_operand(tokens, index).then_some(Fixity::Postfix)?,
        ),
        WORD if tokens.is(index, "co_await") => (index..index + 1, Fixity::Prefix),
        _ if is_sign(tokens, index) => {
            let range = sign_around(tokens, index);
            let fixity = match (
                follows_operand(tokens, range.start),
                tokens.span(range.clone()).of(tokens.text),
            ) {
                (true, b"++" | b"--") => Fixity::Postfix,
                (false, b"++" | b"--" | b"*" | b"&" | b"+" | b"-" | b"!" | b"~") => Fixity::Prefix,
                (true, _) if binary_at(tokens, range.start).is_some() => Fixity::Infix,
                _ => return None,
            };
            (range, fixity)
        }
        _ => return None,
    };

    let is_angle = match tokens.tag(range.start) {
        b'<' => tokens.after_expression_angles(range.start).is_some(),
        b'>' => range
            .clone()
            .any(|close| tokens.angles_start(close).is_some()),
        _ => false,
    };
    let is_destructor = tokens.tag(range.start) == b'~'
        && matches!(tokens.before(range.start), b'.' | ARROW | SCOPE);
    let is_name = is_destructor || tokens.follows(range.start, "operator");
    (!is_angle && !is_name).then_some(Sign {
        tokens: range,
        fixity,
    })
}

/// If a token ends a number, its first. `1.5e-3f` and `1'000` are several.
fn number_start(tokens: Tokens, last: usize) -> Option<usize> {
    let is_part = |index: usize| match tokens.tag(index) {
        NUMBER | b'.' | b'\'' => true,
        WORD => tokens.before(index) == b'.' && tokens.before(index - 1) == NUMBER,
        b'+' | b'-' => matches!(
            tokens.word(index.wrapping_sub(1)),
            [b'0'..=b'9', .., b'e' | b'E']
        ),
        _ => false,
    };
    let earlier = (0..last).rev().take(LONGEST_RUN);
    let start = earlier
        .take_while(|&index| is_part(index) && tokens.touches_next(index))
        .last()
        .unwrap_or(last);

    let has_digit = (start..=last).any(|index| tokens.tag(index) == NUMBER);
    (is_part(last) && has_digit).then_some(start)
}

/// The first token of what ends just before `end`, with its prefixes and casts.
fn unary_start(tokens: Tokens, end: usize) -> Option<usize> {
    let last = end.checked_sub(1)?;
    let mut start = match number_start(tokens, last) {
        Some(start) => start,
        None if tokens.tag(last) == CHARACTER => last,
        None => operand_start(tokens, end)?,
    };

    while let Some(previous) = start.checked_sub(1) {
        start = match tokens.tag(previous) {
            STRING if tokens.tag(start) == STRING || tokens.touches_next(previous) => previous,
            WORD if matches!(tokens.word(previous), b"new" | b"sizeof" | b"co_await") => previous,
            b')' if let Some(open) = tokens.partner(previous)
                && open < previous
                && is_cast(tokens, open)
                && !ends_operand(tokens, open.wrapping_sub(1))
                && !matches!(
                    tokens.word(open.wrapping_sub(1)),
                    b"if" | b"while" | b"for" | b"switch"
                ) =>
            {
                open
            }
            _ if is_sign(tokens, previous)
                && let Some(sign) = sign_at(tokens, previous)
                && sign.fixity == Fixity::Prefix =>
            {
                sign.tokens.start
            }
            _ => break,
        };
    }
    Some(start)
}

/// The tokens of the left operand of a sign at `end` that binds so tightly.
pub fn left_operand(tokens: Tokens, end: usize, binding: u8) -> Option<Range<usize>> {
    let mut start = unary_start(tokens, end)?;
    for _ in 0..LONGEST_CHAIN {
        let earlier = start
            .checked_sub(1)
            .filter(|&previous| is_sign(tokens, previous));
        let earlier = earlier.and_then(|previous| sign_at(tokens, previous));

        // `a = b = c` groups from the right, and all else from the left.
        let is_part = |sign: &Sign| {
            binary_at(tokens, sign.tokens.start)
                .is_some_and(|own| own.binding >= binding && own.binding > ASSIGNMENT)
        };
        match earlier.filter(is_part) {
            Some(sign) => start = unary_start(tokens, sign.tokens.start)?,
            None => return Some(start..end),
        }
    }
    None
}

impl Sign {
    /// That of the function which it would call.
    pub fn name(&self, tokens: Tokens) -> String {
        match tokens.span(self.tokens.clone()).of(tokens.text) {
            b"(" => "operator()".to_owned(),
            b"[" => "operator[]".to_owned(),
            b"co_await" => "operator co_await".to_owned(),
            written => format!("operator{}", written.to_str_lossy()),
        }
    }

    /// The operand whose method it may be.
    pub fn first_operand(&self, tokens: Tokens) -> Expression {
        let start = self.tokens.start;
        let range = match (self.fixity, binary_at(tokens, start)) {
            (Fixity::Prefix, _) => return expression::operand_from(tokens, self.tokens.end, UNARY),
            (Fixity::Infix, Some(binary)) => left_operand(tokens, start, binary.binding),
            _ => operand_start(tokens, start).map(|first| first..start),
        };
        range.map_or(Expression::Unknown, |range| {
            expression::parse(tokens, range)
        })
    }

    /// The rest, as the function would be given them.
    pub fn other_operands(&self, tokens: Tokens) -> Vec<Expression> {
        let start = self.tokens.start;
        match (self.fixity, tokens.tag(start), binary_at(tokens, start)) {
            (Fixity::Infix, _, Some(binary)) => {
                let tighter_than = binary.binding - u8::from(binary.binding == ASSIGNMENT);
                vec![expression::operand_from(
                    tokens,
                    self.tokens.end,
                    tighter_than,
                )]
            }
            (Fixity::Postfix, b'(' | b'[', _) => expression::arguments(tokens, start).list,
            // An unused `int` tells `a++` from `++a`.
            (Fixity::Postfix, b'+' | b'-', _) => vec![Expression::Zero],
            _ => Vec::new(),
        }
    }
}

/// If a token is the suffix of a literal such as `12_km` or `"a"_sv`, the tokens of that literal.
pub fn suffixed_literal(tokens: Tokens, index: usize) -> Option<Range<usize>> {
    let has_suffix = match tokens.tag(index) {
        NUMBER => tokens.word(index).contains(&b'_'),
        WORD => {
            let is_lower_case = !tokens.word(index).iter().any(u8::is_ascii_uppercase);
            tokens.before(index) == STRING && tokens.touches_next(index - 1) && is_lower_case
        }
        _ => false,
    };
    has_suffix.then(|| number_start(tokens, index).unwrap_or(index.saturating_sub(1))..index + 1)
}
