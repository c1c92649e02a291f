//! Writes what is remembered on a thread of its own, so that no key waits for the disk.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::update::Event;
use crate::user::{Change, Store};

/// The view changes with every key, and is written no more often than this.
const VIEW_INTERVAL: Duration = Duration::from_millis(300);

pub struct Saver {
    changes: Sender<Change>,
    thread: JoinHandle<()>,
}

impl Saver {
    /// What cannot be saved is reported to `events`.
    pub fn start(store: Store, events: Sender<Event>) -> Saver {
        let (changes, unsaved) = crossbeam_channel::unbounded();
        let thread = std::thread::spawn(move || write_all(&store, &unsaved, &events));
        Saver { changes, thread }
    }

    pub fn save(&self, change: Change) {
        let _ = self.changes.send(change);
    }

    /// Waits until all is written.
    pub fn finish(self) {
        drop(self.changes);
        let _ = self.thread.join();
    }
}

fn write_all(store: &Store, unsaved: &Receiver<Change>, events: &Sender<Event>) {
    let mut view = None;
    let mut view_is_due = Instant::now();

    loop {
        let next = match view {
            Some(_) => unsaved.recv_deadline(view_is_due),
            None => unsaved.recv().map_err(RecvTimeoutError::from),
        };

        match next {
            Ok(newer @ Change::Leave(_)) => view = Some(newer),
            Ok(change) => {
                if let Err(error) = store.save(change) {
                    let _ = events.send(Event::Trouble(format!("{error:#}")));
                }
            }
            Err(pause) => {
                // Nobody asked for this, so a warning at each key would only be in the way.
                let _ = view.take().map(|view| store.save(view));
                view_is_due = Instant::now() + VIEW_INTERVAL;
                if pause.is_disconnected() {
                    return;
                }
            }
        }
    }
}
