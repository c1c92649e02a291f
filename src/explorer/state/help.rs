//! The page of help: the keys by job, with those first that work where the user is.

use super::pages::{Line, Page};
use super::{Focus, State};
use crate::display::{fit, width};
use crate::engine::{FIELDS, contains_smart_case};
use crate::explorer::keymap::{COMMANDS, Context, Entry, Job};

/// The width of a column.
const COLUMN_WIDTH: usize = 76;
/// The width of the keys in it.
const KEYS_WIDTH: usize = 15;
/// The rows of the screen that the page cannot have: the two bars, and its own border.
const ROWS_AROUND: usize = 4;

/// What a query can be, besides a symbol and the fields.
#[rustfmt::skip]
const QUERY_FORMS: [(&str, &str); 5] = [
    ("OR - ( ) * ?", "either, not, grouping, and wildcards in names"),
    ("lib/a.c", "a file, by fuzzy path"),
    ("a.c:12:3", "a place; a pasted stack frame or log line works too"),
    ("1a2b3c4 A..B .", "a commit, a range, or uncommitted work"),
    ("a paste", "of several lines: a backtrace, errors, or a patch"),
];

/// A sample, its style, and what that style means.
#[rustfmt::skip]
const LEGEND: [(&str, &str, &str); 11] = [
    ("definition", "definition", "a name where it is defined"),
    ("reference", "", "a name where it is used"),
    ("unreferenced", "unreferenced", "a definition that nothing refers to"),
    ("match", "match", "a hit of the list"),
    ("occurrence", "occurrence", "a place that means what the name under the cursor does"),
    ("write", "write", "such a place that assigns to it"),
    ("unsure", "possible-occurrence", "a place that may mean the same"),
    ("≤12 files", "quiet", "how many files have a name that other things share"),
    ("off", "off", "an #if arm that is off"),
    ("+ ~ -", "added", "in the margin: added, changed, removed"),
    ("?", "warning", "a candidate: scopes and types do not prove it"),
];

/// A title and its rows.
struct Group {
    title: String,
    rows: Vec<Row>,
}

struct Row {
    line: Line,
    /// What else a search finds it by.
    name: &'static str,
}

/// Only the rows that have each word of the filter are listed.
pub fn help(state: &State, filter: &str, top: usize, room: usize) -> Page {
    let mut lines = Vec::new();
    for Group { title, mut rows } in groups(state) {
        rows.retain(|row| {
            let text = format!("{title} {} {} {}", row.line.lead, row.line.text, row.name);
            filter
                .split_whitespace()
                .all(|word| contains_smart_case(text.as_bytes(), word))
        });
        if !rows.is_empty() {
            lines.push(Line {
                lead: title,
                style: "focus",
                text: String::new(),
            });
            lines.extend(rows.into_iter().map(|row| row.line));
        }
    }
    if lines.is_empty() {
        lines.push(Line {
            text: format!(" Nothing here has {filter}."),
            ..Line::default()
        });
    }

    let columns = (room / COLUMN_WIDTH).max(1);
    Page {
        title: format!("Keys {}", state.view.context().place()),
        lines: by_screenfuls(
            lines,
            columns,
            usize::from(state.area.height)
                .saturating_sub(ROWS_AROUND)
                .max(1),
        ),
        columns,
        top,
    }
}

/// A page is set column after column. This orders its lines so that the first screen has the first ones.
fn by_screenfuls(lines: Vec<Line>, columns: usize, height: usize) -> Vec<Line> {
    let mut set: Vec<Vec<Line>> = (0..columns).map(|_| Vec::new()).collect();
    for (index, line) in lines.into_iter().enumerate() {
        set[index / height % columns].push(line);
    }

    let rows = set[0].len();
    set.iter_mut()
        .for_each(|column| column.resize_with(rows, Line::default));
    set.into_iter().flatten().collect()
}

fn groups(state: &State) -> Vec<Group> {
    let here = state.view.context();
    let works_here = |entry: &&Entry| state.keymap.works_in(entry, here);
    let mut own = Vec::new();
    let mut others = Vec::new();

    for job in jobs_in_order(state) {
        let (working, rest): (Vec<&Entry>, Vec<&Entry>) = COMMANDS
            .iter()
            .filter(|entry| entry.job == job)
            .partition(works_here);
        own.push(Group {
            title: job.title().to_owned(),
            rows: working
                .into_iter()
                .map(|entry| key_row(state, entry, Some(here)))
                .collect(),
        });

        for context in [
            Context::Browsing,
            Context::Lists,
            Context::Preview,
            Context::Prompt,
        ] {
            let entries = rest.iter().filter(|entry| entry.context == context);
            others.push(Group {
                title: format!("{}, {}", job.title(), context.place()),
                rows: entries.map(|entry| key_row(state, entry, None)).collect(),
            });
        }
    }

    // In the prompt, what can be typed matters most.
    own.insert(
        if here == Context::Prompt {
            0
        } else {
            own.len()
        },
        queries(),
    );
    own.extend(others);
    own.push(Group {
        title: "Legend".to_owned(),
        rows: LEGEND
            .map(|(sample, style, meaning)| row(sample, style, meaning))
            .into(),
    });
    own
}

/// What is particular to the pane comes before what everyone guesses.
fn jobs_in_order(state: &State) -> [Job; 8] {
    use Job::{Following, History, Keeping, Moving, Reading, Screen, Searching, Sifting};

    let view = &state.view;
    match view.focus {
        Focus::Preview => [
            Reading, Following, Moving, Searching, Keeping, History, Sifting, Screen,
        ],
        Focus::Prompt => [
            Searching, Moving, Keeping, Following, Screen, Reading, Sifting, History,
        ],
        _ if view.is_start() => [
            Searching, Moving, Keeping, Following, Reading, Sifting, History, Screen,
        ],
        _ if view.stream().is_some() => [
            History, Following, Moving, Sifting, Keeping, Searching, Reading, Screen,
        ],
        _ => [
            Following, Sifting, Keeping, Moving, Searching, Reading, History, Screen,
        ],
    }
}

/// With a context, only the keys that work there are given.
fn key_row(state: &State, entry: &'static Entry, context: Option<Context>) -> Row {
    let keys = match context {
        Some(context) => state.keymap.spelled_in(entry.command, context),
        None => state.keymap.spelled(entry.command),
    };

    // A command with no key can still be run from the palette.
    let keys = if keys.is_empty() {
        format!(":{}", entry.name)
    } else {
        keys
    };
    Row {
        name: entry.name,
        ..row(&keys, "key", entry.help)
    }
}

fn queries() -> Group {
    let mut rows = vec![row(
        "A::b",
        "key",
        "a symbol by fuzzy name, and by its class",
    )];
    rows.extend(QUERY_FORMS.map(|(form, meaning)| row(form, "key", meaning)));
    rows.extend(
        FIELDS
            .iter()
            .map(|(name, meaning)| row(&format!("{name}:"), "key", meaning)),
    );
    Group {
        title: "Queries".to_owned(),
        rows,
    }
}

fn row(lead: &str, style: &'static str, text: &str) -> Row {
    let line = Line {
        lead: fit(&format!(" {lead}"), KEYS_WIDTH.max(width(lead) + 2)),
        style,
        text: text.to_owned(),
    };
    Row { line, name: "" }
}
