//! The places where a value is wanted as some type, and so may be converted or copied with no name
//! being written.

use std::ops::Range;

use super::expression::{self, Expression};
use super::operands::{ASSIGNMENT, binary_at, ends_operand, is_cast, operand_start};
use super::operations::{self, Fixity, UNARY};
use super::tokens::{Tokens, WORD};
use super::type_syntax::{self, TypeSyntax};

/// What says which type is wanted.
pub enum Demand {
    Condition,
    Cast(TypeSyntax),
    /// The declaration or the assignment whose `=` is at this token.
    Assignment(usize),
    Return,
    /// This argument of the call whose parenthesis is at a token.
    Argument {
        open: usize,
        position: usize,
    },
}

pub struct Demanded {
    /// The token that the value starts at.
    pub start: usize,
    pub value: Expression,
    pub demand: Demand,
}

fn demanded_in(tokens: Tokens, range: Range<usize>, demand: Demand) -> Demanded {
    Demanded {
        start: range.start,
        value: expression::parse(tokens, range),
        demand,
    }
}

fn demanded_from(tokens: Tokens, start: usize, tighter_than: u8, demand: Demand) -> Demanded {
    Demanded {
        start,
        value: expression::operand_from(tokens, start, tighter_than),
        demand,
    }
}

/// The values that the token at an index puts a demand on.
pub fn demanded_at(tokens: Tokens, index: usize) -> Vec<Demanded> {
    match tokens.tag(index) {
        b'(' => in_parentheses(tokens, index),
        WORD if tokens.is(index, "return") => {
            vec![demanded_from(tokens, index + 1, 0, Demand::Return)]
        }
        b'=' | b'!' | b'&' | b'|' | b'?' => around_sign(tokens, index),
        _ => Vec::new(),
    }
}

fn around_sign(tokens: Tokens, index: usize) -> Vec<Demanded> {
    let left = |binding: u8| {
        let range = operations::left_operand(tokens, index, binding)?;
        Some(demanded_in(tokens, range, Demand::Condition))
    };
    if tokens.tag(index) == b'?' {
        return Vec::from_iter(left(ASSIGNMENT));
    }

    let Some(sign) = operations::sign_at(tokens, index).filter(|sign| sign.tokens.start == index)
    else {
        return Vec::new();
    };
    let after = sign.tokens.end;
    match (sign.fixity, binary_at(tokens, index)) {
        (Fixity::Prefix, _) if tokens.tag(index) == b'!' => {
            vec![demanded_from(tokens, after, UNARY, Demand::Condition)]
        }
        (Fixity::Infix, Some(binary)) if binary.sign == "=" => {
            vec![demanded_from(
                tokens,
                after,
                ASSIGNMENT - 1,
                Demand::Assignment(index),
            )]
        }
        (Fixity::Infix, Some(binary)) if matches!(binary.sign, "&&" | "||") => {
            let right = demanded_from(tokens, after, binary.binding, Demand::Condition);
            left(binary.binding).into_iter().chain([right]).collect()
        }
        _ => Vec::new(),
    }
}

fn in_parentheses(tokens: Tokens, open: usize) -> Vec<Demanded> {
    let inside = tokens.inside(open);
    let previous = open.wrapping_sub(1);
    let cast = |written: Range<usize>| Demand::Cast(type_syntax::type_id(tokens, written));

    match tokens.word(previous) {
        b"if" | b"while" | b"for" | b"assert" => Vec::from_iter(condition(tokens, open)),
        b">" if let Some(angle) = tokens.angles_start(previous)
            && tokens.follows(angle, "static_cast") =>
        {
            vec![demanded_in(tokens, inside, cast(angle + 1..previous))]
        }
        b"bool" | b"int" | b"unsigned" | b"long" | b"float" | b"double" | b"char" => {
            vec![demanded_in(tokens, inside, cast(previous..open))]
        }
        _ if ends_operand(tokens, previous) && operand_start(tokens, open).is_some() => {
            let arguments = tokens
                .split(inside, Tokens::after_expression_angles)
                .into_iter();
            let demanded =
                |(position, range)| demanded_in(tokens, range, Demand::Argument { open, position });
            arguments.enumerate().map(demanded).collect()
        }
        _ if is_cast(tokens, open) => {
            vec![demanded_from(
                tokens,
                tokens.skip(open),
                UNARY,
                cast(inside),
            )]
        }
        _ => Vec::new(),
    }
}

/// What `if (a)`, `if (init; a)`, `for (init; a; step)` and `if (auto a = f())` test.
fn condition(tokens: Tokens, open: usize) -> Option<Demanded> {
    let inside = tokens.inside(open);
    let start = match tokens.find(inside.clone(), b";") {
        Some(semicolon) => semicolon + 1,
        None if tokens.follows(open, "for") => return None,
        None => inside.start,
    };
    let end = tokens.find(start..inside.end, b";").unwrap_or(inside.end);

    let equals = tokens
        .outer(start..end)
        .find(|&index| tokens.is_lone_equals(index));
    let tested = match equals.filter(|&equals| {
        tokens.before(equals) == WORD && operand_start(tokens, equals) > Some(start)
    }) {
        // The variable is not yet in scope at its own name, and its value is most often of its type.
        Some(equals) => equals + 1..end,
        None => start..end,
    };
    Some(demanded_in(tokens, tested, Demand::Condition))
}
