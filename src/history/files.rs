//! Which files a change touches, and what each is called before and after it.

use anyhow::{Result, bail};
use bstr::{BStr, BString, ByteSlice};
use hashbrown::HashMap;

use super::{Remark, Revision, Vantage};
use crate::checkout::{Checkout, Node, NodeKind, ObjectId};
use crate::lang::diff::{LineSet, Side};

/// A file that has gone and one that is new are one file if they share so much of their lines.
const LEAST_LIKENESS: f32 = 0.5;

/// Among more pairs of such files than this, renames are not looked for.
const MOST_PAIRS: usize = 2500;

/// It has at least one path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub before: Option<BString>,
    pub after: Option<BString>,
    /// Why it has no lines to compare.
    pub remark: Option<Remark>,
    /// It is on the disk, and may only have been saved again.
    pub is_unproved: bool,
}

#[derive(Default)]
pub struct Files {
    /// In the order of their paths.
    pub all: Vec<FileChange>,
    /// How many more lie outside the root.
    pub elsewhere: usize,
    by_path: HashMap<(Side, BString), usize>,
}

impl FileChange {
    /// Its newer name.
    pub fn path(&self) -> &BStr {
        self.after
            .as_ref()
            .or(self.before.as_ref())
            .map_or(BStr::new(""), |path| path.as_bstr())
    }

    pub fn path_on(&self, side: Side) -> Option<&BString> {
        match side {
            Side::Before => self.before.as_ref(),
            Side::After => self.after.as_ref(),
        }
    }

    fn between(before: Option<Node>, after: Option<Node>) -> FileChange {
        FileChange {
            remark: before
                .iter()
                .chain(&after)
                .find_map(|node| remark_on(node.kind)),
            before: before.map(|node| node.path),
            after: after.map(|node| node.path),
            is_unproved: false,
        }
    }
}

fn remark_on(kind: NodeKind) -> Option<Remark> {
    match kind {
        NodeKind::File => None,
        NodeKind::Link => Some(Remark::Link),
        NodeKind::Submodule => Some(Remark::Submodule),
    }
}

impl Files {
    /// `checkout` is the disk's.
    pub fn of(checkout: &Checkout, vantage: &Vantage) -> Result<Files> {
        let mut all = match (&vantage.base, &vantage.revision) {
            (None, _) => Vec::new(),
            (_, Revision::Patched(patched)) if patched.side == Side::After => patched.files.clone(),
            (Some(Revision::Patched(patched)), _) => patched.files.clone(),
            (Some(Revision::Commit(before)), Revision::Commit(after)) => {
                let differences = checkout.repository()?.differences(before, after)?;
                differences
                    .into_iter()
                    .map(|file| FileChange::between(file.before, file.after))
                    .collect()
            }
            (Some(Revision::Empty), Revision::Commit(first)) => {
                let tree = checkout.repository()?.tree(first)?;
                tree.into_iter()
                    .map(|node| FileChange::between(None, Some(node)))
                    .collect()
            }
            (Some(Revision::Commit(head)), Revision::Working) => uncommitted(checkout, Some(head))?,
            (Some(Revision::Empty), Revision::Working) => uncommitted(checkout, None)?,
            _ => bail!("these two revisions cannot be compared"),
        };
        all.retain(|file| !file.path().is_empty());

        // A change can itself exclude files, and must not hide them so.
        for file in all
            .iter_mut()
            .filter(|file| checkout.excludes_path(file.path()))
        {
            file.remark = Some(Remark::Excluded);
        }

        let mut by_path = HashMap::new();
        for (index, file) in all.iter().enumerate() {
            let paths = Side::BOTH.map(|side| Some((side, file.path_on(side)?.clone())));
            by_path.extend(paths.into_iter().flatten().map(|path| (path, index)));
        }
        Ok(Files {
            all,
            elsewhere: count_elsewhere(checkout, vantage)?,
            by_path,
        })
    }

    /// The file that has a path on one side.
    pub fn get(&self, side: Side, path: &[u8]) -> Option<&FileChange> {
        Some(&self.all[*self.by_path.get(&(side, BString::from(path)))?])
    }
}

fn count_elsewhere(checkout: &Checkout, vantage: &Vantage) -> Result<usize> {
    match (&vantage.base, &vantage.revision) {
        (Some(_), Revision::Patched(patched)) | (Some(Revision::Patched(patched)), _) => {
            Ok(patched.files_elsewhere)
        }
        (Some(Revision::Commit(before)), Revision::Commit(after))
            if !checkout.repository()?.prefix.is_empty() =>
        {
            checkout.repository()?.differences_elsewhere(before, after)
        }
        _ => Ok(0),
    }
}

fn uncommitted(checkout: &Checkout, head: Option<&ObjectId>) -> Result<Vec<FileChange>> {
    let mut files = Vec::new();
    for suspect in checkout.uncommitted(head)? {
        let mut kinds = suspect
            .committed
            .iter()
            .map(|node| node.kind)
            .chain(suspect.now);
        files.push(FileChange {
            remark: kinds.find_map(remark_on),
            is_unproved: suspect.is_unproved,
            before: suspect.committed.map(|node| node.path),
            after: suspect.now.map(|_| suspect.path),
        });
    }

    if let Some(head) = head {
        join_renames(checkout, &Revision::Commit(head.clone()), &mut files);
    }
    Ok(files)
}

/// Git sees a rename only once it is staged, so the texts are compared here.
fn join_renames(checkout: &Checkout, before: &Revision, files: &mut Vec<FileChange>) {
    let lacking = |side: Side| -> Vec<usize> {
        (0..files.len())
            .filter(|&index| files[index].path_on(side).is_none() && files[index].remark.is_none())
            .collect()
    };
    let (gone, new) = (lacking(Side::After), lacking(Side::Before));
    if gone.is_empty() || gone.len() * new.len() > MOST_PAIRS {
        return;
    }

    let with_text = |index: usize| {
        Some((
            index,
            Revision::Working.text(checkout, files[index].path()).ok()?,
        ))
    };
    let texts: Vec<(usize, Vec<u8>)> = new.into_iter().filter_map(with_text).collect();
    let mut new: Vec<(usize, LineSet)> = texts
        .iter()
        .map(|(index, text)| (*index, LineSet::of(text)))
        .collect();
    for index in gone {
        let old = before
            .text(checkout, files[index].path())
            .unwrap_or_default();
        let old = LineSet::of(&old);
        let likenesses = new.iter().map(|(_, lines)| old.likeness(lines)).enumerate();
        let best = likenesses
            .filter(|(_, share)| *share >= LEAST_LIKENESS)
            .max_by(|a, b| a.1.total_cmp(&b.1));

        if let Some((position, _)) = best {
            let (renamed, _) = new.swap_remove(position);
            files[renamed].before = files[index].before.take();
        }
    }
    files.retain(|file| !file.path().is_empty());
}
