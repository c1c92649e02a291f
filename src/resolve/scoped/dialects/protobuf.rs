//! Protocol Buffers: a file sees all that the files it imports declare.

use bstr::ByteSlice;

use super::{Dialect, Located};
use crate::checkout::file_name;
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Form, Part};
use crate::resolve::scoped::checker::Checker;
use crate::resolve::scoped::lookup::Sought;
use crate::resolve::scoped::meaning::{Meaning, Module};
use crate::resolve::scoped::node::Node;
use crate::resolve::scoped::types::Outsider;
use crate::search::ranking::nearness;

/// So many files are followed through their public imports.
const MOST_FILES: usize = 256;

pub struct Protobuf;

fn package_of(root: &Node) -> String {
    let name = root
        .unnamed(Form::Package)
        .next()
        .and_then(|package| package.part(Part::Name));
    name.map_or_else(String::new, |name| name.text().to_owned())
}

/// A file, those that it imports, and those that these pass on.
fn in_sight(checker: &Checker, place: &Node) -> Vec<(Node, Confidence)> {
    let mut files = vec![(place.root(), Confidence::Proved)];
    let mut next = 0;

    while let Some((root, confidence)) = files.get(next).cloned().filter(|_| next < MOST_FILES) {
        let imports = root
            .unnamed(Form::Import)
            .filter(|import| next == 0 || import.is_marked("public"));
        for from in imports.filter_map(|import| import.part(Part::From)) {
            let located = Protobuf.locate(checker, root.path(), from.specified());
            let imported = located.paths.first().and_then(|path| checker.root_of(path));
            let new = imported.filter(|new| files.iter().all(|(known, _)| known != new));
            files.extend(new.map(|new| (new, confidence.and(located.confidence))));
        }
        next += 1;
    }
    files
}

/// What a package has under a name: a message, or a package inside it.
fn in_package(checker: &Checker, package: &str, sought: Sought) -> Option<Meaning> {
    let files = in_sight(checker, sought.place);
    let own = files.iter().filter(|(root, _)| package_of(root) == package);
    let mut declared = own.filter_map(|(root, confidence)| {
        Some(
            checker
                .choose(root.binders_of(sought.name), sought.want)?
                .resting_on(*confidence),
        )
    });

    declared.next().or_else(|| {
        let inner = [package, sought.name].join(".");
        let inner = inner.trim_start_matches('.');
        let is_there = files
            .iter()
            .any(|(root, _)| format!("{}.", package_of(root)).starts_with(&format!("{inner}.")));
        is_there.then(|| Meaning::module(Module::Package(inner.as_bytes().into())))
    })
}

impl Dialect for Protobuf {
    /// The path is from a folder that only the build knows, so it goes by how it ends.
    fn locate(&self, checker: &Checker, from: &[u8], spelled: &str) -> Located {
        let mut paths = checker.files_named(&file_name(spelled.as_bytes()).to_str_lossy());
        paths.retain(|path| {
            path.strip_suffix(spelled.as_bytes())
                .is_some_and(|folder| folder.is_empty() || folder.ends_with(b"/"))
        });
        paths.sort_by_key(|path| -nearness(from, path));

        let confidence = Confidence::proved_if(paths.len() <= 1, Doubt::Condition);
        Located { paths, confidence }
    }

    fn inside(&self, checker: &Checker, module: &Module, sought: Sought) -> Option<Meaning> {
        let Module::Package(package) = module else {
            return None;
        };
        in_package(checker, &package.to_str_lossy(), sought)
            .or(Some(Meaning::Outside(Outsider::named(sought.name))))
    }

    /// A name is looked for in its file's package, and then in each around that.
    fn beyond(&self, checker: &Checker, sought: Sought) -> Meaning {
        let own = package_of(&sought.place.root());
        let ends = std::iter::once(own.len())
            .chain(own.rmatch_indices('.').map(|(dot, _)| dot))
            .chain([0]);

        let mut found = ends.filter_map(|end| in_package(checker, &own[..end], sought));
        found
            .next()
            .unwrap_or_else(|| Meaning::Outside(Outsider::named(sought.name)))
    }
}
