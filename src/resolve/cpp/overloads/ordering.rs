//! Which of two functions that can both be called is the better one.

use super::fit::Comparison;
use super::rating::Rated;
use super::{Call, is_deleted};
use crate::lang::cpp::conditions::Truth;
use crate::resolve::Symbol;
use crate::resolve::cpp::types::{Placeholders, Shape, Type, template_parameters};
use crate::resolve::cpp::unit::{Unit, point_of};

impl Unit<'_> {
    /// The least is the likeliest.
    pub(super) fn likelihood(&self, rated: &Rated, call: &Call) -> impl Ord + use<> {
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
    pub(super) fn beats(&self, winner: &Rated, loser: &Rated, call: &Call) -> bool {
        let (own, other) = (
            point_of(&winner.candidate.symbol),
            point_of(&loser.candidate.symbol),
        );
        let is_there = winner.candidate.presence == Truth::On
            || winner.candidate.presence >= loser.candidate.presence
                && own.source.file == other.source.file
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
    pub(super) fn wins_tie(&self, winner: &Rated, loser: &Rated, call: &Call) -> bool {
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
            let placeholders = Placeholders::new(template_parameters(decl));
            let types =
                self.parameter_types(function, &placeholders.open_bindings(&Default::default()));
            Some((placeholders, types, self.signature(decl).has_pack()))
        };
        let (
            Some((_, given, special_has_pack)),
            Some((mut placeholders, wanted, general_has_pack)),
        ) = (patterns(special), patterns(general))
        else {
            return Truth::Off;
        };

        let mut truth = Truth::known(general_has_pack || !special_has_pack);
        for (pattern, given) in wanted.iter().zip(given.iter()).take(count) {
            // `const T &` is a case of `T &`, and not the other way round.
            let are_references =
                pattern.reference == given.reference && pattern.reference != Default::default();
            let is_bare = |of: &Type| matches!(of.shape, Shape::Placeholder(_));
            let loses_const = are_references
                && is_bare(pattern)
                && is_bare(given)
                && pattern.is_const
                && !given.is_const;

            let shapes = self.match_shape(
                pattern,
                &given.clone().referred().without_const(),
                &mut placeholders,
            );
            truth = truth.min(shapes).min(Truth::known(!loses_const));
        }
        truth
    }
}
