//! The commands about the index as a whole. None of them asks what a name means.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::Result;
use indicatif::DecimalBytes;
use serde_json::json;

use super::arguments::Format;
use super::output::write_json;
use super::paths::Paths;
use super::session::Session;
use super::{Outcome, stream};
use crate::display::{grouped, visible};
use crate::engine::{Check, Status};
use crate::platform::bytes_of;

const MOST_COMPLETIONS: usize = 200;

pub fn index(session: &mut Session) -> Result<Outcome> {
    session.update(Check::EveryByte)?;
    session.index_text();
    session.workspace.prune();
    Ok(Outcome::Found)
}

pub fn rebuild(session: &mut Session) -> Result<Outcome> {
    session.workspace.clear()?;
    index(session)
}

pub fn clear(session: &Session) -> Result<Outcome> {
    session.workspace.clear()?;
    session.workspace.prune();
    Ok(Outcome::Found)
}

pub fn status(session: &mut Session) -> Result<Outcome> {
    session.check_build()?;
    let status = session.with_engine(|session, engine| session.workspace.status(engine))?;

    let mut out = BufWriter::new(stream::stdout());
    if session.format == Format::Json {
        let record = status_record(&status, &session.paths);
        write_json(&mut out, &record, io::stdout().is_terminal())?;
    } else {
        write_status(&mut out, &status, &session.paths)?;
    }
    out.flush()?;
    Ok(Outcome::Found)
}

fn status_record(status: &Status, paths: &Paths) -> serde_json::Value {
    let skipped: Vec<_> = status
        .skipped
        .iter()
        .map(|(path, reason)| json!({ "path": paths.shown(path).to_string(), "reason": reason }))
        .collect();

    json!({
        "root": status.root.to_string_lossy(),
        "cache": status.cache.to_string_lossy(),
        "cache_bytes": status.cache_bytes,
        "build": Vec::from_iter(status.build_files.iter().map(|file| paths.shown(file).to_string())),
        "with": Vec::from_iter(status.added_roots.iter().map(|root| root.to_string_lossy())),
        "files": status.files,
        "symbols": status.symbols,
        "skipped": skipped,
    })
}

fn write_status(out: &mut impl Write, status: &Status, paths: &Paths) -> io::Result<()> {
    let cache = visible(bytes_of(&status.cache));
    let cache_size = DecimalBytes(status.cache_bytes);
    writeln!(out, "root     {}", visible(bytes_of(&status.root)))?;
    writeln!(out, "cache    {cache} ({cache_size})")?;
    for file in &status.build_files {
        writeln!(out, "build    {}", visible(&paths.shown(file)))?;
    }
    for root in &status.added_roots {
        writeln!(out, "with     {}", visible(bytes_of(root)))?;
    }
    writeln!(out, "files    {}", grouped(status.files))?;
    writeln!(out, "symbols  {}", grouped(status.symbols))?;
    writeln!(out, "skipped  {}", grouped(status.skipped.len()))?;

    for (path, reason) in &status.skipped {
        writeln!(out, "  {}: {reason}", visible(&paths.shown(path)))?;
    }
    Ok(())
}

/// Prints the first few names that start with a prefix, for a shell to complete.
pub fn names(session: &Session, prefix: &str) -> Result<Outcome> {
    if prefix.is_empty() {
        return Ok(Outcome::Nothing);
    }

    // A key press must not start indexing, so this reads the cache as it is, if there is one.
    let Some(engine) = session.workspace.at_hand() else {
        return Ok(Outcome::Nothing);
    };

    // For `Map::ge`, the names that start with `ge` in a `Map`, each with `Map::` before it.
    let (scope, start) = prefix.rsplit_once("::").unwrap_or(("", prefix));
    let qualifier = &prefix[..prefix.len() - start.len()];
    let mut names = BTreeSet::new();
    engine.each_name(start, |name, container| {
        if container.ends_with(scope) && is_safe_to_offer(name) {
            names.insert([qualifier, name].concat());
        }
        if names.len() > MOST_COMPLETIONS {
            names.pop_last();
        }
    });

    if names.is_empty() {
        return Ok(Outcome::Nothing);
    }
    for name in names {
        writeln!(io::stdout(), "{name}")?;
    }
    Ok(Outcome::Found)
}

/// A shell may expand what it is offered, so only plain identifiers are.
fn is_safe_to_offer(name: &str) -> bool {
    name.chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_')
}
