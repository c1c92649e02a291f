//! Brings a snapshot up to date: compares it with a listing, and indexes what differs on every core.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::builder::Builder;
use super::cache::{Cache, Writer};
use super::segment::{Bytes, MOST_FILES, Section, Segment};
use super::snapshot::{Part, RowId, Snapshot};
use crate::checkout::{Checkout, Listed, Reach, file_name};
use crate::lang::Language;
use crate::platform;

/// A file costs about as much to open as this many bytes do to read.
const FILE_COST: u64 = 2048;
/// The range of a segment's weight, which is the bytes of its files plus their [`FILE_COST`].
const LIGHTEST: u64 = 1 << 20;
const HEAVIEST: u64 = 48 << 20;
/// How many segments of about one weight may pile up before they are merged.
const PILE: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

pub struct Updated {
    pub snapshot: Snapshot,
    pub has_changed: bool,
    /// Why the cache could not be written.
    pub unsaved: Option<std::io::Error>,
}

struct Job {
    file: Listed,
    replaces: Option<RowId>,
}

impl Job {
    fn weight(&self) -> u64 {
        FILE_COST
            + if self.file.skip.is_some() {
                0
            } else {
                self.file.size
            }
    }
}

/// `listed` is what lies within `reach` now. `report` sees each snapshot on the way, so answers can come early.
/// `was_whole` says that the cache holds `old` as a whole snapshot, so that there may be nothing to write.
pub fn update(
    checkout: &Checkout,
    cache: &Cache,
    (old, was_whole): (&Snapshot, bool),
    (reach, listed): (&Reach, Vec<Listed>),
    report: &mut dyn FnMut(&Snapshot, Progress),
) -> Updated {
    let mut snapshot = old.clone();
    let (jobs, gone) = compare(&mut snapshot, reach, listed);
    if jobs.is_empty() && gone.is_empty() && snapshot.parts.len() == old.parts.len() && was_whole {
        return Updated {
            snapshot,
            has_changed: false,
            unsaved: None,
        };
    }
    gone.into_iter().for_each(|file| snapshot.bury(file));
    let (writer, unsaved) = cache
        .writer()
        .map_or_else(|error| (None, Some(error)), |writer| (writer, None));
    let mut run = Run {
        checkout,
        cache,
        writer,
        snapshot,
        unsaved,
    };
    run.index(jobs, report);
    // Merging reads the files again, which is quick, and keeps one way of making a segment.
    let stale = worth_merging(&run.snapshot);
    let relisted = |id: RowId| Job {
        file: run.snapshot.file(id).listed(),
        replaces: Some(id),
    };
    let jobs = run
        .snapshot
        .all_files()
        .filter(|file| stale.contains(&file.id.part()))
        .map(|file| relisted(file.id))
        .collect();
    run.index(jobs, &mut |_, _| {});
    run.snapshot
        .parts
        .retain(|part| part.live_rows().next().is_some());
    run.commit(true);
    if let Some(writer) = run.writer.as_ref().filter(|_| run.unsaved.is_none()) {
        writer.tidy(&run.snapshot);
    }
    Updated {
        snapshot: run.snapshot,
        has_changed: true,
        unsaved: run.unsaved,
    }
}

/// The files to index and those that have gone. Damaged segments are dropped, so that their files count as new.
fn compare(snapshot: &mut Snapshot, reach: &Reach, listed: Vec<Listed>) -> (Vec<Job>, Vec<RowId>) {
    snapshot.parts.retain(|part| {
        (0..part.segment.files()).for_each(|row| _ = part.segment.of_file(Section::Paths, row));
        !part.segment.is_damaged()
    });
    let mut known: HashMap<&[u8], RowId> = HashMap::with_capacity(listed.len());
    known.extend(
        snapshot
            .all_files()
            .map(|file| (&**file.path(), file.id))
            .filter(|(path, _)| reach.covers(path)),
    );
    let job = |file: Listed| {
        let replaces = known.remove(&file.path[..]);
        replaces
            .is_none_or(|id| !snapshot.file(id).stamp().matches(file.stamp))
            .then_some(Job { file, replaces })
    };
    let jobs = listed.into_iter().filter_map(job).collect();
    (jobs, known.into_values().collect())
}

/// The segments that are a fifth dead, and piles of light ones.
fn worth_merging(snapshot: &Snapshot) -> Vec<usize> {
    let (mut stale, mut piles) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (index, part) in snapshot.parts.iter().enumerate() {
        let weight = |row: usize| FILE_COST + u64::from(part.segment.row(row).size);
        let (live, whole): (u64, u64) = (
            part.live_rows().map(weight).sum(),
            (0..part.segment.files()).map(weight).sum(),
        );
        match live {
            0 => {}
            _ if live * 5 < whole * 4 => stale.push(index),
            _ if live < LIGHTEST / 4 => piles[0].push(index),
            _ if live < 2 * LIGHTEST => piles[1].push(index),
            _ => {}
        }
    }
    stale.extend(piles.into_iter().filter(|pile| pile.len() > PILE).flatten());
    stale
}

/// Cuts jobs into segments' worths: enough to keep every core busy and to give answers early, and no more.
fn batches(jobs: &[Job], threads: usize) -> Vec<&[Job]> {
    let mut left: u64 = jobs.iter().map(Job::weight).sum();
    let usual = (left / 20).clamp(
        (left / threads as u64 + 1).clamp(LIGHTEST, 8 * LIGHTEST),
        HEAVIEST,
    );
    let (mut batches, mut rest) = (Vec::new(), jobs);
    while !rest.is_empty() {
        // The last ones are lighter, so that the cores finish together.
        let limit = usual.min((left / threads as u64).max(3 * LIGHTEST));
        let mut weight = 0;
        let count = rest
            .iter()
            .take(MOST_FILES)
            .take_while(|job| {
                weight < limit && {
                    weight += job.weight();
                    true
                }
            })
            .count();
        batches.extend(rest.split_off(..count));
        left -= weight;
    }
    batches
}

struct Run<'a> {
    checkout: &'a Checkout,
    cache: &'a Cache,
    writer: Option<Writer<'a>>,
    snapshot: Snapshot,
    unsaved: Option<std::io::Error>,
}

impl Run<'_> {
    fn index(&mut self, mut jobs: Vec<Job>, report: &mut dyn FnMut(&Snapshot, Progress)) {
        // What people look for first is read first.
        jobs.sort_unstable_by(|a, b| a.file.path.cmp(&b.file.path));
        jobs.sort_by_cached_key(|job| !Language::of(file_name(&job.file.path), b"").is_c_family());
        let threads = platform::thread_count();
        let (batches, next, checkout) =
            (batches(&jobs, threads), AtomicUsize::new(0), self.checkout);
        let mut progress = Progress {
            done: 0,
            total: jobs.len(),
        };
        let (sender, finished) = crossbeam_channel::bounded(threads);
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.min(batches.len())) {
                let (batches, next) = (&batches, &next);
                scope.spawn(move || {
                    platform::lower_thread_priority();
                    let mut builder = Builder::default();
                    while let Some(&batch) = batches.get(next.fetch_add(1, Relaxed)) {
                        batch
                            .iter()
                            .for_each(|job| builder.add(checkout, &job.file));
                        let _ = sender.send((batch, builder.finish()));
                    }
                });
            }
            for (batch, bytes) in finished.iter().take(batches.len()) {
                batch
                    .iter()
                    .filter_map(|job| job.replaces)
                    .for_each(|file| self.snapshot.bury(file));
                self.snapshot.parts.extend(
                    Segment::open(Bytes::Owned(bytes)).map(|segment| Part::new(Arc::new(segment))),
                );
                progress.done += batch.len();
                if progress.done < progress.total {
                    self.commit(false);
                }
                report(&self.snapshot, progress);
            }
        });
    }

    fn commit(&mut self, is_whole: bool) {
        // If the cache has been cleared, lock and all, whoever takes the new lock writes it.
        for _ in 0..2 {
            let Some(writer) = self.writer.as_ref().filter(|_| self.unsaved.is_none()) else {
                return;
            };
            match writer.commit(self.checkout, &mut self.snapshot, is_whole) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                    self.writer = self.cache.writer().ok().flatten()
                }
                result => return self.unsaved = result.err(),
            }
        }
    }
}
