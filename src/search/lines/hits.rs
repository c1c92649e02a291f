//! Turns the matches of a query's terms in one file into hits, one for each line. It never asks
//! the index.

use std::sync::Arc;

use super::matched::{IsAssigned, Matched};
use super::matches::{MOST_MARKS, Match};
use crate::lang::Span;
use crate::lang::words::LineCounter;
use crate::search::Hit;
use crate::search::query::{Query, Term};
use crate::source::{Meaning, Source};

/// The lines of a file that a query lists, in order.
pub fn hits_in(source: &Source, query: &Query, is_assigned: IsAssigned) -> Vec<Hit> {
    let matched = Matched::new(source, query, is_assigned);
    if !matched.holds() {
        return Vec::new();
    }

    // A query such as `path:net` lists no lines, so the first stands for the file.
    if query.listing_terms().next().is_none() {
        return vec![Hit::bare(source, 1, Span::EMPTY, None)];
    }

    let mut lines = Lines::new(source, query);
    for (found, meaning) in matched.passing() {
        lines.add(found, meaning);
    }
    lines.hits
}

/// Gathers matches, which come in order, into one hit for each line.
struct Lines<'a> {
    source: &'a Source,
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
        found.is_name.then(|| source.string(found.at).into())
    }
}
