//! What the preview's cursor can be sent to look for: text, a name's other places, and functions.

use bstr::ByteSlice;

use super::Preview;
use super::cursor::Direction;
use crate::engine::{Occurrence, Occurrences, Sort, Span, contains_smart_case};

/// How many times the sought text is marked on one line.
const MOST_FOUND_ON_LINE: usize = 256;

/// Which of a name's places are stepped through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Occurrences,
    Writes,
}

impl Preview {
    /// Where the sought text stands on a line. Case matters only if it has a capital.
    pub fn found_on(&self, line: &[u8]) -> Vec<Span> {
        if self.sought.is_empty() {
            return Vec::new();
        }

        let mut line = line.to_vec();
        if !self.sought.bytes().any(|byte| byte.is_ascii_uppercase()) {
            line.make_ascii_lowercase();
        }
        line.find_iter(&self.sought)
            .take(MOST_FOUND_ON_LINE)
            .map(|start| Span::new(start, start + self.sought.len()))
            .collect()
    }

    /// The first line with the sought text from the cursor's own on, round the end of the file.
    pub fn sought_from_here(&self) -> Option<u32> {
        self.sought_line(Direction::Forward, 0)
    }

    /// The next or the previous line with the sought text, round the ends of the file.
    pub fn next_sought(&self, direction: Direction) -> Option<u32> {
        self.sought_line(direction, 1)
    }

    fn sought_line(&self, direction: Direction, least_distance: usize) -> Option<u32> {
        let count = self.shown()?.line_count() as usize;
        (least_distance..=count)
            .map(|distance| direction.round(self.cursor.row, distance, count) as u32 + 1)
            .find(|&line| contains_smart_case(self.text_of(line), &self.sought))
    }

    /// Moves the cursor to where a line has the sought text.
    pub fn go_to_sought(&mut self, line: u32, height: usize) {
        let found = self.found_on(self.text_of(line));
        self.go_to(line, height);
        self.set_column(found.first().map_or(0, |found| found.start));
    }

    /// The places of the name under the cursor, once they are known.
    pub fn lit(&self) -> Option<&Occurrences> {
        self.occurrences.answer.as_ref()
    }

    /// The next or the previous of them, round the ends of the file. It can be the cursor's own.
    pub fn next_occurrence(&self, direction: Direction, among: Among) -> Option<Occurrence> {
        let here = self.name()?.start;
        let all = self.lit()?.all.iter();
        let mut wanted =
            all.filter(|occurrence| among == Among::Occurrences || occurrence.is_write);

        let found = match direction {
            Direction::Forward => wanted
                .clone()
                .find(|other| other.at.start > here)
                .or(wanted.next()),
            Direction::Backward => wanted
                .clone()
                .rfind(|other| other.at.start < here)
                .or(wanted.next_back()),
        };
        found.copied()
    }

    /// The head of the next or the previous function, or in a file with none, of any definition.
    pub fn next_function(&self, direction: Direction) -> Option<u32> {
        let document = self.shown()?;
        let mut heads = document.function_heads();
        if heads.is_empty() {
            let blocks = document.blocks().all().iter();
            heads = blocks
                .filter(|block| block.sort <= Sort::Definition)
                .map(|block| block.head)
                .collect();
        }

        match direction {
            Direction::Forward => heads.into_iter().find(|&head| head > self.line()),
            Direction::Backward => heads.into_iter().rfind(|&head| head < self.line()),
        }
    }

    /// The next blank line that follows some text, or else the end of the file.
    pub fn next_paragraph(&self, direction: Direction) -> u32 {
        let is_blank = |line: u32| self.text_of(line).trim_ascii_start().is_empty();
        let mut line = self.line();
        loop {
            let next = self.line_from(line, direction.step());
            if next == line || is_blank(next) && !is_blank(line) {
                return next;
            }
            line = next;
        }
    }
}
