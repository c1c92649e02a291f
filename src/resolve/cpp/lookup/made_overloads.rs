//! Functions whose name stands in a macro's body, so that each call of the macro adds an overload:
//! after `WRAPPER(Module, ModuleRef)`, `unwrap(ref)` gives a `Module *`.

use super::Candidate;
use super::made::{Setting, calls_one_of};
use super::pasting::with_macros_calling;
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::macro_functions::functions_in_macro;
use crate::lang::{Row, qualify};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol};

impl Unit<'_> {
    fn is_likely_in_sight(&self, row: RowId) -> bool {
        self.preprocessor().context.owns(row) || self.likely_includes(row)
    }

    /// The macros in sight that define a function of a name, or call one that does.
    pub(super) fn makers_of(&self, name: &str) -> Vec<Decl> {
        let resolver = self.resolver;
        let rows = resolver.files_with(Vocabulary::Made, name.as_bytes());
        let homes = rows
            .iter()
            .filter(|&&row| self.is_likely_in_sight(row))
            .filter_map(|&row| resolver.source(row));

        let defines_it =
            |decl: &Decl| functions_in_macro(&decl.source.text, decl).contains(&name.as_bytes());
        homes
            .flat_map(|home| with_macros_calling(&home, defines_it))
            .collect()
    }

    /// Those that the calls in sight make in a namespace.
    pub(super) fn made_overloads(&self, namespace: &str, name: &str, site: Site) -> Vec<Candidate> {
        if !self.origin().is_cpp()
            || self
                .resolver
                .files_with(Vocabulary::Made, name.as_bytes())
                .is_empty()
        {
            return Vec::new();
        }
        let made = self.memos.overloads.get(name, || self.made_by_makers(name));

        let candidate = |made: &Symbol| {
            let call = Site::within(made, made.at().start).point();
            let is_here = self.namespace_at(call) == namespace
                && made.qualified() == qualify(&call.source.container_at(call.offset), name);
            let presence = self.preprocessor().presence(call, site.point());
            (is_here && presence > Truth::Off).then(|| Candidate::new(made.clone(), presence))
        };
        made.iter().filter_map(candidate).collect()
    }

    fn made_by_makers(&self, name: &str) -> Vec<Symbol> {
        let resolver = self.resolver;
        let makers = self.makers_of(name);

        let naming = makers.iter().flat_map(|maker| {
            resolver
                .files_with(Vocabulary::Code, maker.name().as_bytes())
                .to_vec()
        });
        let mut rows: Vec<RowId> = naming.filter(|&row| self.is_likely_in_sight(row)).collect();
        rows.sort_by_key(|&row| resolver.path(row));
        rows.dedup();

        let mut made = Vec::new();
        for source in rows.into_iter().filter_map(|row| resolver.source(row)) {
            let makes_it = |row: &&Row| {
                let is_free = source
                    .around(row.name.start)
                    .all(|(_, around)| !around.kind.is_class());
                is_free && calls_one_of(&source, row, &makers)
            };
            for row in source.outline().rows.iter().filter(makes_it) {
                made.extend(self.made_by_row(Setting::own(&source), row, &|found| found == name));
            }
        }
        made
    }
}
