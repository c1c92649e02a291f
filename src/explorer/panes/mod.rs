//! Draws the state. Nothing here changes it.

mod bars;
mod choices;
mod matches;
mod overlays;
mod preview;
mod tree;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Clear, Widget};

use super::layout::{Layout, Pane};
use super::state::{Focus, Results, State};
use crate::display::{Excerpt, cut_end, fit, visible, width, wrap};

pub fn draw(frame: &mut Frame, state: &State) {
    // The terminal can change size between the update and the frame.
    if frame.area() != state.area {
        return;
    }
    let mut canvas = Canvas {
        buffer: frame.buffer_mut(),
        state,
        layout: Layout::of(state),
        cursor: None,
    };
    bars::prompt(&mut canvas);
    if let Some(choices) = &state.view.choices {
        choices::draw(&mut canvas, choices);
    }
    match &state.view.results {
        Results::Matches(matches) => matches::draw(&mut canvas, matches),
        Results::Tree(tree) => tree::draw(&mut canvas, tree),
        Results::None => {}
    }
    preview::draw(&mut canvas);
    bars::hints(&mut canvas);
    overlays::draw(&mut canvas);
    bars::notice(&mut canvas);
    if let Some(position) = canvas.cursor {
        frame.set_cursor_position(position);
    }
}

struct Canvas<'a> {
    buffer: &'a mut Buffer,
    state: &'a State,
    layout: Layout,
    /// Where the terminal's own cursor goes.
    cursor: Option<(u16, u16)>,
}

/// A row of styled text. All that goes into one has been made visible.
type Spans = Vec<Span<'static>>;

fn spans_width(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

impl Canvas<'_> {
    fn style(&self, name: &str) -> Style {
        self.state.theme.get(name)
    }

    fn span(&self, text: impl AsRef<[u8]>, style: &str) -> Span<'static> {
        Span::styled(visible(text.as_ref()), self.style(style))
    }

    fn excerpt(&self, excerpt: &Excerpt) -> Spans {
        excerpt
            .pieces()
            .into_iter()
            .map(|piece| {
                Span::styled(
                    piece.text,
                    if piece.is_match {
                        self.style("match")
                    } else {
                        Style::new()
                    },
                )
            })
            .collect()
    }

    /// Writes a row of an area: some spans from the left, and some at the right edge.
    fn row(&mut self, area: Rect, row: usize, left: Spans, right: Spans) {
        if row >= area.height.into() {
            return;
        }
        let (y, right_width) = (
            area.y + row as u16,
            spans_width(&right).min(area.width.into()) as u16,
        );
        self.buffer
            .set_line(area.x, y, &Line::from(left), area.width - right_width);
        self.buffer.set_line(
            area.right() - right_width,
            y,
            &Line::from(right),
            right_width,
        );
    }

    /// Writes a row of a list. The selected one has a marker, so that it shows with no styles at all.
    fn list_row(
        &mut self,
        pane: Focus,
        area: Rect,
        row: usize,
        is_selected: bool,
        mut left: Spans,
        mut right: Spans,
    ) {
        let is_active = is_selected && self.state.view.active() == pane;
        let selection = self.style("selection");
        // Reversed colours would make a patchwork of the row.
        if is_active && selection.bg.is_none() {
            left.iter_mut().chain(&mut right).for_each(|span| {
                span.style = Style {
                    fg: None,
                    ..span.style
                }
                .remove_modifier(ratatui::style::Modifier::DIM)
            });
        }
        left.insert(0, self.span(if is_selected { "▸" } else { " " }, "current"));
        right.push(Span::raw(" "));
        self.row(area, row, left, right);
        if is_active && row < area.height.into() {
            self.buffer.set_style(
                Rect {
                    y: area.y + row as u16,
                    height: 1,
                    ..area
                },
                selection,
            );
        }
    }

    /// Draws a pane's border, with its title and, if there is room, a note at the right.
    fn frame(&mut self, pane: Pane, has_focus: bool, title: &str, note: &str) {
        let (outer, layout) = (pane.outer, &self.layout);
        if outer.is_empty() {
            return;
        }
        let is_last = outer.bottom() == layout.body.bottom();
        let borders = if layout.is_wide {
            Borders::ALL.difference(if is_last {
                Borders::NONE
            } else {
                Borders::BOTTOM
            })
        } else {
            Borders::TOP
        };
        let mut set = ratatui::symbols::border::PLAIN;
        if outer.y > layout.body.y {
            (set.top_left, set.top_right) = ("├", "┤");
        }
        Block::new()
            .borders(borders)
            .border_set(set)
            .border_style(self.style("border"))
            .render(outer, self.buffer);
        let line = Rect {
            x: outer.x + 1,
            width: outer.width.saturating_sub(2),
            height: 1,
            ..outer
        }
        .intersection(outer);
        let room = usize::from(line.width).saturating_sub(2);
        let note = Some(visible(note.as_bytes()))
            .filter(|note| !note.is_empty() && width(note) + 14 < room);
        let title = cut_end(
            &visible(title.as_bytes()),
            room.saturating_sub(note.as_ref().map_or(0, |note| width(note) + 3)),
        );
        let plain = |text: String, style: Style| {
            Span::styled(format!(" {text} "), Style::reset().patch(style))
        };
        let right = note.map(|note| plain(note, self.style("quiet")));
        self.row(
            line,
            0,
            vec![plain(
                title,
                if has_focus {
                    self.style("focus")
                } else {
                    Style::new()
                },
            )],
            Vec::from_iter(right),
        );
    }

    /// Writes lines of quiet text where a list has nothing to show.
    fn explain(&mut self, area: Rect, lines: &[String]) {
        let wrapped = lines.iter().flat_map(|line| {
            wrap(
                &visible(line.as_bytes()),
                usize::from(area.width).saturating_sub(3),
            )
        });
        for (row, line) in wrapped.enumerate() {
            self.row(
                area,
                row,
                vec![Span::raw("  "), self.span(line, "quiet")],
                Vec::new(),
            );
        }
    }

    fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
    }
}
