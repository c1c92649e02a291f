//! Words: runs of letters, digits and underscores.

use bstr::ByteSlice;

use super::Span;
use super::blocks::{BLOCK, Block, first, is_word_byte};

/// Calls `visit` with each word in a span. Any byte outside ASCII counts as a letter here.
#[inline(always)]
pub fn each_word(text: &[u8], span: Span, mut visit: impl FnMut(Span)) {
    let end = text.len().min(span.end as usize);
    let mut base = span.start as usize;
    while base < end {
        let words = Block::at(text, base).words() & first(end - base);
        let mut starts = words & !(words << 1);
        let mut ends = !words & (words << 1);
        while ends != 0 {
            let (start, end) = (
                base as u32 + starts.trailing_zeros(),
                base as u32 + ends.trailing_zeros(),
            );
            visit(Span { start, end });
            starts &= starts - 1;
            ends &= ends - 1;
        }
        // A word that runs past the block starts the next one, unless it fills this one.
        if starts == 1 {
            let length = text[base..end]
                .iter()
                .take_while(|&&byte| is_word_byte(byte))
                .count();
            visit(Span::new(base, base + length));
            base += length;
        } else {
            base += (starts.trailing_zeros() as usize).min(BLOCK);
        }
    }
}

/// The runs of ASCII letters, digits and underscores in some text.
pub fn ascii_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !byte.is_ascii() || !is_word_byte(byte))
        .filter(|word| !word.is_empty())
}

/// Bytes that are not UTF-8 count as letters, as most of Latin-1's are.
fn is_letter(decoded: (Option<char>, usize)) -> bool {
    match decoded {
        (_, 0) => false,
        (None, _) => true,
        (Some(letter), _) => {
            letter == '_' || letter.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&letter)
        }
    }
}

/// How many bytes after `offset` belong to the same identifier. A joiner, like the dot in IR's `llvm.memcpy`, is
/// part of one only where more of it follows.
pub fn identifier_after(text: &[u8], offset: usize, joiners: &[u8]) -> usize {
    let mut end = offset;
    loop {
        let joined =
            usize::from(end > 0 && text.get(end).is_some_and(|byte| joiners.contains(byte)));
        let next = bstr::decode_utf8(&text[end + joined..]);
        if !is_letter(next) {
            return end - offset;
        }
        end += joined + next.1;
    }
}

fn identifier_before(text: &[u8], offset: usize, joiners: &[u8]) -> usize {
    let mut start = offset;
    loop {
        let joined = usize::from(
            text[..start]
                .last()
                .is_some_and(|byte| joiners.contains(byte)),
        );
        let previous = bstr::decode_last_utf8(&text[..start - joined]);
        if !is_letter(previous) {
            return offset - start;
        }
        start -= joined + previous.1;
    }
}

/// Whether no identifier goes on past either end of the span.
pub fn is_whole_identifier(text: &[u8], span: Span, joiners: &[u8]) -> bool {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let before = before
        .split_last()
        .filter(|(last, _)| joiners.contains(last))
        .map_or(before, |(_, rest)| rest);
    let after = after
        .split_first()
        .filter(|(first, _)| joiners.contains(first))
        .map_or(after, |(_, rest)| rest);
    !is_letter(bstr::decode_last_utf8(before)) && !is_letter(bstr::decode_utf8(after))
}

/// The identifier that covers an offset.
pub fn identifier_at(text: &[u8], offset: usize, joiners: &[u8]) -> Option<Span> {
    let is_continuation = |at: &usize| text.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let offset = (offset.saturating_sub(3)..=offset)
        .rev()
        .find(|at| !is_continuation(at))
        .unwrap_or(offset);
    if !is_letter(bstr::decode_utf8(text.get(offset..)?)) {
        return None;
    }
    Some(Span::new(
        offset - identifier_before(text, offset, joiners),
        offset + identifier_after(text, offset, joiners),
    ))
}

/// Each identifier in a span, in order.
pub fn identifiers<'a>(
    text: &'a [u8],
    span: Span,
    joiners: &'a [u8],
) -> impl Iterator<Item = Span> + 'a {
    let text = &text[..text.len().min(span.end as usize)];
    let mut at = span.start as usize;
    std::iter::from_fn(move || {
        while at < text.len() {
            let letter = bstr::decode_utf8(&text[at..]);
            let start = at;
            at += letter.1;
            if is_letter(letter) {
                at += identifier_after(text, at, joiners);
                if !text[start].is_ascii_digit() {
                    return Some(Span::new(start, at));
                }
            }
        }
        None
    })
}

/// The line around an offset, without its line feed.
pub fn line_around(text: &[u8], offset: usize) -> Span {
    let offset = offset.min(text.len());
    let start = text[..offset].rfind_byte(b'\n').map_or(0, |at| at + 1);
    Span::new(start, line_end(text, offset))
}

/// The offset of the next line feed, or the end of the text.
pub fn line_end(text: &[u8], offset: usize) -> usize {
    memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |at| offset + at)
}

/// As [`line_end`], but goes on past a line that ends in a backslash.
pub fn continued_line_end(text: &[u8], mut offset: usize) -> usize {
    loop {
        let end = line_end(text, offset);
        if end == text.len() || !text[offset..end].trim_ascii_end().ends_with(b"\\") {
            return end;
        }
        offset = end + 1;
    }
}

/// Whether only blanks stand between the start of a line and `offset`.
pub fn starts_line(text: &[u8], offset: usize) -> bool {
    text[..offset]
        .iter()
        .rev()
        .find(|byte| !matches!(byte, b' ' | b'\t' | 0x0c))
        .is_none_or(|&byte| byte == b'\n')
}

/// The text with each run of blanks made one space.
pub fn condensed(text: &[u8]) -> String {
    let words = text
        .split(|byte| byte.is_ascii_whitespace())
        .filter(|word| !word.is_empty() && *word != b"\\");
    bstr::join(" ", words).to_str_lossy().into_owned()
}

/// Matches a name against a pattern in which `*` is any run of bytes and `?` is any one.
pub fn wildcard_match(pattern: &[u8], name: &[u8]) -> bool {
    let (mut p, mut n, mut retry) = (0, 0, None);
    while n < name.len() {
        match pattern.get(p) {
            Some(b'*') => (p, retry) = (p + 1, Some((p + 1, n))),
            Some(b'?') => (p, n) = (p + 1, n + bstr::decode_utf8(&name[n..]).1),
            Some(&byte) if byte == name[n] => (p, n) = (p + 1, n + 1),
            _ => match retry {
                Some((after_star, from)) => {
                    (p, n, retry) = (after_star, from + 1, Some((after_star, from + 1)))
                }
                None => return false,
            },
        }
    }
    pattern[p..].iter().all(|&byte| byte == b'*')
}

/// Gives line numbers for offsets that mostly come in order, without a table.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a [u8]) -> LineCounter<'a> {
        LineCounter {
            text,
            offset: 0,
            line: 1,
        }
    }

    pub fn line_at(&mut self, offset: u32) -> u32 {
        let offset = self.text.len().min(offset as usize);
        let between = &self.text[offset.min(self.offset)..offset.max(self.offset)];
        let count = memchr::memchr_iter(b'\n', between).count() as u32;
        self.line = if offset < self.offset {
            self.line - count
        } else {
            self.line + count
        };
        self.offset = offset;
        self.line
    }
}
