//! Candidates by name alone, for when scopes and types give no answer.
//!
//! One test says what a name may mean. `def` lists all that pass it, and `uses` asks it of one.

use super::catalogue::Brief;
use super::symbol::keep_distinct;
use super::{Answer, Decl, Resolver, Semantics, Symbol};
use crate::evidence::Doubt;
use crate::index::RowId;
use crate::lang::{Kind, Role, Span, Traits, split_qualified};

/// The most files that are read for the candidates of one name.
const MOST_FILES: usize = 100;
/// A class that is named after a place says less about it than one named before.
const LATER_MENTION_COST: u32 = 4;

/// What the words around a name say about it.
#[derive(Clone, Default)]
pub struct Clues {
    pub position: Position,
    /// The name before `::`, or the class that a receiver seems to have.
    pub qualifier: Option<String>,
    /// How many arguments it is called with.
    pub arguments: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Position {
    #[default]
    Anywhere,
    /// It follows `.` or `->`.
    Member,
    /// It is called with no receiver, in a language where that reaches no member.
    FreeCall,
}

impl Clues {
    fn allow(&self, found: Brief) -> bool {
        let can_be_member = found.kind == Kind::Member
            || !found.container.is_empty()
                && !found.kind.is_type()
                && found.kind != Kind::Namespace;

        found.kind.is_listed()
            && match self.position {
                Position::Anywhere => true,
                Position::Member => can_be_member,
                Position::FreeCall => found.kind != Kind::Member,
            }
    }

    fn is_qualifier(&self, container: &str) -> bool {
        self.qualifier.as_deref() == Some(split_qualified(container).1)
    }
}

/// Guesses for one place.
pub struct Guesser<'g> {
    semantics: &'g dyn Semantics,
    resolver: &'g Resolver<'g>,
    at: Span,
    name: String,
    clues: &'g Clues,
    /// A candidate is in sight, so those that are not are left out.
    has_seen_one: bool,
}

impl<'g> Guesser<'g> {
    pub fn new(semantics: &'g dyn Semantics, at: Span, clues: &'g Clues) -> Guesser<'g> {
        let resolver = semantics.resolver();
        let name = semantics.source().string(at).into_owned();
        let mut guesser = Guesser {
            semantics,
            resolver,
            at,
            name,
            clues,
            has_seen_one: true,
        };

        let listings = resolver.listings(&guesser.name);
        guesser.has_seen_one = listings
            .iter()
            .any(|listing| guesser.is_possible(listing.row, listing.brief()));
        guesser
    }

    /// The test, as far as the index can apply it.
    fn is_possible(&self, row: RowId, found: Brief) -> bool {
        let language = self.resolver.indexed(row).language();
        self.clues.allow(found)
            && language.links_with(self.semantics.source().language)
            && (!self.has_seen_one || self.semantics.may_see(self.at, row))
    }

    /// The rest of the test.
    fn fits(&self, decl: &Decl) -> bool {
        let is_in_namespace = decl
            .holder()
            .is_some_and(|holder| holder.kind == Kind::Namespace);
        let is_free = is_in_namespace && !decl.is(Traits::OUT_OF_LINE);
        if self.clues.position == Position::Member && is_free {
            return false;
        }

        // Another file's `static` function cannot be meant.
        let is_elsewhere = decl.source.file != self.semantics.source().file;
        if is_elsewhere
            && self
                .resolver
                .semantics(&decl.source)
                .is_confined(&decl.clone().into())
        {
            return false;
        }

        match self.clues.arguments {
            Some(count) if decl.kind.is_callable() => self.semantics.takes(decl, count),
            _ => true,
        }
    }

    pub fn admits_any(&self, symbols: &[Symbol]) -> bool {
        let passes = |decl: &Decl| {
            let row = self.resolver.row_of(decl.source.file);
            row.is_some_and(|row| self.is_possible(row, decl.brief())) && self.fits(decl)
        };

        symbols.iter().any(|symbol| match symbol {
            Symbol::Declared(decl) if decl.is(Traits::TITLE) => false,
            Symbol::Declared(decl) if decl.name() == self.name && !decl.is_local() => {
                passes(decl) || self.resolver.declarations_of(decl).iter().any(passes)
            }
            Symbol::Made(made) if made.name == self.name => {
                let namesakes = self.semantics.made_namesakes(&self.name, self.clues);
                namesakes
                    .iter()
                    .any(|namesake| namesake.id() == symbol.id())
            }
            _ => false,
        })
    }

    pub fn answer(&self) -> Answer {
        let mut symbols = Vec::new();
        for decl in self.ranked_declarations() {
            symbols.extend(
                self.resolver
                    .semantics(&decl.source)
                    .definitions(&decl)
                    .symbols,
            );
        }
        symbols.extend(self.semantics.made_namesakes(&self.name, self.clues));
        keep_distinct(&mut symbols, |symbol| symbol);

        if symbols.is_empty() {
            return Answer::nothing(None);
        }
        Answer::doubted(symbols, Doubt::ByName)
    }

    fn ranked_declarations(&self) -> Vec<Decl> {
        let resolver = self.resolver;
        let is_possible = |row: RowId, found: Brief| self.is_possible(row, found);
        let is_qualified = |row: RowId, found: Brief| {
            self.clues.is_qualifier(found.container) && is_possible(row, found)
        };

        let qualified = resolver.files_declaring(&self.name, is_qualified);
        let mut rows = resolver.files_declaring(&self.name, is_possible);
        let asker = &self.semantics.source().path;
        rows.sort_by_cached_key(|&row| (!qualified.contains(&row), resolver.rank(row, asker)));
        resolver.keep_first(&mut rows, MOST_FILES, &self.name);

        let mut found = resolver.declarations_in(&rows, &self.name, is_possible);
        found.retain(|decl| self.fits(decl));
        found.sort_by_cached_key(|decl| {
            let is_bare_type = decl.kind.is_type() && decl.role() == Role::Declaration;
            (
                !self.clues.is_qualifier(decl.container()),
                self.distance_to_owner(decl),
                is_bare_type,
            )
        });
        found
    }

    /// For a member, how far away its class is named. One named just before is the likeliest owner.
    fn distance_to_owner(&self, member: &Decl) -> u32 {
        if self.clues.position != Position::Member {
            return 0;
        }

        let distance = |mention: &Span| match self.at.start.checked_sub(mention.start) {
            Some(before) => before,
            None => (mention.start - self.at.start).saturating_mul(LATER_MENTION_COST),
        };
        let mentions = self
            .semantics
            .source()
            .occurrences(split_qualified(member.container()).1);
        mentions.iter().map(distance).min().unwrap_or(u32::MAX)
    }
}
