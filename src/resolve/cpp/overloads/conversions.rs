//! The implicit conversions: whether a value of one type can be passed for another, and how well.

use std::sync::Arc;

use super::Call;
use super::fit::{Fit, Rank};
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::type_syntax::Reference;
use crate::lang::words::ascii_words;
use crate::lang::{Span, Traits};
use crate::resolve::cpp::lookup::Candidate;
use crate::resolve::cpp::types::{Instance, Placeholders, Shape, Type};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, memo};

/// A pointer becomes `void *` only after every base, and `bool` only after that.
const TO_VOID: usize = 1000;
const TO_BOOL: usize = 2000;

/// Which conversions may be used. One constructor's argument cannot go through another.
#[derive(Clone, Copy, PartialEq)]
pub enum Allowed {
    Any,
    Standard,
}

/// How well a reference suits a value of a type that it can refer to. `None` if it cannot bind.
pub(super) fn binding(given: &Type, wanted: &Type) -> Option<u8> {
    let is_lvalue = given.reference == Reference::Lvalue;
    let can_bind = match wanted.reference {
        Reference::Rvalue => !is_lvalue,
        _ => is_lvalue || is_const(wanted),
    };

    let misses_move = !is_lvalue && wanted.reference == Reference::Lvalue;
    let adds_const = is_const(wanted) && !is_const(given);
    (can_bind && (is_const(wanted) || !is_const(given)))
        .then_some(2 * u8::from(misses_move) + u8::from(adds_const))
}

fn is_const(of: &Type) -> bool {
    match &of.shape {
        Shape::Array(element) => is_const(element),
        _ => of.is_const,
    }
}

/// The fit of a conversion that exists if something holds.
fn fit_if(truth: Truth, rank: Rank) -> Fit {
    match truth {
        Truth::On => Fit::of(rank),
        Truth::LikelyOn => Fit::probably(rank),
        Truth::LikelyOff => Fit::improbably(rank),
        Truth::Off => Fit::IMPOSSIBLE,
    }
}

impl Unit<'_> {
    pub fn fit(&self, given: &Type, wanted: &Type, allowed: Allowed) -> Fit {
        let is_same_parameter =
            matches!(given.shape, Shape::Parameter(_)) && given.shape == wanted.shape;
        if !is_same_parameter && (!given.is_known() || !wanted.is_known()) {
            return Fit::UNKNOWN;
        }

        let fit = match wanted.reference {
            Reference::None => self.value_fit(given, wanted, allowed),
            _ => self.reference_fit(given, wanted, allowed),
        };
        fit.resting_on(given.confidence().and(wanted.confidence()))
    }

    fn reference_fit(&self, given: &Type, wanted: &Type, allowed: Allowed) -> Fit {
        let kinship = self.kinship(given, wanted);
        let direct =
            binding(given, wanted).map_or(Fit::IMPOSSIBLE, |binding| kinship.binding(binding));
        if kinship.is_sure() {
            return direct;
        }

        // An array is never copied. Its bound is not kept, and is left to whoever knows the parameter.
        if let (Shape::Array(from), Shape::Array(to)) = (&given.shape, &wanted.shape) {
            let elements = self.kinship(from, to);
            return binding(given, wanted)
                .map_or(Fit::IMPOSSIBLE, |binding| elements.binding(binding));
        }

        // Otherwise it refers to a temporary, which is an rvalue.
        let temporary = wanted.clone().referred().without_const();
        let Some(binding) = binding(&temporary, wanted) else {
            let may_convert_itself = given
                .class()
                .is_some_and(|class| !self.conversion_operators(class).is_empty());
            return direct.or(if may_convert_itself {
                Fit::improbably(Rank::UserDefined)
            } else {
                Fit::IMPOSSIBLE
            });
        };
        direct.or(self.value_fit(given, &temporary, allowed).binding(binding))
    }

    /// Whether one type is another, or derives from it.
    pub fn kinship(&self, given: &Type, wanted: &Type) -> Fit {
        let is_same = |given: &Type| self.match_shape(wanted, given, &mut Placeholders::default());
        let mut fit = fit_if(is_same(given), Rank::Exact);

        let can_be_base = matches!(
            wanted.shape,
            Shape::Class(_) | Shape::Outside(_) | Shape::Opaque(_)
        );
        let Some(class) = given.class().filter(|_| can_be_base && !fit.is_sure()) else {
            return fit;
        };

        for base in self.ancestors(class) {
            let truth = if base.class.is_known() {
                is_same(&base.class)
            } else {
                Truth::LikelyOff
            };
            let truth = if base.class.confidence().is_proved() {
                truth
            } else {
                truth.unsure()
            };
            fit = fit.or(fit_if(truth, Rank::Conversion).at_distance(2 * base.distance));
        }
        fit
    }

    fn value_fit(&self, given: &Type, wanted: &Type, allowed: Allowed) -> Fit {
        if let Shape::List(items) = &given.shape {
            return self.list_fit(items, wanted);
        }

        let standard = self.standard_fit(given, wanted);
        let involves_class = given.class().is_some() || wanted.class().is_some();
        if standard.is_sure() || allowed == Allowed::Standard || !involves_class {
            return standard;
        }

        let key = (given.clone(), wanted.clone());
        standard.or(self
            .memos
            .conversions
            .get(&key, || self.user_fit(given, wanted)))
    }

    fn standard_fit(&self, given: &Type, wanted: &Type) -> Fit {
        match (&given.shape, &wanted.shape) {
            (
                Shape::Zero,
                Shape::Pointer(_) | Shape::MemberPointer | Shape::Builtin(Builtin::Null),
            ) => Fit::of(Rank::Conversion),
            (Shape::Zero, _) => self.standard_fit(&Builtin::Int.into(), wanted),
            (Shape::Builtin(Builtin::Null), Shape::Pointer(_) | Shape::MemberPointer) => {
                Fit::of(Rank::Conversion)
            }
            (Shape::Builtin(from), Shape::Builtin(to)) => number_fit(*from, *to),
            (Shape::Enum(from), Shape::Builtin(to)) => self.enum_fit(from, *to),

            (Shape::Pointer(from) | Shape::Array(from), Shape::Pointer(to) | Shape::Array(to)) => {
                self.pointer_fit(from, to)
            }
            (
                Shape::Pointer(_) | Shape::Array(_) | Shape::MemberPointer,
                Shape::Builtin(Builtin::Bool),
            ) => Fit::of(Rank::Conversion).at_distance(TO_BOOL),

            // A function's parameters are not kept, and nor is whether it is a lambda.
            (Shape::Function(_), Shape::Function(_)) => Fit::probably(Rank::Exact),
            (Shape::Function(_), Shape::Pointer(to)) if matches!(to.shape, Shape::Function(_)) => {
                Fit::probably(Rank::Promotion).or(Fit::improbably(Rank::Exact))
            }
            (Shape::Function(_), Shape::Builtin(Builtin::Bool)) => {
                Fit::improbably(Rank::Conversion)
            }

            (Shape::Outside(_) | Shape::Opaque(_), _)
            | (_, Shape::Outside(_) | Shape::Opaque(_)) => self.outside_fit(given, wanted),
            _ => self.kinship(given, wanted),
        }
    }

    /// A name from outside may be a number, a pointer, or a class that converts to and from much.
    fn outside_fit(&self, given: &Type, wanted: &Type) -> Fit {
        let kinship = self.kinship(given, wanted);
        let is_own = |of: &Type| of.class().is_some_and(|class| !class.decl.is_sketch());

        match (&given.shape, &wanted.shape) {
            _ if kinship.is_sure() => kinship,
            _ if is_own(given) || is_own(wanted) => kinship.or(Fit::improbably(Rank::UserDefined)),
            (_, Shape::Enum(_)) => Fit::improbably(Rank::UserDefined),
            (_, Shape::Pointer(_)) | (Shape::Pointer(_) | Shape::Array(_), _) => kinship.or(
                Fit::between(Rank::Exact, Rank::Conversion, Rank::Impossible),
            ),
            _ => kinship.or(Fit::UNKNOWN),
        }
    }

    /// An enum promotes to its underlying type. If none is written, that is `int` unless a value
    /// is too large for it.
    fn enum_fit(&self, from: &Decl, to: Builtin) -> Fit {
        if !from.is(Traits::TRANSPARENT) || !to.is_number() {
            return Fit::IMPOSSIBLE;
        }

        let site = Site::of(from);
        let written = (!from.value.is_empty()).then(|| {
            self.type_of_text(&from.source.string(from.value), site)
                .shape
        });
        match written {
            Some(Shape::Builtin(underlying)) if underlying == to => Fit::of(Rank::Promotion),
            Some(Shape::Builtin(underlying)) => number_fit(underlying, to).at_distance(1),
            _ if to == Builtin::Int => {
                Fit::between(Rank::Promotion, Rank::Promotion, Rank::Conversion)
            }
            _ if (Builtin::Unsigned..=Builtin::UnsignedLong).contains(&to) => {
                Fit::between(Rank::Promotion, Rank::Conversion, Rank::Conversion)
            }
            _ => Fit::of(Rank::Conversion),
        }
    }

    fn pointer_fit(&self, from: &Type, to: &Type) -> Fit {
        if is_const(from) && !is_const(to) && to.is_known() {
            return Fit::IMPOSSIBLE;
        }

        let adds_const = usize::from(is_const(to) && !is_const(from));
        let is_void = |of: &Type| of.shape == Shape::Builtin(Builtin::Void);
        let fit = match (&from.shape, &to.shape) {
            _ if is_void(to) && !is_void(from) && from.is_known() => {
                Fit::of(Rank::Conversion).at_distance(TO_VOID + adds_const)
            }
            (Shape::Parameter(one), Shape::Parameter(other)) if one == other => {
                Fit::of(Rank::Exact).at_distance(adds_const)
            }
            _ if !from.is_known() || !to.is_known() => Fit::UNKNOWN,
            // `char **` can be passed as `const char *const *`.
            (Shape::Pointer(_), Shape::Pointer(_)) if to.is_const => self
                .kinship(from, to)
                .or(Fit::probably(Rank::Exact).at_distance(2))
                .further(adds_const),
            _ => self.kinship(from, to).further(adds_const),
        };
        fit.resting_on(from.confidence().and(to.confidence()))
    }

    fn user_fit(&self, given: &Type, wanted: &Type) -> Fit {
        let mut fit = Fit::IMPOSSIBLE;

        if let Some(class) = wanted.class() {
            fit = fit.or(self.construction_fit(
                class,
                std::slice::from_ref(given),
                Allowed::Standard,
            ));
        }
        if let Some(class) = given.class() {
            for operator in self.conversion_operators(class) {
                let result = self.type_of_candidate(&operator).result();
                let is_template = operator
                    .symbol
                    .written()
                    .is_some_and(|decl| !decl.template.is_empty());
                let converted = if is_template {
                    Fit::UNKNOWN
                } else {
                    self.fit(&result, wanted, Allowed::Standard)
                };
                fit = fit.or(converted.user_defined());
            }

            // A base that is not shown, or the real class behind a sketch, may have more.
            if self.has_outside_part(class) || !self.has_known_bases(class) {
                fit = fit.or(Fit::improbably(Rank::UserDefined));
            }
        }
        fit
    }

    /// Whether a constructor that is not `explicit` takes some arguments.
    fn construction_fit(&self, class: &Arc<Instance>, arguments: &[Type], allowed: Allowed) -> Fit {
        let constructors = self.constructors(class);
        let is_whole = !class.decl.is_sketch()
            && !class.decl.is(Traits::DECLARATION)
            && constructors.confidence.is_proved();
        let mut fit = if is_whole {
            Fit::IMPOSSIBLE
        } else {
            Fit::improbably(Rank::UserDefined)
        };

        let call = Call::of_types(None, arguments).allowing(allowed);
        for constructor in constructors
            .candidates
            .iter()
            .filter(|constructor| !is_explicit(constructor))
        {
            let Some(rated) = memo::step(|| self.rate(constructor, &call)) else {
                continue;
            };
            let all = rated
                .fits
                .iter()
                .fold(Fit::of(Rank::Exact), |all, &one| all.and(one));

            let is_sure = rated.is_unconstrained && constructor.presence == Truth::On;
            let exists = if is_sure {
                Fit::of(Rank::Exact)
            } else {
                Fit::probably(Rank::Exact)
            };
            fit = fit.or(all.and(exists).user_defined());
        }
        fit
    }

    /// Those that are not `explicit`.
    pub fn conversion_operators(&self, class: &Arc<Instance>) -> Vec<Candidate> {
        let mut operators = self.all_conversion_operators(class);
        operators.retain(|operator| !is_explicit(operator));
        operators
    }

    pub fn all_conversion_operators(&self, class: &Arc<Instance>) -> Vec<Candidate> {
        let ancestors = self.ancestors(class);
        let classes =
            std::iter::once(class).chain(ancestors.iter().filter_map(|base| base.class.class()));

        let mut operators = Vec::new();
        for body in classes.flat_map(|class| self.bodies(class).to_vec()) {
            let own = body.decl.children().filter(Decl::is_conversion);
            operators.extend(
                own.map(|operator| Candidate::new(operator, Truth::On).with(&body.bindings)),
            );
        }
        operators
    }

    /// Whether `{a, b}` can be passed for a type.
    fn list_fit(&self, items: &[Type], wanted: &Type) -> Fit {
        if let Some(element) = self.listed_element(wanted) {
            let each = items
                .iter()
                .map(|item| self.fit(item, &element, Allowed::Any));
            return each.fold(Fit::of(Rank::Exact), Fit::and);
        }
        self.initialising_fit(items, wanted).behind_lists()
    }

    /// Whether `{a, b}` can initialise a type that is no list.
    fn initialising_fit(&self, items: &[Type], wanted: &Type) -> Fit {
        match (&wanted.shape, items) {
            (Shape::Class(class), _) => {
                // With no constructor of its own, a class takes a list for its members.
                let is_aggregate = self.constructors(class).is_empty();
                let by_members = is_aggregate
                    && items.len()
                        <= self.fields(&class.decl).len()
                            + usize::from(!class.decl.value.is_empty());
                let as_one_list = [Type::from(Shape::List(items.into()))];

                let fit = self
                    .construction_fit(class, items, Allowed::Any)
                    .or(self.list_constructor_fit(class, &as_one_list));
                let fit = fit.or(if by_members {
                    Fit::probably(Rank::UserDefined)
                } else {
                    Fit::improbably(Rank::UserDefined)
                });
                items
                    .first()
                    .filter(|_| items.len() == 1)
                    .map_or(fit, |only| fit.or(self.kinship(only, wanted)))
            }
            (Shape::Outside(_) | Shape::Opaque(_), _) => Fit::UNKNOWN,
            (_, []) => Fit::of(Rank::Exact),
            (_, [only]) => self.fit(only, wanted, Allowed::Any),
            _ => Fit::IMPOSSIBLE,
        }
    }

    fn list_constructor_fit(&self, class: &Arc<Instance>, list: &[Type]) -> Fit {
        let call = Call::of_types(None, list);
        let constructors = self.constructors(class).candidates;
        let rated = constructors
            .iter()
            .filter(|constructor| self.takes_list(constructor))
            .filter_map(|constructor| self.rate(constructor, &call));
        rated
            .flat_map(|rated| rated.fits)
            .fold(Fit::IMPOSSIBLE, |best, fit| best.or(fit.user_defined()))
    }

    /// The `T` of `std::initializer_list<T>` or of an array.
    pub fn listed_element(&self, wanted: &Type) -> Option<Type> {
        match &wanted.shape {
            Shape::Array(element) => Some(Type::clone(element)),
            Shape::Class(class) if class.decl.name() == "initializer_list" => {
                self.arguments_of(class).pop()
            }
            _ => None,
        }
    }

    /// Whether a constructor's first parameter is an `initializer_list`.
    pub fn takes_list(&self, constructor: &Candidate) -> bool {
        let parameters = self.parameter_types(&constructor.symbol, &constructor.bindings);
        parameters
            .first()
            .is_some_and(|first| first.class().is_some() && self.listed_element(first).is_some())
    }
}

fn number_fit(from: Builtin, to: Builtin) -> Fit {
    let is_promotion = from < Builtin::Int && to == from.promoted()
        || (from, to) == (Builtin::Float, Builtin::Double);

    Fit::of(if from == to {
        Rank::Exact
    } else if !from.is_number() || !to.is_number() {
        Rank::Impossible
    } else if is_promotion {
        Rank::Promotion
    } else {
        Rank::Conversion
    })
}

pub fn is_explicit(function: &Candidate) -> bool {
    let head = |decl: &Decl| {
        ascii_words(decl.text(Span {
            end: decl.at.start,
            ..decl.extent
        }))
        .any(|word| word == b"explicit")
    };
    function.symbol.written().is_some_and(head)
}
