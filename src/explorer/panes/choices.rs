//! The upper list: symbols, files and places.

use ratatui::text::Span;

use super::{Canvas, Spans, fit};
use crate::display::{cut_end, cut_middle, cut_start, grouped, visible, width};
use crate::engine::{Kind, Provenance, Role, Symbol};
use crate::explorer::state::{Choice, Choices, Focus, Offer};

/// A declaration must not pass for the definition that shares its kind.
fn kind_of(symbol: &Symbol) -> &'static str {
    match (symbol.role, symbol.kind) {
        (Role::Declaration, Kind::Variable) => "extern",
        (Role::Declaration, kind) if kind.is_type() => "forward",
        (_, kind) => kind.name(),
    }
}

/// The widths of a symbol's name, kind, container and place.
struct Columns([usize; 4]);

fn place(symbol: &Symbol) -> String {
    format!("{}:{}", visible(&symbol.path), symbol.line)
}

impl Columns {
    /// The name and the file's name come first. The container and then the folders get what is left.
    fn of(symbols: &[&Symbol], room: usize) -> Columns {
        let widest = |of: &dyn Fn(&Symbol) -> usize| {
            symbols.iter().map(|symbol| of(symbol)).max().unwrap_or(0)
        };
        let file = widest(&|symbol| width(place(symbol).rsplit('/').next().unwrap_or_default()))
            .min(room / 2);
        let kind = if room < 56 {
            0
        } else {
            widest(&|symbol| kind_of(symbol).len()) + 1
        };
        let left = room.saturating_sub(file + kind);
        let container = widest(&|symbol| width(&symbol.container) + 1);
        let name = (widest(&|symbol| width(&symbol.name)) + 1)
            .min(left.saturating_sub(container.min(left / 3)));
        let container = container.min(left - name);
        Columns([
            name,
            kind,
            container,
            room.saturating_sub(name + kind + container),
        ])
    }
}

pub fn draw(canvas: &mut Canvas, choices: &Choices) {
    let (state, pane) = (canvas.state, canvas.layout.choices);
    let position = if choices.total == 0 {
        0
    } else {
        choices.cursor.row + 1
    };
    let title = match choices.offer {
        Offer::Start => "Start".to_owned(),
        Offer::Located(_) => "Place".to_owned(),
        Offer::Files(_) => format!("Files {position} of {}", grouped(choices.total)),
        Offer::Symbols(_) => format!("Symbols {position} of {}", grouped(choices.total)),
    };
    let is_answer = !matches!(choices.offer, Offer::Start);
    let notes = [
        (
            is_answer && (state.is_partial() || !choices.is_complete),
            "partial",
        ),
        (state.sifting.hidden.contains(Provenance::TEST), "no tests"),
        (
            state.sifting.hidden.contains(Provenance::GENERATED),
            "no generated files",
        ),
    ];
    let note: Vec<&str> = notes
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, note)| note)
        .collect();
    canvas.frame(
        pane,
        state.view.active() == Focus::Choices,
        &title,
        &note.join(" · "),
    );
    if choices.items.is_empty() && choices.is_complete {
        let typed = state.view.prompt.value().trim();
        let advice = match choices.offer {
            _ if state.is_partial() => "The index is still being built.".to_owned(),
            _ if state.index.files == 0 => "There are no files here.".to_owned(),
            Offer::Symbols(_) => {
                format!(
                    "Try fewer letters, refs:{typed} for a local or a word, or \"{typed}\" for any text."
                )
            }
            _ => "Try fewer letters.".to_owned(),
        };
        return canvas.explain(pane.inner, &[format!("Nothing matches {typed}."), advice]);
    }
    let shown = choices
        .items
        .iter()
        .enumerate()
        .skip(choices.cursor.top)
        .take(pane.rows());
    let room = usize::from(pane.inner.width).saturating_sub(3);
    let symbols: Vec<&Symbol> = shown
        .clone()
        .filter_map(|(_, choice)| {
            if let Choice::Symbol(symbol) = choice {
                Some(symbol)
            } else {
                None
            }
        })
        .collect();
    let columns = Columns::of(&symbols, room);
    for (row, (index, choice)) in shown.enumerate() {
        let (mut left, right) = cells(canvas, choice, &columns, room);
        left.insert(0, Span::raw(" "));
        canvas.list_row(
            Focus::Choices,
            pane.inner,
            row,
            index == choices.cursor.row,
            left,
            right,
        );
    }
}

fn cells(
    canvas: &Canvas,
    choice: &Choice,
    Columns([name, kind, container, rest]): &Columns,
    room: usize,
) -> (Spans, Spans) {
    match choice {
        Choice::Symbol(symbol) => {
            let cell = |text: String, room: usize| {
                fit(&text, room.saturating_sub(1)) + if room > 0 { " " } else { "" }
            };
            // The namespaces go first. Of a class's own name, the start tells it from its siblings.
            let (owner, room) = (
                visible(symbol.container.as_bytes()),
                container.saturating_sub(1),
            );
            let class = owner.rsplit("::").next().unwrap_or_default();
            let owner = if width(class) < room {
                cut_start(&owner, room)
            } else {
                cut_end(class, room)
            };
            let left = vec![
                canvas.span(cell(visible(symbol.name.as_bytes()), *name), "current"),
                canvas.span(cell(kind_of(symbol).to_owned(), *kind), "label"),
                Span::raw(cell(owner, *container)),
            ];
            (
                left,
                vec![canvas.span(cut_middle(&place(symbol), *rest), "quiet")],
            )
        }
        Choice::File(path) => {
            let path = cut_middle(&visible(path), room);
            let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            (
                vec![canvas.span(folder, "quiet"), canvas.span(name, "current")],
                Vec::new(),
            )
        }
        Choice::Place { spot, label } => {
            let place = cut_middle(
                &format!("{}:{}", visible(&spot.place.path), spot.place.line),
                if spot.text.is_some() { room / 2 } else { room },
            );
            let text = cut_end(
                &visible(spot.text.as_ref().map_or(&[][..], |text| text.trim_ascii())),
                room.saturating_sub(width(&place) + label.len() + 3),
            );
            (
                vec![canvas.span(place, "path"), Span::raw("  "), Span::raw(text)],
                vec![canvas.span(label, "label")],
            )
        }
        Choice::Query(query, meaning) => {
            let query = fit(&visible(query.as_bytes()), width(query).max(28).min(room));
            (
                vec![
                    canvas.span(&query, "current"),
                    canvas.span(
                        cut_end(&format!(" {meaning}"), room - width(&query)),
                        "quiet",
                    ),
                ],
                Vec::new(),
            )
        }
    }
}
