//! The members and enumerators that macros make, for the list of symbols. No table of the index has
//! them, since a macro and its call stand in different files.

use std::sync::Arc;

use super::{Resolver, Symbol, cpp};
use crate::index::{ANY_HOST, RowId, Vocabulary};
use crate::lang::Role;
use crate::search::symbols;

/// With no more files than this whose classes call macros, all are read for any pattern.
const FEW_HOSTS: usize = 40;
/// Otherwise, so many are read that have a piece of the pattern as a macro's argument.
const MOST_HOSTS: usize = 6;
const SHORTEST_PIECE: usize = 4;

impl Symbol {
    /// The same, as a list of symbols has it.
    pub fn listed(&self) -> symbols::Symbol {
        let (container, role) = match self {
            Symbol::Made(made) => (made.container.as_str(), made.role),
            other => other.decl().map_or(("", Role::Definition), |decl| {
                (decl.container(), decl.role())
            }),
        };
        let place = self.place();

        symbols::Symbol {
            name: self.name(),
            container: container.to_owned(),
            kind: self.kind(),
            role,
            path: place.path,
            line: place.line,
        }
    }
}

impl<'a> Resolver<'a> {
    /// Whether [`Self::made_like`] reads the same few files whatever it is asked.
    pub fn has_few_hosts(&self) -> bool {
        self.files_with(Vocabulary::Host, ANY_HOST).len() <= FEW_HOSTS
    }

    /// The made symbols that may fit a pattern, and many that do not.
    pub fn made_like(&'a self, pattern: &str) -> Vec<Symbol> {
        let hosts = self.hosts_for(pattern).into_iter();
        let each = hosts
            .take_while(|_| !self.cancel.is_cancelled())
            .map(|row| self.made_in(row));
        each.flat_map(|made| made.to_vec()).collect()
    }

    /// The made symbol that an entry of a list stands for.
    pub fn made_listed_as(&'a self, listed: &symbols::Symbol) -> Option<Symbol> {
        let is_it = |made: &Symbol| made.name() == listed.name && made.listed() == *listed;
        self.made_like(&listed.name).into_iter().find(is_it)
    }

    fn hosts_for(&self, pattern: &str) -> Vec<RowId> {
        let all = self.files_with(Vocabulary::Host, ANY_HOST);
        if self.has_few_hosts() {
            return all.to_vec();
        }

        let mut hosts = Vec::new();
        let is_telling =
            |piece: &&str| piece.len() >= SHORTEST_PIECE && 2 * piece.len() >= pattern.len();
        for piece in cpp::pieces_of(pattern).into_iter().filter(is_telling) {
            let mut rows = self.files_with(Vocabulary::Row, piece.as_bytes()).to_vec();
            rows.sort_by_cached_key(|&row| self.rank(row, b""));

            // The rows of a fragment are read by the files that include it.
            for row in rows {
                let is_fragment = cpp::is_fragment(self.conventions(), self.path(row));
                let readers = if is_fragment {
                    self.includers(row)
                } else {
                    vec![row]
                };
                let is_new_host =
                    |row: &RowId| all.binary_search(row).is_ok() && !hosts.contains(row);
                hosts.extend(readers.into_iter().filter(is_new_host).collect::<Vec<_>>());
            }
        }
        hosts.truncate(MOST_HOSTS);
        hosts
    }

    fn made_in(&'a self, row: RowId) -> Arc<[Symbol]> {
        self.corpus.snapshot.note_read(self.path(row));
        if let Some(known) = self.catalogue.made.find(&row) {
            return known;
        }

        let made = self
            .source(row)
            .map(|source| self.semantics(&source).made_symbols());
        let made: Arc<[Symbol]> = made.unwrap_or_default().into();

        // What a cancelled request has found is only a part.
        if self.cancel.is_cancelled() {
            made
        } else {
            self.catalogue.made.read(&row, || made)
        }
    }
}
