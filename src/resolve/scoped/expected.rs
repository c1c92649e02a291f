//! The type that a place expects of the expression in it. That is how a callback's parameters, and
//! a literal with no type of its own, get theirs.

use super::checker::Checker;
use super::lookup::is_signature;
use super::meaning::{Meaning, Want};
use super::node::Node;
use super::slots;
use super::types::{Outsider, Type};
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

impl Checker<'_> {
    pub fn expected(&self, node: &Node) -> Type {
        if node.form() == Form::Same {
            return memo::step(|| self.work_out_expected(node));
        }
        self.memos()
            .expected
            .get(&node.key(), || self.looked_up(self.work_out_expected(node)))
    }

    fn work_out_expected(&self, node: &Node) -> Type {
        let owner = node.owner();

        // A method of `{ next(row) { … } }` is its own value.
        if node.form() == Form::Declares(Kind::Function) && node.scope().form() == Form::Bundle {
            return self.expected_of_member(node);
        }

        match (node.role(), owner.form()) {
            (Part::Given, _) => self.expected_by_call(&owner, node),
            (Part::Value, Form::Entry) => self.expected_in_entry(&owner, node),
            (Part::Key, Form::Entry) => self.nth(
                &self
                    .protocol(&self.value(&owner.owner()), "each")
                    .unwrap_or_default(),
                0,
            ),
            (Part::Value, Form::Declares(_)) if owner.scope().form() == Form::Bundle => {
                self.expected_of_member(&owner)
            }
            (Part::Value, Form::Declares(_)) if owner.has(Part::Object) => {
                let member = owner.part(Part::Name).map(|name| {
                    self.member(
                        &self.value_of_part(&owner, Part::Object),
                        &name,
                        Want::Value,
                    )
                });
                self.type_of(&member.unwrap_or_default())
            }
            (Part::Value, _) if owner.has(Part::Type) => self.written_part(&owner, Part::Type),
            (Part::Value, Form::Default)
                if owner
                    .owner()
                    .part(Part::Type)
                    .is_none_or(|written| written.text() != "var") =>
            {
                self.matched(&owner)
            }
            (Part::Value, Form::Assign) => {
                let target = owner.parts(Part::Pattern).nth(node.position());
                target.map_or(Type::Unknown, |target| self.declared_type_of(&target))
            }
            (Part::Value, Form::Return) => {
                let function = node.scopes().find(|scope| scope.form().is_function());
                function.map_or(Type::Unknown, |function| {
                    self.expected_result(&function, node.position())
                })
            }
            // Rust's `Box { size, ..other }`
            (Part::Value, Form::Rest) if owner.owner().form() == Form::Construct => {
                self.constructed_type(&owner.owner())
            }
            (Part::Body, _) => self.expected_result(&owner, 0),
            (Part::Value, Form::Same)
            | (Part::Then | Part::Else, Form::If)
            | (Part::Item, Form::Or | Form::And) => self.expected(&owner),
            (Part::Item, Form::Construct) => self
                .protocol(&self.value(&owner), "index")
                .unwrap_or_default(),
            (Part::Item, Form::Literal) => self
                .protocol(&self.expected(&owner), "each")
                .unwrap_or_default(),
            (Part::Item, Form::Tuple) => self.nth(&self.expected(&owner), node.position()),
            _ => Type::Unknown,
        }
    }

    /// The type of what is assigned to, unless that comes from what is assigned.
    fn declared_type_of(&self, target: &Node) -> Type {
        let meaning = target
            .last_word()
            .filter(|_| target.form() != Form::Index)
            .map(|word| self.meaning(&word));
        meaning.map_or_else(|| self.value(target), |meaning| self.type_of(&meaning))
    }

    fn expected_of_member(&self, member: &Node) -> Type {
        let holder = self.expected(&member.scope());
        let Some(name) = member.part(Part::Name) else {
            return Type::Unknown;
        };

        match self.member(&holder, &name, Want::Value) {
            found if found.items().iter().any(|item| !item.is_in_sketch()) => self.type_of(&found),
            _ => self.protocol(&holder, "index").unwrap_or_default(),
        }
    }

    fn expected_in_entry(&self, entry: &Node, value: &Node) -> Type {
        let holder = entry.owner();
        let of_key = || {
            entry
                .part(Part::Key)
                .map_or(Type::Unknown, |key| self.type_of(&self.meaning(&key)))
        };

        match holder.form() {
            Form::Construct => self
                .protocol(&self.value(&holder), "index")
                .unwrap_or_else(of_key),
            Form::Call if holder.label() == "element" => of_key(),
            Form::Call | Form::New => self.expected_by_call(&holder, value),
            _ => Type::Unknown,
        }
    }

    fn expected_result(&self, function: &Node, position: usize) -> Type {
        if function.has(Part::Type) {
            let result = self.result(function);
            return match &result {
                Type::Tuple(results) if self.habits.lists_values => {
                    results.get(position).cloned().unwrap_or_default()
                }
                _ if function.is_marked("async") => {
                    self.protocol(&result, "await").unwrap_or(result)
                }
                _ => result,
            };
        }

        let (callables, confidence) = self.callables(&self.expected(function), function);
        let results = callables
            .iter()
            .take(1)
            .map(|wanted| self.result(&wanted.node).with(&wanted.arguments));
        Type::all(results).resting_on(confidence)
    }

    fn expected_by_call(&self, call: &Node, given: &Node) -> Type {
        let callee = self.callee(call);
        if let Type::Outside(outsider) = callee.peeled().0 {
            return outsider.yield_of();
        }

        let (callables, confidence) = self.callables(&callee, call);
        let (chosen, sureness) = self.fitting(callables, call);
        let wanted = chosen.iter().filter_map(|callable| {
            let pairs = slots::paired(&slots::of(callable), call);
            let (_, slot) = pairs.iter().find(|(own, _)| own == given)?;

            let wanted = self.slot_type(slot).with(&callable.arguments);
            if !wanted.is_open() {
                return Some(wanted);
            }
            let inferred = self.inferred(callable, call, Some(given));

            // A lambda that is given as an `F` must be what bounds that.
            Some(match &wanted {
                Type::Parameter(name) if inferred.get(name.key()) == Some(&Type::Unknown) => {
                    let place = callable
                        .node
                        .part(Part::Name)
                        .unwrap_or_else(|| name.clone());
                    Type::all(self.bounds(name, &place))
                        .with(&callable.arguments)
                        .with(&inferred)
                }
                _ => wanted.with(&inferred),
            })
        });

        match Type::either(wanted) {
            Type::Never => Type::Unknown,
            wanted => wanted.resting_on(confidence.and(sureness)),
        }
    }

    /// The type that the place of a function gives its parameter at a position.
    pub fn expected_parameter(&self, function: &Node, position: usize) -> Type {
        let expected = self.expected(function);
        if let Type::Outside(outsider) = expected.peeled().0 {
            return outsider.yield_of();
        }

        let (callables, confidence) = self.callables(&expected, function);
        let types = callables.iter().filter_map(|wanted| {
            let slots = slots::of(wanted);
            let slot = slots
                .get(position)
                .or(slots.last().filter(|last| last.is_rest))?;
            Some(self.slot_type(slot).with(&wanted.arguments))
        });

        match Type::either(types) {
            Type::Never => Type::Unknown,
            found => found.resting_on(confidence),
        }
    }

    /// What the `size` of `resize(size=1)` names: a parameter, or a field of a class that has no
    /// constructor of its own.
    pub fn parameter_named(&self, call: &Node, key: &Node) -> Meaning {
        let callee = self.callee(call);
        let (callables, confidence) = self.callables(&callee, call);

        // The attributes of `<Row size={1}>` are the members of its one parameter.
        if call.label() == "element" {
            let first = callables
                .first()
                .and_then(|own| Some(self.slot_type(slots::of(own).first()?).with(&own.arguments)));
            return self
                .member(&first.unwrap_or_default(), key, Want::Value)
                .resting_on(confidence);
        }

        // The function that has the body, and not its signatures, has the parameter that it uses.
        let with_body = |node: &Node| {
            let name = node.part(Part::Name)?;
            let found = self.choose(node.scope().binders_of(name.name()), Want::Any)?;
            found
                .first_binder()?
                .declaration()
                .filter(|_| is_signature(node))
        };
        let parameters = callables.iter().filter_map(|callable| {
            let function = with_body(&callable.node).unwrap_or_else(|| callable.node.clone());
            slots::named(&slots::written_by(&function), key.name())?
                .name
                .as_ref()?
                .binder()
        });
        if let Some(found) = Meaning::among(parameters.map(Into::into).collect(), Doubt::Union) {
            return found.resting_on(confidence);
        }

        match callee.peeled() {
            (Type::Class(_), _) if callables.iter().all(|own| own.node.is_in_sketch()) => {
                self.member(&callee.instance(), key, Want::Value)
            }
            (Type::Outside(_), confidence) => {
                Meaning::Outside(Outsider::default()).resting_on(confidence)
            }
            _ if !callables.is_empty() && callables.iter().all(|own| own.node.is_in_sketch()) => {
                Meaning::Outside(Outsider::default())
            }
            _ => Meaning::Unknown,
        }
    }
}
