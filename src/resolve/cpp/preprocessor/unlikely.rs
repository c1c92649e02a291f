//! The includes that only unlikely builds of a unit take. They are followed only if someone asks, and
//! only as far as the question needs.

use std::sync::{Mutex, OnceLock};

use hashbrown::HashMap;

use super::bounds::Bounds;
use super::graph::Spread;
use super::includes::Links;
use super::sight::Entry;
use crate::checkout::file_name;
use crate::index::{RowId, RowSet, Vocabulary};
use crate::resolve::Resolver;
use crate::source::lock;

#[derive(Default)]
pub struct Unlikely {
    /// Each file that they name, with the first place that does.
    starts: Vec<(RowId, Entry)>,
    /// The same files.
    rows: RowSet,
    /// Every include of the unit is in the graph that all units share.
    pub is_common: bool,
    /// The index knows each file that the unit's own file names as one that is included.
    are_starts_known: OnceLock<bool>,
    forwards: Mutex<Forwards>,
}

/// A search from each start in turn, as far as it has come.
#[derive(Default)]
struct Forwards {
    spread: Spread,
    starts_followed: usize,
    /// The index of the first start that leads to each file.
    found: HashMap<RowId, usize>,
}

impl Unlikely {
    #[inline]
    pub fn add(&mut self, row: RowId, place: Entry) {
        if self.rows.insert(row) {
            self.starts.push((row, place));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn has_annexed(&self) -> bool {
        self.starts.iter().any(|(row, _)| row.is_annexed())
    }

    /// Whether one leads to a file, by a way that passes no `likely` one.
    pub fn lead_to(&self, resolver: &Resolver, row: RowId, likely: &RowSet) -> bool {
        if self.is_empty() {
            return false;
        }
        let is_found =
            || self.rows.contains(row) || self.first_leading_to(resolver, row, likely).is_some();

        let bounds = (self.is_common && !row.is_annexed()).then(|| Bounds::of(resolver));
        if let Some(bounds) = bounds
            .flatten()
            .filter(|bounds| self.are_starts_known(resolver, bounds))
        {
            let is_start = |&row: &RowId| self.rows.contains(row) && !likely.contains(row);
            let ancestors = || bounds.ancestors(resolver, row);
            return is_start(&row)
                || ancestors().is_none_or(|ancestors| ancestors.iter().any(is_start))
                    && is_found();
        }

        // Most files that declare a name are sources that nothing includes, and need no search.
        let file = resolver.indexed(row);
        let is_ever_included = file.language().is_header()
            || lock(&self.forwards).starts_followed > 0
            || !resolver
                .files_with(Vocabulary::Included, file_name(file.path()))
                .is_empty();
        is_ever_included && is_found()
    }

    fn are_starts_known(&self, resolver: &Resolver, bounds: &Bounds) -> bool {
        let mut own = self
            .starts
            .iter()
            .filter(|(_, place)| place.parent.is_none());
        *self
            .are_starts_known
            .get_or_init(|| own.all(|&(row, _)| bounds.is_included(resolver, row)))
    }

    /// The first that does so.
    pub fn first_leading_to(
        &self,
        resolver: &Resolver,
        row: RowId,
        likely: &RowSet,
    ) -> Option<Entry> {
        let forwards = &mut *lock(&self.forwards);
        while !forwards.found.contains_key(&row) {
            let index = forwards.starts_followed;
            let &(start, _) = self.starts.get(index)?;
            forwards.starts_followed += 1;

            forwards.spread.start_at(start);
            while let Some(next) = forwards.spread.next() {
                if !likely.contains(next) {
                    forwards.found.insert(next, index);
                    forwards.spread.go_through(Links::of(resolver, next));
                }
            }
        }
        Some(self.starts[forwards.found[&row]].1)
    }
}
