//! The file on show, and the cursor in it.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::cursor::Cursor;
use crate::engine::{
    Blame, Decoration, Document, FileHits, Hit, Hover, Place, Provenance, Span, Target, Ticket,
};
use crate::user::StoredPlace;

/// A place, with what helps to find it again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    /// A column of 0 means where `name` stands.
    pub place: Place,
    /// The line as it was.
    pub text: Option<BString>,
    pub name: Option<String>,
    /// A place that is better to show.
    pub leads_to: Option<Place>,
}

impl Spot {
    pub fn at(place: Place) -> Spot {
        Spot {
            place,
            ..Spot::default()
        }
    }

    pub fn of_hit(path: &BString, hit: &Hit) -> Spot {
        let place = Place {
            path: path.clone(),
            line: hit.line,
            column: hit.column(),
        };
        Spot {
            place,
            text: Some(hit.text[..].into()),
            name: hit.name.as_deref().map(str::to_owned),
            leads_to: hit.leads_to.as_deref().map(|lead| lead.place.clone()),
        }
    }

    pub fn of_stored(stored: &StoredPlace) -> Spot {
        Spot {
            text: Some(stored.text.as_str().into()),
            ..Spot::at(Place {
                path: stored.path.clone(),
                line: stored.line,
                column: stored.column,
            })
        }
    }

    pub fn stored(&self) -> StoredPlace {
        let text = self
            .text
            .as_ref()
            .map(|text| text.chars().take(300).collect())
            .unwrap_or_default();
        StoredPlace {
            path: self.place.path.clone(),
            line: self.place.line,
            column: self.place.column,
            text,
        }
    }

    pub fn target(&self) -> Target {
        self.text.clone().map_or_else(
            || Target::Place(self.place.clone()),
            |text| Target::Remembered(self.place.clone(), text),
        )
    }

    /// A hit that knows no more than the spot does.
    pub fn file_hits(&self) -> FileHits {
        let start = self.place.column.saturating_sub(1);
        let (text, name, marks) = (
            self.text
                .as_ref()
                .map(|text| text[..].into())
                .unwrap_or_default(),
            self.name.as_deref().map(Into::into),
            vec![Span { start, end: start }],
        );
        let hit = Hit {
            line: self.place.line,
            text,
            marks,
            name,
            meaning: None,
            certain: None,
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

/// Something that is asked for once, and then waited for.
#[derive(Clone)]
pub struct Asked<K, T> {
    pub key: Option<K>,
    pub ticket: Ticket,
    pub answer: Option<T>,
}

impl<K, T> Default for Asked<K, T> {
    fn default() -> Asked<K, T> {
        Asked {
            key: None,
            ticket: Ticket::default(),
            answer: None,
        }
    }
}

#[derive(Clone, Default)]
pub struct Preview {
    /// The place that it was last told to show.
    pub wanted: Option<Spot>,
    /// The cursor has been put there.
    pub has_arrived: bool,
    /// Where that turned out to be.
    arrival: Option<Spot>,
    /// Asked for by path, and by the index's generation.
    pub document: Asked<(BString, u64), Document>,
    /// Why there is no document.
    pub problem: Option<String>,
    /// Its row is the line's number less one.
    pub cursor: Cursor,
    /// The cursor's offset in its line.
    pub column: u32,
    pub decoration: Asked<std::ops::Range<u32>, Decoration>,
    pub hover: Asked<Place, Hover>,
    pub blame: Asked<(), Arc<Blame>>,
    /// The text that `/` looks for.
    pub sought: String,
}

impl Preview {
    pub fn show(&mut self, spot: Spot) {
        (self.wanted, self.has_arrived, self.arrival) = (Some(spot), false, None);
    }

    pub fn shown(&self) -> Option<&Document> {
        self.document.answer.as_ref()
    }

    pub fn is_loading(&self) -> bool {
        self.wanted.is_some() && !self.has_arrived && self.problem.is_none()
    }

    pub fn line(&self) -> u32 {
        self.cursor.row as u32 + 1
    }

    fn line_text(&self) -> &[u8] {
        self.shown().map_or(&[], |document| {
            document.line(self.line()).of(document.text())
        })
    }

    /// The name under the cursor, as a span of the file.
    pub fn name(&self) -> Option<Span> {
        let document = self.shown()?;
        let offset = document.line(self.line()).start + self.column;
        let names = document.names_on(self.line());
        names
            .iter()
            .find(|name| offset < name.end)
            .or(names.last())
            .copied()
    }

    pub fn spot(&self) -> Option<Spot> {
        let Some(document) = self.shown().filter(|_| self.has_arrived) else {
            return self.wanted.clone();
        };
        let name = self.name();
        let column = name.map_or(0, |name| name.start - document.line(self.line()).start) + 1;
        let place = Place {
            path: document.path().to_owned(),
            line: self.line(),
            column,
        };
        Some(Spot {
            place,
            text: Some(self.line_text().into()),
            name: name.map(|name| name.of(document.text()).to_str_lossy().into_owned()),
            leads_to: None,
        })
    }

    /// The wanted place, at the line and column where the file has it.
    pub fn wanted_as_found(&self) -> Option<Spot> {
        self.arrival.clone().or_else(|| self.wanted.clone())
    }

    /// Lets go of the file and keeps the place. It is read again when it is next shown.
    pub fn forget_file(&mut self) {
        *self = Preview {
            wanted: self.spot(),
            sought: std::mem::take(&mut self.sought),
            ..Preview::default()
        };
    }

    pub fn receive(&mut self, document: Document) {
        let (line, text) = (self.line(), BString::from(self.line_text()));
        self.problem = None;
        self.hover.key = None;
        if self.shown().is_some_and(|old| old.is_same_text(&document)) {
            return;
        }
        if self.has_arrived {
            self.cursor
                .follow(document.line_like(line, &text) as usize - 1);
        }
        (
            self.document.answer,
            self.decoration,
            self.hover,
            self.blame,
        ) = (
            Some(document),
            Asked::default(),
            Asked::default(),
            Asked::default(),
        );
    }

    /// Puts the cursor on the wanted place, once its file is there.
    pub fn arrive(&mut self, height: usize) {
        let Some((spot, document)) = self
            .wanted
            .as_ref()
            .zip(self.shown())
            .filter(|(spot, document)| !self.has_arrived && document.path() == spot.place.path)
        else {
            return;
        };
        let line = spot
            .text
            .as_ref()
            .map_or(spot.place.line.clamp(1, document.line_count()), |text| {
                document.line_like(spot.place.line, text)
            });
        let (start, names) = (document.line(line).start, document.names_on(line));
        let is_named = |name: &&Span| {
            spot.name
                .as_ref()
                .is_some_and(|wanted| name.of(document.text()) == wanted.as_bytes())
        };
        // In `A::A(`, the second is the one that is defined.
        let named = names
            .iter()
            .filter(is_named)
            .min_by_key(|name| document.text()[name.end as usize..].starts_with(b"::"))
            .map(|name| name.start - start);
        self.column = spot.place.column.checked_sub(1).or(named).unwrap_or(0);
        self.go_to(line, height);
        self.has_arrived = true;
        self.arrival = self.spot().map(|spot| Spot {
            place: Place {
                column: self.column + 1,
                ..spot.place
            },
            ..spot
        });
    }

    /// Moves the cursor, and shows more of what follows it than of what precedes it.
    pub fn go_to(&mut self, line: u32, height: usize) {
        let row = line.clamp(1, self.shown().map_or(1, Document::line_count)) as usize - 1;
        self.cursor = Cursor {
            row,
            top: row.saturating_sub(height / 3),
        };
    }

    /// Moves to the next or the previous name, on another line if need be.
    pub fn step_name(&mut self, is_forward: bool) {
        let Some(document) = self.shown() else { return };
        let here = self
            .name()
            .map_or(document.line(self.line()).start, |name| name.start);
        let lines = (0..200).filter_map(|distance| {
            if is_forward {
                Some(self.line() + distance)
            } else {
                self.line().checked_sub(distance)
            }
        });
        let mut lines = lines.filter(|line| (1..=document.line_count()).contains(line));
        let next = lines.find_map(|line| {
            let mut names = document.names_on(line).into_iter();
            Some((
                line,
                if is_forward {
                    names.find(|name| name.start > here)
                } else {
                    names.rfind(|name| name.start < here)
                }?,
            ))
        });
        if let Some((line, name)) = next {
            (self.column, self.cursor.row) =
                (name.start - document.line(line).start, line as usize - 1);
        }
    }

    /// Where the sought text stands on a line.
    pub fn found_on(&self, line: &[u8]) -> Vec<Span> {
        let folded = if self.sought.bytes().any(|byte| byte.is_ascii_uppercase()) {
            line.to_vec()
        } else {
            line.to_ascii_lowercase()
        };
        folded
            .find_iter(&self.sought)
            .take_while(|_| !self.sought.is_empty())
            .take(256)
            .map(|start| Span::new(start, start + self.sought.len()))
            .collect()
    }

    /// Goes to the next line with the sought text, round the end of the file. Says whether there is one.
    pub fn find(&mut self, is_forward: bool, may_stay: bool, height: usize) -> bool {
        let Some(document) = self.shown() else {
            return false;
        };
        let (count, row) = (document.line_count(), self.line() - 1);
        let mut lines = (u32::from(!may_stay)..=count).map(
            |distance| if is_forward { (row + distance) % count } else { (row + count - distance % count) % count } + 1,
        );
        let Some(line) = lines.find(|&line| {
            crate::engine::contains_smart_case(
                document.line(line).of(document.text()),
                &self.sought,
            )
        }) else {
            return false;
        };
        self.column = self
            .found_on(document.line(line).of(document.text()))
            .first()
            .map_or(0, |found| found.start);
        self.go_to(line, height);
        true
    }
}
