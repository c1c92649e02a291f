//! A text without the code that declares nothing for others. Tree-sitter reads a few megabytes a
//! second, and most of a file is the bodies of functions, so those wait until they are asked about.
//!
//! A *cut* is a stretch that can be left out with the rest still sound. No answer depends on where
//! the cuts fall, since whoever reads into one has the text parsed again with that one in it.

mod braces;
mod fragments;
mod indents;
mod literals;

use std::borrow::Cow;

use super::lowering::Fragment;
use crate::lang::{Depth, Region, Span};

/// Parses a text in the language at hand.
pub type Parse<'p> = &'p dyn Fn(&[u8]) -> Option<tree_sitter::Tree>;

/// What can be told of a language without parsing it.
pub struct Skeleton {
    pub regions: fn(&[u8]) -> Vec<Region>,
    /// In order, and with no overlap. Where only symbols are wanted, parameters are cut too.
    pub cuts: fn(&[u8], &[Region], Depth) -> Vec<Span>,
    /// What stands in place of a cut.
    filler: &'static str,
    /// Parses the text of an embedded node, given its label.
    pub fragment: fn(&[u8], &str, Parse) -> Option<Fragment>,
}

pub static RUST: Skeleton = Skeleton {
    regions: literals::rust,
    cuts: |text, regions, depth| braces::cuts(text, regions, depth, braces::Style::Rust),
    filler: "",
    fragment: fragments::macro_arguments,
};

pub static GO: Skeleton = Skeleton {
    regions: literals::go,
    cuts: |text, regions, depth| braces::cuts(text, regions, depth, braces::Style::Go),
    filler: "",
    fragment: fragments::annotation,
};

pub static JAVA: Skeleton = Skeleton {
    regions: literals::java,
    cuts: |text, regions, depth| braces::cuts(text, regions, depth, braces::Style::Java),
    filler: "",
    fragment: fragments::annotation,
};

pub static ECMASCRIPT: Skeleton = Skeleton {
    regions: literals::ecmascript,
    cuts: |text, regions, depth| braces::cuts(text, regions, depth, braces::Style::Ecmascript),
    filler: "",
    fragment: fragments::annotation,
};

pub static PYTHON: Skeleton = Skeleton {
    regions: literals::python,
    cuts: indents::cuts,
    filler: "_",
    fragment: fragments::annotation,
};

/// A stretch of an abridged text, and the stretch of the whole text that it stands for.
struct Piece {
    start: u32,
    original: Span,
    is_verbatim: bool,
}

pub struct Abridged<'t> {
    pub text: Cow<'t, [u8]>,
    pub cuts: Vec<Span>,
    /// None if the text is whole.
    pieces: Vec<Piece>,
}

impl<'t> Abridged<'t> {
    pub fn whole(text: &'t [u8]) -> Abridged<'t> {
        Abridged {
            text: text.into(),
            cuts: Vec::new(),
            pieces: Vec::new(),
        }
    }

    /// The text with no comments, no strings of several lines, and no cuts but those in `focus`.
    pub fn new(
        skeleton: &Skeleton,
        text: &[u8],
        regions: &[Region],
        depth: Depth,
        focus: Span,
    ) -> Abridged<'t> {
        let mut cuts = (skeleton.cuts)(text, regions, depth);
        cuts.retain(|cut| cut.end <= focus.start || cut.start >= focus.end);

        let mut omitted: Vec<(Span, &str)> =
            cuts.iter().map(|&cut| (cut, skeleton.filler)).collect();
        let outside_cuts = regions.iter().filter(|region| {
            let next = cuts.get(cuts.partition_point(|cut| cut.end <= region.span.start));
            next.is_none_or(|cut| !cut.contains(region.span.start))
        });
        omitted
            .extend(outside_cuts.filter_map(|region| Some((region.span, stand_in(text, region)?))));
        omitted.sort_unstable();

        let mut abridged = Abridged {
            text: Vec::new().into(),
            cuts,
            pieces: Vec::new(),
        };
        let mut done = 0;
        for (span, filler) in omitted {
            if span.start >= done {
                abridged.copy(
                    text,
                    Span {
                        start: done,
                        end: span.start,
                    },
                );
                abridged.add(filler.as_bytes(), span, false);
                done = span.end;
            }
        }
        abridged.copy(text, Span::new(done as usize, text.len()));
        abridged
    }

    fn copy(&mut self, text: &[u8], span: Span) {
        self.add(span.of(text), span, true);
    }

    fn add(&mut self, bytes: &[u8], original: Span, is_verbatim: bool) {
        if !bytes.is_empty() {
            self.pieces.push(Piece {
                start: self.text.len() as u32,
                original,
                is_verbatim,
            });
            self.text.to_mut().extend_from_slice(bytes);
        }
    }

    /// Where a span of the abridged text stands in the whole one.
    pub fn original(&self, span: Span) -> Span {
        let piece_at = |offset: u32| {
            let started = self.pieces.partition_point(|piece| piece.start <= offset);
            self.pieces[..started].last()
        };
        let last_byte = span.end.saturating_sub(1).max(span.start);
        let (Some(first), Some(last)) = (piece_at(span.start), piece_at(last_byte)) else {
            return span;
        };

        let into = |piece: &Piece, offset: u32| piece.original.start + offset - piece.start;
        Span {
            start: if first.is_verbatim {
                into(first, span.start)
            } else {
                first.original.start
            },
            end: if last.is_verbatim {
                into(last, span.end)
            } else {
                last.original.end
            },
        }
    }
}

/// A short text that does for a comment or a long string, if one does.
fn stand_in(text: &[u8], region: &Region) -> Option<&'static str> {
    let written = region.span.of(text);
    let has_lines = memchr::memchr(b'\n', written).is_some();

    match written {
        _ if region.is_comment => Some(if has_lines { "\n" } else { " " }),
        // The pieces of a string with holes do not both start and end in a quote.
        [b'"', .., b'"'] | [b'\'', .., b'\''] if has_lines => Some("\"\""),
        [b'`', .., b'`'] if has_lines => Some("``"),
        _ => None,
    }
}
