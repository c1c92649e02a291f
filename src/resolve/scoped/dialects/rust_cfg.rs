//! Whether a `#[cfg(…)]` is likely to hold in a build on this machine. That only ranks twins.

use std::env::consts::{ARCH, FAMILY, OS};

use bstr::ByteSlice;
use serde_json::Value;

use super::FOR_OTHER_SYSTEM;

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

/// Whether an attribute lets its item into a build with the features that `is_on` admits. Any but
/// `cfg` does.
fn admits(attribute: &str, is_on: &dyn Fn(&str) -> bool) -> bool {
    let code = attribute.lines().filter_map(|line| line.split("//").next());
    let compact: String = code.flat_map(str::split_whitespace).collect();
    let predicate = compact
        .strip_prefix("#[cfg(")
        .and_then(|rest| rest.strip_suffix(")]"));
    predicate.is_none_or(|predicate| holds(predicate, is_on, 0))
}

/// 0 if a plain build has the attribute's item, 1 if other features bring it in, and else more.
pub fn unlikelihood(attribute: &str, manifest: Option<&Value>) -> u8 {
    let defaults = manifest.map(default_features);
    let is_default = |feature: &str| defaults.as_ref().is_none_or(|all| all.contains(&feature));

    if admits(attribute, &is_default) {
        0
    } else if admits(attribute, &|_| true) || admits(attribute, &|_| false) {
        1
    } else {
        FOR_OTHER_SYSTEM
    }
}

/// The attributes of the branches of `cfg_if!` that are open at the end of a text.
pub fn open_branches(text: &[u8]) -> Vec<&str> {
    let start = text.find("if #[cfg").unwrap_or(text.len());
    let mut open: Vec<usize> = Vec::new();
    for offset in memchr::memchr2_iter(b'{', b'}', &text[start..]) {
        match text[start + offset] {
            b'{' => open.push(start + offset),
            _ => drop(open.pop()),
        }
    }

    let attribute_before = |brace: usize| {
        let head = text[..brace].trim_ascii_end();
        let keyword = head.rfind("if #[").filter(|_| head.ends_with(b")]"))?;
        head[keyword + "if ".len()..].to_str().ok()
    };
    open.into_iter().filter_map(attribute_before).collect()
}

/// `default`, and all that it turns on in its own crate.
fn default_features(manifest: &Value) -> Vec<&str> {
    let mut features = vec!["default"];
    let mut next = 0;

    while let Some(&feature) = features.get(next) {
        let listed = manifest["features"][feature]
            .as_array()
            .into_iter()
            .flatten();
        for name in listed.filter_map(Value::as_str) {
            if !features.contains(&name) {
                features.push(name);
            }
        }
        next += 1;
    }
    features
}

fn holds(predicate: &str, is_on: &dyn Fn(&str) -> bool, depth: usize) -> bool {
    let call = predicate
        .strip_suffix(')')
        .and_then(|call| call.split_once('('));
    let each = |list| operands(list).map(move |operand| holds(operand, is_on, depth + 1));

    match (call, predicate.split_once('=')) {
        _ if depth > DEEPEST => true,
        (Some(("all", list)), _) => each(list).all(|holds| holds),
        (Some(("any", list)), _) => each(list).any(|holds| holds),
        (Some((_, list)), _) => !each(list).all(|holds| holds),
        (None, Some(("feature", name))) => is_on(name.trim_matches('"')),
        (None, Some((_, value))) => {
            [OS, FAMILY, ARCH, "gnu", "64", "little"].contains(&value.trim_matches('"'))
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
