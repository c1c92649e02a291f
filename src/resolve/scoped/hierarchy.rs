//! Classes and methods as the outline has them: their members, their bases, and what implements or
//! overrides them.

use std::sync::Arc;

use hashbrown::HashSet;

use super::checker::Checker;
use super::lineage::Ancestor;
use super::meaning::Want;
use super::node::Node;
use super::overloads::{callable_of, is_same_class};
use super::slots;
use super::types::{Applied, Callable, Type};
use crate::checkout::folder_of;
use crate::evidence::{Confidence, Doubt};
use crate::index::Vocabulary;
use crate::lang::grammar::{Form, Part, Way};
use crate::lang::{Kind, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::{Decl, Related};
use crate::source::Source;

const EXTENSION: Form = Form::Declares(Kind::Extension);

/// The node that a declaration of the outline stands for.
pub fn node_of(decl: &Decl) -> Option<Node> {
    let word = Node::naming(decl)?;
    if decl.kind == Kind::Extension {
        return word.ancestors().find(|node| node.form() == EXTENSION);
    }
    word.binder()?.declaration()
}

/// The outline's declaration for a node, unless that is the sketch's.
pub fn decl_of(node: &Node) -> Option<Decl> {
    let name = node
        .part(Part::Name)
        .or_else(|| node.part(Part::Type)?.last_word());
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

    /// Go's methods of a type, which are in its folder.
    fn attached_to(&self, class: &Decl) -> Vec<Decl> {
        let resolver = self.resolver;
        let naming = resolver
            .corpus
            .snapshot
            .files_naming(class.name().as_bytes())
            .unwrap_or_default();
        let beside = self
            .indexed_in(folder_of(&class.source.path))
            .iter()
            .filter(|row| naming.contains(row));

        let is_method = |decl: &Decl| decl.parent.is_none() && decl.container() == class.name();
        let methods =
            |source: Arc<Source>| Decl::all(&source).filter(is_method).collect::<Vec<_>>();
        beside
            .filter_map(|&row| resolver.source(row))
            .flat_map(methods)
            .collect()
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

        // An interface that it implements has one of its methods at least.
        let ancestors = self.related_ancestors(&node);
        let classes =
            std::iter::once(class).chain(ancestors.iter().filter_map(|base| base.symbol.decl()));
        let methods = classes
            .flat_map(|class| self.members_of(class))
            .filter(|member| member.kind.is_callable());

        let mut found: Vec<Related> = Vec::new();
        let mut seen: HashSet<_> = HashSet::from([class.id()]);
        for interface in methods.flat_map(|method| self.holders_of(method.name(), Kind::Prototype))
        {
            let confidence = seen
                .insert(interface.id())
                .then(|| self.satisfies(&node, &node_of(&interface)?))
                .flatten();
            found.extend(confidence.map(|confidence| Related::new(interface, confidence)));
        }
        found
    }

    /// Go's types that have all the methods of an interface.
    pub fn implementers(&self, interface: &Decl) -> Vec<Related> {
        let Some(node) = node_of(interface)
            .filter(|_| self.habits.structural && interface.kind == Kind::Interface)
        else {
            return Vec::new();
        };

        // A type can get any of the methods by embedding, but the one that it embeds has it itself.
        let methods = self.required_by(&node);
        let names = methods
            .iter()
            .filter_map(|method| Some(method.part(Part::Name)?.name().to_owned()));
        let Some(rarest) = names.min_by_key(|name| self.resolver.listings(name).len()) else {
            return Vec::new();
        };
        let mut candidates = self.holders_of(&rarest, Kind::Function);
        candidates.extend(self.holders_of(&rarest, Kind::Prototype));

        let mut found = Vec::new();
        let mut seen: HashSet<_> = HashSet::from([interface.id()]);
        while let Some(class) = candidates
            .pop()
            .filter(|_| !self.resolver.cancel.is_cancelled())
        {
            let Some(own) = node_of(&class).filter(|_| seen.insert(class.id())) else {
                continue;
            };
            candidates.extend(self.naming_as_base(class.name()));

            let confidence = self
                .satisfies(&own, &node)
                .filter(|_| class.kind != Kind::Interface);
            found.extend(confidence.map(|confidence| Related::new(class, confidence)));
        }
        found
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

    /// The types that have a method of some name and kind.
    fn holders_of(&self, name: &str, kind: Kind) -> Vec<Decl> {
        let resolver = self.resolver;
        let is_wanted = |row, found: Brief| {
            found.kind == kind
                && !split_qualified(found.container).1.is_empty()
                && resolver.indexed(row).language().links_with(self.language)
        };
        let methods =
            resolver.declarations_in(&resolver.files_declaring(name, is_wanted), name, is_wanted);
        methods
            .iter()
            .filter_map(|method| self.holder_of(method))
            .collect()
    }

    /// The methods of an interface, with those that it embeds.
    fn required_by(&self, interface: &Node) -> Vec<Node> {
        let lineage = self.lineage(&Applied::bare(interface.clone()));
        let binders = lineage
            .iter()
            .filter_map(Ancestor::class)
            .flat_map(|class| class.node.binders());
        binders
            .filter(|binder| binder.way == Way::Declared(Kind::Prototype))
            .filter_map(|binder| binder.declaration())
            .collect()
    }

    /// How surely a type has all of an interface's methods, if it may.
    fn satisfies(&self, class: &Node, interface: &Node) -> Option<Confidence> {
        let is_described = self
            .ancestors_of(interface)
            .iter()
            .all(|ancestor| ancestor.class().is_some());
        let mut confidence = Confidence::proved_if(is_described, Doubt::OutsideType);
        let object = self.own_object(class);

        for required in self.required_by(interface) {
            let found = self.member(&object, &required.part(Part::Name)?, Want::Method);
            let Some(own) = found.items().first().and_then(callable_of) else {
                // An embedded type from outside may have it.
                found.known()?;
                confidence = confidence.doubting(Doubt::OutsideType);
                continue;
            };

            let wanted = Callable {
                node: required,
                ..own.clone()
            };
            let results = |method: &Callable| self.result(&method.node);
            let is_generic = !self.type_parameters(interface).is_empty()
                && slots::written_by(&own.node).len() == slots::written_by(&wanted.node).len();
            let is_alike = || {
                self.have_same_parameters(&own, &wanted)
                    && is_same_class(&results(&own), &results(&wanted))
            };
            if !is_generic && !is_alike() {
                return None;
            }
        }
        Some(confidence)
    }
}
