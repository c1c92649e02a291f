//! The part of a checkout that a sweep looks at. It is a set of paths, and never touches the disk.

use bstr::{BString, ByteSlice};
use hashbrown::HashSet;

use super::folder_of;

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

    fn names(&self, path: &[u8]) -> bool {
        self.paths.contains(path.as_bstr())
    }
}

/// For `a/b/c`: `a/b`, `a` and the root.
fn folders_above(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    let outwards =
        std::iter::successors(Some(path), |&path| (path != ROOT).then(|| folder_of(path)));
    outwards.skip(1)
}
