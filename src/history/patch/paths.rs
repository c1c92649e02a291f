//! From the paths that a patch writes to those of the checkout.

use anyhow::{Result, ensure};
use bstr::{BString, ByteSlice};
use diffy::patch_set::{FileOperation, FilePatch};

use crate::checkout::{Checkout, is_plain_path};
use crate::lang::diff::Side;

/// How many folders a patch's paths may have before the checkout's own.
const MOST_STRIPPED: usize = 6;

type IsThere<'a> = &'a dyn Fn(&[u8]) -> bool;

/// The file that is there, and the one that is to be made of it.
pub struct Ends {
    pub from: Option<BString>,
    pub to: Option<BString>,
}

pub struct PathReader<'a> {
    checkout: &'a Checkout,
    /// The way from the repository's top to the root, if the patch's paths start at that top.
    prefix: BString,
    /// How many folders the last file that was found had to lose, as by `patch -p`.
    stripped: Option<usize>,
}

impl<'a> PathReader<'a> {
    pub fn new(checkout: &'a Checkout, files: &[FilePatch<[u8]>]) -> PathReader<'a> {
        let repository = checkout
            .may_have_repository()
            .then(|| checkout.repository().ok())
            .flatten();
        let prefix = repository
            .map(|repository| repository.prefix.clone())
            .unwrap_or_default();

        let mut paths = files
            .iter()
            .flat_map(|file| written_in(file.operation()))
            .flatten();
        let is_from_top = paths.any(|path| {
            without_folders(path, usize::from(has_git_lead(path))).starts_with(&prefix)
        });
        PathReader {
            checkout,
            prefix: if is_from_top {
                prefix
            } else {
                BString::default()
            },
            stripped: None,
        }
    }

    /// `side` is the one that is to be made. `None` for a file outside the root.
    pub fn ends_of(
        &mut self,
        operation: &FileOperation<[u8]>,
        side: Side,
        is_there: IsThere,
    ) -> Result<Option<Ends>> {
        let [old, new] = written_in(operation);
        let (from, to) = if side == Side::After {
            (old, new)
        } else {
            (new, old)
        };

        let paths = match (operation, old.zip(new)) {
            // `--- a.c.orig` and `+++ a.c` are one file.
            (FileOperation::Modify { .. }, Some((old, new))) => {
                let path = self
                    .find(new, is_there)
                    .or_else(|| self.find(old, is_there));
                let path = path.unwrap_or_else(|| self.guess(new));
                [Some(path.clone()), Some(path)]
            }

            // Git's `rename from` and `copy from` have no `a/`.
            (_, Some(_)) => [from, to].map(|path| path.map(BString::from)),
            (_, None) => [
                from.map(|path| {
                    self.find(path, is_there)
                        .unwrap_or_else(|| self.guess(path))
                }),
                to.map(|path| self.guess(path)),
            ],
        };

        if !paths
            .iter()
            .flatten()
            .all(|path| path.starts_with(&self.prefix))
        {
            return Ok(None);
        }
        let [from, to] =
            paths.map(|path| path.map(|path| BString::from(&path[self.prefix.len()..])));
        for path in from.iter().chain(&to) {
            ensure!(
                self.is_inside(path),
                "the patch names {path}, which lies outside the checkout"
            );
        }
        Ok(Some(Ends { from, to }))
    }

    /// What is left of a path once as few folders are stripped from it as make it a file.
    fn find(&mut self, written: &[u8], is_there: IsThere) -> Option<BString> {
        let is_file = |count: &usize| {
            let path = without_folders(written, *count).strip_prefix(&self.prefix[..]);
            path.is_some_and(|path| self.is_inside(path) && is_there(path))
        };

        // `a/lib/x.c` must not be taken for a file of its name nearer the root.
        let counts = if has_git_lead(written) {
            1..=1
        } else {
            0..=MOST_STRIPPED
        };
        self.stripped = Some(counts.chain([0]).find(is_file)?);
        Some(self.guess(written))
    }

    /// A path with as many folders stripped as the last one had.
    fn guess(&self, written: &[u8]) -> BString {
        without_folders(
            written,
            self.stripped.unwrap_or(usize::from(has_git_lead(written))),
        )
        .into()
    }

    fn is_inside(&self, path: &[u8]) -> bool {
        is_plain_path(path) && !self.checkout.is_behind_link(path)
    }
}

fn written_in<'o>(operation: &'o FileOperation<[u8]>) -> [Option<&'o [u8]>; 2] {
    match operation {
        FileOperation::Create(path) => [None, Some(path)],
        FileOperation::Delete(path) => [Some(path), None],
        FileOperation::Modify { original, modified } => [Some(original), Some(modified)],
        FileOperation::Rename { from, to } | FileOperation::Copy { from, to } => {
            [Some(from), Some(to)]
        }
    }
}

/// `a/` and `b/`, or the letters of `diff.mnemonicPrefix`.
fn has_git_lead(path: &[u8]) -> bool {
    matches!(path, [b'a' | b'b' | b'c' | b'i' | b'o' | b'w', b'/', ..])
}

fn without_folders(path: &[u8], count: usize) -> &[u8] {
    path.splitn_str(count + 1, "/")
        .nth(count)
        .unwrap_or_default()
}
