//! The one definition that a target stands for, where a question cannot be asked of several.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Decl, Resolver, Symbol, Target};
use crate::checkout::is_outside;
use crate::lang::Kind;
use crate::search::Place;
use crate::source::Source;

impl<'a> Resolver<'a> {
    /// Of several it is the one at the target's place, or else the likeliest, which leaves a gap. A
    /// place with no name, a local or a name from outside stands for the definition around it.
    pub fn one_definition(&'a self, target: &Target) -> Result<Option<Decl>> {
        let subject = match (target, self.subject(target)) {
            (Target::Around(place, text), _) => {
                return self.definition_around(&self.moved(place, text)).map(Some);
            }
            (Target::Place(place), Err(error)) => {
                return self.definition_around(place).map(Some).or(Err(error));
            }
            (_, subject) => subject?,
        };

        let mut own = subject.answer.symbols;
        own.retain(|symbol| {
            !symbol.is_local() && !symbol.is_built_in() && !is_outside(&symbol.source().path)
        });
        if let Some((source, at)) = &subject.origin {
            let here = own.iter().find(|symbol| symbol.stands_at(source, *at));
            if own.is_empty() || here.is_some() {
                return Ok(here
                    .and_then(Symbol::decl)
                    .cloned()
                    .or_else(|| around(source, at.start)));
            }
        }

        let Some(first) = own.first() else {
            return Ok(None);
        };
        self.note_limit(&first.name(), 1, own.len());
        Ok(first
            .decl()
            .cloned()
            .or_else(|| around(first.source(), first.at().start)))
    }

    fn definition_around(&self, place: &Place) -> Result<Decl> {
        let source = self.read(&place.path)?;
        let line = source.line(place.line).unwrap_or_default();
        let last = line.end.saturating_sub(1).max(line.start);

        let at_column = place
            .column
            .checked_sub(1)
            .map(|column| line.start.saturating_add(column).min(last));
        let named = source
            .identifiers(line)
            .map(|word| word.start)
            .find(|&start| source.declared_at(start).is_some());
        let mut offsets = at_column.into_iter().chain(named).chain([last]);
        offsets
            .find_map(|offset| around(&source, offset))
            .filter(|_| place.line <= source.line_count())
            .context("this line is in no definition")
    }
}

fn around(source: &Arc<Source>, offset: u32) -> Option<Decl> {
    Decl::around(source, offset).find(|decl| decl.is_listed() && decl.kind != Kind::Namespace)
}
