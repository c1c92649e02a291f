//! A segment's text index on disk. It is read a slice at a time, and not mapped: a search needs a few
//! hundred bytes from each of many places.
//!
//! ```text
//! the slices:  for each bit of a filter, that bit of every block | a checksum
//! then:        for each block, its first file and its last | a checksum
//! ```
//!
//! The file's length says how long a slice is. A file that fails a check is removed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::filters::{BLOCKS_IN_BYTE, Filters};
use super::grams::{self, BITS, Needs};
use crate::index::segment::Segment;
use crate::platform;

const CHECKSUM: usize = size_of::<u32>();
/// The bytes for one block in the table of their files.
const FILES: usize = 2 * size_of::<u16>();
/// More of a text's grams rule out next to nothing more.
const MOST_SLICES: usize = 48;
/// So many slices are made at once, since their bytes lie together in each column.
const SLICES_AT_ONCE: usize = 64;
const WRITE_BUFFER: usize = 256 << 10;

/// A bit for each block.
type Blocks = Vec<u8>;

pub struct Stored<'s> {
    segment: &'s Segment,
    path: &'s Path,
    file: File,
    /// The bytes of a slice, without its checksum.
    width: usize,
}

/// The slices are numbered from 0, and the table comes after them. No part passes for another, or for
/// another segment's.
fn checksum(segment: &Segment, part: usize, bytes: &[u8]) -> [u8; CHECKSUM] {
    let mut hasher = crc32fast::Hasher::new_with_initial(segment.name as u32 ^ part as u32);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

impl<'s> Stored<'s> {
    /// Stores what `make` gives, which is not called if there is nowhere to write it.
    pub fn write(segment: &Segment, make: impl FnOnce() -> Option<Filters>) -> io::Result<()> {
        let path = segment.text_index.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let file = tempfile::NamedTempFile::new_in(path.parent().ok_or(io::ErrorKind::NotFound)?)?;
        let Filters {
            blocks, columns, ..
        } = make().ok_or(io::ErrorKind::InvalidData)?;

        let mut out = BufWriter::with_capacity(WRITE_BUFFER, file);
        let mut put = |part: usize, bytes: &[u8]| {
            out.write_all(bytes)?;
            out.write_all(&checksum(segment, part, bytes))
        };

        let width = columns.len();
        let mut slices = vec![0; SLICES_AT_ONCE * width];
        for first in (0..BITS).step_by(SLICES_AT_ONCE) {
            for (position, column) in columns.iter().enumerate() {
                for (slice, &byte) in column[first..first + SLICES_AT_ONCE].iter().enumerate() {
                    slices[slice * width + position] = byte;
                }
            }
            for slice in 0..SLICES_AT_ONCE {
                put(first + slice, &slices[slice * width..(slice + 1) * width])?;
            }
        }

        let ends = blocks
            .iter()
            .flat_map(|files| [*files.start(), *files.end()]);
        let mut table: Vec<u8> = ends.flat_map(|file| (file as u16).to_le_bytes()).collect();
        table.resize(width * BLOCKS_IN_BYTE * FILES, 0);
        put(BITS, &table)?;

        out.into_inner()?.persist(path)?;
        Ok(())
    }

    pub fn open(segment: &'s Segment) -> Option<Stored<'s>> {
        let path = segment.text_index.as_deref()?;
        let file = File::open(path).ok()?;

        let length = usize::try_from(file.metadata().ok()?.len()).ok()?;
        let width = length.saturating_sub((BITS + 1) * CHECKSUM) / (BITS + BLOCKS_IN_BYTE * FILES);
        Some(Stored {
            segment,
            path,
            file,
            width,
        })
    }

    /// For each of the segment's files, whether it may have what is needed. `None` if that cannot be
    /// read.
    pub fn files_with(&self, needs: &Needs) -> Option<Vec<bool>> {
        let blocks = self.narrow(vec![u8::MAX; self.width], needs)?;
        let table = self.table()?;

        let mut possible = vec![false; self.segment.files()];
        for (block, &[a, b, c, d]) in table.as_chunks::<FILES>().0.iter().enumerate() {
            if blocks[block / BLOCKS_IN_BYTE] >> (block % BLOCKS_IN_BYTE) & 1 == 1 {
                let first = usize::from(u16::from_le_bytes([a, b]));
                let last = usize::from(u16::from_le_bytes([c, d]));
                possible.get_mut(first..=last)?.fill(true);
            }
        }
        Some(possible)
    }

    /// Those of some blocks that may have what is needed.
    fn narrow(&self, mut blocks: Blocks, needs: &Needs) -> Option<Blocks> {
        match needs {
            Needs::Nothing => Some(blocks),
            Needs::Text(text) => {
                for bit in grams::bits_of(text).take(MOST_SLICES) {
                    if blocks.iter().all(|&byte| byte == 0) {
                        break;
                    }
                    let slice = self.slice(bit)?;
                    blocks
                        .iter_mut()
                        .zip(slice)
                        .for_each(|(own, other)| *own &= other);
                }
                Some(blocks)
            }
            Needs::All(each) => each
                .iter()
                .try_fold(blocks, |left, one| self.narrow(left, one)),
            Needs::Any(each) => {
                let mut some = vec![0; self.width];
                for one in each {
                    let more = self.narrow(blocks.clone(), one)?;
                    some.iter_mut()
                        .zip(more)
                        .for_each(|(own, other)| *own |= other);
                }
                Some(some)
            }
        }
    }

    /// Checks every part.
    pub fn verify(&self) {
        let Some(all) = self.read(0, BITS * (self.width + CHECKSUM)) else {
            return;
        };
        let mut slices = all.chunks(self.width + CHECKSUM).enumerate();
        if slices.all(|(bit, slice)| self.checked(bit, slice).is_some()) {
            self.table();
        }
    }

    fn slice(&self, bit: usize) -> Option<Vec<u8>> {
        self.part(bit, self.width)
    }

    fn table(&self) -> Option<Vec<u8>> {
        self.part(BITS, self.width * BLOCKS_IN_BYTE * FILES)
    }

    fn part(&self, part: usize, length: usize) -> Option<Vec<u8>> {
        let bytes = self.read(part * (self.width + CHECKSUM), length + CHECKSUM)?;
        self.checked(part, &bytes).map(<[u8]>::to_vec)
    }

    fn read(&self, start: usize, length: usize) -> Option<Vec<u8>> {
        let bytes = platform::read_at(&self.file, start as u64, length);
        bytes.ok().or_else(|| self.discard())
    }

    /// A part without its checksum.
    fn checked<'b>(&self, part: usize, bytes: &'b [u8]) -> Option<&'b [u8]> {
        let (body, stated) = bytes.split_last_chunk()?;
        let is_sound = checksum(self.segment, part, body) == *stated;
        is_sound.then_some(body).or_else(|| self.discard())
    }

    fn discard<T>(&self) -> Option<T> {
        let _ = fs::remove_file(self.path);
        None
    }
}
