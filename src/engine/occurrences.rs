//! Where the name under the cursor stands for the same thing, in its own file.

use std::sync::Arc;

use anyhow::Result;

use super::{Document, Engine};
use crate::lang::diff::Side;
use crate::lang::{Role, Span};
use crate::relations::Relations;
use crate::resolve::Resolver;
use crate::search::{Cancel, Place};
use crate::source::Source;

/// Of a name that a file has more often than this, only the nearest places are resolved.
const MOST_RESOLVED: usize = 3000;

#[derive(Clone, Copy)]
pub struct Occurrence {
    /// A span of the file, or of the document that shows it.
    pub at: Span,
    pub is_write: bool,
    pub is_declaration: bool,
    pub is_certain: bool,
}

#[derive(Clone, Default)]
pub struct Occurrences {
    /// In order.
    pub all: Vec<Occurrence>,
    /// There are more, further away.
    pub is_cut: bool,
}

impl Occurrences {
    /// Those of the name at a span.
    pub(super) fn in_file<'a>(
        resolver: &'a Resolver<'a>,
        source: &Arc<Source>,
        own: Span,
    ) -> Occurrences {
        let mut places = source.occurrences(&source.string(own));
        let is_cut = places.len() > MOST_RESOLVED;
        if is_cut {
            let before = places.partition_point(|at| at.start < own.start);
            places.drain(..before.saturating_sub(MOST_RESOLVED / 2));
            places.truncate(MOST_RESOLVED);
        }

        let semantics = resolver.semantics(source);
        let is_assigned_by_macro = |at: Span| {
            semantics
                .flow()
                .is_some_and(|flow| flow.is_assigned_by_macro(at))
        };
        let same = Relations::new(resolver).meaning_the_same(&*semantics, own, places);
        let all = same.into_iter().map(|(at, confidence)| {
            let (_, role) = source.kind_and_role(at);
            Occurrence {
                at,
                is_write: role == Role::Write || is_assigned_by_macro(at),
                is_declaration: role.declares(),
                is_certain: confidence.is_proved(),
            }
        });

        Occurrences {
            all: all.collect(),
            is_cut,
        }
    }

    pub fn at(&self, offset: u32) -> Option<&Occurrence> {
        let started = self
            .all
            .partition_point(|occurrence| occurrence.at.start <= offset);
        self.all[..started]
            .last()
            .filter(|occurrence| occurrence.at.contains(offset))
    }
}

impl Engine {
    /// `place` is on this side of the document, and this engine is that side's.
    pub(super) fn occurrences(
        &self,
        document: &Document,
        side: Side,
        place: &Place,
        prefer: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Occurrences> {
        let resolver = self.resolver(prefer, cancel);
        let (source, own) = resolver.name_at(place)?;

        let mut found = Occurrences::in_file(&resolver, &source, own);
        for occurrence in &mut found.all {
            occurrence.at = in_document(document, side, &source, occurrence.at);
        }
        Ok(found)
    }
}

fn in_document(document: &Document, side: Side, source: &Source, at: Span) -> Span {
    let copy = document.line(document.number_of(side, source.line_of(at.start)));
    super::document::moved(at, source.line_around(at.start), copy)
}
