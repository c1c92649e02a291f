//! Which file an `#include` means, going by the including file alone. Most have no include paths to
//! go by, so the likeliest folder is taken.

use bstr::{BString, ByteSlice};

use super::includes::{Included, Written};
use super::locating;
use crate::checkout::{file_name, folder_of, is_outside, is_within};
use crate::index::{Provenance, RowId, Vocabulary, bundle_of};
use crate::lang::{Conventions, IncludeForm, Kind};
use crate::resolve::Resolver;
use crate::resolve::catalogue::Brief;
use crate::search::ranking::nearness;

pub fn included(resolver: &Resolver, includer: &[u8], written: Written) -> Included {
    match written.form {
        form if form.is_module() => return module_named(resolver, written.name),
        IncludeForm::Computed => return Included::Unbuilt,
        _ => {}
    }
    if resolver.is_system_path(includer) {
        return Included::Outside;
    }
    if let Some(row) = locating::by_own_command(resolver, includer, written) {
        return Included::One(row);
    }

    let named = resolver.files_with(Vocabulary::FileName, file_name(written.name));

    if written.form == IncludeForm::Quoted
        && let Some(beside) = joined(folder_of(includer), written.name)
    {
        let is_beside = |row: &&RowId| resolver.path(**row) == beside;
        if let Some(&row) = named.iter().find(is_beside) {
            return Included::One(row);
        }
    }

    if let Some(row) = among_boards(resolver, written.name, &named) {
        return Included::One(row);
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
        angled: written.form != IncludeForm::Quoted,
    };
    search.meant_by(name)
}

/// Devicetree's `<arm/soc.dtsi>` is `arch/arm/boot/dts/soc.dtsi`.
fn among_boards(resolver: &Resolver, name: &[u8], named: &[RowId]) -> Option<RowId> {
    let is_devicetree = |row: &&RowId| resolver.indexed(**row).language().habits().follows_includes;
    named
        .first()
        .filter(|_| name.contains_str(".dts"))
        .filter(is_devicetree)?;

    let (architecture, rest) = name.split_once_str("/")?;
    let folder = resolver
        .conventions()
        .devicetree
        .boards
        .as_bytes()
        .replace("*", architecture);
    let path = joined(&folder, rest)?;
    named
        .iter()
        .copied()
        .find(|&row| resolver.path(row) == path)
}

fn module_named(resolver: &Resolver, name: &[u8]) -> Included {
    let is_module = |row: RowId, found: Brief| {
        found.kind == Kind::Module && resolver.indexed(row).language().is_c_family()
    };
    let rows = resolver.files_declaring(&name.to_str_lossy(), is_module);

    match rows[..] {
        [] => Included::Outside,
        [only] => Included::One(only),
        _ => Included::Several(rows),
    }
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

    let start = is_outside(folder).then_some(&b""[..]);
    Some(bstr::join("/", start.into_iter().chain(parts)))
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
        let path = self
            .resolver
            .corpus
            .configuration
            .within_build(file.path())
            .unwrap_or(file.path());
        let root = include_path(path, name).filter(|_| file.path() != self.includer)?;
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
            self.without_layers(folder_of(root))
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
