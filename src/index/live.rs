//! The thread that keeps the index current while the explorer is open.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::{Cache, Progress, Snapshot, update};
use crate::checkout::{Change, Checkout, Reach, Stamp, WatchError, Watcher};
use crate::platform;

/// How long the disk must be quiet before a change is read, so that one save is one update. It is longer than a tick
/// of the file system's clock, so that what is then read has a settled stamp.
const QUIET: Duration = Duration::from_millis(25);
/// The longest that a stream of changes can put an update off.
const PATIENCE: Duration = Duration::from_millis(300);
/// The least time between sweeps when changes cannot be watched.
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

/// A watcher hears nothing of writes from another machine, or of ignore rules outside the checkout. So an explorer in use
/// sweeps this often all the same.
const DISTRUST: Duration = Duration::from_secs(60);

/// Something that the user should know of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub cause: String,
    /// What happens instead, in a few words.
    pub state: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// Answers come from the cache, which is being compared with the disk.
    Checking,
    Indexing(Progress),
    Fresh,
}

pub struct News {
    /// The checkout and its index, if either has changed.
    pub index: Option<(Arc<Checkout>, Snapshot)>,
    pub freshness: Freshness,
    pub warning: Option<Warning>,
}

enum Message {
    Change(Change),
    Repair,
    Use,
}

/// A handle on the thread.
#[derive(Clone)]
pub struct Indexer {
    messages: Sender<Message>,
    last_use: Instant,
}

impl Indexer {
    /// With `refresh` off, a cache that is whole is used as it is, and nothing is watched.
    pub fn start(
        checkout: Arc<Checkout>,
        cache: Cache,
        refresh: bool,
        tell: impl Fn(News) + Send + 'static,
    ) -> Indexer {
        let (sender, inbox) = crossbeam_channel::unbounded();
        let changes = sender.clone();
        std::thread::spawn(move || {
            let (snapshot, is_whole) = cache.load(&checkout);
            let warnings = Default::default();
            let mut live = Live {
                checkout,
                cache,
                snapshot,
                is_whole,
                changes,
                watcher: None,
                has_met_watch_limit: false,
                last_full_sweep: Instant::now(),
                refresh,
                warnings,
                tell: Box::new(tell),
            };
            live.run(&inbox);
        });
        Indexer {
            messages: sender,
            last_use: Instant::now(),
        }
    }

    /// Asks for the damaged parts of the index to be built again.
    pub fn repair(&self) {
        let _ = self.messages.send(Message::Repair);
    }

    /// Says that someone is asking questions, which is when a sweep that is overdue is worth making.
    pub fn note_use(&mut self) {
        if self.last_use.elapsed() > DISTRUST / 4 {
            self.last_use = Instant::now();
            let _ = self.messages.send(Message::Use);
        }
    }
}

#[derive(Default)]
struct Warnings {
    settings: Option<Warning>,
    watching: Option<Warning>,
    saving: Option<Warning>,
    ignoring: Option<Warning>,
}

struct Live {
    checkout: Arc<Checkout>,
    cache: Cache,
    snapshot: Snapshot,
    is_whole: bool,
    changes: Sender<Message>,
    watcher: Option<Watcher>,
    has_met_watch_limit: bool,
    last_full_sweep: Instant,
    refresh: bool,
    warnings: Warnings,
    tell: Box<dyn Fn(News) + Send>,
}

impl Live {
    fn run(&mut self, inbox: &Receiver<Message>) {
        let is_due = self.refresh || !self.is_whole;
        self.tell(
            Some(&self.snapshot),
            if is_due {
                Freshness::Checking
            } else {
                Freshness::Fresh
            },
        );
        self.watch();
        let mut reach = if is_due {
            Reach::everything()
        } else {
            Reach::default()
        };
        loop {
            let started = Instant::now();
            if !reach.is_empty() {
                reach = self.sweep(&reach);
            }
            let wait = match self.watcher {
                _ if !reach.is_empty() => Some(QUIET),
                None if self.refresh => Some(
                    SWEEP_INTERVAL
                        .max(10 * started.elapsed())
                        .min(10 * SWEEP_INTERVAL),
                ),
                _ => None,
            };
            match wait.map_or_else(
                || platform::rest(inbox).map_err(RecvTimeoutError::from),
                |wait| inbox.recv_timeout(wait),
            ) {
                Ok(message) => self.gather(message, inbox, &mut reach),
                Err(_) if reach.is_empty() => {
                    reach = Reach::everything();
                    self.watch();
                }
                Err(_) => {}
            }
        }
    }

    fn watch(&mut self) {
        let changes = self.changes.clone();
        if self.refresh && !self.has_met_watch_limit {
            match Watcher::new(&self.checkout.root, move |change| {
                drop(changes.send(Message::Change(change)))
            }) {
                Ok(watcher) => (self.watcher, self.warnings.watching) = (Some(watcher), None),
                Err(error) => self.stop_watching(&error),
            }
        }
    }

    fn stop_watching(&mut self, error: &WatchError) {
        (self.watcher, self.has_met_watch_limit) = (None, error.is_limit());
        self.warnings.watching = Some(Warning {
            cause: error.to_string(),
            state: "checking for changes by sweeps",
        });
    }

    fn gather(&mut self, first: Message, inbox: &Receiver<Message>, reach: &mut Reach) {
        let deadline = Instant::now() + PATIENCE;
        let rest = std::iter::from_fn(|| inbox.recv_timeout(QUIET).ok());
        for message in std::iter::once(first).chain(rest) {
            match message {
                Message::Change(Change::At(path)) => reach.add(&path),
                Message::Change(Change::Replaced(path)) => {
                    self.watcher
                        .iter_mut()
                        .for_each(|watcher| watcher.forget(&path));
                    reach.add(&path);
                }
                Message::Change(Change::Overflow) => {
                    self.watch();
                    self.warnings.watching.get_or_insert(Warning {
                        cause: "the watcher lost track of changes".to_owned(),
                        state: "swept it all",
                    });
                    reach.add(b"");
                }
                Message::Use if self.refresh && self.last_full_sweep.elapsed() > DISTRUST => {
                    reach.add(b"")
                }
                Message::Use => {}
                Message::Repair => {
                    self.snapshot.verify();
                    reach.add(b"");
                }
            }
            if Instant::now() > deadline {
                break;
            }
        }
    }

    fn reload_settings(&mut self) {
        let reopened = self.checkout.reopen();
        self.warnings.settings = reopened.as_ref().err().map(|error| Warning {
            cause: format!("{error:#}"),
            state: "keeping the old settings",
        });
        if let Ok(Some(checkout)) = reopened {
            if super::cache::signature(&checkout) != super::cache::signature(&self.checkout) {
                self.snapshot = Snapshot::default();
            }
            (self.checkout, self.is_whole) = (Arc::new(checkout), false);
        }
    }

    /// Updates what lies within `reach`, and returns what must be looked at again.
    fn sweep(&mut self, reach: &Reach) -> Reach {
        // A damaged segment is dropped, and its files lie anywhere.
        let everything = Reach::everything();
        let reach = if self.snapshot.is_damaged() {
            &everything
        } else {
            reach
        };
        if reach.is_everything() {
            self.last_full_sweep = Instant::now();
            self.reload_settings();
            if self.watcher.as_ref().is_some_and(Watcher::is_astray) {
                self.watch();
            }
        }
        let listing = self.checkout.list(reach);
        let mut again = Reach::default();
        listing
            .files
            .iter()
            .filter(|file| file.stamp == Stamp::UNSETTLED)
            .for_each(|file| again.add(&file.path));
        let report = &mut |snapshot: &Snapshot, progress: Progress| {
            self.tell(
                Some(snapshot),
                if progress.done < progress.total {
                    Freshness::Indexing(progress)
                } else {
                    Freshness::Fresh
                },
            );
        };
        let updated = update(
            &self.checkout,
            &self.cache,
            (&self.snapshot, self.is_whole),
            (reach, listing.files),
            report,
        );
        if let Some(Err(error)) = self
            .watcher
            .as_mut()
            .map(|watcher| watcher.follow(listing.folders, &mut again))
        {
            self.stop_watching(&error);
        }
        if !self.checkout.root.is_dir() {
            (self.watcher, self.warnings.watching) = (
                None,
                Some(Warning {
                    cause: format!("{} is gone", self.checkout.root.display()),
                    state: "the checkout's folder is gone",
                }),
            );
        }
        if updated.has_changed {
            self.warnings.saving = updated.unsaved.map(|error| Warning {
                cause: format!("cannot write the cache ({error})"),
                state: "working from memory",
            });
        }
        if self.snapshot.is_damaged() && !reach.is_everything() {
            again.add(b"");
        }
        (self.snapshot, self.is_whole) = (updated.snapshot, true);
        if updated.has_changed || reach.is_everything() {
            let is_all_ignored = self
                .checkout
                .is_all_ignored(self.snapshot.all_files().map(|file| file.path()));
            self.warnings.ignoring = is_all_ignored.then(|| Warning {
                cause: "the ignore rules leave no file to index".to_owned(),
                state: "try --no-ignore",
            });
        }
        self.tell(
            updated.has_changed.then_some(&self.snapshot),
            Freshness::Fresh,
        );
        // An overflow is told of until the next change.
        self.warnings
            .watching
            .take_if(|_| self.watcher.is_some() && again.is_empty());
        again
    }

    fn tell(&self, snapshot: Option<&Snapshot>, freshness: Freshness) {
        let Warnings {
            settings,
            watching,
            saving,
            ignoring,
        } = &self.warnings;
        let warning = [settings, watching, saving, ignoring]
            .into_iter()
            .flatten()
            .next()
            .cloned();
        (self.tell)(News {
            index: snapshot.map(|snapshot| (self.checkout.clone(), snapshot.clone())),
            freshness,
            warning,
        });
    }
}
