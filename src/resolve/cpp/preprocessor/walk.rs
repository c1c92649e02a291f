//! Follows a unit's includes as the likeliest build does, and judges each `#if` by what came before
//! it.

use hashbrown::HashMap;

use super::includes::{Included, Links, Ports, Run, Written};
use super::locating::row_for;
use super::sight::{Entry, Read, Sight};
use super::{Line, Preprocessor, Reading};
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::IncludeForm;
use crate::lang::cpp::conditions::Truth;

/// Includes that nest deeper than this are taken as merely possible. Compilers stop at 200.
const DEEPEST: usize = 200;
/// Room is made at once for so many files and `#if` lines.
const USUAL_FILES: usize = 800;
const USUAL_TESTS: usize = 200;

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
                entries: Vec::with_capacity(USUAL_FILES),
                reads: HashMap::with_capacity(USUAL_FILES),
                judged: HashMap::with_capacity(USUAL_TESTS),
                has_annexed: row.is_some_and(RowId::is_annexed),
                ..Sight::default()
            },
            depth: 0,
            hosted,
            is_in_module: !root.outline().module.is_empty(),
            ports_followed: HashMap::new(),
        };
        walker.sight.unlikely.is_common = context.common_build.is_some();

        let unentered = Read {
            first: u32::MAX,
            sure: None,
        };
        if let Some(row) = row {
            walker.sight.likely.insert(row);
            walker.sight.reads.insert(row, unentered);
        }
        walker.read_forced();
        walker.read(row, preprocessor.root_links(), None, Truth::On);
        walker.sight
    }
}

struct Walker<'w> {
    preprocessor: Preprocessor<'w>,
    sight: Sight,
    depth: usize,
    /// The asking fragment, and the line of the root that it is read from.
    hosted: Option<(RowId, u32)>,
    is_in_module: bool,
    /// How surely each has been included so far, by its id.
    ports_followed: HashMap<usize, Truth>,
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
                let is_read = if flags.is_partial {
                    Truth::LikelyOn
                } else {
                    Truth::On
                };
                self.follow(root, written, &Included::Outside, place, is_read);
            }
            return;
        }
        for &forced in self.preprocessor.forced_by_habit() {
            self.enter(forced, place, Truth::On);
        }
    }

    /// Follows the includes of a file that is itself read as surely as `truth` says.
    fn read(&mut self, row: Option<RowId>, links: &Links, entry: Option<u32>, truth: Truth) {
        let Preprocessor { resolver, context } = self.preprocessor;
        let includer = || row.map_or(&context.root().path[..], |row| resolver.path(row));

        for run in &links.runs {
            let truth = truth.min(self.judge(row, run));
            for include in run.includes.iter().filter(|_| truth > Truth::Off) {
                let place = Entry {
                    parent: entry,
                    line: include.line,
                };

                // What another module imports for itself gives types to its functions, and no names.
                let is_others = include.written().form == IncludeForm::PrivateModule
                    && row != self.sight.root
                    && !self.is_in_module;
                let truth = if is_others {
                    truth.min(Truth::LikelyOff)
                } else {
                    truth
                };

                match &include.included {
                    _ if context.common_build.is_none() => {
                        self.follow(
                            includer(),
                            include.written(),
                            &include.included,
                            place,
                            truth,
                        );
                    }
                    Included::One(row) => self.enter(*row, place, truth),
                    other => self.include(other, place, truth),
                }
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
            None if flags.is_some() && !written.form.is_module() => {
                self.sight.has_missing_headers |=
                    truth.is_likely() || written.form == IncludeForm::Computed;
                self.include(guess, place, truth.min(Truth::LikelyOn));
            }
            None => self.include(guess, place, truth),
        }
    }

    fn read_system_header(&mut self, includer: &[u8], file: FileId, place: Entry, truth: Truth) {
        let Preprocessor { resolver, context } = self.preprocessor;
        self.sight.has_outside_headers |= truth.is_likely();

        let is_own_include = !resolver.is_system_path(includer);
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

    fn judge(&mut self, row: Option<RowId>, run: &Run) -> Truth {
        let Preprocessor { resolver, context } = self.preprocessor;
        let mut truth = if run.has_more_tests {
            Truth::LikelyOn
        } else {
            Truth::On
        };

        for test in &run.tests {
            let line = Line {
                row,
                number: test.line,
            };
            let outcome = self.sight.judged.get(&line).copied().unwrap_or_else(|| {
                let reading = Reading {
                    resolver,
                    context,
                    sight: &self.sight,
                    trial: None,
                };
                reading.outcome_of_test(test, line)
            });

            self.sight.judged.insert(line, outcome);
            truth = truth.min(if test.must_hold { outcome } else { !outcome });
        }
        truth
    }

    fn include(&mut self, included: &Included, place: Entry, truth: Truth) {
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
            Included::ByArchitecture(ports) => self.include_ports(ports, place, truth),
            Included::Several(rows) => {
                let likeliest = self.preprocessor.likeliest(rows);
                for &row in rows {
                    self.enter(row, place, truth.min(Truth::likely(Some(row) == likeliest)));
                }
            }
        }
    }

    fn include_ports(&mut self, ports: &Ports, place: Entry, truth: Truth) {
        let followed = self.ports_followed.get(&ports.id());
        if followed.is_some_and(|&followed| followed >= truth) {
            return;
        }

        let build = &self.preprocessor.context.build;
        let mut has_own = Truth::Off;
        for &(architecture, row) in &ports.own {
            let is_read = build.reads_architecture(architecture);
            has_own = has_own.max(is_read);
            self.enter(row, place, truth.min(is_read));
        }

        if let Some(generic) = ports.generic {
            let is_read = if has_own.is_likely() {
                !has_own
            } else {
                build.reads_generic()
            };
            self.enter(generic, place, truth.min(is_read));
        }

        // To include them again adds nothing, unless one is the asking fragment or lay too deep.
        if self.hosted.is_none() && self.depth < DEEPEST {
            self.ports_followed.insert(ports.id(), truth);
        }
    }

    /// The walk's innermost loop: most includes are of a file that has been read.
    #[inline(always)]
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

        // A file is read again only to pass on that it has become sure.
        let known = if truth == Truth::On {
            &self.sight.sure
        } else {
            &self.sight.likely
        };
        if known.contains(row) || truth == Truth::Off || Some(row) == self.sight.root {
            return;
        }

        if truth.is_likely() && self.depth < DEEPEST {
            self.descend(row, place, truth);
        } else {
            self.sight
                .first_unlikely
                .get_or_insert((self.sight.entries.len() as u32, place));
            self.sight.unlikely.add(row, place);
        }
    }

    fn descend(&mut self, row: RowId, place: Entry, truth: Truth) {
        let sight = &mut self.sight;
        let entry = sight.entries.len() as u32;
        sight.entries.push(place);
        sight.has_annexed |= row.is_annexed();

        let read = sight.reads.entry(row).or_insert(Read {
            first: entry,
            sure: None,
        });
        if truth == Truth::On {
            read.sure = Some(entry);
            sight.sure.insert(row);
        }

        let links = Links::of(self.preprocessor.resolver, row);
        if sight.likely.insert(row) && links.has_usings {
            sight.with_usings.push(row);
        }

        self.depth += 1;
        self.read(Some(row), links, Some(entry), truth);
        self.depth -= 1;
    }
}
