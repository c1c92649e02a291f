//! Who last changed each line. Git blames the committed version of a file, and the lines are matched
//! up here.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use super::{Commit, ObjectId, Repository, items};
use crate::lang::diff::{Diff, Side};
use crate::platform;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// For each line of a file, its last change, if it is committed.
pub type Blame = Vec<Option<Blamed>>;

#[derive(Clone, Debug)]
pub struct Blamed {
    /// Of its parents and its message, only the summary is known.
    pub commit: Arc<Commit>,
    /// Where the line stood in that commit.
    pub path: Arc<BString>,
    pub line: u32,
}

impl Repository {
    /// `text` is the file as it is now, which need not be as it is in `start`. The error says why
    /// there is no blame.
    pub fn blame(&self, start: &ObjectId, path: &[u8], text: &[u8]) -> Result<Blame> {
        let porcelain = match self.porcelain(start, path) {
            Err(why) if why.to_string().contains("no such path") => {
                let renamed = self.name_before_staging(path);
                self.porcelain(start, &renamed.context("this file is not committed")?)
            }
            outcome => outcome,
        };
        let porcelain = porcelain.map_err(|why| self.explained(why))?;

        let (committed, blamed) = self.committed_lines(&porcelain);
        let diff = Diff::of_lines(
            committed.into_iter(),
            text.lines().map(<[u8]>::trim_ascii_end),
        );
        let blamed_of = |line: u32| {
            blamed
                .get(diff.same_line(Side::After, line)? as usize - 1)
                .cloned()
        };
        Ok((1..=text.lines().count() as u32).map(blamed_of).collect())
    }

    fn porcelain(&self, start: &ObjectId, path: &[u8]) -> Result<Vec<u8>> {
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
        arguments.extend([
            start.as_str().into(),
            "--".into(),
            platform::path_of(path).into(),
        ]);
        self.git().patient().run(&arguments)
    }

    /// The files that `blame.ignoreRevsFile` names. People set it once for all their repositories,
    /// and Git would fail in each that has no such file.
    fn lists_of_ignored_commits(&self) -> Vec<PathBuf> {
        let question = [
            "config",
            "-z",
            "--path",
            "--get-all",
            "blame.ignoreRevsFile",
        ];
        let values = self.git().run(&question).unwrap_or_default();
        let depth = self.prefix.find_iter("/").count();
        let top = self
            .git()
            .folder
            .ancestors()
            .nth(depth)
            .unwrap_or(self.git().folder);

        let mut lists = Vec::new();
        for value in items(&values) {
            // An empty value takes back those before it.
            if value.is_empty() {
                lists.clear();
            }
            lists.push(top.join(platform::path_of(value)));
        }
        lists.retain(|list| list.is_file());
        lists
    }

    /// What a file was called before a `git mv` that is not committed yet.
    pub fn name_before_staging(&self, path: &[u8]) -> Option<BString> {
        let renames = self.git().run(&[
            "diff-index",
            "--cached",
            "--relative",
            "--find-renames",
            "--diff-filter=R",
            "--name-status",
            "-z",
            "HEAD",
        ]);
        let renames = renames.ok()?;

        let fields: Vec<&[u8]> = items(&renames).collect();
        let (records, _) = fields.as_chunks();
        let [_, old, _] = records.iter().find(|[_status, _old, new]| *new == path)?;
        Some((*old).into())
    }

    /// Reads Git's porcelain format. For each line it has the commit's id and the line's number
    /// there, then the commit's fields if it has not come up before, and last the line's text after
    /// a tab.
    fn committed_lines<'p>(&self, porcelain: &'p [u8]) -> (Vec<&'p [u8]>, Vec<Blamed>) {
        let mut known: HashMap<ObjectId, Blamed> = HashMap::new();
        let mut texts = Vec::new();
        let mut lines = Vec::new();
        let mut fields = Vec::new();

        for line in porcelain.split_str("\n") {
            let Some(text) = line.strip_prefix(b"\t") else {
                fields.push(line.split_once_str(" ").unwrap_or((line, b"")));
                continue;
            };
            let Some(blamed) = self.read_fields(&std::mem::take(&mut fields), &known) else {
                continue;
            };
            known.insert(blamed.commit.id.clone(), blamed.clone());
            lines.push(blamed);

            // The file as it is now was read without its mark.
            let text = text.trim_ascii_end();
            texts.push(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text));
        }
        (texts, lines)
    }

    fn read_fields(
        &self,
        fields: &[(&[u8], &[u8])],
        known: &HashMap<ObjectId, Blamed>,
    ) -> Option<Blamed> {
        let field = |name: &str| Some(fields.iter().find(|(key, _)| *key == name.as_bytes())?.1);
        let text = |name: &str| field(name).unwrap_or_default().to_str_lossy().into_owned();
        let (id, numbers) = fields.first()?;
        let id = ObjectId::read(id)?;
        let earlier = known.get(&id);

        let new_commit = || Commit {
            id: id.clone(),
            parents: Vec::new(),
            author: text("author"),
            time: text("author-time").parse().unwrap_or(0),
            commit_time: text("committer-time").parse().unwrap_or(0),
            summary: text("summary"),
            message: String::new(),
        };
        let path = match field("filename").map(unquoted) {
            Some(path) => Arc::new(path.strip_prefix(&self.prefix[..]).unwrap_or(&path).into()),
            None => earlier?.path.clone(),
        };

        Some(Blamed {
            commit: earlier.map_or_else(|| new_commit().into(), |earlier| earlier.commit.clone()),
            path,
            line: numbers.fields().next()?.to_str().ok()?.parse().ok()?,
        })
    }
}

/// Git writes a path with odd bytes in it as a string of C: `"caf\303\251.c"`.
fn unquoted(path: &[u8]) -> Vec<u8> {
    let [b'"', inside @ .., b'"'] = path else {
        return path.to_vec();
    };

    let mut bytes = inside.iter().copied();
    let mut plain = Vec::new();
    while let Some(byte) = bytes.next() {
        plain.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(first @ b'0'..=b'3') => {
                let rest = bytes.by_ref().take(2);
                rest.fold(first & 7, |value, digit| value << 3 | digit & 7)
            }
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            Some(itself) => itself,
        });
    }
    plain
}
