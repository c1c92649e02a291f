//! The means of one request: its files, its gaps, and the semantics of each language.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use bstr::{BString, ByteSlice};

use super::{
    Answer, BusyMemo, Catalogue, Decl, Memo, Semantics, Symbol, cpp, memo, scoped, spelled,
};
use crate::checkout::Skip;
use crate::checkout::is_outside;
use crate::evidence::{Gap, Gaps};
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::Conventions;
use crate::search::ranking::{is_preferred, nearness};
use crate::search::{Cancel, Corpus};
use crate::source::Source;

/// The bytes of text that a request holds. What is worked out from them takes a few times as much.
const MOST_HELD: usize = 40 << 20;
/// What even an empty file counts as.
const LEAST_WEIGHT: usize = 2 << 10;
/// How many definitions a request knows the declarations of. Each holds on to its file.
const MOST_DECLARED: usize = 512;
/// Among this many files or more, each is read for one look.
const MANY_FILES: usize = 32;

/// Its threads share it.
pub struct Resolver<'a> {
    pub corpus: &'a Corpus,
    pub cancel: &'a Cancel,
    pub(super) catalogue: &'a Catalogue,
    pub prefer: Option<&'a str>,
    gaps: Gaps,
    /// Each file as it was when this request first read it.
    sources: BusyMemo<RowId, Option<Arc<Source>>>,
    declarations: Memo<Decl, Arc<[Decl]>>,
    pub(super) cpp: cpp::Passing,
    pub(super) scoped: scoped::Passing,
}

/// Orders files that hold the same thing. The least is the likeliest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct FileRank<'a> {
    is_not_preferred: bool,
    remoteness: i32,
    path: &'a [u8],
}

impl<'a> Resolver<'a> {
    pub fn new(
        corpus: &'a Corpus,
        catalogue: &'a Catalogue,
        prefer: Option<&'a str>,
        cancel: &'a Cancel,
    ) -> Resolver<'a> {
        Resolver {
            corpus,
            cancel,
            catalogue,
            prefer: prefer.or(corpus.checkout.prefer.as_deref()),
            gaps: Gaps::default(),
            sources: Memo::weighing(MOST_HELD, |source| {
                LEAST_WEIGHT + source.as_ref().map_or(0, |source| source.text.len())
            }),
            declarations: Memo::with_room(MOST_DECLARED),
            cpp: cpp::Passing::default(),
            scoped: scoped::Passing::default(),
        }
    }

    /// What the names in a file mean. This file is the one place that chooses by language.
    pub fn semantics(&'a self, source: &Arc<Source>) -> Box<dyn Semantics + 'a> {
        if source.language.is_c_family() {
            Box::new(cpp::Cpp::new(self, source))
        } else if source.language.has_grammar() {
            Box::new(scoped::Scoped::new(self, source))
        } else {
            Box::new(spelled::Spelled::new(self, source))
        }
    }

    /// Says that the answer leaves something out.
    pub fn note(&self, gap: Gap) {
        self.gaps.note(gap);
    }

    pub fn take_gaps(&self) -> Vec<Gap> {
        self.gaps.take()
    }

    /// Runs one question. If it runs out, the gap is noted and there is no answer.
    pub(super) fn ask<T>(&self, question: impl FnOnce() -> T) -> Option<T> {
        let answer = memo::question(question);
        if answer.is_none() {
            self.note(Gap::RanOut);
        }
        answer
    }

    pub fn conventions(&self) -> &'a Arc<Conventions> {
        &self.corpus.checkout.conventions
    }

    /// A file that the user named. The error says why it has no text.
    pub fn read(&self, path: &[u8]) -> Result<Arc<Source>> {
        self.corpus.snapshot.note_read(path);
        let source = self
            .corpus
            .sources
            .get(&self.corpus.checkout, FileId::in_checkout(path));
        source.map_err(|skip| match skip {
            Skip::Vanished => anyhow!("there is no file {}", path.as_bstr()),
            skip => anyhow!("cannot read {}: {}", path.as_bstr(), skip.reason()),
        })
    }

    pub fn source(&self, row: RowId) -> Option<Arc<Source>> {
        self.sources
            .read(&row, || self.corpus.source(self.path(row)))
    }

    /// One of `count` files that are all to be read. If no other is likely to need it, it is not
    /// kept. A file that has lost its text since it was indexed leaves a gap.
    pub fn source_among(&self, row: RowId, count: usize) -> Option<Arc<Source>> {
        let indexed = self.indexed(row);
        let source = if count < MANY_FILES || indexed.language().is_header() {
            self.source(row)
        } else {
            self.corpus.glance(indexed).map(Arc::new)
        };

        if source.is_none() || indexed.trouble().is_some() {
            self.note(Gap::UnreadFile {
                path: indexed.path().to_string(),
            });
        }
        source
    }

    /// As [`Self::source_among`], for a file that need not have a row.
    pub fn read_among(&self, path: &[u8], count: usize) -> Option<Arc<Source>> {
        match self.indexed_row_of(FileId::in_checkout(path)) {
            Some(row) => self.source_among(row, count),
            None => self.read(path).ok(),
        }
    }

    /// The preferred file, the project's own and the nearest to the asking file come first.
    pub fn rank(&self, row: RowId, asker: &[u8]) -> FileRank<'a> {
        let file = self.indexed(row);
        FileRank {
            is_not_preferred: !is_preferred(file.path(), self.prefer),
            remoteness: 2 * file.provenance().distance() - nearness(asker, file.path()),
            path: file.path(),
        }
    }

    /// Whether a file is the system's or a library's, and so is read only for a name that the
    /// checkout cannot explain. The files of a build and of an added root are not.
    pub fn is_system_file(&self, file: FileId) -> bool {
        is_outside(file.path())
            && self
                .corpus
                .configuration
                .within_build(file.path())
                .is_none()
            && self.indexed_row_of(file).is_none()
    }

    /// The `mips` of a preferred `arch/mips`.
    pub fn preferred_architecture(&self) -> Option<BString> {
        let inside = format!("{}/", self.prefer?.trim_end_matches('/'));
        self.conventions()
            .architecture_of(inside.as_bytes())
            .map(BString::from)
    }

    pub(super) fn is_system_path(&self, path: &[u8]) -> bool {
        is_outside(path) && self.is_system_file(FileId::in_checkout(path))
    }

    /// The files with an include that may mean this one, the nearest first.
    pub fn includers(&self, row: RowId) -> Vec<RowId> {
        if self.indexed(row).language().has_grammar() {
            return self.importers(row);
        }
        cpp::includers(self, row)
    }

    /// Tells of a file whether it cannot refer to some symbols, if their language has a way to.
    pub fn blindness_to(
        &'a self,
        symbols: &[Symbol],
    ) -> Option<impl Fn(RowId) -> bool + Sync + use<'a>> {
        let in_c_family = |symbol: &Symbol| {
            symbol
                .decl()
                .filter(|decl| decl.source.language.is_c_family())
                .cloned()
        };
        let members = symbols.iter().map(in_c_family).collect::<Option<_>>()?;
        let blindness = cpp::Blindness::to(self, members)?;
        Some(move |row| blindness.is_blind(row))
    }

    /// The members of a name that macros put into classes, wherever those stand.
    pub(super) fn made_members(&'a self, name: &str) -> Vec<Symbol> {
        cpp::members_from_macros(self, name)
    }

    /// What a name means that stands nowhere and that no declaration spells.
    pub(super) fn unwritten(&'a self, scope: &str, name: &str) -> Answer {
        cpp::unwritten(self, scope, name)
    }

    /// A file in another language as C sees it. Assembly includes and links as C does.
    pub(super) fn as_c(&'a self, source: &Arc<Source>) -> impl Semantics + 'a {
        cpp::Cpp::new(self, source)
    }

    /// The declarations that announce a definition.
    pub fn declarations_of(&'a self, definition: &Decl) -> Arc<[Decl]> {
        let find = || {
            self.semantics(&definition.source)
                .declarations(definition)
                .into()
        };
        self.declarations.get(definition, find)
    }
}
