//! The index of a checkout under an overlay: the rows that still hold, and new ones for the rest.

use super::cache::Stored;
use super::{Cache, Snapshot, update};
use crate::build::Configuration;
use crate::checkout::{Checkout, Listed, Reach};
use crate::platform::Urgency;

/// What an overlay's index is made from.
pub struct Overlaid<'a> {
    pub checkout: &'a Checkout,
    /// The index of what lies under the overlay. It need not be up to date.
    pub beneath: &'a Snapshot,
    /// A build's files are no part of any revision, and stay.
    pub configuration: &'a Configuration,
    /// Where the new rows are kept for the next time.
    pub cache: Option<&'a Cache>,
}

impl Overlaid<'_> {
    pub fn snapshot(&self) -> Snapshot {
        let (mut snapshot, lacking) = self.rows_that_hold();

        let stored = self
            .cache
            .map(|cache| self.stored_or_borrowed(cache))
            .unwrap_or_default();
        stored.snapshot.verify();
        let everything = Reach::everything();
        let own = update(
            self.checkout,
            self.cache,
            &stored,
            &everything,
            lacking,
            Urgency::Awaited,
            &mut |_, _| {},
        );

        snapshot.append(&own.snapshot);
        snapshot
    }

    /// The index beneath without the files that differ, and the overlay's files that it lacks.
    fn rows_that_hold(&self) -> (Snapshot, Vec<Listed>) {
        let mut snapshot = self.beneath.clone();
        let Some(overlay) = &self.checkout.overlay else {
            return (snapshot, Vec::new());
        };

        let mut lacking = overlay.list();
        for file in self.beneath.all_files() {
            let holds = match lacking.get(file.path()) {
                Some(listed) => listed.stamp.matches(file.stamp()),
                None => overlay.leaves(file.path()) || self.is_built(file.path()),
            };

            if holds {
                lacking.remove(file.path());
            } else {
                snapshot.bury(file.id);
            }
        }
        (snapshot, lacking.into_values().collect())
    }

    fn is_built(&self, path: &[u8]) -> bool {
        self.configuration.within_build(path).is_some() && self.checkout.version(path).is_ok()
    }

    /// A revision is mostly near the one that was visited last, so it starts from that one's rows.
    fn stored_or_borrowed(&self, cache: &Cache) -> Stored {
        if cache.exists() {
            return cache.load(self.checkout);
        }

        let latest = cache.make_room_for_revision();
        Stored {
            snapshot: latest
                .map(|latest| latest.load(self.checkout).snapshot)
                .unwrap_or_default(),
            is_whole: false,
        }
    }
}
