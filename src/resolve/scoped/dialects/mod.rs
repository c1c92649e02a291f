//! What only one language has: above all, how it finds a module. One with no file here has scopes
//! and no more.

mod ecmascript;
mod go;
mod java;
mod packages;
mod protobuf;
mod python;
mod rust;
mod rust_cfg;
mod rust_crates;
mod rust_macros;

use bstr::BString;

use super::checker::Checker;
use super::lookup::Sought;
use super::made::Matched;
use super::meaning::{Meaning, Module, Want};
use super::node::{Binder, Node};
use super::overloads::Fit;
use super::types::Type;
use crate::evidence::{Confidence, Doubt};
use crate::index::RowId;
use crate::lang::Language;
use crate::resolve::catalogue::Brief;

/// The [unlikelihood](Dialect::unlikelihood) of what no choice of features builds on this machine.
pub const FOR_OTHER_SYSTEM: u8 = 2;

/// The files that an import leads to. With none, it leads outside.
#[derive(Clone)]
pub struct Located {
    pub paths: Vec<BString>,
    pub confidence: Confidence,
}

impl Located {
    pub const OUTSIDE: Located = Located {
        paths: Vec::new(),
        confidence: Confidence::Proved,
    };

    pub fn at(path: BString, confidence: Confidence) -> Located {
        Located {
            paths: vec![path],
            confidence,
        }
    }
}

pub trait Dialect: Sync {
    /// The name of its standard library's sketch in `assets/sketches/`.
    fn sketch(&self) -> Option<&'static str> {
        None
    }

    /// What an import in the file at `from` leads to, as the outline spells it. It goes by the
    /// layout and the manifests, so that a whole checkout's imports can be counted.
    fn locate(&self, _checker: &Checker, _from: &[u8], _spelled: &str) -> Located {
        Located::OUTSIDE
    }

    /// The module that a specifier names.
    fn module(&self, _checker: &Checker, _place: &Node, _specified: &str) -> Meaning {
        Meaning::Unknown
    }

    /// The file of a module that is declared with no body.
    fn module_file(&self, _checker: &Checker, _declaration: &Node) -> Meaning {
        Meaning::Unknown
    }

    /// The word that stands for a package's definition, though many files have one like it.
    fn package_name(&self, _checker: &Checker, _package: &[u8]) -> Option<Node> {
        None
    }

    /// What the first word of an import's path means.
    fn first_of_path(&self, checker: &Checker, sought: Sought) -> Option<Meaning> {
        checker.lookup(sought).known()
    }

    /// What a module has that none of its lines binds, such as a package's files.
    fn inside(&self, _checker: &Checker, _module: &Module, _sought: Sought) -> Option<Meaning> {
        None
    }

    /// What a bare name means whatever is in scope.
    fn before(&self, _checker: &Checker, _sought: Sought) -> Option<Meaning> {
        None
    }

    /// What it means where its own file does not bind it. This outranks a wildcard.
    fn beside(&self, _checker: &Checker, _sought: Sought) -> Option<Meaning> {
        None
    }

    /// What it means where nothing else has it.
    fn beyond(&self, _checker: &Checker, _sought: Sought) -> Meaning {
        Meaning::Unknown
    }

    /// The rule of a macro that a call fits.
    fn matched(&self, _definition: &Node, _call: &Node) -> Option<Matched> {
        None
    }

    /// Whether what a module binds can be taken from it at a place.
    fn is_exported(&self, _binder: &Binder, _place: &Node) -> bool {
        true
    }

    /// Whether what a module's wildcard takes can be taken from that module at a place.
    fn passes_on(&self, _wildcard: &Node, _place: &Node) -> bool {
        false
    }

    /// Whether a wildcard takes a name from a module that has it.
    fn wildcard_takes(&self, _module: &Module, _name: &str) -> bool {
        true
    }

    /// The methods of a name that are written apart from their class, each on its own.
    fn attached(&self, _checker: &Checker, _class: &Node, _name: &str) -> Vec<Binder> {
        Vec::new()
    }

    /// Whether a function inside a variable's scope says that it assigns to that variable.
    fn is_set_elsewhere(&self, _variable: &Binder) -> bool {
        false
    }

    /// Ranks twins: those that a build on this machine would leave out come last.
    fn unlikelihood(&self, _checker: &Checker, _word: &Node) -> u8 {
        0
    }

    /// Whether code outside the checkout could name a declaration.
    fn is_public(&self, _binder: &Binder) -> bool {
        true
    }

    /// A written type that follows no general rule.
    fn special_type(&self, _checker: &Checker, _node: &Node) -> Option<Type> {
        None
    }

    /// The type of an expression that follows no general rule.
    fn special_value(&self, _checker: &Checker, _node: &Node) -> Option<Type> {
        None
    }

    /// The type of a parameter that takes all the rest, each of which has a type.
    fn rest_type(&self, _checker: &Checker, _parameter: &Node, _each: Type) -> Type {
        Type::Unknown
    }

    /// How an argument fits a parameter, where the language converts one to the other.
    fn fit(&self, _checker: &Checker, _actual: &Type, _wanted: &Type) -> Option<Fit> {
        None
    }
}

struct ScopesOnly;

impl Dialect for ScopesOnly {
    /// Its imports are not read, so a class from another file is only known by its name.
    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        let resolver = checker.resolver;
        let is_class = |row: RowId, found: Brief| {
            found.kind.is_class()
                && resolver
                    .indexed(row)
                    .language()
                    .links_with(checker.language)
        };

        let rows = resolver.files_declaring(sought.name, is_class);
        let only = (rows.len() == 1 && sought.want != Want::Method)
            .then(|| resolver.declarations_in(&rows, sought.name, is_class));
        let binders = only
            .into_iter()
            .flatten()
            .filter_map(|class| Node::naming(&class)?.binder());
        Meaning::among(binders.map(Into::into).collect(), Doubt::ByName)
            .unwrap_or_default()
            .doubting(Doubt::OutOfSight)
    }
}

pub fn of(language: &Language) -> &'static dyn Dialect {
    match language.name() {
        "rust" => &rust::Rust,
        "go" => &go::Go,
        "python" => &python::Python,
        "java" => &java::Java,
        "javascript" | "typescript" => &ecmascript::Ecmascript,
        "protobuf" => &protobuf::Protobuf,
        _ => &ScopesOnly,
    }
}
