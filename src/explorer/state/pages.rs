//! The overlays that are pages of text: help, and a macro's expansion.

use super::{Overlay, State};
use crate::display::{fit, visible, width, wrap};
use crate::engine::FIELDS;
use crate::explorer::keymap::{COMMANDS, Context};

/// The width of a column of help, and of the keys in it.
const COLUMN: usize = 76;
const KEYS: usize = 15;

/// A row of text: its first cell with that cell's style, and the rest.
pub type Row = (String, &'static str, String);

const CONTEXTS: [(Context, &str); 5] = [
    (
        Context::Everywhere,
        "Everywhere (in the prompt, letters are text)",
    ),
    (Context::Browsing, "In the lists and the preview"),
    (Context::Lists, "In the lists"),
    (Context::Preview, "In the preview"),
    (
        Context::Prompt,
        "In the prompt, with readline's editing keys",
    ),
];

fn help(state: &State) -> Vec<Row> {
    let heading = |title: &str| {
        [
            (String::new(), "", String::new()),
            (title.to_owned(), "focus", String::new()),
        ]
    };
    let row = |first: &str, style: &'static str, rest: &str| {
        (
            fit(&format!(" {first}"), KEYS.max(width(first) + 2)),
            style,
            rest.to_owned(),
        )
    };
    let mut rows: Vec<Row> = Vec::new();
    for (context, title) in CONTEXTS {
        rows.extend(heading(title));
        for entry in COMMANDS.iter().filter(|entry| entry.context == context) {
            let keys = state.keymap.spelled(entry.command);
            rows.push(row(
                &if keys.is_empty() {
                    format!(":{}", entry.name)
                } else {
                    keys
                },
                "key",
                entry.help,
            ));
        }
    }
    rows.extend(heading("Queries"));
    rows.push(row(
        "A::b",
        "key",
        "a symbol by fuzzy name, and by its class",
    ));
    rows.extend(
        FIELDS
            .iter()
            .map(|(name, meaning)| row(&format!("{name}:"), "key", meaning)),
    );
    rows.extend([
        row(
            "OR - ( ) * ?",
            "key",
            "either, not, grouping, and wildcards in names",
        ),
        row("lib/a.c", "key", "a file, by fuzzy path"),
        row(
            "a.c:12:3",
            "key",
            "a place; a pasted stack frame or log line works too",
        ),
    ]);
    rows.extend(heading("Legend"));
    rows.extend([
        row("definition", "definition", "a name where it is defined"),
        row("reference", "", "a name where it is used"),
        row(
            "unreferenced",
            "unreferenced",
            "a definition that nothing refers to",
        ),
        row("match", "match", "a hit of the list"),
        row("off", "off", "an #if arm that is off"),
        row(
            "?",
            "warning",
            "a candidate: scopes and types do not prove it",
        ),
    ]);
    rows.split_off(1)
}

/// One statement a line, indented by its braces.
fn expansion(text: &str, room: usize) -> Vec<Row> {
    let (mut rows, mut depth, mut parentheses) = (Vec::new(), 0usize, 0i32);
    let ends_statement = |letter: char| {
        parentheses += i32::from(letter == '(') - i32::from(letter == ')');
        letter == '{' || letter == '}' && parentheses <= 0 || letter == ';' && parentheses <= 1
    };
    for statement in visible(text.as_bytes())
        .split_inclusive(ends_statement)
        .map(str::trim)
    {
        depth = depth.saturating_sub(usize::from(statement.starts_with('}')));
        let indent = " ".repeat((2 * depth).min(room / 2));
        rows.extend(
            wrap(statement, room - indent.len())
                .into_iter()
                .map(|line| (String::new(), "", format!("{indent}{line}"))),
        );
        depth += usize::from(statement.ends_with('{'));
    }
    rows
}

/// The title and rows of an overlay that is text, how many columns they are set in, and the first row on show.
pub fn page(state: &State, room: usize) -> Option<(String, Vec<Row>, usize, usize)> {
    match state.overlay.as_ref()? {
        Overlay::Help { top } => {
            Some(("Keys".to_owned(), help(state), (room / COLUMN).max(1), *top))
        }
        Overlay::Expansion {
            spot,
            levels,
            text,
            has_more,
            top,
        } => {
            let title = format!(
                "{} at level {levels}{}",
                spot.name.as_deref().unwrap_or("The macro"),
                if *has_more { "" } else { ", fully expanded" }
            );
            Some((title, expansion(text, room), 1, *top))
        }
        Overlay::Input { .. } => None,
    }
}
