//! The text of the overlays that are read and not typed in: help, gaps, and a macro's
//! expansion. Both scrolling and drawing need it, and it does neither.

use super::gaps::gap_lines;
use super::help::help;
use super::{Overlay, Purpose, State};
use crate::display::{visible, wrap};
use crate::engine::Gap;

/// How far each brace indents an expansion.
const INDENT: usize = 2;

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

/// The overlay's page for a width, if the overlay is one.
pub fn page(state: &State, room: usize) -> Option<Page> {
    match state.overlay.as_ref()? {
        Overlay::Help { filter, top } => Some(help(state, filter, *top, room)),
        Overlay::Input {
            purpose: Purpose::Help,
            input,
            cursor,
        } => Some(help(state, input.value(), cursor.top, room)),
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
