//! Draws the last row of the screen: the keys that matter most just now. It names commands, and
//! leaves their keys to the keymap.

use ratatui::text::Span;

use super::canvas::{Canvas, Cells, Spans, spans_width};
use crate::engine::Document;
use crate::explorer::keymap::{Command, Context};
use crate::explorer::state::{
    Choice, Choices, Entry, Fact, Facts, Focus, Matches, Offer, Overlay, Results, Row, State,
};

/// A command, and what to call it here.
type Hint = (Command, &'static str);

/// These follow each pane's own, where there is room.
const LAST_HINTS: [Hint; 4] = [
    (Command::Symbols, "symbols"),
    (Command::Files, "files"),
    (Command::Palette, "commands"),
    (Command::Quit, "quit"),
];

pub fn draw(canvas: &mut Canvas) {
    let state = canvas.state;
    let area = canvas.layout.hints;
    let context = match state.overlay {
        Some(_) => Context::Lists,
        None => state.view.context(),
    };

    let mut cells = Cells::default();
    if let Some(key) = help_key(state) {
        cells.right = hint_spans(canvas, &key, "keys");
    }

    for (command, label) in hints(state) {
        // Under an empty prompt, the arrows work the tree.
        let arrow = match command {
            Command::Left => Some("←"),
            Command::Down => Some("↓"),
            _ => None,
        };
        let arrow = arrow
            .filter(|_| context == Context::Prompt)
            .map(str::to_owned);
        let Some(key) = arrow.or_else(|| state.keymap.hint(command, context)) else {
            continue;
        };
        let hint = hint_spans(canvas, &key, label);
        if cells.width() + spans_width(&hint) > area.width.into() {
            break;
        }
        cells.left.extend(hint);
    }
    canvas.row(area, 0, cells);
}

fn hint_spans(canvas: &Canvas, key: &str, label: &str) -> Spans {
    vec![
        Span::raw(" "),
        canvas.span(key, "key"),
        canvas.span(format!(" {label} "), "quiet"),
    ]
}

fn help_key(state: &State) -> Option<String> {
    if state.overlay.is_some() {
        return None;
    }
    // An empty prompt takes `?` as a command, though the keymap has it down as text.
    if state.view.prompt.value().is_empty() {
        return Some("?".to_owned());
    }
    state.keymap.hint(Command::Help, state.view.context())
}

/// The most useful come first.
fn hints(state: &State) -> Vec<Hint> {
    if let Some(overlay) = &state.overlay {
        return in_overlay(overlay);
    }

    let view = &state.view;
    let mut hints = match (view.focus, &view.results) {
        (Focus::Prompt | Focus::Choices, _) if view.is_start() => in_start(state),
        (Focus::Prompt, _) => in_prompt(state),
        (Focus::Results, Results::Facts(_)) => in_facts(state),
        (Focus::Results, Results::Matches(matches)) if matches.is_outline() => in_outline(state),
        (Focus::Choices, _) if let Some(stream) = view.stream() => in_stream(state, stream),
        (Focus::Choices, _) => in_list(state, accepting_choice(state)),
        (Focus::Results, Results::Tree(_)) => in_tree(state),
        (Focus::Results, _) => in_list(state, accepting_row(state)),
        (Focus::Preview, _) => in_preview(state),
    };

    let hidden_rows = view.tree().map(|tree| tree.folder.len());
    let hidden_lines = view
        .matches()
        .map(|matches| matches.totals.hidden_lines)
        .or(hidden_rows);
    if hidden_lines.unwrap_or(0) > 0 || !state.sifting.hidden.is_empty() {
        hints.insert(1, (Command::ShowHidden, "show hidden"));
    }
    if state.view.shows_blame && view.focus == Focus::Preview {
        hints.splice(
            ..0,
            [
                (Command::Commit, "commit"),
                (Command::BlameBefore, "blame before"),
                (Command::Log, "history"),
            ],
        );
    } else if view.focus == Focus::Preview && view.preview.shown().is_some_and(Document::is_woven) {
        hints.insert(1, (Command::NextChange, "next change"));
        if view.stream().is_some_and(Choices::is_change) {
            hints.insert(2, (Command::Tick, "tick"));
        }
    }

    if state.aside.is_some() {
        hints.splice(
            1..1,
            [
                (Command::OtherPreview, "other preview"),
                (Command::Pin, "unpin"),
            ],
        );
    }
    if !view.home.revision.is_working() {
        hints.push((Command::Revision, "revision"));
    }
    hints.extend(LAST_HINTS);
    hints
}

fn in_overlay(overlay: &Overlay) -> Vec<Hint> {
    match overlay {
        // The line of input is drawn in their place.
        Overlay::Input { .. } => Vec::new(),
        Overlay::Expansion { has_more: true, .. } => {
            vec![(Command::Expand, "next level"), (Command::Quit, "close")]
        }
        Overlay::Help { .. } => vec![
            (Command::Find, "search"),
            (Command::Down, "down"),
            (Command::Up, "up"),
            (Command::Fold, "page"),
            (Command::Quit, "close"),
        ],
        Overlay::Expansion { .. } | Overlay::Gaps { .. } => vec![
            (Command::Down, "down"),
            (Command::Up, "up"),
            (Command::Fold, "page"),
            (Command::Quit, "close"),
        ],
    }
}

fn in_prompt(state: &State) -> Vec<Hint> {
    let is_empty = state.view.prompt.value().is_empty();
    vec![
        (Command::Accept, accepting_choice(state)),
        (Command::Edit, editing(state)),
        (Command::NextPane, "pane"),
        (Command::Back, "back"),
        (Command::History, "history"),
        (Command::Interrupt, if is_empty { "quit" } else { "clear" }),
    ]
}

fn in_start(state: &State) -> Vec<Hint> {
    let mut hints = vec![
        (Command::Accept, accepting_choice(state)),
        (Command::Down, "move"),
    ];
    match state.view.selected_choice() {
        Some(Choice::Place { .. }) => hints.extend([
            (Command::Note, "note"),
            (Command::Bookmark, "bookmark"),
            (Command::CopyMarkdown, "Markdown"),
            (Command::Edit, editing(state)),
        ]),
        _ => hints.extend([
            (Command::Left, "close"),
            (Command::SearchHere, "search here"),
        ]),
    }

    hints.extend([
        (Command::NextPane, "pane"),
        (Command::Back, "back"),
        (Command::History, "history"),
    ]);
    if state.view.focus == Focus::Prompt {
        hints.insert(
            hints.len() - 2,
            (
                Command::Interrupt,
                if state.view.within.is_empty() {
                    "quit"
                } else {
                    "clear"
                },
            ),
        );
    }
    hints
}

fn in_facts(state: &State) -> Vec<Hint> {
    let mut hints = vec![
        (Command::Accept, "open"),
        (Command::Down, "down"),
        (Command::Left, "tree"),
    ];
    if state
        .view
        .facts()
        .and_then(Facts::selected)
        .and_then(Fact::symbol)
        .is_some()
    {
        hints.extend([
            (Command::Callees, "calls"),
            (Command::Callers, "callers"),
            (Command::References, "refs"),
        ]);
    }
    hints.push((Command::SearchHere, "search here"));
    hints
}

fn in_outline(state: &State) -> Vec<Hint> {
    vec![
        (Command::Accept, "preview"),
        (Command::Fold, "fold"),
        (Command::FoldAll, "fold all"),
        (Command::Find, "narrow"),
        (Command::References, "refs"),
        (Command::Back, "back"),
        (Command::Callers, "callers"),
        (Command::Edit, editing(state)),
    ]
}

fn in_list(state: &State, accepting: &'static str) -> Vec<Hint> {
    vec![
        (Command::Accept, accepting),
        (Command::Edit, editing(state)),
        (Command::Definition, "def"),
        (Command::References, "refs"),
        (Command::Callers, "callers"),
        (Command::Find, "narrow"),
        (Command::Back, "back"),
        (Command::SameName, "same name"),
        (Command::NextFile, "next file"),
        (Command::Fold, "fold"),
    ]
}

fn in_stream(state: &State, stream: &Choices) -> Vec<Hint> {
    let mut hints = match stream.offer {
        Offer::Change(_) => vec![
            (Command::Tick, "tick"),
            (Command::NextChange, "next change"),
            (Command::Accept, "read"),
            (Command::NextPane, "callers"),
        ],
        Offer::History(_) => vec![
            (Command::Commit, "commit"),
            (Command::NextChange, "next change"),
            (Command::Accept, "read"),
        ],
        _ => vec![(Command::Accept, "read")],
    };
    if stream.is_streaming() {
        hints.insert(0, (Command::Escape, "stop"));
    }

    hints.extend([
        (Command::Edit, editing(state)),
        (Command::Back, "back"),
        (Command::Find, "find"),
        (Command::Log, "history"),
        (Command::Definition, "def"),
        (Command::References, "refs"),
        (Command::Blame, "blame"),
    ]);
    hints
}

fn in_tree(state: &State) -> Vec<Hint> {
    vec![
        (Command::Right, "open"),
        (Command::Left, "close"),
        (Command::Accept, "preview"),
        (Command::Edit, editing(state)),
        (Command::Back, "back"),
        (Command::FoldAll, "next level"),
        (Command::Find, "find"),
        (Command::Folders, "by folder"),
        (Command::CopyMarkdown, "Markdown"),
        (Command::References, "refs"),
        (Command::Definition, "definition"),
    ]
}

fn in_preview(state: &State) -> Vec<Hint> {
    vec![
        (Command::Accept, "follow"),
        (Command::Right, "next name"),
        (Command::References, "refs"),
        (Command::Edit, editing(state)),
        (Command::Back, "back"),
        (Command::Find, "find"),
        (Command::Callers, "callers"),
        (Command::Callees, "calls"),
        (Command::NextOccurrence, "next use"),
        (Command::NextFunction, "next function"),
        (Command::Fold, "fold"),
        (Command::Reveal, "in tree"),
        (Command::NextHit, "next hit"),
        (Command::Outline, "outline"),
        (Command::Blame, "blame"),
        (Command::Forward, "forward"),
    ]
}

fn editing(state: &State) -> &'static str {
    if state.prints { "print" } else { "edit" }
}

fn accepting_choice(state: &State) -> &'static str {
    match state.view.selected_choice() {
        Some(Choice::Query(..)) => "try it",
        Some(Choice::Entry(Entry {
            folder: Some(folder),
            ..
        })) if folder.is_open => "summary",
        Some(Choice::File(_) | Choice::Place { .. } | Choice::Entry(_) | Choice::MorePlaces(_)) => {
            "open"
        }
        Some(Choice::Resume(_)) => "resume",
        Some(Choice::Uncommitted(_)) => "review",
        Some(Choice::Message(..) | Choice::Part(_) | Choice::Step(_) | Choice::Frame(_)) => {
            "review"
        }
        Some(Choice::Symbol(_)) | None => "matches",
    }
}

fn accepting_row(state: &State) -> &'static str {
    match state.view.matches().and_then(Matches::selected_row) {
        Some(Row::More { .. } | Row::File { .. } | Row::Section { .. }) => "expand",
        Some(Row::Folder(_)) => "open",
        Some(Row::Hit { .. } | Row::Context { .. } | Row::Function { .. }) | None => "preview",
    }
}
