//! The comments and strings that shells, Make and CMake have in common. It finds no declarations.

use bstr::ByteSlice;

use crate::lang::blocks::is_word_byte;
use crate::lang::{Region, regions};

/// A `#` comment, where `#` starts a word. `$#` and `a#b` start none.
pub fn hash_comment(text: &[u8], at: usize) -> Option<Region> {
    let before = text[..at].last();
    let starts_word = before.is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b';');
    starts_word.then(|| regions::line_comment(text, at))
}

/// Whether a backslash takes away the meaning of the sign at `at`.
pub fn is_escaped(text: &[u8], at: usize) -> bool {
    text[..at].ends_with(b"\\")
}

/// A string in double quotes, which may span lines.
pub fn long_string(text: &[u8], at: usize) -> Option<Region> {
    let mut from = at + 1;
    loop {
        from += memchr::memchr2(b'"', b'\\', text.get(from..)?)?;
        if text[from] == b'"' {
            return Some(Region::literal(at, from + 1));
        }

        // Past the backslash and what it escapes.
        from += 2;
    }
}

/// Cuts `$name`, `${name}` and `$(command)` out of double-quoted strings, since they are
/// references.
pub fn without_substitutions(text: &[u8], found: Vec<Region>) -> Vec<Region> {
    let mut pieces = Vec::with_capacity(found.len());
    for region in found {
        let is_double_quoted = !region.is_comment && region.span.of(text).starts_with(b"\"");
        if is_double_quoted {
            cut_substitutions(text, region, &mut pieces);
        } else if !region.span.is_empty() {
            pieces.push(region);
        }
    }
    pieces
}

fn cut_substitutions(text: &[u8], string: Region, pieces: &mut Vec<Region>) {
    let mut start = string.span.start as usize;
    let end = string.span.end as usize;
    while let Some(dollar) = text[start..end].find_byte(b'$') {
        let after_dollar = start + dollar + 1;
        pieces.push(Region::literal(start, after_dollar));
        start = after_dollar + substitution_length(&text[after_dollar..end]);
    }

    if start < end {
        pieces.push(Region::literal(start, end));
    }
}

/// How much of what follows a `$` is code. The closing bracket is left to the string.
fn substitution_length(rest: &[u8]) -> usize {
    let name_length = |text: &[u8]| text.iter().take_while(|&&byte| is_word_byte(byte)).count();
    match rest {
        [b'(', ..] => rest.find_byte(b')').unwrap_or(rest.len()),
        [b'{', name @ ..] => 1 + name_length(name),
        _ => name_length(rest),
    }
}
