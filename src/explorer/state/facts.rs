//! A folder's summary as rows, each of which leads to the lines behind it. It asks for nothing.

use bstr::BString;

use super::Spot;
use super::cursor::Cursor;
use super::preview::Asked;
use crate::display::map;
use crate::engine::{
    MainFile, Neighbour, Place, Popular, Readme, Share, Subfolder, Survey, Symbol, Thoroughness,
};

/// The most rows of each sort, until the rest are asked for.
const MOST_LANGUAGES: usize = 3;
const MOST_PARTS: usize = 7;
const MOST_NEIGHBOURS: usize = 5;

#[derive(Clone)]
pub enum Fact {
    Size,
    /// With its share in words.
    Language(Share, String),
    Readme(Readme),
    Entry(Symbol),
    Part(Subfolder),
    DependsOn(Neighbour),
    UsedBy(Neighbour),
    MostUsed(Popular),
    File(MainFile),
    /// A section has so many more rows.
    More {
        title: &'static str,
        count: usize,
    },
}

#[derive(Clone)]
pub struct Facts {
    pub folder: BString,
    /// Asked for by the index's generation.
    pub survey: Asked<(u64, Thoroughness), Survey>,
    /// More is on its way, and is left to come.
    pub is_surveying: bool,
    pub rows: Vec<Fact>,
    /// The titles of the sections that show all their rows.
    expanded: Vec<&'static str>,
    pub cursor: Cursor,
    /// The row that an earlier run had selected, until it has come.
    pub wanted_row: Option<usize>,
}

impl Fact {
    /// What its section is called.
    pub fn title(&self) -> &'static str {
        match self {
            Fact::Size => "Size",
            Fact::Language(..) => "Languages",
            Fact::Readme(_) => "README",
            Fact::Entry(_) => "Starts at",
            Fact::Part(_) => "Parts",
            Fact::File(_) => "Main files",
            Fact::More { title, .. } => title,
            Fact::DependsOn(_) => "Depends on",
            Fact::UsedBy(_) => "Used by",
            Fact::MostUsed(popular) if popular.symbol.kind.is_type() => "Most used",
            Fact::MostUsed(_) => "Most called",
        }
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Fact::Entry(symbol) | Fact::MostUsed(Popular { symbol, .. }) => Some(symbol),
            _ => None,
        }
    }
}

impl Facts {
    pub fn new(folder: BString) -> Facts {
        Facts {
            folder,
            survey: Asked::default(),
            is_surveying: false,
            rows: Vec::new(),
            expanded: Vec::new(),
            cursor: Cursor::default(),
            wanted_row: None,
        }
    }

    pub fn step(&mut self, by: isize) {
        self.wanted_row = None;
        self.cursor.step(by, self.rows.len());
    }

    pub fn selected(&self) -> Option<&Fact> {
        self.rows.get(self.cursor.row)
    }

    /// The selected file or symbol, or else the README.
    pub fn spot(&self) -> Option<Spot> {
        if let Fact::File(file) = self.selected()? {
            return Some(Spot::at(Place::start_of(&file.path)));
        }
        if let Some(symbol) = self.selected()?.symbol() {
            return Some(Spot::of_symbol(symbol));
        }
        Some(Spot::at(Place::start_of(
            &self.survey.answer.as_ref()?.readme.as_ref()?.path,
        )))
    }

    pub fn is_whole(&self) -> bool {
        self.survey
            .answer
            .as_ref()
            .is_some_and(|survey| survey.is_whole)
    }

    /// When files have changed, the old summary is better than a part of the new one.
    pub fn receive(&mut self, survey: Survey) {
        let is_thorough = self
            .survey
            .key
            .is_some_and(|(_, asked)| asked == Thoroughness::Whole);
        self.is_surveying = is_thorough && !survey.is_whole;
        if self.is_whole() && !survey.is_whole {
            return;
        }

        self.rows = self.rows_of(&survey);
        self.survey.answer = Some(survey);
        if let Some(row) = self.wanted_row.take_if(|row| *row < self.rows.len()) {
            self.cursor.row = row;
        }
    }

    pub fn expand(&mut self, title: &'static str) {
        self.expanded.push(title);
        self.rows = self
            .survey
            .answer
            .as_ref()
            .map(|survey| self.rows_of(survey))
            .unwrap_or_default();
    }

    fn rows_of(&self, survey: &Survey) -> Vec<Fact> {
        let languages =
            map::languages(survey).map(|(share, words)| Fact::Language(share.clone(), words));

        let mut rows = vec![Fact::Size];
        rows.extend(self.first(MOST_LANGUAGES, languages));
        rows.extend(survey.readme.clone().map(Fact::Readme));
        rows.extend(survey.entries.iter().cloned().map(Fact::Entry));
        rows.extend(self.first(MOST_PARTS, survey.parts.iter().cloned().map(Fact::Part)));
        rows.extend(survey.main_files.iter().cloned().map(Fact::File));
        rows.extend(self.first(
            MOST_NEIGHBOURS,
            survey.depends_on.iter().cloned().map(Fact::DependsOn),
        ));
        rows.extend(self.first(
            MOST_NEIGHBOURS,
            survey.used_by.iter().cloned().map(Fact::UsedBy),
        ));
        rows.extend(survey.most_used.iter().cloned().map(Fact::MostUsed));
        rows
    }

    /// The start of a section, and a row for the rest if they are more than one.
    fn first(&self, most: usize, section: impl Iterator<Item = Fact>) -> Vec<Fact> {
        let mut rows: Vec<Fact> = section.collect();
        if rows.len() > most + 1 && !self.expanded.contains(&rows[0].title()) {
            let more = Fact::More {
                title: rows[0].title(),
                count: rows.len() - most,
            };
            rows.splice(most.., [more]);
        }
        rows
    }

    /// The runs of rows that share a title.
    pub fn sections(&self) -> impl Iterator<Item = &[Fact]> {
        self.rows.chunk_by(|a, b| a.title() == b.title())
    }
}
