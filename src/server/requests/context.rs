//! What every request has and does: it finds its file's folder, asks there, and says what was left out.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use bstr::BString;
use lsp_server::ErrorCode;
use lsp_types::{Location, MessageType, Position, Range, TextDocumentPositionParams, Uri};

use super::Outcome;
use crate::display;
use crate::engine::{Answered, Cancel, Damaged, Gap, Navigator, Place, Stretch, Wait};
use crate::server::client::{Client, Failure};
use crate::server::handshake::Agreement;
use crate::server::uris::NamedFile;
use crate::server::workbench::{Folder, Workbench};

/// Who wants an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    /// Someone has pressed a key, and is told what is wrong with the answer.
    User,
    /// It asks by itself at each pause, so that goes only into its log.
    Editor,
}

pub struct Context {
    pub client: Client,
    pub agreement: Agreement,
    pub workbench: Arc<Workbench>,
    pub cancel: Cancel,
    pub asker: Asker,
}

/// A request in one folder.
pub struct InFolder<'a> {
    pub context: &'a Context,
    pub folder: &'a Folder,
    /// The file that it is about, if it is about one.
    pub path: BString,
}

impl Context {
    /// Answers about a file. One that no folder has gets nothing.
    pub fn about<T>(&self, uri: &Uri, answer: impl FnOnce(&InFolder) -> Outcome<T>) -> Outcome<T> {
        let Some(file) = NamedFile::at(uri) else {
            return Ok(None);
        };

        if let Some((folder, path)) = self.workbench.home_of(&file) {
            return answer(&InFolder {
                context: self,
                folder,
                path,
            });
        }
        match self.workbench.refusal_of(&file) {
            Some(cause) if self.asker == Asker::User => {
                Err(Failure::new(ErrorCode::RequestFailed, cause))
            }
            _ => Ok(None),
        }
    }

    /// Asks about the name at a cursor, and puts the answer into the protocol's terms.
    pub fn at_cursor<T, R>(
        &self,
        cursor: &TextDocumentPositionParams,
        wait: Wait,
        ask: impl Fn(&Navigator, Place) -> Result<T>,
        translate: impl FnOnce(&InFolder, T) -> R,
    ) -> Outcome<R> {
        self.about(&cursor.text_document.uri, |here| {
            let found = here.ask(wait, |navigator| {
                ask(navigator, here.place(navigator, cursor.position)?)
            })?;
            Ok(found.map(|found| translate(here, found)))
        })
    }

    /// Says what is wrong with an answer that the protocol has no field for.
    pub fn remark(&self, message: &str) {
        if self.cancel.is_cancelled() {
            return;
        }
        match self.asker {
            Asker::User => self.client.show(MessageType::Info, message),
            Asker::Editor => self.client.log(MessageType::Info, message),
        }
    }

    /// An editor has one line for a message, so all gaps but the first go into its log.
    fn report(&self, gaps: &[Gap]) {
        let line = |gap: &Gap| format!("incomplete: {}", display::gap(gap));
        match gaps {
            [] => {}
            [only] => self.remark(&line(only)),
            [first, others @ ..] => {
                self.remark(&format!(
                    "{} (and {} more in the log)",
                    line(first),
                    others.len()
                ));
                for gap in others {
                    self.client.log(MessageType::Info, &line(gap));
                }
            }
        }
    }
}

impl InFolder<'_> {
    pub fn answer<T>(
        &self,
        wait: Wait,
        ask: impl Fn(&Navigator) -> Result<T>,
    ) -> Result<Answered<T>> {
        let Folder { desk, texts, .. } = self.folder;
        desk.answer(texts, wait, &self.context.cancel, ask)
    }

    pub fn ask<T>(&self, wait: Wait, ask: impl Fn(&Navigator) -> Result<T>) -> Outcome<T> {
        self.outcome(self.answer(wait, ask))
    }

    /// A place that has no name, or a file that has no text, has no answer. Editors ask about those all
    /// the time, so it is no error.
    pub fn outcome<T>(&self, answered: Result<Answered<T>>) -> Outcome<T> {
        match answered {
            Ok(Answered { value, gaps }) => {
                self.context.report(&gaps);
                Ok(Some(value))
            }
            Err(error) if error.is::<Damaged>() => {
                Err(Failure::new(ErrorCode::RequestFailed, error.to_string()))
            }
            Err(error) => {
                // The editor's own questions would fill the log.
                if self.context.asker == Asker::User || self.path.is_empty() {
                    self.context
                        .client
                        .log(MessageType::Info, &format!("{error:#}"));
                }
                Ok(None)
            }
        }
    }

    /// What the cursor at a position in the file points at.
    pub fn place(&self, navigator: &Navigator, position: Position) -> Result<Place> {
        let number = position.line.saturating_add(1);
        let line = navigator.line(&self.path, number)?;
        let offset = self
            .context
            .agreement
            .encoding
            .offset_in(&line, position.character);

        navigator.pointed_at(Place {
            path: self.path.clone(),
            line: number,
            column: offset.context("the position is past the end of its line")? as u32 + 1,
        })
    }

    pub fn uri(&self, path: &[u8]) -> Uri {
        self.context.workbench.uri_of(self.folder, path)
    }

    pub fn range(&self, stretch: &Stretch) -> Range {
        self.context.agreement.encoding.range(stretch)
    }

    pub fn location(&self, path: &[u8], stretch: &Stretch) -> Location {
        Location::new(self.uri(path), self.range(stretch))
    }
}
