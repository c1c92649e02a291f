//! Starts and ends the serving of a workspace folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use lsp_types::{DidChangeWorkspaceFoldersParams, MessageType};

use super::inbox::Event;
use super::progress::FolderNews;
use super::{Server, uris};
use crate::engine::{Desk, Workspace};

impl Server {
    pub(super) fn change_folders(
        &mut self,
        DidChangeWorkspaceFoldersParams { event }: &DidChangeWorkspaceFoldersParams,
    ) {
        for folder in event
            .removed
            .iter()
            .filter_map(|folder| uris::path_of(&folder.uri.0))
        {
            if self.launch.root.as_ref() != Some(&folder) {
                self.workbench().remove_folder(&folder);
                self.reporter.forget(&folder);
            }
        }
        for folder in event
            .added
            .iter()
            .filter_map(|folder| uris::path_of(&folder.uri.0))
        {
            self.add_folder(folder);
        }
    }

    pub(super) fn add_folder(&mut self, written: PathBuf) {
        let is_known = self
            .workbench
            .folders
            .iter()
            .any(|folder| folder.written == written);
        if is_known || self.is_within_named_root(&written) {
            return;
        }

        if let Err(error) = self.serve_folder(&written) {
            let cause = format!("{error:#}");
            self.client.show(MessageType::Error, &cause);
            self.workbench().refused.push((written, cause));
        }
    }

    /// `-C` names a root that is wider than the editor's.
    fn is_within_named_root(&self, written: &Path) -> bool {
        let is_served = !self.workbench.folders.is_empty();
        let pair = self.launch.root.as_ref().zip(written.canonicalize().ok());
        is_served && pair.is_some_and(|(root, real)| real.starts_with(root))
    }

    /// A mistake in a folder's settings may have been mended since.
    pub(super) fn retry_folders(&mut self) {
        for (written, _) in self.workbench.refused.clone() {
            let _ = self.serve_folder(&written);
        }
    }

    fn serve_folder(&mut self, written: &Path) -> Result<()> {
        let launch = &self.launch;
        let workspace = Workspace::open(written, &launch.selection, &launch.all_caches)?;
        ensure!(
            launch.has_consent || !workspace.needs_consent(),
            "not indexing {}, which is a home folder or the root of the disk; \
             open a checkout, or pass --yes",
            written.display()
        );

        let (post, folder) = (self.post.clone(), written.to_owned());
        let tell = move |freshness, warning| {
            let _ = post.send(Event::Index(FolderNews {
                folder: folder.clone(),
                freshness,
                warning,
            }));
        };
        let desk = Desk::start(workspace, launch.refresh, launch.prefer.clone(), tell);

        let encoding = self.agreement.encoding;
        self.reporter.follow(written);
        self.workbench().remove_folder(written);
        self.workbench()
            .add_folder(written.to_owned(), desk, encoding);
        Ok(())
    }
}
