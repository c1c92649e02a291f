//! What the index says of a name or a file, remembered for as long as the snapshot lasts.

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::includes::{Links, Sight};
use super::{Decl, Memo, Navigator};
use crate::checkout::file_name;
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions;
use crate::lang::{Kind, Role};
use crate::source::Source;

pub struct Catalogue {
    listings: Memo<String, Arc<[Listing]>>,
    pub(super) links: Memo<RowId, Arc<Links>>,
    postings: Memo<(Vocabulary, Vec<u8>), Arc<[RowId]>>,
    pub(super) sights: Memo<(RowId, Option<String>), Arc<Sight>>,
    kernel_config: OnceLock<HashMap<String, i64>>,
    library: OnceLock<Arc<Source>>,
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        let (kernel_config, library) = Default::default();
        Catalogue {
            listings: Memo::new(20_000),
            links: Memo::new(100_000),
            postings: Memo::new(100_000),
            sights: Memo::new(128),
            kernel_config,
            library,
        }
    }
}

/// A declaration as the index has it. Its file need not be read to know this much.
pub struct Listing {
    pub file: RowId,
    pub container: Box<str>,
    pub kind: Kind,
    pub role: Role,
    pub is_file_local: bool,
    line: u32,
}

pub fn is_library(source: &Source) -> bool {
    source.file.root() == crate::files::Root::BuiltIn
}

impl Navigator<'_> {
    pub(super) fn listings(&self, name: &str) -> Arc<[Listing]> {
        self.catalogue.listings.get(name, || {
            let mut found = Vec::new();
            self.corpus
                .snapshot
                .each_declaration(name.as_bytes(), |file, entry| {
                    let (container, is_file_local) =
                        (entry.container.to_str_lossy().into(), entry.is_file_local);
                    found.push(Listing {
                        file: file.id,
                        container,
                        kind: entry.kind,
                        role: entry.role,
                        is_file_local,
                        line: entry.line,
                    });
                });
            found.into()
        })
    }

    /// The declaration that a listing stands for, in the file as it is now.
    pub(super) fn open(&self, name: &str, listing: &Listing) -> Option<Decl> {
        let source = self.source(listing.file)?;
        let index =
            source.nearest_declaration(name, &listing.container, listing.kind, listing.line)?;
        Some(Decl { source, index })
    }

    pub(super) fn files_with(&self, vocabulary: Vocabulary, term: &[u8]) -> Arc<[RowId]> {
        self.catalogue
            .postings
            .get(&(vocabulary, term.to_vec()), || {
                self.corpus.snapshot.files_with(vocabulary, term).into()
            })
    }

    pub(super) fn file_at(&self, path: &[u8]) -> Option<RowId> {
        self.files_with(Vocabulary::FileName, file_name(path))
            .iter()
            .copied()
            .find(|&file| self.path(file) == path)
    }

    pub(super) fn path(&self, file: RowId) -> &[u8] {
        self.corpus.snapshot.file(file).path()
    }

    pub(super) fn library(&self) -> &Arc<Source> {
        self.catalogue.library.get_or_init(|| {
            let version = crate::files::Version::unknown(0);
            Arc::new(
                Source::load(&self.corpus.checkout, crate::files::library(), version)
                    .expect("it is built in"),
            )
        })
    }

    /// The options that are on in a kernel's `.config`.
    pub(super) fn kernel_config(&self) -> &HashMap<String, i64> {
        self.catalogue.kernel_config.get_or_init(|| {
            let text =
                crate::files::text_at(&self.corpus.checkout, b".config", 0).unwrap_or_default();
            let options = text
                .lines()
                .filter(|line| line.starts_with(b"CONFIG_"))
                .filter_map(|line| line.split_once_str("="));
            let option = |(name, value): (&[u8], &[u8])| match value {
                b"n" => None,
                b"m" => Some((format!("{}_MODULE", name.as_bstr()), 1)),
                _ => Some((
                    name.to_str_lossy().into_owned(),
                    conditions::number(value).unwrap_or(1),
                )),
            };
            options.filter_map(option).collect()
        })
    }
}
