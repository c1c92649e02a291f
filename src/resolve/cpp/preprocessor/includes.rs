//! Which file an `#include` means, with no include paths to go by. This depends on the including
//! file alone, so it is worked out once for a snapshot.

use std::sync::{Arc, OnceLock};

use bstr::{BString, ByteSlice};

use crate::checkout::{file_name, folder_of, is_within};
use crate::index::{Link, Provenance, RowId, Vocabulary, bundle_of, links_of};
use crate::lang::{Conventions, Include};
use crate::resolve::Resolver;
use crate::search::ranking::nearness;
use crate::source::Source;

/// What an `#include` may mean.
pub enum Included {
    /// A header of the system or of a library.
    Outside,
    /// A header that the checkout's own build makes.
    Unbuilt,
    One(RowId),
    /// The checkout has this one, but the system's of that name is likelier.
    Namesake(RowId),
    /// A copy of a library, in whose place a build may take the system's.
    Bundled(RowId),
    /// Each architecture's own, and the one for those that have none.
    ByArchitecture {
        own: Vec<(BString, RowId)>,
        generic: Option<RowId>,
    },
    /// Several that are equally likely from where the includer stands.
    Several(Vec<RowId>),
}

impl Included {
    pub fn files(&self) -> Vec<RowId> {
        match self {
            Included::Outside | Included::Unbuilt => Vec::new(),
            Included::One(row) | Included::Namesake(row) | Included::Bundled(row) => vec![*row],
            Included::ByArchitecture { own, generic } => {
                own.iter().map(|(_, row)| *row).chain(*generic).collect()
            }
            Included::Several(rows) => rows.clone(),
        }
    }
}

/// An `#if` line, and how it must come out.
pub struct Test {
    pub directive: Vec<u8>,
    pub line: u32,
    pub must_hold: bool,
}

/// Includes that stand under the same `#if` arm, or under none.
#[derive(Default)]
pub struct Run {
    pub tests: Vec<Test>,
    pub has_more_tests: bool,
    /// Each with its line.
    pub includes: Vec<(u32, Included)>,
}

/// What a file brings to those that include it.
#[derive(Default)]
pub struct Links {
    pub runs: Vec<Run>,
    pub has_usings: bool,
    /// Every file that it may include, whatever the build.
    pub files: Vec<RowId>,
}

/// Each file's links, by row. Thousands are read for each asking file, so this takes no lock.
#[derive(Default)]
pub struct LinkTable(OnceLock<Vec<OnceLock<Box<Links>>>>);

impl Links {
    fn add(&mut self, resolver: &Resolver, includer: &[u8], link: Link) {
        if self.runs.is_empty() || matches!(link, Link::Unconditional) {
            self.runs.push(Run::default());
        }
        let Some(run) = self.runs.last_mut() else {
            return;
        };

        match link {
            Link::Unconditional => {}
            Link::MoreRequirements => run.has_more_tests = true,
            Link::Requirement {
                directive,
                line,
                must_hold,
            } => {
                run.tests.push(Test {
                    directive: directive.to_vec(),
                    line,
                    must_hold,
                });
            }
            Link::Include { name, angled, line } => {
                let included = included(resolver, includer, Written { name, angled });
                self.files.extend(included.files());
                run.includes.push((line, included));
            }
            Link::Usings => self.has_usings = true,
        }
    }

    /// The links of a file as it is now.
    pub fn of_source(resolver: &Resolver, source: &Source) -> Links {
        let mut links = Links::default();
        links_of(&source.text, source.outline(), |link| {
            links.add(resolver, &source.path, link)
        });
        links
    }

    /// The links of a file as the index has it.
    pub fn of<'r>(resolver: &Resolver<'r>, row: RowId) -> &'r Links {
        let slots = || {
            (0..resolver.corpus.snapshot.row_limit())
                .map(|_| OnceLock::new())
                .collect()
        };
        let table = resolver.catalogue.cpp.links.0.get_or_init(slots);

        table[row.index()].get_or_init(|| {
            let file = resolver.indexed(row);
            let mut links = Box::<Links>::default();
            file.each_link(|link| links.add(resolver, file.path(), link));
            links
        })
    }
}

/// A file's name as an `#include` writes it.
#[derive(Clone, Copy)]
pub struct Written<'w> {
    pub name: &'w [u8],
    pub angled: bool,
}

impl<'w> Written<'w> {
    pub fn of(source: &'w Source, include: &Include) -> Written<'w> {
        Written {
            name: include.at.of(&source.text),
            angled: include.angled,
        }
    }
}

pub fn included(resolver: &Resolver, includer: &[u8], written: Written) -> Included {
    let named = resolver.files_with(Vocabulary::FileName, file_name(written.name));

    if !written.angled
        && let Some(beside) = joined(folder_of(includer), written.name)
    {
        let is_beside = |row: &&RowId| resolver.path(**row) == beside;
        if let Some(&row) = named.iter().find(is_beside) {
            return Included::One(row);
        }
    }

    // No include path is known for `../a.h` to start from, so only the `a.h` counts.
    let name = written
        .name
        .rsplit_once_str("./")
        .map_or(written.name, |(_, rest)| rest);
    let search = Search {
        resolver,
        conventions: resolver.conventions(),
        includer,
        named: &named,
        angled: written.angled,
    };
    search.meant_by(name)
}

/// Resolves `.` and `..`. Fails for a path that leaves the checkout.
fn joined(folder: &[u8], name: &[u8]) -> Option<Vec<u8>> {
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in folder.split_str("/").chain(name.split_str("/")) {
        match part {
            b"" | b"." => {}
            b".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(bstr::join("/", parts))
}

/// Looks for an include's file among those of its name.
struct Search<'s> {
    resolver: &'s Resolver<'s>,
    conventions: &'s Conventions,
    includer: &'s [u8],
    named: &'s [RowId],
    angled: bool,
}

/// How likely a build is to search a file's folder. The greatest is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likelihood {
    /// The folder serves a project that the includer is in.
    is_ours: bool,
    closeness: i32,
    is_header_folder: bool,
}

/// A file that an include may mean.
struct Fit {
    row: RowId,
    likelihood: Likelihood,
    /// Among equals, the project's own code is likelier, and then what is in no layer.
    merit: (i32, bool),
    is_by_architecture: bool,
    is_likely_the_systems: bool,
    is_bundled: bool,
}

impl Search<'_> {
    fn meant_by(&self, name: &[u8]) -> Included {
        let mut best = self.best_fits(name);
        let generic = self
            .generic_name(name)
            .map(|generic| self.best_fits(&generic));

        let is_by_architecture = best
            .first()
            .map_or(generic.is_some(), |first| first.is_by_architecture);
        if is_by_architecture {
            let generic = generic.unwrap_or_default().first().map(|fit| fit.row);
            return self.by_architecture(&best, generic);
        }

        let merit = best.first().map(|first| first.merit);
        best.retain(|fit| Some(fit.merit) == merit);
        match &best[..] {
            [] if Provenance::of(name, b"").contains(Provenance::GENERATED) => Included::Unbuilt,
            [] => Included::Outside,
            [only] if only.is_likely_the_systems => Included::Namesake(only.row),
            [only] if only.is_bundled => Included::Bundled(only.row),
            [only] => Included::One(only.row),
            several => Included::Several(several.iter().map(|fit| fit.row).collect()),
        }
    }

    /// `asm-generic/errno.h` for `asm/errno.h`.
    fn generic_name(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.conventions
            .includes
            .generic
            .iter()
            .find_map(|(own, generic)| {
                let rest = name.strip_prefix(own.as_bytes())?;
                Some([generic.as_bytes(), rest].concat())
            })
    }

    fn by_architecture(&self, fits: &[Fit], generic: Option<RowId>) -> Included {
        let mut own: Vec<(BString, RowId)> = Vec::new();
        for fit in fits {
            let folder = self
                .conventions
                .architecture_of(self.resolver.path(fit.row));
            let is_new = |folder: &&[u8]| own.iter().all(|(known, _)| known != folder);
            if let Some(folder) = folder.filter(is_new) {
                own.push((folder.into(), fit.row));
            }
        }

        if own.is_empty() && generic.is_none() {
            return Included::Outside;
        }
        Included::ByArchitecture { own, generic }
    }

    /// The files in the likeliest folders, the best first.
    fn best_fits(&self, name: &[u8]) -> Vec<Fit> {
        let mut fits: Vec<Fit> = self
            .named
            .iter()
            .filter_map(|&row| self.fit(row, name))
            .collect();

        // An architecture's header that says it is generated is still that architecture's.
        let standing = |fit: &Fit| {
            let Likelihood {
                is_ours,
                closeness,
                is_header_folder,
            } = fit.likelihood;
            let merit = if fit.is_by_architecture {
                0
            } else {
                fit.merit.0
            };
            (is_ours, closeness, merit, is_header_folder)
        };
        let best = fits.iter().map(standing).max();
        fits.retain(|fit| Some(standing(fit)) == best);

        fits.sort_by_key(|fit| (std::cmp::Reverse(fit.merit), self.resolver.path(fit.row)));
        fits
    }

    fn fit(&self, row: RowId, name: &[u8]) -> Option<Fit> {
        let file = self.resolver.indexed(row);
        let root = include_path(file.path(), name).filter(|_| file.path() != self.includer)?;
        let unlayered = self.without_layers(root);
        let project = self
            .holds_headers(file_name(unlayered))
            .then(|| folder_of(unlayered));

        // Architectures are twins of one another, whichever the includer belongs to.
        let base = project.unwrap_or(root);
        let is_by_architecture = project.is_some()
            && self
                .conventions
                .holds_architectures(file_name(folder_of(base)));
        let is_ours = !is_by_architecture && is_within(self.includer, base);

        // `<string.h>` is the system's, not some folder's, and no `<name.h>` is a stand-in from
        // someone else's tests.
        let is_standard = self.angled && self.conventions.is_system_header(name);
        let is_stand_in = is_standard || !is_ours && file.provenance().contains(Provenance::TEST);
        let is_bare = self.angled && !name.contains(&b'/') && project.is_none() && !root.is_empty();
        if is_stand_in && is_bare {
            return None;
        }

        let closeness = if is_by_architecture {
            // `tools/arch` serves `tools`, and `arch` serves the rest.
            let served = folder_of(folder_of(base));
            if is_within(self.includer, served) {
                depth(served) + 1
            } else {
                0
            }
        } else if is_ours {
            depth(base)
        } else {
            nearness(self.includer, &[base, b"/"].concat())
        };

        // `include/lib/zip.h` is written `<lib/zip.h>`, so `<zip.h>` is likelier someone else's.
        let is_below_headers = root.split_str("/").any(|folder| self.holds_headers(folder));
        let has_longer_name = self.angled && project.is_none() && is_below_headers;

        // `<zip.h>` may be `deps/zip/zip.h` or the system's, except to that copy's own files.
        let is_bundled = self.angled
            && file.provenance().contains(Provenance::VENDORED)
            && bundle_of(file.path()).is_some_and(|bundle| !is_within(self.includer, bundle));

        Some(Fit {
            row,
            likelihood: Likelihood {
                is_ours,
                closeness,
                is_header_folder: project.is_some(),
            },
            merit: (-file.provenance().distance(), unlayered == root),
            is_by_architecture,
            is_likely_the_systems: !is_ours && (is_standard || has_longer_name),
            is_bundled,
        })
    }

    fn holds_headers(&self, folder_name: &[u8]) -> bool {
        self.conventions
            .includes
            .folders
            .iter()
            .any(|name| name.as_bytes() == folder_name)
    }

    /// `arch/x86/include` for `arch/x86/include/uapi`.
    fn without_layers<'p>(&self, root: &'p [u8]) -> &'p [u8] {
        let layers = &self.conventions.includes.layers;
        let is_layer = layers
            .iter()
            .any(|layer| layer.as_bytes() == file_name(root));
        if is_layer && root.contains(&b'/') {
            folder_of(root)
        } else {
            root
        }
    }
}

fn depth(folder: &[u8]) -> i32 {
    folder
        .split_str("/")
        .filter(|part| !part.is_empty())
        .count() as i32
}

/// The folder that must be searched for `name` to lead to `path`.
fn include_path<'p>(path: &'p [u8], name: &[u8]) -> Option<&'p [u8]> {
    match path.strip_suffix(name)? {
        b"" => Some(b""),
        root => root.strip_suffix(b"/"),
    }
}

/// The files with an `#include` that may mean this one, the nearest first.
pub fn includers(resolver: &Resolver, row: RowId) -> Vec<RowId> {
    let path = resolver.path(row);
    let mut rows = resolver
        .files_with(Vocabulary::Included, file_name(path))
        .to_vec();
    rows.retain(|&includer| Links::of(resolver, includer).files.contains(&row));
    rows.sort_by_cached_key(|&includer| resolver.rank(includer, path));
    rows
}

/// The files that include one, directly or not, with their own headers, which may rely on its
/// coming first. `None` if they are many.
pub fn files_knowing(resolver: &Resolver, home: RowId) -> Option<hashbrown::HashSet<RowId>> {
    const MOST_INCLUDERS: usize = 2500;

    let mut known = hashbrown::HashSet::from([home]);
    let mut waiting = vec![home];
    while let Some(row) = waiting.pop() {
        let includers = includers(resolver, row).into_iter();
        waiting.extend(includers.filter(|&includer| known.insert(includer)));
        if known.len() > MOST_INCLUDERS {
            return None;
        }
    }

    let headers = known
        .iter()
        .flat_map(|&row| Links::of(resolver, row).files.iter().copied());
    let headers: Vec<RowId> = headers.collect();
    known.extend(headers);
    Some(known)
}

/// The offsets of the `#include`s in a file that may mean another.
pub fn places_including(resolver: &Resolver, includer: &Source, row: RowId) -> Vec<u32> {
    let means_it = |include: &&Include| {
        let written = Written::of(includer, include);
        file_name(written.name) == file_name(resolver.path(row))
            && included(resolver, &includer.path, written)
                .files()
                .contains(&row)
    };
    let includes = includer.outline().includes.iter().filter(means_it);
    includes.map(|include| include.at.start).collect()
}

/// Whether a file is a piece of another, which gives it its scope.
pub fn is_fragment(conventions: &Conventions, path: &[u8]) -> bool {
    let extension = path.rsplit_once_str(".").map(|(_, extension)| extension);
    conventions
        .includes
        .fragments
        .iter()
        .any(|known| Some(known.as_bytes()) == extension)
}

/// An `#include` that gives a file its scope and its macros.
#[derive(Clone)]
pub struct Host {
    pub source: Arc<Source>,
    pub offset: u32,
}

/// Each place where a file is included, the nearest first.
pub fn hosts<'h>(resolver: &'h Resolver, source: &Source) -> impl Iterator<Item = Host> + 'h {
    let places_in = move |includer: RowId, row: RowId| {
        let source = resolver.source(includer)?;
        let offsets = places_including(resolver, &source, row);
        Some(offsets.into_iter().map(move |offset| Host {
            source: source.clone(),
            offset,
        }))
    };

    resolver
        .row_of(source.file)
        .into_iter()
        .flat_map(move |row| {
            let includers = includers(resolver, row).into_iter();
            includers
                .filter_map(move |includer| places_in(includer, row))
                .flatten()
        })
}

/// The nearest place where a file is included, if that gives it its scope.
pub fn host_of(resolver: &Resolver, source: &Source) -> Option<Host> {
    let is_fragment = is_fragment(resolver.conventions(), &source.path);
    let may_be_nested = || {
        source.language.is_included_by_habit(&source.path)
            && source.outline().includes.is_empty()
            && source.is_cpp()
    };
    if !is_fragment && !may_be_nested() {
        return None;
    }

    // `namespace box {`, `#include "methods.h"`, `}` makes a fragment of any header.
    let host = hosts(resolver, source).next()?;
    let is_nested = host.source.around(host.offset).next().is_some();
    (is_fragment || is_nested).then_some(host)
}

/// Whether some build of one file reads another, directly or through others.
pub fn may_include(resolver: &Resolver, includer: RowId, wanted: RowId) -> bool {
    let mut seen = hashbrown::HashSet::new();
    let mut waiting = std::collections::VecDeque::from([includer]);

    while let Some(row) = waiting.pop_front() {
        if row == wanted {
            return true;
        }
        waiting.extend(
            Links::of(resolver, row)
                .files
                .iter()
                .filter(|&&next| seen.insert(next)),
        );
    }
    false
}
