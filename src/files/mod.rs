//! The one door to text. What stands above sees a [`FileId`] and bytes, and cannot tell where the
//! bytes came from.
//!
//! Nothing here reads a text for its meaning, or knows of the index.

mod id;
mod tags;

pub use id::{FileId, Root};

use std::sync::LazyLock;

use hashbrown::HashSet;

use crate::checkout::{Checkout, Skip, Stamp, file_name};
use crate::lang::words::ascii_words;

/// The files that are compiled into the program, by name.
const BUILT_IN: &[(&str, &str)] = &[
    (LIBRARY, SKETCH),
    ("rust.rs", include_str!("../../assets/sketches/rust.rs")),
    ("go.go", include_str!("../../assets/sketches/go.go")),
    (
        "python.pyi",
        include_str!("../../assets/sketches/python.pyi"),
    ),
    ("java.java", include_str!("../../assets/sketches/java.java")),
    (
        "ecmascript.d.ts",
        include_str!("../../assets/sketches/ecmascript.d.ts"),
    ),
];

/// The sketch of the C++ standard library.
const LIBRARY: &str = "library.hpp";
const SKETCH: &str = include_str!("../../assets/library.h");

/// One version of a file.
#[derive(Clone, Copy)]
pub struct Version {
    pub stamp: Stamp,
    /// In bytes, as stored. It only says how much room a read will need.
    pub size: u64,
}

impl Version {
    /// The version of a text that is read for one look, and never compared with another.
    pub fn unknown(size: u64) -> Version {
        Version {
            stamp: Stamp::UNSETTLED,
            size,
        }
    }
}

/// Whether the sketch has a word, as it has `emplace_back`.
pub fn is_in_library(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&[u8]>> =
        LazyLock::new(|| ascii_words(SKETCH.as_bytes()).collect());
    WORDS.contains(word.as_bytes())
}

/// The built-in sketch of the C++ standard library.
pub fn library() -> FileId {
    built_in(LIBRARY)
}

pub fn built_in(name: &str) -> FileId {
    FileId::new(Root::BuiltIn, name.as_bytes())
}

/// The version that a file has now.
pub fn version(checkout: &Checkout, file: FileId) -> Result<Version, Skip> {
    if file.root() != Root::Checkout {
        return Ok(Version::unknown(0));
    }

    let (stamp, size) = checkout.version(file.path())?;
    Ok(Version { stamp, size })
}

/// A file's text as it is now. `size` is its size when last seen.
pub fn text(checkout: &Checkout, file: FileId, size: u64) -> Result<Vec<u8>, Skip> {
    match file.root() {
        Root::Checkout => text_at(checkout, file.path(), size),
        Root::BuiltIn => {
            let built_in = BUILT_IN.iter().find(|(name, _)| file.path() == name);
            let (_, text) = built_in.ok_or(Skip::Vanished)?;
            Ok(text.as_bytes().to_vec())
        }
        Root::Memory => Err(Skip::Vanished),
    }
}

/// As [`text`], for the indexer, which reads every file once and needs no identity for any.
pub fn text_at(checkout: &Checkout, path: &[u8], size: u64) -> Result<Vec<u8>, Skip> {
    let text = checkout.text(path, size)?;
    if tags::is_tags_file(file_name(path), &text) {
        return Err(Skip::Tags);
    }
    Ok(text)
}
