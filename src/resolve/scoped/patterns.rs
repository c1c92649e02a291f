//! The type of what a pattern takes out of a value.

use super::checker::Checker;
use super::meaning::Want;
use super::node::Node;
use super::types::{Applied, Type};
use super::written::dimensions;
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::memo;

impl Checker<'_> {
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
}
