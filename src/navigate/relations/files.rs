//! Links between files: includes, includers, and a header's source.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::Groups;
use crate::checkout::file_name;
use crate::index::RowId;
use crate::lang::{Include, Span};
use crate::navigate::Navigator;
use crate::navigate::includes::is_included_by_habit;
use crate::search::{FileHits, Hit, Lead, Place};
use crate::source::Source;

fn include_hit(source: &Source, include: &Include) -> Hit {
    let hit = Hit::bare(
        source,
        source.line_of(include.at.start),
        include.at,
        Some(source.string(include.at).into()),
    );
    Hit {
        meaning: Some(source.surroundings(include.at.start).into()),
        ..hit
    }
}

impl Navigator<'_> {
    /// The files that an `#include` can mean, the likeliest first.
    fn meant_by(&self, source: &Source, include: &Include) -> Vec<RowId> {
        let (mut files, _) =
            self.included(&source.path, include.at.of(&source.text), include.angled);
        files.sort_by_cached_key(|&file| self.twin_rank(file, &source.path));
        files
    }

    /// A file's `#include` lines, each leading to the file that it means.
    pub(super) fn includes_of(&self, source: &Arc<Source>) -> Vec<FileHits> {
        let mut groups = Groups::default();
        for include in &source.outline().includes {
            let files = self.meant_by(source, include);
            let place = files.first().map(|&file| Place {
                path: self.path(file).into(),
                line: 1,
                column: 1,
            });
            let reason = place
                .as_ref()
                .map_or("not in this checkout".into(), |place| {
                    place.path.to_str_lossy().into()
                });
            groups.add(
                source,
                Hit {
                    reason: Some(reason),
                    leads_to: place.map(|place| {
                        Box::new(Lead {
                            name: place.path.to_string(),
                            place,
                        })
                    }),
                    ..include_hit(source, include)
                },
                files.len() == 1,
            );
        }
        groups.0
    }

    /// If a place is on an `#include` line, the files that it can mean.
    pub(super) fn included_at(&self, place: &Place) -> Option<Vec<FileHits>> {
        let source = self.read(&place.path).ok()?;
        let line = source.line(place.line)?;
        let files = self.meant_by(
            &source,
            source
                .outline()
                .includes
                .iter()
                .find(|include| line.contains(include.at.start))?,
        );
        let mut groups = Groups::default();
        for included in files.iter().filter_map(|&file| self.source(file)) {
            groups.add(
                &included,
                Hit {
                    meaning: Some(included.surroundings(0).into()),
                    ..Hit::bare(&included, 1, Span::EMPTY, None)
                },
                files.len() == 1,
            );
        }
        Some(groups.0)
    }

    pub(super) fn includers_of(&self, header: &Source) -> Vec<FileHits> {
        let Some(file) = self.file_at(&header.path) else {
            return Vec::new();
        };
        let mut includers = self.includers(file);
        includers.sort_by_cached_key(|&includer| self.twin_rank(includer, &header.path));
        let work = |(): &mut (), some: &[RowId]| {
            let mut groups = Groups::default();
            for source in some
                .iter()
                .filter_map(|&includer| self.source_for_one_look(includer, includers.len()))
            {
                for include in source.outline().includes.iter().filter(|include| {
                    file_name(include.at.of(&source.text)) == file_name(&header.path)
                }) {
                    let files = self.meant_by(&source, include);
                    if files.contains(&file)
                        && self
                            .likeliest(&files, &source.path)
                            .is_none_or(|likeliest| likeliest == file)
                    {
                        groups.add(
                            &source,
                            include_hit(&source, include),
                            self.likeliest(&files, &source.path) == Some(file),
                        );
                    }
                }
            }
            groups.0
        };
        let mut found = Vec::new();
        crate::search::parallel::in_order(
            &includers,
            self.cancel,
            || (),
            work,
            |more, _| found.extend(more),
        );
        found.sort_by_key(|file: &FileHits| file.hits.iter().all(|hit| hit.certain != Some(true)));
        found
    }

    /// The source file of a header, or the header of a source file.
    pub fn companion(&self, source: &Source) -> Option<BString> {
        let stem = file_name(&source.path).rsplit_once_str(".")?.0;
        let is_header = is_included_by_habit(source);
        let extensions: &[&str] = if is_header {
            &["cpp", "cc", "c", "cxx", "mm", "m", "cu"]
        } else {
            &["h", "hpp", "hh", "hxx", "cuh"]
        };
        let names: Vec<Vec<u8>> = extensions
            .iter()
            .map(|extension| [stem, b".", extension.as_bytes()].concat())
            .collect();
        let own = self.file_at(&source.path);
        let is_linked = |other: RowId| {
            own.is_some_and(|own| {
                if is_header {
                    self.includers(own).contains(&other)
                } else {
                    self.includers(other).contains(&own)
                }
            })
        };
        let files = names
            .iter()
            .flat_map(|name| self.corpus.snapshot.files_named(name));
        files
            .min_by_key(|file| (!is_linked(file.id), self.twin_rank(file.id, &source.path)))
            .map(|file| file.path().to_owned())
    }
}
