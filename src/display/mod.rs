//! Text as people see it, the same on the command line and in the explorer. Nothing from a checkout reaches a terminal
//! except through here.

mod excerpt;
mod visible;

pub use excerpt::Excerpt;
pub use visible::{cut_end, cut_middle, cut_start, glyphs, visible, width};

use crate::engine::{Hit, Kind, Place};

/// How many lines of a file are shown before `[all N …]`.
pub const LINES_PER_FILE: usize = 10;

/// 47217 as `47,217`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    bstr::join(",", digits.as_bytes().rchunks(3).rev()).into_iter().map(char::from).collect()
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `(Results 1 – 3 of 3)`, which counts files.
pub fn results(files: usize) -> String {
    format!("(Results {} – {files} of {files})", files.min(1))
}

/// `in function()`, where a hit is in one that it does not itself name.
pub fn scope_label(hit: &Hit) -> Option<String> {
    let meaning = hit.meaning.as_ref()?;
    let scope = meaning.scope.as_deref().filter(|&scope| {
        meaning.kind.is_none() || meaning.kind == Some(Kind::Argument) || hit.name.as_deref() != Some(scope)
    })?;
    Some(format!("in {}{}", visible(scope.as_bytes()), if scope.ends_with(')') { "" } else { "()" }))
}

pub fn kind_label(hit: &Hit) -> Option<&'static str> {
    Some(hit.meaning.as_ref()?.kind?.name())
}

/// Reads `path:line[:column]`, with anything after a further colon left out, as a compiler or `grep -n` prints it. A
/// column that is not given is 0.
pub fn parse_place(text: &[u8]) -> Option<Place> {
    let number = |part: &[u8]| {
        str::from_utf8(part)
            .ok()
            .filter(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
            .map(|part| part.parse().unwrap_or(u32::MAX))
    };
    let parts: Vec<&[u8]> = text.split(|&byte| byte == b':').collect();
    let first = (1..parts.len()).find(|&index| number(parts[index]).is_some())?;
    let column = parts.get(first + 1).and_then(|part| number(part)).unwrap_or(0);
    Some(Place { path: bstr::join(":", &parts[..first]).into(), line: number(parts[first])?, column })
        .filter(|place| !place.path.is_empty())
}
