//! The parts of a lambda among some tokens.

use std::ops::Range;

use super::tokens::{ARROW, SCOPE, Tokens, WORD};

/// The most tokens between a lambda's parameters and its body.
const LONGEST_TAIL: usize = 64;

/// `[captures]<template_parameters>(parameters) { body }`.
pub struct Lambda {
    pub captures: Range<usize>,
    pub template_parameters: Range<usize>,
    /// The opening parenthesis.
    pub parameters: Option<usize>,
    /// The opening brace.
    pub body: usize,
}

impl Lambda {
    /// The lambda that starts at a token, if one does.
    pub fn at(tokens: Tokens, open: usize) -> Option<Lambda> {
        let previous = open.wrapping_sub(1);
        let is_subscript = tokens.is_name(previous) || tokens.tag(previous) == b']';
        if tokens.tag(open) != b'[' || is_subscript || tokens.opens_attribute(open) {
            return None;
        }

        let after_captures = tokens.skip(open);
        let after_angles = tokens.after_angles(after_captures);
        let mut at = after_angles.unwrap_or(after_captures);
        while tokens.opens_attribute(at) {
            at = tokens.skip(at);
        }

        Some(Lambda {
            captures: tokens.inside(open),
            template_parameters: after_angles.map_or(0..0, |after| after_captures + 1..after - 1),
            parameters: (tokens.tag(at) == b'(').then_some(at),
            body: body_after(tokens, at)?,
        })
    }

    /// The lambdas whose bodies hold a token, the innermost first.
    pub fn around(tokens: Tokens, index: usize) -> impl Iterator<Item = Lambda> {
        tokens.brackets_around(index).filter_map(move |body| {
            let head = tokens.outer_before(body).take(LONGEST_TAIL);
            head.take_while(|&at| !matches!(tokens.tag(at), b';' | b'{' | b'}' | b',' | b'='))
                .filter_map(|open| Lambda::at(tokens, open))
                .find(|lambda| lambda.body == body)
        })
    }

    /// All of its tokens.
    pub fn range(&self, tokens: Tokens) -> Range<usize> {
        self.captures.start - 1..tokens.skip(self.body)
    }
}

/// The brace after `(int a) mutable NO_THROW(x) -> const T &`.
fn body_after(tokens: Tokens, mut at: usize) -> Option<usize> {
    for _ in 0..LONGEST_TAIL {
        at = match tokens.tag(at) {
            b'{' => return Some(at),
            b'<' => tokens.after_angles(at)?,
            WORD | SCOPE | ARROW | b'(' | b'[' | b'*' | b'&' | b'|' => tokens.skip(at),
            _ => return None,
        };
    }
    None
}
