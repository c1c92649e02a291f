//! The text of a file that the editor has open, and the changes that it is sent.

use std::borrow::Cow;
use std::sync::Arc;

use lsp_types::{Position, TextDocumentContentChangeEvent as Change, Uri};

use super::positions::Encoding;
use super::uris::NamedFile;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone)]
pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub file: NamedFile,
    pub version: i32,
    /// A request that is still running has the text that it started with.
    pub text: Arc<String>,
    /// No change to it can have been lost since its whole text came.
    pub is_in_step: bool,
}

impl Document {
    pub fn apply(&mut self, change: Change, encoding: Encoding) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => {
                self.text = whole.text.into();
                self.is_in_step = true;
            }
            Change::TextDocumentContentChangePartial(part) => {
                let start = self.offset_of(part.range.start, encoding);
                let end = self.offset_of(part.range.end, encoding);
                let replaced = start.min(end)..start.max(end);
                Arc::make_mut(&mut self.text).replace_range(replaced, &part.text);
            }
        }
    }

    /// A position past the end of its line, or of the text, is at that end.
    fn offset_of(&self, position: Position, encoding: Encoding) -> usize {
        let text = self.text.as_bytes();

        // As in a file, a lone CR ends a line only where there is no LF.
        let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
        let after_line_ends = memchr::memchr_iter(line_end, text).map(|at| at + 1);
        let mut starts = std::iter::once(0).chain(after_line_ends);
        let Some(start) = starts.nth(position.line as usize) else {
            return text.len();
        };

        let line = &text[start..starts.next().map_or(text.len(), |next| next - 1)];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        start
            + encoding
                .offset_in(line, position.character)
                .unwrap_or(line.len())
    }

    /// The text for the engine, which would drop a byte order mark. A client that sends one counts it,
    /// so blanks take its place.
    pub fn readable(&self, encoding: Encoding) -> Cow<'_, str> {
        match self.text.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => (" ".repeat(encoding.units_of(BYTE_ORDER_MARK)) + rest).into(),
            None => self.text.as_str().into(),
        }
    }
}
