//! Links between files: includes, includers, and a header's source.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::Relations;
use super::groups::Groups;
use crate::checkout::file_name;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::RowId;
use crate::lang::{Include, IncludeForm, Span};
use crate::search::{FileHits, Hit, Lead, Place, parallel};
use crate::source::Source;

/// A line of imports also has names, each of which leads to its own definition. So only the line as a
/// whole leads to a file, or a module that no word names.
fn is_pointed_at(source: &Arc<Source>, include: &Include, line: Span, place: &Place) -> bool {
    let Some(offset) = place
        .column
        .checked_sub(1)
        .map(|column| line.start.saturating_add(column))
    else {
        return true;
    };
    let is_quoted = !source.is_code(include.at.start) && include.at.contains(offset);
    let is_declared = include.at.contains(offset) && source.declared_at(offset).is_some();
    include.form != IncludeForm::Import || is_quoted || is_declared
}

impl Relations<'_> {
    /// A file's includes or imports, each leading to the file that it means.
    pub(super) fn includes_of(&self, source: &Arc<Source>) -> Vec<FileHits> {
        let semantics = self.resolver.semantics(source);
        let mut groups = Groups::default();

        let includes = source.outline().includes.iter();
        let mut last = None;
        for include in includes.filter(|include| include.form != IncludeForm::Computed) {
            let (rows, confidence) = semantics.imports(include);
            let path = rows.first().map(|&row| self.resolver.path(row).as_bstr());

            // `use shapes::{Circle, Square}` is one line to one file, and `use super::*` may stay in its own.
            let link = Some((source.line_of(include.at.start), path));
            let is_repeat =
                std::mem::replace(&mut last, link) == link && include.form == IncludeForm::Import;
            if is_repeat
                || path.is_some_and(|path| *path == source.path)
                    && include.form == IncludeForm::Import
            {
                continue;
            }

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
        let include = source.outline().includes.iter().find(|include| {
            line.contains(include.at.start)
                && include.names_file()
                && is_pointed_at(&source, include, line, place)
        })?;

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

        let may_name_it = |include: &&Include| {
            include.form == IncludeForm::Import || file_name(include.at.of(&source.text)) == name
        };

        let mut last_line = None;
        for include in source.outline().includes.iter().filter(may_name_it) {
            let (rows, confidence) = semantics.imports(include);

            // An import of a package is one of each of its files.
            let are_all_meant = !confidence.is_proved() || include.form == IncludeForm::Import;
            let is_meant = rows.first() == Some(&header) || are_all_meant && rows.contains(&header);

            let line = source.line_of(include.at.start);
            if is_meant && last_line.replace(line) != Some(line) {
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
