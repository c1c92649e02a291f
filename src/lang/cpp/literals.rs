//! Finds the comments and literals of C and C++. It looks only around slashes, quotes and `#`, and
//! makes no tokens.

use crate::lang::Region;
use crate::lang::blocks::is_word_byte;
use crate::lang::regions::{self, block_comment, past, quoted};
use crate::lang::words::continued_line_end;

/// Far longer than any real character literal, number or header name.
const SHORT: usize = 256;
/// The most characters that the language allows for the `x` of `R"x(…)x"`.
const LONGEST_DELIMITER: usize = 16;

pub fn regions(text: &[u8]) -> Vec<Region> {
    regions::find(text, *b"/\"'#", |at| match (text[at], text.get(at + 1)) {
        (b'/', Some(b'/')) => Some(Region::comment(at, continued_line_end(text, at))),
        (b'/', Some(b'*')) => Some(block_comment(text, at)),
        (b'/', _) => None,
        // `#define` is by far the commonest directive, so it is ruled out first.
        (b'#', Some(b'd')) => None,
        (b'#', _) => header_name(text, at),
        (b'"', _) => string(text, at),
        _ => character(text, at),
    })
}

fn word_before(text: &[u8], at: usize) -> &[u8] {
    let backwards = text[..at].iter().rev().take(SHORT);
    let length = backwards.take_while(|&&byte| is_word_byte(byte)).count();
    &text[at - length..at]
}

/// A string, with its prefix if it has one.
fn string(text: &[u8], quote: usize) -> Option<Region> {
    let prefix = word_before(text, quote);
    let raw_end = match prefix {
        b"R" | b"LR" | b"uR" | b"UR" | b"u8R" => raw_string_end(text, quote),
        b"L" | b"u" | b"U" | b"u8" => None,
        _ => return quoted(text, quote),
    };

    let end = match raw_end {
        Some(end) => end,
        None => quoted(text, quote)?.span.end as usize,
    };
    Some(Region::literal(quote - prefix.len(), end))
}

fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    let start = quote + 1;
    let mut bytes = text[start..].iter().take(LONGEST_DELIMITER + 1);
    let open = start + bytes.position(|byte| b"( \"\n\\".contains(byte))?;
    if text[open] != b'(' {
        return None;
    }

    let closer = [b")", &text[start..open], b"\""].concat();
    Some(past(text, open, &closer))
}

/// A quote after a word is a digit separator (`1'000`) or prose under `#if 0` (`don't`).
fn character(text: &[u8], quote: usize) -> Option<Region> {
    let prefix = word_before(text, quote);
    let start = match prefix {
        b"L" | b"u" | b"U" | b"u8" => quote - prefix.len(),
        b"" | b"case" | b"return" => quote,
        _ => return None,
    };

    let within_reach = &text[..text.len().min(quote + SHORT)];
    let end = quoted(within_reach, quote)?.span.end as usize;
    Some(Region::literal(start, end))
}

/// The `<a/b.h>` of an `#include`.
fn header_name(text: &[u8], hash: usize) -> Option<Region> {
    let start = after_blanks(text, hash + 1);
    let mut keywords = [&b"include_next"[..], b"include", b"import"].into_iter();
    let keyword = keywords.find(|word| text[start..].starts_with(word))?;

    let open = after_blanks(text, start + keyword.len());
    let mut name = text[open..].strip_prefix(b"<")?.iter().take(SHORT);
    let close = open + 1 + name.position(|byte| b">\n".contains(byte))?;
    (text[close] == b'>').then(|| Region::literal(open, close + 1))
}

fn after_blanks(text: &[u8], at: usize) -> usize {
    let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
    at + text[at..].iter().take_while(is_blank).count()
}
