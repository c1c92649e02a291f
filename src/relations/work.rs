//! The measure of a search's work: the files that it has read for references.

use std::sync::Mutex;

use hashbrown::HashSet;

use crate::resolve::{Symbol, SymbolId};
use crate::source::lock;

/// Two threads may happen to read for the same symbol at once. That counts once, so that where a
/// search stops does not depend on chance.
#[derive(Default)]
pub struct Work(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    searches: HashSet<(Option<SymbolId>, usize)>,
    files: usize,
}

impl Work {
    /// Says that so many files are read for some symbols.
    pub fn note(&self, symbols: &[Symbol], files: usize) {
        let mut tally = lock(&self.0);
        if tally
            .searches
            .insert((symbols.first().map(Symbol::id), files))
        {
            tally.files += files;
        }
    }

    pub fn files(&self) -> usize {
        lock(&self.0).files
    }
}
