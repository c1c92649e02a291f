//! The holes of format strings, in the notations of `printf`, Python, `{}` formatters and
//! compilers' diagnostics. It is never told which of them a literal uses.

use bstr::ByteSlice;

/// The length of the hole that the text starts with, if it starts with one.
pub fn hole_length(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b'{' => braced_length(text),
        b'%' => percent_length(text),
        _ => None,
    }
}

/// `{}` or `{name:x}`, but not `{ a }`.
fn braced_length(text: &[u8]) -> Option<usize> {
    let close = end_of_run(text, 1, |byte| {
        byte.is_ascii_graphic() && !b"{}".contains(byte)
    });
    (text.get(close) == Some(&b'}')).then_some(close + 1)
}

fn percent_length(text: &[u8]) -> Option<usize> {
    let word_end = end_of_run(text, 1, u8::is_ascii_lowercase);
    match (&text[1..word_end], text.get(word_end)) {
        (_, Some(b'{')) => choice_length(text),
        // A diagnostic's modifier and the number of its argument, as in `%ordinal1`.
        (b"s" | b"q" | b"ordinal", Some(b'0'..=b'9')) => Some(word_end + 1),
        // Python's `%(name)s`.
        (b"", Some(b'(')) => Some(text.find_byte(b')')? + 2),
        _ => Some(printf_length(text)),
    }
}

/// A diagnostic's `%select{a|b}1`, whose choices may hold more of the same.
fn choice_length(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(end_of_run(text, at + 1, u8::is_ascii_digit)),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `%-8.3lu`. It also reads a diagnostic's `%0`, as a width with no letter.
fn printf_length(text: &[u8]) -> usize {
    let width_end = end_of_run(text, 1, |byte| b"0123456789#-+.*$".contains(byte));
    let size_end = end_of_run(text, width_end, |byte| b"hlzjtL".contains(byte));
    match text.get(size_end) {
        // Linux says what a pointer leads to with more letters, as in `%pI4`.
        Some(b'p') => end_of_run(text, size_end, u8::is_ascii_alphanumeric),
        Some(letter) if letter.is_ascii_alphabetic() => size_end + 1,
        _ => size_end,
    }
}

/// Where the bytes from `start` on stop passing a test.
fn end_of_run(text: &[u8], start: usize, test: impl Fn(&u8) -> bool) -> usize {
    let run = text.iter().skip(start).take_while(|byte| test(byte));
    start + run.count()
}
