//! Keeps up what an explorer has beside its checkout's own files: the build, and the other roots.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::BString;

use super::{Freshness, Indexed, Live, Message, Warning};
use crate::build::Configuration;
use crate::checkout::{Change, Checkout, Watcher, file_name};
use crate::index::{Roots, Snapshot, Upkeep};
use crate::platform::{Links, Urgency};

pub(super) struct Beside {
    configuration: Arc<Configuration>,
    /// The files of the other roots.
    pub snapshot: Snapshot,
    /// The configuration's files, once they have been read.
    pub files: Vec<BString>,
    pub has_met_damage: bool,
    /// A file of the build has changed since it was last looked for.
    pub is_due: bool,
    watchers: Vec<(PathBuf, Watcher)>,
}

impl Beside {
    pub fn new(checkout: &Arc<Checkout>) -> Beside {
        Beside {
            configuration: Arc::new(Configuration::find(checkout)),
            snapshot: Snapshot::default(),
            files: Vec::new(),
            has_met_damage: false,
            is_due: false,
            watchers: Vec::new(),
        }
    }
}

impl Live {
    pub(super) fn roots(&self, upkeep: Upkeep) -> Roots<'_> {
        Roots {
            checkout: &self.checkout,
            cache: &self.cache,
            configuration: &self.beside.configuration,
            upkeep,
            checks_every_byte: self.beside.has_met_damage,
        }
    }

    pub(super) fn with_other_roots(&self, own: &Snapshot) -> Indexed {
        let mut snapshot = own.clone();
        snapshot.append(&self.beside.snapshot);

        Indexed {
            checkout: self.checkout.clone(),
            configuration: self.beside.configuration.clone(),
            snapshot,
            is_kept_up: self.refresh,
        }
    }

    /// Looks for the build again, and tells of any change. The other roots get the upkeep that is
    /// asked for, and are refreshed whenever the build is another.
    pub(super) fn keep_up_beside(&mut self, upkeep: Option<Upkeep>) {
        self.beside.is_due = false;
        self.watch_build();
        let found = Configuration::find(&self.checkout);
        let is_new_build = !found.is_same(&self.beside.configuration);
        if is_new_build {
            self.beside.configuration = Arc::new(found);
        }

        let mut has_changed = is_new_build;
        let upkeep = upkeep.or(is_new_build.then_some(Upkeep::Refresh(Urgency::Background)));
        if let Some(upkeep) = upkeep {
            let snapshot = self.roots(upkeep).snapshot(&self.index.snapshot);
            has_changed |= !snapshot.is_same(&self.beside.snapshot) || self.beside.has_met_damage;
            self.beside.snapshot = snapshot;
            self.beside.has_met_damage = false;
        }

        let files = self.beside.configuration.files();
        let warning = self
            .beside
            .configuration
            .complaint()
            .map(|cause| Warning { cause, state: None });
        if has_changed || files != self.beside.files || warning != self.warnings.build {
            self.beside.files = files;
            self.warnings.build = warning;
            self.tell(
                has_changed.then_some(&self.index.snapshot),
                Freshness::Fresh,
            );
        }
    }

    /// A build's folder is mostly ignored, or lies elsewhere, so no other watch hears of it.
    fn watch_build(&mut self) {
        let mut folders = self.beside.configuration.folders_to_watch();
        folders.retain(|_| self.refresh);

        let watchers = &mut self.beside.watchers;
        watchers.retain(|(folder, watcher)| folders.contains(folder) && !watcher.is_astray());
        folders.retain(|folder| watchers.iter().all(|(watched, _)| watched != folder));

        for folder in folders {
            let (checkout, changes) = (self.checkout.clone(), self.changes.clone());
            let forward = move |change: Change| {
                let matters = match &change {
                    Change::At(path) | Change::Replaced(path) => {
                        Configuration::is_read_from(&checkout, file_name(path))
                    }
                    Change::Overflow => true,
                };
                if matters {
                    let _ = changes.send(Message::Build);
                }
            };
            let watcher = Watcher::new(&folder, Links::Followed, forward);
            watchers.extend(watcher.ok().map(|watcher| (folder, watcher)));
        }
    }
}
