//! Pairs brackets, and keeps the harm of a missing one close to where it is missing.

use super::tokens::{MASKED, Token, WORD, mask_where};

/// How far down the stack of open brackets a closer looks for its own.
const REACH: usize = 64;
/// How many tokens are searched for the next one at the margin.
const LOOKAHEAD: usize = 4096;

/// For each bracket, the opening one of its sort, and for any other tag 0.
static OPENERS: [u8; 256] = {
    let mut openers = [0; 256];
    let brackets = b"()[]{}";
    let mut index = 0;
    while index < brackets.len() {
        openers[brackets[index] as usize] = brackets[index / 2 * 2];
        index += 1;
    }
    openers
};

pub fn pair(text: &[u8], tokens: &mut [Token]) {
    if pair_by_count(tokens) {
        return;
    }
    for token in tokens.iter_mut() {
        token.partner = Token::UNPAIRED;
    }
    pair_by_layout(text, tokens);
}

/// Pairs brackets as a compiler would, and returns whether each found its partner.
pub fn pair_by_count(tokens: &mut [Token]) -> bool {
    let mut stack: Vec<usize> = Vec::new();
    for base in (0..tokens.len()).step_by(MASKED) {
        let mut brackets = mask_where(&tokens[base..], |tag| OPENERS[usize::from(tag)] != 0);
        while brackets != 0 {
            let index = base + brackets.trailing_zeros() as usize;
            brackets &= brackets - 1;

            let tag = tokens[index].tag;
            let opener = OPENERS[usize::from(tag)];
            if opener == tag {
                stack.push(index);
                continue;
            }
            match stack.pop() {
                Some(open) if tokens[open].tag == opener => join(tokens, open, index),
                _ => return false,
            }
        }
    }
    stack.is_empty()
}

fn join(tokens: &mut [Token], open: usize, close: usize) {
    tokens[open].partner = close as u32;
    tokens[close].partner = open as u32;
}

/// A bracket that waits for its partner.
struct Open {
    index: usize,
    tag: u8,
    line: Line,
}

#[derive(Clone, Copy)]
struct Line {
    /// Counts only the lines that have tokens.
    number: usize,
    /// It starts at the margin, or goes on with a declaration that did.
    is_outermost: bool,
}

/// For text whose brackets do not add up, as when a macro hides one or the file is half edited.
/// Indentation decides: a brace at the margin closes the nearest that an outermost line opened.
fn pair_by_layout(text: &[u8], tokens: &mut [Token]) {
    let mut stack: Vec<Open> = Vec::new();
    let mut line = Line {
        number: 0,
        is_outermost: true,
    };

    for index in 0..tokens.len() {
        if starts_line(text, tokens, index) {
            line = next_line(line, text, tokens, index);
        }

        let tag = tokens[index].tag;
        let position = match tag {
            b'(' | b'[' | b'{' => {
                stack.push(Open { index, tag, line });
                continue;
            }
            b')' | b']' => opener_within_braces(&stack, OPENERS[usize::from(tag)]),
            b'}' => opening_brace(&stack, line, text, tokens, index),
            _ => continue,
        };
        if let Some(position) = position {
            join(tokens, stack[position].index, index);
            stack.truncate(position);
        }
    }
}

fn starts_line(text: &[u8], tokens: &[Token], index: usize) -> bool {
    index == 0
        || text[tokens[index - 1].end as usize..tokens[index].start as usize].contains(&b'\n')
}

/// The line that starts with the token at `index`.
fn next_line(previous: Line, text: &[u8], tokens: &[Token], index: usize) -> Line {
    let first = tokens[index];
    let goes_on = index > 0
        && !matches!(tokens[index - 1].tag, b';' | b'{' | b'}' | b':')
        && first.tag != b'{';
    Line {
        number: previous.number + 1,
        is_outermost: first.is_at_margin(text) || previous.is_outermost && goes_on,
    }
}

/// The position of the innermost open bracket that is wanted.
fn nearest(stack: &[Open], is_wanted: impl Fn(&Open) -> bool) -> Option<usize> {
    let floor = stack.len().saturating_sub(REACH);
    Some(floor + stack[floor..].iter().rposition(is_wanted)?)
}

/// A stray `)` must not close a parenthesis outside its block.
fn opener_within_braces(stack: &[Open], opener: u8) -> Option<usize> {
    let position = nearest(stack, |open| open.tag == opener || open.tag == b'{')?;
    (stack[position].tag == opener).then_some(position)
}

/// The position of the brace that the one at `close` closes.
fn opening_brace(
    stack: &[Open],
    line: Line,
    text: &[u8],
    tokens: &[Token],
    close: usize,
) -> Option<usize> {
    let innermost = nearest(stack, |open| open.tag == b'{')?;
    if tokens[close].is_at_margin(text) {
        let outermost = nearest(stack, |open| open.tag == b'{' && open.line.is_outermost);
        return outermost.or(Some(innermost));
    }

    // An indented brace does not end a function that has its own further down.
    let opened_on = stack[innermost].line;
    let is_stray = opened_on.is_outermost
        && opened_on.number != line.number
        && starts_line(text, tokens, close)
        && is_next_at_margin_a_closer(text, &tokens[close + 1..]);
    (!is_stray).then_some(innermost)
}

/// Whether the next token at the margin, labels aside, is a closing brace.
fn is_next_at_margin_a_closer(text: &[u8], rest: &[Token]) -> bool {
    let is_label = |token: &Token| token.tag == WORD && text.get(token.end as usize) == Some(&b':');
    let mut ahead = rest.iter().take(LOOKAHEAD);
    let next = ahead.find(|token| token.is_at_margin(text) && !is_label(token));
    next.is_some_and(|token| token.tag == b'}')
}
