//! Where a catalogue keeps what it remembers. Its *ground* is what unsaved texts leave as it is, and
//! the catalogues of one keystroke after another share that. The rest lasts as long as one snapshot.

use std::sync::Arc;

use super::catalogue::{ByHolder, Census, Listing, Table};
use super::edited::Edited;
use super::{BusyMemo, Memo, Symbol, cpp, scoped};
use crate::files::FileId;
use crate::index::{RowId, Snapshot, Term};
use crate::source::WhenBusy;

/// There is room for each file of a large checkout.
const MOST_FILES: usize = 200_000;
/// How many large files are counted or tabulated at once.
const MOST_TABLES: usize = 512;

/// What it holds cannot go stale before its snapshot does. Whatever is remembered of a term, or of a
/// source file's text, must still be noted with the snapshot at each use, for an answer that is kept.
pub struct Catalogue {
    pub(super) ground: Arc<Ground>,
    /// `None` if no other catalogue has its ground.
    pub(super) edited: Option<Edited>,
    /// Of the edited files, and of the names that they declare.
    declared: Declared,
    pub(super) postings: BusyMemo<Term, Arc<[RowId]>>,
    /// What macros make in each file's classes. An edit to any file brings a new snapshot.
    pub(super) made: Memo<RowId, Arc<[Symbol]>>,
    pub(super) cpp: cpp::Lasting,
    pub(super) scoped: scoped::Lasting,
}

/// A value here may depend on which files there are, and on the texts of those that are not edited.
pub struct Ground {
    declared: Declared,
    /// Every file under its name, in order.
    pub(super) by_file_name: WhenBusy<Vec<(Term, RowId)>>,
    pub(super) languages: Memo<&'static str, bool>,
    pub(super) rows: BusyMemo<FileId, Option<RowId>>,
    /// The version of each annexed file that this snapshot goes by.
    pub(super) annexed: BusyMemo<FileId, Option<RowId>>,
    pub(super) annexed_listings: BusyMemo<(RowId, String), Arc<[Listing]>>,
    pub(super) cpp: cpp::Ground,
}

/// A value here depends only on the declarations of its name, or of its file.
pub(super) struct Declared {
    pub listings: BusyMemo<String, Arc<[Listing]>>,
    pub tables: BusyMemo<RowId, Arc<WhenBusy<Table>>>,
    pub censuses: BusyMemo<String, Census>,
    pub by_holder: BusyMemo<String, Arc<ByHolder>>,
    pub macro_homes: BusyMemo<String, Option<Arc<[RowId]>>>,
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        Catalogue::on(Arc::default(), None)
    }
}

impl Default for Ground {
    fn default() -> Ground {
        Ground {
            declared: Declared::default(),
            by_file_name: WhenBusy::default(),
            languages: Memo::default(),
            rows: Memo::with_room(MOST_FILES),
            annexed: Memo::with_room(MOST_FILES),
            annexed_listings: Memo::with_room(MOST_FILES),
            cpp: cpp::Ground::default(),
        }
    }
}

impl Default for Declared {
    fn default() -> Declared {
        Declared {
            listings: Memo::default(),
            tables: Memo::with_room(MOST_TABLES),
            censuses: Memo::default(),
            by_holder: Memo::default(),
            macro_homes: Memo::with_room(MOST_FILES),
        }
    }
}

impl Catalogue {
    fn on(ground: Arc<Ground>, edited: Option<Edited>) -> Catalogue {
        Catalogue {
            ground,
            cpp: cpp::Lasting::new(edited.as_ref().map_or(0, |edited| edited.rows.len())),
            edited,
            declared: Declared::default(),
            postings: Memo::with_room(MOST_FILES),
            made: Memo::with_room(MOST_TABLES),
            scoped: scoped::Lasting::default(),
        }
    }

    /// A catalogue for a snapshot with unsaved texts. All that share a ground must be for snapshots
    /// that differ only in their stand-ins.
    pub fn under_edits(ground: &Arc<Ground>, snapshot: &Snapshot) -> Catalogue {
        match Edited::in_snapshot(snapshot) {
            Some(edited) => Catalogue::on(ground.clone(), Some(edited)),
            None => Catalogue::default(),
        }
    }

    /// A row's position among the edited ones.
    #[inline]
    pub(super) fn edited_position(&self, row: RowId) -> Option<usize> {
        self.edited.as_ref()?.position_of(row)
    }

    #[inline]
    pub(super) fn of_name(&self, name: &str) -> &Declared {
        match &self.edited {
            Some(edited) if edited.has_name(name) => &self.declared,
            _ => &self.ground.declared,
        }
    }

    pub(super) fn of_row(&self, row: RowId) -> &Declared {
        match self.edited_position(row) {
            Some(_) => &self.declared,
            None => &self.ground.declared,
        }
    }
}
