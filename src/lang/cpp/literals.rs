//! Finds the comments and literals of C and C++.

use crate::lang::Region;
use crate::lang::blocks::is_word_byte;
use crate::lang::regions::{self, block_comment, past, quoted};
use crate::lang::words::continued_line_end;

/// Far longer than any real character literal, number or header name.
const SHORT: usize = 256;

pub fn regions(text: &[u8]) -> Vec<Region> {
    regions::find(text, *b"/\"'#", |at| match (text[at], text.get(at + 1)) {
        (b'/', Some(b'/')) => Some(Region::comment(at, continued_line_end(text, at))),
        (b'/', Some(b'*')) => Some(block_comment(text, at)),
        (b'/', _) | (b'#', Some(b'd')) => None,
        (b'#', _) => header_name(text, at),
        (b'"', _) => string(text, at),
        _ => character(text, at),
    })
}

fn word_before(text: &[u8], at: usize) -> &[u8] {
    &text[at
        - text[..at]
            .iter()
            .rev()
            .take(SHORT)
            .take_while(|&&byte| is_word_byte(byte))
            .count()..at]
}

fn string(text: &[u8], at: usize) -> Option<Region> {
    let prefix = word_before(text, at);
    let end = match prefix {
        b"R" | b"LR" | b"uR" | b"UR" | b"u8R" => raw_string_end(text, at),
        b"L" | b"u" | b"U" | b"u8" => None,
        _ => return quoted(text, at),
    };
    Some(Region::literal(
        at - prefix.len(),
        end.or_else(|| Some(quoted(text, at)?.span.end as usize))?,
    ))
}

fn raw_string_end(text: &[u8], at: usize) -> Option<usize> {
    let length = text[at + 1..]
        .iter()
        .take(17)
        .position(|byte| b"( \"\n\\".contains(byte))?;
    let open = at + 1 + length;
    (text[open] == b'(').then(|| past(text, open, &[b")", &text[at + 1..open], b"\""].concat()))
}

/// A quote after a word is a digit separator (`1'000`) or prose under `#if 0` (`don't`).
fn character(text: &[u8], at: usize) -> Option<Region> {
    let prefix = word_before(text, at);
    let start = match prefix {
        b"L" | b"u" | b"U" | b"u8" => at - prefix.len(),
        b"" | b"case" | b"return" => at,
        _ => return None,
    };
    Some(Region::literal(
        start,
        quoted(&text[..text.len().min(at + SHORT)], at)?.span.end as usize,
    ))
}

/// The `<a/b.h>` of an `#include`.
fn header_name(text: &[u8], hash: usize) -> Option<Region> {
    let blanks = |from: usize| {
        from + text[from..]
            .iter()
            .take_while(|byte| b" \t".contains(byte))
            .count()
    };
    let start = blanks(hash + 1);
    let keyword = [&b"include_next"[..], b"include", b"import"]
        .into_iter()
        .find(|word| text[start..].starts_with(word))?;
    let open = blanks(start + keyword.len());
    let length = text[open..]
        .strip_prefix(b"<")?
        .iter()
        .take(SHORT)
        .position(|byte| b">\n".contains(byte))?;
    (text[open + 1 + length] == b'>').then(|| Region::literal(open, open + length + 2))
}
