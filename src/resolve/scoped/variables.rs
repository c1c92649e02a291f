//! The type of a variable, a parameter or a field: as it is written, or as what it is given.

use super::checker::Checker;
use super::meaning::Want;
use super::node::{Binder, Node};
use super::types::{Applied, Type};
use super::written::dimensions;
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::memo;

/// A variable that is assigned more often than this has no type worth working out.
const MOST_ASSIGNMENTS: usize = 24;

impl Checker<'_> {
    /// The type that a variable has anywhere.
    pub fn bound_type(&self, binder: &Binder) -> Type {
        self.memos().bound.get(&binder.word.key(), || {
            let targets = self.targets_of(binder);
            match self.annotated(&targets) {
                Some(declared) => declared,
                None => self.any_given(&targets),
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
        let Some(reaching) = reaching(&targets, place).filter(|_| targets.len() > 1) else {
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

    /// The words that give a variable a value, in the order of the text.
    fn targets_of(&self, binder: &Binder) -> Vec<Node> {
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
            binder
                .word
                .ancestors()
                .take(4)
                .any(|node| node.text().starts_with("const "))
        };
        if self.habits.type_names_apart && binder.way == Way::Variable && !is_constant() {
            let assigns = |word: &Node| {
                word.form() == Form::Word
                    && word
                        .owner_as(Part::Pattern, Form::Assign)
                        .is_some_and(|site| site.has(Part::Value))
                    && word.name() == name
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
    fn value_at(&self, site: &Node, position: usize) -> Type {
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
    fn listed(&self, values: &Type, position: usize) -> Type {
        values.map(|values| match values {
            Type::Tuple(_) => self.nth(values, position),
            Type::Outside(outsider) if outsider.name.is_empty() => values.clone(),
            only if position == 0 => only.clone(),
            _ => Type::Unknown,
        })
    }

    /// The type of the value that a pattern, or a piece of one, is matched with.
    pub fn matched(&self, pattern: &Node) -> Type {
        let owner = pattern.owner();
        if pattern.role() == Part::Takes {
            return self.parameter_type(pattern);
        }
        let whole = || memo::step(|| self.matched(&owner));

        match owner.form() {
            Form::Same | Form::Either => whole(),
            Form::Default => self.with_default(&owner),
            Form::Tuple | Form::Sequence => self.in_sequence(&whole(), pattern),
            Form::Shape => self.in_shape(&owner, pattern),
            Form::Entry => {
                let holder = self.shape_type(&owner.owner());
                let key = owner.part(Part::Key).filter(|key| key.form().is_word());
                key.map_or(Type::Unknown, |key| {
                    self.type_of(&self.member(&holder, &key, Want::Field))
                })
            }
            Form::Rest
                if owner.owner().form() == Form::Parameter || owner.role() == Part::Takes =>
            {
                whole()
            }
            Form::Rest => self.matched(&owner.owner()),
            Form::Parameter => self.parameter_type(&owner),
            Form::Arm | Form::Match => {
                let switch = std::iter::once(owner.clone())
                    .chain(owner.ancestors())
                    .find(|node| node.form() == Form::Match);
                switch.map_or(Type::Unknown, |switch| {
                    self.value_of_part(&switch, Part::Value)
                })
            }
            _ if let Some(written) = self.written_for(&owner) => written,
            Form::Each => self.each_of(&owner, pattern.position()),
            Form::Let if owner.label() == "test" => Type::Unknown,
            _ => self.value_at(&owner, pattern.position()),
        }
    }

    /// The type that a declaration writes, unless it leaves that to the value: `var`, `Vec<_>`.
    fn written_for(&self, site: &Node) -> Option<Type> {
        let written = site.part(Part::Type)?;
        let leaves_it = written.text() == "var"
            || written.last_word().is_some_and(|word| {
                matches!(word.text(), "Final" | "TypeAlias")
                    && word.whole().span() == written.span()
            });
        if leaves_it {
            return None;
        }

        let declared = self.written(&written);
        let has_holes = written.descendants().any(|node| node.text() == "_");
        if !has_holes {
            return Some(declared);
        }
        Some(self.filled_in(&declared, &self.value_of_part(&site.opened(), Part::Value)))
    }

    /// `Vec<_>` holds what its value does.
    fn filled_in(&self, declared: &Type, value: &Type) -> Type {
        let (Type::Object(class), Some(element)) = (declared, self.protocol(value, "each")) else {
            return declared.clone();
        };
        match &self.type_parameters(&class.node)[..] {
            [_] => Type::Object(Applied {
                arguments: self.arguments_for(&class.node, &[element]),
                node: class.node.clone(),
            }),
            _ => declared.clone(),
        }
    }

    fn with_default(&self, default: &Node) -> Type {
        let matched = self.in_arrays(memo::step(|| self.matched(default)), dimensions(default));
        let is_initialiser = self.habits.fixed_types;

        matched.or_else(|| {
            let value = self.value_of_part(&default.opened(), Part::Value);
            if is_initialiser {
                value
            } else {
                value.doubting(Doubt::GuessedType)
            }
        })
    }

    fn each_of(&self, site: &Node, position: usize) -> Type {
        let source = self.value_of_part(site, Part::Value);
        let given = match site.label() {
            "catch" => source.instance(),
            "" => self.protocol(&source, "each").unwrap_or_default(),
            protocol => self.protocol(&source, protocol).unwrap_or_default(),
        };

        if self.habits.lists_values {
            self.listed(&given, position)
        } else {
            given
        }
    }

    fn in_sequence(&self, whole: &Type, item: &Node) -> Type {
        let owner = item.owner();
        let is_after_rest = owner
            .parts(Part::Item)
            .take(item.position())
            .any(|earlier| earlier.form() == Form::Rest);

        // JavaScript's `[, second]` leaves out an item, and keeps its comma.
        let commas = owner
            .parts(Part::Mark)
            .filter(|comma| comma.span().start < item.span().start);
        let position = commas.count().max(item.position());

        whole.map(|whole| match whole {
            Type::Tuple(items) if is_after_rest => {
                let from_end = owner.parts(Part::Item).count() - item.position();
                items
                    .len()
                    .checked_sub(from_end)
                    .map_or(Type::Unknown, |position| items[position].clone())
            }
            _ => self.nth(whole, position),
        })
    }

    /// The item at a position of a tuple, of a class like one, or of any sequence.
    pub fn nth(&self, of: &Type, position: usize) -> Type {
        of.map(|of| match of {
            Type::Tuple(items) => items.get(position).cloned().unwrap_or_default(),
            Type::Object(class) => {
                let field = self.positional_fields(class).into_iter().nth(position);
                field.unwrap_or_else(|| {
                    let behind_pointer = self
                        .protocol(of, "forward")
                        .filter(|target| matches!(target, Type::Tuple(_)));
                    behind_pointer
                        .map(|target| self.nth(&target, position))
                        .or_else(|| self.protocol(of, "each"))
                        .unwrap_or_default()
                })
            }
            Type::Outside(outsider) => outsider.yield_of(),
            _ => Type::Unknown,
        })
    }

    /// The types of the fields that a class has by position: Rust's `struct Pair(u8, u8)`, Java's
    /// records, and Python's named tuples.
    pub fn positional_fields(&self, class: &Applied) -> Vec<Type> {
        let node = &class.node;
        let is_named_tuple = node
            .parts(Part::Base)
            .any(|base| base.text().ends_with("NamedTuple"));

        let types: Vec<Type> = if is_named_tuple {
            let fields = node
                .binders()
                .into_iter()
                .filter(|binder| binder.way == Way::Variable);
            fields.map(|field| self.bound_type(&field)).collect()
        } else {
            let records = node
                .parts(Part::Takes)
                .filter_map(|component| component.part(Part::Type));
            node.parts(Part::Item)
                .chain(records)
                .map(|written| self.written(&written))
                .collect()
        };
        types.iter().map(|one| one.with(&class.arguments)).collect()
    }

    /// The class or variant that a pattern takes apart, with what the matched value makes of its
    /// type parameters.
    pub fn shape_type(&self, shape: &Node) -> Type {
        let matched = || memo::step(|| self.matched(shape));
        if !shape.has(Part::Type) {
            return matched();
        }

        self.written_part(shape, Part::Type)
            .map(|named| match named {
                Type::Object(class) => {
                    let is_variant = class.node.form() == Form::Declares(Kind::Enumerator);
                    let generic = if is_variant {
                        class.node.scope()
                    } else {
                        class.node.clone()
                    };
                    let parameters = self.type_parameters(&generic);

                    let mut arguments = Vec::new();
                    if !parameters.is_empty() {
                        self.infer(
                            &self.own_object(&generic),
                            &matched(),
                            shape,
                            &mut arguments,
                        );
                    }
                    Type::Object(Applied {
                        node: class.node.clone(),
                        arguments: self.settled(&parameters, arguments),
                    })
                }
                Type::Outside(_) => matched()
                    .map(|held| match held {
                        Type::Outside(outsider) => outsider.yield_of().or_else(|| named.clone()),
                        _ => named.clone(),
                    })
                    .or_else(|| named.clone()),
                other => other.clone(),
            })
    }

    fn in_shape(&self, shape: &Node, item: &Node) -> Type {
        let holder = self.shape_type(shape);
        if shape.has(Part::Type) {
            let is_after_rest = shape
                .parts(Part::Item)
                .take(item.position())
                .any(|earlier| earlier.form() == Form::Rest);
            return holder.map(|holder| match holder {
                Type::Object(class) if !is_after_rest => self
                    .positional_fields(class)
                    .into_iter()
                    .nth(item.position())
                    .unwrap_or_default(),
                Type::Outside(outsider) => outsider.yield_of(),
                _ => Type::Unknown,
            });
        }

        // `const { size } = box` and `const { size = 1 } = box`
        let word = item.part(Part::Pattern).unwrap_or_else(|| item.clone());
        self.type_of(&self.member(&holder, &word, Want::Field))
    }

    fn parameter_type(&self, parameter: &Node) -> Type {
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
                if self.habits.type_names_apart && default != Type::Null {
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

/// The targets whose values can reach a place in their own function: the last that surely comes
/// before it, and those between. `None` if any can.
fn reaching<'t>(targets: &'t [Node], place: &Node) -> Option<&'t [Node]> {
    let function = |node: &Node| node.scopes().find(|scope| scope.form().is_function());
    if targets
        .iter()
        .any(|target| function(target) != function(place))
    {
        return None;
    }

    let site = |target: &Node| target.whole_pattern().map(|pattern| pattern.owner());
    let is_earlier = |target: &Node| {
        let value = site(target).and_then(|site| site.part(Part::Value));
        value.map_or(target.span().end, |value| {
            value.span().end.max(target.span().end)
        }) <= place.span().start
    };
    // The block that an assignment stands in holds the place too.
    let dominates = |target: &Node| {
        site(target).is_some_and(|site| match site.form() {
            Form::Var | Form::Let | Form::Assign => site
                .ancestors()
                .nth(1)
                .is_some_and(|block| block.holds(place)),
            Form::Each if !site.label().is_empty() => site
                .ancestors()
                .nth(2)
                .is_some_and(|block| block.holds(place)),
            Form::Parameter => true,
            _ => site.holds(place),
        })
    };

    let earlier = targets.iter().rposition(is_earlier)? + 1;
    let first = targets[..earlier].iter().rposition(dominates).unwrap_or(0);

    // In a loop, a later assignment comes round again, unless one stands between.
    let is_loop = |node: &Node| node.form() == Form::Each || node.label() == "loop";
    let innermost = place.ancestors().find(is_loop);
    let repeats = |target: &Node| {
        innermost
            .as_ref()
            .is_some_and(|around| around.holds(target) && !around.holds(&targets[first]))
    };
    let end = targets
        .iter()
        .rposition(repeats)
        .map_or(earlier, |last| earlier.max(last + 1));
    Some(&targets[first..end])
}
