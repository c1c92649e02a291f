//! What the index says of a name or a file, remembered for as long as the snapshot lasts.

use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::{Decl, Resolver};
use crate::checkout::{file_name, is_outside};
use crate::evidence::Gap;
use crate::files::{FileId, Root};
use crate::index::{Entry, File, RowId, Term, Vocabulary, is_posted_as_macro};
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::{Kind, Role, split_qualified};

/// A smaller file's declarations are searched sooner than a table of them is made.
const SMALLEST_TABULATED: u64 = 32 << 10;

/// More namesakes than this in one place are sorted, so that no question has to try each.
pub const CROWD: usize = 24;

/// One file's listings, by name.
pub(super) type Table = HashMap<Vec<u8>, Vec<Listing>>;

/// The indices of a name's listings, by the last part of their containers.
pub(super) type ByHolder = HashMap<String, Vec<usize>>;

/// A declaration as the index has it. Its file need not be read to know this much.
#[derive(Clone)]
pub(super) struct Listing {
    pub row: RowId,
    container: Box<str>,
    pub kind: Kind,
    role: Role,
    is_file_local: bool,
    /// How many such declarations the file has.
    count: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    /// Some file declares the name so many times that they are worth sorting.
    pub is_crowded: bool,
    has_only_functions: bool,
}

impl Census {
    pub fn is_crowd_of_functions(self) -> bool {
        self.is_crowded && self.has_only_functions
    }
}

/// What a listing and a declaration have in common, so that one test serves for both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Brief<'a> {
    pub container: &'a str,
    pub kind: Kind,
    pub role: Role,
    pub is_file_local: bool,
}

fn wanted_rows<'l>(
    listings: impl Iterator<Item = &'l Listing>,
    is_wanted: impl Fn(RowId, Brief) -> bool,
) -> Vec<RowId> {
    let mut rows = Vec::new();
    for listing in listings {
        if rows.last() != Some(&listing.row) && is_wanted(listing.row, listing.brief()) {
            rows.push(listing.row);
        }
    }
    rows
}

/// What is in `lib::LIB_VERSION` is also filed under `lib`, since the last part may be a macro.
fn by_holder(listings: &[Listing]) -> ByHolder {
    let mut table = ByHolder::new();
    for (index, listing) in listings.iter().enumerate() {
        for part in listing.container.rsplit("::").chain([""]) {
            table.entry_ref(part).or_default().push(index);
            if !is_shouted(part.as_bytes()) {
                break;
            }
        }
    }
    table
}

fn table_of(file: File) -> Table {
    let mut table = Table::new();
    file.each_entry(|entry| {
        table
            .entry_ref(entry.name)
            .or_default()
            .push(Listing::new(file, entry))
    });
    table.values_mut().for_each(merge_alike);
    table
}

/// A file's overloads are all alike to the index, so one listing stands for them.
fn merge_alike(listings: &mut Vec<Listing>) {
    listings.sort_by(|one, other| one.brief().cmp(&other.brief()));
    listings.dedup_by(|next, kept| {
        let is_alike = next.brief() == kept.brief();
        kept.count += usize::from(is_alike);
        is_alike
    });
}

impl Listing {
    fn new(file: File, entry: Entry) -> Listing {
        Listing {
            row: file.id,
            container: entry.container.to_str_lossy().into(),
            kind: entry.kind,
            role: entry.role,
            is_file_local: entry.is_file_local,
            count: 1,
        }
    }

    pub fn brief(&self) -> Brief<'_> {
        Brief {
            container: &self.container,
            kind: self.kind,
            role: self.role,
            is_file_local: self.is_file_local,
        }
    }
}

impl<'a> Resolver<'a> {
    /// Every sort of declaration that each file has of a name. Those of one file stand together.
    pub(super) fn listings(&self, name: &str) -> Arc<[Listing]> {
        self.catalogue.of_name(name).listings.read(name, || {
            let files = self.corpus.snapshot.files_that_may_declare(name.as_bytes());
            files
                .flat_map(|file| self.listings_in(file, name.as_bytes()))
                .collect()
        })
    }

    fn listings_in(&self, file: File, name: &[u8]) -> Vec<Listing> {
        if file.size() >= SMALLEST_TABULATED {
            let busy = self
                .catalogue
                .of_row(file.id)
                .tables
                .read(&file.id, Arc::default);
            if let Some(table) = busy.table(|| table_of(file)) {
                return table.get(name).cloned().unwrap_or_default();
            }
        }

        let mut found = Vec::new();
        file.each_entry(|entry| {
            if entry.name == name {
                found.push(Listing::new(file, entry));
            }
        });
        merge_alike(&mut found);
        found
    }

    /// What the listings of a name come to, for a question that is asked at each use of it.
    pub(super) fn census(&self, name: &str) -> Census {
        self.catalogue.of_name(name).censuses.read(name, || {
            let listings = self.listings(name);
            Census {
                is_crowded: listings.iter().any(|listing| listing.count > CROWD),
                has_only_functions: listings.iter().all(|listing| listing.kind.is_callable()),
            }
        })
    }

    /// The files that define a macro, if any do.
    pub(super) fn macro_homes(&self, name: &str) -> Option<Arc<[RowId]>> {
        self.catalogue.of_name(name).macro_homes.read(name, || {
            let is_macro = |_: RowId, found: Brief| found.kind == Kind::Macro;
            let word = name.as_bytes();

            let rows = if is_posted_as_macro(word) {
                let posted = self.corpus.snapshot.files_with(Vocabulary::Macro, word);
                let listings = posted
                    .into_iter()
                    .flat_map(|row| self.listings_in(self.indexed(row), word));
                wanted_rows(listings.collect::<Vec<_>>().iter(), is_macro)
            } else {
                self.files_declaring(name, is_macro)
            };
            (!rows.is_empty()).then(|| rows.into())
        })
    }

    /// Whether any file defines a macro of a name.
    pub(super) fn has_macro(&self, name: &str) -> bool {
        self.macro_homes(name).is_some()
    }

    /// The files with a wanted declaration of a name, each once.
    pub(super) fn files_declaring(
        &self,
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        wanted_rows(self.listings(name).iter(), is_wanted)
    }

    /// As [`Self::files_declaring`], for the members of the classes with one name. Thousands of
    /// other classes may have a member that is called the same.
    pub(super) fn files_declaring_member(
        &self,
        class: &str,
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        let is_of_class = |row: RowId, found: Brief| {
            split_qualified(found.container).1 == class && is_wanted(row, found)
        };
        self.files_declaring_under(&[class], name, is_of_class)
    }

    /// As [`Self::files_declaring`], for a test that wants only what may be in some namespaces.
    pub(super) fn files_declaring_in(
        &self,
        namespaces: &[impl AsRef<str>],
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        // Macros may open the inner namespaces, or all of them.
        let parts = namespaces
            .iter()
            .flat_map(|namespace| namespace.as_ref().split("::"));
        let holders: Vec<&str> = parts.chain([""]).collect();
        self.files_declaring_under(&holders, name, is_wanted)
    }

    fn files_declaring_under(
        &self,
        holders: &[&str],
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        let all = self.listings(name);
        if all.len() <= CROWD {
            return wanted_rows(all.iter(), is_wanted);
        }

        let table = self
            .catalogue
            .of_name(name)
            .by_holder
            .read(name, || Arc::new(by_holder(&all)));
        let held = holders.iter().filter_map(|&holder| table.get(holder));

        let mut indices: Vec<usize> = held.flatten().copied().collect();
        indices.sort_unstable();
        wanted_rows(indices.into_iter().map(|index| &all[index]), is_wanted)
    }

    /// The wanted declarations of a name in some files, as those are now.
    pub(super) fn declarations_in(
        &self,
        rows: &[RowId],
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<Decl> {
        let mut found = Vec::new();
        for &row in rows {
            let Some(source) = self.source(row) else {
                continue;
            };
            let is_kept = |decl: &Decl| !decl.is_local() && is_wanted(row, decl.brief());
            found.extend(Decl::named(&source, name).filter(is_kept));
        }
        found
    }

    /// Every place that opens a namespace.
    pub fn openings_of(&'a self, namespace: &Decl) -> Vec<Decl> {
        let is_namespace = |_: RowId, found: Brief| found.kind == Kind::Namespace;
        let rows = self.files_declaring(namespace.name(), is_namespace);

        let semantics = self.semantics(&namespace.source);
        let mut all = self.declarations_in(&rows, namespace.name(), is_namespace);
        all.retain(|other| semantics.is_same(namespace, other));
        all
    }

    /// Keeps the first of some candidates for a name, and notes the gap if there were more.
    pub(super) fn keep_first<T>(&self, candidates: &mut Vec<T>, most: usize, name: &str) {
        self.note_limit(name, most, candidates.len());
        candidates.truncate(most);
    }

    /// Notes that only so many things of a list were looked at, if it is longer.
    pub(super) fn note_limit(&self, name: &str, kept: usize, of: usize) {
        if of > kept {
            let name = name.to_owned();
            self.note(Gap::TooMany { name, kept, of });
        }
    }

    pub(super) fn files_with(&self, vocabulary: Vocabulary, word: &[u8]) -> Arc<[RowId]> {
        let find = || self.corpus.snapshot.files_with(vocabulary, word).into();
        let term = Term::new(vocabulary, word);
        self.corpus.snapshot.note_term(term);
        self.catalogue.postings.read(&term, find)
    }

    /// The files that may have a name, in order.
    pub(super) fn files_named(&self, name: &[u8]) -> Vec<RowId> {
        let snapshot = &self.corpus.snapshot;
        let term_of = |path: &[u8]| Term::new(Vocabulary::FileName, file_name(path));
        let tabulate = || {
            let files = snapshot.all_files();
            let mut table: Vec<_> = files.map(|file| (term_of(file.path()), file.id)).collect();
            table.sort_unstable();
            table
        };
        let Some(table) = self.catalogue.ground.by_file_name.table(tabulate) else {
            return snapshot.files_with(Vocabulary::FileName, name);
        };

        let wanted = Term::new(Vocabulary::FileName, name);
        let rest = &table[table.partition_point(|&(term, _)| term < wanted)..];
        let named = rest.iter().take_while(|&&(term, _)| term == wanted);
        named.map(|&(_, row)| row).collect()
    }

    /// The indexed file with a path.
    pub(super) fn file_at(&self, path: &[u8]) -> Option<RowId> {
        let mut named = self.files_named(file_name(path)).into_iter();
        named.find(|&row| self.path(row) == path)
    }

    /// Whether the checkout has any file in a language.
    pub(super) fn has_language(&self, name: &'static str) -> bool {
        let find = || {
            self.corpus
                .snapshot
                .files()
                .any(|file| file.language().name() == name)
        };
        self.catalogue.ground.languages.read(&name, find)
    }

    /// A file's row. One that the index does not have is annexed, if an include could lead to it.
    pub fn row_of(&self, file: FileId) -> Option<RowId> {
        self.indexed_row_of(file).or_else(|| {
            let may_be_made =
                file.root() == Root::Checkout && self.corpus.configuration.folder().is_some();
            (may_be_made || is_outside(file.path())).then(|| self.annex(file))?
        })
    }

    pub(super) fn indexed_row_of(&self, file: FileId) -> Option<RowId> {
        self.catalogue.ground.rows.read(&file, || {
            self.file_at(file.path())
                .filter(|_| file.root() == Root::Checkout)
        })
    }

    /// A row for a file that the index does not have.
    pub(super) fn annex(&self, file: FileId) -> Option<RowId> {
        let add = || self.corpus.annex.add(&self.corpus.checkout, file.path());
        self.catalogue.ground.annexed.read(&file, add)
    }

    /// As [`Self::files_declaring`], among those annexed files that `is_read` lets through.
    pub(super) fn annexed_declaring(
        &self,
        name: &str,
        is_read: impl Fn(RowId) -> bool,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        let mut rows = self.corpus.annex.rows_with(Vocabulary::Code, name);
        rows.retain(|&row| {
            let is_wanted = |listing: &Listing| is_wanted(row, listing.brief());
            let find = || self.listings_in(self.indexed(row), name.as_bytes()).into();
            let listings = || {
                self.catalogue
                    .ground
                    .annexed_listings
                    .read(&(row, name.to_owned()), find)
            };
            is_read(row) && listings().iter().any(is_wanted)
        });

        // The annex has them in the order that threads happened to ask.
        rows.sort_by_key(|&row| self.path(row));
        rows
    }

    pub fn indexed(&self, row: RowId) -> File<'a> {
        if row.is_annexed() {
            self.corpus.annex.file(row)
        } else {
            self.corpus.snapshot.file(row)
        }
    }

    pub fn path(&self, row: RowId) -> &[u8] {
        self.indexed(row).path()
    }
}
