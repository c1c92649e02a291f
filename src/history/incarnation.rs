//! One version of a definition whose history is followed, and how it is found in another version.

use std::sync::Arc;

use anyhow::Result;
use bstr::{BString, ByteSlice};

use super::pairing::{lines_of, pairs};
use super::{Comparison, Files, Vantage};
use crate::checkout::Checkout;
use crate::lang::Span;
use crate::lang::diff::{LineSet, Side};
use crate::resolve::Decl;
use crate::search::Cancel;
use crate::source::Source;

/// A definition of another name is the same one if they share so much of their lines.
const LEAST_LIKENESS: f32 = 0.6;

/// Of a larger commit, only so many files are searched for where a definition came from.
const MOST_FILES: usize = 400;

/// So many bytes on each side of a definition must be as they were, or its file is parsed.
const SURROUNDINGS: u32 = 48;

/// One version of what is followed: a definition, or a whole file.
#[derive(Clone)]
pub struct Incarnation {
    pub(super) source: Arc<Source>,
    /// Its whole lines.
    extent: Span,
    /// Where its name starts. `None` for a file.
    pub(super) name_at: Option<u32>,
    pub(super) name: String,
}

impl Incarnation {
    pub fn definition(decl: &Decl) -> Incarnation {
        let lines = lines_of(decl);
        let line = |number: u32| decl.source.line(number).unwrap_or_default();
        Incarnation {
            source: decl.source.clone(),
            extent: Span {
                start: line(lines.start).start,
                end: line(lines.end - 1).end,
            },
            name_at: Some(decl.at.start),
            name: decl.qualified(),
        }
    }

    pub fn file(source: &Arc<Source>) -> Incarnation {
        Incarnation {
            source: source.clone(),
            extent: source.all(),
            name_at: None,
            name: source.path.to_string(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn text(&self) -> &[u8] {
        self.extent.of(&self.source.text)
    }

    pub(super) fn decl(&self) -> Option<Decl> {
        Decl::written_at(&self.source, self.name_at?)
    }

    pub(super) fn first_line(&self) -> u32 {
        self.source.line_of(self.extent.start)
    }

    pub(super) fn has_text_of(&self, other: &Incarnation) -> bool {
        self.text().lines().eq(other.text().lines())
    }

    /// The same definition in another version of its file.
    pub(super) fn within(&self, other: &Arc<Source>) -> Option<Incarnation> {
        if self.name_at.is_none() {
            return Some(Incarnation::file(other));
        }

        self.found_unchanged(other).or_else(|| {
            let own = self.decl()?;
            let pair = pairs(other, &self.source)
                .into_iter()
                .find(|pair| pair.after.as_ref() == Some(&own));
            pair?.before.as_ref().map(Incarnation::definition)
        })
    }

    /// Most commits to a file leave a definition alone, and this tells without parsing the file.
    fn found_unchanged(&self, other: &Arc<Source>) -> Option<Incarnation> {
        let start = self.extent.start.checked_sub(SURROUNDINGS)?;
        let wanted = self
            .source
            .text
            .get(start as usize..(self.extent.end + SURROUNDINGS) as usize)?;

        let mut found = other.text.find_iter(wanted);
        let new_start = found.next().filter(|_| found.next().is_none())? as u32;
        let moved = |offset: u32| offset - start + new_start;
        Some(Incarnation {
            source: other.clone(),
            extent: Span {
                start: moved(self.extent.start),
                end: moved(self.extent.end),
            },
            name_at: self.name_at.map(moved),
            name: self.name.clone(),
        })
    }
}

/// Where a change took a definition from.
pub enum Origin {
    Found(Incarnation),
    New,
    /// The change is too large to search all of it.
    Unknown,
}

impl Incarnation {
    /// What a change made it of, where its file had none of its name: the same in a file that was
    /// renamed, or one that the change removed and that has its name or much of its text.
    pub(super) fn origin(
        &self,
        checkout: &Checkout,
        vantage: &Vantage,
        cancel: &Cancel,
    ) -> Result<Origin> {
        let files = Files::of(checkout, vantage)?;
        let own = files.get(Side::After, &self.source.path);
        let former = own.and_then(|own| {
            vantage
                .side(Side::Before)
                .source(checkout, own.before.as_ref()?)
                .ok()
        });
        if let Some(same) = former.and_then(|former| self.within(&former)) {
            return Ok(Origin::Found(same));
        }
        let Some(decl) = self.decl() else {
            return Ok(Origin::New);
        };

        // Its own file is the likeliest, then those that went, then those of its language.
        let is_of_language =
            |path: &BString| path.rsplit_str(".").next() == self.source.path.rsplit_str(".").next();
        let mut others: Vec<_> = files
            .all
            .iter()
            .filter(|file| file.before.is_some() && file.remark.is_none())
            .collect();
        others.sort_by_key(|file| {
            (
                Some(*file) != own,
                file.after.is_some(),
                !file.before.as_ref().is_some_and(is_of_language),
            )
        });

        let searched = others
            .iter()
            .take(MOST_FILES)
            .take_while(|_| !cancel.is_cancelled());
        let removed = searched
            .filter_map(|file| Comparison::of(checkout, vantage, file).ok())
            .flat_map(|comparison| pairs(&comparison.before, &comparison.after))
            .filter_map(|pair| pair.before.filter(|_| pair.after.is_none()));
        let kin = removed.filter_map(|old| Some((kinship(&old, &decl)?, old)));

        Ok(match kin.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, old)) => Origin::Found(Incarnation::definition(&old)),
            None if others.len() > MOST_FILES => Origin::Unknown,
            None => Origin::New,
        })
    }
}

/// How likely a removed definition is to have become a new one, if it is likely at all.
fn kinship(old: &Decl, new: &Decl) -> Option<f32> {
    let renamed = old.text(old.extent).replace(old.name(), new.name());
    let shared = LineSet::of(&renamed).likeness(&LineSet::of(new.text(new.extent)));

    // One line says too little: every `#define A 1` is like every other.
    let is_telling = lines_of(new).len() > 1 || old.source.path == new.source.path && shared == 1.0;
    let has_name = old.name() == new.name();
    let is_kin = has_name || is_telling && shared >= LEAST_LIKENESS;
    (old.kind == new.kind && is_kin).then_some(shared + f32::from(has_name))
}
