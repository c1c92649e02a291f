//! Which files of a segment have which terms: gathered, sorted, written and read back. It sees
//! only hashes, never words.
//!
//! The terms are written in the order of their hashes, in buckets by the hashes' top bits. A term
//! is how far its hash is from the one before in the bucket, and then a number for each file:
//!
//! ```text
//! how far the file is from the one before | its presence (2 bits) | whether more follow (1 bit)
//! ```

use super::encoding::{Decoder, put_number};
use super::terms::{HASH_BITS, Presence};

const PRESENCE_BITS: u32 = 2;
const PRESENCE_MASK: u32 = (1 << PRESENCE_BITS) - 1;

/// Where the parts of a file's number lie, as it is written.
const MORE_FOLLOW: u32 = 1;
const PRESENCE_SHIFT: u32 = 1;
const DISTANCE_SHIFT: u32 = PRESENCE_SHIFT + PRESENCE_BITS;

/// A bucket holds at least this many postings on average, and less than twice as many.
const BUCKET_SIZE: usize = 32;
/// The size of the table that catches a file's repeated words. It stays in the processor's cache.
const RECENT: usize = 1 << 12;
const FIRST_CAPACITY: usize = 1 << 12;
/// The sort takes half of a hash in each pass.
const RADIX_BITS: u32 = HASH_BITS / 2;

/// That a file has a term, in one word that sorts quickly: `hash (32) | file (30) | presence (2)`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Posting(u64);

impl Posting {
    /// Unlike any real one, since a hash never fills its 32 bits.
    const NONE: Posting = Posting(u64::MAX);

    #[inline(always)]
    fn mention(hash: u32, file: u32) -> Posting {
        Posting(u64::from(hash) << 32 | u64::from(file) << PRESENCE_BITS)
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    fn file(self) -> u32 {
        self.0 as u32 >> PRESENCE_BITS
    }

    #[inline(always)]
    fn presence(self) -> u32 {
        self.0 as u32 & PRESENCE_MASK
    }

    /// Whether the two differ at most in their presence.
    #[inline(always)]
    fn repeats(self, other: Posting) -> bool {
        self.0 >> PRESENCE_BITS == other.0 >> PRESENCE_BITS
    }
}

/// The postings of a segment that is being made.
pub struct Postings {
    /// The first `count` are in use, and there is always room for one more.
    slots: Vec<Posting>,
    count: usize,
    /// The row of the file that is being read.
    file: u32,
    /// The last posting for each value of a hash's low bits.
    recent: Box<[Posting; RECENT]>,
    /// What the sort writes into.
    spare: Vec<Posting>,
}

/// The two sections of a segment that hold its postings.
pub struct Encoded {
    pub buckets: Vec<u8>,
    pub postings: Vec<u8>,
}

impl Default for Postings {
    fn default() -> Postings {
        Postings {
            slots: vec![Posting::NONE; FIRST_CAPACITY],
            count: 0,
            file: 0,
            recent: Box::new([Posting::NONE; RECENT]),
            spare: Vec::new(),
        }
    }
}

impl Postings {
    /// Notes that the file mentions a term. Most repeats are dropped here, and the rest when the
    /// postings are written.
    #[inline(always)]
    pub fn post(&mut self, hash: u32) {
        let posting = Posting::mention(hash, self.file);
        let last = std::mem::replace(&mut self.recent[hash as usize % RECENT], posting);

        // No processor can guess whether a word is new, so there is no branch on that: a repeat is
        // stored too, but not counted, and the next posting takes its slot.
        self.slots[self.count] = posting;
        self.count += usize::from(last != posting);

        if self.count == self.slots.len() {
            self.slots.resize(2 * self.count, Posting::NONE);
        }
    }

    /// Notes that the file does more than mention a term.
    #[inline(always)]
    pub fn post_with(&mut self, hash: u32, presence: Presence) {
        // Once forgotten, the term is sure to be counted, and so to be in the last slot.
        self.recent[hash as usize % RECENT] = Posting::NONE;
        self.post(hash);
        self.slots[self.count - 1].0 |= presence as u64;
    }

    pub fn turn_to_next_file(&mut self) {
        self.file += 1;
    }

    /// Writes all that was posted, and starts afresh.
    pub fn finish(&mut self) -> Encoded {
        // A radix sort is stable, so each hash's files stay in order.
        self.sort_by_digit(0);
        self.sort_by_digit(RADIX_BITS);
        let encoded = encode(&self.slots[..self.count]);

        self.count = 0;
        self.file = 0;
        self.recent.fill(Posting::NONE);
        encoded
    }

    /// Sorts by the [`RADIX_BITS`] of each hash that lie above its lowest `shift`.
    #[inline(always)]
    fn sort_by_digit(&mut self, shift: u32) {
        let digit = |posting: Posting| (posting.hash() >> shift) as usize % (1 << RADIX_BITS);
        let used = &self.slots[..self.count];

        // Count each digit, and turn the counts into where each digit's run starts.
        let mut next_slot = vec![0u32; 1 << RADIX_BITS];
        for &posting in used {
            next_slot[digit(posting)] += 1;
        }
        let mut start = 0;
        for count in &mut next_slot {
            start += std::mem::replace(count, start);
        }

        self.spare.resize(self.slots.len(), Posting::NONE);
        for &posting in used {
            let slot = &mut next_slot[digit(posting)];
            self.spare[*slot as usize] = posting;
            *slot += 1;
        }
        std::mem::swap(&mut self.slots, &mut self.spare);
    }
}

fn encode(sorted: &[Posting]) -> Encoded {
    let bucket_count = 1 << (sorted.len() / BUCKET_SIZE).max(1).ilog2();
    let mut starts: Vec<u32> = Vec::with_capacity(bucket_count + 1);
    let mut out = Vec::with_capacity(3 * sorted.len());

    let mut last_hash = 0;
    let mut last_file = 0;
    let mut presence = 0;
    let mut starts_term = true;
    for (index, &posting) in sorted.iter().enumerate() {
        // Repeats become one posting, with the most that any of them says.
        let next = sorted.get(index + 1).copied().unwrap_or(Posting::NONE);
        presence = presence.max(posting.presence());
        if next.repeats(posting) {
            continue;
        }

        if starts_term {
            let bucket = Bucket::of(posting.hash(), bucket_count);
            while starts.len() <= bucket.index {
                starts.push(out.len() as u32);
                last_hash = bucket.least_hash;
            }
            put_number(&mut out, posting.hash() - last_hash);
            last_hash = posting.hash();
            last_file = 0;
        }

        let more_follow = next.hash() == posting.hash();
        let distance = posting.file() - last_file;
        put_number(
            &mut out,
            distance << DISTANCE_SHIFT | presence << PRESENCE_SHIFT | u32::from(more_follow),
        );
        last_file = posting.file();
        presence = 0;
        starts_term = !more_follow;
    }

    // The buckets that are left are empty, and one more start marks the end of the last.
    starts.resize(bucket_count + 1, out.len() as u32);
    Encoded {
        buckets: starts.into_iter().flat_map(u32::to_le_bytes).collect(),
        postings: out,
    }
}

/// The terms whose hashes have the same top bits.
#[derive(Clone, Copy)]
pub struct Bucket {
    pub index: usize,
    /// What the distance of its first term is counted from.
    least_hash: u32,
}

impl Bucket {
    /// The bucket that holds a hash, of `count` in all.
    #[inline(always)]
    pub fn of(hash: u32, count: usize) -> Bucket {
        let shift = HASH_BITS.saturating_sub(count.max(1).ilog2());
        Bucket {
            index: (hash >> shift) as usize,
            least_hash: hash >> shift << shift,
        }
    }

    /// Calls `visit` with each file that has the term, in order. `bytes` are this bucket's.
    #[inline]
    pub fn each_file(self, bytes: &[u8], hash: u32, mut visit: impl FnMut(usize, Presence)) {
        let mut decoder = Decoder(bytes);
        let mut current = self.least_hash;
        while let Some(distance) = decoder.number() {
            current = current.saturating_add(distance);
            if current > hash {
                return;
            }

            // A term has no length, so the files of those before the wanted one are read too.
            let mut file = 0;
            while let Some(number) = decoder.number() {
                file += (number >> DISTANCE_SHIFT) as usize;
                if current == hash {
                    let presence = number >> PRESENCE_SHIFT & PRESENCE_MASK;
                    visit(file, Presence::ALL[presence as usize]);
                }
                if number & MORE_FOLLOW == 0 {
                    break;
                }
            }
        }
    }
}
