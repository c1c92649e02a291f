//! Walks a checkout's folders, and reads no file but their ignore rules. One walk serves for all of them
//! and for a few, so the two cannot disagree.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bstr::{BStr, BString, ByteSlice};
use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::git::is_repository;
use super::links::Followed;
use super::root::is_version_control;
use super::{Checkout, Listed, Listing, Reach, Skip, file_name, folder_of, is_within};
use crate::platform::{self, Links};

/// The files of ignore rules that any folder may have.
pub(super) const IGNORE_FILES: [&str; 2] = [".ignore", ".gitignore"];
/// Git's own list of files to ignore, which lies where no walk goes.
pub(super) const GIT_EXCLUDES: &str = ".git/info/exclude";

/// Which files a walk takes. Either way, it leaves out what the `exclude` globs name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Those that the ignore rules allow.
    Unignored,
    /// Those that the `include` globs name, whatever the ignore rules say.
    Included,
    All,
}

impl Checkout {
    /// All that lies within `reach` by the ignore rules and the globs. Of the links on the way, only
    /// those in `followed` are.
    pub(super) fn walk_all(&self, reach: &Reach, followed: &Arc<Followed>) -> Listing {
        let walk = |pass: Pass| self.walk(Walk::new(self, reach, pass, followed.clone()));
        if self.selection.no_ignore {
            return walk(Pass::All);
        }

        let mut listing = walk(Pass::Unignored);
        if !self.include_globs.is_empty() {
            listing.append(walk(Pass::Included));
            listing.files.sort_by(|a, b| a.path.cmp(&b.path));
            listing.files.dedup_by(|a, b| a.path == b.path);
        }
        listing
    }

    /// Whether ignore rules, and nothing else, leave the checkout with no file. `taken` are the
    /// files that it has.
    pub fn is_all_ignored<'p>(&self, mut taken: impl Iterator<Item = &'p BStr>) -> bool {
        let holds_rules = |path: &[u8]| IGNORE_FILES.iter().any(|name| path.ends_with_str(name));
        if !taken.all(|path| holds_rules(path)) {
            return false;
        }

        let walk = Walk::new(self, &Reach::everything(), Pass::All, Arc::default());
        let mut entries = self.walker(&walk).build().flatten();
        entries.any(|entry| {
            let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
            is_file && !holds_rules(platform::bytes_of(entry.path()))
        })
    }

    fn walk(&self, walk: Arc<Walk>) -> Listing {
        let walker = self.walker(&walk);

        // Threads take longer to start than a few paths take to visit.
        if walk.reach.is_everything() {
            walker.build_parallel().run(|| {
                Box::new(|found| {
                    walk.visit(found);
                    WalkState::Continue
                })
            });
        } else {
            for found in walker.build() {
                walk.visit(found);
            }
        }
        std::mem::take(&mut *walk.listing())
    }

    fn walker(&self, walk: &Arc<Walk>) -> WalkBuilder {
        // The rules of the folders above the root count too.
        let heeds_rules =
            walk.pass == Pass::Unignored && self.root.ancestors().all(has_readable_rules);

        let walk = walk.clone();
        let mut walker = WalkBuilder::new(&self.root);
        walker
            .standard_filters(heeds_rules)
            .hidden(false)
            .follow_links(!walk.followed.is_empty())
            .current_dir(&self.root)
            .filter_entry(move |entry| walk.admits(entry));
        walker
    }
}

/// One walk: what it takes, and what it has found. It owns all this, as the walker's threads ask.
struct Walk {
    pass: Pass,
    reach: Reach,
    followed: Arc<Followed>,
    /// How many bytes of a walked path come before its path in the checkout.
    root_length: usize,
    include: Gitignore,
    /// The [`fixed_folder`] of each `include` glob.
    include_folders: Vec<BString>,
    exclude: Gitignore,
    /// Where this program keeps its own files.
    own_folders: Vec<PathBuf>,
    listing: Mutex<Listing>,
}

impl Walk {
    fn new(checkout: &Checkout, reach: &Reach, pass: Pass, followed: Arc<Followed>) -> Arc<Walk> {
        let root = platform::bytes_of(&checkout.root).trim_end_with(|last| last == '/');
        let globs = checkout.include_globs.iter();
        Arc::new(Walk {
            pass,
            reach: reach.clone(),
            followed,
            root_length: root.len() + "/".len(),
            include: checkout.include.clone(),
            include_folders: globs.map(|glob| fixed_folder(glob).into()).collect(),
            exclude: checkout.exclude.clone(),
            own_folders: checkout.selection.own_folders.clone(),
            listing: Mutex::default(),
        })
    }

    /// Whether the walker is to visit a file, or go into a folder.
    fn admits(&self, entry: &DirEntry) -> bool {
        let path = self.in_checkout(entry.path());
        if !self.wants(entry, path) {
            return false;
        }

        if entry.path_is_symlink() && !self.followed.opens(path) {
            self.add_file(Listed::skipped(path, Skip::Link));
            return false;
        }
        if is_folder(entry) && self.reach.covers(path) && self.followed.has_taken(entry.path()) {
            return false;
        }

        // The walker would read the folder's rules as it went in, and never return.
        let is_trap =
            self.pass == Pass::Unignored && is_folder(entry) && !has_readable_rules(entry.path());
        if is_trap && self.reach.covers(path) {
            self.add_file(Listed::skipped(path, Skip::UnreadableFolder));
            self.listing().folders.push(path.into());
        }
        !is_trap
    }

    fn wants(&self, entry: &DirEntry, path: &[u8]) -> bool {
        let is_in_reach = self.reach.covers(path) || self.reach.lies_under(path);
        if !is_in_reach || is_version_control(file_name(path)) {
            return false;
        }

        let is_folder = is_folder(entry);
        let is_own = is_folder && self.own_folders.iter().any(|own| own == entry.path());
        let exclusion = self.exclude.matched(platform::path_of(path), is_folder);
        if is_own || exclusion.is_ignore() {
            return false;
        }

        match self.pass {
            Pass::Unignored | Pass::All => true,
            Pass::Included if is_folder => self.may_hold_included(path),
            Pass::Included => {
                let path = platform::path_of(path);
                let inclusion = self.include.matched_path_or_any_parents(path, is_folder);
                inclusion.is_ignore()
            }
        }
    }

    /// For `build/gen/*.inc`, a walk goes into `build` and `build/gen`, but not `build/obj`.
    fn may_hold_included(&self, folder: &[u8]) -> bool {
        self.include_folders
            .iter()
            .any(|fixed| is_within(fixed, folder) || is_within(folder, fixed))
    }

    fn visit(&self, found: Result<DirEntry, ignore::Error>) {
        match found {
            Ok(entry) if is_folder(&entry) => {
                let path = self.in_checkout(entry.path());
                if self.pass == Pass::Unignored && !path.is_empty() && is_repository(entry.path()) {
                    self.listing().repositories.push(path.into());
                }
                self.listing().folders.push(path.into());
            }
            Ok(entry) => {
                let path = self.in_checkout(entry.path());
                if let Some(file) = Listed::of(path, entry.path(), Links::Skipped) {
                    self.add_file(file);
                }
            }
            Err(error) => {
                if let Some(folder) = unreadable_folder(&error) {
                    let path = self.in_checkout(folder);
                    self.add_file(Listed::skipped(path, Skip::UnreadableFolder));
                } else if let Some(link) = link_to_nowhere(&error) {
                    self.add_file(Listed::skipped(self.in_checkout(link), Skip::Link));
                }
            }
        }
    }

    fn add_file(&self, file: Listed) {
        if self.reach.covers(&file.path) {
            self.listing().files.push(file);
        }
    }

    fn listing(&self) -> MutexGuard<'_, Listing> {
        self.listing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn in_checkout<'p>(&self, walked: &'p Path) -> &'p [u8] {
        let walked = platform::bytes_of(walked);
        walked.get(self.root_length..).unwrap_or_default()
    }
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Reading an ignore file that is a FIFO or a device would never end.
fn has_readable_rules(folder: &Path) -> bool {
    IGNORE_FILES
        .into_iter()
        .chain([GIT_EXCLUDES])
        .filter_map(|name| folder.join(name).metadata().ok())
        .all(|rules| rules.is_file() || rules.is_dir())
}

/// The folder that holds all that a glob can match: `build/gen` for `build/gen/*.inc`, and the root
/// for `*.inc`.
fn fixed_folder(glob: &str) -> &[u8] {
    let is_anchored = glob.trim_end_matches('/').contains('/');
    if !is_anchored {
        return b"";
    }

    let first_wildcard = glob.find(['*', '?', '[', '{', '\\']);
    let fixed = &glob[..first_wildcard.unwrap_or(glob.len())];
    let from_root = fixed.trim_start_matches("./").trim_start_matches('/');
    folder_of(from_root.as_bytes())
}

/// The folder that an error of the walker is about, if it is there and cannot be read.
fn unreadable_folder(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithDepth { err, .. } => unreadable_folder(err),
        ignore::Error::WithPath { path, err } => {
            let has_vanished = err.io_error()?.kind() == std::io::ErrorKind::NotFound;
            (!has_vanished && path.is_dir()).then_some(path)
        }
        _ => None,
    }
}

/// The link that an error of the walker is about, if it is broken or leads round in a circle.
fn link_to_nowhere(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithDepth { err, .. } => link_to_nowhere(err),
        ignore::Error::Loop { child, .. } => Some(child),
        ignore::Error::WithPath { path, .. } => path.is_symlink().then_some(path),
        _ => None,
    }
}
