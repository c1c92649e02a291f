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
    /// By their real paths.
    documents: HashMap<PathBuf, Document>,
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
        for document in self.documents.values() {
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
        let text = document.readable(encoding);
        for folder in &mut self.folders {
            folder.set_text(&document.file, Some(&text));
        }
        self.documents.insert(document.file.real.clone(), document);
    }

    /// Closes a document, if it is open, and returns it.
    pub fn take(&mut self, uri: &Uri) -> Option<Document> {
        // Its own spelling finds it even if a link on the way has changed since.
        let spelled_so = self.documents.values().find(|open| open.uri == *uri);
        let file = spelled_so
            .map(|open| open.file.clone())
            .or_else(|| NamedFile::at(uri))?;
        let document = self.documents.remove(&file.real)?;

        for folder in &mut self.folders {
            folder.set_text(&document.file, None);
        }
        Some(document)
    }

    /// The innermost folder that has a file, and its path there. A header of the system goes to the
    /// first folder whose answers can lead to it.
    pub fn home_of(&self, file: &NamedFile) -> Option<(&Folder, BString)> {
        let folders = self.folders.iter();
        let holders = folders.filter_map(|folder| Some((folder, folder.path_inside(file)?)));

        holders.min_by_key(|(_, path)| path.len()).or_else(|| {
            let mut folders = self.folders.iter();
            let folder = folders.find(|folder| folder.desk.workspace.may_lead_to(&file.real))?;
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
        self.documents.get(&real)
    }

    /// A file as the client knows it, so that it does not open a second copy by another name.
    pub fn uri_of(&self, folder: &Folder, path: &[u8]) -> Uri {
        match self.document_at(folder, path) {
            Some(document) => document.uri.clone(),
            None => uris::uri_of(&folder.written.join(platform::path_of(path))),
        }
    }
}
