//! How a query's terms combine in one file, or for `fn:(…)` in each function of it.

use super::matches::{Match, matches_of};
use crate::lang::{Role, Span};
use crate::search::query::{Query, Term};
use crate::source::{Meaning, Source};

/// Says whether a macro assigns to the name at a span, which the file alone does not show.
pub type IsAssigned<'a> = &'a dyn Fn(Span) -> bool;

/// All that a query's terms match in one file, or in one function.
pub struct Matched<'a> {
    source: &'a Source,
    query: &'a Query,
    is_assigned: IsAssigned<'a>,
    /// Each in the order of the text.
    by_term: Vec<Vec<Match>>,
}

/// Whether a query holds in the function around an offset.
pub fn holds_around(source: &Source, query: &Query, offset: u32) -> bool {
    let function = source.scope_at(offset);
    function.is_some_and(|(_, function)| {
        Matched::new(source, query, &|_| false)
            .within(function.extent)
            .holds()
    })
}

impl<'a> Matched<'a> {
    pub fn new(source: &'a Source, query: &'a Query, is_assigned: IsAssigned<'a>) -> Matched<'a> {
        let matches = |(index, term): (usize, &Term)| {
            let mut found = match term {
                Term::Function(inner) => {
                    Matched::new(source, inner, is_assigned).in_functions(index)
                }
                _ => matches_of(source, term, index),
            };
            found.sort_by_key(|found| found.at);
            found
        };
        Matched {
            source,
            query,
            is_assigned,
            by_term: query.terms.iter().enumerate().map(matches).collect(),
        }
    }

    /// What the query lists in each function that it holds in, as matches of an outer term. If it
    /// lists no lines, as `-refs:lock` does not, the function's name stands for it.
    fn in_functions(&self, term: usize) -> Vec<Match> {
        let lists_lines = self.query.listing_terms().next().is_some();
        if lists_lines && self.by_term.iter().all(Vec::is_empty) {
            return Vec::new();
        }

        let mut found = Vec::new();
        let declarations = self.source.outline().declarations.iter().zip(0..);
        for (function, index) in declarations.filter(|(found, _)| found.is_scope()) {
            let within = self.within(function.extent);
            if !within.holds() {
                continue;
            }

            if lists_lines {
                // The lines of a function inside this one are that one's.
                let is_own = |found: &Match| {
                    self.source
                        .scope_at(found.at.start)
                        .is_some_and(|(own, _)| own == index)
                };
                let own = within
                    .passing()
                    .into_iter()
                    .map(|(found, _)| found)
                    .filter(is_own);
                found.extend(own.map(|own| Match { term, ..own }));
            } else {
                found.push(Match {
                    at: function.at,
                    term,
                    declaration: Some(index),
                    is_name: true,
                });
            }
        }
        found
    }

    fn within(&self, extent: Span) -> Matched<'a> {
        let inside = |all: &Vec<Match>| {
            let rest = &all[all.partition_point(|found| found.at.start < extent.start)..];
            rest[..rest.partition_point(|found| found.at.start < extent.end)].to_vec()
        };
        Matched {
            by_term: self.by_term.iter().map(inside).collect(),
            ..*self
        }
    }

    pub fn holds(&self) -> bool {
        self.query
            .root
            .holds(&mut |term| self.holds_as_a_whole(term))
            != Some(false)
    }

    /// `None` for a term that only filters lines.
    fn holds_as_a_whole(&self, index: usize) -> Option<bool> {
        let term = &self.query.terms[index];
        if term.finds_lines() {
            return Some(!self.by_term[index].is_empty());
        }
        term.of_file(&self.source.path, self.source.language)
    }

    /// The matches that are listed, in the order of the text. A meaning is dear, so it is left for
    /// later unless it is needed, or is a declaration's.
    pub fn passing(&self) -> Vec<(Match, Option<Meaning>)> {
        let is_filtered = self.query.has(&Term::filters_lines);
        let with_meaning = |found: Match| {
            let needs_meaning = is_filtered || found.declaration.is_some();
            let meaning = needs_meaning.then(|| self.meaning_of(found));
            let passes = meaning
                .as_ref()
                .is_none_or(|meaning| self.passes_filters(found, meaning));
            passes.then_some((found, meaning))
        };
        self.listed().into_iter().filter_map(with_meaning).collect()
    }

    /// The matches of the terms that the query lists here.
    fn listed(&self) -> Vec<Match> {
        let mut listed = Vec::new();
        for (index, matches) in self.by_term.iter().enumerate() {
            if self
                .query
                .root
                .lists(index, &mut |term| self.holds_as_a_whole(term))
            {
                listed.extend_from_slice(matches);
            }
        }
        listed.sort_by_key(|found| found.at);
        listed
    }

    /// Whether a match is still listed once `kind:`, `role:` and `in:` have seen its meaning.
    fn passes_filters(&self, found: Match, meaning: &Meaning) -> bool {
        let mut holds_on_line = |term: usize| {
            self.holds_as_a_whole(term)
                .or_else(|| self.query.terms[term].of_line(meaning))
                .or_else(|| {
                    self.query.terms[term]
                        .of_place(&self.source.path, self.source.line_of(found.at.start))
                })
        };
        self.query.root.lists(found.term, &mut holds_on_line)
    }

    fn meaning_of(&self, found: Match) -> Meaning {
        let source = self.source;
        if let Some(index) = found.declaration {
            return source.meaning_of_declaration(source.declaration(index));
        }

        // Text that falls in a name takes the name's kind and role.
        let start = found.at.start;
        let name = if found.is_name {
            Some(found.at)
        } else {
            source
                .identifier_at(start)
                .filter(|_| source.is_code(start))
        };
        let Some(name) = name else {
            return source.surroundings(start);
        };

        let mut meaning = source.meaning(name);
        let asks_for_writes = || {
            self.query
                .has(&|term| matches!(term, Term::Role(Role::Write | Role::Use)))
        };
        if meaning.role == Role::Use && asks_for_writes() && (self.is_assigned)(name) {
            meaning.role = Role::Write;
        }
        meaning
    }
}
