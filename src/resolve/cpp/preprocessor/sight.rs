//! A file's sight: the files that compiling it reads, how surely, and in what order. `walk` makes it.
//! Includes that only unlikely builds take are followed here, and only if someone asks.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::Line;
use super::includes::Links;
use crate::checkout::file_name;
use crate::files::FileId;
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::resolve::Resolver;
use crate::resolve::catalogue::Brief;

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
pub(super) struct Entry {
    /// The index of the includer's own entry. The root has none.
    pub(super) parent: Option<u32>,
    pub(super) line: u32,
}

/// A file of the likeliest build.
#[derive(Clone, Copy)]
pub(super) struct Read {
    /// The entry that first leads to it.
    pub(super) first: u32,
    /// The entry that first surely leads to it.
    pub(super) sure: Option<u32>,
}

#[derive(Default)]
pub struct Sight {
    pub(super) root: Option<RowId>,
    pub(super) entries: Vec<Entry>,
    pub(super) likely: HashMap<RowId, Read>,
    /// The files that only unlikely builds include, each with the place of that include.
    pub(super) deferred: Vec<(RowId, Entry)>,
    /// All that those lead to, each with the index of the deferred include that does.
    pub(super) possible: OnceLock<HashMap<RowId, u32>>,
    /// The other includes that read the asking file, if it is a fragment.
    pub(super) other_readings: Vec<Entry>,
    /// The likely headers that have a `using namespace`.
    pub with_usings: Vec<RowId>,
    /// A header from outside the checkout is read, which may declare anything.
    pub has_outside_headers: bool,
    /// An include is likely to be read, and its file is nowhere to be found.
    pub(super) has_missing_headers: bool,
    /// The system's headers that the checkout's own files include. They are looked for only with
    /// flags, or if they are to be read.
    pub(super) system_headers: Vec<FileId>,
    /// Some of the files are annexed.
    pub(super) has_annexed: bool,
}

impl Sight {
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

    pub(super) fn annexed_declaring(
        &self,
        resolver: &Resolver,
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        if !self.has_annexed {
            return Vec::new();
        }
        resolver.annexed_declaring(name, |row| self.is_likely_read(row), is_wanted)
    }

    pub(super) fn annexed_undefining(&self, resolver: &Resolver, name: &str) -> Vec<RowId> {
        if !self.has_annexed {
            return Vec::new();
        }
        let mut rows = resolver.corpus.annex.rows_with(Vocabulary::Undefined, name);
        rows.retain(|&row| self.is_likely_read(row));
        rows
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
