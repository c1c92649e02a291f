//! What an editor asks with no cursor: a file's outline, folds and links, and symbols by name.

use anyhow::Result;
use bstr::BString;
use hashbrown::HashMap;

use super::{Item, Navigator, Stretch};
use crate::engine::answering::read_for_outline;
use crate::evidence::{Confidence, Doubt, Gap};
use crate::index::Provenance;
use crate::lang::Kind;
use crate::relations::Relation;
use crate::resolve::{Decl, Symbol, Target};
use crate::search::Place;
use crate::search::query::{Bare, Query};
use crate::search::symbols::{SymbolSearch, Symbols};
use crate::source::{Sort, Source};

/// How many symbols a pattern gives. An editor asks again with each letter.
const MOST_SYMBOLS: usize = 100;

/// A row of an outline.
pub struct Branch {
    pub item: Item,
    pub children: Vec<Branch>,
}

/// Lines that fold under their first.
pub struct Fold {
    pub first: u32,
    pub last: u32,
    pub of: Folded,
}

pub enum Folded {
    Code,
    Comment,
    Imports,
}

pub struct IncludeLink {
    pub at: Stretch,
    pub target: BString,
    /// Why another file may be meant.
    pub doubt: Option<Doubt>,
}

/// Whether an outline has a row for it. An `impl` is no symbol, and yet holds methods.
fn is_outlined(decl: &Decl) -> bool {
    decl.is_listed() || decl.kind == Kind::Extension && !decl.name().is_empty()
}

/// The nearest row of the outline that a symbol is written in.
fn holder_of(symbol: &Symbol) -> Option<u32> {
    let holder = match symbol.decl() {
        Some(decl) => std::iter::successors(decl.parent(), Decl::parent).find(is_outlined),
        None => Decl::around(symbol.source(), symbol.at().start).find(is_outlined),
    };

    let holds = |holder: &Decl| holder.extent.contains(symbol.at().start);
    holder.filter(holds).map(|holder| holder.index)
}

/// The `impl`s of one type are told apart by their whole heads.
fn outlined(symbol: &Symbol) -> Item {
    let mut item = Item::of(symbol);
    if symbol.kind() == Kind::Extension {
        item.name = std::mem::take(&mut item.signature);
    }
    item
}

/// The runs of lines that each have an include or an import.
fn import_folds(source: &Source) -> Vec<Fold> {
    let mut folds: Vec<Fold> = Vec::new();
    for include in &source.outline().includes {
        let line = source.line_of(include.at.start);
        match folds
            .last_mut()
            .filter(|run| (run.first..=run.last + 1).contains(&line))
        {
            Some(run) => run.last = run.last.max(line),
            None => folds.push(Fold {
                first: line,
                last: line,
                of: Folded::Imports,
            }),
        }
    }
    folds
}

fn branches_in(holder: Option<u32>, held: &mut HashMap<Option<u32>, Vec<Symbol>>) -> Vec<Branch> {
    let symbols = held.remove(&holder).unwrap_or_default();
    let branch = |symbol: Symbol| Branch {
        item: outlined(&symbol),
        children: match symbol.decl() {
            Some(decl) => branches_in(Some(decl.index), held),
            None => Vec::new(),
        },
    };
    symbols.into_iter().map(branch).collect()
}

impl Navigator<'_> {
    pub fn outline(&self, path: &[u8]) -> Result<Vec<Branch>> {
        let (source, mut symbols) = read_for_outline(self.resolver, path)?;
        symbols.extend(Decl::all(&source).filter(is_outlined).map(Symbol::from));
        symbols.sort_by_key(Symbol::at);

        let mut held: HashMap<Option<u32>, Vec<Symbol>> = HashMap::new();
        for symbol in symbols {
            held.entry(holder_of(&symbol)).or_default().push(symbol);
        }
        Ok(branches_in(None, &mut held))
    }

    pub fn folds(&self, path: &[u8]) -> Result<Vec<Fold>> {
        let source = self.resolver.read(path)?;
        let blocks = source.blocks();

        let folds = blocks.all().iter().map(|block| Fold {
            first: block.head,
            last: blocks.last_folded(block),
            of: match block.sort {
                Sort::Prose if !source.language.is_plain() => Folded::Comment,
                _ => Folded::Code,
            },
        });
        // A list of imports in brackets is a block already.
        let is_loose = |run: &Fold| {
            blocks
                .around(run.first)
                .all(|block| block.sort != Sort::Statement)
        };
        let imports = import_folds(&source).into_iter().filter(is_loose);

        let mut all: Vec<Fold> = folds
            .chain(imports)
            .filter(|fold| fold.first < fold.last)
            .collect();
        all.sort_by_key(|fold| fold.first);
        Ok(all)
    }

    /// Those of a file's includes and imports that lead to a file.
    pub fn links(&self, path: &[u8]) -> Result<Vec<IncludeLink>> {
        let file = Target::Place(Place::start_of(path));
        let (files, _) = self.follow(Relation::Includes, &file)?;

        let links = files.iter().flat_map(|file| &file.hits).filter_map(|hit| {
            Some(IncludeLink {
                at: Stretch::of_marks(hit).next()?,
                target: hit.leads_to.as_ref()?.place.path.clone(),
                doubt: hit.confidence.and_then(Confidence::doubt),
            })
        });
        Ok(links.collect())
    }

    /// The definitions that fit what is typed at the explorer's prompt, the best first. All fit an
    /// empty text.
    pub fn symbols(&self, typed: &str) -> Result<Vec<Item>> {
        let pattern = Some(typed.trim()).filter(|typed| !typed.is_empty());
        let search = SymbolSearch {
            query: &Query::parse(pattern.unwrap_or("defs:*"), Bare::Symbol)?,
            limit: MOST_SYMBOLS,
            prefer: self.resolver.prefer,
            hidden: Provenance::empty(),
        };

        let mut found = Symbols::default();
        let cancel = self.resolver.cancel;
        let gaps = self
            .engine
            .symbols(&search, cancel, &mut |symbols| found = symbols)?;
        let is_new = |gap: &Gap| !self.engine.gaps.contains(gap);
        gaps.into_iter()
            .filter(is_new)
            .for_each(|gap| self.resolver.note(gap));

        Ok(self.items_of(&self.engine.hits_of(&found.best)))
    }
}
