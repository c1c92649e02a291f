//! The index of a checkout under an editor's texts. It stays in memory, and a keystroke costs the one
//! file that it changed.

use std::sync::Arc;

use bstr::BString;
use hashbrown::HashMap;

use super::cache::Stored;
use super::{Snapshot, update};
use crate::checkout::{Checkout, Reach, file_name};
use crate::lang::Conventions;
use crate::platform::Urgency;

#[derive(Default)]
pub struct Unsaved {
    /// The rows of the texts as they last were.
    own: Snapshot,
    /// Those were read by these.
    conventions: Option<Arc<Conventions>>,
    /// Of each text that the disk's index had no row for, whether it is to have one.
    verdicts: HashMap<BString, bool>,
}

impl Unsaved {
    /// The disk's index, with the texts of the checkout's overlay in place of their files.
    pub fn over(&mut self, beneath: &Snapshot, checkout: &Checkout) -> Snapshot {
        let former = self.conventions.replace(checkout.conventions.clone());
        if former.is_some_and(|former| !Arc::ptr_eq(&former, &checkout.conventions)) {
            self.own = Snapshot::default();
            self.verdicts.clear();
        }

        let mut snapshot = beneath.clone();
        let mut listed = Vec::new();
        for (path, text) in checkout.overlay.iter().flat_map(|overlay| overlay.list()) {
            let mut namesakes = beneath.files_named(file_name(path));
            if let Some(saved) = namesakes.find(|file| file.path() == path) {
                snapshot.bury(saved.id);
                listed.push(text);
            } else if self.is_taken(path, checkout) {
                listed.push(text);
            }
        }

        let last = Stored {
            snapshot: std::mem::take(&mut self.own),
            is_whole: true,
        };
        let everything = Reach::everything();
        let report = &mut |_: &Snapshot, _| {};
        let updated = update(
            checkout,
            None,
            &last,
            &everything,
            listed,
            Urgency::Awaited,
            report,
        );

        self.own = updated.snapshot;
        snapshot.append(&self.own);
        snapshot
    }

    /// To open an ignored copy of a file must not give each of its functions a twin.
    fn is_taken(&mut self, path: &[u8], checkout: &Checkout) -> bool {
        let verdict = self.verdicts.entry(path.into());
        *verdict.or_insert_with(|| checkout.would_list(path))
    }
}
