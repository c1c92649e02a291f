//! What earlier searches for symbols learnt about each file, so that each letter typed leaves
//! fewer files to read. It may only ever save work, never change an answer.

use crate::index::RowId;

/// The count of a file that no letters are known to rule out.
const NOT_RULED_OUT: u8 = 0;

/// Holds for one snapshot.
///
/// If no name in a file has `q` and then `z`, two letters of `qzip` rule it out. It stays out for
/// `qzipper`, and comes back for `qu`.
#[derive(Default)]
pub struct Narrowing {
    letters: Vec<u8>,
    /// For each file, how many of the first `letters` it takes to rule out all of its names.
    ruled_out_by: Vec<u8>,
}

impl Narrowing {
    /// Goes on to another word, and keeps what was learnt from the letters that it starts with too.
    pub fn turn_to(&mut self, letters: &[u8]) {
        let pairs = self.letters.iter().zip(letters);
        let shared = pairs.take_while(|(old, new)| old == new).count();

        for count in &mut self.ruled_out_by {
            if usize::from(*count) > shared {
                *count = NOT_RULED_OUT;
            }
        }
        self.letters = letters.to_vec();
    }

    pub fn may_match(&self, file: RowId) -> bool {
        self.ruled_out_by
            .get(file.index())
            .is_none_or(|&count| count == NOT_RULED_OUT)
    }

    pub fn rule_out(&mut self, file: RowId, by_letters: u8) {
        if self.ruled_out_by.len() <= file.index() {
            self.ruled_out_by.resize(file.index() + 1, NOT_RULED_OUT);
        }
        self.ruled_out_by[file.index()] = by_letters;
    }
}
