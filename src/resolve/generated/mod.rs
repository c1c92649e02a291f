//! Names that a build step makes from another language's definitions: TableGen records, Kconfig
//! options, trace events and Protocol Buffers. Which names those are is data, in `assets/conventions.toml`.

mod events;
pub mod protobuf;
mod tablegen;

pub use events::event_at;

use super::catalogue::Brief;
use super::{Answer, Decl, Resolver, Symbol};
use crate::checkout::is_outside;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::Kind;
use crate::lang::conventions::GeneratedName;
use crate::lang::split_qualified;
use crate::lang::words::wildcard_match;
use crate::source::Source;

/// The definitions that the conventions lead to from `scope::name`, as `asker` writes it.
pub fn definitions(
    resolver: &Resolver,
    asker: &Source,
    name: &str,
    scope: Option<&str>,
) -> Option<Answer> {
    let applies = |rule: &&GeneratedName| match (&rule.scope, scope) {
        (None, _) => true,
        (Some(wanted), scope) => {
            scope.is_some_and(|scope| wildcard_match(wanted.as_bytes(), scope.as_bytes()))
        }
    };

    resolver
        .conventions()
        .generated
        .iter()
        .filter(applies)
        .find_map(|rule| {
            let record = rule.record_of(name)?;
            let symbols = match rule.language.as_deref() {
                Some(tablegen::LANGUAGE) => tablegen::records(resolver, asker, &record, scope),
                Some(language) => {
                    let records = records_named(resolver, asker, &record, language, |_| true);
                    records.into_iter().map(Symbol::from).collect()
                }
                None => events::events(resolver, asker, rule, &record, name),
            };

            let reason = match rule.language.clone() {
                Some(language) => Reason::Generated { language, record },
                None => Reason::Doubted(Doubt::Made),
            };
            (!symbols.is_empty())
                .then(|| Answer::new(symbols, Confidence::Doubted(Doubt::Made), reason))
        })
}

/// Adds to a definition that the build has generated the records that it was made from.
pub fn with_records(resolver: &Resolver, mut answer: Answer) -> Answer {
    let is_generated = |symbol: &&Symbol| {
        let source = symbol.source();
        let is_annexed = || {
            resolver.row_of(source.file).is_some_and(RowId::is_annexed) && !is_outside(&source.path)
        };
        resolver.corpus.configuration.folder().is_some()
            && (resolver
                .corpus
                .configuration
                .within_build(&source.path)
                .is_some()
                || is_annexed())
    };
    let Some(first) = answer
        .symbols
        .first()
        .filter(is_generated)
        .filter(|first| !first.is_local())
    else {
        return answer;
    };

    let qualified = first.qualified();
    let (container, name) = split_qualified(&qualified);
    let scope = Some(split_qualified(container).1).filter(|scope| !scope.is_empty());
    let records = definitions(resolver, first.source(), name, scope);

    answer.records = records.map(|records| records.symbols).unwrap_or_default();
    answer
}

/// A language's top-level definitions of a name, the nearest first.
fn records_named(
    resolver: &Resolver,
    near: &Source,
    name: &str,
    language: &str,
    is_wanted: impl Fn(Kind) -> bool,
) -> Vec<Decl> {
    let is_record = |row: RowId, found: Brief| {
        is_wanted(found.kind)
            && found.container.is_empty()
            && resolver.indexed(row).language().names.contains(&language)
    };

    let mut rows = resolver.files_declaring(name, is_record);
    rows.sort_by_cached_key(|&row| resolver.rank(row, &near.path));
    resolver.declarations_in(&rows, name, is_record)
}

impl Resolver<'_> {
    /// The other names that code can know a definition by.
    pub fn generated_names(&self, symbol: &Symbol) -> Vec<String> {
        let source = symbol.source();
        let applies = |rule: &&GeneratedName| match &rule.language {
            Some(language) => source.language.names.contains(&language.as_str()),
            None => source
                .row_at(symbol.at().start)
                .is_some_and(|row| events::is_called_by(rule, source, &row)),
        };

        let mut records = vec![source.string(symbol.at()).into_owned()];
        records.extend(
            symbol
                .decl()
                .map(|decl| tablegen::names_made_with(self, decl))
                .unwrap_or_default(),
        );

        let rules = self.conventions().generated.iter().filter(applies);
        rules
            .flat_map(|rule| records.iter().filter_map(|record| rule.name_of(record)))
            .chain(protobuf::names_of(self, symbol))
            .collect()
    }
}
