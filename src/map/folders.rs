//! The files of the index in the order of their paths, in which each folder is one run.

use std::ops::Range;

use bstr::{BStr, BString, ByteSlice};

use crate::checkout::{folder_of, is_outside, is_within, shared_folder};
use crate::index::{Provenance, RowId, Snapshot};
use crate::lang::Language;
use crate::search::ranking::weight;

pub(super) struct Listed {
    pub path: BString,
    pub row: RowId,
    pub size: u64,
    pub language: &'static Language,
    pub provenance: Provenance,
}

#[derive(Default)]
pub struct Folders {
    pub(super) files: Vec<Listed>,
}

/// A file or a folder, as its parent lists it.
#[derive(Clone)]
pub struct Child {
    /// With no slash at its end. A folder that holds only another stands for that: `src/main/java`.
    pub path: BString,
    pub is_folder: bool,
}

/// A folder, or only the files that lie directly in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Area {
    pub folder: BString,
    pub is_shallow: bool,
}

impl Listed {
    pub fn weight(&self) -> u64 {
        weight(self.language, self.provenance, self.size)
    }
}

impl Area {
    pub fn whole(folder: &[u8]) -> Area {
        Area {
            folder: folder.into(),
            is_shallow: false,
        }
    }

    pub fn has(&self, path: &[u8]) -> bool {
        if self.is_shallow {
            folder_of(path) == self.folder
        } else {
            is_within(path, &self.folder)
        }
    }
}

/// What the paths in a folder start with.
pub(super) fn prefix_of(folder: &[u8]) -> Vec<u8> {
    if folder.is_empty() {
        Vec::new()
    } else {
        [folder, b"/"].concat()
    }
}

impl Folders {
    pub fn of(snapshot: &Snapshot) -> Folders {
        let own = snapshot.files().filter(|file| !is_outside(file.path()));
        let mut files: Vec<Listed> = own
            .map(|file| Listed {
                path: file.path().to_owned(),
                row: file.id,
                size: file.size(),
                language: file.language(),
                provenance: file.provenance(),
            })
            .collect();

        files.sort_by(|a, b| a.path.cmp(&b.path));
        Folders { files }
    }

    pub(super) fn path(&self, position: usize) -> &BStr {
        self.files[position].path.as_bstr()
    }

    /// The positions of a folder's files, at any depth.
    pub(super) fn range(&self, folder: &[u8]) -> Range<usize> {
        let prefix = prefix_of(folder);
        let start = self.files.partition_point(|file| file.path < prefix);
        start..start + self.files[start..].partition_point(|file| file.path.starts_with(&prefix))
    }

    /// The positions of an area's files.
    pub(super) fn positions<'a>(
        &'a self,
        area: &'a Area,
    ) -> impl Iterator<Item = usize> + Clone + 'a {
        self.range(&area.folder)
            .filter(|&position| !area.is_shallow || area.has(self.path(position)))
    }

    /// The first that has code, if any has.
    pub fn first_file(&self, area: &Area) -> Option<&BStr> {
        let mut positions = self.positions(area);
        let with_code = positions
            .clone()
            .find(|&position| !self.files[position].language.is_plain());
        Some(self.path(with_code.or(positions.next())?))
    }

    pub(super) fn has_subfolder(&self, folder: &[u8]) -> bool {
        self.range(folder)
            .any(|position| folder_of(self.path(position)) != folder)
    }

    pub fn count(&self, folder: &[u8]) -> usize {
        self.range(folder).len()
    }

    /// The folder itself, or if it holds only another, what stands for that. It must have a file.
    pub(super) fn innermost(&self, folder: &[u8]) -> &[u8] {
        let inside = self.range(folder);
        shared_folder(self.path(inside.start), self.path(inside.end - 1))
    }

    /// Folders first, and then files.
    pub fn children(&self, folder: &[u8]) -> Vec<Child> {
        let depth = prefix_of(folder).len();
        let Range {
            start: mut next,
            end,
        } = self.range(folder);
        let (mut folders, mut files) = (Vec::new(), Vec::new());

        while next < end {
            let path = self.path(next);
            let Some(slash) = path[depth..].find_byte(b'/') else {
                files.push(Child {
                    path: path.to_owned(),
                    is_folder: false,
                });
                next += 1;
                continue;
            };

            let inside = self.range(&path[..depth + slash]);
            folders.push(Child {
                path: self.innermost(&path[..depth + slash]).into(),
                is_folder: true,
            });
            next = inside.end;
        }

        folders.extend(files);
        folders
    }
}
