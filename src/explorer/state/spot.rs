//! A place that the user can select, whichever list or file it comes from. It reads no file.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use crate::engine::{
    Document, FileHits, Hit, Landmarks, Place, Provenance, Side, SidedLine, Sought, Span, Symbol,
    Target, Vantage,
};
use crate::user::{Around, StoredPlace};

/// How many characters of a line are remembered with its place.
const LONGEST_STORED_LINE: usize = 300;

/// A place, with what helps to find it again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    /// A column of 0 means where `name` stands.
    pub place: Place,
    /// The line as it was.
    pub text: Option<Arc<[u8]>>,
    /// What stood around that line, for a bookmark.
    pub landmarks: Option<Landmarks>,
    pub name: Option<String>,
    /// A place that is better to show.
    pub leads_to: Option<Place>,
    pub vantage: Vantage,
    /// In a change, which version of the file the place is in.
    pub side: Side,
    /// A text to show, for what is no file and has no path: a commit's message.
    pub prose: Option<Arc<str>>,
}

impl Spot {
    pub fn at(place: Place) -> Spot {
        Spot {
            place,
            ..Spot::default()
        }
    }

    pub fn on_line(path: &BString, line: u32, text: Option<Arc<[u8]>>) -> Spot {
        Spot {
            text,
            ..Spot::at(Place {
                line,
                ..Place::start_of(path)
            })
        }
    }

    pub fn of_hit(path: &BString, hit: &Hit) -> Spot {
        Spot {
            place: Place {
                path: path.clone(),
                line: hit.line,
                column: hit.column(),
            },
            text: Some(hit.text.clone()),
            landmarks: None,
            name: hit.name.as_deref().map(str::to_owned),
            leads_to: hit.leads_to.as_deref().map(|lead| lead.place.clone()),
            ..Spot::default()
        }
    }

    pub fn of_symbol(symbol: &Symbol) -> Spot {
        Spot {
            place: Place {
                path: symbol.path.clone(),
                line: symbol.line,
                column: 0,
            },
            name: Some(symbol.name.clone()),
            ..Spot::default()
        }
    }

    pub fn of_stored(stored: &StoredPlace) -> Spot {
        Spot {
            place: Place {
                path: stored.path.clone(),
                line: stored.line,
                column: stored.column,
            },
            text: Some(stored.text.as_bytes().into()),
            landmarks: stored.around.clone().map(
                |Around {
                     scope,
                     above,
                     below,
                 }| Landmarks {
                    scope,
                    above,
                    below,
                },
            ),
            ..Spot::default()
        }
    }

    /// The start of a line on one side of a change.
    pub fn on_side(SidedLine { side, path, line }: &SidedLine) -> Spot {
        Spot {
            side: *side,
            ..Spot::at(Place {
                path: path.clone(),
                line: *line,
                column: 1,
            })
        }
    }

    #[must_use]
    pub fn seen_from(self, vantage: &Vantage) -> Spot {
        Spot {
            vantage: vantage.clone(),
            ..self
        }
    }

    /// Where the questions about it are asked. A removed line means what it did before the change.
    pub fn own_vantage(&self) -> Vantage {
        match self.side {
            Side::Before => Vantage::at(self.vantage.side(Side::Before).clone()),
            Side::After => self.vantage.clone(),
        }
    }

    /// Whether a later run could find it: it is no line of a message, or of another revision.
    pub fn is_on_disk(&self) -> bool {
        self.prose.is_none() && self.vantage.side(self.side).is_working()
    }

    pub fn is_in(&self, document: &Document) -> bool {
        document.vantage == self.vantage && document.has_path(self.side, &self.place.path)
    }

    /// Where its line is in the document as that is now.
    pub fn line_in(&self, document: &Document) -> u32 {
        let number = document.number_of(self.side, self.place.line);
        let between = |text: &[u8]| document.line_between(number, text, self.landmarks.as_ref()?);
        match &self.text {
            Some(text) => between(text)
                .or_else(|| self.head_in(document, number))
                .unwrap_or_else(|| document.line_like(number, text)),
            None => number,
        }
    }

    /// Where the line is gone and another function has its number, the head of its own.
    fn head_in(&self, document: &Document, number: u32) -> Option<u32> {
        let scope = &self.landmarks.as_ref()?.scope;
        let is_in_own = document
            .enclosing(number)
            .is_some_and(|(name, _)| name == *scope);
        document.head_of(scope).filter(|_| !is_in_own)
    }

    /// The line as it was, or nothing.
    pub fn line_text(&self) -> &[u8] {
        self.text.as_deref().unwrap_or_default()
    }

    pub fn stored(&self) -> StoredPlace {
        StoredPlace {
            path: self.place.path.clone(),
            line: self.place.line,
            column: self.place.column,
            note: String::new(),
            text: self.line_text().chars().take(LONGEST_STORED_LINE).collect(),
            around: self.landmarks.clone().map(
                |Landmarks {
                     scope,
                     above,
                     below,
                 }| Around {
                    scope,
                    above,
                    below,
                },
            ),
        }
    }

    pub fn sought(&self) -> Sought {
        Sought {
            place: self.place.clone(),
            text: self.text.clone().unwrap_or_default(),
            landmarks: self.landmarks.clone().unwrap_or_default(),
        }
    }

    /// The name here, as the engine is asked about it.
    pub fn target(&self) -> Target {
        if let Some(word) = self.name.as_ref().filter(|_| self.prose.is_some()) {
            return Target::Name(word.clone());
        }

        let place = self.place.clone();
        match &self.text {
            Some(text) => Target::Remembered(place, text.clone()),
            None => Target::Place(place),
        }
    }

    /// A hit that knows no more than the spot does.
    pub fn file_hits(&self) -> FileHits {
        let start = self.place.column.saturating_sub(1);
        let hit = Hit {
            line: self.place.line,
            text: self.line_text().into(),
            marks: vec![Span { start, end: start }],
            name: self.name.as_deref().map(Into::into),
            meaning: None,
            confidence: None,
            reason: None,
            leads_to: None,
        };

        FileHits {
            path: self.place.path.clone(),
            provenance: Provenance::empty(),
            hits: vec![hit],
        }
    }
}
