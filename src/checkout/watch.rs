//! Hears of changes. An event only says where to look: what is true there is for a sweep to find out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::BString;
use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::root::VERSION_CONTROL;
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
}

/// Git's own list of files to ignore, which lies where no walk goes.
const GIT_EXCLUDES: &str = ".git/info";

impl Watcher {
    pub fn new(root: &Path, report: impl Fn(Change) + Send + 'static) -> Result<Watcher, WatchError> {
        let base = root.to_owned();
        let handle = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => {
                let paths = event.paths.iter().filter_map(|path| path.strip_prefix(&base).ok());
                paths.filter_map(|path| change(platform::bytes_of(path), event.kind)).for_each(&report);
            }
            _ => report(Change::Overflow),
        };
        // Without the mask, our own reads would raise events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handle, config).map_err(WatchError)?;
        let mode = if platform::WATCHES_EACH_FOLDER { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        watcher.watch(root, mode).map_err(WatchError)?;
        let _ = watcher.watch(&root.join(GIT_EXCLUDES), RecursiveMode::NonRecursive);
        Ok(Watcher { root: root.to_owned(), watcher, watched: BTreeSet::from([BString::default()]) })
    }

    /// Watches the folders that are new. Files can appear in one before its watch does, so they are added to `again`.
    pub fn follow(&mut self, folders: Vec<BString>, again: &mut Reach) -> Result<(), WatchError> {
        for folder in folders.into_iter().filter(|_| platform::WATCHES_EACH_FOLDER) {
            if self.watched.contains(&folder) {
                continue;
            }
            match self.watcher.watch(&self.root.join(platform::path_of(&folder)), RecursiveMode::NonRecursive) {
                Ok(()) => {
                    again.add(&folder);
                    self.watched.insert(folder);
                }
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return Err(WatchError(error)),
                // It has gone or cannot be read, and its parent's watch will tell when that changes.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Drops the watches on and below a path.
    pub fn forget(&mut self, path: &BString) {
        let below = self.watched.range(path.clone()..).take_while(|folder| folder.starts_with(path));
        for folder in
            below.filter(|folder| super::is_within(folder, path) && !folder.is_empty()).cloned().collect::<Vec<_>>()
        {
            let _ = self.watcher.unwatch(&self.root.join(platform::path_of(&folder)));
            self.watched.remove(&folder);
        }
    }
}

fn change(path: &[u8], kind: EventKind) -> Option<Change> {
    let is_structural = matches!(
        kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))
    );
    let is_version_control = |name: &[u8]| VERSION_CONTROL.iter().any(|known| known.as_bytes() == name);
    Some(match file_name(path) {
        _ if path.is_empty() && is_structural => Change::Overflow,
        _ if path == SETTINGS_FILE.as_bytes() => Change::At(BString::default()),
        b"exclude" if folder_of(path) == GIT_EXCLUDES.as_bytes() => Change::At(BString::default()),
        b".gitignore" | b".ignore" => Change::At(folder_of(path).into()),
        name if is_version_control(name) && is_structural => Change::At(folder_of(path).into()),
        _ if path.split(|&byte| byte == b'/').any(is_version_control) => return None,
        _ if is_structural => Change::Replaced(path.into()),
        _ => Change::At(path.into()),
    })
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
