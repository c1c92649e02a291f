//! A symbol's references: each place with its name is resolved, and kept if it leads back to it.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::groups::Groups;
use super::{Relations, Take};
use crate::evidence::{Confidence, Gap};
use crate::index::{File, Presence, Progress, RowId};
use crate::lang::{Kind, Role, Span};
use crate::resolve::{Closeness, Decl};
use crate::resolve::{Mention, Semantics, Symbol, Wanted};
use crate::search::ranking::{Order, sort_files};
use crate::search::{FileHits, Hit, parallel};
use crate::source::Source;

/// Fewer files are read sooner than it is worked out which of them need not be.
const WORTH_SCREENING: usize = 400;
/// So many are read in any case.
const FIRST_FILES: usize = 64;

/// One reference.
pub struct Reference {
    pub at: Span,
    pub confidence: Confidence,
    /// It is a call whatever it looks like, as that of a constructor or an operator is.
    pub is_call: bool,
    /// A macro assigns to it, whatever it looks like.
    pub is_assigned: bool,
}

impl Reference {
    pub fn hit(&self, source: &Source) -> Hit {
        let mut hit = Hit::on_name(source, self.at);
        if let Some(meaning) = hit.meaning.as_mut().filter(|_| self.is_call) {
            meaning.role = Role::Call;
        }
        if let Some(meaning) = hit.meaning.as_mut().filter(|_| self.is_assigned) {
            meaning.role = Role::Write;
        }
        hit
    }
}

/// What is looked for, and by which names.
pub struct Sought<'s> {
    wanted: Wanted<'s>,
    pub names: Vec<String>,
    pub has_constructor: bool,
    /// Other languages' code may know it by a generated name.
    is_generator: bool,
    /// The only files that are read, if any are left out.
    pub within: Option<Arc<HashSet<RowId>>>,
    /// The files that are likeliest to have hits, in order. They are read before the others.
    pub likeliest: Vec<RowId>,
    /// The functions that can run without being named, by name, with the files where they may.
    unnamed: Vec<(Vec<&'s Decl>, HashMap<RowId, Closeness>)>,
}

impl Sought<'_> {
    pub fn symbols(&self) -> &[Symbol] {
        self.wanted.symbols
    }

    pub fn mention(&self, at: Span) -> Mention<'_> {
        Mention {
            at,
            names: &self.names,
            wanted: &self.wanted,
        }
    }

    /// Those of its places in a file that declare nothing.
    pub fn uses_in(&self, semantics: &dyn Semantics) -> Vec<Span> {
        let source = semantics.source();
        let is_own = |at: Span| {
            self.symbols()
                .iter()
                .any(|own| own.is_local() && own.stands_at(source, at))
        };

        let mut places = self.places_in(semantics);
        places.retain(|&at| !is_own(at) && !semantics.is_declaration(at));
        places
    }

    /// Where one of the names stands in a file, in order.
    pub fn places_in(&self, semantics: &dyn Semantics) -> Vec<Span> {
        let mut places: Vec<Span> = self
            .names
            .iter()
            .flat_map(|name| semantics.places_of(name))
            .collect();
        places.sort();
        places.dedup();
        places
    }
}

/// Holds back the doubted hits of a list, so that the certain ones come first.
#[derive(Default)]
pub struct Doubted {
    pub likely: Vec<FileHits>,
    pub by_name: Vec<FileHits>,
}

impl Doubted {
    /// Takes the doubted hits out of some files, and returns those that have certain ones.
    pub fn hold_back(&mut self, files: impl IntoIterator<Item = FileHits>) -> Vec<FileHits> {
        let mut certain = Vec::new();
        for mut file in files {
            let doubt = |hit: &Hit| hit.confidence.and_then(Confidence::doubt);
            let by_name: Vec<Hit> = file
                .hits
                .extract_if(.., |hit| hit.confidence.is_some_and(Confidence::is_guess))
                .collect();
            let likely: Vec<Hit> = file
                .hits
                .extract_if(.., |hit| doubt(hit).is_some())
                .collect();

            self.by_name
                .extend((!by_name.is_empty()).then(|| file.with(by_name)));
            self.likely
                .extend((!likely.is_empty()).then(|| file.with(likely)));
            certain.extend((!file.hits.is_empty()).then_some(file));
        }
        certain
    }

    pub fn hand_over(self, take: Take) {
        take(self.likely, Progress::default());
        take(self.by_name, Progress::default());
    }
}

fn is_assigned_by_macro(semantics: &dyn Semantics, sought: &Sought, at: Span) -> bool {
    let is_object = sought
        .symbols()
        .first()
        .is_some_and(|first| first.kind().is_object());
    is_object
        && semantics
            .flow()
            .is_some_and(|flow| flow.is_assigned_by_macro(at))
}

/// The lines of some references in one file.
pub fn lines<'r>(
    source: &Source,
    references: impl IntoIterator<Item = &'r Reference>,
) -> Vec<FileHits> {
    let mut groups = Groups::default();
    for reference in references {
        groups.add(source, reference.hit(source), reference.confidence);
    }
    groups.0
}

impl Relations<'_> {
    pub(super) fn sought<'s>(&self, symbols: &'s [Symbol]) -> Sought<'s> {
        let mut names: Vec<String> = symbols
            .iter()
            .flat_map(|symbol| self.resolver.generated_names(symbol))
            .collect();
        let is_generator = !names.is_empty();
        names.extend(symbols.iter().map(Symbol::name));
        names.extend(
            symbols
                .iter()
                .filter_map(|symbol| self.of(symbol).filed_under(symbol)),
        );

        let constructor = symbols
            .iter()
            .filter_map(Symbol::decl)
            .find(|decl| decl.is_constructor());
        if let Some(constructor) = constructor {
            names.extend(self.of_decl(constructor).constructor_aliases(constructor));
        }

        names.sort();
        names.dedup();
        Sought {
            wanted: Wanted::new(symbols),
            names,
            has_constructor: constructor.is_some(),
            is_generator,
            within: None,
            likeliest: Vec::new(),
            unnamed: Vec::new(),
        }
    }

    /// Also where some symbols are used with no name, or by another.
    pub(super) fn sought_in_full<'s>(&self, symbols: &'s [Symbol]) -> Sought<'s> {
        let mut sought = self.sought(symbols);
        for module in symbols
            .iter()
            .filter(|symbol| symbol.is_made() && symbol.kind() == Kind::Module)
        {
            sought.names.extend(self.of(module).names_of_module());
        }

        for function in symbols.iter().filter_map(Symbol::decl) {
            let semantics = self.of_decl(function);
            sought.names.extend(semantics.aliases(function));
            if !function.kind.is_callable() || semantics.runs_unnamed(function).is_none() {
                continue;
            }

            // One search of a file serves all the overloads.
            let files = semantics.files_running(function);
            if files.is_empty() {
                continue;
            }
            let mut searches = sought.unnamed.iter_mut();
            match searches.find(|(known, _)| known[0].name() == function.name()) {
                Some((namesakes, known)) => {
                    namesakes.push(function);
                    known.extend(files);
                }
                None => sought.unnamed.push((vec![function], files)),
            }
        }
        sought
    }

    /// The calls in one file that are not written as names.
    fn unnamed_references(&self, semantics: &dyn Semantics, sought: &Sought) -> Vec<Reference> {
        let source = semantics.source();
        let mut references = Vec::new();

        for (namesakes, files) in &sought.unnamed {
            let Some(&closeness) = self
                .resolver
                .row_of(source.file)
                .and_then(|row| files.get(&row))
            else {
                continue;
            };
            let calls = semantics.unnamed_calls(source.all(), namesakes, closeness);
            references.extend(calls.into_iter().filter_map(|call| {
                let confidence = semantics.leads_to(&call.answer, &sought.wanted)?;
                Some(Reference {
                    at: call.at,
                    confidence,
                    is_call: true,
                    is_assigned: false,
                })
            }));
        }
        references
    }

    /// A member, in those files alone that can know its class. That loses only the uses that its
    /// name alone speaks for, and saves reading each file that has a word such as `work`.
    pub(super) fn sought_in_sight<'s>(&self, member: &'s Symbol) -> Sought<'s> {
        let semantics = self.of(member);
        let flow = semantics.flow().filter(|_| member.kind() == Kind::Member);
        let within = flow.and_then(|flow| {
            let find = || flow.files_knowing().map(Arc::new);
            self.knowing.read(&member.source().file, find)
        });

        Sought {
            within,
            ..self.sought(std::slice::from_ref(member))
        }
    }

    /// The files that may refer to what is sought, its own first.
    pub(super) fn files_to_read(&self, sought: &Sought) -> Vec<RowId> {
        let resolver = self.resolver;
        let snapshot = &resolver.corpus.snapshot;
        let Some(first) = sought.wanted.symbols.first() else {
            return Vec::new();
        };

        let homes: HashSet<RowId> = sought
            .wanted
            .symbols
            .iter()
            .filter_map(|symbol| resolver.row_of(symbol.source().file))
            .collect();
        let mut rows: Vec<RowId> = if sought
            .wanted
            .symbols
            .iter()
            .all(|symbol| self.of(symbol).is_confined(symbol))
        {
            homes.iter().copied().collect()
        } else {
            // JavaScript's `$` has no word that the index knows.
            let naming = |name: &String| match snapshot.files_naming(name.as_bytes()) {
                None if name.contains('$') => snapshot.files().map(|file| file.id).collect(),
                rows => rows.unwrap_or_default(),
            };
            sought.names.iter().flat_map(naming).collect()
        };
        rows.extend(sought.unnamed.iter().flat_map(|(_, files)| files.keys()));
        rows.retain(|row| !row.is_annexed());
        rows.sort_unstable();
        rows.dedup();
        if let Some(within) = &sought.within {
            rows.retain(|row| within.contains(row));
        }

        let can_refer = |file: &File| {
            let takes_macros = file.language().habits().follows_includes;
            let links_with = |symbol: &Symbol| {
                file.language().links_with(symbol.source().language)
                    || takes_macros && symbol.kind() == Kind::Macro
            };
            !file.language().is_plain()
                && (sought.is_generator || sought.wanted.symbols.iter().any(links_with))
        };
        let presence = |file: &File| {
            if homes.contains(&file.id) {
                Presence::Defines
            } else {
                Presence::Mentions
            }
        };

        let files = rows
            .into_iter()
            .map(|row| snapshot.file(row))
            .filter(can_refer);
        let mut files: Vec<(File, Presence)> = files.map(|file| (file, presence(&file))).collect();
        sort_files(&mut files, Order::Relevance, &first.source().path);
        files.sort_by_key(|(file, _)| sought.likeliest.binary_search(&file.id).is_err());
        files.into_iter().map(|(file, _)| file.id).collect()
    }

    /// Says of each of so many files to read, by its position among them, whether it can refer to what
    /// is sought. That takes a moment to find out, which the first files do not wait for.
    pub(super) fn screen_for(
        &self,
        sought: &Sought,
        count: usize,
    ) -> impl Fn(usize, RowId) -> bool + Sync {
        let is_worth_it = count >= WORTH_SCREENING && sought.names.len() == 1;
        let blindness = is_worth_it
            .then(|| self.resolver.blindness_to(sought.symbols()))
            .flatten();
        move |position, row| {
            position < FIRST_FILES || blindness.as_ref().is_none_or(|is_blind| !is_blind(row))
        }
    }

    /// The references in one file, in order.
    pub(super) fn references_in<'s>(
        &'s self,
        semantics: &'s dyn Semantics,
        sought: &'s Sought,
    ) -> impl Iterator<Item = Reference> {
        self.references_among(semantics, sought, sought.places_in(semantics))
    }

    /// Those of some places in one file that are references.
    pub(super) fn references_among<'s>(
        &'s self,
        semantics: &'s dyn Semantics,
        sought: &'s Sought,
        places: Vec<Span>,
    ) -> impl Iterator<Item = Reference> {
        let source = semantics.source();
        let own: HashSet<Span> = sought
            .wanted
            .symbols
            .iter()
            .filter(|symbol| symbol.source().file == source.file && !symbol.is_undeclared())
            .map(Symbol::at)
            .collect();
        let is_use = move |at: &Span| !own.contains(at) && !semantics.is_declaration(*at);

        let reference = move |at: Span| {
            let constructed = sought
                .has_constructor
                .then(|| semantics.constructed_at(at))
                .flatten();
            match constructed.and_then(|answer| semantics.leads_to(&answer, &sought.wanted)) {
                Some(confidence) => Some(Reference {
                    at,
                    confidence,
                    is_call: true,
                    is_assigned: false,
                }),
                None => Some(Reference {
                    at,
                    confidence: semantics.refers(at, &sought.wanted)?,
                    is_call: false,
                    is_assigned: false,
                }),
            }
        };
        places
            .into_iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled())
            .filter(is_use)
            .filter_map(reference)
    }

    /// Reads, on every core, the files that may refer to some symbols. `digest` turns each file's
    /// references into a result, and `take` gets the results in order.
    pub(super) fn each_referrer<R: Send>(
        &self,
        sought: &Sought,
        digest: impl Fn(&dyn Semantics, Vec<Reference>) -> R + Sync,
        mut take: impl FnMut(Vec<R>, Progress),
    ) {
        let read = |semantics: &dyn Semantics| {
            let mut references: Vec<Reference> = self.references_in(semantics, sought).collect();
            references.extend(self.unnamed_references(semantics, sought));
            references.sort_by_key(|reference| reference.at);

            (!references.is_empty()).then(|| digest(semantics, references))
        };
        self.each_file(sought, read, |results, progress| {
            take(results.into_iter().flatten().collect(), progress)
        });
    }

    /// As [`Self::each_referrer`], where `read` finds its own way through each file.
    pub(super) fn each_file<R: Send>(
        &self,
        sought: &Sought,
        read: impl Fn(&dyn Semantics) -> R + Sync,
        mut take: impl FnMut(Vec<R>, Progress),
    ) {
        let resolver = self.resolver;
        let rows = self.files_to_read(sought);
        let total = rows.len();
        self.work.note(sought.symbols(), total);
        take(Vec::new(), Progress { done: 0, total });

        let is_worth_reading = self.screen_for(sought, total);
        let read = |&(position, row): &(usize, RowId)| {
            let source =
                is_worth_reading(position, row).then(|| resolver.source_among(row, total))??;
            Some(read(&*resolver.semantics(&source)))
        };
        let work = |(): &mut (), rows: &[(usize, RowId)]| rows.iter().filter_map(read).collect();
        let rows: Vec<(usize, RowId)> = rows.into_iter().enumerate().collect();
        parallel::in_order(
            &rows,
            resolver.cancel,
            || (),
            work,
            |results, done| take(results, Progress { done, total }),
        );
    }

    /// The nodes that have a device's name, and the lines of C that test for it.
    pub(super) fn compatible_uses(&self, device: &Symbol) -> Vec<FileHits> {
        let mut groups = Groups::default();
        for (source, at, role) in self.resolver.compatible_places(&device.name()) {
            if role == Role::Use {
                let hit = Hit {
                    meaning: Some(source.surroundings(at.start).into()),
                    ..Hit::bare(
                        &source,
                        source.line_of(at.start),
                        at,
                        Some(device.name().into()),
                    )
                };
                groups.add(&source, hit, Confidence::Proved);
            }
        }
        groups.0
    }

    pub(super) fn uses(&self, symbols: &[Symbol], take: Take) {
        if let Some(device) = symbols.first().filter(|first| first.is_compatible()) {
            return take(self.compatible_uses(device), Progress::default());
        }

        let mut doubted = Doubted::default();
        let sought = self.sought_in_full(symbols);
        let digest = |semantics: &dyn Semantics, mut references: Vec<Reference>| {
            for reference in &mut references {
                reference.is_assigned = is_assigned_by_macro(semantics, &sought, reference.at);
            }
            lines(semantics.source(), &references)
        };

        self.each_referrer(&sought, digest, |files, progress| {
            take(doubted.hold_back(files.into_iter().flatten()), progress)
        });
        doubted.hand_over(take);
        self.note_unnamed_uses(symbols);
        self.note_pasted_uses(symbols);
        if symbols.iter().all(Symbol::is_local) {
            self.note_captures(symbols);
        }
    }

    /// Says which uses of some symbols are not written as any name, and so were not looked for.
    pub(super) fn note_unnamed_uses(&self, symbols: &[Symbol]) {
        for decl in symbols.iter().filter_map(Symbol::decl) {
            if let Some(how) = self.of_decl(decl).runs_unnamed(decl) {
                self.resolver.note(Gap::UnnamedUses(how));
            }
        }
    }

    /// Namesakes are pasted alike, so the first stands for all.
    fn note_pasted_uses(&self, symbols: &[Symbol]) {
        let first = symbols
            .first()
            .and_then(Symbol::decl)
            .filter(|decl| !decl.is_local());
        if let Some(decl) = first.filter(|decl| !self.pasted_from(decl).is_empty()) {
            self.resolver.note(Gap::PastedUses {
                name: decl.name().to_owned(),
            });
        }
    }
}
