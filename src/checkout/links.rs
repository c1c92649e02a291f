//! Follows the links of a listing, so that each real file is in it once.
//!
//! A file goes by its own path if it has one in the checkout, and else by the way with the fewest
//! links. So links are followed in rounds: first those that no other leads to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;
use hashbrown::HashSet;

use super::root::is_version_control;
use super::{Checkout, Listed, Listing, Reach, Skip, file_name, folder_of};
use crate::platform::{self, Links};

/// What a walk needs to know of the rounds so far.
#[derive(Clone, Default)]
pub struct Followed {
    /// The links to go through.
    links: HashSet<BString>,
    /// The real paths of the folders that earlier rounds took.
    taken: HashSet<PathBuf>,
}

impl Followed {
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn opens(&self, link: &[u8]) -> bool {
        self.links.contains(bstr::BStr::new(link))
    }

    pub fn has_taken(&self, folder: &Path) -> bool {
        !self.is_empty()
            && folder
                .canonicalize()
                .is_ok_and(|real| self.taken.contains(&real))
    }
}

struct Link {
    path: BString,
    /// What it leads to in the end.
    real: PathBuf,
}

impl Checkout {
    pub(super) fn follow_links(&self, listing: &mut Listing) {
        let mut followed = Followed::default();
        let mut to_files = Vec::new();
        let mut found = std::mem::take(listing);

        loop {
            let links = self.take_links(&mut found);
            let real_folders = found.folders.iter().filter_map(|folder| self.real(folder));
            followed.taken.extend(real_folders);
            listing.append(found);

            let (to_folders, others): (Vec<Link>, _) =
                links.into_iter().partition(|link| link.real.is_dir());
            to_files.extend(others);

            let reach = self.open_links(to_folders, &mut followed, listing);
            if reach.is_empty() {
                break;
            }
            found = self.walk_all(&reach, &Arc::new(followed.clone()));
        }
        self.add_linked_files(to_files, listing);
    }

    fn real(&self, path: &[u8]) -> Option<PathBuf> {
        self.absolute(path).canonicalize().ok()
    }

    /// No walk goes into version control's folders, or into ours.
    fn is_off_limits(&self, real: &Path) -> bool {
        let is_own = self
            .selection
            .own_folders
            .iter()
            .any(|own| real.starts_with(own));
        is_own
            || real
                .iter()
                .any(|name| is_version_control(platform::bytes_of(name)))
    }

    /// Takes the links that lead somewhere out of a listing.
    fn take_links(&self, listing: &mut Listing) -> Vec<Link> {
        let mut links = Vec::new();
        listing.files.retain_mut(|file| {
            if file.skip != Some(Skip::Link) {
                return true;
            }
            let Some(real) = self.real(&file.path) else {
                *file = Listed::skipped(&file.path, Skip::BrokenLink);
                return true;
            };

            if self.is_off_limits(&real) {
                *file = Listed::skipped(&file.path, Skip::Link);
                return true;
            }

            let path = file.path.clone();
            links.push(Link { path, real });
            false
        });

        // A folder comes before what lies in it. Of the ways to one file, the first should have
        // the ending that tells its language.
        links.sort_by_cached_key(|Link { path, real }| {
            let has_other_ending = platform::path_of(path).extension() != real.extension();
            (real.clone(), has_other_ending, path.clone())
        });
        links
    }

    /// Chooses the links that lead to new folders, and returns what the next walk is to cover.
    fn open_links(
        &self,
        links: Vec<Link>,
        followed: &mut Followed,
        listing: &mut Listing,
    ) -> Reach {
        let mut reach = Reach::default();
        let mut last_opened: Option<PathBuf> = None;

        for Link { path, real } in links {
            let is_in_last = last_opened
                .as_ref()
                .is_some_and(|last| real.starts_with(last));
            if is_in_last || followed.taken.contains(&real) {
                listing
                    .files
                    .push(Listed::skipped(&path, Skip::LinkToTaken));
            } else if self.root.starts_with(&real) {
                listing
                    .files
                    .push(Listed::skipped(&path, Skip::LinkAboveRoot));
            } else {
                reach.add(&path);
                followed.links.insert(path);
                last_opened = Some(real);
            }
        }
        reach
    }

    fn add_linked_files(&self, links: Vec<Link>, listing: &mut Listing) {
        // Only a file with the name of some link's target can be that target.
        let names: HashSet<&[u8]> = links
            .iter()
            .map(|link| file_name(platform::bytes_of(&link.real)))
            .collect();
        let mut taken: HashSet<PathBuf> = HashSet::new();
        for file in &listing.files {
            let name = file_name(&file.path);
            if names.contains(name) {
                let folder = self.real(folder_of(&file.path));
                taken.extend(folder.map(|folder| folder.join(platform::path_of(name))));
            }
        }

        for Link { path, real } in &links {
            if taken.insert(real.clone()) {
                listing
                    .files
                    .extend(Listed::of(path, real, Links::Followed));
                // The watch on the link's folder hears nothing of the file.
                listing.folders.push(path.clone());
            } else {
                listing.files.push(Listed::skipped(path, Skip::LinkToTaken));
            }
        }
    }
}
