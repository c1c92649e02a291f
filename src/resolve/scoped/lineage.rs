//! The classes that a class takes members from, in the order that they are searched.

use std::sync::Arc;

use super::checker::Checker;
use super::node::Node;
use super::types::{Applied, Type};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

/// A class has no more ancestors than this that are looked at.
const MOST_ANCESTORS: usize = 200;

#[derive(Clone)]
pub struct Ancestor {
    /// An object of a class, something from outside, or not known.
    pub of: Type,
    pub confidence: Confidence,
    /// How many steps lead to it.
    pub depth: usize,
    /// Go's `type Metres Length` has the fields of `Length`, and not its methods.
    pub lends_methods: bool,
}

impl Ancestor {
    fn first(of: Type) -> Ancestor {
        Ancestor {
            of,
            confidence: Confidence::Proved,
            depth: 0,
            lends_methods: true,
        }
    }

    pub fn class(&self) -> Option<&Applied> {
        match &self.of {
            Type::Object(class) => Some(class),
            _ => None,
        }
    }
}

impl Checker<'_> {
    /// A class and then its ancestors, each with what the class's arguments make of its own.
    pub fn lineage(&self, class: &Applied) -> Vec<Ancestor> {
        let own = Ancestor::first(Type::Object(class.clone()));
        let ancestors = self
            .memos()
            .lineages
            .get(&class.node.key(), || self.ancestors(&class.node));

        let applied = ancestors.iter().map(|ancestor| Ancestor {
            of: ancestor.of.with(&class.arguments),
            ..ancestor.clone()
        });
        std::iter::once(own).chain(applied).collect()
    }

    pub fn direct_bases(&self, class: &Node) -> Vec<Type> {
        let mut bases: Vec<Type> = match class.form() {
            // `{ ...defaults, size: 1 }`, where the later wins.
            Form::Bundle => class
                .parts(Part::Base)
                .rev()
                .map(|spread| self.value(&spread))
                .collect(),
            _ => class
                .parts(Part::Base)
                .map(|base| self.base_written(&base))
                .collect(),
        };

        if let Some(creation) = class.owner_as(Part::Body, Form::New) {
            bases.push(self.written_part(&creation, Part::Type));
        }
        match class.form() {
            Form::Declares(Kind::Typedef) => bases.push(self.written_part(class, Part::Type)),
            Form::Declares(Kind::Enumerator) if self.habits.sees_members => {
                bases.push(self.own_object(&class.scope()))
            }
            Form::Declares(Kind::Enum) if self.habits.sees_members => {
                bases.push(self.builtin("Enum", vec![self.own_object(class)]))
            }
            _ => {}
        }
        bases
    }

    /// In `class Oak extends mixed(Tree)`, a base is an expression.
    fn base_written(&self, base: &Node) -> Type {
        let expression = base.part(Part::Object).unwrap_or_else(|| base.clone());
        self.written(base)
            .or_else(|| self.value(&expression).instance())
    }

    fn ancestors(&self, class: &Node) -> Arc<[Ancestor]> {
        let is_defined_type = class.form() == Form::Declares(Kind::Typedef);
        let mut found: Vec<Ancestor> = Vec::new();

        for base in self.direct_bases(class).iter().flat_map(parts_of) {
            let (plain, confidence) = base.peeled();
            let theirs = match plain {
                Type::Object(applied) if applied.node == *class => continue,
                Type::Object(applied) => self.lineage(applied),
                other => vec![Ancestor::first(other.clone())],
            };

            for ancestor in theirs {
                // In a diamond, the shared base comes after all that derive from it.
                let node = ancestor.class().map(|class| &class.node);
                let earlier = found.iter().position(|known| {
                    node.is_some() && known.class().map(|class| &class.node) == node
                });
                let depth = earlier.map_or(usize::MAX, |earlier| found.remove(earlier).depth);

                found.push(Ancestor {
                    confidence: ancestor.confidence.and(confidence),
                    depth: depth.min(ancestor.depth + 1),
                    lends_methods: ancestor.lends_methods
                        && !(is_defined_type && ancestor.depth == 0),
                    ..ancestor
                });
            }
            if found.len() > MOST_ANCESTORS {
                found.truncate(MOST_ANCESTORS);
                found.push(Ancestor::first(Type::Unknown));
            }
        }

        if self.habits.structural {
            // Go takes the member of the embedded type that lies the least deep.
            found.sort_by_key(|ancestor| ancestor.depth);
        } else if self.habits.overloads {
            // Java takes a class's method before an interface's.
            found.sort_by_key(|ancestor| {
                ancestor
                    .class()
                    .is_none_or(|class| class.node.form() == Form::Declares(Kind::Interface))
            });
        }
        found.into()
    }

    /// What a type is as one of its ancestors, or as a trait that it implements.
    pub fn as_ancestor(&self, of: &Type, ancestor: &Node, place: &Node) -> Option<Applied> {
        let among = |types: &[Type]| {
            types
                .iter()
                .find_map(|one| self.as_ancestor(one, ancestor, place))
        };

        match of.peeled().0 {
            Type::Object(class) => {
                let lineage = self.lineage(class);
                let mut classes = lineage.iter().filter_map(Ancestor::class);
                let inherited = classes.find(|class| class.node == *ancestor).cloned();

                let is_trait = ancestor.form() == Form::Declares(Kind::Trait)
                    && class.node.form() != ancestor.form();
                inherited.or_else(|| is_trait.then(|| among(&self.traits_of(of.peeled().0)))?)
            }
            Type::Parameter(name) => memo::step_once((name.key(), ancestor.key()), || {
                among(&self.bounds(name, place))
            }),
            Type::Either(types) | Type::All(types) => among(types),
            Type::Tuple(types) => among(&[self.tuple_class(types)]),
            _ => None,
        }
    }

    /// The class whose methods a tuple has.
    pub fn tuple_class(&self, items: &[Type]) -> Type {
        self.builtin("tuple", vec![Type::either(items.iter().cloned())])
    }
}

/// The types that an intersection has, or the type itself.
fn parts_of(base: &Type) -> Vec<Type> {
    match base {
        Type::All(types) => types.iter().flat_map(parts_of).collect(),
        Type::Without(inner, _) => parts_of(inner),
        Type::Either(_) => base
            .options()
            .into_iter()
            .map(|option| option.doubting(Doubt::Condition))
            .collect(),
        other => vec![other.clone()],
    }
}
