//! C and C++ as they are really written.

mod declarations;
mod locals;
mod macros;

use crate::marked::{self, outline, unindent};

/// The lines with a name, as `line kind scope`.
fn references(path: &str, text: &str, name: &str) -> String {
    marked::references(path, &unindent(text), name)
}

/// Checks a file's outline, which is given as `kind container::name` for each declaration.
#[track_caller]
fn assert_outline(path: &str, text: &str, wanted: &[&str]) {
    assert_eq!(outline(path, &unindent(text)), wanted.join(", "));
}

/// Checks that `name` is declared on just those lines that end in a comment with its kind, such as
/// `// local`.
#[track_caller]
fn assert_declared(path: &str, text: &str, name: &str) {
    let marked =
        |(line, number): (&str, u32)| Some(format!("{number} {}", line.split_once("// ")?.1));
    let wanted: Vec<String> = unindent(text).lines().zip(1..).filter_map(marked).collect();

    let hits = references(path, text, name);
    let declared = |hit: &str| {
        let mut fields = hit.split(' ');
        let (line, kind) = (fields.next()?, fields.next()?);
        (kind != "-").then(|| format!("{line} {kind}"))
    };
    let found: Vec<String> = hits.split(", ").filter_map(declared).collect();
    assert_eq!(found, wanted);
}
