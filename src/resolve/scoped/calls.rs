//! What a call gives: which function it runs, with which type arguments, and that one's result.

use super::checker::Checker;
use super::lookup::Sought;
use super::meaning::{Meaning, Want};
use super::node::{Key, Node};
use super::slots::{self, Slot};
use super::types::{Applied, Arguments, Callable, Outsider, Type};
use super::written::parameters_in;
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
            if self.habits.overloads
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
        let written = self.in_arrays(written, super::written::dimensions(&slot.node));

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

    /// What one of the language's protocols makes of a value, as a loop makes an element of a list.
    pub fn protocol(&self, of: &Type, name: &str) -> Option<Type> {
        let chains = self.habits.protocols.get(name)?;
        let apply = |of: &Type| match of {
            Type::Outside(outsider) if !outsider.arguments.is_empty() => {
                (name != "forward").then(|| outsider.yield_of())
            }
            Type::Tuple(items) if name == "each" || name == "index" => {
                Some(Type::either(items.iter().cloned()))
            }
            _ => chains
                .iter()
                .find_map(|chain| {
                    chain
                        .split_whitespace()
                        .try_fold(of.clone(), |object, method| {
                            self.method_result(&object, method)
                        })
                })
                .or_else(|| (name == "index").then(|| self.by_index_signature(of))?),
        };

        let applies = of
            .options()
            .iter()
            .any(|option| apply(option.peeled().0).is_some());
        applies.then(|| of.map(|option| apply(option).unwrap_or_default()))
    }

    /// What a method returns, whatever it is given.
    fn method_result(&self, of: &Type, name: &str) -> Option<Type> {
        let place = match of.peeled().0 {
            Type::Object(Applied { node, .. }) | Type::Parameter(node) => node,
            Type::Outside(outsider) if outsider.is_vague() => return Some(of.clone()),
            Type::All(types) | Type::Either(types) => {
                return types.iter().find_map(|one| self.method_result(one, name));
            }
            _ => return None,
        };

        let found = memo::step_once((place.key(), name), || {
            self.member_of(
                of,
                Sought {
                    name,
                    want: Want::Method,
                    place,
                },
            )
        });
        let (callables, confidence) = self.callables(&self.type_of(&found), place);
        let method = callables.first().filter(|_| found.is_found())?;
        Some(
            self.result(&method.node)
                .with(&method.arguments)
                .resting_on(confidence),
        )
    }

    /// TypeScript's `{ [name: string]: Row }`.
    fn by_index_signature(&self, of: &Type) -> Option<Type> {
        let Type::Object(class) = of else {
            return None;
        };
        self.lineage(class)
            .iter()
            .filter_map(|ancestor| ancestor.class())
            .find_map(|class| {
                let signature = class
                    .node
                    .unnamed(Form::Signature)
                    .find(|one| one.label() == "index")?;
                Some(
                    self.written_part(&signature, Part::Type)
                        .with(&class.arguments),
                )
            })
    }
}
