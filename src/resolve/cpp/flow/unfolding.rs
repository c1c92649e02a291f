//! A statement with its macros expanded, in which each token still knows where it was written.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;

use super::scene::Scene;
use crate::evidence::Gap;
use crate::lang::cpp::destination::{opens_list, statement_around};
use crate::lang::cpp::expand::{self, ALL_LEVELS, Macro, Piece};
use crate::lang::cpp::tokens::{self, Token, Tokens};
use crate::lang::{Kind, Span};
use crate::resolve::cpp::initialisers::declared_at;
use crate::resolve::cpp::preprocessor::parsed;
use crate::resolve::cpp::temporaries::{self, Temporary, Typing};
use crate::resolve::cpp::types::{Type, UNBOUND};
use crate::resolve::cpp::unit::Site;
use crate::resolve::{Decl, Symbol};

/// An item of a list is read as `xrtui__whole = { item }`, where this has the list's type.
const WHOLE: &str = "xrtui__whole";

/// Which calls are expanded.
#[derive(Clone, Copy)]
pub enum Extent {
    All,
    /// Those that have this word among their arguments.
    Around(Span),
}

/// Which definition of a macro is taken, where the build decides.
#[derive(Clone, Copy)]
pub enum Choice {
    /// The likeliest that drops the fewest arguments. A stub would lose the trail.
    Fullest,
    /// By likelihood, from 0. A macro with fewer definitions has its last.
    Nth(usize),
}

pub struct Unfolding {
    text: Vec<u8>,
    list: Vec<Token>,
    pieces: Vec<Piece>,
    /// Where each piece starts in the text.
    starts: Vec<usize>,
    pub temporaries: Vec<Temporary>,
    /// The tokens of the file that it stands for.
    pub covers: Range<usize>,
    /// Where in the file that is.
    pub offset: u32,
    /// The most definitions that any macro on the way has.
    definitions: usize,
}

/// The list that an item stands in.
struct Whole {
    of: Type,
    holder: Option<Symbol>,
    /// The items before it, where positions count.
    earlier: Range<usize>,
}

impl Unfolding {
    fn of(mut pieces: Vec<Piece>, covers: Range<usize>, offset: u32) -> Unfolding {
        pieces.extend(expand::pieces(b";"));

        let mut starts = Vec::new();
        let text = expand::render_with(&pieces, |start| starts.push(start)).into_bytes();
        Unfolding {
            list: tokens::read_alone(&text),
            text,
            pieces,
            starts,
            temporaries: Vec::new(),
            covers,
            offset,
            definitions: 1,
        }
    }

    pub fn has_rivals(&self) -> bool {
        self.definitions > 1
    }

    /// The choices that other builds make, if there are any. The least likely stands for the rest
    /// of many.
    pub fn rivals(&self) -> impl Iterator<Item = Choice> + use<> {
        const MOST_RIVALS: usize = 4;

        let count = if self.has_rivals() {
            self.definitions
        } else {
            0
        };
        let ranks = (0..count).filter(move |&rank| rank + 1 < MOST_RIVALS || rank + 1 == count);
        ranks.map(Choice::Nth)
    }

    pub fn tokens(&self) -> Tokens<'_> {
        Tokens {
            text: &self.text,
            list: &self.list,
        }
    }

    pub fn piece(&self, index: usize) -> Option<&Piece> {
        let start = self.list.get(index)?.start as usize;
        let started = self.starts.partition_point(|&own| own <= start);
        self.pieces.get(started.checked_sub(1)?)
    }
}

impl Scene<'_> {
    /// Unfolds the statement, or the item of a list, that holds a token of the file.
    pub fn unfold(&self, index: usize, extent: Extent, choice: Choice) -> Unfolding {
        let (covers, whole) = self.stretch_around(index);
        let (mut pieces, definitions) = self.expanded(covers.clone(), index, extent, choice);

        if let Some(whole) = &whole {
            let mut list = expand::pieces(format!("{WHOLE} = {{").as_bytes());
            list.extend(expand::pieces(
                self.tokens.span(whole.earlier.clone()).of(self.tokens.text),
            ));
            list.append(&mut pieces);
            list.extend(expand::pieces(b"}"));
            pieces = list;
        }

        let mut unfolding = Unfolding::of(pieces, covers, self.tokens.at(index).start);
        unfolding.definitions = definitions;
        unfolding.temporaries = self.temporaries_of(&unfolding, whole);
        unfolding
    }

    /// A macro's body with nothing expanded, in which the variables that it declares are known.
    pub fn body_alone(&self, around: &Decl) -> Unfolding {
        let covers = self.tokens.range_of(around.body);
        let pieces = expand::placed_pieces(self.tokens, covers.clone());

        let mut unfolding = Unfolding::of(pieces, covers, around.body.start);
        unfolding.temporaries = self.temporaries_of(&unfolding, None);
        unfolding
    }

    /// The tokens that are unfolded for one of them, and the list that they are an item of.
    fn stretch_around(&self, mut index: usize) -> (Range<usize>, Option<Whole>) {
        let tokens = self.tokens;
        loop {
            let mut range = statement_around(tokens, index);
            range.start = range.start.max(self.first_of_body()).min(index);

            let list = tokens.enclosing(range.start);
            let Some(open) =
                list.filter(|&open| tokens.tag(open) == b'{' && opens_list(tokens, open))
            else {
                return (range, self.list_of_host());
            };

            // The type of a list in a macro's arguments shows only with that macro's call.
            let of = self.unit.type_of_braces(open, tokens, self.site(open));
            if !of.is_known() {
                index = open;
                continue;
            }

            let is_counted = of.class().is_some() && tokens.tag(range.start) != b'.';
            let has_designators = tokens.tag(open + 1) == b'.';
            let whole = Whole {
                of,
                holder: self.holder_of_list(open),
                earlier: if is_counted && !has_designators {
                    open + 1..range.start
                } else {
                    0..0
                },
            };
            return (range, Some(whole));
        }
    }

    /// A macro's passage starts with its name and parameters, which are no code.
    fn first_of_body(&self) -> usize {
        let around = self.macro_around(0);
        around.map_or(0, |around| self.tokens.range_of(around.body).start)
    }

    /// The rows of a fragment that is included in a table's initialiser are items of that table.
    fn list_of_host(&self) -> Option<Whole> {
        let host = self.unit.host()?;
        let around = Decl::around(host.source, host.offset).next();
        let table: Symbol = around
            .filter(|around| around.kind == Kind::Variable)?
            .into();
        Some(Whole {
            of: self.unit.type_of_symbol(&table, &UNBOUND),
            holder: Some(table),
            earlier: 0..0,
        })
    }

    /// Also gives the most definitions that any macro on the way has.
    pub fn expanded(
        &self,
        range: Range<usize>,
        index: usize,
        extent: Extent,
        choice: Choice,
    ) -> (Vec<Piece>, usize) {
        let site = self.site(index);
        let known: RefCell<HashMap<String, Option<Rc<Macro>>>> = RefCell::default();
        let definitions = Cell::new(1);

        let macros = |name: &str| {
            let read = || {
                let all = self.definitions_to_unfold(name, site);
                definitions.set(definitions.get().max(all.len()));
                let chosen = match choice {
                    Choice::Fullest => all.into_iter().min_by_key(Macro::dropped_parameters),
                    Choice::Nth(rank) => all.into_iter().take(rank + 1).next_back(),
                };
                chosen.map(Rc::new)
            };
            known
                .borrow_mut()
                .entry_ref(name)
                .or_insert_with(read)
                .clone()
        };

        let pieces = expand::placed_pieces(self.tokens, range);
        let expansion = match extent {
            Extent::All => expand::expand(pieces, &macros, ALL_LEVELS),
            Extent::Around(word) => expand::expand_around(pieces, &macros, word),
        };
        if expansion.is_cut {
            self.unit.resolver.note(Gap::ExpansionCut);
        }
        (expansion.pieces, definitions.get())
    }

    /// A macro that a convention describes says more as it is: `container_of`, Qt's `SLOT`.
    fn definitions_to_unfold(&self, name: &str, site: Site) -> Vec<Macro> {
        let conventions = self.unit.resolver.conventions();
        if conventions.results.contains_key(name) || conventions.callbacks.quoters.has(name) {
            return Vec::new();
        }

        let in_force = self.unit.preprocessor().macros_at(name, site.point());
        in_force
            .iter()
            .map(|definition| parsed(&definition.decl))
            .collect()
    }

    fn temporaries_of(&self, unfolding: &Unfolding, whole: Option<Whole>) -> Vec<Temporary> {
        let source = self.source;
        let tokens = unfolding.tokens();
        let mut all =
            temporaries::declared_in(tokens, source.is_cpp(), self.unit.resolver.conventions());

        // `DECLARE_JOB(cleanup, run)` declares a `cleanup` that the file knows too.
        for temporary in &mut all {
            let origin = tokens
                .index_at(temporary.at.start)
                .and_then(|index| unfolding.piece(index)?.origin);
            let declared = origin.and_then(|origin| declared_at(source, origin.start));
            temporary.symbol = declared.filter(|declared| declared.name() == temporary.name);
        }

        if let Some(whole) = whole {
            let temporary = Temporary {
                name: WHOLE.to_owned(),
                at: tokens.at(0),
                typing: Typing::Known(whole.of),
                symbol: whole.holder,
            };
            all.insert(0, temporary);
        }
        all
    }
}
