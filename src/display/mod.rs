//! Text as people see it, the same on the command line and in the explorer. Nothing from a checkout
//! reaches a terminal except through here.

mod ascii;
mod evidence;
mod excerpt;
pub mod past;
mod visible;

pub use ascii::{as_ascii, ascii_sign};
pub use evidence::{gap, note, reason};
pub use excerpt::Excerpt;
pub use visible::{cut_end, cut_middle, cut_start, fit, glyphs, visible, width, wrap};

use crate::engine::{Hit, Kind};

/// How many lines of a file are shown before `[all N …]`.
pub const LINES_PER_FILE: usize = 10;

/// 47217 as `47,217`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    bstr::join(",", digits.as_bytes().rchunks(3).rev())
        .into_iter()
        .map(char::from)
        .collect()
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// `(Results 1 – 3 of 3)`, which counts files.
pub fn results(files: usize) -> String {
    format!("(Results {} – {files} of {files})", files.min(1))
}

/// `in function()`, where a hit is in one that it does not itself name.
pub fn scope_label(hit: &Hit) -> Option<String> {
    let meaning = hit.meaning.as_ref()?;
    let scope = meaning.scope.as_deref().filter(|&scope| {
        meaning.kind.is_none()
            || meaning.kind == Some(Kind::Argument)
            || hit.name.as_deref() != Some(scope)
    })?;
    Some(format!(
        "in {}{}",
        visible(scope.as_bytes()),
        if scope.ends_with(')') { "" } else { "()" }
    ))
}

pub fn kind_label(hit: &Hit) -> Option<&'static str> {
    Some(hit.meaning.as_ref()?.kind?.name())
}
