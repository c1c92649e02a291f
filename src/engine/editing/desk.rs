//! One checkout as an editor has it: the disk's index, which is kept current, under the editor's
//! texts. It says how long a request waits for that index, and runs on its callers' threads.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bstr::BString;
use crossbeam_channel::RecvTimeoutError;

use super::{Jump, Navigator, Spot};
use crate::checkout::{Edits, text_from};
use crate::engine::keeper::Keeper;
use crate::engine::{Damaged, Engine, Workspace};
use crate::evidence::Gap;
use crate::index::{Changes, Freshness, Indexed, Indexer, Indexing, News, Unsaved, Warning};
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

/// The texts of an editor's open files at one moment. A copy costs nothing, and never changes.
#[derive(Clone, Default)]
pub struct Texts(Arc<Edits>);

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

#[derive(Default)]
struct Overlay {
    rows: Unsaved,
    last: Option<Overlaid>,
}

/// An engine, and what it was made from.
struct Overlaid {
    engine: Engine,
    disk: Arc<Engine>,
    texts: Texts,
}

impl Texts {
    /// With no text, the file is the disk's again.
    pub fn set(&mut self, path: BString, text: Option<&[u8]>) {
        let edits = Arc::make_mut(&mut self.0);
        match text {
            Some(text) => {
                let read = text_from(text, text.len() as u64).ok();
                edits.insert(path, read.map(Arc::from))
            }
            None => edits.remove(&path),
        };
    }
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

            // It would hold on to the old index until the next request.
            let _stale = lock(&own_overlay).last.take_if(|_| has_changed);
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
        let mut engine = self.under(texts, current.engine);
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

    /// The disk's engine under some texts. The requests between two edits share one, and so what it
    /// has worked out.
    fn under(&self, texts: &Texts, disk: Arc<Engine>) -> Engine {
        let mut overlay = lock(&self.overlay);
        let is_it = |last: &&Overlaid| {
            Arc::ptr_eq(&last.disk, &disk) && Arc::ptr_eq(&last.texts.0, &texts.0)
        };
        if let Some(last) = overlay.last.as_ref().filter(is_it) {
            return last.engine.clone();
        }

        let checkout = Arc::new(disk.corpus.checkout.edited(&texts.0));
        let indexed = Indexed {
            snapshot: overlay.rows.over(&disk.corpus.snapshot, &checkout),
            checkout,
            ..disk.indexed()
        };

        let engine = Engine::new(indexed, &self.keeper.lasting);
        overlay.last = Some(Overlaid {
            engine: engine.clone(),
            disk,
            texts: texts.clone(),
        });
        engine
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        lock(&self.indexer).stop();
    }
}
