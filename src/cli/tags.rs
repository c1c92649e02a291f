//! Prints the index's symbols as a ctags file. It reads no source file.

use std::cmp::Ordering;

use anyhow::Result;
use bstr::ByteSlice;

use super::Outcome;
use super::raw_lines::RawLines;
use super::session::Session;
use crate::engine::{Kind, Role, Symbol};

const HEADER: [&str; 3] = [
    "!_TAG_FILE_FORMAT\t2\t//",
    "!_TAG_FILE_SORTED\t1\t//",
    "!_TAG_PROGRAM_NAME\txrtui\t//",
];

pub fn print(session: &mut Session) -> Result<Outcome> {
    let mut lines = session.with_engine(|session, engine| {
        let mut lines = Vec::new();
        engine.each_symbol(|symbol, is_file_local| {
            let is_tag = symbol.role == Role::Definition || symbol.kind == Kind::Prototype;
            let path = session.paths.shown(&symbol.path);
            if !is_tag || !can_be_written(&symbol.name, &path) {
                return;
            }

            let mut line = tag_line(&symbol, &path);
            if is_file_local {
                line.extend_from_slice(b"\tfile:");
            }
            lines.push(line);
        })?;
        Ok(lines)
    })?;
    lines.sort_unstable_by(|a, b| compare(a, b));

    let mut out = RawLines::to_stdout();
    for line in HEADER {
        out.write_own(line)?;
    }
    for line in lines {
        out.write(&line)?;
    }
    out.finish()?;
    Ok(Outcome::Found)
}

fn can_be_written(name: &str, path: &[u8]) -> bool {
    // The format has no way to write a tab or a line end in these two fields.
    let has_control = |field: &[u8]| field.iter().any(u8::is_ascii_control);
    let breaks_line = has_control(name.as_bytes()) || has_control(path);
    let looks_like_header = name.starts_with('!');

    // An editor may hand a file name with backticks to a shell.
    let could_run = path.contains(&b'`');
    !breaks_line && !looks_like_header && !could_run
}

/// The name, the path, the line and then the named fields, with a tab between each two.
fn tag_line(symbol: &Symbol, path: &[u8]) -> Vec<u8> {
    let mut fields = format!("\t{};\"\tkind:{}", symbol.line, symbol.kind.name());
    if !symbol.container.is_empty() {
        fields += "\tscope:";
        fields += &symbol.container;
    }
    [symbol.name.as_bytes(), b"\t", path, fields.as_bytes()].concat()
}

/// By name. Among a name's lines, definitions come before prototypes, as editors jump to the first.
fn compare(a: &[u8], b: &[u8]) -> Ordering {
    let name = |line| <[u8]>::split_str(line, "\t").next();
    let is_prototype = |line: &[u8]| line.contains_str("\tkind:prototype");

    name(a)
        .cmp(&name(b))
        .then_with(|| is_prototype(a).cmp(&is_prototype(b)))
        .then_with(|| a.cmp(b))
}
