//! Rust's paths, its privacy and its macros.

use bstr::ByteSlice;

use super::{Dialect, Located, rust_cfg, rust_crates, rust_macros};
use crate::checkout::is_within;
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::lookup::Sought;
use crate::resolve::scoped::made::Matched;
use crate::resolve::scoped::meaning::{Meaning, Module, Want};
use crate::resolve::scoped::node::{Binder, Node};
use crate::resolve::scoped::types::{Outsider, Type};

pub struct Rust;

/// The module that a node is written in.
fn module_around(node: &Node) -> Node {
    node.scopes()
        .find(|scope| scope.form().is_module())
        .unwrap_or_else(|| node.root())
}

fn parent_of(checker: &Checker, module: &Node) -> Meaning {
    if !module.is_root() {
        return Meaning::module(Module::Scope(module_around(module)));
    }
    let Some(parent) =
        rust_crates::parent_file(checker, module.path()).and_then(|path| checker.root_of(&path))
    else {
        return Meaning::Unknown;
    };

    // The layout can mislead, where a `#[path]` or an inline module stands between.
    let is_own = |node: &Node| {
        node.label() == "file"
            && rust_crates::files_of(checker, node)
                .iter()
                .any(|path| path == module.path())
    };
    let declaration = parent.everything().find(is_own);
    match declaration {
        Some(declaration) => Meaning::module(Module::Scope(module_around(&declaration))),
        None => Meaning::module(Module::Scope(parent)).doubting(Doubt::Host),
    }
}

fn crate_of(checker: &Checker, place: &Node) -> Meaning {
    let is_sure = !rust_crates::is_stray(checker, place.path());
    let root = checker.module_in(&rust_crates::root_file(checker, place.path()));
    root.resting_on(Confidence::proved_if(is_sure, Doubt::Host))
}

/// A macro such as `automod::dir!` can declare a module for each file of a folder.
fn made_module(checker: &Checker, parent: &Node, sought: Sought) -> Option<Meaning> {
    let has_macro = parent.is_root() && parent.unnamed(Form::Call).next().is_some();
    if !has_macro || !matches!(sought.want, Want::Type | Want::Any) {
        return None;
    }

    let file = rust_crates::child_of(checker, parent.path(), sought.name)?;
    Some(checker.module_in(&file).doubting(Doubt::Host))
}

/// Whether an import around a place has a name, be it found or not.
fn is_imported(name: &str, place: &Node) -> bool {
    let mut binders = place.scopes().flat_map(|scope| scope.binders_of(name));
    place.import().is_none() && binders.any(|binder| binder.kind() == Kind::Import)
}

fn other_crate(checker: &Checker, sought: Sought) -> Option<Meaning> {
    let Located { paths, confidence } =
        rust_crates::find(checker, sought.place.path(), sought.name)?;
    Some(match paths.first() {
        Some(root) => checker.module_in(root).resting_on(confidence),
        None if rust_crates::is_standard(sought.name) => {
            Meaning::Outside(Outsider::standard(sought.name))
        }
        None => Meaning::Outside(Outsider::named(sought.name)),
    })
}

fn is_public(word: &Node) -> bool {
    let item = word.import().unwrap_or_else(|| {
        if word.form().is_word() {
            word.owner()
        } else {
            word.clone()
        }
    });
    item.text().starts_with("pub") || item.form() == Form::Declares(Kind::Enumerator)
}

/// `use super::*` takes what is private too. A path that names a thing is taken to be allowed to.
fn sees_private(place: &Node) -> bool {
    let from = place
        .part(Part::From)
        .filter(|_| place.form() == Form::Wildcard);
    from.is_none_or(|from| {
        from.text()
            .split("::")
            .all(|part| matches!(part, "super" | "crate" | "self"))
    })
}

/// A `macro_rules!` is seen by all that comes after it in its crate, with no import.
fn macro_in_crate(checker: &Checker, from: &[u8], name: &str) -> Option<Meaning> {
    let resolver = checker.resolver;
    let mut rows = resolver.files_declaring(name, |row, found| {
        found.kind == Kind::Macro && resolver.indexed(row).language().name() == "rust"
    });
    rows.sort_by_cached_key(|&row| resolver.rank(row, from));

    let package = rust_crates::manifest_of(checker, from);
    let is_near = |binder: &Binder| {
        package
            .as_ref()
            .is_none_or(|package| is_within(binder.word.path(), package.folder()))
    };
    let is_exported = |binder: &Binder| {
        binder
            .word
            .owner()
            .parts(Part::Mark)
            .any(|mark| mark.text().contains("macro_export"))
    };

    let roots = rows.into_iter().filter_map(|row| checker.root_of_row(row));
    let mut binders: Vec<Binder> = roots
        .flat_map(|root| root.every_binder().collect::<Vec<_>>())
        .collect();
    binders.retain(|binder| {
        let is_local = binder.word.scopes().any(|scope| scope.form().is_function());
        binder.kind() == Kind::Macro
            && binder.word.name() == name
            && !is_local
            && (is_near(binder) || is_exported(binder))
    });

    let has_near = binders.iter().any(is_near);
    binders.retain(|binder| is_near(binder) == has_near);
    binders.sort_by_cached_key(|binder| Rust.unlikelihood(checker, &binder.word));

    // One with the name of a standard macro hides that in a part of the crate at most.
    let is_sure = has_near && checker.in_sketch(name, Want::Macro).is_none();
    let found = Meaning::among(
        binders.into_iter().map(Into::into).collect(),
        Doubt::Condition,
    )?;
    Some(found.resting_on(Confidence::proved_if(is_sure, Doubt::OutOfSight)))
}

/// Whether a wildcard around a place takes names from outside the checkout.
fn has_outside_wildcard(checker: &Checker, place: &Node) -> bool {
    let is_outside = |wildcard: Node| {
        !wildcard.holds(place) && matches!(checker.source_of(&wildcard), Some(Meaning::Outside(_)))
    };
    place
        .scopes()
        .any(|scope| scope.unnamed(Form::Wildcard).any(is_outside))
}

impl Dialect for Rust {
    fn sketch(&self) -> Option<&'static str> {
        Some("rust.rs")
    }

    fn locate(&self, checker: &Checker, from: &[u8], spelled: &str) -> Located {
        rust_crates::locate(checker, from, spelled).unwrap_or(Located::OUTSIDE)
    }

    fn module_file(&self, checker: &Checker, declaration: &Node) -> Meaning {
        let files = rust_crates::files_of(checker, declaration);
        let modules = files.iter().map(|path| checker.module_in(path));
        Meaning::either(modules.collect(), Doubt::Condition).unwrap_or_default()
    }

    fn first_of_path(&self, checker: &Checker, sought: Sought) -> Option<Meaning> {
        if sought.place.owner().label() == "crate" {
            return other_crate(checker, sought)
                .or(Some(Meaning::Outside(Outsider::named(sought.name))));
        }
        checker.lookup(sought).known()
    }

    fn inside(&self, checker: &Checker, module: &Module, sought: Sought) -> Option<Meaning> {
        let Module::Scope(scope) = module else {
            return None;
        };
        if sought.name == "super" {
            return Some(parent_of(checker, scope));
        }

        // `#[macro_export]` puts a macro at its crate's root.
        let may_be_macro =
            matches!(sought.want, Want::Macro | Want::Any) && sought.place.form() != Form::Wildcard;
        let is_crate =
            || scope.is_root() && rust_crates::root_file(checker, scope.path()) == scope.path();
        let exported = (may_be_macro && is_crate())
            .then(|| macro_in_crate(checker, scope.path(), sought.name));
        exported
            .flatten()
            .or_else(|| made_module(checker, scope, sought))
    }

    fn before(&self, checker: &Checker, sought: Sought) -> Option<Meaning> {
        match sought.name {
            "crate" | "$crate" => Some(crate_of(checker, sought.place)),
            "self" => Some(Meaning::module(Module::Scope(module_around(sought.place)))),
            "super" => Some(parent_of(checker, &module_around(sought.place))),
            _ => None,
        }
    }

    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        let Sought { name, want, place } = sought;
        if place.is_in_sketch() {
            return checker.in_sketch(name, want).unwrap_or_default();
        }
        if name.starts_with('$') {
            return Meaning::Unknown;
        }
        if want == Want::Macro {
            return macro_in_crate(checker, place.path(), name)
                .unwrap_or(Meaning::Outside(Outsider::named(name)));
        }

        let starts_path =
            place.owner_as(Part::Object, Form::Path).is_some() || place.import().is_some();
        let in_prelude = || {
            let prelude = rust_crates::prelude(checker)?;
            checker
                .in_module(&Module::Scope(checker.root_of(&prelude)?), sought)
                .filter(Meaning::is_found)
        };
        // Before 2018, an import's path started at the crate's root. So does a renamed crate's.
        let in_root = || {
            checker
                .member_of(
                    &checker.type_named(&crate_of(checker, place), Vec::new()),
                    sought,
                )
                .known()
        };

        let found = starts_path.then(|| other_crate(checker, sought)).flatten();
        let found = found
            .or_else(in_prelude)
            .or_else(|| checker.in_sketch(name, want));
        let is_lower_case = name.starts_with(char::is_lowercase);

        found
            .or_else(|| (starts_path && is_lower_case).then(in_root)?)
            .unwrap_or_else(|| {
                // What is left is another crate, or from one, or made by a macro.
                let may_be_crate = starts_path && is_lower_case && !is_imported(name, place);
                if may_be_crate && !checker.has_unknown_wildcard(place)
                    || has_outside_wildcard(checker, place)
                {
                    Meaning::Outside(Outsider::named(name))
                } else {
                    Meaning::Unknown
                }
            })
    }

    fn matched(&self, definition: &Node, call: &Node) -> Option<Matched> {
        rust_macros::matched(definition, call)
    }

    fn is_exported(&self, binder: &Binder, place: &Node) -> bool {
        sees_private(place) || is_public(&binder.word)
    }

    fn passes_on(&self, wildcard: &Node, place: &Node) -> bool {
        sees_private(place) || is_public(wildcard)
    }

    fn unlikelihood(&self, checker: &Checker, word: &Node) -> u8 {
        let mut parts = word.path().split_str("/");
        if parts.any(rust_cfg::names_other_system) {
            return u8::MAX;
        }

        let marked = std::iter::once(word.clone()).chain(word.ancestors());
        let marks: Vec<Node> = marked
            .flat_map(|node| node.parts(Part::Mark).collect::<Vec<_>>())
            .collect();
        let branches = rust_cfg::open_branches(&word.source().text[..word.span().start as usize]);

        let of_condition = |attribute: &str| {
            let manifest = rust_crates::manifest_of(checker, word.path());
            rust_cfg::unlikelihood(attribute, manifest.as_ref().map(|own| &own.value))
        };
        let attributes = marks.iter().map(Node::text).chain(branches);
        let conditions = attributes.filter(|attribute| attribute.contains("cfg"));
        conditions.map(of_condition).max().unwrap_or(0)
    }

    fn is_public(&self, binder: &Binder) -> bool {
        let text = binder.word.owner().text().to_owned();
        text.starts_with("pub ")
            || binder.scope().text().starts_with("pub ")
                && binder.scope().form().has_members()
                && binder.kind() != Kind::Member
    }

    /// The sketch's `fn __format` says what `format!` gives.
    fn special_value(&self, checker: &Checker, node: &Node) -> Option<Type> {
        if node.label() != "macro" {
            return None;
        }
        let name = format!("__{}", node.part(Part::Callee)?.last_word()?.name());
        let Some(function) = checker
            .in_sketch(&name, Want::Value)
            .and_then(|found| found.first_binder()?.declaration())
        else {
            return Some(Type::Unknown);
        };

        let first = checker.protocol(&checker.value_of_part(node, Part::Value), "each");
        Some(
            checker
                .result(&function)
                .with(&checker.arguments_for(&function, first.as_slice())),
        )
    }
}
