//! Hears of changes, and reads no file. An event only says where to look: what is true there is for
//! a sweep to find out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};

use super::root::is_version_control;
use super::walk::{GIT_EXCLUDES, IGNORE_FILES};
use super::{Reach, SETTINGS_FILE, file_name, folder_of, is_within, joined};
use crate::platform::{self, FolderIdentity, Links};

/// Git's list of the files that it tracks.
const GIT_INDEX: &str = ".git/index";

/// One of these comes and goes with each commit, reset and switch of branches.
const GIT_HEAD: [&str; 2] = [".git/HEAD", ".git/HEAD.lock"];

pub enum Change {
    At(BString),
    /// A folder or file came or went here, so a watch on that path no longer watches what is there
    /// now.
    Replaced(BString),
    /// Events were lost, or the root itself was replaced.
    Overflow,
}

pub struct Watcher {
    root: PathBuf,
    watcher: RecommendedWatcher,
    watched: BTreeSet<BString>,
    root_identity: Option<FolderIdentity>,
}

impl Watcher {
    /// Watches for commits in Git's own folder, where that lies outside the checkout.
    pub fn of_head(
        git_folder: &Path,
        report: impl Fn(Change) + Send + 'static,
    ) -> Result<Watcher, WatchError> {
        Watcher::new(git_folder, Links::Skipped, move |change| {
            if let Change::At(name) | Change::Replaced(name) = change
                && let Some(head) = GIT_HEAD
                    .iter()
                    .find(|head| file_name(head.as_bytes()) == name)
            {
                report(Change::At((*head).into()));
            }
        })
    }

    /// Watches the root. Where that does not cover the tree, [`Self::follow`] adds the rest.
    pub fn new(
        root: &Path,
        links: Links,
        report: impl Fn(Change) + Send + 'static,
    ) -> Result<Watcher, WatchError> {
        let own_root = root.to_owned();
        let handle = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => report_event(&own_root, &event, &report),
            Ok(_) => report(Change::Overflow),
            Err(error) => report_error(&own_root, &error, &report),
        };

        // Without the mask, our own reads would raise events.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(links == Links::Followed);
        let mut watcher = RecommendedWatcher::new(handle, config).map_err(WatchError)?;

        let mode = if platform::WATCHES_EACH_FOLDER {
            RecursiveMode::NonRecursive
        } else {
            RecursiveMode::Recursive
        };
        watcher.watch(root, mode).map_err(WatchError)?;

        Ok(Watcher {
            root: root.to_owned(),
            watcher,
            watched: BTreeSet::from([BString::default()]),
            root_identity: FolderIdentity::of(root),
        })
    }

    /// Whether the root's path now leads to another folder. No event tells of that if a folder
    /// above it was renamed.
    pub fn is_astray(&self) -> bool {
        FolderIdentity::of(&self.root) != self.root_identity
    }

    /// Watches the folders that are new. Files can appear in one before its watch does, so they are
    /// added to `again`.
    pub fn follow(&mut self, folders: Vec<BString>, again: &mut Reach) -> Result<(), WatchError> {
        if !platform::WATCHES_EACH_FOLDER {
            return Ok(());
        }

        for folder in folders {
            let watches_before = self.watched.len();
            for own in self.folders_of_git(&folder) {
                self.add_watch(&own)?;
            }
            self.add_watch(&folder)?;

            if self.watched.len() > watches_before {
                again.add(&folder);
            }
        }
        Ok(())
    }

    /// Drops the watches on and below a path. That on the root stays.
    pub fn forget(&mut self, path: &BString) {
        // `a-b` sorts between `a` and `a/b`, so the run that starts alike has others in it too.
        let below: Vec<BString> = self
            .watched
            .range(path.clone()..)
            .take_while(|folder| folder.starts_with(path))
            .filter(|folder| is_within(folder, path) && !folder.is_empty())
            .cloned()
            .collect();

        for folder in below {
            let _ = self.watcher.unwatch(&self.absolute(&folder));
            self.watched.remove(&folder);
        }
    }

    fn add_watch(&mut self, folder: &BString) -> Result<(), WatchError> {
        if self.watched.contains(folder) {
            return Ok(());
        }

        let absolute = self.absolute(folder);
        match self.watcher.watch(&absolute, RecursiveMode::NonRecursive) {
            Ok(()) => {
                self.watched.insert(folder.clone());
                Ok(())
            }
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => Err(WatchError(error)),
            // It has gone or cannot be read, and its parent's watch will tell when that changes.
            Err(_) => Ok(()),
        }
    }

    /// For a repository, the folders that hold its [`GIT_INDEX`] and its [`GIT_EXCLUDES`].
    fn folders_of_git(&self, folder: &[u8]) -> Vec<BString> {
        [GIT_INDEX, GIT_EXCLUDES]
            .into_iter()
            .map(|file| BString::from(&*joined(folder, folder_of(file.as_bytes()))))
            .take_while(|own| self.absolute(own).is_dir())
            .collect()
    }

    fn absolute(&self, path: &[u8]) -> PathBuf {
        self.root.join(platform::path_of(path))
    }
}

/// What happened at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Happening {
    CameOrWent,
    Changed,
}

/// An error about some paths, such as a file that kqueue may not open, loses no event about any
/// other. A new watcher would only meet it again.
fn report_error(root: &Path, error: &notify::Error, report: &impl Fn(Change)) {
    if error.paths.is_empty() || matches!(error.kind, ErrorKind::MaxFilesWatch) {
        return report(Change::Overflow);
    }

    for path in error
        .paths
        .iter()
        .filter_map(|path| path.strip_prefix(root).ok())
    {
        report(Change::At(platform::bytes_of(path).into()));
    }
}

/// Reports what an event means for each of its paths, and for the files that are ruled from there.
fn report_event(root: &Path, event: &Event, report: &impl Fn(Change)) {
    let happening = match event.kind {
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            Happening::CameOrWent
        }
        _ => Happening::Changed,
    };

    for path in &event.paths {
        let Ok(path) = path.strip_prefix(root) else {
            continue;
        };
        let path = platform::bytes_of(path);

        // Git writes many files of its own, and only its head and those with rules matter.
        let ruled = folder_ruled_from(path, happening);
        let is_head = GIT_HEAD.iter().any(|head| path == head.as_bytes());
        if ruled.is_none() && !is_head && path.split_str("/").any(is_version_control) {
            continue;
        }

        report(match happening {
            Happening::CameOrWent if path.is_empty() => Change::Overflow,
            Happening::CameOrWent => Change::Replaced(path.into()),
            Happening::Changed => Change::At(path.into()),
        });
        if let Some(folder) = ruled {
            report(Change::At(folder.into()));
        }
    }
}

/// The folder whose ignore rules or settings may now be others: `lib` for `lib/.gitignore`.
fn folder_ruled_from(path: &[u8], happening: Happening) -> Option<&[u8]> {
    let name = file_name(path);
    let holds_rules = IGNORE_FILES.iter().any(|known| known.as_bytes() == name);
    if holds_rules || path == SETTINGS_FILE.as_bytes() {
        return Some(folder_of(path));
    }
    let repository_with = |file: &str| folder_before(path, file.as_bytes());
    if let Some(repository) = repository_with(GIT_EXCLUDES).or(repository_with(GIT_INDEX)) {
        return Some(repository);
    }

    // A `.gitignore` counts only in a repository, and the excludes come and go with their folder.
    if happening != Happening::CameOrWent {
        return None;
    }
    if is_version_control(name) {
        return Some(folder_of(path));
    }
    folder_before(path, folder_of(GIT_EXCLUDES.as_bytes()))
}

/// The `folder` of `folder/rest`.
fn folder_before<'p>(path: &'p [u8], rest: &[u8]) -> Option<&'p [u8]> {
    let before = path.strip_suffix(rest)?;
    if before.is_empty() {
        return Some(before);
    }
    before.strip_suffix(b"/")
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

/// Linux's own watcher raises no such errors, so no test through the binary can.
#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::io;

    use super::*;

    fn changes(error: notify::Error) -> Vec<Change> {
        let changes = RefCell::new(Vec::new());
        let report = |change| changes.borrow_mut().push(change);
        report_error(Path::new("/project"), &error, &report);
        changes.into_inner()
    }

    #[test]
    fn only_an_error_about_no_path_restarts_the_watcher() {
        let denied = || notify::Error::io(io::ErrorKind::PermissionDenied.into());

        let of_file = changes(denied().add_path("/project/lib/closed.c".into()));
        assert!(matches!(&of_file[..], [Change::At(path)] if path == "lib/closed.c"));
        assert!(matches!(changes(denied())[..], [Change::Overflow]));
    }
}
