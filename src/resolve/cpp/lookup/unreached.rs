//! What a name may mean when nothing in sight declares it: a type of the standard library, or a
//! declaration in a file that the asking one is not known to include.

use super::namespaces::{is_nameable, may_be_in};
use super::{Candidate, Found, Want};
use crate::evidence::{Confidence, Doubt};
use crate::index::RowId;
use crate::lang::cpp::conditions::Truth;
use crate::lang::{Kind, Role, Traits};
use crate::resolve::Decl;
use crate::resolve::catalogue::Brief;
use crate::resolve::cpp::preprocessor::graph::nearest_includers;
use crate::resolve::cpp::preprocessor::includes::{Links, places_including};
use crate::resolve::cpp::unit::{Site, Unit, point_of_decl};
use crate::search::ranking::nearness;

/// The most files that are read for one name.
const MOST_FILES: usize = 100;
/// How many includes up a header's includers are followed, to find a source file.
const LONGEST_CLIMB: usize = 8;

impl<'r> Unit<'r> {
    pub(super) fn unreached(
        &self,
        namespaces: &[String],
        name: &str,
        want: Want,
        site: Site,
    ) -> Found {
        let mut standard = namespaces
            .iter()
            .map(|namespace| self.in_library(namespace, name, want));
        let standard = standard.find(|found| !found.is_empty());

        // With the system's headers in sight, `uint32_t` is theirs, and not some folder's stand-in.
        if let Some(standard) = standard
            .clone()
            .filter(|_| self.preprocessor().sight().has_outside_headers)
        {
            return standard;
        }

        let decls = self.declared_elsewhere(namespaces, name, want, site);
        if decls.is_empty() {
            return standard.unwrap_or_default();
        }

        // A header may rely on what its includer read first.
        let includer = self.includer();
        let given = |decl: &Decl| match &includer {
            Some(unit) => unit
                .preprocessor()
                .presence(point_of_decl(decl), Site::new(unit.origin(), 0).point()),
            None => Truth::Off,
        };
        let is_proved = matches!(&decls[..], [only] if given(only) == Truth::On);

        let candidate = |decl: Decl| {
            let presence = if is_proved {
                Truth::On
            } else {
                Truth::likely(given(&decl).is_likely())
            };
            Candidate::new(decl, presence)
        };
        self.through_imports(decls.into_iter().map(candidate).collect(), want)
            .resting_on(Confidence::proved_if(is_proved, Doubt::OutOfSight))
    }

    fn declared_elsewhere(
        &self,
        namespaces: &[String],
        name: &str,
        want: Want,
        site: Site,
    ) -> Vec<Decl> {
        let resolver = self.resolver;
        let is_wanted = |row: RowId, found: Brief| {
            want.accepts(found.kind)
                && found.kind != Kind::Member
                && namespaces
                    .iter()
                    .any(|namespace| may_be_in(found.container, namespace))
                && self.may_be_shared(row, found, want, site)
        };

        // Any one opening of a namespace will do, and announcements only if nothing is defined.
        let is_defined =
            |row: RowId, found: Brief| found.role == Role::Definition && is_wanted(row, found);
        let mut rows = resolver.files_declaring_in(namespaces, name, is_defined);
        if rows.is_empty() {
            rows = resolver.files_declaring_in(namespaces, name, is_wanted);
        }
        rows.sort_by_cached_key(|&row| {
            (
                self.preprocessor().is_foreign(resolver.path(row)),
                resolver.rank(row, &site.source.path),
            )
        });

        let members = |&row: &RowId| {
            let Some(source) = resolver.source(row) else {
                return Vec::new();
            };
            let in_namespace = |namespace: &String| {
                let mut decls = self.members_of_namespace(&source, namespace, name);
                decls.retain(|decl| {
                    is_wanted(row, decl.brief())
                        && is_nameable(decl, namespace, want, site)
                        && !self.is_declared_too_late(decl, row)
                });
                decls
            };
            namespaces
                .iter()
                .map(in_namespace)
                .find(|decls| !decls.is_empty())
                .unwrap_or_default()
        };

        let is_repeated = |decl: &Decl| {
            decl.kind == Kind::Namespace || decl.kind.is_type() && decl.is(Traits::DECLARATION)
        };
        let first = rows.first().map(members).unwrap_or_default();
        if !first.is_empty() && first.iter().all(is_repeated) {
            return first;
        }

        resolver.keep_first(&mut rows, MOST_FILES, name);
        rows.iter().flat_map(members).collect()
    }

    fn is_included_by(&self, includer: RowId) -> bool {
        let resolver = self.resolver;
        let own = resolver.row_of(self.origin().file);
        let is_header = |&own: &RowId| resolver.indexed(own).language().is_header();
        own.filter(is_header)
            .is_some_and(|own| Links::of(resolver, includer).has(own))
    }

    /// A header that is a piece of a source file sees what that has declared before the `#include`.
    fn is_declared_too_late(&self, decl: &Decl, row: RowId) -> bool {
        let resolver = self.resolver;
        let is_source = !resolver.indexed(row).language().is_header();
        let own = resolver.row_of(self.origin().file);
        let comes_later = |own: RowId| {
            let places = places_including(resolver, &decl.source, own);
            places.last().is_some_and(|&last| last < decl.at.start)
        };
        is_source && decl.is(Traits::FILE_LOCAL) && own.is_some_and(comes_later)
    }

    /// Whether another file's declaration could be meant at all.
    fn may_be_shared(&self, row: RowId, found: Brief, want: Want, site: Site) -> bool {
        let file = self.resolver.indexed(row);
        let is_header = file.language().is_included_by_habit(file.path());

        // The project's own code does not use what its tests and tools declare.
        let is_own_code = |row: RowId| self.resolver.indexed(row).provenance().distance() == 0;
        let asks_from_own_code = self
            .resolver
            .row_of(site.source.file)
            .is_some_and(is_own_code);
        let is_near =
            is_own_code(row) || !asks_from_own_code || nearness(&site.source.path, file.path()) > 0;

        // Files in sight were searched already, and what they have is compiled out or comes later.
        let is_searched = file.path() == self.origin().path || self.likely_includes(row);

        file.language().links_with(site.source.language)
            && (is_header
                || !found.is_file_local && (found.kind.is_linked() || want == Want::Tag)
                || self.is_included_by(row))
            && is_near
            && !is_searched
    }

    /// The unit of the nearest source file that includes the asking header.
    fn includer(&self) -> Option<Unit<'r>> {
        let resolver = self.resolver;
        let is_header = |row: &RowId| {
            let file = resolver.indexed(*row);
            file.language().is_included_by_habit(file.path())
        };
        let nearest_includer = |row: &RowId| {
            let includers = || nearest_includers(resolver, *row);
            includers()
                .find(|row| !is_header(row))
                .or_else(|| includers().next())
        };

        let header = resolver.row_of(self.origin().file).filter(is_header)?;
        let mut upwards = std::iter::successors(Some(header), nearest_includer).take(LONGEST_CLIMB);
        let source = resolver.source(upwards.find(|row| !is_header(row))?)?;
        Some(Unit::of(resolver, &source))
    }
}
