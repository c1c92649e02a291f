//! Which file an `#include` means, going by the including file alone. Most have no include paths to
//! go by, so the likeliest folder is taken.

use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::includes::{Architecture, Included, Ports, Written};
use super::locating;
use crate::checkout::{file_name, folder_of, is_outside, is_within};
use crate::index::{Provenance, RowId, bundle_of};
use crate::lang::{Conventions, IncludeForm, Kind};
use crate::resolve::catalogue::Brief;
use crate::resolve::{BusyMemo, Resolver};
use crate::search::ranking::nearness;

/// There is room for each header of a large checkout.
const MOST_NAMES: usize = 100_000;

/// What lasts as long as a catalogue's ground.
pub struct Guesses {
    /// By the name that an `#include` writes.
    homes: BusyMemo<Vec<u8>, Arc<[Home]>>,
    /// By the architectures' own headers and the generic one.
    ports: BusyMemo<(Vec<RowId>, Option<RowId>), Arc<Ports>>,
}

impl Guesses {
    fn of<'r>(resolver: &Resolver<'r>) -> &'r Guesses {
        &resolver.catalogue.ground.cpp.guesses
    }
}

impl Default for Guesses {
    fn default() -> Guesses {
        Guesses {
            homes: BusyMemo::with_room(MOST_NAMES),
            ports: BusyMemo::default(),
        }
    }
}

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

    if written.form == IncludeForm::Quoted
        && let Some(beside) = joined(folder_of(includer), written.name)
        && let Some(row) = resolver.file_at(&beside)
    {
        return Included::One(row);
    }
    if let Some(row) = among_boards(resolver, written.name) {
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
        angled: written.form != IncludeForm::Quoted,
    };
    search.meant_by(name)
}

/// Devicetree's `<arm/soc.dtsi>` is `arch/arm/boot/dts/soc.dtsi`.
fn among_boards(resolver: &Resolver, name: &[u8]) -> Option<RowId> {
    let is_devicetree = |row: &RowId| resolver.indexed(*row).language().habits().follows_includes;
    if !name.contains(&b'/') || name.ends_with(b".h") || !name.contains_str(".dts") {
        return None;
    }

    let (architecture, rest) = name.split_once_str("/")?;
    let folder = resolver
        .conventions()
        .devicetree
        .boards
        .as_bytes()
        .replace("*", architecture);
    resolver
        .file_at(&joined(&folder, rest)?)
        .filter(is_devicetree)
}

fn module_named(resolver: &Resolver, name: &[u8]) -> Included {
    let is_module = |row: RowId, found: Brief| {
        found.kind == Kind::Module && resolver.indexed(row).language().is_c_family()
    };
    let rows = resolver.files_declaring(&name.to_str_lossy(), is_module);

    match rows[..] {
        [] => Included::Outside,
        [only] => Included::One(only),
        _ => Included::Several(rows.into()),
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

/// A file that a written name can lead to, with all that is the same whichever file includes it.
struct Home {
    row: RowId,
    path: BString,
    provenance: Provenance,
    /// The project whose folder of headers must be searched for it, or else the folder itself.
    base: BString,
    is_in_project: bool,
    is_by_architecture: bool,
    is_in_layer: bool,
    /// The folder that must be searched is the checkout's root.
    is_from_root: bool,
    /// That folder lies in one that holds headers.
    is_below_headers: bool,
    /// The system has a header of its name.
    is_standard: bool,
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
        let rows: Vec<RowId> = fits.iter().map(|fit| fit.row).collect();
        let guesses = Guesses::of(self.resolver);
        let key = (rows, generic);

        let ports = guesses.ports.read(&key, || {
            let mut own: Vec<(Architecture, RowId)> = Vec::new();
            for &row in &key.0 {
                let folder = self.conventions.architecture_of(self.resolver.path(row));
                let is_new = |new: &Architecture| own.iter().all(|(known, _)| known != new);
                if let Some(architecture) = folder.map(Architecture::named).filter(is_new) {
                    own.push((architecture, row));
                }
            }
            Arc::new(Ports { own, generic })
        });

        if ports.files().next().is_none() {
            return Included::Outside;
        }
        Included::ByArchitecture(ports)
    }

    /// The files in the likeliest folders, the best first.
    fn best_fits(&self, name: &[u8]) -> Vec<Fit> {
        let homes = self.homes(name);
        let mut fits: Vec<Fit> = homes
            .iter()
            .filter_map(|home| self.fit(home, name))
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

        fits.sort_by_key(|fit| std::cmp::Reverse(fit.merit));
        fits
    }

    /// In the order of their paths.
    fn homes(&self, name: &[u8]) -> Arc<[Home]> {
        Guesses::of(self.resolver).homes.read(name, || {
            let named = self.resolver.files_named(file_name(name)).into_iter();
            let mut homes: Vec<Home> = named.filter_map(|row| self.home(row, name)).collect();
            homes.sort_by(|one, other| one.path.cmp(&other.path));
            homes.into()
        })
    }

    fn home(&self, row: RowId, name: &[u8]) -> Option<Home> {
        let file = self.resolver.indexed(row);
        let configuration = &self.resolver.corpus.configuration;
        let path = configuration
            .within_build(file.path())
            .unwrap_or(file.path());

        let root = include_path(path, name)?;
        let unlayered = self.without_layers(root);
        let project = self
            .holds_headers(file_name(unlayered))
            .then(|| folder_of(unlayered));
        let base = project.unwrap_or(root);

        Some(Home {
            row,
            path: file.path().to_owned(),
            provenance: file.provenance(),
            base: base.into(),
            is_in_project: project.is_some(),
            is_by_architecture: project.is_some()
                && self
                    .conventions
                    .holds_architectures(file_name(folder_of(base))),
            is_in_layer: unlayered != root,
            is_from_root: root.is_empty(),
            is_below_headers: root.split_str("/").any(|folder| self.holds_headers(folder)),
            is_standard: self.conventions.is_system_header(name),
        })
    }

    fn fit(&self, home: &Home, name: &[u8]) -> Option<Fit> {
        if home.path == self.includer {
            return None;
        }
        let base = home.base.as_slice();

        // Architectures are twins of one another, whichever the includer belongs to.
        let is_ours = !home.is_by_architecture && is_within(self.includer, base);

        // `<string.h>` is the system's, not some folder's, and no `<name.h>` is a stand-in from
        // someone else's tests.
        let is_standard = self.angled && home.is_standard;
        let is_stand_in = is_standard || !is_ours && home.provenance.contains(Provenance::TEST);
        let is_bare =
            self.angled && !home.is_in_project && !home.is_from_root && !name.contains(&b'/');
        if is_stand_in && is_bare {
            return None;
        }

        let closeness = if home.is_by_architecture {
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
        let has_longer_name = self.angled && !home.is_in_project && home.is_below_headers;

        // `<zip.h>` may be `deps/zip/zip.h` or the system's, except to that copy's own files.
        let is_bundled = self.angled
            && home.provenance.contains(Provenance::VENDORED)
            && bundle_of(&home.path).is_some_and(|bundle| !is_within(self.includer, bundle));

        Some(Fit {
            row: home.row,
            likelihood: Likelihood {
                is_ours,
                closeness,
                is_header_folder: home.is_in_project,
            },
            merit: (-home.provenance.distance(), !home.is_in_layer),
            is_by_architecture: home.is_by_architecture,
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
        .split(|&byte| byte == b'/')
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
