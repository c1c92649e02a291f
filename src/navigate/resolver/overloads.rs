//! Chooses among overloads, by arity, constness and the types of the arguments.

use super::lookup::Want;
use super::types::{Bindings, Shape, Type, template_parameters};
use super::{Candidate, Instance, Resolver, Site};
use crate::lang::Traits;
use crate::lang::cpp::type_syntax::{self, Base, Builtin, Layer, Parameter, TypeSyntax};
use crate::navigate::{Decl, Entity};

pub struct Call<'c> {
    pub object: Option<&'c Type>,
    pub arguments: &'c [Type],
    /// For each argument, whether it is the literal 0.
    pub zeros: &'c [bool],
    pub explicit: &'c [TypeSyntax],
}

/// How well an argument fits a parameter, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact = 0,
    /// `const` is added, or a template parameter is deduced.
    Adjusted = 1,
    /// A promotion, or to a base class.
    Near = 4,
    Unknown = 7,
    Converted = 8,
    /// Through a constructor or a conversion operator.
    Constructed = 16,
    /// Nothing that we can see converts it.
    Impossible = 100,
}

pub fn parameters(function: &Decl) -> Vec<Parameter> {
    type_syntax::parameters(
        function
            .source
            .passage(function.parameters)
            .tokens(&function.source),
        0,
    )
}

pub fn takes(parameters: &[Parameter], count: usize) -> bool {
    let required = parameters
        .iter()
        .filter(|parameter| !parameter.has_default && !parameter.is_variadic)
        .count();
    required <= count
        && (count <= parameters.len() || parameters.iter().any(|parameter| parameter.is_variadic))
}

/// The names of the template parameters that are left to deduce when the first `given` are written out.
fn template_names(decl: &Decl, given: usize) -> Vec<String> {
    template_parameters(decl)
        .iter()
        .skip(given)
        .map(|parameter| decl.source.string(parameter.name).into_owned())
        .collect()
}

pub fn written_differently(a: &Decl, b: &Decl) -> bool {
    a.parameters.of(&a.source.text) != b.parameters.of(&b.source.text)
}

/// How alike two functions' parameters are written: `None` if they cannot be one function, else the count of types
/// that differ, which typedefs may still make the same.
pub fn difference(a: &Decl, b: &Decl) -> Option<usize> {
    fn spelling(written: &TypeSyntax) -> String {
        let base = match &written.base {
            Base::Named { path, .. } => path.parts.last().map(|part| {
                format!(
                    "{}<{}>",
                    part.name,
                    part.arguments.iter().map(spelling).collect::<String>()
                )
            }),
            Base::Builtin(builtin) => Some(format!("{builtin:?}")),
            _ => None,
        };
        let is_const = written.is_const && (written.references > 0 || !written.layers.is_empty());
        format!(
            "{}{is_const}{}{}",
            base.unwrap_or_default(),
            written.layers.len(),
            written.references
        )
    }
    let (first, second) = (parameters(a), parameters(b));
    let is_alike = first.len() == second.len() && a.is(Traits::CONST) == b.is(Traits::CONST);
    is_alike.then(|| {
        first
            .iter()
            .zip(&second)
            .filter(|(a, b)| spelling(&a.written) != spelling(&b.written))
            .count()
    })
}

struct Rated {
    candidate: Candidate,
    fits: Vec<Fit>,
    /// Breaks ties: the object's constness, and templates last.
    penalty: u32,
}

impl Rated {
    fn cost(&self) -> u32 {
        16 * self.fits.iter().map(|&fit| fit as u32).sum::<u32>() + self.penalty
    }

    /// Whether it surely loses to another.
    fn loses_to(&self, best: &Rated) -> bool {
        let pairs = || self.fits.iter().zip(&best.fits);
        let is_clear = |(&mine, &theirs): (&Fit, &Fit)| {
            mine == theirs && mine != Fit::Unknown
                || theirs < mine
                    && (theirs <= Fit::Adjusted || mine != Fit::Unknown && theirs != Fit::Unknown)
        };
        let same_parameters = || {
            self.candidate
                .entity
                .decl()
                .zip(best.candidate.entity.decl())
                .is_some_and(|(a, b)| !written_differently(a, b))
        };
        self.fits.contains(&Fit::Impossible) && !best.fits.contains(&Fit::Impossible)
            || self.cost() > best.cost()
                && (pairs().all(|pair| is_clear(pair) || pair.0 == pair.1)
                    && (pairs().any(|(mine, theirs)| theirs < mine)
                        || !self.fits.contains(&Fit::Unknown)
                        || same_parameters()))
    }
}

impl Resolver<'_> {
    /// The functions that a call can mean, the likeliest first, and whether only one can be meant.
    pub(super) fn choose_overload(
        &self,
        found: Vec<Candidate>,
        call: &Call,
        site: Option<Site>,
    ) -> (Vec<Candidate>, bool) {
        let is_overloadable = |candidate: &Candidate| {
            candidate
                .entity
                .decl()
                .is_some_and(|decl| decl.kind.is_callable() && decl.source.is_cpp())
        };
        if !found.iter().any(is_overloadable)
            || found
                .iter()
                .any(|candidate| !candidate.entity.kind().is_callable())
        {
            return (found, true);
        }
        let distinct = self.distinct_functions(found);
        let is_alone = distinct.len() == 1;
        let mut rated: Vec<Rated> = distinct
            .iter()
            .filter_map(|candidate| self.rate(candidate, call, site, is_alone))
            .collect();
        rated.sort_by_key(Rated::cost);
        let Some(best) = rated.first() else {
            return (distinct, is_alone && site.is_none());
        };
        let contenders: Vec<Candidate> = rated
            .iter()
            .enumerate()
            .filter(|(position, other)| *position == 0 || !other.loses_to(best))
            .map(|(_, rated)| rated.candidate.clone())
            .collect();
        let is_sure =
            contenders.len() == 1 && (rated.len() == 1 || !best.fits.contains(&Fit::Impossible));
        (contenders, is_sure)
    }

    /// One declaration of each function. A prototype is kept, since it has the default arguments.
    pub(super) fn distinct_functions(&self, mut found: Vec<Candidate>) -> Vec<Candidate> {
        found.sort_by_key(|candidate| {
            (
                std::cmp::Reverse(candidate.reach),
                candidate
                    .entity
                    .decl()
                    .is_some_and(|decl| !decl.is(Traits::DECLARATION)),
            )
        });
        let mut distinct: Vec<Candidate> = Vec::new();
        for candidate in found.into_iter().filter(|found| {
            found
                .entity
                .decl()
                .is_none_or(|decl| !decl.is(Traits::SPECIALISATION))
        }) {
            let declares_it = |known: &Candidate| {
                let both = known.entity.decl().zip(candidate.entity.decl());
                both.is_some_and(|(known, new)| {
                    known.is(Traits::DECLARATION)
                        && known.container().ends_with(new.container())
                        && difference(known, new) == Some(0)
                })
            };
            if !distinct.iter().any(declares_it) {
                distinct.push(candidate);
            }
        }
        distinct
    }

    fn rate(
        &self,
        candidate: &Candidate,
        call: &Call,
        site: Option<Site>,
        is_alone: bool,
    ) -> Option<Rated> {
        let Entity::Declared(function) = &candidate.entity else {
            return Some(Rated {
                candidate: candidate.clone(),
                fits: Vec::new(),
                penalty: 0,
            });
        };
        let parameters = parameters(function);
        let is_template = !function.template.is_empty();
        let is_method = function
            .holder()
            .is_some_and(|holder| holder.kind.is_class())
            && !function.is(Traits::STATIC)
            && !function.is_constructor();
        let object_is_const = call
            .object
            .filter(|_| is_method)
            .map(|object| object.is_const);
        if !takes(&parameters, call.arguments.len()) || !call.explicit.is_empty() && !is_template {
            return None;
        }
        let mut bindings = site.map_or_else(
            || candidate.bindings.clone(),
            |site| self.bind_arguments(function, &candidate.bindings, call.explicit, site, false),
        );
        let names: Vec<String> = template_names(function, call.explicit.len());
        let mut fits = Vec::with_capacity(call.arguments.len());
        for (position, argument) in call.arguments.iter().enumerate() {
            let parameter = parameters
                .get(position)
                .filter(|parameter| !parameter.is_variadic);
            let deduced = parameter
                .and_then(|parameter| deduce(&parameter.written, argument, &names, &mut bindings));
            fits.push(match parameter {
                None if is_template => Fit::Adjusted,
                None => Fit::Constructed,
                Some(_) if is_alone || deduced.is_some() => deduced.unwrap_or(Fit::Exact),
                Some(parameter) => {
                    let wanted = self.resolve_type(
                        &parameter.written,
                        Site {
                            offset: function.parameters.start,
                            ..function.site(&bindings)
                        },
                    );
                    let is_null =
                        call.zeros.get(position) == Some(&true) && wanted.pointee().is_some();
                    if is_null {
                        Fit::Converted
                    } else {
                        self.fit(argument, &wanted, true)
                    }
                }
            });
        }
        let constness = match (object_is_const, function.is(Traits::CONST)) {
            (Some(true), false) => 400,
            (Some(false), true) => 2,
            _ => 0,
        };
        fits.extend((constness > 2 && !is_alone).then_some(Fit::Impossible));
        // Of two templates that fit, `T *` is the more specialised, and then a `T &` that adds no `const`.
        let generality = |(parameter, argument): (&Parameter, &Type)| match &parameter.written {
            written if !matches!(&written.base, Base::Named { path, .. } if path.parts.iter().all(|part| names.contains(&part.name))) => {
                0
            }
            written => {
                2 * u32::from(written.layers.is_empty())
                    + u32::from(
                        written.is_const
                            != argument.pointee().as_ref().unwrap_or(argument).is_const,
                    )
            }
        };
        let penalty = constness
            + u32::from(is_template)
            + parameters
                .iter()
                .zip(call.arguments)
                .map(generality)
                .sum::<u32>()
                .min(12);
        Some(Rated {
            candidate: Candidate {
                bindings,
                ..candidate.clone()
            },
            fits,
            penalty,
        })
    }

    fn fit(&self, given: &Type, wanted: &Type, may_construct: bool) -> Fit {
        let loses_const = given.is_const && !wanted.is_const;
        let fit = match (&given.shape, &wanted.shape) {
            (Shape::Unknown, Shape::Outside(name)) if &**name == "va_list" => {
                return Fit::Constructed;
            }
            (Shape::Unknown, _) | (_, Shape::Unknown) => return Fit::Unknown,
            (Shape::Class(from), Shape::Class(to)) if let Some(fit) = self.class_fit(from, to) => {
                match () {
                    () if wanted.is_reference && loses_const => Fit::Impossible,
                    () if wanted.is_reference && wanted.is_const != given.is_const => {
                        fit.max(Fit::Adjusted)
                    }
                    () => fit,
                }
            }
            (_, Shape::Class(to)) => self.constructs(given, to, may_construct),
            (Shape::Class(from), _) => self.converts(from),
            (Shape::Outside(from), Shape::Outside(to)) if from == to => Fit::Exact,
            (Shape::Outside(name), Shape::Pointer(_))
            | (Shape::Pointer(_), Shape::Outside(name))
                if is_number_type(name) =>
            {
                Fit::Impossible
            }
            (Shape::Outside(name), _) | (_, Shape::Outside(name)) if is_number_type(name) => self
                .fit(&as_number(given), &as_number(wanted), false)
                .max(Fit::Adjusted),
            (Shape::Pointer(_) | Shape::Builtin(_) | Shape::Enum(_), Shape::Outside(name))
                if &**name == "va_list" =>
            {
                Fit::Impossible
            }
            (Shape::Outside(_), Shape::Pointer(_)) => Fit::Converted,
            (Shape::Outside(_), _) | (_, Shape::Outside(_)) => Fit::Unknown,
            (Shape::Pointer(from), Shape::Pointer(to)) => self.pointee_fit(from, to),
            (Shape::Builtin(Builtin::Null), Shape::Pointer(_))
            | (Shape::Pointer(_), Shape::Builtin(Builtin::Bool)) => Fit::Converted,
            (Shape::Function(_), Shape::Pointer(_) | Shape::Function(_)) => Fit::Adjusted,
            (Shape::Enum(from), Shape::Enum(to)) if from == to => Fit::Exact,
            (Shape::Enum(_), Shape::Builtin(to)) => {
                if matches!(to, Builtin::Int | Builtin::Unsigned) {
                    Fit::Near
                } else {
                    Fit::Converted
                }
            }
            (Shape::Builtin(from), Shape::Builtin(to)) if from == to => Fit::Exact,
            (Shape::Builtin(Builtin::Null), _) | (_, Shape::Builtin(Builtin::Null)) => {
                Fit::Impossible
            }
            (
                Shape::Builtin(Builtin::Char | Builtin::Short | Builtin::Bool),
                Shape::Builtin(Builtin::Int),
            )
            | (Shape::Builtin(Builtin::Float), Shape::Builtin(Builtin::Double)) => Fit::Near,
            (Shape::Builtin(_), Shape::Builtin(_)) => Fit::Converted,
            (Shape::Builtin(_), Shape::Enum(_)) if given.is_doubtful => Fit::Near,
            _ => Fit::Impossible,
        };
        // A guessed type proves no more than that an overload is less likely.
        if given.is_doubtful && given.core().class().is_some() && fit > Fit::Unknown {
            Fit::Constructed
        } else {
            fit
        }
    }

    fn class_fit(&self, from: &Instance, to: &Instance) -> Option<Fit> {
        if from.decl == to.decl {
            let differ =
                from.first_argument()
                    .zip(to.first_argument())
                    .is_some_and(|(from, to)| {
                        self.guarded(|| Some(self.fit(&from, &to, false)))
                            .is_some_and(|fit| fit > Fit::Unknown)
                    });
            return (!differ).then_some(Fit::Exact);
        }
        let position = self
            .ancestors(from)
            .iter()
            .position(|(base, _)| base.decl == to.decl)?;
        Some(if position < 2 {
            Fit::Near
        } else {
            Fit::Converted
        })
    }

    fn pointee_fit(&self, from: &Type, to: &Type) -> Fit {
        let adjusted = if to.is_const == from.is_const {
            Fit::Exact
        } else {
            Fit::Adjusted
        };
        match (&from.shape, &to.shape) {
            _ if from.is_const && !to.is_const => Fit::Impossible,
            (Shape::Unknown | Shape::Outside(_), _) | (_, Shape::Unknown | Shape::Outside(_))
                if from.to_string() != to.to_string() =>
            {
                Fit::Unknown
            }
            (Shape::Class(from), Shape::Class(to)) => self.class_fit(from, to).map_or_else(
                || {
                    if self.has_known_bases(from) {
                        Fit::Impossible
                    } else {
                        Fit::Unknown
                    }
                },
                |fit| fit.max(adjusted),
            ),
            (Shape::Builtin(Builtin::Void), Shape::Builtin(Builtin::Void)) => adjusted,
            (_, Shape::Builtin(Builtin::Void)) => Fit::Converted,
            _ if self.fit(from, to, false) <= Fit::Adjusted => adjusted,
            _ => Fit::Impossible,
        }
    }

    /// Whether a constructor of the class takes the argument, or the argument converts itself.
    fn constructs(&self, given: &Type, class: &Instance, may_construct: bool) -> Fit {
        let takes_it = |constructor: &Candidate| {
            let Some(decl) = constructor.entity.decl() else {
                return false;
            };
            let parameters = parameters(decl);
            let is_explicit =
                memchr::memmem::find(decl.specifiers.of(&decl.source.text), b"explicit").is_some();
            let wanted = || {
                self.resolve_type(
                    &parameters[0].written,
                    Site {
                        offset: decl.parameters.start,
                        ..decl.site(&class.bindings)
                    },
                )
            };
            !is_explicit
                && !parameters.is_empty()
                && takes(&parameters, 1)
                && self
                    .guarded(|| Some(self.fit(given, &wanted(), false)))
                    .is_some_and(|fit| fit < Fit::Constructed)
        };
        match given.class() {
            _ if !may_construct => Fit::Impossible,
            _ if self.constructors(class).iter().any(takes_it)
                || crate::navigate::catalogue::is_library(&class.decl.source)
                    && given.pointee().is_none()
                    && !matches!(given.shape, Shape::Builtin(_)) =>
            {
                Fit::Constructed
            }
            Some(from) => self.converts(from),
            None if matches!(given.shape, Shape::Outside(_)) => Fit::Constructed,
            None => Fit::Impossible,
        }
    }

    fn converts(&self, class: &Instance) -> Fit {
        let has_conversion = |class: &Instance| {
            class.decl.children().any(|member| {
                member.name().starts_with("operator ")
                    && !member
                        .specifiers
                        .of(&member.source.text)
                        .starts_with(b"explicit")
            })
        };
        let can = has_conversion(class)
            || self
                .ancestors(class)
                .iter()
                .any(|(base, _)| has_conversion(base))
            || !self.has_known_bases(class);
        if can {
            Fit::Constructed
        } else {
            Fit::Impossible
        }
    }

    pub(super) fn constructors(&self, class: &Instance) -> Vec<Candidate> {
        let mut found =
            self.own_members(&class.decl, &class.bindings, class.decl.name(), Want::Any);
        found.retain(|candidate| candidate.entity.kind().is_callable());
        found
    }

    /// The specialisation among `found` whose arguments these are, as in `Traits<T *>` or `Traits<int>`, if one is.
    pub(super) fn specialisation_for(
        &self,
        found: &[Candidate],
        arguments: &[TypeSyntax],
        site: Site,
    ) -> Option<Type> {
        let mut specialisations = found
            .iter()
            .filter_map(|found| found.entity.decl())
            .filter(|decl| {
                decl.kind.is_class()
                    && decl.is(Traits::SPECIALISATION)
                    && !decl.is(Traits::DECLARATION)
            })
            .peekable();
        specialisations.peek().filter(|_| !arguments.is_empty())?;
        let given: Vec<Type> = arguments
            .iter()
            .map(|argument| self.resolve_type(argument, site))
            .collect();
        let mut fitting = specialisations.filter_map(|class| {
            let passage = class.source.passage(crate::lang::Span {
                start: class.at.start,
                end: class.body.start,
            });
            let patterns = type_syntax::path(
                passage.tokens(&class.source),
                0,
                crate::lang::cpp::tokens::Tokens::after_angles,
            )
            .0
            .parts
            .pop()?
            .arguments;
            let names: Vec<String> = template_names(class, 0);
            let mut bindings = Bindings::default();
            let mut fits = |(pattern, given): (&TypeSyntax, &Type)| match deduce(
                pattern,
                given,
                &names,
                &mut bindings,
            ) {
                Some(fit) => {
                    fit == Fit::Adjusted
                        && (!pattern.is_const || given.pointee().as_ref().unwrap_or(given).is_const)
                        && pattern.references == 0
                }
                None => {
                    self.fit(
                        given,
                        &self.resolve_type(pattern, class.site(&bindings)),
                        false,
                    ) == Fit::Exact
                        && given.pointee().is_some() != pattern.layers.is_empty()
                }
            };
            let is_match =
                patterns.len() == given.len() && patterns.iter().zip(&given).all(&mut fits);
            is_match.then(|| {
                Type::from(Shape::Class(Instance {
                    decl: class.clone(),
                    bindings,
                }))
            })
        });
        Some(fitting.next()?.doubted_if(fitting.next().is_some()))
    }

    /// Whether two functions have the same parameters once typedefs are seen through.
    pub fn have_same_parameters(&self, a: &Decl, b: &Decl) -> bool {
        let resolved = |function: &Decl| {
            let site = Site {
                offset: function.parameters.start,
                ..function.site(&super::types::UNBOUND)
            };
            parameters(function)
                .iter()
                .map(|parameter| self.resolve_type(&parameter.written, site))
                .collect::<Vec<_>>()
        };
        let is_same = |(a, b): (&Type, &Type)| {
            matches!(
                self.fit(a, b, false).max(self.fit(b, a, false)),
                Fit::Exact | Fit::Adjusted | Fit::Unknown
            ) && a.is_reference == b.is_reference
        };
        difference(a, b).is_some_and(|differences| {
            differences == 0 || resolved(a).iter().zip(&resolved(b)).all(is_same)
        })
    }
}

/// `uint64_t`, `size_t` and their like, which come from the system's headers.
fn is_number_type(name: &str) -> bool {
    name.ends_with("_t") && (name.contains("int") || name.contains("size") || name == "ptrdiff_t")
}

pub fn as_number(of: &Type) -> Type {
    let Shape::Outside(name) = &of.shape else {
        return of.clone();
    };
    let is_wide = ["64", "size", "ptr"].iter().any(|part| name.contains(part));
    Type::from(
        match (name.starts_with('u') || &**name == "size_t", is_wide) {
            _ if !is_number_type(name) => Shape::Unknown,
            (true, true) => Shape::Builtin(Builtin::UnsignedLong),
            (true, false) => Shape::Builtin(Builtin::Unsigned),
            (false, true) => Shape::Builtin(Builtin::Long),
            (false, false) => Shape::Builtin(Builtin::Int),
        },
    )
}

/// Binds a template parameter from `T`, `T *` or `Box<T>`. `None` if the parameter's type names none.
fn deduce(
    written: &TypeSyntax,
    argument: &Type,
    names: &[String],
    bindings: &mut Bindings,
) -> Option<Fit> {
    let Base::Named { path, .. } = &written.base else {
        return None;
    };
    let last = path.parts.last()?;
    let mut given = Some(argument.clone());
    for _ in written
        .layers
        .iter()
        .filter(|layer| **layer == Layer::Pointer)
    {
        given = given.and_then(|given| {
            if given.is_known() {
                given.pointee()
            } else {
                Some(given)
            }
        });
    }
    if path.parts.len() == 1 && names.contains(&last.name) {
        let Some(given) = given else {
            return Some(Fit::Impossible);
        };
        let fit = if argument.is_known() {
            Fit::Adjusted
        } else {
            Fit::Unknown
        };
        if given.is_known() {
            bindings.bind(
                last.name.clone(),
                Type {
                    is_reference: false,
                    is_const: given.is_const
                        && !written.is_const
                        && written.references + written.layers.len() as u8 > 0,
                    ..given
                },
            );
        }
        return Some(fit);
    }
    let held = given
        .as_ref()
        .and_then(Type::class)
        .and_then(Instance::first_argument)?;
    deduce(last.arguments.first()?, &held, names, bindings);
    None
}
