//! One checkout as an editor has it: the disk's index, which is kept current, under the editor's
//! texts. It says how long a request waits for that index, and runs on its callers' threads.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::RecvTimeoutError;

use super::overlay::Overlay;
use super::{Jump, Navigator, Spot, Texts};
use crate::engine::keeper::Keeper;
use crate::engine::{Damaged, Engine, Workspace};
use crate::evidence::Gap;
use crate::index::{Changes, Freshness, Indexer, Indexing, News, Warning};
use crate::search::{Cancel, Place};
use crate::source::lock;

/// Long enough for a small checkout's first index, so that its answers are never partial.
const GRACE: Duration = Duration::from_millis(200);
/// Longer than the first index of Linux takes, and shorter than editors wait for an answer.
const PATIENCE: Duration = Duration::from_secs(8);
/// How often a wait looks whether its request is still wanted.
const GLANCE: Duration = Duration::from_millis(10);

pub struct Desk {
    pub workspace: Workspace,
    prefer: Option<String>,
    keeper: Arc<Keeper>,
    indexer: Mutex<Indexer>,
    overlay: Arc<Mutex<Overlay>>,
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
        let overlay = Arc::<Mutex<Overlay>>::default();

        let (own_keeper, own_overlay) = (keeper.clone(), overlay.clone());
        let hear = move |news: News| {
            let has_changed = news.index.is_some();
            own_keeper.renew(news.index, news.freshness);

            if has_changed {
                lock(&own_overlay).forget_disk();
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
            overlay,
        }
    }

    /// Asks a question. If it meets damage in the index, that is repaired and it is asked again.
    pub fn answer<T>(
        &self,
        texts: &Texts,
        wait: Wait,
        cancel: &Cancel,
        ask: impl Fn(&Navigator) -> Result<T>,
    ) -> Result<Answered<T>> {
        let attempt = || {
            let engine = self.engine(texts, wait, cancel)?;
            Navigator::ask(&engine, self.prefer.as_deref(), cancel, &ask)
        };

        let answered = match attempt() {
            Err(error) if error.is::<Damaged>() => {
                lock(&self.indexer).repair();
                self.keeper.wait_for_repair();
                attempt()
            }
            answered => answered,
        };
        lock(&self.indexer).note_use();
        answered
    }

    /// Where a name leads. It waits for the indexer only if that can change the answer.
    pub fn jump(
        &self,
        texts: &Texts,
        cancel: &Cancel,
        jump: Jump,
        cursor: impl Fn(&Navigator) -> Result<Place>,
    ) -> Result<Answered<Vec<Spot>>> {
        let ask = |navigator: &Navigator| navigator.jump(jump, &cursor(navigator)?);

        let mut answered = self.answer(texts, Wait::Briefly, cancel, ask)?;
        let is_partial = answered.gaps.contains(&Gap::Unindexed);
        if !answered.value.is_final(is_partial) {
            answered = self.answer(texts, Wait::ForChanges, cancel, ask)?;
        }

        Ok(Answered {
            value: Spot::all_in(&answered.value.0),
            gaps: answered.gaps,
        })
    }

    fn engine(&self, texts: &Texts, wait: Wait, cancel: &Cancel) -> Result<Engine> {
        let has_caught_up = match wait {
            Wait::Briefly => {
                self.keeper.wait_until_fresh(GRACE);
                true
            }
            Wait::ForChanges => self.catch_up(Changes::Heard, cancel),
            Wait::ForSweep => self.catch_up(Changes::All, cancel),
        };

        let current = self
            .keeper
            .wait_for(|_| true)
            .context("there is no index")?;
        let mut engine = lock(&self.overlay).engine(texts, &current.engine, &self.keeper.lasting);
        if !has_caught_up || current.freshness != Freshness::Fresh {
            engine.gaps.push(Gap::Unindexed);
        }
        Ok(engine)
    }

    /// Returns whether the indexer did so in time.
    fn catch_up(&self, changes: Changes, cancel: &Cancel) -> bool {
        let caught_up = lock(&self.indexer).catch_up(changes);
        let deadline = Instant::now() + PATIENCE;

        while caught_up.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            if cancel.is_cancelled() || Instant::now() > deadline {
                return false;
            }
        }
        true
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
