//! Draws the prompt and the status above the panes, and gaps and notices at their foot.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::canvas::{Canvas, Cells, SEPARATOR, spans_width};
use crate::display::{counted, cut_middle, grouped, past, visible, width, wrap};
use crate::engine::{Freshness, Progress};
use crate::explorer::layout::gap_room;
use crate::explorer::state::{Finds, Focus, State};

/// The room that the status leaves for typing, even while the prompt is empty.
const LEAST_TYPING_ROOM: usize = 8;
/// The room that it leaves for the prompt's label, and a gap.
const LABEL_ROOM: usize = 6;
const INVITATION: &str = "type a name, a path or \"text\"";
const MOST_NOTICE_ROWS: usize = 4;

pub fn prompt(canvas: &mut Canvas) {
    let state = canvas.state;
    let area = canvas.layout.prompt;
    let has_focus = state.view.focus == Focus::Prompt;

    let label = match state.view.finds {
        Finds::Anything => "> ",
        Finds::Files => "file> ",
        Finds::Change => "change> ",
    };
    let label = match &state.view.within[..] {
        [] => label.to_owned(),
        folder => format!(
            "in {}/ {label}",
            cut_middle(&visible(folder), usize::from(area.width) / 3)
        ),
    };
    let label_style = if has_focus { "focus" } else { "quiet" };
    let status_style = match state.index.warning {
        Some(_) => "warning",
        None => "quiet",
    };
    // Whatever else gives way, the revision does not.
    let revision =
        past::revision(&state.view.vantage().revision).map(|revision| format!(" {revision} "));
    let taken = revision
        .as_deref()
        .map_or(0, |revision| width(revision) + 1)
        + width(&label).saturating_sub(LABEL_ROOM);
    let mut cells = Cells {
        left: vec![canvas.span(label, label_style)],
        right: vec![canvas.span(
            status(state, usize::from(area.width).saturating_sub(taken)),
            status_style,
        )],
    };
    if let Some(revision) = revision {
        cells
            .right
            .extend([Span::raw(" "), canvas.span(revision, "revision")]);
    }

    let right_width = spans_width(&cells.right);
    let cursor = canvas.input_line(area, cells, &state.view.prompt);
    if has_focus && state.overlay.is_none() {
        canvas.cursor = cursor;
    }

    if let Some(cursor) = cursor
        .filter(|_| has_focus && state.view.is_start() && state.view.prompt.value().is_empty())
        && usize::from(cursor.x) + INVITATION.len()
            < usize::from(area.width).saturating_sub(right_width)
    {
        let after_cursor = Rect {
            x: cursor.x,
            width: INVITATION.len() as u16,
            ..area
        };
        canvas.row(after_cursor, 0, vec![canvas.span(INVITATION, "quiet")]);
    }
}

/// `linux · 81,204 files · fresh`, or as much of its end as fits beside the prompt.
fn status(state: &State, columns: usize) -> String {
    let mut parts = vec![state.checkout_name.clone()];
    parts.extend(
        state
            .view
            .vantage()
            .revision
            .is_working()
            .then(|| file_count(state)),
    );
    parts.extend(
        state
            .index
            .build_files
            .iter()
            .map(|file| visible(file).to_string()),
    );
    if let Some(folder) = &state.prefer {
        parts.push(format!("prefer {folder}"));
    }
    if state.is_zoomed {
        parts.push("zoomed".to_owned());
    }
    parts.push(freshness(state));

    let typing_room = width(state.view.prompt.value()).max(LEAST_TYPING_ROOM);
    let room = columns.saturating_sub(LABEL_ROOM + typing_room);
    (0..parts.len())
        .map(|first| parts[first..].join(SEPARATOR))
        .find(|status| width(status) <= room)
        .unwrap_or_default()
}

fn file_count(state: &State) -> String {
    match state.index.freshness {
        Freshness::Indexing(Progress { done, total }) if total > state.index.files => {
            format!("{} of {}", grouped(done), counted(total, "file"))
        }
        _ => counted(state.index.files, "file"),
    }
}

fn freshness(state: &State) -> String {
    match (&state.index.freshness, &state.index.warning) {
        (Freshness::Indexing(Progress { done, total }), _) => {
            format!("indexing {}% · partial", 100 * done / total.max(&1))
        }
        (Freshness::Checking, _) if state.is_partial() => "indexing · partial".to_owned(),
        (Freshness::Checking, _) => "checking".to_owned(),
        (Freshness::Fresh, warning) => {
            let state = warning.as_ref().and_then(|warning| warning.state);
            state.unwrap_or("fresh").to_owned()
        }
    }
}

/// What the lower list's answer left out, as far as an area has room.
pub fn gaps(canvas: &mut Canvas, area: Rect) {
    let lines = canvas.state.gap_rows(gap_room(area), area.height.into());
    for (row, line) in lines.into_iter().enumerate() {
        let spans = vec![Span::raw(" "), canvas.span(line, "warning")];
        canvas.row(area, row, spans);
    }
}

/// A notice lies over the last rows of the panes, so that nothing moves when it comes and goes.
pub fn notice(canvas: &mut Canvas) {
    let state = canvas.state;
    let (text, style) = match (&state.notice, &state.view.problem) {
        (Some(notice), _) if notice.is_warning => (notice.text.as_str(), "warning"),
        (Some(notice), _) => (notice.text.as_str(), "label"),
        (None, Some(problem)) => (problem.as_str(), "warning"),
        (None, None) if state.jump.is_some() => ("looking…", "label"),
        (None, None) => return,
    };
    if text.is_empty() {
        return;
    }

    let room = usize::from(canvas.layout.body.width).saturating_sub(2);
    let lines = wrap(&visible(text.as_bytes()), room);
    let height = lines.len().min(MOST_NOTICE_ROWS) as u16;
    let area = canvas.layout.bottom_rows(height);

    canvas.clear(area);
    for (row, line) in lines.into_iter().enumerate() {
        canvas.row(area, row, vec![Span::raw(" "), canvas.span(line, style)]);
    }
}
