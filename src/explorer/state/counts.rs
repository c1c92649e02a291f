//! Counts the lines of a list or a tree by folder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bstr::{BString, ByteSlice};

use crate::engine::shared_folder;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderCount {
    /// It ends in a slash, unless it is the root.
    pub path: BString,
    pub files: usize,
    pub lines: usize,
}

/// The folders just below the deepest one that holds every file, the fullest first. Each file comes
/// with a number of lines, and may come again.
pub fn by_folder<'p>(files: impl Iterator<Item = (&'p [u8], usize)> + Clone) -> Vec<FolderCount> {
    let paths = files.clone().map(|(path, _)| path);
    let first = paths.clone().next().unwrap_or_default();
    let shared = paths
        .map(|path| shared_folder(first, path).len())
        .min()
        .unwrap_or(0);
    let depth = shared + usize::from(shared > 0);

    let mut folders: BTreeMap<&[u8], (BTreeSet<&[u8]>, usize)> = BTreeMap::new();
    for (path, lines) in files {
        let below = path[depth..].find_byte(b'/').map_or(0, |slash| slash + 1);
        let (paths, total) = folders.entry(&path[..depth + below]).or_default();
        paths.insert(path);
        *total += lines;
    }

    let count = |(path, (paths, lines)): (&[u8], (BTreeSet<_>, usize))| FolderCount {
        path: path.into(),
        files: paths.len(),
        lines,
    };
    let mut counts: Vec<FolderCount> = folders.into_iter().map(count).collect();
    counts.sort_by_key(|count| Reverse(count.lines));
    counts
}
