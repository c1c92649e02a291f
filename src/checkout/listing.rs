//! Which files a checkout has: what a walk finds, what Git tracks, and what links lead to.

use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use bstr::BString;
use ignore::{DirEntry, WalkBuilder};

use super::{Checkout, Reach, Skip, Stamp, is_outside};
use crate::platform::Links;

#[derive(Clone)]
pub struct Listed {
    pub path: BString,
    pub stamp: Stamp,
    pub size: u64,
    /// In seconds since 1970.
    pub modified: u32,
    pub skip: Option<Skip>,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    /// The folders on the way to the files, and whatever else needs a watch of its own.
    pub folders: Vec<BString>,
    /// The folders below the root that are repositories themselves.
    pub(super) repositories: Vec<BString>,
}

impl Checkout {
    /// Where links are followed, `reach` must be everything: whether one leads to something new
    /// depends on all the others.
    pub fn list(&self, reach: &Reach) -> Listing {
        let heeds_rules = !self.selection.no_ignore;

        let mut listing = std::thread::scope(|scope| {
            // Git's answer is kept, and is ready by the end of the walk.
            if heeds_rules && reach.is_everything() {
                scope.spawn(|| self.tracked.under(&self.root));
            }
            self.walk_all(reach, &Arc::default())
        });

        if heeds_rules {
            listing.append(self.ignored_but_tracked(reach, &listing));
        }
        if self.links == Links::Followed {
            self.follow_links(&mut listing);
        }
        listing
    }

    /// Whether a listing has a file. One that is not on the disk yet is taken to be wanted, unless
    /// the `exclude` globs name it.
    pub fn would_list(&self, path: &[u8]) -> bool {
        if is_outside(path) || self.excludes_path(path) {
            return false;
        }
        if !self.absolute(path).exists() {
            return true;
        }

        let mut reach = Reach::default();
        reach.add(path);
        let has_it = |listing: Listing| listing.files.iter().any(|file| file.path == path);

        // Git need not be asked about a file that the ignore rules allow.
        has_it(self.walk_all(&reach, &Arc::default())) || has_it(self.list(&reach))
    }

    /// The files under a build's folder, whatever the ignore rules say.
    pub fn list_build(&self, folder: &Path) -> Vec<Listed> {
        // A build can lie around its checkout, and CMake's own trials are nobody's code.
        let root = self.root.clone();
        let is_wanted =
            move |entry: &DirEntry| entry.path() != root && entry.file_name() != "CMakeFiles";

        let mut walker = WalkBuilder::new(folder);
        let entries = walker
            .standard_filters(false)
            .hidden(true)
            .filter_entry(is_wanted)
            .build();
        entries
            .flatten()
            .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
            .filter(|entry| !self.excludes(entry.path()))
            .filter_map(|entry| {
                Listed::of(&self.path_for(entry.path()), entry.path(), Links::Skipped)
            })
            .collect()
    }

    /// As [`Self::excludes`], for a path from the root.
    pub fn excludes_path(&self, path: &[u8]) -> bool {
        !self.exclude.is_empty() && self.excludes(&self.absolute(path))
    }

    /// Whether the `exclude` globs name a file of the checkout.
    pub(super) fn excludes(&self, file: &Path) -> bool {
        file.strip_prefix(&self.root).is_ok_and(|inside| {
            self.exclude
                .matched_path_or_any_parents(inside, false)
                .is_ignore()
        })
    }
}

impl Listing {
    pub(super) fn append(&mut self, more: Listing) {
        self.files.extend(more.files);
        self.folders.extend(more.folders);
        self.repositories.extend(more.repositories);
    }
}

impl Listed {
    /// `None` if the file is not there.
    pub fn of(path: &[u8], absolute: &Path, links: Links) -> Option<Listed> {
        let metadata = match links.metadata(absolute).map_err(Skip::from) {
            Ok(metadata) => metadata,
            Err(Skip::Vanished) => return None,
            Err(skip) => return Some(Listed::skipped(path, skip)),
        };

        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        let since_1970 = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Listed {
            path: path.into(),
            stamp: Stamp::of(&metadata),
            size: metadata.len(),
            modified: since_1970.as_secs() as u32,
            skip: Skip::of(&metadata),
        })
    }

    /// A path with no metadata. Its stamp stays the same for as long as the reason does.
    pub(super) fn skipped(path: &[u8], skip: Skip) -> Listed {
        Listed {
            path: path.into(),
            stamp: Stamp(skip as u64 + 1),
            size: 0,
            modified: 0,
            skip: Some(skip),
        }
    }
}
