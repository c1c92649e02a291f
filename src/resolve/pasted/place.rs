//! Finds the places in a text. Where a path starts is not written, so each reading is offered, and
//! it is for the caller to see which names a file.

use std::sync::LazyLock;

use bstr::{BString, ByteSlice};
use regex::bytes::{Captures, Regex};

use super::function_of_frame;
use crate::search::Place;

/// What follows a path. The first number is the line, and the second is the column.
const POSITIONS: [&str; 5] = [
    // `a.c:2:5`, or Bison's `a.y:2.5`. A number after a blank may start the line's own text.
    r":([0-9]+)\b(?:(?:[:.,]|,? col(?:umn)? )([0-9]+)\b|[:,] ([0-9]+)\W*$)?",
    // A web page's `a.c#L2C5`
    r"#L([0-9]+)(?:[C:]([0-9]+))?",
    // Python's `File "a.py", line 2`, and a shell's `a.sh: line 2`
    r#"["']?[,:] line ([0-9]+)(?:,? (?:col|column|character) ([0-9]+))?"#,
    // Visual C++'s `a.c(2,5)`
    r"\(([0-9]+)(?:[,:] ?([0-9]+))?\)",
    // Vim's `a.c|2 col 5|`
    r"\|([0-9]+)(?: col ([0-9]+))?[^|]{0,16}\|",
];

/// What a web address has before the path in the checkout, each with how many parts follow that
/// name a revision.
const BEFORE_WEB_PATH: [(&str, usize); 4] =
    [("/blob/", 1), ("/blame/", 1), ("/raw/", 1), ("/source/", 0)];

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
    /// Its path starts at the root, wherever the user is, as that of a web address does.
    pub is_from_root: bool,
}

impl PastedPlace {
    /// Whether it is plain where its path starts, as it is not with a blank or a quote in it.
    pub fn is_one_word(&self) -> bool {
        self.is_from_root
            || !self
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

        let reading = |path: BString, is_from_root: bool| PastedPlace {
            place: Place {
                path,
                line,
                column: column.unwrap_or(0),
            },
            has_zero: line == 0 || column == Some(0),
            is_like_call: position.get_match().as_bytes().starts_with(b"("),
            follows_frame: function_of_frame(&before.to_str_lossy()).is_some(),
            is_from_root,
        };

        let last_word = before.rsplit(u8::is_ascii_whitespace).next();
        match last_word.and_then(path_in_address) {
            Some(path) => places.push(reading(path, true)),
            None => places.extend(
                paths_ending(before)
                    .into_iter()
                    .flat_map(spellings)
                    .map(|path| reading(path, false)),
            ),
        }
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

    paths.retain(|path| !path.is_empty());
    paths
}

/// A path as it is, and then without Windows's backslashes, or a diff's `a/` and `b/`.
fn spellings(path: &[u8]) -> Vec<BString> {
    let mut spellings = vec![BString::from(path)];
    if path.contains(&b'\\') {
        spellings.push(path.replace("\\", "/").into());
    }
    if let [b'a' | b'b', b'/', rest @ ..] = path {
        spellings.push(rest.into());
    }
    spellings
}

/// `my src/a.c` for `https://host/owner/project/blob/main/my%20src/a.c?plain=1`.
fn path_in_address(address: &[u8]) -> Option<BString> {
    let (scheme, rest) = address.split_once_str("://")?;
    let rest = rest.split_str("?").next()?;

    let after_marker = |(marker, parts): (&str, usize)| {
        let (_, tail) = rest.split_once_str(marker)?;
        tail.splitn_str(parts + 1, "/").nth(parts)
    };
    let path = if scheme.ends_with(b"file") {
        rest
    } else {
        BEFORE_WEB_PATH.into_iter().find_map(after_marker)?
    };
    Some(percent_encoding::percent_decode(path).collect())
}
