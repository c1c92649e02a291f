//! Where each pane goes. Both the update and the drawing ask here, so they agree. Nothing here
//! draws, or changes the state.

use ratatui::layout::{Position, Rect};

use super::state::{Choices, Focus, Matches, Page, Space, State, Viewport, Window, page};
use crate::engine::Document;
use crate::user;

/// From this width on, the lists stand beside the preview.
const WIDE: u16 = 120;
/// Below this height, the list that is out of focus shows only its title.
const ROOM_FOR_TWO_LISTS: u16 = 9;
/// On a lower screen than this, the headings of a list share rows.
const ROOM_FOR_HEADINGS: u16 = 32;
/// A title and one row.
const SMALLEST_PANE: u16 = 2;
/// A title and five symbols.
const LEAST_SYMBOLS: u16 = 6;
/// More rows than any screen has. A count of rows is cut to it before it becomes a height.
pub const TALLEST: usize = 1000;

/// The preview's footer never leaves fewer lines of code than this.
const LEAST_CODE: u16 = 3;
/// Above this height, the preview's footer has a row more.
const TALL_PREVIEW: u16 = 24;

/// The most rows that the lower list gives to what its answer left out.
const MOST_GAP_ROWS: usize = 4;

/// The width of a commit's id, author and date in the gutter.
const BLAME: usize = 29;
/// The width of its id alone.
pub const NARROW_BLAME: usize = 8;
/// From this width of the screen on, the gutter has room for all three.
const ROOM_FOR_BLAME: u16 = 70;

/// What an overlay's box takes of its width, and of its height.
pub const BORDERS: u16 = 2;

/// A pane's place. Its first row is its title.
#[derive(Clone, Copy, Default)]
pub struct Pane {
    pub outer: Rect,
    pub inner: Rect,
}

pub struct Layout {
    pub prompt: Rect,
    /// All that lies between the prompt and the hints.
    pub body: Rect,
    pub hints: Rect,
    pub choices: Pane,
    pub results: Pane,
    /// The rows below the results, which say what they left out.
    pub gaps: Rect,
    pub preview: Pane,
    /// The other window's preview, which is all code.
    pub aside: Pane,
    /// The rows of the preview that show code.
    pub code: Rect,
    /// The rest of them, which tell of the name under the cursor.
    pub footer: Rect,
    /// Panes have boxes around them, and not just a rule above.
    pub is_wide: bool,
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
        let (prompt, rest) = split_rows(state.area, 1);
        let (body, hints) = split_rows(rest, rest.height.saturating_sub(1));

        let (choices, results, previews) = match state.view.stream() {
            _ if is_comparing(state) => (Rect::default(), Rect::default(), body),
            _ if state.view.is_start()
                && state.view.focus != Focus::Preview
                && !state.is_zoomed =>
            {
                divide_start(state, body)
            }
            Some(stream) if !is_wide(state) && !state.is_zoomed => {
                stack_stream(state, stream, body)
            }
            _ => {
                let (lists, preview) = divide_body(state, body);
                let (choices, results) = divide_lists(state, lists);
                (choices, results, preview)
            }
        };
        let (preview, aside) = divide_previews(state, previews);
        let preview = pane(state, preview, body);

        let mut results = pane(state, results, body);
        let list_height = results.inner.height - gaps_height(state, results);
        let (list, gaps) = split_rows(results.inner, list_height);
        results.inner = list;

        let code_height = preview.inner.height - footer_height(state, preview);
        let (code, footer) = split_rows(preview.inner, code_height);

        Layout {
            prompt,
            body,
            hints,
            choices: pane(state, choices, body),
            results,
            gaps,
            preview,
            aside: pane(state, aside, body),
            code,
            footer,
            is_wide: is_wide(state),
        }
    }

    pub fn code_of(&self, window: Window) -> Rect {
        match window {
            Window::Front => self.code,
            Window::Aside => self.aside.inner,
        }
    }

    /// What a window's preview has room to show, if it has a file.
    pub fn viewport<'s>(&self, state: &'s State, window: Window) -> Option<Viewport<'s>> {
        let preview = &state.view_in(window).preview;
        let document = preview.shown().filter(|_| preview.wanted.is_some())?;
        let area = self.code_of(window);

        Some(Viewport {
            preview,
            document,
            room: usize::from(area.width).saturating_sub(gutter_width(state, window, document)),
            height: area.height.into(),
            tab_width: state.settings.tab_width.into(),
            wraps: state.wraps,
        })
    }

    /// The overlay's page, set to the width that it has.
    pub fn page(&self, state: &State) -> Option<Page> {
        page(state, self.body.width.saturating_sub(BORDERS).into())
    }

    /// How many of a page's rows there is no room for.
    pub fn overflow(&self, page: &Page) -> usize {
        let room = self.body.height.saturating_sub(BORDERS);
        page.height().saturating_sub(room.into())
    }

    /// The last rows of the body, or all of it if it has too few.
    pub fn bottom_rows(&self, rows: u16) -> Rect {
        let (_, bottom) = split_rows(self.body, self.body.height.saturating_sub(rows));
        bottom
    }
}

fn is_wide(state: &State) -> bool {
    match state.settings.layout {
        user::Layout::Auto => state.area.width >= WIDE,
        user::Layout::Wide => true,
        user::Layout::Stacked => false,
    }
}

/// What a list's rows are made for. It does not depend on the focus, so that they stay as they are.
pub fn list_space(state: &State) -> Space {
    let width = if is_wide(state) {
        state.area.width / 2
    } else {
        state.area.width
    };
    Space {
        is_cramped: state.area.height < ROOM_FOR_HEADINGS,
        columns: width.into(),
    }
}

/// Whether two previews have the screen to themselves.
fn is_comparing(state: &State) -> bool {
    state.aside.is_some() && state.view.focus == Focus::Preview
}

/// The areas of the preview in front and of the other. The pinned one is always the second.
fn divide_previews(state: &State, area: Rect) -> (Rect, Rect) {
    let Some(pinned) = state.pinned_window().filter(|_| !state.is_zoomed) else {
        return (area, Rect::default());
    };

    let (first, second) = if is_wide(state) && is_comparing(state) {
        split_columns(area, area.width / 2)
    } else {
        split_rows(area, area.height.div_ceil(2))
    };
    match pinned {
        Window::Aside => (first, second),
        Window::Front => (second, first),
    }
}

/// The areas of the lists and of the preview. The one with the focus gets the larger share.
fn divide_body(state: &State, body: Rect) -> (Rect, Rect) {
    let view = &state.view;
    let is_in_preview = view.focus == Focus::Preview;
    let has_lists = view.choices.is_some() || view.has_results();

    if is_in_preview && (state.is_zoomed || !has_lists) {
        return (Rect::default(), body);
    }
    // Side by side, an empty preview keeps its place, so that the lists do not change width.
    let needs_no_preview =
        view.preview.wanted.is_none() && state.aside.is_none() && !is_wide(state);
    if state.is_zoomed || needs_no_preview {
        return (body, Rect::default());
    }

    match (is_wide(state), is_in_preview) {
        (true, true) => split_columns(body, body.width / 5 * 2),
        (true, false) if view.stream().is_some() => split_columns(body, body.width / 5 * 2),
        (true, false) => split_columns(body, body.width / 2),
        (false, true) => split_rows(body, (body.height / 4).max(SMALLEST_PANE)),
        (false, false) if state.aside.is_some() => split_rows(body, body.height * 2 / 5),
        (false, false) => split_rows(body, body.height - body.height / 3),
    }
}

/// The areas of the tree of folders, of a folder's summary and of the preview. The tree keeps its size
/// while its selection moves.
fn divide_start(state: &State, body: Rect) -> (Rect, Rect, Rect) {
    let view = &state.view;
    let is_in_summary = view.focus == Focus::Results;
    let (tree, rest) = match (is_wide(state), is_in_summary) {
        (true, _) => split_columns(body, body.width / 3),
        (false, true) => split_rows(body, SMALLEST_PANE),
        (false, false) => split_rows(body, body.height - body.height * 9 / 20),
    };

    let has_preview = view.preview.wanted.is_some() || state.aside.is_some();
    let summary_height = match view.facts() {
        None => 0,
        Some(_) if !has_preview || !is_wide(state) && !is_in_summary => rest.height,
        Some(_) => rest.height - rest.height / 3,
    };
    let (summary, preview) = split_rows(rest, summary_height);
    (tree, summary, preview)
}

/// The areas of a change, a history or a trace, of the lower list, and of the preview, one above
/// another. It is the code that is read here, so that gets about half.
fn stack_stream(state: &State, stream: &Choices, body: Rect) -> (Rect, Rect, Rect) {
    let filled = 1 + stream.items.len().clamp(2, TALLEST) as u16;
    let (upper, lower) = match state.view.focus {
        Focus::Preview => (SMALLEST_PANE, 0),
        Focus::Results => (SMALLEST_PANE, body.height * 2 / 5),
        _ if stream.is_change() => (body.height / 3, body.height / 5),
        _ => (body.height * 9 / 20, 0),
    };

    let (choices, rest) = split_rows(body, upper.clamp(SMALLEST_PANE, filled));
    let wanted = state
        .view
        .matches()
        .map_or(0, |matches| 1 + matches.rows.len().clamp(1, TALLEST) as u16);
    let is_in_results = state.view.focus == Focus::Results;
    let (results, preview) = split_rows(
        rest,
        if is_in_results {
            lower
        } else {
            lower.min(wanted)
        },
    );
    (choices, results, preview)
}

/// The areas of the upper list and of the lower. The upper gets no more than it can fill.
fn divide_lists(state: &State, lists: Rect) -> (Rect, Rect) {
    let view = &state.view;
    if !view.has_results() {
        return (lists, Rect::default());
    }
    let Some(choices) = &view.choices else {
        return (Rect::default(), lists);
    };

    // An empty list has two rows of advice.
    let filled = 1 + choices.items.len().clamp(2, TALLEST) as u16;
    let out_of_focus = if lists.height < ROOM_FOR_TWO_LISTS || state.is_zoomed {
        1
    } else {
        lists.height / 3
    };

    let is_in_upper = matches!(view.focus, Focus::Prompt | Focus::Choices);
    let offered = if is_in_upper && out_of_focus > 1 {
        // The wanted symbol is among the first few, and its references are what is read.
        (lists.height * 2 / 5).max(LEAST_SYMBOLS)
    } else if is_in_upper {
        let bottom_border = u16::from(is_wide(state));
        lists.height.saturating_sub(out_of_focus + bottom_border)
    } else if is_wide(state) {
        out_of_focus.min(LEAST_SYMBOLS)
    } else {
        out_of_focus.min(SMALLEST_PANE)
    };
    split_rows(lists, filled.min(offered))
}

/// A pane in an area of the body. Only the lowest box has a bottom, for the others have the title
/// of the next.
fn pane(state: &State, outer: Rect, body: Rect) -> Pane {
    let side = u16::from(is_wide(state));
    let bottom = u16::from(is_wide(state) && outer.bottom() == body.bottom());
    let inner = Rect {
        x: outer.x + side,
        y: outer.y + 1,
        width: outer.width.saturating_sub(2 * side),
        height: outer.height.saturating_sub(1 + bottom),
    };
    Pane { outer, inner }
}

/// The list keeps at least half of its rows. An empty one has its gaps in place of its rows.
fn gaps_height(state: &State, results: Pane) -> u16 {
    // Beside a change or the tree of folders, its title says that there are some, until it has the focus.
    let is_aside = (state.view.stream().is_some() || state.view.is_start())
        && state.view.focus != Focus::Results;
    if is_aside || state.view.matches().is_some_and(Matches::has_ended_empty) {
        return 0;
    }
    let most_rows = (results.rows() / 2).min(MOST_GAP_ROWS);
    state.gap_rows(gap_room(results.inner), most_rows).len() as u16
}

/// The columns that a gap's text has, after a blank.
pub fn gap_room(area: Rect) -> usize {
    usize::from(area.width).saturating_sub(1)
}

fn footer_height(state: &State, preview: Pane) -> u16 {
    if state.view.focus != Focus::Preview {
        return 0;
    }
    let height = preview.inner.height;
    let wanted = if height > TALL_PREVIEW { 3 } else { 2 };
    height.saturating_sub(LEAST_CODE).min(wanted)
}

/// An area's first rows, and the rest.
fn split_rows(area: Rect, rows: u16) -> (Rect, Rect) {
    let height = rows.min(area.height);
    let rest = Rect {
        y: area.y + height,
        height: area.height - height,
        ..area
    };
    (Rect { height, ..area }, rest)
}

/// An area's first columns, and the rest.
fn split_columns(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = columns.min(area.width);
    let rest = Rect {
        x: area.x + width,
        width: area.width - width,
        ..area
    };
    (Rect { width, ..area }, rest)
}

pub fn blame_width(state: &State, window: Window) -> usize {
    let view = state.view_in(window);
    let is_prose = view.preview.shown().is_some_and(Document::is_prose);
    if !view.shows_blame || is_prose {
        0
    } else if state.area.width >= ROOM_FOR_BLAME {
        BLAME
    } else {
        NARROW_BLAME
    }
}

/// The width of the last line's number.
pub fn number_width(document: &Document) -> usize {
    document.line_count().to_string().len()
}

/// The columns before the code: the cursor's marker, blame, the line's number and the margin.
pub fn gutter_width(state: &State, window: Window, document: &Document) -> usize {
    1 + blame_width(state, window) + number_width(document) + margin_width(document)
}

/// A diff sets its signs apart from the code. Any other file has them in the one blank that it has.
pub fn margin_width(document: &Document) -> usize {
    if document.is_woven() { 3 } else { 1 }
}

/// How far the overlay's text can scroll.
pub fn overlay_overflow(state: &State) -> usize {
    let layout = Layout::of(state);
    layout.page(state).map_or(0, |page| layout.overflow(&page))
}
