//! Finds an `#include` on the disk, along a search path, as a compiler does.

use std::sync::Arc;

use bstr::BString;
use hashbrown::HashSet;

use super::includes::{Links, Written};
use crate::build::{Dialect, Flags, SearchPath};
use crate::checkout::{file_name, folder_of, is_outside, is_within};
use crate::files::FileId;
use crate::index::{RowId, Vocabulary};
use crate::lang::IncludeForm;
use crate::resolve::{BusyMemo, Memo, Resolver};
use crate::search::ranking::have_same_stem;

/// There is room for each include of a large checkout's headers.
const MOST_LOCATIONS: usize = 400_000;
/// How many headers are climbed through to find a file that has a command.
const MOST_CLIMBED: usize = 200;
/// A header of the system that can lead to more files than this may define anything.
const LARGEST_CLOSURE: usize = 1500;

/// What lasts as long as a catalogue's ground. A search path does too, so its address stands for it.
pub struct Locations {
    on_disk: BusyMemo<Vec<u8>, Option<FileId>>,
    searched: BusyMemo<(usize, usize, BString), Option<FileId>>,
    /// No header of the system is in the index, so an edit to one brings a new ground.
    closures: Memo<(usize, FileId), Option<Arc<HashSet<RowId>>>>,
}

impl Locations {
    fn of<'r>(resolver: &Resolver<'r>) -> &'r Locations {
        &resolver.catalogue.ground.cpp.locations
    }
}

impl Default for Locations {
    fn default() -> Locations {
        Locations {
            on_disk: Memo::with_room(MOST_LOCATIONS),
            searched: Memo::with_room(MOST_LOCATIONS),
            closures: Memo::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Locator<'l> {
    pub resolver: &'l Resolver<'l>,
    pub path: &'l Arc<SearchPath>,
}

/// The file of a name in a folder. One outside the checkout goes by its real path.
pub fn file_in(resolver: &Resolver, folder: &[u8], name: &[u8]) -> Option<FileId> {
    let written = if folder.is_empty() || is_outside(name) {
        name.to_vec()
    } else {
        [folder, name].join(&b'/')
    };

    Locations::of(resolver).on_disk.read(&written, || {
        // A link has a row, and no text there.
        let as_written = FileId::in_checkout(&written);
        if resolver
            .indexed_row_of(as_written)
            .is_some_and(|row| resolver.indexed(row).has_text())
        {
            return Some(as_written);
        }

        let real = resolver.corpus.checkout.real_file(&written)?;
        Some(FileId::in_checkout(&real))
    })
}

/// The row of a file that an include has led to.
pub fn row_for(resolver: &Resolver, file: FileId) -> Option<RowId> {
    resolver
        .indexed_row_of(file)
        .or_else(|| resolver.annex(file))
}

impl Locator<'_> {
    pub fn find(&self, includer: &[u8], written: Written) -> Option<FileId> {
        let folders = &self.path.folders;
        let first = match written.form {
            IncludeForm::Module
            | IncludeForm::PrivateModule
            | IncludeForm::Computed
            | IncludeForm::Import => {
                return None;
            }
            IncludeForm::Angled => self.path.quoted,
            IncludeForm::Next => self.folder_after(includer, written.name),
            IncludeForm::Quoted => {
                let beside = file_in(self.resolver, folder_of(includer), written.name);
                if beside.is_some() {
                    return beside;
                }
                0
            }
        };

        let key = (Arc::as_ptr(self.path).addr(), first, written.name.into());
        Locations::of(self.resolver).searched.read(&key, || {
            let mut folders = folders.iter().skip(first);
            folders.find_map(|folder| file_in(self.resolver, folder, written.name))
        })
    }

    /// Where `#include_next` goes on. Folders nest, so the includer's is the innermost around it.
    fn folder_after(&self, includer: &[u8], name: &[u8]) -> usize {
        let folders = self.path.folders.iter().enumerate();
        let around = folders.filter(|(_, folder)| is_within(includer, folder));
        let own = around.max_by_key(|(_, folder)| {
            let has_it =
                file_in(self.resolver, folder, name).is_some_and(|file| file.path() == includer);
            (has_it, folder.len())
        });
        own.map_or(self.path.quoted, |(position, _)| position + 1)
    }

    /// A header of the system, and all that it includes in any build. `None` if they are too many.
    pub fn closure(&self, header: FileId) -> Option<Arc<HashSet<RowId>>> {
        let resolver = self.resolver;
        let key = (Arc::as_ptr(self.path).addr(), header);

        Locations::of(resolver).closures.read(&key, || {
            let mut rows = HashSet::new();
            let mut waiting = vec![header];
            while let Some(file) = waiting.pop() {
                let Some(row) = row_for(resolver, file).filter(|&row| rows.insert(row)) else {
                    continue;
                };
                if rows.len() > LARGEST_CLOSURE {
                    return None;
                }

                let includes = Links::of(resolver, row)
                    .runs
                    .iter()
                    .flat_map(|run| &run.includes);
                let files =
                    includes.filter_map(|include| self.find(file.path(), include.written()));
                waiting.extend(files.filter(|&file| resolver.is_system_file(file)));
            }
            Some(Arc::new(rows))
        })
    }
}

/// The indexed file that an include means, if its own file has a command.
pub fn by_own_command(resolver: &Resolver, includer: &[u8], written: Written) -> Option<RowId> {
    let configuration = &resolver.corpus.configuration;
    let flags = configuration.flags_of(includer)?;
    let path = &configuration.search_path(Some(&flags), flags.dialect.unwrap_or(Dialect::C));

    resolver.indexed_row_of(Locator { resolver, path }.find(includer, written)?)
}

/// For a header, the flags of the nearest file that has a command and includes it.
pub fn borrowed_flags(resolver: &Resolver, header: RowId) -> Option<Arc<Flags>> {
    let configuration = &resolver.corpus.configuration;
    if !configuration.has_commands() {
        return None;
    }

    resolver.catalogue.cpp.borrowed_flags.read(&header, || {
        let mut climbed = vec![header];
        for next in 0..MOST_CLIMBED {
            let row = *climbed.get(next)?;
            let path = resolver.path(row);

            // A popular header has thousands of includers, and the first that will do is enough.
            let mut naming = resolver
                .files_with(Vocabulary::Included, file_name(path))
                .to_vec();
            naming.sort_by_cached_key(|&other| {
                (
                    !have_same_stem(path, resolver.path(other)),
                    resolver.rank(other, path),
                )
            });
            let includes_it = |other: &&RowId| Links::of(resolver, **other).has(row);

            let mut compiled = naming
                .iter()
                .filter(|&&other| configuration.has_command_for(resolver.path(other)));
            if let Some(&source) = compiled.find(includes_it) {
                return configuration.flags_of(resolver.path(source));
            }

            let is_new_header = |other: &&RowId| {
                let file = resolver.indexed(**other);
                file.language().is_included_by_habit(file.path()) && !climbed.contains(other)
            };
            let headers = naming.iter().filter(is_new_header).filter(includes_it);
            climbed.extend(headers.take(MOST_CLIMBED).copied().collect::<Vec<_>>());
        }
        None
    })
}
