//! Draws the upper list: symbols, files and places.

use ratatui::text::Span;

use super::canvas::{Canvas, Cells, SEPARATOR, list_room, on_show};
use super::start;
use super::symbols::SymbolTable;
use crate::display::{ListedPath, cut_end, cut_middle, fit, grouped, visible, width};
use crate::engine::{Provenance, Whereabouts};
use crate::explorer::state::{Choice, Choices, Focus, Offer, Spot, State};

/// Queries are padded to this width, so that what is said of them lines up.
const QUERY_WIDTH: usize = 28;

pub fn draw(canvas: &mut Canvas, choices: &Choices) {
    let state = canvas.state;
    let pane = canvas.layout.choices;
    canvas.frame(Focus::Choices, &title(choices), &note(state, choices));

    if choices.items.is_empty() && choices.is_complete {
        canvas.explain(pane.inner, &why_empty(state));
        return;
    }

    // Each row starts with a blank.
    let room = list_room(pane).saturating_sub(1);
    let shown = || on_show(&choices.items, choices.cursor, pane);
    let symbols = SymbolTable::new(
        choices,
        shown().filter_map(|(_, choice)| choice.symbol()),
        room,
    );

    for (index, choice) in shown() {
        let mut cells = match choice {
            Choice::Symbol(symbol) => symbols.cells(canvas, symbol),
            Choice::File(path) => file_cells(canvas, path, room),
            Choice::Place {
                spot,
                label,
                note,
                whereabouts,
            } => place_cells(canvas, spot, label, note, *whereabouts, room),
            Choice::Entry(entry) => start::entry_cells(canvas, entry, room),
            Choice::Uncommitted(work) => start::uncommitted_cells(canvas, *work, room),
            Choice::MorePlaces(count) => {
                vec![canvas.span(format!("[all {count} bookmarks …]"), "label")].into()
            }
            Choice::Resume(title) => start::labelled(canvas, title, "where you left off", room),
            Choice::Query(query, meaning) => query_cells(canvas, query, meaning, room),
            Choice::Message(..) | Choice::Part(_) | Choice::Step(_) | Choice::Frame(_) => continue,
        };
        cells.left.insert(0, Span::raw(" "));
        canvas.list_row(Focus::Choices, choices.cursor, index, cells);
    }
}

fn title(choices: &Choices) -> String {
    let position = match choices.total {
        0 => 0,
        _ => choices.cursor.row + 1,
    };
    match choices.offer {
        Offer::Start(_) => "Start".to_owned(),
        Offer::Located(_) => "Place".to_owned(),
        Offer::Change(_) | Offer::History(_) | Offer::Trace(..) => String::new(),
        Offer::Files(_) => format!("Files {position} of {}", grouped(choices.total)),
        Offer::Symbols { .. } => format!("Symbols {position} of {}", grouped(choices.total)),
    }
}

/// What the list leaves out.
fn note(state: &State, choices: &Choices) -> String {
    let mut notes = Vec::new();
    if state.is_partial() || !choices.is_complete {
        notes.push("partial");
    }
    if !choices.gaps.is_empty() {
        notes.push("incomplete");
    }

    let best = format!("best {} listed", grouped(choices.items.len()));
    if choices.items.len() < choices.total {
        notes.push(&best);
    }
    if state.sifting.hidden.contains(Provenance::TEST) {
        notes.push("no tests");
    }
    if state.sifting.hidden.contains(Provenance::GENERATED) {
        notes.push("no generated files");
    }
    notes.join(SEPARATOR)
}

fn why_empty(state: &State) -> [String; 2] {
    let typed = state.view.prompt.value().trim();
    if state.view.is_text_in_place_of_symbols() {
        return [
            format!("No symbol matches {typed}, so it is searched for as text."),
            String::new(),
        ];
    }

    let advice = if state.is_partial() {
        "The index is still being built.".to_owned()
    } else if !state.view.within.is_empty() {
        format!("Only {}/ was searched.", state.view.within)
    } else if state.index.files == 0 {
        "There are no files here.".to_owned()
    } else {
        "Try fewer letters.".to_owned()
    };
    [format!("Nothing matches {typed}."), advice]
}

fn file_cells(canvas: &Canvas, path: &[u8], room: usize) -> Cells {
    let path = ListedPath::new(path, "", canvas.state.view.listed_paths()).cut(room);
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    vec![canvas.span(folder, "quiet"), canvas.span(name, "current")].into()
}

fn place_cells(
    canvas: &Canvas,
    spot: &Spot,
    label: &str,
    note: &str,
    whereabouts: Option<Whereabouts>,
    room: usize,
) -> Cells {
    let (line, label, label_style) = match whereabouts {
        Some(Whereabouts::Line(line)) => (line, label, "label"),
        Some(Whereabouts::Changed) => (spot.place.line, "line changed", "warning"),
        Some(Whereabouts::NoFile) => (spot.place.line, "file gone", "warning"),
        None => (spot.place.line, label, "label"),
    };
    let place = format!("{}:{line}", visible(&spot.place.path));
    let place_room = if spot.text.is_some() {
        room * 2 / 5
    } else {
        room
    };
    let place = cut_middle(&place, place_room);

    let gap = "  ";
    let text_room = room.saturating_sub(width(&place) + gap.len() + 1 + label.len());
    let text = match note {
        "" => Span::raw(cut_end(&visible(spot.line_text().trim_ascii()), text_room)),
        note => canvas.span(cut_end(&visible(note.as_bytes()), text_room), "current"),
    };

    Cells {
        left: vec![canvas.span(place, "path"), Span::raw(gap), text],
        right: vec![canvas.span(label, label_style)],
    }
}

fn query_cells(canvas: &Canvas, query: &str, meaning: &str, room: usize) -> Cells {
    let columns = width(query).max(QUERY_WIDTH).min(room);
    let query = fit(&visible(query.as_bytes()), columns);
    let meaning = cut_end(&format!(" {meaning}"), room - columns);
    vec![canvas.span(query, "current"), canvas.span(meaning, "quiet")].into()
}
