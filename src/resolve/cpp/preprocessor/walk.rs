//! Follows a unit's includes as the likeliest build does, and judges each `#if` by what came before
//! it.

use super::build::Build;
use super::includes::{self, Included, Links, Run, Written};
use super::locating::{file_in, row_for};
use super::sight::{Entry, Read, Sight};
use super::{Line, Preprocessor, Reading};
use crate::checkout::{folder_of, is_outside};
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::IncludeForm;
use crate::lang::cpp::conditions::Truth;
use crate::search::ranking::nearness;

/// Includes that nest deeper than this are taken as merely possible. Compilers stop at 200.
const DEEPEST: usize = 200;

impl Sight {
    pub(super) fn walk(preprocessor: Preprocessor) -> Sight {
        let Preprocessor { resolver, context } = preprocessor;
        let root = context.root();
        let row = resolver.row_of(root.file);

        let hosted = context.host.as_ref().and_then(|host| {
            Some((
                resolver.row_of(context.origin.file)?,
                host.source.line_of(host.offset),
            ))
        });
        let mut walker = Walker {
            preprocessor,
            sight: Sight {
                root: row,
                has_annexed: row.is_some_and(RowId::is_annexed),
                ..Sight::default()
            },
            depth: 0,
            hosted,
        };

        let unentered = Read {
            first: u32::MAX,
            sure: None,
        };
        walker.sight.likely.extend(row.map(|row| (row, unentered)));
        walker.read_forced();
        walker.read(row, &Links::of_source(resolver, root), None, Truth::On);
        walker.sight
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
    /// Reads what `-include` names, or with no flags what builds of this sort usually do.
    fn read_forced(&mut self) {
        let Preprocessor { context, .. } = self.preprocessor;
        let root = &context.root().path;
        let place = Entry {
            parent: None,
            line: 0,
        };

        if let Some(flags) = &context.build.flags {
            for name in &flags.forced {
                let written = Written {
                    name,
                    form: IncludeForm::Quoted,
                };
                self.follow(root, written, &Included::Outside, place, Truth::On);
            }
            return;
        }
        let preprocessor = self.preprocessor;
        for forced in preprocessor.forced_by_habit() {
            self.enter(forced, place, Truth::On);
        }
    }

    /// Follows the includes of a file that is itself read as surely as `truth` says.
    fn read(&mut self, row: Option<RowId>, links: &Links, entry: Option<u32>, truth: Truth) {
        let Preprocessor { resolver, context } = self.preprocessor;
        let includer = row.map_or(&context.root().path[..], |row| resolver.path(row));

        for run in &links.runs {
            let truth = truth.min(self.judge(row, run));
            for include in run.includes.iter().filter(|_| truth > Truth::Off) {
                let place = Entry {
                    parent: entry,
                    line: include.line,
                };
                self.follow(includer, include.written(), &include.included, place, truth);
            }
        }
    }

    /// Follows one include: to where the disk has it, and else to where it is guessed to be.
    fn follow(
        &mut self,
        includer: &[u8],
        written: Written,
        guess: &Included,
        place: Entry,
        truth: Truth,
    ) {
        let Preprocessor { resolver, context } = self.preprocessor;
        let flags = context.build.flags.as_ref();

        match self.preprocessor.on_disk(includer, written, guess) {
            Some(file) if resolver.is_system_file(file) => {
                self.read_system_header(includer, file, place, truth);
                if flags.is_none() {
                    self.include(guess, place, truth);
                }
            }
            Some(file) => {
                let is_disputed = flags.is_some_and(|flags| flags.has_disputed_folders);
                let is_as_guessed =
                    |row: RowId| matches!(guess, Included::One(guessed) if *guessed == row);
                match row_for(resolver, file) {
                    Some(row) if is_disputed && !is_as_guessed(row) => {
                        self.enter(row, place, truth.min(Truth::LikelyOn));
                        self.include(guess, place, Truth::LikelyOff);
                    }
                    Some(row) => self.enter(row, place, truth),
                    None => self.sight.has_missing_headers = true,
                }
            }
            // The flags do not lead to it, so they are stale or the build has yet to make it.
            None if flags.is_some() && written.form != IncludeForm::Module => {
                self.sight.has_missing_headers |= truth.is_likely();
                self.include(guess, place, truth.min(Truth::LikelyOn));
            }
            None => self.include(guess, place, truth),
        }
    }

    fn read_system_header(&mut self, includer: &[u8], file: FileId, place: Entry, truth: Truth) {
        let Preprocessor { resolver, context } = self.preprocessor;
        self.sight.has_outside_headers |= truth.is_likely();

        let is_own_include =
            !is_outside(includer) || !resolver.is_system_file(FileId::in_checkout(includer));
        if is_own_include && !self.sight.system_headers.contains(&file) {
            self.sight.system_headers.push(file);
        }

        // A header that this machine has is one that a configure step would have found.
        let truth = if is_own_include {
            truth.max(Truth::LikelyOn)
        } else {
            truth
        };
        if context.sees_system
            && truth.is_likely()
            && let Some(row) = row_for(resolver, file)
        {
            self.enter(row, place, truth);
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
        self.sight.has_annexed |= row.is_annexed();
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
    fn forced_by_habit(&self) -> impl Iterator<Item = RowId> {
        self.resolver
            .conventions()
            .includes
            .forced
            .iter()
            .filter_map(|name| {
                let written = Written {
                    name: name.as_bytes(),
                    form: IncludeForm::Angled,
                };
                match includes::included(self.resolver, &self.context.root().path, written) {
                    Included::One(row) => Some(row),
                    _ => None,
                }
            })
    }

    /// Whether the system's headers can be meant at all. A kernel has its own of everything.
    pub fn is_hosted(&self) -> bool {
        self.context.build.flags.is_some() || self.forced_by_habit().next().is_none()
    }

    /// The file that the flags lead an include to. With none, the disk is asked only for what the
    /// index cannot serve.
    fn on_disk(&self, includer: &[u8], written: Written, guess: &Included) -> Option<FileId> {
        let Preprocessor { resolver, context } = *self;
        let searched = || context.locator(resolver).find(includer, written);
        if context.build.flags.is_some() {
            return searched();
        }

        let is_unserved = match guess {
            Included::Outside | Included::Unbuilt => true,
            Included::ByArchitecture { own, .. } => own.is_empty(),
            _ => false,
        };
        let generated = || {
            let folders = context.build.generated_folders(resolver.conventions());
            let beside = (written.form == IncludeForm::Quoted && !folders.is_empty())
                .then(|| folder_of(includer));
            let mut folders = beside
                .into_iter()
                .chain(folders.iter().map(String::as_bytes));
            folders
                .find_map(|folder| file_in(resolver, folder, written.name))
                .filter(|file| !is_outside(file.path()))
        };

        let may_be_the_systems =
            context.sees_system && matches!(guess, Included::Outside | Included::Namesake(_));
        let of_system = || searched().filter(|&file| resolver.is_system_file(file));
        is_unserved
            .then(generated)
            .flatten()
            .or_else(|| may_be_the_systems.then(of_system)?)
    }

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
        let on_disk = self.on_disk(includer, written, &included);
        if let Some(row) = on_disk.and_then(|file| row_for(self.resolver, file)) {
            let is_sure = build
                .flags
                .as_ref()
                .map_or(included.files().is_empty(), |flags| {
                    !flags.has_disputed_folders
                });
            let others = included
                .files()
                .into_iter()
                .filter(|&other| !is_sure && other != row);
            let is_read = if is_sure { Truth::On } else { Truth::LikelyOn };
            return ([row].into_iter().chain(others).collect(), is_read);
        }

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
