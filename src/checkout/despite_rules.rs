//! Finds the files that Git tracks although an ignore rule matches them. Linux has hundreds, and a
//! walk passes them all by.

use bstr::{BString, ByteSlice};
use hashbrown::{HashMap, HashSet};

use super::git::is_repository;
use super::reach::folders_above;
use super::{Checkout, Listed, Listing, Reach, Skip, folder_of, joined};
use crate::platform::{self, Links};

impl Checkout {
    /// What a walk of `reach` has left out of its listing.
    pub(super) fn ignored_but_tracked(&self, reach: &Reach, listing: &Listing) -> Listing {
        let files = listing.files.iter().map(|file| &file.path);
        let walked: HashSet<&[u8]> = files
            .chain(&listing.folders)
            .map(|path| &path[..])
            .collect();

        let nested = listing
            .repositories
            .iter()
            .map(|folder| self.absolute(folder));
        self.tracked.prepare(&nested.collect::<Vec<_>>());

        let mut passed = Passed {
            checkout: self,
            reach,
            found: Listing::default(),
            is_enterable: HashMap::new(),
        };
        passed.found.repositories = listing.repositories.clone();
        passed.found.repositories.push(BString::default());

        while let Some(repository) = passed.found.repositories.pop() {
            passed.add_repository(&repository, &walked);
        }

        // A repository may track files that lie in another, which tracks them too.
        let mut found = passed.found;
        found.files.sort_by(|a, b| a.path.cmp(&b.path));
        found.files.dedup_by(|a, b| a.path == b.path);
        found
    }
}

/// What a walk has passed by.
struct Passed<'a> {
    checkout: &'a Checkout,
    reach: &'a Reach,
    found: Listing,
    /// For each folder that has come up, whether it is there and no link is on the way to it.
    is_enterable: HashMap<BString, bool>,
}

impl Passed<'_> {
    fn add_repository(&mut self, repository: &[u8], walked: &HashSet<&[u8]>) {
        let checkout = self.checkout;
        let Some(tracked) = checkout.tracked.under(&checkout.absolute(repository)) else {
            let path = joined(repository, b".git");
            if self.reach.covers(&path) {
                self.found
                    .files
                    .push(Listed::skipped(&path, Skip::Unlisted));
            }
            return;
        };

        for own_path in self.reach.among(repository, &tracked) {
            let path = joined(repository, own_path);
            if !walked.contains(&*path) && !self.is_excluded(&path) && self.enter(folder_of(&path))
            {
                self.add(&path);
            }
        }
    }

    fn add(&mut self, path: &[u8]) {
        let absolute = self.checkout.absolute(path);
        let is_folder = absolute
            .symlink_metadata()
            .is_ok_and(|found| found.is_dir());

        // Git tracks a submodule as it does a file.
        if is_folder {
            if is_repository(&absolute) && self.enter(path) {
                self.found.repositories.push(path.into());
            }
        } else if self.reach.covers(path) {
            self.found
                .files
                .extend(Listed::of(path, &absolute, Links::Skipped));
        }
    }

    fn is_excluded(&self, path: &[u8]) -> bool {
        let path = platform::path_of(path);
        let is_folder = false;
        let exclude = &self.checkout.exclude;
        path.is_absolute()
            || exclude
                .matched_path_or_any_parents(path, is_folder)
                .is_ignore()
    }

    /// Says whether a walk could have got to a folder, and if so has it watched.
    fn enter(&mut self, folder: &[u8]) -> bool {
        if let Some(&is_enterable) = self.is_enterable.get(folder.as_bstr()) {
            return is_enterable;
        }

        let absolute = self.checkout.absolute(folder);
        let is_enterable = absolute.canonicalize().is_ok_and(|real| real == absolute);
        if is_enterable {
            let way = folders_above(folder).chain([folder]);
            self.found.folders.extend(way.map(BString::from));
        }
        self.is_enterable.insert(folder.into(), is_enterable);
        is_enterable
    }
}
