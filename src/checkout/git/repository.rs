//! Finds the repository that a checkout or a file is in, and says what a clone lacks.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Error, Result, anyhow, bail};
use bstr::BString;

use super::Git;
use super::objects::Reader;
use super::tracked::{index_around, top_around};
use crate::checkout::Checkout;
use crate::platform;

/// A repository, seen from one of its folders. Every path is relative to that, and nothing outside
/// it is listed.
pub struct Repository {
    folder: PathBuf,
    /// The way to that folder from the repository's top, with its last slash.
    pub prefix: BString,
    /// Those that are running, and not in use.
    pub(super) readers: Mutex<Vec<Reader>>,
}

impl Repository {
    pub(in crate::checkout) fn open(folder: &Path) -> Result<Repository> {
        let prefix = match Git::at(folder).line(&["rev-parse", "--show-prefix"]) {
            Err(why) if why.to_string().contains("not a git repository") => {
                bail!("this is not a Git checkout")
            }
            outcome => outcome?,
        };

        Ok(Repository {
            folder: folder.to_owned(),
            prefix: prefix.into(),
            readers: Mutex::default(),
        })
    }

    pub(super) fn git(&self) -> Git<'_> {
        Git::at(&self.folder)
    }

    pub fn is_shallow(&self) -> bool {
        let answer = self.git().line(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer == b"true")
    }

    /// In a partial clone Git complains of a missing object, and not of why it is missing.
    pub(super) fn explained(&self, complaint: Error) -> Error {
        let marks = r"^(extensions\.partialclone|remote\..*\.promisor)$";
        let is_partial = || self.git().run(&["config", "--get-regexp", marks]).is_ok();
        let words = complaint.to_string();
        let lacks_object = ["fetch", "read", "object"]
            .iter()
            .any(|word| words.contains(word));

        if lacks_object && is_partial() {
            anyhow!(
                "this partial clone lacks that part of the history; have Git show it once, which fetches it"
            )
        } else {
            complaint
        }
    }
}

impl Checkout {
    /// The repository that the root is in. The error says why there is none.
    pub fn repository(&self) -> Result<Arc<Repository>> {
        let mut known = self
            .repository
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(repository) = &*known {
            return Ok(repository.clone());
        }
        Ok(known.insert(Repository::open(&self.root)?.into()).clone())
    }

    /// Whether a folder at or above the root looks like a repository. It runs nothing.
    pub fn may_have_repository(&self) -> bool {
        top_around(&self.root).is_some()
    }

    /// Git's own folder, where that is not `.git` at the root: in a worktree, a submodule or a subfolder.
    pub fn distant_git_folder(&self) -> Option<PathBuf> {
        let (folder, _) = index_around(&self.root)?;
        (folder != self.root.join(".git")).then_some(folder)
    }

    /// The repository of a file on the disk, and the file's path there. Behind a link, or in a
    /// submodule, that is not the root's.
    pub fn repository_of(&self, path: &[u8]) -> Result<(Arc<Repository>, BString)> {
        let file = self.absolute(path).canonicalize();
        let file = file.context("cannot find the file")?;
        let top = top_around(&file);
        if file.starts_with(&self.root) && top == top_around(&self.root) {
            return Ok((self.repository()?, self.path_for(&file)));
        }

        let top = top.context("this file is in no Git checkout")?;
        let within = platform::bytes_of(file.strip_prefix(top)?).to_owned();
        Ok((Repository::open(top)?.into(), within))
    }

    /// The top of the repository that a file is in, if that is not the root's.
    pub fn other_repository(&self, path: &[u8]) -> Option<PathBuf> {
        let file = self.absolute(path).canonicalize().ok()?;
        let top = top_around(&file)?;
        (Some(top) != top_around(&self.root)).then(|| top.to_owned())
    }
}
