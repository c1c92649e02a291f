//! Draws the upper list: symbols, files and places.

use ratatui::text::Span;

use super::canvas::{Canvas, Cells, SEPARATOR, list_room, on_show};
use crate::display::{cut_end, cut_middle, cut_start, fit, grouped, visible, width};
use crate::engine::{Kind, Provenance, Role, Symbol};
use crate::explorer::state::{Choice, Choices, Focus, Offer, Spot, State};

/// In fewer columns than this, a symbol's kind is left out.
const ROOM_FOR_KINDS: usize = 56;
/// Queries are padded to this width, so that what is said of them lines up.
const QUERY_WIDTH: usize = 28;

/// The widths of a symbol's cells. The first three include the blank that ends them.
struct Columns {
    name: usize,
    kind: usize,
    container: usize,
    place: usize,
}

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
    let symbols: Vec<&Symbol> = shown().filter_map(|(_, choice)| choice.symbol()).collect();
    let columns = Columns::of(&symbols, room);

    for (index, choice) in shown() {
        let mut cells = match choice {
            Choice::Symbol(symbol) => symbol_cells(canvas, symbol, &columns),
            Choice::File(path) => file_cells(canvas, path, room),
            Choice::Place { spot, label } => place_cells(canvas, spot, label, room),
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
        Offer::Start => "Start".to_owned(),
        Offer::Located(_) => "Place".to_owned(),
        Offer::Change(_) | Offer::History(_) | Offer::Trace(_) => String::new(),
        Offer::Files(_) => format!("Files {position} of {}", grouped(choices.total)),
        Offer::Symbols { .. } => format!("Symbols {position} of {}", grouped(choices.total)),
    }
}

/// What the list leaves out.
fn note(state: &State, choices: &Choices) -> String {
    let mut notes = Vec::new();
    let is_answer = !matches!(choices.offer, Offer::Start);
    if is_answer && (state.is_partial() || !choices.is_complete) {
        notes.push("partial");
    }
    if !choices.gaps.is_empty() {
        notes.push("incomplete");
    }

    let best = format!("best {} listed", grouped(choices.items.len()));
    if is_answer && choices.items.len() < choices.total {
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
    } else if state.index.files == 0 {
        "There are no files here.".to_owned()
    } else {
        "Try fewer letters.".to_owned()
    };
    [format!("Nothing matches {typed}."), advice]
}

impl Columns {
    /// The name and the file's name come first. The container and then the folders get what is
    /// left.
    fn of(symbols: &[&Symbol], room: usize) -> Columns {
        let widest = |measure: fn(&Symbol) -> usize| {
            let widths = symbols.iter().map(|symbol| measure(symbol));
            widths.max().unwrap_or(0)
        };
        let longest_name = widest(|symbol| width(&symbol.name)) + 1;
        let longest_container = widest(|symbol| width(&symbol.container) + 1);

        let file = widest(file_name_width).min(room / 2);
        let kind = if room < ROOM_FOR_KINDS {
            0
        } else {
            widest(|symbol| kind_of(symbol).len()) + 1
        };
        let left = room.saturating_sub(file + kind);

        // A long name still leaves a third of that to the container.
        let name = longest_name.min(left - longest_container.min(left / 3));
        let container = longest_container.min(left - name);
        Columns {
            name,
            kind,
            container,
            place: room.saturating_sub(name + kind + container),
        }
    }
}

/// A declaration must not pass for the definition that shares its kind.
fn kind_of(symbol: &Symbol) -> &'static str {
    match (symbol.role, symbol.kind) {
        (Role::Declaration, Kind::Variable) => "extern",
        (Role::Declaration, kind) if kind.is_type() => "forward",
        (_, kind) => kind.name(),
    }
}

fn place_of(symbol: &Symbol) -> String {
    format!("{}:{}", visible(&symbol.path), symbol.line)
}

/// The width of a symbol's place without its folders.
fn file_name_width(symbol: &Symbol) -> usize {
    width(place_of(symbol).rsplit('/').next().unwrap_or_default())
}

fn symbol_cells(canvas: &Canvas, symbol: &Symbol, columns: &Columns) -> Cells {
    let name = visible(symbol.name.as_bytes());
    let container = visible(symbol.container.as_bytes());
    let container = cut_container(&container, columns.container.saturating_sub(1));
    let place = cut_middle(&place_of(symbol), columns.place);

    Cells {
        left: vec![
            canvas.span(in_column(&name, columns.name), "current"),
            canvas.span(in_column(kind_of(symbol), columns.kind), "label"),
            Span::raw(in_column(&container, columns.container)),
        ],
        right: vec![canvas.span(place, "quiet")],
    }
}

/// Text that fills a column, and ends in a blank.
fn in_column(text: &str, columns: usize) -> String {
    match columns {
        0 => String::new(),
        _ => fit(text, columns - 1) + " ",
    }
}

/// The namespaces go first. Of a class's own name, the start tells it from its siblings.
fn cut_container(container: &str, room: usize) -> String {
    let class = container.rsplit("::").next().unwrap_or_default();
    if width(class) < room {
        cut_start(container, room)
    } else {
        cut_end(class, room)
    }
}

fn file_cells(canvas: &Canvas, path: &[u8], room: usize) -> Cells {
    let path = cut_middle(&visible(path), room);
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    vec![canvas.span(folder, "quiet"), canvas.span(name, "current")].into()
}

fn place_cells(canvas: &Canvas, spot: &Spot, label: &str, room: usize) -> Cells {
    let place = format!("{}:{}", visible(&spot.place.path), spot.place.line);
    let place_room = if spot.text.is_some() { room / 2 } else { room };
    let place = cut_middle(&place, place_room);

    let gap = "  ";
    let text_room = room.saturating_sub(width(&place) + gap.len() + 1 + label.len());
    let text = cut_end(&visible(spot.line_text().trim_ascii()), text_room);

    Cells {
        left: vec![canvas.span(place, "path"), Span::raw(gap), Span::raw(text)],
        right: vec![canvas.span(label, "label")],
    }
}

fn query_cells(canvas: &Canvas, query: &str, meaning: &str, room: usize) -> Cells {
    let columns = width(query).max(QUERY_WIDTH).min(room);
    let query = fit(&visible(query.as_bytes()), columns);
    let meaning = cut_end(&format!(" {meaning}"), room - columns);
    vec![canvas.span(query, "current"), canvas.span(meaning, "quiet")].into()
}
