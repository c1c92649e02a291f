//! Answers one of an explorer's requests, in the revision that it is about. It knows no thread.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::service::Shared;
use super::{
    Batch, Document, Engine, Explained, Question, Reply, Request, Summary, Ticket, Undetailed,
};
use crate::history::{ChangeName, Revision, Vantage};
use crate::index::Provenance;
use crate::map::Survey;
use crate::relations::Relations;
use crate::resolve::Target;
use crate::search::query::Query;
use crate::search::symbols::SymbolSearch;
use crate::search::{Cancel, FileHits, Place, files};
use crate::traces::Frame;

/// How many symbols or files a list gets.
const LISTED: usize = 500;
/// How often a long answer that finds nothing says how far it has come.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub struct Serving<'a> {
    /// The disk's engine.
    pub working: &'a Arc<Engine>,
    pub vantage: &'a Vantage,
    pub prefer: Option<&'a str>,
    pub cancel: &'a Cancel,
    pub ticket: Ticket,
    pub shared: &'a Shared,
}

impl Serving<'_> {
    /// Nobody waits for the replies to a request that has been cancelled.
    pub fn reply(&self, reply: Reply) {
        if !self.cancel.is_cancelled() {
            (self.shared.reply)(self.ticket, reply);
        }
    }

    /// The engine of the revision that the request is about. The disk's answers while it is indexed.
    fn engine(&self) -> Result<Arc<Engine>> {
        if self.vantage.revision.is_working() {
            return Ok(self.working.clone());
        }
        self.whole_engine()
    }

    fn whole_engine(&self) -> Result<Arc<Engine>> {
        self.shared
            .whole_engine(&self.vantage.revision, self.cancel)
    }

    pub fn serve(&self, request: Request) -> Result<()> {
        let Serving {
            working, vantage, ..
        } = self;
        let revision = &vantage.revision;

        match request {
            Request::Symbols {
                query,
                typed,
                hidden,
            } => self.symbols(&query, &typed, hidden)?,
            Request::Details(symbols) => self.details(symbols)?,
            Request::Files(pattern, folder) => self.files(&pattern, &folder)?,
            Request::Folders => self.reply(Reply::Folders(self.engine()?.folders().clone())),
            Request::Survey(area, thoroughness) => {
                let report =
                    &mut |survey: &Survey| self.reply(Reply::Survey(survey.clone().into()));
                self.engine()?
                    .survey(&area, thoroughness, self.prefer, self.cancel, report)?;
            }
            Request::Whereabouts(lines) => {
                self.reply(Reply::Whereabouts(working.whereabouts(&lines, self.cancel)))
            }
            Request::Uncommitted => self.reply(Reply::Uncommitted(
                working.past.uncommitted_work(self.cancel)?,
            )),
            Request::Hits(question) | Request::Lookup(question) => self.hits(&question)?,
            Request::Explain { files, context } => self.explain(files, context)?,
            Request::Document(side, path) => {
                self.reply(Reply::Document(working.document(vantage, side, &path)?))
            }
            Request::Prose(text) => self.reply(Reply::Document(working.prose(vantage, &text))),
            Request::Decorate { document, lines } => self.decorate(&document, lines),
            Request::Hover(place) => self.hover(&place)?,
            Request::Occurrences(document, side, place) => {
                let found = self.engine()?.occurrences(
                    &document,
                    side,
                    &place,
                    self.prefer,
                    self.cancel,
                )?;
                self.reply(Reply::Occurrences(found));
            }
            Request::Aside(request) => self.serve(*request)?,
            Request::Blame(document) => self.blame(&document)?,
            Request::Expand { place, levels } => self.expand(place, levels)?,
            Request::Companion(path) => self.companion(&path)?,
            Request::Locate(place) => self.locate(place)?,
            Request::Change(name) => self.change(&name)?,
            Request::History(target) => self.history(&target)?,
            Request::Trace(frames) => self.trace(&frames)?,
            Request::Revision(name) => self.revision(&name)?,
            Request::CommitOf(place, known) => {
                let blamed = working.past.blamed_line(revision, &place, known)?;
                self.reply(Reply::Commit(blamed));
            }
            Request::Before(place, known) => {
                let (earlier, place) = working.past.line_before(revision, &place, known)?;
                self.reply(Reply::Earlier(earlier, place));
            }
            Request::Links(places, templates) => self.reply(Reply::Links(working.past.links(
                revision,
                &places,
                &templates,
                self.cancel,
            ))),
            Request::Link(place, templates) => self.reply(Reply::Link(
                working.past.link(revision, &place, &templates)?,
            )),
        }
        Ok(())
    }

    fn change(&self, name: &ChangeName) -> Result<()> {
        let past = &self.working.past;

        // From here on, a commit renews the engine, and so has the list asked for again.
        past.head();
        let change = past.change(name, &self.vantage.revision)?;
        let vantage = change.vantage.clone();
        self.reply(Reply::Change(change));

        let gaps = past.parts(&vantage, self.cancel, &mut |parts, progress| {
            self.reply(Reply::Parts(parts, progress))
        })?;
        self.reply(Reply::Done(Summary {
            gaps,
            ..Summary::default()
        }));
        Ok(())
    }

    fn history(&self, target: &Target) -> Result<()> {
        let take = &mut |step| self.reply(Reply::Step(Box::new(step)));
        self.reply(Reply::Done(self.whole_engine()?.history(
            target,
            self.prefer,
            self.cancel,
            take,
        )?));
        Ok(())
    }

    fn trace(&self, frames: &[Frame]) -> Result<()> {
        let take = &mut |located| self.reply(Reply::Frame(Box::new(located)));
        self.reply(Reply::Done(self.whole_engine()?.locate(
            frames,
            self.prefer,
            self.cancel,
            take,
        )?));
        Ok(())
    }

    fn revision(&self, name: &str) -> Result<()> {
        let past = &self.working.past;
        let revision = past.revision(name)?;
        let commit = match &revision {
            Revision::Commit(id) => Some(past.commit(id)?),
            _ => None,
        };
        self.reply(Reply::Revision(revision, commit));
        Ok(())
    }

    fn symbols(&self, query: &Query, typed: &str, hidden: Provenance) -> Result<()> {
        let search = SymbolSearch {
            query,
            limit: LISTED,
            prefer: self.prefer,
            hidden,
        };

        let engine = self.engine()?;
        let mut is_empty = true;
        let gaps = engine.symbols(&search, self.cancel, &mut |mut symbols| {
            if symbols.is_complete {
                engine.put_meant_first(&mut symbols, &search, typed, self.cancel);
            }
            is_empty = symbols.best.is_empty();
            self.reply(Reply::Symbols(symbols));
        })?;

        self.reply(Reply::Done(Summary {
            gaps,
            ..Summary::default()
        }));
        if is_empty {
            self.nearest_names(&engine, query);
        }
        Ok(())
    }

    fn details(&self, symbols: Vec<Undetailed>) -> Result<()> {
        let engine = self.engine()?;
        let wanted = symbols
            .into_iter()
            .take_while(|_| !self.cancel.is_cancelled());
        let details = wanted.map(
            |Undetailed {
                 symbol,
                 is_overloaded,
             }| {
                let detail = engine.detail(&symbol, is_overloaded);
                (symbol, detail)
            },
        );
        self.reply(Reply::Details(details.collect()));
        Ok(())
    }

    fn files(&self, pattern: &str, folder: &[u8]) -> Result<()> {
        let (paths, total) =
            files::find(&self.engine()?.corpus, pattern, folder, LISTED, self.cancel);
        self.reply(Reply::Files { paths, total });
        Ok(())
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

        let engine = self.engine()?;
        let summary =
            self.shared
                .answers
                .ask(&engine, question, self.prefer, self.cancel, &mut take)?;
        self.reply(Reply::Done(summary));

        if is_empty && let Question::Search { query, .. } = question {
            self.nearest_names(&engine, query);
        }
        Ok(())
    }

    fn nearest_names(&self, engine: &Engine, query: &Query) {
        let names = engine.nearest_names(query, self.cancel);
        self.reply(Reply::Nearest(names));
    }

    fn explain(&self, files: Vec<FileHits>, context: u32) -> Result<()> {
        let engine = self.engine()?;
        let explained = files
            .into_iter()
            .take_while(|_| !self.cancel.is_cancelled())
            .map(|file| engine.explain(file, context))
            .collect();
        self.reply(Reply::Explained(explained));
        Ok(())
    }

    fn decorate(&self, document: &Document, lines: Range<u32>) {
        // Going through a history must not index each of its commits.
        let revision = &document.vantage.revision;
        let own = if revision.is_working() {
            Some(self.working.clone())
        } else {
            self.shared.revisions.at_hand(revision)
        };

        let report = &mut |decoration| self.reply(Reply::Decoration(decoration));
        self.working
            .decorate(own.as_deref(), document, lines, self.cancel, report);
    }

    fn hover(&self, place: &Place) -> Result<()> {
        if let Some(hover) = self.engine()?.hover(place, self.prefer, self.cancel) {
            self.reply(Reply::Hover(hover));
        }
        Ok(())
    }

    fn blame(&self, document: &Document) -> Result<()> {
        let blame = self
            .working
            .blame(document)
            .map_err(|why| anyhow!("blame is off: {why}"))?;
        self.reply(Reply::Blame(blame));
        Ok(())
    }

    fn expand(&self, place: Place, levels: usize) -> Result<()> {
        let call = Target::Place(place);
        let Some(expansion) = self.engine()?.expand(&call, Some(levels))? else {
            bail!("no macro of this name is in force here");
        };
        self.reply(Reply::Expansion(expansion));
        Ok(())
    }

    fn companion(&self, path: &[u8]) -> Result<()> {
        let engine = self.engine()?;
        let resolver = engine.resolver(self.prefer, self.cancel);
        let source = resolver.read(path)?;
        let Some(path) = Relations::new(&resolver).companion(&source) else {
            bail!("found no header or source file that goes with this one");
        };

        self.reply(Reply::Place(Place::start_of(&path)));
        Ok(())
    }

    fn locate(&self, place: Place) -> Result<()> {
        let Some(path) = self.engine()?.file_meant(&place.path) else {
            bail!("no file here is called {}", place.path);
        };
        self.reply(Reply::Place(Place { path, ..place }));
        Ok(())
    }
}

impl Engine {
    fn explain(&self, mut file: FileHits, lines_around: u32) -> Explained {
        let mut context = BTreeMap::new();
        let Some(source) = self.corpus.source(&file.path) else {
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
}
