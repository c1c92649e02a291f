//! Java's packages, and its numbers.

use bstr::ByteSlice;

use super::{Dialect, Located};
use crate::checkout::folder_of;
use crate::evidence::{Confidence, Doubt};
use crate::index::RowId;
use crate::lang::Span;
use crate::lang::grammar::{Form, Part};
use crate::lang::words::ascii_words;
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::lookup::Sought;
use crate::resolve::scoped::meaning::{Meaning, Module, Want};
use crate::resolve::scoped::node::{Binder, Node};
use crate::resolve::scoped::overloads::Fit;
use crate::resolve::scoped::types::{Outsider, Type};

/// Each with its class. A number widens to those after it, but for `char`, which none widens to.
const PRIMITIVES: [(&str, &str); 8] = [
    ("boolean", "Boolean"),
    ("byte", "Byte"),
    ("char", "Character"),
    ("short", "Short"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];
const INT: usize = 4;

/// So many files in the wrong folder are read to see whether they are in a package.
const MOST_STRAYS: usize = 8;

pub struct Java;

fn package_of(root: &Node) -> String {
    let name = root
        .unnamed(Form::Package)
        .next()
        .and_then(|package| package.part(Part::Name));
    name.map_or_else(String::new, |name| name.text().split_whitespace().collect())
}

fn is_folder_of(package: &str, path: &[u8]) -> bool {
    let mut folders = folder_of(path).rsplit_str("/");
    package
        .rsplit('.')
        .all(|part| folders.next() == Some(part.as_bytes()))
}

/// The files with a class of some name at their top level, the nearest first.
fn files_declaring(checker: &Checker, name: &str, from: &[u8]) -> Vec<RowId> {
    let resolver = checker.resolver;
    let mut rows = resolver.files_declaring(name, |row, found| {
        found.kind.is_type()
            && found.container.is_empty()
            && resolver.indexed(row).language().name() == "java"
    });
    rows.sort_by_cached_key(|&row| resolver.rank(row, from));
    rows
}

fn has_public(class: &Binder) -> bool {
    let head = Span {
        end: class.word.span().start,
        ..class.word.owner().span()
    };
    ascii_words(head.of(&class.word.source().text)).any(|word| word == b"public")
}

fn class_in(checker: &Checker, package: &str, sought: Sought) -> Option<Meaning> {
    let from = sought.place.path();
    let path = |row: RowId| checker.resolver.path(row);
    let all = files_declaring(checker, sought.name, from);

    // Files with no package see only those beside them.
    let is_placed = |&row: &RowId| {
        if package.is_empty() {
            folder_of(path(row)) == folder_of(from)
        } else {
            is_folder_of(package, path(row))
        }
    };
    let mut rows: Vec<RowId> = all.iter().copied().filter(is_placed).collect();
    if rows.is_empty() && !package.is_empty() {
        rows = all.into_iter().take(MOST_STRAYS).collect();
    }
    if let Some(&beside) = rows
        .iter()
        .find(|&&row| folder_of(path(row)) == folder_of(from))
    {
        rows = vec![beside];
    }

    let roots = rows.into_iter().filter_map(|row| checker.root_of_row(row));
    let binders = roots
        .filter(|root| package_of(root) == package)
        .flat_map(|root| root.binders_of(sought.name));

    // A wildcard takes only what is public.
    let is_taken = |class: &Binder| sought.place.form() != Form::Wildcard || has_public(class);
    let classes = binders.filter(|binder| binder.kind().is_type() && is_taken(binder));
    Meaning::among(classes.map(Into::into).collect(), Doubt::Condition)
}

fn package_named(name: &str) -> Meaning {
    Meaning::module(Module::Package(name.as_bytes().into()))
}

/// The name of a class of the sketch.
fn sketched_name(of: &Type) -> Option<Node> {
    match of.peeled().0 {
        Type::Object(class) if class.node.is_in_sketch() => class.node.part(Part::Name),
        _ => None,
    }
}

/// A primitive's position in [`PRIMITIVES`].
fn primitive(of: &Type) -> Option<usize> {
    let name = sketched_name(of)?;
    PRIMITIVES
        .iter()
        .position(|(own, _)| name.text().strip_prefix("__") == Some(own))
}

fn unboxed(of: &Type) -> Option<usize> {
    let name = sketched_name(of)?;
    PRIMITIVES
        .iter()
        .position(|(_, class)| name.text() == *class)
}

fn widens(from: usize, to: usize) -> bool {
    let names = (PRIMITIVES[from].0, PRIMITIVES[to].0);
    from > 0 && from < to && names.1 != "char" && names != ("char", "short")
}

fn primitive_type(checker: &Checker, position: usize) -> Type {
    checker.builtin(&format!("__{}", PRIMITIVES[position].0), Vec::new())
}

/// `"n" + 1` is a string, and `'a' + 1` an `int`.
fn operated(checker: &Checker, node: &Node) -> Type {
    let operands: Vec<Type> = node
        .parts(Part::Item)
        .map(|operand| checker.value(&operand))
        .collect();
    let is_string =
        |operand: &&Type| sketched_name(operand).is_some_and(|name| name.text() == "String");
    if let Some(string) = operands.iter().find(is_string) {
        return string.clone();
    }

    let numbers: Option<Vec<usize>> = operands
        .iter()
        .map(|operand| primitive(operand).or_else(|| unboxed(operand)))
        .collect();
    match numbers.and_then(|numbers| numbers.into_iter().max()) {
        Some(0) => primitive_type(checker, 0),
        Some(widest) => primitive_type(checker, widest.max(INT)),
        None => Type::Unknown,
    }
}

impl Dialect for Java {
    fn sketch(&self) -> Option<&'static str> {
        Some("java.java")
    }

    fn locate(&self, checker: &Checker, from: &[u8], spelled: &str) -> Located {
        // `shapes.Circle.Kind` and `shapes.Circle.of` are in the file of `Circle`.
        let parts: Vec<&str> = spelled.split('.').collect();
        let class = parts
            .iter()
            .position(|part| part.starts_with(char::is_uppercase));
        let package = parts[..class.unwrap_or(parts.len())].join(".");

        let mut rows = match class {
            Some(class) => files_declaring(checker, parts[class], from),
            None => checker.indexed_under(package.replace('.', "/").as_bytes()),
        };
        rows.retain(|&row| is_folder_of(&package, checker.resolver.path(row)));
        Located {
            confidence: Confidence::proved_if(class.is_none() || rows.len() <= 1, Doubt::Condition),
            paths: rows
                .into_iter()
                .map(|row| checker.resolver.path(row).into())
                .collect(),
        }
    }

    fn first_of_path(&self, _checker: &Checker, sought: Sought) -> Option<Meaning> {
        Some(package_named(sought.name))
    }

    fn inside(&self, checker: &Checker, module: &Module, sought: Sought) -> Option<Meaning> {
        let Module::Package(package) = module else {
            return None;
        };
        let package = package.to_str_lossy();
        let is_standard = package.split('.').next() == Some("java");

        let found = class_in(checker, &package, sought)
            .or_else(|| is_standard.then(|| checker.in_sketch(sought.name, Want::Type))?);
        if found.is_some() || sought.place.form() == Form::Wildcard {
            return found;
        }

        let qualified = format!("{package}.{}", sought.name);
        let is_package = sought.name.starts_with(char::is_lowercase) && sought.want != Want::Method;
        Some(if is_package {
            package_named(&qualified)
        } else {
            Meaning::Outside(Outsider::named(&qualified))
        })
    }

    fn beside(&self, checker: &Checker, sought: Sought) -> Option<Meaning> {
        let may_be_class = sought.want != Want::Method && !sought.place.is_in_sketch();
        may_be_class.then(|| class_in(checker, &package_of(&sought.place.root()), sought))?
    }

    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        if let Some(found) = checker.in_sketch(sought.name, sought.want) {
            return found;
        }
        if sought.name.starts_with(char::is_uppercase) {
            return Meaning::Outside(Outsider::named(sought.name));
        }

        // It is inherited from outside, or else it starts the name of a package.
        let classes = sought
            .place
            .scopes()
            .filter(|scope| scope.form().has_members());
        let mut inherited = classes.filter_map(|class| {
            checker
                .member_of(&checker.own_object(&class), sought)
                .known()
        });
        let is_qualifier = sought.place.role() == Part::Object;

        match inherited.next() {
            _ if is_qualifier && sought.want == Want::Type => package_named(sought.name),
            Some(found) if !matches!(sought.name, "java" | "javax" | "com" | "org") => found,
            _ if is_qualifier => package_named(sought.name),
            _ => Meaning::Outside(Outsider::named(sought.name)),
        }
    }

    fn is_public(&self, binder: &Binder) -> bool {
        let declaration = binder
            .word
            .ancestors()
            .find(|node| matches!(node.form(), Form::Declares(_) | Form::Let));
        let head = declaration.map(|node| {
            node.text()[..(binder.word.span().start - node.span().start) as usize].to_owned()
        });
        head.is_none_or(|head| !head.contains("private "))
    }

    fn special_type(&self, checker: &Checker, node: &Node) -> Option<Type> {
        let position = PRIMITIVES
            .iter()
            .position(|(name, _)| *name == node.text())?;
        Some(primitive_type(checker, position))
    }

    fn special_value(&self, checker: &Checker, node: &Node) -> Option<Type> {
        let label = if node.label() == "test" {
            "boolean"
        } else {
            node.label()
        };
        match PRIMITIVES.iter().position(|(name, _)| *name == label) {
            Some(position) => Some(primitive_type(checker, position)),
            None => (node.form() == Form::Operator).then(|| operated(checker, node)),
        }
    }

    fn rest_type(&self, checker: &Checker, _parameter: &Node, each: Type) -> Type {
        checker.in_arrays(each, 1)
    }

    fn fit(&self, checker: &Checker, actual: &Type, wanted: &Type) -> Option<Fit> {
        let by_number = |from: usize, to: usize, fit: Fit| {
            if from == to || widens(from, to) {
                fit
            } else {
                Fit::No
            }
        };

        Some(match (primitive(actual), primitive(wanted)) {
            (None, None) => return None,
            (Some(from), Some(to)) if from == to => Fit::Exact,
            (Some(from), Some(to)) => by_number(from, to, Fit::Widened),
            (None, Some(to)) => match (unboxed(actual), actual.peeled().0) {
                (Some(from), _) => by_number(from, to, Fit::Boxed),
                (None, Type::Unknown | Type::Either(_) | Type::Parameter(_)) => return None,
                (None, Type::Outside(outsider))
                    if outsider.name.is_empty()
                        || outsider.name.contains('.')
                            && !outsider.last_name().starts_with(char::is_uppercase)
                        || outsider
                            .last_name()
                            .chars()
                            .all(|letter| !letter.is_lowercase()) =>
                {
                    Fit::Maybe
                }
                (None, _) => Fit::No,
            },
            (Some(from), None) => {
                let Type::Object(class) = checker.builtin(PRIMITIVES[from].1, Vec::new()) else {
                    return None;
                };
                checker
                    .fit(&Type::Object(class.clone()), wanted, &class.node)
                    .max(Fit::Boxed)
            }
        })
    }
}
