//! One try at a patch, in one direction. It writes nothing.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use bstr::{BString, ByteSlice};
use diffy::patch_set::FilePatch;
use diffy::{Hunk, Line, Patch};
use hashbrown::HashMap;

use super::paths::{Ends, PathReader};
use crate::checkout::{Checkout, Edits, Skip};
use crate::history::revision::Patched;
use crate::history::{FileChange, Remark, Revision};
use crate::lang::diff::Side;

/// The revision that is one side of a patch, where `beneath` is the other.
pub fn apply(
    checkout: &Checkout,
    beneath: &Revision,
    side: Side,
    files: &[FilePatch<[u8]>],
) -> Result<Revision> {
    let mut paths = PathReader::new(checkout, files);
    let mut applying = Applying {
        checkout,
        patched: Patched {
            beneath: beneath.clone(),
            edits: Edits::new(),
            side,
            files: Vec::new(),
            files_elsewhere: 0,
        },
        last_changes: HashMap::new(),
    };

    // In a series, a later patch builds on the earlier ones.
    let mut in_order: Vec<_> = files.iter().collect();
    if side == Side::Before {
        in_order.reverse();
    }
    for file in in_order {
        let is_there = |path: &[u8]| applying.text(path) != Err(Skip::Vanished);
        match paths.ends_of(file.operation(), side, &is_there)? {
            Some(ends) => applying.apply_file(file, ends)?,
            None => applying.patched.files_elsewhere += 1,
        }
    }

    let mut patched = applying.patched;
    if side == Side::Before {
        patched
            .files
            .iter_mut()
            .for_each(|file| std::mem::swap(&mut file.before, &mut file.after));
    }
    patched.files.sort_by(|a, b| a.path().cmp(b.path()));
    Ok(Revision::Patched(Arc::new(patched)))
}

struct Applying<'a> {
    checkout: &'a Checkout,
    patched: Patched,
    /// For each file that has been made, where its change is listed.
    last_changes: HashMap<BString, usize>,
}

impl Applying<'_> {
    fn apply_file(&mut self, file: &FilePatch<[u8]>, ends: Ends) -> Result<()> {
        let name = ends
            .from
            .as_ref()
            .or(ends.to.as_ref())
            .cloned()
            .unwrap_or_default();
        let old = self.text(&name);
        let remark = match (file.patch().as_text(), &old) {
            (None, _) => Some(Remark::Unread(Skip::Binary)),
            (Some(hunks), _) if is_of_submodule(hunks) => Some(Remark::Submodule),
            (_, Err(Skip::Link)) => Some(Remark::Link),
            _ => None,
        };
        let Some(hunks) = file.patch().as_text().filter(|_| remark.is_none()) else {
            self.note(ends, remark);
            return Ok(());
        };

        let old = match (&ends.from, old) {
            (Some(_), Ok(text)) => text,
            (Some(_), Err(Skip::Vanished)) => {
                bail!("the patch does not apply: there is no file {name}")
            }
            (Some(_), Err(skip)) => bail!("the patch does not apply to {name}: {}", skip.reason()),
            (None, Ok(_)) => {
                bail!("the patch does not apply: it adds {name}, which is there already")
            }
            (None, Err(_)) => Vec::new(),
        };
        let new = match self.patched.side {
            Side::After => diffy::apply_bytes(&old, hunks),
            Side::Before => diffy::apply_bytes(&old, &hunks.reverse()),
        };
        let new = new.map_err(|error| anyhow!("the patch does not apply to {name}: {error}"))?;

        // A copy adds a file, and taking it back removes that.
        let ends = match self.patched.side {
            _ if !file.operation().is_copy() => ends,
            Side::After => Ends { from: None, ..ends },
            Side::Before => Ends { to: None, ..ends },
        };
        self.patched
            .edits
            .extend(ends.from.clone().map(|path| (path, None)));
        self.patched
            .edits
            .extend(ends.to.clone().map(|path| (path, Some(new.into()))));
        self.note(ends, None);
        Ok(())
    }

    /// A file that an earlier patch of a series has touched is one change with that.
    fn note(&mut self, Ends { from, to }: Ends, remark: Option<Remark>) {
        let files = &mut self.patched.files;
        let earlier = from
            .as_ref()
            .and_then(|from| self.last_changes.remove(from));
        let index = earlier.unwrap_or_else(|| {
            files.push(FileChange {
                before: from,
                after: None,
                remark,
                is_unproved: false,
            });
            files.len() - 1
        });

        self.last_changes.extend(to.clone().map(|to| (to, index)));
        files[index].after = to;
    }

    fn text(&self, path: &[u8]) -> Result<Vec<u8>, Skip> {
        match self.patched.edits.get(path.as_bstr()) {
            Some(text) => Ok(text.as_ref().ok_or(Skip::Vanished)?.to_vec()),
            None => Ok(self
                .patched
                .beneath
                .text(self.checkout, path)?
                .replace("\r\n", "\n")),
        }
    }
}

/// Git writes a submodule as a file of one line, which names its commit.
fn is_of_submodule(patch: &Patch<[u8]>) -> bool {
    let names_commit = |line: &Line<[u8]>| match line {
        Line::Delete(text) | Line::Insert(text) => text.starts_with(b"Subproject commit "),
        Line::Context(_) => false,
    };
    !patch.hunks().is_empty() && patch.hunks().iter().flat_map(Hunk::lines).all(names_commit)
}
