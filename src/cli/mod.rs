//! The command line: arguments in, one of three formats out. It holds no logic about code.

mod arguments;
mod commands;
mod launch;
mod manual;
mod output;
mod paths;
mod session;
mod upkeep;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::display::visible;
use arguments::{Arguments, Command};
use session::Session;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Nothing,
    Found,
    /// Something was wrong, and has been reported.
    Failed,
}

pub fn run() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(Outcome::Found) => ExitCode::SUCCESS,
        Ok(Outcome::Nothing) => ExitCode::from(1),
        Ok(Outcome::Failed) => ExitCode::from(2),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(mut arguments: Arguments) -> Result<Outcome> {
    let Some(command) = arguments.command.take() else {
        return launch::explore(arguments);
    };
    anyhow::ensure!(
        arguments.what.is_none() && arguments.query.is_none(),
        "a command comes first, as in `xrtui search QUERY`"
    );
    let session = || Session::open(&arguments.shared, None);
    match &command {
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::man_page(),
        Command::Index { rebuild, clear } => upkeep::index(&mut session()?, *rebuild, *clear),
        Command::Status => upkeep::status(&mut session()?),
        Command::Tags => upkeep::tags(&mut session()?),
        Command::Names { prefix } => upkeep::names(&session()?, prefix),
        _ => commands::answer(&mut session()?, &command),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Says one line on standard error.
fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "xrtui: {}", visible(message.as_bytes()));
}
