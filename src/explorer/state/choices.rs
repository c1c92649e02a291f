//! The upper list: what the prompt's text can stand for. It does not read the prompt.

use std::sync::Arc;

use bstr::BString;
use hashbrown::HashMap;

use super::cursor::Cursor;
use super::stream::Stream;
use super::{Entry, Opening, Spot};
use crate::engine::{
    ChangeName, Detail, Frame, Gap, Located, Part, Place, Query, SidedLine, Step, Symbol, Target,
    Ticket, Uncommitted, Vantage, What, Whereabouts,
};

#[derive(Clone)]
pub enum Choice {
    Symbol(Symbol),
    File(BString),
    Place {
        spot: Box<Spot>,
        label: &'static str,
        note: String,
        /// For a bookmark, where its line is now.
        whereabouts: Option<Whereabouts>,
    },
    /// There are so many bookmarks, of which only the first are listed.
    MorePlaces(usize),
    /// The view that the last explorer left off in, by its title.
    Resume(String),
    Uncommitted(Uncommitted),
    Entry(Entry),
    /// Text for the prompt, with what it is.
    Query(String, &'static str),
    /// What a change says of itself: its headline, and all of it.
    Message(String, Arc<str>),
    Part(Arc<Part>),
    Step(Arc<Step>),
    Frame(Arc<Located>),
}

/// What the list was asked for.
#[derive(Clone)]
pub enum Offer {
    Start(Opening),
    Symbols {
        query: Query,
        /// The text that the query was taken from.
        typed: String,
    },
    Files(String),
    /// A pasted place, whose file has to be found.
    Located(Place),
    Change(ChangeName),
    /// The commits that changed a definition.
    History(Target),
    /// The frames, and the text that they were read from.
    Trace(Arc<[Frame]>, Arc<str>),
}

/// Whether an answer is the last to its request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    BestSoFar,
    Complete,
}

#[derive(Clone)]
pub struct Choices {
    pub offer: Offer,
    pub items: Vec<Choice>,
    /// How many there are, of which `items` are the best.
    pub total: usize,
    pub cursor: Cursor,
    /// The request that is being answered, or that was.
    pub ticket: Option<Ticket>,
    pub is_complete: bool,
    /// The items answer the prompt as it is now.
    pub is_current: bool,
    /// The user has moved, so the selection stays on its item when the list changes.
    pub is_held: bool,
    /// It was last asked of an index that covered the checkout.
    pub was_whole: bool,
    /// The index's generation when it was last asked.
    pub generation: u64,
    pub gaps: Vec<Gap>,
    /// What is known of the symbols that have been on show.
    pub details: HashMap<Symbol, Detail>,
    /// The symbols that those were last asked for.
    pub detailing: Vec<Symbol>,
    /// For a change, a history or a trace.
    pub stream: Stream,
}

impl Choice {
    /// `vantage` is the list's.
    pub fn spot(&self, vantage: &Vantage) -> Option<Spot> {
        let spot = match self {
            Choice::Symbol(symbol) => Spot::of_symbol(symbol),
            Choice::File(path) => Spot::at(Place::start_of(path)),
            Choice::Entry(Entry {
                spot: Some(spot), ..
            }) => (**spot).clone(),
            Choice::Entry(entry) => {
                let path = entry
                    .folder
                    .as_ref()
                    .map_or(Some(&entry.path), |folder| folder.readme.as_ref())?;
                Spot::at(Place::start_of(path))
            }
            Choice::Place { spot, .. } => (**spot).clone(),
            Choice::Query(..)
            | Choice::MorePlaces(_)
            | Choice::Resume(_)
            | Choice::Uncommitted(_) => return None,
            Choice::Message(_, text) => Spot {
                prose: Some(text.clone()),
                ..Spot::at(Place {
                    line: 1,
                    ..Place::default()
                })
            },
            Choice::Part(part) => match &part.what {
                What::Definition { hit, .. } => Spot {
                    side: part.side(),
                    ..Spot::of_hit(&part.path, hit)
                },
                What::Rest { .. } => Spot::on_side(&SidedLine {
                    side: part.side(),
                    path: part.path.clone(),
                    line: part.start.line,
                }),
            },
            Choice::Frame(located) => {
                let file = located.file.as_ref()?;
                Spot::of_hit(&file.path, file.hits.first()?)
            }
            Choice::Step(step) => {
                let place = Place {
                    path: step.path.clone(),
                    line: step.line,
                    column: 0,
                };
                let name = step.name.rsplit("::").next().map(str::to_owned);
                return Some(Spot {
                    name,
                    ..Spot::at(place).seen_from(&step.vantage)
                });
            }
        };
        Some(spot.seen_from(vantage))
    }

    /// Where its first hunk starts, which is what the preview shows of it.
    pub fn first_change(&self, vantage: &Vantage) -> Option<Spot> {
        match self {
            Choice::Part(part) => Some(Spot::on_side(&part.start).seen_from(vantage)),
            Choice::Step(step) => Some(Spot::on_side(&step.start).seen_from(&step.vantage)),
            _ => None,
        }
    }

    pub fn part(&self) -> Option<&Part> {
        match self {
            Choice::Part(part) => Some(part),
            _ => None,
        }
    }

    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Choice::Entry(entry) => Some(entry),
            _ => None,
        }
    }

    /// Its path, if it is a folder of the tree.
    pub fn folder(&self) -> Option<&BString> {
        self.entry()
            .filter(|entry| entry.folder.is_some())
            .map(|entry| &entry.path)
    }

    /// The folder whose summary stands beside it. A row with nothing to show has the root's.
    pub fn summarised(&self) -> Option<BString> {
        match self {
            Choice::Query(..)
            | Choice::MorePlaces(_)
            | Choice::Resume(_)
            | Choice::Uncommitted(_) => Some(BString::default()),
            _ => self.folder().cloned(),
        }
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Choice::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The row that it has in another list.
    pub fn row_among(&self, items: &[Choice]) -> Option<usize> {
        let rows = items.iter().enumerate();
        let alike = rows.filter_map(|(row, item)| Some((self.distance(item)?, row)));
        alike.min().map(|(_, row)| row)
    }

    /// How many lines it has moved, if it is the same thing as another.
    fn distance(&self, other: &Choice) -> Option<u32> {
        match (self, other) {
            (Choice::Symbol(a), Choice::Symbol(b)) => a.is_like(b).then(|| a.line.abs_diff(b.line)),
            (Choice::File(a), Choice::File(b)) => (a == b).then_some(0),
            (Choice::Entry(a), Choice::Entry(b)) => (a.path == b.path).then_some(0),
            (Choice::Place { spot: a, .. }, Choice::Place { spot: b, .. }) => {
                (a.place == b.place).then_some(0)
            }
            (Choice::Query(a, _), Choice::Query(b, _)) => (a == b).then_some(0),
            (Choice::Uncommitted(_), Choice::Uncommitted(_)) => Some(0),
            (Choice::Part(a), Choice::Part(b)) => {
                a.is_like(b).then(|| a.start.line.abs_diff(b.start.line))
            }
            _ => None,
        }
    }
}

impl Choices {
    /// A list that shows `shown` until its own answer comes, so that nothing flickers.
    pub fn new(offer: Offer, shown: Vec<Choice>) -> Choices {
        Choices {
            offer,
            total: shown.len(),
            items: shown,
            cursor: Cursor::default(),
            ticket: None,
            is_complete: false,
            is_current: false,
            is_held: false,
            was_whole: false,
            generation: 0,
            gaps: Vec::new(),
            details: HashMap::new(),
            detailing: Vec::new(),
            stream: Stream::default(),
        }
    }

    pub fn selected(&self) -> Option<&Choice> {
        self.items.get(self.cursor.row)
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.items.iter().filter_map(Choice::symbol)
    }

    /// Whether only its parameters would tell a symbol from another of the list.
    pub fn is_overloaded(&self, symbol: &Symbol) -> bool {
        self.symbols().any(|other| symbol.is_overloaded_by(other))
    }

    /// Whether the whole index has no symbol for the prompt as it is now.
    pub fn is_without_symbols(&self) -> bool {
        let is_final = self.is_current && self.is_complete && self.was_whole;
        is_final && self.total == 0 && matches!(self.offer, Offer::Symbols { .. })
    }

    /// Whether its request has to be sent, now that the index is at this generation.
    pub fn needs_asking(&self, generation: u64) -> bool {
        let is_stale = self.is_complete && self.generation < generation && !self.is_fixed();
        self.ticket.is_none() || is_stale
    }

    /// Whether another item may yet take the place of the selected one.
    pub fn is_selection_unsettled(&self) -> bool {
        let may_be_outranked = !self.is_complete && !self.is_held && !self.is_stream();
        !self.is_current || may_be_outranked
    }

    /// Takes in an answer.
    pub fn fill(&mut self, items: Vec<Choice>, total: usize, completeness: Completeness) {
        let is_complete = completeness == Completeness::Complete;
        // When the index has changed, the old list is better than a part of the new one.
        if self.is_complete && !is_complete {
            return;
        }

        let is_top = self.is_start() && !self.is_held;
        let row = if self.is_held || self.is_start() {
            self.selected()
                .and_then(|selected| selected.row_among(&items))
                .unwrap_or(self.cursor.row)
        } else {
            0
        };
        self.cursor.follow(row);
        if is_top {
            self.cursor.top = 0;
        }

        self.items = items;
        self.total = total;
        self.is_complete = is_complete;
        self.is_current = true;
    }
}
