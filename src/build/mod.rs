//! What a build has left on the disk, and where this machine keeps its headers. All of it is only
//! read: no compiler, and nothing else that a build names, is ever run.
//!
//! Every path that it hands out is as the index has them: relative to the root inside the
//! checkout, and absolute outside it.

mod command;
mod database;
mod options;
mod places;
mod system;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::BString;

pub use command::{Dialect, Flags};
pub use options::Options;
pub use system::SearchPath;

use crate::checkout::{Checkout, Stamp, is_outside};
use database::Database;
use system::SystemFolders;

const DATABASE: &str = "compile_commands.json";
/// Where a build is looked for, after the root, unless one is named.
const USUAL_FOLDER: &str = "build";

/// One version of a checkout's build. Its files are read when they are first needed.
pub struct Configuration {
    checkout: Arc<Checkout>,
    /// The folder of the generated files.
    folder: Option<BString>,
    database_file: Option<Found>,
    options_file: Option<Found>,
    database: OnceLock<Database>,
    options: OnceLock<Options>,
    system: SystemFolders,
}

/// One version of a file of the build.
struct Found {
    /// With no links in it.
    path: PathBuf,
    stamp: Stamp,
}

impl Found {
    fn first(folders: &[PathBuf], name: &str) -> Option<Found> {
        folders.iter().find_map(|folder| {
            let path = folder.join(name).canonicalize().ok()?;
            let metadata = path.metadata().ok().filter(|found| found.is_file())?;
            let stamp = Stamp::of(&metadata);
            Some(Found { path, stamp })
        })
    }

    fn is_same(one: Option<&Found>, other: Option<&Found>) -> bool {
        match (one, other) {
            (Some(one), Some(other)) => one.path == other.path && one.stamp.matches(other.stamp),
            (one, other) => one.is_none() && other.is_none(),
        }
    }
}

/// The folders that a build's files are looked for in, in order.
fn folders_to_try(checkout: &Checkout) -> Vec<PathBuf> {
    match checkout.named_build() {
        Some(folder) => vec![folder.to_owned()],
        None => vec![checkout.root.clone(), checkout.root.join(USUAL_FOLDER)],
    }
}

impl Configuration {
    /// Looks for a build, and reads none of it yet.
    pub fn find(checkout: &Arc<Checkout>) -> Configuration {
        let folders = folders_to_try(checkout);
        let database_file = Found::first(&folders, DATABASE);
        let options_file = Found::first(&folders, &checkout.conventions.options.file);

        // The database at a root is often a link to the one in the build's folder.
        let beside_files = [&database_file, &options_file]
            .into_iter()
            .find_map(|file| file.as_ref()?.path.parent());
        let folder = checkout.named_build().or(beside_files);

        Configuration {
            folder: folder.map(|folder| checkout.path_for(folder)),
            checkout: checkout.clone(),
            database_file,
            options_file,
            database: OnceLock::new(),
            options: OnceLock::new(),
            system: SystemFolders::default(),
        }
    }

    pub fn is_same(&self, other: &Configuration) -> bool {
        Arc::ptr_eq(&self.checkout, &other.checkout)
            && self.folder == other.folder
            && Found::is_same(self.database_file.as_ref(), other.database_file.as_ref())
            && Found::is_same(self.options_file.as_ref(), other.options_file.as_ref())
    }

    /// The folder of the generated files. It is empty for a build that writes among the sources.
    pub fn folder(&self) -> Option<&BString> {
        self.folder.as_ref()
    }

    /// The same, if all of it is to be indexed. A link in a checkout must not be able to ask that
    /// of any folder on the disk, so one that lies outside has to be named.
    pub fn folder_to_index(&self) -> Option<PathBuf> {
        let folder = self.folder().filter(|folder| !folder.is_empty())?;
        let is_allowed = !is_outside(folder) || self.checkout.named_build().is_some();
        is_allowed.then(|| self.checkout.absolute(folder))
    }

    /// Where a build's files can come, go or change.
    pub fn folders_to_watch(&self) -> Vec<PathBuf> {
        let mut folders = folders_to_try(&self.checkout);
        folders.extend(self.folder().map(|folder| self.checkout.absolute(folder)));
        folders.retain(|folder| folder.is_dir() && *folder != self.checkout.root);
        folders.dedup();
        folders
    }

    /// Whether a file of this name can be one that a configuration is read from.
    pub fn is_read_from(checkout: &Checkout, name: &[u8]) -> bool {
        name == DATABASE.as_bytes() || name == checkout.conventions.options.file.as_bytes()
    }

    /// The files that are in force: `build/compile_commands.json`.
    pub fn files(&self) -> Vec<BString> {
        let options = self.options_file.as_ref();
        let database = self.database_file.as_ref();
        database
            .filter(|_| !self.database().is_empty())
            .into_iter()
            .chain(options.filter(|_| !self.options().is_empty()))
            .map(|file| self.checkout.path_for(&file.path))
            .collect()
    }

    /// A generated file's path as if it stood among the sources: `include/a.h` for
    /// `build/include/a.h`. Any other gives `None`.
    pub fn within_build<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        let folder = self.folder().filter(|folder| !folder.is_empty())?;
        path.strip_prefix(folder.as_slice())?.strip_prefix(b"/")
    }

    /// What is wrong with the build, and what is done about it.
    pub fn complaint(&self) -> Option<String> {
        if let Some(folder) = self.checkout.named_build()
            && self.database_file.is_none()
            && self.options_file.is_none()
        {
            let options = &self.checkout.conventions.options.file;
            return Some(format!(
                "{} has no {DATABASE} and no {options}; taking its generated files alone",
                folder.display()
            ));
        }

        let file = self.database_file.as_ref()?;
        let trouble = self.database().trouble.as_ref()?;
        Some(format!("{}: {trouble}", self.checkout.path_for(&file.path)))
    }

    fn database(&self) -> &Database {
        self.database.get_or_init(|| match &self.database_file {
            Some(file) => Database::read(&self.checkout, &file.path),
            None => Database::default(),
        })
    }

    pub fn options(&self) -> &Options {
        self.options.get_or_init(|| match &self.options_file {
            Some(file) => Options::read(&self.checkout.conventions, &file.path),
            None => Options::default(),
        })
    }

    pub fn has_commands(&self) -> bool {
        !self.database().is_empty()
    }

    pub fn has_command_for(&self, path: &[u8]) -> bool {
        self.database().has(path)
    }

    /// What a file is compiled with, if the database says.
    pub fn flags_of(&self, path: &[u8]) -> Option<Arc<Flags>> {
        self.database().flags_of(&self.checkout, path)
    }

    /// Where a compiler with these flags, or with none, looks for headers.
    pub fn library_folders(&self, list: &str) -> Arc<[BString]> {
        self.system.library_folders(&self.checkout, list)
    }

    pub fn search_path(&self, flags: Option<&Flags>, dialect: Dialect) -> Arc<SearchPath> {
        self.system.search_path(&self.checkout, flags, dialect)
    }

    /// Whether a file outside the checkout is one that an answer can lead to.
    pub fn may_lead_to(&self, file: &Path) -> bool {
        self.database_file.is_some() || self.searches(file)
    }

    /// Whether it lies in a folder that is searched whatever the database says.
    pub fn searches(&self, file: &Path) -> bool {
        let system = self.search_path(None, Dialect::Cpp);
        let mut folders = self.folder().into_iter().chain(&system.folders);

        folders.any(|folder| file.starts_with(self.checkout.absolute(folder)))
            || self.is_in_library(file)
    }

    /// Whether a file lies where this machine keeps the libraries of a language with imports.
    pub fn is_in_library(&self, file: &Path) -> bool {
        let mut lists = self.checkout.conventions.libraries.folders.keys();
        lists.any(|list| {
            self.library_folders(list)
                .iter()
                .any(|folder| file.starts_with(self.checkout.absolute(folder)))
        })
    }
}
