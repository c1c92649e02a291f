//! An immutable part of the index, covering a few thousand files, in memory or mapped from the
//! cache. It knows nothing of other segments, or of which of its files are out of date.
//!
//! ```text
//! the body:  the length of each section | the sections
//! then:      a checksum for each block of the body | the body's length
//! ```
//!
//! A block is checked when it is first read. One that fails reads as nothing, and marks the segment
//! as damaged.

use std::hash::BuildHasher;
use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::postings::Bucket;
use super::row::{NUMBER, Row, number_at};
use crate::platform::Mapping;

const BLOCK: usize = 4096;
pub const MOST_FILES: usize = 4096;

#[derive(Clone, Copy)]
pub enum Section {
    /// A [`Row`] for each file.
    Rows,
    Paths,
    Entries,
    Links,
    /// Where the postings of each [`Bucket`] start, and last where they all end.
    Buckets,
    Postings,
}

const SECTIONS: usize = Section::Postings as usize + 1;
/// The size of the table of the sections' lengths.
const CONTENTS: usize = NUMBER * SECTIONS;

pub enum Bytes {
    Owned(Vec<u8>),
    Mapped(Mapping),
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
    /// Where its text index lies, or will, if it is stored.
    pub text_index: Option<PathBuf>,
    body_length: usize,
    sections: [Range<usize>; SECTIONS],
    /// For each block, whether it is known to be sound.
    is_checked: Vec<AtomicBool>,
    is_damaged: AtomicBool,
}

/// How many bytes follow a body of this length.
fn trailer_length(body_length: usize) -> usize {
    NUMBER * (body_length.div_ceil(BLOCK) + 1)
}

fn stated_body_length(segment: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*segment.last_chunk()?) as usize)
}

impl Segment {
    /// The bytes of a segment with these sections, in the order of [`Section`].
    pub fn assemble(sections: [&[u8]; SECTIONS]) -> Vec<u8> {
        let body_length = CONTENTS + sections.iter().map(|section| section.len()).sum::<usize>();
        let mut bytes = Vec::with_capacity(body_length + trailer_length(body_length));

        for section in sections {
            bytes.extend((section.len() as u32).to_le_bytes());
        }
        for section in sections {
            bytes.extend_from_slice(section);
        }

        let checksums: Vec<u32> = bytes.chunks(BLOCK).map(crc32fast::hash).collect();
        for checksum in checksums {
            bytes.extend(checksum.to_le_bytes());
        }
        bytes.extend((body_length as u32).to_le_bytes());
        bytes
    }

    /// `None` if the bytes do not have the shape of a segment. Only the first block is checked.
    pub fn open(bytes: Bytes) -> Option<Segment> {
        let body_length = stated_body_length(&bytes)?;
        let trailer = bytes.get(body_length..)?;
        if trailer.len() != trailer_length(body_length) {
            return None;
        }

        let blocks = body_length.div_ceil(BLOCK);
        let mut segment = Segment {
            name: foldhash::quality::FixedState::default().hash_one(trailer),
            bytes,
            text_index: None,
            body_length,
            sections: Default::default(),
            is_checked: (0..blocks).map(|_| AtomicBool::new(false)).collect(),
            is_damaged: AtomicBool::new(false),
        };
        segment.sections = segment.find_sections()?;
        (segment.files() <= MOST_FILES).then_some(segment)
    }

    /// Where each section lies, if together they fill the body.
    fn find_sections(&self) -> Option<[Range<usize>; SECTIONS]> {
        let lengths = self.checked(0..CONTENTS);
        let mut end = CONTENTS;
        let sections = std::array::from_fn(|index| {
            let start = end;
            end += number_at(lengths, index) as usize;
            start..end
        });
        (end == self.body_length && !self.is_damaged()).then_some(sections)
    }

    pub fn files(&self) -> usize {
        self.sections[Section::Rows as usize].len() / Row::SIZE
    }

    #[inline]
    pub fn row(&self, file: usize) -> Row {
        Row::get(self.part(Section::Rows, file * Row::SIZE..(file + 1) * Row::SIZE))
    }

    /// A file's part of the paths, the entries or the links.
    #[inline]
    pub fn of_file(&self, section: Section, file: usize) -> &[u8] {
        let which_end = section as usize - Section::Paths as usize;
        let end_of = |file: usize| {
            let at = file * Row::SIZE + Row::ENDS + NUMBER * which_end;
            number_at(self.part(Section::Rows, at..at + NUMBER), 0) as usize
        };
        let start = file.checked_sub(1).map_or(0, end_of);
        self.part(section, start..end_of(file))
    }

    /// The bucket that would hold a term, and its bytes.
    #[inline]
    pub fn bucket(&self, hash: u32) -> (Bucket, &[u8]) {
        let starts = self.sections[Section::Buckets as usize].len() / NUMBER;
        let bucket = Bucket::of(hash, starts.saturating_sub(1));

        // A bucket ends where the next starts.
        let at = NUMBER * bucket.index;
        let bounds = self.part(Section::Buckets, at..at + 2 * NUMBER);
        let range = number_at(bounds, 0) as usize..number_at(bounds, 1) as usize;
        (bucket, self.part(Section::Postings, range))
    }

    /// Whether a read has met a block that fails its checksum, or the file has been truncated.
    pub fn is_damaged(&self) -> bool {
        // Blocks that were found sound may be zeros by now. If any is, so are the last bytes.
        let is_truncated = stated_body_length(&self.bytes) != Some(self.body_length);
        is_truncated || self.is_damaged.load(Relaxed)
    }

    /// Checks every block.
    pub fn verify(&self) {
        self.checked(0..self.body_length);
    }

    /// Checks the blocks that hold the rows and the paths.
    pub fn verify_paths(&self) {
        for file in 0..self.files() {
            self.of_file(Section::Paths, file);
        }
    }

    #[inline]
    fn part(&self, section: Section, range: Range<usize>) -> &[u8] {
        let start = self.sections[section as usize].start;
        self.checked(start + range.start..start + range.end)
    }

    /// A range of the body, or nothing if that is not sound. Every read comes through here.
    #[inline(always)]
    fn checked(&self, range: Range<usize>) -> &[u8] {
        let block = range.start / BLOCK;
        let is_in_one_block =
            range.start < range.end && range.end <= self.body_length.min((block + 1) * BLOCK);
        if is_in_one_block && self.is_checked[block].load(Relaxed) {
            return &self.bytes[range];
        }
        self.checked_block_by_block(range)
    }

    fn checked_block_by_block(&self, range: Range<usize>) -> &[u8] {
        let is_in_body = range.start <= range.end && range.end <= self.body_length;
        let mut blocks = range.start / BLOCK..range.end.div_ceil(BLOCK);
        let is_sound = |block: usize| self.is_checked[block].load(Relaxed) || self.check(block);

        if is_in_body && blocks.all(is_sound) {
            return &self.bytes[range];
        }
        self.is_damaged.store(true, Relaxed);
        &[]
    }

    #[cold]
    fn check(&self, block: usize) -> bool {
        let (body, checksums) = self.bytes.split_at(self.body_length);
        let bytes = &body[block * BLOCK..body.len().min((block + 1) * BLOCK)];

        let is_sound = crc32fast::hash(bytes) == number_at(checksums, block);
        self.is_checked[block].store(is_sound, Relaxed);
        is_sound
    }
}
