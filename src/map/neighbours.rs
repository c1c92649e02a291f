//! Which folders an area depends on and which on it, and the lines that make it so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::Surveyor;
use super::folders::{Area, prefix_of, shared_folder};
use super::includes::Includes;
use crate::checkout::folder_of;
use crate::evidence::{Confidence, Doubt};
use crate::index::Progress;
use crate::relations::Take;
use crate::search::{FileHits, Hit, Lead, Place, parallel};

/// A neighbour with more than one line in so many is told by its subfolders: `llvm/include` says less
/// than `llvm/include/llvm/ADT` does.
const LARGEST_SHARE: usize = 3;
/// It is not split once there are this many.
const ENOUGH_NEIGHBOURS: usize = 40;

#[derive(Clone)]
pub struct Neighbour {
    pub area: Area,
    /// How many `#include` lines join the two.
    pub lines: usize,
}

/// The other ends of some includes, by area.
type Groups = BTreeMap<Area, Vec<usize>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    /// Each neighbour is a sibling of the area, or of one of its parents.
    Siblings,
    Telling,
}

impl Surveyor<'_> {
    /// The fullest comes first.
    pub(super) fn depends_on(
        &self,
        includes: &Includes,
        area: &Area,
        grain: Grain,
    ) -> Vec<Neighbour> {
        self.neighbours(
            area,
            includes.of_files(self.folders.range(&area.folder)),
            grain,
        )
    }

    pub(super) fn used_by(&self, includes: &Includes, area: &Area, grain: Grain) -> Vec<Neighbour> {
        self.neighbours(
            area,
            includes.to_files(self.folders.range(&area.folder)),
            grain,
        )
    }

    fn neighbours(
        &self,
        area: &Area,
        pairs: impl Iterator<Item = (usize, usize)>,
        grain: Grain,
    ) -> Vec<Neighbour> {
        let path = |position: usize| self.folders.path(position);
        let mut others: Vec<usize> = pairs
            .filter(|&(own, other)| area.has(path(own)) && !area.has(path(other)))
            .map(|(_, other)| other)
            .collect();
        others.sort_unstable();

        let own = prefix_of(&area.folder);
        let mut groups = self.grouped(&others, |other| shared_folder(other, &own).len());
        while grain == Grain::Telling
            && groups.len() < ENOUGH_NEIGHBOURS
            && let Some(large) = too_large(&groups, others.len())
        {
            let files = groups.remove(&large).unwrap_or_default();
            groups.extend(self.grouped(&files, |_| large.folder.len()));
        }

        let neighbour = |(mut area, files): (Area, Vec<usize>)| {
            area.is_shallow = area.is_shallow && self.folders.has_subfolder(&area.folder);
            Neighbour {
                area,
                lines: files.len(),
            }
        };
        let mut neighbours: Vec<Neighbour> = groups.into_iter().map(neighbour).collect();
        neighbours.sort_by_key(|neighbour| Reverse(neighbour.lines));
        neighbours
    }

    /// Groups files, which are in order, one level below the folder whose length `above` gives for each.
    fn grouped(&self, files: &[usize], above: impl Fn(&[u8]) -> usize) -> Groups {
        let mut groups = Groups::new();
        for same in files
            .chunk_by(|&a, &b| folder_of(self.folders.path(a)) == folder_of(self.folders.path(b)))
        {
            let path = self.folders.path(same[0]);
            let parent = &path[..above(path)];
            let depth = prefix_of(parent).len();

            let area = match path[depth..].find_byte(b'/') {
                Some(slash) => Area::whole(self.folders.innermost(&path[..depth + slash])),
                None => Area {
                    folder: parent.into(),
                    is_shallow: true,
                },
            };
            groups.entry(area).or_default().extend(same);
        }
        groups
    }

    /// The lines in one area that include a file of another.
    pub fn lines_between(&self, includes: &Includes, from: &Area, to: &Area, take: Take) {
        let path = |position: usize| self.folders.path(position);
        let pairs = includes.of_files(self.folders.range(&from.folder));
        let mut files: Vec<usize> = pairs
            .filter(|&(own, other)| from.has(path(own)) && to.has(path(other)))
            .map(|(own, _)| own)
            .collect();
        files.dedup();

        let total = files.len();
        let work = |(): &mut (), some: &[usize]| {
            some.iter()
                .filter_map(|&file| self.lines_to(file, total, to))
                .collect()
        };
        parallel::in_order(
            &files,
            self.resolver.cancel,
            || (),
            work,
            |found, done| take(found, Progress { done, total }),
        );
    }

    /// The first such line.
    pub fn line_between(&self, includes: &Includes, from: &Area, to: &Area) -> Option<FileHits> {
        let path = |position: usize| self.folders.path(position);
        let mut pairs = includes.of_files(self.folders.range(&from.folder));
        let (file, _) = pairs.find(|&(own, other)| from.has(path(own)) && to.has(path(other)))?;

        let mut found = self.lines_to(file, usize::MAX, to)?;
        found.hits.truncate(1);
        Some(found)
    }

    /// One of so many files that are all to be read.
    fn lines_to(&self, file: usize, among: usize, to: &Area) -> Option<FileHits> {
        let resolver = self.resolver;
        let source = resolver.source_among(self.folders.files[file].row, among)?;

        let hit = |include| {
            let meant = resolver.likeliest_include(&source, include)?;
            let path = resolver.path(meant.file).as_bstr();
            let place = Place::start_of(path);

            to.has(path).then(|| Hit {
                confidence: Some(Confidence::proved_if(meant.is_certain, Doubt::Condition)),
                leads_to: Some(Box::new(Lead {
                    place,
                    name: path.to_string(),
                })),
                ..Hit::on_include(&source, include)
            })
        };
        let hits: Vec<Hit> = source.outline().includes.iter().filter_map(hit).collect();
        (!hits.is_empty()).then(|| FileHits::new(&source, hits))
    }
}

fn too_large(groups: &Groups, lines: usize) -> Option<Area> {
    let whole = groups.iter().filter(|(area, _)| !area.is_shallow);
    let (area, files) = whole.max_by_key(|(_, files)| files.len())?;
    (files.len() * LARGEST_SHARE > lines).then(|| area.clone())
}
