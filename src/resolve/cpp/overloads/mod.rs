//! Chooses among overloads. A function is ruled out only if it cannot be called, or another that
//! surely can be would surely win. All that are left are listed, the likeliest first.

mod conversions;
mod fit;
mod rating;

use std::cell::OnceCell;

pub use fit::Fit;

use super::lookup::{Candidate, Found};
use super::types::{Shape, Slots, Type, template_parameters};
use super::unit::{Site, Unit, point_of};
use crate::evidence::Doubt;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax;
use crate::lang::{Span, Traits};
use crate::resolve::{Decl, Symbol};
use conversions::Allowed;
use fit::Comparison;
use rating::Rated;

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

    fn allowing(self, allowed: Allowed) -> Call<'c> {
        Call { allowed, ..self }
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
            candidate
                .clone()
                .with(&Slots::new(template_parameters(template)).bindings(&candidate.bindings))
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
        let is_apart = super::twins::exclude_each_other(&prototype.symbol, &function.symbol);

        // In a class, a function is declared once. `enable_if` alone may tell two apart.
        own.class().is_none()
            && !is_apart
            && own.template.is_empty() == other.template.is_empty()
            && self.scope_name(own) == self.scope_name(other)
            && super::twins::have_same_constraints(own, other)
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
        let mut classes = Vec::new();
        for own in functions.iter().map(class) {
            if !classes.contains(&own) {
                classes.push(own);
            }
        }

        let mut standing = Vec::new();
        for own in classes {
            let mut methods = functions.to_vec();
            methods.retain(|function| class(function) == own);
            standing.extend(self.contenders(&methods, call));
        }
        standing
    }

    fn contenders(&self, functions: &[Candidate], call: &Call) -> Vec<Candidate> {
        let mut rated: Vec<Rated> = functions
            .iter()
            .filter_map(|function| self.rate(function, call))
            .collect();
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
        let standing: Vec<&Rated> = rated.iter().filter(|rated| !is_beaten(rated)).collect();

        // Two can each be better for one argument. Then the call is ambiguous, or was misread.
        let standing = if standing.is_empty() {
            rated.iter().collect()
        } else {
            standing
        };
        standing
            .into_iter()
            .map(|rated| rated.candidate.clone())
            .collect()
    }

    /// The least is the likeliest.
    fn likelihood(&self, rated: &Rated, call: &Call) -> impl Ord + use<> {
        let conversions: usize = rated.fits.iter().map(|fit| fit.cost()).sum();
        let bindings: usize = rated
            .fits
            .iter()
            .map(|fit| usize::from(fit.binding_cost()))
            .sum();

        // `f(first, rest...)` more often means a function that has room for the rest.
        let signature = rated
            .candidate
            .symbol
            .written()
            .map(|decl| self.signature(decl));
        let has_no_room = call.has_pack && signature.is_some_and(|signature| !signature.has_pack());
        let is_deleted = rated.candidate.symbol.written().is_some_and(is_deleted);

        (
            !rated.candidate.presence.is_likely(),
            is_deleted,
            has_no_room,
            conversions,
            bindings,
            rated.is_template,
        )
    }

    /// Whether one function's being there rules another out. The winner of a call is no worse than
    /// any other for any argument, so it is enough to be surely callable, and better for one.
    fn beats(&self, winner: &Rated, loser: &Rated, call: &Call) -> bool {
        let (own, other) = (
            point_of(&winner.candidate.symbol),
            point_of(&loser.candidate.symbol),
        );
        let is_there = winner.candidate.presence == Truth::On
            || own.source.file == other.source.file
                && own.source.outline().is_kept_with(own.offset, other.offset);
        if !is_there || !winner.is_unconstrained {
            return false;
        }

        let mut comparisons = Vec::new();
        for position in 0..winner.fits.len() {
            let (own, other) = (winner.fits[position], loser.fits[position]);
            comparisons.push(if self.are_passed_alike(winner, loser, position, call) {
                Comparison::Same
            } else if own.is_sure() {
                own.compare(other)
            } else {
                return false;
            });
        }

        // One that can be no better anywhere loses too, unless it wins the tie.
        let is_tie = comparisons
            .iter()
            .all(|&comparison| comparison == Comparison::Same);
        let is_no_worse = !comparisons.contains(&Comparison::Unclear);
        comparisons.contains(&Comparison::Better)
            || is_no_worse && self.wins_tie(winner, loser, call)
            || is_no_worse && !is_tie && !winner.is_template
    }

    /// Whether two functions take an argument as the same type, so that it fits both or neither.
    fn are_passed_alike(&self, one: &Rated, other: &Rated, position: usize, call: &Call) -> bool {
        let (own, others) = (&one.wanted[position], &other.wanted[position]);
        let is_open = own.shape == Shape::Unknown;
        if !is_open {
            return own == others && one.fits[position] == other.fits[position];
        }

        // Two functions of one class that write a type alike mean the same by it.
        let written = |rated: &Rated| {
            let decl = rated
                .candidate
                .symbol
                .decl()
                .filter(|decl| decl.template.is_empty())?;
            let index = position.checked_sub(usize::from(call.object.is_some()))?;
            Some((
                decl.source.file,
                decl.parent,
                self.signature(decl).parameters.get(index)?.spelling(),
            ))
        };
        written(one).is_some_and(|own| Some(own) == written(other))
    }

    /// A plain function wins over a template, and a more specialised template over another.
    fn wins_tie(&self, winner: &Rated, loser: &Rated, call: &Call) -> bool {
        match (winner.is_template, loser.is_template) {
            (true, true) => {
                let (winner, loser) = (&winner.candidate.symbol, &loser.candidate.symbol);
                self.is_case_of(winner, loser, call.count).is_likely()
                    && !self.is_case_of(loser, winner, call.count).is_likely()
            }
            (winner_is_template, loser_is_template) => loser_is_template && !winner_is_template,
        }
    }

    /// Whether one template takes whatever another does: `T *` is a case of `T`.
    fn is_case_of(&self, special: &Symbol, general: &Symbol, count: usize) -> Truth {
        let patterns = |function: &Symbol| {
            let decl = function.written()?;
            let slots = Slots::new(template_parameters(decl));
            let types = self.parameter_types(function, &slots.placeholders(&Default::default()));
            Some((slots, types, self.signature(decl).has_pack()))
        };
        let (Some((_, given, special_has_pack)), Some((mut slots, wanted, general_has_pack))) =
            (patterns(special), patterns(general))
        else {
            return Truth::Off;
        };

        let mut truth = Truth::known(general_has_pack || !special_has_pack);
        for (pattern, given) in wanted.iter().zip(given.iter()).take(count) {
            // `const T &` is a case of `T &`, and not the other way round.
            let are_references =
                pattern.reference == given.reference && pattern.reference != Default::default();
            let is_bare = |of: &Type| matches!(of.shape, Shape::Slot(_));
            let loses_const = are_references
                && is_bare(pattern)
                && is_bare(given)
                && pattern.is_const
                && !given.is_const;

            let shapes = self.match_shape(
                pattern,
                &given.clone().referred().without_const(),
                &mut slots,
            );
            truth = truth.min(shapes).min(Truth::known(!loses_const));
        }
        truth
    }

    /// Puts explicit specialisations in place of the templates that were chosen, where they apply.
    fn specialised(
        &self,
        chosen: Vec<Candidate>,
        specialisations: Vec<Candidate>,
        ambiguity: &mut Doubt,
    ) -> Vec<Candidate> {
        if chosen.is_empty() {
            return specialisations;
        }

        let specialisations = self.distinct_functions(specialisations);
        let mut all = Vec::new();
        for template in chosen {
            let judge = |special: &Candidate| (special.clone(), self.applies(special, &template));
            let judged: Vec<(Candidate, Truth)> = specialisations.iter().map(judge).collect();

            let sure = judged
                .iter()
                .filter(|(_, applies)| *applies == Truth::On)
                .map(|(special, _)| special.clone());
            let before = all.len();
            all.extend(sure);
            if all.len() == before {
                all.push(template);
                all.extend(
                    judged
                        .into_iter()
                        .filter(|(_, applies)| *applies > Truth::Off)
                        .map(|(special, _)| special),
                );
            }
            if all.len() > before + 1 {
                *ambiguity = (*ambiguity).max(Doubt::Specialisation);
            }
        }
        all
    }

    /// Whether `template <> int pad<char>(char)` is what a template is for the types that it has.
    fn applies(&self, special: &Candidate, template: &Candidate) -> Truth {
        let (Some(own), Some(general)) = (special.symbol.decl(), template.symbol.decl()) else {
            return Truth::Off;
        };
        if general.template.is_empty()
            || !self.signature(own).is_shaped_like(&self.signature(general))
        {
            return Truth::Off;
        }

        let bound = template_parameters(general).into_iter().map(|parameter| {
            template
                .bindings
                .get(&parameter.name)
                .cloned()
                .unwrap_or_default()
        });
        let by_arguments = self.written_arguments(own).into_iter().zip(bound);

        let own_parameters = self
            .parameter_types(&special.symbol, &special.bindings)
            .to_vec();
        let by_parameters = own_parameters.into_iter().zip(
            self.parameter_types(&template.symbol, &template.bindings)
                .to_vec(),
        );

        let each = by_arguments
            .chain(by_parameters)
            .map(|(own, general)| self.is_same_type(&own, &general));
        each.min().unwrap_or(Truth::LikelyOff).min(special.presence)
    }

    /// The `char` of `pad<char>`.
    fn written_arguments(&self, special: &Decl) -> Vec<Type> {
        let passage = special.source.passage(Span {
            start: special.at.start,
            end: special.parameters.start,
        });
        let (mut path, _) =
            type_syntax::path(passage.tokens(&special.source), 0, Tokens::after_angles);

        let written = path
            .parts
            .pop()
            .and_then(|name| name.arguments)
            .unwrap_or_default();
        written
            .iter()
            .map(|argument| self.template_argument(argument, Site::of(special)))
            .collect()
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
