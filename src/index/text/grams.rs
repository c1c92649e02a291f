//! Which bits of a filter a text sets, and which a search needs. Change it, and the cache's version
//! must change.

use bstr::ByteSlice;

const BITS_LOG: u32 = 14;
/// How many bits a filter has.
pub const BITS: usize = 1 << BITS_LOG;

/// Short grams serve short words. Long ones tell `out of memory` from other text with those letters.
const SHORT: usize = 3;
const LONG: usize = 5;

/// Grams are taken from one load of so many bytes.
const LOAD: usize = size_of::<u64>();
/// It makes each ASCII capital small. It also joins some signs, which only costs a needless read.
const FOLD: u8 = 0x20;

/// The long s and the Kelvin sign, which match `s` and `k` where case is ignored. A file that has one
/// is never ruled out, so a search need not allow for them.
pub const UNFOLDED: [char; 2] = ['\u{17f}', '\u{212a}'];

/// What a line must hold, in either case, to match a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Text(Vec<u8>),
    All(Vec<Needs>),
    Any(Vec<Needs>),
}

impl Needs {
    /// Nothing, if the text is too short to have a gram.
    pub fn text(text: &[u8]) -> Needs {
        if text.len() < SHORT {
            return Needs::Nothing;
        }
        Needs::Text(text.to_vec())
    }

    pub fn all(each: impl IntoIterator<Item = Needs>) -> Needs {
        let each: Vec<Needs> = each
            .into_iter()
            .filter(|one| *one != Needs::Nothing)
            .collect();
        if each.is_empty() {
            return Needs::Nothing;
        }
        Needs::All(each)
    }

    pub fn any(each: impl IntoIterator<Item = Needs>) -> Needs {
        let each: Vec<Needs> = each.into_iter().collect();
        if each.contains(&Needs::Nothing) {
            return Needs::Nothing;
        }
        Needs::Any(each)
    }

    /// How many texts are looked up for it.
    pub fn size(&self) -> usize {
        match self {
            Needs::Nothing => 0,
            Needs::Text(_) => 1,
            Needs::All(each) | Needs::Any(each) => each.iter().map(Needs::size).sum(),
        }
    }
}

pub fn has_unfolded(text: &[u8]) -> bool {
    let has = |letter: &char| text.contains_str(letter.encode_utf8(&mut [0; 4]));
    !text.is_ascii() && UNFOLDED.iter().any(has)
}

/// The bit of the gram that some bytes start with.
#[inline(always)]
fn bit_of<const LENGTH: usize>(bytes: [u8; LOAD]) -> usize {
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

    // A multiplier that ends in zeros shifts out the bytes past the gram.
    let folded = u64::from_le_bytes(bytes) | u64::from_le_bytes([FOLD; LOAD]);
    let mixer = (MIXER >> (8 * (LOAD - LENGTH)) | 1) << (8 * (LOAD - LENGTH));
    (folded.wrapping_mul(mixer) >> (u64::BITS - BITS_LOG)) as usize
}

fn padded(text: &[u8]) -> [u8; LOAD] {
    std::array::from_fn(|index| text.get(index).copied().unwrap_or(0))
}

/// Marks the bits of a text's grams. Every byte that is indexed passes through this loop.
pub fn mark(text: &[u8], filter: &mut [u8; BITS]) {
    let mut mark_start = |bytes: [u8; LOAD]| {
        filter[bit_of::<SHORT>(bytes)] = 1;
        filter[bit_of::<LONG>(bytes)] = 1;
    };

    text.array_windows().copied().for_each(&mut mark_start);
    for start in text.len().saturating_sub(LOAD - 1)..text.len() {
        mark_start(padded(&text[start..]));
    }
}

/// The bits that are set wherever a text stands, those that rule most out first.
pub fn bits_of(text: &[u8]) -> impl Iterator<Item = usize> {
    let long = text.windows(LONG).map(|gram| bit_of::<LONG>(padded(gram)));
    let short = text
        .windows(SHORT)
        .map(|gram| bit_of::<SHORT>(padded(gram)));
    long.chain(short)
}
