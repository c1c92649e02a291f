//! The requests that are answered, each from its parameters to its result.

mod context;
mod hierarchy;
mod hover;
mod items;
mod places;
mod rename;
mod structure;

pub use context::{Asker, Context};
use lsp_server::{ErrorCode, Request};
use lsp_types::LspRequestMethod as Method;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::client::{self, Failure, Packet};
use super::pending::Pace;

/// `None` is the protocol's `null`.
type Outcome<T> = Result<Option<T>, Failure>;

#[derive(Clone, Copy)]
pub struct Handler {
    pub pace: Pace,
    pub asker: Asker,
    respond: fn(&Context, Request) -> Packet,
}

pub fn handler_of(method: Method) -> Option<Handler> {
    macro_rules! table {
        ($($method:ident: $pace:ident $asker:ident $function:path,)*) => {
            match method {
                $(Method::$method => Some(Handler {
                    pace: Pace::$pace,
                    asker: Asker::$asker,
                    respond: |context, request| respond(context, request, $function),
                }),)*
                _ => None,
            }
        };
    }

    table! {
        TextDocumentDefinition: Jump User places::definition,
        TextDocumentDeclaration: Jump User places::declaration,
        TextDocumentTypeDefinition: Jump User places::type_definition,
        TextDocumentImplementation: Slow User places::implementation,
        TextDocumentReferences: Slow User places::references,
        TextDocumentDocumentHighlight: Quick Editor places::highlights,
        TextDocumentHover: Quick Editor hover::hover,

        TextDocumentDocumentSymbol: Quick Editor structure::outline,
        TextDocumentDocumentLink: Slow Editor structure::links,
        TextDocumentFoldingRange: Quick Editor structure::folds,
        WorkspaceSymbol: Slow Editor structure::symbols,

        TextDocumentPrepareCallHierarchy: Slow User hierarchy::call_roots,
        CallHierarchyIncomingCalls: Slow User hierarchy::callers,
        CallHierarchyOutgoingCalls: Slow User hierarchy::callees,
        TextDocumentPrepareTypeHierarchy: Slow User hierarchy::type_roots,
        TypeHierarchySupertypes: Slow User hierarchy::bases,
        TypeHierarchySubtypes: Slow User hierarchy::heirs,

        TextDocumentPrepareRename: Slow User rename::prepare,
        TextDocumentRename: Slow User rename::rename,
    }
}

impl Handler {
    pub fn respond(self, context: &Context, request: Request) -> Packet {
        let is_doomed =
            || std::env::var("XRTUI_PANIC").is_ok_and(|method| method == request.method);
        if cfg!(debug_assertions) && is_doomed() {
            panic!("XRTUI_PANIC is set");
        }
        (self.respond)(context, request)
    }
}

fn respond<P: DeserializeOwned, R: Serialize>(
    context: &Context,
    Request { id, params, .. }: Request,
    answer: fn(&Context, P) -> Outcome<R>,
) -> Packet {
    let invalid =
        |error: serde_json::Error| Failure::new(ErrorCode::InvalidParams, error.to_string());
    let params = serde_json::from_value(params).map_err(invalid);

    match params.and_then(|params| answer(context, params)) {
        Ok(result) => client::success(&id, &result),
        Err(why) => client::failure(Some(&id), why),
    }
}
