//! Cuts a segment's text into blocks, and makes each block's filter.
//!
//! A block ends when its filter is full enough, so all filters have one size and one rate of error. A
//! large file has many blocks, and small files share one.

use std::ops::RangeInclusive;

use super::grams::{self, BITS};
use crate::lang::words::line_end;

/// A block ends with a file if so many of its bits are set.
const FULL_BETWEEN_FILES: usize = BITS * 30 / 100;
/// It ends inside a file only at so many.
const FULL: usize = BITS * 40 / 100;
/// The bits are counted after about so many bytes.
const STRETCH: usize = 1 << 10;

/// How many blocks one byte of a slice has a bit for.
pub const BLOCKS_IN_BYTE: usize = u8::BITS as usize;

pub struct Filters {
    /// The files that each block has text of.
    pub blocks: Vec<RangeInclusive<usize>>,
    /// For each [`BLOCKS_IN_BYTE`] blocks, their byte of every slice.
    pub columns: Vec<Vec<u8>>,
    /// The open block's filter, with a byte for each bit, and its files.
    filter: Box<[u8; BITS]>,
    files: Option<RangeInclusive<usize>>,
}

impl Default for Filters {
    fn default() -> Filters {
        Filters {
            blocks: Vec::new(),
            columns: Vec::new(),
            filter: Box::new([0; BITS]),
            files: None,
        }
    }
}

impl Filters {
    /// Files must come in order.
    pub fn add(&mut self, file: usize, mut text: &[u8]) {
        let mut room = 0;
        while !text.is_empty() {
            let end = line_end(text, text.len().min(room.max(STRETCH)));
            let (lines, rest) = text.split_at(end);
            text = rest;

            self.take_in(file);
            grams::mark(lines, &mut self.filter);

            let full = if rest.is_empty() {
                FULL_BETWEEN_FILES
            } else {
                FULL
            };
            room = full.saturating_sub(self.count());
            if room == 0 {
                self.close_block();
            }
        }
    }

    /// Adds a file that may hold anything.
    pub fn add_unknown(&mut self, file: usize) {
        self.close_block();
        self.take_in(file);
        self.filter.fill(1);
        self.close_block();
    }

    fn take_in(&mut self, file: usize) {
        let first = self.files.as_ref().map_or(file, |files| *files.start());
        self.files = Some(first..=file);
    }

    fn count(&self) -> usize {
        // Sums that fit in a byte are made many at a time.
        let (runs, _) = self.filter.as_chunks::<128>();
        let sum = |run: &[u8; 128]| run.iter().fold(0u8, |sum, &bit| sum.wrapping_add(bit));
        runs.iter().map(|run| usize::from(sum(run))).sum()
    }

    pub fn close_block(&mut self) {
        let Some(files) = self.files.take() else {
            return;
        };
        let (column, shift) = (
            self.blocks.len() / BLOCKS_IN_BYTE,
            self.blocks.len() % BLOCKS_IN_BYTE,
        );
        self.blocks.push(files);

        self.columns.resize_with(column + 1, || vec![0; BITS]);
        for (byte, bit) in self.columns[column].iter_mut().zip(self.filter.iter()) {
            *byte |= bit << shift;
        }
        self.filter.fill(0);
    }
}
