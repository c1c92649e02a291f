//! The text of the overlays that are read and not typed in: help, gaps, and a macro's
//! expansion. Both scrolling and drawing need it, and it does neither.

use super::gaps::gap_lines;
use super::{Overlay, State};
use crate::display::{fit, visible, width, wrap};
use crate::engine::{FIELDS, Gap};
use crate::explorer::keymap::{COMMANDS, Context};

/// The width of a column of help.
const COLUMN_WIDTH: usize = 76;
/// The width of the keys in it.
const KEYS_WIDTH: usize = 15;
/// How far each brace indents an expansion.
const INDENT: usize = 2;

#[rustfmt::skip]
const CONTEXTS: [(Context, &str); 5] = [
    (Context::Everywhere, "Everywhere (in the prompt, letters are text)"),
    (Context::Browsing, "In the lists and the preview"),
    (Context::Lists, "In the lists"),
    (Context::Preview, "In the preview"),
    (Context::Prompt, "In the prompt, with readline's editing keys"),
];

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
const LEGEND: [(&str, &str, &str); 7] = [
    ("definition", "definition", "a name where it is defined"),
    ("reference", "", "a name where it is used"),
    ("unreferenced", "unreferenced", "a definition that nothing refers to"),
    ("match", "match", "a hit of the list"),
    ("off", "off", "an #if arm that is off"),
    ("+ ~ -", "added", "in the margin: added, changed, removed"),
    ("?", "warning", "a candidate: scopes and types do not prove it"),
];

pub struct Page {
    pub title: String,
    pub lines: Vec<Line>,
    /// How many columns the lines are set in.
    pub columns: usize,
    /// The first row on show.
    pub top: usize,
}

/// A line of a page: a lead in some style, and then plain text.
#[derive(Default)]
pub struct Line {
    pub lead: String,
    pub style: &'static str,
    pub text: String,
}

impl Page {
    /// How many rows its longest column has.
    pub fn height(&self) -> usize {
        self.lines.len().div_ceil(self.columns)
    }
}

impl Line {
    fn explaining(lead: &str, style: &'static str, text: &str) -> Line {
        Line {
            lead: fit(&format!(" {lead}"), KEYS_WIDTH.max(width(lead) + 2)),
            style,
            text: text.to_owned(),
        }
    }
}

/// The overlay's page for a width, if the overlay is one.
pub fn page(state: &State, room: usize) -> Option<Page> {
    match state.overlay.as_ref()? {
        Overlay::Help { top } => Some(Page {
            title: "Keys".to_owned(),
            lines: help(state),
            columns: (room / COLUMN_WIDTH).max(1),
            top: *top,
        }),
        Overlay::Gaps { gaps, top } => Some(Page {
            title: "Left out".to_owned(),
            lines: left_out(gaps, room),
            columns: 1,
            top: *top,
        }),
        Overlay::Expansion {
            spot,
            levels,
            text,
            has_more,
            is_cut,
            top,
        } => {
            let name = spot.name.as_deref().unwrap_or("The macro");
            let mut lines = Vec::new();
            let mut remark = if *has_more { "" } else { ", fully expanded" };
            if *is_cut {
                remark = ", incomplete";
                lines = left_out(&[Gap::ExpansionCut], room);
            }
            lines.extend(expansion(text, room));

            Some(Page {
                title: format!("{name} at level {levels}{remark}"),
                lines,
                columns: 1,
                top: *top,
            })
        }
        Overlay::Input { .. } => None,
    }
}

fn help(state: &State) -> Vec<Line> {
    let mut lines = Vec::new();

    for (context, title) in CONTEXTS {
        add_heading(&mut lines, title);
        for entry in COMMANDS.iter().filter(|entry| entry.context == context) {
            let mut keys = state.keymap.spelled(entry.command);
            // A command with no key can still be run from the palette.
            if keys.is_empty() {
                keys = format!(":{}", entry.name);
            }
            lines.push(Line::explaining(&keys, "key", entry.help));
        }
    }

    add_heading(&mut lines, "Queries");
    let by_name = "a symbol by fuzzy name, and by its class";
    lines.push(Line::explaining("A::b", "key", by_name));
    for (name, meaning) in FIELDS.iter() {
        lines.push(Line::explaining(&format!("{name}:"), "key", meaning));
    }
    for (form, meaning) in QUERY_FORMS {
        lines.push(Line::explaining(form, "key", meaning));
    }

    add_heading(&mut lines, "Legend");
    for (sample, style, meaning) in LEGEND {
        lines.push(Line::explaining(sample, style, meaning));
    }
    lines
}

fn add_heading(lines: &mut Vec<Line>, title: &str) {
    if !lines.is_empty() {
        lines.push(Line::default());
    }
    lines.push(Line {
        lead: title.to_owned(),
        style: "focus",
        text: String::new(),
    });
}

fn left_out(gaps: &[Gap], room: usize) -> Vec<Line> {
    let line = |lead| Line {
        lead,
        style: "warning",
        text: String::new(),
    };
    gap_lines(gaps, room).map(line).collect()
}

/// One statement a line, indented by its braces.
fn expansion(text: &str, room: usize) -> Vec<Line> {
    let text = visible(text.as_bytes());
    let mut lines = Vec::new();
    let mut depth: usize = 0;

    for statement in statements(&text) {
        if statement.starts_with('}') {
            depth = depth.saturating_sub(1);
        }

        let indent = " ".repeat((INDENT * depth).min(room / 2));
        for part in wrap(statement, room - indent.len()) {
            lines.push(Line {
                text: format!("{indent}{part}"),
                ..Line::default()
            });
        }

        if statement.ends_with('{') {
            depth += 1;
        }
    }
    lines
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    let mut parentheses: i32 = 0;
    let ends_statement = move |letter: char| {
        match letter {
            '(' => parentheses += 1,
            ')' => parentheses -= 1,
            _ => {}
        }
        match letter {
            '{' => true,
            '}' => parentheses <= 0,
            // A statement expression, `({ a; b; })`, has its statements inside one pair.
            ';' => parentheses <= 1,
            _ => false,
        }
    };
    text.split_inclusive(ends_statement).map(str::trim)
}
