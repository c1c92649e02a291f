//! Requests, cancellation and streaming. The command line, the explorer and the language server get
//! the same hits from the same calls here, and nothing here knows a terminal.

mod answering;
mod comments;
mod decoration;
mod details;
mod document;
mod editing;
mod graph;
mod hover;
mod impact;
mod keeper;
mod landmarks;
mod mapping;
mod meant;
mod occurrences;
mod past;
mod question;
mod remembered;
mod request;
mod revisions;
mod service;
mod serving;
mod terms;
mod twig;
mod workspace;
mod woven;

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use bstr::BString;
pub use decoration::{Decoration, Emphasis};
pub use details::{Detail, Undetailed};
pub use document::Document;
pub use editing::{
    Answered, Branch, Calls, Caret, Desk, Fold, Folded, IncludeLink, Item, Jump, Navigator,
    Obstacle, Refusal, Renaming, Spot, Stretch, Texts, Wait,
};
pub use graph::{Edge, Graph, Node};
pub use hover::{Description, Hover, Meant};
pub use impact::Impact;
pub use landmarks::{Landmarks, Sought, Whereabouts};
use mapping::Atlas;
pub use mapping::Thoroughness;
pub use occurrences::{Occurrence, Occurrences};
pub use past::Past;
pub use question::{Batch, Note, Question, Section, Summary};
pub use request::{Explained, Reply, Request, Slot, Ticket, Uncommitted};
pub use service::Service;
use terms::Terms;
pub use twig::Twig;
pub use workspace::{Check, Lying, Status, Workspace};

use crate::checkout::file_name;
pub use crate::checkout::{
    Blame, Blamed, Commit, ObjectId, Selection, find_root, folder_of, folders_above, is_outside,
    is_within, shared_folder, text_from,
};
pub use crate::evidence::{Doubt, Gap, Loan, Reason, Unnamed, Use};
pub use crate::history::{
    Change, ChangeName, How, Link, Making, Part, Revision, SidedLine, Step, Vantage, What,
    looks_like_patch,
};
use crate::history::{Incarnation, lineage};
use crate::index::{Annex, Entry, Indexed, entries_of};
pub use crate::index::{Freshness, Progress, Provenance, Warning, folder_name};
use crate::lang::Language;
pub use crate::lang::diff::Side;
pub use crate::lang::{Kind, Role, Span};
pub use crate::map::{
    Area, Folders, MainFile, Neighbour, Popular, Readme, Share, Subfolder, Survey,
};
pub use crate::relations::{LONG_ANSWER, Relation};
use crate::resolve::{Catalogue, Resolver};
pub use crate::resolve::{
    Expansion, PastedName, PastedPlace, Target, as_in_source, function_of_frame, places_in,
};
pub use crate::search::parallel::STACK;
pub use crate::search::query::{Bare, FIELDS, Query, contains_smart_case, has_search_term};
pub use crate::search::ranking::Order;
pub use crate::search::symbols::{Symbol, SymbolSearch, Symbols};
pub use crate::search::{Cancel, FileHits, Hit, Place};
use crate::search::{Corpus, Narrowing, symbols};
pub use crate::source::{Access, Block, Head, Sort, is_same_line};
use crate::source::{Sources, lock};
use crate::traces::Findings;
pub use crate::traces::{Frame, Located, frames_in};

/// Whether a file of this name is in a language that is known.
pub fn is_source_name(name: &str) -> bool {
    !Language::of(name.as_bytes(), b"").is_plain()
}

/// Answers questions about one checkout, from one snapshot of its index.
#[derive(Clone)]
pub struct Engine {
    corpus: Arc<Corpus>,
    catalogue: Arc<Catalogue>,
    atlas: Arc<Atlas>,
    narrowing: Arc<Mutex<Narrowing>>,
    revision: Revision,
    /// That of the disk as it is now, whatever the revision is.
    past: Arc<Past>,
    /// What every answer leaves out.
    gaps: Vec<Gap>,
    /// Someone sees its answers as they come.
    is_watched: bool,
}

/// The files that have been read. They outlast each change of the index.
#[derive(Default)]
struct Lasting {
    sources: Arc<Sources>,
    annex: Arc<Annex>,
}

/// The index failed a checksum on the way to an answer. It must be repaired, and the question asked
/// again.
#[derive(Debug)]
pub struct Damaged;

impl std::fmt::Display for Damaged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("the index was damaged and is being rebuilt; ask again")
    }
}

impl std::error::Error for Damaged {}

impl Engine {
    fn new(indexed: Indexed, lasting: &Lasting) -> Engine {
        Engine {
            revision: Revision::Working,
            past: Past::new(indexed.checkout.clone()).into(),
            gaps: Vec::new(),
            is_watched: false,
            corpus: Corpus {
                checkout: indexed.checkout,
                configuration: indexed.configuration,
                snapshot: indexed.snapshot,
                is_kept_up: indexed.is_kept_up,
                sources: lasting.sources.clone(),
                annex: lasting.annex.clone(),
            }
            .into(),
            catalogue: Arc::default(),
            atlas: Arc::default(),
            narrowing: Arc::default(),
        }
    }

    fn resolver<'a>(&'a self, prefer: Option<&'a str>, cancel: &'a Cancel) -> Resolver<'a> {
        Resolver::new(&self.corpus, &self.catalogue, prefer, cancel)
    }

    fn terms<'a>(&'a self, cancel: &'a Cancel) -> Terms<'a> {
        Terms::new(&self.past, &self.revision, cancel)
    }

    /// Passes on a result only if nothing that it was made from was damaged.
    fn checked<T>(&self, result: T) -> Result<T> {
        if self.corpus.snapshot.is_damaged() {
            Err(Damaged.into())
        } else {
            Ok(result)
        }
    }

    /// What is wrong with the build's files. To tell, they must be read.
    pub fn build_complaint(&self) -> Option<String> {
        self.corpus.configuration.complaint()
    }

    /// Reports the best symbols so far from time to time, and last the final list. Returns what that
    /// leaves out, besides those past its limit.
    pub fn symbols(
        &self,
        search: &SymbolSearch,
        cancel: &Cancel,
        report: &mut dyn FnMut(Symbols),
    ) -> Result<Vec<Gap>> {
        let mut terms = self.terms(cancel);
        let query = terms.bind(search.query)?;
        let search = SymbolSearch {
            query: &query,
            prefer: search.prefer.or(self.corpus.checkout.prefer.as_deref()),
            ..*search
        };
        symbols::find(
            &self.corpus,
            &search,
            &mut lock(&self.narrowing),
            cancel,
            &mut |mut found| {
                if found.is_complete {
                    self.add_made(&mut found, &search, cancel);
                }
                self.checked(found).into_iter().for_each(&mut *report);
            },
        );
        self.checked([terms.gaps, self.gaps.clone()].concat())
    }

    /// The lines of some symbols, in their order.
    pub fn hits_of(&self, symbols: &[Symbol]) -> Vec<FileHits> {
        let cancel = Cancel::default();
        let resolver = self.resolver(None, &cancel);

        let in_one_file = |symbols: &[Symbol]| {
            let source = self.corpus.source(&symbols[0].path)?;
            let hit = |symbol: &Symbol| match symbol.locate(&source) {
                Some(index) => Some(Hit::on_declaration(&source, source.declaration(index))),
                None => Some(resolver.made_listed_as(symbol)?.hit()),
            };
            Some(FileHits::new(
                &source,
                symbols.iter().filter_map(hit).collect(),
            ))
            .filter(|file| !file.hits.is_empty())
        };
        symbols
            .chunk_by(|a, b| a.path == b.path)
            .filter_map(in_one_file)
            .collect()
    }

    /// Calls `visit` with each symbol, and whether it is local to its file, in no order.
    pub fn each_symbol(&self, mut visit: impl FnMut(Symbol, bool)) -> Result<()> {
        for file in self.corpus.snapshot.files() {
            // A header's `static` function is seen by every file that includes it.
            let is_included = file.language().is_included_by_habit(file.path());
            let mut visit = |entry: Entry| {
                if entry.kind.is_listed() {
                    let is_own_macro = entry.kind == Kind::Macro && file.language().is_c_family();
                    let is_file_local = (entry.is_file_local || is_own_macro) && !is_included;
                    visit(Symbol::new(file, entry), is_file_local);
                }
            };
            if self.corpus.is_as_indexed(file) {
                file.each_entry(visit);
            } else if let Some(source) = self.corpus.glance(file) {
                entries_of(&source.text, source.outline(), &mut visit);
            }
        }
        self.checked(())
    }

    /// Calls `visit` with each name that starts with a prefix, and its container.
    pub fn each_name(&self, prefix: &str, mut visit: impl FnMut(&str, &str)) {
        for file in self.corpus.snapshot.files() {
            file.each_entry(|entry| {
                if entry.name.starts_with(prefix.as_bytes()) {
                    visit(
                        &String::from_utf8_lossy(entry.name),
                        &String::from_utf8_lossy(entry.container),
                    );
                }
            });
        }
    }

    /// What the macro call at a target becomes after so many levels, or with `None` after all.
    pub fn expand(&self, target: &Target, levels: Option<usize>) -> Result<Option<Expansion>> {
        let Target::Place(place) = target else {
            return Err(anyhow!(
                "a macro call is named by its place, as path:line:column"
            ));
        };

        let cancel = Cancel::default();
        let resolver = self.resolver(None, &cancel);
        let (source, at) = resolver.name_at(place)?;

        let expansion = resolver
            .semantics(&source)
            .expansion(at, levels.unwrap_or(usize::MAX));
        self.checked(expansion)
    }

    /// Hands over the commits that changed a definition, or with a line of 0 a whole file, the newest
    /// first.
    pub fn history(
        &self,
        target: &Target,
        prefer: Option<&str>,
        cancel: &Cancel,
        take: &mut dyn FnMut(Step),
    ) -> Result<Summary> {
        let resolver = self.resolver(prefer, cancel);
        let incarnation = match target {
            Target::Place(place) if place.line == 0 => {
                Incarnation::file(&resolver.read(&place.path)?)
            }
            _ => match resolver.one_definition(target)? {
                Some(decl) => Incarnation::definition(&decl),
                None => return self.checked(Summary::failed("found no definition".to_owned())),
            },
        };

        let mut gaps = self.checked(resolver.take_gaps())?;
        gaps.extend(lineage(
            &self.past.checkout,
            &self.revision,
            &incarnation,
            cancel,
            take,
        )?);
        Ok(Summary {
            subject: Some(incarnation.name().to_owned()),
            gaps,
            ..Summary::default()
        })
    }

    /// Where the definition is that a target stands for.
    pub fn place_of(&self, target: &Target, prefer: Option<&str>) -> Result<Option<Place>> {
        let cancel = Cancel::default();
        let decl = self.resolver(prefer, &cancel).one_definition(target)?;
        self.checked(decl.map(|decl| crate::resolve::Symbol::from(decl).place()))
    }

    /// Hands over each frame with its line, in order.
    pub fn locate(
        &self,
        frames: &[Frame],
        prefer: Option<&str>,
        cancel: &Cancel,
        take: &mut dyn FnMut(Located),
    ) -> Result<Summary> {
        let resolver = self.resolver(prefer, cancel);
        let findings = Findings::of(&resolver, frames);

        // On the trace's own architecture, a name can mean something else.
        match findings.architecture() {
            Some(folder) => {
                Findings::of(&self.resolver(Some(&folder), cancel), frames).locate(take)
            }
            None => findings.locate(take),
        }

        self.checked(Summary {
            gaps: self.gaps.clone(),
            ..Summary::default()
        })
    }

    /// The file that a path from a log or a compiler means. It may be absolute, or relative to
    /// another folder.
    pub fn file_meant(&self, written: &[u8]) -> Option<BString> {
        let shared = |path: &[u8]| {
            path.rsplit(|&byte| byte == b'/')
                .zip(written.rsplit(|&byte| byte == b'/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let files = self.corpus.snapshot.files_named(file_name(written));
        files
            .min_by_key(|file| {
                (
                    std::cmp::Reverse(shared(file.path())),
                    file.provenance().distance(),
                    file.path().len(),
                    file.path(),
                )
            })
            .map(|file| file.path().to_owned())
    }
}
