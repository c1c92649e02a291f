//! Where the programs and the modules of an area start.

use super::Surveyor;
use super::folders::Area;
use crate::index::{Entry, File, Provenance, Vocabulary};
use crate::lang::{Kind, Language, Role};
use crate::search::ranking::{OTHER_BUILD_COST, file_prior, program_cost};
use crate::search::symbols::Symbol;

const LISTED: usize = 4;

impl Surveyor<'_> {
    /// The likeliest few, and in how many files there may be one.
    pub(super) fn entries(&self, area: &Area, language: Option<&Language>) -> (Vec<Symbol>, usize) {
        let snapshot = &self.resolver.corpus.snapshot;
        let conventions = self.resolver.conventions();
        let habits = &conventions.entry_points;

        // A test's `main` is no way into the code that it tests.
        let is_of_tests =
            Provenance::of(&[&area.folder[..], b"/"].concat(), b"").contains(Provenance::TEST);
        let counts = |file: &File| {
            area.has(file.path()) && (is_of_tests || !file.provenance().contains(Provenance::TEST))
        };

        let cost = |file: File| {
            let of_host = if conventions.is_for_other_host(file.path()) {
                OTHER_BUILD_COST
            } else {
                0
            };
            program_cost(file, language) + of_host - file_prior(file, None)
        };
        let defining = |names: &[String]| {
            let files = names
                .iter()
                .flat_map(|name| snapshot.files_that_may_declare(name.as_bytes()));
            let mut found: Vec<(i32, Symbol)> = files
                .filter(counts)
                .filter_map(|file| Some((cost(file), program_in(file, names)?)))
                .collect();
            found.sort_by(|a, b| (a.0, &a.1.path).cmp(&(b.0, &b.1.path)));
            found.dedup_by(|a, b| a.1.path == b.1.path);
            Vec::from_iter(found.into_iter().map(|(_, symbol)| symbol))
        };
        let kernels = defining(&habits.kernels);
        let programs = defining(&habits.programs);

        let starting = habits
            .starters
            .iter()
            .flat_map(|name| snapshot.files_with(Vocabulary::Code, name.as_bytes()));
        let mut modules: Vec<File> = starting
            .map(|row| snapshot.file(row))
            .filter(counts)
            .collect();
        modules.retain(|file| !file.language().is_header());
        modules.sort_by_cached_key(|&file| {
            (
                file.path().split(|&byte| byte == b'/').count(),
                cost(file),
                file.path(),
            )
        });
        modules.dedup_by_key(|file| file.id);

        // Among a kernel's modules, a `main` is that of a tool for the build.
        let total = kernels.len() + programs.len() + modules.len();
        let (before, after) = if modules.len() > programs.len() {
            (Vec::new(), programs)
        } else {
            (programs, Vec::new())
        };
        let started = modules
            .into_iter()
            .take(2 * LISTED)
            .filter_map(|file| self.started_in(file));

        let entries = kernels
            .into_iter()
            .take(1)
            .chain(before)
            .chain(started)
            .chain(after);
        (entries.take(LISTED).collect(), total)
    }

    /// The `setup` of `module_init(setup);`.
    fn started_in(&self, file: File) -> Option<Symbol> {
        let starters = &self.resolver.conventions().entry_points.starters;
        let source = self.resolver.corpus.glance(file)?;
        let mut rows = source.outline().rows.iter();
        let row = rows.find(|row| {
            starters
                .iter()
                .any(|name| name.as_bytes() == row.name.of(&source.text))
        })?;

        let name = source.identifiers(row.arguments).next()?.of(&source.text);
        function_in(file, |entry| entry.name == name)
    }
}

/// In C++, a class's `main` is a method like any other.
fn program_in(file: File, names: &[String]) -> Option<Symbol> {
    function_in(file, |entry| {
        let is_free = entry.container.is_empty() || !file.language().is_c_family();
        is_free && names.iter().any(|name| name.as_bytes() == entry.name)
    })
}

fn function_in(file: File, is_it: impl Fn(Entry) -> bool) -> Option<Symbol> {
    let mut found = None;
    file.each_entry(|entry| {
        if found.is_none()
            && entry.kind == Kind::Function
            && entry.role == Role::Definition
            && is_it(entry)
        {
            found = Some(Symbol::new(file, entry));
        }
    });
    found
}
