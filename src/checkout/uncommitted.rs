//! Which files of the disk may differ from a commit. It goes by their sizes, times and modes.

use anyhow::Result;
use bstr::BString;

use super::Checkout;
use super::git::{Node, NodeKind, ObjectId, Repository, Staged, is_repository};
use crate::platform;

/// One path, in a commit and on the disk.
pub struct Suspect {
    pub path: BString,
    pub committed: Option<Node>,
    /// `None` if it is gone.
    pub now: Option<NodeKind>,
    /// It may only have been saved again.
    pub is_unproved: bool,
}

#[derive(PartialEq, Eq)]
enum Verdict {
    Same,
    Unproved,
    Different,
}

impl Checkout {
    /// The files that are new, gone or perhaps changed, staged or not. Ignored ones are not new.
    pub fn uncommitted(&self, commit: Option<&ObjectId>) -> Result<Vec<Suspect>> {
        let (tree, mut staged) = self.tree_and_staged(commit)?;
        let repository = self.repository()?;
        let trusts_modes = repository.trusts_modes();
        let mut suspects = Vec::new();

        for node in tree {
            let verdict = match staged.remove(&node.path) {
                Some(staged) => self.verdict(&node, &staged, trusts_modes),
                None => Verdict::Different,
            };
            if verdict != Verdict::Same {
                suspects.push(Suspect {
                    is_unproved: verdict == Verdict::Unproved,
                    ..self.suspect(node.path.clone(), Some(node))
                });
            }
        }

        let new = repository
            .untracked()?
            .into_iter()
            .chain(staged.into_keys());
        suspects.extend(new.map(|path| self.suspect(path, None)));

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

    fn verdict(&self, node: &Node, staged: &Staged, trusts_modes: bool) -> Verdict {
        let same_if = |is_same: bool| {
            if is_same {
                Verdict::Same
            } else {
                Verdict::Different
            }
        };
        let is_staged_alike =
            (&staged.node.id, staged.node.is_executable) == (&node.id, node.is_executable);
        if staged.is_left_out || !is_staged_alike {
            return same_if(is_staged_alike);
        }

        let absolute = self.absolute(&node.path);
        let Ok(metadata) = absolute.symlink_metadata() else {
            return Verdict::Different;
        };
        let has_other_mode =
            trusts_modes && platform::is_executable(&metadata) != node.is_executable;

        match node.kind {
            // One that has not been checked out is an empty folder.
            NodeKind::Submodule if !is_repository(&absolute) => Verdict::Same,
            NodeKind::Submodule => same_if(
                Repository::open(&absolute).is_ok_and(|own| own.head().as_ref() == Some(&node.id)),
            ),
            _ if staged.is_clean(&metadata) => Verdict::Same,
            NodeKind::Link => same_if(self.is_same_link(node)),
            NodeKind::File if has_other_mode || staged.has_other_size(&metadata) => {
                Verdict::Different
            }
            NodeKind::File => Verdict::Unproved,
        }
    }

    /// A link's blob is the path that it holds.
    fn is_same_link(&self, node: &Node) -> bool {
        let committed = self
            .repository()
            .ok()
            .and_then(|repository| repository.text(&node.id).ok());
        let target = self.absolute(&node.path).read_link().ok();
        target
            .zip(committed)
            .is_some_and(|(target, text)| platform::bytes_of(&target) == text)
    }

    fn suspect(&self, path: BString, committed: Option<Node>) -> Suspect {
        let absolute = self.absolute(&path);
        let now = match absolute.symlink_metadata() {
            Ok(found) if found.is_symlink() => Some(NodeKind::Link),
            Ok(found) if found.is_file() => Some(NodeKind::File),
            _ => is_repository(&absolute).then_some(NodeKind::Submodule),
        };
        Suspect {
            path,
            committed,
            now,
            is_unproved: false,
        }
    }
}
