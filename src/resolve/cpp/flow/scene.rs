//! Some tokens in which names can be looked up: those of a file, or of a statement's unfolding.

use std::ops::Range;
use std::sync::Arc;

use super::unfolding::Unfolding;
use crate::evidence::Confidence;
use crate::lang::cpp::destination::precedes_value;
use crate::lang::cpp::expand::Piece;
use crate::lang::cpp::expression::{self, Access};
use crate::lang::cpp::tokens::{NOTHING, Tokens, WORD};
use crate::lang::{Conventions, Kind, Span};
use crate::resolve::cpp::initialisers::{declared_at, head_before};
use crate::resolve::cpp::place::Use;
use crate::resolve::cpp::temporaries::Temporary;
use crate::resolve::cpp::types::Type;
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::semantics::Resolution;
use crate::resolve::{Decl, Related, Symbol};
use crate::source::Source;

#[derive(Clone, Copy)]
pub struct Scene<'s> {
    pub unit: &'s Unit<'s>,
    pub source: &'s Arc<Source>,
    pub tokens: Tokens<'s>,
    unfolding: Option<&'s Unfolding>,
    /// Set where only what is put into the members of one name is of interest.
    pub sought_member: Option<&'s str>,
}

/// What some tokens were found to do.
pub struct Findings<T> {
    pub found: Vec<(T, Confidence)>,
    /// A macro may stand in the way, so an unfolding may tell more.
    pub is_open: bool,
}

impl<T> Default for Findings<T> {
    fn default() -> Findings<T> {
        Findings {
            found: Vec::new(),
            is_open: false,
        }
    }
}

impl<T> Findings<T> {
    pub fn of(what: T, confidence: Confidence) -> Findings<T> {
        Findings {
            found: vec![(what, confidence)],
            is_open: false,
        }
    }

    pub fn sure(what: T) -> Findings<T> {
        Findings::of(what, Confidence::Proved)
    }

    #[must_use]
    pub fn open(self) -> Findings<T> {
        Findings {
            is_open: true,
            ..self
        }
    }
}

impl<T> FromIterator<Findings<T>> for Findings<T> {
    fn from_iter<I: IntoIterator<Item = Findings<T>>>(each: I) -> Findings<T> {
        let mut all = Findings::default();
        for more in each {
            all.found.extend(more.found);
            all.is_open |= more.is_open;
        }
        all
    }
}

/// What a value is put into.
pub enum Target<'s> {
    Symbols(Vec<Related>),
    Temporary(&'s Temporary),
    Unknown,
}

pub fn is_variable(symbol: &Symbol) -> bool {
    symbol.kind().is_object() && !matches!(symbol, Symbol::Parameter(..))
}

impl<'s> Scene<'s> {
    /// Tokens of a unit's own file.
    pub fn written(unit: &'s Unit<'s>, tokens: Tokens<'s>) -> Scene<'s> {
        Scene {
            unit,
            source: unit.origin(),
            tokens,
            unfolding: None,
            sought_member: None,
        }
    }

    pub fn seeking(self, member: Option<&'s str>) -> Scene<'s> {
        Scene {
            sought_member: member,
            ..self
        }
    }

    pub fn inside(self, unfolding: &'s Unfolding) -> Scene<'s> {
        Scene {
            tokens: unfolding.tokens(),
            unfolding: Some(unfolding),
            ..self
        }
    }

    pub fn conventions(&self) -> &'s Conventions {
        self.unit.resolver.conventions()
    }

    pub fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(self.tokens.word(index)).into_owned()
    }

    pub fn piece(&self, index: usize) -> Option<&'s Piece> {
        self.unfolding?.piece(index)
    }

    /// Where a token stands in the file, if it does.
    pub fn origin(&self, index: usize) -> Option<Span> {
        match self.unfolding {
            Some(unfolding) => unfolding.piece(index)?.origin,
            None => Some(self.tokens.at(index)),
        }
    }

    /// Where the names around a token are looked up.
    pub fn site(&self, index: usize) -> Site<'s> {
        let start = self.tokens.at(index).start;
        let Some(unfolding) = self.unfolding else {
            return Site::new(self.source, start);
        };

        // A fragment's rows see the locals of the function that includes them.
        let is_row = self.source.scope_at(unfolding.offset).is_none();
        let site = match self.unit.host().filter(|_| is_row) {
            Some(host) => Site::new(host.source, host.offset),
            None => Site::new(self.source, unfolding.offset),
        };
        site.in_expansion().knowing(&unfolding.temporaries, start)
    }

    /// The macro whose body holds a token.
    pub fn macro_around(&self, index: usize) -> Option<Decl> {
        let offset = self
            .unfolding
            .map_or(self.tokens.at(index).start, |unfolding| unfolding.offset);
        let innermost = Decl::around(self.source, offset).next();
        innermost.filter(|around| around.kind == Kind::Macro)
    }

    /// Whether a token calls a macro that an unfolding would expand.
    pub fn is_macro(&self, index: usize) -> bool {
        let is_called = self.tokens.tag(index + 1) == b'(';
        self.unfolding.is_none()
            && self.tokens.is_name(index)
            && !self
                .unit
                .macros_for(&self.text(index), is_called, self.site(index))
                .is_empty()
    }

    pub fn type_of(&self, range: Range<usize>) -> Type {
        let site = self.site(range.end.saturating_sub(1));
        self.unit
            .type_of(&expression::parse(self.tokens, range), site)
    }

    pub fn temporary(&self, index: usize) -> Option<&'s Temporary> {
        let is_member = Access::of(self.tokens.before(index)).is_some();
        self.site(index)
            .temporary(self.tokens.word(index))
            .filter(|_| !is_member)
    }

    /// The tokens that name a temporary after its declaration.
    pub fn uses_of(&self, temporary: &Temporary) -> Vec<usize> {
        let is_use = |&index: &usize| {
            self.tokens.is(index, &temporary.name)
                && self.tokens.at(index) != temporary.at
                && self
                    .temporary(index)
                    .is_some_and(|meant| meant.at == temporary.at)
        };
        (0..self.tokens.len()).filter(is_use).collect()
    }

    pub fn resolve(&self, index: usize) -> Resolution {
        if self.unfolding.is_none() {
            return self.unit.resolve(self.tokens.at(index));
        }
        self.unit.resolve_in_expansion(Use {
            tokens: self.tokens,
            index,
            name: &self.text(index),
            site: self.site(index),
        })
    }

    /// What a name means, unless only its spelling tells.
    pub fn meanings(&self, index: usize) -> Vec<Related> {
        if let Some(temporary) = self.temporary(index) {
            let known = temporary.symbol.clone();
            return Vec::from_iter(known.map(|symbol| Related::new(symbol, Confidence::Proved)));
        }

        match self.resolve(index) {
            Resolution::Found(answer) if !answer.confidence().is_guess() => {
                answer.related().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variable or member that a token names.
    pub fn target_named(&self, index: usize) -> Target<'s> {
        if let Some(temporary) = self.temporary(index).filter(|found| found.symbol.is_none()) {
            return Target::Temporary(temporary);
        }

        let mut meant = self.meanings(index);
        meant.retain(|one| is_variable(&one.symbol));
        if meant.is_empty() {
            return Target::Unknown;
        }
        Target::Symbols(meant)
    }

    /// Whether a token is the name in the declaration of a variable, a member or a parameter.
    pub fn declares(&self, index: usize) -> bool {
        let at = self.tokens.at(index);
        if self.unfolding.is_some() {
            return self
                .temporary(index)
                .is_some_and(|temporary| temporary.at == at);
        }
        declared_at(self.source, at.start).is_some_and(|declared| is_variable(&declared))
    }

    /// Whether a token of an unfolding is the name in a function's head, as in `void on_open(void)`.
    pub fn heads_function(&self, index: usize) -> bool {
        let tokens = self.tokens;
        let mut before = (0..index).rev().skip_while(|&at| tokens.tag(at) == b'*');
        let first = before.next().filter(|&at| tokens.tag(at) == WORD);

        // `n * f(x)` has a name before its star too, but stands in an expression.
        let follows_type = first.is_some_and(|first| {
            let is_pointer = first + 1 < index;
            let starts_line = matches!(tokens.before(first), WORD | NOTHING | b';' | b'{' | b'}');
            let is_keyword = |at: usize| precedes_value(tokens, at);
            !is_keyword(first) && (!is_pointer || starts_line && !is_keyword(first.wrapping_sub(1)))
        });
        self.unfolding.is_some() && tokens.tag(index + 1) == b'(' && follows_type
    }

    /// The name that is declared before an initialiser. Of `void (*run)(int code) =`, it is `run`.
    pub fn declared_before(&self, sign: usize) -> Option<usize> {
        head_before(self.tokens, sign)
            .filter(|&index| self.declares(index))
            .min_by_key(|&index| {
                let is_in_parameters = self
                    .tokens
                    .enclosing(index)
                    .is_some_and(|open| self.tokens.before(open) == b')');
                (is_in_parameters, sign - index)
            })
    }
}
