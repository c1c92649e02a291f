//! The things that a name can mean.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;

use crate::lang::cpp::locals::Local;
use crate::lang::{Declaration, Kind, Role, Span, Traits, qualify, split_qualified};
use crate::search::{Hit, Lead, Place};
use crate::source::{Meaning, Source};

/// A place in a file, in a form that is cheap to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64, u32);

impl Key {
    pub fn new(source: &Source, offset: u32) -> Key {
        Key(
            foldhash::fast::FixedState::default().hash_one(&source.path),
            offset,
        )
    }
}

/// A declaration, with its file.
#[derive(Clone)]
pub struct Decl {
    pub source: Arc<Source>,
    pub index: u32,
}

impl Deref for Decl {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        self.source.declaration(self.index)
    }
}

impl PartialEq for Decl {
    fn eq(&self, other: &Decl) -> bool {
        self.at == other.at && self.source.path == other.source.path
    }
}

impl Decl {
    pub fn new(source: &Arc<Source>, index: u32) -> Decl {
        Decl {
            source: source.clone(),
            index,
        }
    }

    pub fn name(&self) -> &str {
        self.source.name_of(self)
    }

    pub fn container(&self) -> &str {
        self.source.outline().text(self.container)
    }

    pub fn qualified(&self) -> String {
        self.source.outline().qualified(self)
    }

    pub fn key(&self) -> Key {
        Key::new(&self.source, self.at.start)
    }

    pub fn parent(&self) -> Option<Decl> {
        self.parent.map(|parent| Decl::new(&self.source, parent))
    }

    /// What it is a member of, seen through anonymous unions and unscoped enums.
    pub fn holder(&self) -> Option<Decl> {
        std::iter::successors(self.parent(), Decl::parent)
            .find(|parent| !parent.is(Traits::TRANSPARENT))
    }

    pub fn children(&self) -> impl Iterator<Item = Decl> {
        self.source
            .children(self.index)
            .map(|index| Decl::new(&self.source, index))
    }

    /// Whether it is a function that goes by the macro call that opens it: `HANDLER(open)`.
    pub fn is_named_by_call(&self) -> bool {
        self.is(Traits::BY_MACRO) && self.name().ends_with(')')
    }

    pub fn is_constructor(&self) -> bool {
        self.kind.is_callable()
            && split_qualified(self.container()).1 == self.name()
            && (self.specifiers.is_empty()
                || self
                    .holder()
                    .is_none_or(|holder| holder.kind != Kind::Namespace)
                || self.is(Traits::OUT_OF_LINE))
    }
}

#[derive(Clone)]
pub enum Entity {
    Declared(Decl),
    Local(Arc<Source>, Local),
    /// A parameter of a template or a macro.
    Parameter(Arc<Source>, Span),
    Made(Arc<Made>),
}

/// A name that is written nowhere as a definition. A macro or a build step makes it of what stands at `at`.
pub struct Made {
    pub source: Arc<Source>,
    pub at: Span,
    pub name: String,
    pub container: String,
    pub kind: Kind,
    /// A variable's type as the expansion writes it, and the file and offset where that is read.
    pub written_type: Option<(String, Arc<Source>, u32)>,
    /// No other definition of the macros that make it is in sight.
    pub is_sure: bool,
    /// How it is made, for the user.
    pub how: String,
}

impl Entity {
    pub fn source(&self) -> &Arc<Source> {
        match self {
            Entity::Declared(Decl { source, .. })
            | Entity::Local(source, _)
            | Entity::Parameter(source, _) => source,
            Entity::Made(made) => &made.source,
        }
    }

    pub fn at(&self) -> Span {
        match self {
            Entity::Declared(decl) => decl.at,
            Entity::Local(_, local) => local.at,
            Entity::Parameter(_, at) => *at,
            Entity::Made(made) => made.at,
        }
    }

    pub fn key(&self) -> Key {
        Key::new(self.source(), self.at().start)
    }

    pub fn name(&self) -> String {
        match self {
            Entity::Declared(decl) => decl.name().to_owned(),
            Entity::Made(made) => made.name.clone(),
            other => other.source().string(other.at()).into_owned(),
        }
    }

    pub fn qualified(&self) -> String {
        match self {
            Entity::Declared(decl) if !decl.is_local() => decl.qualified(),
            Entity::Made(made) => qualify(&made.container, &made.name),
            other => other.name(),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Entity::Declared(decl) => decl.kind,
            Entity::Local(_, local) => local.kind,
            Entity::Parameter(..) => Kind::Argument,
            Entity::Made(made) => made.kind,
        }
    }

    pub fn decl(&self) -> Option<&Decl> {
        if let Entity::Declared(decl) = self {
            Some(decl)
        } else {
            None
        }
    }

    /// Whether only its own file can name it.
    pub fn is_local(&self) -> bool {
        matches!(self, Entity::Local(..) | Entity::Parameter(..))
            || self.decl().is_some_and(|decl| decl.is_local())
    }

    pub fn place(&self) -> Place {
        let (source, start) = (self.source(), self.at().start);
        Place {
            path: source.path.clone(),
            line: source.line_of(start),
            column: start - source.line_around(start).start + 1,
        }
    }

    pub fn lead(&self) -> Option<Box<Lead>> {
        Some(Box::new(Lead {
            place: self.place(),
            name: self.qualified(),
        }))
    }

    pub fn hit(&self) -> Hit {
        let (source, at) = (self.source(), self.at());
        if let Entity::Declared(decl) = self {
            return Hit::on_declaration(source, decl);
        }
        let mut meaning = Meaning {
            kind: Some(self.kind()),
            role: Role::Definition,
            ..source.surroundings(at.start)
        };
        let mut hit = Hit::bare(
            source,
            source.line_of(at.start),
            at,
            Some(self.name().into()),
        );
        if let Entity::Made(made) = self {
            meaning.container = Some(made.container.clone())
                .filter(|container| !container.is_empty())
                .or(meaning.container);
            hit.reason = Some(made.how.as_str().into());
        }
        Hit {
            meaning: Some(meaning.into()),
            ..hit
        }
    }
}
