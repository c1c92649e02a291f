//! Which files and folders there are, for finding modules. Those of the checkout come from the
//! index, and the disk is asked only where libraries are read.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use super::checker::{Checker, Libraries};
use super::meaning::{Meaning, Module};
use super::node::Node;
use crate::checkout::{file_name, folder_of, folders_above, is_outside, joined};
use crate::files::FileId;
use crate::index::{RowId, Snapshot, Vocabulary};
use crate::platform;

/// A library's folder with more files than this is searched no further.
const MOST_NEIGHBOURS: usize = 400;

/// The files that a grammar reads, by their folders and in the order of their names. A folder that
/// has some only further down is there too.
#[derive(Default)]
pub struct Tables(OnceLock<HashMap<BString, Vec<RowId>>>);

fn tabulate(snapshot: &Snapshot) -> HashMap<BString, Vec<RowId>> {
    let mut table: HashMap<BString, Vec<RowId>> = HashMap::new();
    for file in snapshot
        .files()
        .filter(|file| file.language().has_grammar())
    {
        let folder = folder_of(file.path()).as_bstr();
        if !table.contains_key(folder) {
            for above in folders_above(file.path()).chain([folder.as_bytes()]) {
                table.entry(above.into()).or_default();
            }
        }
        table
            .get_mut(folder)
            .into_iter()
            .for_each(|rows| rows.push(file.id));
    }

    for rows in table.values_mut() {
        rows.sort_by_key(|&row| snapshot.file(row).path());
    }
    table
}

/// A folder and those above it, the nearest first.
pub fn upwards(folder: &[u8]) -> impl Iterator<Item = &[u8]> {
    let above = |folder: &&'_ [u8]| {
        !folder.is_empty() && (!is_outside(folder) || !folder_of(folder).is_empty())
    };
    let mut next = Some(folder);
    std::iter::from_fn(move || {
        let current = next?;
        next = above(&current).then(|| folder_of(current));
        Some(current)
    })
}

/// The name of a file without its last extension.
pub fn stem_of(path: &[u8]) -> &[u8] {
    let name = file_name(path);
    name.rsplit_once_str(".").map_or(name, |(stem, _)| stem)
}

impl Checker<'_> {
    fn table(&self) -> &HashMap<BString, Vec<RowId>> {
        self.lasting()
            .layout
            .0
            .get_or_init(|| tabulate(&self.resolver.corpus.snapshot))
    }

    pub fn reads_libraries(&self) -> bool {
        self.libraries == Libraries::Read
    }

    pub fn indexed_in(&self, folder: &[u8]) -> &[RowId] {
        self.table()
            .get(folder.as_bstr())
            .map_or(&[], Vec::as_slice)
    }

    /// The files of all the folders whose paths end in another.
    pub fn indexed_under(&self, end: &[u8]) -> Vec<RowId> {
        let folders = self
            .table()
            .iter()
            .filter(|(folder, _)| folder.ends_with(end));
        let mut rows: Vec<RowId> = folders.flat_map(|(_, rows)| rows.iter().copied()).collect();
        rows.sort_by_key(|&row| self.resolver.path(row));
        rows
    }

    fn indexed_row(&self, path: &[u8]) -> Option<RowId> {
        let rows = self.indexed_in(folder_of(path));
        let position = rows.binary_search_by_key(&path, |&row| self.resolver.path(row));
        Some(rows[position.ok()?])
    }

    /// Whether a file is one that the index does not have.
    pub fn is_library(&self, path: &[u8]) -> bool {
        self.indexed_row(path).is_none()
    }

    /// Where a path that the index lacks really is. Nothing in a checkout can lead further from it
    /// than to this machine's libraries.
    pub fn on_disk(&self, path: &[u8]) -> Option<PathBuf> {
        let corpus = self.resolver.corpus;
        let written = corpus.checkout.absolute(path);
        let real = written.exists().then(|| written.canonicalize().ok())??;

        let climbs = path.split_str("/").any(|part| part == b"..");
        let is_library =
            || is_outside(path) && !climbs && corpus.configuration.is_in_library(&written);
        (real.starts_with(&corpus.checkout.root) || is_library()).then_some(real)
    }

    pub fn has_file(&self, path: &[u8]) -> bool {
        let is_on_disk = || self.on_disk(path).is_some_and(|file| file.is_file());
        self.indexed_row(path).is_some()
            || self.reads_libraries() && self.memos().on_disk.read(path.as_bstr(), is_on_disk)
    }

    pub fn has_folder(&self, path: &[u8]) -> bool {
        self.table().contains_key(path.as_bstr())
            || self.reads_libraries() && self.on_disk(path).is_some_and(|folder| folder.is_dir())
    }

    /// The first of some paths in a folder that is a file.
    pub fn first_file(
        &self,
        folder: &[u8],
        names: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Option<BString> {
        let mut paths = names
            .into_iter()
            .map(|name| BString::from(&*joined(folder, name.as_ref())));
        paths.find(|path| self.has_file(path))
    }

    /// The files of a folder that have an extension, in the order of their names.
    pub fn files_in(&self, folder: &[u8], extension: &str) -> Vec<BString> {
        let mut paths: Vec<BString> = self
            .indexed_in(folder)
            .iter()
            .map(|&row| self.resolver.path(row).into())
            .collect();
        let is_wanted = |path: &BString| path.ends_with(extension.as_bytes());

        if paths.is_empty() && self.reads_libraries() && self.has_folder(folder) {
            paths = self.resolver.corpus.checkout.files_directly_in(folder);
            paths.retain(is_wanted);
            paths.truncate(MOST_NEIGHBOURS);
            paths.retain(|path| self.has_file(path));
        }
        paths.retain(is_wanted);
        paths
    }

    /// The checkout's files with a name, such as its manifests.
    pub fn files_named(&self, name: &str) -> Vec<BString> {
        let rows = self
            .resolver
            .files_with(Vocabulary::FileName, name.as_bytes());
        let paths = rows.iter().map(|&row| self.resolver.path(row));
        let mut paths: Vec<BString> = paths
            .filter(|path| file_name(path) == name.as_bytes())
            .map(Into::into)
            .collect();
        paths.sort();
        paths
    }

    /// Where a relative path leads from a folder. Above the root, that is a whole path.
    pub fn resolved(&self, folder: &[u8], relative: &[u8]) -> BString {
        let checkout = &self.resolver.corpus.checkout;
        let mut path = checkout.absolute(folder);
        for part in relative.split_str("/") {
            match part {
                b"" | b"." => {}
                b".." => drop(path.pop()),
                name => path.push(platform::path_of(name)),
            }
        }
        checkout.path_for(&path)
    }

    pub fn row_for(&self, path: &[u8]) -> Option<RowId> {
        self.indexed_row(path)
            .or_else(|| self.resolver.annex(FileId::in_checkout(path)))
    }

    pub fn root_of_row(&self, row: RowId) -> Option<Node> {
        Node::of_file(&self.resolver.source(row)?)
    }

    pub fn root_of(&self, path: &[u8]) -> Option<Node> {
        self.memos()
            .roots
            .read(path.as_bstr(), || match self.indexed_row(path) {
                Some(row) => self.root_of_row(row),
                None => {
                    // A package manager may have linked a library to its real place.
                    let real = self
                        .on_disk(path)
                        .and_then(|_| self.resolver.corpus.checkout.real_file(path))?;
                    Node::of_file(&self.resolver.corpus.source(&real)?)
                }
            })
    }

    pub fn module_in(&self, path: &[u8]) -> Meaning {
        self.root_of(path).map_or(Meaning::Unknown, |root| {
            Meaning::module(Module::Scope(root))
        })
    }

    /// The files of a library that lie beside one of its own, and have a word.
    pub fn library_files_near(&self, path: &[u8], word: &str) -> Vec<Node> {
        let extension = path
            .rsplit_once_str(".")
            .map_or("".into(), |(_, extension)| extension.to_str_lossy());
        self.files_with_word(&self.files_in(folder_of(path), &extension), word)
    }

    pub fn files_with_word(&self, paths: &[BString], word: &str) -> Vec<Node> {
        let sources = paths
            .iter()
            .filter_map(|path| self.resolver.corpus.source(path));
        let having = sources.filter(|source| source.text.contains_str(word));
        having.filter_map(|source| Node::of_file(&source)).collect()
    }

    /// The folders on this machine that fit one of the conventions' lists, the likeliest first.
    pub fn library_folders(&self, list: &str) -> Arc<[BString]> {
        if !self.reads_libraries() {
            return Arc::default();
        }
        self.resolver.corpus.configuration.library_folders(list)
    }
}
