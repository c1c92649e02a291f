//! Which files Rust's modules and crates are, by their layout and by `Cargo.toml`.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use serde_json::Value;

use super::{Located, rust_cfg};
use crate::checkout::{file_name, folder_of, is_within, joined};
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Part, path_attribute};
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::layout::{stem_of, upwards};
use crate::resolve::scoped::manifests::Manifest;
use crate::resolve::scoped::node::Node;
use crate::search::ranking::nearness;

const MANIFEST: &str = "Cargo.toml";
const ROOTS: [&str; 2] = ["lib.rs", "main.rs"];
/// Each file directly in one of these is a crate of its own.
const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];
const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub fn is_standard(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc")
}

/// The name of the module that a file is, and the folder of its siblings.
fn place_of(path: &[u8]) -> (&[u8], &[u8]) {
    if file_name(path) == b"mod.rs" {
        (file_name(folder_of(path)), folder_of(folder_of(path)))
    } else {
        (stem_of(path), folder_of(path))
    }
}

fn child_in(checker: &Checker, folder: &[u8], name: &str) -> Option<BString> {
    checker.first_file(folder, [format!("{name}.rs"), format!("{name}/mod.rs")])
}

/// The folder of a file's submodules.
fn folder_below(checker: &Checker, path: &[u8]) -> BString {
    if file_name(path) == b"mod.rs" || parent_file(checker, path).is_none() {
        folder_of(path).into()
    } else {
        path.strip_suffix(b".rs").unwrap_or(path).into()
    }
}

/// The file that the layout gives a file's submodule.
pub fn child_of(checker: &Checker, parent: &[u8], name: &str) -> Option<BString> {
    child_in(
        checker,
        &folder_below(checker, parent),
        name.trim_start_matches("r#"),
    )
}

/// The files that a `mod name;` can have, the likeliest first.
pub fn files_of(checker: &Checker, declaration: &Node) -> Vec<BString> {
    let modules = declaration
        .scopes()
        .filter(|scope| scope.form().is_module());
    let mut inline: Vec<String> = modules
        .filter_map(|module| Some(module.part(Part::Name)?.name().to_owned()))
        .collect();
    inline.reverse();

    let own = declaration.path();
    let folder = checker.resolved(&folder_below(checker, own), inline.join("/").as_bytes());

    let base = if inline.is_empty() {
        folder_of(own)
    } else {
        &folder
    };

    let mut files: Vec<(u8, BString)> = Vec::new();
    for mark in declaration.parts(Part::Mark) {
        let Some((condition, path)) = path_attribute(mark.text()) else {
            continue;
        };
        let file = checker.resolved(base, path.as_bytes());
        if condition.is_empty() {
            return vec![file];
        }
        files.push((
            rust_cfg::unlikelihood(&format!("#[cfg({condition}\n)]"), None),
            file,
        ));
    }

    // The usual file serves where no condition holds.
    let usual = declaration.part(Part::Name).and_then(|name| {
        let beside = || child_in(checker, folder_of(own), name.name()).filter(|path| path != own);
        child_in(checker, &folder, name.name()).or_else(beside)
    });
    files.extend(usual.map(|file| (0, file)));

    files.sort_by_key(|(unlikelihood, _)| *unlikelihood);
    files.into_iter().map(|(_, file)| file).collect()
}

/// The crates' roots that a manifest names: its library's, and each `[[bin]]`'s and so on.
fn named_roots(checker: &Checker, manifest: &Manifest) -> Vec<BString> {
    let lists = ["bin", "test", "example", "bench"].map(|kind| manifest.value[kind].as_array());
    let targets =
        std::iter::once(&manifest.value["lib"]).chain(lists.into_iter().flatten().flatten());
    targets
        .filter_map(|target| {
            Some(checker.resolved(manifest.folder(), target["path"].as_str()?.as_bytes()))
        })
        .collect()
}

/// The file that declares a file as its module. A crate's root has none.
pub fn parent_file(checker: &Checker, path: &[u8]) -> Option<BString> {
    let manifest = manifest_of(checker, path);
    let named = manifest
        .as_ref()
        .map(|manifest| named_roots(checker, manifest))
        .unwrap_or_default();
    if ROOTS.iter().any(|root| file_name(path) == root.as_bytes())
        || named.iter().any(|root| root == path)
    {
        return None;
    }

    let (name, siblings) = place_of(path);
    let is_in_package = |folder: &&[u8]| {
        manifest
            .as_ref()
            .is_none_or(|manifest| is_within(folder, manifest.folder()))
    };
    for folder in upwards(siblings).take_while(is_in_package) {
        let mut parents: Vec<BString> = ["mod.rs"]
            .iter()
            .chain(&ROOTS)
            .map(|name| (*joined(folder, name.as_bytes())).into())
            .collect();
        parents.insert(0, [folder, b".rs"].concat().into());
        parents.extend(
            named
                .iter()
                .filter(|root| folder_of(root) == folder)
                .cloned(),
        );
        parents.retain(|parent| checker.has_file(parent) && parent != path);

        // A library and a program can share a folder.
        let declares_it = |parent: &&BString| {
            checker
                .root_of(parent)
                .is_some_and(|root| !root.binders_of(&name.to_str_lossy()).is_empty())
        };
        if let [first, others @ ..] = &parents[..] {
            return Some(
                parents
                    .iter()
                    .filter(|_| !others.is_empty())
                    .find(declares_it)
                    .unwrap_or(first)
                    .clone(),
            );
        }
        if TARGET_FOLDERS
            .iter()
            .any(|target| file_name(folder) == target.as_bytes())
        {
            break;
        }
    }
    None
}

/// Whether the file that the layout gives as a file's parent has no word of it. Then a `#[path]`
/// somewhere else makes it a module.
pub fn is_stray(checker: &Checker, path: &[u8]) -> bool {
    let parent = parent_file(checker, path).and_then(|parent| checker.root_of(&parent));
    parent.is_some_and(|parent| !parent.source().text.contains_str(place_of(path).0))
}

pub fn root_file(checker: &Checker, path: &[u8]) -> BString {
    // Each step leads to a shorter path, or to a root beside it.
    let parents =
        std::iter::successors(Some(BString::from(path)), |file| parent_file(checker, file));
    parents.take(path.len() + 1).last().unwrap_or_default()
}

/// The manifest of a file's own package.
pub fn manifest_of(checker: &Checker, path: &[u8]) -> Option<Arc<Manifest>> {
    checker.manifests_above(path, MANIFEST).next()
}

fn library_of(checker: &Checker, folder: &[u8]) -> Option<BString> {
    let manifest = checker.manifest(&joined(folder, MANIFEST.as_bytes()));
    let written = manifest
        .as_ref()
        .and_then(|manifest| manifest.value["lib"]["path"].as_str());
    let path = checker.resolved(folder, written.unwrap_or("src/lib.rs").as_bytes());
    checker.has_file(&path).then_some(path)
}

fn is_called(written: &Value, name: &str) -> bool {
    written
        .as_str()
        .is_some_and(|written| written.replace('-', "_") == name)
}

/// The entry for a crate in some tables of dependencies, with its key.
fn entry_in<'v>(holder: &'v Value, name: &str) -> Option<(&'v String, &'v Value)> {
    let for_targets = holder["target"]
        .as_object()
        .into_iter()
        .flat_map(|targets| targets.values());
    let tables = std::iter::once(holder)
        .chain(for_targets)
        .flat_map(|holder| DEPENDENCY_TABLES.map(|table| &holder[table]));
    tables
        .filter_map(Value::as_object)
        .flatten()
        .find(|(key, _)| key.replace('-', "_") == name)
}

/// The crate that a name means in a file. `None` if no such crate is known.
pub fn find(checker: &Checker, from: &[u8], name: &str) -> Option<Located> {
    let sure = |root: Option<BString>| {
        root.map_or(Located::OUTSIDE, |root| {
            Located::at(root, Confidence::Proved)
        })
    };
    let manifests: Vec<Arc<Manifest>> = checker.manifests_above(from, MANIFEST).collect();

    let Some(own) = manifests.first().filter(|own| !own.is_broken()) else {
        return by_folder(checker, from, name)
            .or_else(|| is_standard(name).then(|| sure(standard(checker, name))));
    };
    if is_standard(name) {
        return Some(sure(standard(checker, name)));
    }
    if is_called(&own.value["lib"]["name"], name) || is_called(&own.value["package"]["name"], name)
    {
        return Some(sure(Some(library_of(checker, own.folder())?)));
    }

    let (key, mut entry) = entry_in(&own.value, name)?;
    let mut holder = own;
    if entry["workspace"] == true {
        (holder, entry) = manifests
            .iter()
            .find_map(|outer| Some((outer, entry_in(&outer.value["workspace"], name)?.1)))?;
    }

    let package = entry["package"].as_str().unwrap_or(key);
    let patched = manifests.iter().find_map(|outer| {
        Some((
            outer,
            outer.value["patch"]["crates-io"][package]["path"].as_str()?,
        ))
    });
    Some(
        match entry["path"]
            .as_str()
            .map(|path| (holder, path))
            .or(patched)
        {
            Some((holder, path)) => sure(library_of(
                checker,
                &checker.resolved(holder.folder(), path.as_bytes()),
            )),
            // The registry's crate of that name is another.
            None if entry.get("git").is_some() => Located::OUTSIDE,
            None => downloaded(checker, from, package).unwrap_or(Located::OUTSIDE),
        },
    )
}

/// With no manifest to go by, `kernel` may be the checkout's `kernel/lib.rs`.
fn by_folder(checker: &Checker, from: &[u8], name: &str) -> Option<Located> {
    let mut roots = checker.files_named(ROOTS[0]);
    roots.retain(|root| {
        let folder = upwards(folder_of(root))
            .map(file_name)
            .find(|folder| *folder != b"src");
        folder.is_some_and(|folder| folder.replace("-", "_") == name.as_bytes())
    });

    let nearest = roots.into_iter().max_by_key(|root| nearness(from, root))?;
    Some(Located::at(nearest, Confidence::Doubted(Doubt::Condition)))
}

fn standard(checker: &Checker, name: &str) -> Option<BString> {
    let folders = checker.library_folders("rust");
    folders
        .iter()
        .find_map(|folder| checker.first_file(folder, [format!("{name}/src/lib.rs")]))
}

pub fn prelude(checker: &Checker) -> Option<BString> {
    checker.first_file(
        folder_of(&standard(checker, "std")?),
        ["prelude/v1.rs", "prelude/common.rs"],
    )
}

/// A crate in Cargo's cache, at the version that `Cargo.lock` has, or else at the latest.
fn downloaded(checker: &Checker, from: &[u8], package: &str) -> Option<Located> {
    let is_it = |folder: &&BString| {
        let version = file_name(folder)
            .strip_prefix(package.as_bytes())
            .and_then(|rest| rest.strip_prefix(b"-"));
        version.is_some_and(|version| {
            version.first().is_some_and(u8::is_ascii_digit) && version.contains(&b'.')
        })
    };
    let all = checker.library_folders("rust_crates");
    let mut folders: Vec<&BString> = all.iter().filter(is_it).collect();
    folders.first()?;

    let lock = checker.manifests_above(from, "Cargo.lock").next();
    let locked = lock
        .iter()
        .filter_map(|lock| lock.value["package"].as_array())
        .flatten()
        .filter(|entry| entry["name"] == package);
    let names: Vec<String> = locked
        .filter_map(|entry| Some(format!("{package}-{}", entry["version"].as_str()?)))
        .collect();

    let is_locked = |folder: &BString| {
        names
            .iter()
            .any(|name| file_name(folder) == name.as_bytes())
    };
    folders.sort_by_key(|folder| !is_locked(folder));
    let is_sure = names.len() == 1 && is_locked(folders[0]);
    Some(Located::at(
        library_of(checker, folders[0])?,
        Confidence::proved_if(is_sure, Doubt::Condition),
    ))
}

/// The deepest file that an import's path leads through.
pub fn locate(checker: &Checker, from: &[u8], spelled: &str) -> Option<Located> {
    if spelled.ends_with(".rs") {
        let file = checker.resolved(folder_of(from), spelled.as_bytes());
        return checker
            .has_file(&file)
            .then(|| Located::at(file, Confidence::Proved));
    }

    let mut parts = spelled
        .split("::")
        .filter(|part| !part.is_empty())
        .peekable();
    let first = *parts.peek()?;

    let mut located = match first {
        "crate" => Located::at(root_file(checker, from), Confidence::Proved),
        _ if matches!(first, "self" | "super") || child_of(checker, from, first).is_some() => {
            Located::at(from.into(), Confidence::Proved)
        }
        name => find(checker, from, name)?,
    };
    if first == "crate" || located.paths.first()? != from {
        parts.next();
    }

    // How many parts have gone by since the last that was a file.
    let mut inline: usize = 0;
    for part in parts {
        let file = &mut located.paths[0];
        match part {
            "self" => {}
            "super" if inline > 0 => inline -= 1,
            "super" => *file = parent_file(checker, file)?,
            name => match child_of(checker, file, name).filter(|_| inline == 0) {
                Some(inner) => *file = inner,
                None => inline += 1,
            },
        }
    }
    Some(located)
}
