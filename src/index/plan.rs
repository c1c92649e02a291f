//! What an update has to index, and how that is cut into segments. It reads no file and writes
//! nothing.

use hashbrown::HashMap;

use super::segment::MOST_FILES;
use super::snapshot::{Part, RowId, Snapshot};
use crate::checkout::{Listed, Reach, Skip, file_name};
use crate::lang::Language;

/// A file costs about as much to open as this many bytes do to read. Its weight is the sum.
const FILE_COST: u64 = 2048;

/// The range of a new segment's weight, where there is enough to fill one.
const LIGHTEST: u64 = 1 << 20;
const HEAVIEST: u64 = 48 << 20;
/// A large update is cut into about so many segments, so that answers come early.
const STAGES: u64 = 20;
/// A smaller one has a segment for each thread, but none heavier than this.
const HEAVIEST_SHARE: u64 = 8 * LIGHTEST;
/// The last segments of an update get lighter, but no lighter than this.
const LIGHTEST_TAIL: u64 = 3 * LIGHTEST;

/// Files of this weight take a grammar about a fifth of a second.
const SLOW_TO_OUTLINE: u64 = 8 * LIGHTEST;

/// A segment is made again once less than this much of its weight is live, in percent.
const LEAST_LIVE: u64 = 80;
/// Segments below these weights form two piles, so that a saved file is merged only with its like.
const TINY: u64 = LIGHTEST / 4;
const SMALL: u64 = 2 * LIGHTEST;
/// How many segments a pile may have before they are merged.
const PILE: usize = 6;

/// A file to index.
pub struct Job {
    pub file: Listed,
    pub replaces: Option<RowId>,
}

impl Job {
    fn weight(&self) -> u64 {
        match self.file.skip {
            Some(_) => FILE_COST,
            None => FILE_COST + self.file.size,
        }
    }
}

/// How the disk differs from a snapshot.
pub struct Difference {
    /// The files that are new or have changed.
    pub jobs: Vec<Job>,
    pub gone: Vec<RowId>,
}

impl Difference {
    /// `listed` is what lies within `reach` now.
    pub fn between(
        snapshot: &Snapshot,
        reach: &Reach,
        listed: Vec<Listed>,
        can_open: impl Fn(&[u8]) -> bool,
    ) -> Difference {
        let mut unseen: HashMap<&[u8], RowId> = HashMap::with_capacity(listed.len());
        for file in snapshot.all_files() {
            let path = file.path();
            if reach.covers(path) {
                unseen.insert(path, file.id);
            }
        }

        let mut jobs = Vec::new();
        for file in listed {
            let replaces = unseen.remove(file.path.as_slice());
            let is_as_indexed = replaces.is_some_and(|id| {
                let indexed = snapshot.file(id);
                // Joining a group gives access to a file, and leaves its stamp as it was.
                let has_gained_access =
                    indexed.was_skipped_as(Skip::Unreadable) && can_open(&file.path);
                indexed.stamp().matches(file.stamp) && !has_gained_access
            });
            if !is_as_indexed {
                jobs.push(Job { file, replaces });
            }
        }

        let gone = unseen.into_values().collect();
        Difference { jobs, gone }
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty() && self.gone.is_empty()
    }
}

/// The files of the segments that are worth merging. To merge them is to read them again, which is
/// quick, and keeps one way of making a segment.
pub fn merges(snapshot: &Snapshot) -> Vec<Job> {
    let parts = parts_worth_merging(snapshot);
    snapshot
        .file_ids()
        .filter(|id| parts.contains(&id.part()))
        .map(|id| Job {
            file: snapshot.file(id).listed(),
            replaces: Some(id),
        })
        .collect()
}

/// The segments that are a fifth dead, and piles of light ones.
fn parts_worth_merging(snapshot: &Snapshot) -> Vec<usize> {
    let mut stale = Vec::new();
    let mut tiny = Vec::new();
    let mut small = Vec::new();
    for (index, part) in snapshot.parts.iter().enumerate() {
        let live = weight_of(part, part.live_rows());
        let whole = weight_of(part, 0..part.segment.files());
        if live == 0 {
            continue;
        }

        if 100 * live < LEAST_LIVE * whole {
            stale.push(index);
        } else if live < TINY {
            tiny.push(index);
        } else if live < SMALL {
            small.push(index);
        }
    }

    for pile in [tiny, small] {
        if pile.len() > PILE {
            stale.extend(pile);
        }
    }
    stale
}

fn weight_of(part: &Part, rows: impl Iterator<Item = usize>) -> u64 {
    rows.map(|row| FILE_COST + u64::from(part.segment.row(row).size))
        .sum()
}

/// Takes out the files that a grammar reads, if there are so many that their words should not wait
/// for their outlines.
pub fn take_slow(jobs: &mut Vec<Job>) -> Vec<Job> {
    let is_slow = |job: &Job| Language::of(file_name(&job.file.path), b"").has_grammar();
    let weight: u64 = jobs
        .iter()
        .filter(|job| is_slow(job))
        .map(Job::weight)
        .sum();

    if weight < SLOW_TO_OUTLINE {
        return Vec::new();
    }
    jobs.extract_if(.., |job| is_slow(job)).collect()
}

/// Makes each job replace the row that its file has now.
pub fn replace_again(jobs: &mut [Job], snapshot: &Snapshot) {
    let rows: HashMap<&[u8], RowId> = snapshot
        .all_files()
        .map(|file| (&**file.path(), file.id))
        .collect();
    for job in jobs {
        job.replaces = rows.get(job.file.path.as_slice()).copied();
    }
}

/// Puts first what people look for first: C and C++, and then the rest, each by path.
pub fn sort_by_urgency(jobs: &mut [Job]) {
    jobs.sort_unstable_by(|a, b| a.file.path.cmp(&b.file.path));
    jobs.sort_by_cached_key(|job| !Language::of(file_name(&job.file.path), b"").is_c_family());
}

/// Cuts jobs into segments' worths: enough to keep every thread busy and to give answers early,
/// and no more.
pub fn batches(jobs: &[Job], threads: usize) -> Vec<&[Job]> {
    let threads = threads as u64;
    let mut weight_left: u64 = jobs.iter().map(Job::weight).sum();
    let share = (weight_left / threads + 1).clamp(LIGHTEST, HEAVIEST_SHARE);
    let usual = (weight_left / STAGES).clamp(share, HEAVIEST);

    let mut batches = Vec::new();
    let mut rest = jobs;
    while !rest.is_empty() {
        // The last ones are lighter, so that the threads finish together.
        let limit = usual.min((weight_left / threads).max(LIGHTEST_TAIL));

        let mut count = 0;
        let mut weight = 0;
        while count < rest.len().min(MOST_FILES) && weight < limit {
            weight += rest[count].weight();
            count += 1;
        }

        let (batch, after) = rest.split_at(count);
        batches.push(batch);
        rest = after;
        weight_left -= weight;
    }
    batches
}
