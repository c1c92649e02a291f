//! A checkout with its cache: what a command updates once, and an explorer keeps up to date. It
//! answers no questions itself, and hands out an [`Engine`] for that.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::BString;

use super::{Engine, Lasting, Past};
use crate::build::Configuration;
use crate::checkout::{Checkout, Reach, Selection, is_too_broad};
use crate::files::FileId;
use crate::history::Revision;
use crate::index::{Cache, Indexed, Progress, Roots, Snapshot, Upkeep, update};
use crate::platform::{self, Links, Urgency};
use crate::search::FileHits;
use crate::source::Sources;

#[derive(Clone)]
pub struct Workspace {
    pub(super) checkout: Arc<Checkout>,
    pub(super) cache: Cache,
}

/// How much of the cache an update checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    WhatItReads,
    EveryByte,
}

/// Where a file lies, seen from the checkout.
pub enum Lying {
    /// With its path there.
    Inside(BString),
    /// The way to it leaves the checkout by a link that is not followed.
    BehindLink,
    Outside,
}

/// What an update gives.
pub struct Refreshed {
    pub engine: Engine,
    /// Why the index could not be saved.
    pub unsaved: Option<String>,
}

pub struct Status {
    pub root: PathBuf,
    pub cache: PathBuf,
    pub cache_bytes: u64,
    /// The files of the build that are in force.
    pub build_files: Vec<BString>,
    pub added_roots: Vec<PathBuf>,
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

    /// `written` is an absolute path, and `real` is the same with no links in it.
    pub fn where_lies(&self, written: &Path, real: &Path) -> Lying {
        if let Ok(inside) = real.strip_prefix(self.root()) {
            return Lying::Inside(platform::bytes_of(inside).to_owned());
        }

        match (self.through_link(written), self.checkout.links) {
            (Some(path), Links::Followed) => Lying::Inside(path),
            (Some(_), Links::Skipped) => Lying::BehindLink,
            (None, _) => Lying::Outside,
        }
    }

    /// The checkout's path for one that goes into the checkout, and out again through a link.
    fn through_link(&self, written: &Path) -> Option<BString> {
        let way_in = written.ancestors().find_map(|folder| {
            let real = folder.canonicalize().ok()?;
            let inside = real.strip_prefix(self.root()).ok()?;
            Some((inside.to_owned(), written.strip_prefix(folder).ok()?))
        });

        let (inside, rest) = way_in?;
        let only_descends = rest.components().all(|part| part != Component::ParentDir);
        let path: PathBuf = inside.components().chain(rest.components()).collect();
        only_descends.then(|| platform::bytes_of(&path).to_owned())
    }

    pub fn past(&self) -> Past {
        Past::new(self.checkout.clone())
    }

    /// An engine for a revision, made from the disk's.
    pub fn at(&self, working: &Engine, revision: &Revision) -> Result<Engine> {
        working.at(revision, &self.cache)
    }

    /// Whether a revision shows files as they are on the disk, and so needs their index to be fresh.
    pub fn has_files_beside_revisions(&self) -> bool {
        self.root().join(".gitmodules").exists() || self.checkout.added_roots().next().is_some()
    }

    /// Whether the root is a home folder or `/`, and has never been indexed.
    pub fn needs_consent(&self) -> bool {
        is_too_broad(self.root()) && !self.cache.exists()
    }

    /// Deletes the checkout's cache, and those of the roots that it has now.
    pub fn clear(&self) -> Result<()> {
        let added = self
            .checkout
            .added_roots()
            .map(|root| self.cache.of_added(root));
        for cache in added.chain([self.cache.clone()]) {
            cache
                .clear()
                .with_context(|| format!("cannot delete {}", cache.folder.display()))?;
        }
        Ok(())
    }

    /// Removes the caches of checkouts and added roots that no longer exist.
    pub fn prune(&self) {
        self.cache.prune_others();
        self.cache.of_added(self.root()).prune_others();
    }

    /// The cache as it is, if it covers the checkout.
    pub fn cached(&self) -> Option<Engine> {
        self.cached_with(Upkeep::Trust)
    }

    /// As [`Self::cached`], where not even another root may be indexed.
    pub fn at_hand(&self) -> Option<Engine> {
        self.cached_with(Upkeep::Peek)
    }

    fn cached_with(&self, upkeep: Upkeep) -> Option<Engine> {
        let stored = self.cache.load(&self.checkout);
        stored
            .is_whole
            .then(|| self.engine_for(stored.snapshot, upkeep, Check::WhatItReads))
    }

    /// Brings the index up to date.
    pub fn refreshed(&self, check: Check, progress: &mut dyn FnMut(Progress)) -> Refreshed {
        let stored = self.cache.load(&self.checkout);
        let reach = Reach::everything();

        // The cache is checked while the checkout is walked.
        let listing = std::thread::scope(|scope| {
            if check == Check::EveryByte {
                scope.spawn(|| {
                    stored.snapshot.verify();
                    stored.snapshot.verify_text();
                });
            }
            self.checkout.list(&reach)
        });

        let updated = update(
            &self.checkout,
            Some(&self.cache),
            &stored,
            &reach,
            listing.files,
            Urgency::Awaited,
            &mut |_, done| progress(done),
        );
        let unsaved = updated.unsaved.map(|error| {
            let folder = self.cache.folder.display();
            format!("cannot write the cache in {folder} ({error}); working from memory")
        });
        Refreshed {
            engine: self.engine_for(updated.snapshot, Upkeep::Refresh(Urgency::Awaited), check),
            unsaved,
        }
    }

    /// Makes what the disk's index lacks of its text index.
    pub fn index_text(&self, engine: &Engine) {
        if engine.revision.is_working() {
            engine
                .corpus
                .snapshot
                .index_text(&self.checkout, Urgency::Awaited);
        }
    }

    fn engine_for(&self, mut snapshot: Snapshot, upkeep: Upkeep, check: Check) -> Engine {
        let configuration = Arc::new(Configuration::find(&self.checkout));
        let roots = Roots {
            checkout: &self.checkout,
            cache: &self.cache,
            configuration: &configuration,
            upkeep,
            checks_every_byte: check == Check::EveryByte,
        };
        snapshot.append(&roots.snapshot(&snapshot));

        let indexed = Indexed {
            checkout: self.checkout.clone(),
            configuration,
            snapshot,
            is_kept_up: matches!(upkeep, Upkeep::Refresh(_)),
        };
        Engine::new(indexed, &Lasting::default())
    }

    /// Whether a file outside the checkout is one that an answer can lead to.
    pub fn may_lead_to(&self, file: &Path) -> bool {
        self.is_in_added_root(file) || Configuration::find(&self.checkout).may_lead_to(file)
    }

    /// As [`Self::may_lead_to`], without the folders that only a compilation database names.
    pub(super) fn searches(&self, file: &Path) -> bool {
        self.is_in_added_root(file) || Configuration::find(&self.checkout).searches(file)
    }

    fn is_in_added_root(&self, file: &Path) -> bool {
        self.checkout
            .added_roots()
            .any(|root| file.starts_with(root))
    }

    /// Whether the index is to have a file of the checkout, or the rules leave it out.
    pub fn takes(&self, path: &[u8]) -> bool {
        self.checkout.would_list(path)
    }

    /// The hits, with the meanings that they lack.
    pub fn explained(&self, mut file: FileHits) -> FileHits {
        let id = FileId::in_checkout(&file.path);
        if let Ok(source) = Sources::default().get(&self.checkout, id) {
            for hit in &mut file.hits {
                hit.explain(&source);
            }
        }
        file
    }

    /// Whether ignore rules, and nothing else, leave the checkout with no file.
    pub fn is_all_ignored(&self, engine: &Engine) -> bool {
        let paths = engine.corpus.snapshot.all_files().map(|file| file.path());
        self.checkout.is_all_ignored(paths)
    }

    pub fn status(&self, engine: &Engine) -> Result<Status> {
        let snapshot = &engine.corpus.snapshot;
        let mut symbols = 0;
        for file in snapshot.files() {
            file.each_entry(|entry| symbols += usize::from(entry.kind.is_listed()));
        }

        let mut skipped = Vec::new();
        for file in snapshot.all_files() {
            if let Some(reason) = file.trouble() {
                skipped.push((file.path().to_owned(), reason));
            }
        }
        skipped.sort();

        engine.checked(Status {
            root: self.root().to_owned(),
            cache: self.cache.folder.clone(),
            cache_bytes: self.cache.bytes(),
            build_files: engine.corpus.configuration.files(),
            added_roots: self.checkout.added_roots().map(Path::to_owned).collect(),
            files: snapshot.files().count(),
            symbols,
            skipped,
        })
    }
}
