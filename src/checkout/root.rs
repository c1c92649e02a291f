//! Finds where a checkout starts, by which files exist. It reads none of them.

use std::path::{Path, PathBuf};

use super::SETTINGS_FILE;

const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr", "_darcs"];

/// The nearest enclosing folder with settings, else the nearest under version control, else
/// `start`.
pub fn find_root(start: &Path) -> PathBuf {
    let nearest_holding = |names: &[&str]| {
        start
            .ancestors()
            .find(|folder| names.iter().any(|name| folder.join(name).exists()))
    };
    nearest_holding(&[SETTINGS_FILE])
        .or_else(|| nearest_holding(VERSION_CONTROL))
        .unwrap_or(start)
        .to_owned()
}

/// Whether indexing the folder is more likely a slip than a wish.
pub fn is_too_broad(root: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_home = home.is_some_and(|home| home == root);
    let is_whole_disk = root.parent().is_none();
    (is_home || is_whole_disk) && !root.join(SETTINGS_FILE).exists()
}

/// Whether a name is that of a folder such as `.git`.
pub fn is_version_control(name: &[u8]) -> bool {
    VERSION_CONTROL.iter().any(|known| known.as_bytes() == name)
}
