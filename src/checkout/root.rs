//! Finds where a checkout starts.

use std::path::{Path, PathBuf};

use super::SETTINGS_FILE;

pub const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr", "_darcs"];

/// The nearest enclosing folder with settings, else the nearest under version control, else `start`.
pub fn find_root(start: &Path) -> PathBuf {
    let holding = |names: &[&str]| {
        start
            .ancestors()
            .find(|folder| names.iter().any(|name| folder.join(name).exists()))
    };
    holding(&[SETTINGS_FILE])
        .or_else(|| holding(VERSION_CONTROL))
        .unwrap_or(start)
        .to_owned()
}

/// Whether indexing the folder is more likely a slip than a wish.
pub fn is_too_broad(root: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    (root.parent().is_none() || home.is_some_and(|home| home == root))
        && !root.join(SETTINGS_FILE).exists()
}
