//! The conversion operator or the constructor that runs where a value is wanted as some type.

use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::demands::{Demand, Demanded};
use crate::lang::cpp::expression::Expression;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::{Layer, Reference};
use crate::lang::{Span, Traits};
use crate::resolve::cpp::lookup::{Candidate, Found, Want};
use crate::resolve::cpp::overloads::{Allowed, Call, is_explicit};
use crate::resolve::cpp::types::{Type, UNBOUND};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Answer, CROWD, Decl};

/// Whether the text shows that something is converted, as a test or a cast does.
pub fn is_written(demand: &Demand) -> bool {
    matches!(demand, Demand::Condition | Demand::Cast(_))
}

pub fn place_of(demanded: &Demanded, tokens: Tokens) -> Span {
    tokens.at(demanded.start)
}

impl Unit<'_> {
    /// What runs for a value that is wanted as some type. What cannot be `sought` is not worked out.
    pub(super) fn converted_in(
        &self,
        demanded: &Demanded,
        tokens: Tokens,
        site: Site,
        sought: &[&Decl],
    ) -> Option<Answer> {
        let given = self.type_of(&demanded.value, site);

        // Trying each of a crowd costs more than working out what the value is converted to.
        let is_ruled_out = || {
            (1..=CROWD).contains(&sought.len())
                && !sought
                    .iter()
                    .any(|function| self.may_take(function, &given))
        };
        if !given.is_known() || is_ruled_out() {
            return None;
        }
        if matches!(demanded.demand, Demand::Condition) && given.class().is_none() {
            return None;
        }

        let wanted = self.wanted_in(demanded, tokens, site);
        let mut found = self.conversion(&given, &wanted, demanded, site)?;
        found
            .candidates
            .retain(|function| !function.symbol.is_built_in());

        let found = found.resting_on(given.confidence().and(wanted.confidence()));
        let reason = Reason::Converts {
            from: given.decayed().to_string(),
            to: wanted.decayed().to_string(),
        };
        (!found.is_empty()).then(|| self.settle(&found, reason, site))
    }

    /// Whether an expression is the name of a local that is no reference.
    fn is_own_local(&self, value: &Expression, site: Site) -> bool {
        let Expression::Name(path) = value else {
            return false;
        };
        let found = self.lookup_path(path, Want::Any, site).unwrap_or_default();
        let local = found
            .candidates
            .first()
            .filter(|first| first.symbol.is_local());
        local.is_some_and(|local| self.type_of_candidate(local).reference == Reference::None)
    }

    /// A first test that spares finding what is wanted, which for an argument takes the whole call.
    fn may_take(&self, sought: &Decl, given: &Type) -> bool {
        if sought.is_conversion() {
            return given
                .class()
                .is_some_and(|class| !self.all_conversion_operators(class).is_empty());
        }

        let constructor = sought.clone().into();
        let parameters = self
            .reading(Site::of(sought).point())
            .parameter_types(&constructor, &UNBOUND);
        parameters.first().is_some_and(|first| {
            first.is_dependent() || self.fit(given, first, Allowed::Standard).is_possible()
        })
    }

    fn wanted_in(&self, demanded: &Demanded, tokens: Tokens, site: Site) -> Type {
        match &demanded.demand {
            Demand::Condition => Builtin::Bool.into(),
            Demand::Cast(written) => self.resolve_type(written, site),
            Demand::Return => self.type_returned(tokens, demanded.start, site),
            Demand::Argument { open, position } => {
                let mut each = self
                    .parameters_called(tokens, *open, *position, site)
                    .into_iter();
                let first = each.next().unwrap_or_default();
                let is_agreed = each.all(|other| other.shape == first.shape);
                first.resting_on(Confidence::proved_if(is_agreed, Doubt::Overload))
            }
            Demand::Assignment(equals) => {
                // An object that is there already takes its value by `operator=`.
                let assigned =
                    self.type_assigned(*equals, tokens, site.at(tokens.at(*equals).start));
                let is_declared = site
                    .source
                    .kind_and_role(tokens.at(equals.wrapping_sub(1)))
                    .0
                    .is_some();
                match (is_declared, assigned.class()) {
                    (true, _) => assigned,
                    (false, None) => assigned.referred(),
                    (false, Some(_)) => Type::default(),
                }
            }
        }
    }

    fn conversion(
        &self,
        given: &Type,
        wanted: &Type,
        demanded: &Demanded,
        site: Site,
    ) -> Option<Found> {
        if !wanted.is_known() {
            return None;
        }
        let may_be_explicit = is_written(&demanded.demand);

        if self.kinship(given, wanted).is_plausible() {
            // A reference is bound, and a temporary is made in its place.
            let is_copied =
                wanted.reference == Reference::None && given.reference != Reference::None;

            // A local that is returned is moved, if it is not made in its place from the start.
            if is_copied
                && matches!(demanded.demand, Demand::Return)
                && self.is_own_local(&demanded.value, site)
            {
                let moved = given
                    .clone()
                    .referred()
                    .layered(Layer::Reference(Reference::Rvalue));
                let found = self.constructed_from(&moved, wanted, may_be_explicit)?;
                return Some(found.resting_on(Confidence::Doubted(Doubt::Overload)));
            }
            return is_copied.then(|| self.constructed_from(given, wanted, may_be_explicit))?;
        }

        let ways = [
            self.converted_by_operator(given, wanted, may_be_explicit),
            self.constructed_from(given, wanted, may_be_explicit),
        ];
        let mut found = Found {
            ambiguity: Doubt::Overload,
            ..Found::default()
        };
        found.add_all(ways.into_iter().flatten());
        Some(found)
    }

    fn constructed_from(
        &self,
        given: &Type,
        wanted: &Type,
        may_be_explicit: bool,
    ) -> Option<Found> {
        let arguments = std::slice::from_ref(given);
        let call = Call::of_types(None, arguments).allowing(Allowed::Standard);

        let mut constructors = self.constructors(wanted.class()?);
        constructors.candidates.retain(|constructor| {
            let is_plausible = self
                .rate(constructor, &call)
                .is_some_and(|rated| rated.fits.iter().all(|fit| fit.is_plausible()));
            is_plausible && (may_be_explicit || !is_explicit(constructor))
        });
        Some(self.choose_overload(constructors, &call))
    }

    /// Of the operators whose results fit best, the one that suits the object.
    fn converted_by_operator(
        &self,
        given: &Type,
        wanted: &Type,
        may_be_explicit: bool,
    ) -> Option<Found> {
        let cost = |operator: &Candidate| {
            let result = self.type_of_candidate(operator).result();
            let fit = self.fit(&result, wanted, Allowed::Standard);

            // An `explicit` one gives its own type and no other.
            let is_allowed =
                !is_explicit(operator) || may_be_explicit && result.shape == wanted.shape;
            (is_allowed && fit.is_plausible()).then(|| fit.cost())
        };

        // How an operator suits the object counts before its result does.
        let standing = |operator: &Candidate| {
            let suits_object = !given.is_const && !operator.symbol.is(Traits::CONST);
            Some((!suits_object, cost(operator)?))
        };

        let all = self.all_conversion_operators(given.class()?).into_iter();
        let rated: Vec<_> = all
            .filter_map(|operator| Some((standing(&operator)?, operator)))
            .collect();
        let best = rated.iter().map(|(standing, _)| *standing).min()?;

        let operators: Vec<Candidate> = rated
            .into_iter()
            .filter_map(|(own, operator)| (own == best).then_some(operator))
            .collect();
        Some(self.choose_overload(Found::of(operators), &Call::of_types(Some(given), &[])))
    }
}
