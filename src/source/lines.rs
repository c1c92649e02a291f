//! Goes between a file's offsets and its lines, which count from 1. It knows no language.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use bstr::ByteSlice;

use super::{Source, lock};
use crate::lang::words::line_around;
use crate::lang::{Span, regions};

/// From this length on, a line's ends are looked up and its copies are shared.
const LONG_LINE: usize = 1024;
/// How many lines up or down a line that has moved is looked for.
const FURTHEST_MOVE: u32 = 5000;
/// How many characters a line is recognised by.
const TELLING_CHARACTERS: usize = 200;

#[derive(Default)]
pub struct Lines {
    starts: OnceLock<Vec<u32>>,
    last_long_copy: Mutex<Option<CopiedLine>>,
}

struct CopiedLine {
    start: u32,
    text: Arc<[u8]>,
}

impl Source {
    fn line_starts(&self) -> &[u32] {
        self.lines.starts.get_or_init(|| {
            // A line feed that ends the file starts no line.
            let text = self.text.strip_suffix(b"\n").unwrap_or(&self.text);
            let after_line_feeds = memchr::memchr_iter(b'\n', text).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_line_feeds).collect()
        })
    }

    /// An empty file has one line.
    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A line, without its line end.
    pub fn line(&self, number: u32) -> Option<Span> {
        let index = number.checked_sub(1)? as usize;
        let start = *self.line_starts().get(index)?;
        Some(self.line_around(start))
    }

    /// The line that holds an offset, without its line end.
    pub fn line_around(&self, offset: u32) -> Span {
        let mut line = self
            .short_line_around(offset as usize)
            .unwrap_or_else(|| self.line_by_table(offset));
        if line.of(&self.text).ends_with(b"\r") {
            line.end -= 1;
        }
        line
    }

    /// Searches for the line's ends nearby, which spares most files the table of their lines.
    fn short_line_around(&self, offset: usize) -> Option<Span> {
        let start = offset.saturating_sub(LONG_LINE).min(self.text.len());
        let end = (offset + LONG_LINE).min(self.text.len());
        let found = line_around(&self.text[start..end], offset - start).range();
        (found.len() < LONG_LINE).then(|| Span::new(start + found.start, start + found.end))
    }

    fn line_by_table(&self, offset: u32) -> Span {
        let starts = self.line_starts();
        let number = self.line_of(offset) as usize;
        let end_of_last = self.text.len() as u32 - u32::from(self.text.ends_with(b"\n"));
        Span {
            start: starts[number - 1],
            end: starts.get(number).map_or(end_of_last, |next| next - 1),
        }
    }

    /// A copy of a line. The thousands of hits on one line of a minified file share theirs.
    pub fn copy_of(&self, line: Span) -> Arc<[u8]> {
        let copy = || Arc::from(line.of(&self.text));
        if line.len() < LONG_LINE {
            return copy();
        }

        let mut last = lock(&self.lines.last_long_copy);
        last.take_if(|copied| copied.start != line.start);
        let copied = last.get_or_insert_with(|| CopiedLine {
            start: line.start,
            text: copy(),
        });
        copied.text.clone()
    }

    /// From a span's first line up to the one after its last, blanks at its end aside.
    pub fn lines_of(&self, span: Span) -> Range<u32> {
        let length = span.of(&self.text).trim_ascii_end().len() as u32;
        self.line_of(span.start)..self.line_of(span.start + length.saturating_sub(1)) + 1
    }

    /// A line without the blanks at its ends. It is empty for one that is all in comments.
    pub fn code_on(&self, number: u32) -> Span {
        let line = self.line(number).unwrap_or(Span::EMPTY);
        let text = line.of(&self.text);
        let start = line.end - text.trim_ascii_start().len() as u32;
        let end = start + text.trim_ascii().len() as u32;

        let is_comment = |offset: u32| {
            regions::region_at(self.regions(), offset).is_some_and(|region| region.is_comment)
        };
        let has_code = start < end && !(is_comment(start) && is_comment(end - 1));
        Span {
            start,
            end: if has_code { end } else { start },
        }
    }

    /// Where a line has moved to: the nearest that has this text, or else the same number.
    pub fn line_like(&self, number: u32, text: &[u8]) -> u32 {
        let has_text = |candidate: u32| {
            let line = self.line(candidate);
            line.is_some_and(|line| is_same_line(line.of(&self.text), text))
        };

        for distance in 0..FURTHEST_MOVE {
            let below = number.saturating_add(distance);
            if has_text(below) {
                return below;
            }
            let above = number.saturating_sub(distance);
            if has_text(above) {
                return above;
            }
        }
        number
    }
}

/// Whether a line is one that was remembered, which may have been cut short and made UTF-8.
pub fn is_same_line(line: &[u8], remembered: &[u8]) -> bool {
    let [line, remembered] =
        [line, remembered].map(|text| text.trim_ascii().chars().take(TELLING_CHARACTERS));
    line.eq(remembered)
}
