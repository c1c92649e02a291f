//! The one way that the resolver remembers, and the one bound on its work.
//!
//! A value is kept only if it would be the same whoever asked first. So its key holds all that it
//! depends on, and two kinds of value are never kept:
//!
//! - **One on a cycle.** With `typedef A B; typedef B A;`, the step that meets itself is given the
//!   default. What that leads to depends on where the cycle was entered.
//! - **One from a question that ran out** of depth or of steps. The whole question is then void.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::{PoisonError, RwLock};

use hashbrown::HashMap;

/// How deeply one question's steps may nest, and how many it may take. Real code needs a small
/// part of either, so what is already remembered does not decide whether a question runs out.
const DEEPEST: usize = 400;
const FUEL: u32 = 300_000;
/// The steps of a question that is worth asking only if it is quick.
const LITTLE_FUEL: u32 = 20_000;

/// How many values a memo holds, unless it is told.
const USUAL_ROOM: usize = 40_000;

/// The fingerprint of a step that is not remembered, and so cannot meet itself.
const NAMELESS: u64 = 0;

/// The steps that this thread is in the middle of.
#[derive(Default)]
struct Trail {
    open: Vec<u64>,
    /// The outermost open step that the current one has met again.
    cycle_start: Option<usize>,
    fuel: u32,
    has_run_out: bool,
}

thread_local! {
    static TRAIL: RefCell<Trail> = RefCell::default();
}

/// A step's value, and whether it is fit to keep.
struct Outcome<T> {
    value: T,
    is_sound: bool,
}

impl Trail {
    /// Opens a step, unless it is open already or there have been too many.
    fn enter(&mut self, fingerprint: u64) -> bool {
        if self.open.is_empty() {
            *self = Trail {
                open: std::mem::take(&mut self.open),
                fuel: FUEL,
                ..Trail::default()
            };
        }

        self.has_run_out |= self.fuel == 0 || self.open.len() >= DEEPEST;
        if self.has_run_out {
            return false;
        }

        let is_same = |&open: &u64| open == fingerprint;
        if fingerprint != NAMELESS
            && let Some(start) = self.open.iter().position(is_same)
        {
            self.cycle_start = outermost(self.cycle_start, Some(start));
            return false;
        }

        self.fuel -= 1;
        self.open.push(fingerprint);
        true
    }

    /// Closes a step, and says whether it was free of cycles and limits.
    fn leave(&mut self, earlier_cycle: Option<usize>) -> bool {
        self.open.pop();
        let is_sound = self.cycle_start.is_none() && !self.has_run_out;

        // A cycle that started with this step is over.
        let own_cycle = self.cycle_start.filter(|&start| start < self.open.len());
        self.cycle_start = outermost(earlier_cycle, own_cycle);
        is_sound
    }
}

fn outermost(one: Option<usize>, other: Option<usize>) -> Option<usize> {
    one.into_iter().chain(other).min()
}

fn run<T>(fingerprint: u64, work: impl FnOnce() -> T) -> Option<Outcome<T>> {
    let earlier_cycle = TRAIL
        .with_borrow_mut(|trail| trail.enter(fingerprint).then(|| trail.cycle_start.take()))?;
    let value = work();
    let is_sound = TRAIL.with_borrow_mut(|trail| trail.leave(earlier_cycle));
    Some(Outcome { value, is_sound })
}

/// Runs a whole question. `None` if it ran out, so that nothing it found can be trusted.
pub fn question<T>(work: impl FnOnce() -> T) -> Option<T> {
    let outcome = run(NAMELESS, work)?;
    let has_run_out = TRAIL.with_borrow(|trail| trail.has_run_out);
    (!has_run_out).then_some(outcome.value)
}

/// As [`question`], with fewer steps. Inside another question, it has what that one has left.
pub fn short_question<T>(work: impl FnOnce() -> T) -> Option<T> {
    question(|| {
        TRAIL.with_borrow_mut(|trail| {
            if trail.open.len() == 1 {
                trail.fuel = LITTLE_FUEL;
            }
        });
        work()
    })
}

/// Runs a step that may lead to others, or gives the default if the question has run out.
pub fn step<T: Default>(work: impl FnOnce() -> T) -> T {
    run(NAMELESS, work)
        .map(|outcome| outcome.value)
        .unwrap_or_default()
}

/// As [`step`], and gives the default too where a step with the same key is open already.
pub fn step_once<T: Default>(key: impl Hash, work: impl FnOnce() -> T) -> T {
    run(fingerprint(key), work)
        .map(|outcome| outcome.value)
        .unwrap_or_default()
}

/// It is never [`NAMELESS`].
fn fingerprint(key: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key) | 1
}

/// Remembers values for several threads. When it has too many, it forgets those that have not been
/// asked for lately.
pub struct Memo<K, V, const SHARDS: usize = 1> {
    shards: [RwLock<Generations<K, V>>; SHARDS],
    /// The weight of one generation of one shard.
    room: usize,
    weigh: fn(&V) -> usize,
}

/// A memo that every thread asks all the time. Its keys are spread over many locks.
pub type BusyMemo<K, V> = Memo<K, V, 32>;

struct Generations<K, V> {
    young: HashMap<K, V>,
    old: HashMap<K, V>,
    young_weight: usize,
}

impl<K, V> Default for Generations<K, V> {
    fn default() -> Generations<K, V> {
        Generations {
            young: HashMap::new(),
            old: HashMap::new(),
            young_weight: 0,
        }
    }
}

impl<K, V, const SHARDS: usize> Default for Memo<K, V, SHARDS> {
    fn default() -> Self {
        Memo::with_room(USUAL_ROOM)
    }
}

impl<K, V, const SHARDS: usize> Memo<K, V, SHARDS> {
    /// It holds at most so many values.
    pub fn with_room(room: usize) -> Self {
        Memo::weighing(room, |_| 1)
    }

    /// It holds values of about so much weight.
    pub fn weighing(room: usize, weigh: fn(&V) -> usize) -> Self {
        Memo {
            shards: std::array::from_fn(|_| RwLock::default()),
            room: room.div_ceil(2 * SHARDS),
            weigh,
        }
    }
}

impl<K: Hash + Eq, V: Clone + Default, const SHARDS: usize> Memo<K, V, SHARDS> {
    /// The value for a key. No lock is held while `work` runs, so it may ask again. `V`'s default
    /// must claim nothing: it is what a cycle is given.
    pub fn get<Q>(&self, key: &Q, work: impl FnOnce() -> V) -> V
    where
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        if let Some(known) = self.find(key) {
            return known;
        }

        let fingerprint = fingerprint((std::ptr::from_ref(self).addr(), key));
        let Some(outcome) = run(fingerprint, work) else {
            return V::default();
        };

        if outcome.is_sound {
            self.keep(key.to_owned(), outcome.value.clone());
        }
        outcome.value
    }

    /// As [`Self::get`], for what is only read from the index or a file. Such work leads to no
    /// other step, so it can neither meet itself nor run out.
    pub fn read<Q>(&self, key: &Q, work: impl FnOnce() -> V) -> V
    where
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        self.find(key).unwrap_or_else(|| {
            let value = work();
            self.keep(key.to_owned(), value.clone());
            value
        })
    }

    /// The value for a key, if one is remembered.
    pub fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let shard = self.shard_of(key);
        let known = shard.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(young) = known.young.get(key) {
            return Some(young.clone());
        }
        let value = known.old.get(key)?.clone();
        drop(known);

        // What is still asked for becomes young again.
        let mut known = shard.write().unwrap_or_else(PoisonError::into_inner);
        let entry = known.old.remove_entry(key);
        drop(known);
        if let Some((key, value)) = entry {
            self.keep(key, value);
        }
        Some(value)
    }

    /// Remembers a value that was worked out on the way to something else.
    pub fn keep(&self, key: K, value: V) {
        let shard = self.shard_of(&key);
        let mut known = shard.write().unwrap_or_else(PoisonError::into_inner);

        // What is forgotten is dropped once the lock is free.
        let forgotten = (known.young_weight >= self.room).then(|| {
            known.young_weight = 0;
            let young = std::mem::take(&mut known.young);
            std::mem::replace(&mut known.old, young)
        });
        known.young_weight += (self.weigh)(&value);
        known.young.insert(key, value);
        drop(known);
        drop(forgotten);
    }

    fn shard_of<Q: Hash + ?Sized>(&self, key: &Q) -> &RwLock<Generations<K, V>> {
        if SHARDS == 1 {
            return &self.shards[0];
        }
        let hash = foldhash::quality::FixedState::default().hash_one(key);
        &self.shards[hash as usize % SHARDS]
    }
}
