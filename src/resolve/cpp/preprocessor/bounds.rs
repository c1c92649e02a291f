//! What is plain of a unit's sight before it is walked. A file that unconditional includes lead to is
//! read in every build, and one that no include can lead to is read in none.
//!
//! Both are worked out once for each header, and shared by all units. That pays only in a request
//! that reads many, so no other has bounds. Its answers are the same.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use hashbrown::HashSet;

use super::Preprocessor;
use super::graph::may_include_directly;
use super::includes::{Included, Links};
use crate::checkout::file_name;
use crate::index::{Link, RowId, RowSet, Term, Vocabulary};
use crate::lang::IncludeForm;
use crate::resolve::Resolver;

/// A request that has made more units than this is likely to make thousands.
const FEW_UNITS: usize = 64;
/// A file with more ancestors is likely to be in sight, and they are not worth listing.
const MOST_ANCESTORS: usize = 1000;
/// What a header surely brings is listed once so many searches have gone through it.
const FEW_VISITS: usize = 16;

/// What lasts as long as a snapshot.
#[derive(Default)]
pub struct Lasting {
    /// `None` in a checkout with modules, which are not asked for by their files' names.
    survey: OnceLock<Option<Arc<Survey>>>,
}

/// What one pass over all includes finds.
#[derive(Default)]
struct Survey {
    /// Every file name that one has.
    names: HashSet<Term>,
    /// The files that include whatever a macro names.
    open_ended: Vec<RowId>,
}

/// What lasts as long as a request.
#[derive(Default)]
pub struct Passing {
    units: AtomicUsize,
    bounds: OnceLock<Option<Bounds>>,
}

impl Passing {
    pub fn count_unit(&self) {
        self.units.fetch_add(1, Relaxed);
    }

    /// Whether what is shared among units is worth working out.
    pub fn is_busy(&self) -> bool {
        self.units.load(Relaxed) > FEW_UNITS
    }
}

pub struct Bounds {
    survey: Arc<Survey>,
    /// By row, for the files that something includes. This takes no lock.
    headers: Vec<OnceLock<Option<Box<Header>>>>,
}

/// Each part is found when it is first asked for.
#[derive(Default)]
struct Header {
    /// The files that may include it, and that may be included themselves.
    includers: OnceLock<Box<[RowId]>>,
    /// Itself, those, theirs and so on, in order, unless they are many.
    ancestors: OnceLock<Option<Box<[RowId]>>>,
    /// Itself, and all that it includes under no `#if`, directly or not, in order.
    sure: OnceLock<Box<[RowId]>>,
    /// How often that has been wanted.
    visits: AtomicUsize,
}

/// The includes of a unit's own file.
pub(super) struct Starts {
    sure: Vec<(RowId, u32)>,
    /// Every file that any may mean.
    possible: Vec<RowId>,
}

impl Survey {
    fn of(resolver: &Resolver) -> Option<Arc<Survey>> {
        let mut survey = Survey::default();
        let mut has_modules = false;

        for file in resolver.corpus.snapshot.files() {
            file.each_link(|link| {
                if let Link::Include { name, form, .. } = link {
                    has_modules |= form.is_module() && file.language().is_c_family();
                    survey.names.insert(name_term(name));
                    survey
                        .open_ended
                        .extend((form == IncludeForm::Computed).then_some(file.id));
                }
            });
        }

        survey.open_ended.dedup();

        let forced = &resolver.conventions().includes.forced;
        survey
            .names
            .extend(forced.iter().map(|name| name_term(name.as_bytes())));
        (!has_modules).then(|| Arc::new(survey))
    }
}

fn name_term(path: &[u8]) -> Term {
    Term::new(Vocabulary::Included, file_name(path))
}

/// The includes that stand under no `#if` and can mean only one file, each with its line.
pub fn sure_includes(links: &Links) -> impl Iterator<Item = (RowId, u32)> {
    let runs = links
        .runs
        .iter()
        .filter(|run| run.tests.is_empty() && !run.has_more_tests);
    runs.flat_map(|run| &run.includes)
        .filter_map(|include| match include.included {
            Included::One(row) => Some((row, include.line)),
            _ => None,
        })
}

impl Bounds {
    /// `None` until the request is busy.
    pub fn of<'r>(resolver: &'r Resolver) -> Option<&'r Bounds> {
        let passing = &resolver.cpp.bounds;
        match passing.bounds.get() {
            Some(bounds) => bounds.as_ref(),
            None => passing.is_busy().then(|| Bounds::at_once(resolver))?,
        }
    }

    /// For a request that is known to be about to read many units.
    pub fn at_once<'r>(resolver: &'r Resolver) -> Option<&'r Bounds> {
        let new = || {
            let survey = &resolver.catalogue.cpp.bounds.survey;
            Some(Bounds {
                survey: survey.get_or_init(|| Survey::of(resolver)).clone()?,
                headers: (0..resolver.corpus.snapshot.row_limit())
                    .map(|_| OnceLock::new())
                    .collect(),
            })
        };
        resolver.cpp.bounds.bounds.get_or_init(new).as_ref()
    }

    pub fn is_included(&self, resolver: &Resolver, row: RowId) -> bool {
        self.header(resolver, row).is_some()
    }

    /// The files that include whatever a macro names.
    pub fn open_ended(&self) -> &[RowId] {
        &self.survey.open_ended
    }

    /// `None` if nothing includes the file.
    fn header(&self, resolver: &Resolver, row: RowId) -> Option<&Header> {
        let is_included = || self.survey.names.contains(&name_term(resolver.path(row)));
        let header = self.headers[row.index()].get_or_init(|| is_included().then(Box::default));
        header.as_deref()
    }

    /// The files that may include one, and that may be included themselves.
    pub fn includers(&self, resolver: &Resolver, row: RowId) -> &[RowId] {
        let find = || {
            let naming = resolver.files_with(Vocabulary::Included, file_name(resolver.path(row)));
            let headers = naming
                .iter()
                .copied()
                .filter(|&other| self.header(resolver, other).is_some());
            headers
                .filter(|&other| may_include_directly(resolver, other, row))
                .collect()
        };
        self.header(resolver, row)
            .map_or(&[], |header| header.includers.get_or_init(find))
    }

    /// The files of which a unit must include one if it is to read this one, in order. `None` if they
    /// are many.
    pub fn ancestors(&self, resolver: &Resolver, row: RowId) -> Option<&[RowId]> {
        let Some(header) = self.header(resolver, row) else {
            return Some(&[]);
        };
        header
            .ancestors
            .get_or_init(|| self.find_ancestors(resolver, row))
            .as_deref()
    }

    fn find_ancestors(&self, resolver: &Resolver, row: RowId) -> Option<Box<[RowId]>> {
        let has_many = |row: RowId| {
            let header = self.header(resolver, row);
            header.is_some_and(|header| matches!(header.ancestors.get(), Some(None)))
        };

        let mut met: HashSet<RowId> = HashSet::from([row]);
        let mut found = vec![row];
        let mut next = 0;
        while let Some(&inner) = found.get(next) {
            if found.len() > MOST_ANCESTORS || has_many(inner) {
                return None;
            }
            let includers = self.includers(resolver, inner).iter().copied();
            found.extend(includers.filter(|&includer| met.insert(includer)));
            next += 1;
        }

        found.sort_unstable();
        Some(found.into())
    }

    /// Whether some files surely bring one that is wanted, or are one. `has_wanted` is given files in
    /// order.
    pub fn surely_bring(
        &self,
        resolver: &Resolver,
        mut rows: Vec<RowId>,
        has_wanted: impl Fn(&[RowId]) -> bool,
    ) -> bool {
        if rows.iter().any(|&row| has_wanted(&[row])) {
            return true;
        }

        let mut next = 0;
        while let Some(&row) = rows.get(next) {
            next += 1;
            if let Some(all) = self.brought_if_popular(resolver, row) {
                if has_wanted(all) {
                    return true;
                }
                continue;
            }

            for (included, _) in sure_includes(Links::of(resolver, row)) {
                if has_wanted(&[included]) {
                    return true;
                }
                if !rows.contains(&included) {
                    rows.push(included);
                }
            }
        }
        false
    }

    fn brought_if_popular(&self, resolver: &Resolver, start: RowId) -> Option<&[RowId]> {
        let find = || {
            let mut met = RowSet::default();
            met.insert(start);

            let mut found = vec![start];
            let mut next = 0;
            while let Some(&row) = found.get(next) {
                let included = sure_includes(Links::of(resolver, row)).map(|(row, _)| row);
                found.extend(included.filter(|&row| met.insert(row)));
                next += 1;
            }
            found.sort_unstable();
            found.into()
        };

        let header = self.header(resolver, start)?;
        let is_popular =
            header.sure.get().is_some() || header.visits.fetch_add(1, Relaxed) >= FEW_VISITS;
        is_popular.then(|| &**header.sure.get_or_init(find))
    }
}

/// The bounds of one unit.
#[derive(Clone, Copy)]
pub(super) struct Plainly<'p> {
    resolver: &'p Resolver<'p>,
    bounds: &'p Bounds,
    starts: &'p Starts,
    /// No header includes the unit's own file, so its lines are met in their order.
    is_outermost: bool,
}

impl<'p> Preprocessor<'p> {
    /// `None` once the sight has been walked, since it then tells more, and as quickly.
    pub(super) fn plainly(&self) -> Option<Plainly<'p>> {
        let Preprocessor { resolver, context } = *self;

        // C++ needs the walk in any case, for `using namespace`.
        let is_worth_it = !context.is_walked.load(Relaxed) && !context.origin.is_cpp();
        if !is_worth_it || context.common_build.is_none() || context.host.is_some() {
            return None;
        }

        let bounds = Bounds::of(resolver)?;
        Some(Plainly {
            resolver,
            bounds,
            starts: context
                .starts
                .get_or_init(|| self.starts(bounds))
                .as_ref()?,
            is_outermost: !bounds.is_included(resolver, context.own_rows[0]?),
        })
    }

    /// `None` if the file has gained an include of something that the index takes to be included nowhere.
    fn starts(&self, bounds: &Bounds) -> Option<Starts> {
        let links = self.root_links();
        let forced = self.forced_by_habit().iter().copied();
        let possible: Vec<RowId> = links.files().chain(forced.clone()).collect();

        let is_known = possible
            .iter()
            .all(|&row| bounds.is_included(self.resolver, row));
        is_known.then(|| Starts {
            sure: forced
                .map(|row| (row, 0))
                .chain(sure_includes(links))
                .collect(),
            possible,
        })
    }
}

impl Plainly<'_> {
    /// Whether no build reads a file. `false` says nothing.
    pub fn never_reads(&self, row: RowId) -> bool {
        let Some(ancestors) = (!row.is_annexed())
            .then(|| self.bounds.ancestors(self.resolver, row))
            .flatten()
        else {
            return false;
        };
        ancestors.is_empty()
            || self
                .starts
                .possible
                .iter()
                .all(|start| ancestors.binary_search(start).is_err())
    }

    /// Whether every build reads a file. `false` says nothing.
    pub fn surely_reads(&self, row: RowId) -> bool {
        self.brings(row, u32::MAX)
    }

    /// Whether every build has read a file before a line of the unit's own. `false` says nothing.
    pub fn has_read(&self, row: RowId, line: u32) -> bool {
        self.is_outermost && self.brings(row, line)
    }

    fn brings(&self, row: RowId, before: u32) -> bool {
        if row.is_annexed() || !self.bounds.is_included(self.resolver, row) {
            return false;
        }

        let earlier = self.starts.sure.iter().filter(|&&(_, line)| line < before);
        let starts = earlier.map(|&(start, _)| start).collect();
        self.bounds.surely_bring(self.resolver, starts, |rows| {
            rows.binary_search(&row).is_ok()
        })
    }
}
