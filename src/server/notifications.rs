//! What the client tells without asking: its documents, its folders, and what it no longer wants.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use lsp_server::{Notification, RequestId};
use lsp_types::{
    CancelParams, DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, Id, LspNotificationMethod as Method,
    MessageType,
};
use serde_json::from_value;

use super::documents::Document;
use super::inbox::Event;
use super::progress::News;
use super::uris::{self, NamedFile};
use super::workbench::Workbench;
use super::{Server, Stage};
use crate::engine::{Desk, Workspace};

impl Server {
    pub(super) fn take_notification(&mut self, Notification { method, params }: Notification) {
        if self.stage != Stage::Serving {
            return;
        }

        let read = match method.as_str().into() {
            Method::TextDocumentDidOpen => from_value(params).map(|sent| self.open(sent)),
            Method::TextDocumentDidChange => from_value(params).map(|sent| self.change(sent)),
            Method::TextDocumentDidClose => from_value(params).map(|sent| self.close(&sent)),
            Method::CancelRequest => from_value(params).map(|sent| self.cancel(sent)),
            Method::WorkspaceDidChangeWorkspaceFolders => {
                from_value(params).map(|sent| self.change_folders(&sent))
            }
            // The watcher hears of saved files, whoever writes them.
            _ => Ok(()),
        };
        if let Err(error) = read {
            self.client.log(
                MessageType::Error,
                &format!("cannot read {method}: {error}"),
            );
        }
    }

    /// The requests that are running keep the one that they started with.
    fn workbench(&mut self) -> &mut Workbench {
        Arc::make_mut(&mut self.workbench)
    }

    fn open(&mut self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        let Some(file) = NamedFile::at(&text_document.uri) else {
            return;
        };

        let document = Document {
            uri: text_document.uri,
            file,
            version: text_document.version,
            text: text_document.text.into(),
        };
        let encoding = self.agreement.encoding;
        self.workbench().put(document, encoding);
    }

    fn change(&mut self, sent: DidChangeTextDocumentParams) {
        let uri = &sent.text_document.text_document_identifier.uri;
        let Some(mut document) = self.workbench().take(uri) else {
            let message = format!("{uri} is not open, so a change to it is ignored");
            return self.client.log(MessageType::Warning, &message);
        };

        let encoding = self.agreement.encoding;
        for change in sent.content_changes {
            document.apply(change, encoding);
        }
        document.version = sent.text_document.version;
        self.workbench().put(document, encoding);
    }

    fn close(&mut self, sent: &DidCloseTextDocumentParams) {
        self.workbench().take(&sent.text_document.uri);
    }

    fn cancel(&mut self, CancelParams { id }: CancelParams) {
        let unwanted = match id {
            Id::Int(number) => RequestId::from(number),
            Id::String(text) => RequestId::from(text),
        };
        self.pending.cancel(|id| *id == unwanted);
    }

    fn change_folders(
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
            let _ = post.send(Event::Index(News {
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
