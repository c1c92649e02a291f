//! The modules and the built-in types of JavaScript and TypeScript.

use std::sync::Arc;

use super::{Dialect, Located, packages};
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::lookup::Sought;
use crate::resolve::scoped::meaning::Meaning;
use crate::resolve::scoped::node::{Binder, Node};
use crate::resolve::scoped::types::{Outsider, Type};

/// So many files are read for a global of one name.
const MOST_SCRIPTS: usize = 16;

pub struct Ecmascript;

fn is_declaration_file(node: &Node) -> bool {
    [".d.ts", ".d.mts", ".d.cts"]
        .iter()
        .any(|end| node.path().ends_with(end.as_bytes()))
}

/// A file with no import and no export shares its top level with all others.
fn is_script(root: &Node) -> bool {
    let is_module = |node: Node| {
        node.form() == Form::Export || node.form().is_import() || node.has(Part::Exports)
    };
    !root.everything().any(is_module)
}

/// What scripts and `declare global` make of a name. Which scripts run together is not known.
fn global(checker: &Checker, sought: Sought) -> Option<Meaning> {
    let resolver = checker.resolver;
    let mut rows = resolver.files_declaring(sought.name, |row, found| {
        found.container.is_empty()
            && resolver
                .indexed(row)
                .language()
                .links_with(checker.language)
    });

    // A file with imports is seldom one that declares globals.
    let has_imports = |row| {
        let mut has_any = false;
        resolver.indexed(row).each_link(|_| has_any = true);
        has_any && !resolver.path(row).ends_with(b".d.ts")
    };
    rows.sort_by_cached_key(|&row| (has_imports(row), resolver.rank(row, sought.place.path())));

    let mut binders: Vec<Binder> = Vec::new();
    for root in rows
        .into_iter()
        .take(MOST_SCRIPTS)
        .filter_map(|row| checker.root_of_row(row))
    {
        let is_global = |binder: &Binder| {
            let scope = binder.scope();
            scope.is_root() && is_script(&root)
                || scope
                    .parent()
                    .is_some_and(|around| around.text().starts_with("declare global"))
        };
        let named = root
            .every_binder()
            .filter(|binder| binder.word.name() == sought.name && sought.want.admits(binder));
        binders.extend(named.filter(is_global));
    }

    let is_declared = binders
        .iter()
        .all(|binder| is_declaration_file(&binder.word) && !binder.kind().is_type());
    let found = Meaning::among(
        binders.into_iter().map(Into::into).collect(),
        Doubt::Condition,
    )?;
    Some(if is_declared {
        found
    } else {
        found.doubting(Doubt::OutOfSight)
    })
}

impl Dialect for Ecmascript {
    fn sketch(&self) -> Option<&'static str> {
        Some("ecmascript.d.ts")
    }

    fn locate(&self, checker: &Checker, from: &[u8], spelled: &str) -> Located {
        packages::find(checker, from, spelled).unwrap_or(Located::OUTSIDE)
    }

    fn module(&self, checker: &Checker, place: &Node, specified: &str) -> Meaning {
        match packages::find(checker, place.path(), specified) {
            Some(Located { paths, confidence }) => {
                checker.module_in(&paths[0]).resting_on(confidence)
            }
            // A build may make the file.
            None if packages::is_own_script(specified) => Meaning::Unknown,
            None => Meaning::Outside(Outsider::named(specified)),
        }
    }

    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        let found = checker
            .in_sketch(sought.name, sought.want)
            .or_else(|| global(checker, sought));
        found.unwrap_or_else(|| Meaning::Outside(Outsider::named(sought.name)))
    }

    fn is_exported(&self, binder: &Binder, _place: &Node) -> bool {
        let word = &binder.word;
        let is_ambient = || {
            let has_list = word
                .root()
                .every_binder()
                .any(|other| other.way == Way::Exported);
            is_declaration_file(word) && !has_list
                || word
                    .ancestors()
                    .any(|node| node.text().starts_with("declare "))
        };

        match binder.way {
            Way::Exported | Way::Member => true,
            Way::Imported => false,
            _ => {
                let mut around = word
                    .ancestors()
                    .take_while(|node| !node.is(&binder.scope()));
                around.any(|node| node.form() == Form::Export || node.has(Part::Exports))
                    || is_ambient()
            }
        }
    }

    fn passes_on(&self, _wildcard: &Node, _place: &Node) -> bool {
        true
    }

    fn is_public(&self, binder: &Binder) -> bool {
        let word = &binder.word;
        let is_private =
            word.text().starts_with('#') || word.owner().text().starts_with("private ");

        // Whatever type has a member of its name can reach a member.
        if binder.scope().form().has_members() && binder.kind() != Kind::Enumerator {
            return !is_private;
        }

        // The name of `(function again() {})` is bound in that function itself.
        let holder = |inner: &Binder| {
            let outer = inner.scope().part(Part::Name)?.binder()?;
            (outer.word != inner.word).then_some(outer)
        };
        let top = std::iter::successors(Some(binder.clone()), holder).last();
        !is_private
            && top.is_some_and(|top| {
                !top.scope().is_root() || self.is_exported(&top, word) || is_script(&word.root())
            })
    }

    /// `Shape.prototype` has the members of a `Shape`.
    fn special_value(&self, checker: &Checker, node: &Node) -> Option<Type> {
        let is_prototype =
            node.form() == Form::Select && node.part(Part::Name)?.text() == "prototype";
        is_prototype.then(|| checker.value_of_part(node, Part::Object).instance())
    }

    fn special_type(&self, checker: &Checker, node: &Node) -> Option<Type> {
        if node.form() == Form::Index {
            // `Options["size"]` and `Rows[number]`
            let object = checker.written_part(node, Part::Object);
            let key = node.part(Part::Item)?;
            if matches!(object, Type::Parameter(_) | Type::Keyed(..))
                && key.specified() != key.text()
            {
                return Some(Type::Keyed(Arc::new(object), key));
            }

            let element = || {
                checker
                    .protocol(&object, "index")
                    .filter(|_| matches!(key.text(), "number" | "string"))
            };
            return Some(
                checker
                    .by_literal_key(&object, &key)
                    .or_else(element)
                    .unwrap_or_default(),
            );
        }
        if node.form() == Form::Apply && node.part(Part::Object)?.text() == "ReturnType" {
            let (callables, confidence) =
                checker.callables(&checker.written_part(node, Part::Item), node);
            let result = callables
                .last()
                .map(|own| checker.result(&own.node).with(&own.arguments));
            return Some(result.unwrap_or_default().resting_on(confidence));
        }

        if node.form() == Form::Apply && node.part(Part::Object)?.text() == "Omit" {
            let keys = node.parts(Part::Item).nth(1)?;
            let names = keys
                .text()
                .split('|')
                .map(|key| key.trim().trim_matches(['"', '\'']).to_owned());

            let kept = Type::Without(
                Arc::new(checker.written_part(node, Part::Item)),
                names.collect(),
            );
            let is_spelled_out = keys
                .text()
                .split('|')
                .all(|key| key.trim().is_empty() || key.trim().starts_with(['"', '\'']));
            return Some(if is_spelled_out {
                kept
            } else {
                kept.doubting(Doubt::GuessedType)
            });
        }

        let class = match node.text() {
            "any" | "unknown" | "object" => return Some(Type::Unknown),
            "void" | "undefined" => return Some(Type::Null),
            "never" => return Some(Type::Never),
            "string" => "String",
            "number" => "Number",
            "boolean" => "Boolean",
            _ => return None,
        };
        Some(checker.builtin(class, Vec::new()))
    }
}
