//! Adds to a list of fuzzy matches what its text means as a TARGET: a name that a macro or a build
//! makes, which no table of the index has, or the one overload that was pasted.

use super::Engine;
use crate::lang::{Role, split_qualified};
use crate::resolve;
use crate::search::Cancel;
use crate::search::symbols::{Symbol, SymbolSearch, Symbols};

impl Engine {
    /// `typed` is the text that the search's query was taken from.
    pub(super) fn put_meant_first(
        &self,
        symbols: &mut Symbols,
        search: &SymbolSearch,
        typed: &str,
        cancel: &Cancel,
    ) {
        let mut words = search.query.fuzzy_words();
        let Some(word) = words.next().filter(|_| search.query.terms.len() == 1) else {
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
            .map(listed)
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

fn listed(symbol: &resolve::Symbol) -> Symbol {
    let (container, role) = match symbol {
        resolve::Symbol::Made(made) => (made.container.as_str(), made.role),
        other => other.decl().map_or(("", Role::Definition), |decl| {
            (decl.container(), decl.role())
        }),
    };
    let place = symbol.place();

    Symbol {
        name: symbol.name(),
        container: container.to_owned(),
        kind: symbol.kind(),
        role,
        path: place.path,
        line: place.line,
    }
}
