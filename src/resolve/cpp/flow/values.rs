//! The way back: the functions and holders that a statement hands on, and what its macros call.

use std::ops::Range;

use super::mentions::{macro_of, place_of};
use super::scene::{Scene, is_variable};
use super::unfolding::{Choice, Extent, Unfolding};
use crate::evidence::{Confidence, Doubt, Gap};
use crate::lang::cpp::destination::{self, Destination, named_operand, statement_around};
use crate::lang::cpp::expression::Access;
use crate::lang::cpp::lambda::Lambda;
use crate::lang::cpp::operands::is_assignment;
use crate::lang::cpp::tokens::{NUMBER, SCOPE, WORD};
use crate::lang::{Kind, Span};
use crate::resolve::cpp::lookup::Want;
use crate::resolve::{Accepts, Carrier, Related, Sighting, Symbol, Value};

fn is_null(word: &[u8]) -> bool {
    matches!(word, b"NULL" | b"nullptr")
}

/// What a mention of a holder does to it, by its tokens.
#[derive(PartialEq)]
pub enum Filling {
    No,
    /// It is an argument, and the callee may be a macro, or `connect`.
    Perhaps,
    Yes,
}

impl Scene<'_> {
    pub fn filling_at(&self, index: usize) -> Filling {
        let tokens = self.tokens;
        let Some(named) = self.operand_at(index, Carrier::Name) else {
            return Filling::No;
        };

        // `Timer() : expire(f)`
        let starts_item =
            matches!(tokens.before(index), b':' | b',') && tokens.enclosing(index).is_none();
        if starts_item && matches!(tokens.tag(index + 1), b'(' | b'{') {
            return Filling::Yes;
        }

        let operand = destination::widest(tokens, named);
        if is_assignment(tokens, operand.end) {
            let value = tokens
                .outer(operand.end..tokens.len())
                .find(|&at| !matches!(tokens.tag(at), b'=' | b'+'));
            let is_cleared = value.is_some_and(|value| {
                (tokens.tag(value) == NUMBER || is_null(tokens.word(value)))
                    && tokens.tag(value + 1) != b'?'
            });
            return if is_cleared {
                Filling::No
            } else {
                Filling::Yes
            };
        }

        match destination::of(tokens, &operand) {
            Destination::Member { name }
                if self.conventions().callbacks.keepers.has(tokens.word(name)) =>
            {
                Filling::Yes
            }
            Destination::Argument { .. } => Filling::Perhaps,
            _ => Filling::No,
        }
    }

    /// The values of the statement around a token that take a step which is looked for.
    pub fn values_around(&self, index: usize, accepts: Accepts) -> Vec<Sighting<Value>> {
        let statement = statement_around(self.tokens, index);
        let mut found = Vec::new();
        let mut unfolded: Vec<Range<usize>> = Vec::new();
        let is_covered = |unfolded: &[Range<usize>], at: usize| {
            unfolded.last().is_some_and(|last| last.contains(&at))
        };

        let outer_macro = macro_of(self, index).filter(|name| !statement.contains(name));
        let mut written = Vec::new();
        for at in outer_macro.into_iter().chain(statement) {
            if is_covered(&unfolded, at) {
                continue;
            }
            if !self.hides_values(at) {
                written.push(at);
                continue;
            }

            let unfolding = self.unfold(at, Extent::All, Choice::Fullest);
            written.retain(|at| !unfolding.covers.contains(at));
            found.extend(self.values_unfolded(&unfolding, at, accepts));
            unfolded.push(unfolding.covers.clone());
        }

        for at in written {
            found.extend(
                self.values_of(at, accepts)
                    .into_iter()
                    .map(|(what, confidence)| Sighting {
                        source: self.source.clone(),
                        at: self.tokens.at(at),
                        what,
                        by: None,
                        confidence,
                    }),
            );
        }
        found
    }

    /// The values of the unfolding for the macro at a token.
    fn values_unfolded(
        &self,
        unfolding: &Unfolding,
        index: usize,
        accepts: Accepts,
    ) -> Vec<Sighting<Value>> {
        let inner = self.inside(unfolding);
        let build = Confidence::proved_if(!unfolding.has_rivals(), Doubt::Condition);

        let mut found = Vec::new();
        for token in 0..inner.tokens.len() {
            for (what, confidence) in inner.values_of(token, accepts) {
                let origin = inner.origin(token);
                let call = match origin {
                    Some(origin) => self
                        .tokens
                        .index_at(origin.start)
                        .and_then(|word| macro_of(self, word)),
                    None => Some(index),
                };
                let (source, at) = place_of(&inner, token, origin.unwrap_or(self.tokens.at(index)));

                found.push(Sighting {
                    source,
                    at,
                    what,
                    by: call.map(|name| self.text(name)),
                    confidence: call.map_or(confidence, |_| confidence.and(build)),
                });
            }
        }
        found
    }

    /// Notes each call from outside, such as `dlsym(…)`, whose result the statement around a token
    /// hands on in a way that is looked for.
    pub fn note_unknown_values(&self, index: usize, accepts: Accepts) {
        let tokens = self.tokens;
        let is_unknown_value = |&at: &usize| {
            let is_accepted = || {
                let steps = self.steps_at(at, Carrier::Result).found;
                steps.iter().any(|(step, _)| accepts(step))
            };
            tokens.is_name(at)
                && !self.goes_nowhere(at, Carrier::Result)
                && !self.conventions().callbacks.wrappers.has(tokens.word(at))
                && !self.is_macro(at)
                && self.meanings(at).is_empty()
                && is_accepted()
        };

        for at in statement_around(tokens, index).filter(is_unknown_value) {
            self.unit.resolver.note(Gap::UnknownValue {
                name: self.text(at),
            });
        }
    }

    fn hides_values(&self, index: usize) -> bool {
        self.macro_around(index).is_none()
            && !is_null(self.tokens.word(index))
            && self.is_macro(index)
    }

    /// The function or the holder that a token names, with each step of it that is looked for.
    fn values_of(&self, index: usize, accepts: Accepts) -> Vec<(Value, Confidence)> {
        let tokens = self.tokens;
        let is_quoted = self.source.is_quoted_method(tokens, index);
        let is_called = tokens.is_name(index)
            && tokens.tag(named_operand(tokens, index).end) == b'('
            && !is_quoted;
        let carrier = if is_called {
            Carrier::Result
        } else {
            Carrier::Name
        };

        let is_value =
            tokens.is_name(index) && tokens.tag(index + 1) != SCOPE && !is_null(tokens.word(index));
        let lambda = self.lambda_at(index);
        if !is_value && lambda.is_none()
            || self.goes_nowhere(index, carrier)
            || self.declares(index)
            || self.fills_other_member(index, carrier)
        {
            return Vec::new();
        }

        // Most names in a macro's expansion go elsewhere, and many are slow to look up.
        let mut steps = self.steps_at(index, carrier).found;
        steps.retain(|(step, _)| accepts(step));
        if steps.is_empty() {
            return Vec::new();
        }

        let mut meant = match lambda {
            Some(lambda) => vec![Related::new(lambda, Confidence::Proved)],
            None => self.meanings(index),
        };
        meant.retain(|one| {
            one.symbol.kind().is_callable() || is_variable(&one.symbol) && !is_called
        });

        let mut values = Vec::new();
        for (step, confidence) in steps {
            values.extend(meant.iter().map(|one| {
                let value = Value {
                    symbol: one.symbol.clone(),
                    carrier,
                    step: step.clone(),
                };
                (value, confidence.and(one.confidence))
            }));
        }
        values
    }

    /// Whoever asks what fills `read` need not look at `.open = disk_open`.
    fn fills_other_member(&self, index: usize, carrier: Carrier) -> bool {
        let tokens = self.tokens;
        let Some((sought, operand)) = self.sought_member.zip(self.operand_at(index, carrier))
        else {
            return false;
        };
        let Destination::Assigned { sign } =
            destination::of(tokens, &destination::widest(tokens, operand))
        else {
            return false;
        };

        let name = sign.wrapping_sub(1);
        tokens.is_name(name)
            && Access::of(tokens.before(name)).is_some()
            && !tokens.is(name, sought)
            && !self.is_macro(name)
    }

    /// The lambda that starts at a token, if the file has all of it.
    pub fn lambda_at(&self, index: usize) -> Option<Symbol> {
        let range = Lambda::at(self.tokens, index)
            .filter(|_| self.source.is_cpp())?
            .range(self.tokens);
        let extent = Span {
            start: self.origin(index)?.start,
            end: self.origin(range.end - 1)?.end,
        };
        Some(Symbol::Lambda(self.source.clone(), extent))
    }

    /// What the macro at a token calls by a name that it pastes, or that it makes a member of.
    pub fn hidden_calls(&self, index: usize) -> Vec<Sighting<Symbol>> {
        let unfolding = self.unfold(index, Extent::All, Choice::Fullest);
        let inner = self.inside(&unfolding);
        let call = self.tokens.span(index..self.tokens.after_call(index));

        let is_hidden = |&token: &usize| {
            let origin = inner
                .origin(token)
                .filter(|origin| call.contains(origin.start));
            let written = origin.and_then(|origin| self.tokens.index_at(origin.start));
            let operand = destination::widest(inner.tokens, named_operand(inner.tokens, token));

            // What is written as a call is found without the macro.
            inner.tokens.tag(token) == WORD
                && !inner.heads_function(token)
                && written.is_some_and(|written| self.tokens.tag(written + 1) != b'(')
                && destination::of(inner.tokens, &operand) == Destination::Called
        };

        let mut found = Vec::new();
        for token in (0..inner.tokens.len()).filter(is_hidden) {
            let (source, at) = place_of(&inner, token, inner.origin(token).unwrap_or(call));
            let callees = inner.callees_at(token).into_iter();
            found.extend(callees.map(|callee| Sighting {
                source: source.clone(),
                at,
                what: callee.symbol,
                by: Some(self.text(index)),
                confidence: callee.confidence,
            }));
        }
        found
    }

    /// A visitor's `static_cast<Derived *>(this)->visitAdd()` is taken for its own `visitAdd`.
    fn callees_at(&self, index: usize) -> Vec<Related> {
        let mut meant = self.meanings(index);
        meant.retain(|one| one.symbol.kind().is_callable() || is_variable(&one.symbol));
        let this = self.unit.this_object(self.site(index));
        let Some(this) =
            this.filter(|_| meant.is_empty() && Access::of(self.tokens.before(index)).is_some())
        else {
            return meant;
        };

        let own = self
            .unit
            .member_of_any(&this, &self.text(index), Want::Any)
            .candidates;
        let methods = own
            .into_iter()
            .filter(|own| own.symbol.kind() != Kind::Member);
        methods
            .map(|own| Related::new(own.symbol, Confidence::Doubted(Doubt::Indirect)))
            .collect()
    }
}
