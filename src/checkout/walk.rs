//! Lists a checkout's files. One walk serves for all of them and for a few, so the two cannot disagree.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

use bstr::{BStr, BString, ByteSlice};
use hashbrown::HashSet;
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::root::VERSION_CONTROL;
use super::{Checkout, Skip, Stamp, folder_of, is_within};
use crate::platform;

/// Git's own list of files to ignore, which lies where no walk goes.
pub(super) const GIT_EXCLUDES: &str = ".git/info/exclude";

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
    pub folders: Vec<BString>,
}

/// The part of a checkout that a sweep looks at.
#[derive(Clone, Default)]
pub struct Reach {
    /// Files and folders. The empty path is the whole checkout.
    paths: HashSet<BString>,
    /// The folders on the way to them.
    above: HashSet<BString>,
}

fn with_folders(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(path), |path| {
        (!path.is_empty()).then(|| folder_of(path))
    })
}

impl Reach {
    pub fn everything() -> Reach {
        let mut reach = Reach::default();
        reach.add(b"");
        reach
    }

    pub fn add(&mut self, path: &[u8]) {
        self.paths.insert(path.into());
        self.above
            .extend(with_folders(path).skip(1).map(BString::from));
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn is_everything(&self) -> bool {
        self.paths.contains(b"".as_bstr())
    }

    pub fn covers(&self, path: &[u8]) -> bool {
        self.is_everything()
            || self.paths.contains(path.as_bstr())
            || with_folders(path).any(|path| self.paths.contains(path.as_bstr()))
    }
}

impl Checkout {
    pub fn list(&self, reach: &Reach) -> Listing {
        let mut listing = self.walk(reach, false);
        if !self.include_globs.is_empty() && !self.selection.no_ignore {
            let included = self.walk(reach, true);
            listing.folders.extend(included.folders);
            listing.files.extend(included.files);
            listing.files.sort_by(|a, b| a.path.cmp(&b.path));
            listing.files.dedup_by(|a, b| a.path == b.path);
        }
        listing
    }

    /// Whether ignore rules, and nothing else, leave the checkout with no file. `taken` are the files that it has.
    pub fn is_all_ignored<'p>(&self, mut taken: impl Iterator<Item = &'p BStr>) -> bool {
        let is_rule = |path: &[u8]| path.ends_with(b".gitignore") || path.ends_with(b".ignore");
        let is_other_file = |entry: DirEntry| {
            entry.file_type().is_some_and(|kind| kind.is_file())
                && !is_rule(platform::bytes_of(entry.path()))
        };
        taken.all(|path| is_rule(path)) && {
            let (filter, skipped) = (self.filter(&Reach::everything(), false), self.root_length());
            WalkBuilder::new(&self.root)
                .standard_filters(false)
                .filter_entry(move |entry| {
                    filter(
                        entry,
                        platform::bytes_of(entry.path())
                            .get(skipped..)
                            .unwrap_or_default(),
                    )
                })
                .build()
                .flatten()
                .any(is_other_file)
        }
    }

    /// How many bytes of a walked path come before its path in the checkout.
    fn root_length(&self) -> usize {
        platform::bytes_of(&self.root)
            .trim_end_with(|last| last == '/')
            .len()
            + 1
    }

    /// Walks what the ignore files allow, or else, paying them no heed, what the `include` globs name.
    fn walk(&self, reach: &Reach, included: bool) -> Listing {
        let skipped = self.root_length();
        let relative = move |path: &Path| -> BString {
            platform::bytes_of(path)
                .get(skipped..)
                .unwrap_or_default()
                .into()
        };
        let filter = self.filter(reach, included);
        let mut builder = WalkBuilder::new(&self.root);
        let heeds_rules = !included && !self.selection.no_ignore;
        builder
            .standard_filters(heeds_rules && self.root.ancestors().all(has_readable_rules))
            .hidden(false)
            .current_dir(&self.root);
        let listing = Arc::new(Mutex::new(Listing::default()));
        let (refused, reached) = (listing.clone(), reach.clone());
        builder.filter_entry(move |entry| {
            let path = platform::bytes_of(entry.path())
                .get(skipped..)
                .unwrap_or_default();
            let is_taken = filter(entry, path);
            let is_trap = is_taken
                && heeds_rules
                && entry.file_type().is_some_and(|kind| kind.is_dir())
                && !has_readable_rules(entry.path());
            if let Some(mut listing) = (is_trap && reached.covers(path))
                .then(|| refused.lock().ok())
                .flatten()
            {
                listing
                    .files
                    .push(Listed::skipped(path.into(), Skip::UnreadableFolder));
                listing.folders.push(path.into());
            }
            is_taken && !is_trap
        });

        let visit = |found: Result<DirEntry, ignore::Error>| {
            let (file, folder) = match found {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    (None, Some(relative(entry.path())))
                }
                Ok(entry) => (listed(relative(entry.path()), &entry), None),
                Err(error) => (
                    unreadable_folder(&error)
                        .map(|path| Listed::skipped(relative(path), Skip::UnreadableFolder)),
                    None,
                ),
            };
            let mut listing = listing
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner);
            listing
                .files
                .extend(file.filter(|file| reach.covers(&file.path)));
            listing.folders.extend(folder);
            WalkState::Continue
        };
        if reach.is_everything() {
            builder.build_parallel().run(|| Box::new(visit));
        } else {
            builder.build().for_each(|found| _ = visit(found));
        }
        listing
            .lock()
            .map(|mut listing| std::mem::take(&mut *listing))
            .unwrap_or_default()
    }

    fn filter(
        &self,
        reach: &Reach,
        included: bool,
    ) -> impl Fn(&DirEntry, &[u8]) -> bool + Send + Sync + 'static {
        let (reach, include, exclude) = (
            Arc::new(reach.clone()),
            self.include.clone(),
            self.exclude.clone(),
        );
        let own_folders = self.selection.own_folders.clone();
        let stems: Vec<BString> = self
            .include_globs
            .iter()
            .map(|glob| fixed_folder(glob).into())
            .collect();
        move |entry, path| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_wanted = || match is_folder {
                true => stems
                    .iter()
                    .any(|stem| is_within(stem, path) || is_within(path, stem)),
                false => include
                    .matched_path_or_any_parents(platform::path_of(path), false)
                    .is_ignore(),
            };
            (reach.covers(path) || reach.above.contains(path.as_bstr()))
                && !VERSION_CONTROL
                    .iter()
                    .any(|name| super::file_name(path) == name.as_bytes())
                && !(is_folder && own_folders.iter().any(|folder| folder == entry.path()))
                && !exclude
                    .matched(platform::path_of(path), is_folder)
                    .is_ignore()
                && (!included || is_wanted())
        }
    }
}

/// Reading an ignore file that is a FIFO or a device would never end.
fn has_readable_rules(folder: &Path) -> bool {
    [".ignore", ".gitignore", GIT_EXCLUDES]
        .iter()
        .filter_map(|name| folder.join(name).metadata().ok())
        .all(|rules| rules.is_file() || rules.is_dir())
}

/// The folder that holds all that a glob can match: `build/gen` for `build/gen/*.inc`, the root for `*.inc`.
fn fixed_folder(glob: &str) -> &[u8] {
    let fixed = &glob[..glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len())];
    let is_anchored = glob.trim_end_matches('/').contains('/');
    if is_anchored {
        folder_of(
            fixed
                .trim_start_matches("./")
                .trim_start_matches('/')
                .as_bytes(),
        )
    } else {
        b""
    }
}

impl Listed {
    fn skipped(path: BString, skip: Skip) -> Listed {
        Listed {
            path,
            stamp: Stamp(skip as u64 + 1),
            size: 0,
            modified: 0,
            skip: Some(skip),
        }
    }
}

fn listed(path: BString, entry: &DirEntry) -> Option<Listed> {
    let metadata = match entry.path().symlink_metadata().map_err(Skip::from) {
        Ok(metadata) => metadata,
        Err(Skip::Vanished) => return None,
        Err(skip) => return Some(Listed::skipped(path, skip)),
    };
    let modified = metadata
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .map_or(0, |age| age.as_secs() as u32);
    Some(Listed {
        path,
        stamp: Stamp::of(&metadata),
        size: metadata.len(),
        modified,
        skip: Skip::of(&metadata),
    })
}

fn unreadable_folder(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithDepth { err, .. } => unreadable_folder(err),
        ignore::Error::WithPath { path, err }
            if err.io_error()?.kind() != std::io::ErrorKind::NotFound =>
        {
            Some(path.as_path()).filter(|path| path.is_dir())
        }
        _ => None,
    }
}
