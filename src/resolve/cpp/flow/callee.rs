//! What is given the arguments of a call.

use super::scene::{Scene, is_variable};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Role;
use crate::lang::cpp::destination::name_before;
use crate::lang::cpp::expression::Access;
use crate::lang::cpp::tokens::{ARROW, Tokens};
use crate::lang::cpp::type_syntax;
use crate::resolve::cpp::types::{Type, UNBOUND};
use crate::resolve::{Decl, Related, Symbol};

pub enum Callee {
    /// Functions or constructors of the checkout, or what holds one.
    Known(Vec<Related>),
    /// The arguments initialise what this token names, and no constructor of the checkout takes them.
    Initialised {
        name: usize,
        of: Type,
    },
    /// A type with no constructor in the checkout is written as a call.
    Converted(Type),
    Macro,
    /// It is from outside, or is not known.
    Other,
}

/// Whether a function is a template, or a method of one. What those do with a value, they do for
/// all who use them, so the trail is better taken up from the object.
pub fn is_generic(function: &Symbol) -> bool {
    function.decl().is_some_and(|decl| {
        let mut around = std::iter::successors(Some(decl.clone()), Decl::parent);
        around.any(|decl| !decl.template.is_empty())
    })
}

/// For the `b` of `a.b`, the `a`.
pub fn receiver_of(tokens: Tokens, member: usize) -> Option<usize> {
    Access::of(tokens.before(member))?;
    name_before(tokens, member - 1)
}

impl Scene<'_> {
    /// `name` is the callee's last name, and `open` the bracket of the arguments.
    pub fn callee(&self, name: usize, open: usize) -> Callee {
        if self.is_macro(name) {
            return Callee::Macro;
        }
        if let Some(made) = self.made_by_factory(name, open) {
            return made;
        }

        let meant = self.meanings(name);
        let Some(first) = meant.first().map(|first| &first.symbol) else {
            return Callee::Other;
        };

        if first.kind().is_type() {
            let of = self.unit.type_of_symbol(first, &UNBOUND);
            return self
                .constructors_of(&of, open)
                .unwrap_or(Callee::Converted(of));
        }
        if is_variable(first) && self.is_initialised(name) {
            let of = self.unit.type_of_symbol(first, &UNBOUND);
            let is_object = of.reference == Default::default();
            let constructors = self.constructors_of(&of, open).filter(|_| is_object);
            return constructors.unwrap_or(Callee::Initialised { name, of });
        }
        if first.kind().is_callable() || is_variable(first) {
            return Callee::Known(meant);
        }
        Callee::Other
    }

    /// `Timer timer(…)`, and the `timer(…)` of a constructor's list.
    fn is_initialised(&self, name: usize) -> bool {
        let is_in_list = self
            .origin(name)
            .is_some_and(|at| self.source.kind_and_role(at).1 == Role::Write);
        self.declares(name) || is_in_list && self.tokens.before(name) != ARROW
    }

    /// `make_unique<Timer>(…)`
    fn made_by_factory(&self, name: usize, open: usize) -> Option<Callee> {
        let factories = &self.conventions().entry_points.factories;
        if self.tokens.tag(name + 1) != b'<' || !factories.has(self.tokens.word(name)) {
            return None;
        }

        let written = type_syntax::type_id(self.tokens, name + 2..open - 1);
        let of = self.unit.resolve_type(&written, self.site(name));
        Some(
            self.constructors_of(&of, open)
                .unwrap_or(Callee::Converted(of)),
        )
    }

    /// The constructors of the checkout that take as many arguments as a bracket holds. A template
    /// that has a function among its arguments, as `Callback<void()>` does, is a holder instead.
    pub fn constructors_of(&self, of: &Type, open: usize) -> Option<Callee> {
        let class = of
            .class()
            .filter(|class| !class.decl.is_sketch() && !of.has_function())?;
        let count = self
            .tokens
            .split(self.tokens.inside(open), Tokens::after_expression_angles)
            .len();

        let all = self.unit.constructors(class).candidates;
        let declared = all
            .iter()
            .filter_map(|constructor| constructor.symbol.decl());
        let fitting: Vec<&Decl> = declared
            .filter(|decl| self.unit.signature(decl).takes(count))
            .collect();

        let confidence = of
            .confidence()
            .and(Confidence::proved_if(fitting.len() == 1, Doubt::Overload));
        let defined = fitting
            .iter()
            .flat_map(|&decl| self.unit.definitions(&decl.clone().into()).symbols);
        let found: Vec<Related> = defined
            .map(|symbol| Related::new(symbol, confidence))
            .collect();
        (!found.is_empty()).then_some(Callee::Known(found))
    }
}
