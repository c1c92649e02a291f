//! Fits a line into a number of columns, so that its match stays in view. It knows no styles.

use std::borrow::Cow;
use std::ops::Range;

use super::glyphs;
use crate::engine::Span;

pub const EXCERPT_TAB_WIDTH: usize = 4;
/// How many bytes are measured on each side of the match for each column of room, and how many
/// more. A letter with its accents can take several.
const BYTES_PER_COLUMN: usize = 8;
const SPARE_BYTES: usize = 16;

/// A run of visible text that is either all match or all not.
pub struct Piece {
    pub text: String,
    pub is_match: bool,
}

pub struct Excerpt<'a> {
    pub text: &'a [u8],
    /// The matches, as ranges of `text`. The first is the one that stays in view.
    pub marks: &'a [Span],
    pub room: usize,
    /// How much of the line's indentation to leave out.
    pub unindent: usize,
}

struct Glyph<'a> {
    /// Its offset in the line.
    at: u32,
    shown: Cow<'a, str>,
    width: usize,
}

impl Excerpt<'_> {
    pub fn pieces(&self) -> Vec<Piece> {
        let indent = self.text.len() - self.text.trim_ascii_start().len();
        let left_out = indent.min(self.unindent);
        let near = self.near_match(left_out);
        let all = self.measure(near.clone());
        let window = self.window(&all);

        let mut pieces = Vec::new();
        if window.start > 0 || near.start > left_out {
            append(&mut pieces, "…", false);
        }
        for glyph in &all[window.clone()] {
            let is_match = self.marks.iter().any(|mark| mark.contains(glyph.at));
            append(&mut pieces, &glyph.shown, is_match);
        }
        if window.end < all.len() {
            append(&mut pieces, "…", false);
        }
        pieces
    }

    /// With nothing marked.
    pub fn plain(&self) -> String {
        self.pieces().into_iter().map(|piece| piece.text).collect()
    }

    fn first_match(&self) -> Span {
        self.marks.first().copied().unwrap_or_default()
    }

    /// The bytes from `earliest` on that are near enough to the match to show. Only they are
    /// measured, however long the line is.
    fn near_match(&self, earliest: usize) -> Range<usize> {
        let reach = BYTES_PER_COLUMN * self.room + SPARE_BYTES;
        let at = self.first_match().start as usize;

        let start = at.saturating_sub(reach).max(earliest).min(self.text.len());
        let farthest = start.max(at) + reach;
        let end = self.text.trim_ascii_end().len().min(farthest).max(start);
        start..end
    }

    fn measure(&self, bytes: Range<usize>) -> Vec<Glyph<'_>> {
        let start = bytes.start;
        glyphs(&self.text[bytes], EXCERPT_TAB_WIDTH)
            .map(|(offset, shown, width)| Glyph {
                at: (start + offset) as u32,
                shown,
                width,
            })
            .collect()
    }

    /// Which glyphs are shown. Each end that is cut takes a column for its `…`.
    fn window(&self, all: &[Glyph]) -> Range<usize> {
        if total_width(all) <= self.room {
            return 0..all.len();
        }
        let from = self.first_shown(all);

        let mut to = all.len();
        let mut used = total_width(&all[from..]) + usize::from(from > 0);
        while to > from && used + usize::from(to < all.len()) > self.room {
            to -= 1;
            used -= all[to].width;
        }
        from..to
    }

    /// Cuts the start until the match fits with a little of what follows it. A match that is too
    /// long itself keeps its own start.
    fn first_shown(&self, all: &[Glyph]) -> usize {
        let mark = self.first_match();
        let match_start = all.partition_point(|glyph| glyph.at < mark.start);
        let match_end = all.partition_point(|glyph| glyph.at < mark.end);
        let wanted_end = (match_end + self.room / 6).min(all.len());

        let mut from = 0;
        let mut needed = total_width(&all[..wanted_end]) + usize::from(wanted_end < all.len());
        while from < match_start {
            let fits = needed + usize::from(from > 0) <= self.room;
            // An accent with no letter before it would land on whatever precedes the excerpt.
            let starts_with_accent = from == 0 && all[0].width == 0;
            if fits && !starts_with_accent {
                break;
            }
            needed -= all[from].width;
            from += 1;
        }
        from
    }
}

fn total_width(glyphs: &[Glyph]) -> usize {
    glyphs.iter().map(|glyph| glyph.width).sum()
}

/// Adds text to the last piece if that is of its sort, or else as a new one.
fn append(pieces: &mut Vec<Piece>, text: &str, is_match: bool) {
    match pieces.last_mut() {
        Some(last) if last.is_match == is_match => last.text += text,
        _ => pieces.push(Piece {
            text: text.to_owned(),
            is_match,
        }),
    }
}
