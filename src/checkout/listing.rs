//! Which files a checkout has: what a walk finds, what Git tracks, and what links lead to.

use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use bstr::BString;

use super::{Checkout, Reach, Skip, Stamp};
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
    pub(super) fn of(path: &[u8], absolute: &Path, links: Links) -> Option<Listed> {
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
