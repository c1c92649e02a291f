//! Where a name is put together by a macro, and so is used without being written.

use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::scene::Scene;
use super::unfolding::{Choice, Extent};
use crate::index::RowId;
use crate::lang::cpp::expand::pasted_words;
use crate::lang::{Kind, Span};
use crate::resolve::cpp::fragments::units_reading;
use crate::resolve::cpp::lookup::{SHORTEST_PASTED, pieces_of};
use crate::resolve::cpp::preprocessor::includes::is_fragment;
use crate::resolve::cpp::semantics::Cpp;
use crate::resolve::cpp::unit::Unit;
use crate::resolve::{Decl, Semantics};
use crate::search::parallel;
use crate::source::Source;

/// Pasted names, each with the words that it is pasted from.
pub type Pastes = HashMap<String, Vec<Span>>;

/// Whether a word stands between commas or parentheses.
fn is_whole_argument(source: &Source, word: Span) -> bool {
    let before = source.text[..word.start as usize]
        .trim_end_with(is_blank)
        .last();
    let after = source.text[word.end as usize..]
        .trim_start_with(is_blank)
        .first();
    matches!((before, after), (Some(b'(' | b','), Some(b',' | b')')))
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\\'
}

impl Unit<'_> {
    /// The words of the asking file that a macro call pastes a name from, as `ATTR(size)` may paste
    /// `size_show`.
    fn words_pasted_into(&self, name: &str) -> Vec<Span> {
        // Every file has an `a` or a `1`, so those count only beside the definition.
        let is_defined_here = Decl::named(self.origin(), name).next().is_some();
        let is_part = |piece: &&str| {
            piece.len() < name.len() && (is_defined_here || piece.len() >= SHORTEST_PASTED)
        };

        let pieces = pieces_of(name).into_iter().filter(is_part);
        let words = pieces.filter_map(|piece| self.pasted_with(piece).get(name).cloned());
        words.flatten().collect()
    }

    /// The names that are pasted together by the calls which have a piece as an argument.
    fn pasted_with(&self, piece: &str) -> Arc<Pastes> {
        self.memos.pasted.get(piece, || {
            let source = self.origin();
            let mut pastes = Pastes::new();

            let words = source.occurrences(piece).into_iter();
            for word in words.filter(|&word| is_whole_argument(source, word)) {
                for name in self.names_pasted_from(word) {
                    let places = pastes.entry(name).or_default();
                    places.extend((places.last() != Some(&word)).then_some(word));
                }
            }
            Arc::new(pastes)
        })
    }

    fn names_pasted_from(&self, word: Span) -> Vec<String> {
        let Some((passage, index)) = self.origin().passage_at(word.start) else {
            return Vec::new();
        };
        let tokens = passage.tokens(self.origin());
        let scene = Scene::written(self, tokens);

        let called = tokens.enclosing(index).and_then(|open| open.checked_sub(1));
        let Some(called) = called.filter(|&called| scene.is_macro(called)) else {
            return Vec::new();
        };

        let call = called..tokens.after_call(called);
        let (pieces, _) = scene.expanded(call, called, Extent::Around(word), Choice::Fullest);
        let pasted = pieces
            .iter()
            .filter(|piece| piece.pasted_by.is_some() && piece.comes_from(word));
        pasted.map(|piece| piece.text.to_string()).collect()
    }
}

impl Cpp<'_> {
    pub(super) fn words_pasted_into(&self, definition: &Decl) -> Vec<(Arc<Source>, Span)> {
        let resolver = self.resolver;
        let name = definition.name();

        // `None` stands for the definition's own file.
        let mut rows = vec![None];
        if !self.is_confined(&definition.clone().into()) || self.includes_fragments() {
            let others = self.ask(0, |unit| unit.files_that_may_paste(name));
            let is_other = |&row: &RowId| resolver.path(row) != self.source.path;
            rows.extend(others.into_iter().filter(is_other).map(Some));
        }

        let words_in = |row: &Option<RowId>| {
            let source = row.map_or(Some(self.source.clone()), |row| resolver.source(row))?;
            let units = units_reading(resolver, &source, 0);
            let each = units
                .iter()
                .filter_map(|unit| resolver.ask(|| unit.words_pasted_into(name)));

            let mut words: Vec<Span> = each.flatten().collect();
            words.sort();
            words.dedup();
            Some(words.into_iter().map(move |word| (source.clone(), word)))
        };
        let each = parallel::map(&rows, resolver.cancel, words_in);
        each.into_iter().flatten().flatten().collect()
    }

    fn includes_fragments(&self) -> bool {
        let conventions = self.resolver.conventions();
        let mut includes = self.source.outline().includes.iter();
        includes.any(|include| is_fragment(conventions, include.at.of(&self.source.text)))
    }

    /// A visitor's `derived().Visit##NAME(node)` calls `VisitCall`, if there is a type `Call`.
    /// So does its `TRY(Visit##NAME(node))`.
    pub(super) fn pasted_dispatch(&self, method: &Decl) -> Vec<(Arc<Source>, Span)> {
        let Some(class) = self.class_of(method) else {
            return Vec::new();
        };
        let names_type = |rest: &str| {
            self.resolver
                .listings(rest)
                .iter()
                .any(|listing| listing.kind.is_type())
        };

        let bases = self.resolver.semantics(&class.source).ancestors(&class);
        let mut files: Vec<Arc<Source>> = bases
            .iter()
            .map(|base| base.symbol.source().clone())
            .collect();
        files.dedup_by_key(|source| source.file);

        let mut found = Vec::new();
        for source in files {
            for paster in Decl::all(&source).filter(|decl| decl.kind == Kind::Macro) {
                let fixed = pasted_words(&source.text, &paster);
                let is_dispatch = |word: &Span| {
                    let before = source.text[..word.start as usize].trim_end();
                    fixed.contains(&word.of(&source.text))
                        && (before.ends_with(b".")
                            || before.ends_with(b"->")
                            || before.ends_with(b"("))
                        && method
                            .name()
                            .strip_prefix(&*source.string(*word))
                            .is_some_and(names_type)
                };
                let first = source.identifiers(paster.body).find(is_dispatch);
                found.extend(first.map(|word| (source.clone(), word)));
            }
        }
        found
    }
}
