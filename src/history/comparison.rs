//! The two versions of one file, and the lines in which they differ.

use std::sync::Arc;

use super::{FileChange, Vantage};
use crate::checkout::{Checkout, Skip};
use crate::lang::diff::{Diff, Side};
use crate::source::Source;

pub struct Comparison {
    /// A side that does not have the file has an empty one.
    pub before: Arc<Source>,
    pub after: Arc<Source>,
    pub diff: Diff,
}

impl Comparison {
    /// `checkout` is the disk's.
    pub fn of(
        checkout: &Checkout,
        vantage: &Vantage,
        file: &FileChange,
    ) -> Result<Comparison, Skip> {
        let source = |side: Side| match file.path_on(side) {
            Some(path) => vantage.side(side).source(checkout, path),
            None => {
                Ok(Source::of_text(file.path(), Vec::new(), checkout.conventions.clone()).into())
            }
        };
        let (before, after) = (source(Side::Before)?, source(Side::After)?);
        Ok(Comparison {
            diff: Diff::of(&before.text, &after.text),
            before,
            after,
        })
    }

    pub fn source(&self, side: Side) -> &Arc<Source> {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}
