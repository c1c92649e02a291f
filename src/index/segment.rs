//! An immutable part of the index, covering a few thousand files, in memory or mapped from the cache.
//!
//! Its body is a table of contents and then the [`Section`]s. A checksum for each block of the body follows, and last
//! the body's length. A block is checked when it is first read: one that fails reads as nothing, and marks the segment
//! as damaged.

use std::hash::BuildHasher;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

use super::Provenance;
use super::postings::Bucket;
use super::terms::Presence;
use crate::checkout::{Skip, Stamp};
use crate::lang::Limit;

const BLOCK: usize = 4096;
pub const MOST_FILES: usize = 4096;

#[derive(Clone, Copy)]
pub enum Section {
    /// A [`Row`] for each file.
    Rows,
    Paths,
    Entries,
    Links,
    /// For each value of a hash's top bits, where its postings start.
    Buckets,
    /// For each hash: how far it is from the last, then its files. Each file is its distance from the last, its
    /// [`Presence`], and a bit that says whether more follow.
    Postings,
}

pub const SECTIONS: usize = 6;

/// What went wrong with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Skipped(Skip),
    Limited(Limit),
}

const LIMITS: [Limit; 3] = [Limit::Size, Limit::Nesting, Limit::ParseTime];

impl Trouble {
    pub fn reason(self) -> &'static str {
        match self {
            Trouble::Skipped(skip) => skip.reason(),
            Trouble::Limited(Limit::Size) => "too large to parse: indexed as plain words",
            Trouble::Limited(Limit::Nesting) => {
                "nested too deeply: the innermost definitions are left out"
            }
            Trouble::Limited(Limit::ParseTime) => "too slow to parse: indexed as plain words",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    pub stamp: Stamp,
    pub size: u32,
    pub modified: u32,
    /// Where the file's part of the paths, the entries and the links ends. The row before says where it starts.
    pub ends: [u32; 3],
    pub language: u8,
    pub provenance: Provenance,
    pub trouble: Option<Trouble>,
}

const ROW: usize = 31;

impl Row {
    pub fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.stamp.0.to_le_bytes());
        out.extend(
            [self.size, self.modified]
                .iter()
                .chain(&self.ends)
                .flat_map(|number| number.to_le_bytes()),
        );
        let trouble = match self.trouble {
            None => 0,
            Some(Trouble::Skipped(skip)) => 1 + skip as u8,
            Some(Trouble::Limited(limit)) => 64 + limit as u8,
        };
        out.extend([self.language, self.provenance.bits(), trouble]);
    }

    #[inline]
    fn get(bytes: &[u8]) -> Row {
        let bytes = bytes.first_chunk::<ROW>().unwrap_or(&[0; ROW]);
        let code = usize::from(bytes[30]);
        let limit = LIMITS
            .get(code.wrapping_sub(64))
            .copied()
            .map(Trouble::Limited);
        Row {
            stamp: Stamp(u64::from(number(bytes, 0)) | u64::from(number(bytes, 1)) << 32),
            size: number(bytes, 2),
            modified: number(bytes, 3),
            ends: [4, 5, 6].map(|index| number(bytes, index)),
            language: bytes[28],
            provenance: Provenance::from_bits_truncate(bytes[29]),
            trouble: Skip::ALL
                .get(code.wrapping_sub(1))
                .copied()
                .map(Trouble::Skipped)
                .or(limit),
        }
    }
}

#[inline]
fn number(bytes: &[u8], index: usize) -> u32 {
    bytes
        .as_chunks::<4>()
        .0
        .get(index)
        .map_or(0, |&chunk| u32::from_le_bytes(chunk))
}

pub enum Bytes {
    Owned(Vec<u8>),
    Mapped(Mmap),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Owned(bytes) => bytes,
            Bytes::Mapped(map) => map,
        }
    }
}

pub struct Segment {
    pub bytes: Bytes,
    /// A hash of its checksums, and so of its contents.
    pub name: u64,
    body: usize,
    sections: [Range<usize>; SECTIONS],
    is_checked: Vec<AtomicBool>,
    is_damaged: AtomicBool,
}

impl Segment {
    pub fn assemble(sections: [&[u8]; SECTIONS]) -> Vec<u8> {
        let body = 4 * SECTIONS + sections.iter().map(|section| section.len()).sum::<usize>();
        let mut bytes = Vec::with_capacity(body + body / 512 + 16);
        bytes.extend(
            sections
                .iter()
                .flat_map(|section| (section.len() as u32).to_le_bytes()),
        );
        sections
            .iter()
            .for_each(|section| bytes.extend_from_slice(section));
        let checksums: Vec<u32> = bytes.chunks(BLOCK).map(crc32fast::hash).collect();
        bytes.extend(
            checksums
                .into_iter()
                .chain([body as u32])
                .flat_map(u32::to_le_bytes),
        );
        bytes
    }

    pub fn open(bytes: Bytes) -> Option<Segment> {
        let body = u32::from_le_bytes(*bytes.last_chunk::<4>()?) as usize;
        let blocks = body.div_ceil(BLOCK);
        let checksums = bytes
            .get(body..)
            .filter(|rest| rest.len() == 4 * blocks + 4)?;
        let name = foldhash::quality::FixedState::default().hash_one(checksums);
        let is_checked = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        let mut segment = Segment {
            bytes,
            name,
            body,
            sections: Default::default(),
            is_checked,
            is_damaged: AtomicBool::new(false),
        };
        let mut start = 4 * SECTIONS;
        let contents = segment.checked(0..start).to_vec();
        for (index, section) in segment.sections.iter_mut().enumerate() {
            *section = start..start + number(&contents, index) as usize;
            start = section.end;
        }
        (start == body && !segment.is_damaged() && segment.files() <= MOST_FILES).then_some(segment)
    }

    pub fn is_damaged(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }

    /// Checks every block.
    pub fn verify(&self) {
        self.checked(0..self.body);
    }

    #[inline]
    fn checked(&self, range: Range<usize>) -> &[u8] {
        let is_sound = range.start <= range.end
            && range.end <= self.body
            && (range.start / BLOCK..range.end.div_ceil(BLOCK))
                .all(|block| self.is_checked[block].load(Relaxed) || self.check(block));
        if !is_sound {
            self.is_damaged.store(true, Relaxed);
            return &[];
        }
        &self.bytes[range]
    }

    #[cold]
    fn check(&self, block: usize) -> bool {
        let bytes = &self.bytes[block * BLOCK..self.body.min((block + 1) * BLOCK)];
        let is_sound = crc32fast::hash(bytes) == number(&self.bytes[self.body..], block);
        self.is_checked[block].store(is_sound, Relaxed);
        is_sound
    }

    #[inline]
    fn part(&self, section: Section, range: Range<usize>) -> &[u8] {
        let start = self.sections[section as usize].start;
        self.checked(start + range.start..start + range.end)
    }

    pub fn files(&self) -> usize {
        self.sections[Section::Rows as usize].len() / ROW
    }

    #[inline]
    pub fn row(&self, file: usize) -> Row {
        Row::get(self.part(Section::Rows, file * ROW..(file + 1) * ROW))
    }

    /// A file's part of the paths, the entries or the links.
    #[inline]
    pub fn of_file(&self, section: Section, file: usize) -> &[u8] {
        let end =
            |file: usize| self.row(file).ends[section as usize - Section::Paths as usize] as usize;
        self.part(section, file.checked_sub(1).map_or(0, end)..end(file))
    }

    /// Calls `visit` with each file that has the term, in order.
    pub fn postings(&self, hash: u32, mut visit: impl FnMut(usize, Presence)) {
        // The table has a start for each bucket, and one more for the end of the last.
        let starts = self.sections[Section::Buckets as usize].len() / 4;
        let bucket = Bucket::of(hash, starts.saturating_sub(1));
        let bounds = self.part(Section::Buckets, 4 * bucket.index..4 * (bucket.index + 2));
        let range = number(bounds, 0) as usize..number(bounds, 1) as usize;

        let bytes = self.part(Section::Postings, range);
        bucket.each_file(bytes, hash, |file, presence| {
            if file < self.files() {
                visit(file, presence);
            }
        });
    }
}
