//! A set of rows with a bit for each, for the searches that test millions of them.

use super::RowId;

const WORD: usize = u64::BITS as usize;

#[derive(Default)]
pub struct RowSet {
    /// For the snapshot's rows, and for the annex's.
    words: [Vec<u64>; 2],
}

/// Which table, which word of that, and which bit of that.
#[inline]
fn place_of(row: RowId) -> (usize, usize, u64) {
    let table = usize::from(row.is_annexed());
    (table, row.index() / WORD, 1 << (row.index() % WORD))
}

impl RowSet {
    #[inline]
    pub fn contains(&self, row: RowId) -> bool {
        let (table, word, bit) = place_of(row);
        self.words[table]
            .get(word)
            .is_some_and(|own| own & bit != 0)
    }

    /// Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, row: RowId) -> bool {
        let (table, word, bit) = place_of(row);
        let words = &mut self.words[table];
        if word >= words.len() {
            words.resize((word + 1).next_power_of_two(), 0);
        }

        let is_new = words[word] & bit == 0;
        words[word] |= bit;
        is_new
    }
}

impl FromIterator<RowId> for RowSet {
    fn from_iter<I: IntoIterator<Item = RowId>>(rows: I) -> RowSet {
        let mut set = RowSet::default();
        for row in rows {
            set.insert(row);
        }
        set
    }
}
