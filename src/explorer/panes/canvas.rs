//! The strokes that all panes draw with: styled text, rows, lists and frames. It knows no pane's
//! contents.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Clear, Widget};
use tui_input::Input;

use crate::display::{Excerpt, cut_end, cut_start, visible, width, wrap};
use crate::explorer::layout::{Layout, Pane};
use crate::explorer::state::{Cursor, Focus, State};

/// What stands between the parts of a status or a note.
pub const SEPARATOR: &str = " · ";
/// A frame's note is left out unless the title would still have more columns than this.
const LEAST_BESIDE_NOTE: usize = 14;

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub state: &'a State,
    pub layout: Layout,
    /// Where the terminal's own cursor goes.
    pub cursor: Option<Position>,
}

/// A run of styled text. All that goes into one has been made visible.
pub type Spans = Vec<Span<'static>>;

/// What a row has from its left edge on, and what it has at its right edge.
#[derive(Default)]
pub struct Cells {
    pub left: Spans,
    pub right: Spans,
}

impl From<Spans> for Cells {
    fn from(left: Spans) -> Cells {
        let right = Vec::new();
        Cells { left, right }
    }
}

impl Cells {
    pub fn width(&self) -> usize {
        spans_width(&self.left) + spans_width(&self.right)
    }
}

pub fn spans_width(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// The selected row of a list has a marker, so that it shows with no styles at all.
pub fn marker(is_selected: bool) -> &'static str {
    if is_selected { "▸" } else { " " }
}

/// The columns that a pane's title and note can have, between its corners and their blanks.
pub fn title_room(pane: Pane) -> usize {
    usize::from(pane.outer.width).saturating_sub(4)
}

/// The columns that a list's cells can have, between the marker and the blank at the right.
pub fn list_room(pane: Pane) -> usize {
    usize::from(pane.inner.width).saturating_sub(2)
}

/// The items of a list that are on show, each with its index.
pub fn on_show<T>(items: &[T], cursor: Cursor, pane: Pane) -> impl Iterator<Item = (usize, &T)> {
    items.iter().enumerate().skip(cursor.top).take(pane.rows())
}

impl Canvas<'_> {
    pub fn style(&self, name: &str) -> Style {
        self.state.theme.get(name)
    }

    /// Any bytes, made visible, in the style of this name.
    pub fn span(&self, text: impl AsRef<[u8]>, style: &str) -> Span<'static> {
        Span::styled(visible(text.as_ref()), self.style(style))
    }

    /// A line of code with its matches marked.
    pub fn excerpt(&self, excerpt: &Excerpt) -> Spans {
        let mut spans = Vec::new();
        for piece in excerpt.pieces() {
            let style = if piece.is_match { "match" } else { "" };
            spans.push(Span::styled(piece.text, self.style(style)));
        }
        spans
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
    }

    /// Writes a row of an area. Where there is no room for both sides, the left is cut.
    pub fn row(&mut self, area: Rect, row: usize, cells: impl Into<Cells>) {
        if row >= area.height.into() {
            return;
        }
        let Cells { left, right } = cells.into();
        let y = area.y + row as u16;
        let right_width = spans_width(&right).min(area.width.into()) as u16;
        let left_width = area.width - right_width;

        let buffer = &mut *self.buffer;
        buffer.set_line(area.x, y, &Line::from(left), left_width);
        buffer.set_line(area.x + left_width, y, &Line::from(right), right_width);
    }

    /// Lays a style over a row of an area.
    pub fn style_row(&mut self, area: Rect, row: usize, style: Style) {
        if let Some(line) = area.rows().nth(row) {
            self.buffer.set_style(line, style);
        }
    }

    /// Writes the item at an index of a list, where the list's cursor has scrolled it to.
    pub fn list_row(&mut self, list: Focus, cursor: Cursor, index: usize, mut cells: Cells) {
        let area = self.pane(list).inner;
        let row = index - cursor.top;
        let is_selected = index == cursor.row;
        let is_active = is_selected && self.state.view.active() == list;
        let selection = self.style("selection");

        // Reversed colours would make a patchwork of the row.
        if is_active && selection.bg.is_none() {
            for span in cells.left.iter_mut().chain(&mut cells.right) {
                span.style.fg = None;
                span.style = span.style.remove_modifier(Modifier::DIM);
            }
        }

        let marker = self.span(marker(is_selected), "current");
        cells.left.insert(0, marker);
        cells.right.push(Span::raw(" "));
        self.row(area, row, cells);

        if is_active {
            self.style_row(area, row, selection);
        }
    }

    fn pane(&self, which: Focus) -> Pane {
        match which {
            Focus::Choices => self.layout.choices,
            Focus::Results => self.layout.results,
            Focus::Preview => self.layout.preview,
            Focus::Prompt => Pane::default(),
        }
    }

    /// Draws a pane's border, with its title and, if there is room, a note at the right.
    pub fn frame(&mut self, which: Focus, title: &str, note: &str) {
        self.frame_at(self.pane(which), Some(which), title, note);
    }

    /// The same for a pane that may be none of those that take the focus.
    pub fn frame_at(&mut self, pane: Pane, which: Option<Focus>, title: &str, note: &str) {
        if pane.outer.is_empty() {
            return;
        }
        self.border(pane.outer);

        // The border's style must not show through.
        let padded = |text: &str, style: &str| {
            Span::styled(format!(" {text} "), Style::reset().patch(self.style(style)))
        };
        let mut cells = Cells::default();
        let mut room = title_room(pane);

        let note = visible(note.as_bytes());
        if !note.is_empty() && width(&note) + LEAST_BESIDE_NOTE < room {
            cells.right.push(padded(&note, "quiet"));
            // A piece of the border stays between the two.
            room -= spans_width(&cells.right) + 1;
        }

        let is_active = Some(self.state.view.active()) == which;
        let style = if is_active { "focus" } else { "" };
        let title = cut_end(&visible(title.as_bytes()), room);
        cells.left.push(padded(&title, style));

        let between_corners = Rect {
            x: pane.outer.x + 1,
            width: pane.outer.width.saturating_sub(2),
            ..pane.outer
        };
        self.row(between_corners.intersection(pane.outer), 0, cells);
    }

    fn border(&mut self, outer: Rect) {
        let body = self.layout.body;
        let borders = if !self.layout.is_wide {
            Borders::TOP
        } else if outer.bottom() == body.bottom() {
            Borders::ALL
        } else {
            Borders::ALL.difference(Borders::BOTTOM)
        };

        // The top of a lower box is also the bottom of the one above.
        let mut set = ratatui::symbols::border::PLAIN;
        if outer.y > body.y {
            set.top_left = "├";
            set.top_right = "┤";
        }

        Block::new()
            .borders(borders)
            .border_set(set)
            .border_style(self.style("border"))
            .render(outer, self.buffer);
    }

    /// Writes quiet text where a pane has nothing to show. Returns the rows that are left.
    pub fn explain(&mut self, area: Rect, paragraphs: &[String]) -> Rect {
        let indent = "  ";
        let room = usize::from(area.width).saturating_sub(indent.len() + 1);

        let wrapped = |paragraph: &String| wrap(&visible(paragraph.as_bytes()), room);
        let paragraphs = paragraphs.iter().filter(|text| !text.is_empty());
        let mut rest = area;
        for line in paragraphs.flat_map(wrapped).take(area.height.into()) {
            self.row(rest, 0, vec![Span::raw(indent), self.span(line, "quiet")]);
            rest.y += 1;
            rest.height -= 1;
        }
        rest
    }

    /// Draws a line of input after the left cells, scrolled so that its cursor shows. Returns where
    /// that is.
    pub fn input_line(&mut self, area: Rect, mut cells: Cells, input: &Input) -> Option<Position> {
        let room = usize::from(area.width).saturating_sub(cells.width() + 1);
        let before: String = input.value().chars().take(input.cursor()).collect();
        let after: String = input.value().chars().skip(input.cursor()).collect();

        // What follows the cursor keeps a column, if only for its `…`.
        let room_before = room.saturating_sub(usize::from(!after.is_empty()));
        let before = cut_start(&visible(before.as_bytes()), room_before);
        let room_after = room.saturating_sub(width(&before));
        let after = cut_end(&visible(after.as_bytes()), room_after);

        let column = (spans_width(&cells.left) + width(&before)) as u16;
        cells.left.push(Span::raw(before + &after));
        self.row(area, 0, cells);

        if area.is_empty() {
            return None;
        }
        Some(Position::new(area.x + column.min(area.width - 1), area.y))
    }
}
