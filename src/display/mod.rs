//! Text as people see it, the same in every front end. Nothing from a checkout reaches
//! a terminal except through here.

mod ascii;
pub mod drawing;
mod evidence;
mod excerpt;
pub mod hover;
pub mod map;
pub mod markdown;
pub mod past;
mod paths;
mod refusal;
mod visible;

pub use ascii::{as_ascii, ascii_sign};
pub use evidence::{gap, not_certain, note, reason};
pub use excerpt::{EXCERPT_TAB_WIDTH, Excerpt};
pub use paths::ListedPath;
pub use refusal::refusal;
pub use visible::{cut_end, cut_middle, cut_start, fit, glyphs, visible, width, wrap, wrap_after};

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

/// `46 lines in 3 files`.
pub fn lines_in_files(lines: usize, files: usize) -> String {
    format!("{} in {}", counted(lines, "line"), counted(files, "file"))
}

/// `(Results 1 – 3 of 3)`, which counts files.
pub fn results(files: usize) -> String {
    format!("(Results {} – {files} of {files})", files.min(1))
}

/// The function that a hit is in, unless the hit itself names it.
pub fn function_of(hit: &Hit) -> Option<&str> {
    let meaning = hit.meaning.as_ref()?;
    meaning.scope.as_deref().filter(|&scope| {
        meaning.kind.is_none()
            || meaning.kind == Some(Kind::Argument)
            || hit.name.as_deref() != Some(scope)
    })
}

/// `function()`. A test that is named by a macro's call has its parentheses already.
pub fn as_call(function: &str) -> String {
    visible(function.as_bytes()) + if function.ends_with(')') { "" } else { "()" }
}

/// `in function()`.
pub fn scope_label(hit: &Hit) -> Option<String> {
    Some(format!("in {}", as_call(function_of(hit)?)))
}

pub fn kind_label(hit: &Hit) -> Option<&'static str> {
    Some(hit.meaning.as_ref()?.kind?.name())
}
