//! Keeps the best symbols of a search, and counts the rest. It does not know how they are scored.

use std::cmp::Reverse;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::Symbol;
use crate::index::RowId;
use crate::lang::Kind;

pub struct Scored {
    pub score: i32,
    pub file: RowId,
    pub symbol: Symbol,
}

impl Scored {
    /// The best is the least. Ties are settled, so the order does not depend on the threads.
    fn rank(&self) -> impl Ord + '_ {
        let symbol = &self.symbol;
        (Reverse(self.score), &symbol.name, &symbol.path, symbol.line)
    }
}

/// What it takes to be among the best. All the threads of a search share one.
pub struct Cutoff {
    /// How many are kept.
    room: usize,
    /// Some thread has already filled the room with symbols that score at least this.
    floor: AtomicI32,
}

impl Cutoff {
    pub fn new(room: usize) -> Cutoff {
        Cutoff {
            room,
            floor: AtomicI32::new(i32::MIN),
        }
    }

    #[inline]
    pub fn admits(&self, score: i32) -> bool {
        score >= self.floor.load(Relaxed)
    }
}

/// A file with no name that matches.
pub struct RuledOut {
    pub file: RowId,
    /// How many of the word's first letters showed that.
    pub by_letters: u8,
}

/// What the copies of a repeated symbol have in common.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    container: String,
    name: String,
    kind: Kind,
}

/// What was found in some files.
#[derive(Default)]
pub struct Tally {
    /// In no order.
    best: Vec<Scored>,
    /// How many match, kept or not, apart from the repeated ones.
    count: usize,
    /// A namespace is opened, and a class announced, in hundreds of files. One of each is listed.
    repeated: HashMap<Identity, Scored>,
    pub ruled_out: Vec<RuledOut>,
}

impl Tally {
    /// Counts a match that cannot be among the best.
    #[inline]
    pub fn count_only(&mut self) {
        self.count += 1;
    }

    pub fn add(&mut self, scored: Scored, cutoff: &Cutoff) {
        self.count += 1;
        self.best.push(scored);

        // Choosing the best takes a pass over all, so it waits until that drops half of them.
        if self.best.len() > cutoff.room.saturating_mul(2) {
            self.keep_best(cutoff);
        }
    }

    /// Keeps a symbol that many files have, if it is the best copy so far.
    pub fn add_repeated(&mut self, scored: Scored) {
        let identity = Identity {
            container: scored.symbol.container.clone(),
            name: scored.symbol.name.clone(),
            kind: scored.symbol.kind,
        };
        let known = self.repeated.get(&identity);
        if known.is_none_or(|known| scored.rank() < known.rank()) {
            self.repeated.insert(identity, scored);
        }
    }

    /// Takes in the symbols of other files.
    pub fn absorb(&mut self, other: Tally, cutoff: &Cutoff) {
        self.count += other.count;
        self.best.extend(other.best);
        for scored in other.repeated.into_values() {
            self.add_repeated(scored);
        }
        self.keep_best(cutoff);
    }

    /// Drops those that there is no room for, and raises the floor to the best of them.
    fn keep_best(&mut self, cutoff: &Cutoff) {
        if self.best.len() <= cutoff.room {
            return;
        }
        let (_, best_dropped, _) = self
            .best
            .select_nth_unstable_by(cutoff.room, |a, b| a.rank().cmp(&b.rank()));
        cutoff.floor.fetch_max(best_dropped.score, Relaxed);
        self.best.truncate(cutoff.room);
    }

    pub fn has_best(&self) -> bool {
        !self.best.is_empty()
    }

    /// How many symbols match.
    pub fn total(&self) -> usize {
        self.count + self.repeated.len()
    }

    /// All that were kept, the best first.
    pub fn in_order(&self) -> Vec<&Scored> {
        let mut kept: Vec<&Scored> = self.best.iter().chain(self.repeated.values()).collect();
        kept.sort_by_key(|&scored| scored.rank());
        kept
    }
}
