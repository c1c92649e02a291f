//! The disk: where a checkout starts, which files it has, and when they change.
//!
//! Nothing here knows of the index, and nothing here writes into a checkout.

mod despite_rules;
mod git;
mod links;
mod listing;
mod overlay;
mod reach;
mod read;
mod root;
mod settings;
mod uncommitted;
mod walk;
mod watch;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use bstr::BString;
pub use git::{Blame, Blamed, Branches, Commit, Log, Node, NodeKind, ObjectId, Repository};
use ignore::gitignore::Gitignore;
pub use listing::{Listed, Listing};
pub use overlay::{Edits, Overlay};
pub use reach::{Reach, folders_above};
pub use read::{Skip, Stamp, read_document, read_text, text_from};
pub use root::{find_root, is_too_broad};
pub use settings::{SETTINGS_FILE, Selection, globs};
pub use watch::{Change, WatchError, Watcher};

use crate::lang::Conventions;
use crate::platform::{self, Links};

#[derive(Clone)]
pub struct Checkout {
    /// Absolute, with no links in it. Every other path is relative to it, with `/` between its
    /// parts.
    pub root: PathBuf,
    pub conventions: Arc<Conventions>,
    /// The folder whose twins rank first.
    pub prefer: Option<String>,
    pub links: Links,
    /// What stands in place of the disk, in a revision or under a patch.
    pub overlay: Option<Overlay>,
    selection: Selection,
    tracked: Arc<git::Tracked>,
    /// Once it has been found.
    repository: Arc<Mutex<Option<Arc<Repository>>>>,
    settings_text: String,
    include: Gitignore,
    exclude: Gitignore,
    /// The globs of `include`, as written.
    include_globs: Vec<String>,
}

impl Checkout {
    pub fn open(root: &Path, selection: &Selection) -> Result<Checkout> {
        let root = root
            .canonicalize()
            .with_context(|| format!("cannot open {}", root.display()))?;
        anyhow::ensure!(root.is_dir(), "{} is not a folder", root.display());

        // The globs of the command line add to those of the checkout's own settings.
        let own = settings::load(&root)?;
        let include_globs = [&own.include[..], &selection.include].concat();
        let exclude_globs = [&own.exclude[..], &selection.exclude].concat();

        let links = if selection.follow || own.follow {
            Links::Followed
        } else {
            Links::Skipped
        };

        Ok(Checkout {
            links,
            overlay: None,
            tracked: Arc::default(),
            repository: Arc::default(),
            include: globs(&include_globs)?,
            exclude: globs(&exclude_globs)?,
            include_globs,

            conventions: Arc::new(Conventions::with(own.conventions)),
            prefer: own.prefer,
            settings_text: own.text,
            selection: selection.clone(),
            root,
        })
    }

    /// The same checkout with its settings as they are now, if they have changed.
    pub fn reopen(&self) -> Result<Option<Checkout>> {
        if settings::load(&self.root)?.text == self.settings_text {
            return Ok(None);
        }
        Checkout::open(&self.root, &self.selection).map(Some)
    }

    pub fn can_open(&self, path: &[u8]) -> bool {
        platform::open_regular(&self.absolute(path), self.links).is_ok()
    }

    /// That of the root's own folder.
    pub fn name(&self) -> Cow<'_, str> {
        self.root.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn named_build(&self) -> Option<&Path> {
        self.selection.build.as_deref()
    }

    /// The roots that the user adds. What lies in the checkout is the checkout's to take or leave.
    pub fn added_roots(&self) -> impl Iterator<Item = &Path> {
        let all = self.selection.added_roots.iter().map(PathBuf::as_path);
        all.filter(|added| !added.starts_with(&self.root))
    }

    /// An added root, opened in the same way whichever checkout asks.
    pub fn open_added(&self, root: &Path) -> Result<Checkout> {
        let selection = Selection {
            own_folders: self.selection.own_folders.clone(),
            ..Selection::default()
        };
        Checkout::open(root, &selection)
    }

    /// What a file or a folder goes by: its path from the root, or outside the checkout its whole path.
    pub fn path_for(&self, absolute: &Path) -> BString {
        let inside = absolute.strip_prefix(&self.root);
        platform::bytes_of(inside.unwrap_or(absolute)).to_owned()
    }

    /// What the file that a path leads to goes by, unless the `exclude` globs name it.
    pub fn real_file(&self, path: &[u8]) -> Option<BString> {
        if let Some(is_there) = self.is_in_overlay(path) {
            return is_there.then(|| path.into());
        }

        let absolute = self.absolute(path);
        let real = absolute.is_file().then(|| absolute.canonicalize().ok())??;
        (!self.excludes(&real)).then(|| self.path_for(&real))
    }

    /// The files in a folder, whatever the index takes of it, in the order of their names.
    pub fn files_directly_in(&self, folder: &[u8]) -> Vec<BString> {
        let entries = self
            .absolute(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten();
        let files = entries
            .map(|entry| entry.path())
            .filter(|path| path.is_file());

        let mut paths: Vec<BString> = files.map(|path| self.path_for(&path)).collect();
        paths.sort();
        paths
    }

    /// Whether a folder on the way to a file is a link that is not to be followed.
    pub fn is_behind_link(&self, path: &[u8]) -> bool {
        let mut folders = folders_above(path).filter(|folder| !folder.is_empty());
        self.links == Links::Skipped && folders.any(|folder| self.absolute(folder).is_symlink())
    }

    pub fn absolute(&self, path: &[u8]) -> PathBuf {
        self.root.join(platform::path_of(path))
    }
}

/// Whether a file lies outside the checkout.
pub fn is_outside(path: &[u8]) -> bool {
    path.starts_with(b"/")
}

/// Whether a path is relative, and only leads down.
pub fn is_plain_path(path: &[u8]) -> bool {
    path.split(|&byte| byte == b'/')
        .all(|part| !matches!(part, b"" | b"." | b".."))
}

/// The last part of a path.
pub fn file_name(path: &[u8]) -> &[u8] {
    match memchr::memrchr(b'/', path) {
        Some(slash) => &path[slash + 1..],
        None => path,
    }
}

/// A path without its last part. The root is the empty path.
pub fn folder_of(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).unwrap_or(0)]
}

/// The deepest folder that holds two files.
pub fn shared_folder<'p>(one: &'p [u8], other: &[u8]) -> &'p [u8] {
    let length = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    folder_of(&one[..length])
}

/// `folder/rest`, where the folder may be the root.
pub fn joined<'p>(folder: &[u8], rest: &'p [u8]) -> Cow<'p, [u8]> {
    if folder.is_empty() {
        rest.into()
    } else {
        [folder, rest].join(&b'/').into()
    }
}

/// Whether a path is the folder, or lies in it.
pub fn is_within(path: &[u8], folder: &[u8]) -> bool {
    let Some(rest) = path.strip_prefix(folder) else {
        return false;
    };
    folder.is_empty() || rest.is_empty() || rest.starts_with(b"/")
}
