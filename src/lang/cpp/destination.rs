//! Where the value of an operand goes, as far as the tokens around it say. No name is looked up.

use std::ops::Range;

use super::expression::Access;
use super::keywords::Keyword;
use super::operands::{binary_at, ends_operand, is_assignment, operand_start};
use super::tokens::{ARROW, CHARACTER, NOTHING, NUMBER, STRING, Tokens, WORD};

/// The most tokens of a `?:` that are read on either side of one of its branches.
const LONGEST_CHOICE: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// `f(x)`
    Called,
    /// `g(x, f)`, with the call's parenthesis.
    Argument {
        open: usize,
        position: usize,
    },
    /// `g = f`, with the sign.
    Assigned {
        sign: usize,
    },
    /// `{ x, f }`, with the brace.
    Item {
        open: usize,
    },
    /// `for (auto g : f)`, with the colon.
    Elements {
        colon: usize,
    },
    Returned,
    /// `f.name` or `f->name`, with the name.
    Member {
        name: usize,
    },
    /// It is compared, tested, measured or assigned to.
    Nowhere,
    Unknown,
}

/// The operand that ends with a name: `a.b<int>` for `b`.
pub fn named_operand(tokens: Tokens, name: usize) -> Range<usize> {
    let end = tokens.after_expression_angles(name + 1).unwrap_or(name + 1);
    operand_start(tokens, name + 1).unwrap_or(name)..end
}

/// Whether the parenthesis at `open` only groups: it is no call's, and no keyword's.
pub fn is_grouping(tokens: Tokens, open: usize) -> bool {
    let previous = open.wrapping_sub(1);
    let is_keywords = tokens.keyword(previous).is_some() && !precedes_value(tokens, previous);
    tokens.tag(open) == b'(' && !ends_operand(tokens, previous) && !is_keywords
}

/// Whether a token stands where only its type counts, as in `sizeof(count++)`.
pub fn is_unevaluated(tokens: Tokens, index: usize) -> bool {
    tokens
        .brackets_around(index)
        .take_while(|&open| tokens.tag(open) != b'{')
        .any(|open| {
            matches!(
                tokens.word(open.wrapping_sub(1)),
                b"sizeof" | b"decltype" | b"typeof" | b"__typeof__" | b"alignof" | b"noexcept"
            )
        })
}

pub fn precedes_value(tokens: Tokens, keyword: usize) -> bool {
    matches!(
        tokens.word(keyword),
        b"return" | b"co_return" | b"throw" | b"else" | b"do" | b"__extension__"
    )
}

/// The parentheses that hold an operand and nothing else, if they only group it.
pub fn parenthesised(tokens: Tokens, operand: &Range<usize>) -> Option<Range<usize>> {
    let open = operand.start.checked_sub(1)?;
    let is_alone = tokens.partner(open) == Some(operand.end) && is_grouping(tokens, open);
    is_alone.then(|| open..operand.end + 1)
}

/// A cast of an operand, with the type that it is cast to: `(T)x` or `static_cast<T>(x)`.
pub fn cast_of(tokens: Tokens, operand: &Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
    let previous = operand.start.checked_sub(1)?;
    if tokens.tag(previous) == b')' {
        let open = tokens.partner(previous)?;
        return is_grouping(tokens, open).then(|| (open..operand.end, tokens.inside(open)));
    }

    if tokens.partner(previous) != Some(operand.end) || tokens.before(previous) != b'>' {
        return None;
    }
    let angle = tokens.angles_start(previous - 1)?;
    let is_cast = tokens.word(angle - 1).ends_with(b"_cast");
    is_cast.then(|| (angle - 1..operand.end + 1, angle + 1..previous - 1))
}

/// Whether a sign follows an operand, so that `*` multiplies and `&` masks. After `)` it may be
/// either, and this says no.
pub fn follows_operand(tokens: Tokens, sign: usize) -> bool {
    let previous = sign.wrapping_sub(1);
    match tokens.tag(previous) {
        WORD => tokens.is_name(previous),
        NUMBER | STRING | CHARACTER | b']' => true,
        _ => tokens.is_pair(previous, b"&&"),
    }
}

/// The largest operand that holds the same function as this one does. A table, a pointer to it and
/// its elements all count as holding it: `(*table[i])`.
pub fn widest(tokens: Tokens, mut operand: Range<usize>) -> Range<usize> {
    while let Some(wider) = wider(tokens, &operand) {
        operand = wider;
    }
    operand
}

fn wider(tokens: Tokens, operand: &Range<usize>) -> Option<Range<usize>> {
    let &Range { start, end } = operand;
    match tokens.tag(end) {
        b'[' if !tokens.opens_attribute(end) => return Some(start..tokens.skip(end)),
        b'(' | b'.' | ARROW => return None,
        _ => {}
    }

    let previous = start.checked_sub(1)?;
    if tokens.tag(previous) == b'*' && Access::of(tokens.before(previous)).is_some() {
        // `object->*method`
        return Some(operand_start(tokens, previous - 1)?..end);
    }
    if matches!(tokens.tag(previous), b'*' | b'&') && !follows_operand(tokens, previous) {
        return Some(previous..end);
    }

    parenthesised(tokens, operand)
        .or_else(|| Some(cast_of(tokens, operand)?.0))
        .or_else(|| selection_around(tokens, operand))
        .or_else(|| choice_around(tokens, operand))
        .or_else(|| sequence_ending_in(tokens, operand))
}

fn ends_value(tokens: Tokens, index: usize) -> bool {
    matches!(
        tokens.tag(index),
        b',' | b';' | b')' | b'}' | b']' | NOTHING
    )
}

/// `_Generic(x, int: f, default: g)` and `__builtin_choose_expr(c, f, g)`.
fn selection_around(tokens: Tokens, operand: &Range<usize>) -> Option<Range<usize>> {
    let selector: &[u8] = match tokens.before(operand.start) {
        b':' => b"_Generic",
        b',' => b"__builtin_choose_expr",
        _ => return None,
    };
    let open = tokens.enclosing(operand.start)?;
    let is_branch =
        ends_value(tokens, operand.end) && tokens.word(open.wrapping_sub(1)) == selector;
    is_branch.then(|| open - 1..tokens.skip(open))
}

/// For either branch of `c ? f : g` or of `f ?: g`, all of it.
fn choice_around(tokens: Tokens, operand: &Range<usize>) -> Option<Range<usize>> {
    let is_branch = match (tokens.before(operand.start), tokens.tag(operand.end)) {
        (b'?', b':') => true,
        (_, b'?') => tokens.tag(operand.end + 1) == b':',
        (b':', next) => next == b':' || ends_value(tokens, operand.end),
        _ => false,
    };
    if !is_branch {
        return None;
    }

    let starts_value = |index: usize| {
        matches!(tokens.tag(index), b'(' | b'[' | b'{' | b'}' | b',' | b';')
            || tokens.is_lone_equals(index)
            || precedes_value(tokens, index)
    };
    let earlier = tokens.outer_before(operand.start).take(LONGEST_CHOICE);
    let start =
        earlier.take_while(|&index| !starts_value(index) || is_closed(tokens, index, operand));
    let start = start.last().unwrap_or(operand.start);

    let later = tokens.outer(operand.end..tokens.len()).take(LONGEST_CHOICE);
    let last = later.take_while(|&index| !ends_value(tokens, index)).last();
    let whole = start..last.map_or(operand.end, |last| tokens.skip(last));

    // A label and a range `for` have a colon too.
    tokens.find(whole.clone(), b"?").map(|_| whole)
}

/// Whether a token opens parentheses or a subscript that end before an operand starts.
fn is_closed(tokens: Tokens, open: usize, operand: &Range<usize>) -> bool {
    matches!(tokens.tag(open), b'(' | b'[') && tokens.skip(open) <= operand.start
}

/// `(check(), f)` and `({ check(); f; })`.
fn sequence_ending_in(tokens: Tokens, operand: &Range<usize>) -> Option<Range<usize>> {
    let close = match (tokens.before(operand.start), tokens.tag(operand.end)) {
        (b',', b')') => operand.end,
        (b';' | b'{' | b'}', b';') if tokens.tag(operand.end + 1) == b'}' => operand.end + 2,
        _ => return None,
    };
    let open = tokens.partner(close)?;

    let is_block = close > operand.end;
    let holds_it = !is_block || tokens.partner(open + 1) == Some(close - 1);
    (holds_it && is_grouping(tokens, open)).then(|| open..close + 1)
}

pub fn of(tokens: Tokens, operand: &Range<usize>) -> Destination {
    let &Range { start, end } = operand;
    if tokens.tag(end) == b'(' {
        return Destination::Called;
    }
    if Access::of(tokens.tag(end)).is_some() && tokens.tag(end + 1) == WORD {
        return Destination::Member { name: end + 1 };
    }
    if !ends_value(tokens, end) {
        let has_operator = binary_at(tokens, end).is_some() || is_assignment(tokens, end);
        return if has_operator {
            Destination::Nowhere
        } else {
            Destination::Unknown
        };
    }

    let previous = start.wrapping_sub(1);
    match tokens.tag(previous) {
        b'=' if is_plain_or_adding(tokens, previous) => Destination::Assigned { sign: previous },
        b'(' | b'{' | b',' => in_brackets(tokens, operand),
        b':' if is_in_head_of_for(tokens, previous) => Destination::Elements { colon: previous },
        WORD if matches!(tokens.word(previous), b"return" | b"co_return") => Destination::Returned,
        WORD if tokens.keyword(previous).is_some() => Destination::Nowhere,
        WORD | NOTHING | b')' | b':' => Destination::Unknown,
        _ => Destination::Nowhere,
    }
}

/// `=`, or the `+=` of `listeners += f`.
fn is_plain_or_adding(tokens: Tokens, equals: usize) -> bool {
    let previous = equals.wrapping_sub(1);
    let is_compound = b"-*/%|&^".contains(&tokens.tag(previous)) && tokens.touches_next(previous);
    tokens.is_lone_equals(equals) && !is_compound
}

fn is_in_head_of_for(tokens: Tokens, index: usize) -> bool {
    let open = tokens.enclosing(index);
    open.is_some_and(|open| tokens.follows(open, "for"))
}

fn in_brackets(tokens: Tokens, operand: &Range<usize>) -> Destination {
    let Some(open) = tokens.enclosing(operand.start) else {
        return Destination::Unknown;
    };

    match tokens.tag(open) {
        b'{' if tokens.tag(operand.end) != b';' => Destination::Item { open },
        b'(' if ends_operand(tokens, open.wrapping_sub(1)) => Destination::Argument {
            open,
            position: position_in(tokens, open, operand.start),
        },
        _ => Destination::Nowhere,
    }
}

/// Which of the arguments or items after `open` holds a token.
pub fn position_in(tokens: Tokens, open: usize, index: usize) -> usize {
    let up_to_it = tokens.split(open + 1..index + 1, Tokens::after_expression_angles);
    up_to_it.len().saturating_sub(1)
}

/// The name of what the operand that ends before `end` is, or is an element of: the `slots` of
/// `(*p->slots[i])`. A call has none.
pub fn name_before(tokens: Tokens, mut end: usize) -> Option<usize> {
    loop {
        let last = end.checked_sub(1)?;
        end = match tokens.tag(last) {
            WORD => return Some(last),
            b']' => tokens.partner(last)?,
            b'>' => tokens.angles_start(last)?,
            b')' if is_grouping(tokens, tokens.partner(last)?) => last,
            b'+' | b'-' => last,
            _ => return None,
        };
    }
}

/// Whether the brace at `open` starts a list of values, and not a block or a class.
pub fn opens_list(tokens: Tokens, mut open: usize) -> bool {
    while tokens.before(open) == b'{' {
        open -= 1;
    }

    let previous = open.wrapping_sub(1);
    match tokens.tag(previous) {
        b'=' | b',' => true,
        b')' => {
            let cast = tokens.partner(previous);
            cast.is_some_and(|cast| is_grouping(tokens, cast))
        }
        WORD if tokens.keyword(previous) == Some(Keyword::Statement) => {
            tokens.is(previous, "return")
        }
        // `f({a})` and `Point p{a}`, but not `({ a; })` or `try { a; }`.
        b'(' | WORD | b'>' | b']' => {
            let last = tokens.skip(open).saturating_sub(2);
            !matches!(tokens.tag(last), b';') && tokens.find(tokens.inside(open), b";").is_none()
        }
        _ => false,
    }
}

/// The statement that holds a token, or its item if it is in a list.
pub fn statement_around(tokens: Tokens, mut index: usize) -> Range<usize> {
    let mut brace = tokens.enclosing(index);
    while let Some(open) = brace.filter(|&open| tokens.tag(open) != b'{') {
        index = open;
        brace = tokens.enclosing(open);
    }

    let is_in_list = brace.is_some_and(|open| opens_list(tokens, open));
    let is_boundary = |at: usize| match tokens.tag(at) {
        b',' => is_in_list,
        b';' | b'}' => true,
        b'{' => Some(at) == brace || !is_in_list && !opens_list(tokens, at),
        _ => false,
    };

    let earlier = tokens.outer_before(index);
    let start = earlier.take_while(|&at| !is_boundary(at)).last();
    let end = tokens
        .outer(index..tokens.len())
        .find(|&at| is_boundary(at));
    start.unwrap_or(index)..end.unwrap_or(tokens.len())
}
