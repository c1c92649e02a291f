//! The command line: arguments in, one of three formats out. It holds no logic about code.

mod arguments;
mod asker;
mod commands;
mod completions;
mod graphs;
mod input;
mod launch;
mod manual;
mod map;
mod output;
mod past;
mod paths;
mod raw_lines;
mod serve;
mod session;
mod stream;
mod tags;
mod trace;
mod upkeep;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use arguments::{Arguments, Command};
use session::Session;

use crate::display::visible;

/// How a command went. Of several, the greatest stands for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Nothing,
    Found,
    /// Something was wrong, and has been reported.
    Failed,
}

pub fn run() -> ExitCode {
    let outcome = match dispatch(Arguments::read()) {
        Ok(outcome) => outcome,
        // The reader has all that it wants, as in `xrtui tags | head`.
        Err(error) if is_closed_pipe(&error) => Outcome::Found,
        Err(error) => {
            complain(&format!("{error:#}"));
            Outcome::Failed
        }
    };

    // These are the statuses of `grep`.
    ExitCode::from(match outcome {
        Outcome::Found => 0,
        Outcome::Nothing => 1,
        Outcome::Failed => 2,
    })
}

fn dispatch(mut arguments: Arguments) -> Result<Outcome> {
    graphs::check_flags(&arguments)?;
    let Some(command) = arguments.command.take() else {
        return launch::explore(arguments);
    };
    anyhow::ensure!(
        arguments.what.is_none() && arguments.query.is_none(),
        "a command comes first, as in `xrtui search QUERY`"
    );

    anyhow::ensure!(
        arguments.changes.is_none() && arguments.trace.is_none(),
        "--changes and --trace open the explorer, and go with no command"
    );

    let session = || Session::open(&arguments.shared, None);
    match &command {
        Command::Completions { shell } => completions::print(*shell),
        Command::Man => manual::man_page(),
        Command::Index { clear: true, .. } => upkeep::clear(&session()?),
        Command::Index { rebuild: true, .. } => upkeep::rebuild(&mut session()?),
        Command::Index { .. } => upkeep::index(&mut session()?),
        Command::Status => upkeep::status(&mut session()?),
        Command::Tags => tags::print(&mut session()?),
        Command::Names { prefix } => upkeep::names(&session()?, prefix),
        Command::Changes { change, listing } => past::changes(&session()?, change, listing),
        Command::History { target } => past::history(&mut session()?, target),
        Command::Link { place } => past::link(&mut session()?, place),
        Command::Trace { file } => trace::print(&mut session()?, file),
        Command::Lsp { client_process, .. } => serve::lsp(&arguments.shared, *client_process),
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
    let _ = writeln!(stream::stderr(), "xrtui: {}", visible(message.as_bytes()));
}
