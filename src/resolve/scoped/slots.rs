//! A function's parameters, and which of a call's arguments goes to each. It looks at no type.

use super::node::Node;
use super::types::Callable;
use crate::lang::grammar::{Form, Part};

/// One parameter.
#[derive(Clone)]
pub struct Slot {
    pub node: Node,
    pub name: Option<Node>,
    pub written: Option<Node>,
    pub is_optional: bool,
    /// It takes all the arguments that are left.
    pub is_rest: bool,
    /// It takes all the named ones that are left.
    pub is_for_keywords: bool,
}

/// The slots that a call must fill.
pub fn of(callable: &Callable) -> Vec<Slot> {
    let function = &callable.node;
    let mut slots = written_by(function);

    let is_method = function.scope().form().has_members() && function.form() != Form::Signature;
    if function.habits().explicit_receiver && is_method && !slots.is_empty() {
        let is_passed = function.is_marked("classmethod")
            || callable.is_bound && !function.is_marked("staticmethod");
        slots.drain(..usize::from(is_passed && !slots[0].is_rest));
    }

    // Rust's `Shape::area(circle)` passes its receiver.
    let receiver = function
        .part(Part::Receiver)
        .filter(|_| function.habits().fixed_types && !callable.is_bound);
    slots.splice(..0, receiver.map(|receiver| slot(&receiver, None)));
    slots
}

pub fn written_by(function: &Node) -> Vec<Slot> {
    let mut slots = Vec::new();

    // Rust's `struct Pair(u8, u8)` and `Fn(u8)` have only types.
    let is_only_type = |node: &Node| {
        node.role() == Part::Item
            || function.form() == Form::Signature && node.form() != Form::Parameter
    };
    for parameter in function
        .parts(Part::Takes)
        .chain(function.parts(Part::Item))
    {
        if is_only_type(&parameter) {
            slots.push(Slot {
                name: None,
                written: Some(parameter.clone()),
                ..slot(&parameter, None)
            });
            continue;
        }

        // Go's `low, high int` is two.
        let patterns: Vec<Node> = parameter.parts(Part::Pattern).collect();
        if patterns.len() > 1 && parameter.form() == Form::Parameter {
            slots.extend(
                patterns
                    .into_iter()
                    .map(|pattern| slot(&parameter, Some(pattern))),
            );
        } else {
            slots.push(slot(&parameter, patterns.into_iter().next()));
        }
    }
    slots
}

fn slot(parameter: &Node, pattern: Option<Node>) -> Slot {
    let pattern = pattern.unwrap_or_else(|| parameter.clone());
    let rest = [parameter, &pattern]
        .into_iter()
        .find(|node| node.form() == Form::Rest);
    let is_for_keywords = rest.is_some_and(|rest| rest.label() == "keywords");

    Slot {
        node: parameter.clone(),
        written: parameter.part(Part::Type),
        is_optional: parameter.has(Part::Value) || parameter.is_marked("?"),
        is_rest: !is_for_keywords && (rest.is_some() || parameter.label() == "rest"),
        is_for_keywords,
        name: Some(pattern.clone()).filter(|name| name.form().is_word()),
    }
}

/// Each argument of a call with its slot. That of `size=1` is the `1`.
pub fn paired(slots: &[Slot], call: &Node) -> Vec<(Node, Slot)> {
    let mut pairs = Vec::new();
    let mut next = 0;

    for given in call.parts(Part::Given) {
        match given.form() {
            // What follows a spread has no known position.
            Form::Rest => next = slots.len(),
            Form::Entry => {
                let slot = given
                    .part(Part::Key)
                    .and_then(|key| named(slots, key.name()));
                pairs.extend(given.part(Part::Value).zip(slot.cloned()));
            }
            _ => {
                let slot = slots.get(next).filter(|slot| !slot.is_for_keywords);
                next += usize::from(slot.is_some_and(|slot| !slot.is_rest));
                pairs.extend(slot.map(|slot| (given, slot.clone())));
            }
        }
    }
    pairs
}

pub fn named<'s>(slots: &'s [Slot], name: &str) -> Option<&'s Slot> {
    slots
        .iter()
        .find(|slot| slot.name.as_ref().is_some_and(|own| own.name() == name))
}

/// Whether so many arguments can fill some slots.
pub fn take(slots: &[Slot], count: usize) -> bool {
    let is_open = |slot: &Slot| slot.is_rest || slot.is_for_keywords;
    let needed = slots
        .iter()
        .filter(|slot| !slot.is_optional && !is_open(slot));
    needed.count() <= count && (count <= slots.len() || slots.iter().any(is_open))
}

pub fn fit_count(slots: &[Slot], call: &Node) -> bool {
    call.parts(Part::Given)
        .any(|given| given.form() == Form::Rest)
        || take(slots, call.parts(Part::Given).count())
}
