//! Go's types, whose methods are written apart from them, and which implement an interface by
//! having its methods.

use std::sync::Arc;

use hashbrown::HashSet;

use super::checker::Checker;
use super::hierarchy::node_of;
use super::lineage::Ancestor;
use super::meaning::Want;
use super::node::Node;
use super::overloads::callable_of;
use super::slots;
use super::types::{Applied, Callable, Type};
use crate::checkout::folder_of;
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Form, Part, Way};
use crate::lang::{Kind, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::{Decl, Related, memo};
use crate::source::Source;

impl Checker<'_> {
    /// Go's methods of a type, which are in its folder.
    pub fn attached_to(&self, class: &Decl) -> Vec<Decl> {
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

    /// The interfaces whose methods a type has.
    pub fn satisfied_by(&self, class: &Decl, node: &Node) -> Vec<Related> {
        // An interface that it implements has one of its methods at least.
        let ancestors = self.related_ancestors(node);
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
                .then(|| self.satisfies(node, &node_of(&interface)?))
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
            confidence = confidence.and(self.same_signature(&own, &wanted)?);
        }
        Some(confidence)
    }

    /// How surely two functions take and give the same types, if they may.
    fn same_signature(&self, one: &Callable, other: &Callable) -> Option<Confidence> {
        let types = |own: &Callable| -> Vec<Type> {
            let slots = slots::written_by(&own.node);
            let parameters = slots.iter().map(|slot| self.slot_type(slot));
            let result = if own.node.has(Part::Type) {
                self.result(&own.node)
            } else {
                Type::Never
            };
            parameters
                .chain([result])
                .map(|of| of.with(&own.arguments))
                .collect()
        };
        self.all_same(&types(one), &types(other))
    }

    fn all_same(&self, ones: &[Type], others: &[Type]) -> Option<Confidence> {
        let start = (ones.len() == others.len()).then_some(Confidence::Proved)?;
        let mut pairs = ones.iter().zip(others);
        pairs.try_fold(start, |known, (one, other)| {
            Some(known.and(memo::step(|| self.same_type(one, other))?))
        })
    }

    fn same_type(&self, one: &Type, other: &Type) -> Option<Confidence> {
        let arguments = |class: &Applied| -> Vec<Type> {
            class
                .arguments
                .iter()
                .map(|(_, argument)| argument.clone())
                .collect()
        };
        let is_unnamed = |class: &Applied| class.node.form() == Form::Record;
        let unsure = Some(Confidence::Doubted(Doubt::GuessedType));

        match (one.peeled().0, other.peeled().0) {
            // `any` is not known either.
            (Type::Unknown, Type::Unknown) | (Type::Never, Type::Never) => Some(Confidence::Proved),
            (Type::Never, _) | (_, Type::Never) => None,
            (Type::Object(one), Type::Object(other)) if one.node == other.node => {
                self.all_same(&arguments(one), &arguments(other))
            }
            (Type::Object(one), Type::Object(other)) if is_unnamed(one) && is_unnamed(other) => {
                Some(Confidence::proved_if(
                    one.node.text() == other.node.text(),
                    Doubt::GuessedType,
                ))
            }
            (Type::Outside(one), Type::Outside(other)) if one.last_name() == other.last_name() => {
                Some(Confidence::proved_if(
                    one.name == other.name,
                    Doubt::OutsideType,
                ))
            }
            (Type::Tuple(ones), Type::Tuple(others)) => self.all_same(ones, others),
            (Type::Function(ones), Type::Function(others)) => {
                self.same_signature(ones.first()?, others.first()?)
            }
            (Type::Unknown | Type::Parameter(_), _) | (_, Type::Unknown | Type::Parameter(_)) => {
                unsure
            }
            _ => None,
        }
    }
}
