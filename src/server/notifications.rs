//! What the client tells without asking: its documents, its folders, and what it no longer wants.

use lsp_server::{Notification, RequestId};
use lsp_types::{
    CancelParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, Id, LspNotificationMethod as Method, MessageType,
};
use serde_json::from_value;

use super::documents::Document;
use super::uris::NamedFile;
use super::{Server, Stage};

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
            if Method::from(method.as_str()) == Method::TextDocumentDidChange {
                self.workbench().doubt_documents();
            }
            self.client.log(
                MessageType::Error,
                &format!("cannot read {method}: {error}"),
            );
        }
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
            is_in_step: true,
        };
        let encoding = self.agreement.encoding;
        self.workbench().put(document, encoding);
    }

    fn change(&mut self, sent: DidChangeTextDocumentParams) {
        let uri = &sent.text_document.text_document_identifier.uri;
        let Some(mut document) = self.workbench.document(uri).cloned() else {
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
        let encoding = self.agreement.encoding;
        self.workbench().close(&sent.text_document.uri, encoding);
    }

    fn cancel(&mut self, CancelParams { id }: CancelParams) {
        let unwanted = match id {
            Id::Int(number) => RequestId::from(number),
            Id::String(text) => RequestId::from(text),
        };
        self.pending.cancel(|id| *id == unwanted);
    }
}
