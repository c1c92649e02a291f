//! A checkout with its cache: what a command updates once, and an explorer keeps up to date.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::BString;

use super::Engine;
use crate::checkout::{Checkout, Reach, Selection, is_too_broad};
use crate::files::FileId;
use crate::index::{Cache, Progress, Snapshot, update};
use crate::search::FileHits;
use crate::source::Sources;

#[derive(Clone)]
pub struct Workspace {
    pub(super) checkout: Arc<Checkout>,
    pub(super) cache: Cache,
}

pub struct Status {
    pub root: PathBuf,
    pub cache: PathBuf,
    pub cache_bytes: u64,
    pub files: usize,
    pub symbols: usize,
    /// Each file that was skipped or read only in part, with the reason.
    pub skipped: Vec<(BString, &'static str)>,
}

impl Workspace {
    /// `all_caches` is the folder that holds every checkout's cache.
    pub fn open(root: &Path, selection: &Selection, all_caches: &Path) -> Result<Workspace> {
        let checkout = Checkout::open(root, selection)?;
        Ok(Workspace {
            cache: Cache::new(all_caches, &checkout.root),
            checkout: Arc::new(checkout),
        })
    }

    pub fn root(&self) -> &Path {
        &self.checkout.root
    }

    /// Whether the root is a home folder or `/`, and has never been indexed.
    pub fn needs_consent(&self) -> bool {
        is_too_broad(self.root()) && !self.cache.exists()
    }

    pub fn clear(&self) -> Result<()> {
        self.cache
            .clear()
            .with_context(|| format!("cannot delete {}", self.cache.folder.display()))
    }

    /// Removes the caches of checkouts that no longer exist.
    pub fn prune(&self) {
        self.cache.prune_others();
    }

    /// The cache as it is, if it covers the checkout.
    pub fn cached(&self) -> Option<Engine> {
        let (snapshot, is_whole) = self.cache.load(&self.checkout);
        is_whole.then(|| Engine::new(self.checkout.clone(), snapshot, Arc::default()))
    }

    /// Brings the index up to date. `verify` checks every byte of it first. The message says why it could not be saved.
    pub fn refreshed(
        &self,
        verify: bool,
        progress: &mut dyn FnMut(Progress),
    ) -> (Engine, Option<String>) {
        let ((snapshot, is_whole), reach) = (self.cache.load(&self.checkout), Reach::everything());
        let listed = std::thread::scope(|scope| {
            if verify {
                scope.spawn(|| snapshot.verify());
            }
            self.checkout.list(&reach).files
        });
        let updated = update(
            &self.checkout,
            &self.cache,
            (&snapshot, is_whole),
            (&reach, listed),
            &mut |_: &Snapshot, done| progress(done),
        );
        let unsaved = updated.unsaved.map(|error| {
            format!(
                "cannot write the cache in {} ({error}); working from memory",
                self.cache.folder.display()
            )
        });
        (
            Engine::new(self.checkout.clone(), updated.snapshot, Arc::default()),
            unsaved,
        )
    }

    /// The hits, with the meanings that they lack.
    pub fn explained(&self, mut file: FileHits) -> FileHits {
        if let Ok(source) = Sources::default().get(&self.checkout, FileId::in_checkout(&file.path))
        {
            file.hits.iter_mut().for_each(|hit| hit.explain(&source));
        }
        file
    }

    /// Whether ignore rules, and nothing else, leave the checkout with no file.
    pub fn is_all_ignored(&self, engine: &Engine) -> bool {
        self.checkout
            .is_all_ignored(engine.corpus.snapshot.all_files().map(|file| file.path()))
    }

    pub fn status(&self, engine: &Engine) -> Result<Status> {
        let (snapshot, mut symbols) = (&engine.corpus.snapshot, 0);
        snapshot.files().for_each(|file| {
            file.each_entry(|entry| symbols += usize::from(entry.kind.is_listed()))
        });
        let mut skipped: Vec<_> = snapshot
            .all_files()
            .filter_map(|file| Some((file.path().to_owned(), file.trouble()?)))
            .collect();
        skipped.sort();
        engine.checked(Status {
            root: self.root().to_owned(),
            cache: self.cache.folder.clone(),
            cache_bytes: self.cache.bytes(),
            files: snapshot.files().count(),
            symbols,
            skipped,
        })
    }
}
