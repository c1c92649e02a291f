//! The engine of a revision other than the disk's, and the few that an explorer keeps.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::{Cancel, Engine, Lasting};
use crate::checkout::{Checkout, Skip};
use crate::evidence::Gap;
use crate::history::Revision;
use crate::index::{Cache, Indexed, Overlaid};
use crate::source::lock;

/// A change has two revisions, and the one before it is worth keeping for the way back.
const MOST_KEPT: usize = 4;

/// How often a wait for an engine looks whether it is still wanted.
const GLANCE: Duration = Duration::from_millis(10);

impl Engine {
    /// The same checkout in another revision. This engine is the disk's, and may be out of date.
    pub(super) fn at(&self, revision: &Revision, cache: &Cache) -> Result<Engine> {
        let checkout = Arc::new(overlaid(&self.corpus.checkout, revision)?);
        let cache = match revision {
            Revision::Commit(id) => Some(cache.of_revision(id)),
            _ => None,
        };
        let snapshot = Overlaid {
            checkout: &checkout,
            beneath: &self.corpus.snapshot,
            configuration: &self.corpus.configuration,
            cache: cache.as_ref(),
        }
        .snapshot();

        let stale = checkout
            .overlay
            .iter()
            .flat_map(|overlay| &overlay.stale_submodules);
        let mut gaps: Vec<Gap> = stale
            .map(|path| Gap::StaleSubmodule {
                path: path.to_string(),
            })
            .collect();
        let count = snapshot
            .all_files()
            .filter(|file| file.was_skipped_as(Skip::Unfetched))
            .count();
        gaps.extend((count > 0).then_some(Gap::UnfetchedFiles { count }));

        let indexed = Indexed {
            is_kept_up: true,
            checkout,
            configuration: self.corpus.configuration.clone(),
            snapshot,
        };
        Ok(Engine {
            revision: revision.clone(),
            past: self.past.clone(),
            gaps,
            ..Engine::new(indexed, &Lasting::default())
        })
    }
}

fn overlaid(disk: &Checkout, revision: &Revision) -> Result<Checkout> {
    match revision {
        Revision::Working => Ok(disk.clone()),
        Revision::Commit(id) => disk.at(id),
        Revision::Patched(patched) => Ok(overlaid(disk, &patched.beneath)?.edited(&patched.edits)),
        Revision::Empty => bail!("there is nothing before the first commit"),
    }
}

/// The most recently used come first.
pub struct Revisions {
    cache: Cache,
    kept: Mutex<Vec<Arc<Making>>>,
}

/// An engine is made on a thread of its own, so that a request which is given up holds up no other.
struct Making {
    revision: Revision,
    made: Arc<OnceLock<Result<Arc<Engine>, String>>>,
    /// It is disconnected once the engine is made.
    ended: Receiver<()>,
}

impl Revisions {
    pub fn new(cache: Cache) -> Revisions {
        Revisions {
            cache,
            kept: Mutex::default(),
        }
    }

    pub fn engine(
        &self,
        working: &Arc<Engine>,
        revision: &Revision,
        cancel: &Cancel,
    ) -> Result<Arc<Engine>> {
        let making = self.begin(working, revision)?;
        while making.ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            if cancel.is_cancelled() {
                bail!("stopped");
            }
        }

        let made = making
            .made
            .get()
            .cloned()
            .unwrap_or_else(|| Err("the revision could not be read".to_owned()));
        let made = made.map_err(|why| {
            self.forget(|kept| kept == revision);
            anyhow!(why)
        })?;

        // What is uncommitted may have changed since it was made.
        Ok(Arc::new(Engine {
            past: working.past.clone(),
            ..Engine::clone(&made)
        }))
    }

    /// The revision's engine, if it is made already.
    pub fn at_hand(&self, revision: &Revision) -> Option<Arc<Engine>> {
        let kept = lock(&self.kept);
        kept.iter()
            .find(|kept| kept.revision == *revision)?
            .made
            .get()?
            .clone()
            .ok()
    }

    pub fn forget(&self, is_stale: impl Fn(&Revision) -> bool) {
        lock(&self.kept).retain(|kept| !is_stale(&kept.revision));
    }

    fn begin(&self, working: &Arc<Engine>, revision: &Revision) -> Result<Arc<Making>> {
        let mut kept = lock(&self.kept);
        let making = match kept.iter().position(|kept| kept.revision == *revision) {
            Some(position) => kept.remove(position),
            None => Arc::new(self.start(working.clone(), revision.clone())?),
        };

        kept.insert(0, making.clone());
        kept.truncate(MOST_KEPT);
        Ok(making)
    }

    fn start(&self, working: Arc<Engine>, revision: Revision) -> Result<Making> {
        let (running, ended) = crossbeam_channel::bounded(0);
        let making = Making {
            revision: revision.clone(),
            made: Arc::default(),
            ended,
        };

        let (made, cache) = (making.made.clone(), self.cache.clone());
        std::thread::Builder::new().spawn(move || {
            made.get_or_init(|| {
                working
                    .at(&revision, &cache)
                    .map(Arc::new)
                    .map_err(|error| format!("{error:#}"))
            });
            drop(running);
        })?;
        Ok(making)
    }
}
