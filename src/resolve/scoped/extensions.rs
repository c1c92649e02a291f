//! Rust's `impl` blocks, which give a type members and traits from anywhere in its crate.

use std::sync::Arc;

use super::checker::Checker;
use super::lookup::Sought;
use super::meaning::{Item, Meaning, Want};
use super::members::{object_of, reached};
use super::node::{Binder, Node};
use super::types::{Applied, Arguments, Type};
use crate::evidence::Doubt;
use crate::index::{RowId, Vocabulary};
use crate::lang::grammar::{Form, Part};
use crate::lang::{Kind, split_qualified};
use crate::resolve::catalogue::{Brief, Listing};

const EXTENSION: Form = Form::Declares(Kind::Extension);

/// A block that applies to a type, with what that makes of the block's parameters.
struct Extension {
    block: Node,
    arguments: Arguments,
}

/// The name that a type's blocks are filed under.
fn name_of(of: &Type) -> Option<String> {
    match of {
        Type::Object(class) | Type::Class(class) => class.name(),
        Type::Outside(outsider) if !outsider.name.is_empty() => {
            Some(outsider.last_name().to_owned())
        }
        _ => None,
    }
}

fn is_inherent(item: &Item) -> bool {
    item.binder()
        .is_none_or(|binder| !binder.scope().has(Part::Base))
}

fn blocks_in(root: &Node) -> Vec<Node> {
    root.everything()
        .filter(|node| node.form() == EXTENSION)
        .collect()
}

impl Checker<'_> {
    /// The member that some block gives a type, or the default of a trait that one implements.
    pub fn in_extensions(&self, of: &Type, sought: Sought) -> Option<Meaning> {
        if !self.habits.impl_blocks || sought.want == Want::Field {
            return None;
        }
        let object = object_of(of);

        // Nearly always, a method of the type's own is in the type's file.
        let at_home = self.declared_in(
            &self.applying(&self.blocks_at_home(&object), &object),
            of,
            sought,
        );
        if let Some(found) = at_home
            .as_ref()
            .filter(|found| found.items().iter().any(is_inherent))
        {
            return Some(found.clone());
        }

        let declaring = self
            .resolver
            .files_declaring(sought.name, |_, found| !found.container.is_empty());
        let elsewhere = self.blocks_elsewhere(&object, Some(&declaring));
        let all = [self.blocks_at_home(&object), elsewhere].concat();

        self.declared_in(&self.applying(&all, &object), of, sought)
            .or_else(|| {
                declaring
                    .is_empty()
                    .then(|| self.in_root_class(of, sought))?
            })
            .or_else(|| self.by_default(of, sought))
    }

    /// `<Cat as Speak>::speak` is the trait's method, though `Cat` may have one of its own.
    pub fn of_named_trait(&self, qualifier: &Node, word: &Node, want: Want) -> Option<Meaning> {
        let qualified = qualifier
            .part(Part::Value)
            .filter(|inner| inner.label() == "qualified")?;
        let [object, Type::Object(wanted)] = &self.written_items(&qualified)[..] else {
            return None;
        };

        let mut extensions = self.applying(&self.blocks_for(object), object);
        extensions.retain(|extension| self.implements(&extension.block, &wanted.node));

        let sought = Sought {
            name: word.name(),
            want,
            place: word,
        };
        let class = object.class();
        self.declared_in(&extensions, &class, sought)
            .or_else(|| self.in_lineage(&class, &self.lineage(wanted), sought))
    }

    /// `Default::default()` runs the function of the type that its place expects.
    pub fn of_expected_implementer(&self, word: &Node, found: &Meaning) -> Option<Meaning> {
        let function = found.first_binder()?.declaration()?;
        let holder = function.scope();
        let is_maker = holder.form() == Form::Declares(Kind::Trait)
            && !function.has(Part::Receiver)
            && function.part(Part::Type)?.form() == Form::OwnType;
        if !is_maker || word.qualifier()?.last_word()?.name() != holder.part(Part::Name)?.name() {
            return None;
        }

        let expected = self.expected(&word.call()?);
        let (plain, confidence) = expected.peeled();
        let sought = Sought {
            name: word.name(),
            want: Want::Value,
            place: word,
        };
        let own = self.in_extensions(&plain.class(), sought)?;
        let is_implementation = !own.items().iter().any(is_inherent);
        is_implementation.then(|| own.resting_on(confidence))
    }

    fn implements(&self, block: &Node, wanted: &Node) -> bool {
        let implemented = self.written_part(block, Part::Base);
        matches!(implemented, Type::Object(class) if class.node == *wanted)
    }

    fn declared_in(&self, extensions: &[Extension], of: &Type, sought: Sought) -> Option<Meaning> {
        let mut items: Vec<Item> = Vec::new();
        for Extension { block, arguments } in extensions {
            let mut binders = block.binders_of(sought.name);
            binders.retain(|binder| binder.kind() != Kind::Argument && sought.want.admits(binder));

            let made = || self.made_in(block, sought);
            let found = self
                .choose(binders, sought.want)
                .or_else(made)
                .unwrap_or_default();
            items.extend(reached(found, arguments, of).items().iter().cloned());
        }

        // A type's own method hides a trait's.
        let has_inherent = items.iter().any(is_inherent);
        items.retain(|item| is_inherent(item) == has_inherent);

        items.sort_by_cached_key(|item| {
            item.binder()
                .map(|binder| self.dialect.unlikelihood(self, &binder.word))
        });
        Meaning::among(
            items,
            if has_inherent {
                Doubt::Condition
            } else {
                Doubt::Overload
            },
        )
    }

    fn by_default(&self, of: &Type, sought: Sought) -> Option<Meaning> {
        let meanings = self
            .traits_of(&object_of(of))
            .into_iter()
            .filter_map(|implemented| match &implemented {
                Type::Object(class) => self.in_lineage(of, &self.lineage(class), sought),
                _ => None,
            });

        let mut meanings: Vec<Meaning> = meanings.collect();
        meanings.sort_by_key(|meaning| meaning.items().iter().all(Item::is_in_sketch));
        Meaning::either(meanings, Doubt::Overload)
    }

    /// The method of one of the checkout's traits that is implemented for every type, or for some
    /// from outside. Whether the type at hand is among those is not worked out.
    pub fn in_any_extension(&self, sought: Sought, is_type_known: bool) -> Option<Meaning> {
        if !self.habits.impl_blocks || sought.want == Want::Field {
            return None;
        }
        let may_apply = |block: &&Node| match self.written_part(block, Part::Type) {
            Type::Object(class) => class.node.is_in_sketch() && !is_type_known,
            Type::Outside(_) => !is_type_known,
            _ => true,
        };

        let mut items = Vec::new();
        for declared in self.in_traits(sought.name) {
            let holder = declared.scope();
            let is_of_it = |block: &&Node| self.implements(block, &holder);

            let blocks = holder
                .part(Part::Name)
                .map(|name| self.blocks_filed_under(Vocabulary::Base, name.name()));
            for block in blocks
                .iter()
                .flat_map(|blocks| blocks.iter())
                .filter(is_of_it)
                .filter(may_apply)
            {
                let own = block.binders_of(sought.name).into_iter().next();
                items.push(Item::from(own.unwrap_or_else(|| declared.clone())));
            }
        }
        Some(Meaning::among(items, Doubt::Overload)?.doubting(Doubt::GuessedType))
    }

    /// What the checkout's traits declare under a name.
    fn in_traits(&self, name: &str) -> Vec<Binder> {
        let resolver = self.resolver;
        let is_of_trait = |row: RowId, found: Brief| {
            let (_, holder) = split_qualified(found.container);
            let is_trait = |listing: &Listing| listing.row == row && listing.kind == Kind::Trait;
            resolver.listings(holder).iter().any(is_trait)
        };

        let declared = resolver.declarations_in(
            &resolver.files_declaring(name, is_of_trait),
            name,
            is_of_trait,
        );
        declared
            .iter()
            .filter_map(|decl| Node::naming(decl)?.binder())
            .collect()
    }

    /// The traits that a type implements, each with its associated types.
    pub fn traits_of(&self, object: &Type) -> Vec<Type> {
        if !self.habits.impl_blocks {
            return Vec::new();
        }
        let extensions = self.applying(&self.blocks_for(object), object);
        extensions
            .iter()
            .filter_map(|extension| self.implemented_by(extension, object))
            .collect()
    }

    /// All the blocks that are for a type.
    pub fn extensions_of(&self, object: &Type) -> Vec<Node> {
        if !self.habits.impl_blocks {
            return Vec::new();
        }
        let extensions = self.applying(&self.blocks_for(object), object);
        extensions
            .into_iter()
            .map(|extension| extension.block)
            .collect()
    }

    fn implemented_by(&self, extension: &Extension, object: &Type) -> Option<Type> {
        let Extension { block, arguments } = extension;
        let implemented = self.written(&block.part(Part::Base)?).with(arguments);
        let Type::Object(class) = implemented else {
            return Some(implemented);
        };

        let associated = block.binders().into_iter().filter_map(|own| {
            let alias = own.declaration().filter(|_| own.kind() == Kind::Typedef)?;
            let declared = class.node.binders_of(own.word.name()).into_iter().next()?;
            Some((
                declared.word.key(),
                self.written_part(&alias, Part::Type).with(arguments),
            ))
        });
        Some(Type::Object(Applied {
            arguments: class
                .arguments
                .and(associated)
                .and([(class.node.key(), object.clone())]),
            node: class.node.clone(),
        }))
    }

    fn applying(&self, blocks: &[Node], object: &Type) -> Vec<Extension> {
        let mut found: Vec<Extension> = Vec::new();
        for block in blocks {
            let own = self.written_part(block, Part::Type);
            let is_known = found.iter().any(|known| known.block == *block);

            if !is_known
                && own
                    .options()
                    .iter()
                    .any(|own| self.may_be_same(own.peeled().0, object))
            {
                let mut arguments = Vec::new();
                self.infer(&own, object, block, &mut arguments);
                found.push(Extension {
                    block: block.clone(),
                    arguments: self.settled(&self.type_parameters(block), arguments),
                });
            }
        }
        found
    }

    /// `Packet<T>` may be any `Packet`, and `Packet<u8>` is no `Packet<Header>`.
    fn may_be_same(&self, written: &Type, actual: &Type) -> bool {
        match (written, actual) {
            (Type::Object(one), Type::Object(other)) => {
                let agrees = |(key, own): &(_, Type)| match (own, other.arguments.get(*key)) {
                    (Type::Object(own), Some(Type::Object(theirs))) => {
                        own.node == theirs.node
                            || own.node.is_in_sketch() && theirs.node.is_in_sketch()
                    }
                    (Type::Made(..), Some(theirs)) => own == theirs,
                    _ => true,
                };
                one.node == other.node && one.arguments.iter().all(agrees)
            }
            (Type::Outside(one), Type::Outside(other)) => one.may_be(other),
            _ => false,
        }
    }

    fn blocks_for(&self, object: &Type) -> Vec<Node> {
        [
            self.blocks_at_home(object),
            self.blocks_elsewhere(object, None),
        ]
        .concat()
    }

    /// The blocks that name a class in its own file.
    fn blocks_at_home(&self, object: &Type) -> Vec<Node> {
        let Type::Object(class) = object else {
            return Vec::new();
        };
        let Some(name) = class.node.part(Part::Name) else {
            return Vec::new();
        };
        let mut blocks: Vec<Node> = class.node.scope().unnamed(EXTENSION).collect();
        blocks.retain(|block| is_written_for(block, name.name()));
        blocks
    }

    /// The blocks that may be for a type, in the files that have any. Only those of `among` are
    /// read, if that is given.
    fn blocks_elsewhere(&self, object: &Type, among: Option<&[RowId]>) -> Vec<Node> {
        let Some(name) = name_of(object) else {
            return Vec::new();
        };
        let mut names = self.other_names(object, &name);
        names.insert(0, name);

        let mut blocks = Vec::new();
        for name in &names {
            let all = match among {
                Some(among) => {
                    let rows = self
                        .resolver
                        .files_with(Vocabulary::Extended, name.as_bytes());
                    self.blocks_in_rows(rows.iter().filter(|row| among.contains(row)))
                }
                None => self.blocks_filed_under(Vocabulary::Extended, name),
            };
            blocks.extend(
                all.iter()
                    .filter(|block| is_written_for(block, name))
                    .cloned(),
            );
        }

        // No index tells where a library has its blocks, but they are seldom far.
        if let Type::Object(class) = object
            && self.is_library(class.node.path())
            && !class.node.is_in_sketch()
        {
            let near = self.library_files_near(class.node.path(), &names[0]);
            blocks.extend(
                near.iter()
                    .flat_map(blocks_in)
                    .filter(|block| is_written_for(block, &names[0])),
            );
        }
        blocks
    }

    fn other_names(&self, object: &Type, name: &str) -> Vec<String> {
        match object {
            Type::Outside(outsider) => self.aliases_of_outsider(outsider),
            Type::Object(class) if !class.node.is_in_sketch() => {
                let binder = class.node.part(Part::Name).and_then(|name| name.binder());
                binder
                    .map(|binder| self.aliases(&binder))
                    .unwrap_or_default()
            }
            // A slice has no name to be filed under.
            _ if name == "slice" => vec![String::new()],
            _ => Vec::new(),
        }
    }

    fn blocks_filed_under(&self, vocabulary: Vocabulary, name: &str) -> Arc<[Node]> {
        let read =
            || self.blocks_in_rows(self.resolver.files_with(vocabulary, name.as_bytes()).iter());
        self.memos()
            .extensions
            .read(&(vocabulary, name.to_owned()), read)
    }

    fn blocks_in_rows<'a>(&self, rows: impl Iterator<Item = &'a RowId>) -> Arc<[Node]> {
        let roots = rows.filter_map(|&row| self.root_of_row(row));
        roots.flat_map(|root| blocks_in(&root)).collect()
    }
}

/// Whether a block's type is written with a name. The empty one is that of a slice or a tuple.
fn is_written_for(block: &Node, name: &str) -> bool {
    block
        .part(Part::Type)
        .is_some_and(|written| match written.last_word() {
            Some(word) => word.name() == name,
            None => name.is_empty(),
        })
}
