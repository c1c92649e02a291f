//! All that is said of one folder, gathered from the cheapest to the dearest.

use std::cmp::Reverse;

use bstr::BString;

use super::folders::{Area, Folders, Listed};
use super::includes::Includes;
use super::neighbours::{Grain, Neighbour};
use super::{Popular, Readme};
use crate::evidence::Gap;
use crate::lang::Language;
use crate::resolve::Resolver;
use crate::search::ranking::heaviest_language;
use crate::search::symbols::Symbol;

/// How many of a folder's own files are named. With no more than that, the tree says as much.
const MAIN_FILES: usize = 5;

/// How much of an area is in one language.
#[derive(Clone)]
pub struct Share {
    pub language: &'static str,
    pub files: usize,
    pub bytes: u64,
}

/// A part of a folder: a subfolder, or the files that lie directly in it.
#[derive(Clone)]
pub struct Subfolder {
    pub area: Area,
    pub files: usize,
    pub depends_on: Vec<Neighbour>,
}

/// One of the largest files of code that lie directly in a folder. In a flat project, these are its parts.
#[derive(Clone)]
pub struct MainFile {
    pub path: BString,
    pub bytes: u64,
}

/// Each list has its largest or likeliest first.
#[derive(Clone, Default)]
pub struct Survey {
    pub area: Area,
    pub files: usize,
    pub bytes: u64,
    pub languages: Vec<Share>,
    main_language: Option<&'static Language>,
    pub readme: Option<Readme>,
    pub entries: Vec<Symbol>,
    /// How many files have an entry point, listed or not.
    pub entry_files: usize,
    /// There are none if it has no subfolder.
    pub parts: Vec<Subfolder>,
    pub main_files: Vec<MainFile>,

    // These take the includes of the whole checkout.
    pub depends_on: Vec<Neighbour>,
    pub used_by: Vec<Neighbour>,
    pub most_used: Vec<Popular>,
    pub gaps: Vec<Gap>,
    pub is_whole: bool,
}

pub struct Surveyor<'a> {
    pub resolver: &'a Resolver<'a>,
    pub folders: &'a Folders,
}

impl Surveyor<'_> {
    /// What an area's own files tell.
    pub fn begin(&self, area: &Area) -> Survey {
        let languages = self.languages(area);
        let main_language = self.main_language(area);
        let (entries, entry_files) = self.entries(area, main_language);
        Survey {
            area: area.clone(),
            files: languages.iter().map(|share| share.files).sum(),
            bytes: languages.iter().map(|share| share.bytes).sum(),
            languages,
            main_language,
            readme: self.readme(&area.folder).filter(|_| !area.is_shallow),
            entries,
            entry_files,
            parts: self.parts(area),
            main_files: self.main_files(area, main_language),
            ..Survey::default()
        }
    }

    pub fn add_neighbours(&self, includes: &Includes, survey: &mut Survey) {
        survey.depends_on = self.depends_on(includes, &survey.area, Grain::Telling);
        survey.used_by = self.used_by(includes, &survey.area, Grain::Telling);
        for part in &mut survey.parts {
            part.depends_on = self.depends_on(includes, &part.area, Grain::Siblings);
        }
    }

    pub fn finish(&self, includes: &Includes, survey: &mut Survey) {
        let counted = self.most_used(includes, &survey.area, survey.main_language);
        survey.most_used = counted.best;
        survey.gaps.extend(counted.gap);
        survey.is_whole = true;
    }

    fn files_of<'s>(&'s self, area: &'s Area) -> impl Iterator<Item = &'s Listed> + Clone {
        self.folders
            .positions(area)
            .map(|position| &self.folders.files[position])
    }

    fn languages(&self, area: &Area) -> Vec<Share> {
        let mut shares: Vec<Share> = Vec::new();
        for file in self.files_of(area) {
            let language = file.language.usual_name();
            match shares.iter_mut().find(|share| share.language == language) {
                Some(share) => {
                    share.files += 1;
                    share.bytes += file.size;
                }
                None => shares.push(Share {
                    language,
                    files: 1,
                    bytes: file.size,
                }),
            }
        }
        shares.sort_by_key(|share| Reverse(share.bytes));
        shares
    }

    fn main_language(&self, area: &Area) -> Option<&'static Language> {
        heaviest_language(
            self.files_of(area)
                .map(|file| (file.language, file.weight())),
        )
    }

    fn main_files(&self, area: &Area, language: Option<&Language>) -> Vec<MainFile> {
        let own = Area {
            is_shallow: true,
            ..area.clone()
        };
        let is_code =
            |file: &&Listed| language.is_some_and(|language| language.links_with(file.language));

        let mut files: Vec<&Listed> = self.files_of(&own).filter(is_code).collect();
        if files.len() <= MAIN_FILES {
            return Vec::new();
        }
        files.sort_by_key(|file| Reverse(file.weight()));
        let main = |file: &&Listed| MainFile {
            path: file.path.clone(),
            bytes: file.size,
        };
        files[..MAIN_FILES].iter().map(main).collect()
    }

    /// The project's own code comes before its tests, tools and documents.
    fn parts(&self, area: &Area) -> Vec<Subfolder> {
        let children = if area.is_shallow {
            Vec::new()
        } else {
            self.folders.children(&area.folder)
        };
        let folders = children.iter().filter(|child| child.is_folder);
        let mut areas: Vec<Area> = folders.map(|child| Area::whole(&child.path)).collect();
        if !areas.is_empty() && areas.len() < children.len() {
            areas.push(Area {
                is_shallow: true,
                ..area.clone()
            });
        }

        let measured = |area: Area| {
            let files = self.files_of(&area).count();
            let weight: u64 = self.files_of(&area).map(Listed::weight).sum();
            (
                Reverse(weight),
                Subfolder {
                    area,
                    files,
                    depends_on: Vec::new(),
                },
            )
        };
        let mut parts: Vec<_> = areas.into_iter().map(measured).collect();
        parts.sort_by_key(|(weight, _)| *weight);
        parts.into_iter().map(|(_, part)| part).collect()
    }
}
