//! Asks the `git` program who last changed each line.
//!
//! A repository's own settings can name programs: filters, text converters, a file system monitor, a pager, and for a
//! partial clone, a transport. None may run. So Git never reads the working file, which is what filters apply to: it
//! blames the committed version, and the lines are matched up here.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::{Checkout, file_name, folder_of};
use crate::platform;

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

impl Checkout {
    /// `text` is the file as it is now. The error says why there is no blame.
    pub fn blame(&self, path: &[u8], text: &[u8]) -> Result<Blame, String> {
        let output = git(&self.absolute(folder_of(path)))
            .args([
                "blame",
                "--porcelain",
                "--no-textconv",
                "--ignore-revs-file=",
                "HEAD",
                "--",
            ])
            .arg(platform::path_of(file_name(path)))
            .output()
            .map_err(|error| {
                if error.kind() == io::ErrorKind::NotFound {
                    "git is not installed".to_owned()
                } else {
                    format!("cannot run git: {error}")
                }
            })?;
        let complaint = output
            .stderr
            .lines()
            .next()
            .unwrap_or_default()
            .to_str_lossy();
        match () {
            () if output.status.success() => Ok(align(&committed_lines(&output.stdout), text)),
            () if complaint.contains("not a git repository") => {
                Err("this is not a Git checkout".to_owned())
            }
            () if complaint.contains("no such path") => {
                Err("this file is not committed".to_owned())
            }
            () => Err(complaint.trim_start_matches("fatal: ").to_owned()),
        }
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).stdin(Stdio::null());
    command.envs([
        ("LC_ALL", "C"),
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("GIT_ALLOW_PROTOCOL", ""),
    ]);
    command.args([
        "--no-pager",
        "--literal-pathspecs",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ]);
    command
}

fn committed_lines(porcelain: &[u8]) -> Vec<(&[u8], Arc<Commit>)> {
    let mut commits: HashMap<String, Arc<Commit>> = HashMap::new();
    let (mut lines, mut commit) = (Vec::new(), Commit::default());
    for line in porcelain.split_str("\n") {
        let (key, value) = line.split_once_str(" ").unwrap_or((line, b""));
        let value = || value.to_str_lossy().into_owned();
        match key {
            _ if line.starts_with(b"\t") => {
                let finished = std::mem::take(&mut commit);
                lines.push((
                    line[1..].trim_ascii_end(),
                    commits
                        .entry(finished.id.clone())
                        .or_insert_with(|| finished.into())
                        .clone(),
                ));
            }
            _ if commit.id.is_empty() => commit.id = key.to_str_lossy().into_owned(),
            b"author" => commit.author = value(),
            b"author-time" => commit.time = value().parse().unwrap_or(0),
            b"summary" => commit.summary = value(),
            _ => {}
        }
    }
    lines
}

fn align(committed: &[(&[u8], Arc<Commit>)], text: &[u8]) -> Blame {
    let before: Vec<&[u8]> = committed
        .iter()
        .map(|(line, _)| line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
        .collect();
    let now: Vec<&[u8]> = text.lines().map(<[u8]>::trim_ascii_end).collect();
    let mut blame = vec![None; now.len()];
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(1);
    for change in similar::capture_diff_slices_deadline(
        similar::Algorithm::Myers,
        &before,
        &now,
        Some(deadline),
    ) {
        if let similar::DiffOp::Equal {
            old_index,
            new_index,
            len,
        } = change
        {
            (0..len).for_each(|line| {
                blame[new_index + line] = Some(committed[old_index + line].1.clone())
            });
        }
    }
    blame
}
