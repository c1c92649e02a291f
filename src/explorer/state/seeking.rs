//! What the preview's cursor can be sent to look for: text, a name's other places, and functions.

use bstr::ByteSlice;

use super::Preview;
use super::cursor::Direction;
use crate::engine::{Occurrence, Occurrences, Span, contains_smart_case};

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

    /// The next or the previous of them. It goes round the ends of the file if all are known, and can then
    /// be the cursor's own.
    pub fn next_occurrence(&self, direction: Direction, among: Among) -> Option<Occurrence> {
        let here = self.name()?.start;
        let lit = self.lit()?;
        let mut wanted = lit
            .all
            .iter()
            .filter(|occurrence| among == Among::Occurrences || occurrence.is_write);

        let (next, round) = match direction {
            Direction::Forward => (
                wanted.clone().find(|other| other.at.start > here),
                wanted.next(),
            ),
            Direction::Backward => (
                wanted.clone().rfind(|other| other.at.start < here),
                wanted.next_back(),
            ),
        };
        next.or(round.filter(|_| !lit.is_cut)).copied()
    }

    /// Whether the places that are known will do from where the cursor is now.
    pub fn is_among_lit(&self) -> bool {
        let Some((name, lit)) = self.name().zip(self.lit()) else {
            return false;
        };
        let is_at_end = [lit.all.first(), lit.all.last()]
            .into_iter()
            .flatten()
            .any(|end| end.at == name);
        lit.at(name.start).is_some() && !(lit.is_cut && is_at_end)
    }

    /// The head of the next or the previous function.
    pub fn next_function(&self, direction: Direction) -> Option<u32> {
        let heads = self.shown()?.heads();
        let next = match direction {
            Direction::Forward => heads.partition_point(|&head| head <= self.line()),
            Direction::Backward => heads
                .partition_point(|&head| head < self.line())
                .checked_sub(1)?,
        };
        heads.get(next).copied()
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
