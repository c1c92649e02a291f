//! Which files of the disk may differ from a commit. It compares their sizes and times, and reads
//! none of them.

use anyhow::Result;
use bstr::BString;

use super::Checkout;
use super::git::{Node, ObjectId, Sort, Staged};

/// One path, in a commit and on the disk.
pub struct Suspect {
    pub path: BString,
    pub committed: Option<Node>,
    /// `None` if it is gone.
    pub now: Option<Sort>,
}

impl Checkout {
    /// The files that are new, gone or perhaps changed, staged or not. Ignored ones are not new.
    pub fn uncommitted(&self, commit: Option<&ObjectId>) -> Result<Vec<Suspect>> {
        let (tree, mut staged) = self.tree_and_staged(commit)?;
        let mut untracked = self.repository()?.untracked()?;
        let mut suspects = Vec::new();

        for node in tree {
            let staged = staged.remove(&node.path);
            if !staged.is_some_and(|staged| self.is_as_committed(&node, &staged)) {
                suspects.push(self.suspect(node.path.clone(), Some(node)));
            }
        }

        untracked.extend(staged.into_keys());
        suspects.extend(untracked.into_iter().map(|path| self.suspect(path, None)));

        // After `git rm --cached`, a file is both committed and untracked. The sort is stable.
        suspects.sort_by(|a, b| a.path.cmp(&b.path));
        suspects.dedup_by(|later, earlier| later.path == earlier.path);
        suspects.retain(|suspect| suspect.committed.is_some() || suspect.now.is_some());
        Ok(suspects)
    }

    /// Whether a file on the disk has the very bytes that it has in a commit.
    pub fn has_bytes_of(&self, commit: &ObjectId, path: &[u8]) -> bool {
        let committed = self
            .repository()
            .ok()
            .and_then(|repository| repository.bytes_in(commit, path));
        committed.is_some_and(|committed| {
            std::fs::read(self.absolute(path)).is_ok_and(|now| now == committed)
        })
    }

    fn is_as_committed(&self, node: &Node, staged: &Staged) -> bool {
        if staged.node.id != node.id {
            return false;
        }

        let is_clean = || {
            let metadata = self.absolute(&node.path).symlink_metadata();
            metadata.is_ok_and(|metadata| staged.is_clean(&metadata) || self.is_same_link(node))
        };
        staged.is_left_out || node.sort == Sort::Submodule || is_clean()
    }

    /// A link's blob is the path that it holds.
    fn is_same_link(&self, node: &Node) -> bool {
        let committed = || self.repository().ok()?.text(&node.id).ok();
        let target = (node.sort == Sort::Link).then(|| self.absolute(&node.path).read_link().ok());
        target.flatten().is_some_and(|target| {
            committed().is_some_and(|text| crate::platform::bytes_of(&target) == &text)
        })
    }

    fn suspect(&self, path: BString, committed: Option<Node>) -> Suspect {
        let absolute = self.absolute(&path);
        let now = match absolute.symlink_metadata() {
            Ok(found) if found.is_symlink() => Some(Sort::Link),
            Ok(found) if found.is_file() => Some(Sort::File),
            _ => super::git::is_repository(&absolute).then_some(Sort::Submodule),
        };
        Suspect {
            path,
            committed,
            now,
        }
    }
}
