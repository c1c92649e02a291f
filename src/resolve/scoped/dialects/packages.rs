//! Which file a JavaScript or TypeScript specifier names, by `tsconfig.json` and `package.json`.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use serde_json::Value;

use super::Located;
use crate::checkout::{file_name, folder_of, is_within, joined};
use crate::evidence::{Confidence, Doubt};
use crate::index::Provenance;
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::layout::upwards;
use crate::resolve::scoped::manifests::Manifest;
use crate::search::ranking::nearness;

const PACKAGE: &str = "package.json";
const CONFIGURATIONS: [&str; 2] = ["tsconfig.json", "jsconfig.json"];

/// In the order that they are tried. Source comes before what only declares it.
const EXTENSIONS: [&str; 11] = [
    ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts",
];
/// Where a build puts what it makes of the files in [`SOURCE_FOLDERS`].
const BUILT_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types"];
const SOURCE_FOLDERS: [&str; 2] = ["src", "source"];

/// How many configurations one may extend, directly or not.
const MOST_EXTENDED: usize = 16;

fn without_extension(path: &[u8]) -> &[u8] {
    let mut known = EXTENSIONS.iter().rev();
    known
        .find_map(|extension| path.strip_suffix(extension.as_bytes()))
        .unwrap_or(path)
}

/// Whether a specifier is a path to code, and not to a package or a style sheet.
pub fn is_own_script(specified: &str) -> bool {
    let name = file_name(without_extension(specified.as_bytes()));
    specified.starts_with('.') && !name.trim_start_with(|letter| letter == '.').contains(&b'.')
}

/// The `m` of `.mjs` and `.d.mts`, or the `c` of `.cts`.
fn module_kind(extension: &[u8]) -> Option<u8> {
    extension
        .iter()
        .copied()
        .find(|letter| b"mc".contains(letter))
}

/// The file that a path stands for. `shapes.js` is `shapes.ts` before it is compiled.
fn file_at(checker: &Checker, path: &[u8]) -> Option<BString> {
    let stem = without_extension(path);
    let mut extensions = EXTENSIONS;

    // A library is best understood by its declarations, and `shapes.mjs` is no `shapes.js`.
    let is_library = path.contains_str("node_modules/");
    let written = module_kind(&path[stem.len()..]);
    extensions.sort_by_key(|extension| {
        let is_declaration = extension.starts_with(".d.");
        (
            module_kind(extension.as_bytes()) != written,
            is_library && !is_declaration,
        )
    });

    let with_extension = |stem: &[u8]| {
        checker.first_file(
            b"",
            extensions.map(|extension| [stem, extension.as_bytes()].concat()),
        )
    };
    with_extension(stem).or_else(|| with_extension(&joined(path, b"index")))
}

fn file_or_package(checker: &Checker, path: &[u8]) -> Option<BString> {
    file_at(checker, path).or_else(|| {
        in_package(
            checker,
            &*checker.manifest(&joined(path, PACKAGE.as_bytes()))?,
            "",
        )
    })
}

pub fn find(checker: &Checker, from: &[u8], specified: &str) -> Option<Located> {
    let sure = |path: BString| Located::at(path, Confidence::Proved);
    if specified.starts_with('.') {
        return file_or_package(
            checker,
            &checker.resolved(folder_of(from), specified.as_bytes()),
        )
        .map(sure);
    }
    if specified.starts_with('#') {
        let own = checker.manifests_above(from, PACKAGE).next()?;
        let targets = mapped(&own.value["imports"], specified);
        return targets
            .iter()
            .find_map(|target| source_of(checker, &own, target))
            .map(sure);
    }

    by_configuration(checker, from, specified)
        .map(sure)
        .or_else(|| in_workspace(checker, from, specified))
        .or_else(|| installed(checker, from, specified).map(sure))
}

/// What a table such as `paths` or `exports` maps a name to, with its `*` filled in.
fn mapped(table: &Value, name: &str) -> Vec<String> {
    let fitting = table
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(pattern, targets)| {
            let star = match pattern.split_once('*') {
                Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end)?,
                None => (pattern == name).then_some("")?,
            };
            Some((star, targets))
        });

    let Some((star, targets)) = fitting.min_by_key(|(star, _)| star.len()) else {
        return Vec::new();
    };
    strings_in(targets)
        .into_iter()
        .map(|target| target.replace('*', star))
        .collect()
}

/// The targets under all conditions, since any of them leads to the same source.
fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(one) => vec![one],
        Value::Array(all) => all.iter().flat_map(strings_in).collect(),
        Value::Object(all) => all.values().rev().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

/// A file's configuration, then all that this extends or refers to.
fn configurations(checker: &Checker, from: &[u8]) -> Vec<Arc<Manifest>> {
    let nearest = upwards(folder_of(from)).find_map(|folder| {
        CONFIGURATIONS
            .iter()
            .find_map(|name| checker.manifest(&joined(folder, name.as_bytes())))
    });
    let mut all: Vec<Arc<Manifest>> = nearest.into_iter().collect();

    let mut next = 0;
    while let Some(own) = all.get(next).cloned().filter(|_| next < MOST_EXTENDED) {
        let referred = strings_in(&own.value["references"])
            .into_iter()
            .filter(|path| path.ends_with(".json"));
        for other in strings_in(&own.value["extends"])
            .into_iter()
            .rev()
            .chain(referred)
        {
            let path = checker.resolved(own.folder(), other.trim_end_matches(".json").as_bytes());
            let manifest = checker.manifest(&[&path[..], b".json"].concat());
            all.extend(manifest.filter(|new| all.iter().all(|known| known.path != new.path)));
        }
        next += 1;
    }
    all
}

fn by_configuration(checker: &Checker, from: &[u8], specified: &str) -> Option<BString> {
    let all = configurations(checker, from);
    let option = |name: &str| {
        all.iter()
            .map(|own| (own, &own.value["compilerOptions"][name]))
            .find(|(_, value)| !value.is_null())
    };

    let base = option("baseUrl")
        .and_then(|(own, url)| Some(checker.resolved(own.folder(), url.as_str()?.as_bytes())));
    let by_paths = option("paths").and_then(|(own, paths)| {
        let folder = base.as_deref().map_or(own.folder(), Vec::as_slice);
        let targets = mapped(paths, specified);
        targets.iter().find_map(|target| {
            file_or_package(checker, &checker.resolved(folder, target.as_bytes()))
        })
    });
    by_paths.or_else(|| {
        file_at(
            checker,
            &checker.resolved(base.as_ref()?, specified.as_bytes()),
        )
    })
}

/// `@shapes/core` and `round` of `@shapes/core/round`.
fn split(specified: &str) -> (&str, &str) {
    let slash = specified
        .match_indices('/')
        .nth(usize::from(specified.starts_with('@')));
    slash.map_or((specified, ""), |(at, _)| {
        (&specified[..at], &specified[at + 1..])
    })
}

/// A package that the checkout itself has.
fn in_workspace(checker: &Checker, from: &[u8], specified: &str) -> Option<Located> {
    let (name, rest) = split(specified);
    let mut paths = checker.files_named(PACKAGE);
    paths.retain(|path| !path.contains_str("node_modules/"));
    paths.sort_by_key(|path| -nearness(from, path));

    let manifests = paths
        .iter()
        .filter_map(|path| checker.manifest_quietly(path));
    let named: Vec<Arc<Manifest>> = manifests
        .filter(|manifest| manifest.value["name"] == name)
        .collect();
    let package = named.first()?;

    // A test's fixture can have the name of a package from outside.
    let is_own = is_within(from, package.folder());
    let is_fixture = Provenance::of(&package.path, b"").distance() > 0;
    let confidence =
        Confidence::proved_if(is_own || named.len() == 1 && !is_fixture, Doubt::OutOfSight);
    Some(Located::at(in_package(checker, package, rest)?, confidence))
}

fn installed(checker: &Checker, from: &[u8], specified: &str) -> Option<BString> {
    let (name, rest) = split(specified);
    let (name, rest) = name
        .strip_prefix("node:")
        .map_or((name, rest), |module| ("node", module));
    let declared = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));

    let folders = upwards(folder_of(from)).flat_map(|folder| {
        [&declared, name]
            .map(|package| checker.resolved(folder, format!("node_modules/{package}").as_bytes()))
    });
    folders
        .filter(|folder| checker.has_folder(folder))
        .find_map(
            |folder| match checker.manifest_quietly(&joined(&folder, PACKAGE.as_bytes())) {
                Some(package) => in_package(checker, &package, rest),
                None => file_at(checker, &checker.resolved(&folder, rest.as_bytes())),
            },
        )
}

fn in_package(checker: &Checker, package: &Manifest, rest: &str) -> Option<BString> {
    let exports = &package.value["exports"];
    let mut targets = mapped(
        exports,
        if rest.is_empty() {
            ".".to_owned()
        } else {
            format!("./{rest}")
        }
        .as_str(),
    );

    if rest.is_empty() {
        let has_paths = exports
            .as_object()
            .is_some_and(|table| table.keys().any(|key| key.starts_with('.')));
        let fields =
            ["source", "types", "typings", "module", "main"].map(|field| &package.value[field]);
        let values = (!has_paths).then_some(exports).into_iter().chain(fields);
        targets.extend(values.flat_map(strings_in).map(str::to_owned));
    }
    targets.push(rest.to_owned());
    targets
        .iter()
        .find_map(|target| source_of(checker, package, target))
}

/// The file that a package's target is, or else the one that a build makes it from.
fn source_of(checker: &Checker, package: &Manifest, target: &str) -> Option<BString> {
    let at = |path: &str| {
        file_at(
            checker,
            &checker.resolved(package.folder(), path.as_bytes()),
        )
    };
    let parts = target
        .split('/')
        .skip_while(|part| *part == "." || BUILT_FOLDERS.contains(part));
    let inner = parts.collect::<Vec<_>>().join("/");

    let in_source = || {
        SOURCE_FOLDERS
            .iter()
            .find_map(|folder| at(&format!("{folder}/{inner}")))
    };
    if package.path.contains_str("node_modules/") {
        at(target)
    } else {
        in_source().or_else(|| at(target))
    }
}
