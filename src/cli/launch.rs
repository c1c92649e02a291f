//! Starts the explorer, and prints what `--print` chose. It draws nothing itself.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use bstr::{BStr, ByteVec};
use hashbrown::HashSet;

use super::arguments::{Arguments, Shared};
use super::output::{Heading, Length, Printer};
use super::paths::likeliest_place;
use super::raw_lines::RawLines;
use super::session::Session;
use super::{Outcome, input};
use crate::engine::{FileHits, PastedPlace, Place, find_root, is_source_name};
use crate::explorer::{self, Ending, Launch, Start};
use crate::platform;

/// A shell reports death by a signal as this plus the signal's number.
const SIGNALLED: i32 = 128;

/// What the one bare argument turns out to be.
enum What {
    Folder(PathBuf),
    /// Its path is as it was typed.
    File(Place),
    /// It is empty if there is no argument.
    Query(String),
}

pub fn explore(arguments: Arguments) -> Result<Outcome> {
    let shared = &arguments.shared;
    let here = Session::folder(shared)?;
    let what = match &arguments.what {
        Some(typed) => What::read(platform::bytes_of(typed), &here, shared)?,
        None => What::Query(String::new()),
    };
    let session = Session::open(shared, what.root(&here, shared).as_deref())?;
    let start = start(what, &arguments, &session)?;

    // With `--print`, standard output is for the choice, and the explorer draws on the terminal.
    let may_draw = arguments.print || io::stdout().is_terminal();
    ensure!(
        may_draw && platform::open_terminal().is_ok(),
        "the explorer needs a terminal; \
         for output that a program can read, see `xrtui search` and `xrtui --help`"
    );
    ensure!(
        !platform::is_terminal_dumb(),
        "the explorer cannot draw with TERM=dumb; commands such as `xrtui search` work there"
    );
    session.get_consent()?;

    let launch = Launch {
        start,
        revision: session.revision.clone(),
        refresh: session.refresh,
        prints: arguments.print,
        mouse: arguments.mouse,
        prefer: session.prefer.clone(),
    };
    match explorer::run(session.workspace.clone(), launch)? {
        Ending::Quit if arguments.print => Ok(Outcome::Nothing),
        Ending::Quit => Ok(Outcome::Found),
        Ending::Signalled(number) => std::process::exit(SIGNALLED + number),
        Ending::Chose(files) if shared.format.is_some() => print_hits(&session, files),
        Ending::Chose(files) => print_paths(&session, &files),
    }
}

impl What {
    fn read(typed: &BStr, here: &Path, shared: &Shared) -> Result<What> {
        let on_disk = |path: &[u8]| here.join(platform::path_of(path));
        if on_disk(typed).is_dir() {
            return Ok(What::Folder(on_disk(typed)));
        }

        // A file may really be called `notes:12`, so the whole of it is tried first.
        if on_disk(typed).is_file() {
            return Ok(What::File(Place::start_of(typed)));
        }
        if let Some(PastedPlace { place, .. }) = likeliest_place(typed, here, &find_root(here))
            && on_disk(&place.path).is_file()
        {
            return Ok(What::File(place));
        }

        // A revision has files that the disk has not.
        let place = likeliest_place(typed, here, &find_root(here)).map(|pasted| pasted.place);
        let is_file =
            looks_like_path(typed) || typed.contains(&b'.') && is_source_name(&typed.to_string());
        let whole_file = || is_file.then(|| Place::start_of(typed));
        if let Some(place) = place.or_else(whole_file).filter(|_| shared.rev.is_some()) {
            return Ok(What::File(place));
        }

        if looks_like_path(typed) {
            bail!("there is no file or folder {typed}; for a query, use -q");
        }
        Ok(What::Query(typed.to_string()))
    }

    /// The root that it asks for, in place of the usual one.
    fn root(&self, here: &Path, shared: &Shared) -> Option<PathBuf> {
        match self {
            What::Folder(folder) => Some(folder.clone()),
            // A file from elsewhere is shown in its own checkout, unless `-C` names one.
            What::File(place) if shared.folder.is_none() => {
                let file = here.join(platform::path_of(&place.path));
                let is_typed_below = file.starts_with(here) && !place.path.starts_with(b"..");
                let file = file.canonicalize().ok()?;
                if file.starts_with(find_root(here)) || shared.follow && is_typed_below {
                    return None;
                }
                Some(find_root(file.parent()?))
            }
            What::File(_) | What::Query(_) => None,
        }
    }
}

/// `src/gone.c` does. `/regex/` is a query, and so is `path:a/b`.
fn looks_like_path(typed: &[u8]) -> bool {
    let is_regex = match typed {
        [b'/', inside @ .., b'/'] => !inside.is_empty() && !inside.contains(&b'/'),
        _ => false,
    };
    let has_query_syntax = typed.iter().any(|sign| b" :#".contains(sign));
    typed.contains(&b'/') && !is_regex && !has_query_syntax
}

/// What the explorer shows first: a change or a trace, else a file, else `--query`, else
/// `--resume`, else a bare query.
fn start(what: What, arguments: &Arguments, session: &Session) -> Result<Start> {
    if let Some(typed) = &arguments.changes {
        let name = input::change_name(session, typed)?;

        // What is wrong with it is better said here than on a screen that has nothing else.
        session.workspace.past().change(&name, &session.revision)?;
        return Ok(Start::Change(name));
    }
    if let Some(typed) = &arguments.trace {
        let (frames, text) = input::frames(session, typed)?;
        ensure!(
            !frames.is_empty(),
            "found no frame and no error in {}",
            input::name_of(typed)
        );
        return Ok(Start::Trace(frames.into(), text.into()));
    }

    let start = match (what, &arguments.query) {
        (What::File(place), _) => Start::Place(Place {
            path: session.paths.in_checkout(&place.path)?,
            ..place
        }),
        (_, Some(query)) => Start::Query(query.clone()),
        (_, None) if arguments.resume => Start::Resume,
        (What::Query(query), None) => Start::Query(query),
        (What::Folder(_), None) => Start::Query(String::new()),
    };
    Ok(start)
}

fn print_hits(session: &Session, files: Vec<FileHits>) -> Result<Outcome> {
    let files = files
        .into_iter()
        .map(|file| session.workspace.explained(file))
        .collect();
    let heading = Heading::new("Chose", Length::Whole);

    let mut printer = Printer::new(session.format, session.paths.clone());
    printer.print(files, heading)?;
    printer.finish(heading)?;
    Ok(Outcome::Found)
}

/// Prints each file's path once.
fn print_paths(session: &Session, files: &[FileHits]) -> Result<Outcome> {
    let mut out = RawLines::to_stdout();
    let mut seen = HashSet::new();
    for file in files.iter().filter(|file| seen.insert(&file.path)) {
        let mut path = session.paths.shown(&file.path);

        // What takes the path as an argument must not see an option or a command in it.
        if path.starts_with(b"-") || path.starts_with(b"+") {
            path.insert_str(0, "./");
        }
        out.write(&path)?;
    }
    out.finish()?;
    Ok(Outcome::Found)
}
