//! Reads `compile_commands.json`.
//!
//! A large one is mostly the same flags over and over, so only where each entry lies is kept. An
//! entry is read again when its file is asked about.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::{BStr, BString};
use hashbrown::HashMap;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::command::{Command, Flags};
use super::places::{Compiled, Moves};
use crate::checkout::{Checkout, read_document};
use crate::platform::{Links, open_regular, tidied};

/// Of a file that is compiled more often than this, the other commands are not looked at.
const MOST_COMMANDS: usize = 8;

#[derive(Default)]
pub struct Database {
    path: PathBuf,
    /// Its text, if that is not the file's own bytes, as it is not in UTF-16.
    decoded: Option<Vec<u8>>,
    moves: Moves,
    files: HashMap<BString, Commands>,
    /// The first thing that is wrong with it, and what is done about that.
    pub trouble: Option<String>,
}

/// The entries for one file.
#[derive(Default)]
struct Commands {
    ranges: Vec<Range<usize>>,
    flags: OnceLock<Option<Arc<Flags>>>,
}

/// An entry, with its command read as these types or passed over.
#[derive(Deserialize)]
struct Entry<Line, Words> {
    #[serde(default)]
    directory: PathBuf,
    file: PathBuf,
    command: Option<Line>,
    arguments: Option<Words>,
}

/// Gathers the items of a list, so that those before a break in it are not lost.
struct Items<'v, 't>(&'v mut Vec<&'t RawValue>);

impl<'t> Visitor<'t> for Items<'_, 't> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of commands")
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.0.push(item);
        }
        Ok(())
    }
}

/// `3 entries`.
fn entries(count: usize) -> String {
    format!("{count} {}", if count == 1 { "entry" } else { "entries" })
}

impl Database {
    pub fn read(checkout: &Checkout, path: &Path) -> Database {
        let mut database = Database {
            path: path.to_owned(),
            ..Database::default()
        };
        match read_document(path) {
            Ok(text) => {
                database.add_entries(checkout, &text);
                let is_as_stored = path
                    .metadata()
                    .is_ok_and(|file| file.len() == text.len() as u64);
                database.decoded = (!is_as_stored).then_some(text);
            }
            Err(error) => database.trouble = Some(format!("{error}; going on without it")),
        }
        database
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn add_entries(&mut self, checkout: &Checkout, text: &[u8]) {
        let mut items = Vec::new();
        let listed = serde_json::Deserializer::from_slice(text).deserialize_seq(Items(&mut items));
        if let Err(error) = listed {
            self.trouble = Some(match items.len() {
                0 => format!("{error}; going on without it"),
                count => format!("{error}; using the {} before that", entries(count)),
            });
        }

        let range_of = |item: &RawValue| {
            let start = item.get().as_ptr().addr() - text.as_ptr().addr();
            start..start + item.get().len()
        };
        let usable = items
            .iter()
            .filter_map(|item| Some((self.compiled_by(item)?, range_of(item))));
        let (compiled, ranges): (Vec<Compiled>, Vec<Range<usize>>) = usable.unzip();
        if compiled.len() < items.len() {
            let count = entries(items.len() - compiled.len());
            let trouble = format!("passing over {count} with no file or no command");
            self.trouble.get_or_insert(trouble);
        }

        self.moves = Moves::find(&compiled, &checkout.root, self.folder());
        self.add_files(checkout, &compiled, ranges);
    }

    fn compiled_by(&self, item: &RawValue) -> Option<Compiled> {
        let entry: Entry<IgnoredAny, IgnoredAny> = serde_json::from_str(item.get()).ok()?;
        let directory = tidied(&self.folder().join(entry.directory));

        (entry.command.is_some() || entry.arguments.is_some()).then(|| Compiled {
            file: tidied(&directory.join(entry.file)),
            directory,
        })
    }

    fn add_files(&mut self, checkout: &Checkout, compiled: &[Compiled], ranges: Vec<Range<usize>>) {
        let mut gone = Vec::new();
        for (entry, range) in compiled.iter().zip(ranges) {
            let file = self.moves.applied_to(&entry.file);

            // A source that the build makes is not there until it has run.
            let may_be_made = file.starts_with(self.folder()) && self.folder() != checkout.root;
            if may_be_made || file.exists() {
                let commands = self.files.entry(checkout.path_for(&file)).or_default();
                commands.ranges.push(range);
            } else {
                gone.push(file);
            }
        }

        if let Some(first) = gone.first() {
            self.trouble.get_or_insert(format!(
                "it is stale; passing over {} for files that are not there, such as {}",
                entries(gone.len()),
                checkout.path_for(first)
            ));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn has(&self, path: &[u8]) -> bool {
        self.files.contains_key(BStr::new(path))
    }

    pub fn flags_of(&self, checkout: &Checkout, path: &[u8]) -> Option<Arc<Flags>> {
        let commands = self.files.get(BStr::new(path))?;
        let read = || {
            let ranges = commands.ranges.iter().take(MOST_COMMANDS);
            let each: Vec<Flags> = ranges
                .filter_map(|range| self.flags_in(checkout, path, range.clone()))
                .collect();
            let has_unread = each.len() < commands.ranges.len();

            let mut flags = each.into_iter().reduce(Flags::or)?;
            flags.is_partial |= has_unread;
            Some(Arc::new(flags))
        };
        commands.flags.get_or_init(read).clone()
    }

    /// `None` too if the database has been written since, and has something else there.
    fn flags_in(&self, checkout: &Checkout, path: &[u8], range: Range<usize>) -> Option<Flags> {
        let entry: Entry<String, Vec<String>> =
            serde_json::from_slice(&self.text_at(range)?).ok()?;
        let directory = self.folder().join(entry.directory);

        let file = self.moves.applied_to(&directory.join(entry.file));
        if checkout.path_for(&file) != path {
            return None;
        }

        let words = entry
            .arguments
            .or_else(|| shell_words::split(&entry.command?).ok())
            .filter(|words| !words.is_empty())?;
        let command = Command {
            checkout,
            moves: &self.moves,
            directory: &directory,
        };
        Some(command.flags(words))
    }

    fn text_at(&self, range: Range<usize>) -> Option<Vec<u8>> {
        if let Some(decoded) = &self.decoded {
            return decoded.get(range).map(<[u8]>::to_vec);
        }

        let mut text = vec![0; range.len()];
        let mut file = open_regular(&self.path, Links::Followed).ok()?;
        file.seek(SeekFrom::Start(range.start as u64)).ok()?;
        file.read_exact(&mut text).ok()?;
        Some(text)
    }
}
