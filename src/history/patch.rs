//! Applies a patch in memory, to find the two trees that it lies between.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, bail, ensure};
use bstr::{BString, ByteSlice};
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use regex::bytes::Regex;

use super::revision::Patched;
use super::{Change, FileChange, Remark, Revision, Vantage};
use crate::checkout::{Checkout, Edits, Skip, is_plain_path, text_from};
use crate::lang::diff::Side;

/// How many folders a patch's paths may have before the checkout's own.
const MOST_STRIPPED: usize = 6;

static FIRST_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)^(diff --git |--- .*\r?\n\+\+\+ )").expect("the pattern is valid")
});

pub fn looks_like_patch(text: &[u8]) -> bool {
    FIRST_FILE.is_match(text)
}

/// A patch that the tree already has, as one from `git diff`, is taken back to find what came
/// before it. One that fits in neither way may name the commit that it was made of.
pub fn change(checkout: &Checkout, text: &[u8], within: &Revision) -> Result<Change> {
    let text = as_clean(text)?;
    let Some(first_file) = FIRST_FILE.find(&text) else {
        bail!("this is no patch: it has no `diff --git` line, and no `---` and `+++` lines");
    };
    let files = parse(&text)?;
    let apply = |beneath: &Revision, side| Applying::new(checkout, beneath, side).apply(&files);

    let vantage = match (apply(within, Side::After), apply(within, Side::Before)) {
        // Lines that are added at the end of a file can be added again, so the longer match counts.
        (Ok(forward), Ok(_)) if !mostly_adds(&files) => Vantage::between(within.clone(), forward),
        (_, Ok(backward)) => Vantage::between(backward, within.clone()),
        (Ok(forward), Err(_)) => Vantage::between(within.clone(), forward),
        (Err(why), Err(_)) => {
            let on_parent = |parent: Revision| {
                Some(Vantage::between(
                    parent.clone(),
                    apply(&parent, Side::After).ok()?,
                ))
            };
            parent_named(checkout, &text)
                .and_then(on_parent)
                .ok_or(why)?
        }
    };

    Ok(Change {
        preamble: text[..first_file.start()]
            .trim()
            .to_str_lossy()
            .into_owned(),
        ..Change::new(vantage, "Patch")
    })
}

/// Line ends and byte order marks do not count, in a patch or in the files.
fn as_clean(text: &[u8]) -> Result<Vec<u8>> {
    let text = text_from(text, text.len() as u64)
        .map_err(|skip| anyhow!("this is no patch: {}", skip.reason()))?;
    let mut text = text.replace("\r\n", "\n").replace("\u{feff}", "");
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    Ok(text)
}

fn parse(text: &[u8]) -> Result<Vec<FilePatch<'_, [u8]>>> {
    let is_of_git = text.lines().any(|line| line.starts_with(b"diff --git "));
    let options = if is_of_git {
        ParseOptions::gitdiff()
    } else {
        ParseOptions::unidiff()
    };

    let files: Result<Vec<_>, _> = PatchSet::parse_bytes(text, options).collect();
    files.map_err(|error| anyhow!("cannot read the patch: {error}"))
}

fn mostly_adds(files: &[FilePatch<[u8]>]) -> bool {
    let hunks = files
        .iter()
        .filter_map(|file| file.patch().as_text())
        .flat_map(diffy::Patch::hunks);
    let growth = hunks.map(|hunk| hunk.new_range().len() as i64 - hunk.old_range().len() as i64);
    growth.sum::<i64>() > 0
}

/// The parent of the commit in the first line of `git show` or `git format-patch`.
fn parent_named(checkout: &Checkout, text: &[u8]) -> Option<Revision> {
    let rest = text
        .strip_prefix(b"From ")
        .or(text.strip_prefix(b"commit "))?;
    let id = rest.fields().next()?.to_str().ok()?;
    Revision::named(checkout, &format!("{id}^")).ok()
}

/// One try at a patch.
struct Applying<'a> {
    checkout: &'a Checkout,
    patched: Patched,
    /// How many folders the last file that was found had to lose, as by `patch -p`.
    stripped: Option<usize>,
}

impl<'a> Applying<'a> {
    /// `side` is the side of the patch that is to be made.
    fn new(checkout: &'a Checkout, beneath: &Revision, side: Side) -> Applying<'a> {
        let patched = Patched {
            beneath: beneath.clone(),
            edits: Edits::new(),
            side,
            files: Vec::new(),
        };
        Applying {
            checkout,
            patched,
            stripped: None,
        }
    }

    fn apply(mut self, files: &[FilePatch<[u8]>]) -> Result<Revision> {
        // In a series, a later patch builds on the earlier ones.
        let mut in_order: Vec<_> = files.iter().collect();
        if self.patched.side == Side::Before {
            in_order.reverse();
        }
        for file in in_order {
            self.apply_file(file)?;
        }

        if self.patched.side == Side::Before {
            self.patched
                .files
                .iter_mut()
                .for_each(|file| std::mem::swap(&mut file.before, &mut file.after));
        }
        self.patched.files.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(Revision::Patched(Arc::new(self.patched)))
    }

    fn apply_file(&mut self, file: &FilePatch<[u8]>) -> Result<()> {
        let (from, to) = self.paths_of(file.operation())?;
        let name = from.as_ref().or(to.as_ref()).cloned().unwrap_or_default();
        let is_copy = file.operation().is_copy();
        let is_submodule = [file.old_mode(), file.new_mode()]
            .contains(&Some(&diffy::patch_set::FileMode::Gitlink));

        let Some(hunks) = file.patch().as_text().filter(|_| !is_submodule) else {
            let remark = if is_submodule {
                Remark::Submodule
            } else {
                Remark::Unread(Skip::Binary)
            };
            self.note(from, to, Some(remark));
            return Ok(());
        };

        let old = match &from {
            Some(path) => self.text(path).map_err(|skip| cannot_read(path, skip))?,
            None if self.text(&name).is_ok() => {
                bail!("the patch does not apply: it adds {name}, which is there already")
            }
            None => Vec::new(),
        };
        let new = match self.patched.side {
            Side::After => diffy::apply_bytes(&old, hunks),
            Side::Before => diffy::apply_bytes(&old, &hunks.reverse()),
        };
        let new = new.map_err(|error| anyhow!("the patch does not apply to {name}: {error}"))?;

        // A copy adds a file, and taking it back removes that.
        let (from, to) = match self.patched.side {
            Side::After if is_copy => (None, to),
            Side::Before if is_copy => (from, None),
            _ => (from, to),
        };
        self.patched
            .edits
            .extend(from.clone().map(|path| (path, None)));
        self.patched
            .edits
            .extend(to.clone().map(|path| (path, Some(new.into()))));
        self.note(from, to, None);
        Ok(())
    }

    /// A file that an earlier patch of a series has touched is one change with that.
    fn note(&mut self, from: Option<BString>, to: Option<BString>, remark: Option<Remark>) {
        let files = &mut self.patched.files;
        match files
            .iter_mut()
            .rfind(|earlier| from.is_some() && earlier.after == from)
        {
            Some(earlier) => earlier.after = to,
            None => files.push(FileChange {
                before: from,
                after: to,
                remark,
            }),
        }
        files.retain(|file| file.before.is_some() || file.after.is_some());
    }

    /// The file that is there, and the one that is to be made of it.
    fn paths_of(
        &mut self,
        operation: &FileOperation<[u8]>,
    ) -> Result<(Option<BString>, Option<BString>)> {
        let (mut from, mut to) = match operation {
            FileOperation::Create(path) => (None, Some(path)),
            FileOperation::Delete(path) => (Some(path), None),
            FileOperation::Modify { original, modified } => (Some(original), Some(modified)),
            FileOperation::Rename { from, to } | FileOperation::Copy { from, to } => {
                (Some(from), Some(to))
            }
        };
        if self.patched.side == Side::Before {
            std::mem::swap(&mut from, &mut to);
        }

        // `--- a.c.orig` and `+++ a.c` are one file.
        if let FileOperation::Modify { modified, .. } = operation {
            let path = self.find(modified).or_else(|| self.find(from?));
            let path = path.unwrap_or_else(|| self.new_path(modified));
            ensure!(
                is_plain_path(&path),
                "the patch names {path}, which lies outside the checkout"
            );
            return Ok((Some(path.clone()), Some(path)));
        }

        // Git's `rename from` and `rename to` have no `a/` and `b/`.
        let is_bare = operation.is_rename() || operation.is_copy();
        let mut meant = |written: &[u8]| {
            if is_bare {
                written.into()
            } else {
                self.find(written).unwrap_or_else(|| self.new_path(written))
            }
        };
        let from = from.map(|written| meant(written));
        let to = to.map(|written| {
            if is_bare {
                written[..].into()
            } else {
                self.new_path(written)
            }
        });

        if let Some(path) = from.iter().chain(&to).find(|path| !is_plain_path(path)) {
            bail!("the patch names {path}, which lies outside the checkout");
        }
        Ok((from, to))
    }

    /// The file that is left of a path once as few folders as need be are stripped from it.
    fn find(&mut self, written: &[u8]) -> Option<BString> {
        let is_there = |count: &usize| {
            let path = without_folders(written, *count);
            is_plain_path(&path) && self.text(&path) != Err(Skip::Vanished)
        };

        // `a/lib/x.c` must not be taken for a file of its name nearer the root.
        let most = if has_git_lead(written) {
            1 + self.depth_of_root()
        } else {
            MOST_STRIPPED
        };
        let count = (usize::from(has_git_lead(written))..=most)
            .chain([0])
            .find(is_there)?;
        self.stripped = Some(count);
        Some(without_folders(written, count))
    }

    fn new_path(&self, written: &[u8]) -> BString {
        without_folders(
            written,
            self.stripped.unwrap_or(usize::from(has_git_lead(written))),
        )
    }

    /// Git's paths start at the top of the repository, which may lie above the root.
    fn depth_of_root(&self) -> usize {
        let repository = self
            .checkout
            .may_have_repository()
            .then(|| self.checkout.repository().ok());
        repository
            .flatten()
            .map_or(0, |repository| repository.prefix.find_iter("/").count())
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

/// `a/` and `b/`, or the letters of `diff.mnemonicPrefix`.
fn has_git_lead(path: &[u8]) -> bool {
    matches!(path, [b'a' | b'b' | b'c' | b'i' | b'o' | b'w', b'/', ..])
}

fn without_folders(path: &[u8], count: usize) -> BString {
    path.splitn_str(count + 1, "/")
        .nth(count)
        .unwrap_or_default()
        .into()
}

fn cannot_read(path: &BString, skip: Skip) -> anyhow::Error {
    match skip {
        Skip::Vanished => anyhow!("the patch does not apply: there is no file {path}"),
        skip => anyhow!("the patch does not apply to {path}: {}", skip.reason()),
    }
}
