//! What each file includes. This depends on the including file alone,
//! so it is worked out once for a snapshot.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::Verdicts;
use super::graph::nearest_includers;
pub use super::guessing::included;
use crate::checkout::file_name;
use crate::index::{Link, MOST_ANNEXED, RowId, links_of};
use crate::lang::{Conventions, Include, IncludeForm};
use crate::resolve::Resolver;
use crate::source::Source;

/// What an `#include` may mean.
pub enum Included {
    /// A header of the system or of a library.
    Outside,
    /// A header that the checkout's own build makes, or names.
    Unbuilt,
    One(RowId),
    /// The checkout has this one, but the system's of that name is likelier.
    Namesake(RowId),
    /// A copy of a library, in whose place a build may take the system's.
    Bundled(RowId),
    ByArchitecture(Arc<Ports>),
    /// Several that are equally likely from where the includer stands.
    Several(Box<[RowId]>),
}

/// Stands for the name of an architecture's folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Architecture(u64);

impl Architecture {
    pub fn named(folder: &[u8]) -> Architecture {
        Architecture(foldhash::quality::FixedState::default().hash_one(folder))
    }
}

/// One header for each architecture that has it. The includes that mean the same ones share this.
#[derive(Default)]
pub struct Ports {
    pub own: Vec<(Architecture, RowId)>,
    /// The one for those that have none.
    pub generic: Option<RowId>,
}

impl Ports {
    pub fn files(&self) -> impl Iterator<Item = RowId> {
        self.own.iter().map(|&(_, row)| row).chain(self.generic)
    }

    /// Tells it from all others that are in use.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

impl Included {
    pub fn files(&self) -> Vec<RowId> {
        match self {
            Included::Outside | Included::Unbuilt => Vec::new(),
            Included::One(row) | Included::Namesake(row) | Included::Bundled(row) => vec![*row],
            Included::ByArchitecture(ports) => ports.files().collect(),
            Included::Several(rows) => rows.to_vec(),
        }
    }
}

/// An `#if` line, and how it must come out.
pub struct Test {
    pub directive: Vec<u8>,
    pub line: u32,
    pub must_hold: bool,
    pub verdicts: Verdicts,
}

/// Includes that stand under the same `#if` arm, or under none.
#[derive(Default)]
pub struct Run {
    pub tests: Vec<Test>,
    pub has_more_tests: bool,
    pub includes: Vec<Inclusion>,
}

/// One `#include`.
pub struct Inclusion {
    pub line: u32,
    name: Box<[u8]>,
    form: IncludeForm,
    /// What it means if no flags say.
    pub included: Included,
}

impl Inclusion {
    pub fn written(&self) -> Written<'_> {
        Written {
            name: &self.name,
            form: self.form,
        }
    }
}

/// What a file brings to those that include it.
#[derive(Default)]
pub struct Links {
    pub runs: Vec<Run>,
    pub has_usings: bool,
    /// Every file that it may include, whatever the build, but for those in `ports`.
    pub plain: Vec<RowId>,
    pub ports: Vec<Arc<Ports>>,
}

/// Each file's links, by row. Thousands are read for each asking file, so this takes no lock.
#[derive(Default)]
pub struct LinkTable {
    indexed: OnceLock<Vec<LinkSlot>>,
    annexed: OnceLock<Vec<LinkSlot>>,
}

pub type LinkSlot = OnceLock<Box<Links>>;

impl Links {
    /// Every file that it may include, whatever the build.
    pub fn files(&self) -> impl Iterator<Item = RowId> {
        let ported = self.ports.iter().flat_map(|ports| ports.files());
        self.plain.iter().copied().chain(ported)
    }

    pub fn has(&self, row: RowId) -> bool {
        self.files().any(|own| own == row)
    }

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
                    verdicts: Verdicts::default(),
                });
            }
            Link::Include { name, form, line } => {
                let written = Written { name, form };
                let included = included(resolver, includer, written);

                match &included {
                    Included::ByArchitecture(ports) => self.ports.push(ports.clone()),
                    Included::One(row) => self.plain.push(*row),
                    other => self.plain.extend(other.files()),
                }
                run.includes.push(Inclusion {
                    line,
                    name: name.into(),
                    form,
                    included,
                });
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

    /// As [`Self::of`], if they have been worked out.
    pub fn at_hand<'r>(resolver: &Resolver<'r>, row: RowId) -> Option<&'r Links> {
        let slot = (!row.is_annexed()).then(|| Links::slot(resolver, row))?;
        slot.get().map(|links| &**links)
    }

    /// The links of a file as the index has it.
    pub fn of<'r>(resolver: &Resolver<'r>, row: RowId) -> &'r Links {
        Links::slot(resolver, row).get_or_init(|| Box::new(Links::unkept(resolver, row)))
    }

    #[inline]
    fn slot<'r>(resolver: &Resolver<'r>, row: RowId) -> &'r LinkSlot {
        let catalogue = resolver.catalogue;
        if let Some(position) = catalogue.edited_position(row) {
            return &catalogue.cpp.links[position];
        }

        let tables = &catalogue.ground.cpp.links;
        let (table, size) = if row.is_annexed() {
            (&tables.annexed, MOST_ANNEXED)
        } else {
            (&tables.indexed, resolver.corpus.snapshot.row_limit())
        };
        &table.get_or_init(|| (0..size).map(|_| OnceLock::new()).collect())[row.index()]
    }

    /// As [`Self::of`], for a file that nothing else will ask about.
    pub fn unkept(resolver: &Resolver, row: RowId) -> Links {
        let file = resolver.indexed(row);
        let mut links = Links::default();
        file.each_link(|link| links.add(resolver, file.path(), link));
        links
    }
}

/// A file's name as an `#include` writes it.
#[derive(Clone, Copy)]
pub struct Written<'w> {
    pub name: &'w [u8],
    pub form: IncludeForm,
}

impl<'w> Written<'w> {
    pub fn of(source: &'w Source, include: &Include) -> Written<'w> {
        Written {
            name: include.name(&source.text, source.outline()),
            form: include.form,
        }
    }
}

/// What builds of this sort usually make a file include, as `-include` does.
pub fn forced_by_habit(resolver: &Resolver, path: &[u8]) -> impl Iterator<Item = RowId> {
    let names = resolver.conventions().includes.forced.iter();
    names.filter_map(move |name| {
        let written = Written {
            name: name.as_bytes(),
            form: IncludeForm::Angled,
        };
        match included(resolver, path, written) {
            Included::One(row) => Some(row),
            _ => None,
        }
    })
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
            nearest_includers(resolver, row)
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
