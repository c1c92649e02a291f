//! The versions of a tree that can be looked at, and the text of a file in each.

use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::{BString, ByteSlice};

use super::FileChange;
use crate::checkout::{Checkout, Commit, Edits, ObjectId, Repository, Skip, is_outside};
use crate::lang::diff::Side;
use crate::source::Source;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Revision {
    /// What is on the disk.
    #[default]
    Working,
    Commit(ObjectId),
    Patched(Arc<Patched>),
    /// What came before the first commit.
    Empty,
}

/// A tree with a patch applied to it, or taken back.
#[derive(Debug, PartialEq, Eq)]
pub struct Patched {
    pub beneath: Revision,
    pub edits: Edits,
    /// Which side of the patch this is.
    pub side: Side,
    pub files: Vec<FileChange>,
    /// How many more lie outside the root.
    pub files_elsewhere: usize,
}

/// What is looked at: a revision, and for a change, the one that it is compared with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vantage {
    pub revision: Revision,
    pub base: Option<Revision>,
}

impl Vantage {
    pub fn at(revision: Revision) -> Vantage {
        Vantage {
            revision,
            base: None,
        }
    }

    pub fn between(before: Revision, after: Revision) -> Vantage {
        Vantage {
            revision: after,
            base: Some(before),
        }
    }

    /// A merge is compared with its first parent, which shows what it brought in.
    pub fn of_commit(commit: &Commit) -> Vantage {
        let before = commit
            .parents
            .first()
            .cloned()
            .map_or(Revision::Empty, Revision::Commit);
        Vantage::between(before, Revision::Commit(commit.id.clone()))
    }

    pub fn side(&self, side: Side) -> &Revision {
        match (side, &self.base) {
            (Side::Before, Some(base)) => base,
            _ => &self.revision,
        }
    }
}

impl Revision {
    /// The revision that a user's text names. `.` is the disk.
    pub fn named(checkout: &Checkout, name: &str) -> Result<Revision> {
        if name == "." {
            return Ok(Revision::Working);
        }
        Ok(Revision::Commit(checkout.repository()?.resolve(name)?))
    }

    pub fn is_working(&self) -> bool {
        *self == Revision::Working
    }

    /// Whether it stays the same whatever happens on the disk.
    pub fn is_fixed(&self) -> bool {
        match self {
            Revision::Working => false,
            Revision::Patched(patched) => patched.beneath.is_fixed(),
            Revision::Commit(_) | Revision::Empty => true,
        }
    }

    /// The commit that it is, or that it lies on top of.
    pub fn commit(&self, repository: &Repository) -> Result<ObjectId> {
        match self {
            Revision::Commit(id) => Ok(id.clone()),
            Revision::Patched(patched) => patched.beneath.commit(repository),
            Revision::Working | Revision::Empty => {
                repository.head().context("nothing is committed yet")
            }
        }
    }

    /// The repository that has a file's past, the file's path there, and the commit that its past
    /// starts from. A submodule is always as it is on the disk.
    pub(super) fn past_of(
        &self,
        checkout: &Checkout,
        path: &[u8],
    ) -> Result<(Arc<Repository>, BString, ObjectId)> {
        if self.is_working() || checkout.other_repository(path).is_some() {
            let (repository, path) = checkout.repository_of(path)?;
            let head = Revision::Working.commit(&repository)?;
            return Ok((repository, path, head));
        }

        let repository = checkout.repository()?;
        let commit = self.commit(&repository)?;
        Ok((repository, path.into(), commit))
    }

    /// `checkout` is the disk's.
    pub fn text(&self, checkout: &Checkout, path: &[u8]) -> Result<Vec<u8>, Skip> {
        let is_beside_tree = || is_outside(path) || checkout.other_repository(path).is_some();
        let from_disk = || checkout.text(path, checkout.version(path)?.1);

        match self {
            Revision::Working => from_disk(),
            Revision::Empty => Err(Skip::Vanished),
            Revision::Commit(_) if is_outside(path) => from_disk(),
            Revision::Commit(id) => match checkout
                .repository()
                .or(Err(Skip::Failed))?
                .text_in(id, path)
            {
                Err(Skip::Vanished) if is_beside_tree() => from_disk(),
                text => text,
            },
            Revision::Patched(patched) => match patched.edits.get(path.as_bstr()) {
                Some(text) => Ok(text.as_ref().ok_or(Skip::Vanished)?.to_vec()),
                None => patched.beneath.text(checkout, path),
            },
        }
    }

    pub fn source(&self, checkout: &Checkout, path: &[u8]) -> Result<Arc<Source>, Skip> {
        let text = self.text(checkout, path)?;
        Ok(Source::of_text(path, text, checkout.conventions.clone()).into())
    }
}
