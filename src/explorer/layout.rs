//! Where each pane goes. Both the update and the drawing ask here, so they agree.

use ratatui::layout::{Position, Rect};

use super::state::{Focus, Results, State, page};
use crate::engine::Document;
use crate::user;

/// From this width on, the lists stand beside the preview.
const WIDE: u16 = 120;

/// A pane's place. Its first row is its title.
#[derive(Clone, Copy, Default)]
pub struct Pane {
    pub outer: Rect,
    pub inner: Rect,
}

#[derive(Default)]
pub struct Layout {
    pub prompt: Rect,
    pub body: Rect,
    pub hints: Rect,
    pub choices: Pane,
    pub results: Pane,
    pub preview: Pane,
    /// Panes have boxes around them, and not just a rule above.
    pub is_wide: bool,
}

fn split(area: Rect, top: u16) -> (Rect, Rect) {
    let top = top.min(area.height);
    (
        Rect {
            height: top,
            ..area
        },
        Rect {
            y: area.y + top,
            height: area.height - top,
            ..area
        },
    )
}

impl Pane {
    pub fn rows(self) -> usize {
        self.inner.height.into()
    }

    pub fn row_at(self, position: Position) -> Option<usize> {
        self.inner
            .contains(position)
            .then(|| usize::from(position.y - self.inner.y))
    }
}

impl Layout {
    pub fn of(state: &State) -> Layout {
        let (view, area) = (&state.view, state.area);
        let (prompt, rest) = split(area, 1);
        let (body, hints) = split(rest, rest.height.saturating_sub(1));
        let is_wide = match state.settings.layout {
            user::Layout::Auto => area.width >= WIDE,
            chosen => chosen == user::Layout::Wide,
        };
        let (has_choices, has_results) = (
            view.choices.is_some(),
            !matches!(view.results, Results::None),
        );
        let is_on_choices =
            has_choices && (matches!(view.focus, Focus::Prompt | Focus::Choices) || !has_results);
        let (lists, preview) = match () {
            () if view.focus == Focus::Preview
                && (state.is_zoomed || !has_choices && !has_results) =>
            {
                (Rect::default(), body)
            }
            () if state.is_zoomed || view.preview.wanted.is_none() && !is_wide => {
                (body, Rect::default())
            }
            () if is_wide => {
                let left = if view.focus == Focus::Preview {
                    body.width / 5 * 2
                } else {
                    body.width / 2
                };
                (
                    Rect {
                        width: left,
                        ..body
                    },
                    Rect {
                        x: body.x + left,
                        width: body.width - left,
                        ..body
                    },
                )
            }
            () if view.focus == Focus::Preview => split(body, (body.height / 4).max(2)),
            () => split(body, body.height - body.height * 2 / 5),
        };
        // The list in focus gets the room, but no more than it can fill.
        let wanted = view
            .choices
            .as_ref()
            .map_or(0, |choices| choices.items.len().clamp(2, 1000) as u16 + 1);
        let other = if lists.height < 9 || state.is_zoomed {
            1
        } else {
            lists.height / 3
        };
        let (choices, results) = match () {
            () if !has_results => (lists, Rect::default()),
            () if !has_choices => (Rect::default(), lists),
            () if is_on_choices => split(
                lists,
                wanted.min(lists.height.saturating_sub(other + u16::from(is_wide))),
            ),
            () => split(
                lists,
                wanted.min(if is_wide { other } else { other.min(2) }),
            ),
        };
        let pane = |outer: Rect| {
            let (side, has_bottom) = (
                u16::from(is_wide),
                is_wide && outer.bottom() == body.bottom(),
            );
            let inner = Rect {
                x: outer.x + side,
                y: outer.y + 1,
                width: outer.width.saturating_sub(2 * side),
                height: outer.height.saturating_sub(1 + u16::from(has_bottom)),
            };
            Pane { outer, inner }
        };
        Layout {
            prompt,
            body,
            hints,
            choices: pane(choices),
            results: pane(results),
            preview: pane(preview),
            is_wide,
        }
    }

    /// The rows of the preview that show code. With the cursor in it, its last rows tell of the name under the cursor.
    pub fn code(&self, state: &State) -> Rect {
        let footer = if state.view.focus != Focus::Preview {
            0
        } else {
            self.preview
                .inner
                .height
                .saturating_sub(3)
                .min(if self.preview.inner.height > 24 { 3 } else { 2 })
        };
        split(self.preview.inner, self.preview.inner.height - footer).0
    }
}

/// The width of a commit's id, author and date in the gutter.
const BLAME: usize = 29;
pub const NARROW_BLAME: usize = 8;

pub fn blame_width(state: &State) -> usize {
    match state.shows_blame {
        true if state.area.width >= 70 => BLAME,
        true => NARROW_BLAME,
        false => 0,
    }
}

/// The columns before the code.
pub fn gutter_width(state: &State, document: &Document) -> usize {
    1 + blame_width(state) + document.line_count().to_string().len() + 1
}

/// How many rows of text an overlay has no room for.
pub fn overflow(rows: usize, body: Rect) -> usize {
    rows.saturating_sub(usize::from(body.height).saturating_sub(2))
}

/// How far the overlay's text can scroll.
pub fn overlay_overflow(state: &State) -> usize {
    let body = Layout::of(state).body;
    page(state, usize::from(body.width).saturating_sub(2)).map_or(0, |(_, rows, columns, _)| {
        overflow(rows.len().div_ceil(columns), body)
    })
}
