//! The list of hits.

use ratatui::text::Span;

use super::{Canvas, Spans, spans_width};
use crate::display::{self, Excerpt, counted, cut_end, cut_middle, grouped, visible, width};
use crate::engine::{FileHits, Hit, Progress, Question, Relation};
use crate::explorer::keymap::{Command, Context};
use crate::explorer::state::{Focus, Matches, Row, Stage, State};

/// How many columns of a line's indentation are kept, at the most.
const DEEPEST_INDENT: usize = 8;

fn heading(state: &State, matches: &Matches, room: usize) -> (String, String) {
    let (files, lines, hidden) = matches.totals;
    let progress = match matches.stage() {
        Stage::Stopped => Some("stopped · partial".to_owned()),
        Stage::Replacing(_, Progress { done, total })
        | Stage::Streaming(_, Progress { done, total })
            if *total > 0 =>
        {
            Some(format!("partial {}%", (100 * done / total).min(99)))
        }
        stage => (stage.is_unfinished() || state.is_partial()).then(|| "partial".to_owned()),
    };
    let hidden = (hidden > 0).then(|| format!("{} hidden", grouped(hidden)));
    let marked = (!matches.marked.is_empty()).then(|| format!("{} marked", matches.marked.len()));
    let mut notes: Vec<String> = [progress, hidden, marked].into_iter().flatten().collect();
    let subject = matches
        .summary
        .subject
        .as_ref()
        .filter(|_| matches!(matches.question, Question::Page(_)));
    let narrowing = [&*matches.folder.to_string(), &matches.narrowing]
        .into_iter()
        .filter(|part| !part.is_empty())
        .map(|part| format!(" /{part}"))
        .collect::<String>();
    let (count, order) = (
        display::results(files),
        format!(" sorted by {}", matches.order.name()),
    );
    // What was asked gives way to the count, and the order and the count of lines give way to both.
    let mut room = room.saturating_sub(
        width(&count) + 1 + notes.iter().map(|note| width(note) + 3).sum::<usize>(),
    );
    let name = subject
        .filter(|subject| width(subject) + order.len() <= room)
        .unwrap_or(&matches.title);
    let title = cut_end(
        &visible(format!("{name}{narrowing}").as_bytes()),
        room.max(12),
    );
    room = room.saturating_sub(width(&title));
    let is_sorted = matches!(
        matches.question,
        Question::Search { .. } | Question::Page(_)
    ) && order.len() <= room;
    if room >= order.len() + 16 {
        notes.push(counted(lines, "line"));
    }
    (
        format!("{title} {count}{}", if is_sorted { &order } else { "" }),
        notes.join(" · "),
    )
}

fn advice(state: &State, matches: &Matches) -> Vec<String> {
    let key = |command: Command| {
        state
            .keymap
            .hint(command, Context::Lists)
            .unwrap_or_default()
    };
    let advice = match &matches.question {
        _ if matches.totals.2 > 0 => {
            format!("{} hidden: {} shows them.", counted(matches.totals.2, "line"), key(Command::ShowHidden))
        }
        _ if state.is_partial() => "The index is still being built.".to_owned(),
        _ if !matches.nearest.is_empty() => format!("The nearest names are {}.", matches.nearest.join(", ")),
        Question::Search { query, .. } if query.message().is_some() => {
            "Try a longer part of the line, or a few of its words in quotes.".to_owned()
        }
        Question::Search { .. } => {
            "refs: and defs: take whole names, in their case. Try a * in the name, or \"text\" in quotes.".to_owned()
        }
        Question::Reach { .. } => matches.summary.note.clone().unwrap_or_default(),
        _ if matches.summary.is_unknown => matches.summary.note.clone().unwrap_or_default(),
        _ => format!("{} goes back.", key(Command::Back)),
    };
    let verdict = if matches.totals.2 > 0 {
        "Nothing is left of"
    } else {
        "Nothing found for"
    };
    vec![format!("{verdict} {}.", matches.title), advice]
}

pub fn draw(canvas: &mut Canvas, matches: &Matches) {
    let (state, pane) = (canvas.state, canvas.layout.results);
    let (title, note) = heading(
        state,
        matches,
        usize::from(pane.outer.width).saturating_sub(4),
    );
    canvas.frame(pane, state.view.active() == Focus::Results, &title, &note);
    if matches.rows.is_empty() && matches.stage().is_at_rest() {
        return canvas.explain(pane.inner, &advice(state, matches));
    }
    let shown = || {
        matches
            .rows
            .iter()
            .enumerate()
            .skip(matches.cursor.top)
            .take(pane.rows())
    };
    let last_line = shown()
        .filter_map(|(_, row)| Some(matches.groups[row.group()?].file.hits[row.hit()].line))
        .max()
        .unwrap_or(0);
    let (room, digits) = (
        usize::from(pane.inner.width).saturating_sub(2),
        (last_line + 3).to_string().len().max(3),
    );
    for (position, (index, row)) in shown().enumerate() {
        // A file's heading stays in view for as long as its lines do.
        let is_heading = |row: &Row| matches!(row, Row::File { .. });
        let is_covered = position == 0
            && index != matches.cursor.row
            && row.group().is_some()
            && !is_heading(row);
        let heading = is_covered
            .then(|| matches.rows[..index].iter().rfind(|row| is_heading(row)))
            .flatten();
        let (left, right) = cells(canvas, matches, heading.unwrap_or(row), room, digits);
        canvas.list_row(
            Focus::Results,
            pane.inner,
            position,
            index == matches.cursor.row,
            left,
            right,
        );
    }
}

fn cells(
    canvas: &Canvas,
    matches: &Matches,
    row: &Row,
    room: usize,
    digits: usize,
) -> (Spans, Spans) {
    let count = |text: String| vec![canvas.span(format!(" {text}"), "quiet")];
    let keeps_indent = matches!(
        matches.question,
        Question::Page(_)
            | Question::Outline(_)
            | Question::Follow {
                relation: Relation::Uses,
                ..
            }
    ) || canvas.state.sifting.context > 0;
    let unindent = |file: &FileHits, text: &[u8]| {
        let indent = |text: &[u8]| {
            text.iter()
                .take_while(|byte| byte.is_ascii_whitespace())
                .count()
        };
        let least = file
            .hits
            .iter()
            .take(200)
            .map(|hit| indent(&hit.text))
            .min()
            .unwrap_or(0);
        let deepest = if text.starts_with(b"\t") {
            DEEPEST_INDENT / 4
        } else {
            DEEPEST_INDENT
        };
        if keeps_indent {
            least.max(indent(text).saturating_sub(deepest))
        } else {
            usize::MAX
        }
    };
    match *row {
        Row::Section {
            section,
            lines,
            is_folded,
        } => (
            vec![canvas.span(
                format!("{}{}", section.title(), if is_folded { " …" } else { "" }),
                "current",
            )],
            count(grouped(lines)),
        ),
        Row::File {
            group,
            lines,
            is_folded,
            ..
        } => {
            let path = cut_middle(
                &visible(&matches.groups[group].file.path),
                room.saturating_sub(grouped(lines).len() + 1 + 2 * usize::from(is_folded)),
            );
            (
                vec![
                    canvas.span(path, "path"),
                    Span::raw(if is_folded { " …" } else { "" }),
                ],
                count(grouped(lines)),
            )
        }
        Row::Folder {
            ref path,
            files,
            lines,
        } => {
            let counts = count(format!(
                "{} in {}",
                counted(lines, "line"),
                counted(files, "file")
            ));
            (
                vec![canvas.span(
                    cut_middle(
                        &visible(if path.is_empty() { b"./" } else { path }),
                        room.saturating_sub(spans_width(&counts)),
                    ),
                    "path",
                )],
                counts,
            )
        }
        Row::More { lines, .. } => (
            vec![canvas.span(format!("{:digits$}  [all {lines} …]", ""), "label")],
            Vec::new(),
        ),
        Row::Context { group, line, .. } => {
            let group = &matches.groups[group];
            let Some(text) = group.context.get(&line) else {
                return Default::default();
            };
            let pieces = Excerpt {
                text,
                marks: &[],
                room: room.saturating_sub(digits + 2),
                unindent: unindent(&group.file, text),
            }
            .pieces();
            (
                vec![canvas.span(
                    format!(
                            " {line:>digits$} {}",
                            pieces
                                .into_iter()
                                .map(|piece| piece.text)
                                .collect::<String>()
                        ),
                    "quiet",
                )],
                Vec::new(),
            )
        }
        Row::Hit { group, hit } => {
            let (file, hit) = (
                &matches.groups[group].file,
                &matches.groups[group].file.hits[hit],
            );
            let sign = if matches.marked.contains(&(file.path.clone(), hit.line)) {
                "*"
            } else if hit.certain == Some(false) {
                "?"
            } else {
                " "
            };
            let mut left = vec![
                canvas.span(sign, "warning"),
                canvas.span(format!("{:>digits$} ", hit.line), "quiet"),
            ];
            let room = room.saturating_sub(digits + 2);
            let right = labels(
                canvas,
                hit,
                room,
                !matches!(matches.question, Question::Page(_)),
            );
            left.extend(canvas.excerpt(&Excerpt {
                text: &hit.text,
                marks: &hit.marks,
                room: room.saturating_sub(spans_width(&right)),
                unindent: unindent(file, &hit.text),
            }));
            (left, right)
        }
    }
}

/// A hit's function, kind and reason. They leave the match its room, and half of the row to the code.
fn labels(canvas: &Canvas, hit: &Hit, room: usize, gives_reasons: bool) -> Spans {
    let code = width(&visible(
        &hit.text.trim_ascii()[..hit.text.trim_ascii().len().min(4 * room)],
    ));
    let needed = hit
        .marks
        .first()
        .map_or(0, |mark| mark.len() + 4)
        .max(room * 2 / 5)
        .min(code);
    let mut left = room.saturating_sub(needed);
    let reason = hit
        .reason
        .as_ref()
        .filter(|reason| gives_reasons || reason.starts_with('#'))
        .map(|reason| visible(reason.as_bytes()));
    let mut fitted = |label: Option<String>| {
        let label = label
            .map(|label| format!("  {}", cut_end(&label, left.saturating_sub(2))))
            .filter(|_| left >= 8)?;
        left -= width(&label);
        Some(label)
    };
    let (kind, scope, reason) = (
        fitted(display::kind_label(hit).map(str::to_owned)),
        fitted(display::scope_label(hit)),
        fitted(reason),
    );
    [(reason, "quiet"), (scope, "quiet"), (kind, "label")]
        .into_iter()
        .filter_map(|(label, style)| Some(canvas.span(label?, style)))
        .collect()
}
