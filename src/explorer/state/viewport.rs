//! Which part of which line each row of a preview shows, once lines are folded, wrapped, scrolled
//! sideways or pinned above the rest. The update and the drawing both ask here, so they agree.
//!
//! No answer costs more for a longer file or a longer line.

use super::{Direction, Preview};
use crate::display::glyphs;
use crate::engine::{Block, Document, Sort, Span};

/// How many bytes of a line are ever measured before what is shown of it, or from there on.
const REACH: u32 = 2000;
/// How many rows stay in view beyond the cursor's.
const MARGIN: usize = 2;
/// The pinned heads take at most one row in so many.
const PINNED_SHARE: usize = 3;
/// Where they may take this many, a rule sets them apart.
const ROOM_FOR_RULE: usize = 5;
/// How much further than its first the later rows of a wrapped line are indented.
const WRAP_INDENT: usize = 2;

/// How far lines are scrolled sideways: first by bytes, which takes no measuring, and then by columns.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Shift {
    bytes: u32,
    columns: usize,
    /// It shows a part of the cursor's own line, and ends when the cursor leaves that.
    pub is_of_line: bool,
}

/// One row of code.
#[derive(Clone, Copy)]
pub struct Strip {
    pub line: u32,
    /// What it can show, as a span of the document.
    pub text: Span,
    /// How many columns of that are scrolled off.
    pub skipped: usize,
    /// The columns before a row that goes on from the one above. Any other has none.
    pub indent: usize,
    /// It is the last row of a wrapped line that has more.
    pub is_cut: bool,
}

/// What stands over the first rows.
#[derive(Default)]
pub struct Pinned {
    /// The outermost first.
    pub heads: Vec<Strip>,
    pub has_rule: bool,
}

pub struct Viewport<'a> {
    pub preview: &'a Preview,
    pub document: &'a Document,
    /// The columns beside the gutter.
    pub room: usize,
    pub height: usize,
    pub tab_width: usize,
    pub wraps: bool,
}

impl Shift {
    #[must_use]
    pub fn moved(self, by: isize) -> Shift {
        let total = (self.bytes as usize + self.columns).saturating_add_signed(by);
        let columns = total.min(REACH as usize);
        Shift {
            bytes: (total - columns) as u32,
            columns,
            is_of_line: false,
        }
    }

    /// For wrapped lines: the one that brings an offset of the cursor's line into view.
    pub fn showing(offset: u32) -> Shift {
        Shift {
            bytes: offset,
            columns: 0,
            is_of_line: true,
        }
    }

    pub fn is_none(self) -> bool {
        self.bytes == 0 && self.columns == 0
    }
}

impl Strip {
    pub fn is_continued(self) -> bool {
        self.indent > 0
    }
}

impl Pinned {
    pub fn rows(&self) -> usize {
        self.heads.len() + usize::from(self.has_rule)
    }
}

impl Viewport<'_> {
    /// The rows from the top of the pane on, those under the pinned heads too.
    pub fn strips(&self) -> Vec<Strip> {
        let shift = self.shift();
        let mut strips = Vec::new();
        let mut line = self.preview.top_line().min(self.document.line_count());

        while strips.len() < self.height {
            if self.wraps {
                strips.extend(self.wrapped(line));
            } else {
                strips.push(self.cut(line, shift));
            }

            let next = self.preview.line_from(line, 1);
            if std::mem::replace(&mut line, next) == next {
                break;
            }
        }
        strips.truncate(self.height);
        strips
    }

    /// How many lines are on show and not covered.
    pub fn lines_in_sight(&self) -> usize {
        let strips = self.strips();
        let uncovered = strips.iter().skip(self.pinned(&strips).rows());
        uncovered.filter(|strip| !strip.is_continued()).count() + self.height - strips.len()
    }

    /// The user's own, or else what shows the cursor with a quarter of the room after it.
    pub fn shift(&self) -> Shift {
        let to_cursor = || Some(self.shift_to(self.preview.cursor_span()?));
        self.preview.shift.or_else(to_cursor).unwrap_or_default()
    }

    fn shift_to(&self, span: Span) -> Shift {
        let line = self.document.line(self.preview.line());
        let bytes = (span.start - line.start).saturating_sub(REACH);
        let end = self.width_of(Span {
            start: line.start + bytes,
            end: span.end.min(span.start + REACH),
        });

        let columns = if end < self.room {
            0
        } else {
            end + self.room / 4 - self.room
        };
        Shift {
            bytes,
            columns,
            is_of_line: false,
        }
    }

    /// What shows the end of the cursor's line, though that may be a comment with no name to stand on.
    pub fn shift_to_end(&self) -> Shift {
        let line = self.document.line(self.preview.line());
        if self.wraps {
            return Shift::showing(line.len() as u32);
        }
        Shift {
            is_of_line: true,
            ..self.shift_to(Span {
                start: line.end,
                ..line
            })
        }
    }

    /// For a wrapped line that is taller than the pane: what shows half a pane more of it that way.
    pub fn shift_through(&self, direction: Direction) -> Option<Shift> {
        let whole = self.document.line(self.preview.line());
        let strips = self.wrapped(self.preview.line());
        let shown = Span {
            start: strips.first()?.text.start,
            end: strips.last()?.text.end,
        };

        let half = shown.len() as u32 / 2;
        let last_shown = match direction {
            Direction::Forward => (shown.end < whole.end).then_some(shown.end + half),
            Direction::Backward => (shown.start > whole.start).then_some(shown.start + half),
        };
        Some(Shift::showing(last_shown? - whole.start))
    }

    fn width_of(&self, span: Span) -> usize {
        let glyphs = glyphs(span.of(self.document.text()), self.tab_width);
        glyphs.map(|(.., width)| width).sum()
    }

    fn indent_of(&self, line: u32) -> Span {
        let near = self.cut(line, Shift::default()).text;
        let code = near.of(self.document.text()).trim_ascii_start();
        Span {
            end: near.end - code.len() as u32,
            ..near
        }
    }

    /// A pinned head, which gives up its indentation sooner than its end.
    fn head(&self, line: u32) -> Strip {
        let strip = self.cut(line, Shift::default());
        let excess = (self.width_of(strip.text) + 1).saturating_sub(self.room);
        Strip {
            skipped: excess.min(self.width_of(self.indent_of(line))),
            ..strip
        }
    }

    /// A line on one row.
    pub fn cut(&self, line: u32, shift: Shift) -> Strip {
        let whole = self.document.line(line);
        let start = whole.start.saturating_add(shift.bytes).min(whole.end);
        Strip {
            line,
            text: Span {
                start,
                end: whole.end.min(start + 2 * REACH),
            },
            skipped: shift.columns,
            indent: 0,
            is_cut: false,
        }
    }

    /// A line on as many rows as it needs. Of one that is taller than the pane, only those round the
    /// cursor.
    fn wrapped(&self, line: u32) -> Vec<Strip> {
        let whole = self.document.line(line);
        let cursor = match self.preview.shift {
            _ if line != self.preview.line() => whole.start,
            Some(shift) if shift.is_of_line => whole
                .start
                .saturating_add(shift.bytes)
                .min(whole.end.saturating_sub(1))
                .max(whole.start),
            _ => self
                .preview
                .cursor_span()
                .map_or(whole.start, |cursor| cursor.start),
        };

        // Rows are counted from a fixed offset, so that they stay as they are while the cursor moves.
        let mut start =
            whole.start + (cursor - whole.start).saturating_sub(REACH) / (2 * REACH) * (2 * REACH);
        let most = (self.height - self.most_pinned()).max(1);
        let hanging = self.width_of(self.indent_of(line)).min(self.room / 2) + WRAP_INDENT;
        let mut strips: Vec<Strip> = Vec::new();

        while strips.is_empty() || start < whole.end && (strips.len() < most || start <= cursor) {
            let indent = if start > whole.start { hanging } else { 0 };
            let room = self.room.saturating_sub(indent + 1);
            let end = self.row_end(
                Span {
                    start,
                    end: whole.end.min(start + REACH),
                },
                room,
            );

            strips.push(Strip {
                line,
                text: Span { start, end },
                skipped: 0,
                indent,
                is_cut: false,
            });
            start = end;
        }

        if let Some(last) = strips.last_mut() {
            last.is_cut = start < whole.end;
        }
        strips.split_off(strips.len().saturating_sub(most))
    }

    /// Where a row of some text ends: after a blank, unless that wastes half of it.
    fn row_end(&self, span: Span, room: usize) -> u32 {
        let text = span.of(self.document.text());
        let mut used = 0;
        let mut after_blank = None;

        for (offset, glyph, width) in glyphs(text.trim_ascii_end(), self.tab_width) {
            used += width;
            if used >= room && offset > 0 {
                return span.start + after_blank.unwrap_or(offset) as u32;
            }
            if glyph == " " && used > room / 2 {
                after_blank = Some(offset + 1);
            }
        }
        span.end
    }

    /// The offset in its line of what a row shows in a column.
    pub fn column_at(&self, strip: Strip, column: usize) -> u32 {
        let wanted = strip.skipped + column.saturating_sub(strip.indent);

        let mut end = 0;
        let mut glyphs = glyphs(strip.text.of(self.document.text()), self.tab_width);
        let found = glyphs.find(|(.., width)| {
            end += width;
            end > wanted
        });
        let offset = found.map_or(strip.text.end, |(offset, ..)| {
            strip.text.start + offset as u32
        });
        offset - self.document.line(strip.line).start
    }

    /// Whether a row goes on past the right edge.
    pub fn overflows(&self, strip: Strip) -> bool {
        let is_cut_short = strip.text.end < self.document.line(strip.line).end;
        is_cut_short || self.width_of(strip.text) >= strip.skipped + self.room
    }

    fn height_of(&self, line: u32) -> usize {
        if self.wraps {
            self.wrapped(line).len()
        } else {
            1
        }
    }

    /// The highest line that leaves no more than so many rows above another.
    pub fn line_above(&self, mut line: u32, mut rows: usize) -> u32 {
        loop {
            let above = self.preview.line_from(line, -1);
            let Some(left) = rows
                .checked_sub(self.height_of(above))
                .filter(|_| above != line)
            else {
                return line;
            };
            (line, rows) = (above, left);
        }
    }

    fn margin(&self) -> usize {
        MARGIN.min(self.height.saturating_sub(1) / 3)
    }

    /// The first line on show, once the code has scrolled as little as shows the cursor and its margins.
    pub fn settled_top(&self) -> u32 {
        let line = self.preview.line();
        let pinned = self.rows_for(self.enclosing().len());
        let above_cursor = self
            .height
            .saturating_sub(self.height_of(line) + self.margin());

        let last = self.preview.folds.shown_for(self.document.line_count());
        let fills_pane = self.line_above(last, self.height.saturating_sub(self.height_of(last)));

        let top = self.preview.folds.shown_for(self.preview.top_line());
        top.min(self.line_above(line, pinned.max(self.margin())))
            .max(self.line_above(line, above_cursor))
            .min(fills_pane)
    }

    /// The blocks that the cursor is in, the innermost first. An `else` says little without its `if`.
    fn enclosing(&self) -> Vec<Block> {
        let line = self.preview.line();
        let around = self
            .document
            .blocks()
            .around(line)
            .filter(|block| block.head < line && block.sort != Sort::Prose);
        let with_first = |&block: &Block| {
            std::iter::once(block).chain(block.follows.map(|head| Block { head, ..block }))
        };
        around.flat_map(with_first).collect()
    }

    fn most_pinned(&self) -> usize {
        self.height / PINNED_SHARE
    }

    /// The rows that so many heads get, with their rule.
    fn rows_for(&self, heads: usize) -> usize {
        let rule = usize::from(heads > 0 && self.most_pinned() >= ROOM_FOR_RULE);
        (heads + rule).min(self.most_pinned())
    }

    /// The heads of what the cursor is in, where they have scrolled off. If they are too many, the
    /// function's stays, and then the innermost.
    pub fn pinned(&self, strips: &[Strip]) -> Pinned {
        let above_cursor = strips
            .iter()
            .take_while(|strip| strip.line < self.preview.line())
            .count();
        let mut enclosing = self.enclosing();
        let is_hidden = |block: &Block, covered: usize| {
            strips
                .get(covered)
                .is_some_and(|first| block.head < first.line + u32::from(first.is_continued()))
        };

        // Pinning a head covers a row, which may be another's.
        let mut covered = 0;
        loop {
            let hidden = enclosing
                .iter()
                .filter(|block| is_hidden(block, covered))
                .count();
            let needed = self.rows_for(hidden).min(above_cursor);
            if needed <= covered {
                break;
            }
            covered = needed;
        }

        let has_rule = covered > 1 && self.most_pinned() >= ROOM_FOR_RULE;
        enclosing.retain(|block| is_hidden(block, covered));
        enclosing.sort_by_key(|block| block.sort != Sort::Function);
        enclosing.truncate(covered - usize::from(has_rule));
        enclosing.sort_by_key(|block| block.head);

        let heads = enclosing.iter().map(|block| self.head(block.head));
        Pinned {
            heads: heads.collect(),
            has_rule,
        }
    }
}
