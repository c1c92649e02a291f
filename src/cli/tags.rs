//! Prints the index's symbols as a ctags file. It reads no source file.

use std::cmp::Ordering;

use anyhow::Result;
use bstr::{BString, ByteSlice, ByteVec};
use hashbrown::HashMap;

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
        let mut scopes = Scopes::default();
        let mut scoped = Vec::new();

        engine.each_symbol(|symbol, is_file_local| {
            scopes.learn(&symbol);
            let is_tag = symbol.role == Role::Definition || symbol.kind == Kind::Prototype;
            let path = session.paths.shown(&symbol.path);
            if !is_tag || !can_be_written(&symbol.name, &path) {
                return;
            }

            let line = tag_line(&symbol, &path);
            if symbol.container.is_empty() {
                lines.push(finished(line, None, is_file_local));
            } else {
                scoped.push((line, symbol, is_file_local));
            }
        })?;

        // What kind of thing a scope is may be said by a later file.
        for (line, symbol, is_file_local) in scoped {
            lines.push(finished(line, Some(scopes.field(&symbol)), is_file_local));
        }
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

/// The name, the path, the line and the kind, with a tab between each two.
fn tag_line(symbol: &Symbol, path: &[u8]) -> Vec<u8> {
    let fields = format!("\t{};\"\tkind:{}", symbol.line, symbol.kind.name());
    [symbol.name.as_bytes(), b"\t", path, fields.as_bytes()].concat()
}

fn finished(mut line: Vec<u8>, scope: Option<String>, is_file_local: bool) -> Vec<u8> {
    if let Some(scope) = scope {
        line.push_str("\tscope:");
        line.push_str(scope);
    }
    if is_file_local {
        line.push_str("\tfile:");
    }
    line
}

/// What kind of thing each scope is. Scopes go by their last names.
#[derive(Default)]
struct Scopes {
    by_file: HashMap<(String, BString), Kind>,
    /// For what is defined away from its class.
    anywhere: HashMap<String, Kind>,
}

impl Scopes {
    fn learn(&mut self, symbol: &Symbol) {
        let holds_others = symbol.kind.is_type()
            || matches!(
                symbol.kind,
                Kind::Function | Kind::Namespace | Kind::Module | Kind::Multiclass
            );
        if !holds_others || symbol.role != Role::Definition {
            return;
        }

        // A constructor or a typedef may have the name of its class, which says more.
        let says_little = matches!(symbol.kind, Kind::Function | Kind::Typedef);
        let key = (symbol.name.clone(), symbol.path.clone());
        if says_little {
            self.by_file.entry(key).or_insert(symbol.kind);
        } else {
            self.by_file.insert(key, symbol.kind);
            self.anywhere.insert(symbol.name.clone(), symbol.kind);
        }
    }

    /// `struct:geo::Point`, as ctags writes it. Like ctags, it takes an unknown scope for a class.
    fn field(&self, symbol: &Symbol) -> String {
        let name = symbol.container.rsplit("::").next().unwrap_or_default();
        let in_own_file = self.by_file.get(&(name.to_owned(), symbol.path.clone()));

        let kind = match (in_own_file, self.anywhere.get(name)) {
            // `typedef struct { int x; } Point` lends its name to the struct.
            (Some(Kind::Typedef), _) if symbol.kind == Kind::Enumerator => Kind::Enum,
            (Some(Kind::Typedef), _) => Kind::Struct,
            (Some(Kind::Function) | None, Some(&kind)) | (Some(&kind), _) => kind,
            (None, None) => Kind::Class,
        };
        format!("{}:{}", kind.name(), symbol.container)
    }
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
