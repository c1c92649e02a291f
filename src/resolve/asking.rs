//! The two sides of one question: what a place means, and whether it means a given symbol. Both go
//! through [`Semantics::resolve`], so they cannot disagree.

use hashbrown::HashSet;

use super::generated::protobuf;
use super::guesses::Guesser;
use super::semantics::Resolution;
use super::symbol::keep_distinct;
use super::{Answer, Decl, Semantics, Symbol, SymbolId};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::{Kind, Span, Traits};

/// Symbols that places are tested against.
pub struct Wanted<'s> {
    pub symbols: &'s [Symbol],
    ids: HashSet<SymbolId>,
    /// Those that another declaration can stand for too: announcements and namespaces.
    repeatable: Vec<&'s Decl>,
}

impl<'s> Wanted<'s> {
    pub fn new(symbols: &'s [Symbol]) -> Wanted<'s> {
        let is_repeatable =
            |decl: &&Decl| decl.is(Traits::DECLARATION) || decl.kind == Kind::Namespace;
        Wanted {
            symbols,
            ids: symbols.iter().map(Symbol::id).collect(),
            repeatable: symbols
                .iter()
                .filter_map(Symbol::decl)
                .filter(is_repeatable)
                .collect(),
        }
    }
}

impl dyn Semantics + '_ {
    /// The definitions of the name at a span, with candidates by name where nothing is proved.
    pub fn definitions_at(&self, at: Span) -> Answer {
        let own = self.resolve(at);
        let outside = self.resolve_outside(at, &own);
        if let Some(answer) = self
            .by_protobuf(at, &own)
            .filter(|_| {
                outside
                    .as_ref()
                    .is_none_or(|answer| answer.symbols.is_empty())
            })
            .or(outside)
        {
            return answer;
        }

        let is_open = matches!(own, Resolution::Open(_));
        let answer = self.answer_for(at, own);
        let mut symbols = if is_open {
            self.instantiated_at(at)
        } else {
            Vec::new()
        };
        if symbols.is_empty() {
            return answer;
        }

        symbols.extend(answer.symbols);
        keep_distinct(&mut symbols, |symbol| symbol);
        Answer::new(
            symbols,
            Confidence::Doubted(Doubt::ByName),
            Reason::Instantiated,
        )
    }

    /// What a name means that `protoc` has made, or will in a build: its definition if that is in the
    /// checkout, and the message or the field.
    fn by_protobuf(&self, at: Span, own: &Resolution) -> Option<Answer> {
        let resolver = self.resolver();
        let made = match own {
            Resolution::Found(answer) => Some(Some(answer).filter(|answer| {
                answer
                    .symbols
                    .first()
                    .is_some_and(|first| protobuf::is_generated(resolver, first))
            })?),
            Resolution::Outside(Reason::Keyword | Reason::StandardLibrary) => return None,
            _ => None,
        };

        let records = protobuf::records_at(resolver, self.source(), at);
        let reason = Reason::Generated {
            language: "protobuf".to_owned(),
            record: records.first()?.qualified(),
        };
        Some(match made {
            Some(answer) => answer.clone().made_from(records),
            None => Answer::new(records, Confidence::Doubted(Doubt::Made), reason),
        })
    }

    /// The same, where what lies outside the checkout is of no interest.
    pub fn own_definitions_at(&self, at: Span) -> Answer {
        self.answer_for(at, self.resolve(at))
    }

    pub(super) fn answer_for(&self, at: Span, resolution: Resolution) -> Answer {
        match resolution {
            Resolution::Found(answer) => answer,
            Resolution::Outside(reason) => Answer::nothing(Some(reason)),
            Resolution::Open(clues) => Guesser::new(self, at, &clues).answer(),
        }
    }

    /// As [`Self::definitions_at`], but `Box(1)` gives the constructor that it calls.
    pub fn called_at(&self, at: Span) -> Answer {
        let answer = self.definitions_at(at);
        let is_type = answer
            .symbols
            .first()
            .is_some_and(|first| first.kind().is_type());

        let constructor = (is_type && self.is_written_as_call(at)).then(|| self.constructed_at(at));
        constructor.flatten().unwrap_or(answer)
    }

    /// How surely the name at a span leads to one of some symbols, if it does.
    pub fn refers(&self, at: Span, wanted: &Wanted) -> Option<Confidence> {
        let own = self.resolve(at);
        if let [undeclared] = wanted.symbols
            && undeclared.is_undeclared()
        {
            return self.means_undeclared(at, &own, undeclared);
        }

        if wanted
            .symbols
            .first()
            .is_some_and(|first| protobuf::is_protobuf(first.source()))
            && !protobuf::is_protobuf(self.source())
        {
            return self.leads_to(&self.by_protobuf(at, &own)?, wanted);
        }

        let by_own = self
            .means(at, &own, wanted)
            .or_else(|| self.means(at, &self.also_means(at)?, wanted));

        // For a symbol of the checkout, the system's headers can only settle a guess.
        let is_system = |symbol: &Symbol| self.resolver().is_system_file(symbol.source().file);
        let is_guess = by_own.is_some() && matches!(own, Resolution::Open(_));
        let outside = (is_guess || wanted.symbols.iter().any(is_system))
            .then(|| self.resolve_outside(at, &own));
        match outside.flatten() {
            Some(answer) => self.leads_to(&answer, wanted),
            None => by_own,
        }
    }

    fn means(&self, at: Span, resolution: &Resolution, wanted: &Wanted) -> Option<Confidence> {
        match resolution {
            Resolution::Found(answer) => self.leads_to(answer, wanted),
            Resolution::Outside(_) => None,
            Resolution::Open(clues) => {
                let is_candidate = Guesser::new(self, at, clues).admits_any(wanted.symbols)
                    || self.is_instantiated_as(at, wanted);
                is_candidate.then_some(Confidence::Doubted(Doubt::ByName))
            }
        }
    }

    /// A template can be given a class that its own file cannot see, and that no guess is made at.
    fn is_instantiated_as(&self, at: Span, wanted: &Wanted) -> bool {
        let is_unseen = |symbol: &Symbol| {
            let row = self.resolver().row_of(symbol.source().file);
            row.is_some_and(|row| !self.may_see(at, row))
        };
        wanted.symbols.iter().any(is_unseen)
            && self
                .instantiated_at(at)
                .iter()
                .any(|found| wanted.ids.contains(&found.id()))
    }

    /// How surely an answer is one of some symbols, if it is.
    pub fn leads_to(&self, answer: &Answer, wanted: &Wanted) -> Option<Confidence> {
        let is_wanted = |found: &Symbol| {
            let is_repeated = |found: &Decl| {
                wanted
                    .repeatable
                    .iter()
                    .any(|other| self.is_same(found, other))
            };
            wanted.ids.contains(&found.id()) || found.decl().is_some_and(is_repeated)
        };
        let as_record = answer
            .records
            .iter()
            .any(is_wanted)
            .then(|| answer.confidence().doubting(Doubt::Made));
        answer
            .symbols
            .iter()
            .any(is_wanted)
            .then_some(answer.confidence())
            .or(as_record)
    }

    /// Whether the word at a span is one of the language's own.
    pub fn is_keyword(&self, at: Span) -> bool {
        matches!(self.resolve(at), Resolution::Outside(Reason::Keyword))
    }

    /// The definitions of a name, unless only its spelling speaks for them.
    pub fn found_at(&self, at: Span) -> Option<Answer> {
        match self.resolve(at) {
            Resolution::Found(answer) => Some(answer),
            _ => None,
        }
    }
}
