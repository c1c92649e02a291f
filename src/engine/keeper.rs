//! The disk's engine, renewed with each news of the indexer. An explorer and an editor both stand on
//! it. It answers nothing itself.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::{Engine, Lasting};
use crate::index::{Freshness, Indexed};
use crate::source::lock;

#[derive(Default)]
pub struct Keeper {
    current: Mutex<Option<Current>>,
    /// Signalled whenever that changes.
    renewed: Condvar,
    pub lasting: Lasting,
}

/// There is none until the cache has been opened, which takes a moment.
#[derive(Clone)]
pub struct Current {
    pub engine: Arc<Engine>,
    pub files: usize,
    pub freshness: Freshness,
    /// Its index covers the checkout.
    pub is_whole: bool,
}

impl Keeper {
    pub fn current(&self) -> Option<Current> {
        lock(&self.current).clone()
    }

    /// Takes in a new index, if there is one. Only the indexer's thread calls it.
    pub fn renew(&self, indexed: Option<Indexed>, freshness: Freshness) {
        let old = self.current();
        let was_whole = old.as_ref().is_some_and(|old| old.is_whole);
        let new = indexed.map(|indexed| Arc::new(Engine::new(indexed, &self.lasting)));
        let Some(engine) = new.or(old.map(|old| old.engine)) else {
            return;
        };

        let files = engine.corpus.snapshot.files().count();
        let is_whole =
            freshness == Freshness::Fresh || freshness == Freshness::Checking && files > 0;
        let _replaced = lock(&self.current).replace(Current {
            engine,
            files,
            freshness,
            is_whole: is_whole || was_whole,
        });
        self.renewed.notify_all();
    }

    /// Sleeps until there is an engine that will do.
    pub fn wait_for(&self, will_do: impl Fn(&Current) -> bool) -> Option<Current> {
        let is_lacking = |current: &mut Option<Current>| !current.as_ref().is_some_and(&will_do);
        let current = self.renewed.wait_while(lock(&self.current), is_lacking);
        current.ok()?.clone()
    }

    /// Sleeps until the index is fresh, or for so long.
    pub fn wait_until_fresh(&self, patience: Duration) {
        let is_stale = |current: &mut Option<Current>| {
            let freshness = current.as_ref().map(|current| current.freshness);
            freshness != Some(Freshness::Fresh)
        };
        let current = lock(&self.current);
        drop(self.renewed.wait_timeout_while(current, patience, is_stale));
    }

    /// Sleeps until the indexer has repaired the index.
    pub fn wait_for_repair(&self) {
        self.wait_for(|current| !current.engine.corpus.snapshot.is_damaged());
    }
}

impl Engine {
    pub(super) fn indexed(&self) -> Indexed {
        Indexed {
            checkout: self.corpus.checkout.clone(),
            configuration: self.corpus.configuration.clone(),
            snapshot: self.corpus.snapshot.clone(),
            is_kept_up: self.corpus.is_kept_up,
        }
    }
}
