//! Rows that stand in for others of a snapshot, and take their ids. So an unsaved text changes no id,
//! and what has been worked out about the other files can outlast a keystroke.

use hashbrown::HashMap;

use super::terms::Presence;
use super::{File, RowId, RowSet, Snapshot};

pub(super) struct StandIns {
    own: Snapshot,
    /// The rows that they stand in for. Nearly every row that is asked about is not one of them.
    replaced: RowSet,
    own_rows: HashMap<RowId, RowId>,
    replaced_rows: HashMap<RowId, RowId>,
}

impl StandIns {
    /// `row_of` gives the row that a path has in the other snapshot.
    pub fn new(own: Snapshot, row_of: impl Fn(&[u8]) -> Option<RowId>) -> StandIns {
        let pair = |file: File| Some((row_of(file.path())?, file.id));
        let own_rows: HashMap<RowId, RowId> = own.all_files().filter_map(pair).collect();

        StandIns {
            replaced: own_rows.keys().copied().collect(),
            replaced_rows: own_rows
                .iter()
                .map(|(&replaced, &own)| (own, replaced))
                .collect(),
            own_rows,
            own,
        }
    }

    pub fn replaces(&self, row: RowId) -> bool {
        self.replaced.contains(row)
    }

    pub fn replaced(&self) -> impl Iterator<Item = RowId> {
        self.own_rows.keys().copied()
    }

    #[inline]
    pub fn file(&self, row: RowId) -> Option<File<'_>> {
        let own = self.replaces(row).then(|| self.own_rows[&row])?;
        let mut file = self.own.file(own);
        file.id = row;
        Some(file)
    }

    /// Puts their postings of a term in place of those that they stand in for.
    pub fn amend(&self, postings: &mut Vec<(RowId, Presence)>, hash: u32) {
        postings.retain(|&(row, _)| !self.replaces(row));

        for (own, presence) in self.own.postings_of(hash) {
            if let Some(&row) = self.replaced_rows.get(&own) {
                let position = postings.partition_point(|&(other, _)| other < row);
                postings.insert(position, (row, presence));
            }
        }
    }
}
