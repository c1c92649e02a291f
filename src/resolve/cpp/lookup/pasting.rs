//! From a written word to the names that macros make of it, and which files may paste a name
//! that is defined in the ordinary way.

use std::sync::Arc;

use hashbrown::HashSet;

use super::made::{Setting, calls_one_of};
use super::pieces::pieces_of;
use crate::index::{ANY_HOST, RowId, Vocabulary};
use crate::lang::cpp::expand::pasted_words;
use crate::lang::cpp::macro_functions::functions_in_macro;
use crate::lang::words::ascii_words;
use crate::lang::{Declaration, Kind, Row, Span};
use crate::resolve::cpp::preprocessor::{graph, includes};
use crate::resolve::cpp::unit::Unit;
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Decl, Symbol};
use crate::source::Source;

/// A shorter word is in too many calls to be tried as a piece of a pasted name.
pub const SHORTEST_PASTED: usize = 2;
/// The most files that are read for the calls of one list.
const MOST_CALLERS: usize = 12;

impl Unit<'_> {
    /// The names that are made of the word at a span of the asking file.
    pub fn made_of(&self, at: Span) -> Vec<Symbol> {
        let source = self.origin();
        let piece = source.string(at);
        let is_wanted = |name: &str| name.contains(&*piece);

        let mut made = Vec::new();
        if let Some(row) = source
            .row_at(at.start)
            .filter(|row| row.arguments.contains(at.start))
        {
            for (host, offset) in &self.enums_including(source) {
                let setting = Setting::included(source, host, *offset);
                made.extend(
                    Unit::at(self.resolver, host, *offset).made_by_row(setting, &row, &is_wanted),
                );
            }
            made.extend(self.made_by_row(Setting::own(source), &row, &is_wanted));
        } else {
            for row in calls_of_list_around(source, at) {
                made.extend(self.made_by_row(Setting::own(source), row, &is_wanted));
            }
            for (caller, row) in self.far_calls_of_list_around(at) {
                let unit = Unit::at(self.resolver, &caller, row.name.start);
                made.extend(unit.made_by_row(Setting::own(&caller), &row, &is_wanted));
            }
        }

        made.retain(|made| made.stands_at(source, at));
        keep_distinct(&mut made, |made| made);
        made
    }

    /// For a word in a list such as `#define FIELDS(X) X(width)`, the calls in classes and enums of
    /// that list, or of a list that has it, in any file. For the name of a function that a macro's
    /// body defines, all the calls.
    fn far_calls_of_list_around(&self, at: Span) -> Vec<(Arc<Source>, Row)> {
        let (resolver, source) = (self.resolver, self.origin());
        let Some(list) = Decl::around(source, at.start).next() else {
            return Vec::new();
        };
        let names_function = functions_in_macro(&source.text, &list).contains(&list.text(at));
        if !names_function && !calls_its_parameter(&list) {
            return Vec::new();
        }
        let lists = with_macros_calling(source, |decl| *decl == list);

        let hosts = resolver.files_with(Vocabulary::Host, ANY_HOST);
        let naming = lists.iter().flat_map(|list| {
            resolver
                .files_with(Vocabulary::Code, list.name().as_bytes())
                .to_vec()
        });
        let mut rows: Vec<RowId> = naming
            .filter(|row| names_function || hosts.binary_search(row).is_ok())
            .collect();
        rows.sort_by_cached_key(|&row| resolver.rank(row, &source.path));
        rows.dedup();
        resolver.keep_first(&mut rows, MOST_CALLERS, list.name());

        let mut calls = Vec::new();
        for caller in rows.into_iter().filter_map(|row| resolver.source(row)) {
            let calls_list = |row: &&Row| calls_one_of(&caller, row, &lists);
            calls.extend(
                caller
                    .outline()
                    .rows
                    .iter()
                    .filter(calls_list)
                    .map(|&row| (caller.clone(), row)),
            );
        }
        calls
    }

    /// The places where a fragment is included inside an enum.
    fn enums_including(&self, fragment: &Source) -> Vec<(Arc<Source>, u32)> {
        let resolver = self.resolver;
        let row = resolver
            .row_of(fragment.file)
            .filter(|_| includes::is_fragment(resolver.conventions(), &fragment.path));
        let Some(row) = row else { return Vec::new() };

        let mut places = Vec::new();
        for host in graph::includers(resolver, row)
            .into_iter()
            .filter_map(|includer| resolver.source(includer))
        {
            let is_in_enum = |offset: &u32| {
                host.around(*offset)
                    .next()
                    .is_some_and(|(_, around)| around.kind == Kind::Enum)
            };
            let offsets = includes::places_including(resolver, &host, row);
            places.extend(
                offsets
                    .into_iter()
                    .filter(is_in_enum)
                    .map(|offset| (host.clone(), offset)),
            );
        }
        places
    }

    /// The files in which a macro call may paste a name together.
    pub fn files_that_may_paste(&self, name: &str) -> Vec<RowId> {
        let is_much = |piece: &str| piece.len() < name.len() && 2 * piece.len() >= name.len();

        let mut rows = self.files_supplying(name, |_, piece| is_much(piece));
        for piece in pieces_of(name) {
            rows.extend(self.files_completing(name, piece));
        }
        let mut seen = HashSet::new();
        rows.retain(|&row| seen.insert(row));
        rows
    }

    /// The files that name both a macro that pastes one piece of a name, and the rest of it. For
    /// `handle_` in `handle_go`, that is a file with `CALL(go)`.
    fn files_completing(&self, name: &str, piece: &str) -> Vec<RowId> {
        let resolver = self.resolver;
        let naming = |word: &str| resolver.files_with(Vocabulary::Code, word.as_bytes());
        let with_macro = resolver.files_with(Vocabulary::Pasted, piece.as_bytes());

        let rest = name.strip_prefix(piece).or(name.strip_suffix(piece));
        let Some(rest) =
            rest.filter(|rest| rest.len() >= SHORTEST_PASTED && !with_macro.is_empty())
        else {
            return Vec::new();
        };
        let with_rest = naming(rest);
        let has_rest = |row: &RowId| with_rest.binary_search(row).is_ok();

        // A source file's macros are called by that file alone.
        let is_shared =
            |&row: &RowId| !with_rest.is_empty() && resolver.indexed(row).language().is_header();
        let mut rows: Vec<RowId> = with_macro.iter().copied().filter(has_rest).collect();

        // Or else by the fragments that it includes.
        let is_fragment =
            |&row: &RowId| includes::is_fragment(resolver.conventions(), resolver.path(row));
        for &host in with_macro.iter() {
            let included = includes::Links::of(resolver, host).files();
            rows.extend(included.filter(is_fragment).filter(has_rest));
        }

        let headers = with_macro.iter().copied().filter(is_shared);
        for header in headers.filter_map(|row| resolver.source(row)) {
            for called in macros_pasting(&header, piece) {
                rows.extend(naming(called.name()).iter().copied().filter(has_rest));
            }
        }
        rows
    }
}

/// For a word in the body of a macro that lists rows, the calls of that macro in its file.
fn calls_of_list_around(source: &Source, at: Span) -> impl Iterator<Item = &Row> {
    // A list takes the macro for its rows, and at most one more thing to hand on to that.
    let is_list = |around: &&Declaration| {
        around.kind == Kind::Macro && source.identifiers(around.parameters).count() <= 2
    };
    let list = source
        .around(at.start)
        .map(|(_, around)| around)
        .find(is_list);

    let calls_it = move |row: &&Row| {
        list.is_some_and(|list| row.name.of(&source.text) == list.at.of(&source.text))
    };
    source.outline().rows.iter().filter(calls_it)
}

/// A file's macros that paste a word, with those of the file that call one of them.
fn macros_pasting(source: &Arc<Source>, word: &str) -> Vec<Decl> {
    with_macros_calling(source, |decl| {
        pasted_words(&source.text, decl).contains(&word.as_bytes())
    })
}

/// Whether a macro calls its first parameter, as a list calls the macro for its rows.
fn calls_its_parameter(decl: &Decl) -> bool {
    let first = ascii_words(decl.text(decl.parameters))
        .next()
        .filter(|_| decl.kind == Kind::Macro);
    first.is_some_and(|first| {
        let mut words = decl.source.identifiers(decl.body);
        words.any(|word| {
            decl.text(word) == first && decl.source.text.get(word.end as usize) == Some(&b'(')
        })
    })
}

/// Some of a file's macros, with those of the file that call one of them, directly or not.
pub(super) fn with_macros_calling(
    source: &Arc<Source>,
    is_wanted: impl Fn(&Decl) -> bool,
) -> Vec<Decl> {
    let with_parameters =
        Decl::all(source).filter(|decl| decl.kind == Kind::Macro && !decl.parameters.is_empty());
    let (mut found, mut others): (Vec<Decl>, Vec<Decl>) = with_parameters.partition(is_wanted);

    let mut next = 0;
    while let Some(called) = found.get(next).cloned() {
        let calls_it = |decl: &mut Decl| {
            ascii_words(decl.text(decl.body)).any(|word| word == called.name().as_bytes())
        };
        found.extend(others.extract_if(.., calls_it));
        next += 1;
    }
    found
}
