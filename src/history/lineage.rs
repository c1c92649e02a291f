//! The commits that changed one definition. Git lists the commits of its file, and the definition is
//! followed from each to its parents here, by name and by text.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use bstr::{BString, ByteSlice};
use hashbrown::{HashMap, HashSet};

use super::blame::check_own;
use super::pairing::{lines_of, pairs};
use super::{Comparison, Files, How, Revision, Vantage};
use crate::checkout::{Checkout, Commit, Log, ObjectId, Repository, Skip};
use crate::evidence::Gap;
use crate::lang::Span;
use crate::lang::diff::{Diff, Side, likeness};
use crate::resolve::Decl;
use crate::search::Cancel;
use crate::source::Source;

/// A definition of another name is the same one if they share so much of their lines.
const LEAST_LIKENESS: f32 = 0.6;

/// Of a larger commit, only so many files are searched for where a definition came from.
const MOST_FILES: usize = 400;

/// So many bytes on each side of a definition must be as they were, or its file is read again.
const SURROUNDINGS: u32 = 48;

/// How many unchanged lines a hunk shows on each side.
const CONTEXT: u32 = 3;

/// One version of what is followed: a definition, or a whole file.
#[derive(Clone)]
pub struct Tracked {
    source: Arc<Source>,
    /// Its whole lines.
    extent: Span,
    /// Where its name starts. `None` for a file.
    name_at: Option<u32>,
    name: String,
}

/// One commit of a definition's history.
#[derive(Clone, Debug)]
pub struct Step {
    pub commit: Commit,
    /// The commit, against its first parent.
    pub vantage: Vantage,
    pub how: How,
    /// What it is called in that commit, and where it stands.
    pub name: String,
    pub path: BString,
    pub line: u32,
    pub former_name: Option<String>,
    pub former_path: Option<BString>,
    /// The side, the path and the line at which its first hunk starts.
    pub start: (Side, BString, u32),
    /// Its own hunks, as a patch has them.
    pub hunks: Vec<BString>,
}

impl Tracked {
    pub fn definition(decl: &Decl) -> Tracked {
        let lines = lines_of(decl);
        let line = |number: u32| decl.source.line(number).unwrap_or_default();
        Tracked {
            source: decl.source.clone(),
            extent: Span {
                start: line(lines.start).start,
                end: line(lines.end - 1).end,
            },
            name_at: Some(decl.at.start),
            name: decl.qualified(),
        }
    }

    pub fn file(source: &Arc<Source>) -> Tracked {
        Tracked {
            source: source.clone(),
            extent: source.all(),
            name_at: None,
            name: source.path.to_string(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn text(&self) -> &[u8] {
        self.extent.of(&self.source.text)
    }

    fn decl(&self) -> Option<Decl> {
        Decl::written_at(&self.source, self.name_at?)
    }

    fn first_line(&self) -> u32 {
        self.source.line_of(self.extent.start)
    }

    fn has_text_of(&self, other: &Tracked) -> bool {
        self.text().lines().eq(other.text().lines())
    }

    /// The same definition in another version of its file.
    fn within(&self, other: &Arc<Source>) -> Option<Tracked> {
        if self.name_at.is_none() {
            return Some(Tracked::file(other));
        }

        self.found_unchanged(other).or_else(|| {
            let own = self.decl()?;
            let pair = pairs(other, &self.source)
                .into_iter()
                .find(|pair| pair.after.as_ref() == Some(&own));
            pair?.before.as_ref().map(Tracked::definition)
        })
    }

    /// Most commits to a file leave a definition alone, and this tells without reading the file.
    fn found_unchanged(&self, other: &Arc<Source>) -> Option<Tracked> {
        let start = self.extent.start.checked_sub(SURROUNDINGS)?;
        let wanted = self
            .source
            .text
            .get(start as usize..(self.extent.end + SURROUNDINGS) as usize)?;

        let mut found = other.text.find_iter(wanted);
        let new_start = found.next().filter(|_| found.next().is_none())? as u32;
        let moved = |offset: u32| offset - start + new_start;
        Some(Tracked {
            source: other.clone(),
            extent: Span {
                start: moved(self.extent.start),
                end: moved(self.extent.end),
            },
            name_at: self.name_at.map(moved),
            name: self.name.clone(),
        })
    }
}

/// Hands over the commits, the newest first, and returns what was left out. `checkout` is the disk's,
/// and `tracked` stands in a file of the revision.
pub fn lineage(
    checkout: &Checkout,
    revision: &Revision,
    tracked: &Tracked,
    cancel: &Cancel,
    take: &mut dyn FnMut(Step),
) -> Result<Vec<Gap>> {
    check_own(checkout, &tracked.source.path)?;
    let repository = checkout.repository()?;
    let mut walk = Walk {
        checkout,
        repository: &repository,
        cancel,
        trails: Vec::new(),
        seen: HashSet::new(),
        gaps: Vec::new(),
    };

    let start = revision.commit(&repository)?;
    let committed = walk.as_committed(tracked, revision, &start)?;
    walk.begin_trail(&start, committed)?;

    while let Some((mut trail, commit)) = walk.next_commit() {
        if let Some(step) = walk.visit(&mut trail, &commit)? {
            take(step);
        }
        walk.go_on(trail)?;
    }
    Ok(walk.gaps)
}

/// The commits of one path.
struct Trail {
    log: Log,
    next: Option<Commit>,
    /// The commits to come that have the definition, each with its version.
    awaited: HashMap<ObjectId, Tracked>,
}

struct Walk<'a> {
    checkout: &'a Checkout,
    repository: &'a Repository,
    cancel: &'a Cancel,
    trails: Vec<Trail>,
    seen: HashSet<(ObjectId, BString)>,
    gaps: Vec<Gap>,
}

impl Walk<'_> {
    fn as_committed(
        &mut self,
        tracked: &Tracked,
        revision: &Revision,
        commit: &ObjectId,
    ) -> Result<Tracked> {
        let vantage = Vantage::between(Revision::Commit(commit.clone()), revision.clone());
        let committed = match self.version_in(commit, tracked)? {
            None if !revision.is_fixed() => self.origin(&vantage, tracked).unwrap_or_default(),
            same => same,
        };
        committed.ok_or_else(|| anyhow!("{} is not committed yet", tracked.name))
    }

    fn begin_trail(&mut self, start: &ObjectId, tracked: Tracked) -> Result<()> {
        let mut log = self.repository.log_of_file(start, &tracked.source.path)?;
        let next = log.next(&|| self.cancel.is_cancelled())?;

        // The first commit that is listed has the file as `start` does.
        let awaited = next
            .iter()
            .map(|first| (first.id.clone(), tracked.clone()))
            .collect();
        self.trails.push(Trail { log, next, awaited });
        Ok(())
    }

    /// Takes out the trail whose next commit is the newest.
    fn next_commit(&mut self) -> Option<(Trail, Commit)> {
        let times = self
            .trails
            .iter()
            .map(|trail| trail.next.as_ref().map(|commit| commit.commit_time));
        let (newest, _) = times.enumerate().max_by_key(|&(_, time)| time)?;

        let mut trail = self.trails.swap_remove(newest);
        let commit = trail.next.take()?;
        Some((trail, commit))
    }

    fn go_on(&mut self, mut trail: Trail) -> Result<()> {
        if !trail.awaited.is_empty() {
            trail.next = trail.log.next(&|| self.cancel.is_cancelled())?;
            self.trails.push(trail);
        }
        Ok(())
    }

    fn visit(&mut self, trail: &mut Trail, commit: &Commit) -> Result<Option<Step>> {
        let Some(now) = trail.awaited.remove(&commit.id) else {
            return Ok(None);
        };
        if !self
            .seen
            .insert((commit.id.clone(), now.source.path.clone()))
        {
            return Ok(None);
        }

        let mut earlier = Vec::new();
        for parent in &commit.parents {
            let known = trail.awaited.get(parent).cloned();
            let version =
                known.map_or_else(|| self.version_in(parent, &now), |known| Ok(Some(known)))?;
            trail
                .awaited
                .extend(version.clone().map(|version| (parent.clone(), version)));
            earlier.extend(version);
        }

        let is_new = match &earlier[..] {
            [] => true,
            [only] => !only.has_text_of(&now),
            several => has_line_of_its_own(&now, several),
        };
        is_new
            .then(|| self.step(&commit.id, &now, earlier.into_iter().next()))
            .transpose()
    }

    fn step(&mut self, id: &ObjectId, now: &Tracked, mut before: Option<Tracked>) -> Result<Step> {
        // The log's parents are only the nearest that changed the file.
        let commit = self.repository.commit(id)?;
        let against = |parent: Option<&ObjectId>| {
            let before = parent.cloned().map_or(Revision::Empty, Revision::Commit);
            Vantage::between(before, Revision::Commit(id.clone()))
        };

        for parent in &commit.parents {
            if before.is_none()
                && let Some(origin) = self.origin(&against(Some(parent)), now)?
            {
                self.begin_trail(parent, origin.clone())?;
                before = Some(origin);
            }
        }
        if self.repository.is_cut_off(&commit) {
            self.gaps.push(Gap::ShallowHistory);
        }

        let vantage = against(commit.parents.first());
        Ok(Step::new(commit, vantage, before.as_ref(), now))
    }

    fn version_in(&self, commit: &ObjectId, tracked: &Tracked) -> Result<Option<Tracked>> {
        let path = &tracked.source.path;
        match Revision::Commit(commit.clone()).source(self.checkout, path) {
            Ok(source) => Ok(tracked.within(&source)),
            Err(Skip::Vanished | Skip::Binary | Skip::Special) => Ok(None),
            Err(skip) => bail!(
                "cannot read {path} in {}: {}",
                commit.short(),
                skip.reason()
            ),
        }
    }

    /// What a change made a definition of, where its file had none of that name: the same in a file
    /// that was renamed, or one that the change removed and that has its name or much of its text.
    fn origin(&mut self, vantage: &Vantage, now: &Tracked) -> Result<Option<Tracked>> {
        let files = Files::of(self.checkout, vantage)?;
        let own = files.get(Side::After, &now.source.path);
        let former = own.and_then(|own| {
            vantage
                .side(Side::Before)
                .source(self.checkout, own.before.as_ref()?)
                .ok()
        });
        if let Some(same) = former.and_then(|former| now.within(&former)) {
            return Ok(Some(same));
        }
        let Some(decl) = now.decl() else {
            return Ok(None);
        };

        let is_of_language =
            |path: &BString| path.rsplit_str(".").next() == now.source.path.rsplit_str(".").next();
        let mut others: Vec<_> = files
            .all
            .iter()
            .filter(|file| file.before.is_some() && file.remark.is_none())
            .collect();
        others.sort_by_key(|file| {
            (
                Some(*file) != own,
                file.after.is_some(),
                !file.before.as_ref().is_some_and(is_of_language),
            )
        });

        let searched = others
            .iter()
            .take(MOST_FILES)
            .take_while(|_| !self.cancel.is_cancelled());
        let removed = searched
            .filter_map(|file| Comparison::of(self.checkout, vantage, file).ok())
            .flat_map(|comparison| pairs(&comparison.before, &comparison.after))
            .filter_map(|pair| pair.before.filter(|_| pair.after.is_none()));
        let best = removed
            .filter_map(|old| Some((kinship(&old, &decl)?, old)))
            .max_by(|a, b| a.0.total_cmp(&b.0));

        if best.is_none() && others.len() > MOST_FILES {
            self.gaps.push(Gap::UnsearchedOrigin {
                name: now.name.clone(),
            });
        }
        Ok(best.map(|(_, old)| Tracked::definition(&old)))
    }
}

/// How likely a removed definition is to have become a new one, if it is likely at all.
fn kinship(old: &Decl, new: &Decl) -> Option<f32> {
    let renamed = old.text(old.extent).replace(old.name(), new.name());
    let shared = likeness(&renamed, new.text(new.extent));

    // One line says too little: every `#define A 1` is like every other.
    let is_telling = lines_of(new).len() > 1 || old.source.path == new.source.path && shared == 1.0;
    let has_name = old.name() == new.name();
    let is_kin = has_name || is_telling && shared >= LEAST_LIKENESS;
    (old.kind == new.kind && is_kin).then_some(shared + f32::from(has_name))
}

/// A merge that only joins the work of its parents has none.
fn has_line_of_its_own(merged: &Tracked, parents: &[Tracked]) -> bool {
    let known: HashSet<&[u8]> = parents
        .iter()
        .flat_map(|parent| parent.text().lines())
        .collect();
    merged.text().lines().any(|line| !known.contains(line))
}

impl Step {
    fn new(commit: Commit, vantage: Vantage, before: Option<&Tracked>, now: &Tracked) -> Step {
        let old_text = before.map_or(&b""[..], Tracked::text);
        let diff = Diff::of(old_text, now.text());
        let path = now.source.path.clone();
        let line = now.source.line_of(now.name_at.unwrap_or(0));

        let how = match (before, before.and_then(Tracked::decl), now.decl()) {
            (None, ..) => How::Added,
            (_, Some(old), Some(new)) => How::between(&old, &new),
            _ => How::Changed,
        };

        // Only a file's own former version is shown with it.
        let same_file = before.filter(|before| before.source.path == path);
        let start = match (diff.hunks.first(), same_file) {
            (Some(first), Some(before))
                if !first.before.is_empty() && commit.parents.len() == 1 =>
            {
                (
                    Side::Before,
                    path.clone(),
                    before.first_line() + first.before.start - 1,
                )
            }
            (Some(first), _) if before.is_some() => (
                Side::After,
                path.clone(),
                now.first_line() + first.after.start - 1,
            ),
            _ => (Side::After, path.clone(), line),
        };

        let is_renamed = |before: &&Tracked| before.name != now.name && now.name_at.is_some();
        Step {
            hunks: as_patch(
                &diff,
                [old_text, now.text()],
                [before.map_or(0, Tracked::first_line), now.first_line()],
            ),
            former_name: before.filter(is_renamed).map(|before| before.name.clone()),
            former_path: before
                .map(|before| before.source.path.clone())
                .filter(|former| *former != path),
            name: now.name.clone(),
            commit,
            vantage,
            how,
            path,
            line,
            start,
        }
    }
}

/// The lines of a unified diff of two texts that start on these lines of their files.
fn as_patch(diff: &Diff, texts: [&[u8]; 2], first_lines: [u32; 2]) -> Vec<BString> {
    let [old, new] = texts.map(|text| text.lines().collect::<Vec<_>>());
    let signed = |sign: u8, lines: &[&[u8]], range: Range<u32>| -> Vec<BString> {
        range
            .filter_map(|line| Some([&[sign], *lines.get(line as usize - 1)?].concat().into()))
            .collect()
    };

    let mut patch = Vec::new();
    for group in diff
        .hunks
        .chunk_by(|above, below| below.after.start - above.after.end <= 2 * CONTEXT)
    {
        let lead = CONTEXT.min(group[0].after.start - 1);
        let mut shown = group[0].after.start - lead;
        let mut lines = Vec::new();
        for hunk in group {
            lines.extend(signed(b' ', &new, shown..hunk.after.start));
            lines.extend(signed(b'-', &old, hunk.before.clone()));
            lines.extend(signed(b'+', &new, hunk.after.clone()));
            shown = hunk.after.end;
        }
        lines.extend(signed(b' ', &new, shown..shown + CONTEXT));

        let count = |left_out: u8| lines.iter().filter(|line| line[0] != left_out).count();
        let old_start = first_lines[0] + group[0].before.start - lead - 1;
        let new_start = first_lines[1] + group[0].after.start - lead - 1;
        patch.push(
            format!(
                "@@ -{old_start},{} +{new_start},{} @@",
                count(b'+'),
                count(b'-')
            )
            .into(),
        );
        patch.extend(lines);
    }
    patch
}
