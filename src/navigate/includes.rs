//! Which file an `#include` means, and which files a file can see, with no include paths to go by.

use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::Navigator;
use crate::checkout::{file_name, folder_of, is_within};
use crate::index::{Link, Provenance, RowId, Vocabulary};
use crate::search::ranking::{is_preferred, nearness};

/// How surely a file sees another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    None,
    /// Under an `#if` that is off, or one of several architectures' headers.
    Possible,
    /// Seen, but by way of a guess.
    Likely,
    Sure,
}

pub struct Links {
    includes: Vec<Inclusion>,
    /// Each `using namespace`: where it stands, and what it names.
    usings: Vec<(String, String)>,
}

struct Inclusion {
    /// The files that it may mean.
    files: Vec<RowId>,
    /// The folder that holds them all. To a file outside it, they are equally near.
    folder: Vec<u8>,
    /// How surely it is read at all.
    reach: Reach,
}

/// All that one file can see.
#[derive(Default)]
pub struct Sight {
    files: HashMap<RowId, Reach>,
    pub usings: Vec<(String, String)>,
}

impl Sight {
    pub fn reach(&self, file: RowId) -> Reach {
        self.files.get(&file).copied().unwrap_or(Reach::None)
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
    Some(bstr::join("/", parts))
}

/// For a folder like `llvm/include` or `arch/x86/include/uapi`, the project that it serves.
fn project_of(root: &[u8]) -> Option<&[u8]> {
    let root = root
        .strip_suffix(b"/uapi")
        .or_else(|| root.strip_suffix(b"/generated"))
        .unwrap_or(root);
    holds_headers(file_name(root)).then(|| folder_of(root))
}

fn holds_headers(folder_name: &[u8]) -> bool {
    matches!(folder_name, b"include" | b"inc" | b"includes" | b"public")
}

impl Navigator<'_> {
    /// The files that an `#include` may mean. Several are equally likely from where the includer stands.
    pub(super) fn included(
        &self,
        includer: &[u8],
        name: &[u8],
        angled: bool,
    ) -> (Vec<RowId>, Reach) {
        let snapshot = &self.corpus.snapshot;
        let named = self.files_with(Vocabulary::FileName, file_name(name));
        let beside = joined(folder_of(includer), name).filter(|_| !angled);
        if let Some(&file) =
            beside.and_then(|beside| named.iter().find(|&&file| self.path(file) == beside))
        {
            return (vec![file], Reach::Sure);
        }
        let name = name.rsplit_once_str("./").map_or(name, |(_, rest)| rest);
        let conventions = &self.corpus.checkout.conventions;
        let holds_twins = |folder: &[u8]| conventions.holds_architectures(file_name(folder));
        let is_standard = angled && conventions.is_system_header(name);
        let rank = |&id: &RowId| {
            let file = snapshot.file(id);
            let root = file
                .path()
                .strip_suffix(name)
                .filter(|root| root.is_empty() || root.ends_with(b"/"))?;
            let root = root.strip_suffix(b"/").unwrap_or(root);
            let project = project_of(root);
            let base = project.unwrap_or(root);
            // Architectures are twins of one another, whichever the includer belongs to.
            let base = if holds_twins(folder_of(base)) && project.is_some() {
                folder_of(base)
            } else {
                base
            };
            let is_ours = is_within(includer, base) && !holds_twins(base);
            // `<string.h>` is the system's, not some folder's, and no `<name.h>` is a stand-in from someone else's tests.
            let is_stand_in =
                is_standard || !is_ours && file.provenance().contains(Provenance::TEST);
            let is_plausible = !angled
                || !is_stand_in
                || name.contains(&b'/')
                || project.is_some()
                || root.is_empty();
            let depth = if holds_twins(base) {
                nearness(includer, base) + 1
            } else if is_ours {
                base.split_str("/").filter(|part| !part.is_empty()).count() as i32
            } else {
                nearness(includer, &[base, b"/"].concat())
            };
            let rank = (
                is_ours,
                depth,
                -file.provenance().distance(),
                project.is_some(),
                !root.ends_with(b"/uapi"),
            );
            // `include/lib/zip.h` is written `<lib/zip.h>`, so `<zip.h>` is likelier someone else's.
            let has_longer_name =
                angled && project.is_none() && root.split_str("/").any(holds_headers);
            (is_plausible && file.path() != includer).then_some((
                rank,
                id,
                !is_ours && (is_standard || has_longer_name),
            ))
        };
        let ranked: Vec<_> = named.iter().filter_map(rank).collect();
        let Some(&(best, _, is_likely_the_systems)) = ranked
            .iter()
            .max_by_key(|&&(rank, _, is_doubted)| (rank, !is_doubted))
        else {
            return (Vec::new(), Reach::None);
        };
        let files = ranked
            .into_iter()
            .filter(|&(rank, ..)| rank == best)
            .map(|(_, file, _)| file)
            .collect();
        (
            files,
            if is_likely_the_systems {
                Reach::Possible
            } else {
                Reach::Sure
            },
        )
    }

    fn links(&self, file: RowId) -> Arc<Links> {
        self.catalogue.links.get(&file, || {
            let (file, mut links) = (
                self.corpus.snapshot.file(file),
                Links {
                    includes: Vec::new(),
                    usings: Vec::new(),
                },
            );
            file.each_link(|link| match link {
                Link::Include {
                    name,
                    angled,
                    conditional,
                } => {
                    let (files, reach) = self.included(file.path(), name, angled);
                    let mut folder = files
                        .first()
                        .map_or(&[][..], |&first| folder_of(self.path(first)));
                    while !files
                        .iter()
                        .all(|&other| is_within(self.path(other), folder))
                    {
                        folder = folder_of(folder);
                    }
                    let (folder, reach) = (
                        folder.to_vec(),
                        if conditional {
                            reach.min(Reach::Possible)
                        } else {
                            reach
                        },
                    );
                    links.includes.push(Inclusion {
                        files,
                        folder,
                        reach,
                    });
                }
                Link::Using { container, target } => links.usings.push((
                    container.to_str_lossy().into(),
                    target.to_str_lossy().into(),
                )),
            });
            Arc::new(links)
        })
    }

    /// Of files that an `#include` may equally mean, the one that is preferred or nearest to the asking file, if one is.
    pub(super) fn likeliest(&self, files: &[RowId], asker: &[u8]) -> Option<RowId> {
        let rank = |&file: &RowId| {
            (
                is_preferred(self.path(file), self.prefer),
                nearness(asker, self.path(file)) / 2,
            )
        };
        let best = files.iter().map(rank).max()?;
        let mut winners = files.iter().filter(|file| rank(file) == best);
        winners.next().copied().filter(|_| winners.next().is_none())
    }

    pub(super) fn sight(&self, origin: RowId) -> Arc<Sight> {
        self.catalogue
            .sights
            .get(&(origin, self.prefer.map(str::to_owned)), || {
                let mut sight = Sight::default();
                let (asker, mut sure, mut possible) = (self.path(origin), vec![origin], Vec::new());
                while let Some((reach, file)) = sure
                    .pop()
                    .map(|file| (Reach::Sure, file))
                    .or_else(|| Some((Reach::Possible, possible.pop()?)))
                {
                    if sight.files.try_insert(file, reach).is_err() {
                        continue;
                    }
                    let links = self.links(file);
                    sight.usings.extend(
                        links
                            .usings
                            .iter()
                            .filter(|_| file != origin && reach > Reach::Possible)
                            .cloned(),
                    );
                    for Inclusion {
                        files,
                        folder,
                        reach: read,
                    } in &links.includes
                    {
                        let meant = match files[..] {
                            _ if reach.min(*read) < Reach::Sure => None,
                            [only] => Some(only),
                            _ => (self.prefer.is_some() || is_within(asker, folder))
                                .then(|| self.likeliest(files, asker))
                                .flatten(),
                        };
                        sure.extend(meant);
                        possible.extend(files.iter().filter(|&&file| {
                            Some(file) != meant && !sight.files.contains_key(&file)
                        }));
                    }
                }
                sight.usings.sort();
                sight.usings.dedup();
                Arc::new(sight)
            })
    }

    /// Whether one of a file's `#include` lines can only mean another file.
    pub(super) fn names_alone(&self, includer: RowId, file: RowId) -> bool {
        self.links(includer)
            .includes
            .iter()
            .any(|include| include.files == [file])
    }

    /// The files with an `#include` that may mean this one.
    pub(super) fn includers(&self, file: RowId) -> Vec<RowId> {
        let mut files = self
            .corpus
            .snapshot
            .files_with(Vocabulary::Included, file_name(self.path(file)));
        files.retain(|&includer| {
            self.links(includer)
                .includes
                .iter()
                .any(|include| include.files.contains(&file))
        });
        files
    }
}

/// Whether a file is one that others include, and so may rely on what they included first.
pub fn is_included_by_habit(source: &crate::source::Source) -> bool {
    let extension = file_name(&source.path)
        .rsplit_str(".")
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    source.language.name() == "header"
        || extension.starts_with(b"h")
        || extension.ends_with(b"pp") && extension != b"cpp"
        || extension == b"cuh"
}

/// Whether a file is a piece of another, which gives it its scope.
pub fn is_fragment(source: &crate::source::Source) -> bool {
    [".inc", ".def", ".inl"]
        .iter()
        .any(|extension| source.path.ends_with(extension.as_bytes()))
}
