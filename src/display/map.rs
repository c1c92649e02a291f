//! What is said of a folder, in words.

use super::{counted, visible};
use crate::engine::{Area, Neighbour, Share, Survey};

/// `6.1 MB`.
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{} kB", bytes / 1_000),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

/// `271 files, 6.1 MB`.
pub fn extent(files: usize, bytes: u64) -> String {
    format!("{}, {}", counted(files, "file"), size(bytes))
}

/// `lib/`, or `lib/*` for only the files that lie directly in it.
pub fn area(area: &Area) -> String {
    let folder = if area.folder.is_empty() {
        ".".to_owned()
    } else {
        visible(&area.folder)
    };
    folder + if area.is_shallow { "/*" } else { "/" }
}

/// A `?` for a neighbour that only guesses join a folder to.
pub fn doubt(other: &Neighbour) -> &'static str {
    if other.is_certain { "" } else { "?" }
}

/// The languages that have a hundredth of a folder's bytes, each with its share: `c++ 98%`.
pub fn languages(survey: &Survey) -> impl Iterator<Item = (&Share, String)> {
    let percent = |share: &Share| {
        (100 * share.bytes + survey.bytes / 2)
            .checked_div(survey.bytes)
            .unwrap_or(0)
    };
    let notable = survey
        .languages
        .iter()
        .filter(move |share| percent(share) > 0);
    notable.map(move |share| (share, format!("{} {}%", share.language, percent(share))))
}
