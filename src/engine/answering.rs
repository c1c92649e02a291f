//! Answers a [`Question`], by handing it to search or to the relations.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use bstr::ByteSlice;

use super::{Batch, Engine, Note, Question, Section, Summary, Terms};
use crate::checkout::{file_name, is_within};
use crate::evidence::{Confidence, Doubt, Gap};
use crate::files::FileId;
use crate::index::Progress;
use crate::lang::{Kind, Language, split_qualified};
use crate::relations::{Chain, REACH_TIME, Relation, Relations};
use crate::resolve::{Decl, Resolver, Subject, Symbol, Target};
use crate::search::lines::{self, LineSearch};
use crate::search::query::{Query, Term};
use crate::search::{Cancel, FileHits, Hit, message, symbols};
use crate::source::Source;

/// One question while it is being answered.
struct Answering<'a> {
    engine: &'a Engine,
    resolver: &'a Resolver<'a>,
    relations: Relations<'a>,
    terms: Terms<'a>,
    /// Only hits that pass this are handed over.
    only: &'a Query,
    take: &'a mut dyn FnMut(Batch),
}

impl Engine {
    /// Hands over the answer in batches, the best first. Only hits that pass `only` are kept.
    pub fn ask(
        &self,
        question: &Question,
        only: &Query,
        prefer: Option<&str>,
        cancel: &Cancel,
        take: &mut dyn FnMut(Batch),
    ) -> Result<Summary> {
        let cancel = match question {
            Question::Reach { .. } => cancel.within(REACH_TIME),
            _ => cancel.clone(),
        };
        let resolver = self.resolver(prefer, &cancel);
        let mut terms = self.terms(&cancel);
        let only = terms.bind(only)?;
        let mut answering = Answering {
            engine: self,
            resolver: &resolver,
            relations: Relations::new(&resolver).watched(self.is_watched),
            terms,
            only: &only,
            take,
        };

        let summary = answering.answer(question);
        let summary = self.checked(summary)??;
        Ok(Summary {
            gaps: [
                resolver.take_gaps(),
                answering.terms.gaps,
                self.gaps.clone(),
            ]
            .concat(),
            ..summary
        })
    }

    /// Names near one that has no hits.
    pub fn nearest_names(&self, query: &Query, cancel: &Cancel) -> Vec<String> {
        let name = query.terms.iter().find_map(|term| match term {
            Term::Refs(name) | Term::Defs(name) => name.exact(),
            Term::Fuzzy(name) => Some(name.as_str()),
            _ => None,
        });

        let nearest =
            |name: &str| symbols::nearest_names(&self.corpus, split_qualified(name).1, cancel);
        name.map(nearest).unwrap_or_default()
    }
}

/// Hands over some hits, unless the index has turned out to be damaged.
fn give(resolver: &Resolver, only: &Query, take: &mut dyn FnMut(Batch), mut batch: Batch) {
    if !only.terms.is_empty() {
        batch
            .files
            .retain_mut(|file| keep_passing(resolver, file, only));
    }
    if !resolver.corpus.snapshot.is_damaged() {
        take(batch);
    }
}

impl Answering<'_> {
    fn answer(&mut self, question: &Question) -> Result<Summary> {
        let Answering {
            engine,
            resolver,
            relations,
            terms,
            only,
            take,
        } = self;
        let mut give = |section, files, progress| {
            give(
                resolver,
                only,
                take,
                Batch {
                    section,
                    files,
                    progress,
                },
            )
        };
        let mut give_whole = |files, progress| give(Section::Whole, files, progress);

        match question {
            Question::Follow {
                relation: Relation::Writes,
                target,
            } => {
                let mut give_writes = |files: Vec<FileHits>, progress| {
                    give(
                        section_by_doubt(&files, [Section::Writes, Section::PossibleWrites]),
                        files,
                        progress,
                    )
                };
                let subject = relations.follow(Relation::Writes, target, &mut give_writes)?;
                return Ok(subject.as_ref().map(summary_of_writes).unwrap_or_default());
            }
            Question::Follow { relation, target } => {
                let subject = relations.follow(*relation, target, &mut give_whole)?;
                return Ok(subject.as_ref().map(Summary::of).unwrap_or_default());
            }
            Question::Page(target) => return page(resolver, relations, target, &mut give),
            Question::Impact(impact) => return impact.answer(terms.past, relations, &mut give),
            Question::Reach { from, to } => {
                return reach(resolver, relations, [from, to], &mut give_whole);
            }

            Question::Search { query, .. } if let Some(line) = query.message() => {
                give_whole(
                    printers(resolver, line, &*terms.bind(query)?),
                    Progress::default(),
                );
            }
            Question::Search {
                query,
                order,
                near,
                explained,
            } => {
                let query = terms.bind(query)?;
                let search = LineSearch {
                    query: &query,
                    order: *order,
                    near,
                    explained: *explained,
                    is_assigned: &|source, at| {
                        let semantics = resolver.semantics(source);
                        semantics
                            .flow()
                            .is_some_and(|flow| flow.is_assigned_by_macro(at))
                    },
                };
                lines::search(resolver.corpus, &search, resolver.cancel, &mut give_whole);
            }
            Question::Unused(path) => {
                let is_indexed = resolver
                    .corpus
                    .snapshot
                    .all_files()
                    .any(|file| is_within(file.path(), path));
                ensure!(
                    is_indexed || path.is_empty(),
                    "there is no indexed file at {path}"
                );
                relations.unused(path, &mut give_whole);
            }
            Question::Dependency { from, to } => {
                engine.dependency(resolver, from, to, &mut give_whole)?
            }
            Question::Outline(path) => give_whole(outline(resolver, path)?, Progress::default()),
        }
        Ok(Summary::default())
    }
}

/// The literals that can have printed a log line.
fn printers(resolver: &Resolver, line: &str, query: &Query) -> Vec<FileHits> {
    let printers = message::search(resolver.corpus, line, query, resolver.cancel);

    if printers.unread_files > 0 {
        resolver.note(Gap::UnreadMessages {
            files: printers.unread_files,
        });
    }
    if printers.unlisted_hits > 0 {
        resolver.note(Gap::UnlistedMessages {
            count: printers.unlisted_hits,
        });
    }
    printers.files
}

/// A file, and the symbols that macros make in it. One that was not read whole is noted as a gap.
pub(super) fn read_for_outline<'a>(
    resolver: &'a Resolver<'a>,
    path: &[u8],
) -> Result<(Arc<Source>, Vec<Symbol>)> {
    let source = resolver.read(path)?;
    if source.outline().limit.is_some() {
        resolver.note(Gap::UnreadFile {
            path: path.as_bstr().to_string(),
        });
    }

    let mut made = resolver.semantics(&source).made_symbols();
    made.retain(|symbol| symbol.source().file == source.file);
    Ok((source, made))
}

fn outline<'a>(resolver: &'a Resolver<'a>, path: &[u8]) -> Result<Vec<FileHits>> {
    let (source, made) = read_for_outline(resolver, path)?;

    let listed = Decl::all(&source).filter(|decl| decl.is_listed());
    let mut hits: Vec<Hit> = listed
        .map(|decl| Hit::on_declaration(&source, &decl))
        .collect();

    if !made.is_empty() {
        hits.extend(made.iter().map(Symbol::hit));
        hits.sort_by_key(|hit| (hit.line, hit.column()));
    }

    hits.iter_mut().for_each(|hit| hit.add_head(&source));
    Ok(Vec::from_iter(
        (!hits.is_empty()).then(|| FileHits::new(&source, hits)),
    ))
}

fn language_of(resolver: &Resolver, path: &[u8]) -> &'static Language {
    match resolver.row_of(FileId::in_checkout(path)) {
        Some(row) => resolver.indexed(row).language(),
        None => Language::of(file_name(path), b""),
    }
}

/// Drops the hits that fail a filter, and says whether any are left.
pub(super) fn keep_passing(resolver: &Resolver, file: &mut FileHits, only: &Query) -> bool {
    let language = language_of(resolver, &file.path);
    let is_in_function = |hit: &Hit, query: &Query| {
        let source = resolver.read(&file.path).ok();
        let start = source
            .as_ref()
            .and_then(|source| Some(source.line(hit.line)?.start + hit.column() - 1));
        source
            .zip(start)
            .is_some_and(|(source, start)| lines::holds_around(&source, query, start))
    };

    let passes = |hit: &Hit, term: &Term| match term {
        Term::Function(query) => Some(is_in_function(hit, query)),
        term => term.of_hit(&file.path, language, hit),
    };

    file.hits
        .retain(|hit| only.allows(|term| passes(hit, term)));
    !file.hits.is_empty()
}

fn page(
    resolver: &Resolver,
    relations: &Relations,
    target: &Target,
    give: &mut dyn FnMut(Section, Vec<FileHits>, Progress),
) -> Result<Summary> {
    let subject = resolver.subject_or_name(target)?;
    let symbols = resolver.followed(&subject);
    give(
        Section::Definitions,
        relations.definitions_among(&subject, &symbols),
        Progress::default(),
    );

    let can_have_heirs = symbols
        .iter()
        .any(|symbol| symbol.kind().is_class() || symbol.kind() == Kind::Multiclass);
    let sections = [
        (Relation::Declarations, Section::Declarations),
        (Relation::Bases, Section::Overridden),
        (Relation::Uses, Section::References),
        (Relation::Derived, Section::Derived),
        (Relation::Overrides, Section::Overrides),
    ];

    for (relation, section) in sections {
        let is_function = symbols.iter().all(|symbol| symbol.kind().is_callable());
        if relation == Relation::Derived && !can_have_heirs
            || relation == Relation::Bases && !is_function
        {
            continue;
        }
        relations.relate(relation, &symbols, &mut |files, progress| {
            let section = if section == Section::References {
                section_by_doubt(&files, [Section::References, Section::Possible])
            } else {
                section
            };
            give(section, files, progress);
        });
    }
    Ok(Summary::of(&subject))
}

/// References and writes come in batches that are each as sure as their first.
fn section_by_doubt(files: &[FileHits], [certain, doubted]: [Section; 2]) -> Section {
    let first = files.first().and_then(|file| file.hits.first());
    match first.and_then(|hit| hit.confidence) {
        Some(Confidence::Doubted(Doubt::ByName)) => Section::Candidates,
        Some(Confidence::Doubted(_)) => doubted,
        _ => certain,
    }
}

fn reach(
    resolver: &Resolver,
    relations: &Relations,
    ends: [&Target; 2],
    give: &mut dyn FnMut(Vec<FileHits>, Progress),
) -> Result<Summary> {
    let [from, to] = ends.map(|end| functions_meant(resolver, end));

    // A name that means nothing is an answer of none. A place that has no name is an error.
    let (from, to) = match (from, to) {
        (Ok(from), Ok(to)) => (from, to),
        (Err(error), _) | (_, Err(error)) => {
            let are_names = ends.iter().all(|end| matches!(end, Target::Name(_)));
            return if are_names {
                Ok(Summary::failed(error.to_string()))
            } else {
                Err(error)
            };
        }
    };

    let is_data = |symbol: &Symbol| symbol.kind().is_object() && !relations.holds_function(symbol);
    if let Some(end) = [&from, &to].into_iter().find(|end| end.iter().all(is_data)) {
        return Ok(Summary::failed(format!(
            "{} is not a function",
            end[0].qualified()
        )));
    }

    let note = match relations.reach(&from, &to) {
        Chain::Found(calls) => {
            give(calls, Progress::default());
            None
        }
        Chain::None { functions } => Some(Note::NoChain { functions }),
        Chain::GaveUp => None,
    };
    Ok(Summary {
        note,
        ..Summary::default()
    })
}

fn summary_of_writes(subject: &Subject) -> Summary {
    match subject.answer.symbols.as_slice() {
        all @ [first, ..] if all.iter().all(|symbol| symbol.kind().is_callable()) => {
            Summary::failed(format!(
                "{} is a function, and only variables are written",
                first.qualified()
            ))
        }
        _ => Summary::of(subject),
    }
}

/// What one end of a chain stands for. A name stands for all its namesakes.
fn functions_meant(resolver: &Resolver, target: &Target) -> Result<Vec<Symbol>> {
    let subject = resolver.subject(target)?;
    let symbols = if subject.origin.is_some() {
        resolver.followed(&subject)
    } else {
        subject.answer.symbols
    };
    if !symbols.is_empty() {
        return Ok(symbols);
    }

    let named = match target {
        Target::Name(name) => name.clone(),
        Target::Symbol(symbol) => symbol.name.clone(),
        Target::Place(place) | Target::Remembered(place, _) | Target::Around(place, _) => {
            format!("the name at {}:{}", place.path, place.line)
        }
    };
    let nearest = match target {
        Target::Name(name) => {
            symbols::nearest_names(resolver.corpus, split_qualified(name).1, resolver.cancel)
        }
        _ => Vec::new(),
    };
    if nearest.is_empty() {
        return Err(anyhow!("found no definition of {named}"));
    }
    Err(anyhow!(
        "found no definition of {named}: the nearest names are {}",
        nearest.join(", ")
    ))
}
