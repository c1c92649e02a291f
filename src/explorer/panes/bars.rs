//! The prompt and the status above the panes, and the hints and notices below them.

use ratatui::layout::Rect;
use ratatui::text::Span;
use tui_input::Input;

use super::{Canvas, Spans, spans_width, wrap};
use crate::display::{counted, cut_end, cut_start, grouped, visible, width};
use crate::engine::{Freshness, Progress, Provenance};
use crate::explorer::keymap::{Command, Context};
use crate::explorer::state::{Choice, Focus, Overlay, Results, Row, State};

/// Draws a line of input after its label, scrolled so that its cursor shows.
pub fn input_line(
    canvas: &mut Canvas,
    area: Rect,
    label: Span<'static>,
    input: &Input,
    has_cursor: bool,
    right: Spans,
) {
    let room = usize::from(area.width).saturating_sub(label.width() + spans_width(&right) + 1);
    let (before, after): (String, String) = (
        input.value().chars().take(input.cursor()).collect(),
        input.value().chars().skip(input.cursor()).collect(),
    );
    let before = cut_start(
        &visible(before.as_bytes()),
        room.saturating_sub(usize::from(!after.is_empty())),
    );
    let after = cut_end(
        &visible(after.as_bytes()),
        room.saturating_sub(width(&before)),
    );
    if has_cursor && !area.is_empty() {
        canvas.cursor = Some((
            area.x + ((label.width() + width(&before)) as u16).min(area.width - 1),
            area.y,
        ));
    }
    canvas.row(area, 0, vec![label, Span::raw(before + &after)], right);
}

pub fn prompt(canvas: &mut Canvas) {
    let (state, area) = (canvas.state, canvas.layout.prompt);
    let (view, index) = (&state.view, &state.index);
    let freshness = match index.freshness {
        Freshness::Indexing(Progress { done, total }) => {
            format!("indexing {}% · partial", 100 * done / total.max(1))
        }
        Freshness::Checking if state.is_partial() => "indexing · partial".to_owned(),
        Freshness::Checking => "checking".to_owned(),
        Freshness::Fresh => index
            .warning
            .as_ref()
            .map_or("fresh", |warning| warning.state)
            .to_owned(),
    };
    let files = match index.freshness {
        Freshness::Indexing(Progress { done, total }) if total > index.files => {
            format!("{} of {}", grouped(done), counted(total, "file"))
        }
        _ => counted(index.files, "file"),
    };
    // The least useful parts go first where there is no room for all.
    let mut parts = Vec::from_iter(
        [
            Some(state.checkout_name.clone()),
            Some(files),
            state
                .prefer
                .as_ref()
                .map(|folder| format!("prefer {folder}")),
            Some(freshness),
        ]
        .into_iter()
        .flatten(),
    );
    while !parts.is_empty()
        && width(&parts.join(" · ")) + width(view.prompt.value()).max(8) + 6 > area.width.into()
    {
        parts.remove(0);
    }
    let has_focus = view.focus == Focus::Prompt;
    let label = canvas.span(
        if view.finds_files { "file> " } else { "> " },
        if has_focus { "focus" } else { "quiet" },
    );
    let status = canvas.span(
        parts.join(" · "),
        if index.warning.is_some() {
            "warning"
        } else {
            "quiet"
        },
    );
    input_line(
        canvas,
        area,
        label,
        &view.prompt,
        has_focus && state.overlay.is_none(),
        vec![status],
    );
}

/// The commands that matter most here, the most useful first.
fn hinted(state: &State) -> Vec<(Command, &'static str)> {
    use Command::{
        Accept, Back, Callers, Definition, Edit, Expand, Files, Find, Fold, FoldAll, Forward,
        History, Interrupt, Left, NextFile, NextHit, NextPane, Outline, Palette, Quit, References,
        Right, SameName, ShowHidden, Symbols,
    };
    let view = &state.view;
    let edit = (Edit, if state.prints { "print" } else { "edit" });
    let accepts = match view.choices.as_ref().and_then(|choices| choices.selected()) {
        Some(Choice::Query(..)) => "try it",
        Some(Choice::File(_) | Choice::Place { .. }) => "open",
        _ => "matches",
    };
    let accepts_row = match view.matches().and_then(|matches| matches.selected_row()) {
        Some(Row::More { .. } | Row::File { .. } | Row::Section { .. }) => "expand",
        Some(Row::Folder { .. }) => "open",
        _ => "preview",
    };
    let mut hints = match (&state.overlay, view.focus, &view.results) {
        (Some(Overlay::Expansion { has_more: true, .. }), ..) => {
            return vec![(Expand, "next level"), (Quit, "close")];
        }
        (Some(Overlay::Input { .. }), ..) => return Vec::new(),
        (Some(_), ..) => {
            return vec![
                (Command::Down, "down"),
                (Command::Up, "up"),
                (Fold, "page"),
                (Quit, "close"),
            ];
        }
        (_, Focus::Prompt, _) => vec![
            (Accept, accepts),
            edit,
            (NextPane, "pane"),
            (Back, "back"),
            (History, "history"),
            (
                Interrupt,
                if view.prompt.value().is_empty() {
                    "quit"
                } else {
                    "clear"
                },
            ),
        ],
        (_, Focus::Preview, _) => vec![
            (Accept, "follow"),
            (Right, "next name"),
            (References, "refs"),
            edit,
            (Back, "back"),
            (Find, "find"),
            (Callers, "callers"),
            (Left, "previous name"),
            (NextHit, "next hit"),
            (Outline, "outline"),
            (Forward, "forward"),
        ],
        (_, Focus::Results, Results::Tree(_)) => vec![
            (Right, "open"),
            (Left, "close"),
            (Accept, "preview"),
            edit,
            (Back, "back"),
            (FoldAll, "next level"),
            (Find, "find"),
            (References, "refs"),
            (Definition, "definition"),
        ],
        (_, focus, _) => vec![
            (
                Accept,
                if focus == Focus::Choices {
                    accepts
                } else {
                    accepts_row
                },
            ),
            edit,
            (Definition, "def"),
            (References, "refs"),
            (Callers, "callers"),
            (Find, "narrow"),
            (Back, "back"),
            (SameName, "same name"),
            (NextFile, "next file"),
            (Fold, "fold"),
        ],
    };
    if view.matches().is_some_and(|matches| matches.totals.2 > 0)
        || state.sifting.hidden != Provenance::empty()
    {
        hints.insert(1, (ShowHidden, "show hidden"));
    }
    hints.extend([
        (Symbols, "symbols"),
        (Files, "files"),
        (Palette, "commands"),
        (Quit, "quit"),
    ]);
    hints
}

pub fn hints(canvas: &mut Canvas) {
    let (state, area) = (canvas.state, canvas.layout.hints);
    let context = if state.overlay.is_some() {
        Context::Lists
    } else {
        state.view.context()
    };
    let hint = |key: String, label: &str| {
        vec![
            Span::raw(" "),
            canvas.span(key, "key"),
            canvas.span(format!(" {label} "), "quiet"),
        ]
    };
    let help = if state.view.prompt.value().is_empty() {
        Some("?".to_owned())
    } else {
        None
    }
    .or_else(|| state.keymap.hint(Command::Help, context));
    let right = help
        .filter(|_| state.overlay.is_none())
        .map(|key| hint(key, "keys"))
        .unwrap_or_default();
    let mut left = Spans::new();
    for more in hinted(state)
        .into_iter()
        .filter_map(|(command, label)| Some(hint(state.keymap.hint(command, context)?, label)))
    {
        if spans_width(&left) + spans_width(&more) + spans_width(&right) > area.width.into() {
            break;
        }
        left.extend(more);
    }
    canvas.row(area, 0, left, right);
}

/// A notice lies over the last rows of the panes, so that nothing moves when it comes and goes.
pub fn notice(canvas: &mut Canvas) {
    let (state, body) = (canvas.state, canvas.layout.body);
    let notice = state
        .notice
        .as_ref()
        .map(|notice| (&*notice.text, notice.is_warning));
    let waiting = state.jump.as_ref().map(|_| ("looking…", false));
    let Some((text, is_warning)) = notice
        .or(state.view.problem.as_deref().map(|problem| (problem, true)))
        .or(waiting)
        .filter(|(text, _)| !text.is_empty())
    else {
        return;
    };
    let lines = wrap(
        &visible(text.as_bytes()),
        usize::from(body.width).saturating_sub(2),
    );
    let height = (lines.len().min(3) as u16).min(body.height);
    let area = Rect {
        y: body.bottom() - height,
        height,
        ..body
    };
    canvas.clear(area);
    for (row, line) in lines.into_iter().enumerate() {
        canvas.row(
            area,
            row,
            vec![
                Span::raw(" "),
                canvas.span(line, if is_warning { "warning" } else { "label" }),
            ],
            Vec::new(),
        );
    }
}
