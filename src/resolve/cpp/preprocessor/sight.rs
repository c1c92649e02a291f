//! A file's sight: the files that compiling it reads, how surely, and in what order. `walk` makes it.

use hashbrown::HashMap;

use super::Line;
use super::unlikely::Unlikely;
use crate::files::FileId;
use crate::index::{RowId, RowSet, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::resolve::Resolver;
use crate::resolve::catalogue::Brief;

/// Includes seldom nest deeper.
const USUAL_DEPTH: usize = 16;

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
    /// The files of the likeliest build.
    pub(super) reads: HashMap<RowId, Read>,
    /// The same files, and those of them that every build reads. These are quicker to ask.
    pub(super) likely: RowSet,
    pub(super) sure: RowSet,
    pub(super) unlikely: Unlikely,
    /// The first of those, and how many entries there were by then.
    pub(super) first_unlikely: Option<(u32, Entry)>,
    /// The outcomes of the `#if` lines that includes stand under.
    pub(super) judged: HashMap<Line, Truth>,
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
        if self.is_likely_read(row) {
            let is_sure = self.sure.contains(row) || Some(row) == self.root;
            return if is_sure { Truth::On } else { Truth::LikelyOn };
        }

        if self.unlikely.lead_to(resolver, row, &self.likely) {
            Truth::LikelyOff
        } else {
            Truth::Off
        }
    }

    #[inline]
    pub fn is_likely_read(&self, row: RowId) -> bool {
        self.likely.contains(row)
    }

    /// Whether a file of the likeliest build has been read by some moment.
    pub(super) fn has_read(&self, row: RowId, moment: &Moment) -> Truth {
        let sure = self.reads.get(&row).and_then(|read| read.sure);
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
        !self.unlikely.is_empty()
    }

    /// When the likeliest build meets a line, if it does.
    pub(super) fn likely_moment(&self, line: Line) -> Option<Moment> {
        if line.row == self.root {
            return Some(Moment(vec![line.number]));
        }

        let read = self.reads.get(&line.row?)?;
        Some(self.moment_in(Some(read.first), line.number))
    }

    /// When some build meets a line, if one does.
    pub(super) fn moment(&self, resolver: &Resolver, line: Line) -> Option<Moment> {
        self.likely_moment(line).or_else(|| {
            let include = self
                .unlikely
                .first_leading_to(resolver, line.row?, &self.likely)?;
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

    /// An entry, and those that lead to it.
    pub(super) fn outwards(&self, entry: Option<u32>) -> impl Iterator<Item = Entry> {
        let at = move |index: u32| self.entries[index as usize];
        std::iter::successors(entry.map(at), move |entry| entry.parent.map(at))
    }

    fn moment_in(&self, entry: Option<u32>, line: u32) -> Moment {
        let mut lines = Vec::with_capacity(USUAL_DEPTH);
        lines.push(line);
        lines.extend(self.outwards(entry).map(|entry| entry.line));
        lines.reverse();
        Moment(lines)
    }
}
