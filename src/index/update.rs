//! Brings a snapshot up to date with a listing: indexes what differs on every core, and stores the
//! result. It neither walks nor watches the disk.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::builder::Builder;
use super::cache::{Cache, Coverage, Stored, Writer};
use super::plan::{self, Difference, Job};
use super::segment::{Bytes, Segment};
use super::snapshot::{Part, Snapshot};
use crate::checkout::{Checkout, Listed, Reach};
use crate::lang::Depth;
use crate::platform::{self, Urgency};

/// A commit is tried again if it finds that the cache has been cleared under it.
const COMMIT_TRIES: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

pub struct Updated {
    pub snapshot: Snapshot,
    pub has_changed: bool,
    /// Why the cache could not be written.
    pub unsaved: Option<io::Error>,
}

/// `listed` is what lies within `reach` now. `report` sees each snapshot on the way, so answers can
/// come early. With no cache, the result is only in memory.
pub fn update(
    checkout: &Checkout,
    cache: Option<&Cache>,
    old: &Stored,
    reach: &Reach,
    listed: Vec<Listed>,
    urgency: Urgency,
    report: &mut dyn FnMut(&Snapshot, Progress),
) -> Updated {
    // The files of a damaged segment count as new.
    let mut snapshot = old.snapshot.clone();
    snapshot.drop_damaged_parts();
    let is_intact = snapshot.parts.len() == old.snapshot.parts.len();

    let difference = Difference::between(&snapshot, reach, listed, |path| checkout.can_open(path));
    if difference.is_empty() && is_intact && old.is_whole {
        return Updated {
            snapshot,
            has_changed: false,
            unsaved: None,
        };
    }

    for file in difference.gone {
        snapshot.bury(file);
    }
    let mut run = Run::start(checkout, cache, snapshot, urgency);
    run.index_new(difference.jobs, report);
    run.merge();
    run.finish()
}

/// An update that has something to do.
struct Run<'a> {
    checkout: &'a Checkout,
    cache: Option<&'a Cache>,
    /// `None` if another process is writing, or once writing has failed.
    writer: Option<Writer<'a>>,
    snapshot: Snapshot,
    urgency: Urgency,
    unsaved: Option<io::Error>,
}

impl<'a> Run<'a> {
    fn start(
        checkout: &'a Checkout,
        cache: Option<&'a Cache>,
        snapshot: Snapshot,
        urgency: Urgency,
    ) -> Run<'a> {
        let mut run = Run {
            checkout,
            cache,
            writer: None,
            snapshot,
            urgency,
            unsaved: None,
        };
        match cache.map_or(Ok(None), Cache::writer) {
            Ok(writer) => run.writer = writer,
            Err(error) => run.unsaved = Some(error),
        }
        run
    }

    /// Someone who is watching gets the words of the files that are slow to read before their outlines.
    fn index_new(&mut self, mut jobs: Vec<Job>, report: &mut dyn FnMut(&Snapshot, Progress)) {
        let mut progress = Progress {
            done: 0,
            total: jobs.len(),
        };
        let mut slow = match self.urgency {
            Urgency::Background => plan::take_slow(&mut jobs),
            _ => Vec::new(),
        };
        self.index(&mut jobs, Depth::Symbols, &mut progress, report);

        if !slow.is_empty() {
            self.index(&mut slow, Depth::Words, &mut progress, report);
            plan::replace_again(&mut slow, &self.snapshot);
            self.index(&mut slow, Depth::Symbols, &mut progress, report);
        }
    }

    fn merge(&mut self) {
        let mut jobs = plan::merges(&self.snapshot);
        let mut progress = Progress {
            done: 0,
            total: jobs.len(),
        };
        self.index(&mut jobs, Depth::Symbols, &mut progress, &mut |_, _| {});
    }

    fn index(
        &mut self,
        jobs: &mut [Job],
        depth: Depth,
        progress: &mut Progress,
        report: &mut dyn FnMut(&Snapshot, Progress),
    ) {
        plan::sort_by_urgency(jobs);

        build_segments(self.checkout, jobs, depth, self.urgency, |batch, bytes| {
            self.add_segment(batch, bytes);
            if depth != Depth::Words {
                progress.done += batch.len();

                // What is done so far outlives an interruption. The last is left for `finish`.
                if progress.done < progress.total {
                    self.commit(Coverage::Partial);
                }
            }
            report(&self.snapshot, *progress);
        });
    }

    fn add_segment(&mut self, batch: &[Job], bytes: Vec<u8>) {
        for replaced in batch.iter().filter_map(|job| job.replaces) {
            self.snapshot.bury(replaced);
        }
        if let Some(segment) = Segment::open(Bytes::Owned(bytes)) {
            self.snapshot.parts.push(Part::new(Arc::new(segment)));
        }
    }

    fn finish(mut self) -> Updated {
        self.snapshot.drop_dead_parts();
        self.commit(Coverage::Whole);
        if let Some(writer) = &self.writer {
            writer.tidy(&self.snapshot);
        }

        Updated {
            snapshot: self.snapshot,
            has_changed: true,
            unsaved: self.unsaved,
        }
    }

    fn commit(&mut self, coverage: Coverage) {
        for _ in 0..COMMIT_TRIES {
            let Some(writer) = &self.writer else {
                return;
            };
            let Err(error) = writer.commit(self.checkout, &mut self.snapshot, coverage) else {
                return;
            };

            if error.kind() == io::ErrorKind::NotFound {
                // The cache has been cleared, lock and all. Whoever takes the new lock writes it.
                self.writer = self.cache.and_then(|cache| cache.writer().ok()?);
            } else {
                self.writer = None;
                self.unsaved = Some(error);
            }
        }
    }
}

/// Makes segments of the jobs on other threads, and gives each to `take`, on this one, as soon as
/// it is ready.
fn build_segments(
    checkout: &Checkout,
    jobs: &[Job],
    depth: Depth,
    urgency: Urgency,
    mut take: impl FnMut(&[Job], Vec<u8>),
) {
    let threads = platform::thread_count();
    let batches = plan::batches(jobs, threads);
    let next = AtomicUsize::new(0);
    let claim = || batches.get(next.fetch_add(1, Relaxed)).copied();

    let (sender, finished) = crossbeam_channel::bounded(threads);
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(batches.len())) {
            scope.spawn(move || {
                urgency.apply_to_thread();
                let mut builder = Builder::default();
                while let Some(batch) = claim() {
                    for job in batch {
                        builder.add(checkout, &job.file, depth);
                    }
                    let _ = sender.send((batch, builder.finish()));
                }
            });
        }

        for (batch, bytes) in finished.iter().take(batches.len()) {
            take(batch, bytes);
        }
    });
}
