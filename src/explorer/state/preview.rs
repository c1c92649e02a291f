//! The file on show, and the cursor in it. It reads only the document that the engine handed over.

use std::ops::Range;
use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::Spot;
use super::cursor::{Cursor, Direction};
use super::folds::{Folding, Folds};
use super::seeking::Among;
use super::viewport::Shift;
use crate::engine::{
    Blame, Blamed, Decoration, Document, Hover, Occurrences, Place, Side, SidedLine, Span, Ticket,
    Vantage,
};

/// How many lines are looked through for the next name.
const FARTHEST_NAME: isize = 200;

/// Something that is asked for once, and then waited for.
#[derive(Clone)]
pub struct Asked<K, T> {
    /// What was asked for. It is asked for again when another is wanted.
    pub key: Option<K>,
    pub ticket: Ticket,
    pub answer: Option<T>,
}

impl<K, T> Asked<K, T> {
    /// Notes a request. An earlier answer stays until this one comes.
    pub fn begin(&mut self, key: K, ticket: Ticket) {
        self.key = Some(key);
        self.ticket = ticket;
    }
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

/// What a document is asked for by.
#[derive(Clone, PartialEq, Eq)]
pub struct DocumentKey {
    pub path: BString,
    pub side: Side,
    pub vantage: Vantage,
    /// The index's.
    pub generation: u64,
}

#[derive(Clone, Default)]
pub struct Preview {
    /// The place that it was last told to show.
    pub wanted: Option<Spot>,
    /// The cursor has been put there.
    pub has_arrived: bool,
    /// The same text is being decorated again, since other files have changed.
    is_redecorating: bool,
    /// Where that turned out to be.
    arrival: Option<Spot>,
    pub document: Asked<DocumentKey, Document>,
    /// Why there is no document.
    pub problem: Option<String>,
    /// Its row is the line's number less one.
    pub cursor: Cursor,
    /// The cursor's offset in its line.
    pub column: u32,
    /// The bracket that the cursor was last sent to, as an offset in the file.
    pub bracket: Option<u32>,
    /// How far the user has scrolled sideways. Otherwise the code follows the cursor.
    pub shift: Option<Shift>,
    pub folds: Folds,
    /// What to fold when the file comes, as an earlier run had it.
    pub stored_folds: Folding,
    /// Asked for by a range of lines.
    pub decoration: Asked<Range<u32>, Decoration>,
    pub hover: Asked<Place, Hover>,
    pub occurrences: Asked<Place, Occurrences>,
    pub blame: Asked<(), Arc<Blame>>,
    /// The text that `/` looks for.
    pub sought: String,
    /// What was last stepped through, which the key for the next hit goes on with.
    pub repeated: Option<Among>,
}

impl Preview {
    /// Heads for a place. The cursor gets there when its file does.
    pub fn show(&mut self, spot: Spot) {
        self.wanted = Some(spot);
        self.has_arrived = false;
        self.arrival = None;
        self.repeated = None;
    }

    /// The file on show. Until the cursor has arrived, it can be the one before.
    pub fn shown(&self) -> Option<&Document> {
        self.document.answer.as_ref()
    }

    pub fn is_loading(&self) -> bool {
        self.wanted.is_some() && !self.has_arrived && self.problem.is_none()
    }

    /// What is folded in the file that is wanted, though another may still be on show.
    pub fn folding(&self) -> &Folding {
        let shown = self.shown().map(Document::path);
        match &self.wanted {
            Some(wanted)
                if self.is_loading() && shown.is_none_or(|path| *path != wanted.place.path) =>
            {
                &self.stored_folds
            }
            _ => &self.folds.choice,
        }
    }

    /// The number of the cursor's line.
    pub fn line(&self) -> u32 {
        self.cursor.row as u32 + 1
    }

    /// The number of the first line on show.
    pub fn top_line(&self) -> u32 {
        self.cursor.top as u32 + 1
    }

    pub fn line_count(&self) -> usize {
        self.shown().map_or(0, Document::line_count) as usize
    }

    pub fn text_of(&self, line: u32) -> &[u8] {
        match self.shown() {
            Some(document) => document.line(line).of(document.text()),
            None => &[],
        }
    }

    /// The name under the cursor, as a span of the file. Between names it is the next one, and
    /// after the line's last it is that one.
    pub fn name(&self) -> Option<Span> {
        let document = self.shown()?;
        let offset = document.line(self.line()).start.saturating_add(self.column);
        if let Some(stop) = self
            .stops_on(self.line())
            .find(|stop| stop.contains(offset))
        {
            return Some(stop);
        }

        let names = document.names_near(self.line(), self.column);

        let reached = names.iter().find(|name| offset < name.end);
        reached.or(names.last()).copied()
    }

    /// What the cursor is drawn on: a bracket that it was sent to, or else its name.
    pub fn cursor_span(&self) -> Option<Span> {
        let offset = self
            .shown()?
            .line(self.line())
            .start
            .saturating_add(self.column);
        let bracket = self.bracket.filter(|&bracket| bracket == offset);
        bracket
            .map(|start| Span {
                start,
                end: start + 1,
            })
            .or_else(|| self.name())
    }

    /// The operators and keywords on a line that lead somewhere. The cursor stands on one only when
    /// it is moved there.
    fn stops_on(&self, line: u32) -> impl Iterator<Item = Span> {
        let line = self
            .shown()
            .map_or(Span::EMPTY, |document| document.line(line));
        let stops = self
            .decoration
            .answer
            .iter()
            .flat_map(|decoration| &decoration.stops);
        stops.copied().filter(move |stop| line.contains(stop.start))
    }

    /// Where the cursor is, or is heading.
    pub fn spot(&self) -> Option<Spot> {
        let Some(document) = self.shown().filter(|_| self.has_arrived) else {
            return self.wanted.clone();
        };

        let line = self.line();
        let name = self.name();
        let offset = name.map_or(0, |name| name.start - document.line(line).start);
        let origin = document.origin(line);
        Some(Spot {
            place: Place {
                path: origin.path.to_owned(),
                line: origin.line,
                column: offset + 1,
            },
            text: Some(document.copy_of(line)),
            name: name.map(|name| name.of(document.text()).to_str_lossy().into_owned()),
            vantage: document.vantage.clone(),
            side: origin.side,
            prose: self.wanted.as_ref().and_then(|wanted| wanted.prose.clone()),
            ..Spot::default()
        })
    }

    /// The cursor's line, or where that was removed, the next that is still there.
    pub fn newer_spot(&self) -> Option<Spot> {
        let document = self.shown()?;
        let mut origins = (self.line()..=document.line_count()).map(|line| document.origin(line));
        let origin = origins.find(|origin| origin.side == Side::After)?;

        let spot = Spot::on_side(&SidedLine {
            side: origin.side,
            path: origin.path.to_owned(),
            line: origin.line,
        });
        let text = self.text_of(document.number_of(origin.side, origin.line));
        Some(Spot {
            text: Some(text.into()),
            ..spot.seen_from(&document.vantage)
        })
    }

    /// The blame of the cursor's line, if it is known.
    pub fn blamed(&self) -> Option<&Blamed> {
        self.blame.answer.as_ref()?.get(self.cursor.row)?.as_ref()
    }

    /// The start of the next or the previous run of lines that a change, or uncommitted work, has.
    pub fn next_hunk(&self, direction: Direction) -> Option<u32> {
        let document = self.shown()?;
        let uncommitted = self
            .decoration
            .answer
            .iter()
            .flat_map(|decoration| &decoration.uncommitted.hunks);
        let uncommitted = uncommitted.map(|hunk| hunk.after.start.min(document.line_count()));

        let mut starts = document.hunk_starts().into_iter().chain(uncommitted);
        match direction {
            Direction::Forward => starts.find(|&start| start > self.line()),
            Direction::Backward => starts.rfind(|&start| start < self.line()),
        }
    }

    /// The wanted place, at the line and column where the file has it.
    pub fn wanted_as_found(&self) -> Option<Spot> {
        self.arrival.as_ref().or(self.wanted.as_ref()).cloned()
    }

    /// Lets go of the file and keeps the place. It is read again when it is next shown.
    pub fn forget_file(&mut self) {
        *self = Preview {
            wanted: self.spot(),
            sought: std::mem::take(&mut self.sought),
            ..Preview::default()
        };
    }

    /// Has all asked for again that may have been cancelled, or have changed, since it was left.
    pub fn resume(&mut self) {
        self.document.key = None;
        self.decoration.key = None;
        self.hover.key = None;
        self.occurrences.key = None;
        // Blame is slow, and holds for as long as the text does.
        if self.blame.answer.is_none() {
            self.blame.key = None;
        }
    }

    /// Takes in a file, or a newer version of the one on show.
    pub fn receive(&mut self, document: Document) {
        self.problem = None;
        // What a name means can change with other files.
        self.hover.key = None;
        self.occurrences.key = None;
        if self.shown().is_some_and(|old| old.is_same_text(&document)) {
            self.decoration.key = None;
            self.is_redecorating = self.decoration.answer.is_some();
            return;
        }

        // The cursor stays with its line through an edit.
        if self.has_arrived {
            let moved = document.line_like(self.line(), self.text_of(self.line()));
            self.cursor.follow(moved as usize - 1);
        }

        self.folds = match self.shown().filter(|old| old.path() == document.path()) {
            Some(old) => self.folds.moved(old, &document),
            None => Folds::of(&document, std::mem::take(&mut self.stored_folds)),
        };
        self.document.answer = Some(document);
        self.occurrences = Asked::default();
        self.bracket = None;
        self.decoration = Asked::default();
        self.is_redecorating = false;
        self.hover = Asked::default();
        self.blame = Asked::default();
    }

    /// What is dimmed or marked already stays so until all of the new answer is there.
    pub fn receive_decoration(&mut self, decoration: Decoration) {
        self.is_redecorating &= !decoration.is_whole;
        if !self.is_redecorating {
            self.decoration.answer = Some(decoration);
        }
    }

    /// Gives up a decoration that has only its slow part left, so that it is asked for again.
    /// Returns whether there was one.
    pub fn put_off_decoration(&mut self) -> bool {
        let is_begun = self
            .decoration
            .answer
            .as_ref()
            .is_some_and(|shown| !shown.is_whole || self.is_redecorating);
        self.is_redecorating |= is_begun;
        is_begun && self.decoration.key.take().is_some()
    }

    /// Takes in why the file cannot be shown.
    pub fn fail(&mut self, why: String) {
        self.problem = Some(why);
        self.document.answer = None;
        self.has_arrived = false;
    }

    /// Puts the cursor on the wanted place, once its file is there.
    pub fn arrive(&mut self, height: usize) {
        let (Some(spot), Some(document)) = (&self.wanted, self.shown()) else {
            return;
        };
        if self.has_arrived || !spot.is_in(document) {
            return;
        }

        let line = spot.line_in(document);
        let column = match (spot.place.column, &spot.name) {
            (0, Some(name)) => offset_of_name(document, line, name).unwrap_or(0),
            (column, _) => column.saturating_sub(1),
        };
        self.go_to(line, height);
        self.set_column(column);
        self.has_arrived = true;

        // `spot` moves on to a name, and a pasted column must reach the editor as it was.
        self.arrival = self.spot();
        if let Some(arrival) = &mut self.arrival {
            arrival.place.column = self.column + 1;
        }
    }

    /// Moves the cursor, and shows more of what follows it than of what precedes it.
    pub fn go_to(&mut self, line: u32, height: usize) {
        let line = line.clamp(1, self.shown().map_or(1, Document::line_count));
        self.folds.open_over(line);
        self.cursor = Cursor {
            row: line as usize - 1,
            top: self.line_from(line, -(height as isize / 3)) as usize - 1,
        };
    }

    /// Moves the cursor, and leaves the code where it is if the line is on show.
    pub fn move_to(&mut self, line: u32, height: usize) {
        let top = self.top_line();
        if (top..self.line_from(top, height as isize)).contains(&line) {
            self.folds.open_over(line);
            self.cursor.row = line as usize - 1;
        } else {
            self.go_to(line, height);
        }
    }

    /// Moves to the name that a line defines.
    pub fn go_to_head(&mut self, line: u32, height: usize) {
        self.go_to(line, height);
        self.set_column(
            self.shown()
                .and_then(|document| document.defined_on(line))
                .unwrap_or(0),
        );
    }

    /// Moves the cursor along its line, and has the code follow it.
    pub fn set_column(&mut self, column: u32) {
        self.column = column;
        self.shift = None;
    }

    /// The line that is so many rows below another, or above it. A fold is one row.
    pub fn line_from(&self, line: u32, rows: isize) -> u32 {
        self.folds
            .line_from(line, rows, self.shown().map_or(1, Document::line_count))
    }

    pub fn step(&mut self, rows: isize) {
        self.shift.take_if(|shift| shift.is_of_line);
        self.cursor.row = self.line_from(self.line(), rows) as usize - 1;
    }

    /// Moves the code and the cursor together.
    pub fn scroll(&mut self, rows: isize) {
        self.cursor.top = self.line_from(self.top_line(), rows) as usize - 1;
        self.step(rows);
    }

    /// Moves to the next or the previous name, on another line if need be.
    pub fn step_name(&mut self, direction: Direction) {
        let Some(document) = self.shown() else {
            return;
        };
        let here = self.name().unwrap_or(document.line(self.line())).start;

        for distance in 0..FARTHEST_NAME {
            let line = self.line_from(self.line(), distance * direction.step());
            let column = match direction {
                _ if line == self.line() => here - document.line(line).start,
                Direction::Forward => 0,
                Direction::Backward => u32::MAX,
            };

            let mut names = document.names_near(line, column);
            names.extend(self.stops_on(line));
            names.sort();

            let mut names = names.into_iter();
            let next = match direction {
                Direction::Forward => names.find(|name| name.start > here),
                Direction::Backward => names.rfind(|name| name.start < here),
            };
            if let Some(name) = next {
                self.set_column(name.start - document.line(line).start);
                self.cursor.row = line as usize - 1;
                return;
            }
        }
    }
}

/// Where a line defines a name.
fn offset_of_name(document: &Document, line: u32, wanted: &str) -> Option<u32> {
    let text = document.text();
    // In `A::A(`, the second is the one that is defined.
    let is_qualifier = |name: &Span| text[name.end as usize..].starts_with(b"::");

    let names = document.names_near(line, 0).into_iter();
    let name = names
        .filter(|name| name.of(text) == wanted.as_bytes())
        .min_by_key(is_qualifier)?;
    Some(name.start - document.line(line).start)
}
