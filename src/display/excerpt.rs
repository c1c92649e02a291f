//! Fits a line into a number of columns, so that its match stays in view.

use super::glyphs;
use crate::engine::Span;

/// A run of visible text that is either all match or all not.
pub struct Piece {
    pub text: String,
    pub is_match: bool,
}

pub struct Excerpt<'a> {
    pub text: &'a [u8],
    pub marks: &'a [Span],
    pub room: usize,
    /// How much of the line's indentation to leave out.
    pub unindent: usize,
}

impl Excerpt<'_> {
    pub fn pieces(&self) -> Vec<Piece> {
        let first = self.marks.first().copied().unwrap_or_default();
        let indent = self
            .text
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .count()
            .min(self.unindent);
        // Only what can be near enough to show is measured, however long the line is.
        let reach = 8 * self.room + 16;
        let start = indent
            .max((first.start as usize).saturating_sub(reach))
            .min(self.text.len());
        let end = self
            .text
            .trim_ascii_end()
            .len()
            .min(start.max(first.start as usize) + reach)
            .max(start);
        let all: Vec<_> = glyphs(&self.text[start..end], 4)
            .map(|(at, shown, width)| ((start + at) as u32, shown, width))
            .collect();
        let widths = |glyphs: &[(u32, std::borrow::Cow<str>, usize)]| {
            glyphs.iter().map(|&(.., width)| width).sum::<usize>()
        };
        let (mut from, mut to) = (0, all.len());
        if widths(&all) > self.room {
            let (match_start, match_end) = (
                all.partition_point(|&(at, ..)| at < first.start),
                all.partition_point(|&(at, ..)| at < first.end),
            );
            // The match keeps a little of what follows it, and its own start if it is too long itself.
            let wanted = match_end + (self.room / 6).min(all.len() - match_end);
            let mut needed = widths(&all[..wanted]) + usize::from(wanted < all.len());
            while from < match_start
                && (needed + usize::from(from > 0) > self.room
                    || from == 0 && widths(&all[..1]) == 0)
            {
                needed -= all[from].2;
                from += 1;
            }
            let mut used = widths(&all[from..]) + usize::from(from > 0);
            while to > from && used + usize::from(to < all.len()) > self.room {
                to -= 1;
                used -= all[to].2;
            }
        }
        let ellipsis = |is_cut: bool| is_cut.then_some(("…", false));
        let shown = all[from..to]
            .iter()
            .map(|(at, shown, _)| (&**shown, self.marks.iter().any(|mark| mark.contains(*at))));
        let mut pieces: Vec<Piece> = Vec::new();
        for (text, is_match) in ellipsis(from > 0 || start > indent)
            .into_iter()
            .chain(shown)
            .chain(ellipsis(to < all.len()))
        {
            match pieces.last_mut().filter(|last| last.is_match == is_match) {
                Some(last) => last.text += text,
                None => pieces.push(Piece {
                    text: text.to_owned(),
                    is_match,
                }),
            }
        }
        pieces
    }
}
