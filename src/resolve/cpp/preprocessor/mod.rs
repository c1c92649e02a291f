//! What a preprocessor would know at a place: which files are read, which `#if` arms are on, and
//! which macros are in force. With no build, each of these is a [`Truth`], and often only likely.
//!
//! Nothing here knows of scopes or types.

mod arms;
mod assumptions;
pub mod bounds;
mod build;
mod choosing;
pub mod graph;
mod guessing;
pub mod includes;
mod likeliest;
mod locating;
mod macros;
mod sight;
mod unlikely;
mod verdicts;
mod walk;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use assumptions::Assumptions;
use build::Build;
pub use guessing::Guesses;
use includes::{Host, Links};
pub use locating::Locations;
use locating::Locator;
pub use macros::{InForce, is_in_macro, parsed};
pub use sight::{Moment, Sight};
use verdicts::Trial;
pub use verdicts::Verdicts;

use crate::files::Root;
use crate::index::RowId;
use crate::lang::Kind;
use crate::lang::cpp::conditions::Truth;
use crate::resolve::catalogue::Brief;
use crate::resolve::{Memo, Resolver};
use crate::source::Source;

/// A place in a file.
#[derive(Clone, Copy)]
pub struct Point<'s> {
    pub source: &'s Arc<Source>,
    pub offset: u32,
}

/// A line of a file that need not have been read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    /// `None` for an asking file that the index does not have.
    row: Option<RowId>,
    number: u32,
}

/// One file's compilation, in a build that keeps one place of it.
pub struct Context {
    /// The file that asks.
    pub origin: Arc<Source>,
    /// Where the origin is included, if it is a fragment.
    pub host: Option<Host>,
    /// The system's headers are read too.
    pub sees_system: bool,
    /// The rows of the origin and of its host.
    own_rows: [Option<RowId>; 2],
    assumptions: Assumptions,
    build: Build,
    /// The sort of its build, if its includes mean what they do from any other file: it has no flags,
    /// and reads neither the system's headers nor those that a build has written among the sources.
    common_build: Option<u64>,
    /// What the root includes, and what builds of its sort make it include.
    links: OnceLock<Links>,
    forced: OnceLock<Vec<RowId>>,
    starts: OnceLock<Option<bounds::Starts>>,
    sight: Memo<(), Arc<Sight>>,
    is_walked: AtomicBool,
    /// The outcome of each `#if` line that has been asked about.
    outcomes: Memo<Line, Option<Truth>>,
}

impl Context {
    /// The arms around `offset` are taken as on: whoever reads a place means a build that has it.
    pub fn new(
        resolver: &Resolver,
        origin: &Arc<Source>,
        offset: Option<u32>,
        host: Option<Host>,
        sees_system: bool,
    ) -> Context {
        resolver.cpp.bounds.count_unit();

        let mut assumptions = Assumptions::default();
        if let Some(offset) = offset {
            assumptions.keep(
                resolver,
                Point {
                    source: origin,
                    offset,
                },
            );
        }
        if let Some(Host { source, offset }) = &host {
            assumptions.keep(
                resolver,
                Point {
                    source,
                    offset: *offset,
                },
            );
        }

        assumptions.avoid_errors(resolver, origin, offset);

        let own_files = [Some(origin), host.as_ref().map(|host| &host.source)];
        let own_rows = own_files.map(|source| resolver.row_of(source?.file));

        let root = host.as_ref().map_or(origin, |host| &host.source);
        let build = Build::new(resolver, origin, root);
        let is_common = build.flags.is_none()
            && !sees_system
            && build.generated_folders(resolver.conventions()).is_empty()
            && !own_rows.iter().flatten().any(|row| row.is_annexed());

        Context {
            common_build: is_common.then(|| build.sort()),
            origin: origin.clone(),
            host,
            sees_system,
            own_rows,
            assumptions,
            build,
            links: OnceLock::new(),
            forced: OnceLock::new(),
            starts: OnceLock::new(),
            sight: Memo::default(),
            is_walked: AtomicBool::new(false),
            outcomes: Memo::default(),
        }
    }

    /// Whether a row is the asking file's or its host's.
    pub fn owns(&self, row: RowId) -> bool {
        self.own_rows.contains(&Some(row))
    }

    fn locator<'l>(&'l self, resolver: &'l Resolver<'l>) -> Locator<'l> {
        Locator {
            resolver,
            path: &self.build.search_path,
        }
    }

    /// The file that a compiler would be given.
    fn root(&self) -> &Arc<Source> {
        self.host.as_ref().map_or(&self.origin, |host| &host.source)
    }
}

#[derive(Clone, Copy)]
pub struct Preprocessor<'p> {
    pub resolver: &'p Resolver<'p>,
    pub context: &'p Context,
}

/// The preprocessor with the files that it has read so far. A condition depends only on what comes
/// before it, so it can be judged while the rest are still unread.
#[derive(Clone, Copy)]
struct Reading<'p> {
    resolver: &'p Resolver<'p>,
    context: &'p Context,
    sight: &'p Sight,
    /// Set while an `#if` is judged for other units too.
    trial: Option<&'p Trial>,
}

impl<'p> Preprocessor<'p> {
    pub fn sight(&self) -> Arc<Sight> {
        self.context.sight.get(&(), || {
            self.context.is_walked.store(true, Relaxed);
            Arc::new(Sight::walk(*self))
        })
    }

    fn root_links(&self) -> &'p Links {
        let Preprocessor { resolver, context } = *self;
        context
            .links
            .get_or_init(|| Links::of_source(resolver, context.root()))
    }

    /// Whether the unit's macros are all in the index, and it is one of very many.
    pub fn is_one_of_many(&self) -> bool {
        self.context.common_build.is_some() && self.resolver.cpp.bounds.is_busy()
    }

    /// Whether a file is read, if that takes no walk.
    fn plainly_reads(&self, row: RowId) -> Option<Truth> {
        let plainly = self.plainly()?;
        if self.context.owns(row) {
            return Some(Truth::On);
        }
        if plainly.never_reads(row) {
            return Some(Truth::Off);
        }
        plainly.surely_reads(row).then_some(Truth::On)
    }

    /// Whether an indexed file is read.
    pub fn reads_row(&self, row: RowId) -> Truth {
        self.plainly_reads(row)
            .unwrap_or_else(|| self.sight().reads(self.resolver, row))
    }

    /// Whether the likeliest build reads an indexed file. That is quicker to tell.
    pub fn likely_reads_row(&self, row: RowId) -> bool {
        let plainly = self.plainly_reads(row).map(Truth::is_likely);
        plainly.unwrap_or_else(|| self.sight().is_likely_read(row))
    }

    /// Whether the likeliest build reads a file.
    pub fn likely_reads(&self, source: &Source) -> bool {
        self.is_own(source)
            || source.file == self.context.root().file
            || self
                .resolver
                .row_of(source.file)
                .is_some_and(|row| self.likely_reads_row(row))
    }

    fn reading<T>(&self, ask: impl FnOnce(Reading) -> T) -> T {
        let sight = self.sight();
        ask(Reading {
            resolver: self.resolver,
            context: self.context,
            sight: &sight,
            trial: None,
        })
    }

    fn is_own(&self, source: &Source) -> bool {
        source.file == self.context.origin.file || source.file.root() != Root::Checkout
    }

    /// Whether a file is read.
    pub fn reads(&self, source: &Source) -> Truth {
        if self.is_own(source) || source.file == self.context.root().file {
            return Truth::On;
        }

        let row = self.resolver.row_of(source.file);
        row.map_or(Truth::Off, |row| self.reads_row(row))
    }

    /// The files in sight that no index has, and that have a wanted declaration of a name.
    pub fn annexed_declaring(
        &self,
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        // Most units have none, and many a name is looked up without their sight being walked.
        if !self.context.sees_system && self.resolver.corpus.configuration.folder().is_none() {
            return Vec::new();
        }
        self.sight()
            .annexed_declaring(self.resolver, name, is_wanted)
    }

    /// A header's likeliest definition of a macro, among all that it may include.
    pub fn system_home_of(&self, header: &Source, name: &str) -> Option<RowId> {
        let closure = self.context.locator(self.resolver).closure(header.file)?;
        let is_macro = |_: RowId, found: Brief| found.kind == Kind::Macro;
        let rows = self
            .resolver
            .annexed_declaring(name, |row| closure.contains(&row), is_macro);
        rows.first().copied()
    }

    /// A macro that a command defines, as it would follow `-D`.
    pub fn given_by_command(&self, name: &str) -> Option<String> {
        let (definition, _) = self
            .context
            .build
            .given(self.resolver.conventions(), name)?;
        Some(format!("{name}{}", definition.replacen(' ', "=", 1)))
    }

    /// Whether the arms around a place are on, given that `viewpoint` is compiled.
    pub fn keeps(&self, point: Point, viewpoint: Point) -> Truth {
        let is_same_file = point.source.file == viewpoint.source.file;
        let given = is_same_file.then_some(viewpoint.offset);

        match arms::demand(point, given) {
            arms::Demand::Settled(truth) => truth,
            arms::Demand::Tests(tests) => {
                self.reading(|reading| reading.meets(point.source, &tests))
            }
        }
    }

    /// Whether a place is compiled, given that `viewpoint` is.
    pub fn presence(&self, point: Point, viewpoint: Point) -> Truth {
        let is_same_file = point.source.file == viewpoint.source.file;
        let of_file = if is_same_file {
            Truth::On
        } else {
            self.reads(point.source)
        };
        of_file.min(self.keeps(point, viewpoint))
    }

    /// Whether a compiler meets one place only after another.
    pub fn comes_after(&self, point: Point, other: Point) -> bool {
        if point.source.file == other.source.file {
            return point.offset > other.offset;
        }
        if point.source.file.root() != Root::Checkout {
            return false;
        }

        let is_plainly_before = || {
            let row = self.resolver.row_of(point.source.file)?;
            Some(
                self.plainly()?
                    .has_read(row, other.source.line_of(other.offset)),
            )
        };
        if other.source.file == self.context.origin.file && is_plainly_before() == Some(true) {
            return false;
        }

        self.reading(|reading| {
            let moment = |point: Point| reading.sight.likely_moment(reading.line_of(point));
            moment(point)
                .zip(moment(other))
                .is_some_and(|(own, other)| own > other)
        })
    }

    /// Whether a file is for another architecture or system than the likeliest build's.
    pub fn is_foreign(&self, path: &[u8]) -> bool {
        self.context
            .build
            .is_foreign(self.resolver.conventions(), path)
    }

    /// Whether the checkout or the user says anything of the build.
    pub fn is_configured(&self) -> bool {
        !self.resolver.corpus.configuration.options().is_empty()
            || self.context.build.flags.is_some()
            || !self.resolver.conventions().configured.is_empty()
    }

    /// Whether the build's options rule out a file's architecture.
    pub fn is_ruled_out(&self, path: &[u8]) -> bool {
        self.context
            .build
            .rules_out(self.resolver.conventions(), path)
    }
}

impl Reading<'_> {
    fn line_of(&self, point: Point) -> Line {
        // The end of a file comes after a `#define` on its last line.
        let is_end = point.offset as usize >= point.source.text.len();
        Line {
            row: self.resolver.row_of(point.source.file),
            number: point.source.line_of(point.offset) + u32::from(is_end),
        }
    }
}
