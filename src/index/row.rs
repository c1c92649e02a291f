//! The record of fixed size that a segment has for each file. It holds nothing of the file's text.

use super::Provenance;
use crate::checkout::{Skip, Stamp};
use crate::lang::Limit;

/// What went wrong with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Skipped(Skip),
    Limited(Limit),
}

// A trouble is stored as one byte: its index among the skips or the limits, from one of these.
const NO_TROUBLE: u8 = 0;
const FIRST_SKIP: u8 = 1;
const FIRST_LIMIT: u8 = 64;

const LIMITS: [Limit; 4] = [
    Limit::Size,
    Limit::Nesting,
    Limit::ParseTime,
    Limit::Indents,
];

impl Trouble {
    pub fn reason(self) -> &'static str {
        match self {
            Trouble::Skipped(skip) => skip.reason(),
            Trouble::Limited(Limit::Size) => "too large to parse: indexed as plain words",
            Trouble::Limited(Limit::Nesting) => {
                "nested too deeply: the innermost definitions are left out"
            }
            Trouble::Limited(Limit::Indents) => {
                "nested too deeply to parse: indexed as plain words"
            }
            Trouble::Limited(Limit::ParseTime) => "too slow to parse: indexed as plain words",
        }
    }

    fn code(self) -> u8 {
        match self {
            Trouble::Skipped(skip) => FIRST_SKIP + skip as u8,
            Trouble::Limited(limit) => FIRST_LIMIT + limit as u8,
        }
    }

    #[inline]
    fn with_code(code: u8) -> Option<Trouble> {
        // A code below the first wraps round to an index that neither table has.
        let index_from = |first: u8| usize::from(code.wrapping_sub(first));
        if let Some(&skip) = Skip::ALL.get(index_from(FIRST_SKIP)) {
            return Some(Trouble::Skipped(skip));
        }
        let &limit = LIMITS.get(index_from(FIRST_LIMIT))?;
        Some(Trouble::Limited(limit))
    }
}

/// The fields are stored in this order, with no padding.
#[derive(Clone, Copy)]
pub struct Row {
    pub stamp: Stamp,
    pub size: u32,
    pub modified: u32,
    /// Where the file's part of the paths, the entries and the links ends. The row before says
    /// where it starts.
    pub ends: [u32; 3],
    pub language: u8,
    pub provenance: Provenance,
    pub trouble: Option<Trouble>,
}

impl Row {
    /// How many bytes one takes.
    pub const SIZE: usize = 31;
    /// Where its `ends` start.
    pub const ENDS: usize = 16;

    pub fn has_text(&self) -> bool {
        !matches!(self.trouble, Some(Trouble::Skipped(_)))
    }

    pub fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.stamp.0.to_le_bytes());
        out.extend(self.size.to_le_bytes());
        out.extend(self.modified.to_le_bytes());
        for end in self.ends {
            out.extend(end.to_le_bytes());
        }
        out.push(self.language);
        out.push(self.provenance.bits());
        out.push(self.trouble.map_or(NO_TROUBLE, Trouble::code));
    }

    /// Too few bytes, which is what a damaged block gives, read as a row of zeros.
    #[inline]
    pub fn get(bytes: &[u8]) -> Row {
        // With the length fixed, no read below needs a check.
        let bytes: &[u8; Row::SIZE] = bytes.first_chunk().unwrap_or(&[0; Row::SIZE]);
        let number = |index: usize| number_at(bytes, index);
        let &[.., language, provenance, trouble] = bytes;
        Row {
            stamp: Stamp(u64::from(number(0)) | u64::from(number(1)) << 32),
            size: number(2),
            modified: number(3),
            ends: [number(4), number(5), number(6)],
            language,
            provenance: Provenance::from_bits_truncate(provenance),
            trouble: Trouble::with_code(trouble),
        }
    }
}

/// How many bytes a number takes in a table.
pub const NUMBER: usize = size_of::<u32>();

/// One of a table of numbers, or zero if the table is too short.
#[inline]
pub fn number_at(table: &[u8], index: usize) -> u32 {
    let (numbers, _) = table.as_chunks::<NUMBER>();
    numbers
        .get(index)
        .map_or(0, |&bytes| u32::from_le_bytes(bytes))
}
