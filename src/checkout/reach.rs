//! The part of a checkout that a sweep looks at. It is a set of paths, and never touches the disk.

use bstr::{BString, ByteSlice};
use hashbrown::HashSet;

use super::{folder_of, is_within};

const ROOT: &[u8] = b"";

#[derive(Clone, Default)]
pub struct Reach {
    /// Files, and folders with all that lies under them.
    paths: HashSet<BString>,
    /// The folders on the way to them.
    above: HashSet<BString>,
}

impl Reach {
    pub fn everything() -> Reach {
        let mut reach = Reach::default();
        reach.add_everything();
        reach
    }

    pub fn add(&mut self, path: &[u8]) {
        self.paths.insert(path.into());
        self.above.extend(folders_above(path).map(BString::from));
    }

    pub fn add_everything(&mut self) {
        self.add(ROOT);
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn is_everything(&self) -> bool {
        self.names(ROOT)
    }

    pub fn covers(&self, path: &[u8]) -> bool {
        self.is_everything()
            || self.names(path)
            || folders_above(path).any(|folder| self.names(folder))
    }

    /// Whether a walk must go through a folder to get to what is covered.
    pub(super) fn lies_under(&self, folder: &[u8]) -> bool {
        self.above.contains(folder.as_bstr())
    }

    /// Of some paths in a folder, those that are covered or lie on the way to what is. They are in
    /// order, and relative to that folder. One may come twice.
    pub(super) fn among<'p>(&self, folder: &[u8], sorted: &'p [BString]) -> Vec<&'p BString> {
        if self.covers(folder) {
            return sorted.iter().collect();
        }

        let mut found = Vec::new();
        for path in self.paths.iter().filter(|path| is_within(path, folder)) {
            let path = &path[folder.len()..];
            let path = path.strip_prefix(b"/").unwrap_or(path);

            // `a-b` sorts between `a` and `a/b`, so the run that starts alike has others in it too.
            let first = sorted.partition_point(|other| other[..] < *path);
            let alike = sorted[first..]
                .iter()
                .take_while(|other| other.starts_with(path));
            found.extend(alike.filter(|other| is_within(other, path)));

            let position =
                |above: &[u8]| sorted.binary_search_by(|other| other[..].cmp(above)).ok();
            found.extend(
                folders_above(path)
                    .filter_map(position)
                    .map(|index| &sorted[index]),
            );
        }
        found
    }

    fn names(&self, path: &[u8]) -> bool {
        self.paths.contains(path.as_bstr())
    }
}

/// For `a/b/c`: `a/b`, `a` and the root.
pub fn folders_above(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    let outwards =
        std::iter::successors(Some(path), |&path| (path != ROOT).then(|| folder_of(path)));
    outwards.skip(1)
}
