//! The files of a commit, and those in which two commits differ. It reads none of them.

use std::ffi::OsStr;

use anyhow::Result;
use bstr::{BString, ByteSlice};

use super::{ObjectId, Repository, items};
use crate::checkout::is_plain_path;
use crate::platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    File,
    Link,
    Submodule,
}

/// One entry of a tree.
#[derive(Clone, Debug)]
pub struct Node {
    pub path: BString,
    pub kind: NodeKind,
    pub is_executable: bool,
    pub id: ObjectId,
}

/// One file in two commits. A renamed one has another path in each.
pub struct Difference {
    pub before: Option<Node>,
    pub after: Option<Node>,
}

impl Node {
    /// `None` for the side of a difference that has no file, and for a path that leads out of the
    /// tree, which a tree can be made to hold.
    pub(super) fn read(mode: &[u8], id: &[u8], path: &[u8]) -> Option<Node> {
        let kind = match mode {
            b"120000" => NodeKind::Link,
            b"160000" => NodeKind::Submodule,
            _ if mode.starts_with(b"100") => NodeKind::File,
            _ => return None,
        };

        is_plain_path(path).then_some(Node {
            path: path.into(),
            kind,
            is_executable: mode == b"100755",
            id: ObjectId::read(id)?,
        })
    }

    /// `MODE TYPE ID`, a tab and the path.
    fn of_listing(item: &[u8]) -> Option<Node> {
        let (head, path) = item.split_once_str("\t")?;
        let mut words = head.split(|&byte| byte == b' ');
        Node::read(words.next()?, words.nth(1)?, path)
    }
}

impl Repository {
    pub fn tree(&self, commit: &ObjectId) -> Result<Vec<Node>> {
        let list = self
            .git()
            .patient()
            .run(&["ls-tree", "-r", "-z", commit.as_str()]);
        let list = list.map_err(|why| self.explained(why))?;
        Ok(items(&list).filter_map(Node::of_listing).collect())
    }

    pub(super) fn node(&self, commit: &ObjectId, path: &[u8]) -> Option<Node> {
        let question = ["ls-tree", "-z", commit.as_str(), "--"].map(OsStr::new);
        let list = self
            .git()
            .run(&[&question[..], &[platform::path_of(path).as_os_str()]].concat());
        items(&list.ok()?).find_map(Node::of_listing)
    }

    /// How many files differ between two commits outside the folder.
    pub fn differences_elsewhere(&self, before: &ObjectId, after: &ObjectId) -> Result<usize> {
        let question = [
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            before.as_str(),
            after.as_str(),
            "--",
        ];
        let list = self.git().patient().run(&question)?;
        Ok(items(&list)
            .filter(|path| !path.starts_with(&self.prefix))
            .count())
    }

    pub fn differences(&self, before: &ObjectId, after: &ObjectId) -> Result<Vec<Difference>> {
        let ask = |renames: &str| {
            let question = [
                "diff-tree",
                "-r",
                "-z",
                "--relative",
                "--ignore-submodules=none",
                renames,
            ];
            self.git()
                .patient()
                .run(&[&question[..], &[before.as_str(), after.as_str(), "--"]].concat())
        };

        // Finding renames takes the blobs, which a partial clone may lack.
        let list = ask("--find-renames").or_else(|_| ask("--no-renames"));
        let list = list.map_err(|why| self.explained(why))?;

        let mut items = items(&list);
        Ok(std::iter::from_fn(|| read_difference(&mut items)).collect())
    }
}

/// `:MODE MODE ID ID STATUS`, then the path, and for a rename the new path.
fn read_difference<'a>(items: &mut impl Iterator<Item = &'a [u8]>) -> Option<Difference> {
    let words: Vec<&[u8]> = items.next()?.strip_prefix(b":")?.fields().collect();
    let [old_mode, new_mode, old_id, new_id, status] = words[..] else {
        return None;
    };

    let old_path = items.next()?;
    let new_path = if status.starts_with(b"R") {
        items.next()?
    } else {
        old_path
    };
    Some(Difference {
        before: Node::read(old_mode, old_id, old_path),
        after: Node::read(new_mode, new_id, new_path),
    })
}
