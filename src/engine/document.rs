//! A file made ready to be looked at. All that [`Document`] offers is worked out before it is
//! handed over, so the thread that draws never parses.
//!
//! In a change, its lines are the rows of a [`Woven`] text, and [`Document::origin`] says which line
//! of which version each is.

use std::sync::Arc;

use anyhow::Result;
use bstr::{BStr, ByteSlice};

use super::Engine;
use super::woven::Woven;
use crate::checkout::{Blame, is_outside};
use crate::history::Vantage;
use crate::lang::diff::Side;
use crate::lang::{Kind, Role, Span, split_qualified};
use crate::resolve::Decl;
use crate::search::Cancel;
use crate::source::{Block, Blocks, Sort, Source};

/// How many bytes of a line, on each side of the cursor, are looked through for names.
const NAMES_WITHIN: u32 = 2000;

#[derive(Clone)]
pub struct Document {
    /// Where it is woven, only its lines are read.
    pub(super) source: Arc<Source>,
    pub(super) woven: Option<Arc<Woven>>,
    /// By this document's lines.
    blocks: Arc<Blocks>,
    heads: Arc<[u32]>,
    pub vantage: Vantage,
}

/// What a line of a document is a line of.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub side: Side,
    pub path: &'a BStr,
    pub line: u32,
    /// The other side does not have it.
    pub is_changed: bool,
    pub(super) source: &'a Arc<Source>,
}

impl Document {
    /// In a change, its newer name.
    pub fn path(&self) -> &BStr {
        self.version(Side::After).path.as_bstr()
    }

    pub fn is_outside(&self) -> bool {
        is_outside(self.path())
    }

    /// Whether it is a text that is no file.
    pub fn is_prose(&self) -> bool {
        self.path().is_empty()
    }

    /// The line that names a function or a class.
    pub fn head_of(&self, qualified: &str) -> Option<u32> {
        let source = self.version(Side::After);
        let mut namesakes = Decl::named_or_titled(source, split_qualified(qualified).1);
        let found = namesakes
            .find(|decl| decl.role() == Role::Definition && decl.qualified() == qualified)?;
        Some(self.number_of(Side::After, source.line_of(found.at.start)))
    }

    pub fn is_woven(&self) -> bool {
        self.woven.is_some()
    }

    /// Whether it is the file that has a path on one side.
    pub fn has_path(&self, side: Side, path: &[u8]) -> bool {
        self.version(side).path == path
    }

    pub(super) fn version(&self, side: Side) -> &Arc<Source> {
        self.woven
            .as_ref()
            .map_or(&self.source, |woven| woven.comparison.source(side))
    }

    pub fn origin(&self, number: u32) -> Origin<'_> {
        let (side, line) = self
            .woven
            .as_ref()
            .map_or((Side::After, number), |woven| woven.origin(number));
        let source = self.version(side);
        Origin {
            is_changed: self
                .woven
                .as_ref()
                .is_some_and(|woven| woven.comparison.diff.is_changed(side, line)),
            path: source.path.as_bstr(),
            side,
            line,
            source,
        }
    }

    /// The number here of a line of the file.
    pub fn number_of(&self, side: Side, line: u32) -> u32 {
        let number = self
            .woven
            .as_ref()
            .map_or(line, |woven| woven.row_of(side, line));
        number.clamp(1, self.line_count())
    }

    /// Where each run of changed lines starts.
    pub fn hunk_starts(&self) -> Vec<u32> {
        self.woven
            .as_ref()
            .map(|woven| woven.hunk_starts())
            .unwrap_or_default()
    }

    pub fn text(&self) -> &[u8] {
        &self.source.text
    }

    pub fn line_count(&self) -> u32 {
        self.source.line_count()
    }

    pub fn line(&self, number: u32) -> Span {
        self.source.line(number).unwrap_or_default()
    }

    /// Where a line has moved to: the nearest that has this text, or else the same number.
    pub fn line_like(&self, number: u32, text: &[u8]) -> u32 {
        self.source
            .line_like(number, text)
            .clamp(1, self.line_count())
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.source.line_of(offset)
    }

    /// A line's text. The copies of a long one are shared.
    pub fn copy_of(&self, number: u32) -> Arc<[u8]> {
        self.source.copy_of(self.line(number))
    }

    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// The lines that name its functions, or in a file with none, its other definitions. They are in order.
    pub fn heads(&self) -> &[u32] {
        &self.heads
    }

    fn find_heads(&self) -> Arc<[u32]> {
        let source = self.version(Side::After);
        let declarations = source
            .in_order()
            .iter()
            .map(|&index| source.declaration(index));
        let functions = declarations.filter(|found| found.is_scope());
        let heads: Arc<[u32]> = functions
            .map(|found| self.number_of(Side::After, source.line_of(found.at.start)))
            .collect();
        if !heads.is_empty() {
            return heads;
        }

        let definitions = self
            .blocks
            .all()
            .iter()
            .filter(|block| block.sort <= Sort::Definition);
        definitions.map(|block| block.head).collect()
    }

    /// The column of the name that a line defines.
    pub fn defined_on(&self, number: u32) -> Option<u32> {
        let Origin { source, line, .. } = self.origin(number);
        let line = source.line(line)?;
        let mut columns = self
            .names_near(number, 0)
            .into_iter()
            .map(|name| name.start - self.line(number).start);
        columns.find(|column| source.declared_at(line.start + column).is_some())
    }

    /// The line and the column of what closes or opens the next bracket on a line.
    pub fn partner_from(&self, number: u32, column: u32) -> Option<(u32, u32)> {
        let Origin {
            source, side, line, ..
        } = self.origin(number);
        let line = source.line(line)?;
        let partner = source.partner_from(
            (line.start + column)
                .min(line.end.saturating_sub(1))
                .max(line.start),
        )?;

        let column = partner.saturating_sub(source.line_around(partner).start);
        Some((self.number_of(side, source.line_of(partner)), column))
    }

    /// The names that the cursor can stand on, in a line or the part of it that is near a column.
    pub fn names_near(&self, number: u32, column: u32) -> Vec<Span> {
        let origin = self.origin(number);
        let source = origin.source;
        let line = source.line(origin.line).unwrap_or_default();

        // On an `#include` line, the words of the file's name lead to the file.
        let is_include = source
            .outline()
            .includes
            .iter()
            .any(|include| line.contains(include.at.start));
        // A device's name leads from its node to its driver, and back.
        let has_device = line.len() < NAMES_WITHIN as usize
            && line.of(&source.text).contains_str("compatible = \"");
        let is_name = |word: &Span| {
            source.is_code(word.start)
                && !source
                    .language
                    .is_reserved(word.of(&source.text), source.outline())
        };

        let middle = line.start.saturating_add(column).min(line.end);
        let near = Span {
            start: middle.saturating_sub(NAMES_WITHIN).max(line.start),
            end: middle.saturating_add(NAMES_WITHIN).min(line.end),
        };
        let words = source.identifiers(near);
        let names = words.filter(|word| is_include || has_device || is_name(word));
        names
            .map(|name| moved(name, line, self.line(number)))
            .collect()
    }

    /// The function or class around a line: its qualified name, and the line that names it.
    pub fn enclosing(&self, number: u32) -> Option<(String, u32)> {
        let origin = self.origin(number);
        let line = origin.source.line(origin.line).unwrap_or_default();
        let holds_lines =
            |decl: &Decl| decl.is_scope() || decl.kind.is_type() || decl.kind == Kind::Extension;

        let mut around = Decl::around(origin.source, line.end.saturating_sub(1).max(line.start));
        let found = around.find(|decl| holds_lines(decl) && !decl.name().is_empty())?;
        Some((
            found.qualified(),
            self.number_of(origin.side, origin.source.line_of(found.at.start)),
        ))
    }

    /// Whether the two show the same lines of the same file and revisions.
    pub fn is_same_text(&self, other: &Document) -> bool {
        let is_same = |side: Side| {
            let (own, other) = (self.version(side), other.version(side));
            Arc::ptr_eq(own, other) || own.file == other.file && own.text == other.text
        };
        self.vantage == other.vantage && Side::BOTH.into_iter().all(is_same)
    }

    /// What is worked out on first use is worked out here, and not on the thread that draws.
    fn new(source: Arc<Source>, woven: Option<Arc<Woven>>, vantage: &Vantage) -> Document {
        let mut document = Document {
            source,
            woven,
            blocks: Arc::default(),
            heads: Arc::default(),
            vantage: vantage.clone(),
        };

        document.source.line_count();
        for source in Side::BOTH.map(|side| document.version(side)) {
            source.line_count();
            source.around(0).count();
        }

        document.blocks = match document.woven {
            Some(_) => document.woven_blocks().into(),
            None => document.source.blocks().clone(),
        };
        document.heads = document.find_heads();
        document
    }

    /// The newer side's, and those that the change removes.
    fn woven_blocks(&self) -> Blocks {
        let of_side = |side: Side| {
            let woven = move |block: &Block| Block {
                sort: block.sort,
                head: self.number_of(side, block.head),
                opening: self.number_of(side, block.opening),
                last: self.number_of(side, block.last),
                follows: block.follows.map(|line| self.number_of(side, line)),
            };
            self.version(side).blocks().all().iter().map(woven)
        };

        let is_removed = |block: &Block| {
            [block.head, block.last]
                .iter()
                .all(|&line| self.origin(line).side == Side::Before)
        };
        Blocks::new(
            of_side(Side::After)
                .chain(of_side(Side::Before).filter(is_removed))
                .collect(),
        )
    }
}

/// The part of a span that lies on one line, as a span of a copy of that line.
pub(super) fn moved(span: Span, line: Span, copy: Span) -> Span {
    let offset = |at: u32| copy.start + (at.clamp(line.start, line.end) - line.start);
    Span {
        start: offset(span.start),
        end: offset(span.end),
    }
}

impl Engine {
    /// This engine is the disk's. No other revision needs an index to show a file.
    pub(super) fn document(&self, vantage: &Vantage, side: Side, path: &[u8]) -> Result<Document> {
        let woven = self.past.comparison(vantage, side, path)?.map(Woven::new);
        let source = match &woven {
            Some(woven) => self.plain(woven.text()),
            None if vantage.revision.is_working() => {
                self.resolver(None, &Cancel::default()).read(path)?
            }
            None => self.past.source(&vantage.revision, path)?,
        };

        Ok(Document::new(source, woven.map(Arc::new), vantage))
    }

    /// A text that is no file, such as a commit's message.
    pub(super) fn prose(&self, vantage: &Vantage, text: &str) -> Document {
        Document::new(self.plain(text.into()), None, vantage)
    }

    fn plain(&self, text: Vec<u8>) -> Arc<Source> {
        Source::plain(text, self.corpus.checkout.conventions.clone()).into()
    }

    /// One entry for each of the document's lines.
    pub(super) fn blame(&self, document: &Document) -> Result<Blame> {
        let vantage = &document.vantage;
        let after = || {
            self.past
                .blame(&vantage.revision, document.version(Side::After))
        };
        if !document.is_woven() {
            return after();
        }

        // A file that the change adds or removes has only one side to blame.
        let before = self
            .past
            .blame(vantage.side(Side::Before), document.version(Side::Before));
        let (before, after) = match (before, after()) {
            (Err(_), Err(why)) => return Err(why),
            (before, after) => (before.unwrap_or_default(), after.unwrap_or_default()),
        };

        let blamed = |number: u32| {
            let origin = document.origin(number);
            let blame = if origin.side == Side::Before {
                &before
            } else {
                &after
            };
            blame.get(origin.line as usize - 1).cloned().flatten()
        };
        Ok((1..=document.line_count()).map(blamed).collect())
    }
}
