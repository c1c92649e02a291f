//! Runs a query: picks and ranks the files that may answer it, then reads each for its lines. It
//! goes by how a name is spelt, and never asks what the name means.

mod candidates;
mod hits;
mod matched;
mod matches;

use std::sync::Arc;

pub use matched::holds_around;

use super::query::{NamePattern, Query, Term, TextPattern};
use super::ranking::Order;
use super::{Cancel, Compared, Corpus, FileHits, parallel};
use crate::index::{File, Progress};
use crate::lang::Span;
use crate::source::Source;

pub struct LineSearch<'a> {
    pub query: &'a Query,
    pub order: Order,
    /// The file that the user is looking at, whose neighbours rank higher.
    pub near: &'a [u8],
    /// How many files, from the first, have the meanings of their hits worked out at once, and how
    /// many hits in each.
    pub explained: (usize, usize),
    /// Says whether a macro assigns to the name at a span of a file. It is asked only for `role:`.
    pub is_assigned: &'a (dyn Fn(&Arc<Source>, Span) -> bool + Sync),
}

/// A file to read.
struct Job<'a> {
    file: File<'a>,
    hits_to_explain: usize,
}

/// Hands over the files with hits, in order, a few at a time.
pub fn search(
    corpus: &Corpus,
    search: &LineSearch,
    cancel: &Cancel,
    take: &mut dyn FnMut(Vec<FileHits>, Progress),
) {
    let mut has_hits = false;
    search_comparing(
        corpus,
        search,
        Compared::Newest,
        cancel,
        &mut |files, progress| {
            has_hits |= !files.is_empty();
            take(files, progress);
        },
    );

    // That a text is nowhere is said only of the files as they are now.
    if !has_hits
        && search.query.has_fixed_text()
        && corpus.trusts_older_files()
        && !cancel.is_cancelled()
    {
        search_comparing(corpus, search, Compared::All, cancel, take);
    }
}

fn search_comparing(
    corpus: &Corpus,
    search: &LineSearch,
    compared: Compared,
    cancel: &Cancel,
    take: &mut dyn FnMut(Vec<FileHits>, Progress),
) {
    let query = with_implied_term(search.query.clone());
    let files = candidates::in_order(corpus, &query, search.order, search.near, compared);

    let (explained_files, explained_hits) = search.explained;
    let job = |(rank, file)| Job {
        file,
        hits_to_explain: if rank < explained_files {
            explained_hits
        } else {
            0
        },
    };
    let jobs: Vec<Job> = files.into_iter().enumerate().map(job).collect();

    // Threads that shared a regular expression would wait on each other for its memory.
    let own_query = || query.clone();
    let read_run = |query: &mut Query, jobs: &[Job]| {
        jobs.iter()
            .take_while(|_| !cancel.is_cancelled())
            .filter_map(|job| read(corpus, search, query, job))
            .collect()
    };
    let total = jobs.len();
    parallel::in_order(&jobs, cancel, own_query, read_run, |found, done| {
        take(found, Progress { done, total });
    });
}

/// Filters alone ask for every line that passes them: `kind:class path:X86` is
/// `defs:* kind:class path:X86`, and `role:write` is `refs:* role:write`.
fn with_implied_term(mut query: Query) -> Query {
    for term in &mut query.terms {
        if let Term::Function(inner) = term {
            **inner = with_implied_term(std::mem::take(inner));
        }
    }

    let lists_lines = query.listing_terms().next().is_some();
    let filters_lines = query.terms.iter().any(Term::filters_lines);
    if lists_lines || !filters_lines {
        return query;
    }

    // `changed:.` alone is every line of what has changed.
    let mut filters = query.terms.iter().filter(|term| term.filters_lines());
    if filters.all(|term| matches!(term, Term::Changed(_)))
        && let Ok(any_line) = TextPattern::new("^")
    {
        return query.and(Term::Text(any_line));
    }

    let asks_for_uses = query.terms.iter().any(|term| match term {
        Term::In(_) => true,
        Term::Role(role) => !role.declares(),
        _ => false,
    });
    let anything = NamePattern::Written("*".to_owned());
    if asks_for_uses {
        query.and(Term::Refs(anything))
    } else {
        query.and(Term::Defs(anything))
    }
}

/// A file's hits, if it has any.
fn read(corpus: &Corpus, search: &LineSearch, query: &Query, job: &Job) -> Option<FileHits> {
    let source = Arc::new(corpus.glance(job.file)?);
    let mut hits = hits::hits_in(&source, query, &|at| (search.is_assigned)(&source, at));
    if hits.is_empty() {
        return None;
    }

    for hit in hits.iter_mut().take(job.hits_to_explain) {
        hit.explain(&source);
    }
    Some(FileHits {
        path: source.path.clone(),
        provenance: job.file.provenance(),
        hits,
    })
}
