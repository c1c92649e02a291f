//! `--depth`, `--format dot` and `--format mermaid`: a relation as a tree, or as a drawing.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};

use anyhow::{Result, ensure};
use hashbrown::HashMap;
use serde_json::json;

use super::arguments::{Arguments, AskedFormat, Command, Format};
use super::asker::{Asker, report_gaps};
use super::{Outcome, stream};
use crate::display::drawing::{Drawing, Shape};
use crate::display::{self, counted};
use crate::engine::{Edge, Graph, Node, Place, Relation, Target};

const TREES: &str = "callers, callees, bases, derived, includes and includers";

/// The most columns of a line of code in a tree.
const LONGEST_CODE: usize = 80;

/// These flags are for every command in name only.
pub fn check_flags(arguments: &Arguments) -> Result<()> {
    let is_tree = arguments
        .command
        .as_ref()
        .is_some_and(|command| command.tree().is_some());
    let is_map = matches!(arguments.command, Some(Command::Map { .. }));
    let draws = arguments
        .shared
        .format
        .and_then(AskedFormat::notation)
        .is_some();

    ensure!(
        is_tree || arguments.shared.depth.is_none(),
        "--depth is for {TREES}"
    );
    ensure!(
        is_tree || is_map || !draws,
        "--format dot and --format mermaid are for map, {TREES}"
    );
    Ok(())
}

pub fn print(mut asker: Asker, relation: Relation, arguments: &[OsString]) -> Result<Outcome> {
    // With no depth, a drawing has what the command lists.
    let lists_all = matches!(relation, Relation::Bases | Relation::Derived);
    let depth = asker
        .session
        .depth
        .unwrap_or(if lists_all { usize::MAX } else { 1 });

    let mut draft = Draft::default();
    let outcome = asker.each(arguments, |asker, typed| {
        let graph = graph(asker, relation, typed, depth)?;
        let typed = typed.to_string_lossy();
        let title = format!("{} {typed}", relation.title());
        match asker.session.notation {
            Some(_) if graph.summary.is_unknown => {}
            Some(_) => draft.add(&graph, relation),
            None => print_tree(asker, &graph, &title, &typed)?,
        }

        let outcome = if graph.nodes[0].edges.is_empty() {
            Outcome::Nothing
        } else {
            Outcome::Found
        };
        report_gaps(&graph.summary.gaps);
        asker.say_if_none(outcome, graph.summary, &title, &typed);
        Ok(outcome)
    })?;

    if let Some(notation) = asker
        .session
        .notation
        .filter(|_| !draft.drawing.boxes.is_empty())
    {
        stream::stdout().write_all(draft.finish().in_notation(notation).as_bytes())?;
    }
    Ok(outcome)
}

fn graph(asker: &mut Asker, relation: Relation, typed: &OsStr, depth: usize) -> Result<Graph> {
    let target = match relation {
        Relation::Includes | Relation::Includers => Target::Place(asker.file(typed)?),
        _ => asker.session.paths.target(typed)?,
    };
    let only = &asker.only;
    asker.session.with_engine(|session, engine| {
        engine.graph(relation, &target, depth, only, session.prefer.as_deref())
    })
}

fn print_tree(asker: &mut Asker, graph: &Graph, title: &str, typed: &str) -> io::Result<()> {
    let rows = graph.rows();
    let is_text = asker.session.format == Format::Text;
    if is_text && !rows.is_empty() {
        asker
            .printer
            .line(&[("", &format!("{title}: {}", counted(rows.len(), "line")))])?;
    }

    for (depth, parent, edge) in rows {
        if is_text {
            print_row(asker, depth, edge, &graph.nodes[edge.to])?;
        } else {
            let more = json!({ "depth": depth, "parent": parent.label });
            asker.printer.print_hit(&edge.line, typed, &more)?;
        }
    }
    asker.printer.flush()
}

/// `    grow  shape.cpp:9  log(shape.area());  ?`
fn print_row(asker: &mut Asker, depth: usize, edge: &Edge, node: &Node) -> io::Result<()> {
    let hit = &edge.line.hits[0];
    let place = format!(
        "{}:{}",
        asker.session.paths.shown(&edge.line.path),
        hit.line
    );
    let code = display::Excerpt {
        text: &hit.text,
        marks: &hit.marks,
        room: LONGEST_CODE,
        unindent: usize::MAX,
    };

    let doubt = if hit.is_doubted() { "  ?" } else { "" };
    let repeat = if edge.is_first || node.edges.is_empty() {
        ""
    } else {
        "  (opened elsewhere)"
    };
    asker.printer.line(&[
        ("", &"  ".repeat(depth)),
        ("1", &node.label),
        ("", "  "),
        ("4", &place),
        ("", &format!("  {}", code.plain())),
        ("2", &format!("{doubt}{repeat}")),
    ])
}

/// The graphs of all the arguments, as one drawing.
#[derive(Default)]
struct Draft {
    drawing: Drawing,
    /// For each box.
    places: Vec<Option<Place>>,
    boxes: HashMap<(String, Option<Place>), usize>,
}

impl Draft {
    /// An arrow goes from a caller, a derived class or an includer, whichever end was asked about.
    fn add(&mut self, graph: &Graph, relation: Relation) {
        let boxes: Vec<usize> = graph.nodes.iter().map(|node| self.box_of(node)).collect();
        self.drawing.boxes[boxes[0]].is_bold = true;

        let is_reversed = matches!(
            relation,
            Relation::Callers | Relation::Derived | Relation::Includers
        );
        for (node, &own) in graph.nodes.iter().zip(&boxes) {
            for edge in &node.edges {
                let ends = if is_reversed {
                    (boxes[edge.to], own)
                } else {
                    (own, boxes[edge.to])
                };
                let arrow = self.drawing.arrows.entry(ends).or_default();
                arrow.is_certain |= !edge.line.hits[0].is_doubted();
            }
        }
    }

    fn box_of(&mut self, node: &Node) -> usize {
        let place = node.place.clone().map(|place| Place { column: 0, ..place });
        *self
            .boxes
            .entry((node.label.clone(), place))
            .or_insert_with(|| {
                self.drawing.boxes.push(Shape {
                    label: node.label.clone(),
                    is_bold: false,
                });
                self.places.push(node.place.clone());
                self.places.len() - 1
            })
    }

    /// Namesakes get their places.
    fn finish(mut self) -> Drawing {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for shape in &self.drawing.boxes {
            *counts.entry(shape.label.clone()).or_default() += 1;
        }

        for (shape, place) in self.drawing.boxes.iter_mut().zip(&self.places) {
            if let Some(place) = place.as_ref().filter(|_| counts[&shape.label] > 1) {
                shape.label += &format!(" ({}:{})", place.path, place.line);
            }
        }
        self.drawing
    }
}
