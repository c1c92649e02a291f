//! Whether two types are the same, and what a template's parameters must be to make them so.
//!
//! The answer is a [`Truth`]: where a part of either type is unknown, it is only likely.

use std::sync::Arc;

use super::packs::counted;
use super::{Bindings, Instance, Shape, Type, template_parameters};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::signature::TemplateParameter;
use crate::lang::cpp::type_syntax::Reference;
use crate::resolve::Decl;
use crate::resolve::cpp::unit::Unit;

/// A template's parameters, and what each has been found to be so far.
#[derive(Clone, Default)]
pub struct Placeholders {
    pub parameters: Vec<TemplateParameter>,
    given: Vec<Option<Type>>,
}

impl Placeholders {
    pub fn new(parameters: Vec<TemplateParameter>) -> Placeholders {
        Placeholders {
            given: vec![None; parameters.len()],
            parameters,
        }
    }

    pub fn fill(&mut self, position: usize, given: Type) {
        if let Some(placeholder) = self.given.get_mut(position) {
            *placeholder = Some(given);
        }
    }

    pub fn get(&self, position: usize) -> Option<&Type> {
        self.given.get(position)?.as_ref()
    }

    /// Fills the packs that a pattern has, with what `deduce` finds for each of so many arguments.
    pub fn gather(
        &mut self,
        pattern: &Type,
        count: usize,
        mut deduce: impl FnMut(&mut Placeholders, usize),
    ) {
        let is_open_pack = |&position: &usize| {
            self.parameters[position].is_pack
                && self.given[position].is_none()
                && pattern.has_placeholder(position)
        };
        let open = (0..self.parameters.len()).filter(is_open_pack);
        let mut packs: Vec<(usize, Vec<Type>)> =
            open.map(|position| (position, Vec::new())).collect();

        for argument in 0..count {
            deduce(self, argument);
            for (position, found) in &mut packs {
                found.push(self.given[*position].take().unwrap_or_default());
            }
        }
        for (position, found) in packs {
            self.fill(position, Type::pack(&found));
        }
    }

    /// Bindings in which each parameter that is still open stands for its own placeholder.
    pub fn open_bindings(&self, outer: &Bindings) -> Bindings {
        self.bind(outer, |position| Shape::Placeholder(position).into())
    }

    /// Bindings in which each parameter that is still open is unknown.
    pub fn bindings(&self, outer: &Bindings) -> Bindings {
        self.bind(outer, |_| Type::default())
    }

    fn bind(&self, outer: &Bindings, if_open: impl Fn(usize) -> Type) -> Bindings {
        let mut bindings = outer.clone();
        for (position, parameter) in self.parameters.iter().enumerate() {
            // A pack's pattern is matched once for each argument, so it stays open until the end.
            let given = self
                .get(position)
                .filter(|given| !parameter.is_pack || matches!(given.shape, Shape::Pack(_)))
                .cloned();
            bindings.bind(&parameter.name, given.unwrap_or_else(|| if_open(position)));
        }
        bindings
    }
}

impl Unit<'_> {
    pub fn is_same_type(&self, one: &Type, other: &Type) -> Truth {
        self.match_type(one, other, &mut Placeholders::default())
    }

    /// Whether a type is what a pattern describes. The pattern's placeholders are filled on the
    /// way.
    pub fn match_type(
        &self,
        pattern: &Type,
        given: &Type,
        placeholders: &mut Placeholders,
    ) -> Truth {
        let is_open = |of: &Type| matches!(of.shape, Shape::Unknown | Shape::Parameter(_));
        let is_placeholder = matches!(pattern.shape, Shape::Placeholder(_));

        // A bare `T` takes `const` and `&` along. Otherwise they must agree.
        let takes_reference =
            is_placeholder && pattern.reference == Reference::None && !pattern.is_const;
        let references_agree = takes_reference || pattern.reference == given.reference;
        let consts_agree = pattern.is_const == given.is_const || is_placeholder && given.is_const;

        let qualifiers = if references_agree && consts_agree {
            Truth::On
        } else if is_open(pattern) || is_open(given) {
            Truth::LikelyOff
        } else {
            Truth::Off
        };

        let mut rest = if takes_reference {
            given.clone()
        } else {
            given.clone().referred()
        };
        rest.is_const &= !pattern.is_const;
        let truth = qualifiers.min(self.match_shape(pattern, &rest, placeholders));

        let is_proved = is_placeholder || pattern.confidence().and(given.confidence()).is_proved();
        if is_proved { truth } else { truth.unsure() }
    }

    /// As [`Self::match_type`], with `const` and `&` left aside.
    pub fn match_shape(
        &self,
        pattern: &Type,
        given: &Type,
        placeholders: &mut Placeholders,
    ) -> Truth {
        match (&pattern.shape, &given.shape) {
            (Shape::Placeholder(position), _) => {
                self.fill_placeholder(*position, given, placeholders)
            }
            (Shape::Parameter(one), Shape::Parameter(other)) if one == other => Truth::On,
            (Shape::Unknown | Shape::Rest(_), _) | (_, Shape::Unknown | Shape::Rest(_)) => {
                Truth::LikelyOn
            }
            (Shape::Parameter(_), _) | (_, Shape::Parameter(_)) => Truth::LikelyOff,

            (Shape::Pointer(one), Shape::Pointer(other)) => {
                self.match_type(one, other, placeholders)
            }
            // Bounds and parameters are not kept, so these are never surely the same.
            (Shape::Array(one), Shape::Array(other))
            | (Shape::Function(one), Shape::Function(other)) => self
                .match_type(one, other, placeholders)
                .min(Truth::LikelyOn),
            (Shape::MemberPointer, Shape::MemberPointer) => Truth::LikelyOn,
            (Shape::Class(one), Shape::Class(other)) => self.match_class(one, other, placeholders),
            (Shape::Enum(one), Shape::Enum(other)) => self.is_same_declaration(one, other),

            (Shape::Outside(_) | Shape::Opaque(_), _) => {
                match_outside(&pattern.shape, &given.shape)
            }
            (_, Shape::Outside(_) | Shape::Opaque(_)) => {
                match_outside(&given.shape, &pattern.shape)
            }
            (one, other) => Truth::known(one == other),
        }
    }

    fn fill_placeholder(
        &self,
        position: usize,
        given: &Type,
        placeholders: &mut Placeholders,
    ) -> Truth {
        let is_pack = placeholders
            .parameters
            .get(position)
            .is_some_and(|parameter| parameter.is_pack);

        match placeholders.get(position).cloned() {
            // `max(T, T)` needs both alike. An alias may have hidden that one is not to be deduced.
            Some(earlier) if !is_pack && earlier.shape != Shape::Unknown => {
                self.is_same_type(&earlier, given).max(Truth::LikelyOff)
            }
            _ => {
                placeholders.fill(position, given.clone());
                Truth::On
            }
        }
    }

    fn match_class(
        &self,
        pattern: &Arc<Instance>,
        given: &Arc<Instance>,
        placeholders: &mut Placeholders,
    ) -> Truth {
        let is_same_template = self.is_same_declaration(&pattern.decl, &given.decl);
        if is_same_template == Truth::Off {
            return Truth::Off;
        }

        let arguments = self.match_arguments(
            &pattern.decl,
            &self.arguments_of(pattern),
            &self.arguments_of(given),
            placeholders,
        );

        // `Box<int>::Item` is not `Box<char>::Item`.
        let is_nested = pattern.decl.class().is_some();
        let has_same_outer = !is_nested || pattern.bindings == given.bindings;
        is_same_template.min(arguments).min(if has_same_outer {
            Truth::On
        } else {
            Truth::LikelyOn
        })
    }

    pub(super) fn match_arguments(
        &self,
        template: &Decl,
        patterns: &[Type],
        given: &[Type],
        placeholders: &mut Placeholders,
    ) -> Truth {
        let fixed = counted(patterns);

        let mut truth = Truth::On;
        for (pattern, given) in patterns[..fixed].iter().zip(&given[..counted(given)]) {
            if are_distinct_tags(pattern, given) {
                return Truth::Off;
            }
            truth = truth.min(self.match_type(pattern, given, placeholders));
            if truth == Truth::Off {
                return truth;
            }
        }

        // Only a template with a pack can be given lists that surely differ in length. For any
        // other, a default is not known.
        let has_pack = || {
            template_parameters(template)
                .iter()
                .any(|parameter| parameter.is_pack)
        };
        let of_rest = match (&patterns[fixed..], given.get(fixed..)) {
            _ if counted(given) < given.len() => Truth::LikelyOn,
            ([], Some([])) => Truth::On,
            (
                [
                    Type {
                        shape: Shape::Rest(each),
                        ..
                    },
                ],
                Some(rest),
            ) => self.match_each(each, rest, placeholders),
            ([], _) | (_, None) if has_pack() => Truth::Off,
            _ => Truth::LikelyOn,
        };
        truth.min(of_rest)
    }

    /// Whether each of some types is what a pattern describes. The packs in it are given them all.
    fn match_each(&self, pattern: &Type, given: &[Type], placeholders: &mut Placeholders) -> Truth {
        let mut truth = if pattern.has_placeholders() {
            Truth::On
        } else {
            Truth::LikelyOn
        };
        placeholders.gather(pattern, given.len(), |placeholders, position| {
            truth = truth.min(self.match_type(pattern, &given[position], placeholders));
        });
        truth
    }

    /// Whether two declarations are of one class, enum or template.
    pub fn is_same_declaration(&self, one: &Decl, other: &Decl) -> Truth {
        if one == other {
            return Truth::On;
        }

        // A specialisation, an announcement and a twin under `#if` all have the same full name.
        let is_namesake = !one.name().is_empty() && one.name() == other.name();
        Truth::known(is_namesake && self.scope_name(one) == self.scope_name(other))
    }
}

/// Whether a type that the checkout does not define is another.
fn match_outside(outside: &Shape, other: &Shape) -> Truth {
    let name = outside.outside_name().unwrap_or_default();
    let is_namesake = other.outside_name() == Some(name);

    // A name from outside may be a typedef of anything but the checkout's own types.
    match other {
        _ if is_namesake && name.ends_with("<>") => Truth::LikelyOn,
        _ if is_namesake => Truth::On,
        Shape::Class(class) if !class.decl.is_sketch() => {
            Truth::known(class.decl.name() == name).min(Truth::LikelyOn)
        }
        Shape::Enum(_) | Shape::Placeholder(_) => Truth::Off,
        _ => Truth::LikelyOff,
    }
}

/// After `struct In; struct Out;`, `Traits<In>` is not `Traits<Out>`. For a call's arguments that
/// would be too bold, as one class may derive from the other where they are defined.
fn are_distinct_tags(one: &Type, other: &Type) -> bool {
    let is_tag = |of: &Type| matches!(of.shape, Shape::Opaque(_)) && of.confidence().is_proved();
    is_tag(one) && is_tag(other) && one.shape != other.shape
}
