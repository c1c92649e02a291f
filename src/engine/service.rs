//! The engine behind an explorer. Each kind of request has a thread and one slot, and the newest
//! cancels the one before. It knows nothing of what is on the screen.

use std::sync::{Arc, Condvar, Mutex};

use anyhow::{Context, Result};
use crossbeam_channel::Sender;

use super::remembered::Remembered;
use super::request::{BACKGROUND_SLOTS, SLOTS};
use super::revisions::Revisions;
use super::serving::Serving;
use super::{Damaged, Engine, Lasting, Reply, Request, Slot, Ticket, Workspace};
use crate::history::{Revision, Vantage};
use crate::index::{Freshness, Indexed, Indexer, News};
use crate::platform::{self, Urgency};
use crate::search::{Cancel, parallel};
use crate::source::lock;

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
    current: Mutex<Current>,
    /// Signalled whenever that changes.
    renewed: Condvar,
    pub revisions: Revisions,
    pub answers: Remembered,
    pub reply: Box<dyn Fn(Ticket, Reply) + Send + Sync>,
}

#[derive(Default)]
struct Current {
    /// The disk's. `None` until the cache has been opened, which takes a moment.
    engine: Option<Arc<Engine>>,
    /// Its index covers the checkout.
    is_whole: bool,
}

impl Service {
    /// Starts the indexer and the workers. `reply` is called from their threads.
    pub fn start(
        workspace: Workspace,
        refresh: bool,
        reply: impl Fn(Ticket, Reply) + Send + Sync + 'static,
    ) -> std::io::Result<Service> {
        let shared = Arc::new(Shared {
            current: Mutex::default(),
            revisions: Revisions::new(workspace.cache.clone()),
            answers: Remembered::default(),
            renewed: Condvar::new(),
            reply: Box::new(reply),
        });

        let lasting = Lasting::default();
        let listener = shared.clone();
        let indexer = Indexer::start(workspace.checkout, workspace.cache, refresh, move |news| {
            listener.hear(news, &lasting)
        });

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
    fn hear(&self, news: News, lasting: &Lasting) {
        let old = lock(&self.current).engine.clone();

        // A commit changes no file, and yet changes what is uncommitted.
        let after_commit = || {
            old.as_ref()
                .filter(|old| old.past.has_head_moved())
                .map(|old| old.indexed())
        };
        let indexed = news.index.or_else(after_commit);
        let has_changed = indexed.is_some();
        if has_changed {
            self.revisions.forget(|revision| !revision.is_fixed());
        }

        let engine = indexed
            .map(|indexed| Arc::new(Engine::new(indexed, lasting)))
            .or(old);
        let files = engine
            .as_ref()
            .map_or(0, |engine| engine.corpus.snapshot.files().count());
        let mut current = lock(&self.current);
        current.engine = engine;
        current.is_whole |= news.freshness == Freshness::Fresh
            || news.freshness == Freshness::Checking && files > 0;
        drop(current);
        self.renewed.notify_all();

        let reply = Reply::Index {
            has_changed,
            files,
            build_files: news.build_files,
            freshness: news.freshness,
            warning: news.warning,
        };
        (self.reply)(Ticket::default(), reply);
    }

    fn run(&self, job: Job, indexer: &Indexer) {
        let Some(working) = self.wait_for_engine(|_| true) else {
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
                self.wait_for_engine(|current| {
                    current
                        .engine
                        .iter()
                        .all(|engine| !engine.corpus.snapshot.is_damaged())
                });
                self.revisions.forget(|_| true);
                serving.reply(Reply::Repaired);
            }
            Err(error) => serving.reply(Reply::Failed(format!("{error:#}"))),
        }
    }

    /// A revision's engine, once its index covers all of it.
    pub fn whole_engine(&self, revision: &Revision, cancel: &Cancel) -> Result<Arc<Engine>> {
        let working = self.wait_for_engine(|current| current.is_whole || cancel.is_cancelled());
        let working = working
            .filter(|_| !cancel.is_cancelled())
            .context("stopped")?;
        if revision.is_working() {
            return Ok(working);
        }
        self.revisions.engine(&working, revision, cancel)
    }

    /// Sleeps until there is an engine that will do.
    fn wait_for_engine(&self, will_do: impl Fn(&Current) -> bool) -> Option<Arc<Engine>> {
        let is_lacking = |current: &mut Current| current.engine.is_none() || !will_do(current);
        self.renewed
            .wait_while(lock(&self.current), is_lacking)
            .ok()?
            .engine
            .clone()
    }
}

impl Engine {
    fn indexed(&self) -> Indexed {
        Indexed {
            checkout: self.corpus.checkout.clone(),
            configuration: self.corpus.configuration.clone(),
            snapshot: self.corpus.snapshot.clone(),
            is_kept_up: self.corpus.is_kept_up,
        }
    }
}
