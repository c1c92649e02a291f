//! The source files of C that cannot mean a member, which need not be read for its uses.
//!
//! `rq->state` compiles only where the struct's body is in sight. So a file is *blind* to the member if
//! no include of any build can lead to that body. It is read all the same:
//!
//! - if it names the struct or something of its type, or has an include that is not understood, since
//!   the body may then come by a way that is not seen;
//! - if no other member of the name is surely in sight, since it may then be guessed to mean this one.

use std::sync::OnceLock;

use super::preprocessor::bounds::{Bounds, sure_includes};
use super::preprocessor::includes::{Included, Links, forced_by_habit};
use crate::index::{RowId, RowSet};
use crate::lang::Kind;
use crate::lang::words::ascii_words;
use crate::resolve::{Decl, Resolver};
use crate::search::parallel;

pub struct Blindness<'r> {
    resolver: &'r Resolver<'r>,
    /// They have one name.
    members: Vec<Decl>,
    files: OnceLock<Files>,
}

struct Files {
    /// Those that declare the members, and all headers that can lead to them.
    leading: RowSet,
    /// Those that name their structs.
    naming: RowSet,
    /// Those that declare any member of the name.
    with_namesake: RowSet,
}

/// The names of the structs around a member, and of the typedefs, variables and functions of their
/// types in its file.
fn names_around(member: &Decl) -> Vec<String> {
    let structs: Vec<&str> = member.container().split("::").collect();
    let is_of_their_type = |decl: &Decl| {
        let mut words = ascii_words(decl.text(decl.specifiers));
        decl.kind != Kind::Member
            && words.any(|word| structs.iter().any(|own| own.as_bytes() == word))
    };

    let others = Decl::all(&member.source)
        .filter(is_of_their_type)
        .map(|other| other.name().to_owned());
    others
        .chain(structs.iter().map(|&name| name.to_owned()))
        .collect()
}

impl<'r> Blindness<'r> {
    /// `None` where a build may lead includes elsewhere, or the declarations are not such members.
    pub fn to(resolver: &'r Resolver<'r>, members: Vec<Decl>) -> Option<Blindness<'r>> {
        let configuration = &resolver.corpus.configuration;
        let has_build = configuration.has_commands() || configuration.folder().is_some();

        let name = members.first()?.name();
        let is_field = |decl: &Decl| {
            decl.kind == Kind::Member
                && decl.name() == name
                && !decl.container().is_empty()
                && !decl.source.is_cpp()
                && resolver.indexed_row_of(decl.source.file).is_some()
        };
        (!has_build && members.iter().all(is_field)).then(|| Blindness {
            resolver,
            members,
            files: OnceLock::new(),
        })
    }

    pub fn is_blind(&self, row: RowId) -> bool {
        let resolver = self.resolver;
        let path = resolver.path(row);
        let Some(bounds) = path
            .ends_with(b".c")
            .then(|| Bounds::at_once(resolver))
            .flatten()
        else {
            return false;
        };

        let files = self.files.get_or_init(|| self.find_files(bounds));
        if files.leading.contains(row)
            || files.naming.contains(row)
            || bounds.is_included(resolver, row)
        {
            return false;
        }

        let links = Links::unkept(resolver, row);
        let forced: Vec<RowId> = forced_by_habit(resolver, path).collect();
        let mut includes = links.runs.iter().flat_map(|run| &run.includes);
        let may_see = includes
            .any(|include| matches!(include.included, Included::Outside | Included::Unbuilt))
            || links
                .files()
                .chain(forced.iter().copied())
                .any(|start| files.leading.contains(start));

        if may_see {
            return false;
        }

        let starts: Vec<RowId> = sure_includes(&links)
            .map(|(start, _)| start)
            .chain(forced)
            .collect();
        let brings = |has_wanted: &dyn Fn(&[RowId]) -> bool| {
            has_wanted(&[row]) || bounds.surely_bring(resolver, starts.clone(), has_wanted)
        };
        let has_namesake =
            |rows: &[RowId]| rows.iter().any(|&row| files.with_namesake.contains(row));
        let has_open_end = |rows: &[RowId]| {
            bounds
                .open_ended()
                .iter()
                .any(|row| rows.binary_search(row).is_ok())
        };
        brings(&has_namesake) && !brings(&has_open_end)
    }

    fn find_files(&self, bounds: &Bounds) -> Files {
        let resolver = self.resolver;
        let snapshot = &resolver.corpus.snapshot;

        let homes = self
            .members
            .iter()
            .filter_map(|member| resolver.indexed_row_of(member.source.file));
        let mut leading = RowSet::default();
        let mut layer: Vec<RowId> = homes.collect();
        while !layer.is_empty() {
            layer.retain(|&row| leading.insert(row));
            layer = parallel::map(&layer, resolver.cancel, |&row| {
                bounds.includers(resolver, row)
            })
            .concat();
        }

        let names = self.members.iter().flat_map(names_around);
        let naming =
            names.flat_map(|name| snapshot.files_naming(name.as_bytes()).unwrap_or_default());
        let with_namesake = resolver.files_declaring(self.members[0].name(), |_, found| {
            found.kind == Kind::Member
        });
        Files {
            leading,
            naming: naming.collect(),
            with_namesake: with_namesake.into_iter().collect(),
        }
    }
}
