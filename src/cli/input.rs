//! Reads the patches and the traces that a command is given.

use std::ffi::OsStr;
use std::fs::File;
use std::io;

use anyhow::{Context, Result, anyhow};

use super::session::Session;
use crate::engine::{ChangeName, Frame, frames_in, text_from};

/// A file, or for `-` standard input.
fn read(session: &Session, typed: &OsStr) -> Result<Vec<u8>> {
    let text = if typed == "-" {
        text_from(io::stdin().lock(), 0)
    } else {
        let file = File::open(session.paths.on_disk(typed));
        text_from(
            file.with_context(|| format!("cannot open {}", typed.display()))?,
            0,
        )
    };
    text.map_err(|skip| anyhow!("cannot read {}: {}", name_of(typed), skip.reason()))
}

pub fn name_of(typed: &OsStr) -> String {
    if typed == "-" {
        "standard input".to_owned()
    } else {
        typed.display().to_string()
    }
}

/// A revision goes before a file of the same name.
pub fn change_name(session: &Session, typed: &OsStr) -> Result<ChangeName> {
    let name = typed.to_string_lossy().into_owned();
    let on_disk = session.paths.on_disk(typed);
    let is_patch =
        on_disk.exists() && !on_disk.is_dir() && session.workspace.past().revision(&name).is_err();

    if typed == "-" || is_patch {
        return Ok(ChangeName::Patch(read(session, typed)?.into()));
    }
    Ok(ChangeName::Typed(name))
}

/// The frames of a trace, and its text.
pub fn frames(session: &Session, typed: &OsStr) -> Result<(Vec<Frame>, String)> {
    let text = String::from_utf8_lossy(&read(session, typed)?).into_owned();
    Ok((frames_in(&text), text))
}
