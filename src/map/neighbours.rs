//! Which folders an area depends on and which on it, and the lines that make it so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::Surveyor;
use super::folders::{Area, prefix_of};
use super::includes::{Includes, Pair};
use crate::checkout::{folder_of, shared_folder};
use crate::evidence::{Confidence, Doubt};
use crate::index::Progress;
use crate::relations::Take;
use crate::search::{FileHits, Hit, Lead, parallel};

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
    /// At least one of them can mean no other file.
    pub is_certain: bool,
}

/// Includes, by the area of their other ends.
type Groups = BTreeMap<Area, Vec<Pair>>;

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

    fn neighbours(&self, area: &Area, pairs: &[Pair], grain: Grain) -> Vec<Neighbour> {
        let path = |position: usize| self.folders.path(position);
        let crosses = |pair: &Pair| area.has(path(pair.own())) && !area.has(path(pair.other()));
        let mut others: Vec<Pair> = pairs.iter().copied().filter(crosses).collect();
        others.sort_unstable_by_key(|pair| pair.other());

        let own = prefix_of(&area.folder);
        let mut groups = self.grouped(&others, |other| shared_folder(other, &own).len());
        while grain == Grain::Telling
            && groups.len() < ENOUGH_NEIGHBOURS
            && let Some(large) = too_large(&groups, others.len())
        {
            let files = groups.remove(&large).unwrap_or_default();
            groups.extend(self.grouped(&files, |_| large.folder.len()));
        }

        let neighbour = |(mut area, pairs): (Area, Vec<Pair>)| {
            area.is_shallow = area.is_shallow && self.folders.has_subfolder(&area.folder);
            Neighbour {
                area,
                lines: pairs.len(),
                is_certain: pairs.iter().any(|pair| pair.is_certain),
            }
        };
        let mut neighbours: Vec<Neighbour> = groups.into_iter().map(neighbour).collect();
        neighbours.sort_by_key(|neighbour| Reverse(neighbour.lines));
        neighbours
    }

    /// Groups includes, which are in the order of their other ends, one level below the folder whose length
    /// `above` gives for each.
    fn grouped(&self, pairs: &[Pair], above: impl Fn(&[u8]) -> usize) -> Groups {
        let mut groups = Groups::new();
        let path_of = |pair: &Pair| self.folders.path(pair.other());
        for same in pairs.chunk_by(|a, b| folder_of(path_of(a)) == folder_of(path_of(b))) {
            let path = path_of(&same[0]);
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
        let mut files: Vec<usize> = self.files_between(includes, from, to).collect();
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
        let file = self.files_between(includes, from, to).next()?;
        let mut found = self.lines_to(file, usize::MAX, to)?;
        found.hits.truncate(1);
        Some(found)
    }

    /// The includer of each such line.
    fn files_between<'s>(
        &'s self,
        includes: &'s Includes,
        from: &'s Area,
        to: &'s Area,
    ) -> impl Iterator<Item = usize> {
        let pairs = includes.of_files(self.folders.range(&from.folder)).iter();
        let joins = |pair: &&Pair| {
            from.has(self.folders.path(pair.own())) && to.has(self.folders.path(pair.other()))
        };
        pairs.filter(joins).map(|pair| pair.own())
    }

    /// One of so many files that are all to be read.
    fn lines_to(&self, file: usize, among: usize, to: &Area) -> Option<FileHits> {
        let resolver = self.resolver;
        let source = resolver.source_among(self.folders.files[file].row, among)?;

        let hit = |include| {
            let meant = resolver.likeliest_include(&source, include)?;
            let path = resolver.path(meant.file).as_bstr();

            to.has(path).then(|| Hit {
                confidence: Some(Confidence::proved_if(meant.is_certain, Doubt::Condition)),
                leads_to: Some(Lead::to_file(path)),
                ..Hit::on_include(&source, include)
            })
        };
        let mut hits: Vec<Hit> = source.outline().includes.iter().filter_map(hit).collect();
        hits.dedup_by_key(|hit| {
            (
                hit.line,
                hit.leads_to.as_ref().map(|lead| lead.place.path.clone()),
            )
        });
        (!hits.is_empty()).then(|| FileHits::new(&source, hits))
    }
}

fn too_large(groups: &Groups, lines: usize) -> Option<Area> {
    let whole = groups.iter().filter(|(area, _)| !area.is_shallow);
    let (area, files) = whole.max_by_key(|(_, files)| files.len())?;
    (files.len() * LARGEST_SHARE > lines).then(|| area.clone())
}
