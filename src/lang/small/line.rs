//! Reads a file a line at a time, and a line from left to right. It knows no language's syntax.

use super::File;
use crate::lang::Span;
use crate::lang::blocks::is_word_byte;
use crate::lang::words::line_end;

/// A place on a line. The offsets are into the whole text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub at: usize,
    pub end: usize,
}

impl<'a> File<'a> {
    /// The lines that have something on them and do not start inside a comment or string, from
    /// their first character.
    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'a>> + 'a {
        let text = self.text;
        let mut regions_ahead = self.regions;
        let mut start = 0;

        std::iter::from_fn(move || {
            while start < text.len() {
                let mut line = Line::new(text, start, line_end(text, start));
                line.skip_blanks();
                start = line.end + 1;

                while let [passed, rest @ ..] = regions_ahead
                    && passed.span.end as usize <= line.at
                {
                    regions_ahead = rest;
                }
                let next_region = regions_ahead.first();
                let is_code = next_region.is_none_or(|next| line.at < next.span.start as usize);
                if is_code && line.at < line.end {
                    return Some(line);
                }
            }
            None
        })
    }
}

impl<'a> Line<'a> {
    pub fn new(text: &'a [u8], start: usize, end: usize) -> Line<'a> {
        Line {
            text,
            start,
            at: start,
            end,
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..self.end]
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    /// The whole line, wherever the place is.
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// Where the line before ends.
    pub fn end_of_previous(&self) -> usize {
        self.start.saturating_sub(1)
    }

    pub fn indent(&self) -> usize {
        leading_blanks(&self.text[self.start..self.end])
    }

    /// Whether the rest of the line ends in this, apart from blanks.
    pub fn ends_with(&self, ending: &str) -> bool {
        self.rest().trim_ascii_end().ends_with(ending.as_bytes())
    }

    pub fn skip_blanks(&mut self) {
        self.at += leading_blanks(self.rest());
    }

    /// Moves past `expected` and any blanks after it, if it is next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected.as_bytes());
        if is_next {
            self.at += expected.len();
            self.skip_blanks();
        }
        is_next
    }

    /// As [`Self::eat`], for the first of several that is next.
    pub fn eat_any(&mut self, expected: &[&str]) -> bool {
        expected.iter().any(|one| self.eat(one))
    }

    /// Moves past the next name and any blanks after it. `extra` is the punctuation that a name may
    /// hold.
    pub fn name(&mut self, extra: &[u8]) -> Option<Span> {
        let is_in_name = |byte: &&u8| is_word_byte(**byte) || extra.contains(byte);
        let length = self.rest().iter().take_while(is_in_name).count();
        let name = Span::new(self.at, self.at + length);

        self.at += length;
        self.skip_blanks();
        (length > 0).then_some(name)
    }

    /// Moves past the next word, which is empty if none is next.
    pub fn word(&mut self) -> &'a [u8] {
        self.name(b"").unwrap_or_default().of(self.text)
    }
}

fn leading_blanks(text: &[u8]) -> usize {
    text.len() - text.trim_ascii_start().len()
}
