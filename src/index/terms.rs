//! The terms that lead to files. Only a term's hash is stored: a reader always checks the file
//! itself, so a collision costs one needless read and never a wrong answer.

/// The same word is a different term in each vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vocabulary {
    /// Words outside comments and strings, and declared names.
    Code,
    /// Words in string literals.
    Literal,
    /// The file's own name.
    FileName,
    /// The names of the files that it includes.
    Included,
    /// Words in its lists of base classes, and in the types that its typedefs name.
    Base,
    /// Words that are a whole argument of a macro call outside functions.
    Row,
    /// The scopes, by qualified name, of its enums that hold an `#include` or a macro call.
    Host,
    /// The [`start_of`] each name that it declares.
    Start,
    /// The names after its `#undef`s.
    Undefined,
    /// The fixed words that its macros paste to an argument.
    Pasted,
    /// The fixed names of the functions that its macros define.
    Made,
    /// The names that its imports take under other names.
    Renamed,
    /// The types that its `impl` blocks are for. The empty word stands for one with no name of its own.
    Extended,
    /// The names that it defines as macros, where [`is_posted_as_macro`].
    Macro,
}

impl Vocabulary {
    #[inline(always)]
    fn is_large(self) -> bool {
        matches!(
            self,
            Vocabulary::Code | Vocabulary::Literal | Vocabulary::Start
        )
    }
}

/// A word in a vocabulary, as the index knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(super) u32);

impl Term {
    pub fn new(vocabulary: Vocabulary, word: &[u8]) -> Term {
        Term(hash(vocabulary, word))
    }
}

/// Thousands of files declare a `size`, and a few of them as a macro. A name with a capital is
/// mostly a macro wherever it is declared, and there are millions of those.
#[inline(always)]
pub fn is_posted_as_macro(name: &[u8]) -> bool {
    !name.iter().any(u8::is_ascii_uppercase)
}

/// A name's first letters, in lower case. Fewer would match almost anywhere, and need no index to
/// be found.
#[inline(always)]
pub fn start_of(name: &[u8]) -> Option<[u8; 6]> {
    Some(
        name.first_chunk()?
            .map(|letter| letter.to_ascii_lowercase()),
    )
}

/// In [`Vocabulary::Code`], the mark of a file with non-ASCII words.
pub const NOT_ASCII: &[u8] = b"\x80";
/// In [`Vocabulary::Host`], the mark of a file with a class or an enum that holds either.
pub const ANY_HOST: &[u8] = b"{}";

/// Shorter words in literals are too common to narrow a search.
pub const SHORTEST_LITERAL: usize = 4;

/// The most that a file does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Mentions,
    Declares,
    Defines,
    /// Defines a class, struct, union or enum.
    DefinesType,
}

impl Presence {
    pub const ALL: [Presence; 4] = [
        Presence::Mentions,
        Presence::Declares,
        Presence::Defines,
        Presence::DefinesType,
    ];
}

pub const HASH_BITS: u32 = 28;

/// The small vocabularies have the last of so many parts of the hashes. Their postings then lie
/// together, and stay in the processor's cache. Nor do they collide with the 200,000 words of one
/// generated header, which would have it read for nothing.
const SMALL_SHARE: u32 = 16;

/// For each count, a mask of so many bytes.
const FIRST_BYTES: [u128; 17] = {
    let (mut masks, mut count) = ([0; 17], 1);
    while count <= 16 {
        masks[count] = u128::MAX >> (128 - 8 * count);
        count += 1;
    }
    masks
};

/// A part of the cache's format: change it, and the version must change.
#[inline(always)]
pub fn hash(vocabulary: Vocabulary, word: &[u8]) -> u32 {
    hash_in(vocabulary, word, 0, word.len())
}

/// The hash of `text[start..end]`. Given the text around it, a short word takes one load and no
/// branch on its length.
#[inline(always)]
pub fn hash_in(vocabulary: Vocabulary, text: &[u8], mut start: usize, end: usize) -> u32 {
    let mix = |state: u64, chunk: u128| {
        let product = u128::from(chunk as u64 ^ state)
            * u128::from((chunk >> 64) as u64 ^ 0xe703_7ed1_a0b4_28db);
        product as u64 ^ (product >> 64) as u64
    };
    let load = |at: usize| {
        u128::from_le_bytes(text[at..].first_chunk::<16>().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..text.len() - at].copy_from_slice(&text[at..]);
            padded
        }))
    };
    let mut state = 0xa076_1d64_78bd_642f_u64.wrapping_mul(2 * vocabulary as u64 + 1);
    while end - start > 16 {
        state = mix(state, load(start));
        start += 16;
    }
    let last = load(start) & FIRST_BYTES[end - start];
    let hash = (mix(state, last).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as u32;

    if vocabulary.is_large() {
        hash - hash / SMALL_SHARE
    } else {
        (1 << HASH_BITS) - 1 - hash / SMALL_SHARE
    }
}
