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
    /// `None` where the file could have changed without these doing so.
    noted: Option<FileIdentity>,
}

impl Staged {
    /// Whether the file on the disk is known to hold the blob.
    pub fn is_clean(&self, metadata: &Metadata) -> bool {
        let now = FileIdentity::of(metadata);

        // Git keeps 32 bits of these two.
        self.noted.as_ref().is_some_and(|noted| {
            (noted.written, noted.changed) == (now.written, now.changed)
                && noted.size as u32 == now.size as u32
                && noted.inode as u32 == now.inode as u32
        })
    }

    /// `TAG MODE ID STAGE`, a tab and the path.
    fn read(entry: &[u8], noted: Option<FileIdentity>) -> Option<Staged> {
        let (head, path) = entry.split_once_str("\t")?;
        let mut words = head.fields();
        Some(Staged {
            is_left_out: words.next()? == b"S",
            node: Node::read(words.next()?, words.next()?, path)?,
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

            // A file that was written in the same tick as the index may have been written again.
            let noted = read_noted(item).filter(|noted| noted.written < index_time);
            all.extend(Staged::read(entry, noted));
            entry = next;
        }

        // A file with a conflict is listed once for each side.
        all.dedup_by(|later, earlier| later.node.path == earlier.node.path);
        Ok(all)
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
