//! The folders that are indexed beside a checkout: its build's, and those that the user adds.
//! Each has a cache of its own, and checkouts share that of an added root.

use std::path::Path;

use hashbrown::HashSet;

use super::{Cache, Snapshot, update};
use crate::build::Configuration;
use crate::checkout::{Checkout, Listed, Reach, file_name};
use crate::lang::Language;
use crate::platform::{self, Urgency};

/// Whether a root's cache is compared with the disk.
#[derive(Clone, Copy)]
pub enum Upkeep {
    Refresh(Urgency),
    /// Only one that is missing, or not whole, is made.
    Trust,
    /// What is there is taken, and nothing is made.
    Peek,
}

/// What a checkout's other roots are found and stored by.
pub struct Roots<'r> {
    pub checkout: &'r Checkout,
    pub cache: &'r Cache,
    pub configuration: &'r Configuration,
    pub upkeep: Upkeep,
    pub checks_every_byte: bool,
}

impl Roots<'_> {
    /// Their files, less those that `own`, the checkout's index, has already.
    pub fn snapshot(&self, own: &Snapshot) -> Snapshot {
        let mut all = Snapshot::default();
        if let Some(folder) = self.configuration.folder_to_index() {
            all.append(&self.of_build(&folder, own));
        }
        for root in self.checkout.added_roots() {
            all.append(&self.of_added(root).unwrap_or_default());
        }
        all
    }

    /// Of a build's folder, only C and C++ are taken.
    fn of_build(&self, folder: &Path, own: &Snapshot) -> Snapshot {
        let list = || {
            let mut files = self.checkout.list_build(folder);
            files.retain(|file| Language::of(file_name(&file.path), b"").is_c_family());

            if folder.starts_with(&self.checkout.root) {
                let known: HashSet<&[u8]> = own.all_files().map(|file| &**file.path()).collect();
                files.retain(|file| !known.contains(file.path.as_slice()));
            }
            files
        };
        self.kept_up(self.checkout, &self.cache.of_build(folder), list)
    }

    fn of_added(&self, root: &Path) -> Option<Snapshot> {
        let added = self.checkout.open_added(root).ok()?;
        let list = || {
            let mut files = added.list(&Reach::everything()).files;
            for file in &mut files {
                file.path = platform::bytes_of(&added.absolute(&file.path)).to_owned();
            }
            files
        };
        let mut snapshot = self.kept_up(&added, &self.cache.of_added(root), list);

        // A folder of sibling checkouts holds this one too, and maybe its build.
        let known = [
            Some(self.checkout.root.clone()),
            self.configuration.folder_to_index(),
        ];
        for folder in known
            .iter()
            .flatten()
            .filter(|folder| folder.starts_with(root))
        {
            snapshot.bury_folder(platform::bytes_of(folder));
        }
        Some(snapshot)
    }

    fn kept_up(
        &self,
        reader: &Checkout,
        cache: &Cache,
        list: impl FnOnce() -> Vec<Listed>,
    ) -> Snapshot {
        let stored = cache.load(reader);
        let urgency = match self.upkeep {
            Upkeep::Refresh(urgency) => urgency,
            Upkeep::Trust if !stored.is_whole => Urgency::Awaited,
            Upkeep::Trust | Upkeep::Peek => return stored.snapshot,
        };

        if self.checks_every_byte {
            stored.snapshot.verify();
        }
        let reach = Reach::everything();
        update(
            reader,
            Some(cache),
            &stored,
            &reach,
            list(),
            urgency,
            &mut |_, _| {},
        )
        .snapshot
    }
}
