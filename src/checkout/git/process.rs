//! Runs Git, and reads what it prints. It knows none of Git's commands.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Error, Result, anyhow, bail};
use bstr::ByteSlice;
use crossbeam_channel::{Receiver, RecvTimeoutError};

/// How long a question that needs no history may take. Git waits for ever on settings that are a
/// FIFO.
const PATIENCE: Duration = Duration::from_secs(10);

/// A file with a long history can take minutes.
const PATIENCE_WITH_HISTORY: Duration = Duration::from_secs(300);

/// How often a wait for Git looks whether it is still wanted.
const GLANCE: Duration = Duration::from_millis(20);

/// How many items Git may print before any is taken.
const ITEMS_AHEAD: usize = 256;

/// The error of a run that gave no reason.
pub const SILENT_FAILURE: &str = "git failed";

pub type IsCancelled<'a> = &'a dyn Fn() -> bool;

/// Git, as it runs in one folder.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub folder: &'a Path,
    patience: Duration,
}

/// A run of Git whose output is taken an item at a time. Dropping it ends the run.
pub struct Running {
    git: Child,
    items: Receiver<Vec<u8>>,
    complaints: Receiver<Vec<u8>>,
}

impl<'a> Git<'a> {
    pub fn at(folder: &'a Path) -> Git<'a> {
        Git {
            folder,
            patience: PATIENCE,
        }
    }

    /// For a question that walks the history, or all of a large tree.
    pub fn patient(self) -> Git<'a> {
        Git {
            patience: PATIENCE_WITH_HISTORY,
            ..self
        }
    }

    /// What Git prints. The error is for the user.
    pub fn run(self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let mut git = start(self.command().args(arguments))?;
        let output = read_aside(git.stdout.take());
        let complaints = read_aside(git.stderr.take());

        let Ok(output) = output.recv_timeout(self.patience) else {
            end(&mut git);
            bail!("git does not answer");
        };
        match git.wait() {
            Ok(status) if status.success() => Ok(output),
            _ => Err(chief_complaint(&complaints)),
        }
    }

    /// The one line that Git prints.
    pub fn line(self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let mut line = self.run(arguments)?;
        line.pop_if(|last| *last == b'\n');
        Ok(line)
    }

    /// Starts a run that reads `input`, and prints items that each end in a NUL.
    pub fn stream(self, arguments: &[impl AsRef<OsStr>], input: Vec<u8>) -> Result<Running> {
        let mut git = start(self.command().args(arguments).stdin(Stdio::piped()))?;
        let (stdin, stdout) = (git.stdin.take(), git.stdout.take());
        let (sender, items) = crossbeam_channel::bounded(ITEMS_AHEAD);
        let stream = Running {
            complaints: read_aside(git.stderr.take()),
            git,
            items,
        };

        std::thread::Builder::new().spawn(move || stdin?.write_all(&input).ok())?;
        std::thread::Builder::new().spawn(move || {
            let mut printed = BufReader::new(stdout?).split(0).map_while(Result::ok);
            printed.try_for_each(|item| sender.send(item)).ok()
        })?;
        Ok(stream)
    }

    /// A command that speaks English, takes no locks, fetches nothing and runs no other program.
    pub fn command(self) -> Command {
        let mut command = Command::new("git");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .env("LC_ALL", "C")
            .env("GIT_FLUSH", "1")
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

impl Running {
    /// The next item, or `None` at the end and once it is no longer wanted.
    pub fn next(&mut self, is_cancelled: IsCancelled) -> Result<Option<Vec<u8>>> {
        while !is_cancelled() {
            match self.items.recv_timeout(GLANCE) {
                Ok(item) => return Ok(Some(item)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) if self.git.wait()?.success() => break,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(chief_complaint(&self.complaints));
                }
            }
        }
        Ok(None)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        end(&mut self.git);
    }
}

pub fn start(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("git is not installed"),
        _ => anyhow!("cannot run git: {error}"),
    })
}

pub fn end(git: &mut Child) {
    let _ = git.kill();
    let _ = git.wait();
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
pub fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split_inclusive(|&byte| byte == 0)
        .map(|item| item.strip_suffix(b"\0").unwrap_or(item))
}

/// The line that says why Git gave up. Warnings may come before it.
fn chief_complaint(stderr: &Receiver<Vec<u8>>) -> Error {
    let stderr = stderr.recv().unwrap_or_default();
    let fatal = ByteSlice::lines(&stderr[..]).find_map(|line| line.strip_prefix(b"fatal: "));
    let complaint = fatal
        .or(ByteSlice::lines(&stderr[..]).next())
        .unwrap_or(SILENT_FAILURE.as_bytes());
    anyhow!("{}", complaint.as_bstr())
}
