//! Narrows a crowd of overloads or specialisations to the few that a use can mean.
//!
//! With `put(Apple)`, `put(Pear)` and hundreds more, a call `put(pear)` need not rate them all.
//! Once one takes its arguments exactly, no other that wants a different class can win. So they are
//! put on shelves by the class that they want, and a call looks at one shelf.

use std::sync::Arc;

use hashbrown::HashMap;

use super::lookup::{Candidate, Found};
use super::overloads::{Call, Rank};
use super::types::{Shape, Type, UNBOUND};
use super::unit::Unit;
use crate::lang::Traits;
use crate::lang::cpp::conditions::Truth;
use crate::resolve::{CROWD, Decl};

/// How many of the first parameters are tried as the one to sort by.
const MOST_POSITIONS: usize = 4;

/// What two types have in common if they are the same. It is a hint, and never proves that they are.
type Label = String;

/// What a call says of the functions that it can mean.
pub struct Sieve {
    name: String,
    by: Criterion,
    /// For each argument, or for each template argument.
    labels: Vec<Option<Label>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Criterion {
    Parameters,
    /// Those that a specialisation is written with.
    TemplateArguments,
}

/// Declarations, sorted by the label of the type that each has at one position.
#[derive(Default)]
pub struct Shelves {
    all: Vec<Decl>,
    position: usize,
    /// Each has indices into `all`, in order.
    by_label: HashMap<Label, Vec<usize>>,
    unlabelled: Vec<usize>,
}

impl Shelves {
    /// `types_of` gives a declaration's types, of which the most telling position is taken.
    pub fn new(all: Vec<Decl>, types_of: impl Fn(&Decl) -> Vec<Type>) -> Shelves {
        let labels: Vec<_> = all.iter().map(|decl| labels_of(&types_of(decl))).collect();
        let sorted_at = |position: usize| {
            let mut shelves = Shelves {
                position,
                ..Shelves::default()
            };
            for (index, own) in labels.iter().enumerate() {
                match own.get(position).cloned().flatten() {
                    Some(label) => shelves.by_label.entry(label).or_default().push(index),
                    None => shelves.unlabelled.push(index),
                }
            }
            shelves
        };

        let best = (0..MOST_POSITIONS)
            .map(sorted_at)
            .max_by_key(|shelves| shelves.by_label.len());
        Shelves {
            all,
            ..best.unwrap_or_default()
        }
    }

    /// Those that may have these types, in their order.
    pub fn fitting(&self, types: &[Type]) -> Vec<Decl> {
        self.with_labels(&labels_of(types))
    }

    fn with_labels(&self, labels: &[Option<Label>]) -> Vec<Decl> {
        let Some(Some(label)) = labels.get(self.position) else {
            return self.all.clone();
        };

        let shelf = self.by_label.get(label).into_iter().flatten();
        let mut indices: Vec<usize> = shelf.chain(&self.unlabelled).copied().collect();
        indices.sort_unstable();
        indices
            .into_iter()
            .map(|index| self.all[index].clone())
            .collect()
    }
}

fn labels_of(types: &[Type]) -> Vec<Option<Label>> {
    types.iter().take(MOST_POSITIONS).map(label_of).collect()
}

/// `Pear` for `const Pear *`, `Box<Pear` for `Box<Pear, 4>`, and `4` for that number. A type that
/// is not surely one of these has none.
fn label_of(of: &Type) -> Option<Label> {
    let core = of.core();
    if !core.confidence().is_proved() {
        return None;
    }

    match &core.shape {
        Shape::Constant(number) => Some(number.to_string()),
        Shape::Enum(decl) => Some(decl.name().to_owned()),
        Shape::Class(class)
            if class.decl.template.is_empty() && !class.decl.is(Traits::SPECIALISATION) =>
        {
            Some(class.decl.name().to_owned())
        }
        Shape::Class(class) => Some(format!(
            "{}<{}",
            class.decl.name(),
            label_of(class.first_argument()?)?
        )),
        _ => None,
    }
}

impl<'r> Unit<'r> {
    /// The unit to look a called name up in. `look` does that lookup in the unit that it is given.
    pub(super) fn sieved_for(
        &self,
        name: &str,
        call: &Call,
        look: impl Fn(&Unit) -> Found,
    ) -> Unit<'r> {
        if !self.resolver.census(name).is_crowded {
            return self.unsieved();
        }

        let (by, types) = match call.explicit() {
            Some(written) => (Criterion::TemplateArguments, written),
            None => (Criterion::Parameters, call.types()),
        };
        let sieve = Sieve {
            name: name.to_owned(),
            by,
            labels: labels_of(types),
        };
        if sieve.labels.iter().all(Option::is_none) {
            return self.unsieved();
        }

        let sieved = Unit {
            sieve: Some(Arc::new(sieve)),
            ..self.clone()
        };
        let is_exact = |candidate: &Candidate| self.takes_exactly(candidate, call);
        if by == Criterion::TemplateArguments || look(&sieved).candidates.iter().any(is_exact) {
            sieved
        } else {
            self.unsieved()
        }
    }

    pub(super) fn unsieved(&self) -> Unit<'r> {
        Unit {
            sieve: None,
            ..self.clone()
        }
    }

    /// Whether a function is surely there and can be called, and converts no labelled argument.
    fn takes_exactly(&self, candidate: &Candidate, call: &Call) -> bool {
        let is_there = candidate.presence == Truth::On && candidate.symbol.kind().is_callable();
        let Some(rated) = is_there.then(|| self.rate(candidate, call)).flatten() else {
            return false;
        };

        // The fit of the object, if there is one, comes first.
        let mut pairs = rated.fits.iter().rev().zip(call.types().iter().rev());
        rated.is_unconstrained
            && rated.fits.iter().all(|fit| fit.is_sure())
            && pairs.all(|(fit, argument)| fit.worst == Rank::Exact || label_of(argument).is_none())
    }

    /// Those of one scope's declarations of a name that the unit's sieve lets through. `all` lists
    /// them, and `first` tells them from those of other scopes.
    pub(super) fn sift(
        &self,
        first: &Decl,
        count: usize,
        all: impl Fn() -> Vec<Decl>,
    ) -> Vec<Decl> {
        let sieve = self
            .sieve
            .as_ref()
            .filter(|sieve| count > CROWD && sieve.name == first.name());
        let Some(sieve) = sieve else {
            return all();
        };

        let unit = self.unsieved();
        let types_of = |function: &Decl| match sieve.by {
            _ if !function.kind.is_callable() => Vec::new(),
            Criterion::Parameters => unit
                .parameter_types(&function.clone().into(), &UNBOUND)
                .to_vec(),
            Criterion::TemplateArguments if function.is(Traits::SPECIALISATION) => {
                unit.written_arguments(function)
            }
            Criterion::TemplateArguments => Vec::new(),
        };

        let sort = || Some(Arc::new(Shelves::new(all(), types_of)));
        match self
            .memos
            .shelves
            .get(&(first.clone(), count, sieve.by), sort)
        {
            Some(shelves) => shelves.with_labels(&sieve.labels),
            None => all(),
        }
    }
}
