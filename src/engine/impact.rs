//! What a change to one definition bears on: the callers that it left alone, those that it updated,
//! and the tests that reach it.

use std::ops::Range;

use anyhow::Result;

use super::{Past, Section, Summary};
use crate::history::Vantage;
use crate::index::Progress;
use crate::lang::Span;
use crate::lang::diff::Side;
use crate::relations::{Relation, Relations};
use crate::resolve::Target;
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// A definition on one side of a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impact {
    pub target: Target,
    pub vantage: Vantage,
    pub side: Side,
}

impl Impact {
    /// `relations` are those of its side. The callers that were left alone come first, since it is
    /// they that a change can have broken.
    pub(super) fn answer(
        &self,
        past: &Past,
        relations: &Relations,
        give: &mut dyn FnMut(Section, Vec<FileHits>, Progress),
    ) -> Result<Summary> {
        let mut updated = Vec::new();
        let mut tests = Vec::new();
        let mut users = Vec::new();

        let subject = relations.follow(
            Relation::Callers,
            &self.target,
            &mut |mut files, progress| {
                let (in_tests, functions) = relations.tests_among(&mut files);
                tests.extend(in_tests);
                users.extend(functions);

                updated.extend(
                    files
                        .iter_mut()
                        .filter_map(|file| self.take_updated(past, file)),
                );
                files.retain(|file| !file.hits.is_empty());
                give(Section::LeftAlone, files, progress);
            },
        )?;

        give(Section::Updated, updated, Progress::default());
        give(Section::Tests, tests, Progress::default());
        give(
            Section::Tests,
            relations.tests_above(users),
            Progress::default(),
        );
        Ok(subject.as_ref().map(Summary::of).unwrap_or_default())
    }

    fn take_updated(&self, past: &Past, file: &mut FileHits) -> Option<FileHits> {
        let comparison = past
            .comparison(&self.vantage, self.side, &file.path)
            .ok()??;
        let source = comparison.source(self.side);
        let is_updated = |hit: &mut Hit| {
            !comparison
                .diff
                .within(self.side, lines_of_call(source, hit))
                .is_empty()
        };

        let updated: Vec<Hit> = file.hits.extract_if(.., is_updated).collect();
        (!updated.is_empty()).then(|| file.with(updated))
    }
}

/// A hit's line, and those that the arguments after its name go on to.
fn lines_of_call(source: &Source, hit: &Hit) -> Range<u32> {
    let end = source.line(hit.line).unwrap_or_default().start
        + hit.marks.first().map_or(0, |mark| mark.end);
    let arguments = source.arguments_after(Span { start: end, end });
    let last = arguments.map_or(hit.line, |(brackets, _)| source.line_of(brackets.end - 1));
    hit.line..last + 1
}
