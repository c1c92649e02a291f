//! What a generic function's type parameters stand for in one call.

use super::checker::Checker;
use super::node::{Key, Node};
use super::slots::{self, Slot};
use super::types::{Arguments, Callable, Outsider, Type};
use super::written::{dimensions, parameters_in};
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

impl Checker<'_> {
    /// What a call's arguments make of a function's type parameters. Those that they leave open are
    /// not known. With `before`, it stops short of that argument, whose own type depends on this.
    pub fn inferred(&self, callable: &Callable, call: &Node, before: Option<&Node>) -> Arguments {
        let slots = slots::of(callable);
        let slot_type = |slot: &Slot| self.slot_type(slot).with(&callable.arguments);

        // What a lambda returns depends on its parameters, which the other arguments settle.
        let mut pairs = slots::paired(&slots, call);
        pairs.sort_by_key(|(given, _)| given.form() == Form::Lambda);
        let earlier = pairs
            .iter()
            .take_while(|(given, _)| before.is_none_or(|before| given != before));

        let mut found = Vec::new();
        for (given, slot) in earlier {
            let wanted = slot_type(slot);
            if wanted.is_open() {
                self.infer(&wanted, &self.value(given), &callable.node, &mut found);
            }
        }

        // `pipe(map(row => …))` goes by what `pipe` expects of `map`'s result.
        let result = self.result(&callable.node).with(&callable.arguments);
        let open = self.open_parameters(callable, &slots);
        if before.is_some()
            && open
                .iter()
                .any(|name| found.iter().all(|(key, _)| *key != name.key()))
        {
            self.infer(&result, &self.expected(call), &callable.node, &mut found);
        }

        found.retain(|(key, _)| open.iter().any(|name| name.key() == *key));
        self.settled(&open, found)
    }

    /// The type parameters that a call of a function settles.
    fn open_parameters(&self, callable: &Callable, slots: &[Slot]) -> Vec<Node> {
        let node = &callable.node;
        let mut open = self.type_parameters(node);
        if node.scope().form().has_members() {
            open.extend(self.type_parameters(&node.scope()));
        }
        if self.habits.explicit_receiver && node.form() != Form::Lambda {
            // Python's are wherever they are mentioned.
            open.extend(
                slots
                    .iter()
                    .flat_map(|slot| parameters_in(&self.slot_type(slot))),
            );
        }
        open.retain(|name| callable.arguments.get(name.key()).is_none());
        open
    }

    /// Some arguments, and nothing known for the parameters that they leave open.
    pub fn settled(&self, parameters: &[Node], found: Vec<(Key, Type)>) -> Arguments {
        let open = parameters.iter().map(|name| (name.key(), Type::Unknown));
        Arguments::default().and(found).and(open)
    }

    /// The type of each argument that goes to a slot.
    pub fn slot_type(&self, slot: &Slot) -> Type {
        let written = slot
            .written
            .as_ref()
            .map_or(Type::Unknown, |written| self.written(written));
        let written = self.in_arrays(written, dimensions(&slot.node));

        // TypeScript's `...rows: Row[]` writes the type of them all.
        if slot.is_rest && slot.node.label() != "rest" {
            return self.protocol(&written, "each").unwrap_or_default();
        }
        written
    }

    /// Adds to `found` what the type parameters in `wanted` must be for it to be `actual`.
    pub fn infer(&self, wanted: &Type, actual: &Type, place: &Node, found: &mut Vec<(Key, Type)>) {
        if !wanted.is_open() || matches!(actual, Type::Unknown | Type::Never | Type::Null) {
            return;
        }
        let (plain, confidence) = actual.peeled();
        let mut each = |wanted: &Type, actual: &Type| {
            memo::step(|| self.infer(wanted, &actual.clone().resting_on(confidence), place, found));
        };

        match (wanted.peeled().0, plain) {
            (Type::Parameter(name), _) => self.infer_parameter(name, actual, place, found),
            (Type::Either(options), _) => {
                // `T | List[T]` goes by the option that says more.
                let mut options = options.to_vec();
                options.sort_by_key(|option| matches!(option, Type::Parameter(_)));
                options.iter().for_each(|option| each(option, plain));
            }
            (Type::All(parts), _) => parts.iter().for_each(|part| each(part, plain)),
            (_, Type::Outside(outsider)) if outsider.is_vague() => {
                parameters_in(wanted)
                    .into_iter()
                    .for_each(|name| each(&Type::Parameter(name), plain));
            }
            (Type::Tuple(wanted), Type::Tuple(actual))
            | (
                Type::Outside(Outsider {
                    arguments: wanted, ..
                }),
                Type::Outside(Outsider {
                    arguments: actual, ..
                }),
            ) => {
                wanted
                    .iter()
                    .zip(actual.iter())
                    .for_each(|(wanted, actual)| each(wanted, actual));
            }
            (Type::Class(wanted), Type::Class(actual)) => {
                each(&Type::Object(wanted.clone()), &Type::Object(actual.clone()))
            }
            (Type::Object(class), _)
                if let Some(same) = self.as_ancestor(plain, &class.node, place) =>
            {
                for (key, argument) in class.arguments.iter() {
                    each(argument, same.arguments.get(*key).unwrap_or(&Type::Unknown));
                }
            }
            (Type::Object(_), Type::Outside(outsider)) => {
                parameters_in(wanted)
                    .into_iter()
                    .for_each(|name| each(&Type::Parameter(name), &outsider.yield_of()));
            }
            (
                Type::Function(_) | Type::Object(_),
                Type::Function(_) | Type::Class(_) | Type::Object(_) | Type::Parameter(_),
            ) => {
                for (wanted, actual) in self.matching_parts(wanted, plain, place) {
                    each(&wanted, &actual);
                }
            }
            _ => {}
        }
    }

    fn infer_parameter(
        &self,
        name: &Node,
        actual: &Type,
        place: &Node,
        found: &mut Vec<(Key, Type)>,
    ) {
        if found.iter().any(|(key, _)| *key == name.key()) {
            return;
        }
        found.push((name.key(), actual.clone()));

        // `F: Fn(Row) -> Cell` settles `Cell` too.
        if name.form().is_word() {
            for bound in self.bounds(name, place.part(Part::Name).as_ref().unwrap_or(place)) {
                memo::step(|| self.infer(&bound, actual, place, found));
            }
        }
    }

    /// The results of two functions side by side, and then their written parameters.
    fn matching_parts(&self, wanted: &Type, actual: &Type, place: &Node) -> Vec<(Type, Type)> {
        let first = |of: &Type| self.callables(of, place).0.into_iter().next();
        let Some(wanted) = first(wanted) else {
            return Vec::new();
        };
        let result = self.result(&wanted.node).with(&wanted.arguments);

        if let Type::Class(class) = actual {
            return vec![(result, Type::Object(class.clone()))];
        }
        let Some(actual) = first(actual) else {
            return Vec::new();
        };

        let types = |callable: &Callable| -> Vec<Type> {
            slots::of(callable)
                .iter()
                .map(|slot| self.slot_type(slot).with(&callable.arguments))
                .collect()
        };
        let given = if result.is_open() {
            self.result(&actual.node).with(&actual.arguments)
        } else {
            Type::Unknown
        };
        std::iter::once((result, given))
            .chain(types(&wanted).into_iter().zip(types(&actual)))
            .collect()
    }
}
