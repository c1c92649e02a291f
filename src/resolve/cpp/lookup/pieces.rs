//! The pieces that a macro call may have pasted a name together from, and the files that hold them.

use bstr::ByteSlice;

use crate::index::{RowId, Vocabulary};
use crate::lang::Span;
use crate::lang::words::each_word;
use crate::resolve::cpp::unit::Unit;
use crate::source::Source;

/// The most files that are tried for one name. They are tried in the order of how much of the name
/// they spell, so those that are left spell next to nothing of it.
const MOST_FILES: usize = 40;

/// The most places in a name where a piece is taken to start or end.
const MOST_SEAMS: usize = 24;

/// The parts of a name that a macro's argument could have supplied, the longest first. Pieces meet
/// at an underscore, a digit or a change of case.
pub fn pieces_of(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let class = |byte: u8| (byte == b'_', byte.is_ascii_digit());
    let is_seam = |&at: &usize| {
        let is_beside_lower_case = bytes[at - 1].is_ascii_lowercase()
            || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        class(bytes[at - 1]) != class(bytes[at])
            || bytes[at].is_ascii_uppercase() && is_beside_lower_case
    };

    let inner_seams = (1..bytes.len()).filter(is_seam).take(MOST_SEAMS);
    let seams: Vec<usize> = std::iter::once(0)
        .chain(inner_seams)
        .chain([bytes.len()])
        .collect();

    let between = |&start: &usize| seams.iter().filter_map(move |&end| name.get(start..end));
    let mut pieces: Vec<&str> = seams.iter().flat_map(between).collect();
    pieces.retain(|piece| !piece.trim_matches('_').is_empty());
    pieces.sort_by_key(|piece| (std::cmp::Reverse(piece.len()), *piece));
    pieces.dedup();
    pieces
}

/// Whether a piece of some length is at least two thirds of a name.
pub(super) fn spells_most(length: usize, name: &str) -> bool {
    3 * length >= 2 * name.len()
}

/// The longest word in a span that is a part of a name, and of equals the first.
pub(super) fn supplier(source: &Source, span: Span, name: &str) -> Option<Span> {
    let mut longest: Option<Span> = None;
    each_word(&source.text, span, |word| {
        let is_longer =
            word.len() <= name.len() && longest.is_none_or(|longest| word.len() > longest.len());
        if is_longer && name.as_bytes().contains_str(word.of(&source.text)) {
            longest = Some(word);
        }
    });
    longest
}

impl Unit<'_> {
    /// The files with a row that has a piece of a name as an argument, by the longest such piece.
    pub(super) fn files_supplying(
        &self,
        name: &str,
        is_wanted: impl Fn(RowId, &str) -> bool,
    ) -> Vec<RowId> {
        let mut rows = Vec::new();
        for piece in pieces_of(name) {
            let mut with_piece = self
                .resolver
                .files_with(Vocabulary::Row, piece.as_bytes())
                .to_vec();
            with_piece.retain(|&row| is_wanted(row, piece) && !rows.contains(&row));
            with_piece.sort_by_cached_key(|&row| {
                (
                    self.preprocessor().is_foreign(self.resolver.path(row)),
                    self.resolver.rank(row, &self.origin().path),
                )
            });

            rows.extend(with_piece);
            if rows.len() >= MOST_FILES {
                // Files that spell a small part of the name are no loss worth telling.
                if piece.len() < name.len() && spells_most(piece.len(), name) {
                    self.resolver.keep_first(&mut rows, MOST_FILES, name);
                }
                break;
            }
        }
        rows.truncate(MOST_FILES);
        rows
    }
}
