//! What earlier searches for symbols learnt about each file, so that each letter typed leaves fewer files to read.

use crate::index::RowId;

/// Holds for one snapshot.
#[derive(Default)]
pub struct Narrowing {
    letters: Vec<u8>,
    /// For each file, how many of the first `letters` it takes to rule out all of its names. Zero if that is not known.
    ruled_out_by: Vec<u8>,
}

impl Narrowing {
    /// Goes on to another word, and keeps what was learnt from the letters that it starts with too.
    pub fn turn_to(&mut self, letters: &[u8]) {
        let shared = self
            .letters
            .iter()
            .zip(letters)
            .take_while(|(old, new)| old == new)
            .count();
        self.ruled_out_by
            .iter_mut()
            .filter(|count| usize::from(**count) > shared)
            .for_each(|count| *count = 0);
        self.letters = letters.to_vec();
    }

    pub fn may_match(&self, file: RowId) -> bool {
        self.ruled_out_by
            .get(file.index())
            .is_none_or(|&count| count == 0)
    }

    pub fn rule_out(&mut self, file: RowId, by_letters: u8) {
        if self.ruled_out_by.len() <= file.index() {
            self.ruled_out_by.resize(file.index() + 1, 0);
        }
        self.ruled_out_by[file.index()] = by_letters;
    }
}
