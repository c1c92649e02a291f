//! Commits: what a revision's name stands for, and walks of the history.

use std::ffi::OsString;

use anyhow::{Context, Result, bail, ensure};
use bstr::{BString, ByteSlice};
use hashbrown::HashSet;

use super::process::{Running, SILENT_FAILURE};
use super::{Git, IsCancelled, ObjectId, Repository, items};
use crate::platform;

/// `rev-list` puts a line with the commit's id before the fields of this format.
const LOG: [&str; 3] = [
    "rev-list",
    "--encoding=UTF-8",
    "--format=%P%n%aN%n%at%n%ct%n%s%n%B%x00",
];

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: ObjectId,
    /// Along a file's [`Branches::Taken`], the nearest ancestors that changed it too.
    pub parents: Vec<ObjectId>,
    pub author: String,
    /// When it was written and when it was committed, in seconds since 1970.
    pub time: i64,
    pub commit_time: i64,
    pub summary: String,
    /// With its summary.
    pub message: String,
}

/// Which branches the log of a file has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branches {
    /// Those that its text came from, and the merges that join them.
    Taken,
    /// All, with no merges.
    All,
}

/// Commits, the newest first, as Git finds them.
pub struct Log(Running);

impl Log {
    pub fn next(&mut self, is_cancelled: IsCancelled) -> Result<Option<Commit>> {
        Ok(self.0.next(is_cancelled)?.as_deref().and_then(Commit::read))
    }
}

impl Commit {
    fn read(record: &[u8]) -> Option<Commit> {
        let record = record.trim_start().to_str_lossy();
        let mut fields = record.splitn(7, '\n');
        let mut ids = || {
            Some(
                fields
                    .next()?
                    .as_bytes()
                    .fields()
                    .filter_map(ObjectId::read),
            )
        };

        Some(Commit {
            id: ids()?.next()?,
            parents: ids()?.collect(),
            author: fields.next()?.to_owned(),
            time: fields.next()?.parse().unwrap_or(0),
            commit_time: fields.next()?.parse().unwrap_or(0),
            summary: fields.next()?.to_owned(),
            message: fields.next()?.to_owned(),
        })
    }
}

impl Repository {
    /// The commit that a user's text names. This is the only such text that Git is given as an
    /// argument of its own, so it is checked here.
    pub fn resolve(&self, name: &str) -> Result<ObjectId> {
        ensure!(
            !name.starts_with('-'),
            "{name} is no revision: it starts with a dash"
        );

        // `:/text` takes all that follows it for the text.
        let peeling = if name.starts_with(":/") {
            ""
        } else {
            "^{commit}"
        };
        let found = self.git().line(&[
            "rev-parse",
            "--verify",
            "--quiet",
            &format!("{name}{peeling}"),
        ]);
        let unknown = |why: &anyhow::Error| why.to_string() == SILENT_FAILURE;
        match found {
            Ok(id) if let Some(id) = ObjectId::read(&id) => Ok(id),
            Err(why) if !unknown(&why) => bail!("cannot use the revision {name}: {why}"),
            _ if self.is_shallow() => bail!("there is no revision {name} in this shallow clone"),
            _ => bail!("there is no revision {name}"),
        }
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Option<ObjectId> {
        let id = self
            .git()
            .line(&["rev-parse", "--verify", "--quiet", "HEAD"]);
        ObjectId::read(&id.ok()?)
    }

    pub fn commit(&self, id: &ObjectId) -> Result<Commit> {
        let commit = commits(self.git(), &["-1", id.as_str()])?.pop();
        commit.with_context(|| format!("cannot read the commit {}", id.short()))
    }

    /// Whether a commit has parents that a shallow clone hides.
    pub fn is_cut_off(&self, commit: &Commit) -> bool {
        let names_parent = |object: Vec<u8>| {
            object
                .lines()
                .nth(1)
                .is_some_and(|line| line.starts_with(b"parent "))
        };
        commit.parents.is_empty() && self.bytes(&commit.id).is_ok_and(names_parent)
    }

    /// Where two lines of work parted.
    pub fn merge_base(&self, one: &ObjectId, other: &ObjectId) -> Result<ObjectId> {
        let base = self
            .git()
            .patient()
            .line(&["merge-base", one.as_str(), other.as_str()]);
        base.ok()
            .and_then(|id| ObjectId::read(&id))
            .with_context(|| {
                format!(
                    "{} and {} have no common ancestor in this clone",
                    one.short(),
                    other.short()
                )
            })
    }

    /// The newest of the commits that lead to `to`, and not to `from`.
    pub fn commits_between(
        &self,
        from: &ObjectId,
        to: &ObjectId,
        most: usize,
    ) -> Result<Vec<Commit>> {
        commits(
            self.git().patient(),
            &[
                &format!("-{most}"),
                &format!("{}..{}", from.as_str(), to.as_str()),
            ],
        )
    }

    /// The commits that changed the file at a path.
    pub fn log_of_file(&self, start: &ObjectId, path: &[u8], branches: Branches) -> Result<Log> {
        let mut choice: Vec<OsString> = match branches {
            Branches::Taken => vec!["--parents".into()],
            Branches::All => vec!["--full-history".into(), "--no-merges".into()],
        };
        choice.extend([
            start.as_str().into(),
            "--".into(),
            platform::path_of(path).into(),
        ]);
        self.log(&choice)
    }

    fn log(&self, choice: &[OsString]) -> Result<Log> {
        let options = LOG.map(OsString::from);
        Ok(Log(self
            .git()
            .stream(&[&options, choice].concat(), Vec::new())?))
    }

    /// The files that were changed by the commits with a text in their messages. Case matters only
    /// if the text has a capital.
    pub fn files_of_commits_saying(
        &self,
        text: &str,
        start: &ObjectId,
        is_cancelled: IsCancelled,
    ) -> Result<HashSet<BString>> {
        let grep = format!("--grep={text}");
        let mut choice = vec!["--fixed-strings", "--no-merges", &grep];
        if !text.contains(char::is_uppercase) {
            choice.push("--regexp-ignore-case");
        }
        choice.extend([start.as_str(), "--"]);

        let mut log = self.log(&choice.into_iter().map(OsString::from).collect::<Vec<_>>())?;
        let mut ids = Vec::new();
        while let Some(commit) = log.next(is_cancelled)? {
            // The first commit of a shallow clone would seem to add every file.
            if !self.is_cut_off(&commit) {
                ids.extend(commit.id.as_str().bytes().chain([b'\n']));
            }
        }

        let question = [
            "diff-tree",
            "--stdin",
            "--root",
            "-r",
            "-z",
            "--relative",
            "--name-only",
            "--no-commit-id",
        ];
        let mut paths = self.git().stream(&question, ids)?;
        let mut found = HashSet::new();
        while let Some(path) = paths
            .next(is_cancelled)
            .map_err(|why| self.explained(why))?
        {
            found.insert(path.into());
        }
        Ok(found)
    }
}

fn commits(git: Git, choice: &[&str]) -> Result<Vec<Commit>> {
    let records = git.run(&[&LOG, choice, &["--"]].concat())?;
    Ok(items(&records).filter_map(Commit::read).collect())
}
