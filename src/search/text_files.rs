//! The files that may hold some text. The text index rules files out by what they held when they were
//! indexed, so a file that has changed since bypasses it.

use std::cmp::Reverse;

use super::Corpus;
use crate::index::{File, Needs, RowId};

/// Where nothing keeps the index up, each file is compared with it, if there are no more than so many.
const MOST_COMPARED: usize = 5000;
/// Of more, only so many are: those that were written last, which are the likeliest to be again.
const NEWEST_COMPARED: usize = 500;

impl Corpus {
    /// In order. `None` means any file.
    pub fn files_that_may_hold(&self, needs: &Needs) -> Option<Vec<RowId>> {
        if *needs == Needs::Nothing {
            return None;
        }

        let mut rows = self.snapshot.files_that_may_hold(needs);
        if !self.is_kept_up {
            let is_ruled_out = |file: &File| rows.binary_search(&file.id).is_err();
            let files = self.files_worth_comparing().filter(is_ruled_out);
            let changed: Vec<File> = files.filter(|&file| !self.is_as_indexed(file)).collect();

            rows.extend(changed.iter().map(|file| file.id));
            rows.sort_unstable();
        }
        Some(rows)
    }

    fn files_worth_comparing(&self) -> impl Iterator<Item = File<'_>> {
        let by_age = |file: File| (Reverse(file.modified()), file.id);
        let mut files: Vec<_> = self.snapshot.files().map(by_age).collect();

        if files.len() > MOST_COMPARED {
            files.select_nth_unstable(NEWEST_COMPARED);
            files.truncate(NEWEST_COMPARED);
        }
        files.into_iter().map(|(_, row)| self.snapshot.file(row))
    }
}
