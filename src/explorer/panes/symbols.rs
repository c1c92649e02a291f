//! Sets the symbols of the upper list in columns.

use ratatui::text::Span;

use super::canvas::{Canvas, Cells};
use crate::display::{ListedPath, counted, cut_end, cut_start, fit, visible, width};
use crate::engine::{Detail, Kind, Role, Symbol};
use crate::explorer::state::Choices;

/// In fewer columns than this, a symbol's kind and its count of files are left out.
const ROOM_FOR_KINDS: usize = 56;
/// Enough for `≤12,345 files`, and a blank.
const USE_WIDTH: usize = 14;

/// The widths of a symbol's cells. All but the last include the blank that ends them.
#[derive(Default)]
struct Columns {
    name: usize,
    kind: usize,
    container: usize,
    files: usize,
    place: usize,
}

pub struct SymbolTable<'a> {
    choices: &'a Choices,
    columns: Columns,
}

impl<'a> SymbolTable<'a> {
    /// The place, as far as tells it apart, and the name come first. The container and then the other
    /// folders get what is left.
    pub fn new(
        choices: &'a Choices,
        shown: impl Iterator<Item = &'a Symbol>,
        room: usize,
    ) -> SymbolTable<'a> {
        let mut table = SymbolTable {
            choices,
            columns: Columns::default(),
        };
        let shown: Vec<&Symbol> = shown.collect();
        let widest = |measure: &dyn Fn(&Symbol) -> usize| {
            shown
                .iter()
                .map(|symbol| measure(symbol))
                .max()
                .unwrap_or(0)
        };

        let longest_name =
            widest(&|symbol| width(&symbol.name) + width(&table.parameters(symbol))) + 1;
        let longest_container =
            widest(&|symbol| width(symbol.container.rsplit("::").next().unwrap_or_default()) + 1);
        let file = widest(&|symbol| width(&table.place(symbol).shortest())).min(room / 2);
        let (kind, files) = match room {
            ..ROOM_FOR_KINDS => (0, 0),
            _ => {
                let counts = shown.iter().map(|symbol| width(&table.files(symbol)) + 1);
                let files = counts
                    .max()
                    .filter(|&widest| widest > 1)
                    .unwrap_or(USE_WIDTH);
                (widest(&|symbol| kind_of(symbol).len()) + 1, files)
            }
        };
        let left = room.saturating_sub(file + kind + files);

        // A long name still leaves a third of that to the container.
        let name = longest_name.min(left - longest_container.min(left / 3));
        let container = widest(&|symbol| width(&symbol.container) + 1).min(left - name);
        let place = room.saturating_sub(name + kind + container + files);
        table.columns = Columns {
            name,
            kind,
            container,
            files,
            place,
        };
        table
    }

    pub fn cells(&self, canvas: &Canvas, symbol: &Symbol) -> Cells {
        let columns = &self.columns;
        let name = cut_end(
            &visible(symbol.name.as_bytes()),
            columns.name.saturating_sub(1),
        );
        let parameters = in_column(&self.parameters(symbol), columns.name - width(&name));
        let container = visible(symbol.container.as_bytes());
        let container = cut_container(&container, columns.container.saturating_sub(1));
        let files = format!(
            "{:>1$}",
            self.files(symbol),
            columns.files.saturating_sub(1)
        );

        Cells {
            left: vec![
                canvas.span(name, "current"),
                Span::raw(parameters),
                canvas.span(in_column(kind_of(symbol), columns.kind), "label"),
                Span::raw(in_column(&container, columns.container)),
                canvas.span(in_column(&files, columns.files), "quiet"),
            ],
            right: vec![canvas.span(self.place(symbol).cut(columns.place), "quiet")],
        }
    }

    fn detail(&self, symbol: &Symbol) -> Option<&Detail> {
        self.choices.details.get(symbol)
    }

    fn parameters(&self, symbol: &Symbol) -> String {
        let parameters = self
            .detail(symbol)
            .and_then(|detail| detail.parameters.as_deref());
        visible(parameters.unwrap_or_default().as_bytes())
    }

    /// `≤12 files`.
    fn files(&self, symbol: &Symbol) -> String {
        let count = |detail: &Detail| {
            let bound = if detail.has_namesakes && detail.files > 1 {
                "≤"
            } else {
                ""
            };
            format!("{bound}{}", counted(detail.files, "file"))
        };
        self.detail(symbol).map(count).unwrap_or_default()
    }

    fn place(&self, symbol: &Symbol) -> ListedPath {
        let listed = self.choices.symbols().map(|other| other.path.as_slice());
        ListedPath::new(&symbol.path, &format!(":{}", symbol.line), listed)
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
