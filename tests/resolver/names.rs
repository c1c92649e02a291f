//! Finds the identifiers of a checkout without the binary's help, so that it can be checked.

use std::sync::LazyLock;

use regex::Regex;

use crate::answers::{Line, Place};
use crate::cases::Case;

/// Strings, numbers and, in the group, identifiers.
const TOKENS: &str = r#""(?:\\.|[^"\\\n])*"|\d\w*|([A-Za-z_]\w*)"#;

/// In C++, also literals with a suffix, and signs. The name of an operator is one place.
const CPP_TOKENS: &str = concat!(
    r#"(\boperator *(?:new\b|delete\b|co_await\b|"" *\w+|\(\)|[^\w\s(]+)"#,
    r"|\d[\d.]*_\w+|~\w+|->|[-+*/%^&|!=<>\[(])",
);

static WITH_SIGNS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("{SKIPPED}|{CPP_TOKENS}|{TOKENS}")).unwrap());

/// For C and its like. An `#include` line names a file, and a directive's own word names nothing.
const SKIPPED: &str = r"//.*|/\*(?s:.*?)\*/|'(?:\\.|[^'\\\n])'|(?m:^) *# *(?:include.*|\w+)";

static WITH_SLASH_COMMENTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("{SKIPPED}|{TOKENS}")).unwrap());
static WITH_HASH_COMMENTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r"#.*|'[^'\n]*'|{TOKENS}")).unwrap());

static WITH_DASH_COMMENTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("--.*|{TOKENS}")).unwrap());

const HASH_COMMENTED: [&str; 7] = [
    ".py",
    ".rb",
    ".sh",
    ".cmake",
    "CMakeLists.txt",
    "Makefile",
    "Kconfig",
];

/// The files that hold code. One whose name starts with a dot holds settings.
pub fn sources(case: &Case) -> impl Iterator<Item = (&String, &String)> {
    let is_hidden = |path: &str| path.split('/').any(|part| part.starts_with('.'));
    case.files.iter().filter(move |(path, _)| !is_hidden(path))
}

/// Where each identifier or operator starts, outside comments and strings. Keywords are among them.
pub fn places_in(case: &Case) -> Vec<Place> {
    let mut places = Vec::new();
    for (path, text) in sources(case) {
        let lexer = if HASH_COMMENTED.iter().any(|end| path.ends_with(end)) {
            &WITH_HASH_COMMENTS
        } else if path.ends_with(".lua") {
            &WITH_DASH_COMMENTS
        } else if path.ends_with(".cpp") || path.ends_with(".h") {
            &WITH_SIGNS
        } else {
            &WITH_SLASH_COMMENTS
        };

        let tokens = lexer
            .captures_iter(text)
            .filter_map(|token| token.iter().skip(1).flatten().next());

        // These lead to a type, a method or a module, and use none.
        let is_keyword = |word: &str| {
            ["auto", "override", "this"].contains(&word)
                || path.ends_with(".rs") && ["self", "Self", "super"].contains(&word)
        };
        for name in tokens.filter(|token| !is_keyword(token.as_str())) {
            places.push(place_after(path, &text[..name.start()]));
        }
    }
    places
}

/// The place that follows the start of a file's text.
fn place_after(path: &str, before: &str) -> Place {
    let line_start = before.rfind('\n').map_or(0, |line_end| line_end + 1);
    let line = Line {
        path: path.to_owned(),
        number: before.matches('\n').count() + 1,
    };
    Place {
        line,
        column: before.len() - line_start + 1,
    }
}
