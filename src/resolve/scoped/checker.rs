//! The means of one question about one language: its dialect, its sketch, and what is remembered.

use std::sync::Arc;

use bstr::BString;

use super::dialects::{self, Dialect};
use super::layout;
use super::lineage::Ancestor;
use super::made::Matched;
use super::manifests::Manifests;
use super::meaning::{Meaning, Want};
use super::node::{Key, Node};
use super::types::{Applied, Outsider, Type};
use crate::files::{self, Version};
use crate::index::Vocabulary;
use crate::lang::{Habits, Language};
use crate::resolve::{Memo, Resolver};
use crate::source::Source;

/// Whether the source of the libraries on this machine is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Libraries {
    Unread,
    Read,
}

#[derive(Default)]
pub struct Memos {
    pub meanings: Memo<Key, Meaning>,
    pub imports: Memo<(Key, Want), Option<Meaning>>,
    pub written: Memo<Key, Type>,
    pub values: Memo<Key, Type>,
    pub bound: Memo<Key, Type>,
    pub results: Memo<Key, Type>,
    pub expected: Memo<Key, Type>,
    pub macro_calls: Memo<Key, Option<Arc<Matched>>>,
    pub on_disk: Memo<BString, bool>,
    pub manifests: Manifests,
    pub targets: Memo<Key, Arc<[Node]>>,
    pub set_elsewhere: Memo<Key, bool>,
    pub roots: Memo<BString, Option<Node>>,
    pub lineages: Memo<Key, Arc<[Ancestor]>>,
    pub aliases: Memo<Key, Vec<String>>,
    pub outside_aliases: Memo<Arc<str>, Vec<String>>,
    pub extensions: Memo<(Vocabulary, String), Arc<[Node]>>,
}

/// The path of a wildcard can itself come through another, and that one's through a third. No more
/// are followed, since modules that take all from each other would be searched in every order.
const WILDCARD_LEVELS: usize = 3;

/// What one request remembers, without libraries and with them, at each level.
#[derive(Default)]
pub struct Passing([[Memos; WILDCARD_LEVELS]; 2]);

/// What holds for as long as a snapshot does.
#[derive(Default)]
pub struct Lasting {
    sketches: Memo<&'static str, Option<Node>>,
    pub(super) layout: layout::Tables,
    pub(super) manifests: Manifests,
}

impl Resolver<'_> {
    /// Whether the sketch of a language's standard library has a name.
    pub fn is_standard(&self, language: &'static Language, name: &str) -> bool {
        let sketch = Checker::new(self, language, Libraries::Unread).sketch();
        sketch.is_some_and(|sketch| !sketch.binders_of(name).is_empty())
    }
}

#[derive(Clone, Copy)]
pub struct Checker<'r> {
    pub resolver: &'r Resolver<'r>,
    pub language: &'static Language,
    pub habits: &'static Habits,
    pub dialect: &'static dyn Dialect,
    pub libraries: Libraries,
    /// How many wildcards' paths are being worked out.
    level: usize,
}

impl<'r> Checker<'r> {
    pub fn new(
        resolver: &'r Resolver<'r>,
        language: &'static Language,
        libraries: Libraries,
    ) -> Checker<'r> {
        Checker {
            resolver,
            language,
            habits: language.habits(),
            dialect: dialects::of(language),
            libraries,
            level: 0,
        }
    }

    pub fn with_libraries(self) -> Checker<'r> {
        Checker {
            libraries: Libraries::Read,
            ..self
        }
    }

    /// The checker for the path of a wildcard, unless that would be a level too many.
    pub fn for_wildcard(self) -> Option<Checker<'r>> {
        let level = self.level + 1;
        (level < WILDCARD_LEVELS).then_some(Checker { level, ..self })
    }

    pub fn memos(&self) -> &'r Memos {
        &self.resolver.scoped.0[self.libraries as usize][self.level]
    }

    pub fn lasting(&self) -> &'r Lasting {
        &self.resolver.catalogue.scoped
    }

    /// The outline of the standard library, which gives types and is never shown.
    fn sketch(&self) -> Option<Node> {
        let name = self.dialect.sketch()?;
        self.lasting().sketches.read(&name, || {
            let checkout = &self.resolver.corpus.checkout;
            let source = Source::load(checkout, files::built_in(name), Version::unknown(0));
            Node::of_file(&Arc::new(source.ok()?))
        })
    }

    pub fn in_sketch(&self, name: &str, want: Want) -> Option<Meaning> {
        let mut binders = self.sketch()?.binders_of(name);
        binders.retain(|binder| want.admits(binder));
        self.choose(binders, want)
    }

    /// A type of the language's own, such as `list`, with these arguments.
    pub fn builtin(&self, name: &str, arguments: Vec<Type>) -> Type {
        match self.in_sketch(name, Want::Type) {
            Some(meaning) => self.type_named(&meaning, arguments),
            None => Type::Outside(Outsider::standard(name)),
        }
    }

    pub fn builtin_class(&self, name: &str) -> Option<Applied> {
        let class = self
            .in_sketch(name, Want::Type)?
            .first_binder()?
            .declaration()?;
        Some(Applied::bare(class))
    }
}
