//! A unit: one file with all that it includes, as a compiler would be given it. What a header means
//! depends on the unit that reads it, so whatever is remembered about that is remembered here.

use std::sync::Arc;

use super::crowds::ByScope;
use super::expression::FreeFunctions;
use super::flow::Pastes;
use super::initialisers::Placed;
use super::lookup::{Declared, Directive, Found, Scope, Want};
use super::macro_arguments::Fate;
use super::overloads::Fit;
use super::preprocessor::includes::{Host, host_of};
use super::preprocessor::{Context, Point, Preprocessor};
use super::sieve::{Criterion, Sieve};
use super::temporaries::Temporary;
use super::types::{Bindings, Bodies, Instance, Shelves, Type, UNBOUND};
use crate::files::{self, FileId, Version};
use crate::index::RowId;
use crate::lang::Role;
use crate::lang::cpp::conditions::{self, Truth};
use crate::resolve::catalogue::Brief;
use crate::resolve::{Decl, Memo, Resolver, Symbol, SymbolId};
use crate::source::{NameHash, Source};

/// How many macros deep an expression is followed for its type.
const DEEPEST_EXPANSION: u8 = 16;

#[derive(Clone)]
pub struct Unit<'r> {
    pub resolver: &'r Resolver<'r>,
    pub memos: Arc<UnitMemos>,
    /// While a called name is looked up, what narrows a crowd of its overloads. No memo's key holds
    /// it, so a lookup that is remembered is made in [`Self::unsieved`].
    pub sieve: Option<Arc<Sieve>>,
    /// While the name that is asked about is looked up, that name. It is then taken from the real
    /// headers, and not from the sketch. No memo's key holds this either.
    pub shown: Option<Arc<str>>,
}

/// Which headers a unit reads.
#[derive(Clone, Copy, PartialEq)]
enum Headers {
    Own,
    /// That takes longer, and is done only for a name that the checkout cannot explain.
    AlsoSystem,
}

/// What tells one unit from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct UnitKey {
    file: FileId,
    /// The start of the `#if` arm that is taken as on.
    arm: Option<u32>,
    /// The `#include` that a fragment is read from, if not the nearest.
    host: Option<SymbolId>,
    sees_system: bool,
}

pub struct UnitMemos {
    context: Context,
    /// By the start of the stretch of text that has these scopes.
    pub scopes: Memo<SymbolId, Arc<[Scope]>>,
    /// By namespace and name.
    pub declared: Memo<(String, String), Arc<Declared>>,
    /// By a file that has a crowd of one name, and that name.
    pub by_scope: Memo<(FileId, String), Option<Arc<ByScope>>>,
    pub directives: Memo<(), Arc<[Directive]>>,
    /// By the class, enum or namespace that holds them, and name.
    pub made: Memo<(Option<Decl>, String), Vec<Symbol>>,
    /// The words of each row's expansion, by the row and the `#include` that reads it.
    pub row_words: Memo<(SymbolId, Option<SymbolId>), Arc<[NameHash]>>,
    /// The functions of a name that macros make outside classes.
    pub overloads: Memo<String, Vec<Symbol>>,
    pub mixed_in: Memo<Decl, Found>,
    pub first_mixins: Memo<Decl, Option<u32>>,
    /// By name.
    pub free_functions: Memo<String, Arc<FreeFunctions>>,
    /// By the first of a crowd of functions, and how many they are.
    pub shelves: Memo<(Decl, usize, Criterion), Option<Arc<Shelves>>>,
    /// By a class's file, scope and name.
    pub families: Memo<(FileId, String, String, Role), Arc<[Decl]>>,
    /// By a template with a large family, and the bindings around it.
    pub specialisations: Memo<(Decl, Bindings), Option<Arc<Shelves>>>,
    /// By the opening brace of a long initialiser.
    pub layouts: Memo<(SymbolId, Type), Arc<[Placed]>>,
    /// The names that the file's macro calls paste together from a piece.
    pub pasted: Memo<String, Arc<Pastes>>,
    /// What each `using a::b` names.
    pub imports: Memo<(SymbolId, Bindings, Want), Option<Found>>,
    /// By macro and argument.
    pub fates: Memo<(Decl, usize), Fate>,
    /// By macro and argument, and whether that is an address.
    pub assigners: Memo<(Decl, usize, bool), bool>,
    pub types: Memo<(SymbolId, Bindings), Type>,
    /// By the declaration that it stands in, its name and its operands.
    pub operators: Memo<(SymbolId, String, Vec<Type>), Found>,
    pub values: Memo<(SymbolId, Bindings), Option<i64>>,
    pub parameters: Memo<(SymbolId, Bindings), Arc<[Type]>>,
    pub bodies: Memo<Arc<Instance>, Bodies>,
    pub bases: Memo<Arc<Instance>, Arc<[Type]>>,
    pub conversions: Memo<(Type, Type), Fit>,
}

/// A place where a name is written.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    pub source: &'s Arc<Source>,
    pub offset: u32,
    /// What the template parameters in force there stand for.
    pub bindings: &'s Bindings,
    /// How many macros were expanded to get the text that is being read there.
    expansions: u8,
    /// What that text has declared so far.
    pub temporaries: &'s [Temporary],
}

impl<'s> Site<'s> {
    pub fn new(source: &'s Arc<Source>, offset: u32) -> Site<'s> {
        Site {
            source,
            offset,
            bindings: &UNBOUND,
            expansions: 0,
            temporaries: &[],
        }
    }

    /// Where a declaration's name stands.
    pub fn of(decl: &'s Decl) -> Site<'s> {
        Site::new(&decl.source, decl.at.start)
    }

    /// Where the names are looked up that stand at an offset of a symbol's declaration. For one
    /// that a macro makes, that is where the macro is called.
    pub fn within(symbol: &'s Symbol, offset: u32) -> Site<'s> {
        match symbol {
            Symbol::Made(made) if let Some(expanded) = &made.expanded => {
                Site::new(&expanded.host, expanded.offset)
            }
            other => Site::new(other.source(), offset),
        }
    }

    pub fn at(self, offset: u32) -> Site<'s> {
        Site { offset, ..self }
    }

    pub fn with(self, bindings: &'s Bindings) -> Site<'s> {
        Site { bindings, ..self }
    }

    pub fn point(self) -> Point<'s> {
        Point {
            source: self.source,
            offset: self.offset,
        }
    }

    pub fn may_expand(self) -> bool {
        self.expansions < DEEPEST_EXPANSION
    }

    /// The same place, for reading what a macro becomes there.
    pub fn in_expansion(self) -> Site<'s> {
        Site {
            expansions: self.expansions + 1,
            ..self
        }
    }

    pub fn is_in_expansion(self) -> bool {
        self.expansions > 0
    }

    /// The same place, for reading text in which no macro is to be expanded.
    pub fn without_macros(self) -> Site<'s> {
        Site {
            expansions: DEEPEST_EXPANSION,
            ..self
        }
    }
}

/// The place that must be compiled for a declaration to be what it is. A class's body can stand
/// under an `#if` that its name does not.
pub fn point_of_decl(decl: &Decl) -> Point<'_> {
    let has_body = decl.kind.is_class() && !decl.body.is_empty();
    Point {
        source: &decl.source,
        offset: if has_body {
            decl.body.start
        } else {
            decl.at.start
        },
    }
}

pub fn point_of(symbol: &Symbol) -> Point<'_> {
    if let Some(decl) = symbol.decl() {
        return point_of_decl(decl);
    }
    Point {
        source: symbol.source(),
        offset: symbol.at().start,
    }
}

impl UnitMemos {
    fn new(context: Context) -> UnitMemos {
        UnitMemos {
            context,
            scopes: Memo::default(),
            declared: Memo::default(),
            by_scope: Memo::default(),
            directives: Memo::default(),
            made: Memo::default(),
            row_words: Memo::default(),
            overloads: Memo::default(),
            mixed_in: Memo::default(),
            first_mixins: Memo::default(),
            free_functions: Memo::default(),
            shelves: Memo::default(),
            families: Memo::default(),
            specialisations: Memo::default(),
            layouts: Memo::default(),
            pasted: Memo::default(),
            imports: Memo::default(),
            fates: Memo::default(),
            assigners: Memo::default(),
            types: Memo::default(),
            operators: Memo::default(),
            values: Memo::default(),
            parameters: Memo::default(),
            bodies: Memo::default(),
            bases: Memo::default(),
            conversions: Memo::default(),
        }
    }
}

impl<'r> Unit<'r> {
    /// A file's unit, in a build that compiles the text at an offset.
    pub fn at(resolver: &'r Resolver<'r>, source: &Arc<Source>, offset: u32) -> Unit<'r> {
        Unit::keeping(resolver, source, Some(offset), None, Headers::Own)
    }

    /// As [`Self::at`], with the system's headers read too.
    pub fn with_system(resolver: &'r Resolver<'r>, source: &Arc<Source>, offset: u32) -> Unit<'r> {
        Unit::keeping(resolver, source, Some(offset), None, Headers::AlsoSystem)
    }

    /// As [`Self::at`], for a fragment as one place includes it.
    pub fn hosted(
        resolver: &'r Resolver<'r>,
        source: &Arc<Source>,
        offset: u32,
        host: &Host,
    ) -> Unit<'r> {
        Unit::keeping(resolver, source, Some(offset), Some(host), Headers::Own)
    }

    /// A file's unit, with nothing assumed.
    pub fn of(resolver: &'r Resolver<'r>, source: &Arc<Source>) -> Unit<'r> {
        Unit::keeping(resolver, source, None, None, Headers::Own)
    }

    fn keeping(
        resolver: &'r Resolver<'r>,
        source: &Arc<Source>,
        offset: Option<u32>,
        host: Option<&Host>,
        headers: Headers,
    ) -> Unit<'r> {
        let arm = offset.and_then(|offset| conditions::arm_around(source.outline(), offset));
        let arm = arm.map(|arm| arm.body.start);
        let sees_system = headers == Headers::AlsoSystem || resolver.is_system_file(source.file);
        let new = || {
            let host = host.cloned().or_else(|| host_of(resolver, source));
            Arc::new(UnitMemos::new(Context::new(
                resolver,
                source,
                arm,
                host,
                sees_system,
            )))
        };
        let key = UnitKey {
            file: source.file,
            arm,
            host: host.map(|host| SymbolId::at(&host.source, host.offset)),
            sees_system,
        };

        let memos = resolver.cpp.units.read(&key, || Some(new()));
        Unit {
            resolver,
            memos: memos.unwrap_or_else(new),
            sieve: None,
            shown: None,
        }
    }

    /// A unit for names that stand in no file.
    pub fn of_nowhere(resolver: &'r Resolver<'r>) -> Unit<'r> {
        let nowhere = Source::in_memory(b"nowhere.c", Vec::new(), resolver.conventions().clone());
        Unit::of(resolver, &Arc::new(nowhere))
    }

    /// The unit to read a place in: this one if it may include the file, else the file's own.
    pub fn reading(&self, point: Point) -> Unit<'r> {
        if self.preprocessor().reads(point.source) > Truth::Off {
            self.clone()
        } else {
            Unit::at(self.resolver, point.source, point.offset)
        }
    }

    pub fn preprocessor(&self) -> Preprocessor<'_> {
        Preprocessor {
            resolver: self.resolver,
            context: &self.memos.context,
        }
    }

    pub fn sees_system(&self) -> bool {
        self.memos.context.sees_system
    }

    pub fn origin(&self) -> &Arc<Source> {
        &self.memos.context.origin
    }

    /// The files with a wanted declaration of a name: the index's, and the annexed ones in sight.
    pub fn files_declaring(
        &self,
        name: &str,
        is_wanted: impl Fn(RowId, Brief) -> bool,
    ) -> Vec<RowId> {
        let mut rows = self.resolver.files_declaring(name, &is_wanted);
        rows.extend(self.preprocessor().annexed_declaring(name, is_wanted));
        rows
    }

    /// Where the asking file is included, if it is a fragment.
    pub fn host(&self) -> Option<Point<'_>> {
        let Host { source, offset } = self.memos.context.host.as_ref()?;
        Some(Point {
            source,
            offset: *offset,
        })
    }

    /// The sketch of the standard library.
    pub fn library(&self) -> Option<Arc<Source>> {
        let checkout = &self.resolver.corpus.checkout;
        let load = || {
            Source::load(checkout, files::library(), Version::unknown(0))
                .ok()
                .map(Arc::new)
        };
        self.resolver.catalogue.ground.cpp.library.read(&(), load)
    }
}
