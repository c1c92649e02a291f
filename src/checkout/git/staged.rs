//! Git's index: which blob each tracked file holds, as long as its size and times are those that
//! Git noted. Git's own comparison is not used, since it would run filters on the working files.

use std::fs::Metadata;

use anyhow::Result;
use bstr::{BString, ByteSlice};

use super::tracked::index_around;
use super::{Node, Repository, items};
use crate::platform::{FileIdentity, NANOSECONDS_IN_SECOND};

/// How many lines `ls-files --debug` prints after each path.
const NOTED_LINES: usize = 5;

pub struct Staged {
    pub node: Node,
    /// A sparse checkout leaves it off the disk.
    pub is_left_out: bool,
    noted: Option<FileIdentity>,
    /// It was written in the same tick as the index, and may have been written again since.
    is_racy: bool,
}

impl Staged {
    /// Whether the file on the disk is known to hold the blob.
    pub fn is_clean(&self, metadata: &Metadata) -> bool {
        let now = FileIdentity::of(metadata);

        // Git keeps 32 bits of these two.
        self.noted
            .as_ref()
            .filter(|_| !self.is_racy)
            .is_some_and(|noted| {
                (noted.written, noted.changed) == (now.written, now.changed)
                    && noted.size as u32 == now.size as u32
                    && noted.inode as u32 == now.inode as u32
            })
    }

    /// Git takes such a file to have changed, whatever its lines are. A size of 0 is one not noted.
    pub fn has_other_size(&self, metadata: &Metadata) -> bool {
        self.noted
            .as_ref()
            .is_some_and(|noted| noted.size != 0 && noted.size as u32 != metadata.len() as u32)
    }

    /// `TAG MODE ID STAGE`, a tab and the path.
    fn read(entry: &[u8], noted: Option<FileIdentity>, index_time: i64) -> Option<Staged> {
        let (head, path) = entry.split_once_str("\t")?;
        let mut words = head.split(|&byte| byte == b' ');
        Some(Staged {
            is_left_out: words.next()? == b"S",
            node: Node::read(words.next()?, words.next()?, path)?,
            is_racy: noted
                .as_ref()
                .is_some_and(|noted| noted.written >= index_time),
            noted,
        })
    }
}

impl Repository {
    pub(in crate::checkout) fn staged(&self) -> Result<Vec<Staged>> {
        let index =
            index_around(self.git().folder).and_then(|(own, _)| own.join("index").metadata().ok());
        let index_time = index.map_or(0, |index| FileIdentity::of(&index).written);
        let list = self
            .git()
            .run(&["ls-files", "-z", "-t", "--stage", "--debug"])?;

        // Each item after the first starts with what is noted of the entry before it.
        let mut items = items(&list);
        let mut entry = items.next().unwrap_or_default();
        let mut all = Vec::new();
        for item in items {
            let next = item
                .splitn_str(NOTED_LINES + 1, "\n")
                .nth(NOTED_LINES)
                .unwrap_or_default();

            all.extend(Staged::read(entry, read_noted(item), index_time));
            entry = next;
        }

        // A file with a conflict is listed once for each side.
        all.dedup_by(|later, earlier| later.node.path == earlier.node.path);
        Ok(all)
    }

    /// Some file systems have no bit for what can be run, and Git is told to ignore it there.
    pub(in crate::checkout) fn trusts_modes(&self) -> bool {
        !self
            .git()
            .line(&["config", "--bool", "core.fileMode"])
            .is_ok_and(|value| value == b"false")
    }

    /// The files that are neither tracked nor ignored.
    pub(in crate::checkout) fn untracked(&self) -> Result<Vec<BString>> {
        let list = self
            .git()
            .run(&["ls-files", "-z", "--others", "--exclude-standard"])?;

        // Another repository is listed as a folder.
        Ok(items(&list)
            .filter(|path| !path.ends_with(b"/"))
            .map(BString::from)
            .collect())
    }
}

/// `ctime: S:N`, `mtime: S:N`, `dev: N ino: N`, `uid: N gid: N`, and `size: N`. Should Git ever
/// print others, no file counts as clean, which costs time and nothing else.
fn read_noted(lines: &[u8]) -> Option<FileIdentity> {
    let mut numbers = lines
        .split(|byte| !byte.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .map_while(|digits| digits.to_str().ok()?.parse::<u32>().ok())
        .map(i64::from);
    let mut time = || Some(numbers.next()? * NANOSECONDS_IN_SECOND + numbers.next()?);

    Some(FileIdentity {
        changed: time()?,
        written: time()?,
        inode: numbers.nth(1)?,
        size: numbers.nth(2)?,
    })
}
