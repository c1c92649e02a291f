//! Draws the file on show: its title, its lines, and what the name under the cursor is. How one
//! line looks is left to `code`.

use ratatui::style::Style;
use ratatui::text::Span;

use super::canvas::{Canvas, title_room};
use super::code::Painter;
use crate::display::{cut_end, cut_middle, cut_start, past, visible, width, wrap};
use crate::engine::Document;
use crate::explorer::state::{Choice, Focus, Preview, State};

/// The title names the function only if this many columns are left beside the file's name.
const ROOM_FOR_FUNCTION: usize = 17;
/// Of those, what the function's name cannot have: ` › `, and a sign of the folders.
const AROUND_FUNCTION: usize = 7;
/// With fewer rows of code than this, none is given to a function's head.
const ROOM_FOR_HEAD: u16 = 5;

/// What the foot of the preview says.
#[derive(Default)]
struct Footer<'a> {
    title: String,
    text: &'a str,
}

pub fn draw(canvas: &mut Canvas) {
    let pane = canvas.layout.preview;
    let preview = &canvas.state.view.preview;
    let Some(document) = preview.shown().filter(|_| preview.wanted.is_some()) else {
        canvas.frame(Focus::Preview, "Preview", "");
        let why = match canvas.state.view.selected_choice() {
            Some(Choice::Frame(located)) if located.file.is_none() => vec![
                "This frame is not in the checkout.".to_owned(),
                located.frame.text.clone(),
            ],
            _ => Vec::from_iter(preview.problem.clone()),
        };
        canvas.explain(pane.inner, &why);
        return;
    };

    let title = title(canvas.state, document, title_room(pane));
    canvas.frame(Focus::Preview, &title, "");
    draw_code(canvas, document);
    draw_footer(canvas);
}

/// `lib/queue.c › push`.
fn title(state: &State, document: &Document, room: usize) -> String {
    if document.is_prose() {
        return "Message".to_owned();
    }

    let line = state.view.preview.line();
    let mark = if document.is_outside() {
        "outside: ".to_owned()
    } else if document.vantage.revision == state.view.vantage().revision {
        String::new()
    } else {
        // Each commit of a history is shown in its own revision.
        past::revision(&document.vantage.revision).unwrap_or_else(|| "on the disk".to_owned())
            + ": "
    };
    let room = room.saturating_sub(mark.len());

    let path = visible(document.path());
    let file_name = path.rsplit('/').next().unwrap_or_default();
    let spare = room.saturating_sub(width(file_name));

    let function = match document.enclosing(line) {
        Some((name, _)) if spare >= ROOM_FOR_FUNCTION => {
            let name = cut_start(&visible(name.as_bytes()), spare - AROUND_FUNCTION);
            format!(" › {name}")
        }
        _ => String::new(),
    };
    let path = cut_middle(&path, room.saturating_sub(width(&function)));
    format!("{mark}{path}{function}")
}

fn draw_code(canvas: &mut Canvas, document: &Document) {
    let area = canvas.layout.code;
    let preview = &canvas.state.view.preview;
    let painter = Painter::new(canvas.state, document, area.width.into());
    let head = pinned_head(preview, document).filter(|_| area.height >= ROOM_FOR_HEAD);

    let numbers = preview.top_line()..=document.line_count();
    for (row, number) in numbers.take(area.height.into()).enumerate() {
        match head {
            Some(head) if row == 0 => {
                canvas.row(area, row, painter.line(canvas, head));
                canvas.style_row(area, row, Style::new().underlined());
            }
            _ => {
                canvas.row(area, row, painter.line(canvas, number));
                if let Some(background) = canvas.style(painter.tint(number)).bg {
                    canvas.style_row(area, row, Style::new().bg(background));
                }
            }
        }
    }
}

/// The head of the function that has scrolled off stays on the first row, unless the cursor is
/// there.
fn pinned_head(preview: &Preview, document: &Document) -> Option<u32> {
    let first = preview.top_line();
    // The first line would be covered, so it is the second whose function matters.
    let (_, head) = document.enclosing(first + 1)?;
    (head < first && first != preview.line()).then_some(head)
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
