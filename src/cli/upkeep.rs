//! The commands about the index as a whole.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::Result;
use bstr::ByteSlice;

use super::Outcome;
use super::arguments::Format;
use super::output::write_json;
use super::session::Session;
use crate::display::{grouped, visible};
use crate::engine::{Check, Kind, Role};
use crate::platform::bytes_of;

const MOST_COMPLETIONS: usize = 200;

pub fn index(session: &mut Session, rebuild: bool, clear: bool) -> Result<Outcome> {
    if rebuild || clear {
        session.workspace.clear()?;
    }
    if !clear {
        session.update(Check::EveryByte)?;
    }
    session.workspace.prune();
    Ok(Outcome::Found)
}

pub fn status(session: &mut Session) -> Result<Outcome> {
    let status = session.with_engine(|session, engine| session.workspace.status(engine))?;
    let skipped = status
        .skipped
        .iter()
        .map(|(path, reason)| (session.paths.shown(path), reason));
    let mut out = BufWriter::new(io::stdout());
    if session.format == Format::Json {
        let skipped: Vec<_> = skipped
            .map(|(path, reason)| serde_json::json!({ "path": path.to_string(), "reason": reason }))
            .collect();
        let record = serde_json::json!({
            "root": status.root.to_string_lossy(),
            "cache": status.cache.to_string_lossy(),
            "cache_bytes": status.cache_bytes,
            "files": status.files,
            "symbols": status.symbols,
            "skipped": skipped,
        });
        write_json(&mut out, &record, io::stdout().is_terminal())?;
    } else {
        writeln!(out, "root     {}", visible(bytes_of(&status.root)))?;
        writeln!(
            out,
            "cache    {} ({})",
            visible(bytes_of(&status.cache)),
            indicatif::DecimalBytes(status.cache_bytes)
        )?;
        writeln!(
            out,
            "files    {}\nsymbols  {}\nskipped  {}",
            grouped(status.files),
            grouped(status.symbols),
            grouped(status.skipped.len())
        )?;
        for (path, reason) in skipped {
            writeln!(out, "  {}: {reason}", visible(&path))?;
        }
    }
    out.flush()?;
    Ok(Outcome::Found)
}

pub fn tags(session: &mut Session) -> Result<Outcome> {
    let is_terminal = io::stdout().is_terminal();
    let mut lines = session.with_engine(|session, engine| {
        let mut lines: Vec<Vec<u8>> = Vec::new();
        engine.each_symbol(|symbol, is_file_local| {
            let path = session.paths.shown(&symbol.path);
            // The format has no way to write a tab or a line end in these two fields, and an editor may hand a file name
            // with backticks to a shell.
            let can_be_written = !symbol.name.starts_with('!')
                && !path.contains(&b'`')
                && ![symbol.name.as_bytes(), &path]
                    .iter()
                    .any(|field| field.iter().any(u8::is_ascii_control));
            if can_be_written && (symbol.role == Role::Definition || symbol.kind == Kind::Prototype)
            {
                let scope = if symbol.container.is_empty() {
                    String::new()
                } else {
                    format!("\tscope:{}", symbol.container)
                };
                let rest = format!(
                    "\t{};\"\tkind:{}{scope}{}",
                    symbol.line,
                    symbol.kind.name(),
                    if is_file_local { "\tfile:" } else { "" }
                );
                lines.push([symbol.name.as_bytes(), b"\t", &path, rest.as_bytes()].concat());
            }
        })?;
        Ok(lines)
    })?;
    // Among a name's lines, definitions come before prototypes, since editors jump to the first.
    lines.sort_unstable_by(|a, b| {
        a.split_str("\t")
            .next()
            .cmp(&b.split_str("\t").next())
            .then_with(|| {
                (a.contains_str("\tkind:prototype"), a)
                    .cmp(&(b.contains_str("\tkind:prototype"), b))
            })
    });
    let mut out = BufWriter::new(io::stdout());
    writeln!(
        out,
        "!_TAG_FILE_FORMAT\t2\t//\n!_TAG_FILE_SORTED\t1\t//\n!_TAG_PROGRAM_NAME\txrtui\t//"
    )?;
    for line in lines {
        out.write_all(&if is_terminal {
            visible(&line).into_bytes()
        } else {
            line
        })?;
        out.write_all(b"\n")?;
    }
    out.flush()?;
    Ok(Outcome::Found)
}

/// A key press must not start indexing, so this reads the cache as it is, if there is one. A shell may expand what it
/// is offered, so only plain identifiers are.
pub fn names(session: &Session, prefix: &str) -> Result<Outcome> {
    let (mut names, (scope, start)) = (
        BTreeSet::new(),
        prefix.rsplit_once("::").unwrap_or(("", prefix)),
    );
    let Some(engine) = session.workspace.cached().filter(|_| !prefix.is_empty()) else {
        return Ok(Outcome::Nothing);
    };
    engine.each_name(start, |name, container| {
        if container.ends_with(scope)
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
        {
            names.insert([&prefix[..prefix.len() - start.len()], name].concat());
            if names.len() > MOST_COMPLETIONS {
                names.pop_last();
            }
        }
    });
    names
        .iter()
        .try_for_each(|name| writeln!(io::stdout(), "{name}"))?;
    Ok(if names.is_empty() {
        Outcome::Nothing
    } else {
        Outcome::Found
    })
}
