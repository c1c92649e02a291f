//! Named objects that hold a function: the `timer` of `disk->timer`, where all timers share one
//! member for it.

use super::callee::receiver_of;
use super::scene::Scene;
use crate::evidence::Confidence;
use crate::lang::Kind;
use crate::lang::cpp::destination::{self, Destination, name_before, named_operand};
use crate::lang::cpp::tokens::Tokens;
use crate::resolve::cpp::initialisers::declared_at;
use crate::resolve::cpp::types::{Shape, Type, UNBOUND};
use crate::resolve::cpp::unit::Unit;
use crate::resolve::{Carrier, Decl, Holding, Related, Symbol};

/// How many objects deep a function is looked for, as in `delayed.job.run`.
const DEEPEST_PART: usize = 2;

impl Scene<'_> {
    /// The objects that the statement at a token sets up or hands over.
    pub fn objects_beside(&self, index: usize) -> Vec<Related> {
        let named = self.names_of_objects(index).into_iter();
        let mut found: Vec<Related> = named.flat_map(|name| self.meanings(name)).collect();

        let offset = self.tokens.at(index).start;
        let initialised = Decl::around(self.source, offset)
            .next()
            .filter(|around| around.kind == Kind::Variable);
        found.extend(initialised.map(|variable| Related::new(variable, Confidence::Proved)));

        found.retain(|object| {
            let is_object = matches!(
                object.symbol.kind(),
                Kind::Member | Kind::Variable | Kind::Local
            );
            is_object
                && self
                    .unit
                    .type_of_symbol(&object.symbol, &UNBOUND)
                    .class()
                    .is_some()
        });
        found
    }

    fn names_of_objects(&self, index: usize) -> Vec<usize> {
        let tokens = self.tokens;
        let Some(operand) = self.operand_at(index, Carrier::Name) else {
            return Vec::new();
        };

        match destination::of(tokens, &destination::widest(tokens, operand)) {
            // `disk->timer.expire()`
            Destination::Called => Vec::from_iter(receiver_of(tokens, index)),
            // `disk->timer.expire = f`, and `struct timer timer = { .expire = f }`
            Destination::Assigned { sign } => {
                let receiver =
                    name_before(tokens, sign).and_then(|member| receiver_of(tokens, member));
                Vec::from_iter(
                    receiver.or_else(|| self.initialised_by_list(tokens.enclosing(sign)?)),
                )
            }
            Destination::Item { open } => Vec::from_iter(self.initialised_by_list(open)),
            // `setup(&disk->timer, f)`, `DEFINE_TIMER(timer, f)` and `disk->timer.setup(f)`
            Destination::Argument { open, .. } => {
                let arguments = tokens.split(tokens.inside(open), Tokens::after_expression_angles);
                let names = arguments
                    .into_iter()
                    .filter_map(|argument| name_before(tokens, argument.end));
                let callee = name_before(tokens, open);
                let receiver = callee.and_then(|callee| {
                    receiver_of(tokens, callee).or(self.declares(callee).then_some(callee))
                });
                names
                    .chain(receiver)
                    .filter(|&name| named_operand(tokens, name).end != index + 1)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn initialised_by_list(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        let name = name_before(tokens, open - usize::from(tokens.before(open) == b'='))?;
        let is_declared = declared_at(self.source, tokens.at(name).start).is_some();
        (tokens.tag(open) == b'{' && (is_declared || tokens.before(name) == b'.')).then_some(name)
    }
}

impl Unit<'_> {
    pub(super) fn slots_in(&self, object: &Symbol) -> Vec<Decl> {
        let mut slots = Vec::new();
        let mut parts = vec![self.type_of_symbol(object, &UNBOUND)];

        for _ in 0..DEEPEST_PART {
            let classes = std::mem::take(&mut parts);
            let classes = classes
                .iter()
                .filter_map(Type::class)
                .filter(|class| !class.decl.is_sketch());

            for field in classes.flat_map(|class| self.fields(&class.decl).to_vec()) {
                let of = self.type_of_symbol(&field.clone().into(), &UNBOUND);
                if of.has_function() {
                    slots.push(field);
                } else {
                    parts.push(of);
                }
            }
        }
        slots
    }

    pub(super) fn holding(&self, symbol: &Symbol, carrier: Carrier) -> Holding {
        let of = self.type_of_symbol(symbol, &UNBOUND);
        let of = if carrier == Carrier::Result {
            of.result()
        } else {
            of
        };
        if of.has_function() {
            return Holding::Function;
        }

        let is_pointer = of.pointee().is_some();
        match &of.core().shape {
            Shape::Builtin(builtin)
                if builtin.name() == "void" || builtin.name().contains("long") && !is_pointer =>
            {
                Holding::Address
            }
            Shape::Class(class) => {
                let is_callable = class.decl.named_inside("operator()").next().is_some();
                let is_container = !class.decl.template.is_empty() || class.decl.is_sketch();
                if is_callable || is_container {
                    Holding::Perhaps
                } else {
                    Holding::Nothing
                }
            }
            Shape::Unknown | Shape::Parameter(_) | Shape::Outside(_) => Holding::Perhaps,
            _ => Holding::Nothing,
        }
    }
}
