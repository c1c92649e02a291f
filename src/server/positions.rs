//! Between the engine's bytes and the units that a client counts a line in.

use lsp_types::{Position, PositionEncodingKind, Range};

use crate::engine::{Caret, Stretch};

#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

/// Each character of a text, and how many of its bytes that takes. A byte that is not UTF-8 is a
/// letter of Latin-1, which is how editors open such a file.
fn characters(text: &[u8]) -> impl Iterator<Item = (char, usize)> {
    text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk
            .valid()
            .chars()
            .map(|letter| (letter, letter.len_utf8()));
        valid.chain(chunk.invalid().iter().map(|&byte| (char::from(byte), 1)))
    })
}

impl Encoding {
    const ALL: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32];

    pub fn named(name: &str) -> Option<Encoding> {
        let mut all = Encoding::ALL.into_iter();
        all.find(|encoding| encoding.kind().to_string() == name)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    pub fn units_of(self, letter: char) -> usize {
        match self {
            Encoding::Utf8 => letter.len_utf8(),
            Encoding::Utf16 => letter.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    /// How many bytes of a line stand before so many units. `None` if it has fewer. A position inside
    /// a character is at its start.
    pub fn offset_in(self, line: &[u8], units: u32) -> Option<usize> {
        let mut units_left = units as usize;
        let mut offset = 0;
        for (letter, bytes) in characters(line) {
            let Some(after) = units_left.checked_sub(self.units_of(letter)) else {
                return Some(offset);
            };
            units_left = after;
            offset += bytes;
        }
        (units_left == 0).then_some(offset)
    }

    fn position(self, caret: &Caret) -> Position {
        let before = caret.before();
        let units = if before.is_ascii() {
            before.len()
        } else {
            characters(before)
                .map(|(letter, _)| self.units_of(letter))
                .sum()
        };
        Position::new(caret.line - 1, units as u32)
    }

    pub fn range(self, stretch: &Stretch) -> Range {
        Range::new(self.position(&stretch.start), self.position(&stretch.end))
    }
}
