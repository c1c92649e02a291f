//! Words and lines, whatever the language.
//!
//! A *word* is a run of letters, digits and underscores, and is found without decoding. What a user
//! sees as one name is for an [`Alphabet`](super::Alphabet) to say.

use bstr::ByteSlice;

use super::Span;
pub use super::blocks::is_word_byte;
use super::blocks::{BLOCK, Block, first};

const FORM_FEED: u8 = 0x0c;

/// Calls `visit` with each word in a span. Any byte outside ASCII counts as a letter here.
///
/// Every word that is indexed passes through this loop, which takes a block at a time:
///
/// ```text
/// text    ab cde f
/// words   11011101
/// starts  10010001   in a word, after a byte that is not
/// ends    00100010   not in a word, after a byte that is
/// ```
#[inline(always)]
pub fn each_word(text: &[u8], span: Span, mut visit: impl FnMut(Span)) {
    let end = text.len().min(span.end as usize);
    let mut base = span.start as usize;
    while base < end {
        let words = Block::at(text, base).words() & first(end - base);
        let mut starts = words & !(words << 1);
        let mut ends = !words & (words << 1);

        // The lowest bits of the two are the next word. `x & (x - 1)` drops the lowest bit.
        while ends != 0 {
            visit(Span {
                start: base as u32 + starts.trailing_zeros(),
                end: base as u32 + ends.trailing_zeros(),
            });
            starts &= starts - 1;
            ends &= ends - 1;
        }

        // A start that is left over is that of a word which runs past the block. The next block
        // starts with that word, unless it fills this one.
        let fills_block = starts == 1;
        if fills_block {
            let rest = text[base..end].iter();
            let length = rest.take_while(|&&byte| is_word_byte(byte)).count();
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

/// Whether a word may be in a stretch of a function. A long one is not searched, since to do
/// that for each name would cost more than the closer look that it is to spare.
pub fn may_hold(text: &[u8], word: &str) -> bool {
    const LONGEST_SEARCHED: usize = 16 << 10;
    text.len() > LONGEST_SEARCHED || memchr::memmem::find(text, word.as_bytes()).is_some()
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
        let is_continued = text[offset..end].trim_ascii_end().ends_with(b"\\");
        if end == text.len() || !is_continued {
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
        .find(|byte| !matches!(**byte, b' ' | b'\t' | FORM_FEED))
        .is_none_or(|&byte| byte == b'\n')
}

/// The text with each run of blanks made one space. A backslash that stands alone is a blank.
pub fn condensed(text: &[u8]) -> String {
    let words = text
        .split(|byte| byte.is_ascii_whitespace())
        .filter(|word| !word.is_empty() && *word != b"\\");
    bstr::join(" ", words).to_str_lossy().into_owned()
}

/// Matches a name against a pattern in which `*` is any run of bytes and `?` is any one character.
pub fn wildcard_match(pattern: &[u8], name: &[u8]) -> bool {
    let mut in_pattern = 0;
    let mut in_name = 0;
    // Just after the last star, and where in the name the run that it stands for ends so far.
    let mut after_star = None;
    let mut run_end = 0;

    while in_name < name.len() {
        match pattern.get(in_pattern) {
            Some(b'*') => {
                after_star = Some(in_pattern + 1);
                run_end = in_name;
            }
            Some(b'?') => {
                let (_, length) = bstr::decode_utf8(&name[in_name..]);
                in_name += length;
            }
            Some(&byte) if byte == name[in_name] => in_name += 1,
            _ => {
                // Let the last star take one more byte, and try what follows it again.
                let Some(after_star) = after_star else {
                    return false;
                };
                run_end += 1;
                in_name = run_end;
                in_pattern = after_star;
                continue;
            }
        }
        in_pattern += 1;
    }
    pattern[in_pattern..].iter().all(|&byte| byte == b'*')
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
        if offset < self.offset {
            self.line -= self.line_feeds(offset, self.offset);
        } else {
            self.line += self.line_feeds(self.offset, offset);
        }

        self.offset = offset;
        self.line
    }

    /// Most stretches are a line or two, which a library's search takes longer to start on.
    #[inline(always)]
    fn line_feeds(&self, start: usize, end: usize) -> u32 {
        let in_block = |base: usize| Block::at(self.text, base).any_of(*b"\n") & first(end - base);
        (start..end)
            .step_by(BLOCK)
            .map(|base| in_block(base).count_ones())
            .sum()
    }
}
