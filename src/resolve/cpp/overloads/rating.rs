//! Rates one function against one call: deduces its template's parameters, and fits each argument.

use std::sync::Arc;

use super::Call;
use super::conversions::{Allowed, binding};
use super::fit::{Fit, Rank};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::keywords::{is_reserved, is_shouted};
use crate::lang::cpp::signature::{Signature, TemplateParameter};
use crate::lang::cpp::type_syntax::Reference;
use crate::lang::words::ascii_words;
use crate::lang::{Span, Traits};
use crate::resolve::cpp::lookup::Candidate;
use crate::resolve::cpp::types::{Bindings, Placeholders, Shape, Type, template_parameters};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol};

pub struct Rated {
    /// With its template's parameters bound.
    pub candidate: Candidate,
    /// For the object, if there is one, and then for each argument.
    pub fits: Vec<Fit>,
    /// What each of those is passed as.
    pub wanted: Vec<Type>,
    pub is_template: bool,
    /// Nothing but its parameters decides whether it can be called: no `enable_if`, no `requires`.
    pub is_unconstrained: bool,
}

/// How an argument compares with a parameter in which there is something to deduce.
#[derive(Clone, Copy)]
enum Deduction {
    /// The parameter is a plain `T`, `const T &` or `T &&`, which is whatever the argument is.
    Bare,
    Shaped(Truth),
}

impl Unit<'_> {
    pub fn signature(&self, function: &Decl) -> Arc<Signature> {
        self.resolver.cpp.signatures.read(function, || {
            let end = function.declarator.end.max(function.parameters.end);
            let passage = function.source.passage(Span {
                start: function.parameters.start,
                end,
            });
            let signature = Signature::read(passage.tokens(&function.source));
            Arc::new(if function.parameters.is_empty() {
                Signature {
                    has_ellipsis: true,
                    ..Signature::default()
                }
            } else {
                signature
            })
        })
    }

    pub fn parameter_types(&self, function: &Symbol, bindings: &Bindings) -> Arc<[Type]> {
        let Some(decl) = function.written() else {
            return Arc::default();
        };

        self.memos
            .parameters
            .get(&(function.id(), bindings.clone()), || {
                let site = Site::within(function, decl.parameters.start).with(bindings);
                let passed = |of: Type| {
                    if of.reference == Reference::None {
                        of.decayed()
                    } else {
                        of
                    }
                };
                let parameters = &self.signature(decl).parameters;
                parameters
                    .iter()
                    .map(|parameter| passed(self.resolve_type(&parameter.written, site)))
                    .collect()
            })
    }

    /// Whether the number of a call's arguments, and of its template arguments, suits a function.
    pub(super) fn has_shape_for(&self, function: &Symbol, call: &Call) -> bool {
        let Some(decl) = function.written() else {
            return true;
        };
        let signature = self.signature(decl);

        let takes_count = if call.has_pack {
            signature.has_room_for(call.count)
        } else {
            signature.takes(call.count)
        };
        let takes_explicit = call.explicit.as_ref().is_none_or(|explicit| {
            let parameters = template_parameters(decl);
            !parameters.is_empty()
                && (explicit.len() <= parameters.len()
                    || parameters.iter().any(|parameter| parameter.is_pack))
        });
        takes_count && takes_explicit
    }

    /// `None` if the function cannot be called so.
    pub fn rate(&self, candidate: &Candidate, call: &Call) -> Option<Rated> {
        let function = &candidate.symbol;
        let decl = function
            .written()
            .filter(|_| self.has_shape_for(function, call))?;
        let signature = self.signature(decl);

        let (bindings, deductions) = self.deduce(candidate, decl, call)?;
        let parameters = self.parameter_types(function, &bindings);
        let mut rated = Rated {
            candidate: candidate.clone().with(&bindings),
            fits: Vec::new(),
            wanted: Vec::new(),
            is_template: !decl.template.is_empty(),
            is_unconstrained: !is_constrained(decl) && !call.has_pack,
        };

        if let Some(object) = call.object {
            let (fit, wanted) = object_fit(object, decl, &signature);
            rated.fits.push(fit);
            rated.wanted.push(wanted);
        }

        for (position, argument) in call.types().iter().enumerate() {
            let index = parameter_for(&signature, position);
            let wanted = index.and_then(|index| parameters.get(index)).cloned();

            let mut fit = match (&wanted, deductions.get(position).copied().flatten()) {
                (None, _) => Fit::of(Rank::Ellipsis),
                (Some(wanted), Some(Deduction::Bare)) => bare_fit(argument, wanted),
                (Some(wanted), Some(Deduction::Shaped(truth))) => {
                    self.shaped_fit(argument, wanted, truth)
                }
                (Some(wanted), None) => self.fit(argument, wanted, call.allowed),
            };

            // `const char (&)[N]` takes any string, and `const char (&)[1]` may not.
            let written = index.and_then(|index| signature.parameters.get(index));
            let takes_array = wanted
                .as_ref()
                .is_some_and(|wanted| matches!(wanted.shape, Shape::Array(_)));
            if takes_array
                && (!rated.is_template || written.is_some_and(|written| written.bound.is_some()))
            {
                fit = fit.and(Fit::probably(Rank::Exact)).further(1);
            }

            rated.fits.push(fit);
            rated.wanted.push(wanted.unwrap_or_default());
        }

        rated
            .fits
            .iter()
            .all(|fit| fit.is_possible())
            .then_some(rated)
    }

    /// The bindings inside a function for a call, and how each argument took part in finding them.
    fn deduce(
        &self,
        candidate: &Candidate,
        decl: &Decl,
        call: &Call,
    ) -> Option<(Bindings, Vec<Option<Deduction>>)> {
        if decl.template.is_empty() {
            return Some((candidate.bindings.clone(), Vec::new()));
        }

        let mut placeholders = self.explicit_placeholders(decl, call)?;
        let signature = self.signature(decl);
        let patterns = self.parameter_types(
            &candidate.symbol,
            &placeholders.open_bindings(&candidate.bindings),
        );

        let arguments = call.types();
        let pack = signature.pack_position();
        let (single, rest) = arguments.split_at(pack.unwrap_or(usize::MAX).min(arguments.len()));

        let mut deductions = Vec::new();
        let mut deduce =
            |pattern: Option<&Type>, argument: &Type, placeholders: &mut Placeholders| {
                let pattern = pattern.filter(|pattern| pattern.has_placeholders());
                deductions
                    .push(pattern.map(|pattern| self.deduce_from(pattern, argument, placeholders)));
            };
        for (position, argument) in single.iter().enumerate() {
            deduce(patterns.get(position), argument, &mut placeholders);
        }

        // A call that spreads a pack of its own leaves the length open.
        if let Some(pattern) = pack.and_then(|pack| patterns.get(pack)) {
            let mut open = placeholders.clone();
            let filled = if call.has_pack {
                &mut open
            } else {
                &mut placeholders
            };
            filled.gather(pattern, rest.len(), |placeholders, position| {
                deduce(Some(pattern), &rest[position], placeholders);
            });
        }

        self.fill_defaults(
            &candidate.symbol,
            decl,
            &candidate.bindings,
            &mut placeholders,
        );
        Some((placeholders.bindings(&candidate.bindings), deductions))
    }

    /// The placeholders after the template arguments that the call writes out. Fails if a value is
    /// given for a type, or the reverse: `get<0>` is not `get<T>`.
    fn explicit_placeholders(&self, decl: &Decl, call: &Call) -> Option<Placeholders> {
        let mut placeholders = Placeholders::new(template_parameters(decl));

        for (position, given) in call.explicit.iter().flatten().enumerate() {
            let Some(parameter) = placeholders.parameters.get(position) else {
                break;
            };
            if given.is_rest() {
                break;
            }
            if parameter.is_pack {
                // The arguments can add to a pack that they are deduced from.
                let is_whole = !self.signature(decl).has_pack();
                let rest = call
                    .explicit()
                    .unwrap_or_default()
                    .get(position..)
                    .filter(|_| is_whole);
                placeholders.fill(position, rest.map_or_else(Type::default, Type::pack));
                break;
            }

            let is_type =
                given.is_known() && !matches!(given.shape, Shape::Constant(_) | Shape::Outside(_));
            if is_type && !parameter.is_plain_type && is_number_parameter(decl, parameter.at) {
                return None;
            }
            if parameter.is_plain_type && matches!(given.shape, Shape::Constant(_)) {
                return None;
            }
            placeholders.fill(position, given.clone());
        }
        Some(placeholders)
    }

    fn fill_defaults(
        &self,
        function: &Symbol,
        decl: &Decl,
        outer: &Bindings,
        placeholders: &mut Placeholders,
    ) {
        for position in 0..placeholders.parameters.len() {
            // One with no name is a constraint, and nothing can refer to it.
            let parameter = &placeholders.parameters[position];
            let is_needed = placeholders.get(position).is_none() && !parameter.name.is_empty();
            let Some(default) = parameter.default.clone().filter(|_| is_needed) else {
                continue;
            };

            let bindings = placeholders.bindings(outer);
            let site = Site::within(function, decl.template.end).with(&bindings);
            placeholders.fill(position, self.template_argument(&default, site));
        }
    }

    fn deduce_from(
        &self,
        pattern: &Type,
        argument: &Type,
        placeholders: &mut Placeholders,
    ) -> Deduction {
        if let Shape::List(items) = &argument.shape {
            let element = self.listed_element(pattern);
            let each = |element: Type| {
                items
                    .iter()
                    .map(|item| self.match_shape(&element, &item.clone().decayed(), placeholders))
                    .min()
            };
            return Deduction::Shaped(element.and_then(each).unwrap_or(Truth::LikelyOff));
        }

        let mut given = match (pattern.reference, &argument.shape) {
            (Reference::None, _) | (_, Shape::Zero) => argument.clone().decayed(),
            _ => argument.clone().referred(),
        };
        given.is_const &= !pattern.is_const;

        if matches!(pattern.shape, Shape::Placeholder(_)) {
            // `T &&` makes `T` a reference for an lvalue.
            let is_forwarding = pattern.reference == Reference::Rvalue && !pattern.is_const;
            let given = if is_forwarding && argument.reference == Reference::Lvalue {
                given.lvalue()
            } else {
                given
            };
            let agrees = self.match_shape(pattern, &given, placeholders);
            return if agrees == Truth::On {
                Deduction::Bare
            } else {
                Deduction::Shaped(agrees)
            };
        }

        let truth = match (&pattern.shape, &given.shape) {
            (Shape::Pointer(pattern), Shape::Pointer(pointee)) => {
                let mut pointee = Type::clone(pointee);
                pointee.is_const &= !pattern.is_const;
                self.match_self_or_base(pattern, &pointee, placeholders)
            }
            _ => self.match_self_or_base(pattern, &given, placeholders),
        };
        Deduction::Shaped(if argument.confidence().is_proved() {
            truth
        } else {
            truth.unsure()
        })
    }

    /// `Base<T> &` is deduced from a class that derives from it, too.
    fn match_self_or_base(
        &self,
        pattern: &Type,
        given: &Type,
        placeholders: &mut Placeholders,
    ) -> Truth {
        let mut truth = self.match_shape(pattern, given, placeholders);
        let Some(class) = given.class().filter(|_| !truth.is_likely()) else {
            return truth;
        };

        for base in self.ancestors(class) {
            let is_known = base.class.is_known();
            truth = truth.max(if is_known {
                self.match_shape(pattern, &base.class, placeholders)
            } else {
                Truth::LikelyOff
            });
            if truth.is_likely() {
                break;
            }
        }
        truth
    }

    /// What is deduced is not converted, except to a base.
    fn shaped_fit(&self, argument: &Type, wanted: &Type, matches: Truth) -> Fit {
        let fit = self.fit(argument, wanted, Allowed::Standard);
        match matches {
            Truth::Off => Fit::IMPOSSIBLE,
            _ if !argument.is_known() => Fit::UNKNOWN,
            Truth::LikelyOff => Fit::improbably(Rank::Exact),
            Truth::On if fit.is_sure() => fit,
            _ if fit.is_possible() => {
                fit.or(Fit::probably(Rank::Exact).binding(fit.binding_cost()))
            }
            _ => fit,
        }
    }
}

/// The parameter that takes an argument. A pack takes all the rest, and an ellipsis is none.
fn parameter_for(signature: &Signature, position: usize) -> Option<usize> {
    let pack = signature.pack_position();
    let own = (position < signature.parameters.len()).then_some(position);
    pack.filter(|&pack| pack <= position).or(own)
}

/// The fit of a parameter that is whatever its argument is. Only a reference can fail to bind.
fn bare_fit(argument: &Type, wanted: &Type) -> Fit {
    let exact = Fit::of(Rank::Exact);
    let needs_lvalue = wanted.reference == Reference::Lvalue && !wanted.is_const;
    let is_known = argument.shape != Shape::Unknown && argument.confidence().is_proved();

    match wanted.reference {
        Reference::None => exact,
        // A pack has no one type, and it is nearly always `Args &&...` or `const Args &...`.
        _ if wanted.shape == Shape::Unknown && argument.shape != Shape::Unknown => exact,
        _ if !is_known && needs_lvalue => Fit::probably(Rank::Exact),
        _ if !is_known => Fit::between(Rank::Exact, Rank::Exact, Rank::Promotion),
        _ => binding(argument, wanted).map_or(Fit::IMPOSSIBLE, |binding| exact.binding(binding)),
    }
}

/// How a method's qualifiers suit the object that it is called on, and what it takes that for.
fn object_fit(object: &Type, method: &Decl, signature: &Signature) -> (Fit, Type) {
    let exact = Fit::of(Rank::Exact);
    let is_method =
        method.class().is_some() || method.parent.is_some() && method.holder().is_none();
    if !is_method || method.is(Traits::STATIC) || method.is_constructor() {
        return (exact, Type::default());
    }

    // With no `&` or `&&`, a method takes an rvalue as it takes an lvalue.
    let mut wanted = object
        .clone()
        .referred()
        .without_const()
        .const_if(signature.is_const);
    let given = if signature.reference == Reference::None {
        object.clone().lvalue()
    } else {
        object.clone()
    };
    wanted.reference = if signature.reference == Reference::None {
        Reference::Lvalue
    } else {
        signature.reference
    };

    let fit = binding(&given, &wanted).map_or(Fit::IMPOSSIBLE, |binding| exact.binding(binding));
    (fit.resting_on(object.confidence()), wanted)
}

/// Whether a template may refuse arguments that fit its parameters, as `enable_if` makes it.
fn is_constrained(function: &Decl) -> bool {
    let head_end = if function.body.is_empty() {
        function.extent.end
    } else {
        function.body.start
    };
    let head = function.text(Span {
        start: function.extent.start,
        end: head_end,
    });
    let constrains = |word: &[u8]| {
        let lower_case = word.to_ascii_lowercase();
        word == b"requires"
            || [&b"enable_if"[..], b"enableif"]
                .iter()
                .any(|part| memchr::memmem::find(&lower_case, part).is_some())
    };
    if ascii_words(head).any(constrains) {
        return true;
    }

    // `class = decltype(a.size())`, `Integral T`, `REQUIRES(…)` and `-> decltype(…)` all can.
    let may_constrain = |parameter: &TemplateParameter| {
        let is_macro = is_shouted(parameter.name.as_bytes())
            && !parameter.is_plain_type
            && parameter.default.is_some();
        parameter.name.is_empty()
            || is_macro
            || !parameter.is_plain_type && !is_number_parameter(function, parameter.at)
    };
    !function.template.is_empty()
        && (template_parameters(function).iter().any(may_constrain)
            || ascii_words(head).any(|word| word == b"decltype"))
}

/// Whether a template's parameter is declared as `int N` or `size_t N` is, and not by a concept.
fn is_number_parameter(function: &Decl, name: Span) -> bool {
    let before = function.text(Span {
        start: function.template.start,
        end: name.start,
    });
    let word = ascii_words(before).last().unwrap_or_default();
    is_reserved(word, true) || word.ends_with(b"_t")
}
