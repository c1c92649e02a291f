//! What is remembered of one checkout: queries, places, bookmarks and the last view.
//!
//! It is one JSON file with a format version. Each change is made to the file as it is at that moment, under a lock,
//! and lands by atomic rename. So explorers that run together lose nothing of each other's.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::platform;

const VERSION: u32 = 1;
const MOST_QUERIES: usize = 500;
const MOST_PLACES: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPlace {
    #[serde(with = "text_or_bytes")]
    pub path: bstr::BString,
    pub line: u32,
    pub column: u32,
    /// The line as it was, by which it is recognised and found again after it moves.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub prompt: String,
    pub place: Option<StoredPlace>,
}

/// Each list has its newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    version: u32,
    pub queries: Vec<String>,
    pub places: Vec<StoredPlace>,
    pub bookmarks: Vec<StoredPlace>,
    pub prefer: Option<String>,
    pub last_view: Option<View>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Query(String),
    Visit(StoredPlace),
    Bookmark(StoredPlace),
    Unbookmark(StoredPlace),
    Prefer(Option<String>),
    Leave(View),
}

impl Memory {
    pub fn apply(&mut self, change: Change) {
        fn promote<T>(list: &mut Vec<T>, item: T, is_same: impl Fn(&T, &T) -> bool, room: usize) {
            list.retain(|other| !is_same(other, &item));
            list.insert(0, item);
            list.truncate(room);
        }
        let is_same_line = |a: &StoredPlace, b: &StoredPlace| a.path == b.path && a.line == b.line;
        match change {
            Change::Query(query) => promote(&mut self.queries, query, String::eq, MOST_QUERIES),
            Change::Visit(place) => promote(&mut self.places, place, is_same_line, MOST_PLACES),
            Change::Bookmark(place) => {
                promote(&mut self.bookmarks, place, is_same_line, usize::MAX)
            }
            Change::Unbookmark(place) => {
                self.bookmarks.retain(|other| !is_same_line(other, &place))
            }
            Change::Prefer(folder) => self.prefer = folder,
            Change::Leave(view) => self.last_view = Some(view),
        }
    }
}

pub struct Store {
    file: PathBuf,
}

impl Store {
    pub fn new(checkout_name: &str) -> Store {
        Store {
            file: super::state_folder().join(format!("{checkout_name}.json")),
        }
    }

    /// A file that cannot be read is an error, and is never written over.
    pub fn load(&self) -> Result<Memory> {
        let read = || -> Result<Memory> {
            let memory: Memory = match fs::read(&self.file) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => Memory::default(),
                bytes => serde_json::from_slice(&bytes?)?,
            };
            ensure!(memory.version <= VERSION, "a newer xrtui wrote it");
            Ok(memory)
        };
        read().with_context(|| format!("history is off: cannot use {}", self.file.display()))
    }

    pub fn save(&self, change: Change) -> Result<()> {
        let folder = self.file.parent().unwrap_or(Path::new("."));
        let lock = platform::create_private_folder(folder)
            .and_then(|()| platform::open_private(&folder.join("lock")))
            .context("cannot save history")?;
        lock.lock()?;
        let mut memory = Memory {
            version: VERSION,
            ..self.load()?
        };
        memory.apply(change);
        let write = || -> Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec_pretty(&memory)?)?;
            file.as_file().sync_data()?;
            Ok(file.persist(&self.file).map(drop)?)
        };
        write().context("cannot save history")
    }
}

/// A path is a string where it is UTF-8, and a list of bytes where it is not.
mod text_or_bytes {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(
        path: &bstr::BString,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        String::from_utf8(path.to_vec())
            .map_or_else(|error| Stored::Bytes(error.into_bytes()), Stored::Text)
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<bstr::BString, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => bytes.into(),
        })
    }
}
