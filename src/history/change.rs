//! From what a user calls a change to its two revisions. It reads no file of either.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Revision, Vantage, patch};
use crate::checkout::{Checkout, Commit, ObjectId, Repository};

/// How many of a range's commits are described.
const MOST_COMMITS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeName {
    /// `.`, a commit, `A..B` or `A...B`.
    Typed(String),
    Patch(Arc<[u8]>),
}

#[derive(Clone, Debug)]
pub struct Change {
    pub vantage: Vantage,
    /// What to call it.
    pub title: String,
    pub making: Making,
}

/// What a change is made of.
#[derive(Clone, Debug)]
pub enum Making {
    Uncommitted,
    Commit(Commit),
    /// Its newest commits.
    Range {
        commits: Vec<Commit>,
        has_more: bool,
    },
    /// With what each patch of a series says before its first file.
    Patch(Vec<String>),
}

impl Change {
    /// A patch is applied to `within`.
    pub fn named(checkout: &Checkout, name: &ChangeName, within: &Revision) -> Result<Change> {
        let typed = match name {
            ChangeName::Patch(text) => return patch::change(checkout, text, within),
            ChangeName::Typed(typed) => typed.trim(),
        };
        ensure!(
            !typed.is_empty(),
            "name a commit, a range such as main...topic, or . for uncommitted work"
        );

        ensure!(
            !typed.contains("../") && !typed.starts_with('/'),
            "there is no file {typed}"
        );

        let repository = checkout.repository()?;
        if typed == "." {
            let head = repository.head().map_or(Revision::Empty, Revision::Commit);
            return Ok(Change {
                vantage: Vantage::between(head, Revision::Working),
                title: "Uncommitted".to_owned(),
                making: Making::Uncommitted,
            });
        }

        match typed.split_once("..").filter(|_| !typed.starts_with(":/")) {
            Some((from, to)) => Change::of_range(&repository, from, to),
            None => Change::of_commit(
                &repository,
                &repository.resolve(typed.trim_end_matches("^!"))?,
            ),
        }
    }

    pub fn of_commit(repository: &Repository, id: &ObjectId) -> Result<Change> {
        let commit = repository.commit(id)?;
        ensure!(
            !repository.is_cut_off(&commit),
            "this shallow clone lacks the parent of {}; `git fetch --deepen 1` gets it",
            id.short()
        );

        Ok(Change {
            vantage: Vantage::of_commit(&commit),
            title: id.short().to_owned(),
            making: Making::Commit(commit),
        })
    }

    /// As in `git diff`: `A..B` compares its ends, and `A...B` starts where they parted. `to` has
    /// the third dot, if there is one.
    fn of_range(repository: &Repository, from: &str, to: &str) -> Result<Change> {
        let end = |name: &str| repository.resolve(if name.is_empty() { "HEAD" } else { name });
        let mut before = end(from)?;
        let after = end(to.strip_prefix('.').unwrap_or(to))?;
        if to.starts_with('.') {
            before = repository.merge_base(&before, &after)?;
        }

        let mut commits = repository.commits_between(&before, &after, MOST_COMMITS + 1)?;
        let has_more = commits.len() > MOST_COMMITS;
        commits.truncate(MOST_COMMITS);

        Ok(Change {
            vantage: Vantage::between(Revision::Commit(before), Revision::Commit(after)),
            title: format!("{from}..{to}"),
            making: Making::Range { commits, has_more },
        })
    }
}
