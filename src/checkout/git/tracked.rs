//! The files that a repository tracks. Git is asked once for each version of its index.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use super::{Git, items};
use crate::checkout::{Stamp, read_text};
use crate::platform::{self, Links};

/// In order, and relative to the folder that was asked about. `None` if Git would not say.
type Paths = Option<Arc<[BString]>>;

#[derive(Default)]
pub struct Tracked {
    by_folder: Mutex<HashMap<PathBuf, (Stamp, Paths)>>,
}

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

impl Tracked {
    /// What is tracked under a folder, by the nearest repository around it.
    pub fn under(&self, folder: &Path) -> Paths {
        let Some((repository, stamp)) = index_around(folder) else {
            return Some(Arc::default());
        };
        if let Some((old, paths)) = self.known().get(folder)
            && old.matches(stamp)
        {
            return paths.clone();
        }

        let paths = has_readable_settings(&repository)
            .then(|| ask_git(folder))
            .flatten();
        self.known()
            .insert(folder.to_owned(), (stamp, paths.clone()));
        paths
    }

    /// Asks about many repositories side by side, so that their answers are known.
    pub fn prepare(&self, folders: &[PathBuf]) {
        let share = folders.len().div_ceil(platform::thread_count()).max(1);
        std::thread::scope(|scope| {
            for some in folders.chunks(share) {
                scope.spawn(|| some.iter().for_each(|folder| drop(self.under(folder))));
            }
        });
    }

    fn known(&self) -> MutexGuard<'_, HashMap<PathBuf, (Stamp, Paths)>> {
        self.by_folder
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn ask_git(folder: &Path) -> Paths {
    let list = Git::at(folder).run(&["ls-files", "-z"]).ok()?;

    // A file with a conflict is listed once for each side.
    let mut paths: Vec<BString> = items(&list).map(BString::from).collect();
    paths.dedup();
    Some(paths.into())
}

/// Git would wait on a FIFO until our patience ends.
fn has_readable_settings(repository: &Path) -> bool {
    let files = ["HEAD", "config", "commondir"].map(|name| repository.join(name).metadata());
    files.iter().flatten().all(|found| found.is_file())
}

/// The nearest folder, at or above a path, that looks like a repository.
pub(super) fn top_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| is_repository(above))
}

/// Git's own folder, and the stamp of its index. `None` outside a repository, and in one that has
/// never tracked a file.
pub(super) fn index_around(folder: &Path) -> Option<(PathBuf, Stamp)> {
    let top = top_around(folder)?;
    let mut repository = top.join(".git");

    // A submodule or a worktree has a file that says where its repository is.
    if repository.is_file() {
        let pointer = read_text(&repository, 0, Links::Followed).ok()?;
        let place = pointer.strip_prefix(b"gitdir:")?.trim();
        repository = top.join(platform::path_of(place));
    }

    let index = repository.join("index").metadata().ok()?;
    index.is_file().then(|| (repository, Stamp::of(&index)))
}
