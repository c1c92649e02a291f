//! Spreads work over the cores and hands back its results in order, so that rows never jump. It
//! knows nothing of what the work is.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use crate::platform;

/// Deep enough for the resolver's bounded recursion, in a debug build too.
pub const STACK: usize = 64 << 20;

/// Runs start with one item, and grow by one after so many of each length.
const RUNS_OF_EACH_LENGTH: usize = 4;
const LONGEST_RUN: usize = 128;
/// So few runs are done sooner than threads are started.
const MOST_RUNS_ALONE: usize = 3;
/// The other cores have work too, so a worker shares out only what could leave it alone at the end.
const MOST_RUNS_OF_WORKER: usize = 24;
const MOST_THREADS_OF_WORKER: usize = 8;
/// How many results each thread may have ready before it waits for them to be taken.
const RESULTS_AHEAD: usize = 4;

thread_local! {
    /// Of how many jobs, one inside the other, this thread is a worker.
    static DEPTH: Cell<u8> = const { Cell::new(0) };
}

/// Tells a running request that nobody wants its answer any more.
#[derive(Clone, Default)]
pub struct Cancel {
    is_set: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Cancel {
    pub fn cancel(&self) {
        self.is_set.store(true, Relaxed);
    }

    /// The same, but it also tells the request to stop after a while.
    pub fn within(&self, time: Duration) -> Cancel {
        Cancel {
            is_set: self.is_set.clone(),
            deadline: Some(Instant::now() + time),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_set.load(Relaxed)
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() > deadline)
    }
}

/// Runs `work` on runs of `items`, and gives each result to `take`, on this thread, with the count
/// of items done. Each thread has a `state` of its own.
pub fn in_order<T: Sync, S, R: Send>(
    items: &[T],
    cancel: &Cancel,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &[T]) -> R + Sync,
    mut take: impl FnMut(R, usize),
) {
    let queue = Queue::new(items, cancel);
    let work_on_next = |state: &mut S| {
        let index = queue.claim()?;
        Some((index, work(state, queue.runs[index])))
    };
    let threads = queue.threads_worth_starting();
    let depth = DEPTH.get();

    std::thread::scope(|scope| {
        let (sender, results) = crossbeam_channel::bounded(RESULTS_AHEAD * threads);
        for sender in std::iter::repeat_n(sender, threads) {
            let state = &state;
            let worker = move || {
                DEPTH.set(depth + 1);
                let mut state = state();
                while let Some(result) = work_on_next(&mut state) {
                    if sender.send(result).is_err() {
                        return;
                    }
                }
            };
            // If the system refuses a thread, the others or this one do its share.
            let builder = std::thread::Builder::new().stack_size(STACK);
            let _ = builder.spawn_scoped(scope, worker);
        }

        let mut state = state();
        let mut early = BTreeMap::new();
        let mut due = 0;
        let mut items_done = 0;
        while due < queue.runs.len() && !cancel.is_cancelled() {
            // This thread works only if no other does. Busy with a large file, it would hold back
            // results that are ready.
            let next = results.recv().ok().or_else(|| work_on_next(&mut state));
            let Some((index, result)) = next else {
                break;
            };

            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                items_done += queue.runs[due].len();
                due += 1;
                take(result, items_done);
            }
        }
    });
}

/// What `work` makes of each item, in order.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    cancel: &Cancel,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut all = Vec::new();
    let work = |(): &mut (), run: &[T]| run.iter().map(&work).collect::<Vec<R>>();
    in_order(items, cancel, || (), work, |more, _| all.extend(more));
    all
}

/// The runs of items, for any thread to claim in turn.
struct Queue<'a, T> {
    runs: Vec<&'a [T]>,
    next: AtomicUsize,
    cancel: &'a Cancel,
}

impl<'a, T> Queue<'a, T> {
    /// The first runs are short, so that the first results come at once.
    fn new(items: &'a [T], cancel: &'a Cancel) -> Queue<'a, T> {
        let mut runs = Vec::new();
        let mut rest = items;
        while !rest.is_empty() {
            let length = (1 + runs.len() / RUNS_OF_EACH_LENGTH).min(LONGEST_RUN);
            let (run, after) = rest.split_at(length.min(rest.len()));
            runs.push(run);
            rest = after;
        }
        Queue {
            runs,
            next: AtomicUsize::new(0),
            cancel,
        }
    }

    fn threads_worth_starting(&self) -> usize {
        let runs = self.runs.len();
        let most = match DEPTH.get() {
            0 if runs > MOST_RUNS_ALONE => runs,
            1 if runs > MOST_RUNS_OF_WORKER => MOST_THREADS_OF_WORKER,
            _ => 0,
        };
        platform::thread_count().min(most)
    }

    /// The index of a run that no thread has taken, while the work is still wanted.
    fn claim(&self) -> Option<usize> {
        let index = self.next.fetch_add(1, Relaxed);
        (index < self.runs.len() && !self.cancel.is_cancelled()).then_some(index)
    }
}
