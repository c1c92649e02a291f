//! Parses the code that a grammar leaves as text: the arguments of Rust's macros, and the types that
//! Python writes as strings. It is only ever changed byte for byte, so that offsets hold.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Parse;
use crate::lang::grammar::lowering::Fragment;

pub fn annotation(text: &[u8], _label: &str, parse: Parse) -> Option<Fragment> {
    as_written(text, parse)
}

fn as_written(text: &[u8], parse: Parse) -> Option<Fragment> {
    Some(Fragment {
        lead: 0,
        tree: parse(text)?,
        text: text.to_vec(),
    })
}

/// What widespread macros take that is not quite Rust. Each group is blanked.
static NEARLY_RUST: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        // An enum that names its representation: `enum Protocol(u8) {`, `enum Mode: u8 {`.
        r"\benum\s+\w+\s*(\(\w+\)|:\s*\w+)\s*\{",
        // `cfg_if!`'s `if #[cfg(unix)] { … } else { … }`, which then has its attributes on blocks.
        r"\b((?:else\s+)?if)\s*#\[",
        // In a macro's body, the `$vis` before an item.
        r"(\$\w+)\s+(?:fn|struct|enum|const|static|type|trait|mod|use)\b",
    ];
    Regex::new(&format!("(?-u){}", shapes.join("|"))).expect("the shapes are valid")
});

/// `bitflags!`'s `struct Flags: u8 { const READ = 1; }`.
static FLAGS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(struct)\s+\w+\s*(:\s*\w+)\s*\{([^{}]*)\}").expect("the shape is valid")
});

/// `text` has its brackets. It is read as a list of expressions, or as a block of statements.
pub fn macro_arguments(text: &[u8], label: &str, parse: Parse) -> Option<Fragment> {
    let [opener, inside @ .., _] = text else {
        return None;
    };
    if !inside.iter().any(u8::is_ascii_alphabetic) {
        return None;
    }

    let inside = as_rust(inside);
    if label == "arm"
        && let Some(matched) = as_match(&inside, parse)
    {
        return Some(matched);
    }

    let as_list = || as_written(&[b"[", &inside[..], b"];"].concat(), parse);
    let as_block = || as_written(&[b"{", &inside[..], b"}"].concat(), parse);
    let is_sound = |fragment: &Fragment| !fragment.tree.root_node().has_error();

    let (likelier, other): (&dyn Fn() -> _, &dyn Fn() -> _) = match opener {
        b'{' => (&as_block, &as_list),
        _ => (&as_list, &as_block),
    };
    let first = likelier()?;
    if is_sound(&first) {
        return Some(first);
    }
    let loosely = || {
        as_written(
            &[&as_lists(&[b"[", &inside[..]].concat())[..], b"];"].concat(),
            parse,
        )
    };
    other()
        .filter(is_sound)
        .or_else(|| loosely().filter(is_sound))
        .or(Some(first))
}

/// Reads `matches!(shape, Circle(size) if size > 0)` as a `match` with one arm.
fn as_match(inside: &[u8], parse: Parse) -> Option<Fragment> {
    const LEAD: &[u8] = b"match ";

    let mut depth = 0;
    let comma = inside.iter().position(|byte| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        *byte == b',' && depth == 0
    })?;

    let arm = inside[comma + 1..].trim_ascii_end();
    let text = [
        LEAD,
        b" ",
        &inside[..comma],
        b"{",
        arm.strip_suffix(b",").unwrap_or(arm),
        b"=>0}",
    ]
    .concat();

    let fragment =
        as_written(&text, parse).filter(|fragment| !fragment.tree.root_node().has_error())?;
    Some(Fragment {
        lead: LEAD.len() as u32,
        ..fragment
    })
}

fn as_rust(written: &[u8]) -> Vec<u8> {
    let mut text = written.to_vec();
    if !written.contains(&b'{') && !written.contains(&b'$') {
        return text;
    }

    for found in NEARLY_RUST.captures_iter(written) {
        for group in found.iter().skip(1).flatten() {
            text[group.range()].fill(b' ');
        }
    }
    open_repetitions(&mut text);
    if written.trim_ascii_start().starts_with(b"if #[") {
        open_branches(&mut text);
    }

    // A macro's variable can stand wherever a name can.
    text.iter_mut()
        .filter(|byte| **byte == b'$')
        .for_each(|sign| *sign = b'_');

    for found in FLAGS.captures_iter(written) {
        if let (Some(keyword), Some(bits), Some(flags)) = (found.get(1), found.get(2), found.get(3))
        {
            text[keyword.range()].copy_from_slice(b"enum  ");
            text[bits.range()].fill(b' ');
            list_flags(&mut text[flags.range()]);
        }
    }
    text
}

/// Makes `$($name),*` into `$name`.
fn open_repetitions(text: &mut [u8]) {
    let mut repeats: Vec<bool> = Vec::new();
    for at in 0..text.len() {
        match text[at] {
            b'(' => {
                let is_repetition = text[..at].ends_with(b"$");
                repeats.push(is_repetition);
                if is_repetition {
                    text[at - 1..=at].fill(b' ');
                }
            }
            b')' if repeats.pop() == Some(true) => {
                let count = text[at..]
                    .iter()
                    .take(4)
                    .position(|sign| b"*+?".contains(sign));
                text[at..=at + count.unwrap_or(0)].fill(b' ');
            }
            _ => {}
        }
    }
}

/// Makes `{ "size": size }` and `low => high` into lists.
fn as_lists(written: &[u8]) -> Vec<u8> {
    let mut text = written.to_vec();
    for at in 1..text.len() {
        match written[at - 1..=at] {
            [b'"', b':'] => text[at] = b',',
            [b'=', b'>'] => text[at - 1..=at].copy_from_slice(b", "),
            [_, b'{'] => text[at] = b'[',
            [_, b'}'] => text[at] = b']',
            _ => {}
        }
    }
    text
}

/// Takes the braces off the branches of a `cfg_if!`, so that their items stand side by side.
fn open_branches(text: &mut [u8]) {
    let mut depth = 0;
    for at in 0..text.len() {
        let is_outermost = match text[at] {
            b'{' => {
                depth += 1;
                depth == 1
            }
            b'}' => {
                depth -= 1;
                depth == 0
            }
            _ => false,
        };
        if is_outermost {
            text[at] = b' ';
        } else if depth == 0 && text[at..].starts_with(b"else") {
            text[at..at + "else".len()].fill(b' ');
        }
    }
}

/// Makes `const READ = 1;` into `READ = 1,`.
fn list_flags(text: &mut [u8]) {
    for at in 0..text.len() {
        if text[at..].starts_with(b"const ") {
            text[at..at + "const".len()].fill(b' ');
        } else if text[at] == b';' {
            text[at] = b',';
        }
    }
}
