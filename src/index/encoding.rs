//! How one file's declarations are written into a segment, and read back.
//!
//! Neighbouring names share long prefixes, so each is stored as what it keeps of the one before and
//! what it adds.

use crate::lang::words::LineCounter;
use crate::lang::{Kind, Outline, Role, Traits};

pub fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Reads bytes that [`put_number`] and its kin wrote. On anything else it gives `None`, and never
/// panics.
pub struct Decoder<'a>(pub &'a [u8]);

impl<'a> Decoder<'a> {
    #[inline(always)]
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u32> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte()?;
            number |= u32::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length as usize)
    }

    /// Turns `text` into the next one, and returns how many bytes it kept.
    #[inline(always)]
    pub fn next_text(&mut self, text: &mut Vec<u8>) -> Option<usize> {
        text.truncate(self.number()? as usize);
        let kept = text.len();
        let length = self.number()? as usize;
        // A copy of a fixed size needs no call.
        match self
            .0
            .first_chunk::<32>()
            .filter(|chunk| length <= chunk.len())
        {
            Some(chunk) => text.extend_from_slice(chunk),
            None => text.extend_from_slice(self.0.get(..length)?),
        }
        text.truncate(kept + length);
        self.0 = &self.0[length..];
        Some(kept)
    }
}

pub fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

pub fn put_next_text(out: &mut Vec<u8>, previous: &[u8], text: &[u8]) {
    let whole = previous
        .as_chunks::<8>()
        .0
        .iter()
        .zip(text.as_chunks::<8>().0)
        .take_while(|(a, b)| a == b)
        .count()
        * 8;
    let kept = whole
        + previous[whole..]
            .iter()
            .zip(&text[whole..])
            .take_while(|(a, b)| a == b)
            .count();
    put_number(out, kept as u32);
    put_bytes(out, &text[kept..]);
}

/// A declaration as the index knows it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a [u8],
    /// How many of the name's first bytes the entry before it shares.
    pub shared: usize,
    pub container: &'a [u8],
    pub kind: Kind,
    pub role: Role,
    pub is_file_local: bool,
    pub line: u32,
}

const DECLARATION: u8 = 1 << 5;
const FILE_LOCAL: u8 = 1 << 6;
const NEW_CONTAINER: u8 = 1 << 7;

pub fn put_entries(out: &mut Vec<u8>, text: &[u8], outline: &Outline) {
    let mut lines = LineCounter::new(text);
    let (mut last_name, mut last_container, mut last_line) = ("", "", 0);
    for found in outline
        .declarations
        .iter()
        .filter(|found| found.is_listed() || found.kind == Kind::Import)
    {
        let (name, container, line) = (
            outline.text(found.name),
            outline.text(found.container),
            lines.line_at(found.at.start),
        );
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let is_new = container != last_container;
        out.push(
            found.kind as u8
                | flag(found.is(Traits::DECLARATION), DECLARATION)
                | flag(found.is(Traits::FILE_LOCAL), FILE_LOCAL)
                | flag(is_new, NEW_CONTAINER),
        );
        put_next_text(out, last_name.as_bytes(), name.as_bytes());
        if is_new {
            put_next_text(out, last_container.as_bytes(), container.as_bytes());
        }
        put_number(out, line.wrapping_sub(last_line));
        (last_name, last_container, last_line) = (name, container, line);
    }
}

#[inline(always)]
pub fn each_entry(bytes: &[u8], mut visit: impl FnMut(Entry)) {
    let (mut decoder, mut name, mut container, mut line) =
        (Decoder(bytes), Vec::with_capacity(128), Vec::new(), 0u32);
    let mut next = || {
        let flags = decoder.byte()?;
        let shared = decoder.next_text(&mut name)?;
        if flags & NEW_CONTAINER != 0 {
            decoder.next_text(&mut container)?;
        }
        line = line.wrapping_add(decoder.number()?);
        let kind = *Kind::ALL.get(usize::from(flags & (DECLARATION - 1)))?;
        let role = if flags & DECLARATION == 0 {
            Role::Definition
        } else {
            Role::Declaration
        };
        visit(Entry {
            name: &name,
            shared,
            container: &container,
            kind,
            role,
            is_file_local: flags & FILE_LOCAL != 0,
            line,
        });
        Some(())
    };
    while next().is_some() {}
}

/// The entries that the index would have for a file that it has not seen as it is now.
pub fn entries_of(text: &[u8], outline: &Outline, visit: impl FnMut(Entry)) {
    let mut bytes = Vec::new();
    put_entries(&mut bytes, text, outline);
    each_entry(&bytes, visit);
}
