//! Starts the explorer, and prints what `--print` chose.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail, ensure};

use super::Outcome;
use super::arguments::Arguments;
use super::output::{Heading, Printer};
use super::session::Session;
use crate::display::visible;
use crate::engine::{FileHits, Place};
use crate::explorer::{self, Ending, Launch, Start};
use crate::platform;

pub fn explore(arguments: Arguments) -> Result<Outcome> {
    let (shared, here) = (&arguments.shared, Session::folder(&arguments.shared)?);
    let what = arguments.what.as_deref().map(platform::bytes_of);
    let folder = what
        .map(|what| here.join(platform::path_of(what)))
        .filter(|path| path.is_dir());
    let whole = what.map(|what| Place {
        path: what.to_owned(),
        line: 1,
        column: 1,
    });
    let file = whole
        .into_iter()
        .chain(what.and_then(|what| Place::parse(what)))
        .find(|place| here.join(platform::path_of(&place.path)).is_file());
    if let Some(missing) =
        what.filter(|what| folder.is_none() && file.is_none() && looks_like_path(what))
    {
        bail!("there is no file or folder {missing}; for a query, use -q");
    }
    // A file from elsewhere is shown in its own checkout.
    let own_root = |place: &Place| {
        here.join(platform::path_of(&place.path))
            .canonicalize()
            .ok()
            .filter(|file| {
                shared.folder.is_none() && !file.starts_with(crate::engine::find_root(&here))
            })
    };
    let root = folder.clone().or_else(|| {
        Some(crate::engine::find_root(
            own_root(file.as_ref()?)?.parent()?,
        ))
    });
    let session = Session::open(shared, root.as_deref())?;
    let start = match (file, arguments.query) {
        (Some(place), _) => Start::Place(Place {
            path: session.paths.in_checkout(&place.path)?,
            ..place
        }),
        (None, Some(query)) => Start::Query(query),
        (None, None) if arguments.resume => Start::Resume,
        (None, None) => Start::Query(
            what.filter(|_| folder.is_none())
                .map(ToString::to_string)
                .unwrap_or_default(),
        ),
    };
    let has_terminal =
        (arguments.print || io::stdout().is_terminal()) && platform::open_terminal().is_ok();
    ensure!(
        has_terminal,
        "the explorer needs a terminal; for output that a program can read, see `xrtui search` and `xrtui --help`"
    );
    session.get_consent()?;
    let launch = Launch {
        start,
        refresh: session.refresh,
        prints: arguments.print,
        mouse: arguments.mouse,
        prefer: session.prefer.clone(),
    };
    match explorer::run(session.workspace.clone(), launch)? {
        Ending::Quit => Ok(if arguments.print {
            Outcome::Nothing
        } else {
            Outcome::Found
        }),
        Ending::Signalled(number) => std::process::exit(128 + number),
        Ending::Chose(files) => {
            print(&session, files, shared.format.is_some()).map(|()| Outcome::Found)
        }
    }
}

/// `/regex/` is a query, and so is `path:a/b`.
fn looks_like_path(what: &[u8]) -> bool {
    let is_regex = what.len() > 2
        && what.starts_with(b"/")
        && what.ends_with(b"/")
        && !what[1..what.len() - 1].contains(&b'/');
    what.contains(&b'/') && !is_regex && !what.iter().any(|byte| b" \":".contains(byte))
}

fn print(session: &Session, mut files: Vec<FileHits>, has_format: bool) -> Result<()> {
    if has_format {
        let (mut printer, heading) = (
            Printer::new(session.format, session.paths.clone()),
            Heading {
                title: "Chose",
                order: None,
                from: None,
                shows_all: true,
            },
        );
        printer.print(
            files
                .into_iter()
                .map(|file| session.workspace.explained(file))
                .collect(),
            heading,
        )?;
        return Ok(printer.finish(heading)?);
    }
    let mut seen = hashbrown::HashSet::new();
    files.retain(|file| seen.insert(file.path.clone()));
    for path in files.iter().map(|file| session.paths.shown(&file.path)) {
        // What takes the path as an argument must not see an option or a command in it.
        let path = if path.starts_with(b"-") || path.starts_with(b"+") {
            [b"./", &path[..]].concat()
        } else {
            path.into()
        };
        io::stdout().write_all(
            &[
                &if io::stdout().is_terminal() {
                    visible(&path).into_bytes()
                } else {
                    path
                }[..],
                b"\n",
            ]
            .concat(),
        )?;
    }
    Ok(())
}
