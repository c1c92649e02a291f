//! Narrows a crowd of overloads to the few that a call can mean.
//!
//! With `put(Apple)`, `put(Pear)` and hundreds more, a call `put(pear)` need not rate them all. Once
//! one takes a `Pear` or a base of it, none that wants an unrelated class can win.

use std::sync::Arc;

use super::lookup::{Candidate, Found};
use super::overloads::{Call, Rank};
use super::types::{Label, Labels, Shelves, Type, UNBOUND};
use super::unit::Unit;
use crate::lang::Traits;
use crate::lang::cpp::conditions::Truth;
use crate::resolve::{CROWD, Decl};

/// What a call says of the functions that it can mean.
pub struct Sieve {
    name: String,
    by: Criterion,
    wanted: Labels,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Criterion {
    Parameters,
    /// Those that a specialisation is written with.
    TemplateArguments,
}

impl<'r> Unit<'r> {
    /// The unit to look a called name up in. `look` does that lookup in the unit that it is given.
    pub(super) fn sieved_for(
        &self,
        name: &str,
        call: &Call,
        look: impl Fn(&Unit) -> Found,
    ) -> Unit<'r> {
        let plain = self.unsieved();
        if !self.resolver.census(name).is_crowded {
            return plain;
        }

        let sieved = |by: Criterion, wanted: Labels| {
            let name = name.to_owned();
            Unit {
                sieve: Some(Arc::new(Sieve { name, by, wanted })),
                ..plain.clone()
            }
        };
        if let Some(written) = call.explicit() {
            return sieved(Criterion::TemplateArguments, plain.labels_of(written));
        }

        // For each argument, the worst conversion that still beats any function left out.
        let mut wanted = plain.labels_of(call.types());
        let mut limits = Vec::new();
        for (labels, argument) in wanted.iter_mut().zip(call.types()) {
            limits.push(match plain.labels_of_bases(argument) {
                _ if labels.is_empty() => Rank::Ellipsis,
                Some(bases) => {
                    labels.extend(bases);
                    Rank::Conversion
                }
                None => Rank::Exact,
            });
        }
        if wanted.iter().all(Vec::is_empty) {
            return plain;
        }

        let sieved = sieved(Criterion::Parameters, wanted);
        let beats_the_rest = |candidate: &Candidate| plain.surely_fits(candidate, call, &limits);
        if look(&sieved).candidates.iter().any(beats_the_rest) {
            sieved
        } else {
            plain
        }
    }

    pub(super) fn unsieved(&self) -> Unit<'r> {
        Unit {
            sieve: None,
            ..self.clone()
        }
    }

    /// `None` unless the checkout defines them all.
    fn labels_of_bases(&self, argument: &Type) -> Option<Vec<Label>> {
        let core = argument.core();
        let class = core.class().filter(|class| self.has_known_bases(class))?;
        self.ancestors(class)
            .iter()
            .map(|base| base.class.class().and(self.label_of(&base.class)))
            .collect()
    }

    /// Whether a function is surely there and can be called, with no argument converted by more
    /// than its limit.
    fn surely_fits(&self, candidate: &Candidate, call: &Call, limits: &[Rank]) -> bool {
        let is_there = candidate.presence == Truth::On && candidate.symbol.kind().is_callable();
        let Some(rated) = is_there.then(|| self.rate(candidate, call)).flatten() else {
            return false;
        };

        let of_arguments = &rated.fits[usize::from(call.object.is_some())..];
        rated.is_unconstrained
            && rated.fits.iter().all(|fit| fit.is_sure())
            && of_arguments
                .iter()
                .zip(limits)
                .all(|(fit, &limit)| fit.worst <= limit)
    }

    /// Those of one scope's declarations of a name that the unit's sieve lets through. `all` lists
    /// them. `first` and `count` tell them from those of other scopes.
    pub(super) fn sift(
        &self,
        first: &Decl,
        count: usize,
        all: impl Fn() -> Vec<Decl>,
    ) -> Vec<Decl> {
        let applies = |sieve: &&Arc<Sieve>| count > CROWD && sieve.name == first.name();
        let Some(sieve) = self.sieve.as_ref().filter(applies) else {
            return all();
        };

        let plain = self.unsieved();
        let labels_of = |function: &Decl| match sieve.by {
            _ if !function.kind.is_callable() => Labels::new(),
            Criterion::Parameters => {
                plain.labels_of(&plain.parameter_types(&function.clone().into(), &UNBOUND))
            }
            Criterion::TemplateArguments if function.is(Traits::SPECIALISATION) => {
                plain.labels_of(&plain.written_arguments(function))
            }
            Criterion::TemplateArguments => Labels::new(),
        };

        let key = (first.clone(), count, sieve.by);
        let sort = || Some(Arc::new(Shelves::new(all(), labels_of)));
        match self.memos.shelves.get(&key, sort) {
            Some(shelves) => shelves.fitting(&sieve.wanted),
            None => all(),
        }
    }
}
