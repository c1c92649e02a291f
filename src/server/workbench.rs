//! The editor's folders and open files at one moment, and which folder answers for a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;
use hashbrown::HashMap;
use lsp_types::Uri;

use super::documents::Document;
use super::positions::Encoding;
use super::uris::{self, NamedFile};
use crate::engine::{Desk, Lying, Texts};
use crate::platform;

#[derive(Clone, Default)]
pub struct Workbench {
    pub folders: Vec<Folder>,
    /// The folders that cannot be served, as the client spells them, each with the cause.
    pub refused: Vec<(PathBuf, String)>,
    /// By their real paths. Of those that are one file by several names, the last to change counts.
    documents: HashMap<PathBuf, Vec<Document>>,
}

#[derive(Clone)]
pub struct Folder {
    /// As the client spells it, which may be through a link.
    pub written: PathBuf,
    pub desk: Arc<Desk>,
    /// Those of all the open files, since one from outside may be included.
    pub texts: Texts,
}

impl Folder {
    fn path_inside(&self, file: &NamedFile) -> Option<BString> {
        match self.desk.workspace.where_lies(&file.written, &file.real) {
            Lying::Inside(path) => Some(path),
            Lying::BehindLink | Lying::Outside => None,
        }
    }

    fn set_text(&mut self, file: &NamedFile, text: Option<&str>) {
        let whole_path = || platform::bytes_of(&file.real).to_owned();
        let path = self.path_inside(file).unwrap_or_else(whole_path);
        self.texts.set(path, text.map(str::as_bytes));
    }
}

impl Workbench {
    pub fn add_folder(&mut self, written: PathBuf, desk: Desk, encoding: Encoding) {
        let mut folder = Folder {
            written,
            desk: Arc::new(desk),
            texts: Texts::default(),
        };
        for document in self.documents.values().filter_map(|all| all.last()) {
            folder.set_text(&document.file, Some(&document.readable(encoding)));
        }
        self.folders.push(folder);
    }

    pub fn remove_folder(&mut self, written: &Path) {
        self.folders.retain(|folder| folder.written != written);
        self.refused.retain(|(refused, _)| refused != written);
    }

    /// Opens a document, or puts it in place of its earlier version.
    pub fn put(&mut self, document: Document, encoding: Encoding) {
        let file = document.file.clone();
        let namesakes = self.documents.entry(file.real.clone()).or_default();
        namesakes.retain(|open| open.file.written != file.written);
        namesakes.push(document);
        self.publish(&file, encoding);
    }

    /// The open document that a URI names. Its own spelling finds it even if a link has changed since.
    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        let written = uris::path_of(&uri.0)?;
        let mut all = self.documents.values().flatten();
        all.find(|open| open.file.written == written)
    }

    pub fn close(&mut self, uri: &Uri, encoding: Encoding) {
        let Some(file) = self.document(uri).map(|open| open.file.clone()) else {
            return;
        };

        self.documents.retain(|_, namesakes| {
            namesakes.retain(|open| open.file.written != file.written);
            !namesakes.is_empty()
        });
        self.publish(&file, encoding);
    }

    /// Gives each folder a file's text as it is now.
    fn publish(&mut self, file: &NamedFile, encoding: Encoding) {
        let document = self.documents.get(&file.real).and_then(|all| all.last());
        let text = document.map(|document| document.readable(encoding));
        for folder in &mut self.folders {
            folder.set_text(file, text.as_deref());
        }
    }

    /// A message has been lost, which may have been a change to any of them.
    pub fn doubt_documents(&mut self) {
        for document in self.documents.values_mut().flatten() {
            document.is_in_step = false;
        }
    }

    /// The folder that answers for a file, and its path there. Of nested folders, the outermost that
    /// indexes it sees all its uses. A header of the system goes to the first that can use it.
    pub fn home_of(&self, file: &NamedFile) -> Option<(&Folder, BString)> {
        let folders = self.folders.iter();
        let mut holders: Vec<_> = folders
            .filter_map(|folder| Some((folder, folder.path_inside(file)?)))
            .collect();
        if holders.len() > 1 {
            holders.sort_by_cached_key(|(folder, path)| {
                (folder.desk.workspace.takes(path), path.len())
            });
        }

        holders.pop().or_else(|| {
            let folder = self
                .folders
                .iter()
                .find(|folder| folder.desk.can_use(&file.real))?;
            Some((folder, platform::bytes_of(&file.real).to_owned()))
        })
    }

    /// Why the folder that a file is in is not served.
    pub fn refusal_of(&self, file: &NamedFile) -> Option<&str> {
        let mut refused = self.refused.iter();
        let (_, cause) = refused.find(|(folder, _)| file.written.starts_with(folder))?;
        Some(cause)
    }

    /// A file of a folder, if the editor has it open.
    pub fn document_at(&self, folder: &Folder, path: &[u8]) -> Option<&Document> {
        let real = folder.desk.workspace.root().join(platform::path_of(path));
        self.documents.get(&real)?.last()
    }

    /// A file as the client knows it, so that it does not open a second copy by another name.
    pub fn uri_of(&self, folder: &Folder, path: &[u8]) -> Uri {
        match self.document_at(folder, path) {
            Some(document) => document.uri.clone(),
            None => uris::uri_of(&folder.written.join(platform::path_of(path))),
        }
    }
}
