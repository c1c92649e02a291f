//! Classes and methods as the outline has them: their members, their bases, and what implements or
//! overrides them.

use super::checker::Checker;
use super::lineage::Ancestor;
use super::meaning::Want;
use super::node::Node;
use super::overloads::callable_of;
use super::types::{Applied, Callable, Type};
use crate::evidence::Confidence;
use crate::index::Vocabulary;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::{Decl, Related};

const EXTENSION: Form = Form::Declares(Kind::Extension);

/// The node that a declaration of the outline stands for.
pub fn node_of(decl: &Decl) -> Option<Node> {
    if decl.kind == Kind::Extension {
        let written = Node::of_file(&decl.source)?.node_at(decl.at.start);
        return written.ancestors().find(|node| node.form() == EXTENSION);
    }
    Node::naming(decl)?.binder()?.declaration()
}

/// The outline's declaration for a node, unless that is the sketch's.
pub fn decl_of(node: &Node) -> Option<Decl> {
    let name = node
        .part(Part::Name)
        .or_else(|| node.part(Part::Type)?.last_word())
        .or_else(|| node.part(Part::Type));
    name.filter(|_| matches!(node.form(), Form::Declares(_)) && !node.is_in_sketch())?
        .decl()
}

/// The classes that a type is an object of.
pub fn classes_in(of: &Type) -> Vec<Related> {
    let (plain, confidence) = of.peeled();
    let found = match plain {
        Type::Object(class) | Type::Class(class) => {
            Vec::from_iter(decl_of(&class.node).map(|decl| Related::new(decl, Confidence::Proved)))
        }
        Type::Either(types) | Type::All(types) => types.iter().flat_map(classes_in).collect(),
        Type::Without(inner, _) => classes_in(inner),
        _ => Vec::new(),
    };
    found
        .into_iter()
        .map(|class| class.resting_on(confidence))
        .collect()
}

/// The classes that a type is or holds: the `Row` of `Option<Vec<Row>>`.
pub fn classes_within(of: &Type) -> Vec<Related> {
    let own = classes_in(of);
    if !own.is_empty() {
        return own;
    }

    let (plain, confidence) = of.peeled();
    let held: Vec<Type> = match plain {
        Type::Object(class) => class.arguments.iter().map(|(_, one)| one.clone()).collect(),
        Type::Outside(outsider) => outsider.arguments.to_vec(),
        Type::Tuple(types) | Type::Either(types) => types.to_vec(),
        _ => Vec::new(),
    };
    held.iter()
        .flat_map(classes_within)
        .map(|class| class.resting_on(confidence))
        .collect()
}

fn related(ancestors: impl IntoIterator<Item = Ancestor>) -> Vec<Related> {
    let each = |ancestor: Ancestor| classes_in(&ancestor.of.resting_on(ancestor.confidence));
    ancestors.into_iter().flat_map(each).collect()
}

impl Checker<'_> {
    /// A class's ancestors, and not the class.
    pub fn ancestors_of(&self, class: &Node) -> Vec<Ancestor> {
        self.lineage(&Applied::bare(class.clone())).split_off(1)
    }

    pub fn related_ancestors(&self, class: &Node) -> Vec<Related> {
        related(self.ancestors_of(class))
    }

    /// A class's own members, with those that are written apart from it.
    pub fn members_of(&self, class: &Decl) -> Vec<Decl> {
        let mut members: Vec<Decl> = class.children().collect();
        let Some(node) = node_of(class) else {
            return members;
        };

        if class.kind != Kind::Trait {
            let blocks = self.extensions_of(&self.own_object(&node));
            members.extend(
                blocks
                    .iter()
                    .filter_map(decl_of)
                    .flat_map(|block| block.children().collect::<Vec<_>>()),
            );
        }
        if self.habits.structural {
            members.extend(self.attached_to(class));
        }
        members.retain(|member| member.is_listed());
        members
    }

    /// The class, the `impl` block or the receiver's type that a method belongs to.
    pub fn holder_of(&self, method: &Decl) -> Option<Decl> {
        let node = node_of(method)?;
        match node.part(Part::Container) {
            Some(container) => classes_in(&self.written(&container))
                .first()?
                .symbol
                .decl()
                .cloned(),
            None => method
                .parent()
                .filter(|_| node.scope().form().has_members()),
        }
    }

    /// The methods of a class that can stand for another's.
    pub fn counterparts(&self, class: &Node, method: &Node) -> Vec<Node> {
        let Some(name) = method.part(Part::Name) else {
            return Vec::new();
        };
        let mut binders = class.binders_of(name.name());
        binders.extend(self.dialect.attached(self, class, name.name()));
        binders.retain(|binder| binder.kind().is_callable());

        let found = self.choose(binders, Want::Any).unwrap_or_default();
        let mut methods: Vec<Callable> = found.items().iter().filter_map(callable_of).collect();
        if self.habits.overloads {
            let model = self.as_seen_from(method, class);
            methods.retain(|own| {
                self.have_same_parameters(&self.as_seen_from(&own.node, &method.scope()), &model)
            });
        }
        methods.into_iter().map(|method| method.node).collect()
    }

    /// A method with what a derived class makes of its class's type parameters.
    fn as_seen_from(&self, method: &Node, class: &Node) -> Callable {
        let owner = self.as_ancestor(&self.own_object(class), &method.scope(), method);
        Callable {
            node: method.clone(),
            arguments: owner.map(|owner| owner.arguments).unwrap_or_default(),
            is_bound: true,
        }
    }

    /// The traits and interfaces that a type implements without deriving from them.
    pub fn implemented(&self, class: &Decl) -> Vec<Related> {
        let Some(node) =
            node_of(class).filter(|node| node.form() != EXTENSION && class.kind != Kind::Trait)
        else {
            return Vec::new();
        };
        if !self.habits.structural {
            return self
                .traits_of(&self.own_object(&node))
                .iter()
                .flat_map(classes_in)
                .collect();
        }

        self.satisfied_by(class, &node)
    }

    /// The classes that have a name among their bases, whatever it means there.
    pub fn naming_as_base(&self, name: &str) -> Vec<Decl> {
        let rows = self.resolver.files_with(Vocabulary::Base, name.as_bytes());
        let sources = rows
            .iter()
            .filter_map(|&row| self.resolver.source(row))
            .filter(|source| source.language.links_with(self.language));

        let names_it = |class: &Decl| {
            class.kind.is_class()
                && class
                    .source
                    .identifiers(class.value)
                    .any(|word| class.text(word) == name.as_bytes())
        };
        sources
            .flat_map(|source| Decl::all(&source).filter(names_it).collect::<Vec<_>>())
            .collect()
    }
}
