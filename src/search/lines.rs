//! Runs a query: picks and ranks the files that may answer it, then reads each for its lines.

use std::sync::Arc;

use bstr::ByteSlice;

use super::query::{NamePattern, Query, Term, TextPattern};
use super::ranking::{Order, sort_files};
use super::{Cancel, Corpus, FileHits, Hit, parallel};
use crate::index::{File, Presence, Progress, RowId, Vocabulary};
use crate::lang::regions::code_spans;
use crate::lang::words::{LineCounter, identifiers, is_whole_identifier};
use crate::lang::{Span, split_qualified};
use crate::source::{Meaning, Source};

/// The most matches that are marked on one line.
const MOST_MARKS: usize = 256;

pub struct LineSearch<'a> {
    pub query: &'a Query,
    pub order: Order,
    /// The file that the user is looking at, whose neighbours rank higher.
    pub near: &'a [u8],
    /// How many files, from the first, have the meanings of their hits worked out at once, and how many hits in each.
    pub explained: (usize, usize),
}

/// Hands over the files with hits, in order, a few at a time.
pub fn search(
    corpus: &Corpus,
    search: &LineSearch,
    cancel: &Cancel,
    take: &mut dyn FnMut(Vec<FileHits>, Progress),
) {
    let query = with_implied_term(search.query);
    let mut files = candidates(corpus, &query);
    // With no file in view, the neighbours of the best definition come first.
    let defining = files
        .iter()
        .filter(|(_, presence)| *presence >= Presence::Defines);
    let home = defining.min_by_key(|(file, presence)| {
        (
            file.provenance().distance(),
            std::cmp::Reverse(*presence),
            file.path(),
        )
    });
    let near = home
        .filter(|_| search.near.is_empty())
        .map_or(search.near, |(file, _)| file.path());
    sort_files(&mut files, search.order, near);
    let files: Vec<(usize, File)> = files
        .into_iter()
        .map(|(file, _)| file)
        .enumerate()
        .collect();
    let read = |query: &mut Query, files: &[(usize, File)]| {
        let one = |&(rank, file): &(usize, File)| {
            let source = corpus.glance(file)?;
            let mut hits = hits_in(&source, query);
            hits.iter_mut()
                .take(if rank < search.explained.0 {
                    search.explained.1
                } else {
                    0
                })
                .for_each(|hit| hit.explain(&source));
            (!hits.is_empty()).then(|| FileHits {
                path: source.path,
                provenance: file.provenance(),
                hits,
            })
        };
        files
            .iter()
            .take_while(|_| !cancel.is_cancelled())
            .filter_map(one)
            .collect()
    };
    parallel::in_order(
        &files,
        cancel,
        || query.clone(),
        read,
        |found, done| {
            take(
                found,
                Progress {
                    done,
                    total: files.len(),
                },
            )
        },
    );
}

/// Filters alone ask for every line that passes them: `kind:class path:X86` is `defs:* kind:class path:X86`.
fn with_implied_term(query: &Query) -> Query {
    let anything = NamePattern("*".to_owned());
    let asks_for_uses = |term: &Term| {
        matches!(term, Term::In(_)) || matches!(term, Term::Role(role) if !role.declares())
    };
    match query.clone() {
        query
            if query.listing_terms().next().is_some()
                || !query.terms.iter().any(Term::filters_lines) =>
        {
            query
        }
        query if query.terms.iter().any(asks_for_uses) => query.and(Term::Refs(anything)),
        query => query.and(Term::Defs(anything)),
    }
}

fn exact_name(term: &Term) -> Option<&str> {
    match term {
        Term::Refs(name) | Term::Defs(name) => name.exact().map(|name| split_qualified(name).1),
        _ => None,
    }
}

fn candidates<'a>(corpus: &'a Corpus, query: &Query) -> Vec<(File<'a>, Presence)> {
    let snapshot = &corpus.snapshot;
    let possible: Vec<Option<Vec<RowId>>> = query
        .terms
        .iter()
        .map(|term| snapshot.files_naming(exact_name(term)?.as_bytes()))
        .collect();
    let needs_a_name = query
        .root
        .holds(&mut |term| possible[term].as_ref().map(|_| false))
        == Some(false);
    let mut ids: Vec<RowId> = if needs_a_name {
        possible.iter().flatten().flatten().copied().collect()
    } else {
        snapshot.file_ids().collect()
    };
    ids.sort();
    ids.dedup();
    let names = query
        .listing_terms()
        .filter_map(|(_, term)| exact_name(term));
    let presences: Vec<_> = names
        .map(|name| snapshot.postings(Vocabulary::Code, name.as_bytes()))
        .collect();
    let candidate = |id: RowId| {
        let file = snapshot.file(id);
        let mut judge = |term: usize| match &possible[term] {
            Some(files) => files.binary_search(&id).is_err().then_some(false),
            None => query.terms[term].of_file(file.path(), file.language()),
        };
        let presence = presences
            .iter()
            .filter_map(|files| {
                files
                    .binary_search_by_key(&id, |&(file, _)| file)
                    .ok()
                    .map(|at| files[at].1)
            })
            .max();
        (file.has_text() && query.root.holds(&mut judge) != Some(false))
            .then(|| (file, presence.unwrap_or(Presence::Mentions)))
    };
    ids.into_iter().filter_map(candidate).collect()
}

/// One match of one term.
#[derive(Clone, Copy)]
struct Match {
    at: Span,
    term: usize,
    /// The declaration, where its name is not what is written.
    declaration: Option<u32>,
}

fn hits_in(source: &Source, query: &Query) -> Vec<Hit> {
    let found: Vec<Vec<Match>> = query
        .terms
        .iter()
        .enumerate()
        .map(|(index, term)| matches(source, term, index))
        .collect();
    let of_file = |index: usize| match &query.terms[index] {
        term if term.finds_lines() => Some(!found[index].is_empty()),
        term => term.of_file(&source.path, source.language),
    };
    if query.root.holds(&mut &of_file) == Some(false) {
        return Vec::new();
    }
    if query.listing_terms().next().is_none() {
        return vec![Hit::bare(source, 1, Span::EMPTY, None)];
    }
    let mut listed: Vec<Match> = (0..found.len())
        .filter(|&term| query.root.lists(term, &mut &of_file))
        .flat_map(|term| found[term].iter().copied())
        .collect();
    listed.sort_by_key(|found| found.at);
    let names: Vec<Option<Arc<str>>> = query
        .terms
        .iter()
        .map(|term| exact_name(term).map(Arc::from))
        .collect();
    let is_filtered = query.terms.iter().any(Term::filters_lines);
    let (mut hits, mut lines, mut line): (Vec<Hit>, _, _) =
        (Vec::new(), LineCounter::new(&source.text), Span::EMPTY);
    for Match {
        at,
        term,
        declaration,
    } in listed
    {
        let is_name = !matches!(query.terms[term], Term::Text(_));
        let meaning = (is_filtered || declaration.is_some())
            .then(|| meaning_of(source, at, is_name, declaration));
        if meaning.as_ref().is_some_and(|meaning| {
            !query.root.lists(term, &mut |index| {
                of_file(index).or_else(|| query.terms[index].of_line(meaning))
            })
        }) {
            continue;
        }
        match hits.last_mut().filter(|_| at.start <= line.end) {
            Some(hit) if hit.marks.len() < MOST_MARKS => hit.marks.push(Span {
                start: at.start - line.start,
                end: at.end.min(line.end) - line.start,
            }),
            Some(_) => {}
            None => {
                let declared =
                    declaration.map(|index| source.name_of(source.declaration(index)).into());
                let name = declared
                    .or_else(|| names[term].clone())
                    .or_else(|| is_name.then(|| source.string(at).into()));
                let hit = Hit {
                    meaning: meaning.map(Box::new),
                    ..Hit::bare(source, lines.line_at(at.start), at, name)
                };
                line.start = at.start.saturating_sub(hit.marks[0].start);
                line.end = line.start + hit.text.len() as u32;
                hits.push(hit);
            }
        }
    }
    hits
}

fn meaning_of(source: &Source, at: Span, is_name: bool, declaration: Option<u32>) -> Meaning {
    match declaration {
        Some(index) => source.meaning_of_declaration(source.declaration(index)),
        None if is_name => source.meaning(at),
        // Text that falls in a name takes the name's kind and role.
        None => source
            .identifier_at(at.start)
            .filter(|_| source.is_code(at.start))
            .map_or_else(
                || source.surroundings(at.start),
                |name| source.meaning(name),
            ),
    }
}

fn matches(source: &Source, term: &Term, index: usize) -> Vec<Match> {
    let written = |at: Span| Match {
        at,
        term: index,
        declaration: None,
    };
    match term {
        Term::Text(pattern) => text_matches(source, pattern)
            .into_iter()
            .map(written)
            .collect(),
        Term::Refs(name) => {
            let mut found: Vec<Match> = references(source, name).into_iter().map(written).collect();
            // `SYSCALL_DEFINE3(read, …)` defines `sys_read` without spelling it.
            if name
                .exact()
                .is_some_and(|name| source.may_be_made_by_macro(name))
            {
                let is_unspelled = |made: &Match| !name.matches(made.at.of(&source.text));
                found.extend(
                    declarations(source, name, index)
                        .into_iter()
                        .filter(is_unspelled),
                );
            }
            found
        }
        Term::Defs(name) => {
            let mut found = declarations(source, name, index);
            let is_local = |at: &Span| {
                source.declared_at(at.start).is_none() && source.kind_and_role(*at).0.is_some()
            };
            found.extend(
                references(source, name)
                    .into_iter()
                    .filter(|_| source.language.is_c_family())
                    .filter(is_local)
                    .map(written),
            );
            found
        }
        _ => Vec::new(),
    }
}

fn declarations(source: &Source, name: &NamePattern, term: usize) -> Vec<Match> {
    let outline = source.outline();
    let is_qualified = name.0.contains("::");
    let is_wanted = |found: &crate::lang::Declaration| match is_qualified {
        true => {
            let qualified = outline.qualified(found);
            [0].into_iter()
                .chain(qualified.match_indices("::").map(|(at, _)| at + 2))
                .any(|start| name.matches(&qualified.as_bytes()[start..]))
        }
        false => name.exact().map_or_else(
            || name.matches(outline.text(found.name).as_bytes()),
            |name| name == outline.text(found.name),
        ),
    };
    let wanted =
        outline.declarations.iter().zip(0..).filter(|(found, _)| {
            found.kind.is_listed() && !found.name.is_empty() && is_wanted(found)
        });
    wanted
        .map(|(found, index)| Match {
            at: found.at,
            term,
            declaration: Some(index),
        })
        .collect()
}

/// Where a name stands as a whole identifier in code.
pub fn occurrences(source: &Source, name: &str) -> Vec<Span> {
    let spans = memchr::memmem::find_iter(&source.text, name)
        .map(|start| Span::new(start, start + name.len()));
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    // `operator==` and `~A` have an end that is no letter, and anything may stand beside that.
    let is_whole = |at: Span| match (name.starts_with(is_letter), name.ends_with(is_letter)) {
        (true, true) => is_whole_identifier(&source.text, at, source.language.joiners),
        (starts, ends) => {
            (!starts
                || source
                    .identifier_at(at.start)
                    .is_some_and(|word| word.start == at.start))
                && (!ends
                    || source
                        .identifier_at(at.end - 1)
                        .is_some_and(|word| word.end == at.end))
        }
    };
    spans
        .filter(|&at| !at.is_empty() && is_whole(at) && source.is_code(at.start))
        .collect()
}

fn references(source: &Source, name: &NamePattern) -> Vec<Span> {
    if let Some(exact) = name.exact() {
        return occurrences(source, exact);
    }
    if !source.text.contains_str(name.fixed_part()) {
        return Vec::new();
    }
    let words = code_spans(source.regions(), source.all())
        .flat_map(|code| identifiers(&source.text, code, source.language.joiners));
    words
        .filter(|word| name.matches(word.of(&source.text)))
        .collect()
}

fn text_matches(source: &Source, pattern: &TextPattern) -> Vec<Span> {
    let (text, mut found, mut from) = (&source.text, Vec::new(), 0);
    while from < text.len() {
        let next = pattern
            .next_candidate(&text[from..])
            .map(|offset| from + offset);
        let Some(next) = next.filter(|&next| next < text.len() || !text.ends_with(b"\n")) else {
            break;
        };
        let line = source.line_around(next as u32);
        let on_line = pattern.regex.find_iter(line.of(text)).take(MOST_MARKS);
        found.extend(on_line.map(|at| {
            Span::new(
                line.start as usize + at.start(),
                line.start as usize + at.end(),
            )
        }));
        from = crate::lang::words::line_end(text, line.end as usize) + 1;
    }
    found
}
