//! The index on disk: a folder for each checkout, with its segments, their text indexes and a
//! manifest that lists them. It never looks inside a segment.
//!
//! Files appear by atomic rename and never change. Every manifest is a whole snapshot, so it does
//! not matter which of several processes wrote the last one: a sweep brings any of them up to date.
//! A manifest is:
//!
//! ```text
//! the signature | the coverage | for each segment, its name and its dead files | a checksum
//! ```

use std::cmp::Reverse;
use std::fs::{self, DirEntry, File};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::quality::FixedState;

use super::segment::{Bytes, Segment};
use super::snapshot::{DeadFiles, Part, Snapshot};
use crate::checkout::{Checkout, ObjectId};
use crate::platform::{self, Mapping};

/// Raise this when the format changes, or what a reader finds in a file does.
const VERSION: u32 = 17 + WITHOUT_OPTIONAL_LANGUAGES;
/// A build with fewer languages finds less in the same files, so it has a version of its own.
const WITHOUT_OPTIONAL_LANGUAGES: u32 = if cfg!(feature = "more-languages") {
    0
} else {
    1 << 16
};

const MANIFEST: &str = "manifest";
const LOCK: &str = "lock";
const BUILDS: &str = "builds";
const REVISIONS: &str = "revisions";

/// How many revisions of a checkout keep their caches.
const MOST_REVISIONS: usize = 8;
/// No checkout's cache has a dot in its name.
const ADDED: &str = "added.roots";
/// Holds the checkout's path, so that the cache of one that is gone can be removed.
const ROOT: &str = "xrtui-root";

/// How many bytes the manifest has for each segment.
const PART: usize = size_of::<u64>() + size_of::<DeadFiles>();
/// How much of a checkout's name goes into that of its folder.
const LONGEST_NAME: usize = 40;

#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    root: PathBuf,
}

/// A snapshot, as the cache has it.
#[derive(Default)]
pub struct Stored {
    pub snapshot: Snapshot,
    /// It covered the checkout when it was written, and all of it could be opened.
    pub is_whole: bool,
}

/// How much of the checkout a snapshot has.
#[derive(Clone, Copy)]
pub enum Coverage {
    Partial = 0,
    Whole = 1,
}

/// A name for a checkout's own folder among those of others.
pub fn folder_name(root: &Path) -> String {
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "-_".contains(*letter);
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(is_plain).take(LONGEST_NAME).collect();

    let hash = lasting_hash(platform::bytes_of(root));
    format!("{name}-{hash:016x}")
}

/// FNV-1a, which no library's update can change: history, bookmarks and ticks are found by it.
pub fn lasting_hash(bytes: &[u8]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;

    bytes.iter().fold(OFFSET_BASIS, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(PRIME)
    })
}

/// Stands for all that the index depends on apart from the files. If it changes, none of it holds.
pub(super) fn signature(checkout: &Checkout) -> [u8; 8] {
    let inputs = (
        VERSION,
        env!("CARGO_PKG_VERSION"),
        checkout.conventions.reading_inputs(),
    );
    FixedState::default().hash_one(inputs).to_le_bytes()
}

fn segment_name(name: u64) -> String {
    format!("{name:016x}.segment")
}

fn text_index_name(segment: u64) -> String {
    format!("{segment:016x}.text")
}

/// What a folder holds, as far as it can be read.
fn entries_in(folder: &Path) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

impl Cache {
    pub fn new(all_caches: &Path, root: &Path) -> Cache {
        Cache {
            folder: all_caches.join(folder_name(root)),
            root: root.to_owned(),
        }
    }

    /// The cache of a build's folder. Its paths are this checkout's, so it lies inside this one.
    pub(super) fn of_build(&self, folder: &Path) -> Cache {
        Cache::new(&self.folder.join(BUILDS), folder)
    }

    /// The cache of an added root, which is the same for every checkout.
    pub fn of_added(&self, root: &Path) -> Cache {
        Cache::new(&self.folder.with_file_name(ADDED), root)
    }

    /// The cache of the files in which a commit differs from the disk.
    pub fn of_revision(&self, commit: &ObjectId) -> Cache {
        Cache {
            folder: self.folder.join(REVISIONS).join(commit.as_str()),
            root: self.root.clone(),
        }
    }

    /// Removes the oldest of the revisions' caches beside this one, and returns the newest.
    pub(super) fn make_room_for_revision(&self) -> Option<Cache> {
        let mut others: Vec<PathBuf> = entries_in(self.folder.parent()?)
            .map(|other| other.path())
            .collect();
        others.sort_by_cached_key(|other| {
            Reverse(other.metadata().and_then(|found| found.modified()).ok())
        });

        for old in others.iter().skip(MOST_REVISIONS - 1) {
            let _ = fs::remove_dir_all(old);
        }
        Some(Cache {
            folder: others.into_iter().next()?,
            root: self.root.clone(),
        })
    }

    /// The stored snapshot. What cannot be opened is as if never indexed.
    pub fn load(&self, checkout: &Checkout) -> Stored {
        self.read_manifest(checkout).unwrap_or_default()
    }

    fn read_manifest(&self, checkout: &Checkout) -> Option<Stored> {
        let manifest = fs::read(self.folder.join(MANIFEST)).ok()?;
        let (body, checksum) = manifest.split_last_chunk()?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let (&coverage, listed) = body.strip_prefix(&signature(checkout))?.split_first()?;

        let parts: Vec<Part> = listed
            .chunks(PART)
            .filter_map(|part| self.open_part(part))
            .collect();
        let has_every_part = parts.len() * PART == listed.len();
        Some(Stored {
            snapshot: Snapshot {
                parts,
                ..Snapshot::default()
            },
            is_whole: coverage == Coverage::Whole as u8 && has_every_part,
        })
    }

    fn open_part(&self, listed: &[u8]) -> Option<Part> {
        let (name, dead) = listed.split_first_chunk()?;
        Some(Part {
            dead: dead.try_into().ok()?,
            segment: self.map(u64::from_le_bytes(*name))?,
        })
    }

    fn map(&self, name: u64) -> Option<Arc<Segment>> {
        let file = File::open(self.folder.join(segment_name(name))).ok()?;
        let mut segment = Segment::open(Bytes::Mapped(Mapping::of(&file).ok()?))?;
        segment.text_index = Some(self.folder.join(text_index_name(name)));
        (segment.name == name).then(|| Arc::new(segment))
    }

    /// `None` while another process is writing.
    pub fn writer(&self) -> io::Result<Option<Writer<'_>>> {
        platform::create_private_folder(&self.folder)?;
        let lock = platform::open_private(&self.folder.join(LOCK))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(fs::TryLockError::WouldBlock) => return Ok(None),
            Err(fs::TryLockError::Error(error)) => return Err(error),
        }
        let writer = Writer {
            cache: self,
            _lock: lock,
        };

        // A new cache is rare, which makes it a cheap time to look for abandoned ones.
        let root = platform::bytes_of(&self.root);
        let is_labelled = fs::read(self.folder.join(ROOT)).is_ok_and(|label| label == **root);
        if !is_labelled {
            writer.write(ROOT, root)?;
            self.prune_others();
        }
        Ok(Some(writer))
    }

    /// Removes the caches of checkouts that no longer exist.
    pub fn prune_others(&self) {
        let Some(all_caches) = self.folder.parent() else {
            return;
        };
        for other in entries_in(all_caches) {
            let Ok(root) = fs::read(other.path().join(ROOT)) else {
                continue;
            };
            let root = platform::path_of(&root);

            let is_a_cache = other.file_name() == *folder_name(root);
            if is_a_cache && matches!(root.try_exists(), Ok(false)) {
                let _ = fs::remove_dir_all(other.path());
            }
        }
    }

    pub fn exists(&self) -> bool {
        self.folder.join(MANIFEST).exists()
    }

    pub fn bytes(&self) -> u64 {
        entries_in(&self.folder)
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

/// The right to write to a cache. One process has it at a time.
pub struct Writer<'a> {
    cache: &'a Cache,
    _lock: File,
}

impl Writer<'_> {
    /// Makes a snapshot the stored one. Its segments are then mapped, and take no memory of ours.
    pub fn commit(
        &self,
        checkout: &Checkout,
        snapshot: &mut Snapshot,
        coverage: Coverage,
    ) -> io::Result<()> {
        let mut manifest = signature(checkout).to_vec();
        manifest.push(coverage as u8);

        for part in &mut snapshot.parts {
            if !self.has_stored(&part.segment) {
                part.segment = self.store(&part.segment)?;
            }
            manifest.extend(part.segment.name.to_le_bytes());
            manifest.extend(part.dead);
        }

        manifest.extend(crc32fast::hash(&manifest).to_le_bytes());
        self.write(MANIFEST, &manifest)
    }

    /// Removes old segments, and what a killed process left half written.
    pub fn tidy(&self, snapshot: &Snapshot) {
        let mut kept = vec![MANIFEST.to_owned(), LOCK.to_owned(), ROOT.to_owned()];
        for part in &snapshot.parts {
            kept.push(segment_name(part.segment.name));
            kept.push(text_index_name(part.segment.name));
        }

        for file in entries_in(&self.cache.folder) {
            if !kept.iter().any(|name| file.file_name() == **name) {
                let _ = fs::remove_file(file.path());
            }
        }
    }

    fn has_stored(&self, segment: &Segment) -> bool {
        // Another process may have removed one that we still have mapped.
        let path = self.cache.folder.join(segment_name(segment.name));
        matches!(segment.bytes, Bytes::Mapped(_)) && path.exists()
    }

    /// Writes a segment, and returns it mapped.
    fn store(&self, segment: &Segment) -> io::Result<Arc<Segment>> {
        self.write(&segment_name(segment.name), &segment.bytes)?;
        self.cache
            .map(segment.name)
            .ok_or_else(|| io::Error::other("a segment cannot be read back"))
    }

    /// There is no `fsync`: what a power cut tears, the checksums catch.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.cache.folder)?;
        file.write_all(bytes)?;
        file.persist(self.cache.folder.join(name))?;
        Ok(())
    }
}
