//! Read-only copies of the files of other revisions, for the editor. They lie outside the checkout,
//! and go when the explorer ends.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::engine::{Revision, Workspace, is_outside};
use crate::platform;

pub struct Copies {
    workspace: Workspace,
    /// The folder that stands for the root in each revision.
    roots: Vec<(Revision, TempDir)>,
}

impl Copies {
    pub fn new(workspace: Workspace) -> Copies {
        Copies {
            workspace,
            roots: Vec::new(),
        }
    }

    /// A folder that has some files as a revision does, at their own paths.
    pub fn root_with<'p>(
        &mut self,
        revision: &Revision,
        paths: impl Iterator<Item = &'p [u8]>,
    ) -> Result<PathBuf> {
        if revision.is_working() {
            return Ok(self.workspace.root().to_owned());
        }

        let root = self
            .root_of(revision)
            .context("cannot make a folder for the copy")?;
        let past = self.workspace.past();
        for path in paths.filter(|path| !is_outside(path)) {
            let copy = root.join(platform::path_of(path));
            if !copy.exists() {
                let text = past.text(revision, path)?;
                platform::write_read_only(&copy, &text).context("cannot write the copy")?;
            }
        }
        Ok(root)
    }

    /// An editor shows the folder's name, so that says what the copy is.
    fn root_of(&mut self, revision: &Revision) -> std::io::Result<PathBuf> {
        if let Some((_, folder)) = self.roots.iter().find(|(known, _)| known == revision) {
            return Ok(folder.path().to_owned());
        }

        let name = match revision {
            Revision::Commit(id) => id.short(),
            _ => "patch",
        };
        let folder = tempfile::Builder::new()
            .prefix(&format!("xrtui-{name}-"))
            .tempdir()?;
        let root = folder.path().to_owned();
        self.roots.push((revision.clone(), folder));
        Ok(root)
    }
}
