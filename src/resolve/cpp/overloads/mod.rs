//! Chooses among overloads. A function is ruled out only if it cannot be called, or another that
//! surely can be would surely win. All that are left are listed, the likeliest first.

mod conversions;
mod fit;
mod operators;
mod ordering;
mod rating;
mod specialisations;

use std::cell::OnceCell;

use hashbrown::HashMap;

pub use conversions::{Allowed, is_explicit};
pub use fit::{Fit, Rank};
use rating::Rated;

use super::declarations::exclude_each_other;
use super::lookup::{Candidate, Found};
use super::types::{Placeholders, Type, have_same_constraints, template_parameters};
use super::unit::Unit;
use crate::evidence::Doubt;
use crate::lang::Traits;
use crate::lang::cpp::conditions::Truth;
use crate::resolve::{Decl, Symbol};

/// Among more contenders than this, only the likeliest are tried as winners.
const MOST_WINNERS: usize = 8;

pub struct Call<'c> {
    pub object: Option<&'c Type>,
    /// How many arguments there are before any pack.
    count: usize,
    /// One stands for any number, as `rest...` does.
    has_pack: bool,
    /// The template arguments that are written out.
    explicit: Option<Vec<Type>>,
    allowed: Allowed,
    /// Typing the arguments is the costly part, and most calls are told apart without it.
    find_types: Box<dyn Fn() -> Vec<Type> + 'c>,
    types: OnceCell<Vec<Type>>,
}

impl<'c> Call<'c> {
    pub fn new(
        object: Option<&'c Type>,
        count: usize,
        find_types: impl Fn() -> Vec<Type> + 'c,
    ) -> Call<'c> {
        Call {
            object,
            count,
            has_pack: false,
            explicit: None,
            allowed: Allowed::Any,
            find_types: Box::new(find_types),
            types: OnceCell::new(),
        }
    }

    pub fn of_types(object: Option<&'c Type>, types: &'c [Type]) -> Call<'c> {
        Call::new(object, types.len(), || types.to_vec())
    }

    pub fn with_pack(self, has_pack: bool) -> Call<'c> {
        Call { has_pack, ..self }
    }

    pub fn with_explicit(self, explicit: Option<Vec<Type>>) -> Call<'c> {
        Call { explicit, ..self }
    }

    pub fn allowing(self, allowed: Allowed) -> Call<'c> {
        Call { allowed, ..self }
    }

    pub fn with_object(self, object: Option<&'c Type>) -> Call<'c> {
        Call { object, ..self }
    }

    pub fn explicit(&self) -> Option<&[Type]> {
        self.explicit.as_deref()
    }

    pub fn types(&self) -> &[Type] {
        self.types.get_or_init(&self.find_types)
    }
}

fn is_overloadable(symbol: &Symbol) -> bool {
    symbol.kind().is_callable()
        && symbol
            .written()
            .is_some_and(|decl| !decl.is(Traits::BY_MACRO | Traits::OLD_STYLE))
}

impl Unit<'_> {
    /// Keeps the functions that a call can mean. What is no function stays as it is.
    pub fn choose_overload(&self, mut found: Found, call: &Call) -> Found {
        let (functions, others): (Vec<_>, Vec<_>) = found
            .candidates
            .drain(..)
            .partition(|candidate| is_overloadable(&candidate.symbol));
        let is_specialisation = |function: &Candidate| function.symbol.is(Traits::SPECIALISATION);
        let (specialisations, functions): (Vec<_>, Vec<_>) =
            functions.into_iter().partition(is_specialisation);
        let functions = self.distinct_functions(functions);

        let shaped: Vec<Candidate> = functions
            .iter()
            .filter(|function| self.has_shape_for(&function.symbol, call))
            .cloned()
            .collect();
        let mut chosen = match shaped.len() {
            0 => Vec::new(),
            1 if specialisations.is_empty() => shaped.clone(),
            _ if found.ambiguity == Doubt::Specialisation => {
                self.contenders_by_class(&shaped, call)
            }
            _ => self.contenders(&shaped, call),
        };

        // If none seems to fit, something was misread, or the one that is meant was not seen.
        if chosen.is_empty() && !functions.is_empty() {
            found.confidence = found.confidence.doubting(Doubt::Overload);
            chosen = if shaped.is_empty() { functions } else { shaped };
        }
        if chosen.iter().any(|other| !self.is_twin(other, &chosen[0])) {
            found.ambiguity = found.ambiguity.max(Doubt::Overload);
        }

        found.candidates = self.specialised(chosen, specialisations, &mut found.ambiguity);
        found.candidates.extend(others);
        found
    }

    /// A candidate with its template's parameters bound for a call, as its result needs them.
    pub fn instantiated(&self, candidate: &Candidate, call: &Call) -> Candidate {
        let Some(template) = candidate
            .symbol
            .written()
            .filter(|decl| !decl.template.is_empty())
        else {
            return candidate.clone();
        };

        // Inside a template, its own bindings are still there when it calls itself.
        let unknown = || {
            candidate.clone().with(
                &Placeholders::new(template_parameters(template)).bindings(&candidate.bindings),
            )
        };
        self.rate(candidate, call)
            .map_or_else(unknown, |rated| rated.candidate)
    }

    /// One declaration of each function. A prototype is kept, since it has the default arguments.
    pub fn distinct_functions(&self, mut functions: Vec<Candidate>) -> Vec<Candidate> {
        if functions.len() < 2 {
            return functions;
        }
        functions.sort_by_key(|function| {
            (
                !function.presence,
                !function.symbol.is(Traits::DECLARATION),
                function.symbol.is(Traits::FRIEND),
            )
        });

        let mut distinct: Vec<Candidate> = Vec::new();
        let mut prototypes: hashbrown::HashMap<String, Vec<Candidate>> = hashbrown::HashMap::new();
        for function in functions {
            let Some(decl) = function.symbol.written() else {
                continue;
            };
            let alike = prototypes
                .entry(self.signature(decl).spelling())
                .or_default();

            if !alike
                .iter()
                .any(|prototype| self.announces(prototype, &function))
            {
                alike.extend(
                    function
                        .symbol
                        .is(Traits::DECLARATION)
                        .then(|| function.clone()),
                );
                distinct.push(function);
            }
        }
        distinct
    }

    /// Whether a prototype with the same parameters is one of the same function.
    fn announces(&self, prototype: &Candidate, function: &Candidate) -> bool {
        let (Some(own), Some(other)) = (prototype.symbol.decl(), function.symbol.decl()) else {
            return false;
        };
        let is_apart = exclude_each_other(&prototype.symbol, &function.symbol);

        // In a class, a function is declared once. `enable_if` alone may tell two apart.
        own.class().is_none()
            && !is_apart
            && own.template.is_empty() == other.template.is_empty()
            && self.scope_name(own) == self.scope_name(other)
            && have_same_constraints(own, other)
    }

    /// Whether two functions are one overload, as those in two arms of an `#if` are.
    fn is_twin(&self, one: &Candidate, other: &Candidate) -> bool {
        let signatures = one.symbol.written().zip(other.symbol.written());
        let is_alike = signatures.is_some_and(|(one, other)| {
            self.signature(one).is_written_like(&self.signature(other))
        });
        let is_always_there = one.presence == Truth::On && other.presence == Truth::On;
        one.symbol.id() == other.symbol.id() || is_alike && !is_always_there
    }

    /// Of a template's bodies only one is used, so a method of one is no rival to that of another.
    fn contenders_by_class(&self, functions: &[Candidate], call: &Call) -> Vec<Candidate> {
        let class = |function: &Candidate| function.symbol.decl().and_then(Decl::class);
        let mut positions: HashMap<Option<Decl>, usize> = HashMap::new();
        let mut by_class: Vec<Vec<Candidate>> = Vec::new();

        for function in functions {
            let position = *positions.entry(class(function)).or_insert(by_class.len());
            if position == by_class.len() {
                by_class.push(Vec::new());
            }
            by_class[position].push(function.clone());
        }

        by_class
            .iter()
            .flat_map(|methods| self.contenders(methods, call))
            .collect()
    }

    fn contenders(&self, functions: &[Candidate], call: &Call) -> Vec<Candidate> {
        let rated = functions
            .iter()
            .filter_map(|function| self.rate(function, call));
        let standing = self.unbeaten(rated.collect(), call);
        standing.into_iter().map(|rated| rated.candidate).collect()
    }

    /// Those that no other surely beats, the likeliest first.
    fn unbeaten(&self, mut rated: Vec<Rated>, call: &Call) -> Vec<Rated> {
        rated.sort_by_cached_key(|rated| self.likelihood(rated, call));

        // Of two that fit alike, the more specialised is the likelier.
        for position in (1..rated.len().min(MOST_WINNERS)).rev() {
            let (earlier, later) = (&rated[position - 1], &rated[position]);
            if self.likelihood(earlier, call) == self.likelihood(later, call)
                && self.wins_tie(later, earlier, call)
            {
                rated.swap(position - 1, position);
            }
        }

        let winners = &rated[..rated.len().min(MOST_WINNERS)];
        let is_beaten = |loser: &Rated| {
            winners
                .iter()
                .any(|winner| !std::ptr::eq(winner, loser) && self.beats(winner, loser, call))
        };
        let beaten: Vec<bool> = rated.iter().map(is_beaten).collect();

        // Two can each be better for one argument. Then the call is ambiguous, or was misread.
        if beaten.contains(&false) {
            let mut beaten = beaten.into_iter();
            rated.retain(|_| beaten.next() == Some(false));
        }
        rated
    }
}

/// Whether a function is `= delete`. A program that compiles does not mean it.
fn is_deleted(function: &Decl) -> bool {
    let text = function.text(function.extent).trim_ascii_end();
    function.body.is_empty()
        && text
            .strip_suffix(b";")
            .is_some_and(|text| text.trim_ascii_end().ends_with(b"delete"))
}
