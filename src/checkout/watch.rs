//! Hears of changes. An event only says where to look: what is true there is for a sweep to find out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};

use super::root::VERSION_CONTROL;
use super::walk::GIT_EXCLUDES;
use super::{Reach, SETTINGS_FILE, file_name, folder_of};
use crate::platform;

pub enum Change {
    At(BString),
    /// A folder or file came or went here, so a watch on that path no longer watches what is there now.
    Replaced(BString),
    /// Events were lost, or the root itself was replaced.
    Overflow,
}

pub struct Watcher {
    root: PathBuf,
    watcher: RecommendedWatcher,
    watched: BTreeSet<BString>,
    root_identity: Option<(u64, u64)>,
}

impl Watcher {
    pub fn new(
        root: &Path,
        report: impl Fn(Change) + Send + 'static,
    ) -> Result<Watcher, WatchError> {
        let base = root.to_owned();
        let handle = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => {
                let paths = event
                    .paths
                    .iter()
                    .filter_map(|path| path.strip_prefix(&base).ok());
                paths
                    .flat_map(|path| changes(platform::bytes_of(path), event.kind))
                    .flatten()
                    .for_each(&report);
            }
            _ => report(Change::Overflow),
        };
        // Without the mask, our own reads would raise events.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handle, config).map_err(WatchError)?;
        let mode = if platform::WATCHES_EACH_FOLDER {
            RecursiveMode::NonRecursive
        } else {
            RecursiveMode::Recursive
        };
        watcher.watch(root, mode).map_err(WatchError)?;
        let (watched, root_identity) = (
            BTreeSet::from([BString::default()]),
            platform::folder_identity(root),
        );
        Ok(Watcher {
            root: root.to_owned(),
            watcher,
            watched,
            root_identity,
        })
    }

    /// Whether the root's path now leads to another folder. No event tells of that if a folder above it was renamed.
    pub fn is_astray(&self) -> bool {
        platform::folder_identity(&self.root) != self.root_identity
    }

    /// Watches the folders that are new. Files can appear in one before its watch does, so they are added to `again`.
    pub fn follow(&mut self, folders: Vec<BString>, again: &mut Reach) -> Result<(), WatchError> {
        for folder in folders
            .into_iter()
            .filter(|_| platform::WATCHES_EACH_FOLDER)
        {
            for path in self
                .way_to_excludes(&folder)
                .into_iter()
                .chain([folder.clone()])
            {
                if self.watched.contains(&path) {
                    continue;
                }
                match self.watcher.watch(
                    &self.root.join(platform::path_of(&path)),
                    RecursiveMode::NonRecursive,
                ) {
                    Ok(()) => {
                        again.add(&folder);
                        self.watched.insert(path);
                    }
                    Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                        return Err(WatchError(error));
                    }
                    // It has gone or cannot be read, and its parent's watch will tell when that changes.
                    Err(_) => {}
                }
            }
        }
        Ok(())
    }

    /// For a repository, the folder that holds its [`GIT_EXCLUDES`], or else the one in which that folder would appear.
    fn way_to_excludes(&self, folder: &[u8]) -> Option<BString> {
        let within = |rest: &[u8]| -> Option<BString> {
            let path = if folder.is_empty() {
                rest.into()
            } else {
                BString::from([folder, rest].join(&b'/'))
            };
            self.root
                .join(platform::path_of(&path))
                .is_dir()
                .then_some(path)
        };
        let info = folder_of(GIT_EXCLUDES.as_bytes());
        within(folder_of(info)).map(|git| within(info).unwrap_or(git))
    }

    /// Drops the watches on and below a path.
    pub fn forget(&mut self, path: &BString) {
        let below = self
            .watched
            .range(path.clone()..)
            .take_while(|folder| folder.starts_with(path));
        for folder in below
            .filter(|folder| super::is_within(folder, path) && !folder.is_empty())
            .cloned()
            .collect::<Vec<_>>()
        {
            let _ = self
                .watcher
                .unwatch(&self.root.join(platform::path_of(&folder)));
            self.watched.remove(&folder);
        }
    }
}

/// What an event means for the path itself, and for the files whose ignore rules or settings lie at it.
fn changes(path: &[u8], kind: EventKind) -> [Option<Change>; 2] {
    let is_structural = matches!(
        kind,
        EventKind::Create(_)
            | EventKind::Remove(_)
            | EventKind::Modify(notify::event::ModifyKind::Name(_))
    );
    let is_version_control =
        |name: &[u8]| VERSION_CONTROL.iter().any(|known| known.as_bytes() == name);
    let repository_of = |rest: &[u8]| {
        let before = path.strip_suffix(rest)?;
        if before.is_empty() {
            Some(before)
        } else {
            before.strip_suffix(b"/")
        }
    };
    let ruled = match file_name(path) {
        _ if path == SETTINGS_FILE.as_bytes() => Some(&b""[..]),
        b".gitignore" | b".ignore" => Some(folder_of(path)),
        name if is_version_control(name) => is_structural.then(|| folder_of(path)),
        _ => repository_of(GIT_EXCLUDES.as_bytes()).or_else(|| {
            repository_of(folder_of(GIT_EXCLUDES.as_bytes())).filter(|_| is_structural)
        }),
    };
    let own = match () {
        () if path.is_empty() && is_structural => Some(Change::Overflow),
        () if ruled.is_none() && path.split_str("/").any(is_version_control) => None,
        () if is_structural => Some(Change::Replaced(path.into())),
        () => Some(Change::At(path.into())),
    };
    [own, ruled.map(|folder| Change::At(folder.into()))]
}

pub struct WatchError(notify::Error);

impl WatchError {
    /// Whether trying again would only meet the same limit.
    pub fn is_limit(&self) -> bool {
        matches!(self.0.kind, ErrorKind::MaxFilesWatch)
    }
}

impl std::fmt::Display for WatchError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.is_limit() {
            formatter.write_str("the system's limit on watches is reached")
        } else {
            write!(formatter, "cannot watch: {}", self.0)
        }
    }
}
