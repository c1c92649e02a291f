//! What a user sees as one name. Unlike a word, an *identifier* is decoded, and may hold some of
//! its language's signs.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use super::Span;
use super::blocks::is_word_byte;
use super::words::starts_line;

/// Accents that are written as characters of their own, after their letters.
const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';
const LATIN_1_NO_BREAK_SPACE: u8 = 0xa0;
/// How far from a place the quotes of its name are looked for.
const LONGEST_QUOTED_NAME: usize = 4096;

/// What a language's identifiers can hold, besides letters, digits and underscores.
#[derive(Clone, Copy)]
pub struct Alphabet {
    /// Signs that count between two letters, like the dot in IR's `llvm.memcpy`.
    joiners: &'static [u8],
    /// `$` is a letter.
    has_dollar: bool,
    /// Any text is a name between quotes that follow a sigil: `@"a b"`.
    has_quoted_names: bool,
}

impl Alphabet {
    pub const PLAIN: Alphabet = Alphabet::joined_by(b"");
    /// The backslash is that of `caf\u00e9`.
    pub const C: Alphabet = Alphabet::joined_by(b"\\").with_dollar();

    pub const fn joined_by(joiners: &'static [u8]) -> Alphabet {
        Alphabet {
            joiners,
            has_dollar: false,
            has_quoted_names: false,
        }
    }

    pub const fn with_dollar(self) -> Alphabet {
        Alphabet {
            has_dollar: true,
            ..self
        }
    }

    pub const fn with_quoted_names(self) -> Alphabet {
        Alphabet {
            has_quoted_names: true,
            ..self
        }
    }

    pub fn is_letter(self, letter: char) -> bool {
        letter == '_'
            || letter.is_alphanumeric()
            || letter == '$' && self.has_dollar
            || COMBINING_ACCENTS.contains(&letter)
    }

    /// Whether no identifier goes on past either end of the span.
    pub fn is_whole_identifier(self, text: &[u8], span: Span) -> bool {
        if let Some(quoted) = self.quoted_name_at(text, span.start as usize) {
            return quoted == span;
        }

        let start = span.start as usize;
        let starts_here = self.step_back(&text[..start]).is_none() || is_immediate(text, start - 1);
        starts_here && self.step_forward(&text[span.end as usize..]).is_none()
    }

    /// The identifier that covers an offset.
    pub fn identifier_at(self, text: &[u8], offset: usize) -> Option<Span> {
        if let Some(quoted) = self.quoted_name_at(text, offset) {
            return Some(quoted);
        }

        let offset = start_of_character(text, offset);
        self.first_letter(text.get(offset..)?)?;

        let mut start = offset;
        while let Some(length) = self.step_back(&text[..start]) {
            start -= length;
        }
        Some(self.identifier_from(text, start))
    }

    /// Each identifier in a span, in order. `0x1f` is none, and nor is its `x1f`.
    pub fn identifiers(self, text: &[u8], span: Span) -> impl Iterator<Item = Span> + '_ {
        let is_name = |at: &Span| !text[at.start as usize].is_ascii_digit();
        self.identifiers_and_numbers(text, span).filter(is_name)
    }

    pub fn identifiers_and_numbers(
        self,
        text: &[u8],
        span: Span,
    ) -> impl Iterator<Item = Span> + '_ {
        let text = &text[..text.len().min(span.end as usize)];
        let mut at = span.start as usize;

        std::iter::from_fn(move || {
            while at < text.len() {
                let follows_quote = text[..at].ends_with(b"\"");
                if follows_quote && let Some(quoted) = self.quoted_name_at(text, at) {
                    at = quoted.end as usize;
                    return Some(quoted);
                }
                if self.first_letter(&text[at..]).is_none() {
                    at += bstr::decode_utf8(&text[at..]).1;
                    continue;
                }

                let found = self.identifier_from(text, at);
                at = found.end as usize;
                return Some(found);
            }
            None
        })
    }

    /// The identifier whose first letter is at `start`.
    fn identifier_from(self, text: &[u8], start: usize) -> Span {
        let mut end = start;
        while let Some(length) = self.step_forward(&text[end..]) {
            end += length;
        }

        let is_escaped =
            self.joiners.contains(&b'\\') && start > 0 && is_universal_name(&text[start - 1..]);
        if is_escaped {
            Span::new(start - 1, end)
        } else if is_immediate(text, start) {
            Span::new(start + 1, end)
        } else {
            Span::new(start, end)
        }
    }

    /// What lies between the quotes around an offset, if they make a name.
    fn quoted_name_at(self, text: &[u8], offset: usize) -> Option<Span> {
        if !self.has_quoted_names {
            return None;
        }

        let from = offset.saturating_sub(LONGEST_QUOTED_NAME);
        let open = from + text.get(from..offset)?.rfind_byteset(b"\"\n")?;
        quoted_name(text, open).filter(|name| name.contains(offset as u32))
    }

    /// The length of the letter that the text starts with, if it starts with one.
    #[inline]
    fn first_letter(self, text: &[u8]) -> Option<usize> {
        let (decoded, length) = bstr::decode_utf8(text);
        self.is_encoded_letter(decoded, &text[..length])
            .then_some(length)
    }

    /// The length of the letter that the text ends with, if it ends with one.
    #[inline]
    fn last_letter(self, text: &[u8]) -> Option<usize> {
        let (decoded, length) = bstr::decode_last_utf8(text);
        self.is_encoded_letter(decoded, &text[text.len() - length..])
            .then_some(length)
    }

    /// Bytes that are not UTF-8 count, as most of Latin-1's are letters.
    #[inline]
    fn is_encoded_letter(self, decoded: Option<char>, bytes: &[u8]) -> bool {
        match decoded {
            Some(letter) => self.is_letter(letter),
            None => !bytes.is_empty() && !is_wide_blank(bytes),
        }
    }

    /// How many bytes at the start of the text go on with an identifier: a letter, and a joiner
    /// before it if there is one.
    #[inline]
    fn step_forward(self, text: &[u8]) -> Option<usize> {
        match text {
            [joiner, rest @ ..] if self.joiners.contains(joiner) => {
                Some(1 + self.first_letter(rest)?)
            }
            _ => self.first_letter(text),
        }
    }

    /// As [`Self::step_forward`], from the end of the text.
    #[inline]
    fn step_back(self, text: &[u8]) -> Option<usize> {
        match text {
            [rest @ .., joiner] if self.joiners.contains(joiner) => {
                Some(1 + self.last_letter(rest)?)
            }
            _ => self.last_letter(text),
        }
    }
}

/// Goes back over UTF-8's continuation bytes, of which a character has at most three.
fn start_of_character(text: &[u8], offset: usize) -> usize {
    let is_continuation = |at: usize| matches!(text.get(at), Some(0x80..=0xbf));
    (offset.saturating_sub(3)..=offset)
        .rev()
        .find(|&at| !is_continuation(at))
        .unwrap_or(offset)
}

/// Whether one character outside ASCII is a blank, as the no-break space of pasted code is.
pub fn is_wide_blank(character: &[u8]) -> bool {
    match bstr::decode_utf8(character) {
        (Some(letter), _) => letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}'),
        (None, _) => character == [LATIN_1_NO_BREAK_SPACE],
    }
}

/// Whether the text starts as `\u00e9` and `\U0001F600` do.
pub fn is_universal_name(text: &[u8]) -> bool {
    match text {
        [b'\\', b'u' | b'U', a, b, c, d, ..] => [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit),
        _ => false,
    }
}

/// Whether the `$` of `movl $LIMIT, %eax` is at an offset. Headers hold assembly too, and there it
/// is no part of the name.
pub fn is_immediate(text: &[u8], offset: usize) -> bool {
    let Some(rest) = text[offset..].strip_prefix(b"$") else {
        return false;
    };
    let length = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
    let next_operand = rest[length..].strip_prefix(b",").unwrap_or_default();
    let is_first_operand = matches!(
        next_operand.trim_ascii_start(),
        [b'%' | b'\\', b'a'..=b'z', ..]
    );

    // MIPS's registers are `$8` and `$f26`.
    let is_register = matches!(rest, [b'0'..=b'9', ..] | [b'f' | b'w', b'0'..=b'9', ..]);
    let starts_name = text[..offset]
        .last()
        .is_none_or(|&before| !is_word_byte(before));
    length > 0 && starts_name && (is_first_operand || is_register)
}

/// The name that the quote at an offset opens: in `@"a b"`, `%"a b"`, or the label `"a b":`.
pub fn quoted_name(text: &[u8], open: usize) -> Option<Span> {
    let rest = text[open..].strip_prefix(b"\"")?;
    let length = rest[..rest.len().min(LONGEST_QUOTED_NAME)].find_byteset(b"\"\n")?;

    let has_sigil = matches!(text[..open], [.., b'@' | b'%']);
    let is_label = rest[length..].starts_with(b"\":") && starts_line(text, open);
    let is_closed = rest[length] == b'"';
    (is_closed && (has_sigil || is_label)).then(|| Span::new(open + 1, open + 1 + length))
}
