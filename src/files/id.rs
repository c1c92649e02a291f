//! A file's identity, which outlasts its edits and every snapshot of the index.

use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use bstr::{BStr, ByteSlice};
use hashbrown::HashSet;

/// What a file's path is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    /// The disk. A file outside the checkout has its whole path.
    Checkout,
    /// The files that are compiled into the program.
    BuiltIn,
    /// Text that is made on the way to an answer, such as what a macro call becomes.
    Memory,
}

/// Names one file for as long as the program runs. It is as cheap to copy and compare as a number.
#[derive(Clone, Copy, Debug)]
pub struct FileId(&'static Name<'static>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Name<'a> {
    root: Root,
    path: &'a BStr,
}

/// Every name that has been given an id. None is ever dropped: there is one for each file read.
static NAMES: LazyLock<Mutex<HashSet<&'static Name<'static>>>> = LazyLock::new(Mutex::default);

impl hashbrown::Equivalent<&'static Name<'static>> for (Root, &BStr) {
    fn equivalent(&self, name: &&'static Name<'static>) -> bool {
        *self == (name.root, name.path)
    }
}

impl FileId {
    pub fn new(root: Root, path: &[u8]) -> FileId {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = names.get(&(root, path.as_bstr())) {
            return FileId(known);
        }

        let path: &'static [u8] = Box::leak(path.into());
        let path = path.as_bstr();
        let name: &'static Name = Box::leak(Box::new(Name { root, path }));
        names.insert(name);
        FileId(name)
    }

    pub fn in_checkout(path: &[u8]) -> FileId {
        FileId::new(Root::Checkout, path)
    }

    pub fn root(self) -> Root {
        self.0.root
    }

    /// Relative to its root, with `/` between its parts.
    pub fn path(self) -> &'static BStr {
        self.0.path
    }
}

impl PartialEq for FileId {
    fn eq(&self, other: &FileId) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for FileId {}

impl Hash for FileId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
