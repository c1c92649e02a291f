//! Where something stands, exactly. Each end has its line's text, since editors count columns in ways
//! of their own.

use std::sync::Arc;

use bstr::BString;
use hashbrown::HashSet;

use crate::evidence::Confidence;
use crate::lang::Span;
use crate::search::{FileHits, Hit, Place};
use crate::source::Source;

/// A position between two characters.
#[derive(Clone)]
pub struct Caret {
    /// From 1.
    pub line: u32,
    text: Arc<[u8]>,
    /// Into `text`.
    offset: u32,
}

#[derive(Clone)]
pub struct Stretch {
    pub start: Caret,
    pub end: Caret,
}

/// One name in an answer.
pub struct Spot {
    pub path: BString,
    pub stretch: Stretch,
    pub(super) confidence: Confidence,
}

impl Caret {
    fn at(source: &Source, offset: u32) -> Caret {
        let number = source.line_of(offset);
        let line = source.line(number).unwrap_or(Span::EMPTY);
        Caret {
            line: number,
            text: source.copy_of(line),
            offset: offset.clamp(line.start, line.end) - line.start,
        }
    }

    /// The part of its line that stands before it.
    pub fn before(&self) -> &[u8] {
        self.text.get(..self.offset as usize).unwrap_or(&self.text)
    }

    pub(super) fn place_in(&self, path: &[u8]) -> Place {
        Place {
            path: path.into(),
            line: self.line,
            column: self.offset + 1,
        }
    }
}

impl Stretch {
    pub(in crate::engine) fn of(source: &Source, span: Span) -> Stretch {
        Stretch {
            start: Caret::at(source, span.start),
            end: Caret::at(source, span.end),
        }
    }

    /// One for each match on a line.
    pub(super) fn of_marks(hit: &Hit) -> impl Iterator<Item = Stretch> {
        let caret = |offset: u32| Caret {
            line: hit.line,
            text: hit.text.clone(),
            offset,
        };
        hit.marks.iter().map(move |mark| Stretch {
            start: caret(mark.start),
            end: caret(mark.end),
        })
    }
}

impl Spot {
    /// Each match of some lines once, the certain ones first, and otherwise in their order.
    pub(super) fn all_in(files: &[FileHits]) -> Vec<Spot> {
        let mut spots = Vec::new();
        for file in files {
            for hit in &file.hits {
                spots.extend(Stretch::of_marks(hit).map(|stretch| Spot {
                    path: file.path.clone(),
                    stretch,
                    confidence: hit.confidence.unwrap_or(Confidence::Proved),
                }));
            }
        }
        spots.sort_by_key(|spot| !spot.is_certain());

        let mut seen = HashSet::new();
        spots.retain(|spot| seen.insert(spot.stretch.start.place_in(&spot.path)));
        spots
    }

    pub fn is_certain(&self) -> bool {
        self.confidence.is_proved()
    }

    /// Whether nothing but the name speaks for it.
    pub fn is_guess(&self) -> bool {
        self.confidence.is_guess()
    }
}
