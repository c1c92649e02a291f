//! From a text to its frames. It puts together those that take several lines, and leaves what one
//! line means to `formats`.

use super::formats::{frames_on, is_bare_place, opens_frame};
use super::frame::{Frame, Sort};
use super::lines::{LONGEST_LINE, Line, cleaned_lines};

/// A debugger may give each argument a line.
const MOST_LINES_OF_FRAME: usize = 12;

pub fn frames_in(text: &str) -> Vec<Frame> {
    let lines = unbroken(cleaned_lines(text));
    let mut frames: Vec<Frame> = Vec::new();
    let mut rest = &lines[..];
    let mut follows_heading = true;
    let mut heading = None;

    while let Some(first) = rest.first() {
        let (mut found, count) =
            with_continuation(rest).unwrap_or_else(|| (frames_on(&first.text), 1));
        rest = &rest[count..];

        if let Some(frame) = found.first_mut() {
            if follows_heading && frame.sort == Sort::Caller {
                frame.sort = Sort::Innermost;
            }
            follows_heading = false;

            let starts_another = frame.sort == Sort::Innermost
                && frames.iter().any(|last| last.sort != Sort::Message);
            frame.heading = heading.take().filter(|_| starts_another);
        } else {
            follows_heading |= starts_stack(&first.text);
            heading = heading_in(&first.text).or(heading);
        }

        // gdb and Node say where the program stopped, and then list that place as a frame.
        let repeats = |last: &mut Frame| {
            let only_names_place =
                last.sort == Sort::Message && last.remark.as_ref() == Some(&last.text);
            only_names_place
                && found
                    .first()
                    .is_some_and(|frame| frame.sort != Sort::Message && frame.is_on_line_of(last))
        };
        frames.pop_if(repeats);
        frames.extend(found);
    }
    frames
}

/// Whether the frames after a line that is none have nothing to do with those before it. The kernel
/// prints its registers between its first frame and the rest.
fn starts_stack(line: &str) -> bool {
    const HEADINGS: [&str; 5] = [
        "Caused by",
        "goroutine ",
        "Traceback",
        "Allocated by",
        "Freed by",
    ];
    line.trim().is_empty()
        || HEADINGS
            .iter()
            .any(|heading| line.trim_start().starts_with(heading))
}

/// `freed by thread T0 here:`, or Valgrind's `Block was alloc'd at`.
fn heading_in(line: &str) -> Option<String> {
    let line = line.trim();
    let is_heading =
        line.ends_with(':') || line.ends_with(" at") || line.ends_with("'d") || starts_stack(line);
    (is_heading && !line.is_empty()).then(|| line.trim_end_matches(':').to_owned())
}

/// Joins each line that a terminal broke, perhaps within a word, to its end.
fn unbroken(lines: Vec<Line>) -> Vec<Line> {
    let mut whole: Vec<Line> = Vec::new();
    let mut lines = lines.into_iter().peekable();
    while let Some(line) = lines.next() {
        match whole
            .last_mut()
            .filter(|last| goes_on(last, &line, lines.peek()))
        {
            Some(last) => {
                last.text += &line.text;
                last.is_full = line.is_full && last.text.len() < LONGEST_LINE;
            }
            None => whole.push(line),
        }
    }
    whole
}

/// Whether a line is the end of the last one. The frames of a recursion are all of one length too,
/// so two lines that each make sense alone stay apart.
fn goes_on(last: &Line, line: &Line, next: Option<&Line>) -> bool {
    let starts_afresh = || {
        line.had_prefix
            || line.text.is_empty()
            || line.text.starts_with("  ")
            || opens_frame(&line.text)
    };
    if !last.is_full || starts_afresh() {
        return false;
    }

    let is_message = |line: &Line| Some(frames_on(&line.text).first()?.sort == Sort::Message);
    let are_alike = is_message(last).is_some() && is_message(last) == is_message(line);
    let is_between_places =
        is_bare_place(&last.text) && next.is_some_and(|next| is_bare_place(&next.text));
    !are_alike && !is_between_places
}

/// A frame whose place stands on a later line, and how many lines it takes. Rust and Go always
/// write so, and gdb and mail programs do where a line is long.
fn with_continuation(lines: &[Line]) -> Option<(Vec<Frame>, usize)> {
    let has_place = |frames: &[Frame]| frames.last().is_some_and(|frame| frame.line().is_some());
    let first = lines.first()?.text.trim_end();
    let own = frames_on(first);
    let is_before_place = lines.get(1).is_some_and(|next| is_bare_place(&next.text));
    if has_place(&own) || first.is_empty() || !opens_frame(first) && !is_before_place {
        return None;
    }

    let mut joined = first.to_owned();
    for (count, next) in (2..).zip(lines.iter().skip(1).take(MOST_LINES_OF_FRAME)) {
        let is_place = is_bare_place(&next.text);
        if next.text.trim().is_empty() || opens_frame(&next.text) && !is_place {
            break;
        }

        joined = format!("{joined} {}", next.text.trim());
        let frames = frames_on(&joined);
        if has_place(&frames) && frames.iter().all(|frame| frame.sort != Sort::Message) {
            return Some((frames, count));
        }
    }
    None
}
