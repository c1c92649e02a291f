//! Functions that are named after a macro call's argument, as `trace_x` is after `TRACE_EVENT(x`.

use std::sync::Arc;

use crate::evidence::Reason;
use crate::index::Vocabulary;
use crate::lang::conventions::GeneratedName;
use crate::lang::words::wildcard_match;
use crate::lang::{Kind, Role, Row, Span};
use crate::resolve::symbol::Made;
use crate::resolve::{Resolver, Symbol};
use crate::source::Source;

/// Whether a row calls one of a rule's macros.
pub(super) fn is_called_by(rule: &GeneratedName, source: &Source, row: &Row) -> bool {
    let called = row.name.of(&source.text);
    rule.macros
        .iter()
        .any(|pattern| wildcard_match(pattern.as_bytes(), called))
}

/// The events called `record` in the nearest file that has any, each as the function `name`.
pub(super) fn events(
    resolver: &Resolver,
    asker: &Source,
    rule: &GeneratedName,
    record: &str,
    name: &str,
) -> Vec<Symbol> {
    let mut rows = resolver
        .files_with(Vocabulary::Row, record.as_bytes())
        .to_vec();
    rows.sort_by_cached_key(|&row| {
        (
            !resolver.indexed(row).language().is_header(),
            resolver.rank(row, &asker.path),
        )
    });

    let in_file = |source: Arc<Source>| {
        let calls = source
            .outline()
            .rows
            .iter()
            .filter(|row| is_called_by(rule, &source, row));
        let named = calls.filter_map(|row| Some((row, name_in(&source, row)?)));
        let wanted = named.filter(|(_, at)| at.of(&source.text) == record.as_bytes());
        wanted
            .map(|(row, at)| event(&source, row, at, name))
            .collect::<Vec<_>>()
    };
    let mut each = rows
        .into_iter()
        .filter_map(|row| resolver.source(row))
        .map(in_file);
    each.find(|found| !found.is_empty()).unwrap_or_default()
}

/// The functions of the event whose name stands at a span.
pub fn event_at(resolver: &Resolver, source: &Arc<Source>, at: Span) -> Vec<Symbol> {
    let Some(row) = source
        .row_at(at.start)
        .filter(|row| name_in(source, row) == Some(at))
    else {
        return Vec::new();
    };

    let rules = resolver
        .conventions()
        .generated
        .iter()
        .filter(|rule| is_called_by(rule, source, &row));
    let names = rules.filter_map(|rule| rule.name_of(&source.string(at)));
    names.map(|name| event(source, &row, at, &name)).collect()
}

/// `TRACE_EVENT(name, …)`, or `DEFINE_EVENT(class, name, …)`: the last of the first two arguments
/// that is a single word.
fn name_in(source: &Source, row: &Row) -> Option<Span> {
    let words = || source.identifiers(row.arguments);
    let is_whole = |word: &Span| {
        matches!(
            source.text[word.end as usize..].trim_ascii_start().first(),
            Some(b',' | b')')
        )
    };
    words()
        .take(2)
        .take_while(is_whole)
        .last()
        .or_else(|| words().next())
}

fn event(source: &Arc<Source>, row: &Row, at: Span, name: &str) -> Symbol {
    Symbol::Made(Arc::new(Made {
        source: source.clone(),
        at,
        name: name.to_owned(),
        container: String::new(),
        kind: Kind::Function,
        role: Role::Definition,
        how: Reason::Made {
            name: name.to_owned(),
            called: source.string(row.name).into(),
            pasted_by: None,
        },
        expanded: None,
    }))
}
