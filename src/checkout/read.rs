//! Reads a file as text, and tells one version of a file from the next.

use std::fs::Metadata;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::platform;

pub const LARGEST_FILE: u64 = 256 << 20;
/// A file is binary if a NUL comes this early.
const PROBE: usize = 64 << 10;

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
}

impl Skip {
    pub const ALL: [Skip; 8] = [
        Skip::Binary,
        Skip::TooLarge,
        Skip::Unreadable,
        Skip::UnreadableFolder,
        Skip::Vanished,
        Skip::Link,
        Skip::Special,
        Skip::Failed,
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
        }
    }

    /// What a file's metadata alone rules out.
    pub fn of(metadata: &Metadata) -> Option<Skip> {
        match () {
            () if metadata.is_symlink() => Some(Skip::Link),
            () if !metadata.is_file() => Some(Skip::Special),
            () => (metadata.len() > LARGEST_FILE).then_some(Skip::TooLarge),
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
        let identity = platform::identity(metadata);
        let changed = identity[3];
        // File times move in ticks: a few milliseconds on most file systems, and up to two seconds on those that keep
        // no fractions.
        let tick = if changed % 1_000_000_000 == 0 {
            2_000_000_000
        } else {
            20_000_000
        };
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_or(0, |now| now.as_nanos() as i64);
        if now.abs_diff(changed) <= tick {
            Stamp::UNSETTLED
        } else {
            Stamp(foldhash::quality::FixedState::default().hash_one(identity) | 1)
        }
    }

    pub fn matches(self, other: Stamp) -> bool {
        self == other && self != Stamp::UNSETTLED
    }
}

/// UTF-16 with a BOM becomes UTF-8, a BOM goes, and all other bytes stay as they are.
pub fn read_text(path: &Path, size: u64) -> Result<Vec<u8>, Skip> {
    let mut reader = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(platform::open_regular(path)?);
    let mut text = Vec::with_capacity(size.min(LARGEST_FILE) as usize + 1);
    let mut filled = 0;
    loop {
        if filled == text.len() {
            let room = if filled == 0 {
                PROBE.min(text.capacity())
            } else {
                (text.capacity() - filled).max(PROBE)
            };
            text.resize(filled + room, 0);
        }
        let count = reader.read(&mut text[filled..])?;
        if memchr::memchr(0, &text[filled.min(PROBE)..(filled + count).min(PROBE)]).is_some() {
            return Err(Skip::Binary);
        }
        filled += count;
        match () {
            () if filled as u64 > LARGEST_FILE => return Err(Skip::TooLarge),
            () if count == 0 => break,
            () => {}
        }
    }
    text.truncate(filled);
    // A lone CR ends a line only in a file that has no LF.
    if memchr::memchr(b'\n', &text).is_none() {
        text.iter_mut()
            .filter(|byte| **byte == b'\r')
            .for_each(|byte| *byte = b'\n');
    }
    Ok(text)
}
