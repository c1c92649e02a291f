//! The names that the lexer's quick loop cuts wrongly, which few files have. It ends a word at
//! `$` and at `\u00e9`, and takes a no-break space for a letter.

use bstr::ByteSlice;

use super::tokens::{NUMBER, Token, WORD};
use crate::lang::alphabet::{is_immediate, is_universal_name, is_wide_blank};

pub fn mended(text: &[u8], tokens: &[Token]) -> Vec<Token> {
    let mut mended = Vec::with_capacity(tokens.len());
    for &token in tokens {
        let is_in_name = match token.tag {
            WORD | NUMBER => true,
            b'$' => !is_immediate(text, token.start as usize),
            _ => false,
        };
        if !is_in_name {
            mended.push(token);
            continue;
        }

        let written = token.span().of(text);
        for (start, end, _) in written.char_indices() {
            if !is_wide_blank(&written[start..end]) {
                add_letter(
                    &mut mended,
                    text,
                    token.start + start as u32,
                    token.start + end as u32,
                );
            }
        }
    }
    mended
}

/// Adds a character to the word or number that it touches, or else starts one.
fn add_letter(tokens: &mut Vec<Token>, text: &[u8], mut start: u32, end: u32) {
    if start > 0 && is_universal_name(&text[start as usize - 1..]) {
        start -= 1;
    }

    match tokens.last_mut() {
        Some(last) if last.end == start && matches!(last.tag, WORD | NUMBER) => last.end = end,
        _ if text[start as usize].is_ascii_digit() => tokens.push(Token::new(start, end, NUMBER)),
        _ => tokens.push(Token::new(start, end, WORD)),
    }
}
