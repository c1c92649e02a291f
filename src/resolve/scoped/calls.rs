//! What a call gives: which function it runs, with which type arguments, and that one's result.

use super::checker::Checker;
use super::lookup::Sought;
use super::meaning::{Meaning, Want};
use super::node::{Key, Node};
use super::types::{Applied, Arguments, Callable, Outsider, Type};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

/// So many of a function's `return`s are looked at for its result.
const MOST_RETURNS: usize = 24;

impl Checker<'_> {
    /// The type of what a call or a `new` calls.
    pub fn callee(&self, call: &Node) -> Type {
        let callee = match call.part(Part::Type) {
            Some(class)
                if self.habits.fixed_types && !matches!(class.form(), Form::Own | Form::Super) =>
            {
                self.written(&class).class()
            }
            Some(class) if self.habits.fixed_types => self.value(&class).class(),
            Some(class) => self.value(&class),
            None if call
                .part(Part::Callee)
                .is_some_and(|callee| callee.form() == Form::Super) =>
            {
                self.value_of_part(call, Part::Callee).class()
            }
            None => self.value_of_part(call, Part::Callee),
        };

        let given: Vec<Type> = call
            .parts(Part::Generic)
            .map(|written| self.written(&written))
            .collect();
        if given.is_empty() {
            return callee;
        }
        callee.map(|generic| self.with_type_arguments(generic, &given))
    }

    pub fn called(&self, call: &Node) -> Type {
        if let Some(body) = call.part(Part::Body) {
            return self.own_object(&body);
        }
        // Go's `make([]Row, 0)`
        if call.form() == Form::Call && call.has(Part::Type) {
            return self.written_part(call, Part::Type);
        }

        self.callee(call).map(|callee| match callee {
            Type::Class(class) => self.constructed(class, call),
            Type::Outside(outsider) => self.called_outside(outsider, call),
            // The accessor of a record's component is the component.
            _ if self.is_accessor(call) => callee.clone(),
            _ => {
                let (callables, confidence) = self.callables(callee, call);
                let (chosen, sureness) = self.fitting(callables, call);
                let results = chosen
                    .iter()
                    .map(|callable| self.result_of_call(callable, call));
                match Type::either(results) {
                    Type::Never if chosen.is_empty() => Type::Unknown,
                    result => result.resting_on(confidence.and(sureness)),
                }
            }
        })
    }

    fn is_accessor(&self, call: &Node) -> bool {
        let name = call
            .part(Part::Callee)
            .filter(|callee| self.habits.overloads && callee.form().is_word());
        name.is_some_and(|name| {
            self.meaning(&name)
                .first_binder()
                .is_some_and(|binder| binder.kind() == Kind::Member)
        })
    }

    fn constructed(&self, class: &Applied, call: &Node) -> Type {
        let is_open = class
            .arguments
            .iter()
            .any(|(_, argument)| !argument.is_known());
        let constructor = is_open
            .then(|| {
                self.fitting(self.constructors(class), call)
                    .0
                    .into_iter()
                    .next()
            })
            .flatten();
        let Some(constructor) = constructor else {
            return Type::Object(class.clone());
        };

        let inferred = self.inferred(&constructor, call, None);
        let settle = |(key, given): &(Key, Type)| {
            (
                *key,
                given
                    .clone()
                    .or_else(|| inferred.get(*key).cloned().unwrap_or_default()),
            )
        };
        Type::Object(Applied {
            node: class.node.clone(),
            arguments: class.arguments.iter().map(settle).collect(),
        })
    }

    fn called_outside(&self, callee: &Outsider, call: &Node) -> Type {
        let is_class = call.form() == Form::New
            || !self.habits.fixed_types && callee.last_name().starts_with(char::is_uppercase);
        if is_class {
            return Type::Outside(callee.clone());
        }
        if !callee.arguments.is_empty() {
            return callee.yield_of();
        }

        // A library that is given nothing of the checkout's cannot give anything of it back.
        let is_foreign = |given: Node| self.is_foreign(&self.value(&given));
        if self.habits.closed_libraries && call.parts(Part::Given).all(is_foreign) {
            Type::Outside(Outsider::default())
        } else {
            Type::Unknown
        }
    }

    /// Whether a type is from outside, with all that it holds.
    pub fn is_foreign(&self, of: &Type) -> bool {
        match of {
            Type::Outside(outsider) => outsider.arguments.iter().all(|one| self.is_foreign(one)),
            Type::Object(class) => {
                class.node.is_in_sketch()
                    && class.arguments.iter().all(|(_, one)| self.is_foreign(one))
            }
            other => *other == Type::Null,
        }
    }

    /// The functions that calling a value of some type can run.
    pub fn callables(&self, of: &Type, place: &Node) -> (Vec<Callable>, Confidence) {
        let of_all = |types: &[Type]| {
            let each: Vec<_> = types
                .iter()
                .map(|one| memo::step(|| Some(self.callables(one, place))))
                .collect();
            let confidence = each
                .iter()
                .flatten()
                .map(|(_, confidence)| *confidence)
                .max();
            (
                each.into_iter()
                    .flatten()
                    .flat_map(|(found, _)| found)
                    .collect(),
                confidence.unwrap_or(Confidence::Proved),
            )
        };

        match of {
            Type::Function(overloads) => (overloads.to_vec(), Confidence::Proved),
            Type::Class(class) => (self.constructors(class), Confidence::Proved),
            Type::Doubted(inner, doubt) => {
                let (found, confidence) = self.callables(inner, place);
                (found, confidence.doubting(*doubt))
            }
            Type::Either(types) | Type::All(types) => of_all(types),
            Type::Keyed(..) => of_all(&[self.looked_up(of.clone())]),
            Type::Parameter(name) => of_all(&self.bounds(name, place)),
            Type::Object(class) => of_all(&self.as_function(of, class, place)),
            _ => (Vec::new(), Confidence::Proved),
        }
    }

    /// What runs when an object is called, or what a lambda must be to stand for one.
    fn as_function(&self, of: &Type, class: &Applied, place: &Node) -> Vec<Type> {
        let bound = |node: Node, arguments: &Arguments| {
            Type::Function(
                [Callable {
                    node,
                    arguments: arguments.clone(),
                    is_bound: true,
                }]
                .into(),
            )
        };
        let wanted_label = if place.form() == Form::New && !self.habits.fixed_types {
            "new"
        } else {
            ""
        };

        let mut found = Vec::new();
        for ancestor in self.lineage(class) {
            let Some(Applied { node, arguments }) = ancestor.class() else {
                // Go's `type Visit func(Node)`
                found.extend(matches!(ancestor.of, Type::Function(_)).then_some(ancestor.of));
                continue;
            };

            let signatures = node
                .unnamed(Form::Signature)
                .filter(|signature| signature.label() == wanted_label);
            found.extend(signatures.map(|signature| bound(signature, arguments)));

            // Java's lambda is the one method that its interface leaves open.
            if self.habits.functional_interfaces
                && found.is_empty()
                && node.form() == Form::Declares(Kind::Interface)
            {
                let open = node
                    .binders()
                    .into_iter()
                    .find(|binder| binder.kind() == Kind::Prototype);
                found.extend(
                    open.and_then(|binder| binder.declaration())
                        .map(|method| bound(method, arguments)),
                );
            }
        }

        let method = self
            .habits
            .protocols
            .get("call")
            .and_then(|chains| chains.first());
        found.extend(method.map(|name| {
            self.type_of(&self.member_of(
                of,
                Sought {
                    name,
                    want: Want::Method,
                    place,
                },
            ))
        }));
        found.extend(self.protocol(of, "forward").filter(|target| target != of));
        found
    }

    pub fn constructors(&self, class: &Applied) -> Vec<Callable> {
        let known: Arguments = class
            .arguments
            .iter()
            .filter(|(_, one)| one.is_known())
            .cloned()
            .collect();
        let callable = |node: Node| Callable {
            node,
            arguments: known.clone(),
            is_bound: true,
        };

        if self.habits.constructor.is_empty() {
            let declared = class
                .node
                .binders()
                .into_iter()
                .filter_map(|binder| binder.declaration());
            let own = declared.filter(|node| node.label() == "constructor");
            // Rust's `Pair(1, 2)`
            return own
                .chain(class.node.has(Part::Item).then(|| class.node.clone()))
                .map(callable)
                .collect();
        }

        let found = self.constructor_of(class);
        let (mut callables, _) = self.callables(&self.type_of(&found).with(&known), &class.node);

        // What the class leaves open is for the call to settle.
        for callable in &mut callables {
            let is_settled = |(key, one): &&(Key, Type)| !matches!(one, Type::Parameter(name) if name.key() == *key);
            callable.arguments = callable
                .arguments
                .iter()
                .filter(is_settled)
                .cloned()
                .collect();
        }
        callables
    }

    /// The method that makes a class's objects, be it its own or a base's.
    pub fn constructor_of(&self, class: &Applied) -> Meaning {
        let sought = Sought {
            name: &self.habits.constructor,
            want: Want::Value,
            place: &class.node,
        };
        self.inherited(&class.node, sought).unwrap_or_default()
    }

    fn result_of_call(&self, callable: &Callable, call: &Node) -> Type {
        let result = self.with_elements(self.result(&callable.node).with(&callable.arguments));
        if !result.is_open() {
            return result;
        }
        result.with(&self.inferred(callable, call, None))
    }

    /// Works out the sketch's `Iterator<Item = __Element<T>>`, now that `T` is known.
    fn with_elements(&self, result: Type) -> Type {
        let Type::Object(class) = &result else {
            return result;
        };
        let element = |argument: &Type| match argument {
            Type::Object(inner)
                if inner.node.is_in_sketch()
                    && inner.node.part(Part::Name)?.text() == "__Element" =>
            {
                Some(
                    self.protocol(&inner.arguments.iter().next()?.1, "each")
                        .unwrap_or_default(),
                )
            }
            _ => None,
        };

        let each = |(key, argument): &(Key, Type)| {
            (*key, element(argument).unwrap_or_else(|| argument.clone()))
        };
        Type::Object(Applied {
            arguments: class.arguments.iter().map(each).collect(),
            node: class.node.clone(),
        })
    }

    /// What a function returns, in terms of its own type parameters.
    pub fn result(&self, function: &Node) -> Type {
        self.memos().results.get(&function.key(), || {
            if function.form() == Form::Declares(Kind::Enumerator) {
                return self.own_object(&function.scope());
            }

            // Go's `(low, high int)` is two results.
            let each = |written: Node| {
                let names = written.parts(Part::Pattern).count().max(1);
                vec![self.written(&written); names]
            };
            let mut results: Vec<Type> = function.parts(Part::Type).flat_map(each).collect();
            match results.len() {
                0 if self.habits.fixed_types && function.form() != Form::Lambda => Type::Unknown,
                0 => self.returned(&function.opened()),
                1 => results.remove(0),
                _ => Type::Tuple(results.into()),
            }
        })
    }

    /// The type of what a function's body returns.
    fn returned(&self, function: &Node) -> Type {
        let Some(body) = function.part(Part::Body) else {
            return Type::Unknown;
        };
        if body.form() != Form::Plain {
            return self.value(&body);
        }

        let is_own = |node: &Node| {
            node.scopes()
                .find(|scope| scope.form().is_function())
                .is_some_and(|own| own.is(function))
        };
        let exits: Vec<Node> = body
            .descendants()
            .filter(|node| node.form() == Form::Return && is_own(node))
            .collect();
        let (yields, returns): (Vec<Node>, Vec<Node>) =
            exits.into_iter().partition(|exit| exit.label() == "yield");
        let type_of = |exits: &[Node]| match self
            .one_of(exits.iter().filter_map(|exit| exit.part(Part::Value)))
        {
            Type::Never => Type::Unknown,
            found => found,
        };

        if returns.len() + yields.len() > MOST_RETURNS {
            Type::Unknown
        } else if yields.is_empty() {
            type_of(&returns)
        } else {
            self.builtin(
                "Generator",
                vec![type_of(&yields).doubting(Doubt::GuessedType)],
            )
        }
    }
}
