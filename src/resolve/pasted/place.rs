//! Finds the places in a text. Where a path starts is not written, so each reading is offered, and
//! it is for the caller to see which names a file.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use super::function_of_frame;
use crate::search::Place;

/// What follows a path. The first number is the line, and the second is the column.
const POSITIONS: [&str; 4] = [
    // `a.c:2:5`, or Bison's `a.y:2.5`. A number after a blank may start the line's own text.
    r":([0-9]+)\b(?:[:.,]([0-9]+)\b|[:,] ([0-9]+)\W*$)?",
    // A web page's `a.c#L2C5`
    r"#L([0-9]+)(?:[C:]([0-9]+))?",
    // Python's `File "a.py", line 2`
    r#"["']?, line ([0-9]+)(?:,? (?:col|column|character) ([0-9]+))?"#,
    // Visual C++'s `a.c(2,5)`.
    r"\(([0-9]+)(?:[,:] ?([0-9]+))?\)",
];

/// A path may start after any of these.
const BEFORE_PATH: &str = " \t\r\n\"'`([{<=‘“\u{a0}";

/// How many of a text's positions are tried, and how many starts for the path of each.
const MOST_POSITIONS: usize = 8;
const MOST_STARTS: usize = 16;

static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?-u){}", POSITIONS.join("|"))).expect("the patterns are valid")
});

pub struct PastedPlace {
    /// A column that is not given is 0.
    pub place: Place,
    /// The line or the column is written as 0.
    pub has_zero: bool,
    /// It is written as `f(2)`, and so may be no place at all.
    pub is_like_call: bool,
    /// It stands after a function and its offset, as in `poll+0x1c/0x90 net/a.c:7`.
    pub follows_frame: bool,
}

impl PastedPlace {
    /// Whether its path has no blank, quote or bracket in it.
    pub fn is_one_word(&self) -> bool {
        !self
            .place
            .path
            .chars()
            .any(|letter| BEFORE_PATH.contains(letter))
    }
}

/// The readings of the first position come first, and of those the one with the longest path.
pub fn places_in(text: &[u8]) -> Vec<PastedPlace> {
    let mut places = Vec::new();
    for position in POSITION.captures_iter(text).take(MOST_POSITIONS) {
        let (line, column) = numbers(&position);
        let before = &text[..position.get_match().start()];

        places.extend(paths_ending(before).into_iter().map(|path| PastedPlace {
            place: Place {
                path: path.into(),
                line,
                column: column.unwrap_or(0),
            },
            has_zero: line == 0 || column == Some(0),
            is_like_call: position.get_match().as_bytes().starts_with(b"("),
            follows_frame: function_of_frame(&before.to_str_lossy()).is_some(),
        }));
    }
    places
}

fn numbers(position: &Captures) -> (u32, Option<u32>) {
    let groups = position.iter().skip(1).flatten();
    let mut numbers =
        groups.map(|digits| digits.as_bytes().to_str_lossy().parse().unwrap_or(u32::MAX));
    (numbers.next().unwrap_or_default(), numbers.next())
}

/// For `at (my dir/a.c`: all of it, `(my dir/a.c`, `my dir/a.c` and `dir/a.c`.
fn paths_ending(text: &[u8]) -> Vec<&[u8]> {
    let mut paths = Vec::new();
    for (_, end, letter) in text.char_indices().rev() {
        if BEFORE_PATH.contains(letter) && paths.len() < MOST_STARTS {
            paths.push(&text[end..]);
        }
    }
    paths.push(text);
    paths.reverse();

    // `https://host/owner/project/blob/main/src/a.c` ends in the checkout's own path.
    if let Some(address) = paths.pop_if(|last| last.contains_str("://")) {
        let tails = address.find_iter("/").map(|slash| &address[slash + 1..]);
        paths.extend(
            tails
                .filter(|tail| !tail.starts_with(b"//"))
                .take(MOST_STARTS),
        );
    }

    paths.retain(|path| !path.is_empty());
    paths
}
