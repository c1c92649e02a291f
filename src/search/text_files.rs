//! The files that may hold some text. The text index rules files out by what they held when they were
//! indexed, so a file that is known to have changed since bypasses it.

use std::cmp::Reverse;

use super::{Cancel, Corpus, parallel};
use crate::index::{File, Needs, RowId};

/// Of no more files than this, all are compared in any case.
const FEW_FILES: usize = 5000;
const NEWEST: usize = 500;

/// Which files are compared with an index that nothing keeps up. To compare all takes as long as a
/// sweep, which whoever turned that off did not want to wait for.
#[derive(Clone, Copy)]
pub enum Compared {
    /// Those that were written last, which are the likeliest to be again.
    Newest,
    All,
}

impl Corpus {
    /// In order. `None` means any file.
    pub fn files_that_may_hold(&self, needs: &Needs, compared: Compared) -> Option<Vec<RowId>> {
        if *needs == Needs::Nothing {
            return None;
        }

        let mut rows = self.snapshot.files_that_may_hold(needs);
        if !self.is_kept_up {
            let mut ruled_out = self.files_to_compare(compared);
            ruled_out.retain(|row| rows.binary_search(row).is_err());

            let if_changed =
                |&row: &RowId| (!self.is_as_indexed(self.snapshot.file(row))).then_some(row);
            rows.extend(
                parallel::map(&ruled_out, &Cancel::default(), if_changed)
                    .into_iter()
                    .flatten(),
            );
            rows.sort_unstable();
        }
        Some(rows)
    }

    /// Whether [`Compared::All`] could find more than [`Compared::Newest`].
    pub fn trusts_older_files(&self) -> bool {
        !self.is_kept_up && self.snapshot.files().count() > FEW_FILES
    }

    fn files_to_compare(&self, compared: Compared) -> Vec<RowId> {
        let by_age = |file: File| (Reverse(file.modified()), file.id);
        let mut files: Vec<_> = self.snapshot.files().map(by_age).collect();

        if matches!(compared, Compared::Newest) && files.len() > FEW_FILES {
            files.select_nth_unstable(NEWEST);
            files.truncate(NEWEST);
        }
        files.into_iter().map(|(_, row)| row).collect()
    }
}
