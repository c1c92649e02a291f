//! Turns the matches of a query's terms in one file into hits, one for each line. It never asks
//! the index.

use std::sync::Arc;

use super::matches::{MOST_MARKS, Match, matches_of};
use crate::lang::Span;
use crate::lang::words::LineCounter;
use crate::search::Hit;
use crate::search::query::{Query, Term};
use crate::source::{Meaning, Source};

/// The lines of a file that a query lists, in order.
pub fn hits_in(source: &Source, query: &Query) -> Vec<Hit> {
    let matched = Matched::new(source, query);
    if query.root.holds(&mut |term| matched.holds_in_file(term)) == Some(false) {
        return Vec::new();
    }

    // A query such as `path:net` lists no lines, so the first stands for the file.
    if query.listing_terms().next().is_none() {
        return vec![Hit::bare(source, 1, Span::EMPTY, None)];
    }

    let is_filtered = query.terms.iter().any(Term::filters_lines);
    let mut lines = Lines::new(source, query);
    for found in matched.listed() {
        // A meaning is dear, so it is left for later unless it is needed, or is a declaration's.
        let needs_meaning = is_filtered || found.declaration.is_some();
        let meaning = needs_meaning.then(|| matched.meaning_of(found));
        if meaning
            .as_ref()
            .is_none_or(|meaning| matched.passes_filters(found, meaning))
        {
            lines.add(found, meaning);
        }
    }
    lines.hits
}

/// All that a query's terms match in one file.
struct Matched<'a> {
    source: &'a Source,
    query: &'a Query,
    by_term: Vec<Vec<Match>>,
}

impl<'a> Matched<'a> {
    fn new(source: &'a Source, query: &'a Query) -> Matched<'a> {
        let terms = query.terms.iter().enumerate();
        let by_term = terms
            .map(|(index, term)| matches_of(source, term, index))
            .collect();
        Matched {
            source,
            query,
            by_term,
        }
    }

    /// `None` for a term that only filters lines.
    fn holds_in_file(&self, index: usize) -> Option<bool> {
        let term = &self.query.terms[index];
        if term.finds_lines() {
            return Some(!self.by_term[index].is_empty());
        }
        term.of_file(&self.source.path, self.source.language)
    }

    /// The matches of the terms that the query lists in this file, in the order of the text.
    fn listed(&self) -> Vec<Match> {
        let mut listed = Vec::new();
        for (index, matches) in self.by_term.iter().enumerate() {
            if self
                .query
                .root
                .lists(index, &mut |term| self.holds_in_file(term))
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
            self.holds_in_file(term)
                .or_else(|| self.query.terms[term].of_line(meaning))
        };
        self.query.root.lists(found.term, &mut holds_on_line)
    }

    fn meaning_of(&self, found: Match) -> Meaning {
        let source = self.source;
        if let Some(index) = found.declaration {
            return source.meaning_of_declaration(source.declaration(index));
        }
        if is_of_name(self.query, found) {
            return source.meaning(found.at);
        }

        // Text that falls in a name takes the name's kind and role.
        let start = found.at.start;
        match source.identifier_at(start) {
            Some(name) if source.is_code(start) => source.meaning(name),
            _ => source.surroundings(start),
        }
    }
}

/// Whether a match is of a whole name, and not of any text.
fn is_of_name(query: &Query, found: Match) -> bool {
    !matches!(query.terms[found.term], Term::Text(_))
}

/// Gathers matches, which come in order, into one hit for each line.
struct Lines<'a> {
    source: &'a Source,
    query: &'a Query,
    /// For each term, the one name that it can match, for all of its hits to share.
    names: Vec<Option<Arc<str>>>,
    numbers: LineCounter<'a>,
    hits: Vec<Hit>,
    /// The line of the last hit.
    last_line: Span,
}

impl<'a> Lines<'a> {
    fn new(source: &'a Source, query: &'a Query) -> Lines<'a> {
        let name = |term: &Term| term.exact_name().map(Arc::from);
        Lines {
            source,
            query,
            names: query.terms.iter().map(name).collect(),
            numbers: LineCounter::new(&source.text),
            hits: Vec::new(),
            last_line: Span::EMPTY,
        }
    }

    fn add(&mut self, found: Match, meaning: Option<Meaning>) {
        let line = self.last_line;
        let is_on_last_line = found.at.start <= line.end;
        let Some(hit) = self.hits.last_mut().filter(|_| is_on_last_line) else {
            self.start_hit(found, meaning);
            return;
        };

        if hit.marks.len() < MOST_MARKS {
            hit.marks.push(Span {
                start: found.at.start - line.start,
                end: found.at.end.min(line.end) - line.start,
            });
        }
    }

    fn start_hit(&mut self, found: Match, meaning: Option<Meaning>) {
        let number = self.numbers.line_at(found.at.start);
        let mut hit = Hit::bare(self.source, number, found.at, self.name_of(found));
        hit.meaning = meaning.map(Box::new);

        // The hit has just found its line's ends, so they are not looked for again.
        let start = found.at.start.saturating_sub(hit.column() - 1);
        let end = start + hit.text.len() as u32;
        self.last_line = Span { start, end };
        self.hits.push(hit);
    }

    fn name_of(&self, found: Match) -> Option<Arc<str>> {
        let source = self.source;
        if let Some(index) = found.declaration {
            return Some(source.name_of(source.declaration(index)).into());
        }
        if let Some(name) = &self.names[found.term] {
            return Some(name.clone());
        }
        is_of_name(self.query, found).then(|| source.string(found.at).into())
    }
}
