//! Reads a file as text, and tells one version of a file from the next. It knows no language.

use std::fs::Metadata;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::platform::{self, FileIdentity, Links, NANOSECONDS_IN_SECOND};

pub(super) const LARGEST_FILE: u64 = 256 << 20;
const LARGEST_DOCUMENT: u64 = 2 << 30;
/// A file is binary if a NUL comes this early.
const PROBE: usize = 64 << 10;

/// File times move in ticks, in nanoseconds: a few milliseconds on most file systems, and up to two
/// seconds on those that keep no fractions.
const FINE_TICK: u64 = 20_000_000;
const COARSE_TICK: u64 = 2_000_000_000;

/// Why a file has no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Binary,
    TooLarge,
    Unreadable,
    UnreadableFolder,
    Vanished,
    Link,
    Special,
    Failed,
    BrokenLink,
    LinkToTaken,
    LinkAboveRoot,
    /// Another program's index of the code.
    Tags,
    /// Of a repository: Git would not say which files it tracks.
    Unlisted,
    /// Of a revision's file: the clone does not have its blob.
    Unfetched,
}

impl Skip {
    pub const ALL: [Skip; 14] = [
        Skip::Binary,
        Skip::TooLarge,
        Skip::Unreadable,
        Skip::UnreadableFolder,
        Skip::Vanished,
        Skip::Link,
        Skip::Special,
        Skip::Failed,
        Skip::BrokenLink,
        Skip::LinkToTaken,
        Skip::LinkAboveRoot,
        Skip::Tags,
        Skip::Unlisted,
        Skip::Unfetched,
    ];

    pub fn reason(self) -> &'static str {
        match self {
            Skip::Binary => "binary file",
            Skip::TooLarge => "too large: over 256 MB",
            Skip::Unreadable => "unreadable file",
            Skip::UnreadableFolder => "unreadable folder",
            Skip::Vanished => "vanished before it was read",
            Skip::Link => "symbolic link, not followed",
            Skip::Special => "not a regular file",
            Skip::Failed => "reading it failed",
            Skip::BrokenLink => "symbolic link that leads nowhere",
            Skip::LinkToTaken => "symbolic link to what is taken by another path",
            Skip::LinkAboveRoot => "symbolic link to a folder that holds the root",
            Skip::Tags => "tags file, not source",
            Skip::Unfetched => "this partial clone has not fetched it",
            Skip::Unlisted => {
                "`git ls-files` fails, so tracked files that are ignored are left out"
            }
        }
    }

    /// What a file's metadata alone rules out.
    pub fn of(metadata: &Metadata) -> Option<Skip> {
        if metadata.is_symlink() {
            Some(Skip::Link)
        } else if !metadata.is_file() {
            Some(Skip::Special)
        } else if metadata.len() > LARGEST_FILE {
            Some(Skip::TooLarge)
        } else {
            None
        }
    }
}

impl From<io::Error> for Skip {
    fn from(error: io::Error) -> Skip {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Skip::Vanished,
            io::ErrorKind::PermissionDenied => Skip::Unreadable,
            _ => Skip::Failed,
        }
    }
}

/// Stands for one version of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    /// The stamp of a file that could still change without its times doing so. It matches nothing.
    pub const UNSETTLED: Stamp = Stamp(0);

    pub fn of(metadata: &Metadata) -> Stamp {
        let file = FileIdentity::of(metadata);
        if is_in_this_tick(file.changed) {
            return Stamp::UNSETTLED;
        }

        let values = [file.size, file.inode, file.written, file.changed];
        let hash = foldhash::quality::FixedState::default().hash_one(values);

        // With a bit set, no hash can be taken for `UNSETTLED`.
        Stamp(hash | 1)
    }

    /// The stamp of what never changes, by anything that tells it from all else.
    pub fn of_contents(name: &[u8]) -> Stamp {
        Stamp(foldhash::quality::FixedState::default().hash_one(name) | 1)
    }

    pub fn matches(self, other: Stamp) -> bool {
        self == other && self != Stamp::UNSETTLED
    }
}

/// Whether a write now could be given this very time, in nanoseconds since 1970.
fn is_in_this_tick(time: i64) -> bool {
    let has_fraction = time % NANOSECONDS_IN_SECOND != 0;
    let tick = if has_fraction { FINE_TICK } else { COARSE_TICK };

    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let now = now.map_or(0, |now| now.as_nanos() as i64);
    now.abs_diff(time) <= tick
}

/// UTF-16 with a BOM becomes UTF-8, a BOM goes, and all other bytes stay as they are. `size` is
/// only a guess at how much there is.
pub fn read_text(path: &Path, size: u64, links: Links) -> Result<Vec<u8>, Skip> {
    text_from(platform::open_regular(path, links)?, size)
}

/// As [`read_text`], for bytes from anywhere.
pub fn text_from(bytes: impl Read, size: u64) -> Result<Vec<u8>, Skip> {
    let mut text = read_unless_binary(decoded(bytes), size)?;

    // A lone CR ends a line only in a file that has no LF.
    if memchr::memchr(b'\n', &text).is_none() {
        for byte in text.iter_mut().filter(|byte| **byte == b'\r') {
            *byte = b'\n';
        }
    }
    Ok(text)
}

/// As [`read_text`], for a file of data that may be far larger than any source.
pub fn read_document(path: &Path) -> io::Result<Vec<u8>> {
    let size = path.metadata()?.len();
    if size > LARGEST_DOCUMENT {
        return Err(io::Error::other("too large: over 2 GB"));
    }

    let mut text = Vec::with_capacity(size as usize + 1);
    decoded(platform::open_regular(path, Links::Followed)?).read_to_end(&mut text)?;
    Ok(text)
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

fn read_unless_binary(mut reader: impl Read, size: u64) -> Result<Vec<u8>, Skip> {
    // One byte more lets the read that finds the end do so without the buffer growing.
    let mut text = Vec::with_capacity(size.min(LARGEST_FILE) as usize + 1);

    // The probe is read first, so that a large binary file costs no more than a small one.
    text.resize(PROBE.min(text.capacity()), 0);

    let mut filled = 0;
    loop {
        if filled == text.len() {
            text.resize(text.capacity().max(filled + PROBE), 0);
        }
        let count = reader.read(&mut text[filled..])?;
        if count == 0 {
            text.truncate(filled);
            return Ok(text);
        }

        let new_in_probe = &text[filled.min(PROBE)..(filled + count).min(PROBE)];
        if memchr::memchr(0, new_in_probe).is_some() {
            return Err(Skip::Binary);
        }
        filled += count;
        if filled as u64 > LARGEST_FILE {
            return Err(Skip::TooLarge);
        }
    }
}
