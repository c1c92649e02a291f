//! Pairs brackets, and keeps the harm of a missing one close to where it is missing.

use super::tokens::{Token, WORD};

/// How far down the stack of open brackets a closer looks for its own.
const REACH: usize = 64;

pub fn pair(text: &[u8], tokens: &mut [Token]) {
    if !pair_by_count(tokens) {
        tokens
            .iter_mut()
            .for_each(|token| token.partner = Token::UNPAIRED);
        pair_by_layout(text, tokens);
    }
}

fn opener(closer: u8) -> u8 {
    if closer == b')' { b'(' } else { closer - 2 }
}

fn join(tokens: &mut [Token], open: usize, close: usize) {
    (tokens[open].partner, tokens[close].partner) = (close as u32, open as u32);
}

/// Returns whether every bracket found its partner.
pub fn pair_by_count(tokens: &mut [Token]) -> bool {
    let mut stack: Vec<usize> = Vec::new();
    for index in 0..tokens.len() {
        match tokens[index].tag {
            b'(' | b'[' | b'{' => stack.push(index),
            closer @ (b')' | b']' | b'}') => match stack.pop() {
                Some(open) if tokens[open].tag == opener(closer) => join(tokens, open, index),
                _ => return false,
            },
            _ => {}
        }
    }
    stack.is_empty()
}

/// For text whose brackets do not add up, as when a macro hides one or the file is half edited. Indentation decides:
/// a brace at the margin closes the nearest that was opened on a line at the margin, and no other brace does.
fn pair_by_layout(text: &[u8], tokens: &mut [Token]) {
    struct Open {
        index: usize,
        at_margin: bool,
        line: usize,
    }
    let mut stack: Vec<Open> = Vec::new();
    let (mut line, mut head_at_margin, mut gap_start) = (0, true, 0);
    for index in 0..tokens.len() {
        let Token {
            start, end, tag, ..
        } = tokens[index];
        let starts_line = index == 0 || text[gap_start..start as usize].contains(&b'\n');
        let at_margin = start == 0 || text[start as usize - 1] == b'\n';
        gap_start = end as usize;
        if starts_line {
            line += 1;
            let continues_head =
                index > 0 && !matches!(tokens[index - 1].tag, b';' | b'{' | b'}' | b':');
            head_at_margin = at_margin || head_at_margin && continues_head && tag != b'{';
        }
        let nearest = |wanted: &dyn Fn(&Open) -> bool| {
            let floor = stack.len().saturating_sub(REACH);
            stack[floor..]
                .iter()
                .rposition(wanted)
                .map(|found| floor + found)
        };
        let is_brace = |open: &Open| tokens[open.index].tag == b'{';
        let found = match tag {
            b'(' | b'[' | b'{' => {
                stack.push(Open {
                    index,
                    at_margin: head_at_margin,
                    line,
                });
                None
            }
            b')' | b']' => nearest(&|open| is_brace(open) || tokens[open.index].tag == opener(tag))
                .filter(|&found| !is_brace(&stack[found])),
            b'}' if at_margin => {
                nearest(&|open| is_brace(open) && open.at_margin).or_else(|| nearest(&is_brace))
            }
            b'}' => nearest(&is_brace).filter(|&found| {
                let open = &stack[found];
                !open.at_margin
                    || open.line == line
                    || !starts_line
                    || !goes_on_indented(text, &tokens[index + 1..])
            }),
            _ => None,
        };
        if let Some(found) = found {
            join(tokens, stack[found].index, index);
            stack.truncate(found);
        }
    }
}

/// Whether the next token at the margin is a closing brace, so that the block has not ended yet.
fn goes_on_indented(text: &[u8], rest: &[Token]) -> bool {
    let mut at_margin = rest
        .iter()
        .take(4096)
        .filter(|token| text[token.start as usize - 1] == b'\n');
    at_margin
        .find(|token| token.tag != WORD || text.get(token.end as usize) != Some(&b':'))
        .is_some_and(|token| token.tag == b'}')
}
