//! The type of a variable, a parameter or a field: as it is written, or as what it is given.

use std::sync::Arc;

use super::checker::Checker;
use super::node::{Binder, Node};
use super::reaching::reaching;
use super::types::Type;
use super::written::dimensions;
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::memo;

/// A variable that is assigned more often than this has no type worth working out.
const MOST_ASSIGNMENTS: usize = 24;
/// Of more than this, it is not worked out which can reach a place.
const MOST_TRACED: usize = 200;

impl Checker<'_> {
    /// The type that a variable has anywhere.
    pub fn bound_type(&self, binder: &Binder) -> Type {
        self.memos().bound.get(&binder.word.key(), || {
            let targets = self.targets_of(binder);
            match self.annotated(&targets) {
                Some(declared) => declared,
                None => {
                    let is_whole = !self.is_set_elsewhere(binder);
                    self.any_given(&targets)
                        .resting_on(Confidence::proved_if(is_whole, Doubt::GuessedType))
                }
            }
        })
    }

    /// The type that a variable has at one of its uses.
    pub fn variable_at(&self, binder: &Binder, place: &Node) -> Type {
        if self.habits.fixed_types {
            return self
                .in_type_switch(binder, place)
                .unwrap_or_else(|| self.bound_type(binder));
        }

        let targets = self.targets_of(binder);
        let is_traced =
            (2..=MOST_TRACED).contains(&targets.len()) && !self.is_set_elsewhere(binder);
        let Some(reaching) = is_traced.then(|| reaching(&targets, place)).flatten() else {
            return self.bound_type(binder);
        };

        // A value narrows a declared union, and nothing else that is declared.
        match self.annotated(&targets) {
            Some(declared) if !matches!(declared, Type::Either(_)) => declared,
            Some(declared) => {
                let given = self.any_given(reaching);
                if given.options().iter().all(Type::is_known) && given != Type::Null {
                    given
                } else {
                    declared
                }
            }
            None => self.any_given(reaching),
        }
    }

    fn is_set_elsewhere(&self, binder: &Binder) -> bool {
        let find = || self.dialect.is_set_elsewhere(binder);
        self.memos().set_elsewhere.read(&binder.word.key(), find)
    }

    /// The words that give a variable a value, in the order of the text.
    fn targets_of(&self, binder: &Binder) -> Arc<[Node]> {
        let find = || self.find_targets(binder).into();
        self.memos().targets.read(&binder.word.key(), find)
    }

    fn find_targets(&self, binder: &Binder) -> Vec<Node> {
        let name = binder.word.name();
        if self.habits.fixed_types || binder.word.label() == "shorthand" {
            return vec![binder.word.clone()];
        }

        let scope = binder.scope();
        let namesakes = scope
            .binders_of(name)
            .into_iter()
            .filter(|other| other.kind().is_object() || other.word == binder.word);
        let mut targets: Vec<Node> = namesakes.map(|other| other.word).collect();

        // JavaScript's assignments bind nothing, and are looked for.
        let is_constant = || {
            let mut around = binder.word.ancestors().take_while(|node| !node.is(&scope));
            around.any(|node| node.text().starts_with("const "))
        };
        if self.habits.separate_assignments && binder.way == Way::Variable && !is_constant() {
            let assigns = |word: &Node| {
                word.form() == Form::Word
                    && word.name() == name
                    && word.whole_pattern().is_some_and(|pattern| {
                        pattern.owner().form() == Form::Assign && pattern.owner().has(Part::Value)
                    })
                    && word
                        .scopes()
                        .find(|inner| !inner.binders_of(name).is_empty())
                        .is_some_and(|inner| inner.is(&scope))
            };
            targets.extend(scope.descendants().filter(assigns));
            targets.sort_by_key(|word| word.span().start);
        }
        targets
    }

    /// The type that is written for one of some targets.
    fn annotated(&self, targets: &[Node]) -> Option<Type> {
        let has_type = |word: &&Node| {
            let site = word.whole().owner();
            site.has(Part::Type) && site.form() != Form::Shape
        };
        targets
            .iter()
            .find(has_type)
            .map(|word| self.given_to(word))
    }

    fn any_given(&self, targets: &[Node]) -> Type {
        if targets.len() > MOST_ASSIGNMENTS {
            return Type::Unknown;
        }

        // `let shape;` gives it none.
        let gives = |word: &&Node| {
            targets.len() == 1 || word.owner().form() != Form::Let || word.owner().has(Part::Value)
        };
        match Type::either(targets.iter().filter(gives).map(|word| self.given_to(word))) {
            Type::Never => Type::Unknown,
            given => given,
        }
    }

    fn given_to(&self, word: &Node) -> Type {
        if word.label() == "shorthand" {
            return self.value(word);
        }
        let site = word.owner();
        if word.role() == Part::Name && matches!(site.form(), Form::Declares(_))
            || site.form() == Form::Declares(Kind::Member)
        {
            return self.declared(&site, word.position());
        }

        // A written type needs no body to be read.
        let pattern = word.whole();
        let is_written = pattern
            .whole_pattern()
            .is_some_and(|whole| whole.owner().has(Part::Type));
        memo::step_once((word.key(), Part::Pattern), || {
            self.matched(&if is_written {
                pattern.clone()
            } else {
                pattern.opened()
            })
        })
    }

    fn declared(&self, declaration: &Node, position: usize) -> Type {
        if declaration.has(Part::Type) {
            let written = self.written_part(declaration, Part::Type);
            return self.in_arrays(written, dimensions(declaration));
        }
        if declaration.has(Part::Value) {
            return self.value_at(&declaration.opened(), position);
        }

        // Go's constant with neither repeats the one before it.
        let mut earlier = declaration
            .earlier_siblings()
            .filter(|_| declaration.form() == Form::Declares(Kind::Constant));
        let model = earlier.find(|other| other.has(Part::Value));
        model.map_or(Type::Unknown, |model| self.declared(&model, position))
    }

    /// What the pattern at a position gets from the values of a declaration.
    pub fn value_at(&self, site: &Node, position: usize) -> Type {
        if !self.habits.lists_values {
            return self.value_of_part(site, Part::Value);
        }

        let values: Vec<Node> = site.parts(Part::Value).collect();
        match &values[..] {
            [only] => self.listed(&self.value(only), position),
            _ => values
                .get(position)
                .map_or(Type::Unknown, |value| self.value(value)),
        }
    }

    /// One of the values of Go's `a, b := f()`, or of `value, ok := table[key]`.
    pub fn listed(&self, values: &Type, position: usize) -> Type {
        values.map(|values| match values {
            Type::Tuple(_) => self.nth(values, position),
            Type::Outside(outsider) if outsider.name.is_empty() => values.clone(),
            only if position == 0 => only.clone(),
            _ => Type::Unknown,
        })
    }

    pub fn parameter_type(&self, parameter: &Node) -> Type {
        if let Some(written) = parameter
            .part(Part::Type)
            .filter(|written| written.text() != "_" && written.text() != "var")
        {
            let written = self.in_arrays(self.written(&written), dimensions(parameter));
            return match parameter.label() {
                "rest" => self.dialect.rest_type(self, parameter, written),
                _ => written,
            };
        }

        let function = parameter.scope();
        if let Some(receiver) = self.implicit_receiver(&function, parameter) {
            return receiver;
        }
        self.expected_parameter(&function, parameter.position())
            .or_else(|| {
                // TypeScript takes the type of a default. In Python, the caller may pass any other.
                let default = self.value_of_part(&parameter.opened(), Part::Value);
                if self.habits.typed_defaults && default != Type::Null {
                    default
                } else {
                    default.doubting(Doubt::GuessedType)
                }
            })
    }

    /// Python's `self` and `cls`.
    fn implicit_receiver(&self, function: &Node, parameter: &Node) -> Option<Type> {
        let class = function.scope();
        let is_receiver = self.habits.explicit_receiver
            && class.form().has_members()
            && parameter.position() == 0
            && parameter.form() != Form::Rest
            && !function.is_marked("staticmethod");
        if !is_receiver {
            return None;
        }

        let name = function.part(Part::Name)?;
        let takes_class = function.is_marked("classmethod")
            || matches!(name.text(), "__new__" | "__init_subclass__");
        let own = self.own_object(&class);
        Some(if takes_class { own.class() } else { own })
    }

    /// In a case of Go's `switch shape := value.(type)` that names one type, `shape` has that one.
    fn in_type_switch(&self, binder: &Binder, place: &Node) -> Option<Type> {
        let switch = binder.word.owner_as(Part::Pattern, Form::Match)?;
        let case = switch.parts(Part::Item).find(|case| case.holds(place))?;
        let types: Vec<Node> = case.parts(Part::Type).collect();

        match &types[..] {
            [only] if only.text() != "nil" => Some(self.written(only)),
            _ => None,
        }
    }
}
