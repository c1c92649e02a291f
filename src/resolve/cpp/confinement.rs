//! Whether any other file can name what a file keeps to itself. An `#include` in either direction
//! lets one see `static` names and macros.

use super::preprocessor::graph::includers;
use super::preprocessor::includes::{Links, is_fragment};
use crate::index::RowId;
use crate::lang::{Kind, Traits};
use crate::resolve::{Resolver, Symbol};
use crate::source::Source;

/// Whether no file but its own, `home`, can name a symbol.
pub fn is_confined(resolver: &Resolver, home: &Source, symbol: &Symbol) -> bool {
    if symbol.is_local() {
        return true;
    }

    let is_private = symbol
        .decl()
        .is_some_and(|decl| decl.is(Traits::FILE_LOCAL) || decl.kind == Kind::Macro);
    let is_header = home.language.is_included_by_habit(&home.path);
    if !is_private || is_header || is_included(resolver, home) {
        return false;
    }

    if symbol.kind() == Kind::Macro {
        !is_named_by_header(resolver, symbol)
    } else {
        !is_named_by_included(resolver, symbol)
    }
}

/// Whether another file includes this one.
pub fn is_included(resolver: &Resolver, source: &Source) -> bool {
    resolver
        .row_of(source.file)
        .is_some_and(|row| !includers(resolver, row).is_empty())
}

/// A macro is in force in the headers that are included after it.
fn is_named_by_header(resolver: &Resolver, symbol: &Symbol) -> bool {
    let snapshot = &resolver.corpus.snapshot;
    let rows = snapshot
        .files_naming(symbol.name().as_bytes())
        .unwrap_or_default();

    let mut files = rows.into_iter().map(|row| resolver.indexed(row));
    files.any(|file| file.language().is_included_by_habit(file.path()))
}

/// Whether a file that may see a private symbol has its name: a fragment that the symbol's file
/// includes, or a header that it includes further down.
fn is_named_by_included(resolver: &Resolver, symbol: &Symbol) -> bool {
    let host = symbol.source();
    let Some(row) = resolver.row_of(host.file) else {
        return false;
    };

    let line = host.line_of(symbol.at().start);
    let runs = Links::of(resolver, row).runs.iter();
    let mut readers = Vec::new();
    for include in runs.flat_map(|run| &run.includes) {
        let may_see = |&row: &RowId| {
            include.line > line || is_fragment(resolver.conventions(), resolver.path(row))
        };
        readers.extend(include.included.files().into_iter().filter(may_see));
    }
    if readers.is_empty() {
        return false;
    }

    let snapshot = &resolver.corpus.snapshot;
    let naming = snapshot.files_naming(symbol.name().as_bytes());
    naming.is_some_and(|rows| readers.iter().any(|row| rows.contains(row)))
}
