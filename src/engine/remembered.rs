//! An explorer's last slow answers. One is given again at once, until a file that it depends on
//! changes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use hashbrown::HashSet;

use super::{Batch, Engine, Question, Summary};
use crate::evidence::Gap;
use crate::index::{File, Inquiries};
use crate::search::query::Query;
use crate::search::{Cancel, Corpus, parallel};
use crate::source::lock;

/// A quicker answer is as good as kept.
const WORTH_KEEPING: Duration = Duration::from_millis(50);
const MOST_ANSWERS: usize = 8;
/// In all of them together.
const MOST_HITS: usize = 80_000;

#[derive(Default)]
pub struct Remembered(Mutex<VecDeque<Kept>>);

struct Kept {
    question: Question,
    prefer: Option<String>,
    /// The last that it is known to hold for.
    corpus: Arc<Corpus>,
    inquiries: Arc<Inquiries>,
    batches: Vec<Batch>,
    summary: Summary,
}

/// Any other question is quick, or rests on more than files.
fn is_about_symbols(question: &Question) -> bool {
    matches!(
        question,
        Question::Follow { .. } | Question::Page(_) | Question::Reach { .. } | Question::Unused(_)
    )
}

/// Whether two questions are the same one about symbols.
fn are_same(one: &Question, other: &Question) -> bool {
    use Question::{Follow, Page, Reach, Unused};

    match (one, other) {
        (
            Follow { relation, target },
            Follow {
                relation: same,
                target: of,
            },
        ) => relation == same && target == of,
        (Page(one), Page(other)) => one == other,
        (
            Reach { from, to },
            Reach {
                from: start,
                to: end,
            },
        ) => from == start && to == end,
        (Unused(one), Unused(other)) => one == other,
        _ => false,
    }
}

impl Kept {
    fn hits(&self) -> usize {
        let files = self.batches.iter().flat_map(|batch| &batch.files);
        files.map(|file| file.hits.len()).sum()
    }

    fn holds_for(&self, corpus: &Corpus) -> bool {
        let old = &self.corpus;
        Arc::ptr_eq(&old.checkout, &corpus.checkout)
            && Arc::ptr_eq(&old.configuration, &corpus.configuration)
            && self.inquiries.are_unmoved(&old.snapshot, &corpus.snapshot)
            && self.has_current_lines(corpus)
    }

    /// The index may not have heard of a change yet.
    fn has_current_lines(&self, corpus: &Corpus) -> bool {
        let files = self.batches.iter().flat_map(|batch| &batch.files);
        let paths: HashSet<&[u8]> = files.map(|file| file.path.as_slice()).collect();

        let shown: Vec<File> = corpus
            .snapshot
            .files()
            .filter(|file| paths.contains(&**file.path()))
            .collect();
        let are_current = parallel::map(&shown, &Cancel::default(), |&file| {
            corpus.is_as_indexed(file)
        });
        shown.len() == paths.len() && !are_current.contains(&false)
    }
}

impl Remembered {
    /// As [`Engine::ask`], with no filter, for someone who sees the hits as they come.
    pub fn ask(
        &self,
        engine: &Engine,
        question: &Question,
        prefer: Option<&str>,
        cancel: &Cancel,
        take: &mut dyn FnMut(Batch),
    ) -> Result<Summary> {
        let engine = &Engine {
            is_watched: true,
            ..engine.clone()
        };
        let can_keep =
            engine.corpus.is_kept_up && engine.revision.is_working() && is_about_symbols(question);
        if !can_keep {
            return engine.ask(question, &Query::default(), prefer, cancel, take);
        }

        let known = self.take_out(question, prefer);
        if let Some(mut kept) = known.filter(|kept| kept.holds_for(&engine.corpus)) {
            kept.batches.iter().cloned().for_each(take);
            kept.corpus = engine.corpus.clone();
            let summary = kept.summary.clone();
            self.keep(kept);
            return Ok(summary);
        }

        let started = Instant::now();
        let inquiries = Arc::<Inquiries>::default();
        let noting = engine.noting(&inquiries);
        let mut batches = Vec::new();
        let mut hits = 0;

        let summary = noting.ask(question, &Query::default(), prefer, cancel, &mut |batch| {
            for file in &batch.files {
                noting.corpus.snapshot.note_read(&file.path);
                hits += file.hits.len();
            }
            batches.extend((!batch.files.is_empty() && hits <= MOST_HITS).then(|| batch.clone()));
            take(batch);
        })?;

        // These may come out otherwise another time.
        let may_pass = |gap: &Gap| matches!(gap, Gap::GaveUp { .. } | Gap::UnreadFile { .. });
        if started.elapsed() > WORTH_KEEPING
            && hits <= MOST_HITS
            && !cancel.is_cancelled()
            && !summary.gaps.iter().any(may_pass)
        {
            self.keep(Kept {
                question: question.clone(),
                prefer: prefer.map(str::to_owned),
                corpus: engine.corpus.clone(),
                inquiries,
                batches,
                summary: summary.clone(),
            });
        }
        Ok(summary)
    }

    fn take_out(&self, question: &Question, prefer: Option<&str>) -> Option<Kept> {
        let mut all = lock(&self.0);
        let is_it =
            |kept: &Kept| are_same(&kept.question, question) && kept.prefer.as_deref() == prefer;
        let position = all.iter().position(is_it)?;
        all.remove(position)
    }

    fn keep(&self, kept: Kept) {
        let mut all = lock(&self.0);
        all.push_back(kept);
        while all.len() > MOST_ANSWERS || all.iter().map(Kept::hits).sum::<usize>() > MOST_HITS {
            all.pop_front();
        }
    }
}

impl Engine {
    /// The same, which says what its answers rest on.
    fn noting(&self, inquiries: &Arc<Inquiries>) -> Engine {
        let mut corpus = Corpus::clone(&self.corpus);
        corpus.snapshot.inquiries = Some(inquiries.clone());
        Engine {
            corpus: Arc::new(corpus),
            ..self.clone()
        }
    }
}
