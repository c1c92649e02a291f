//! Where one term matches in one file. It knows nothing of how terms combine.

use crate::lang::regions::code_spans;
use crate::lang::words::line_end;
use crate::lang::{Declaration, Outline, Span};
use crate::search::query::{NamePattern, Term, TextPattern};
use crate::source::Source;

/// The most matches that are marked on one line.
pub const MOST_MARKS: usize = 256;

/// One match of one term.
#[derive(Clone, Copy)]
pub struct Match {
    pub at: Span,
    /// The term's index in the query.
    pub term: usize,
    /// The index of the declaration that matched. Its name may not be what is written.
    pub declaration: Option<u32>,
    /// It is a whole name, and not any text.
    pub is_name: bool,
}

/// The matches of a term, which has this index in its query.
pub fn matches_of(source: &Source, term: &Term, index: usize) -> Vec<Match> {
    match term {
        Term::Text(pattern) => {
            let found = as_written(text_matches(source, pattern), index).into_iter();
            found
                .map(|text| Match {
                    is_name: false,
                    ..text
                })
                .collect()
        }
        Term::Refs(name) => references(source, name, index),
        Term::Defs(name) => definitions(source, name, index),
        _ => Vec::new(),
    }
}

fn as_written(spans: Vec<Span>, term: usize) -> Vec<Match> {
    let written = |at| Match {
        at,
        term,
        declaration: None,
        is_name: true,
    };
    spans.into_iter().map(written).collect()
}

fn references(source: &Source, name: &NamePattern, term: usize) -> Vec<Match> {
    let mut found = as_written(spellings(source, name), term);

    // `SYSCALL_DEFINE3(read, …)` defines `sys_read` without spelling it.
    if let Some(exact) = name.exact()
        && source.may_be_made_by_macro(exact)
    {
        let mut unspelled = declarations(source, name, term);
        unspelled.retain(|made| !name.matches(made.at.of(&source.text)));
        found.extend(unspelled);
    }
    found
}

fn definitions(source: &Source, name: &NamePattern, term: usize) -> Vec<Match> {
    let mut found = declarations(source, name, term);

    // The outline of C and C++ has no locals. They are found a function at a time, when asked for.
    if source.language.is_c_family() {
        let mut locals = spellings(source, name);
        locals.retain(|&at| declares_local(source, at));
        found.extend(as_written(locals, term));
    }
    found
}

fn declares_local(source: &Source, at: Span) -> bool {
    if source.declared_at(at.start).is_some() {
        return false;
    }
    let (declared_kind, _) = source.kind_and_role(at);
    declared_kind.is_some()
}

/// The declarations of a name in the file's outline.
fn declarations(source: &Source, name: &NamePattern, term: usize) -> Vec<Match> {
    let outline = source.outline();
    let is_qualified = name.is_qualified();
    let exact = name.exact();
    let has_name = |found: &Declaration| {
        if is_qualified {
            return matches_qualified(name, outline, found);
        }
        let own = outline.text(found.name);
        match exact {
            Some(exact) => exact == own,
            None => name.matches(own.as_bytes()),
        }
    };

    let mut matches = Vec::new();
    for (found, index) in outline.declarations.iter().zip(0..) {
        if found.kind.is_listed() && !found.name.is_empty() && has_name(found) {
            matches.push(Match {
                at: found.at,
                term,
                declaration: Some(index),
                is_name: true,
            });
        }
    }
    matches
}

/// `Map::get` matches `util::Map::get`, but not `HashMap::get`.
fn matches_qualified(name: &NamePattern, outline: &Outline, found: &Declaration) -> bool {
    let qualified = outline.qualified(found);
    let mut tails = qualified
        .match_indices("::")
        .map(|(at, seam)| &qualified[at + seam.len()..]);
    name.matches(qualified.as_bytes()) || tails.any(|tail| name.matches(tail.as_bytes()))
}

/// The identifiers in code that match a name.
fn spellings(source: &Source, name: &NamePattern) -> Vec<Span> {
    if let Some(exact) = name.exact() {
        return source.occurrences(exact);
    }

    if !name.may_be_in(&source.text) {
        return Vec::new();
    }
    code_spans(source.regions(), source.all())
        .flat_map(|code| source.identifiers(code))
        .filter(|word| name.matches(word.of(&source.text)))
        .collect()
}

fn text_matches(source: &Source, pattern: &TextPattern) -> Vec<Span> {
    let text = &source.text;
    let mut found = Vec::new();
    let mut from = 0;
    while from < text.len() {
        let Some(offset) = pattern.next_candidate(&text[from..]) else {
            break;
        };

        // `/^$/` matches after the last line feed too, where there is no line.
        let candidate = from + offset;
        if candidate >= text.len() && text.ends_with(b"\n") {
            break;
        }

        let line = source.line_around(candidate as u32);
        let start = line.start as usize;
        for at in pattern.regex.find_iter(line.of(text)).take(MOST_MARKS) {
            found.push(Span::new(start + at.start(), start + at.end()));
        }
        from = line_end(text, line.end as usize) + 1;
    }
    found
}
