//! The two versions of a file as one text, in which the removed lines stand above those that took
//! their place. A line of that text is a *row*.

use std::ops::Range;

use crate::history::Comparison;
use crate::lang::diff::Side;

pub struct Woven {
    pub comparison: Comparison,
    /// The side and the line that each row shows. An unchanged line is the newer side's.
    rows: Vec<(Side, u32)>,
}

impl Woven {
    pub fn new(comparison: Comparison) -> Woven {
        let after = &comparison.after;
        let end = if after.text.is_empty() {
            1
        } else {
            after.line_count() + 1
        };

        let mut rows = Vec::new();
        let mut next = 1;
        for hunk in &comparison.diff.hunks {
            rows.extend((next..hunk.after.start).map(|line| (Side::After, line)));
            rows.extend(hunk.before.clone().map(|line| (Side::Before, line)));
            next = hunk.after.start;
        }
        rows.extend((next..end).map(|line| (Side::After, line)));
        Woven { comparison, rows }
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for &(side, line) in &self.rows {
            let source = self.comparison.source(side);
            text.extend(source.line(line).unwrap_or_default().of(&source.text));
            text.push(b'\n');
        }
        text
    }

    pub fn origin(&self, row: u32) -> (Side, u32) {
        let known = row
            .checked_sub(1)
            .and_then(|index| self.rows.get(index as usize));
        known.copied().unwrap_or((Side::After, 1))
    }

    /// The row that shows a line of either side.
    pub fn row_of(&self, side: Side, line: u32) -> u32 {
        let diff = &self.comparison.diff;

        // Above a line stand all the earlier ones of its side, and the other side's changed ones.
        let is_above = |own: Range<u32>| match side {
            Side::After => own.start <= line,
            Side::Before => own.end <= line,
        };
        let hunks = diff
            .hunks
            .iter()
            .take_while(|hunk| is_above(hunk.lines(side)));
        line.saturating_add(
            hunks
                .map(|hunk| hunk.lines(side.other()).len() as u32)
                .sum(),
        )
    }

    /// The first row of each hunk.
    pub fn hunk_starts(&self) -> Vec<u32> {
        let mut removed = 0;
        let start = |hunk: &crate::lang::diff::Hunk| {
            let row = hunk.after.start + removed;
            removed += hunk.before.len() as u32;
            row
        };
        self.comparison.diff.hunks.iter().map(start).collect()
    }
}
