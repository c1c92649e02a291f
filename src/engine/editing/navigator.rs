//! One request of an editor, and those of its questions that start at the cursor and give places.

use std::sync::Arc;

use anyhow::Result;

use super::{Answered, Spot, Stretch};
use crate::engine::hover::Description;
use crate::engine::{Engine, Occurrence, Occurrences};
use crate::evidence::{Confidence, Gap};
use crate::lang::Role;
use crate::relations::{Relation, Relations};
use crate::resolve::{Resolver, Subject, Target};
use crate::search::{Cancel, FileHits, Place};

pub struct Navigator<'a> {
    pub(super) engine: &'a Engine,
    pub(super) resolver: &'a Resolver<'a>,
    pub(super) relations: Relations<'a>,
}

#[derive(Clone, Copy)]
pub enum Jump {
    Definition,
    Declaration,
    Type,
}

/// The lines that a jump can go to.
pub(super) struct Landings(pub Vec<FileHits>);

/// How likely files that are not indexed yet are to better a jump.
pub(super) enum Standing {
    /// It leads nowhere.
    Wanting,
    /// Scopes and types do not lead there.
    Guessed,
    /// It is doubted, or is a prototype, which is certain for want of its definition.
    Provisional,
    Settled,
}

impl Landings {
    pub fn standing(&self) -> Standing {
        let Some(first) = self.0.iter().flat_map(|file| &file.hits).next() else {
            return Standing::Wanting;
        };
        if !first.confidence.is_none_or(Confidence::is_in_sight) {
            return Standing::Guessed;
        }

        let role = first.meaning.as_ref().map(|meaning| meaning.role);
        if first.is_doubted() || role == Some(Role::Declaration) {
            Standing::Provisional
        } else {
            Standing::Settled
        }
    }
}

impl Navigator<'_> {
    pub(super) fn ask<T>(
        engine: &Engine,
        prefer: Option<&str>,
        cancel: &Cancel,
        ask: impl Fn(&Navigator) -> Result<T>,
    ) -> Result<Answered<T>> {
        let resolver = engine.resolver(prefer, cancel);
        let navigator = Navigator {
            engine,
            resolver: &resolver,
            relations: Relations::new(&resolver),
        };

        Ok(Answered {
            value: engine.checked(ask(&navigator))??,
            gaps: [engine.gaps.clone(), resolver.take_gaps()].concat(),
        })
    }

    /// A line of a file, without its line end.
    pub fn line(&self, path: &[u8], number: u32) -> Result<Arc<[u8]>> {
        let place = Place {
            line: number,
            ..Place::start_of(path)
        };
        let (source, line) = self.resolver.line_at(&place)?;
        Ok(source.copy_of(line))
    }

    /// What a cursor points at, given the character after it. Just behind a name, as in `count|;`, that
    /// is the name. In `box|+ lid`, it is an `operator+` if there is one.
    pub fn pointed_at(&self, next: Place) -> Result<Place> {
        let (source, line) = self.resolver.line_at(&next)?;
        let offset = line.start + next.column.saturating_sub(1);

        let word_before = offset
            .checked_sub(1)
            .and_then(|last| source.identifier_at(last));
        let ends_word = word_before.is_some_and(|word| word.end == offset);
        let means_something = || {
            let subject = self.resolver.subject(&Target::Place(next.clone()));
            subject.is_ok_and(|subject| !subject.answer.symbols.is_empty())
        };

        if ends_word && !means_something() {
            return Ok(Place {
                column: next.column - 1,
                ..next
            });
        }
        Ok(next)
    }

    pub(super) fn follow(
        &self,
        relation: Relation,
        target: &Target,
    ) -> Result<(Vec<FileHits>, Option<Subject>)> {
        let mut all = Vec::new();
        let take = &mut |files: Vec<FileHits>, _| all.extend(files);
        let subject = self.relations.follow(relation, target, take)?;
        Ok((all, subject))
    }

    pub(super) fn jump(&self, jump: Jump, place: &Place) -> Result<Landings> {
        let relation = match jump {
            Jump::Definition => Relation::Definitions,
            Jump::Declaration => Relation::Declarations,
            Jump::Type => Relation::Type,
        };

        // What nothing announces is declared by its definition.
        match (jump, self.follow(relation, &Target::Place(place.clone()))) {
            (Jump::Declaration, Ok((files, _))) if !files.is_empty() => Ok(Landings(files)),
            (Jump::Declaration, _) => self.jump(Jump::Definition, place),
            (_, followed) => Ok(Landings(followed?.0)),
        }
    }

    /// An override that is only called through its base has none, and must not be taken for unused.
    fn use_lines(&self, target: &Target) -> Result<(Vec<FileHits>, Option<Subject>)> {
        let (uses, subject) = self.follow(Relation::Uses, target)?;

        let first = subject
            .as_ref()
            .and_then(|subject| subject.answer.symbols.first()?.decl());
        let method = first.filter(|decl| decl.kind.is_callable());
        if let Some(base) = method.and_then(|method| self.relations.overridden(method).pop()) {
            let method = base.symbol.qualified();
            self.resolver.note(Gap::CallsOfBase { method });
        }
        Ok((uses, subject))
    }

    /// The uses of the name at a place.
    pub fn uses(&self, place: Place) -> Result<Vec<Spot>> {
        let (uses, _) = self.use_lines(&Target::Place(place))?;
        Ok(Spot::all_in(&uses))
    }

    /// Its definitions and declarations, and then its uses.
    pub fn mentions(&self, place: Place) -> Result<Vec<Spot>> {
        let target = Target::Place(place);
        let (uses, subject) = self.use_lines(&target)?;
        let (declarations, _) = self.follow(Relation::Declarations, &target)?;

        let definitions = subject.map(|subject| {
            let followed = self.resolver.followed(&subject);
            self.relations.definitions_among(&subject, &followed)
        });
        let all = [definitions.unwrap_or_default(), declarations, uses];
        Ok(Spot::all_in(&all.into_iter().flatten().collect::<Vec<_>>()))
    }

    /// The classes that derive from a type. Of anything else, what overrides it or is put into it.
    pub fn implementations(&self, place: Place) -> Result<Vec<Spot>> {
        let target = Target::Place(place);
        let subject = self.resolver.subject(&target)?;

        // Of a name from outside, only a class's heirs can be found.
        let first = subject.answer.symbols.first();
        let relation = if first.is_none_or(|symbol| symbol.kind().is_type()) {
            Relation::Derived
        } else {
            Relation::Overrides
        };
        Ok(Spot::all_in(&self.follow(relation, &target)?.0))
    }

    /// The name at a place, and what is known of it. A keyword has nothing to tell.
    pub fn describe(&self, place: &Place) -> Result<Option<(Stretch, Description)>> {
        let (source, at) = self.resolver.name_at(place)?;
        let description = Description::of(self.resolver, &source, at);
        Ok(description.map(|description| (Stretch::of(&source, at), description)))
    }

    /// Where the name at a place means the same in its file, the certain places first.
    pub fn occurrences(&self, place: &Place) -> Result<Vec<(Stretch, Occurrence)>> {
        let (source, at) = self.resolver.name_at(place)?;
        if !source.is_code(at.start) || self.resolver.semantics(&source).is_keyword(at) {
            return Ok(Vec::new());
        }

        let mut all = Occurrences::in_file(self.resolver, &source, at).all;
        all.sort_by_key(|occurrence| !occurrence.is_certain);

        let with_stretch = |found: Occurrence| (Stretch::of(&source, found.at), found);
        Ok(all.into_iter().map(with_stretch).collect())
    }
}
