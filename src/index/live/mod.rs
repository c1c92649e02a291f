//! The thread that keeps the index current for an explorer or an editor. It answers no questions, and
//! only tells of each new snapshot.
//!
//! A *sweep* lists a part of the checkout and updates the index from that. The watcher says which
//! part. Without one, the whole is swept from time to time.

mod beside;
mod text;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bstr::BString;
use crossbeam_channel::{Receiver, Sender};

use super::cache::{Stored, signature};
use super::update::Updated;
use super::{Cache, Progress, Snapshot, Upkeep, update};
use crate::build::Configuration;
use crate::checkout::{Change, Checkout, Listing, Reach, Stamp, WatchError, Watcher};
use crate::platform::{self, Links, Urgency};
use beside::Beside;
use text::TextIndexer;

/// How long the disk must be quiet before a change is read, so that one save is one update. It is
/// longer than a tick of the file system's clock, so that what is then read has a settled stamp.
const QUIET: Duration = Duration::from_millis(25);
/// The longest that a stream of changes can put an update off.
const PATIENCE: Duration = Duration::from_millis(300);

/// When changes cannot be watched, the pause after a sweep is so many times as long as it took,
/// within the two bounds below.
const PAUSE_FACTOR: u32 = 10;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// A watcher hears nothing of writes from another machine, or of ignore rules outside the checkout.
/// So an explorer in use sweeps this often all the same.
const DISTRUST: Duration = Duration::from_secs(60);
/// How often the thread is told that the explorer is in use.
const USE_INTERVAL: Duration = Duration::from_secs(15);

/// Something that the user should know of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub cause: String,
    /// What happens instead, in a few words. `None` if the cause says so, and all else is well.
    pub state: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// Answers come from the cache, which is being compared with the disk.
    Checking,
    Indexing(Progress),
    Fresh,
}

pub struct News {
    /// What answers are to come from, if any of it has changed.
    pub index: Option<Indexed>,
    /// The files of the build that are in force, once they have been read.
    pub build_files: Vec<BString>,
    pub freshness: Freshness,
    pub warning: Option<Warning>,
}

pub struct Indexed {
    pub checkout: Arc<Checkout>,
    pub configuration: Arc<Configuration>,
    pub snapshot: Snapshot,
    /// It has been compared with the disk, or is about to be.
    pub is_kept_up: bool,
}

enum Message {
    /// A file of the build has changed.
    Build,
    Change(Change),
    Repair,
    Use,
    /// Someone waits for the changes so far, and is told on this channel.
    CatchUp(Sender<()>, Changes),
    Stop,
}

/// How an index is kept up.
#[derive(Clone, Copy)]
pub struct Indexing {
    /// If not, a cache that is whole is used as it is, and nothing is watched.
    pub refresh: bool,
    /// The text index is made too.
    pub has_text: bool,
}

/// Which changes an index must catch up with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Changes {
    /// Those that the watcher has told of.
    Heard,
    /// All, which takes a sweep of the whole checkout.
    All,
}

/// A handle on the thread.
#[derive(Clone)]
pub struct Indexer {
    messages: Sender<Message>,
    last_use: Instant,
}

impl Indexer {
    pub fn start(
        checkout: Arc<Checkout>,
        cache: Cache,
        indexing: Indexing,
        tell: impl Fn(News) + Send + 'static,
    ) -> Indexer {
        let (messages, inbox) = crossbeam_channel::unbounded();
        let changes = messages.clone();
        std::thread::spawn(move || {
            let mut live = Live {
                index: cache.load(&checkout),
                beside: Beside::new(&checkout),
                text: indexing.has_text.then(TextIndexer::start),
                checkout,
                cache,
                refresh: indexing.refresh,
                waiting: Vec::new(),
                is_stopped: false,
                inbox,
                changes,
                watcher: None,
                head_watcher: None,
                has_met_watch_limit: false,
                last_full_sweep: Instant::now(),
                warnings: Warnings::default(),
                tell: Box::new(tell),
            };
            live.run();
        });

        Indexer {
            messages,
            last_use: Instant::now(),
        }
    }

    /// Asks for the damaged parts of the index to be built again.
    pub fn repair(&self) {
        let _ = self.messages.send(Message::Repair);
    }

    /// The channel gets a message once the news of those changes has been told. It ends with none if
    /// the thread has.
    pub fn catch_up(&self, changes: Changes) -> Receiver<()> {
        let (waiting, caught_up) = crossbeam_channel::bounded(1);
        let _ = self.messages.send(Message::CatchUp(waiting, changes));
        caught_up
    }

    /// Ends the thread and its watches, after the sweep that it may be in.
    pub fn stop(&self) {
        let _ = self.messages.send(Message::Stop);
    }

    /// Says that someone is asking questions, which is when an overdue sweep is worth making.
    pub fn note_use(&mut self) {
        if self.last_use.elapsed() > USE_INTERVAL {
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
    build: Option<Warning>,
}

impl Warnings {
    /// There is room to show only one.
    fn gravest(&self) -> Option<Warning> {
        let in_order = [
            &self.settings,
            &self.watching,
            &self.saving,
            &self.ignoring,
            &self.build,
        ];
        in_order.into_iter().find_map(Clone::clone)
    }
}

/// What the thread knows.
struct Live {
    checkout: Arc<Checkout>,
    cache: Cache,
    index: Stored,
    beside: Beside,
    text: Option<TextIndexer>,
    refresh: bool,
    /// Those who wait for the next sweep.
    waiting: Vec<Sender<()>>,
    is_stopped: bool,
    inbox: Receiver<Message>,
    /// The other end of the inbox, for each new watcher.
    changes: Sender<Message>,
    watcher: Option<Watcher>,
    head_watcher: Option<Watcher>,
    has_met_watch_limit: bool,
    last_full_sweep: Instant,
    warnings: Warnings,
    tell: Box<dyn Fn(News) + Send>,
}

impl Live {
    fn run(&mut self) {
        let mut due = Reach::default();
        let mut freshness = Freshness::Fresh;
        if self.refresh || !self.index.is_whole {
            due.add_everything();
            freshness = Freshness::Checking;
        }
        self.beside.snapshot = self.roots(Upkeep::Peek).snapshot(&self.index.snapshot);
        self.tell(Some(&self.index.snapshot), freshness);
        self.watch();
        if due.is_empty() {
            self.keep_up_beside(Some(Upkeep::Trust));
        }

        while !self.is_stopped {
            let started = Instant::now();
            if !due.is_empty() {
                due = self.sweep(due);
            } else if self.beside.is_due {
                self.keep_up_beside(None);
            }
            for waiting in self.waiting.drain(..) {
                let _ = waiting.send(());
            }

            match self.wait(&due, started.elapsed()) {
                Some(message) => self.gather(message, &mut due),
                // Nothing is watched, and the pause between sweeps is over.
                None if due.is_empty() => {
                    due.add_everything();
                    self.watch();
                }
                None => {}
            }
        }
    }

    /// The next message, or `None` if it is time to sweep before one comes.
    fn wait(&self, due: &Reach, last_sweep: Duration) -> Option<Message> {
        if !due.is_empty() {
            return self.inbox.recv_timeout(QUIET).ok();
        }
        if self.refresh && self.watcher.is_none() {
            let pause = (PAUSE_FACTOR * last_sweep).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            return self.inbox.recv_timeout(pause).ok();
        }
        platform::rest(&self.inbox).ok()
    }

    /// Takes in messages until they stop coming for a moment.
    fn gather(&mut self, first: Message, due: &mut Reach) {
        let deadline = Instant::now() + PATIENCE;
        self.take_in(first, due);

        // Whoever waits for nothing need not wait for the disk to be quiet either.
        if due.is_empty() && !self.waiting.is_empty() {
            return;
        }
        while Instant::now() <= deadline
            && let Ok(message) = self.inbox.recv_timeout(QUIET)
        {
            self.take_in(message, due);
        }
    }

    fn take_in(&mut self, message: Message, due: &mut Reach) {
        match message {
            Message::Change(Change::At(path)) => due.add(&path),
            Message::Change(Change::Replaced(path)) => {
                if let Some(watcher) = &mut self.watcher {
                    watcher.forget(&path);
                }
                due.add(&path);
            }
            Message::Change(Change::Overflow) => {
                self.watch();
                self.warnings.watching.get_or_insert(Warning {
                    cause: "the watcher lost track of changes".to_owned(),
                    state: Some("swept it all"),
                });
                due.add_everything();
            }
            Message::Build => self.beside.is_due = true,
            Message::Use => {
                if self.refresh && self.last_full_sweep.elapsed() > DISTRUST {
                    due.add_everything();
                }
            }
            Message::CatchUp(waiting, changes) => {
                self.waiting.push(waiting);

                // With no watcher, nothing is heard but by a sweep.
                if changes == Changes::All || self.refresh && self.watcher.is_none() {
                    due.add_everything();
                }
            }
            Message::Stop => self.is_stopped = true,
            Message::Repair => {
                self.index.snapshot.verify();
                self.beside.has_met_damage = true;
                due.add_everything();
            }
        }
    }

    /// Updates what lies within `reach`, and returns what must be looked at again.
    fn sweep(&mut self, mut reach: Reach) -> Reach {
        // A damaged segment is dropped, and its files lie anywhere. So do those that a link may
        // lead to.
        if self.index.snapshot.is_damaged() || self.checkout.links == Links::Followed {
            reach.add_everything();
        }
        if reach.is_everything() {
            self.prepare_full_sweep();
        }

        let Listing { files, folders, .. } = self.checkout.list(&reach);
        let mut again = Reach::default();
        for file in files.iter().filter(|file| file.stamp == Stamp::UNSETTLED) {
            again.add(&file.path);
        }

        let updated = update(
            &self.checkout,
            Some(&self.cache),
            &self.index,
            &reach,
            files,
            Urgency::Background,
            &mut |snapshot, progress| self.tell_progress(snapshot, progress),
        );
        self.follow(folders, &mut again);

        // The update itself may have been the first to meet the damage.
        if self.index.snapshot.is_damaged() && !reach.is_everything() {
            again.add_everything();
        }
        self.adopt(updated, &reach);
        self.keep_up_beside(
            reach
                .is_everything()
                .then_some(Upkeep::Refresh(Urgency::Background)),
        );

        if let Some(text) = &self.text {
            text.catch_up_with(self.with_other_roots(&self.index.snapshot));
        }

        // An overflow is told of until the next change.
        if self.watcher.is_some() && again.is_empty() {
            self.warnings.watching = None;
        }
        again
    }

    fn prepare_full_sweep(&mut self) {
        self.last_full_sweep = Instant::now();
        self.reload_settings();
        if self.watcher.as_ref().is_some_and(Watcher::is_astray) {
            self.watch();
        }
    }

    fn reload_settings(&mut self) {
        let reopened = self.checkout.reopen();
        self.warnings.settings = reopened.as_ref().err().map(|error| Warning {
            cause: format!("{error:#}"),
            state: Some("keeping the old settings"),
        });
        let Ok(Some(checkout)) = reopened else {
            return;
        };

        // Other conventions find other things in the same files.
        if signature(&checkout) != signature(&self.checkout) {
            self.index.snapshot = Snapshot::default();
        }
        let old = std::mem::replace(&mut self.checkout, Arc::new(checkout));
        if old.links != self.checkout.links {
            self.watch();
        }

        // So the update counts as a change, and the new checkout is told of.
        self.index.is_whole = false;
    }

    /// Makes the result of a sweep the index, and tells of it.
    fn adopt(&mut self, updated: Updated, reach: &Reach) {
        self.index = Stored {
            snapshot: updated.snapshot,
            is_whole: true,
        };

        if updated.has_changed {
            self.warnings.saving = updated.unsaved.map(|error| Warning {
                cause: format!("cannot write the cache ({error})"),
                state: Some("working from memory"),
            });
        }
        if updated.has_changed || reach.is_everything() {
            let paths = self.index.snapshot.all_files().map(|file| file.path());
            self.warnings.ignoring = self.checkout.is_all_ignored(paths).then(|| Warning {
                cause: "the ignore rules leave no file to index".to_owned(),
                state: Some("try --no-ignore"),
            });
        }

        let changed = updated.has_changed.then_some(&self.index.snapshot);
        self.tell(changed, Freshness::Fresh);
    }

    /// Starts a new watcher, on the root alone. The next sweep adds the other folders.
    fn watch(&mut self) {
        if !self.refresh || self.has_met_watch_limit {
            return;
        }

        let changes = self.changes.clone();
        let forward = move |change| drop(changes.send(Message::Change(change)));
        let git_folder = self.checkout.distant_git_folder();
        self.head_watcher =
            git_folder.and_then(|folder| Watcher::of_head(&folder, forward.clone()).ok());

        match Watcher::new(&self.checkout.root, self.checkout.links, forward) {
            Ok(watcher) => {
                self.watcher = Some(watcher);
                self.warnings.watching = None;
            }
            Err(error) => self.stop_watching(&error),
        }
    }

    /// Watches the folders that a sweep has met, and gives up on a checkout that is gone.
    fn follow(&mut self, folders: Vec<BString>, again: &mut Reach) {
        if let Some(watcher) = &mut self.watcher
            && let Err(error) = watcher.follow(folders, again)
        {
            self.stop_watching(&error);
        }

        if !self.checkout.root.is_dir() {
            self.watcher = None;
            self.warnings.watching = Some(Warning {
                cause: format!("{} is gone", self.checkout.root.display()),
                state: Some("the checkout's folder is gone"),
            });
        }
    }

    fn stop_watching(&mut self, error: &WatchError) {
        self.watcher = None;
        self.has_met_watch_limit = error.is_limit();
        self.warnings.watching = Some(Warning {
            cause: error.to_string(),
            state: Some("checking for changes by sweeps"),
        });
    }

    fn tell_progress(&self, snapshot: &Snapshot, progress: Progress) {
        let freshness = if progress.done < progress.total {
            Freshness::Indexing(progress)
        } else {
            Freshness::Fresh
        };
        self.tell(Some(snapshot), freshness);
    }

    fn tell(&self, changed: Option<&Snapshot>, freshness: Freshness) {
        (self.tell)(News {
            index: changed.map(|snapshot| self.with_other_roots(snapshot)),
            build_files: self.beside.files.clone(),
            freshness,
            warning: self.warnings.gravest(),
        });
    }
}
