//! Languages other than C and C++ resolve by scope and name.

use std::rc::Rc;

use super::guesses::Clues;
use super::names::Resolution;
use super::types::{Shape, Type};
use super::{Instance, Resolver};
use crate::lang::words::identifiers;
use crate::lang::{Kind, Span, split_qualified};
use crate::navigate::{Decl, Entity};

impl Resolver<'_> {
    pub(super) fn resolve_by_scope(&self, at: Span) -> Resolution {
        let (source, name) = (&self.origin, self.origin.string(at));
        let before = source.text[..at.start as usize].trim_ascii_end();
        let separator = [&b"."[..], b"::"]
            .into_iter()
            .find(|separator| before.ends_with(separator) && !before.ends_with(b".."));
        let receiver = separator.and_then(|separator| {
            source.identifier_at((before.len() - separator.len()).checked_sub(1)? as u32)
        });
        let decls = || {
            source
                .named(&name)
                .iter()
                .map(|&index| Decl::new(source, index))
        };
        let is_in_scope = |decl: &Decl| {
            decl.parent()
                .is_none_or(|parent| parent.extent.contains(at.start))
                && (decl.declarator.is_empty() || decl.declarator.contains(at.start))
        };
        // Python's `f(name=1)` and the others' `T { name: 1 }` name a parameter or a field of something else.
        let after = source.text[at.end as usize..].trim_ascii_start();
        let is_label = matches!(before.last(), Some(b'(' | b',' | b'{'))
            && match source.language.name() {
                "python" => after.starts_with(b"=") && !after.starts_with(b"=="),
                "go" | "rust" | "javascript" | "typescript" => {
                    after.starts_with(b":")
                        && !after.starts_with(b"::")
                        && !after.starts_with(b":=")
                }
                _ => false,
            };
        if is_label {
            return Resolution::Open(Clues {
                is_member: true,
                ..Clues::default()
            });
        }
        // Java and TableGen reach a class's members with no `this`.
        let sees_members = matches!(source.language.name(), "java" | "tablegen");
        let is_bare = |decl: &Decl| {
            decl.kind.is_listed()
                && (sees_members
                    || decl.is_local()
                    || decl.parent().is_none_or(|parent| {
                        !parent.kind.is_class() && parent.kind != Kind::Extension
                    }))
        };
        let rebinds = source.language.name() == "rust";
        let nearest = decls()
            .filter(|decl| is_in_scope(decl) && is_bare(decl) && separator.is_none())
            .max_by_key(|decl| {
                let order = if rebinds && decl.extent.end <= at.start {
                    i64::from(decl.at.start)
                } else {
                    -i64::from(decl.at.start)
                };
                (
                    decl.parent().map(|parent| parent.extent.start + 1),
                    decl.declarator.start,
                    order,
                )
            });
        if let Some(decl) = nearest {
            let twins: Vec<Entity> = decls()
                .filter(|twin| {
                    twin.parent == decl.parent
                        && twin.kind == decl.kind
                        && twin.kind.is_callable()
                        && *twin != decl
                })
                .map(Entity::Declared)
                .collect();
            return Resolution::found(
                twins.is_empty(),
                std::iter::once(Entity::Declared(decl))
                    .chain(twins)
                    .collect(),
                "in scope",
            );
        }
        let qualifier = receiver.map(|receiver| self.class_named_by(receiver));
        let clues = Clues {
            is_free: false,
            is_member: separator == Some(b".") && source.language.name() == "rust",
            qualifier,
            arguments: None,
        };
        let listings = self.navigator.listings(&name);
        let ours = || {
            listings.iter().filter(|listing| {
                listing.kind.is_listed()
                    && self
                        .navigator
                        .corpus
                        .snapshot
                        .file(listing.file)
                        .language()
                        .links_with(source.language)
            })
        };
        let mut fitting = ours().filter(|listing| match &clues.qualifier {
            Some(class) => split_qualified(&listing.container).1 == class,
            None => separator.is_none() && listing.container.is_empty(),
        });
        match (
            fitting
                .next()
                .and_then(|listing| self.navigator.open(&name, listing)),
            fitting.next(),
        ) {
            (Some(only), None) => Resolution::found(
                true,
                vec![Entity::Declared(only)],
                "the only one of its name",
            ),
            _ => match self
                .generated(&name, None)
                .filter(|_| ours().next().is_none() || source.language.name() == "make")
            {
                Some((entities, reason)) => Resolution::found(false, entities, reason),
                None => Resolution::Open(clues),
            },
        }
    }

    /// The class that a receiver stands for: the enclosing one for `self`, a local's written type, or the word itself.
    fn class_named_by(&self, receiver: Span) -> String {
        let (source, word) = (&self.origin, self.origin.string(receiver));
        let enclosing = || {
            source
                .around(receiver.start)
                .find(|(_, found)| found.kind.is_class() || found.kind == Kind::Extension)
                .map(|(_, found)| source.name_of(found).to_owned())
        };
        let typed = || {
            let is_in_scope = |decl: &Decl| {
                decl.is_local()
                    && decl
                        .parent()
                        .is_some_and(|parent| parent.extent.contains(receiver.start))
            };
            let local = source
                .named(&word)
                .iter()
                .map(|&index| Decl::new(source, index))
                .rfind(is_in_scope)?;
            identifiers(&source.text, local.specifiers, b"")
                .map(|at| source.string(at).into_owned())
                .find(|name| name.starts_with(char::is_uppercase))
        };
        if matches!(&*word, "self" | "this" | "Self" | "cls") {
            enclosing()
        } else {
            typed()
        }
        .unwrap_or_else(|| word.into_owned())
    }

    /// The classes that the words in a list of bases name.
    pub(super) fn bases_by_name(&self, class: &Decl) -> Rc<[Type]> {
        let source = &class.source;
        let is_outside_brackets = |at: &Span| {
            let before = Span {
                start: class.value.start,
                end: at.start,
            }
            .of(&source.text);
            before.iter().filter(|byte| b"<[".contains(byte)).count()
                == before.iter().filter(|byte| b">]".contains(byte)).count()
        };
        let base = |at: Span| {
            let answer = Resolver::new(self.navigator, source).definitions_at(at);
            let decl = answer
                .entities
                .iter()
                .filter_map(Entity::decl)
                .find(|decl| {
                    (decl.kind.is_class() || decl.kind == Kind::Multiclass) && *decl != class
                })?;
            Some(Type::from(Shape::Class(Instance::of(decl))).doubted_if(!answer.is_certain))
        };
        identifiers(&source.text, class.value, b"")
            .take(64)
            .filter(is_outside_brackets)
            .filter_map(base)
            .collect()
    }
}
