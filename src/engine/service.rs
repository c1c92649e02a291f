//! The engine behind an explorer. Each kind of request has a thread and one slot, and the newest
//! cancels the one before. It knows nothing of what is on the screen.

use std::sync::Arc;

use anyhow::{Context, Result};
use crossbeam_channel::Sender;

use super::keeper::Keeper;
use super::remembered::Remembered;
use super::request::{BACKGROUND_SLOTS, SLOTS};
use super::revisions::Revisions;
use super::serving::Serving;
use super::{Damaged, Engine, Reply, Request, Slot, Ticket, Workspace};
use crate::history::{Revision, Vantage};
use crate::index::{Indexer, Indexing, News};
use crate::platform::{self, Urgency};
use crate::search::{Cancel, parallel};

pub struct Service {
    /// One for each slot.
    workers: Vec<Worker>,
    indexer: Indexer,
}

struct Worker {
    jobs: Sender<Job>,
    /// It cancels the last job that was sent.
    latest: Cancel,
}

struct Job {
    ticket: Ticket,
    request: Request,
    vantage: Vantage,
    prefer: Option<String>,
    cancel: Cancel,
}

/// What the indexer's thread and the workers have in common.
pub(super) struct Shared {
    keeper: Keeper,
    pub revisions: Revisions,
    pub answers: Remembered,
    pub reply: Box<dyn Fn(Ticket, Reply) + Send + Sync>,
}

impl Service {
    /// Starts the indexer and the workers. `reply` is called from their threads.
    pub fn start(
        workspace: Workspace,
        refresh: bool,
        reply: impl Fn(Ticket, Reply) + Send + Sync + 'static,
    ) -> std::io::Result<Service> {
        let shared = Arc::new(Shared {
            keeper: Keeper::default(),
            revisions: Revisions::new(workspace.cache.clone()),
            answers: Remembered::default(),
            reply: Box::new(reply),
        });

        let indexing = Indexing {
            refresh,
            has_text: true,
        };
        let listener = shared.clone();
        let hear = move |news| listener.hear(news);
        let indexer = Indexer::start(workspace.checkout, workspace.cache, indexing, hear);

        let mut workers = Vec::new();
        for slot in 0..SLOTS {
            let urgency = if slot < BACKGROUND_SLOTS {
                Urgency::Background
            } else {
                Urgency::Awaited
            };
            workers.push(Worker::start(shared.clone(), indexer.clone(), urgency)?);
        }
        Ok(Service { workers, indexer })
    }

    /// Starts a request, and cancels the one that had its slot.
    pub fn submit(
        &mut self,
        ticket: Ticket,
        request: Request,
        vantage: Vantage,
        prefer: Option<String>,
    ) {
        self.indexer.note_use();

        let worker = &mut self.workers[request.slot() as usize];
        worker.latest.cancel();
        worker.latest = Cancel::default();

        let _ = worker.jobs.send(Job {
            ticket,
            request,
            vantage,
            prefer,
            cancel: worker.latest.clone(),
        });
    }

    pub fn cancel(&self, slot: Slot) {
        self.workers[slot as usize].latest.cancel();
    }
}

impl Worker {
    fn start(shared: Arc<Shared>, indexer: Indexer, urgency: Urgency) -> std::io::Result<Worker> {
        let (jobs, inbox) = crossbeam_channel::unbounded::<Job>();
        let work = move || {
            urgency.apply_to_thread();
            while let Ok(job) = platform::rest(&inbox) {
                if !job.cancel.is_cancelled() {
                    shared.run(job, &indexer);
                }
            }
        };

        let builder = std::thread::Builder::new().stack_size(parallel::STACK);
        builder.spawn(work)?;
        Ok(Worker {
            jobs,
            latest: Cancel::default(),
        })
    }
}

impl Shared {
    /// Takes in a new index, if there is one, and passes the news on.
    fn hear(&self, news: News) {
        // A commit changes no file, and yet changes what is uncommitted.
        let after_commit = || {
            let old = self.keeper.current()?.engine;
            old.past.has_head_moved().then(|| old.indexed())
        };
        let indexed = news.index.or_else(after_commit);
        let has_changed = indexed.is_some();
        if has_changed {
            self.revisions.forget(|revision| !revision.is_fixed());
        }

        self.keeper.renew(indexed, news.freshness);

        let reply = Reply::Index {
            has_changed,
            files: self.keeper.current().map_or(0, |current| current.files),
            build_files: news.build_files,
            freshness: news.freshness,
            warning: news.warning,
        };
        (self.reply)(Ticket::default(), reply);
    }

    fn run(&self, job: Job, indexer: &Indexer) {
        let Some(working) = self.keeper.wait_for(|_| true).map(|current| current.engine) else {
            return;
        };
        let serving = Serving {
            working: &working,
            vantage: &job.vantage,
            prefer: job.prefer.as_deref(),
            cancel: &job.cancel,
            ticket: job.ticket,
            shared: self,
        };

        let outcome = serving.serve(job.request);
        match working.checked(outcome).flatten() {
            Ok(()) => {}
            Err(error) if error.is::<Damaged>() => {
                indexer.repair();
                self.keeper.wait_for_repair();
                self.revisions.forget(|_| true);
                serving.reply(Reply::Repaired);
            }
            Err(error) => serving.reply(Reply::Failed(format!("{error:#}"))),
        }
    }

    /// A revision's engine, once its index covers all of it.
    pub fn whole_engine(&self, revision: &Revision, cancel: &Cancel) -> Result<Arc<Engine>> {
        let working = self
            .keeper
            .wait_for(|current| current.is_whole || cancel.is_cancelled());
        let working = working
            .filter(|_| !cancel.is_cancelled())
            .context("stopped")?
            .engine;
        if revision.is_working() {
            return Ok(working);
        }
        self.revisions.engine(&working, revision, cancel)
    }
}
