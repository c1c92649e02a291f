//! Adds Markdown to a file of the user's. It never writes over one, nor into the checkout.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A path that is not absolute starts from the home folder.
pub fn append(root: &Path, typed: &str, text: &str) -> Result<()> {
    let home = std::env::home_dir().context("there is no home folder")?;
    let path = home.join(typed.strip_prefix("~/").unwrap_or(typed));

    // Links are followed first, since one may lead back into the checkout.
    let real = match (path.symlink_metadata(), path.parent().zip(path.file_name())) {
        (Err(_), Some((folder, name))) => folder.canonicalize()?.join(name),
        _ => path.canonicalize()?,
    };
    ensure!(
        !real.starts_with(root),
        "xrtui writes nothing into the checkout"
    );
    ensure!(real.is_file() || !real.exists(), "it is not a file");

    let mut file = OpenOptions::new().create(true).append(true).open(real)?;
    let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
    Ok(write!(file, "{gap}{text}")?)
}
