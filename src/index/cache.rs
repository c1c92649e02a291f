//! The index on disk: a folder for each checkout, with its segments and a manifest that lists them.
//!
//! Files appear by atomic rename and never change. Every manifest is a whole snapshot, so it does not matter which of
//! several processes wrote the last one: a sweep brings any of them up to date.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::quality::FixedState;
use memmap2::Mmap;

use super::segment::{Bytes, MOST_FILES, Segment};
use super::snapshot::{Part, Snapshot};
use crate::checkout::Checkout;
use crate::platform;

/// Raise this when the format changes, or what a reader finds in a file does.
const VERSION: u32 = 6;
const MANIFEST: &str = "manifest";
const LOCK: &str = "lock";
/// Holds the checkout's path, so that the cache of one that is gone can be removed.
const ROOT: &str = "xrtui-root";
const PART: usize = 8 + MOST_FILES / 8;

#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    root: PathBuf,
}

/// The right to write to a cache. One process has it at a time.
pub struct Writer<'a> {
    cache: &'a Cache,
    _lock: File,
}

/// A name for a checkout's own folder among those of others.
pub fn folder_name(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name
        .chars()
        .filter(|letter| letter.is_ascii_alphanumeric() || "-_".contains(*letter))
        .take(40)
        .collect();
    // FNV-1a, which no library's update can change: history and bookmarks are found by this name.
    let hash = platform::bytes_of(root)
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
    format!("{name}-{hash:016x}")
}

pub(super) fn signature(checkout: &Checkout) -> [u8; 8] {
    FixedState::default()
        .hash_one((
            VERSION,
            env!("CARGO_PKG_VERSION"),
            checkout.conventions.reading_inputs(),
        ))
        .to_le_bytes()
}

fn segment_name(name: u64) -> String {
    format!("{name:016x}.segment")
}

impl Cache {
    pub fn new(all_caches: &Path, root: &Path) -> Cache {
        Cache {
            folder: all_caches.join(folder_name(root)),
            root: root.to_owned(),
        }
    }

    /// The stored snapshot, and whether all of it could be opened. What could not is as if never indexed.
    pub fn load(&self, checkout: &Checkout) -> (Snapshot, bool) {
        let manifest = fs::read(self.folder.join(MANIFEST)).unwrap_or_default();
        let sound = manifest
            .split_last_chunk::<4>()
            .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
        let Some((&is_whole, listed)) =
            sound.and_then(|(body, _)| body.strip_prefix(&signature(checkout))?.split_first())
        else {
            return (Snapshot::default(), false);
        };
        let open = |part: &[u8; PART]| {
            let (name, dead) = part.split_first_chunk::<8>()?;
            Some(Part {
                segment: self.map(u64::from_le_bytes(*name))?,
                dead: dead.try_into().ok()?,
            })
        };
        let parts: Vec<Part> = listed
            .as_chunks::<PART>()
            .0
            .iter()
            .filter_map(open)
            .collect();
        let is_whole = is_whole == 1 && parts.len() * PART == listed.len();
        (Snapshot { parts }, is_whole)
    }

    fn map(&self, name: u64) -> Option<Arc<Segment>> {
        let file = File::open(self.folder.join(segment_name(name))).ok()?;
        // SAFETY: segments are private to their owner and are never written again, only replaced by rename or removed,
        // neither of which touches a mapping.
        let map = unsafe { Mmap::map(&file) }.ok()?;
        Segment::open(Bytes::Mapped(map))
            .filter(|segment| segment.name == name)
            .map(Arc::new)
    }

    /// `None` while another process is writing.
    pub fn writer(&self) -> io::Result<Option<Writer<'_>>> {
        platform::create_private_folder(&self.folder)?;
        let lock = platform::open_private(&self.folder.join(LOCK))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => return Ok(None),
            other => other?,
        }
        let writer = Writer {
            cache: self,
            _lock: lock,
        };
        if fs::read(self.folder.join(ROOT))
            .ok()
            .is_none_or(|root| root != **platform::bytes_of(&self.root))
        {
            writer.write(ROOT, platform::bytes_of(&self.root))?;
            self.prune_others();
        }
        Ok(Some(writer))
    }

    /// Removes the caches of checkouts that no longer exist.
    pub fn prune_others(&self) {
        for other in self
            .folder
            .parent()
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten()
        {
            let Ok(root) = fs::read(other.path().join(ROOT)) else {
                continue;
            };
            let root = platform::path_of(&root);
            if other.file_name() == *folder_name(root) && matches!(root.try_exists(), Ok(false)) {
                let _ = fs::remove_dir_all(other.path());
            }
        }
    }

    pub fn exists(&self) -> bool {
        self.folder.join(MANIFEST).exists()
    }

    pub fn bytes(&self) -> u64 {
        fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len())
            .sum()
    }

    pub fn clear(&self) -> io::Result<()> {
        fs::remove_dir_all(&self.folder).or_else(|error| match error.kind() {
            // What is left in the folder is new: another process has written it meanwhile.
            io::ErrorKind::NotFound | io::ErrorKind::DirectoryNotEmpty => Ok(()),
            _ => Err(error),
        })
    }
}

impl Writer<'_> {
    /// There is no `fsync`: what a power cut tears, the checksums catch.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.cache.folder)?;
        file.write_all(bytes)?;
        file.persist(self.cache.folder.join(name))?;
        Ok(())
    }

    /// Writes a segment, and returns it mapped, so that it no longer takes memory of our own.
    pub fn store(&self, segment: &Segment) -> io::Result<Arc<Segment>> {
        self.write(&segment_name(segment.name), &segment.bytes)?;
        self.cache
            .map(segment.name)
            .ok_or_else(|| io::Error::other("a segment cannot be read back"))
    }

    /// Makes a snapshot the stored one. `is_whole` says that it covers the checkout.
    pub fn commit(
        &self,
        checkout: &Checkout,
        snapshot: &mut Snapshot,
        is_whole: bool,
    ) -> io::Result<()> {
        let mut manifest = [&signature(checkout)[..], &[u8::from(is_whole)]].concat();
        for part in &mut snapshot.parts {
            // Another process may have removed one that we still have mapped.
            if matches!(part.segment.bytes, Bytes::Owned(_))
                || !self
                    .cache
                    .folder
                    .join(segment_name(part.segment.name))
                    .exists()
            {
                part.segment = self.store(&part.segment)?;
            }
            manifest.extend(part.segment.name.to_le_bytes().iter().chain(&part.dead));
        }
        manifest.extend(crc32fast::hash(&manifest).to_le_bytes());
        self.write(MANIFEST, &manifest)
    }

    /// Removes old segments, and what a killed process left half written.
    pub fn tidy(&self, snapshot: &Snapshot) {
        let kept: Vec<String> = snapshot
            .parts
            .iter()
            .map(|part| segment_name(part.segment.name))
            .chain([MANIFEST, LOCK, ROOT].map(String::from))
            .collect();
        for file in fs::read_dir(&self.cache.folder)
            .into_iter()
            .flatten()
            .flatten()
        {
            if !kept.iter().any(|name| file.file_name() == **name) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}
