//! Asks the `git` program about a repository.
//!
//! A repository's own settings can name programs: filters, text converters, a file system monitor,
//! a pager, and for a partial clone, a transport. None may run. So those that can be are turned
//! off, and Git is never asked to read a working file, which is what filters apply to.

mod blame;
mod tracked;

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub use blame::Blame;
use bstr::ByteSlice;
use crossbeam_channel::Receiver;
pub(super) use tracked::{Tracked, is_repository};

/// How long a question that needs no history may take. Git waits for ever on settings that are a
/// FIFO.
const PATIENCE: Duration = Duration::from_secs(10);

/// Git, as it runs in one folder.
#[derive(Clone, Copy)]
struct Git<'a> {
    folder: &'a Path,
    patience: Duration,
}

impl Git<'_> {
    fn at(folder: &Path) -> Git<'_> {
        Git {
            folder,
            patience: PATIENCE,
        }
    }

    /// What Git prints. The error is for the user.
    fn run(self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, String> {
        let started = self.command().args(arguments).spawn();
        let mut git = started.map_err(|error| why_it_did_not_run(&error))?;
        let output = read_aside(git.stdout.take());
        let complaints = read_aside(git.stderr.take());

        let Ok(output) = output.recv_timeout(self.patience) else {
            let _ = git.kill();
            let _ = git.wait();
            return Err("git does not answer".to_owned());
        };

        match git.wait() {
            Ok(status) if status.success() => Ok(output),
            _ => Err(chief_complaint(&complaints.recv().unwrap_or_default())),
        }
    }

    /// A command that speaks English, takes no locks, fetches nothing and runs no other program.
    fn command(self) -> Command {
        let mut command = Command::new("git");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "")
            .arg("-C")
            .arg(self.folder)
            .args(["--no-pager", "--literal-pathspecs"])
            .args(["-c", "core.fsmonitor=false"])
            .args(["-c", "core.hooksPath=/dev/null"]);

        // A hook is given these, and they would hold in the wrong folder or repository.
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        command
    }
}

/// Reads a pipe to its end on another thread.
fn read_aside(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, whole) = crossbeam_channel::bounded(1);

    // If no thread can be made, the sender goes, and the wait for it ends at once.
    let _ = std::thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            let _ = pipe.read_to_end(&mut bytes);
        }
        let _ = sender.send(bytes);
    });
    whole
}

/// The items of a list that Git prints with `-z`.
fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split_inclusive(|&byte| byte == 0)
        .map(|item| item.strip_suffix(b"\0").unwrap_or(item))
}

fn why_it_did_not_run(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::NotFound {
        "git is not installed".to_owned()
    } else {
        format!("cannot run git: {error}")
    }
}

/// The line that says why Git gave up. Warnings may come before it.
fn chief_complaint(stderr: &[u8]) -> String {
    let fatal = stderr
        .lines()
        .find_map(|line| line.strip_prefix(b"fatal: "));
    let complaint = fatal.or(stderr.lines().next()).unwrap_or(b"git failed");
    complaint.to_str_lossy().into_owned()
}
