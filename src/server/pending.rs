//! The requests that have no response yet. Each gets exactly one, whether it is answered, is cancelled
//! or panics. Nothing here knows what a request asks.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crossbeam_channel::Sender;
use lsp_server::{ErrorCode, RequestId};

use super::client::{self, Client, Failure, Packet};
use super::inbox::Event;
use crate::engine::{Cancel, STACK};

/// How many requests of each pace run at once. More would only take memory.
const MOST_RUNNING: usize = 16;

/// A request waits only behind those of its own pace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// It reads a few files.
    Quick,
    /// It reads as few, and may wait for the indexer.
    Jump,
    /// It may read thousands, or wait for the indexer.
    Slow,
}

type Work = Box<dyn FnOnce(Cancel) -> Packet + Send>;

struct Job {
    id: RequestId,
    pace: Pace,
    cancel: Cancel,
    /// Until its thread takes it.
    work: Option<Work>,
}

pub struct Pending {
    client: Client,
    post: Sender<Event>,
    /// By serial number. One that is cancelled stays until its thread has ended.
    jobs: BTreeMap<u64, Job>,
    last_serial: u64,
}

impl Job {
    fn is_running(&self) -> bool {
        self.work.is_none()
    }
}

impl Pending {
    pub fn new(client: Client, post: Sender<Event>) -> Pending {
        Pending {
            client,
            post,
            jobs: BTreeMap::new(),
            last_serial: 0,
        }
    }

    pub fn has_unanswered(&self) -> bool {
        self.jobs.values().any(|job| !job.cancel.is_cancelled())
    }

    pub fn add(
        &mut self,
        id: RequestId,
        pace: Pace,
        work: impl FnOnce(Cancel) -> Packet + Send + 'static,
    ) {
        let job = Job {
            id,
            pace,
            cancel: Cancel::default(),
            work: Some(Box::new(work)),
        };
        self.last_serial += 1;
        self.jobs.insert(self.last_serial, job);
        self.start_next(pace);
    }

    pub fn finish(&mut self, serial: u64, response: Packet) {
        let Some(job) = self.jobs.remove(&serial) else {
            return;
        };
        if !job.cancel.is_cancelled() {
            self.client.send(response);
        }
        self.start_next(job.pace);
    }

    /// They get their response at once, however long their threads take to stop.
    pub fn cancel(&mut self, is_unwanted: impl Fn(&RequestId) -> bool) {
        for job in self.jobs.values() {
            if is_unwanted(&job.id) && !job.cancel.is_cancelled() {
                job.cancel.cancel();
                let why = Failure::new(ErrorCode::RequestCanceled, "cancelled");
                self.client.fail(Some(&job.id), why);
            }
        }
        self.jobs
            .retain(|_, job| job.is_running() || !job.cancel.is_cancelled());
    }

    /// Jobs start in their order, so those that run come before those that wait.
    fn start_next(&mut self, pace: Pace) {
        let of_pace = self.jobs.iter_mut().filter(|(_, job)| job.pace == pace);
        let next = of_pace.take(MOST_RUNNING).find_map(|(serial, job)| {
            Some((
                *serial,
                job.work.take()?,
                job.id.clone(),
                job.cancel.clone(),
            ))
        });
        let Some((serial, work, id, cancel)) = next else {
            return;
        };

        let internal = |id: &RequestId, cause: &str| {
            client::failure(Some(id), Failure::new(ErrorCode::InternalError, cause))
        };
        let (post, own_id) = (self.post.clone(), id.clone());
        let run = move || {
            // What a panic leaves half done is this thread's own, or behind a lock that allows for it.
            let response = catch_unwind(AssertUnwindSafe(|| work(cancel)));
            let crashed = |_| internal(&own_id, "a bug in xrtui; its standard error says where");
            let _ = post.send(Event::Answered(serial, response.unwrap_or_else(crashed)));
        };

        if let Err(error) = std::thread::Builder::new().stack_size(STACK).spawn(run) {
            let response = internal(&id, &format!("cannot start a thread: {error}"));
            let _ = self.post.send(Event::Answered(serial, response));
        }
    }
}
