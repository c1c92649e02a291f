//! Which file of the checkout a path from another machine means. It reads no file.

use std::cmp::Reverse;

use bstr::{BString, ByteSlice};

use crate::checkout::{file_name, folder_of, is_outside, is_within};
use crate::index::Snapshot;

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
    fits.sort_by_key(|fit| Reverse((fit.is_whole, fit.shared)));
    fits
}

/// What stands before a file's own path in the one that was written: where the checkout was.
pub fn former_root(written: &[u8], fit: &Fit) -> Option<BString> {
    let written = parts_of(written).join(&b'/');
    Some(written.strip_suffix(&fit.path[..])?.into())
}

/// Whether a path lay in a folder that the checkout has, so that its file has moved or gone.
pub fn was_in_checkout(snapshot: &Snapshot, written: &[u8], roots: &[BString]) -> bool {
    let is_relative = !written.starts_with(b"/") && !written.starts_with(b"..");
    let written = parts_of(written).join(&b'/');

    let roots = roots
        .iter()
        .map(|root| &root[..])
        .filter(|root| !root.is_empty());
    let mut roots = roots.chain(is_relative.then_some(&b""[..]));
    roots.any(|root| {
        let Some(folder) = written.strip_prefix(root).map(folder_of) else {
            return false;
        };

        // A bare `malloc.c` could be anybody's.
        let is_telling = !folder.is_empty() || !root.is_empty();
        is_telling && snapshot.files().any(|file| is_within(file.path(), folder))
    })
}
