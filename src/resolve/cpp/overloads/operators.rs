//! Which function an operator calls. Methods and free functions compete, and the language's own
//! operator may be meant in place of them all.

use super::rating::Rated;
use super::{Call, Fit, Rank};
use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::conditions::Truth;
use crate::lang::words::may_hold;
use crate::resolve::cpp::lookup::{Candidate, Found, Order, Want};
use crate::resolve::cpp::types::{Ancestor, Shape, Type};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, SymbolId};

/// These can only be methods.
const METHODS: [&str; 4] = ["operator=", "operator()", "operator[]", "operator->"];

/// What C++20 calls for a comparison that no function of its own name serves.
fn rewritten(name: &str) -> Option<&'static str> {
    match name.strip_prefix("operator")? {
        "==" | "!=" => Some("operator=="),
        "<" | ">" | "<=" | ">=" | "<=>" => Some("operator<=>"),
        _ => None,
    }
}

#[derive(Default)]
struct Chosen {
    found: Found,
    /// The likeliest takes its operands with no constructor or conversion operator.
    converts_nothing: bool,
}

fn is_enum(of: &Type) -> bool {
    matches!(of.shape, Shape::Enum(_))
}

impl Unit<'_> {
    /// The functions that an operator can call, with their templates' parameters bound. There are
    /// none if it is the language's own.
    pub fn operator_for(&self, name: &str, operands: &[Type], site: Site) -> Found {
        if !operands
            .iter()
            .any(|operand| operand.class().is_some() || is_enum(operand))
        {
            return Found::default();
        }
        if self.shown.is_some() {
            return self.showing(Some(name)).find_operator(name, operands, site);
        }

        // All through one declaration the same functions are in scope, unless it has a `using`.
        let around = Decl::around(site.source, site.offset).next();
        let stretch = around.filter(|around| !may_hold(around.text(around.extent), "using "));
        let scope = stretch.map_or(site.offset, |around| around.extent.start);
        let key = (
            SymbolId::at(site.source, scope),
            name.to_owned(),
            operands.to_vec(),
        );
        self.memos
            .operators
            .get(&key, || self.find_operator(name, operands, site))
    }

    fn find_operator(&self, name: &str, operands: &[Type], site: Site) -> Found {
        let own = self.operator_named(name, operands, site);
        let Some(other) = rewritten(name).filter(|_| !own.converts_nothing) else {
            return own.found;
        };

        // Which of them wins depends on the standard, so one that needs a conversion only ranks.
        let reversed: Vec<Type> = operands.iter().rev().cloned().collect();
        let mut found = own.found;
        for operands in [operands, &reversed] {
            let more = self.operator_named(other, operands, site);
            if found.is_empty() || more.converts_nothing {
                found.add(more.found);
            }
            if more.converts_nothing {
                break;
            }
        }
        found
    }

    fn operator_named(&self, name: &str, operands: &[Type], site: Site) -> Chosen {
        let Some((first, others)) = operands.split_first() else {
            return Chosen::default();
        };
        let as_method = Call::of_types(Some(first), others);
        let as_function = Call::of_types(None, operands);

        let methods = self.operator_methods(name, first);
        let functions = self.operator_functions(name, &as_function, site);
        let rate = |found: &Found, call: &Call| -> Vec<Rated> {
            let distinct = self.distinct_functions(found.candidates.clone());
            distinct
                .iter()
                .filter_map(|function| self.rate(function, call))
                .collect()
        };
        let mut rated = rate(&methods, &as_method);
        for method in &mut rated {
            self.rate_object_as_base(method, first);
        }
        rated.extend(rate(&functions, &as_function));
        rated.retain(|rated| is_allowed(name, rated, operands));

        let standing = self.unbeaten(rated, &as_function);
        let confidence = standing
            .first()
            .map(|best| self.confidence_in(best, operands));

        let converts_nothing = standing
            .first()
            .is_some_and(|best| best.fits.iter().all(|fit| fit.is_standard()));

        let candidates: Vec<Candidate> =
            standing.into_iter().map(|rated| rated.candidate).collect();
        let found = Found {
            ambiguity: Doubt::Overload,
            ..Found::of(candidates)
        };
        Chosen {
            found: found
                .resting_on(methods.confidence)
                .resting_on(confidence.unwrap_or(Confidence::Proved)),
            converts_nothing,
        }
    }

    /// Among methods the object fits all alike. Against a free function, it counts that an inherited
    /// one takes the object as a base.
    fn rate_object_as_base(&self, method: &mut Rated, object: &Type) {
        let (Some(class), Some(owner)) = (
            object.class(),
            method.candidate.symbol.decl().and_then(Decl::class),
        ) else {
            return;
        };
        let is_owner = |base: &Ancestor| {
            base.class
                .class()
                .is_some_and(|base| self.is_same_declaration(&base.decl, &owner) == Truth::On)
        };

        let is_inherited = self.is_same_declaration(&class.decl, &owner) == Truth::Off;
        if let Some(base) = self
            .ancestors(class)
            .into_iter()
            .find(|base| is_inherited && is_owner(base))
        {
            let as_base = Fit::of(Rank::Conversion).at_distance(2 * base.distance);
            method.fits[0] = as_base
                .binding(method.fits[0].binding_cost())
                .resting_on(object.confidence());
        }
    }

    fn operator_methods(&self, name: &str, object: &Type) -> Found {
        let mut methods = self.member_of_any(object, name, Want::Any);

        // Each class has an `operator=` of its own, written or not, which hides those of its bases.
        if name == "operator="
            && let Some(class) = object.class()
        {
            let declares_it = self.bodies(class).iter().any(|body| {
                body.decl
                    .named_inside(name)
                    .any(|own| own.parent == Some(body.decl.index))
            });
            methods.candidates.retain(|_| declares_it);
        }
        methods
    }

    fn operator_functions(&self, name: &str, call: &Call, site: Site) -> Found {
        if METHODS.contains(&name) {
            return Found::default();
        }

        let unit = self.reading(site.point());
        let innermost = unit.innermost_namespace(site);
        let mut functions = unit.lookup_outwards(&innermost, name, Want::Any, Order::Earlier, site);
        unit.add_by_arguments(&mut functions, name, call, site);
        functions
    }

    /// A function that need not fit is still the one, if nothing else could serve.
    fn confidence_in(&self, best: &Rated, operands: &[Type]) -> Confidence {
        let is_closed = |operand: &Type| match operand.class() {
            Some(class) => {
                self.has_known_bases(class)
                    && !self.has_outside_part(class)
                    && self.conversion_operators(class).is_empty()
            }
            None => operand.is_known() && operand.shape.outside_name().is_none(),
        };
        let has_no_rival = operands.iter().all(is_closed)
            && operands.iter().any(|operand| operand.class().is_some());

        // With an operand of unknown type, a method of that may be meant.
        let surely_fits = best.is_unconstrained
            && best.fits.iter().all(|fit| fit.is_standard())
            && operands[0].is_known();
        let is_the_librarys = best.candidate.symbol.is_built_in();
        let confidence = Confidence::proved_if(
            surely_fits || has_no_rival || is_the_librarys,
            Doubt::Overload,
        );
        operands
            .iter()
            .fold(confidence, |all, operand| all.and(operand.confidence()))
    }
}

/// Whether the language lets a function that fits be the operator's.
fn is_allowed(name: &str, rated: &Rated, operands: &[Type]) -> bool {
    let pairs = || operands.iter().zip(&rated.wanted);

    // `red == green` does not make objects of two enums to compare them.
    let has_class = operands.iter().any(|operand| operand.class().is_some());
    let takes_enum = pairs().any(|(given, wanted)| is_enum(given) && wanted.shape == given.shape);

    // `a = b` is the compiler's own copy, sooner than a conversion of `b` for another `operator=`.
    let is_copy = name == "operator="
        && operands
            .get(1)
            .is_some_and(|right| right.shape == operands[0].shape);
    let converts =
        is_copy && !rated.is_template && rated.fits.iter().any(|fit| fit.best >= Rank::Conversion);

    (has_class || takes_enum) && !converts && rated.fits.iter().all(|fit| fit.is_plausible())
}
