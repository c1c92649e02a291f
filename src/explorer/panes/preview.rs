//! The file on show: its lines, colours, marks, blame, and what the name under the cursor is.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span as Text;

use super::{Canvas, Spans, fit, wrap};
use crate::display::{cut_end, cut_middle, cut_start, glyphs, visible, width};
use crate::engine::{Document, Emphasis, Span};
use crate::explorer::layout::{NARROW_BLAME, blame_width, gutter_width};
use crate::explorer::state::{Focus, State};

/// How far into a line is ever shown before or after the cursor.
const REACH: u32 = 2000;

/// The civil date of a time in seconds since 1970, in UTC.
fn date(time: i64) -> String {
    jiff::Timestamp::from_second(time)
        .map_or_else(|_| "?".to_owned(), |time| time.strftime("%F").to_string())
}

pub fn draw(canvas: &mut Canvas) {
    let (state, pane) = (canvas.state, canvas.layout.preview);
    let (preview, has_focus) = (&state.view.preview, state.view.focus == Focus::Preview);
    let Some(document) = preview.shown().filter(|_| preview.wanted.is_some()) else {
        canvas.frame(pane, has_focus, "Preview", "");
        return canvas.explain(pane.inner, preview.problem.as_slice());
    };
    let room = usize::from(pane.outer.width).saturating_sub(4);
    let (path, around) = (visible(document.path()), document.enclosing(preview.line()));
    let name_width = width(path.rsplit('/').next().unwrap_or_default());
    let function = around
        .map(|(name, _)| {
            format!(
                " › {}",
                cut_start(
                    &visible(name.as_bytes()),
                    room.saturating_sub(name_width + 7)
                )
            )
        })
        .filter(|_| room > name_width + 16)
        .unwrap_or_default();
    canvas.frame(
        pane,
        has_focus,
        &format!(
            "{}{function}",
            cut_middle(&path, room.saturating_sub(width(&function)))
        ),
        "",
    );
    let area = canvas.layout.code(state);
    let first = preview.cursor.top as u32 + 1;
    // The head of the function that has scrolled off stays on the first row.
    let pinned = document
        .enclosing(first + 1)
        .map(|(_, line)| line)
        .filter(|&line| line < first && first != preview.line() && area.height > 4);
    let painter = Painter::new(state, document, usize::from(area.width));
    for (row, number) in (first..=document.line_count())
        .take(area.height.into())
        .enumerate()
    {
        let pin = pinned.filter(|_| row == 0);
        canvas.row(
            area,
            row,
            painter.line(canvas, pin.unwrap_or(number)),
            Vec::new(),
        );
        if pin.is_some() {
            canvas
                .buffer
                .set_style(Rect { height: 1, ..area }, Style::new().underlined());
        }
    }
    footer(
        canvas,
        Rect {
            y: area.bottom(),
            height: pane.inner.height - area.height,
            ..area
        },
    );
}

fn footer(canvas: &mut Canvas, area: Rect) {
    let (preview, room) = (
        &canvas.state.view.preview,
        usize::from(area.width).saturating_sub(2),
    );
    let commit = preview
        .blame
        .answer
        .as_ref()
        .filter(|_| canvas.state.shows_blame)
        .and_then(|blame| blame.get(preview.cursor.row));
    let (title, text) = match (commit, &preview.hover.answer) {
        (Some(Some(commit)), _) => (
            format!("{:.10} {} {}", commit.id, commit.author, date(commit.time)),
            &*commit.summary,
        ),
        (Some(None), _) => ("not committed yet".to_owned(), ""),
        (None, Some(hover)) => (
            format!(
                "{}{}",
                if hover.is_certain { "" } else { "? " },
                hover.signature
            ),
            &*hover.comment,
        ),
        (None, None) => (String::new(), ""),
    };
    let title = if title.is_empty() {
        title
    } else {
        format!(
            " {} ",
            cut_end(&visible(title.as_bytes()), room.saturating_sub(2))
        )
    };
    let rule = "─".repeat((room + 1).saturating_sub(width(&title)));
    canvas.row(
        area,
        0,
        vec![
            canvas.span("─", "border"),
            canvas.span(title, "label"),
            canvas.span(rule, "border"),
        ],
        Vec::new(),
    );
    let mut lines = wrap(&visible(text.as_bytes()), room);
    let rest = lines
        .split_off(usize::from(area.height).saturating_sub(2).min(lines.len()))
        .join(" ");
    for (row, line) in lines.into_iter().chain([cut_end(&rest, room)]).enumerate() {
        canvas.row(
            area,
            row + 1,
            vec![Text::raw("  "), canvas.span(line, "quiet")],
            Vec::new(),
        );
    }
}

struct Painter<'a> {
    state: &'a State,
    document: &'a Document,
    room: usize,
    /// The name under the cursor.
    cursor: Option<Span>,
    /// How many columns are scrolled off to the left, so that the cursor shows.
    scroll: usize,
}

impl<'a> Painter<'a> {
    fn new(state: &'a State, document: &'a Document, room: usize) -> Painter<'a> {
        let (preview, room) = (
            &state.view.preview,
            room.saturating_sub(gutter_width(state, document)),
        );
        let name = preview.name();
        let mut painter = Painter {
            state,
            document,
            room,
            cursor: name.filter(|_| state.view.focus == Focus::Preview),
            scroll: 0,
        };
        let before = name.map_or(Span::EMPTY, |name| Span {
            start: painter.shown(preview.line()).start,
            end: name.end,
        });
        let end: usize = glyphs(before.of(document.text()), state.settings.tab_width.into())
            .map(|(.., width)| width)
            .sum();
        painter.scroll = if end < room {
            0
        } else {
            (end + room / 4).saturating_sub(room)
        };
        painter
    }

    /// The part of a line that can come into view.
    fn shown(&self, number: u32) -> Span {
        let (line, preview) = (self.document.line(number), &self.state.view.preview);
        let start = line.start
            + if number == preview.line() {
                preview.column.min(line.len() as u32).saturating_sub(REACH)
            } else {
                0
            };
        Span {
            start,
            end: line.end.min(start + 2 * REACH),
        }
    }

    fn gutter(&self, canvas: &Canvas, number: u32) -> Spans {
        let (preview, blame) = (&self.state.view.preview, blame_width(self.state));
        let commit = preview
            .blame
            .answer
            .as_ref()
            .and_then(|blame| blame.get(number as usize - 1)?.as_ref());
        let who = commit
            .map(|commit| {
                format!(
                    "{:.7} {} {}",
                    commit.id,
                    fit(&visible(commit.author.as_bytes()), 9),
                    date(commit.time)
                )
            })
            .unwrap_or_default();
        let is_current = number == preview.line();
        let digits = gutter_width(self.state, self.document) - blame - 2;
        let who = fit(
            if blame == NARROW_BLAME {
                who.get(..7).unwrap_or_default()
            } else {
                &who
            },
            blame,
        );
        vec![
            canvas.span(if is_current { "▸" } else { " " }, "current"),
            canvas.span(who, "quiet"),
            canvas.span(
                format!("{number:>digits$} "),
                if is_current { "current" } else { "quiet" },
            ),
        ]
    }

    /// The spans of a line that the list's hits or `/` mark.
    fn marks(&self, number: u32, shown: Span) -> Vec<Span> {
        let (view, line) = (&self.state.view, self.document.line(number));
        let moved = |start: u32| {
            move |mark: Span| Span {
                start: start + mark.start,
                end: start + mark.end,
            }
        };
        let mut marks: Vec<Span> = view
            .preview
            .found_on(shown.of(self.document.text()))
            .into_iter()
            .map(moved(shown.start))
            .collect();
        if let Some(matches) = view.matches().filter(|matches| {
            !matches.stage().is_outdated()
                && !matches!(matches.question, crate::engine::Question::Outline(_))
        }) {
            let near = matches
                .selected_row()
                .and_then(|row| row.group())
                .unwrap_or(0);
            let groups = matches
                .groups
                .iter()
                .skip(near.saturating_sub(300))
                .take(600)
                .filter(|group| group.file.path == self.document.path());
            let hits = groups
                .flat_map(|group| &group.file.hits)
                .filter(|hit| hit.line == number && *hit.text == *line.of(self.document.text()));
            marks.extend(hits.flat_map(|hit| hit.marks.iter().copied().map(moved(line.start))));
        }
        marks
    }

    fn style_at(&self, canvas: &Canvas, offset: u32, marks: &[Span]) -> Style {
        fn covering<T: Copy>(spans: &[(Span, T)], offset: u32) -> Option<T> {
            spans[..spans.partition_point(|(span, _)| span.start <= offset)]
                .last()
                .filter(|(span, _)| span.contains(offset))
                .map(|&(_, value)| value)
        }
        let decoration = self.state.view.preview.decoration.answer.as_ref();
        let colour = decoration
            .and_then(|decoration| covering(&decoration.colours, offset))
            .map(|colour| colour.name());
        let emphasis = decoration
            .and_then(|decoration| covering(&decoration.emphases, offset))
            .map(|emphasis| {
                if emphasis == Emphasis::Definition {
                    "definition"
                } else {
                    "unreferenced"
                }
            });
        let off = decoration
            .is_some_and(|decoration| decoration.off.iter().any(|arm| arm.contains(offset)))
            .then_some("off");
        let mark = marks
            .iter()
            .any(|mark| mark.contains(offset))
            .then_some("match");
        let cursor = self
            .cursor
            .is_some_and(|name| name.contains(offset))
            .then_some("cursor");
        [off.or(colour), emphasis, mark, cursor]
            .into_iter()
            .flatten()
            .fold(Style::new(), |style, name| style.patch(canvas.style(name)))
    }

    fn line(&self, canvas: &Canvas, number: u32) -> Spans {
        let (shown, mut spans, mut column) = (self.shown(number), self.gutter(canvas, number), 0);
        let marks = self.marks(number, shown);
        for (offset, glyph, width) in glyphs(
            shown.of(self.document.text()).trim_ascii_end(),
            self.state.settings.tab_width.into(),
        ) {
            let start = column;
            column += width;
            if column > self.scroll + self.room.saturating_sub(1) {
                spans.push(canvas.span("…", "quiet"));
                break;
            }
            let text = if start < self.scroll {
                " ".repeat(column.saturating_sub(self.scroll))
            } else {
                glyph.into_owned()
            };
            let style = self.style_at(canvas, shown.start + offset as u32, &marks);
            match spans[3..].last_mut().filter(|last| last.style == style) {
                Some(last) => *last.content.to_mut() += &text,
                None => spans.push(Text::styled(text, style)),
            }
        }
        spans
    }
}
