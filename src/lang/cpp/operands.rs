//! Where an operand starts, read backwards from its end, and the signs between operands.

use super::keywords::Keyword;
use super::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, Tokens, WORD};

/// The most steps back that are taken to find where an operand or a path starts.
const LONGEST_OPERAND: usize = 384;

/// The first token of the operand that ends just before `end`: for `a.f(x)[0]`, the `a`.
pub fn operand_start(tokens: Tokens, end: usize) -> Option<usize> {
    let mut at = end;
    for _ in 0..LONGEST_OPERAND {
        let last = at.checked_sub(1)?;
        at = match tokens.tag(last) {
            b')' | b']' | b'}' => tokens.partner(last)?,
            b'>' => tokens.angles_start(last)?,
            WORD | STRING => last,
            // `p++->next`.
            b'+' | b'-' if tokens.before(last) == tokens.tag(last) => {
                at = last - 1;
                continue;
            }
            _ => return None,
        };

        // A bracket goes on from an operand as a call or an index, or else starts one.
        if !matches!(tokens.tag(at), WORD | STRING) {
            if ends_operand(tokens, at.wrapping_sub(1)) {
                continue;
            }
            return Some(at);
        }

        // A name goes on from what it is a member of.
        at = before_template_keyword(tokens, at);
        match tokens.before(at) {
            SCOPE if !ends_scope(tokens, at.wrapping_sub(2)) => return Some(at - 1),
            b'.' | ARROW | SCOPE => at -= 1,
            _ => return Some(at),
        }
    }
    None
}

/// The first token of the qualified name whose last part is at `name`.
pub fn path_start(tokens: Tokens, mut name: usize) -> usize {
    for _ in 0..LONGEST_OPERAND {
        name = before_template_keyword(tokens, name);
        if tokens.before(name) != SCOPE {
            break;
        }

        let last = name.wrapping_sub(2);
        if !ends_scope(tokens, last) {
            return name - 1;
        }
        name = scope_name(tokens, last).unwrap_or(last);
    }
    name
}

/// For the `f` of `a.template f<T>()`, the `template`.
fn before_template_keyword(tokens: Tokens, name: usize) -> usize {
    let previous = name.wrapping_sub(1);
    let has_keyword =
        tokens.is(previous, "template") && matches!(tokens.before(previous), b'.' | ARROW | SCOPE);
    if has_keyword { previous } else { name }
}

/// For the last token of `Box` or `Box<T>`, the name.
fn scope_name(tokens: Tokens, last: usize) -> Option<usize> {
    match tokens.tag(last) {
        b'>' => tokens.angles_start(last).map(|open| open - 1),
        _ => tokens.is_name(last).then_some(last),
    }
}

/// Whether the `::` after a token qualifies it. That of `new ::Box` does not.
fn ends_scope(tokens: Tokens, index: usize) -> bool {
    let precedes_global = matches!(
        tokens.word(index),
        b"new"
            | b"throw"
            | b"typename"
            | b"using"
            | b"public"
            | b"private"
            | b"protected"
            | b"namespace"
            | b"class"
            | b"friend"
            | b"virtual"
            | b"operator"
    );
    !precedes_global && scope_name(tokens, index).is_some()
}

/// Whether a bracket after this token is a call or an index, and not the start of something new.
pub fn ends_operand(tokens: Tokens, index: usize) -> bool {
    match tokens.tag(index) {
        WORD => match tokens.keyword(index) {
            Some(keyword) => {
                keyword == Keyword::Expression && tokens.word(index).ends_with(b"_cast")
            }
            None => !matches!(
                tokens.word(index),
                b"throw" | b"delete" | b"co_await" | b"co_return" | b"co_yield"
            ),
        },
        b'>' => tokens.angles_start(index).is_some(),
        b']' => true,
        b')' => tokens
            .partner(index)
            .is_some_and(|open| closes_operand(tokens, open)),
        _ => false,
    }
}

/// Not so the condition of `if (a) (*b).c`, nor the cast of `(int)(a)->b`.
fn closes_operand(tokens: Tokens, open: usize) -> bool {
    let previous = open.wrapping_sub(1);
    let is_call = tokens.is_name(previous) || tokens.tag(previous) == b'>';
    tokens.keyword(previous) != Some(Keyword::Statement) && (is_call || !is_cast(tokens, open))
}

/// Whether the parentheses at `open` hold a type and have an operand after them.
pub fn is_cast(tokens: Tokens, open: usize) -> bool {
    let inside = tokens.inside(open);
    let mut at = inside.start;
    let mut is_surely_type = false;

    while at < inside.end && matches!(tokens.tag(at), WORD | SCOPE) {
        let keyword = tokens.keyword(at);
        is_surely_type |= keyword.is_some_and(|keyword| keyword != Keyword::Expression);
        at = match keyword {
            Some(Keyword::TypeOf) => tokens.skip(at + 1),
            _ => tokens.after_angles(at + 1).unwrap_or(at + 1),
        };
    }

    let is_suffix = |index: usize| {
        matches!(tokens.tag(index), b'*' | b'&' | b'[')
            || tokens.keyword(index) == Some(Keyword::Qualifier)
    };
    let reads_as_type = is_surely_type || tokens.outer(at..inside.end).all(is_suffix);
    if at == inside.start || !reads_as_type {
        return false;
    }

    match tokens.tag(tokens.skip(open)) {
        WORD | NUMBER | STRING | CHARACTER | b'(' | b'{' | b'~' => true,
        // `(a) * b` is a product, and `(a *) *b` is a cast.
        b'*' | b'&' | b'-' | b'!' | SCOPE => {
            is_surely_type || matches!(tokens.before(inside.end), b'*' | b'&')
        }
        _ => false,
    }
}

/// A sign between two operands.
#[derive(Clone, Copy)]
pub struct Binary {
    pub sign: &'static str,
    /// A higher number binds tighter.
    pub binding: u8,
}

/// How tightly `=`, `+=` and `?` bind.
pub const ASSIGNMENT: u8 = 2;

/// Longer spellings come first.
#[rustfmt::skip]
const BINARY: &[(&str, u8)] = &[
    ("<<=", 2), (">>=", 2), ("<=>", 9),
    ("||", 3), ("&&", 4), ("==", 8), ("!=", 8), ("<=", 9), (">=", 9), ("<<", 10), (">>", 10),
    ("+=", 2), ("-=", 2), ("*=", 2), ("/=", 2), ("%=", 2), ("|=", 2), ("&=", 2), ("^=", 2),
    (",", 1), ("=", 2), ("?", 2), ("|", 5), ("^", 6), ("&", 7), ("<", 9), (">", 9),
    ("+", 11), ("-", 11), ("*", 12), ("/", 12), ("%", 12),
];

/// The binary operator that starts at a token.
pub fn binary_at(tokens: Tokens, index: usize) -> Option<Binary> {
    if tokens.tag(index) == ARROW {
        return None;
    }

    let rest = tokens.text.get(tokens.list.get(index)?.start as usize..)?;
    let &(sign, binding) = BINARY
        .iter()
        .find(|(sign, _)| rest.starts_with(sign.as_bytes()))?;
    Some(Binary { sign, binding })
}

/// Whether `=`, `+=` or the like starts at a token.
pub fn is_assignment(tokens: Tokens, index: usize) -> bool {
    binary_at(tokens, index).is_some_and(|found| found.binding == ASSIGNMENT && found.sign != "?")
}

/// If a brace opens the body of a lambda, the `[` of its captures. They stand before the parameters,
/// the qualifiers and the result.
pub fn captures_before(tokens: Tokens, body: usize) -> Option<usize> {
    let is_of_head = |&index: &usize| match tokens.tag(index) {
        b'(' => tokens.skip(index) <= body,
        tag => !b";{,=".contains(&tag),
    };
    let mut head = tokens.outer_before(body).take_while(is_of_head);

    head.find(|&index| tokens.tag(index) == b'[')
        .filter(|&open| {
            let is_subscript = ends_operand(tokens, open.wrapping_sub(1));
            !is_subscript && !tokens.opens_attribute(open)
        })
}

/// As [`captures_before`], unless the lambda is `mutable`. What it copies is then const.
pub fn const_captures_before(tokens: Tokens, body: usize) -> Option<usize> {
    let is_mutable = |open: usize| {
        tokens
            .outer(open..body)
            .any(|index| tokens.is(index, "mutable"))
    };
    captures_before(tokens, body).filter(|&open| !is_mutable(open))
}
