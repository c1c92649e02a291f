//! Names that a build step makes from another language's definitions: TableGen records, Kconfig options, trace events.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Resolver;
use crate::index::Vocabulary;
use crate::lang::conventions::GeneratedName;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::words::{identifiers, wildcard_match};
use crate::lang::{Kind, Row};
use crate::navigate::entity::Made;
use crate::navigate::{Decl, Entity};
use crate::search::ranking::nearness;
use crate::source::Source;

/// How deeply multiclasses may nest, and how many names one `defm` is followed to.
const DEEPEST: u32 = 8;
const LONGEST_LEAD: usize = 5;
const MOST_NAMES: usize = 200;

fn first_argument(source: &Source, row: &Row) -> Option<crate::lang::Span> {
    identifiers(&source.text, row.arguments, b"").next()
}

fn names_row(rule: &GeneratedName, source: &Source, row: &Row) -> bool {
    rule.macros
        .iter()
        .any(|pattern| wildcard_match(pattern.as_bytes(), row.name.of(&source.text)))
}

/// The name that a `def` or `defm` inside a multiclass gets when `NAME` is `prefix`. Other pasted values become `*`.
fn instantiated(written: &str, prefix: &str) -> String {
    let pieces: Vec<&str> = written.split('#').map(str::trim).collect();
    let piece = |(position, piece): (usize, &&str)| match *piece {
        "NAME" => prefix.to_owned(),
        text if text.starts_with('"') => text.trim_matches('"').to_owned(),
        text if text.contains('.')
            || position > 0
                && pieces[position - 1] != "NAME"
                && !text.is_empty()
                && !text.starts_with(['_', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9']) =>
        {
            "*".to_owned()
        }
        text => text.to_owned(),
    };
    let joined: String = pieces.iter().enumerate().map(piece).collect();
    if pieces.contains(&"NAME") {
        joined
    } else {
        [prefix, &joined].concat()
    }
}

impl Resolver<'_> {
    /// The definitions that the conventions lead to from `scope::name`, and why.
    pub(super) fn generated(
        &self,
        name: &str,
        scope: Option<&str>,
    ) -> Option<(Vec<Entity>, String)> {
        let applies = |rule: &&GeneratedName| {
            rule.scope.as_ref().is_none_or(|wanted| {
                scope.is_some_and(|scope| wildcard_match(wanted.as_bytes(), scope.as_bytes()))
            })
        };
        self.navigator
            .corpus
            .checkout
            .conventions
            .generated
            .iter()
            .filter(applies)
            .find_map(|rule| {
                let record = rule.record_of(name)?;
                let found = match &rule.language {
                    Some(language) => self.records(&record, language, scope),
                    None => self.events(rule, &record, name),
                };
                let maker = rule
                    .language
                    .as_ref()
                    .map_or("a macro makes it of".to_owned(), |language| {
                        format!("generated from {language}'s")
                    });
                (!found.is_empty()).then(|| (found, format!("{maker} {record}")))
            })
    }

    fn records_named(
        &self,
        name: &str,
        language: &str,
        near: &[u8],
        is_wanted: impl Fn(Kind) -> bool,
    ) -> Vec<Decl> {
        let (navigator, listings) = (self.navigator, self.navigator.listings(name));
        let is_record = |listing: &&crate::navigate::catalogue::Listing| {
            is_wanted(listing.kind)
                && listing.container.is_empty()
                && navigator
                    .corpus
                    .snapshot
                    .file(listing.file)
                    .language()
                    .names
                    .contains(&language)
        };
        let mut found: Vec<_> = listings.iter().filter(is_record).collect();
        found.sort_by_cached_key(|listing| navigator.twin_rank(listing.file, near));
        found
            .into_iter()
            .take(64)
            .filter_map(|listing| navigator.open(name, listing))
            .collect()
    }

    fn records(&self, name: &str, language: &str, scope: Option<&str>) -> Vec<Entity> {
        let near = &self.origin.path;
        let mut found: Vec<Vec<Decl>> = self
            .records_named(name, language, near, |kind| {
                !matches!(kind, Kind::Defm | Kind::Multiclass | Kind::Class)
            })
            .into_iter()
            .map(|decl| vec![decl])
            .collect();
        // A multiclass can put a few letters before the name that it is given, as `V#NAME` does.
        let parts = (0..LONGEST_LEAD).flat_map(|start| {
            (start + 1..=name.len())
                .rev()
                .filter_map(move |end| name.get(start..end))
        });
        for prefix in parts.filter(|_| language == "tablegen") {
            if !name.starts_with(prefix) && !found.is_empty() {
                break;
            }
            for defm in self.records_named(prefix, language, near, |kind| kind == Kind::Defm) {
                let mut made = Vec::new();
                self.each_def_made(&defm, prefix, name, 0, &mut |def, made_name| {
                    made.extend(
                        wildcard_match(made_name.as_bytes(), name.as_bytes())
                            .then(|| (made_name.contains('*'), def.clone())),
                    )
                });
                found.extend(
                    made.into_iter()
                        .min_by_key(|(is_loose, _)| *is_loose)
                        .map(|(_, def)| vec![defm.clone(), def]),
                );
            }
        }
        // `X86::ADD` is the one in a path that says X86, and failing that the nearest.
        let closeness = |halves: &Vec<Decl>| {
            let path = &halves[0].source.path;
            (
                scope.is_some_and(|scope| {
                    !scope.is_empty()
                        && path
                            .to_ascii_lowercase()
                            .contains_str(scope.to_ascii_lowercase())
                }),
                nearness(near, path) / 2,
            )
        };
        let best = found.iter().map(closeness).max();
        found.retain(|halves| language != "tablegen" || Some(closeness(halves)) == best);
        found.into_iter().flatten().map(Entity::Declared).collect()
    }

    /// Visits each `def` that a `defm` or a multiclass leads to, with its name, where that can be a part of `wanted`.
    fn each_def_made(
        &self,
        user: &Decl,
        prefix: &str,
        wanted: &str,
        depth: u32,
        visit: &mut dyn FnMut(&Decl, &str),
    ) {
        let passage = user.source.passage(user.value);
        let tokens = passage.tokens(&user.source);
        let fixed = prefix.split('*').next().unwrap_or_default();
        if depth > DEEPEST || !wanted.is_empty() && !wanted.contains(fixed) {
            return;
        }
        let multiclass = |range: std::ops::Range<usize>| {
            self.records_named(
                &user.source.string(tokens.at(range.start)),
                "tablegen",
                &user.source.path,
                |kind| kind == Kind::Multiclass,
            )
            .into_iter()
            .next()
        };
        for multiclass in tokens
            .split(0..tokens.len(), Tokens::after_angles)
            .into_iter()
            .filter_map(multiclass)
        {
            for child in multiclass.children() {
                match child.kind {
                    Kind::Def => visit(&child, &instantiated(child.name(), prefix)),
                    Kind::Defm => self.each_def_made(
                        &child,
                        &instantiated(child.name(), prefix),
                        wanted,
                        depth + 1,
                        visit,
                    ),
                    _ => {}
                }
            }
            self.each_def_made(&multiclass, prefix, wanted, depth + 1, visit);
        }
    }

    fn events(&self, rule: &GeneratedName, record: &str, name: &str) -> Vec<Entity> {
        let navigator = self.navigator;
        let mut files = navigator
            .corpus
            .snapshot
            .files_with(Vocabulary::Row, record.as_bytes());
        files.sort_by_cached_key(|&file| {
            (
                std::cmp::Reverse(self.reach(file)),
                navigator.twin_rank(file, &self.origin.path),
            )
        });
        let in_file = |source: Arc<Source>| {
            let rows = source
                .outline()
                .rows
                .iter()
                .filter(|row| names_row(rule, &source, row));
            let events = rows.filter_map(|row| {
                Some((
                    row,
                    event_name(&source, row)
                        .filter(|at| at.of(&source.text) == record.as_bytes())?,
                ))
            });
            events
                .map(|(row, at)| event(&source, row, at, name))
                .collect::<Vec<_>>()
        };
        files
            .into_iter()
            .take(64)
            .filter_map(|file| navigator.source(file))
            .map(in_file)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The event whose name is at a span of the asking file.
    pub(super) fn event_at(&self, at: crate::lang::Span) -> Option<Entity> {
        let (source, rules) = (
            &self.origin,
            &self.navigator.corpus.checkout.conventions.generated,
        );
        let row = source
            .row_at(at.start)
            .filter(|row| event_name(source, row) == Some(at))?;
        let name = rules
            .iter()
            .filter(|rule| names_row(rule, source, &row))
            .find_map(|rule| rule.name_of(&source.string(at)))?;
        Some(event(source, &row, at, &name))
    }

    /// The other names that code can know a definition by.
    pub fn generated_names(&self, entity: &Entity) -> Vec<String> {
        let (source, rules) = (
            entity.source(),
            &self.navigator.corpus.checkout.conventions.generated,
        );
        let mut records = vec![source.string(entity.at()).into_owned()];
        if let Some(defm) = entity.decl().filter(|decl| decl.kind == Kind::Defm) {
            self.each_def_made(defm, defm.name(), "", 0, &mut |_, name| {
                records.extend((!name.contains('*')).then(|| name.to_owned()))
            });
        }
        let applies = |rule: &&GeneratedName| match &rule.language {
            Some(language) => source.language.names.contains(&language.as_str()),
            None => source
                .row_at(entity.at().start)
                .is_some_and(|row| names_row(rule, source, &row)),
        };
        rules
            .iter()
            .filter(applies)
            .flat_map(|rule| {
                records
                    .iter()
                    .take(MOST_NAMES)
                    .filter_map(|record| rule.name_of(record))
            })
            .collect()
    }
}

/// `TRACE_EVENT(name, …)`, or `DEFINE_EVENT(class, name, …)`: the last of the leading arguments that are single words.
fn event_name(source: &Source, row: &Row) -> Option<crate::lang::Span> {
    let is_whole = |at: &crate::lang::Span| {
        matches!(
            source.text[at.end as usize..].trim_ascii_start().first(),
            Some(b',' | b')')
        )
    };
    identifiers(&source.text, row.arguments, b"")
        .take(2)
        .take_while(is_whole)
        .last()
        .or_else(|| first_argument(source, row))
}

fn event(source: &Arc<Source>, row: &Row, at: crate::lang::Span, name: &str) -> Entity {
    let how = format!("{} makes it", source.string(row.name));
    Entity::Made(Arc::new(Made {
        source: source.clone(),
        at,
        name: name.to_owned(),
        container: String::new(),
        kind: Kind::Function,
        written_type: None,
        is_sure: true,
        how,
    }))
}
