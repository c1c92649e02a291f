//! The things that a name can mean, and how one is told from another.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::catalogue::Brief;
use crate::evidence::Reason;
use crate::files::{FileId, Root};
use crate::lang::cpp::conditions;
use crate::lang::{Declaration, Kind, Role, Span, Traits, qualify, split_qualified};
use crate::search::{Hit, Lead, Place};
use crate::source::{Meaning, Source};

/// A symbol's identity: where its name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId {
    file: FileId,
    offset: u32,
    /// Tells apart the names that a macro makes of one word, as `IsDirty` and `SetDirty` of
    /// `Dirty`.
    made_name: u64,
}

impl SymbolId {
    pub(super) fn at(source: &Source, offset: u32) -> SymbolId {
        SymbolId {
            file: source.file,
            offset,
            made_name: 0,
        }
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
        self.id() == other.id()
    }
}

impl Eq for Decl {}

impl Hash for Decl {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl Decl {
    pub fn new(source: &Arc<Source>, index: u32) -> Decl {
        Decl {
            source: source.clone(),
            index,
        }
    }

    /// The declaration whose name is written at an offset.
    pub fn written_at(source: &Arc<Source>, offset: u32) -> Option<Decl> {
        source
            .declared_at(offset)
            .map(|index| Decl::new(source, index))
    }

    /// A file's declarations that code can mean by a name, in the order of the text.
    pub fn named<'s>(
        source: &'s Arc<Source>,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = Decl> + use<'s> {
        Decl::named_or_titled(source, name).filter(|decl| !decl.is(Traits::TITLE))
    }

    /// Those, and the tests of that title.
    pub fn named_or_titled<'s>(
        source: &'s Arc<Source>,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = Decl> + use<'s> {
        source
            .named(name)
            .iter()
            .map(|&index| Decl::new(source, index))
    }

    /// The declarations of a name in its body, at any depth.
    pub fn named_inside(&self, name: &str) -> impl Iterator<Item = Decl> {
        let inside = self.source.named_within(name, self.extent);
        let all = inside.iter().map(|&index| Decl::new(&self.source, index));
        all.filter(|decl| !decl.is(Traits::TITLE))
    }

    /// The declarations whose text holds an offset, innermost first.
    pub fn around(source: &Arc<Source>, offset: u32) -> impl Iterator<Item = Decl> {
        source
            .around(offset)
            .map(|(index, _)| Decl::new(source, index))
    }

    /// All of a file's declarations, in the order of the text.
    pub fn all(source: &Arc<Source>) -> impl Iterator<Item = Decl> {
        source
            .in_order()
            .iter()
            .map(|&index| Decl::new(source, index))
    }

    pub fn id(&self) -> SymbolId {
        SymbolId::at(&self.source, self.at.start)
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

    /// A part of its text.
    pub fn text(&self, part: Span) -> &[u8] {
        part.of(&self.source.text)
    }

    pub(super) fn brief(&self) -> Brief<'_> {
        Brief {
            container: self.container(),
            kind: self.kind,
            role: self.role(),
            is_file_local: self.is(Traits::FILE_LOCAL),
        }
    }

    pub fn parent(&self) -> Option<Decl> {
        self.parent.map(|parent| Decl::new(&self.source, parent))
    }

    /// What it is a member of, seen through anonymous unions and unscoped enums.
    pub fn holder(&self) -> Option<Decl> {
        let mut around = std::iter::successors(self.parent(), Decl::parent);
        around.find(|parent| !parent.is(Traits::TRANSPARENT))
    }

    /// The class that it is written inside, as a member.
    pub fn class(&self) -> Option<Decl> {
        self.holder()
            .filter(|holder| holder.kind.is_class() && !self.is(Traits::FRIEND))
    }

    pub fn children(&self) -> impl Iterator<Item = Decl> {
        self.source
            .children(self.index)
            .map(|index| Decl::new(&self.source, index))
    }

    /// Whether it is a type or a constant of a trait, or of an `impl`.
    pub fn is_associated(&self) -> bool {
        matches!(self.kind, Kind::Typedef | Kind::Constant)
            && self
                .parent()
                .is_some_and(|outer| matches!(outer.kind, Kind::Trait | Kind::Extension))
    }

    /// Whether it is a function that goes by the macro call that opens it: `HANDLER(open)`.
    pub fn is_named_by_call(&self) -> bool {
        self.is(Traits::BY_MACRO) && self.name().ends_with(')')
    }

    /// Whether it is a function named after its class. `namespace log { void log(); }` is not.
    pub fn is_constructor(&self) -> bool {
        let is_in_namespace = || {
            self.holder()
                .is_some_and(|holder| holder.kind == Kind::Namespace)
        };
        if self.source.language.has_grammar() {
            let habits = self.source.language.habits();
            let is_named_so = habits.overloads
                && split_qualified(self.container()).1 == self.name()
                || habits.constructor == self.name();
            return self.kind.is_callable() && is_named_so;
        }

        self.kind.is_callable()
            && split_qualified(self.container()).1 == self.name()
            && (self.specifiers.is_empty() || self.is(Traits::OUT_OF_LINE) || !is_in_namespace())
    }
}

#[derive(Clone)]
pub enum Symbol {
    Declared(Decl),
    /// A name that only its own function can see.
    Local(Arc<Source>, Span, Kind),
    /// A parameter of a template or a macro.
    Parameter(Arc<Source>, Span),
    Made(Arc<Made>),
    /// With all of its text.
    Lambda(Arc<Source>, Span),
}

/// A name that is written nowhere as a definition. A macro or a build step makes it.
pub struct Made {
    /// Where the word stands that it is made of.
    pub source: Arc<Source>,
    pub at: Span,
    pub name: String,
    pub container: String,
    pub kind: Kind,
    pub role: Role,
    pub how: Reason,
    pub expanded: Option<Expanded>,
}

/// A made name's declaration, as the macro's expansion writes it.
pub struct Expanded {
    pub decl: Decl,
    /// Where the names in that declaration are looked up.
    pub host: Arc<Source>,
    pub offset: u32,
}

impl From<Decl> for Symbol {
    fn from(decl: Decl) -> Symbol {
        Symbol::Declared(decl)
    }
}

impl Symbol {
    pub fn source(&self) -> &Arc<Source> {
        match self {
            Symbol::Declared(decl) => &decl.source,
            Symbol::Local(source, ..)
            | Symbol::Parameter(source, _)
            | Symbol::Lambda(source, _) => source,
            Symbol::Made(made) => &made.source,
        }
    }

    pub fn at(&self) -> Span {
        match self {
            Symbol::Declared(decl) => decl.at,
            Symbol::Local(_, at, _) | Symbol::Parameter(_, at) => *at,
            Symbol::Made(made) => made.at,
            Symbol::Lambda(_, extent) => Span {
                end: extent.start + 1,
                ..*extent
            },
        }
    }

    pub fn id(&self) -> SymbolId {
        let place = SymbolId::at(self.source(), self.at().start);
        match self {
            Symbol::Made(made) => {
                // One row of an X-macro can make a pointer in one struct and a list in another.
                // And one word of a macro's body names an overload for each call.
                let written = self.written().and_then(|decl| match decl.kind {
                    Kind::Member => Some(decl.text(decl.extent)),
                    Kind::Function if decl.source.is_cpp() => Some(decl.text(decl.parameters)),
                    _ => None,
                });
                let made_name =
                    foldhash::fast::FixedState::default().hash_one((&made.name, written));
                SymbolId { made_name, ..place }
            }
            _ => place,
        }
    }

    /// Whether its name stands at this span of this file.
    pub fn stands_at(&self, source: &Source, at: Span) -> bool {
        self.source().file == source.file && self.at().start == at.start
    }

    pub fn name(&self) -> String {
        match self {
            Symbol::Declared(decl) => decl.name().to_owned(),
            Symbol::Made(made) => made.name.clone(),
            Symbol::Lambda(..) => "(lambda)".to_owned(),
            other => other.source().string(other.at()).into_owned(),
        }
    }

    pub fn qualified(&self) -> String {
        match self {
            Symbol::Declared(decl) if !decl.is_local() => decl.qualified(),
            Symbol::Made(made) => qualify(&made.container, &made.name),
            other => other.name(),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Symbol::Declared(decl) => decl.kind,
            Symbol::Local(_, _, kind) => *kind,
            Symbol::Parameter(..) => Kind::Argument,
            Symbol::Made(made) => made.kind,
            Symbol::Lambda(..) => Kind::Function,
        }
    }

    pub fn decl(&self) -> Option<&Decl> {
        match self {
            Symbol::Declared(decl) => Some(decl),
            _ => None,
        }
    }

    /// The declaration that gives its type, whether a file or an expansion holds it.
    pub(super) fn written(&self) -> Option<&Decl> {
        match self {
            Symbol::Made(made) => made.expanded.as_ref().map(|expanded| &expanded.decl),
            other => other.decl(),
        }
    }

    pub(super) fn is(&self, traits: Traits) -> bool {
        self.written().is_some_and(|decl| decl.is(traits))
    }

    pub fn is_made(&self) -> bool {
        matches!(self, Symbol::Made(_))
    }

    /// Whether it is from outside the checkout, and only stands for its name. Its place is a use.
    pub fn is_undeclared(&self) -> bool {
        matches!(self, Symbol::Made(made) if made.role == Role::Use)
    }

    pub fn is_lambda(&self) -> bool {
        matches!(self, Symbol::Lambda(..))
    }

    /// Whether only its own function, template or macro can name it.
    pub fn is_local(&self) -> bool {
        match self {
            Symbol::Declared(decl) => decl.is_local(),
            Symbol::Local(..) | Symbol::Parameter(..) | Symbol::Lambda(..) => true,
            Symbol::Made(_) => false,
        }
    }

    /// Whether it stands in a built-in sketch, which is never shown.
    pub fn is_built_in(&self) -> bool {
        self.source().file.root() == Root::BuiltIn
    }

    /// The `#if` that it stands under.
    pub fn condition(&self) -> Option<Reason> {
        let source = self.source();
        let arm = conditions::describe(&source.text, source.outline(), self.at().start)?;
        Some(Reason::Arm {
            directive: arm.directive,
            is_else: arm.is_else,
        })
    }

    pub fn place(&self) -> Place {
        let source = self.source();
        let start = self.at().start;
        Place {
            path: source.path.clone(),
            line: source.line_of(start),
            column: start - source.line_around(start).start + 1,
        }
    }

    pub fn lead(&self) -> Box<Lead> {
        Box::new(Lead {
            place: self.place(),
            name: self.qualified(),
            text: self
                .source()
                .copy_of(self.source().line_around(self.at().start)),
        })
    }

    pub fn hit(&self) -> Hit {
        let source = self.source();
        if let Symbol::Declared(decl) = self {
            return Hit::on_declaration(source, decl);
        }

        let at = self.at();
        let mut hit = Hit::bare(
            source,
            source.line_of(at.start),
            at,
            Some(self.name().into()),
        );
        let mut meaning = Meaning {
            kind: Some(self.kind()),
            role: Role::Definition,
            ..source.surroundings(at.start)
        };

        if let Symbol::Made(made) = self {
            if !made.container.is_empty() {
                meaning.container = Some(made.container.clone());
            }
            meaning.role = made.role;
            hit.reason = Some(Arc::new(made.how.clone()));
        }
        Hit {
            meaning: Some(meaning.into()),
            ..hit
        }
    }
}

/// Drops each item that is the same symbol as an earlier one.
pub(super) fn keep_distinct<T>(items: &mut Vec<T>, symbol: impl Fn(&T) -> &Symbol) {
    if items.len() > 1 {
        let mut seen = hashbrown::HashSet::new();
        items.retain(|item| seen.insert(symbol(item).id()));
    }
}
