//! Links between files: includes, includers, and a header's source.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::Relations;
use super::groups::Groups;
use crate::checkout::file_name;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::{IncludeForm, Span};
use crate::search::{FileHits, Hit, Lead, Place, parallel};
use crate::source::Source;

impl Relations<'_> {
    /// A file's `#include` lines, each leading to the file that it means.
    pub(super) fn includes_of(&self, source: &Arc<Source>) -> Vec<FileHits> {
        let semantics = self.resolver.semantics(source);
        let mut groups = Groups::default();

        let includes = source.outline().includes.iter();
        for include in includes.filter(|include| include.form != IncludeForm::Computed) {
            let (rows, confidence) = semantics.imports(include);
            let path = rows.first().map(|&row| self.resolver.path(row).as_bstr());

            let mut hit = Hit::on_include(source, include);
            hit.reason = Some(Arc::new(path.map_or(Reason::NotInCheckout, |path| {
                Reason::Includes(path.to_string())
            })));
            hit.leads_to = path.map(Lead::to_file);
            groups.add(source, hit, confidence);
        }
        groups.0
    }

    /// If a place is on an `#include` line, the files that it can mean.
    pub(super) fn included_at(&self, place: &Place) -> Option<Vec<FileHits>> {
        let source = self.resolver.read(&place.path).ok()?;
        let line = source.line(place.line)?;
        let include = source
            .outline()
            .includes
            .iter()
            .find(|include| line.contains(include.at.start) && include.names_file())?;

        let (rows, confidence) = self.resolver.semantics(&source).imports(include);
        let confidence = confidence.and(Confidence::proved_if(rows.len() == 1, Doubt::Condition));

        let mut groups = Groups::default();
        for included in rows.iter().filter_map(|&row| self.resolver.source(row)) {
            let first_line = Hit::bare(&included, 1, Span::EMPTY, None);
            groups.add(
                &included,
                Hit {
                    meaning: Some(included.surroundings(0).into()),
                    ..first_line
                },
                confidence,
            );
        }
        Some(groups.0)
    }

    pub(super) fn includers_of(&self, header: &Arc<Source>) -> Vec<FileHits> {
        let resolver = self.resolver;
        let Some(row) = resolver.row_of(header.file) else {
            return Vec::new();
        };
        let includers = resolver.includers(row);

        let work = |(): &mut (), some: &[RowId]| {
            let mut groups = Groups::default();
            for source in some
                .iter()
                .filter_map(|&includer| resolver.source_among(includer, includers.len()))
            {
                self.add_includes_of(&source, row, &mut groups);
            }
            groups.0
        };
        let mut found: Vec<FileHits> = Vec::new();
        parallel::in_order(
            &includers,
            resolver.cancel,
            || (),
            work,
            |more, _| found.extend(more),
        );

        found.sort_by_key(|file| file.hits.iter().all(|hit| hit.is_certain() != Some(true)));
        found
    }

    /// Adds a file's `#include` lines that mean another, or may.
    fn add_includes_of(&self, source: &Arc<Source>, header: RowId, groups: &mut Groups) {
        let semantics = self.resolver.semantics(source);
        let name = file_name(self.resolver.path(header));

        for include in source
            .outline()
            .includes
            .iter()
            .filter(|include| file_name(include.at.of(&source.text)) == name)
        {
            let (rows, confidence) = semantics.imports(include);
            let is_meant =
                rows.first() == Some(&header) || !confidence.is_proved() && rows.contains(&header);
            if is_meant {
                groups.add(source, Hit::on_include(source, include), confidence);
            }
        }
    }

    /// The source file of a header, or the header of a source file.
    pub fn companion(&self, source: &Arc<Source>) -> Option<BString> {
        let resolver = self.resolver;
        let own = resolver.row_of(source.file);
        let is_linked = |other: RowId| {
            own.is_some_and(|own| {
                resolver.includers(own).contains(&other) || resolver.includers(other).contains(&own)
            })
        };

        let names = resolver.semantics(source).companion_names();
        let files = names
            .iter()
            .flat_map(|name| resolver.corpus.snapshot.files_named(name));
        let best =
            files.min_by_key(|file| (!is_linked(file.id), resolver.rank(file.id, &source.path)))?;
        Some(best.path().to_owned())
    }
}
