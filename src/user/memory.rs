//! What is remembered of one checkout: queries, places, bookmarks, ticks and the last view. It is
//! never kept in the checkout, or in the cache.
//!
//! It is one JSON file with a format version. Each change is made to the file as it is at that
//! moment, under a lock, and lands by atomic rename. So explorers that run together lose nothing of
//! each other's.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::BString;
use serde::{Deserialize, Serialize};

use crate::platform;

/// The newest format of the file. It adds notes to the first, and is written only where there is one: an
/// older xrtui would drop them, and leaves a newer file alone.
const VERSION: u32 = 2;
const WITHOUT_NOTES: u32 = 1;

const MOST_QUERIES: usize = 500;
const MOST_PLACES: usize = 50;
const MOST_TICKS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPlace {
    #[serde(with = "text_or_bytes")]
    pub path: BString,
    pub line: u32,
    pub column: u32,
    /// The line as it was, by which it is recognised and found again after it moves.
    pub text: String,
    /// For a bookmark, what tells its line from others with that text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub around: Option<Around>,
    /// What the user says of a bookmark.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

/// A path, or any other bytes that are mostly text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredBytes(#[serde(with = "text_or_bytes")] pub BString);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Around {
    pub scope: String,
    pub above: String,
    pub below: String,
}

/// Where the user left off.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub prompt: String,
    pub place: Option<StoredPlace>,
    /// What its list was called, if it was not the prompt's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The rest, which only the explorer reads. What it cannot read costs nothing else of the file.
    #[serde(skip_serializing_if = "serde_json::Value::is_null")]
    pub whole: serde_json::Value,
}

/// Each list has its newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    version: u32,
    pub queries: Vec<String>,
    pub places: Vec<StoredPlace>,
    pub bookmarks: Vec<StoredPlace>,
    /// The fingerprints of the parts of changes that have been read, in hexadecimal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ticks: Vec<String>,
    pub prefer: Option<String>,
    pub last_view: Option<View>,
}

#[derive(Clone, Debug)]
pub enum Change {
    Query(String),
    Visit(StoredPlace),
    Bookmark(StoredPlace),
    Unbookmark(StoredPlace),
    Tick(u64),
    Untick(u64),
    Prefer(Option<String>),
    Leave(View),
}

/// The file that holds one checkout's memory.
pub struct Store {
    file: PathBuf,
}

impl StoredPlace {
    pub fn is_on_line_of(&self, other: &StoredPlace) -> bool {
        self.path == other.path && self.line == other.line
    }

    /// After an edit two bookmarks can have one number, and even one text.
    fn is_same_bookmark(&self, other: &StoredPlace) -> bool {
        self.is_on_line_of(other) && self.text == other.text && self.around == other.around
    }
}

impl View {
    pub fn title(&self) -> &str {
        if self.title.is_empty() {
            &self.prompt
        } else {
            &self.title
        }
    }
}

impl Memory {
    pub fn ticks(&self) -> impl Iterator<Item = u64> {
        self.ticks
            .iter()
            .filter_map(|tick| u64::from_str_radix(tick, 16).ok())
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Query(query) => {
                put_first(&mut self.queries, query, String::eq);
                self.queries.truncate(MOST_QUERIES);
            }
            Change::Visit(place) => {
                put_first(&mut self.places, place, StoredPlace::is_on_line_of);
                self.places.truncate(MOST_PLACES);
            }
            Change::Bookmark(place) => {
                put_first(&mut self.bookmarks, place, StoredPlace::is_same_bookmark);
            }
            Change::Unbookmark(place) => {
                self.bookmarks
                    .retain(|other| !other.is_same_bookmark(&place));
            }
            Change::Tick(fingerprint) => {
                put_first(&mut self.ticks, format!("{fingerprint:x}"), String::eq);
                self.ticks.truncate(MOST_TICKS);
            }
            Change::Untick(fingerprint) => {
                let tick = format!("{fingerprint:x}");
                self.ticks.retain(|other| *other != tick);
            }
            Change::Prefer(folder) => self.prefer = folder,
            Change::Leave(view) => self.last_view = Some(view),
        }
    }
}

/// Puts an item at the start of a list, in place of any that is the same.
fn put_first<T>(list: &mut Vec<T>, item: T, is_same: fn(&T, &T) -> bool) {
    list.retain(|other| !is_same(other, &item));
    list.insert(0, item);
}

impl Store {
    pub fn new(checkout_name: &str) -> Store {
        Store {
            file: super::state_folder().join(format!("{checkout_name}.json")),
        }
    }

    /// A file that cannot be read is an error, and is never written over.
    pub fn load(&self) -> Result<Memory> {
        self.read()
            .with_context(|| format!("history is off: cannot use {}", self.file.display()))
    }

    pub fn save(&self, change: Change) -> Result<()> {
        let lock = self.open_lock().context("cannot save history")?;
        lock.lock()?;

        let mut memory = self.load()?;
        memory.apply(change);

        let has_notes = memory
            .bookmarks
            .iter()
            .any(|bookmark| !bookmark.note.is_empty());
        memory.version = if has_notes { VERSION } else { WITHOUT_NOTES };
        self.write(&memory).context("cannot save history")
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new("."))
    }

    /// The file itself cannot be the lock, since each change replaces it.
    fn open_lock(&self) -> io::Result<File> {
        platform::create_private_folder(self.folder())?;
        platform::open_private(&self.folder().join("lock"))
    }

    fn read(&self) -> Result<Memory> {
        let bytes = match fs::read(&self.file) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Memory::default()),
            Err(error) => return Err(error.into()),
        };

        let memory: Memory = serde_json::from_slice(&bytes)?;
        ensure!(memory.version <= VERSION, "a newer xrtui wrote it");
        Ok(memory)
    }

    fn write(&self, memory: &Memory) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(self.folder())?;
        file.write_all(&serde_json::to_vec_pretty(memory)?)?;
        file.as_file().sync_data()?;
        file.persist(&self.file)?;
        Ok(())
    }
}

/// A path is a string where it is UTF-8, and a list of bytes where it is not.
mod text_or_bytes {
    use bstr::BString;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(path: &BString, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match String::from_utf8(path.to_vec()) {
            Ok(text) => Stored::Text(text),
            Err(error) => Stored::Bytes(error.into_bytes()),
        };
        stored.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BString, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => bytes.into(),
        })
    }
}
