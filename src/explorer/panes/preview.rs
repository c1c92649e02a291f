//! Draws the file on show: its title, its lines, and what the name under the cursor is. How one
//! line looks is left to `code`.

use ratatui::style::Style;
use ratatui::text::Span;

use super::canvas::{Canvas, SEPARATOR, title_room};
use super::code::Painter;
use crate::display::{ListedPath, cut_end, cut_start, grouped, past, visible, width, wrap};
use crate::engine::{Document, Occurrence};
use crate::explorer::state::{Choice, Focus, State, View, Viewport, Window};

/// The title names the function only if this many columns are left beside the file's name.
const ROOM_FOR_FUNCTION: usize = 17;
/// Of those, what the function's name cannot have: ` › `, and a sign of the folders.
const AROUND_FUNCTION: usize = 7;
/// What a note takes of the title's row, besides its own text.
const AROUND_NOTE: usize = 3;

/// What the foot of the preview says.
#[derive(Default)]
struct Footer<'a> {
    title: String,
    text: &'a str,
}

pub fn draw(canvas: &mut Canvas, window: Window) {
    let state = canvas.state;
    let view = state.view_in(window);
    let (pane, which) = match window {
        Window::Front => (canvas.layout.preview, Some(Focus::Preview)),
        Window::Aside => (canvas.layout.aside, None),
    };

    let Some(viewport) = canvas.layout.viewport(state, window) else {
        canvas.frame_at(pane, which, "Preview", "");
        let why = match view.selected_choice() {
            Some(Choice::Frame(located)) if located.file.is_none() => vec![
                "This frame is not in the checkout.".to_owned(),
                located.frame.text.clone(),
            ],
            _ => Vec::from_iter(view.preview.problem.clone()),
        };
        canvas.explain(pane.inner, &why);
        return;
    };

    let note = note(state, window);
    let beside_note = if note.is_empty() {
        0
    } else {
        width(&note) + AROUND_NOTE
    };
    let title = title(
        state,
        view,
        viewport.document,
        title_room(pane).saturating_sub(beside_note),
    );
    canvas.frame_at(pane, which, &title, &note);

    draw_code(canvas, window, &viewport);
    if window == Window::Front {
        draw_footer(canvas);
    }
}

/// `3 of 7, 2 written · pinned`.
fn note(state: &State, window: Window) -> String {
    let preview = &state.view_in(window).preview;
    let mut notes = Vec::new();

    if let Some((lit, name)) = preview
        .lit()
        .zip(preview.name())
        .filter(|_| window == Window::Front)
        && lit.all.len() > 1
    {
        let position = lit
            .all
            .partition_point(|other| other.at.start <= name.start);
        let more = if lit.is_cut { " nearby" } else { "" };
        let mut note = format!("{position} of {}{more}", grouped(lit.all.len()));

        let count = |is_it: fn(&&Occurrence) -> bool| lit.all.iter().filter(is_it).count();
        let counts = [
            (count(|other| other.is_write), "written"),
            (count(|other| !other.is_certain), "unsure"),
        ];
        for (count, what) in counts.into_iter().filter(|&(count, _)| count > 0) {
            note += &format!(", {count} {what}");
        }
        notes.push(note);
    }

    if state.pinned_window() == Some(window) {
        notes.push("pinned".to_owned());
    }
    notes.join(SEPARATOR)
}

/// `lib/queue.c › push`.
fn title(state: &State, view: &View, document: &Document, room: usize) -> String {
    if document.is_prose() {
        return "Message".to_owned();
    }

    let line = view.preview.line();
    let mark = if document.is_outside() {
        "outside: ".to_owned()
    } else if document.vantage.revision == view.vantage().revision {
        String::new()
    } else {
        // Each commit of a history is shown in its own revision.
        past::revision(&document.vantage.revision).unwrap_or_else(|| "on the disk".to_owned())
            + ": "
    };
    let room = room.saturating_sub(mark.len());

    let previews =
        [Window::Front, Window::Aside].map(|window| state.view_in(window).preview.shown());
    let other_path = previews
        .into_iter()
        .flatten()
        .map(|document| document.path().as_ref());
    let path = ListedPath::new(document.path(), "", view.listed_paths().chain(other_path));
    let spare = room.saturating_sub(width(&path.shortest()));

    let function = match document.enclosing(line) {
        Some((name, _)) if spare >= ROOM_FOR_FUNCTION => {
            let name = cut_start(&visible(name.as_bytes()), spare - AROUND_FUNCTION);
            format!(" › {name}")
        }
        _ => String::new(),
    };
    let path = path.cut(room.saturating_sub(width(&function)));
    format!("{mark}{path}{function}")
}

fn draw_code(canvas: &mut Canvas, window: Window, viewport: &Viewport) {
    let area = canvas.layout.code_of(window);
    let painter = Painter::new(canvas.state, window, viewport);
    let strips = viewport.strips();
    let pinned = viewport.pinned(&strips);

    for (row, &strip) in strips.iter().enumerate().skip(pinned.rows()) {
        canvas.row(area, row, painter.row(canvas, strip));
        if let Some(background) = canvas.style(painter.tint(strip.line)).bg {
            canvas.style_row(area, row, Style::new().bg(background));
        }
    }

    for (row, &head) in pinned.heads.iter().enumerate() {
        canvas.row(area, row, painter.row(canvas, head));
        canvas.style_row(area, row, canvas.style("pinned"));
    }
    if pinned.has_rule {
        let rule = canvas.span("─".repeat(area.width.into()), "border");
        canvas.row(area, pinned.heads.len(), vec![rule]);
    } else if let Some(last) = pinned.heads.len().checked_sub(1) {
        canvas.style_row(area, last, Style::new().underlined());
    }
}

fn draw_footer(canvas: &mut Canvas) {
    let area = canvas.layout.footer;
    let room = usize::from(area.width).saturating_sub(2);
    let Footer { mut title, text } = Footer::of(canvas.state);

    if !title.is_empty() {
        let cut = cut_end(&visible(title.as_bytes()), room.saturating_sub(2));
        title = format!(" {cut} ");
    }
    let rule = "─".repeat((room + 1).saturating_sub(width(&title)));
    let spans = vec![
        canvas.span("─", "border"),
        canvas.span(title, "label"),
        canvas.span(rule, "border"),
    ];
    canvas.row(area, 0, spans);

    let rows = usize::from(area.height).saturating_sub(1);
    for (row, line) in wrap_into(text, room, rows).into_iter().enumerate() {
        let spans = vec![Span::raw("  "), canvas.span(line, "quiet")];
        canvas.row(area, row + 1, spans);
    }
}

/// Wraps text into so many rows. The last has as much of the rest as fits.
fn wrap_into(text: &str, room: usize, rows: usize) -> Vec<String> {
    let mut lines = wrap(&visible(text.as_bytes()), room);
    let whole = lines.len().min(rows.saturating_sub(1));
    let rest = lines.split_off(whole).join(" ");
    lines.push(cut_end(&rest, room));
    lines
}

impl Footer<'_> {
    /// The commit of the cursor's line while blame is on, or else what the name there is.
    fn of(state: &State) -> Footer<'_> {
        let preview = &state.view.preview;

        if state.view.shows_blame
            && let Some(blame) = &preview.blame.answer
            && let Some(blamed) = blame.get(preview.cursor.row)
        {
            return match blamed.as_ref().map(|blamed| &blamed.commit) {
                Some(commit) => Footer {
                    title: format!(
                        "{} {} {}",
                        commit.id.short(),
                        commit.author,
                        past::date(commit.time)
                    ),
                    text: &commit.summary,
                },
                None => Footer {
                    title: "not committed yet".to_owned(),
                    text: "",
                },
            };
        }

        if preview.blame.key.is_some() && preview.blame.answer.is_none() && state.view.shows_blame {
            return Footer {
                title: "Git is working out the blame…".to_owned(),
                text: "",
            };
        }

        let Some(hover) = &preview.hover.answer else {
            return Footer::default();
        };
        let doubt = if hover.is_certain { "" } else { "? " };
        Footer {
            title: format!("{doubt}{}", hover.signature),
            text: &hover.comment,
        }
    }
}
