//! Which of several functions a call means, by the types of its arguments. The rules are Java's,
//! and they serve well enough to choose among the other languages' signatures.

use super::checker::Checker;
use super::meaning::{Item, Meaning};
use super::node::Node;
use super::slots::{self, Slot};
use super::types::{Applied, Callable, Outsider, Type};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

/// How well an argument fits a parameter. The best is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// It is of a derived class, or of a narrower number.
    Widened,
    /// A number becomes an object, or the other way round.
    Boxed,
    /// The types are not known well enough to say.
    Maybe,
    No,
}

/// A function whose count of parameters fits a call.
struct Rated {
    /// Among the functions that were offered.
    position: usize,
    /// That of the parameter for each argument.
    wanted: Vec<Type>,
    fits: Vec<Fit>,
    /// It gathers arguments into an array, which is tried last.
    gathers: bool,
}

impl Rated {
    fn worst(&self) -> Fit {
        self.fits.iter().copied().max().unwrap_or(Fit::Exact)
    }

    /// Java tries all functions without boxing, then with it, and then with gathering.
    fn round(&self) -> (bool, bool) {
        (self.gathers, self.fits.contains(&Fit::Boxed))
    }
}

impl Checker<'_> {
    /// Narrows the functions that a word can mean to those that its call fits.
    pub fn among_overloads(&self, word: &Node, found: Meaning) -> Meaning {
        let Meaning::Found(items, confidence) = &found else {
            return found;
        };
        let callables: Option<Vec<Callable>> = items.iter().map(callable_of).collect();
        let (Some(callables), true) = (callables, self.habits.fixed_types) else {
            return found;
        };
        let is_rivalry = *confidence == Confidence::Doubted(Doubt::Overload)
            || self.habits.overloads && confidence.is_proved();
        let Some(call) = word.call().filter(|_| is_rivalry) else {
            return self.by_expected_count(word, found);
        };

        let (positions, sureness) = self.best(&callables, &call);
        if positions.is_empty() {
            // A base from outside may have the overload that fits.
            return if self.may_inherit_from_outside(&callables[0].node.scope()) {
                Meaning::Outside(Outsider::default())
            } else {
                found.doubting(Doubt::Overload)
            };
        }

        let chosen: Vec<Item> = positions
            .iter()
            .map(|&position| items[position].clone())
            .collect();
        let are_all_sketched = chosen.iter().all(Item::is_in_sketch);
        Meaning::Found(
            chosen,
            if are_all_sketched {
                Confidence::Proved
            } else {
                sureness
            },
        )
    }

    /// `rows.forEach(this::add)` means an `add` that takes as many arguments as it will be given.
    fn by_expected_count(&self, word: &Node, found: Meaning) -> Meaning {
        let reference = word.whole();
        if found.items().len() < 2 || reference.label() != "method" {
            return found;
        }
        let Some(wanted) = self
            .callables(&self.expected(&reference), word)
            .0
            .into_iter()
            .next()
        else {
            return found;
        };

        let count = slots::of(&wanted).len();
        let fits = |item: &&Item| {
            callable_of(item).is_some_and(|own| {
                let takes_receiver = !own.is_bound && !own.node.is_marked("static");
                count
                    .checked_sub(usize::from(takes_receiver))
                    .is_some_and(|count| slots::take(&slots::of(&own), count))
            })
        };
        let kept = found.items().iter().filter(fits).cloned().collect();
        Meaning::among(kept, Doubt::Overload).unwrap_or(found)
    }

    fn may_inherit_from_outside(&self, class: &Node) -> bool {
        let lineage = self.lineage(&Applied::bare(class.clone()));
        lineage.iter().any(|ancestor| {
            ancestor
                .class()
                .is_none_or(|class| class.node.is_in_sketch())
        })
    }

    /// The functions that a call can run, the likeliest first.
    pub fn fitting(&self, callables: Vec<Callable>, call: &Node) -> (Vec<Callable>, Confidence) {
        if callables.len() < 2 {
            return (callables, Confidence::Proved);
        }

        let (positions, confidence) = self.best(&callables, call);
        if positions.is_empty() {
            return (callables, Confidence::Doubted(Doubt::Overload));
        }
        let chosen = positions
            .iter()
            .map(|&position| callables[position].clone())
            .collect();

        // Where signatures only choose a type, their union is as sure as any of them.
        (
            chosen,
            if self.habits.fixed_types {
                confidence
            } else {
                Confidence::Proved
            },
        )
    }

    /// The positions of the functions that a call can mean, the likeliest first.
    fn best(&self, callables: &[Callable], call: &Node) -> (Vec<usize>, Confidence) {
        let counted = callables
            .iter()
            .enumerate()
            .filter(|(_, own)| slots::fit_count(&slots::of(own), call));
        let counted: Vec<(usize, &Callable)> = counted.collect();
        if let [(only, callable)] = counted[..]
            && !(self.habits.overloads && self.may_inherit_from_outside(&callable.node.scope()))
        {
            return (vec![only], Confidence::Proved);
        }

        let mut rated: Vec<Rated> = counted
            .iter()
            .map(|(position, own)| self.rate(*position, own, call))
            .collect();
        rated.retain(|one| one.worst() != Fit::No);
        settle_shared(&mut rated);

        if !self.habits.fixed_types {
            // The first signature that fits counts.
            let sure = rated.iter().position(|one| one.worst() < Fit::Maybe);
            rated.truncate(sure.map_or(rated.len(), |sure| sure + 1));
            return (
                rated.iter().map(|one| one.position).collect(),
                Confidence::Proved,
            );
        }

        // One that surely fits rules out those of a later round, and those that ask for less.
        let beats = |one: &Rated, other: &Rated| {
            let is_narrower = || {
                one.wanted
                    .iter()
                    .zip(&other.wanted)
                    .all(|(own, theirs)| self.fit(own, theirs, call) <= Fit::Widened)
            };
            let is_perfect =
                one.worst() == Fit::Exact && other.worst() != Fit::Exact && !one.gathers;
            one.worst() < Fit::Maybe
                && (one.round() < other.round()
                    || is_perfect
                    || one.round() == other.round() && is_narrower())
        };
        let is_beaten = |own: &Rated| {
            rated.iter().any(|other| {
                other.position != own.position && beats(other, own) && !beats(own, other)
            })
        };

        let mut left: Vec<&Rated> = rated.iter().filter(|one| !is_beaten(one)).collect();
        // A function seldom calls itself, and often another of its name.
        left.sort_by_key(|one| {
            (
                one.gathers,
                callables[one.position].node.path() == call.path()
                    && callables[one.position].node.holds(call),
                one.fits.iter().map(|&fit| fit as usize).sum::<usize>(),
            )
        });
        let positions: Vec<usize> = left.iter().map(|one| one.position).collect();
        let confidence = Confidence::proved_if(positions.len() == 1, Doubt::Overload);
        (positions, confidence)
    }

    fn rate(&self, position: usize, callable: &Callable, call: &Node) -> Rated {
        let slots = slots::of(callable);
        let pairs = slots::paired(&slots, call);
        let mut rated = Rated {
            position,
            wanted: Vec::new(),
            fits: Vec::new(),
            gathers: slots.iter().any(|slot| slot.is_rest),
        };

        for (given, slot) in &pairs {
            let mut wanted = self.slot_type(slot).with(&callable.arguments);
            let mut fit = self.fit_of_argument(given, &wanted, slot);

            // An array can stand for all the rest.
            if slot.is_rest && self.habits.overloads && pairs.len() == slots.len() {
                let array = self.in_arrays(wanted.clone(), 1);
                let as_array = self.fit_of_argument(given, &array, slot);
                if as_array < Fit::Maybe || as_array < fit {
                    (wanted, fit, rated.gathers) = (array, as_array, false);
                }
            }
            rated.wanted.push(wanted);
            rated.fits.push(fit);
        }
        rated
    }

    fn fit_of_argument(&self, given: &Node, wanted: &Type, slot: &Slot) -> Fit {
        // A lambda's type depends on which function is chosen.
        if given.form() != Form::Lambda && given.label() != "method" {
            return match self.value(given).peeled() {
                (actual, Confidence::Proved) => self.fit(actual, wanted, &slot.node),
                (actual, _) if self.fit(actual, wanted, &slot.node) == Fit::No => Fit::Maybe,
                (actual, _) => self.fit(actual, wanted, &slot.node).max(Fit::Maybe),
            };
        }

        let count = slots::written_by(given).len();
        match (self.callables(wanted, given).0.first(), wanted) {
            (Some(_), _) if given.form() != Form::Lambda => Fit::Widened,
            (Some(own), _) if slots::of(own).len() == count || !self.habits.fixed_types => {
                Fit::Widened
            }
            (Some(_), _) | (None, Type::Object(_)) => Fit::No,
            (None, _) => Fit::Maybe,
        }
    }

    pub fn fit(&self, actual: &Type, wanted: &Type, place: &Node) -> Fit {
        if let Some(fit) = self.dialect.fit(self, actual, wanted) {
            return fit;
        }
        let each = |actual: &Type, wanted: &Type| {
            memo::step(|| Some(self.fit(actual, wanted, place))).unwrap_or(Fit::Maybe)
        };

        match (actual.peeled().0, wanted.peeled().0) {
            (Type::Parameter(own), Type::Parameter(theirs)) if own == theirs => Fit::Exact,
            (Type::Either(options), _) => {
                let fits = || options.iter().map(|option| each(option, wanted));
                match (fits().min(), fits().max()) {
                    (Some(Fit::No), _) => Fit::No,
                    (_, Some(Fit::No)) if !self.habits.fixed_types => Fit::Maybe,
                    (_, worst) => worst.unwrap_or(Fit::Maybe),
                }
            }
            (_, Type::Either(options)) => options
                .iter()
                .map(|option| each(actual, option))
                .min()
                .unwrap_or(Fit::Maybe)
                .max(Fit::Widened),
            (_, Type::Parameter(name)) => {
                let bounds = self.bounds(name, place);
                let erased = bounds
                    .iter()
                    .filter(|bound| !matches!(bound, Type::Parameter(_)));
                erased
                    .map(|bound| each(actual, bound))
                    .max()
                    .unwrap_or(Fit::Widened)
                    .max(Fit::Widened)
            }
            (Type::Null, Type::Null) => Fit::Exact,
            (Type::Null, _) if self.habits.fixed_types => Fit::Widened,
            (Type::Unknown, _) | (_, Type::Unknown) => Fit::Maybe,
            (Type::Null, _) | (_, Type::Null) => Fit::No,
            (_, Type::Object(class)) => self.fit_to_class(actual.peeled().0, class, place),
            (Type::Outside(own), Type::Outside(theirs))
                if !own.name.is_empty() && own.last_name() == theirs.last_name() =>
            {
                Fit::Exact
            }
            (Type::Object(class), Type::Outside(theirs)) => {
                let lineage = self.lineage(class);
                let mut outsiders = lineage.iter().filter(|ancestor| ancestor.class().is_none());
                let is_theirs = |of: &Type| match of {
                    Type::Outside(own) => own.last_name() == theirs.last_name(),
                    _ => false,
                };

                if outsiders.clone().any(|base| is_theirs(&base.of)) {
                    Fit::Widened
                } else if outsiders.next().is_some() || !self.habits.overloads {
                    Fit::Maybe
                } else {
                    Fit::No
                }
            }
            (Type::Function(_), Type::Function(_)) => Fit::Widened,
            (Type::Object(class), Type::Function(_))
                if class.node.is_in_sketch() || class.node.form() == Form::Bundle =>
            {
                Fit::No
            }
            _ => Fit::Maybe,
        }
    }

    fn fit_to_class(&self, actual: &Type, wanted: &Applied, place: &Node) -> Fit {
        let name = wanted.node.part(Part::Name);
        let is_root = wanted.node.is_in_sketch()
            && name.is_some_and(|name| name.text() == self.habits.root_class);

        match actual {
            Type::Object(own) if own.node == wanted.node => {
                // Arrays differ by their elements.
                let elements = own
                    .arguments
                    .iter()
                    .zip(wanted.arguments.iter())
                    .filter(|_| own.node.is_marked("covariant"));
                let fits = elements.map(|((_, own), (_, theirs))| self.fit(own, theirs, place));
                fits.max().map_or(
                    Fit::Exact,
                    |fit| if fit == Fit::Boxed { Fit::No } else { fit },
                )
            }
            _ if is_root || self.as_ancestor(actual, &wanted.node, place).is_some() => Fit::Widened,

            // Something from outside derives from no class of the checkout, nor from a final one.
            Type::Outside(outsider) if !outsider.is_vague() && self.habits.fixed_types => {
                let is_closed = !wanted.node.is_in_sketch()
                    || wanted.node.is_marked("final") && !outsider.name.is_empty();
                if is_closed && wanted.node.form() != Form::Declares(Kind::Trait) {
                    Fit::No
                } else {
                    Fit::Maybe
                }
            }
            Type::Object(own) => {
                let is_structural = !self.habits.fixed_types
                    && (wanted.node.form() != Form::Declares(Kind::Class)
                        || !own.node.is_in_sketch() && !wanted.node.is_in_sketch());
                let has_unknown_base = self.lineage(own).iter().any(|ancestor| match ancestor.of {
                    Type::Outside(_) => {
                        wanted.node.is_in_sketch() && !wanted.node.is_marked("final")
                    }
                    ref other => !other.is_known(),
                });
                if is_structural
                    || has_unknown_base
                    || wanted.node.form() == Form::Declares(Kind::Trait)
                {
                    Fit::Maybe
                } else {
                    Fit::No
                }
            }
            Type::Parameter(_) if self.habits.overloads => Fit::No,
            _ => Fit::Maybe,
        }
    }

    /// Java's methods of one name from a class and its ancestors, less those that a nearer one hides.
    pub fn without_overridden(&self, found: &[Meaning]) -> Meaning {
        let mut kept: Vec<Item> = Vec::new();
        let mut confidence = Confidence::Proved;

        for meaning in found {
            let is_hidden = |item: &&Item| {
                let nearer = kept.iter().filter_map(callable_of);
                callable_of(item).is_some_and(|own| {
                    nearer
                        .into_iter()
                        .any(|other| self.have_same_parameters(&own, &other))
                })
            };
            let new: Vec<Item> = meaning
                .items()
                .iter()
                .filter(|item| !is_hidden(item))
                .cloned()
                .collect();
            kept.extend(new);

            if let Meaning::Found(_, own) = meaning
                && own.doubt() != Some(Doubt::Overload)
            {
                confidence = confidence.and(*own);
            }
        }
        Meaning::among(kept, Doubt::Overload)
            .unwrap_or_default()
            .resting_on(confidence)
    }

    /// Whether two functions take the same classes, whatever those are given as arguments.
    pub fn have_same_parameters(&self, one: &Callable, other: &Callable) -> bool {
        let types = |own: &Callable| -> Vec<Type> {
            let each = |slot: &Slot| {
                self.in_arrays(
                    self.slot_type(slot).with(&own.arguments),
                    usize::from(slot.is_rest),
                )
            };
            slots::written_by(&own.node).iter().map(each).collect()
        };
        let (ones, others) = (types(one), types(other));
        ones.len() == others.len()
            && ones
                .iter()
                .zip(&others)
                .all(|(one, other)| is_same_class(one, other))
    }
}

fn is_same_class(one: &Type, other: &Type) -> bool {
    match (one.peeled().0, other.peeled().0) {
        (Type::Object(one), Type::Object(other)) => {
            let mut elements = one
                .arguments
                .iter()
                .zip(other.arguments.iter())
                .filter(|_| one.node.is_marked("covariant"));
            let is_unnamed = |class: &Applied| class.node.form() == Form::Record;
            is_unnamed(one) && is_unnamed(other)
                || one.node == other.node
                    && elements.all(|((_, one), (_, other))| is_same_class(one, other))
        }
        (Type::Outside(one), Type::Outside(other)) => one.last_name() == other.last_name(),
        (Type::Tuple(ones), Type::Tuple(others)) => {
            ones.len() == others.len()
                && ones
                    .iter()
                    .zip(others.iter())
                    .all(|(one, other)| is_same_class(one, other))
        }
        (Type::Function(_), Type::Function(_))
        | (Type::Parameter(_), Type::Parameter(_))
        | (Type::Unknown, _)
        | (_, Type::Unknown) => true,
        _ => false,
    }
}

pub fn callable_of(item: &Item) -> Option<Callable> {
    let binder = item.binder().filter(|binder| binder.kind().is_callable())?;
    Some(Callable {
        node: binder.declaration()?,
        arguments: item.arguments.clone(),
        is_bound: item.is_bound,
    })
}

/// An argument that all the functions take as one type cannot tell them apart, so it does not matter
/// that its own is not known.
fn settle_shared(rated: &mut [Rated]) {
    let Some(first) = rated.first().map(|first| first.wanted.clone()) else {
        return;
    };
    for (position, wanted) in first.iter().enumerate() {
        let is_same =
            |own: &Type| own.is_known() && wanted.is_known() && is_same_class(own, wanted);
        if rated
            .iter()
            .all(|one| one.wanted.get(position).is_some_and(is_same))
        {
            rated
                .iter_mut()
                .for_each(|one| one.fits[position] = Fit::Exact);
        }
    }
}
