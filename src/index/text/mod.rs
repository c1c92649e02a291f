//! The text index: it rules out the files that cannot hold some fixed text. It never says that one
//! does, and a file that it knows nothing of is never ruled out.
//!
//! The text of a segment's files is cut into *blocks* of whole lines. Each block has a Bloom filter
//! of its *grams*, the runs of 3 and of 5 bytes, with case folded. The filters are stored bit by bit:
//! one *slice* has the same bit of every block, so a gram costs one small read.
//!
//! It lies in a file beside its segment, and is made after the symbols.

mod filters;
mod grams;
mod stored;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use filters::Filters;
pub use grams::{Needs, UNFOLDED};
use stored::Stored;

use super::segment::{Section, Segment};
use super::{RowId, Snapshot};
use crate::checkout::Checkout;
use crate::files;
use crate::platform::{self, Urgency};

/// A segment with less text is read as soon as its filters would be.
const LEAST_TEXT: u64 = 256 << 10;

impl Snapshot {
    /// The files that may have a line with what is needed, in order.
    pub fn files_that_may_hold(&self, needs: &Needs) -> Vec<RowId> {
        let mut found = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let possible = Stored::open(&part.segment).and_then(|stored| stored.files_with(needs));
            let is_edited = |row: usize| {
                let stand_ins = self.stand_ins.as_ref();
                stand_ins.is_some_and(|all| all.replaces(RowId::new(index, row)))
            };
            let may_hold = |&row: &usize| {
                possible.as_ref().is_none_or(|possible| possible[row]) || is_edited(row)
            };
            found.extend(
                part.live_rows()
                    .filter(may_hold)
                    .map(|row| RowId::new(index, row)),
            );
        }
        found
    }

    /// Removes the text indexes that fail a checksum, so that they are made again.
    pub fn verify_text(&self) {
        for stored in self
            .parts
            .iter()
            .filter_map(|part| Stored::open(&part.segment))
        {
            stored.verify();
        }
    }

    /// Makes the text index of each stored segment that lacks one. If the cache cannot be written,
    /// it gives up: searches are then slower, and find the same.
    pub fn index_text(&self, checkout: &Checkout, urgency: Urgency) {
        let segments = self.parts.iter().map(|part| &*part.segment);
        let mut lacking: Vec<&Segment> = segments.filter(|segment| lacks_index(segment)).collect();

        // With the largest first, the threads finish together.
        lacking.sort_by_cached_key(|segment| std::cmp::Reverse(text_size(segment)));
        let next = AtomicUsize::new(0);
        let work = || {
            urgency.apply_to_thread();
            while let Some(segment) = lacking.get(next.fetch_add(1, Relaxed))
                && Stored::write(segment, || filters_of(checkout, segment)).is_ok()
            {}
        };

        std::thread::scope(|scope| {
            for _ in 0..platform::thread_count().min(lacking.len()) {
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
        });
    }
}

fn text_size(segment: &Segment) -> u64 {
    let rows = (0..segment.files()).map(|row| segment.row(row));
    rows.filter(|row| row.has_text())
        .map(|row| u64::from(row.size))
        .sum()
}

fn lacks_index(segment: &Segment) -> bool {
    segment
        .text_index
        .as_ref()
        .is_some_and(|path| !path.exists())
        && text_size(segment) >= LEAST_TEXT
}

/// `None` if the segment is damaged.
fn filters_of(checkout: &Checkout, segment: &Segment) -> Option<Filters> {
    let mut filters = Filters::default();
    for file in 0..segment.files() {
        let row = segment.row(file);
        if !row.has_text() {
            continue;
        }

        let path = segment.of_file(Section::Paths, file);
        let text = files::text_at(checkout, path, row.size.into());

        // The stamp is taken after the read, so a write on the way is noticed.
        let is_as_indexed = checkout
            .version(path)
            .is_ok_and(|(stamp, _)| stamp.matches(row.stamp));
        match text {
            Ok(text) if is_as_indexed && !grams::has_unfolded(&text) => {
                filters.add(file, &text);
            }
            _ => filters.add_unknown(file),
        }
    }
    filters.close_block();
    (!segment.is_damaged()).then_some(filters)
}
