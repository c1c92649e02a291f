//! Draws the upper list where it is a change, a history or a trace.

use std::collections::HashSet;

use ratatui::text::Span;

use super::canvas::{Canvas, Cells, SEPARATOR, list_room, on_show, spans_width};
use crate::display::{self, counted, cut_end, cut_middle, cut_start, fit, past, visible, width};
use crate::engine::{How, Located, Part, Step, What};
use crate::explorer::state::{Choice, Choices, Focus, Offer, State, gap_sentence};

/// The width of `signature`, and a blank.
const HOW_WIDTH: usize = 10;

/// How much of a commit's id and of its author a row has.
const ID_WIDTH: usize = 7;
const AUTHOR_WIDTH: usize = 12;

/// In fewer columns than this, a commit's author is left out, and so is a frame's reason.
const ROOM_FOR_DETAILS: usize = 70;

pub fn draw(canvas: &mut Canvas, choices: &Choices) {
    let state = canvas.state;
    let pane = canvas.layout.choices;
    canvas.frame(Focus::Choices, &title(choices), &note(state, choices));
    if choices.items.is_empty() {
        canvas.explain(pane.inner, &[why_empty(choices)]);
        return;
    }

    let room = list_room(pane);
    for (index, choice) in on_show(&choices.items, choices.cursor, pane) {
        let cells = match choice {
            Choice::Message(headline, _) => message_cells(canvas, headline, room),
            Choice::Part(part) => part_cells(canvas, part, room),
            Choice::Step(step) => step_cells(canvas, step, room),
            Choice::Frame(located) => frame_cells(canvas, located, room),
            _ => continue,
        };
        canvas.list_row(Focus::Choices, choices.cursor, index, cells);
    }
}

/// `1a2b3c4d5e · 4 definitions in 3 files`.
fn title(choices: &Choices) -> String {
    let position = format!(
        "{} of {}",
        (choices.cursor.row + 1).min(choices.total),
        display::grouped(choices.total)
    );
    match (
        &choices.offer,
        &choices.stream.change,
        choices.items.first(),
    ) {
        (_, Some(change), _) => {
            let definitions = choices.parts().filter(|part| part.is_definition()).count();
            let files = choices
                .parts()
                .map(|part| &part.path)
                .collect::<HashSet<_>>()
                .len();
            format!(
                "{}{SEPARATOR}{}, {}",
                change.title,
                counted(definitions, "definition"),
                counted(files, "file")
            )
        }
        (Offer::History(_), _, Some(Choice::Step(newest))) => {
            format!("History of {}{SEPARATOR}{position}", newest.name)
        }
        (Offer::History(_), ..) => "History".to_owned(),
        (Offer::Trace(..), ..) => format!("Frame {position}"),
        _ => "Change".to_owned(),
    }
}

fn note(state: &State, choices: &Choices) -> String {
    let stream = &choices.stream;
    let mut notes = Vec::new();

    if stream.is_stopped {
        notes.push("stopped · partial".to_owned());
    } else if choices.is_streaming() {
        let percent = (100 * stream.progress.done).checked_div(stream.progress.total);
        notes.push(percent.map_or_else(
            || "partial".to_owned(),
            |percent| format!("partial {}%", percent.min(99)),
        ));
    } else if !choices.gaps.is_empty() || stream.failure.is_some() && choices.total > 0 {
        notes.push("incomplete".to_owned());
    }

    let ticked = choices
        .parts()
        .filter(|part| state.ticks.contains(&part.fingerprint))
        .count();
    if ticked > 0 {
        notes.push(format!("✓ {ticked} of {}", choices.parts().count()));
    }
    if choices.is_change() && !state.sifting.hidden.is_empty() {
        notes.push("some hidden".to_owned());
    }

    let outside = choices
        .items
        .iter()
        .filter(|choice| matches!(choice, Choice::Frame(located) if located.file.is_none()))
        .count();
    if outside > 0 {
        notes.push(format!("{outside} outside"));
    }
    notes.join(SEPARATOR)
}

fn why_empty(choices: &Choices) -> String {
    match (&choices.stream.failure, &choices.stream.change) {
        _ if !choices.is_complete => "looking…".to_owned(),
        _ if choices.stream.is_stopped => "stopped before anything was found".to_owned(),
        (Some(why), _) => why.clone(),
        _ if let Some(gap) = choices.gaps.first() => gap_sentence(gap),
        (None, Some(change)) => format!(
            "{}; the prompt takes a commit, or a range such as main...topic",
            past::no_parts(&change.vantage)
        ),
        (None, None) => "found no commit".to_owned(),
    }
}

fn message_cells(canvas: &Canvas, headline: &str, room: usize) -> Cells {
    let headline = cut_end(
        &visible(headline.as_bytes()),
        room.saturating_sub(1 + HOW_WIDTH),
    );
    vec![
        canvas.span(format!(" {}", fit("message", HOW_WIDTH)), "quiet"),
        Span::raw(headline),
    ]
    .into()
}

/// A definition's name comes first, then its file's name, and last its folders.
fn part_cells(canvas: &Canvas, part: &Part, room: usize) -> Cells {
    let is_ticked = canvas.state.ticks.contains(&part.fingerprint);
    let style = |own: &'static str| if is_ticked { "quiet" } else { own };
    let how_style = match part.how {
        How::Added => "added",
        How::Removed => "removed",
        How::Signature => "warning",
        How::Changed => "label",
    };

    let mut left = vec![
        canvas.span(if is_ticked { "✓" } else { " " }, "added"),
        canvas.span(fit(part.how.name(), HOW_WIDTH), style(how_style)),
    ];
    let counts = format!(" {:>7}", past::line_counts(part));
    let room = room.saturating_sub(spans_width(&left) + width(&counts));
    let path = visible(&part.path);

    let detail = match &part.what {
        What::Definition { name, .. } => {
            let name = cut_start(
                &visible(name.as_bytes()),
                room.saturating_sub(1 + file_name_width(&path).min(room / 3)),
            );
            let path = cut_middle(&path, room.saturating_sub(width(&name) + 1));
            left.push(canvas.span(name, style("current")));
            path
        }
        What::Rest { .. } => {
            let remark = visible(past::remark(part).unwrap_or_default().as_bytes());
            let path = cut_middle(
                &path,
                room.saturating_sub((1 + width(&remark)).min(room / 3)),
            );
            let remark = cut_end(&remark, room.saturating_sub(width(&path) + 1));
            left.push(canvas.span(path, style("path")));
            remark
        }
    };
    Cells {
        left,
        right: vec![canvas.span(detail + &counts, "quiet")],
    }
}

fn file_name_width(path: &str) -> usize {
    width(path.rsplit('/').next().unwrap_or_default())
}

fn step_cells(canvas: &Canvas, step: &Step, room: usize) -> Cells {
    let commit = &step.commit;
    let mut start = format!(
        " {:.ID_WIDTH$} {} ",
        commit.id.short(),
        past::date(commit.time)
    );
    if room >= ROOM_FOR_DETAILS {
        start += &(fit(&visible(commit.author.as_bytes()), AUTHOR_WIDTH) + " ");
    }

    // Most commits just change it, and only the others say what they did.
    let is_plain =
        step.how == How::Changed && step.former_name.is_none() && step.former_path.is_none();
    let deed = if is_plain {
        String::new()
    } else {
        cut_end(
            &format!(" {}", visible(past::step(step).as_bytes())),
            room / 3,
        )
    };
    let summary = cut_end(
        &visible(commit.summary.as_bytes()),
        room.saturating_sub(width(&start) + width(&deed)),
    );
    Cells {
        left: vec![canvas.span(start, "quiet"), Span::raw(summary)],
        right: vec![canvas.span(deed, "label")],
    }
}

fn frame_cells(canvas: &Canvas, located: &Located, room: usize) -> Cells {
    let frame = &located.frame;
    let label = visible(frame.label().as_bytes());
    let cut = |room: usize| {
        if frame.remark.is_none() && frame.function.is_some() {
            cut_start(&label, room)
        } else {
            cut_end(&label, room)
        }
    };

    let heading = frame
        .heading
        .as_ref()
        .map(|heading| format!("  ── {}", visible(heading.as_bytes())));

    let Some((file, hit)) = located
        .file
        .as_ref()
        .and_then(|file| Some((file, file.hits.first()?)))
    else {
        let mark = " outside";
        let heading = cut_end(&heading.unwrap_or_default(), room / 2);
        let label = cut(room.saturating_sub(2 + mark.len() + width(&heading)));
        return Cells {
            left: vec![
                canvas.span(format!("  {label}"), "quiet"),
                canvas.span(heading, "label"),
            ],
            right: vec![canvas.span(mark, "quiet")],
        };
    };

    let is_doubted = hit.is_doubted();
    let place = format!("{}:{}", visible(&file.path), hit.line);
    let label = cut(room.saturating_sub(3 + file_name_width(&place).min(room / 2)));
    let mut free = room.saturating_sub(3 + width(&label));

    // The place comes before the reason, since its folders tell namesakes apart.
    let reason = hit
        .reason
        .as_ref()
        .filter(|_| room >= ROOM_FOR_DETAILS || is_doubted);
    let reason = reason.map(|reason| format!("  {}", visible(display::reason(reason).as_bytes())));
    let style = if heading.is_some() { "label" } else { "quiet" };
    let kept = heading.as_deref().map_or(0, width).min(free / 2);
    let remark = heading.or(reason).unwrap_or_default();
    let place = cut_middle(&place, (free - kept).max(file_name_width(&place)).min(free));
    free -= width(&place).min(free);

    Cells {
        left: vec![
            canvas.span(if is_doubted { "? " } else { "  " }, "warning"),
            canvas.span(label, "current"),
            canvas.span(
                if free > HOW_WIDTH {
                    cut_end(&remark, free)
                } else {
                    String::new()
                },
                style,
            ),
        ],
        right: vec![canvas.span(format!(" {place}"), "path")],
    }
}
