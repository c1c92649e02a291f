//! Adds to a list of fuzzy matches what its text means as a TARGET: a name that a macro or a build
//! makes, which no table of the index has, or the one overload that was pasted.

use super::Engine;
use crate::index::Provenance;
use crate::lang::split_qualified;
use crate::resolve;
use crate::search::Cancel;
use crate::search::fuzzy::{Fuzzy, Scorer};
use crate::search::ranking::Likeness;
use crate::search::symbols::{Symbol, SymbolSearch, Symbols};
use std::cmp::Reverse;

/// The pattern of a search that has no other term.
fn only_word<'s>(search: &SymbolSearch<'s>) -> Option<&'s str> {
    let mut words = search.query.fuzzy_words();
    words.next().filter(|_| search.query.terms.len() == 1)
}

impl Engine {
    /// Adds the members and enumerators that macros make, each after the written ones that are as
    /// like the pattern.
    pub(super) fn add_made(&self, symbols: &mut Symbols, search: &SymbolSearch, cancel: &Cancel) {
        let Some(word) = only_word(search) else {
            return;
        };
        let (scope, name) = split_qualified(word);
        let resolver = self.resolver(search.prefer, cancel);
        if name.is_empty() || !resolver.has_few_hosts() && !self.may_be_made(word, symbols) {
            return;
        }

        let mut scorer = Scorer::for_names();
        let (of_name, of_scope) = (Fuzzy::new(name), Fuzzy::new(scope));
        let mut made: Vec<Symbol> = resolver
            .made_like(name)
            .iter()
            .map(resolve::Symbol::listed)
            .collect();
        made.retain(|made| {
            let is_hidden = Provenance::of(&made.path, b"").intersects(search.hidden);
            let is_in_scope =
                scope.is_empty() || scorer.score(&of_scope, made.container.as_bytes()).is_some();
            !is_hidden && is_in_scope && scorer.score(&of_name, made.name.as_bytes()).is_some()
        });
        made.sort_by_cached_key(|made| Reverse(scorer.score(&of_name, made.name.as_bytes())));

        let likeness = |symbol: &Symbol| Likeness::of(symbol.name.as_bytes(), name.as_bytes());
        symbols.total += made.len();
        for made in made {
            let place = symbols
                .best
                .iter()
                .rposition(|listed| likeness(listed) >= likeness(&made));
            symbols.best.insert(place.map_or(0, |last| last + 1), made);
            symbols.best.truncate(search.limit);
        }
    }

    /// `typed` is the text that the search's query was taken from.
    pub(super) fn put_meant_first(
        &self,
        symbols: &mut Symbols,
        search: &SymbolSearch,
        typed: &str,
        cancel: &Cancel,
    ) {
        let Some(word) = only_word(search) else {
            return;
        };
        if word == typed && !self.may_be_made(word, symbols) {
            return;
        }

        let resolver = self.resolver(search.prefer, cancel);
        let answer = resolver.pasted(typed);
        let meant: Vec<Symbol> = answer
            .symbols
            .iter()
            .take(search.limit)
            .map(resolve::Symbol::listed)
            .collect();

        let count_before = symbols.best.len();
        symbols.best.retain(|symbol| !meant.contains(symbol));
        symbols.best.splice(..0, meant);
        symbols.total += symbols.best.len().saturating_sub(count_before);
    }

    /// Looking for a made name reads files, so it is not done for each letter of a written one.
    fn may_be_made(&self, word: &str, found: &Symbols) -> bool {
        let (_, name) = split_qualified(word);
        let mut names = found.best.iter().map(|symbol| &symbol.name);
        if name.is_empty() || names.clone().any(|written| written == name) {
            return false;
        }

        // `folio_test_private` is made, and is also the start of other names.
        let is_half_typed = names.any(|written| written.starts_with(name));
        let is_used = || {
            self.corpus
                .snapshot
                .files_naming(name.as_bytes())
                .is_some_and(|files| !files.is_empty())
        };
        !is_half_typed || is_used()
    }
}
