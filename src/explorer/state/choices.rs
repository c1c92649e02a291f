//! The upper list: what the prompt's text can stand for.

use bstr::BString;

use super::Spot;
use super::cursor::Cursor;
use crate::engine::{Place, Query, Symbol, Ticket};
use crate::user::Memory;

/// Queries that an empty prompt suggests, with what each shows.
const EXAMPLES: [(&str, &str); 7] = [
    ("main", "a symbol, by a few letters or as A::b"),
    (
        "init path:src kind:function",
        "filter symbols by path, kind or type",
    ),
    ("src/main", "a file; add :12 for a line"),
    ("refs:main", "every line with a name in code"),
    ("defs:main", "the lines that define it"),
    ("\"out of memory\"", "any text; or /a regular expression/"),
    (
        "message:\"cannot open x: error 2\"",
        "what printed a log line; or paste it",
    ),
];
const MOST_RECENT: usize = 8;

#[derive(Clone)]
pub enum Choice {
    Symbol(Symbol),
    File(BString),
    Place {
        spot: Spot,
        label: &'static str,
    },
    /// Text for the prompt, with what it is.
    Query(String, &'static str),
}

/// What the list was asked for.
#[derive(Clone)]
pub enum Offer {
    Start,
    Symbols(Query),
    Files(String),
    /// A pasted place, whose file has to be found.
    Located(Place),
}

#[derive(Clone)]
pub struct Choices {
    pub offer: Offer,
    pub items: Vec<Choice>,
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
    pub generation: u64,
}

impl Choice {
    pub fn spot(&self) -> Option<Spot> {
        match self {
            Choice::Symbol(symbol) => Some(Spot {
                name: Some(symbol.name.clone()),
                ..Spot::at(Place {
                    path: symbol.path.clone(),
                    line: symbol.line,
                    column: 0,
                })
            }),
            Choice::File(path) => Some(Spot::at(Place {
                path: path.clone(),
                line: 1,
                column: 1,
            })),
            Choice::Place { spot, .. } => Some(spot.clone()),
            Choice::Query(..) => None,
        }
    }

    /// How far it is from being the same as another: 0 if it is, a count of lines if it has moved.
    fn distance(&self, other: &Choice) -> Option<u32> {
        match (self, other) {
            (Choice::Symbol(a), Choice::Symbol(b)) => a.is_like(b).then(|| a.line.abs_diff(b.line)),
            (Choice::File(a), Choice::File(b)) => (a == b).then_some(0),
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
        }
    }

    /// Bookmarks, recent places, and examples.
    pub fn at_start(memory: &Memory) -> Choices {
        let place = |label: &'static str| {
            move |stored| Choice::Place {
                spot: Spot::of_stored(stored),
                label,
            }
        };
        let recent = memory
            .places
            .iter()
            .filter(|place| !memory.bookmarks.contains(place))
            .take(MOST_RECENT);
        let last = memory
            .last_view
            .iter()
            .filter(|view| !view.prompt.is_empty())
            .map(|view| Choice::Query(view.prompt.clone(), "where you left off"));
        let places = memory
            .bookmarks
            .iter()
            .map(place("bookmark"))
            .chain(recent.map(place("recent")));
        let items = places
            .chain(last)
            .chain(EXAMPLES.map(|(query, meaning)| Choice::Query(query.to_owned(), meaning)))
            .collect();
        Choices {
            is_complete: true,
            is_current: true,
            ..Choices::new(Offer::Start, items)
        }
    }

    pub fn selected(&self) -> Option<&Choice> {
        self.items.get(self.cursor.row)
    }

    pub fn fill(&mut self, items: Vec<Choice>, total: usize, is_complete: bool) {
        // When the index has changed, the old list is better than a part of the new one.
        if self.is_complete && !is_complete {
            return;
        }
        let held = self.selected().filter(|_| self.is_held);
        let same = items
            .iter()
            .enumerate()
            .filter_map(|(row, item)| Some((held?.distance(item)?, row)))
            .min();
        self.cursor.follow(same.map_or(
            if self.is_held { self.cursor.row } else { 0 },
            |(_, row)| row,
        ));
        (self.items, self.total, self.is_complete, self.is_current) =
            (items, total, is_complete, true);
    }
}
