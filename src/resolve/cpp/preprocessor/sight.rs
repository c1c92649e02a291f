//! A file's sight: the files that compiling it reads, how surely, and in what order.
//!
//! The walk follows the likeliest build, and judges each `#if` by what came before it. Includes
//! that only other builds take are followed afterwards, and only if someone asks.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::build::Build;
use super::includes::{self, Included, Links, Run, Written};
use super::{Line, Preprocessor, Reading};
use crate::checkout::file_name;
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::resolve::Resolver;
use crate::search::ranking::nearness;

/// Includes that nest deeper than this are taken as merely possible. Compilers stop at 200.
const DEEPEST: usize = 200;

/// When a compiler meets a line: the lines of the includes that lead to it, and then its own.
/// Moments compare in the order of reading.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(Vec<u32>);

impl Moment {
    /// After everything.
    pub(super) fn end() -> Moment {
        Moment::at_end(u32::MAX)
    }

    /// A line of a file that is taken to be read after all others.
    pub(super) fn at_end(line: u32) -> Moment {
        Moment(vec![u32::MAX, line])
    }
}

/// One `#include` that is followed.
#[derive(Clone, Copy)]
struct Entry {
    /// The index of the includer's own entry. The root has none.
    parent: Option<u32>,
    line: u32,
}

/// A file of the likeliest build.
#[derive(Clone, Copy)]
struct Read {
    /// The entry that first leads to it.
    first: u32,
    /// The entry that first surely leads to it.
    sure: Option<u32>,
}

#[derive(Default)]
pub struct Sight {
    root: Option<RowId>,
    entries: Vec<Entry>,
    likely: HashMap<RowId, Read>,
    /// The files that only unlikely builds include, each with the place of that include.
    deferred: Vec<(RowId, Entry)>,
    /// All that those lead to, each with the index of the deferred include that does.
    possible: OnceLock<HashMap<RowId, u32>>,
    /// The other includes that read the asking file, if it is a fragment.
    other_readings: Vec<Entry>,
    /// The likely headers that have a `using namespace`.
    pub with_usings: Vec<RowId>,
    /// A header from outside the checkout is read, which may declare anything.
    pub has_outside_headers: bool,
}

impl Sight {
    pub(super) fn walk(preprocessor: Preprocessor) -> Sight {
        let Preprocessor { resolver, context } = preprocessor;
        let root = context.root();
        let row = resolver.row_of(root.file);

        let mut walker = Walker {
            preprocessor,
            sight: Sight {
                root: row,
                ..Sight::default()
            },
            depth: 0,
            hosted: context.host.as_ref().and_then(|host| {
                Some((
                    resolver.row_of(context.origin.file)?,
                    host.source.line_of(host.offset),
                ))
            }),
        };
        walker.sight.likely.extend(row.map(|row| {
            (
                row,
                Read {
                    first: u32::MAX,
                    sure: None,
                },
            )
        }));

        for name in &resolver.conventions().includes.forced {
            let written = Written {
                name: name.as_bytes(),
                angled: true,
            };
            if let Included::One(forced) = includes::included(resolver, &root.path, written) {
                walker.enter(
                    forced,
                    Entry {
                        parent: None,
                        line: 0,
                    },
                    Truth::On,
                );
            }
        }

        walker.read(row, &Links::of_source(resolver, root), None, Truth::On);
        walker.sight
    }

    /// Whether a file is read.
    pub fn reads(&self, resolver: &Resolver, row: RowId) -> Truth {
        match self.likely.get(&row) {
            Some(read) if read.sure.is_some() || Some(row) == self.root => Truth::On,
            Some(_) => Truth::LikelyOn,
            None if self.deferral_of(resolver, row).is_some() => Truth::LikelyOff,
            None => Truth::Off,
        }
    }

    pub fn is_likely_read(&self, row: RowId) -> bool {
        self.likely.contains_key(&row)
    }

    /// Whether a file of the likeliest build has been read by some moment.
    pub(super) fn has_read(&self, row: RowId, moment: &Moment) -> Truth {
        let sure = self.likely.get(&row).and_then(|read| read.sure);
        let is_sure = Some(row) == self.root
            || sure.is_some_and(|entry| self.moment_in(Some(entry), 0) < *moment);
        if is_sure { Truth::On } else { Truth::LikelyOn }
    }

    pub(super) fn has_unlikely_files(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// When the likeliest build meets a line, if it does.
    pub(super) fn likely_moment(&self, line: Line) -> Option<Moment> {
        if line.row == self.root {
            return Some(Moment(vec![line.number]));
        }

        let read = self.likely.get(&line.row?)?;
        Some(self.moment_in(Some(read.first), line.number))
    }

    /// When some build meets a line, if one does.
    pub(super) fn moment(&self, resolver: &Resolver, line: Line) -> Option<Moment> {
        self.likely_moment(line).or_else(|| {
            let include = self.deferral_of(resolver, line.row?)?;
            let mut moment = self.moment_in(include.parent, include.line);
            moment.0.extend([u32::MAX, line.number]);
            Some(moment)
        })
    }

    /// When each other reading of the asking fragment is over.
    pub(super) fn ends_of_other_readings(&self) -> impl Iterator<Item = Moment> {
        self.other_readings.iter().map(|place| {
            let mut moment = self.moment_in(place.parent, place.line);
            moment.0.push(u32::MAX);
            moment
        })
    }

    fn moment_in(&self, entry: Option<u32>, line: u32) -> Moment {
        let at = |index: u32| self.entries[index as usize];
        let outwards = std::iter::successors(entry.map(at), |entry| entry.parent.map(at));

        let mut lines: Vec<u32> = std::iter::once(line)
            .chain(outwards.map(|entry| entry.line))
            .collect();
        lines.reverse();
        Moment(lines)
    }

    /// The unlikely include that leads to a file.
    fn deferral_of(&self, resolver: &Resolver, row: RowId) -> Option<Entry> {
        // Most files that declare a name are sources that nothing includes, and need no search.
        let is_ever_included = || {
            let file = resolver.indexed(row);
            file.language().is_header()
                || !resolver
                    .files_with(Vocabulary::Included, file_name(file.path()))
                    .is_empty()
        };
        if self.deferred.is_empty() || self.possible.get().is_none() && !is_ever_included() {
            return None;
        }

        let possible = self.possible.get_or_init(|| self.follow_deferred(resolver));
        possible
            .get(&row)
            .map(|&index| self.deferred[index as usize].1)
    }

    fn follow_deferred(&self, resolver: &Resolver) -> HashMap<RowId, u32> {
        let mut possible = HashMap::new();
        let mut waiting = Vec::new();

        for (&(start, _), index) in self.deferred.iter().zip(0..) {
            waiting.push(start);
            while let Some(row) = waiting.pop() {
                if !self.likely.contains_key(&row) && possible.try_insert(row, index).is_ok() {
                    waiting.extend(&Links::of(resolver, row).files);
                }
            }
        }
        possible
    }
}

struct Walker<'w> {
    preprocessor: Preprocessor<'w>,
    sight: Sight,
    depth: usize,
    /// The asking fragment, and the line of the root that it is read from.
    hosted: Option<(RowId, u32)>,
}

impl Walker<'_> {
    /// Follows the includes of a file that is itself read as surely as `truth` says.
    fn read(&mut self, row: Option<RowId>, links: &Links, entry: Option<u32>, truth: Truth) {
        for run in &links.runs {
            let truth = truth.min(self.judge(row, run));
            for (line, included) in run.includes.iter().filter(|_| truth > Truth::Off) {
                self.include(
                    included,
                    Entry {
                        parent: entry,
                        line: *line,
                    },
                    truth,
                );
            }
        }
    }

    fn judge(&self, row: Option<RowId>, run: &Run) -> Truth {
        let Preprocessor { resolver, context } = self.preprocessor;
        let reading = Reading {
            resolver,
            context,
            sight: &self.sight,
        };

        let mut truth = if run.has_more_tests {
            Truth::LikelyOn
        } else {
            Truth::On
        };
        for test in &run.tests {
            let outcome = reading.outcome(
                Line {
                    row,
                    number: test.line,
                },
                &test.directive,
            );
            truth = truth.min(if test.must_hold { outcome } else { !outcome });
        }
        truth
    }

    fn include(&mut self, included: &Included, place: Entry, truth: Truth) {
        let build = &self.preprocessor.context.build;
        let is_outside = matches!(
            included,
            Included::Outside | Included::Namesake(_) | Included::Bundled(_)
        );
        self.sight.has_outside_headers |= is_outside && truth.is_likely();

        match included {
            Included::Outside | Included::Unbuilt => {}
            Included::One(row) => self.enter(*row, place, truth),
            Included::Namesake(row) => self.enter(*row, place, Truth::LikelyOff),
            Included::Bundled(row) => self.enter(*row, place, truth.min(Truth::LikelyOn)),
            Included::ByArchitecture { own, generic } => {
                let mut has_own = Truth::Off;
                for (folder, row) in own {
                    let is_read = build.reads_architecture(folder);
                    has_own = has_own.max(is_read);
                    self.enter(*row, place, truth.min(is_read));
                }

                if let Some(generic) = generic {
                    let is_read = if has_own.is_likely() {
                        !has_own
                    } else {
                        build.reads_generic()
                    };
                    self.enter(*generic, place, truth.min(is_read));
                }
            }
            Included::Several(rows) => {
                let likeliest = self.preprocessor.likeliest(rows);
                for &row in rows {
                    self.enter(row, place, truth.min(Truth::likely(Some(row) == likeliest)));
                }
            }
        }
    }

    fn enter(&mut self, row: RowId, place: Entry, truth: Truth) {
        let is_other_reading = self.hosted.is_some_and(|(fragment, line)| {
            row == fragment && (place.parent.is_some() || place.line != line)
        });
        if is_other_reading {
            self.sight
                .other_readings
                .extend(truth.is_likely().then_some(place));
            return;
        }
        let known = self.sight.likely.get(&row).copied();
        let is_now_sure = truth == Truth::On && known.is_none_or(|read| read.sure.is_none());

        // A file is read again only to pass on that it has become sure.
        if truth == Truth::Off || Some(row) == self.sight.root || known.is_some() && !is_now_sure {
            return;
        }
        if !truth.is_likely() || self.depth >= DEEPEST {
            self.sight.deferred.push((row, place));
            return;
        }

        let entry = self.sight.entries.len() as u32;
        self.sight.entries.push(place);
        let first = known.map_or(entry, |read| read.first);
        self.sight.likely.insert(
            row,
            Read {
                first,
                sure: is_now_sure.then_some(entry),
            },
        );

        let links = Links::of(self.preprocessor.resolver, row);
        if known.is_none() && links.has_usings {
            self.sight.with_usings.push(row);
        }

        self.depth += 1;
        self.read(Some(row), links, Some(entry), truth);
        self.depth -= 1;
    }
}

impl Preprocessor<'_> {
    /// Of files that an `#include` may equally mean, the one that is preferred, nearest to the
    /// asking file, or for its system, if one is.
    pub fn likeliest(&self, rows: &[RowId]) -> Option<RowId> {
        let merit = |row: &RowId| {
            let path = self.resolver.path(*row);
            let shared_folders = nearness(&self.context.origin.path, path) / 2;
            (
                Build::prefers(self.resolver, path),
                shared_folders,
                self.context.build.liking(self.resolver, path),
            )
        };

        let best = rows.iter().map(merit).max()?;
        let mut winners = rows.iter().filter(|row| merit(row) == best);
        winners.next().copied().filter(|_| winners.next().is_none())
    }

    /// The files that an `#include` may mean in this build, the likeliest first, and whether that
    /// one is read.
    pub fn meant_by(&self, includer: &[u8], written: Written) -> (Vec<RowId>, Truth) {
        let included = includes::included(self.resolver, includer, written);
        let build = &self.context.build;

        let likeliest = match &included {
            Included::Outside | Included::Unbuilt => None,
            Included::One(row) => Some((*row, Truth::On)),
            Included::Namesake(row) => Some((*row, Truth::LikelyOff)),
            Included::Bundled(row) => Some((*row, Truth::LikelyOn)),
            Included::Several(rows) => self.likeliest(rows).map(|row| (row, Truth::LikelyOn)),
            Included::ByArchitecture { own, generic } => {
                let mut own = own
                    .iter()
                    .map(|(folder, row)| (*row, build.reads_architecture(folder)));
                let generic = generic.map(|row| (row, build.reads_generic()));
                own.find(|(_, is_read)| is_read.is_likely()).or(generic)
            }
        };

        let mut rows = included.files();
        let first = likeliest.map(|(row, _)| row);
        rows.sort_by_cached_key(|&row| (Some(row) != first, self.resolver.rank(row, includer)));
        (
            rows,
            likeliest.map_or(Truth::LikelyOff, |(_, is_read)| is_read),
        )
    }
}
