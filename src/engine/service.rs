//! The engine behind an explorer. Each kind of request has a thread and one slot, and the newest cancels the one before.

use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use bstr::BString;
use crossbeam_channel::Sender;

use super::{
    Batch, Blame, Damaged, Decoration, Document, Engine, Hover, Question, Summary, Workspace,
};
use crate::index::{Freshness, Indexer, News, Provenance, Warning};
use crate::navigate::Target;
use crate::platform;
use crate::search::query::Query;
use crate::search::symbols::{SymbolSearch, Symbols};
use crate::search::{Cancel, FileHits, Place, files, parallel};
use crate::source::{Sources, lock};

/// How many symbols or files a list gets.
const LISTED: usize = 500;
/// How often a long answer that finds nothing says how far it has come.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Tells the replies to one request from those to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(pub u64);

pub enum Request {
    Symbols {
        query: Query,
        hidden: Provenance,
    },
    Files(String),
    /// The lines of the list, or of a branch of a tree.
    Hits(Question),
    /// The lines that a jump can go to.
    Lookup(Question),
    /// The meanings of hits that came without them, and so many lines around each.
    Explain {
        files: Vec<FileHits>,
        context: u32,
    },
    Document(BString),
    Decorate(Document, Range<u32>),
    Hover(Place),
    Blame(Document),
    Expand(Place, usize),
    Companion(BString),
    /// The file that a pasted path means.
    Locate(Place),
}

pub enum Reply {
    Index {
        has_changed: bool,
        files: usize,
        freshness: Freshness,
        warning: Option<Warning>,
    },
    Symbols(Symbols),
    Files(Vec<BString>, usize),
    Hits(Batch),
    Done(Summary),
    /// Names near one that gave nothing.
    Nearest(Vec<String>),
    /// Each file's hits, and its lines around them by number.
    Explained(Vec<(FileHits, Vec<(u32, BString)>)>),
    Document(Document),
    Decoration(Decoration),
    Hover(Hover),
    Blame(Blame),
    /// The text, and whether there are more levels.
    Expansion(String, bool),
    Place(Place),
    Failed(String),
    /// The index was damaged and has been repaired. Whatever is unanswered must be asked again.
    Repaired,
}

/// A thread, and the request that it is running.
#[derive(Clone, Copy)]
pub enum Slot {
    Choices,
    Hits,
    Lookup,
    Explain,
    Document,
    Decorate,
    Hover,
    Blame,
}

const SLOTS: usize = Slot::Blame as usize + 1;

impl Request {
    fn slot(&self) -> Slot {
        match self {
            Request::Symbols { .. } | Request::Files(_) | Request::Locate(_) => Slot::Choices,
            Request::Hits(_) => Slot::Hits,
            Request::Lookup(_) | Request::Expand(..) | Request::Companion(_) => Slot::Lookup,
            Request::Explain { .. } => Slot::Explain,
            Request::Document(_) => Slot::Document,
            Request::Decorate(..) => Slot::Decorate,
            Request::Hover(_) => Slot::Hover,
            Request::Blame(_) => Slot::Blame,
        }
    }
}

struct Job {
    ticket: Ticket,
    request: Request,
    prefer: Option<String>,
    cancel: Cancel,
}

struct Shared {
    /// `None` until the cache has been opened, which takes a moment.
    engine: Mutex<Option<Arc<Engine>>>,
    opened: Condvar,
    reply: Box<dyn Fn(Ticket, Reply) + Send + Sync>,
}

pub struct Service {
    slots: Vec<(Sender<Job>, Cancel)>,
    indexer: Indexer,
}

impl Service {
    /// Starts the indexer and the workers. `reply` is called from their threads.
    pub fn start(
        workspace: Workspace,
        refresh: bool,
        reply: impl Fn(Ticket, Reply) + Send + Sync + 'static,
    ) -> std::io::Result<Service> {
        let shared = Arc::new(Shared {
            engine: Mutex::default(),
            opened: Condvar::new(),
            reply: Box::new(reply),
        });
        let (listener, sources) = (shared.clone(), Arc::<Sources>::default());
        let indexer = Indexer::start(workspace.checkout, workspace.cache, refresh, move |news| {
            listener.hear(news, &sources)
        });
        let start_worker = |_| {
            let (sender, jobs) = crossbeam_channel::unbounded::<Job>();
            let (shared, indexer) = (shared.clone(), indexer.clone());
            let work = move || {
                let jobs = std::iter::from_fn(|| platform::rest(&jobs).ok());
                jobs.filter(|job| !job.cancel.is_cancelled())
                    .for_each(|job| shared.run(job, &indexer))
            };
            std::thread::Builder::new()
                .stack_size(parallel::STACK)
                .spawn(work)
                .map(|_| (sender, Cancel::default()))
        };
        Ok(Service {
            slots: (0..SLOTS).map(start_worker).collect::<Result<_, _>>()?,
            indexer,
        })
    }

    pub fn submit(&mut self, ticket: Ticket, request: Request, prefer: Option<String>) {
        self.indexer.note_use();
        let (jobs, running) = &mut self.slots[request.slot() as usize];
        std::mem::take(running).cancel();
        let _ = jobs.send(Job {
            ticket,
            request,
            prefer,
            cancel: running.clone(),
        });
    }

    pub fn cancel(&self, slot: Slot) {
        self.slots[slot as usize].1.cancel();
    }
}

impl Shared {
    fn hear(
        &self,
        News {
            index,
            freshness,
            warning,
        }: News,
        sources: &Arc<Sources>,
    ) {
        let (has_changed, mut engine) = (index.is_some(), lock(&self.engine));
        if let Some((checkout, snapshot)) = index {
            *engine = Some(Arc::new(Engine::new(checkout, snapshot, sources.clone())));
            self.opened.notify_all();
        }
        let current = engine.clone();
        drop(engine);
        let files = current.map_or(0, |engine| engine.corpus.snapshot.files().count());
        (self.reply)(
            Ticket::default(),
            Reply::Index {
                has_changed,
                files,
                freshness,
                warning,
            },
        );
    }

    fn run(&self, job: Job, indexer: &Indexer) {
        let Some(engine) = self
            .opened
            .wait_while(lock(&self.engine), |engine| engine.is_none())
            .ok()
            .and_then(|engine| engine.clone())
        else {
            return;
        };
        let mut reply = |reply: Reply| {
            if !job.cancel.is_cancelled() {
                (self.reply)(job.ticket, reply);
            }
        };
        let result = engine.serve(job.request, job.prefer.as_deref(), &job.cancel, &mut reply);
        match engine.checked(result) {
            Err(error) | Ok(Err(error)) if error.is::<Damaged>() => {
                indexer.repair();
                let is_damaged = |engine: &mut Option<Arc<Engine>>| {
                    engine
                        .as_ref()
                        .is_none_or(|engine| engine.corpus.snapshot.is_damaged())
                };
                drop(self.opened.wait_while(lock(&self.engine), is_damaged));
                reply(Reply::Repaired);
            }
            Err(error) | Ok(Err(error)) => reply(Reply::Failed(format!("{error:#}"))),
            Ok(Ok(())) => {}
        }
    }
}

impl Engine {
    fn serve(
        &self,
        request: Request,
        prefer: Option<&str>,
        cancel: &Cancel,
        reply: &mut dyn FnMut(Reply),
    ) -> anyhow::Result<()> {
        match request {
            Request::Symbols { query, hidden } => {
                let mut is_empty = true;
                self.symbols(
                    &SymbolSearch {
                        query: &query,
                        limit: LISTED,
                        prefer,
                        hidden,
                    },
                    cancel,
                    &mut |symbols| {
                        is_empty = symbols.best.is_empty();
                        reply(Reply::Symbols(symbols));
                    },
                )?;
                if is_empty {
                    reply(Reply::Nearest(self.nearest_names(&query, cancel)));
                }
            }
            Request::Files(pattern) => {
                let (paths, total) = files::find(&self.corpus, &pattern, LISTED, cancel);
                reply(Reply::Files(paths, total));
            }
            Request::Hits(question) | Request::Lookup(question) => {
                self.serve_hits(&question, prefer, cancel, reply)?
            }
            Request::Explain { files, context } => reply(Reply::Explained(
                files
                    .into_iter()
                    .take_while(|_| !cancel.is_cancelled())
                    .map(|file| self.explained(file, context))
                    .collect(),
            )),
            Request::Document(path) => reply(Reply::Document(self.document(&path)?)),
            Request::Decorate(document, lines) => {
                self.decorate(&document, lines, cancel, &mut |decoration| {
                    reply(Reply::Decoration(decoration))
                })
            }
            Request::Hover(place) => self
                .hover(&place, prefer, cancel)
                .into_iter()
                .for_each(|hover| reply(Reply::Hover(hover))),
            Request::Blame(document) => reply(Reply::Blame(
                self.corpus
                    .checkout
                    .blame(document.path(), document.text())
                    .map_err(|why| anyhow::anyhow!("blame is off: {why}"))?,
            )),
            Request::Expand(place, levels) => {
                let (text, has_more) = self
                    .expand(&Target::Place(place), Some(levels))?
                    .ok_or_else(|| anyhow::anyhow!("no macro of this name is in force here"))?;
                reply(Reply::Expansion(text, has_more));
            }
            Request::Companion(path) => {
                let navigator = self.navigator(prefer, cancel);
                let path = navigator
                    .companion(&*navigator.read(&path)?)
                    .ok_or_else(|| {
                        anyhow::anyhow!("found no header or source file that goes with this one")
                    })?;
                reply(Reply::Place(Place {
                    path,
                    line: 1,
                    column: 1,
                }));
            }
            Request::Locate(place) => {
                let path = self
                    .file_meant(&place.path)
                    .ok_or_else(|| anyhow::anyhow!("no file here is called {}", place.path))?;
                reply(Reply::Place(Place { path, ..place }));
            }
        }
        Ok(())
    }

    fn serve_hits(
        &self,
        question: &Question,
        prefer: Option<&str>,
        cancel: &Cancel,
        reply: &mut dyn FnMut(Reply),
    ) -> anyhow::Result<()> {
        let (mut due, mut is_empty) = (Instant::now() + PROGRESS_INTERVAL, true);
        let summary = self.ask(question, &Query::default(), prefer, cancel, &mut |batch| {
            if !batch.files.is_empty() || Instant::now() > due {
                (due, is_empty) = (
                    Instant::now() + PROGRESS_INTERVAL,
                    is_empty && batch.files.is_empty(),
                );
                reply(Reply::Hits(batch));
            }
        })?;
        reply(Reply::Done(summary));
        if let (Question::Search { query, .. }, true) = (question, is_empty) {
            reply(Reply::Nearest(self.nearest_names(query, cancel)));
        }
        Ok(())
    }

    fn explained(&self, mut file: FileHits, context: u32) -> (FileHits, Vec<(u32, BString)>) {
        let Some(source) = self.corpus.source(&file.path) else {
            return (file, Vec::new());
        };
        file.hits.iter_mut().for_each(|hit| hit.explain(&source));
        let numbers = file
            .hits
            .iter()
            .filter(|_| context > 0)
            .flat_map(|hit| hit.line.saturating_sub(context)..=hit.line + context);
        let lines = numbers
            .filter_map(|number| Some((number, source.line(number)?.of(&source.text).into())))
            .collect();
        (file, lines)
    }
}
