//! Parses the code that a grammar leaves as text: the arguments of Rust's macros, and the types that
//! Python writes as strings. It is only ever changed byte for byte, so that offsets hold.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Parse;
use crate::lang::grammar::lowering::Fragment;

pub fn as_written(text: &[u8], parse: Parse) -> Option<Fragment> {
    Some(Fragment {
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
    ];
    Regex::new(&format!("(?-u){}", shapes.join("|"))).expect("the shapes are valid")
});

/// `bitflags!`'s `struct Flags: u8 { const READ = 1; }`.
static FLAGS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(struct)\s+\w+\s*(:\s*\w+)\s*\{([^{}]*)\}").expect("the shape is valid")
});

/// `text` has its brackets. It is read as a list of expressions, or as a block of statements.
pub fn macro_arguments(text: &[u8], parse: Parse) -> Option<Fragment> {
    let [opener, inside @ .., _] = text else {
        return None;
    };
    if !inside.iter().any(u8::is_ascii_alphabetic) {
        return None;
    }

    let as_list = || as_written(&[b"[", inside, b"];"].concat(), parse);
    let as_block = || as_written(&[b"{", &as_items(inside)[..], b"}"].concat(), parse);
    let is_sound = |fragment: &Fragment| !fragment.tree.root_node().has_error();

    let (likelier, other): (&dyn Fn() -> _, &dyn Fn() -> _) = match opener {
        b'{' => (&as_block, &as_list),
        _ => (&as_list, &as_block),
    };
    let first = likelier()?;
    if is_sound(&first) {
        return Some(first);
    }
    other().filter(is_sound).or(Some(first))
}

fn as_items(written: &[u8]) -> Vec<u8> {
    let mut text = written.to_vec();
    for found in NEARLY_RUST.captures_iter(written) {
        for group in found.iter().skip(1).flatten() {
            text[group.range()].fill(b' ');
        }
    }
    if written.trim_ascii_start().starts_with(b"if #[") {
        open_branches(&mut text);
    }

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
