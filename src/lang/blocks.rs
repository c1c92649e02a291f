//! Classifies 64 bytes at a time with vector instructions. Every hot loop over text starts here. It
//! knows no language.
//!
//! A block gives a *mask*, with a bit for each of its bytes, the first byte's lowest.

use wide::u8x16;

pub const BLOCK: usize = 64;

/// How many bytes one vector holds.
const LANE: usize = 16;
/// The bit that a small ASCII letter has, and its capital lacks.
const LOWER_CASE: u8 = 0x20;

pub struct Block([u8x16; BLOCK / LANE]);

impl Block {
    /// The block at `start`. Past the end of the text it holds zeros, which count as blanks.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Block {
        let rest = &text[start..];
        let bytes = rest.first_chunk::<BLOCK>().copied().unwrap_or_else(|| {
            let mut padded = [0; BLOCK];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });

        let (lanes, _) = bytes.as_chunks::<LANE>();
        let lane = |index: usize| u8x16::from_array(lanes[index]);
        Block([lane(0), lane(1), lane(2), lane(3)])
    }

    /// The top bit of each byte that `test` gives.
    #[inline(always)]
    fn mask(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        let lane = |index: usize| u64::from(test(self.0[index]).to_bitmask()) << (LANE * index);
        lane(0) | lane(1) | lane(2) | lane(3)
    }

    /// A bit for each byte that [`is_word_byte`] accepts.
    #[inline(always)]
    pub fn words(&self) -> u64 {
        self.mask(|bytes| {
            let letters = within(bytes | u8x16::splat(LOWER_CASE), b'a', b'z');
            let digits = within(bytes, b'0', b'9');

            // Only the top bit reaches the mask, and that is set in all that is not ASCII.
            let not_ascii = bytes;
            letters | digits | equal(bytes, b'_') | not_ascii
        })
    }

    #[inline(always)]
    pub fn not_ascii(&self) -> u64 {
        self.mask(|bytes| bytes)
    }

    /// A bit for each space, control character and backslash.
    #[inline(always)]
    pub fn blanks(&self) -> u64 {
        self.mask(|bytes| within(bytes, 0, b' ') | equal(bytes, b'\\'))
    }

    /// A bit for each byte that is one of these.
    #[inline(always)]
    pub fn any_of<const N: usize>(&self, wanted: [u8; N]) -> u64 {
        self.mask(|bytes| {
            wanted
                .iter()
                .fold(u8x16::splat(0), |found, &byte| found | equal(bytes, byte))
        })
    }
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    // A byte below `low` wraps round to a large one, so one comparison tests both ends.
    let shifted = bytes - u8x16::splat(low);
    shifted.min(u8x16::splat(high - low)).simd_eq(shifted)
}

/// A mask of the first `count` bytes of a block.
#[inline(always)]
pub fn first(count: usize) -> u64 {
    if count >= BLOCK {
        u64::MAX
    } else {
        (1 << count) - 1
    }
}

/// Any byte outside ASCII counts, since to tell letters from the rest there takes decoding.
#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Calls `visit` at each of the `wanted` bytes. That returns the offset to go on from.
#[inline(always)]
pub fn visit_any<const N: usize>(
    text: &[u8],
    wanted: [u8; N],
    mut visit: impl FnMut(usize) -> usize,
) {
    let mut base = 0;
    while base < text.len() {
        let mut found = Block::at(text, base).any_of(wanted) & first(text.len() - base);
        let mut next = base + BLOCK;
        while found != 0 {
            let resume = visit(base + found.trailing_zeros() as usize);
            next = next.max(resume);

            // Drop the byte that was visited, and all that the visit has passed.
            found &= (found - 1) & !first(resume - base);
        }
        base = next;
    }
}
