//! Asks the `git` program who last changed each line.
//!
//! A repository's own settings can name programs: filters, text converters, a file system monitor,
//! a pager, and for a partial clone, a transport. None may run. So Git never reads the working
//! file, which is what filters apply to: it blames the committed version, and the lines are matched
//! up here.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use hashbrown::HashMap;
use similar::{Algorithm, DiffOp};

use super::{Checkout, file_name, folder_of};
use crate::platform;

/// After this long, the lines that are not matched up yet count as changed.
const DIFF_TIME: Duration = Duration::from_secs(1);
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, Default)]
pub struct Commit {
    pub id: String,
    pub author: String,
    /// In seconds since 1970.
    pub time: i64,
    pub summary: String,
}

/// For each line of a file, the commit that last changed it, if it is committed.
pub type Blame = Vec<Option<Arc<Commit>>>;

struct CommittedLine<'a> {
    text: &'a [u8],
    commit: Arc<Commit>,
}

impl Checkout {
    /// `text` is the file as it is now. The error says why there is no blame.
    pub fn blame(&self, path: &[u8], text: &[u8]) -> Result<Blame, String> {
        // From the file's own folder, Git finds the right repository for a submodule too.
        let output = git(&self.absolute(folder_of(path)))
            .args(["blame", "--porcelain", "--no-textconv"])
            .args(["--ignore-revs-file=", "HEAD", "--"])
            .arg(platform::path_of(file_name(path)))
            .output()
            .map_err(|error| why_it_did_not_run(&error))?;

        if !output.status.success() {
            return Err(why_it_failed(&output.stderr));
        }
        Ok(align(&committed_lines(&output.stdout), text))
    }
}

/// A command that speaks English, takes no locks, fetches nothing and runs no other program.
fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .stdin(Stdio::null())
        .env("LC_ALL", "C")
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        .arg("-C")
        .arg(folder)
        .args(["--no-pager", "--literal-pathspecs"])
        .args(["-c", "core.fsmonitor=false"])
        .args(["-c", "core.hooksPath=/dev/null"]);
    command
}

fn why_it_did_not_run(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::NotFound {
        "git is not installed".to_owned()
    } else {
        format!("cannot run git: {error}")
    }
}

fn why_it_failed(stderr: &[u8]) -> String {
    let complaint = stderr.lines().next().unwrap_or_default().to_str_lossy();
    let reason = if complaint.contains("not a git repository") {
        "this is not a Git checkout"
    } else if complaint.contains("no such path") {
        "this file is not committed"
    } else {
        complaint.trim_start_matches("fatal: ")
    };
    reason.to_owned()
}

/// Reads Git's porcelain format. For each line it has the commit's id, then the commit's fields if
/// it has not come up before, and last the line's text after a tab.
fn committed_lines(porcelain: &[u8]) -> Vec<CommittedLine<'_>> {
    let mut known: HashMap<String, Arc<Commit>> = HashMap::new();
    let mut lines = Vec::new();
    let mut current = Commit::default();

    for line in porcelain.split_str("\n") {
        let Some(text) = line.strip_prefix(b"\t") else {
            current.read_field(line);
            continue;
        };

        let finished = std::mem::take(&mut current);
        let commit = known
            .entry(finished.id.clone())
            .or_insert_with(|| Arc::new(finished));

        // The file as it is now was read without its mark.
        let text = text.trim_ascii_end();
        lines.push(CommittedLine {
            text: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text),
            commit: commit.clone(),
        });
    }
    lines
}

impl Commit {
    fn read_field(&mut self, line: &[u8]) {
        let (key, value) = line.split_once_str(" ").unwrap_or((line, b""));
        if self.id.is_empty() {
            self.id = key.to_str_lossy().into_owned();
            return;
        }

        let value = value.to_str_lossy();
        match key {
            b"author" => self.author = value.into_owned(),
            b"author-time" => self.time = value.parse().unwrap_or(0),
            b"summary" => self.summary = value.into_owned(),
            _ => {}
        }
    }
}

/// Gives each line of the text the commit of the committed line that it still is.
fn align(committed: &[CommittedLine], text: &[u8]) -> Blame {
    let before: Vec<&[u8]> = committed.iter().map(|line| line.text).collect();
    let now: Vec<&[u8]> = text.lines().map(<[u8]>::trim_ascii_end).collect();
    let deadline = Some(Instant::now() + DIFF_TIME);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, &before, &now, deadline);

    let mut blame = vec![None; now.len()];
    for step in steps {
        if matches!(step, DiffOp::Equal { .. }) {
            for (old, new) in step.old_range().zip(step.new_range()) {
                blame[new] = Some(committed[old].commit.clone());
            }
        }
    }
    blame
}
