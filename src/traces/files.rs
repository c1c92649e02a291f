//! Which file of the checkout a path from another machine means. It reads no file.

use std::cmp::Reverse;

use bstr::{BString, ByteSlice};
use hashbrown::{HashMap, HashSet};

use crate::checkout::{file_name, folder_of, is_outside, is_within};
use crate::index::Snapshot;
use crate::search::Corpus;

/// Where systems and package managers keep other people's code. A file there is not the checkout's
/// for having the name of one at its root.
const FOREIGN: [&str; 7] = [
    "/usr/include/",
    "/usr/lib/",
    "/rustc/",
    "/.cargo/",
    "/site-packages/",
    "/node_modules/",
    "/pkg/mod/",
];

/// A file that has the name which a path ends in.
pub struct Fit {
    pub path: BString,
    /// How many of their last parts are the same.
    pub shared: usize,
    /// One of the two is all of the other's end, so no folder speaks against it.
    pub is_whole: bool,
}

impl Fit {
    /// The greater is the better.
    pub fn rank(&self) -> (bool, usize) {
        (self.is_whole, self.shared)
    }
}

/// `/src/build/../lib/./a.c` has `src`, `lib` and `a.c`.
fn parts_of(path: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    for part in path.split_str("/") {
        match part {
            b"" | b"." => {}
            b".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts
}

/// The best come first.
pub fn fits(snapshot: &Snapshot, written: &[u8]) -> Vec<Fit> {
    let wanted = parts_of(written);
    let is_foreign = FOREIGN.iter().any(|folder| written.contains_str(folder));

    let files = snapshot.files_named(file_name(written));
    let mut files: Vec<_> = files
        .filter(|file| file.has_text() && !is_outside(file.path()))
        .collect();
    files.sort_by_key(|file| (file.provenance().distance(), file.path().len(), file.path()));

    let fit = |path: &[u8]| {
        let own = parts_of(path);
        let shared = own
            .iter()
            .rev()
            .zip(wanted.iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let is_whole = shared == own.len().min(wanted.len());
        (shared > 1 || !is_foreign).then(|| Fit {
            path: path.into(),
            shared,
            is_whole,
        })
    };
    let mut fits: Vec<Fit> = files.iter().filter_map(|file| fit(file.path())).collect();
    fits.sort_by_key(|fit| Reverse(fit.rank()));
    fits
}

/// What stands before a file's own path in the one that was written.
fn root_in(written: &[u8], fit: &Fit) -> Option<BString> {
    let written = parts_of(written).join(&b'/');
    Some(written.strip_suffix(&fit.path[..])?.into())
}

/// Where the checkout may have been on the machine that a trace is from.
pub struct FormerRoots {
    /// Each with the files that were found under it.
    files: HashMap<BString, HashSet<BString>>,
    /// The name of the checkout's own folder.
    name: BString,
}

impl FormerRoots {
    pub fn of<'p>(corpus: &Corpus, paths: impl Iterator<Item = &'p [u8]>) -> FormerRoots {
        let mut files: HashMap<BString, HashSet<BString>> = HashMap::new();
        for written in paths {
            let best = fits(&corpus.snapshot, written).into_iter().next();
            if let Some((root, best)) = best.and_then(|best| Some((root_in(written, &best)?, best)))
            {
                files.entry(root).or_default().insert(best.path);
            }
        }

        let name = corpus.checkout.name().as_ref().into();
        FormerRoots { files, name }
    }

    /// Whether more than its name speaks for a file. Every `util.c` fits one that lies at the root.
    pub fn bear_out(&self, written: &[u8], fit: &Fit) -> bool {
        let is_known = |root: BString| {
            let has_others = self.files.get(&root).is_some_and(|files| files.len() > 1);
            root.is_empty() || has_others || parts_of(&root).last() == Some(&&self.name[..])
        };
        fit.is_whole && (fit.shared > 1 || root_in(written, fit).is_none_or(is_known))
    }

    /// Whether a path lay in a folder that the checkout has, so that its file has moved or gone.
    pub fn had(&self, snapshot: &Snapshot, written: &[u8]) -> bool {
        let is_relative = !written.starts_with(b"/") && !written.starts_with(b"..");
        let written = parts_of(written).join(&b'/');

        let roots = self
            .files
            .keys()
            .map(|root| &root[..])
            .filter(|root| !root.is_empty());
        roots.chain(is_relative.then_some(&b""[..])).any(|root| {
            let Some(path) = written.strip_prefix(root) else {
                return false;
            };

            // A bare `malloc.c` could be anybody's.
            let folder = folder_of(path);
            let is_telling = !folder.is_empty() || !root.is_empty();
            snapshot
                .files()
                .any(|file| file.path() == path || is_telling && is_within(file.path(), folder))
        })
    }
}
