//! The rows that only the first screen's list has.

use super::canvas::{Canvas, Cells};
use crate::display::{counted, cut_end, cut_middle, visible, width};
use crate::engine::Uncommitted;
use crate::explorer::state::Entry;

/// How far each level of folders is indented.
const INDENT: usize = 2;

/// `  + lib/        271 files`.
pub fn entry_cells(canvas: &Canvas, entry: &Entry, room: usize) -> Cells {
    let indent = " ".repeat((INDENT * entry.depth.saturating_sub(1)).min(room / 2));
    let name = visible(&entry.path[entry.said..]);

    let (lead, name, style, count) = match &entry.folder {
        None => (indent + "  ", name, "", String::new()),
        Some(folder) => {
            let count = format!(" {}", counted(folder.files, "file"));
            match (entry.depth, folder.is_open) {
                (0, _) => (
                    indent,
                    visible(canvas.state.checkout_name.as_bytes()) + "/",
                    "path",
                    count,
                ),
                (_, true) => (indent + "- ", name + "/", "path", count),
                (_, false) => (indent + "+ ", name + "/", "path", count),
            }
        }
    };

    let name = cut_middle(&name, room.saturating_sub(lead.len() + width(&count)));
    Cells {
        left: vec![canvas.span(lead, "quiet"), canvas.span(name, style)],
        right: vec![canvas.span(count, "quiet")],
    }
}

pub fn uncommitted_cells(canvas: &Canvas, work: Uncommitted, room: usize) -> Cells {
    let files = counted(work.files, "file");
    let text = match work.definitions {
        0 => files,
        count => format!("{} in {files}", counted(count, "definition")),
    };
    labelled(canvas, &text, "uncommitted", room)
}

pub fn labelled(canvas: &Canvas, text: &str, label: &str, room: usize) -> Cells {
    let text = cut_end(
        &visible(text.as_bytes()),
        room.saturating_sub(label.len() + 1),
    );
    Cells {
        left: vec![canvas.span(text, "current")],
        right: vec![canvas.span(label, "label")],
    }
}
