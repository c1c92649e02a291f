//! Whether a `#[cfg(…)]` is likely to hold in a build on this machine. That only ranks twins.

use std::env::consts::{ARCH, FAMILY, OS};

/// The names of files and folders that hold one system's code.
const SYSTEMS: [&str; 8] = [
    "windows", "unix", "linux", "macos", "wasi", "wasip1", "wasm", "hermit",
];

/// A predicate that nests deeper is taken to hold.
const DEEPEST: usize = 16;

pub fn names_other_system(part: &[u8]) -> bool {
    let name = part.strip_suffix(b".rs").unwrap_or(part);
    SYSTEMS
        .iter()
        .any(|system| system.as_bytes() == name && ![OS, FAMILY].contains(system))
}

/// Any other attribute is likely.
pub fn is_likely(attribute: &str) -> bool {
    let compact: String = attribute.split_whitespace().collect();
    let predicate = compact
        .strip_prefix("#[cfg(")
        .and_then(|rest| rest.strip_suffix(")]"));
    predicate.is_none_or(|predicate| holds(predicate, 0))
}

fn holds(predicate: &str, depth: usize) -> bool {
    let call = predicate
        .strip_suffix(')')
        .and_then(|call| call.split_once('('));
    let each = |list| operands(list).map(move |operand| holds(operand, depth + 1));

    match (call, predicate.split_once('=')) {
        _ if depth > DEEPEST => true,
        (Some(("all", list)), _) => each(list).all(|holds| holds),
        (Some(("any", list)), _) => each(list).any(|holds| holds),
        (Some((_, list)), _) => !each(list).all(|holds| holds),
        (None, Some(("feature", _))) => true,
        (None, Some((_, value))) => {
            [OS, FAMILY, ARCH, "64", "little"].contains(&value.trim_matches('"'))
        }
        (None, None) => [FAMILY, "debug_assertions"].contains(&predicate),
    }
}

/// The parts of a list between its outermost commas.
fn operands(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = list.split(move |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    });
    parts.filter(|part| !part.is_empty())
}
