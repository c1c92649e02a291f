//! Tells a line from others with the same text, such as `return 0;`, after an edit has moved it.

use std::cmp::Reverse;
use std::sync::Arc;

use bstr::ByteSlice;

use super::{Cancel, Document, Engine, Place, Side, Vantage};
use crate::source::is_same_line;

/// How many lines are searched for a neighbour that is not blank, and how much of it is kept.
const FURTHEST_NEIGHBOUR: usize = 4;
const LONGEST_NEIGHBOUR: usize = 100;

/// What stands around a line. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Landmarks {
    /// The qualified name of the function or class that it is in.
    pub scope: String,
    pub above: String,
    pub below: String,
}

/// A line as it once was.
#[derive(Clone, PartialEq, Eq)]
pub struct Sought {
    pub place: Place,
    pub text: Arc<[u8]>,
    pub landmarks: Landmarks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    Line(u32),
    /// No line of its file has its text.
    Changed,
    NoFile,
}

impl Engine {
    /// Where some lines are on the disk now.
    pub(super) fn whereabouts(&self, lines: &[Sought], cancel: &Cancel) -> Vec<Whereabouts> {
        let find = |Sought {
                        place,
                        text,
                        landmarks,
                    }: &Sought| {
            let Ok(document) = self.document(&Vantage::default(), Side::After, &place.path) else {
                return Whereabouts::NoFile;
            };
            document
                .line_between(place.line, text, landmarks)
                .map_or(Whereabouts::Changed, Whereabouts::Line)
        };
        lines
            .iter()
            .take_while(|_| !cancel.is_cancelled())
            .map(find)
            .collect()
    }
}

impl Document {
    pub fn landmarks(&self, number: u32) -> Landmarks {
        Landmarks {
            scope: self
                .enclosing(number)
                .map(|(name, _)| name)
                .unwrap_or_default(),
            above: self.first_written((1..number).rev()),
            below: self.first_written(number + 1..=self.line_count()),
        }
    }

    /// Where a line is now: the one with its text and the most of its landmarks, and of those the
    /// nearest. `None` if no line has the text.
    pub fn line_between(&self, number: u32, text: &[u8], landmarks: &Landmarks) -> Option<u32> {
        let has_text = |&line: &u32| is_same_line(self.line(line).of(self.text()), text);
        let likeness = |&line: &u32| {
            let own = self.landmarks(line);
            let neighbours = usize::from(own.above == landmarks.above)
                + usize::from(own.below == landmarks.below);
            (
                own.scope == landmarks.scope,
                neighbours,
                Reverse(line.abs_diff(number)),
            )
        };
        (1..=self.line_count())
            .filter(has_text)
            .max_by_key(likeness)
    }

    fn first_written(&self, lines: impl Iterator<Item = u32>) -> String {
        let mut texts = lines
            .take(FURTHEST_NEIGHBOUR)
            .map(|line| self.line(line).of(self.text()).trim_ascii());
        let text = texts.find(|text| !text.is_empty()).unwrap_or_default();
        text.chars().take(LONGEST_NEIGHBOUR).collect()
    }
}
