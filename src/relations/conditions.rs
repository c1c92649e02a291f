//! Why a line is compiled, as lines.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::Relations;
use super::groups::Groups;
use crate::evidence::{Confidence, Reason};
use crate::resolve::{Condition, Target};
use crate::search::{FileHits, Hit};
use crate::source::Source;

impl Relations<'_> {
    pub(super) fn conditions(&self, target: &Target) -> Result<Vec<FileHits>> {
        let (source, offset) = self.line_meant(target)?;
        let mut groups = Groups::default();

        for condition in self.resolver.conditions(&source, offset) {
            match condition {
                Condition::Line { source, at, reason } => {
                    let hit = Hit {
                        meaning: Some(source.surroundings(at.start).into()),
                        reason: Some(Arc::new(reason)),
                        ..Hit::bare(&source, source.line_of(at.start), at, None)
                    };
                    groups.add(&source, hit, Confidence::Proved);
                }
                Condition::Option { symbol, confidence } => {
                    let hit = Hit {
                        reason: Some(Arc::new(Reason::TestedOption)),
                        ..symbol.hit()
                    };
                    groups.add(symbol.source(), hit, confidence);
                }
            }
        }
        Ok(groups.0)
    }

    /// Any line will do, whether or not it has a name. A name stands for its definition.
    fn line_meant(&self, target: &Target) -> Result<(Arc<Source>, u32)> {
        if let Target::Place(place) = target {
            let (source, line) = self.resolver.line_at(place)?;
            return Ok((source, line.start));
        }

        let subject = self.resolver.subject(target)?;
        let definition = subject
            .answer
            .symbols
            .first()
            .context("found no such file or definition")?;
        Ok((definition.source().clone(), definition.at().start))
    }
}
