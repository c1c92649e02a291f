//! The engine behind an explorer. Each kind of request has a thread and one slot, and the newest
//! cancels the one before. It knows nothing of what is on the screen.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use bstr::BString;
use crossbeam_channel::Sender;

use super::{
    Batch, Blame, Damaged, Decoration, Document, Engine, Hover, Lasting, Question, Summary,
    Workspace,
};
use crate::index::{Freshness, Indexer, News, Provenance, Warning};
use crate::platform;
use crate::relations::Relations;
use crate::resolve::{Expansion, Target};
use crate::search::query::Query;
use crate::search::symbols::{SymbolSearch, Symbols};
use crate::search::{Cancel, FileHits, Place, files, parallel};
use crate::source::lock;

/// How many symbols or files a list gets.
const LISTED: usize = 500;
/// How often a long answer that finds nothing says how far it has come.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Tells the replies to one request from those to another. The default is no request's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(pub u64);

pub enum Request {
    Symbols {
        query: Query,
        /// The text that the query was taken from.
        typed: String,
        hidden: Provenance,
    },
    /// The files whose paths fit a fuzzy pattern.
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
    /// The file at a path.
    Document(BString),
    Decorate {
        document: Document,
        lines: Range<u32>,
    },
    Hover(Place),
    Blame(Document),
    /// What the macro call at a place becomes after so many levels.
    Expand {
        place: Place,
        levels: usize,
    },
    /// A header's source file, or the reverse.
    Companion(BString),
    /// The file that a pasted path means.
    Locate(Place),
}

pub enum Reply {
    /// News from the indexer, which answers no request.
    Index {
        has_changed: bool,
        files: usize,
        build_files: Vec<BString>,
        freshness: Freshness,
        warning: Option<Warning>,
    },
    Symbols(Symbols),
    /// The best paths, and how many fit in all.
    Files {
        paths: Vec<BString>,
        total: usize,
    },
    Hits(Batch),
    /// There are no more hits.
    Done(Summary),
    /// Names near one that gave nothing.
    Nearest(Vec<String>),
    Explained(Vec<Explained>),
    Document(Document),
    Decoration(Decoration),
    Hover(Hover),
    Blame(Blame),
    Expansion(Expansion),
    Place(Place),
    Failed(String),
    /// The index was damaged and has been repaired. Whatever is unanswered must be asked again.
    Repaired,
}

/// A file's hits with their meanings.
pub struct Explained {
    pub file: FileHits,
    /// The lines around them, by number.
    pub context: BTreeMap<u32, BString>,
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
            Request::Lookup(_) | Request::Expand { .. } | Request::Companion(_) => Slot::Lookup,
            Request::Explain { .. } => Slot::Explain,
            Request::Document(_) => Slot::Document,
            Request::Decorate { .. } => Slot::Decorate,
            Request::Hover(_) => Slot::Hover,
            Request::Blame(_) => Slot::Blame,
        }
    }
}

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
    prefer: Option<String>,
    cancel: Cancel,
}

/// What the indexer's thread and the workers have in common.
struct Shared {
    /// `None` until the cache has been opened, which takes a moment.
    engine: Mutex<Option<Arc<Engine>>>,
    /// Signalled whenever there is a new engine.
    renewed: Condvar,
    reply: Box<dyn Fn(Ticket, Reply) + Send + Sync>,
}

/// One request while it is answered.
struct Answering<'a> {
    engine: &'a Engine,
    prefer: Option<&'a str>,
    cancel: &'a Cancel,
    ticket: Ticket,
    shared: &'a Shared,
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
            renewed: Condvar::new(),
            reply: Box::new(reply),
        });

        let lasting = Lasting::default();
        let listener = shared.clone();
        let indexer = Indexer::start(workspace.checkout, workspace.cache, refresh, move |news| {
            listener.hear(news, &lasting)
        });

        let mut workers = Vec::new();
        for _ in 0..SLOTS {
            workers.push(Worker::start(shared.clone(), indexer.clone())?);
        }
        Ok(Service { workers, indexer })
    }

    /// Starts a request, and cancels the one that had its slot.
    pub fn submit(&mut self, ticket: Ticket, request: Request, prefer: Option<String>) {
        self.indexer.note_use();

        let worker = &mut self.workers[request.slot() as usize];
        worker.latest.cancel();
        worker.latest = Cancel::default();

        let _ = worker.jobs.send(Job {
            ticket,
            request,
            prefer,
            cancel: worker.latest.clone(),
        });
    }

    pub fn cancel(&self, slot: Slot) {
        self.workers[slot as usize].latest.cancel();
    }
}

impl Worker {
    fn start(shared: Arc<Shared>, indexer: Indexer) -> std::io::Result<Worker> {
        let (jobs, inbox) = crossbeam_channel::unbounded::<Job>();
        let work = move || {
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
        let has_changed = news.index.is_some();
        if let Some(indexed) = news.index {
            let engine = Engine::new(indexed, lasting);
            *lock(&self.engine) = Some(Arc::new(engine));
            self.renewed.notify_all();
        }

        let engine = lock(&self.engine).clone();
        let reply = Reply::Index {
            has_changed,
            files: engine.map_or(0, |engine| engine.corpus.snapshot.files().count()),
            build_files: news.build_files,
            freshness: news.freshness,
            warning: news.warning,
        };
        (self.reply)(Ticket::default(), reply);
    }

    fn run(&self, job: Job, indexer: &Indexer) {
        let Some(engine) = self.wait_for_engine(|_| true) else {
            return;
        };
        let answering = Answering {
            engine: &engine,
            prefer: job.prefer.as_deref(),
            cancel: &job.cancel,
            ticket: job.ticket,
            shared: self,
        };

        let outcome = answering.serve(job.request);
        match engine.checked(outcome).flatten() {
            Ok(()) => {}
            Err(error) if error.is::<Damaged>() => {
                indexer.repair();
                self.wait_for_engine(|engine| !engine.corpus.snapshot.is_damaged());
                answering.reply(Reply::Repaired);
            }
            Err(error) => answering.reply(Reply::Failed(format!("{error:#}"))),
        }
    }

    /// Sleeps until there is an engine that will do.
    fn wait_for_engine(&self, will_do: fn(&Engine) -> bool) -> Option<Arc<Engine>> {
        let is_lacking = |engine: &mut Option<Arc<Engine>>| !engine.as_deref().is_some_and(will_do);
        let engine = self.renewed.wait_while(lock(&self.engine), is_lacking);
        engine.ok()?.clone()
    }
}

impl Answering<'_> {
    /// Nobody waits for the replies to a request that has been cancelled.
    fn reply(&self, reply: Reply) {
        if !self.cancel.is_cancelled() {
            (self.shared.reply)(self.ticket, reply);
        }
    }

    fn serve(&self, request: Request) -> Result<()> {
        match request {
            Request::Symbols {
                query,
                typed,
                hidden,
            } => self.symbols(&query, &typed, hidden)?,
            Request::Files(pattern) => self.files(&pattern),
            Request::Hits(question) | Request::Lookup(question) => self.hits(&question)?,
            Request::Explain { files, context } => self.explain(files, context),
            Request::Document(path) => self.reply(Reply::Document(self.engine.document(&path)?)),
            Request::Decorate { document, lines } => self.decorate(&document, lines),
            Request::Hover(place) => self.hover(&place),
            Request::Blame(document) => self.blame(&document)?,
            Request::Expand { place, levels } => self.expand(place, levels)?,
            Request::Companion(path) => self.companion(&path)?,
            Request::Locate(place) => self.locate(place)?,
        }
        Ok(())
    }

    fn symbols(&self, query: &Query, typed: &str, hidden: Provenance) -> Result<()> {
        let search = SymbolSearch {
            query,
            limit: LISTED,
            prefer: self.prefer,
            hidden,
        };

        let mut is_empty = true;
        self.engine
            .symbols(&search, self.cancel, &mut |mut symbols| {
                if symbols.is_complete {
                    self.engine
                        .put_meant_first(&mut symbols, &search, typed, self.cancel);
                }
                is_empty = symbols.best.is_empty();
                self.reply(Reply::Symbols(symbols));
            })?;

        if is_empty {
            self.nearest_names(query);
        }
        Ok(())
    }

    fn files(&self, pattern: &str) {
        let (paths, total) = files::find(&self.engine.corpus, pattern, LISTED, self.cancel);
        self.reply(Reply::Files { paths, total });
    }

    fn hits(&self, question: &Question) -> Result<()> {
        let mut is_empty = true;
        let mut last_reply = Instant::now();
        let mut take = |batch: Batch| {
            // A batch with no hits is only progress, and not worth a frame each time.
            let has_hits = !batch.files.is_empty();
            if has_hits || last_reply.elapsed() > PROGRESS_INTERVAL {
                is_empty &= !has_hits;
                last_reply = Instant::now();
                self.reply(Reply::Hits(batch));
            }
        };

        let engine = self.engine;
        let unfiltered = Query::default();
        let summary = engine.ask(question, &unfiltered, self.prefer, self.cancel, &mut take)?;
        self.reply(Reply::Done(summary));

        if is_empty && let Question::Search { query, .. } = question {
            self.nearest_names(query);
        }
        Ok(())
    }

    fn nearest_names(&self, query: &Query) {
        let names = self.engine.nearest_names(query, self.cancel);
        self.reply(Reply::Nearest(names));
    }

    fn explain(&self, files: Vec<FileHits>, context: u32) {
        let explained = files
            .into_iter()
            .take_while(|_| !self.cancel.is_cancelled())
            .map(|file| self.explain_file(file, context))
            .collect();
        self.reply(Reply::Explained(explained));
    }

    fn explain_file(&self, mut file: FileHits, lines_around: u32) -> Explained {
        let mut context = BTreeMap::new();
        let Some(source) = self.engine.corpus.source(&file.path) else {
            return Explained { file, context };
        };

        for hit in &mut file.hits {
            hit.explain(&source);
            if lines_around == 0 {
                continue;
            }
            for number in hit.line.saturating_sub(lines_around)..=hit.line + lines_around {
                if let Some(line) = source.line(number) {
                    context.insert(number, line.of(&source.text).into());
                }
            }
        }
        Explained { file, context }
    }

    fn decorate(&self, document: &Document, lines: Range<u32>) {
        let report = &mut |decoration| self.reply(Reply::Decoration(decoration));
        self.engine.decorate(document, lines, self.cancel, report);
    }

    fn hover(&self, place: &Place) {
        if let Some(hover) = self.engine.hover(place, self.prefer, self.cancel) {
            self.reply(Reply::Hover(hover));
        }
    }

    fn blame(&self, document: &Document) -> Result<()> {
        let checkout = &self.engine.corpus.checkout;
        let blame = checkout
            .blame(document.path(), document.text())
            .map_err(|why| anyhow!("blame is off: {why}"))?;
        self.reply(Reply::Blame(blame));
        Ok(())
    }

    fn expand(&self, place: Place, levels: usize) -> Result<()> {
        let call = Target::Place(place);
        let Some(expansion) = self.engine.expand(&call, Some(levels))? else {
            bail!("no macro of this name is in force here");
        };
        self.reply(Reply::Expansion(expansion));
        Ok(())
    }

    fn companion(&self, path: &[u8]) -> Result<()> {
        let resolver = self.engine.resolver(self.prefer, self.cancel);
        let source = resolver.read(path)?;
        let Some(path) = Relations::new(&resolver).companion(&source) else {
            bail!("found no header or source file that goes with this one");
        };

        self.reply(Reply::Place(Place {
            path,
            line: 1,
            column: 1,
        }));
        Ok(())
    }

    fn locate(&self, place: Place) -> Result<()> {
        let Some(path) = self.engine.file_meant(&place.path) else {
            bail!("no file here is called {}", place.path);
        };
        self.reply(Reply::Place(Place { path, ..place }));
        Ok(())
    }
}
