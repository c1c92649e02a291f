//! Shows a checkout as a commit or a patch has it, and leaves the disk as it is. A file that the disk
//! has just so keeps its stamp, and with that its place in the index.

use std::sync::Arc;

use anyhow::Result;
use bstr::{BStr, BString, ByteSlice};
use hashbrown::HashMap;

use super::git::{Node, NodeKind, ObjectId, Staged};
use super::{Checkout, Listed, Skip, Stamp, is_outside, is_within, read_text};
use crate::platform;

/// A blob's size is not known until it is read, and only says how much work that is.
const USUAL_SIZE: u64 = 24 << 10;

/// For each file that an edit touches, its new text. `None` if it is deleted.
pub type Edits = HashMap<BString, Option<Arc<[u8]>>>;

/// What stands in place of the disk. A path that it does not have is the disk's.
#[derive(Clone, Default)]
pub struct Overlay {
    files: HashMap<BString, Held>,
    /// It has all of a commit's files, so any other is no part of the tree.
    is_whole_tree: bool,
    submodules: Vec<BString>,
    /// The submodules that the commit has at another commit than the disk does.
    pub stale_submodules: Vec<BString>,
}

#[derive(Clone)]
enum Held {
    Blob(ObjectId),
    /// The disk has the same, for as long as the file there keeps this stamp.
    BlobOnDisk {
        id: ObjectId,
        stamp: Stamp,
        size: u64,
    },
    Text(Arc<[u8]>, Stamp),
    Skipped(Skip),
}

impl Held {
    fn version(&self) -> Result<(Stamp, u64), Skip> {
        match self {
            Held::Blob(id) => Ok((Stamp::of_contents(id.as_str().as_bytes()), USUAL_SIZE)),
            Held::BlobOnDisk { stamp, size, .. } => Ok((*stamp, *size)),
            Held::Text(text, stamp) => Ok((*stamp, text.len() as u64)),
            Held::Skipped(skip) => Err(*skip),
        }
    }

    /// `None` if there is no such file.
    fn listed(&self, path: &[u8]) -> Option<Listed> {
        match self.version() {
            Ok((stamp, size)) => Some(Listed {
                path: path.into(),
                stamp,
                size,
                modified: 0,
                skip: None,
            }),
            Err(Skip::Vanished) => None,
            Err(skip) => Some(Listed::skipped(path, skip)),
        }
    }
}

impl Overlay {
    /// Whether a file of the disk is still a file of the tree.
    pub fn leaves(&self, path: &[u8]) -> bool {
        let is_beside_tree =
            || is_outside(path) || self.submodules.iter().any(|folder| is_within(path, folder));
        !self.files.contains_key(path.as_bstr()) && (!self.is_whole_tree || is_beside_tree())
    }

    /// The files that it has.
    pub fn list(&self) -> HashMap<&BStr, Listed> {
        let files = self.files.iter();
        files
            .filter_map(|(path, held)| Some((path.as_bstr(), held.listed(path)?)))
            .collect()
    }
}

impl Checkout {
    /// The checkout as a commit has it. Its submodules stay as they are on the disk.
    pub fn at(&self, commit: &ObjectId) -> Result<Checkout> {
        let (tree, mut staged) = self.tree_and_staged(Some(commit))?;
        let mut overlay = Overlay {
            files: HashMap::with_capacity(tree.len()),
            is_whole_tree: true,
            ..Overlay::default()
        };

        let mut files = Vec::with_capacity(tree.len());
        for node in tree
            .into_iter()
            .filter(|node| !self.excludes_path(&node.path))
        {
            let same = staged
                .remove(&node.path)
                .filter(|staged| staged.node.id == node.id);
            match node.kind {
                NodeKind::File => files.push((node, same)),
                NodeKind::Link => drop(overlay.files.insert(node.path, Held::Skipped(Skip::Link))),
                NodeKind::Submodule => {
                    overlay
                        .stale_submodules
                        .extend(same.is_none().then(|| node.path.clone()));
                    overlay.submodules.push(node.path);
                }
            }
        }

        let held = self.all_held(&files);
        overlay
            .files
            .extend(files.into_iter().map(|(node, _)| node.path).zip(held));

        // These came later. What Git does not track, as a build's headers, can still be included.
        overlay.files.extend(
            staged
                .into_keys()
                .map(|path| (path, Held::Skipped(Skip::Vanished))),
        );
        Ok(self.under(overlay))
    }

    /// The checkout after some edits.
    pub fn edited(&self, edits: &Edits) -> Checkout {
        let mut overlay = self.overlay.clone().unwrap_or_default();
        for (path, text) in edits {
            let held = match text {
                Some(text) => Held::Text(text.clone(), Stamp::of_contents(text)),
                None => Held::Skipped(Skip::Vanished),
            };
            overlay.files.insert(path.clone(), held);
        }
        self.under(overlay)
    }

    fn under(&self, overlay: Overlay) -> Checkout {
        Checkout {
            overlay: Some(overlay),
            ..self.clone()
        }
    }

    /// A commit's files, and by their paths, those of Git's index.
    pub(super) fn tree_and_staged(
        &self,
        commit: Option<&ObjectId>,
    ) -> Result<(Vec<Node>, HashMap<BString, Staged>)> {
        let repository = self.repository()?;
        let mut tree = Ok(Vec::new());
        let staged = std::thread::scope(|scope| {
            if let Some(commit) = commit {
                scope.spawn(|| tree = repository.tree(commit));
            }
            repository.staged()
        });

        let staged = staged?
            .into_iter()
            .map(|staged| (staged.node.path.clone(), staged));
        Ok((tree?, staged.collect()))
    }

    /// It looks at each file on the disk, so all cores share it.
    fn all_held(&self, files: &[(Node, Option<Staged>)]) -> Vec<Held> {
        let share = files.len().div_ceil(platform::thread_count()).max(1);
        let mut all = vec![Held::Skipped(Skip::Failed); files.len()];

        std::thread::scope(|scope| {
            for (some, slots) in files.chunks(share).zip(all.chunks_mut(share)) {
                scope.spawn(move || {
                    for ((node, staged), slot) in some.iter().zip(slots) {
                        *slot = self.held(node.id.clone(), staged.as_ref());
                    }
                });
            }
        });
        all
    }

    fn held(&self, id: ObjectId, staged: Option<&Staged>) -> Held {
        let on_disk = staged.and_then(|staged| {
            let metadata = self.absolute(&staged.node.path).symlink_metadata().ok()?;
            staged
                .is_clean(&metadata)
                .then(|| (Stamp::of(&metadata), metadata.len()))
        });

        match on_disk {
            Some((stamp, size)) if stamp != Stamp::UNSETTLED => {
                Held::BlobOnDisk { id, stamp, size }
            }
            _ => Held::Blob(id),
        }
    }

    fn overlaid(&self, path: &[u8]) -> Option<&Held> {
        self.overlay.as_ref()?.files.get(path.as_bstr())
    }

    /// Whether a file is there, if the overlay has a say in that.
    pub(super) fn is_in_overlay(&self, path: &[u8]) -> Option<bool> {
        Some(self.overlaid(path)?.version().is_ok())
    }

    /// A file's stamp and size.
    pub fn version(&self, path: &[u8]) -> Result<(Stamp, u64), Skip> {
        match self.overlaid(path) {
            Some(held) => held.version(),
            None => self.version_on_disk(path),
        }
    }

    fn version_on_disk(&self, path: &[u8]) -> Result<(Stamp, u64), Skip> {
        let metadata = self.links.metadata(&self.absolute(path))?;
        match Skip::of(&metadata) {
            Some(skip) => Err(skip),
            None => Ok((Stamp::of(&metadata), metadata.len())),
        }
    }

    /// `None` if the file is not there.
    pub fn listed(&self, path: &[u8]) -> Option<Listed> {
        match self.overlaid(path) {
            Some(held) => held.listed(path),
            None => Listed::of(path, &self.absolute(path), self.links),
        }
    }

    /// A file's text. `size` is only a guess at how much there is.
    pub fn text(&self, path: &[u8], size: u64) -> Result<Vec<u8>, Skip> {
        let from_disk = || read_text(&self.absolute(path), size, self.links);
        let from_git = |id: &ObjectId| self.repository().or(Err(Skip::Failed))?.text(id);

        match self.overlaid(path) {
            None => from_disk(),
            Some(Held::Blob(id)) => from_git(id),
            Some(Held::Text(text, _)) => Ok(text.to_vec()),
            Some(Held::Skipped(skip)) => Err(*skip),

            // The stamp is taken after the read, so a write on the way is noticed.
            Some(Held::BlobOnDisk { id, stamp, .. }) => {
                let text = from_disk();
                let is_intact = self
                    .version_on_disk(path)
                    .is_ok_and(|(now, _)| now == *stamp);
                if is_intact { text } else { from_git(id) }
            }
        }
    }
}
