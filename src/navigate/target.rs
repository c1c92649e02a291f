//! What a request is about: a place or a name, and the symbols that it stands for.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use bstr::{BString, ByteSlice};

use super::resolver::Answer;
use super::{Decl, Entity, Navigator, Resolver};
use crate::lang::words::identifiers;
use crate::lang::{Kind, Role, Span, split_qualified};
use crate::search::Place;
use crate::search::ranking::{file_prior, symbol_prior};
use crate::search::symbols::Symbol;
use crate::source::Source;

/// The most symbols that one name stands for.
const MOST_NAMESAKES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A column of 0 means the name that the line declares, or else its first.
    Place(Place),
    Name(String),
    /// A place, with its line as it was, so that it is found again after an edit has moved it.
    Remembered(Place, BString),
    /// The function that a place lies in.
    Around(Place),
    Symbol(Symbol),
}

/// The symbols that a target stands for.
pub struct Subject {
    pub answer: Answer,
    /// Where it was named, for a target that is a place.
    pub origin: Option<(Arc<Source>, Span)>,
}

/// The function in a line of a stack trace: `vfs_read+0x86/0x130`.
pub fn place_of_frame(text: &str) -> Option<&str> {
    let function = text
        .split_once("+0x")?
        .0
        .rsplit([' ', ':', '(', '<'])
        .next()?;
    // The compiler's clones are called `f.isra.0` and `f.cold`.
    function.split('.').next().filter(|name| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

impl Navigator<'_> {
    pub fn read(&self, path: &[u8]) -> Result<Arc<Source>> {
        self.corpus
            .sources
            .get(
                &self.corpus.checkout,
                crate::files::FileId::in_checkout(path),
            )
            .map_err(|skip| match skip {
                crate::checkout::Skip::Vanished => anyhow!("there is no file {}", path.as_bstr()),
                skip => anyhow!("cannot read {}: {}", path.as_bstr(), skip.reason()),
            })
    }

    /// The name at a place. The error says why there is none.
    pub fn name_at(&self, place: &Place) -> Result<(Arc<Source>, Span)> {
        let source = self.read(&place.path)?;
        let Some(line) = source.line(place.line) else {
            bail!(
                "{} has no line {}: it has {}",
                place.path,
                place.line,
                source.line_count()
            )
        };
        if place.column as usize > line.len().max(1) {
            bail!(
                "line {} of {} has no column {}: it has {}",
                place.line,
                place.path,
                place.column,
                line.len()
            );
        }
        let declared = |offset: u32| {
            source
                .declared_at(offset)
                .map(|index| source.declaration(index).at)
        };
        let words = || {
            identifiers(&source.text, line, source.language.joiners)
                .filter(|word| source.is_code(word.start))
        };
        let at = match place
            .column
            .checked_sub(1)
            .map(|column| line.start + column)
        {
            Some(offset) => declared(offset).or_else(|| {
                source
                    .identifier_at(offset)
                    .filter(|word| !source.text[word.start as usize].is_ascii_digit())
            }),
            None => words()
                .find_map(|word| declared(word.start))
                .or_else(|| words().next()),
        };
        let Some(at) = at else {
            bail!(
                "there is no identifier at {}:{}:{}",
                place.path,
                place.line,
                place.column.max(1)
            )
        };
        Ok((source, at))
    }

    pub fn subject(&self, target: &Target) -> Result<Subject> {
        let (source, at) = match target {
            Target::Name(name) => {
                let answer =
                    self.with_made_bodies(self.named(place_of_frame(name).unwrap_or(name)));
                return Ok(Subject {
                    answer,
                    origin: None,
                });
            }
            Target::Place(place) => self.name_at(place)?,
            Target::Remembered(place, text) => self.name_at(&self.moved(place, text))?,
            Target::Around(place) => {
                let (source, at) = self.name_at(place)?;
                let around = source
                    .around(at.start)
                    .find(|(_, found)| found.is_listed())
                    .map(|(_, found)| found.at);
                (
                    source,
                    around.ok_or_else(|| anyhow!("this line is in no function"))?,
                )
            }
            Target::Symbol(symbol) => {
                let source = self.read(&symbol.path)?;
                let at = symbol
                    .locate(&source)
                    .map(|index| source.declaration(index).at);
                (
                    source,
                    at.ok_or_else(|| anyhow!("{} is no longer in {}", symbol.name, symbol.path))?,
                )
            }
        };
        // With no column to point at the macro of `HANDLER(open) {`, the function is meant.
        let is_pointed_at = matches!(target, Target::Place(place) | Target::Remembered(place, _) if place.column > 0);
        let declared = source
            .declared_at(at.start)
            .map(|index| Decl::new(&source, index));
        let is_meant = |decl: &Decl| {
            !is_pointed_at && (decl.kind == Kind::Namespace || decl.is_named_by_call())
        };
        let answer = match declared.filter(is_meant) {
            Some(decl) => Answer {
                entities: vec![Entity::Declared(decl)],
                is_certain: true,
                reason: "declared here".to_owned(),
            },
            None => self.with_made_bodies(Resolver::new(self, &source).definitions_at(at)),
        };
        Ok(Subject {
            answer,
            origin: Some((source, at)),
        })
    }

    /// Resolves names that stand in no file.
    fn resolver_of_nowhere(&self) -> Resolver<'_> {
        let conventions = self.corpus.checkout.conventions.clone();
        Resolver::new(
            self,
            &Arc::new(Source::in_memory(b"/.c", Vec::new(), conventions)),
        )
    }

    /// A function that has only a prototype may get its body from a macro.
    fn with_made_bodies(&self, mut answer: Answer) -> Answer {
        let is_bare = |entity: &Entity| {
            entity.decl().is_some_and(|decl| {
                decl.kind == Kind::Prototype
                    && decl.container().is_empty()
                    && decl.source.language.is_c_family()
            })
        };
        let Some(prototype) = answer
            .entities
            .first()
            .filter(|_| answer.entities.iter().all(is_bare))
        else {
            return answer;
        };
        let mut made = self
            .resolver_of_nowhere()
            .made_definitions(&prototype.name(), None)
            .unwrap_or_default()
            .entities;
        made.retain(|body| {
            body.kind() == Kind::Function && body.qualified() == prototype.qualified()
        });
        answer.is_certain &= made.is_empty();
        answer.entities.splice(0..0, made);
        answer
    }

    pub(super) fn moved(&self, place: &Place, text: &[u8]) -> Place {
        Place {
            line: self
                .read(&place.path)
                .map_or(place.line, |source| source.line_like(place.line, text)),
            ..place.clone()
        }
    }

    /// The definitions of a name that may be qualified, with `::` or with dots, the likeliest first.
    fn named(&self, written: &str) -> Answer {
        let written = written.trim().trim_end_matches("()");
        let written = if written.ends_with("operator") {
            format!("{written}()")
        } else {
            written.to_owned()
        };
        let dotted = written.replace("->", "::").replace('.', "::");
        let mut found = [&written, &dotted]
            .into_iter()
            .map(|name| self.declared_as(name))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        if found.iter().any(|decl| decl.kind.is_class()) {
            found.retain(|decl| !decl.is_constructor());
        }
        let mut definitions: Vec<Decl> = Vec::new();
        for definition in found
            .iter()
            .flat_map(|decl| self.definitions(decl).to_vec())
        {
            let is_repeat = |known: &Decl| {
                *known == definition
                    || known.qualified() == definition.qualified()
                        && (definition.kind == Kind::Namespace
                            || definition.kind.is_type() && definition.role() == Role::Declaration)
            };
            if !definitions.iter().any(is_repeat) {
                definitions.push(definition);
            }
        }
        if definitions.is_empty() {
            let ((scope, name), resolver) = (split_qualified(&dotted), self.resolver_of_nowhere());
            return resolver
                .member_by_name(scope, name)
                .or_else(|| resolver.made_definitions(name, Some(split_qualified(scope).1)))
                .or_else(|| {
                    scope
                        .is_empty()
                        .then(|| resolver.mixed_in_definitions(name))
                })
                .unwrap_or_default();
        }
        let is_member =
            !dotted.contains("::") && definitions.iter().any(|decl| decl.kind == Kind::Member);
        let mut definitions: Vec<Entity> = definitions.into_iter().map(Entity::Declared).collect();
        if is_member {
            definitions.extend(
                self.resolver_of_nowhere()
                    .mixed_in_definitions(&dotted)
                    .entities,
            );
        }
        let reason = if definitions.len() == 1 {
            "the only one of its name".to_owned()
        } else {
            format!("{} have this name", definitions.len())
        };
        Answer {
            is_certain: definitions.len() == 1,
            entities: definitions,
            reason,
        }
    }

    pub(super) fn declared_as(&self, qualified: &str) -> Vec<Decl> {
        let (scope, name) = split_qualified(qualified);
        let is_in_scope = |container: &str| match scope.strip_prefix("::") {
            Some(absolute) => container == absolute,
            None if qualified.starts_with("::") => container.is_empty(),
            None => {
                scope.is_empty()
                    || container
                        .strip_suffix(scope)
                        .is_some_and(|outer| outer.is_empty() || outer.ends_with("::"))
            }
        };
        let listings = self.listings(name);
        let mut found: Vec<_> = listings
            .iter()
            .filter(|listing| listing.kind.is_listed() && is_in_scope(&listing.container))
            .collect();
        found.sort_by_cached_key(|listing| {
            let file = self.corpus.snapshot.file(listing.file);
            (
                -symbol_prior(
                    listing.kind,
                    listing.role,
                    listing.container.ends_with(name),
                ) - file_prior(file, self.prefer),
                file.path(),
            )
        });
        found
            .into_iter()
            .take(MOST_NAMESAKES)
            .filter_map(|listing| self.open(name, listing))
            .collect()
    }
}

impl Subject {
    /// The symbols whose links are followed. Of the namesakes that a bare name finds, tests' and tools' are left out
    /// where the project has its own, and of candidates for a use, all but the best and its twins.
    pub fn symbols(&self) -> Vec<Entity> {
        let entities = &self.answer.entities;
        let distance =
            |entity: &Entity| crate::index::Provenance::of(&entity.source().path, b"").distance();
        let is_kept = |entity: &&Entity| match &self.origin {
            None => distance(entity) <= distance(&entities[0]),
            Some(_) => {
                matches!(entity, Entity::Made(_))
                    || entity.qualified() == entities[0].qualified()
                    || entity.source().language.name() == "tablegen"
            }
        };
        entities.iter().filter(is_kept).cloned().collect()
    }
}
