//! A rename, as an edit that the editor applies. The server writes nothing.

use lsp_server::ErrorCode;
use lsp_types::{
    OptionalVersionedTextDocumentIdentifier, PrepareRenamePlaceholder, RenameParams,
    TextDocumentEdit, TextDocumentIdentifier, TextDocumentPositionParams as Cursor, TextEdit,
    WorkspaceEdit,
};

use super::context::InFolder;
use super::{Context, Outcome};
use crate::display;
use crate::engine::{Refusal, Renaming, Stretch, Wait};
use crate::server::client::Failure;

/// A refusal comes before the user has typed a name.
pub fn prepare(context: &Context, cursor: Cursor) -> Outcome<PrepareRenamePlaceholder> {
    context.about(&cursor.text_document.uri, |here| {
        let renaming = renaming(here, &cursor, None, Wait::ForChanges)?;
        Ok(Some(PrepareRenamePlaceholder {
            range: here.range(&renaming.origin),
            placeholder: renaming.old_name,
        }))
    })
}

pub fn rename(context: &Context, params: RenameParams) -> Outcome<WorkspaceEdit> {
    let cursor = &params.text_document_position_params;
    context.about(&cursor.text_document.uri, |here| {
        let renaming = renaming(here, cursor, Some(&params.new_name), Wait::ForSweep)?;
        Ok(Some(edit(here, &renaming, &params.new_name)))
    })
}

fn renaming(
    here: &InFolder,
    cursor: &Cursor,
    new_name: Option<&str>,
    wait: Wait,
) -> Result<Renaming, Failure> {
    let answered = here.answer(wait, |navigator| {
        navigator.rename(here.place(navigator, cursor.position)?, new_name)
    });

    let is_out_of_step = |path: &[u8]| {
        let open = here.context.workbench.document_at(here.folder, path);
        open.is_some_and(|document| !document.is_in_step)
    };
    let cause = match answered.map(|answered| answered.value) {
        Ok(Ok(renaming)) => match renaming.places.keys().find(|path| is_out_of_step(path)) {
            Some(path) => {
                format!("a change to {path} may have been lost; close it and open it again")
            }
            None => return Ok(renaming),
        },
        Ok(Err(refusal @ Refusal::Doubted { .. })) => {
            format!("{}; `xrtui family` lists them", display::refusal(&refusal))
        }
        Ok(Err(refusal)) => display::refusal(&refusal),
        Err(error) => format!("{error:#}"),
    };
    Err(Failure::new(
        ErrorCode::RequestFailed,
        format!("cannot rename: {cause}"),
    ))
}

fn edit(here: &InFolder, renaming: &Renaming, new_name: &str) -> WorkspaceEdit {
    let replacement = |word: &Stretch| TextEdit::new(here.range(word), new_name.to_owned());
    let files = renaming.places.iter();

    if !here.context.agreement.has_versioned_edits {
        let changes =
            files.map(|(path, words)| (here.uri(path), words.iter().map(replacement).collect()));
        return WorkspaceEdit {
            changes: Some(changes.collect()),
            ..WorkspaceEdit::default()
        };
    }

    // With its version, the editor can refuse the edit of a file that has changed on the way.
    let changes = files.map(|(path, words)| {
        let open = here.context.workbench.document_at(here.folder, path);
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: open.map(|document| document.version),
            text_document_identifier: TextDocumentIdentifier::new(here.uri(path)),
        };
        let edits = words.iter().map(|word| replacement(word).into()).collect();
        TextDocumentEdit::new(text_document, edits).into()
    });
    WorkspaceEdit {
        document_changes: Some(changes.collect()),
        ..WorkspaceEdit::default()
    }
}
