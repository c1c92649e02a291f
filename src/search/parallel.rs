//! Spreads work over the cores and hands back its results in order, so that rows never jump.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Deep enough for the resolver's bounded recursion, in a debug build too.
pub const STACK: usize = 64 << 20;

/// Tells a running request that nobody wants its answer any more.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Runs `work` on runs of `items`, and gives each result to `take`, on this thread, with the count of items done.
/// The first runs are short, so that the first results come at once. Each thread has a `state` of its own.
pub fn in_order<T: Sync, S, R: Send>(
    items: &[T],
    cancel: &Cancel,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &[T]) -> R + Sync,
    mut take: impl FnMut(R, usize),
) {
    let (mut runs, mut rest) = (Vec::new(), items);
    while let Some(run) = rest
        .split_off(..rest.len().min(1 + runs.len() / 4).min(128))
        .filter(|run| !run.is_empty())
    {
        runs.push(run);
    }
    // This thread works only if no other does. Busy with a large file, it would hold back results that are ready.
    let threads = if runs.len() <= 3 {
        0
    } else {
        std::thread::available_parallelism().map_or(1, usize::from)
    };
    let (next, mut done) = (AtomicUsize::new(0), 0);
    let claim = || {
        Some(next.fetch_add(1, Relaxed))
            .filter(|&index| index < runs.len() && !cancel.is_cancelled())
    };
    let (sender, results) = crossbeam_channel::bounded(4 * threads);
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            let (runs, claim, state, work) = (&runs, &claim, &state, &work);
            let _ = std::thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, move || {
                    let mut state = state();
                    while claim().is_some_and(|index| {
                        sender.send((index, work(&mut state, runs[index]))).is_ok()
                    }) {}
                });
        }
        let (results, mut state, mut waiting, mut due) = (results, state(), BTreeMap::new(), 0);
        while due < runs.len() && !cancel.is_cancelled() {
            let own = || claim().map(|index| (index, work(&mut state, runs[index])));
            let Some((index, result)) = results.recv().ok().or_else(own) else {
                break;
            };
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&due) {
                done += runs[due].len();
                due += 1;
                take(result, done);
            }
        }
    });
}
