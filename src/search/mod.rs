//! Finds text and symbols: the query language, matching lines, fuzzy names and ranking.
//!
//! The index only says which files to read. Every line that is shown comes from the file as it is
//! now.

pub mod files;
pub mod fuzzy;
mod hit;
pub mod lines;
pub mod message;
mod narrowing;
pub mod parallel;
pub mod query;
pub mod ranking;
pub mod symbols;
mod text_files;

use std::sync::Arc;

pub use hit::{FileHits, Hit, Lead, Place};
pub use narrowing::Narrowing;
pub use parallel::Cancel;
use text_files::Compared;

use crate::build::Configuration;
use crate::checkout::Checkout;
use crate::files::{FileId, Version, version};
use crate::index::{Annex, File, Snapshot};
use crate::source::{Source, Sources};

/// What a search reads: one checkout and its index, at one moment.
#[derive(Clone)]
pub struct Corpus {
    pub checkout: Arc<Checkout>,
    pub configuration: Arc<Configuration>,
    pub snapshot: Snapshot,
    /// If not, any file may have changed since it was indexed.
    pub is_kept_up: bool,
    pub sources: Arc<Sources>,
    pub annex: Arc<Annex>,
}

impl Corpus {
    /// A file as it is now, kept for the next time.
    pub fn source(&self, path: &[u8]) -> Option<Arc<Source>> {
        self.snapshot.note_read(path);
        self.sources
            .get(&self.checkout, FileId::in_checkout(path))
            .ok()
    }

    /// Whether a file is still the version that the index has.
    pub fn is_as_indexed(&self, file: File) -> bool {
        let version = version(&self.checkout, FileId::in_checkout(file.path()));
        version.is_ok_and(|version| version.stamp.matches(file.stamp()))
    }

    /// A file as it is now, for one look: a search of thousands would push out those worth keeping.
    pub fn glance(&self, file: File) -> Option<Source> {
        self.snapshot.note_read(file.path());
        Source::load(
            &self.checkout,
            FileId::in_checkout(file.path()),
            Version::unknown(file.size()),
        )
        .ok()
    }
}
