//! What the client offers in `initialize`, and what the server offers back.

use std::path::PathBuf;

use lsp_types::{
    DocumentLinkOptions, InitializeResult, RenameOptions, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities,
    WorkspaceOptions,
};
use serde_json::Value;

use super::positions::Encoding;
use super::uris;

/// The parameters of `initialize`. They are read field by field, so that a client's slip in one of
/// the hundreds that are of no concern here does not keep it out.
pub struct Offer<'a>(pub &'a Value);

/// What the client can do.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub encoding: Encoding,
    pub has_markdown: bool,
    pub has_nested_symbols: bool,
    /// An edit can name the version of the document that it is for.
    pub has_versioned_edits: bool,
    pub has_progress: bool,
    prepares_renames: bool,
}

impl Offer<'_> {
    fn list(&self, pointer: &str) -> impl Iterator<Item = &Value> {
        self.0
            .pointer(pointer)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
    }

    fn has(&self, capability: &str) -> bool {
        self.0["capabilities"].pointer(capability) == Some(&Value::Bool(true))
    }

    pub fn agreement(&self) -> Agreement {
        // Each list has the client's favourite first.
        let encodings = self.list("/capabilities/general/positionEncodings");
        let mut formats = self.list("/capabilities/textDocument/hover/contentFormat");

        Agreement {
            encoding: encodings
                .filter_map(Value::as_str)
                .find_map(Encoding::named)
                .unwrap_or_default(),
            has_markdown: formats.next().is_some_and(|format| format == "markdown"),
            has_nested_symbols: self
                .has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            has_versioned_edits: self.has("/workspace/workspaceEdit/documentChanges"),
            has_progress: self.has("/window/workDoneProgress"),
            prepares_renames: self.has("/textDocument/rename/prepareSupport"),
        }
    }

    pub fn process(&self) -> Option<i32> {
        self.0["processId"].as_i64()?.try_into().ok()
    }

    /// Its workspace folders, or else its root in either of the older forms.
    pub fn folders(&self) -> Vec<PathBuf> {
        let path_of = |uri: &Value| uris::path_of(uri.as_str()?);
        let folders = self.list("/workspaceFolders");
        let named: Vec<PathBuf> = folders
            .filter_map(|folder| path_of(&folder["uri"]))
            .collect();
        if !named.is_empty() {
            return named;
        }

        let oldest = || self.0["rootPath"].as_str().map(PathBuf::from);
        Vec::from_iter(path_of(&self.0["rootUri"]).or_else(oldest))
    }
}

impl Agreement {
    pub fn result(self) -> InitializeResult {
        InitializeResult {
            capabilities: self.capabilities(),
            server_info: Some(ServerInfo {
                name: "xrtui".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        }
    }

    /// Only navigation is offered, so that completion and diagnostics stay another server's.
    fn capabilities(self) -> ServerCapabilities {
        let synchronisation = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Incremental),
            ..TextDocumentSyncOptions::default()
        };
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(true.into()),
        };
        let prepared = RenameOptions {
            prepare_provider: Some(true),
            ..RenameOptions::default()
        };
        let links = DocumentLinkOptions {
            resolve_provider: Some(false),
            ..DocumentLinkOptions::default()
        };

        ServerCapabilities {
            position_encoding: Some(self.encoding.kind()),
            text_document_sync: Some(synchronisation.into()),
            workspace: Some(WorkspaceOptions {
                workspace_folders: Some(folders),
                ..WorkspaceOptions::default()
            }),

            definition_provider: Some(true.into()),
            declaration_provider: Some(true.into()),
            type_definition_provider: Some(true.into()),
            implementation_provider: Some(true.into()),
            references_provider: Some(true.into()),
            hover_provider: Some(true.into()),
            document_highlight_provider: Some(true.into()),
            document_symbol_provider: Some(true.into()),
            workspace_symbol_provider: Some(true.into()),
            call_hierarchy_provider: Some(true.into()),
            type_hierarchy_provider: Some(true.into()),
            document_link_provider: Some(links),
            folding_range_provider: Some(true.into()),
            rename_provider: Some(if self.prepares_renames {
                prepared.into()
            } else {
                true.into()
            }),
            ..ServerCapabilities::default()
        }
    }
}
