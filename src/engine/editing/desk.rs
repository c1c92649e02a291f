//! One checkout as an editor has it: the disk's index, which is kept current, under the editor's
//! texts. It says how long a request waits for that index, and runs on its callers' threads.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::edited::EditedEngines;
use super::navigator::{Landings, Standing};
use super::{Jump, Navigator, Spot, Texts};
use crate::engine::keeper::{Current, Keeper};
use crate::engine::{Damaged, Workspace};
use crate::evidence::Gap;
use crate::index::{Changes, Freshness, Indexer, Indexing, News, Warning};
use crate::platform;
use crate::search::{Cancel, Place};
use crate::source::lock;

/// Long enough for a small checkout's first index, so that its answers are never partial.
const GRACE: Duration = Duration::from_millis(200);
/// Longer than the first index of Linux takes, and shorter than editors wait for an answer.
const PATIENCE: Duration = Duration::from_secs(8);
/// For a jump that has somewhere to go already.
const PATIENCE_WITH_ANSWER: Duration = Duration::from_secs(1);
/// For a guess from a whole index, which only a file that has just changed can better.
const PATIENCE_WITH_GUESS: Duration = Duration::from_millis(500);
/// How often a wait looks whether its request is still wanted.
const GLANCE: Duration = Duration::from_millis(10);

pub struct Desk {
    pub workspace: Workspace,
    prefer: Option<String>,
    keeper: Arc<Keeper>,
    indexer: Mutex<Indexer>,
    engines: Arc<Mutex<EditedEngines>>,
}

/// How much of the indexer's work a request waits for.
#[derive(Clone, Copy)]
pub enum Wait {
    /// Hardly any: the answer is about one file, and will be asked for again.
    Briefly,
    /// The changes that are known of. A list that lacks a file would be taken for whole.
    ForChanges,
    /// A look at every file, since a watcher can miss a change.
    ForSweep,
}

pub struct Answered<T> {
    pub value: T,
    /// What it left out.
    pub gaps: Vec<Gap>,
}

impl Desk {
    /// Starts the indexer. `tell` is called from its thread.
    pub fn start(
        workspace: Workspace,
        refresh: bool,
        prefer: Option<String>,
        tell: impl Fn(Freshness, Option<Warning>) + Send + 'static,
    ) -> Desk {
        let keeper = Arc::<Keeper>::default();
        let engines = Arc::<Mutex<EditedEngines>>::default();

        let (own_keeper, own_engines) = (keeper.clone(), engines.clone());
        let hear = move |news: News| {
            let has_changed = news.index.is_some();
            own_keeper.renew(news.index, news.freshness);

            if has_changed {
                lock(&own_engines).forget_disk();
            }
            tell(news.freshness, news.warning);
        };

        // No request of an editor searches text.
        let indexing = Indexing {
            refresh,
            has_text: false,
        };
        let (checkout, cache) = (workspace.checkout.clone(), workspace.cache.clone());
        Desk {
            indexer: Mutex::new(Indexer::start(checkout, cache, indexing, hear)),
            workspace,
            prefer,
            keeper,
            engines,
        }
    }

    pub fn answer<T>(
        &self,
        texts: &Texts,
        wait: Wait,
        cancel: &Cancel,
        ask: impl Fn(&Navigator) -> Result<T>,
    ) -> Result<Answered<T>> {
        let is_behind = match wait {
            Wait::Briefly => {
                self.keeper.wait_until_fresh(GRACE);
                false
            }
            Wait::ForChanges => !self.catch_up(Changes::Heard, cancel),
            Wait::ForSweep => !self.catch_up(Changes::All, cancel),
        };
        self.ask(self.current()?, is_behind, texts, cancel, ask)
    }

    /// Where a name leads. While the index is behind, it is asked again with each new part of that,
    /// for as long as a better answer is worth the wait.
    pub fn jump(
        &self,
        texts: &Texts,
        cancel: &Cancel,
        jump: Jump,
        cursor: impl Fn(&Navigator) -> Result<Place>,
    ) -> Result<Answered<Vec<Spot>>> {
        let ask = |navigator: &Navigator| navigator.jump(jump, &cursor(navigator)?);
        let started = Instant::now();
        self.keeper.wait_until_fresh(GRACE);

        let mut caught_up = None;
        let is_behind = loop {
            let current = self.current()?;
            let answered = self.ask(current.clone(), false, texts, cancel, ask)?;

            let deadline = started + patience_with(answered.value.standing(), &current);
            let is_over = || Instant::now() >= deadline || cancel.is_cancelled();
            if is_over() {
                return Ok(as_spots(answered));
            }

            let is_renewed = || {
                self.current()
                    .is_ok_and(|now| !Arc::ptr_eq(&now.engine, &current.engine))
            };
            let caught_up =
                caught_up.get_or_insert_with(|| lock(&self.indexer).catch_up(Changes::Heard));
            let has_caught_up = wait_for(caught_up, || is_over() || is_renewed());
            if has_caught_up || !is_renewed() {
                break !has_caught_up;
            }
        };
        self.ask(self.current()?, is_behind, texts, cancel, ask)
            .map(as_spots)
    }

    /// Returns whether the indexer did so in time.
    fn catch_up(&self, changes: Changes, cancel: &Cancel) -> bool {
        let caught_up = lock(&self.indexer).catch_up(changes);
        let cancel = cancel.within(PATIENCE);
        wait_for(&caught_up, || cancel.is_cancelled())
    }

    /// Whether a file from outside is one that the checkout's code can use.
    pub fn can_use(&self, file: &Path) -> bool {
        let was_included = || self.keeper.lasting.annex.has(platform::bytes_of(file));
        self.workspace.searches(file) || was_included()
    }

    fn current(&self) -> Result<Current> {
        self.keeper.wait_for(|_| true).context("there is no index")
    }

    /// If it meets damage in the index, that is repaired and the question is asked again.
    fn ask<T>(
        &self,
        current: Current,
        is_behind: bool,
        texts: &Texts,
        cancel: &Cancel,
        ask: impl Fn(&Navigator) -> Result<T>,
    ) -> Result<Answered<T>> {
        let attempt = |current: Current| {
            let mut engine =
                lock(&self.engines).engine(texts, &current.engine, &self.keeper.lasting);
            if is_behind || current.freshness != Freshness::Fresh {
                engine.gaps.push(Gap::Unindexed);
            }
            Navigator::ask(&engine, self.prefer.as_deref(), cancel, &ask)
        };

        let answered = match attempt(current) {
            Err(error) if error.is::<Damaged>() => {
                lock(&self.indexer).repair();
                self.catch_up(Changes::Heard, cancel);
                attempt(self.current()?)
            }
            answered => answered,
        };
        lock(&self.indexer).note_use();
        answered
    }

    /// Nothing has been asked for a while.
    pub fn rest(&self) {
        if let Some(current) = self.keeper.current() {
            current.engine.corpus.snapshot.release_pages();
        }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        lock(&self.indexer).stop();
    }
}

fn as_spots(Answered { value, gaps }: Answered<Landings>) -> Answered<Vec<Spot>> {
    let value = Spot::all_in(&value.0);
    Answered { value, gaps }
}

/// How long a jump waits for the index, given what it has found so far.
fn patience_with(standing: Standing, current: &Current) -> Duration {
    let is_partial = !current.is_whole || matches!(current.freshness, Freshness::Indexing(_));
    match standing {
        Standing::Wanting => PATIENCE,
        Standing::Guessed if is_partial => PATIENCE,
        Standing::Provisional if is_partial => PATIENCE_WITH_ANSWER,
        Standing::Guessed => PATIENCE_WITH_GUESS,
        Standing::Provisional | Standing::Settled => Duration::ZERO,
    }
}

/// Returns whether the indexer caught up before there was cause to stop.
fn wait_for(caught_up: &Receiver<()>, must_stop: impl Fn() -> bool) -> bool {
    loop {
        match caught_up.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) if !must_stop() => {}
            outcome => return outcome.is_ok(),
        }
    }
}
