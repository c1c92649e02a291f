//! Draws a tree of callers, callees, classes or includers.

use ratatui::text::Span;

use super::canvas::{Canvas, Cells, SEPARATOR, Spans, list_room, on_show};
use super::matches::count_cells;
use crate::display::{self, Excerpt, ListedPath, counted, cut_end, visible, width};
use crate::engine::{Hit, Relation};
use crate::explorer::state::{Branch, Focus, Node, Tree, View};

/// How far each level is indented.
const INDENT: usize = 2;
/// A row shows its line of code only if it has this many columns for it.
const LEAST_CODE: usize = 13;

pub fn draw(canvas: &mut Canvas, tree: &Tree) {
    let pane = canvas.layout.results;
    let (nodes, &cursor) = tree.shown();

    let percent = tree.loading.as_ref().and_then(|loading| loading.percent);
    let mut note = if let Some(percent) = percent {
        format!("partial {}%", percent.min(99))
    } else if tree.loading.is_some() || canvas.state.is_partial() {
        "partial".to_owned()
    } else {
        counted(nodes.iter().filter(|node| !node.is_root()).count(), "row")
    };
    if nodes.iter().any(|node| !node.gaps().is_empty()) {
        note = format!("incomplete{SEPARATOR}{note}");
    }
    canvas.frame(Focus::Results, &tree.heading(), &note);

    if let Some(cursor) = tree.counts {
        for (index, count) in on_show(&tree.folder_counts(), cursor, pane) {
            let cells = count_cells(canvas, count, list_room(pane));
            canvas.list_row(Focus::Results, cursor, index, cells);
        }
        return;
    }

    for (index, node) in on_show(nodes, cursor, pane) {
        let above = nodes[..index].last();
        let cells = cells(canvas, node, above, list_room(pane));
        canvas.list_row(Focus::Results, cursor, index, cells);
    }
}

/// The sign and the place come first. The label, and then the line of code, get what is left.
fn cells(canvas: &Canvas, node: &Node, above: Option<&Node>, room: usize) -> Cells {
    let view = &canvas.state.view;
    let has_gaps = !node.gaps().is_empty();
    let (sign, remark) = match node.branch {
        Branch::Closed => ("+", ""),
        Branch::Loading => ("-", " looking…"),
        Branch::Open if has_gaps => ("-", " incomplete"),
        Branch::Open => ("-", ""),
        Branch::Leaf if has_gaps => ("·", " incomplete"),
        Branch::Leaf if node.is_root() => ("·", " none"),
        Branch::Leaf => ("·", ""),
        Branch::Failed => ("·", " failed"),
        Branch::Cycle => ("↺", " cycle"),
    };
    let indent = " ".repeat((INDENT * node.depth).min(room / 3));
    let is_doubtful = node.hit.as_ref().is_some_and(Hit::is_doubted);
    let place = place_of(node, view, room / 2);
    let mut cells = Cells {
        left: vec![
            canvas.span(format!("{indent}{sign} "), "quiet"),
            canvas.span(if is_doubtful { "? " } else { "" }, "warning"),
        ],
        right: vec![canvas.span(format!(" {place}"), "quiet")],
    };

    let label = label_of(
        node,
        view,
        room.saturating_sub(cells.width() + remark.len()),
    );
    cells.left.push(canvas.span(label, "current"));
    let remark_style = if has_gaps { "warning" } else { "label" };
    cells.left.push(canvas.span(remark, remark_style));
    cells.left.push(Span::raw("  "));

    // The line of a class or of an `#include` only repeats a name.
    let free = room.saturating_sub(cells.width());
    let is_line_telling = !is_file(node) && !is_class(node);
    if let Some(hit) = &node.hit
        && is_line_telling
        && free >= LEAST_CODE
    {
        cells.left.extend(detail(canvas, hit, above, free));
    }
    cells
}

fn is_file(node: &Node) -> bool {
    node.spot.place.path == node.label
}

fn is_class(node: &Node) -> bool {
    matches!(
        node.relation,
        Relation::DirectBases | Relation::DirectDerived
    )
}

fn path_among(node: &Node, suffix: &str, view: &View) -> ListedPath {
    ListedPath::new(&node.spot.place.path, suffix, view.listed_paths())
}

fn label_of(node: &Node, view: &View, room: usize) -> String {
    if is_file(node) {
        path_among(node, "", view).cut(room)
    } else {
        cut_end(&visible(node.label.as_bytes()), room)
    }
}

fn place_of(node: &Node, view: &View, room: usize) -> String {
    let line = format!(":{}", node.spot.place.line);
    if node.is_root() {
        return String::new();
    }
    if is_file(node) {
        return line;
    }

    // A class shows no code, so its folders have that room.
    let path = path_among(node, &line, view);
    let shortest = path.shortest();
    if is_class(node) || width(&shortest) > room {
        path.cut(room)
    } else {
        shortest
    }
}

/// A hit's reason, or else its line.
fn detail(canvas: &Canvas, hit: &Hit, above: Option<&Node>, room: usize) -> Spans {
    if let Some(reason) = new_reason(hit, above) {
        return vec![canvas.span(cut_end(&reason, room), "quiet")];
    }

    let excerpt = Excerpt {
        text: &hit.text,
        marks: &hit.marks,
        room,
        unindent: usize::MAX,
    };
    let pieces = excerpt.pieces().into_iter();
    pieces
        .map(|piece| canvas.span(piece.text, "quiet"))
        .collect()
}

/// A reason is given once for a run of rows that share it.
fn new_reason(hit: &Hit, above: Option<&Node>) -> Option<String> {
    let reason = hit.reason.as_ref()?;
    let reason_above = above.and_then(|node| node.hit.as_ref()?.reason.as_ref());
    (reason_above != Some(reason)).then(|| visible(display::reason(reason).as_bytes()))
}
