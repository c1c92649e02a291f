//! From the paths that a database writes to those of today, though it was made in another folder
//! or on another machine.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use crate::platform::tidied;

/// How many entries are asked where the checkout used to be.
const MOST_ASKED: usize = 64;

/// Folders as a database names them, and where each is now.
#[derive(Default)]
pub struct Moves(Vec<(PathBuf, PathBuf)>);

/// Where an entry was compiled, and what.
pub struct Compiled {
    pub directory: PathBuf,
    pub file: PathBuf,
}

/// `/ci/job` for `/ci/job/src/a.c`, if the checkout has `src/a.c`. The longest match counts.
fn former_root<'f>(file: &'f Path, root: &Path) -> Option<&'f Path> {
    let is_root = |folder: &&Path| {
        file.strip_prefix(folder)
            .is_ok_and(|rest| root.join(rest).is_file())
    };
    let folders = file.ancestors().skip(1);
    folders.filter(is_root).last()
}

/// The folder that all of some others lie in.
fn common_folder<'f>(mut folders: impl Iterator<Item = &'f Path>) -> Option<&'f Path> {
    let first = folders.next()?;
    folders.try_fold(first, |common, folder| {
        common.ancestors().find(|outer| folder.starts_with(outer))
    })
}

impl Moves {
    /// `folder` is where the database lies now.
    pub fn find(entries: &[Compiled], root: &Path, folder: &Path) -> Moves {
        if entries.iter().any(|entry| entry.file.starts_with(root)) {
            return Moves::default();
        }

        let mut votes: HashMap<&Path, usize> = HashMap::new();
        let spread = entries.iter().step_by(1 + entries.len() / MOST_ASKED);
        for former in spread.filter_map(|entry| former_root(&entry.file, root)) {
            *votes.entry(former).or_default() += 1;
        }
        let winner = votes
            .into_iter()
            .max_by_key(|&(former, count)| (count, former));
        let Some((former, _)) = winner else {
            return Moves::default();
        };

        // A build beside the old checkout, or by another name, came along with its database.
        let directories = entries.iter().map(|entry| entry.directory.as_path());
        let former_build = common_folder(directories).filter(|build| {
            let is_apart = !former.starts_with(build);
            let is_still_there = build
                .strip_prefix(former)
                .is_ok_and(|rest| root.join(rest).is_dir());
            is_apart && !is_still_there && folder != root
        });

        let of_build = former_build.map(|build| (build.to_owned(), folder.to_owned()));
        let of_root = (former.to_owned(), root.to_owned());
        Moves(of_build.into_iter().chain([of_root]).collect())
    }

    /// Where a path of the database is now.
    pub fn applied_to(&self, path: &Path) -> PathBuf {
        let path = tidied(path);
        let moved = |(former, now): &(PathBuf, PathBuf)| {
            Some(tidied(&now.join(path.strip_prefix(former).ok()?)))
        };
        self.0.iter().find_map(moved).unwrap_or(path)
    }
}
