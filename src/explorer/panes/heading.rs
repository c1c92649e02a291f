//! What a list of hits says of its answer as a whole: its title, the notes beside that, and the
//! advice where it is empty. It makes the text, and draws nothing.

use super::canvas::SEPARATOR;
use crate::display::{self, counted, cut_end, cut_middle, grouped, visible, width};
use crate::engine::{Gap, Note, Question, Section};
use crate::explorer::keymap::{Command, Context};
use crate::explorer::state::{Matches, Stage, State};

/// What was asked is never cut to fewer columns than this.
const LEAST_TITLE: usize = 12;

const MESSAGE_ADVICE: &str = "Try a longer part of the line, or a few of its words in quotes.";
const TEXT_ADVICE: &str = "Try fewer letters, or a /regular expression/.";
const NAME_ADVICE: &str =
    "refs: and defs: take whole names, in their case. Try a * in the name, or \"text\" in quotes.";

pub struct Heading {
    pub title: String,
    pub note: String,
}

impl Heading {
    /// What was asked gives way to the counts and to the notes. The order gives way to all of those.
    pub fn of(state: &State, matches: &Matches, room: usize) -> Heading {
        let mut notes = notes(state, matches);
        if matches.is_flat() {
            return Heading {
                title: impact(matches),
                note: notes.join(SEPARATOR),
            };
        }

        let count = format!("{SEPARATOR}{}", count(matches));
        let order = format!("by {}", matches.order.name());

        let note_width = |note: &String| width(note) + width(SEPARATOR);
        let notes_width: usize = notes.iter().map(note_width).sum();
        let room = room.saturating_sub(width(&count) + notes_width);

        let name = match qualified_name(matches) {
            Some(qualified) if width(qualified) + order.len() <= room => qualified,
            _ => &matches.title,
        };
        let asked = format!("{name}{}", narrowing(matches));
        let ends_in_path = matches.is_outline() || matches!(matches.question, Question::Unused(_));
        let cut = if ends_in_path { cut_middle } else { cut_end };
        let asked = cut(&visible(asked.as_bytes()), room.max(LEAST_TITLE));
        let spare = room.saturating_sub(width(&asked));

        let title = asked + &count;
        let is_ranked = (matches.is_search() || matches.is_page()) && matches.totals.files > 1;
        if is_ranked && spare >= note_width(&order) {
            notes.push(order);
        }

        let note = notes.join(SEPARATOR);
        Heading { title, note }
    }
}

/// `46 lines in 3 files`, or what an outline's rows are.
fn count(matches: &Matches) -> String {
    let totals = matches.totals;
    if matches.is_outline() {
        return counted(totals.lines, "symbol");
    }
    display::lines_in_files(totals.lines, totals.files)
}

/// What a section is called on each of its rows.
pub fn short_title(section: Section) -> &'static str {
    match section {
        Section::LeftAlone => "left alone",
        Section::Updated => "updated",
        _ => "test",
    }
}

/// `Callers: 2 left alone, 1 updated · 3 tests`.
fn impact(matches: &Matches) -> String {
    if !matches.stage().has_whole_answer() {
        return "Callers and tests".to_owned();
    }

    let count = |section: Section| {
        let groups = matches
            .groups
            .iter()
            .filter(|group| group.section == section);
        groups.map(|group| group.file.hits.len()).sum::<usize>()
    };
    let calls = [Section::LeftAlone, Section::Updated]
        .into_iter()
        .filter(|&section| count(section) > 0);
    let calls: Vec<String> = calls
        .map(|section| format!("{} {}", grouped(count(section)), short_title(section)))
        .collect();
    let calls = if calls.is_empty() {
        "none found".to_owned()
    } else {
        calls.join(", ")
    };

    let is_cut = matches
        .gaps()
        .iter()
        .any(|gap| matches!(gap, Gap::TestsWithin { .. }));
    let tests = match count(Section::Tests) {
        0 => "no test".to_owned(),
        lines => counted(lines, "test call"),
    };
    format!(
        "Callers: {calls}{SEPARATOR}{tests}{}",
        if is_cut { " nearby" } else { "" }
    )
}

/// How the rows fall short of the whole answer, and what the user has marked.
fn notes(state: &State, matches: &Matches) -> Vec<String> {
    let mut notes = Vec::from_iter(progress(state, matches));
    if is_incomplete(matches) {
        notes.push("incomplete".to_owned());
    }
    if matches.totals.hidden_lines > 0 {
        notes.push(format!("{} hidden", grouped(matches.totals.hidden_lines)));
    }
    if !matches.marked.is_empty() {
        notes.push(format!("{} marked", matches.marked.len()));
    }
    if !matches.lost_marks.is_empty() {
        notes.push(format!(
            "{} lost",
            counted(matches.lost_marks.len(), "mark")
        ));
    }
    notes
}

/// Whether the answer has gaps, or failed after it had given some hits.
fn is_incomplete(matches: &Matches) -> bool {
    let has_failed = matches!(matches.summary.note, Some(Note::Failed(_)));
    let has_hits = matches.stage().has_whole_answer() && !matches.groups.is_empty();
    // The title itself says that only the tests nearby were looked for.
    let has_gaps = matches
        .gaps()
        .iter()
        .any(|gap| !matches!(gap, Gap::TestsWithin { .. }));
    has_gaps || (has_failed && has_hits)
}

fn progress(state: &State, matches: &Matches) -> Option<String> {
    match matches.stage() {
        Stage::Stopped => Some("stopped · partial".to_owned()),
        Stage::Replacing(_, progress) | Stage::Streaming(_, progress) if progress.total > 0 => {
            // Until the answer ends, it is not all there.
            let percent = (100 * progress.done / progress.total).min(99);
            Some(format!("partial {percent}%"))
        }
        stage if stage.is_unfinished() || state.is_partial() => Some("partial".to_owned()),
        _ => None,
    }
}

/// The full name of the symbol whose page it is.
fn qualified_name(matches: &Matches) -> Option<&str> {
    let subject = matches.summary.subject.as_deref();
    subject.filter(|_| matches.is_page())
}

/// ` /lib/ /lock`: the folder and the words that the list is narrowed to.
fn narrowing(matches: &Matches) -> String {
    let mut text = String::new();
    if !matches.folder.is_empty() {
        text += &format!(" /{}", matches.folder);
    }
    if !matches.narrowing.is_empty() {
        text += &format!(" /{}", matches.narrowing);
    }
    text
}

/// What an empty list shows: that there is nothing, and then why, or what to try. Its
/// gaps are drawn below that.
pub fn why_empty(state: &State, matches: &Matches) -> [String; 2] {
    let title = &matches.title;
    let hidden = matches.totals.hidden_lines;
    if hidden == 0 {
        let nothing = match matches.question {
            Question::Search { .. } => format!("Nothing found for {title}"),
            Question::Impact(_) if !is_incomplete(matches) && !matches.summary.is_unknown => {
                return [format!("Nothing calls or uses {title}."), String::new()];
            }
            _ => format!("{title}: nothing found"),
        };
        let verdict = if matches!(matches.stage(), Stage::Stopped) {
            format!("{nothing} before the search was stopped.")
        } else if matches.gaps().is_empty() {
            format!("{nothing}.")
        } else {
            format!("{nothing}, but there may be some.")
        };
        return [verdict, advice(state, matches)];
    }

    let key = key_of(state, Command::ShowHidden);
    [
        format!("Nothing is left of {title}."),
        format!("{} hidden: {key} shows them.", counted(hidden, "line")),
    ]
}

fn advice(state: &State, matches: &Matches) -> String {
    if let Some(Note::Failed(why)) = &matches.summary.note {
        return why.clone();
    }
    if state.is_partial() {
        return "The index is still being built.".to_owned();
    }
    if let Question::Search { query, .. } = &matches.question
        && let Some(advice) = query.advice
    {
        return format!("{advice}.");
    }
    if !matches.nearest.is_empty() {
        return format!("The nearest names are {}.", matches.nearest.join(", "));
    }

    let summary = &matches.summary;
    let is_explained = summary.is_unknown || matches!(matches.question, Question::Reach { .. });
    match &matches.question {
        Question::Search { query, .. } if query.message().is_some() => MESSAGE_ADVICE.to_owned(),
        Question::Search { query, .. } if query.is_by_function() => {
            "No function meets all of these.".to_owned()
        }
        Question::Search { query, .. } if query.has_name() => NAME_ADVICE.to_owned(),
        Question::Search { .. } => TEXT_ADVICE.to_owned(),
        _ if is_explained => summary.note.as_ref().map(display::note).unwrap_or_default(),
        _ if !matches.gaps().is_empty() => String::new(),
        _ => format!("{} goes back.", key_of(state, Command::Back)),
    }
}

fn key_of(state: &State, command: Command) -> String {
    let key = state.keymap.hint(command, Context::Lists);
    key.unwrap_or_default()
}
