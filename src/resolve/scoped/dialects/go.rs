//! Go's packages, which are folders, and its modules, which `go.mod` names.

use bstr::{BString, ByteSlice};

use super::{Dialect, Located};
use crate::checkout::{file_name, folder_of, joined};
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::layout::{stem_of, upwards};
use crate::resolve::scoped::lookup::Sought;
use crate::resolve::scoped::meaning::{Meaning, Module};
use crate::resolve::scoped::node::{Binder, Node};
use crate::resolve::scoped::types::{Outsider, Type};

const MANIFEST: &str = "go.mod";
const WORKSPACE: &str = "go.work";

pub struct Go;

/// `tool/lint` of `example.org/tool/lint`, for the module `example.org`.
fn within<'p>(path: &'p str, module: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(module)?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(""))
}

/// The folder of the package with an import path.
fn folder_for(checker: &Checker, from: &[u8], path: &str) -> Option<(BString, Confidence)> {
    let own = checker.manifests_above(from, MANIFEST).next();
    let mut folders: Vec<(usize, BString, Confidence)> = Vec::new();

    // A module that is required comes from elsewhere, unless a workspace says otherwise.
    let has_workspace = || !checker.files_named(WORKSPACE).is_empty();
    let is_required = |module: &str| {
        own.as_ref()
            .is_some_and(|own| own.value["require"].get(module).is_some())
    };

    // Of the modules whose paths it starts with, the longest has it.
    let others = checker
        .files_named(MANIFEST)
        .into_iter()
        .filter(|path| !is_test_data(path));
    for manifest in own
        .clone()
        .into_iter()
        .chain(others.filter_map(|path| checker.manifest_quietly(&path)))
    {
        let Some(module) = manifest.value["module"].as_str() else {
            continue;
        };
        let Some(rest) = within(path, module).or((module == "std").then_some(path)) else {
            continue;
        };

        let confidence =
            Confidence::proved_if(!is_required(module) || has_workspace(), Doubt::OutOfSight);
        let folder = checker.resolved(manifest.folder(), rest.as_bytes());
        folders.push((rest.len(), folder, confidence));
    }
    folders.sort_by_key(|(rest, ..)| *rest);

    let replaced = own.iter().flat_map(|own| {
        let replacements = own.value["replace"].as_object().into_iter().flatten();
        replacements.filter_map(|(module, folder)| {
            let folder = checker.resolved(own.folder(), folder.as_str()?.as_bytes());
            Some(checker.resolved(&folder, within(path, module)?.as_bytes()))
        })
    });
    let vendored = upwards(folder_of(from))
        .map(|folder| checker.resolved(folder, format!("vendor/{path}").as_bytes()));

    let sure = |folder: BString| (folder, Confidence::Proved);
    let in_modules = folders
        .into_iter()
        .map(|(_, folder, confidence)| (folder, confidence));
    let mut all = replaced
        .map(sure)
        .chain(in_modules)
        .chain(vendored.map(sure));

    let found = all
        .find(|(folder, _)| checker.has_folder(folder))
        .or_else(|| installed(checker, own.as_deref().map(|own| &own.value), path).map(sure));
    match found {
        Some(found) => Some(found),
        None if own.is_none_or(|own| own.is_broken()) => by_its_end(checker, from, path),
        None => None,
    }
}

/// A package of the standard library, or of a module that has been downloaded.
fn installed(
    checker: &Checker,
    manifest: Option<&serde_json::Value>,
    path: &str,
) -> Option<BString> {
    let standard = checker.library_folders("go");
    let mut folders: Vec<BString> = standard
        .iter()
        .map(|root| (*joined(root, path.as_bytes())).into())
        .collect();

    let required = manifest.and_then(|manifest| manifest["require"].as_object());
    for (module, version) in required.into_iter().flatten().rev() {
        let Some((rest, version)) = within(path, module).zip(version.as_str()) else {
            continue;
        };

        // The cache writes `A` as `!a`.
        let escape = |letter: char| {
            if letter.is_ascii_uppercase() {
                format!("!{}", letter.to_ascii_lowercase())
            } else {
                letter.into()
            }
        };
        let inside = format!(
            "{}@{version}/{rest}",
            module.chars().map(escape).collect::<String>()
        );
        folders.extend(
            checker
                .library_folders("go_modules")
                .iter()
                .map(|cache| checker.resolved(cache, inside.as_bytes())),
        );
    }
    folders
        .into_iter()
        .find(|folder| checker.has_folder(folder))
}

/// With no module to go by, `example.org/tool/lint` may be the checkout's `lint`.
fn by_its_end(checker: &Checker, from: &[u8], path: &str) -> Option<(BString, Confidence)> {
    let (host, _) = path.split_once('/')?;
    let ends = path
        .match_indices('/')
        .map(|(slash, _)| &path[slash + 1..])
        .filter(|_| host.contains('.'));

    let mut folders = ends.flat_map(|end| {
        upwards(folder_of(from)).map(move |folder| BString::from(&*joined(folder, end.as_bytes())))
    });
    let found = folders.find(|folder| !checker.indexed_in(folder).is_empty())?;
    Some((found, Confidence::Doubted(Doubt::OutOfSight)))
}

/// Go's tools pass over such a folder.
fn is_test_data(path: &[u8]) -> bool {
    path.split_str("/").any(|part| part == b"testdata")
}

fn is_test(path: &[u8]) -> bool {
    path.ends_with(b"_test.go")
}

fn package_of(root: &Node) -> Option<Node> {
    root.unnamed(Form::Package).next()?.part(Part::Name)
}

/// What the files of a folder bind a name to, as far as a place can see them.
fn declared_in(checker: &Checker, folder: &[u8], name: &str, place: &Node) -> Vec<Binder> {
    let roots = if checker.indexed_in(folder).is_empty() {
        checker.files_with_word(&checker.files_in(folder, ".go"), name)
    } else {
        let resolver = checker.resolver;
        let mut rows =
            resolver.files_declaring(name, |row, _| folder_of(resolver.path(row)) == folder);
        rows.sort_by_key(|&row| resolver.path(row));
        rows.into_iter()
            .filter_map(|row| checker.root_of_row(row))
            .collect()
    };

    // A folder can also have a package of tests, and programs that generate its code.
    let is_own_folder = folder_of(place.path()) == folder;
    let own_package = package_of(&place.root());
    let is_seen = |root: &Node| {
        let package = package_of(root);
        let name = package.as_ref().map_or("", Node::text);

        if is_own_folder && place.form() != Form::Wildcard && place.qualifier().is_none() {
            own_package.as_ref().is_none_or(|own| own.text() == name)
                && (is_test(place.path()) || !is_test(root.path()))
        } else {
            (is_own_folder || !is_test(root.path())) && name != "main" && !name.ends_with("_test")
        }
    };

    let seen = roots
        .iter()
        .filter(|root| root.source().language.name() == "go" && is_seen(root));
    seen.flat_map(|root| root.binders_of(name))
        .filter(|binder| binder.way != Way::Imported)
        .collect()
}

fn in_package(checker: &Checker, folder: &[u8], sought: Sought) -> Option<Meaning> {
    let mut binders = declared_in(checker, folder, sought.name, sought.place);
    binders.retain(|binder| binder.way != Way::Attached);
    binders.sort_by_key(|binder| Go.unlikelihood(checker, &binder.word));
    Meaning::among(
        binders.into_iter().map(Into::into).collect(),
        Doubt::Condition,
    )
}

/// The name that a package has by habit: `yaml` for `gopkg.in/yaml.v3` and `example.org/go-yaml/v2`.
fn usual_name(path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = path
        .rsplit(['/', '.'])
        .find(|part| !is_version(part) && *part != "go")
        .unwrap_or(path);
    last.rsplit('-').find(|part| *part != "go").unwrap_or(last)
}

fn imported(checker: &Checker, sought: Sought) -> Option<Meaning> {
    let root = sought.place.root();
    let specifiers: Vec<Node> = root
        .unnamed(Form::Import)
        .filter_map(|import| import.part(Part::From))
        .collect();

    let has_other_name = |specifier: &&Node| {
        let located = Go.locate(checker, root.path(), specifier.specified());
        let package = located
            .paths
            .first()
            .and_then(|path| package_of(&checker.root_of(path)?));
        package.is_some_and(|package| package.text() == sought.name)
    };
    let is_qualifier = sought.place.role() == Part::Object;

    let usual = specifiers
        .iter()
        .find(|specifier| usual_name(specifier.specified()) == sought.name);
    let specifier = usual.filter(|_| is_qualifier).or_else(|| {
        let is_declared = || in_package(checker, folder_of(root.path()), sought).is_some();
        specifiers
            .iter()
            .filter(|_| is_qualifier && !is_declared())
            .find(has_other_name)
    })?;
    Some(Go.module(checker, specifier, specifier.specified()))
}

/// Whether a word of a build constraint holds on this machine. `None` if it names no system.
fn holds(host: &str, tag: &str) -> Option<bool> {
    const SYSTEMS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd \
        openbsd plan9 solaris wasip1 windows zos \
        386 amd64 arm arm64 loong64 mips mips64 ppc64 ppc64le riscv64 s390x wasm";

    let architecture = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    SYSTEMS
        .split_whitespace()
        .any(|known| known == tag)
        .then(|| tag == host || tag == architecture)
}

/// Goes by the file's name and its `//go:build` line, whose parentheses are not weighed.
fn is_built(path: &[u8], text: &[u8]) -> bool {
    let host = if cfg!(target_os = "macos") {
        "darwin"
    } else {
        std::env::consts::OS
    };
    let stem = stem_of(path).to_str_lossy();
    let by_name = stem
        .split('_')
        .skip(1)
        .all(|tag| holds(host, tag) != Some(false));

    let mut head = text
        .lines()
        .take_while(|line| !line.starts_with(b"package "));
    let Some(constraint) = head.find_map(|line| line.strip_prefix(b"//go:build")) else {
        return by_name;
    };
    let term_holds = |term: &str| {
        let term = term.trim_matches([' ', '(', ')']);
        let tag = term.trim_start_matches(['!', '(']);
        holds(host, tag).unwrap_or(tag.starts_with("go1") || matches!(tag, "unix" | "gc" | "cgo"))
            != term.starts_with('!')
    };
    by_name
        && constraint
            .to_str_lossy()
            .split("||")
            .any(|all| all.split("&&").all(term_holds))
}

impl Dialect for Go {
    fn sketch(&self) -> Option<&'static str> {
        Some("go.go")
    }

    fn locate(&self, checker: &Checker, from: &[u8], spelled: &str) -> Located {
        let Some((folder, confidence)) = folder_for(checker, from, spelled) else {
            return Located::OUTSIDE;
        };

        // The file with the package's name stands for it.
        let mut paths = checker.files_in(&folder, ".go");
        paths.retain(|path| !is_test(path));
        paths.sort_by_key(|path| stem_of(path) != file_name(&folder));
        Located { paths, confidence }
    }

    fn module(&self, checker: &Checker, place: &Node, specified: &str) -> Meaning {
        match folder_for(checker, place.path(), specified) {
            Some((folder, confidence)) => {
                Meaning::module(Module::Package(folder[..].into())).resting_on(confidence)
            }
            None => Meaning::Outside(Outsider::named(specified)),
        }
    }

    fn inside(&self, checker: &Checker, module: &Module, sought: Sought) -> Option<Meaning> {
        match module {
            Module::Package(folder) => in_package(checker, folder, sought),
            Module::Scope(_) => None,
        }
    }

    fn beside(&self, checker: &Checker, sought: Sought) -> Option<Meaning> {
        if sought.place.is_in_sketch() {
            return None;
        }
        imported(checker, sought)
            .or_else(|| in_package(checker, folder_of(sought.place.path()), sought))
    }

    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        // No other package's name is in reach, so what is left is built in, or generated.
        let sketched = checker.in_sketch(sought.name, sought.want);
        sketched.unwrap_or_else(|| Meaning::Outside(Outsider::named(sought.name)))
    }

    fn attached(&self, checker: &Checker, class: &Node, name: &str) -> Vec<Binder> {
        let Some(own) = class.part(Part::Name).filter(|_| class.scope().is_root()) else {
            return Vec::new();
        };
        let mut binders = if class.is_in_sketch() {
            class.root().binders_of(name)
        } else {
            let folder = folder_of(class.path());
            let resolver = checker.resolver;
            let roots = if checker.is_library(class.path()) {
                checker.library_files_near(class.path(), name)
            } else {
                let rows = resolver.files_declaring_member(own.text(), name, |row, _| {
                    folder_of(resolver.path(row)) == folder
                });
                rows.into_iter()
                    .filter_map(|row| checker.root_of_row(row))
                    .collect()
            };
            let package = package_of(&class.root()).map(|package| package.text().to_owned());
            let own_package = roots.iter().filter(|root| {
                package_of(root).map(|package| package.text().to_owned()) == package
            });
            own_package.flat_map(|root| root.binders_of(name)).collect()
        };

        binders.retain(|binder| {
            let container = binder
                .word
                .owner()
                .part(Part::Container)
                .and_then(|written| written.last_word());
            binder.way == Way::Attached
                && container.is_some_and(|container| container.text() == own.text())
        });
        binders
    }

    /// That of the file which is named after the folder, or else of the first.
    fn package_name(&self, checker: &Checker, folder: &[u8]) -> Option<Node> {
        let files = checker.files_in(folder, ".go");
        let chief = files
            .iter()
            .filter(|_| !folder.is_empty())
            .min_by_key(|path| (stem_of(path) != file_name(folder), is_test(path)))?;
        package_of(&checker.root_of(chief)?)
    }

    fn unlikelihood(&self, _checker: &Checker, word: &Node) -> u8 {
        u8::from(!is_built(word.path(), &word.source().text))
    }

    fn is_public(&self, binder: &Binder) -> bool {
        binder.word.text().starts_with(char::is_uppercase)
    }

    fn special_type(&self, _checker: &Checker, node: &Node) -> Option<Type> {
        (node.form() == Form::TypeWord && node.text() == "any").then_some(Type::Unknown)
    }

    fn rest_type(&self, checker: &Checker, _parameter: &Node, each: Type) -> Type {
        checker.builtin("slice", vec![each])
    }
}
