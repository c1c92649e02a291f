//! The questions whose answers are lines.

use anyhow::{Result, anyhow, ensure};
use bstr::BString;

use super::Engine;
use crate::checkout::{file_name, is_within};
use crate::index::Progress;
use crate::lang::{Language, Role};
use crate::navigate::relations::{Chain, Relation};
use crate::navigate::{Navigator, Subject, Target};
use crate::search::lines::{self, LineSearch};
use crate::search::query::{Query, Term};
use crate::search::ranking::Order;
use crate::search::{Cancel, FileHits, Hit, message, symbols};

#[derive(Clone, Debug)]
pub enum Question {
    /// `near` is the file whose neighbours rank higher. `explained` is how many files, and how many hits in each, get
    /// their meanings at once.
    Search {
        query: Query,
        order: Order,
        near: BString,
        explained: (usize, usize),
    },
    Follow {
        relation: Relation,
        target: Target,
    },
    /// A definition, and all that leads to it, in sections.
    Page(Target),
    Reach {
        from: Target,
        to: Target,
    },
    Unused(BString),
    Outline(BString),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// The answer has no sections.
    Whole,
    Definitions,
    Declarations,
    Derived,
    Overrides,
    References,
    Candidates,
}

/// A part of an answer.
pub struct Batch {
    pub section: Section,
    pub files: Vec<FileHits>,
    pub progress: Progress,
}

/// What is known of an answer once it is whole.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The qualified name of the symbol that it is about.
    pub subject: Option<String>,
    /// Its plain name, if it is a class.
    pub class: Option<String>,
    /// Why that symbol, or why there is nothing.
    pub note: Option<String>,
    /// The target is itself a definition.
    pub is_at_definition: bool,
    /// The target names nothing that is known.
    pub is_unknown: bool,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Section::Whole => "",
            Section::Definitions => "Definition",
            Section::Declarations => "Declarations",
            Section::Derived => "Derived classes",
            Section::Overrides => "Overrides",
            Section::References => "References",
            Section::Candidates => "Candidates, by name alone",
        }
    }
}

impl Summary {
    fn of(subject: &Subject) -> Summary {
        let entities = &subject.answer.entities;
        let is_origin =
            |(source, at): &(std::sync::Arc<crate::source::Source>, crate::lang::Span)| {
                entities
                    .iter()
                    .any(|entity| entity.at() == *at && entity.source().path == source.path)
            };
        Summary {
            subject: entities.first().map(crate::navigate::Entity::qualified),
            class: entities
                .first()
                .filter(|first| first.kind().is_class())
                .map(|class| class.name().to_owned()),
            note: Some(subject.answer.reason.clone()).filter(|reason| !reason.is_empty()),
            is_at_definition: subject.origin.as_ref().is_some_and(is_origin),
            is_unknown: entities.is_empty(),
        }
    }

    fn noting(note: String) -> Summary {
        Summary {
            note: Some(note),
            ..Summary::default()
        }
    }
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
        let mut give = |section: Section, mut files: Vec<FileHits>, progress: Progress| {
            if !only.terms.is_empty() {
                files.retain_mut(|file| keep_passing(file, self.language_of(&file.path), only));
            }
            if !self.corpus.snapshot.is_damaged() {
                take(Batch {
                    section,
                    files,
                    progress,
                });
            }
        };
        let (navigator, done) = (self.navigator(prefer, cancel), Progress::default());
        let summary = match question {
            Question::Search {
                query,
                order,
                near,
                explained,
            } => {
                match query.message() {
                    Some(text) => give(
                        Section::Whole,
                        message::search(&self.corpus, text, query, cancel).files,
                        done,
                    ),
                    None => lines::search(
                        &self.corpus,
                        &LineSearch {
                            query,
                            order: *order,
                            near,
                            explained: *explained,
                        },
                        cancel,
                        &mut |files, progress| give(Section::Whole, files, progress),
                    ),
                }
                Ok(Summary::default())
            }
            Question::Follow { relation, target } => {
                let subject = navigator.follow(*relation, target, &mut |files, progress| {
                    give(Section::Whole, files, progress)
                });
                subject.map(|subject| subject.as_ref().map(Summary::of).unwrap_or_default())
            }
            Question::Page(target) => page(&navigator, target, &mut give),
            Question::Reach { from, to } => reach(&navigator, from, to, &mut |files| {
                give(Section::Whole, files, done)
            }),
            Question::Unused(path) => {
                ensure!(
                    self.corpus
                        .snapshot
                        .all_files()
                        .any(|file| is_within(file.path(), path))
                        || path.is_empty(),
                    "there is no indexed file at {path}"
                );
                navigator.unused(path, &mut |files, progress| {
                    give(Section::Whole, files, progress)
                });
                Ok(Summary::default())
            }
            Question::Outline(path) => navigator.read(path).map(|source| {
                let listed = source
                    .in_order()
                    .iter()
                    .map(|&index| source.declaration(index))
                    .filter(|found| found.is_listed());
                let hits: Vec<Hit> = listed
                    .map(|found| Hit::on_declaration(&source, found))
                    .collect();
                give(
                    Section::Whole,
                    Vec::from_iter((!hits.is_empty()).then(|| FileHits::new(&source, hits))),
                    done,
                );
                Summary::default()
            }),
        };
        self.checked(summary)?
    }

    fn language_of(&self, path: &[u8]) -> &'static Language {
        let indexed = self
            .corpus
            .snapshot
            .files_named(file_name(path))
            .find(|file| file.path() == path);
        indexed.map_or_else(
            || Language::of(file_name(path), b""),
            |file| file.language(),
        )
    }

    /// Names near one that has no hits.
    pub fn nearest_names(&self, query: &Query, cancel: &Cancel) -> Vec<String> {
        let name = query.terms.iter().find_map(|term| match term {
            Term::Refs(name) | Term::Defs(name) => name.exact(),
            Term::Fuzzy(name) => Some(name.as_str()),
            _ => None,
        });
        name.map(|name| {
            symbols::nearest_names(&self.corpus, crate::lang::split_qualified(name).1, cancel)
        })
        .unwrap_or_default()
    }
}

/// Drops the hits that fail a filter, and says whether any are left.
fn keep_passing(file: &mut FileHits, language: &Language, only: &Query) -> bool {
    let path = &file.path;
    file.hits.retain(|hit| {
        only.allows(|term| match term {
            Term::Text(text) => Some(text.regex.is_match(&hit.text)),
            Term::Refs(name) | Term::Defs(name) => Some(
                hit.name
                    .as_ref()
                    .is_some_and(|own| name.matches(own.as_bytes())),
            ),
            term => term
                .of_file(path, language)
                .or_else(|| term.of_line(hit.meaning.as_deref()?)),
        })
    });
    !file.hits.is_empty()
}

fn page(
    navigator: &Navigator,
    target: &Target,
    give: &mut dyn FnMut(Section, Vec<FileHits>, Progress),
) -> Result<Summary> {
    let mut subject = navigator.subject(target)?;
    let summary = Summary::of(&subject);
    subject.answer.entities = subject.symbols();
    let is_class =
        subject.answer.entities.iter().any(|entity| {
            entity.kind().is_class() || entity.kind() == crate::lang::Kind::Multiclass
        });
    let sections = [
        (Relation::Definitions, Section::Definitions),
        (Relation::Declarations, Section::Declarations),
        (Relation::Uses, Section::References),
        (Relation::Derived, Section::Derived),
        (Relation::Overrides, Section::Overrides),
    ];
    for (relation, section) in sections
        .into_iter()
        .filter(|&(relation, _)| relation != Relation::Derived || is_class)
    {
        navigator.relate(relation, &subject, &mut |files, progress| {
            let is_doubtful = |file: &FileHits| {
                section == Section::References
                    && file.hits.iter().all(|hit| hit.certain == Some(false))
            };
            give(
                if files.first().is_some_and(is_doubtful) {
                    Section::Candidates
                } else {
                    section
                },
                files,
                progress,
            );
        });
    }
    Ok(summary)
}

fn reach(
    navigator: &Navigator,
    from: &Target,
    to: &Target,
    give: &mut dyn FnMut(Vec<FileHits>),
) -> Result<Summary> {
    let symbols = |target: &Target| {
        let symbols = navigator.subject(target)?.symbols();
        let named = match target {
            Target::Name(name) => name.clone(),
            Target::Symbol(symbol) => symbol.name.clone(),
            Target::Place(place) | Target::Remembered(place, _) | Target::Around(place) => {
                format!("the name at {}:{}", place.path, place.line)
            }
        };
        if symbols.is_empty() {
            Err(anyhow!("found no definition of {named}"))
        } else {
            Ok(symbols)
        }
    };
    let (from, to) = match symbols(from).and_then(|from| Ok((from, symbols(to)?))) {
        Ok(ends) => ends,
        Err(error) if matches!((from, to), (Target::Name(_), Target::Name(_))) => {
            return Ok(Summary {
                is_unknown: true,
                ..Summary::noting(error.to_string())
            });
        }
        Err(error) => return Err(error),
    };
    let start = from
        .iter()
        .find(|entity| {
            entity
                .decl()
                .is_some_and(|decl| decl.is_scope() && decl.role() == Role::Definition)
        })
        .unwrap_or(&from[0]);
    Ok(match navigator.reach(start, &to) {
        Chain::Found(calls) => {
            give(calls);
            Summary::default()
        }
        Chain::None { functions } => Summary::noting(format!(
            "found no chain of calls: the search ran out after {functions} functions"
        )),
        Chain::GaveUp { functions } => Summary::noting(format!(
            "gave up after {functions} functions: a longer chain may exist"
        )),
    })
}
