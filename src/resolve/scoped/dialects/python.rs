//! Python's packages, and the forms of its `typing` module.

use bstr::{BString, ByteSlice};

use super::{Dialect, Located};
use crate::checkout::{file_name, folder_of, joined};
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Form, Part, Way};
use crate::lang::words::ascii_words;
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::layout::{stem_of, upwards};
use crate::resolve::scoped::lookup::Sought;
use crate::resolve::scoped::meaning::{Meaning, Module, Want};
use crate::resolve::scoped::node::{Binder, Node};
use crate::resolve::scoped::types::{Outsider, Type};
use crate::search::ranking::nearness;

const INITS: [&str; 2] = ["__init__.py", "__init__.pyi"];
/// The folders under a project's own that its packages are kept in.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];
const PROJECT_FILES: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

pub struct Python;

/// Where a module is.
enum Home {
    File(BString),
    /// A package with no `__init__.py`.
    Folder(BString),
}

impl Home {
    /// The folder of its submodules.
    fn folder(&self) -> Option<&[u8]> {
        match self {
            Home::File(path) => (stem_of(path) == b"__init__").then(|| folder_of(path)),
            Home::Folder(folder) => Some(folder),
        }
    }
}

fn file_in(checker: &Checker, folder: &[u8], name: &str) -> Option<Home> {
    let names = [".py", ".pyi"].map(|extension| {
        [
            format!("{name}/__init__{extension}"),
            format!("{name}{extension}"),
        ]
    });
    checker.first_file(folder, names.concat()).map(Home::File)
}

fn module_in(checker: &Checker, folder: &[u8], name: &str) -> Option<Home> {
    file_in(checker, folder, name).or_else(|| {
        let inner = joined(folder, name.as_bytes());
        checker
            .has_folder(&inner)
            .then(|| Home::Folder((*inner).into()))
    })
}

fn is_package(checker: &Checker, folder: &[u8]) -> bool {
    checker.first_file(folder, INITS).is_some()
}

/// The folders that an absolute import in a file may start from, the nearest first.
fn roots(checker: &Checker, from: &[u8]) -> Vec<BString> {
    let plain = upwards(folder_of(from)).filter(|folder| !is_package(checker, folder));
    let with_sources = plain.flat_map(|folder| {
        let sources = SOURCE_FOLDERS.map(|name| BString::from(&*joined(folder, name.as_bytes())));
        std::iter::once(folder.into()).chain(sources)
    });
    with_sources.collect()
}

/// The package or module that an absolute import starts with.
fn top_level(checker: &Checker, from: &[u8], name: &str) -> Option<(Home, Confidence)> {
    let is_standard = checker
        .resolver
        .conventions()
        .libraries
        .python_modules
        .has(name);
    let roots = roots(checker, from);

    if is_standard && !checker.is_library(from) {
        // A `types.py` beside a script hides the standard one, unless the script is run as a module.
        let beside = roots
            .first()
            .filter(|root| **root == folder_of(from))
            .and_then(|root| file_in(checker, root, name));
        let is_itself = matches!(&beside, Some(Home::File(path)) if path == from);
        if let Some(home) = beside.filter(|_| !is_itself) {
            return Some((home, Confidence::Doubted(Doubt::Condition)));
        }
    } else if let Some(home) = roots.iter().find_map(|root| file_in(checker, root, name)) {
        return Some((home, Confidence::Proved));
    } else if let Some(found) = in_other_project(checker, from, name) {
        return Some(found);
    }

    let installed = checker.library_folders(if is_standard {
        "python"
    } else {
        "python_packages"
    });
    let library = installed
        .iter()
        .find_map(|folder| module_in(checker, folder, name));
    let without_init = || {
        roots
            .iter()
            .filter(|_| !is_standard)
            .find_map(|root| module_in(checker, root, name))
    };
    library
        .or_else(without_init)
        .map(|home| (home, Confidence::Proved))
}

/// A package elsewhere in the checkout, which may be installed or on the path.
fn in_other_project(checker: &Checker, from: &[u8], name: &str) -> Option<(Home, Confidence)> {
    let mut inits = checker.files_named(INITS[0]);
    inits.retain(|init| {
        let package = folder_of(init);
        file_name(package) == name.as_bytes() && !is_package(checker, folder_of(package))
    });
    inits.sort_by_key(|init| -nearness(from, init));

    let init = inits.first()?;
    let mut around = upwards(folder_of(folder_of(init))).take(2);
    let is_project = around.any(|folder| {
        let paths = PROJECT_FILES.map(|name| joined(folder, name.as_bytes()));
        paths.iter().any(|path| {
            checker
                .files_named(&file_name(path).to_str_lossy())
                .iter()
                .any(|known| known == &**path)
        })
    });
    Some((
        Home::File(init.clone()),
        Confidence::proved_if(is_project && inits.len() == 1, Doubt::OutOfSight),
    ))
}

fn find(checker: &Checker, from: &[u8], specified: &str) -> Option<(Home, Confidence)> {
    let dotted = specified.trim_start_matches('.');
    let mut names = dotted
        .split('.')
        .map(str::trim)
        .filter(|name| !name.is_empty());

    let (mut home, confidence) = match specified.len() - dotted.len() {
        0 => top_level(checker, from, names.next()?)?,
        dots => {
            let folder = upwards(folder_of(from)).nth(dots - 1)?;
            let home = checker
                .first_file(folder, INITS)
                .map_or(Home::Folder(folder.into()), Home::File);
            (home, Confidence::Proved)
        }
    };
    for name in names {
        home = module_in(checker, home.folder()?, name)?;
    }
    Some((home, confidence))
}

fn meaning_of(checker: &Checker, home: &Home) -> Meaning {
    match home {
        Home::File(path) => checker.module_in(path),
        Home::Folder(folder) => Meaning::module(Module::Package(folder[..].into())),
    }
}

/// The type that one of `typing`'s forms makes of its arguments.
fn typing_form(checker: &Checker, name: &str, node: &Node) -> Option<Type> {
    let items = || checker.written_items(node);
    Some(match name {
        "Any" => Type::Unknown,
        "NoReturn" | "Never" => Type::Never,
        "Self" => checker.own_type(node),
        "Union" => Type::either(items()),
        "Type" | "type" if node.has(Part::Item) => Type::either(items()).class(),
        "Tuple" | "tuple"
            if node.parts(Part::Item).all(|item| item.text() != "...") && node.has(Part::Item) =>
        {
            Type::Tuple(items().into())
        }
        "Callable" => checker.builtin("__Callable", {
            // `Callable[[Row], Cell]`
            let mut parts = node.parts(Part::Item);
            let list = parts
                .next()
                .map(|list| list.part(Part::Value).unwrap_or(list));
            let result = parts
                .next()
                .map_or(Type::Unknown, |result| checker.written(&result));
            std::iter::once(result)
                .chain(list.iter().flat_map(|list| checker.written_items(list)))
                .collect()
        }),
        _ => return None,
    })
}

/// The `"Row"` of `Rows = List["Row"]`. Outside an annotation, no grammar can tell that it is code.
fn quoted_type(checker: &Checker, node: &Node) -> Option<Type> {
    let is_value = || {
        let generic = node.owner().part(Part::Object);
        generic.is_some_and(|generic| generic.text().ends_with("Literal"))
    };
    if node.form() != Form::Literal || node.label() != "str" || is_value() {
        return None;
    }

    let sought = Sought {
        name: node.specified(),
        want: Want::Any,
        place: node,
    };
    let found = checker.lookup(sought);
    let named = found
        .is_found()
        .then(|| checker.type_named(&found, Vec::new()));
    Some(named.unwrap_or_default())
}

impl Dialect for Python {
    fn sketch(&self) -> Option<&'static str> {
        Some("python.pyi")
    }

    fn locate(&self, checker: &Checker, from: &[u8], spelled: &str) -> Located {
        // The last part may be a name in the module.
        let module = spelled.rfind('.').map(|dot| {
            let is_relative = spelled[..dot].bytes().all(|byte| byte == b'.');
            &spelled[..dot + usize::from(is_relative)]
        });

        match find(checker, from, spelled).or_else(|| find(checker, from, module?)) {
            Some((Home::File(path), confidence)) => Located::at(path, confidence),
            _ => Located::OUTSIDE,
        }
    }

    fn module(&self, checker: &Checker, place: &Node, specified: &str) -> Meaning {
        // The sketch says more of these than their source does.
        let first = specified.split('.').next().unwrap_or_default();
        let is_sketched = matches!(first, "typing" | "typing_extensions");

        match find(checker, place.path(), specified).filter(|_| !is_sketched) {
            Some((home, confidence)) => meaning_of(checker, &home).resting_on(confidence),
            // A build may make what is missing from the checkout's own package.
            None if first.is_empty() => Meaning::Unknown,
            None => Meaning::Outside(Outsider::standard(specified)),
        }
    }

    fn inside(&self, checker: &Checker, module: &Module, sought: Sought) -> Option<Meaning> {
        let home = match module {
            Module::Scope(root) => Home::File(root.path().into()),
            Module::Package(folder) => Home::Folder(folder[..].into()),
        };
        Some(meaning_of(
            checker,
            &module_in(checker, home.folder()?, sought.name)?,
        ))
    }

    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        checker
            .in_sketch(sought.name, sought.want)
            .unwrap_or_else(|| {
                if checker.has_unknown_wildcard(sought.place) {
                    Meaning::Unknown
                } else {
                    Meaning::Outside(Outsider::named(sought.name))
                }
            })
    }

    fn passes_on(&self, _wildcard: &Node, _place: &Node) -> bool {
        true
    }

    /// Those in `__all__`, or else those with no underscore before them.
    fn wildcard_takes(&self, module: &Module, name: &str) -> bool {
        let Module::Scope(root) = module else {
            return false;
        };
        let lists = root.binders_of("__all__");
        let value = lists
            .first()
            .and_then(|list| list.word.owner().part(Part::Value));

        // A list that is put together, or added to, may have any name.
        let is_plain = |value: &Node| {
            matches!(value.form(), Form::Literal | Form::Tuple)
                && root.source().occurrences("__all__").len() == 1
        };
        match value.filter(is_plain) {
            Some(list) => list.text().split(['"', '\'']).any(|listed| listed == name),
            None => !name.starts_with('_'),
        }
    }

    /// It goes by the text, since the bodies of functions may not have been parsed.
    fn is_set_elsewhere(&self, variable: &Binder) -> bool {
        let scope = variable.scope();
        let keyword = if scope.is_root() {
            "global "
        } else {
            "nonlocal "
        };
        let text = scope.span().of(&scope.source().text);

        let mut lists = text
            .find_iter(keyword)
            .filter_map(|at| text[at..].lines().next());
        variable.way != Way::Member
            && lists
                .any(|list| ascii_words(list).any(|word| word == variable.word.text().as_bytes()))
    }

    fn is_public(&self, binder: &Binder) -> bool {
        !binder.word.text().starts_with('_')
    }

    fn special_type(&self, checker: &Checker, node: &Node) -> Option<Type> {
        if let Some(named) = quoted_type(checker, node) {
            return Some(named);
        }

        let word = node.last_word()?;
        let name = match checker.meaning(&word) {
            Meaning::Outside(outsider) => outsider.last_name().to_owned(),
            found => found
                .first_binder()
                .filter(|binder| binder.word.is_in_sketch())?
                .word
                .text()
                .to_owned(),
        };
        typing_form(checker, &name, node)
    }

    fn special_value(&self, checker: &Checker, node: &Node) -> Option<Type> {
        // `type(shape)` and `shape.__class__`
        let object = match node.form() {
            Form::Call if node.part(Part::Callee)?.text() == "type" => node.part(Part::Given)?,
            Form::Select if node.part(Part::Name)?.text() == "__class__" => {
                node.part(Part::Object)?
            }
            Form::Select => return enum_member(checker, node),
            _ => return None,
        };
        Some(checker.value(&object).class())
    }

    fn rest_type(&self, checker: &Checker, parameter: &Node, each: Type) -> Type {
        if parameter.text().starts_with("**") {
            checker.builtin("dict", vec![checker.builtin("str", Vec::new()), each])
        } else {
            checker.builtin("tuple", vec![each])
        }
    }
}

/// `Colour.RED` is a `Colour`, though it is written as a number.
fn enum_member(checker: &Checker, select: &Node) -> Option<Type> {
    let Type::Class(class) = checker.value_of_part(select, Part::Object) else {
        return None;
    };
    let is_enum = class
        .node
        .parts(Part::Base)
        .any(|base| base.text().ends_with("Enum") || base.text().ends_with("Flag"));
    let is_constant = class
        .node
        .binders_of(select.part(Part::Name)?.name())
        .iter()
        .any(|binder| binder.kind().is_object());
    (is_enum && is_constant).then_some(Type::Object(class))
}
