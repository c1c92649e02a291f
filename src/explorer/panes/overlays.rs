//! Help, a macro's expansion, and lines of input with their lists.

use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{Block, Widget};

use super::bars::input_line;
use super::{Canvas, fit, wrap};
use crate::display::{cut_end, visible, width};
use crate::engine::FIELDS;
use crate::explorer::keymap::{COMMANDS, Context};
use crate::explorer::layout::Layout;
use crate::explorer::state::{Overlay, State};

/// The width of a column of help, and of the keys in it.
const COLUMN: usize = 76;
const KEYS: usize = 15;

/// A row of text: its first cell with that cell's style, and the rest.
type Row = (String, &'static str, String);

const CONTEXTS: [(Context, &str); 5] = [
    (Context::Everywhere, "Everywhere (in the prompt, letters are text)"),
    (Context::Browsing, "In the lists and the preview"),
    (Context::Lists, "In the lists"),
    (Context::Preview, "In the preview"),
    (Context::Prompt, "In the prompt, with readline's editing keys"),
];

fn help(state: &State) -> Vec<Row> {
    let heading = |title: &str| [(String::new(), "", String::new()), (title.to_owned(), "focus", String::new())];
    let row = |first: &str, style: &'static str, rest: &str| {
        (fit(&format!(" {first}"), KEYS.max(width(first) + 2)), style, rest.to_owned())
    };
    let mut rows: Vec<Row> = Vec::new();
    for (context, title) in CONTEXTS {
        rows.extend(heading(title));
        for entry in COMMANDS.iter().filter(|entry| entry.context == context) {
            let keys: Vec<String> = state.keymap.keys(entry.command).map(|key| key.to_string()).collect();
            rows.push(row(
                &if keys.is_empty() { format!(":{}", entry.name) } else { keys.join(" ") },
                "key",
                entry.help,
            ));
        }
    }
    rows.extend(heading("Queries"));
    rows.push(row("A::b", "key", "a symbol by fuzzy name, and by its class"));
    rows.extend(FIELDS.iter().map(|(name, meaning)| row(&format!("{name}:"), "key", meaning)));
    rows.extend([
        row("OR - ( ) * ?", "key", "either, not, grouping, and wildcards in names"),
        row("a.c:12:3", "key", "a place; a pasted stack frame or log line works too"),
    ]);
    rows.extend(heading("Legend"));
    rows.extend([
        row("definition", "definition", "a name where it is defined"),
        row("reference", "", "a name where it is used"),
        row("unreferenced", "unreferenced", "a definition that nothing refers to"),
        row("match", "match", "a hit of the list"),
        row("off", "off", "an #if arm that is off"),
        row("?", "warning", "a candidate: scopes and types do not prove it"),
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
    for statement in visible(text.as_bytes()).split_inclusive(ends_statement).map(str::trim) {
        depth = depth.saturating_sub(usize::from(statement.starts_with('}')));
        let indent = " ".repeat((2 * depth).min(room / 2));
        rows.extend(
            wrap(statement, room - indent.len()).into_iter().map(|line| (String::new(), "", format!("{indent}{line}"))),
        );
        depth += usize::from(statement.ends_with('{'));
    }
    rows
}

/// The title and rows of an overlay that is text, and how many columns they are set in.
fn text(state: &State, room: usize) -> Option<(String, Vec<Row>, usize, usize)> {
    match state.overlay.as_ref()? {
        Overlay::Help { top } => Some(("Keys".to_owned(), help(state), (room / COLUMN).max(1), *top)),
        Overlay::Expansion { spot, levels, text, has_more, top } => {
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

/// How many rows of the overlay's text do not fit.
pub fn overlay_overflow(state: &State) -> usize {
    let body = Layout::of(state).body;
    text(state, usize::from(body.width).saturating_sub(2)).map_or(0, |(_, rows, columns, _)| {
        rows.len().div_ceil(columns).saturating_sub(usize::from(body.height).saturating_sub(2))
    })
}

/// Clears an area and draws a box there. Returns its inside.
fn boxed(canvas: &mut Canvas, area: Rect, title: &str) -> Rect {
    let title = cut_end(&visible(title.as_bytes()), usize::from(area.width).saturating_sub(4));
    let block = Block::bordered().border_style(canvas.style("focus")).title(format!(" {title} "));
    let inside = block.inner(area);
    canvas.clear(area);
    block.render(area, canvas.buffer);
    inside
}

pub fn draw(canvas: &mut Canvas) {
    let (state, body) = (canvas.state, canvas.layout.body);
    if let Some((title, rows, columns, top)) = text(state, usize::from(body.width).saturating_sub(2)) {
        let (length, overflow) = (rows.len().div_ceil(columns).max(1), overlay_overflow(state));
        let height = body.height.min(length.min(1000) as u16 + 2);
        let title = if top < overflow { format!("{title} · {} more rows below", overflow - top) } else { title };
        let inside = boxed(canvas, Rect { y: body.bottom() - height, height, ..body }, &title);
        for (column, rows) in rows.chunks(length).enumerate() {
            let width = inside.width / columns as u16;
            let area = Rect { x: inside.x + column as u16 * width, width, ..inside };
            for (row, (first, style, rest)) in rows.iter().skip(top.min(overflow)).enumerate() {
                canvas.row(area, row, vec![canvas.span(first, style), Span::raw(rest.clone())], Vec::new());
            }
        }
    }
    let Some(Overlay::Input { purpose, input, cursor }) = &state.overlay else { return };
    let (picks, line) = (state.picks(purpose, input.value()), canvas.layout.hints);
    canvas.clear(line);
    input_line(canvas, line, canvas.span(format!(" {}: ", purpose.label()), "focus"), input, true, Vec::new());
    if picks.is_empty() {
        return;
    }
    let height = body.height.min(picks.len().min(12) as u16 + 2);
    let inside = boxed(
        canvas,
        Rect { y: body.bottom() - height, height, width: body.width.min(100), ..body },
        &format!("{} of {}", cursor.row + 1, picks.len()),
    );
    for (row, (index, pick)) in
        picks.iter().enumerate().skip((cursor.row + 1).saturating_sub(inside.height.into())).enumerate()
    {
        let style = if index == cursor.row { "selection" } else { "" };
        let text = fit(
            &format!("{} {}", if index == cursor.row { "▸" } else { " " }, visible(pick.text.as_bytes())),
            usize::from(inside.width).saturating_sub(width(&pick.detail) + 2),
        );
        canvas.row(
            inside,
            row,
            vec![canvas.span(text, style), canvas.span(format!(" {} ", pick.detail), style)],
            Vec::new(),
        );
    }
}
