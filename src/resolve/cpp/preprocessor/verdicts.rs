//! Shares the outcome of a header's `#if` among the units that read it.
//!
//! `#ifdef CONFIG_SMP` comes out the same in thousands of units. It rests on the sort of build, on
//! which of the files that define or undefine its macros are read, and on where those stand to one
//! another. A unit that agrees in all this, and says nothing of those macros itself, takes the
//! outcome that is known.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::includes::Test;
use super::sight::Entry;
use super::{Line, Reading};
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::resolve::{Memo, memo};
use crate::source::NameHash;

/// A list that is longer would take as long to search as a directive does to judge.
const LONGEST_LIST: usize = 64;

/// What is known of one `#if` line.
#[derive(Default)]
pub struct Verdicts(List<Grounds>);

/// What some outcomes of a line rest on.
struct Grounds {
    /// The sort of build.
    build: u64,
    /// The macros that were asked about, by the line or by those that its macros are defined under.
    names: Box<[NameHash]>,
    /// The files that define or undefine them.
    files: Box<[RowId]>,
    /// By the arrangement of those files.
    outcomes: List<(u64, Truth)>,
}

/// One line while it is judged afresh, to see what it rests on.
#[derive(Default)]
pub struct Trial {
    /// The unit's own memo would hide what another line rests on.
    pub(super) outcomes: Memo<Line, Option<Truth>>,
    names: RefCell<Vec<String>>,
    /// It rests on more than [`Grounds`] can say.
    is_private: Cell<bool>,
}

/// It only grows, and is read with no lock.
struct List<T>(OnceLock<Box<(T, List<T>)>>);

impl<T> Default for List<T> {
    fn default() -> List<T> {
        List(OnceLock::new())
    }
}

impl<T> List<T> {
    fn iter(&self) -> impl Iterator<Item = &T> {
        let nodes = std::iter::successors(self.0.get(), |node| node.1.0.get());
        nodes.map(|node| &node.0)
    }

    /// Adds an item if there is room. Of two threads that do so at once, one may fail.
    fn offer(&self, item: T) {
        let tails = std::iter::successors(Some(self), |list| Some(&list.0.get()?.1));
        if let Some(end) = tails.take(LONGEST_LIST).last() {
            let _ = end.0.set(Box::new((item, List::default())));
        }
    }
}

impl Reading<'_> {
    /// Says that the line on trial asks about a macro.
    pub(super) fn note_name(&self, name: &str) {
        if let Some(trial) = self.trial {
            trial.names.borrow_mut().push(name.to_owned());
        }
    }

    /// Says that the line on trial may come out otherwise in any other unit.
    pub(super) fn keep_to_itself(&self) {
        if let Some(trial) = self.trial {
            trial.is_private.set(true);
        }
    }

    /// The unit's sort of build, unless it can share nothing of a line.
    fn build_sharing(&self, line: Line) -> Option<u64> {
        let is_header = line.row.is_some_and(|row| !self.context.owns(row));
        self.context.common_build.filter(|_| is_header)
    }

    /// Whether a directive holds that no include stands under.
    pub(super) fn outcome_among_units(&self, line: Line, directive: &[u8]) -> Truth {
        if self.build_sharing(line).is_none() {
            return self.evaluate(line, directive);
        }
        self.outcome_in_snapshot(line, directive)
    }

    fn outcome_in_snapshot(&self, line: Line, directive: &[u8]) -> Truth {
        let all = &self.resolver.catalogue.cpp.verdicts;
        let verdicts = all.read(&(line, NameHash::of(directive)), Arc::default);
        self.outcome_by(&verdicts, line, directive)
    }

    /// Whether a directive holds that some includes stand under.
    pub(super) fn outcome_of_test(&self, test: &Test, line: Line) -> Truth {
        // The test outlasts unsaved texts, and any of those can define one of its macros.
        if self.resolver.catalogue.edited.is_some() {
            return self.outcome_in_snapshot(line, &test.directive);
        }
        self.outcome_by(&test.verdicts, line, &test.directive)
    }

    /// Whether a directive holds, by what is known of it or else afresh.
    fn outcome_by(&self, verdicts: &Verdicts, line: Line, directive: &[u8]) -> Truth {
        let Some(build) = self.build_sharing(line) else {
            return self.outcome(line, directive);
        };

        for grounds in verdicts.0.iter().filter(|grounds| grounds.build == build) {
            let Some(arrangement) = self.arrangement(grounds, line) else {
                break;
            };
            if let Some(&(_, truth)) = grounds.outcomes.iter().find(|(own, _)| *own == arrangement)
            {
                return truth;
            }
        }
        self.judge_for_all(verdicts, build, line, directive)
    }

    fn judge_for_all(
        &self,
        verdicts: &Verdicts,
        build: u64,
        line: Line,
        directive: &[u8],
    ) -> Truth {
        let trial = Trial::default();
        let on_trial = Reading {
            trial: Some(&trial),
            ..*self
        };
        let Some(truth) = memo::question(|| on_trial.outcome(line, directive)) else {
            return Truth::LikelyOff;
        };

        let new = self.grounds(build, trial.names.take());
        let Some(arrangement) = self
            .arrangement(&new, line)
            .filter(|_| !trial.is_private.get())
        else {
            return truth;
        };

        let mut known = verdicts.0.iter();
        match known.find(|known| {
            known.build == build && known.names == new.names && known.files == new.files
        }) {
            Some(known) => known.outcomes.offer((arrangement, truth)),
            None => {
                new.outcomes.offer((arrangement, truth));
                verdicts.0.offer(new);
            }
        }
        truth
    }

    fn grounds(&self, build: u64, mut names: Vec<String>) -> Grounds {
        names.sort_unstable();
        names.dedup();

        // An `#undef` counts only where something defines the macro.
        let mut files = Vec::new();
        for name in &names {
            if let Some(homes) = self.resolver.macro_homes(name) {
                files.extend(homes.iter());
                files.extend(
                    self.resolver
                        .files_with(Vocabulary::Undefined, name.as_bytes())
                        .iter(),
                );
            }
        }
        files.sort_unstable();
        files.dedup();

        Grounds {
            build,
            names: names
                .iter()
                .map(|name| NameHash::of(name.as_bytes()))
                .collect(),
            files: files.into(),
            outcomes: List::default(),
        }
    }

    /// Stands for which of the files are read, how surely, and where each stands to the others and to
    /// the line's own. `None` if the unit has a say of its own.
    fn arrangement(&self, grounds: &Grounds, line: Line) -> Option<u64> {
        let context = self.context;
        let has_say = |&name: &NameHash| {
            context.origin.may_touch(name)
                || context
                    .host
                    .as_ref()
                    .is_some_and(|host| host.source.may_touch(name))
                || context.assumptions.may_bear_on(name)
        };
        if grounds.names.iter().any(has_say) {
            return None;
        }

        let sight = self.sight;
        let mut read = grounds
            .files
            .iter()
            .copied()
            .filter(|&row| sight.is_likely_read(row))
            .peekable();
        if read.peek().is_none() {
            return Some(u64::from(sight.has_unlikely_files()));
        }

        let mut entries = Vec::new();
        for row in read.chain(line.row.filter(|&row| sight.is_likely_read(row))) {
            if context.owns(row) {
                return None;
            }
            let read = sight.reads[&row];
            entries.push((read.first, row, false));
            entries.extend(read.sure.map(|sure| (sure, row, true)));
        }
        entries.sort_unstable();
        entries.dedup();

        // The nearest of them that an include lies in, and the line there.
        let position = |entry: u32| entries.iter().position(|own| own.0 == entry);
        let around = |include: Entry| {
            let mut outwards = std::iter::once(include).chain(sight.outwards(include.parent));
            outwards.find_map(|step| Some((position(step.parent?)?, step.line)))
        };

        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        for &(entry, row, is_sure) in &entries {
            (
                position(entry),
                row,
                is_sure,
                around(sight.entries[entry as usize]),
            )
                .hash(&mut hasher);
        }

        // From the first unlikely include on, a macro may have been undefined unseen.
        let place_of = |(count, include): (u32, Entry)| {
            (
                entries.partition_point(|own| own.0 < count),
                around(include),
            )
        };
        sight.first_unlikely.map(place_of).hash(&mut hasher);
        Some(hasher.finish())
    }
}
