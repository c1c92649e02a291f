//! The commits that changed one definition. Git lists the commits of its file, and the definition is
//! followed from each to its parents here, by name and by text.

use anyhow::{Result, anyhow, bail};
use bstr::{BString, ByteSlice};
use hashbrown::{HashMap, HashSet};

use super::blame::check_own;
use super::incarnation::Origin;
use super::{Incarnation, Revision, Step, Vantage};
use crate::checkout::{Branches, Checkout, Commit, Log, ObjectId, Repository, Skip};
use crate::evidence::Gap;
use crate::search::Cancel;

/// Hands over the commits, the newest first, and returns what was left out. `checkout` is the disk's,
/// and `incarnation` stands in a file of the revision.
pub fn lineage(
    checkout: &Checkout,
    revision: &Revision,
    incarnation: &Incarnation,
    cancel: &Cancel,
    take: &mut dyn FnMut(Step),
) -> Result<Vec<Gap>> {
    check_own(checkout, &incarnation.source.path)?;
    let repository = checkout.repository()?;
    let mut walk = Walk {
        checkout,
        repository: &repository,
        cancel,
        courses: Vec::new(),
        seen: HashSet::new(),
        gaps: Vec::new(),
    };

    let start = revision.commit(&repository)?;
    let committed = walk.as_committed(incarnation, revision, &start)?;
    walk.begin_course(&start, committed)?;

    let mut listed = HashSet::new();
    while let Some(mut course) = walk.newest_course() {
        let Some((commit, branches)) = course.take_next() else {
            continue;
        };

        let step = match branches {
            Branches::Taken => walk.visit(&mut course, &commit)?,
            Branches::All => walk.visit_aside(&course, &commit)?,
        };
        if let Some(step) = step.filter(|step| listed.insert(step.commit.id.clone())) {
            course.first_written = course.first_written.min(step.commit.time);
            take(step);
        }

        course.read_on(branches, cancel)?;
        walk.courses.push(course);
    }
    Ok(walk.gaps)
}

/// A log, and the commit that it has come to.
struct OpenLog {
    log: Log,
    next: Option<Commit>,
}

/// The definition's time in one file.
struct Course {
    /// The branches that the file's text came from, with the merges that join them.
    taken: OpenLog,
    /// Where a fix was made on two branches, a merge takes it from one. This has both.
    all: OpenLog,
    /// The commits to come that have the definition, each with its version.
    awaited: HashMap<ObjectId, Incarnation>,
    /// The version that was last seen.
    latest: Incarnation,
    /// When the oldest commit so far was written. No copy of it was committed before that.
    first_written: i64,
}

impl Course {
    /// The commit that comes next, and the log that it is in.
    fn next(&self) -> Option<(&Commit, Branches)> {
        let taken = self
            .taken
            .next
            .as_ref()
            .map(|commit| (commit, Branches::Taken));
        let may_be_copy =
            |commit: &&Commit| taken.is_some() || commit.commit_time >= self.first_written;
        let aside = self
            .all
            .next
            .as_ref()
            .filter(may_be_copy)
            .map(|commit| (commit, Branches::All));

        // Of two that are as new, this gives the last.
        aside
            .into_iter()
            .chain(taken)
            .max_by_key(|(commit, _)| commit.commit_time)
    }

    fn take_next(&mut self) -> Option<(Commit, Branches)> {
        let (_, branches) = self.next()?;
        Some((self.open_log(branches).next.take()?, branches))
    }

    fn read_on(&mut self, branches: Branches, cancel: &Cancel) -> Result<()> {
        if branches == Branches::All || !self.awaited.is_empty() {
            let open_log = self.open_log(branches);
            open_log.next = open_log.log.next(&|| cancel.is_cancelled())?;
        }
        Ok(())
    }

    fn open_log(&mut self, branches: Branches) -> &mut OpenLog {
        match branches {
            Branches::Taken => &mut self.taken,
            Branches::All => &mut self.all,
        }
    }
}

struct Walk<'a> {
    checkout: &'a Checkout,
    repository: &'a Repository,
    cancel: &'a Cancel,
    courses: Vec<Course>,
    seen: HashSet<(ObjectId, BString)>,
    gaps: Vec<Gap>,
}

impl Walk<'_> {
    fn as_committed(
        &mut self,
        incarnation: &Incarnation,
        revision: &Revision,
        commit: &ObjectId,
    ) -> Result<Incarnation> {
        let vantage = Vantage::between(Revision::Commit(commit.clone()), revision.clone());
        let committed = match self.version_in(commit, incarnation)? {
            None if !revision.is_fixed() => self.origin(&vantage, incarnation).unwrap_or_default(),
            same => same,
        };
        committed.ok_or_else(|| anyhow!("{} is not committed yet", incarnation.name))
    }

    fn begin_course(&mut self, start: &ObjectId, incarnation: Incarnation) -> Result<()> {
        let [taken, all] = [Branches::Taken, Branches::All].map(|branches| {
            self.repository
                .log_of_file(start, &incarnation.source.path, branches)
        });
        let open_log = |mut log: Log| -> Result<OpenLog> {
            let next = log.next(&|| self.cancel.is_cancelled())?;
            Ok(OpenLog { log, next })
        };
        let (taken, all) = (open_log(taken?)?, open_log(all?)?);

        // The first commit that is listed has the file as `start` does.
        let awaited = taken
            .next
            .iter()
            .map(|first| (first.id.clone(), incarnation.clone()))
            .collect();
        self.courses.push(Course {
            taken,
            all,
            awaited,
            latest: incarnation,
            first_written: i64::MAX,
        });
        Ok(())
    }

    fn newest_course(&mut self) -> Option<Course> {
        let times = self
            .courses
            .iter()
            .map(|course| course.next().map(|(commit, _)| commit.commit_time));
        let (newest, _) = times.enumerate().max_by_key(|&(_, time)| time)?;
        Some(self.courses.swap_remove(newest))
    }

    /// Here a commit's parents are the nearest that changed the file.
    fn visit(&mut self, course: &mut Course, commit: &Commit) -> Result<Option<Step>> {
        let Some(now) = course.awaited.remove(&commit.id) else {
            return Ok(None);
        };
        if !self
            .seen
            .insert((commit.id.clone(), now.source.path.clone()))
        {
            return Ok(None);
        }
        course.latest = now.clone();

        let mut earlier = Vec::new();
        for parent in &commit.parents {
            let version = match course.awaited.get(parent) {
                Some(known) => Some(known.clone()),
                None => self.version_in(parent, &now)?,
            };
            course
                .awaited
                .extend(version.clone().map(|version| (parent.clone(), version)));
            earlier.extend(version);
        }

        if !is_own_work(&now, &earlier) {
            return Ok(None);
        }

        let commit = self.repository.commit(&commit.id)?;
        if commit.parents.len() > 1 && !earlier.is_empty() {
            earlier.extend(self.follow_other_paths(&commit, &now)?);
            if !is_own_work(&now, &earlier) {
                return Ok(None);
            }
        }

        let before = match earlier.into_iter().next() {
            None => self.follow_origin(&commit, &now)?,
            known => known,
        };
        Ok(Some(Step::new(commit, before.as_ref(), &now)))
    }

    /// Goes on with the parents of a merge that had the definition elsewhere. One branch may have
    /// changed it while another renamed its file.
    fn follow_other_paths(
        &mut self,
        merge: &Commit,
        now: &Incarnation,
    ) -> Result<Vec<Incarnation>> {
        let mut versions = Vec::new();
        for parent in &merge.parents {
            if self.version_in(parent, now)?.is_none() {
                versions.extend(self.follow_into(parent, merge, now)?);
            }
        }
        Ok(versions)
    }

    fn follow_into(
        &mut self,
        parent: &ObjectId,
        commit: &Commit,
        now: &Incarnation,
    ) -> Result<Option<Incarnation>> {
        let vantage = Vantage::between(
            Revision::Commit(parent.clone()),
            Revision::Commit(commit.id.clone()),
        );
        let origin = self.origin(&vantage, now)?;
        if let Some(origin) = &origin {
            self.begin_course(parent, origin.clone())?;
        }
        Ok(origin)
    }

    /// Goes on with what a commit made the definition of, if anything.
    fn follow_origin(&mut self, commit: &Commit, now: &Incarnation) -> Result<Option<Incarnation>> {
        for parent in &commit.parents {
            if let origin @ Some(_) = self.follow_into(parent, commit, now)? {
                return Ok(origin);
            }
        }

        self.gaps.extend(
            self.repository
                .is_cut_off(commit)
                .then_some(Gap::ShallowHistory),
        );
        Ok(None)
    }

    /// A commit on a branch that the file's text did not come from. Nothing is followed from there.
    fn visit_aside(&mut self, course: &Course, commit: &Commit) -> Result<Option<Step>> {
        let is_taken = self
            .seen
            .contains(&(commit.id.clone(), course.latest.source.path.clone()));
        let [parent] = &commit.parents[..] else {
            return Ok(None);
        };
        if is_taken || course.awaited.contains_key(&commit.id) {
            return Ok(None);
        }

        let Some(now) = self.version_in(&commit.id, &course.latest)? else {
            return Ok(None);
        };
        let before = match self.version_in(parent, &now)? {
            Some(before) if before.has_text_of(&now) => return Ok(None),
            Some(before) => Some(before),
            None => self.origin(&Vantage::of_commit(commit), &now)?,
        };
        Ok(Some(Step::new(commit.clone(), before.as_ref(), &now)))
    }

    fn version_in(
        &self,
        commit: &ObjectId,
        incarnation: &Incarnation,
    ) -> Result<Option<Incarnation>> {
        let path = &incarnation.source.path;
        match Revision::Commit(commit.clone()).source(self.checkout, path) {
            Ok(source) => Ok(incarnation.within(&source)),
            Err(Skip::Vanished | Skip::Binary | Skip::Special) => Ok(None),
            Err(skip) => bail!(
                "cannot read {path} in {}: {}",
                commit.short(),
                skip.reason()
            ),
        }
    }

    fn origin(&mut self, vantage: &Vantage, now: &Incarnation) -> Result<Option<Incarnation>> {
        match now.origin(self.checkout, vantage, self.cancel)? {
            Origin::Found(origin) => return Ok(Some(origin)),
            Origin::Unknown => self.gaps.push(Gap::UnsearchedOrigin {
                name: now.name.clone(),
            }),
            Origin::New => {}
        }
        Ok(None)
    }
}

/// Whether a commit changed a definition, of which its parents have these versions.
fn is_own_work(now: &Incarnation, earlier: &[Incarnation]) -> bool {
    match earlier {
        [] => true,
        [only] => !only.has_text_of(now),
        several => has_line_of_its_own(now, several),
    }
}

/// A merge that only joins the work of its parents has none.
fn has_line_of_its_own(merged: &Incarnation, parents: &[Incarnation]) -> bool {
    let known: HashSet<&[u8]> = parents
        .iter()
        .flat_map(|parent| parent.text().lines())
        .collect();
    merged.text().lines().any(|line| !known.contains(line))
}
