//! A tree of callers, callees, classes or includers.

use ratatui::text::Span;

use super::{Canvas, spans_width};
use crate::display::{Excerpt, counted, cut_end, cut_middle, visible};
use crate::engine::Relation;
use crate::explorer::state::{Branch, Focus, Tree};

pub fn draw(canvas: &mut Canvas, tree: &Tree) {
    let (state, pane) = (canvas.state, canvas.layout.results);
    let (nodes, cursor) = tree.shown();
    let note = if tree.loading.is_some() || state.is_partial() {
        "partial".to_owned()
    } else {
        counted(nodes.iter().filter(|node| node.depth > 0).count(), "row")
    };
    canvas.frame(
        pane,
        state.view.active() == Focus::Results,
        &tree.title,
        &note,
    );
    let room = usize::from(pane.inner.width).saturating_sub(2);
    for (row, (index, node)) in nodes
        .iter()
        .enumerate()
        .skip(cursor.top)
        .take(pane.rows())
        .enumerate()
    {
        let (sign, remark) = match node.branch {
            Branch::Closed => ("+", ""),
            Branch::Loading => ("-", " looking…"),
            Branch::Open => ("-", ""),
            Branch::Leaf => ("·", if node.depth == 0 { " none" } else { "" }),
            Branch::Cycle => ("↺", " cycle"),
        };
        let is_doubtful = node
            .hit
            .as_ref()
            .is_some_and(|hit| hit.certain == Some(false));
        let mut left = vec![
            canvas.span(
                format!("{}{sign} ", " ".repeat((2 * node.depth).min(room / 3))),
                "quiet",
            ),
            canvas.span(if is_doubtful { "? " } else { "" }, "warning"),
        ];
        let is_file = node
            .spot
            .as_ref()
            .is_some_and(|spot| spot.place.path == node.label);
        // A class's line only repeats its name, so its path has that room.
        let is_class = matches!(
            node.relation,
            Relation::DirectBases | Relation::DirectDerived
        );
        let place = node.spot.as_ref().filter(|_| node.depth > 0).map(|spot| {
            format!(
                "{}:{}",
                if is_file {
                    String::new()
                } else if is_class {
                    visible(&spot.place.path)
                } else {
                    visible(
                        spot.place
                            .path
                            .rsplit(|&byte| byte == b'/')
                            .next()
                            .unwrap_or_default(),
                    )
                },
                spot.place.line
            )
        });
        let right = vec![canvas.span(
            format!(" {}", cut_middle(&place.unwrap_or_default(), room / 2)),
            "quiet",
        )];
        let free = room.saturating_sub(spans_width(&left) + spans_width(&right) + remark.len());
        let label = visible(node.label.as_bytes());
        left.extend([
            canvas.span(
                if is_file {
                    cut_middle(&label, free)
                } else {
                    cut_end(&label, free)
                },
                "current",
            ),
            canvas.span(remark, "label"),
            Span::raw("  "),
        ]);
        let free = room.saturating_sub(spans_width(&left) + spans_width(&right));
        match node
            .hit
            .as_ref()
            .filter(|_| free > 12 && !is_file && !is_class)
        {
            // A reason is given once for a run of rows that share it.
            Some(hit)
                if let Some(reason) = hit.reason.as_ref().filter(|_| {
                    nodes[index - 1]
                        .hit
                        .as_ref()
                        .is_none_or(|above| above.reason != hit.reason)
                }) =>
            {
                left.push(canvas.span(cut_end(&visible(reason.as_bytes()), free), "quiet"))
            }
            Some(hit) => left.extend(
                Excerpt {
                    text: &hit.text,
                    marks: &hit.marks,
                    room: free,
                    unindent: usize::MAX,
                }
                .pieces()
                .into_iter()
                .map(|piece| canvas.span(piece.text, "quiet")),
            ),
            None => {}
        }
        canvas.list_row(
            Focus::Results,
            pane.inner,
            row,
            index == cursor.row,
            left,
            right,
        );
    }
}
