//! Who last changed each line. Git blames the committed version of a file, and the lines are matched
//! up here.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use hashbrown::HashMap;
use similar::{Algorithm, DiffOp};

use super::{Git, items};
use crate::checkout::Checkout;
use crate::platform;

/// A file with a long history can take minutes.
const BLAME_TIME: Duration = Duration::from_secs(300);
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
        // Behind a link, or in a submodule, a file may belong to another repository.
        let file = self.absolute(path).canonicalize();
        let file = file.map_err(|error| format!("cannot find the file: {error}"))?;
        let top = top_of_repository(file.parent().unwrap_or(&self.root))?;
        let git = Git::at(&top);

        let within = file.strip_prefix(&top).unwrap_or(&file);
        let porcelain = match git.blame(within) {
            Err(why) if why.contains("no such path") => {
                let renamed = git.name_before_staging(within);
                git.blame(&renamed.ok_or("this file is not committed")?)
            }
            outcome => outcome,
        };

        let porcelain = porcelain.map_err(|why| git.explained(why))?;
        Ok(align(&committed_lines(&porcelain), text))
    }
}

fn top_of_repository(folder: &Path) -> Result<PathBuf, String> {
    match Git::at(folder).run(&["rev-parse", "--show-toplevel"]) {
        Ok(line) => Ok(platform::path_of(line.strip_suffix(b"\n").unwrap_or(&line)).to_owned()),
        Err(why) if why.contains("not a git repository") => {
            Err("this is not a Git checkout".to_owned())
        }
        Err(why) => Err(why),
    }
}

impl Git<'_> {
    fn blame(self, file: &Path) -> Result<Vec<u8>, String> {
        const OPTIONS: [&str; 5] = [
            "blame",
            "--porcelain",
            "--no-textconv",
            "--encoding=UTF-8",
            "--no-ignore-revs-file",
        ];

        let mut arguments = Vec::from(OPTIONS.map(OsString::from));
        for list in self.lists_of_ignored_commits() {
            arguments.extend(["--ignore-revs-file".into(), list.into()]);
        }
        arguments.extend(["HEAD".into(), "--".into(), file.into()]);

        Git {
            patience: BLAME_TIME,
            ..self
        }
        .run(&arguments)
    }

    /// The files that `blame.ignoreRevsFile` names. People set it once for all their repositories,
    /// and Git would fail in each that has no such file.
    fn lists_of_ignored_commits(self) -> Vec<PathBuf> {
        let question = [
            "config",
            "-z",
            "--path",
            "--get-all",
            "blame.ignoreRevsFile",
        ];
        let values = self.run(&question).unwrap_or_default();

        let mut lists = Vec::new();
        for value in items(&values) {
            // An empty value takes back those before it.
            if value.is_empty() {
                lists.clear();
            }
            lists.push(self.folder.join(platform::path_of(value)));
        }
        lists.retain(|list| list.is_file());
        lists
    }

    /// What a file was called before a `git mv` that is not committed yet.
    fn name_before_staging(self, file: &Path) -> Option<PathBuf> {
        let renames = self.run(&[
            "diff-index",
            "--cached",
            "--find-renames",
            "--diff-filter=R",
            "--name-status",
            "-z",
            "HEAD",
        ]);
        let renames = renames.ok()?;

        let fields: Vec<&Path> = items(&renames).map(platform::path_of).collect();
        let (records, _) = fields.as_chunks();
        let [_, old, _] = records.iter().find(|[_status, _old, new]| *new == file)?;
        Some(old.to_path_buf())
    }

    /// In a partial clone Git complains of a missing object, and not of why it is missing.
    fn explained(self, complaint: String) -> String {
        let marks = r"^(extensions\.partialclone|remote\..*\.promisor)$";
        let is_partial = self.run(&["config", "--get-regexp", marks]).is_ok();
        let lacks_object = ["fetch", "read", "object"]
            .iter()
            .any(|word| complaint.contains(word));

        if is_partial && lacks_object {
            "this partial clone lacks the file's history; run `git blame` on it once".to_owned()
        } else {
            complaint
        }
    }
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
