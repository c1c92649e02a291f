//! The source files of C that cannot mean a member, which need not be read for its uses.
//!
//! `rq->state` compiles only where the struct's body is in sight. So a file is *blind* to the member if
//! no include of any build can lead to that body. It is read all the same:
//!
//! - if it names the struct or something of its type, or has an include that is not understood, since
//!   the body may then come by a way that is not seen;
//! - if no other member of the name is surely in sight, since it may then be guessed to mean this one.

use std::sync::{Arc, OnceLock};

use super::preprocessor::bounds::{Bounds, sure_includes};
use super::preprocessor::includes::{Included, Links, forced_by_habit};
use crate::index::{RowId, RowSet};
use crate::lang::Kind;
use crate::lang::words::ascii_words;
use crate::resolve::{Decl, Resolver};
use crate::search::parallel;
use crate::source::Source;

/// A struct that more headers name without its body is known to most files by some name.
const MOST_HEADERS: usize = 400;

pub struct Blindness<'r> {
    resolver: &'r Resolver<'r>,
    /// They have one name.
    members: Vec<Decl>,
    files: OnceLock<Option<Files>>,
}

struct Files {
    /// Those that declare the members, and all headers that can lead to them.
    leading: RowSet,
    /// Those that name their structs, or something of their types.
    naming: RowSet,
    /// Those that declare any member of the name.
    with_namesake: RowSet,
}

/// A file's declarations that have one of some types.
fn typed_as(source: &Arc<Source>, types: &[String]) -> Vec<Decl> {
    let is_typed = |decl: &Decl| {
        let mut words = ascii_words(decl.text(decl.specifiers));
        words.any(|word| types.iter().any(|own| own.as_bytes() == word))
    };
    Decl::all(source)
        .filter(|decl| !decl.is_local() && is_typed(decl))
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

        let Some(files) = self.files.get_or_init(|| self.find_files(bounds)) else {
            return false;
        };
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

    fn find_files(&self, bounds: &Bounds) -> Option<Files> {
        let resolver = self.resolver;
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

        let naming = self.files_naming(&self.telling_names(bounds, &leading)?)?;
        let with_namesake = resolver.files_declaring(self.members[0].name(), |_, found| {
            found.kind == Kind::Member
        });
        Some(Files {
            leading,
            naming: naming.into_iter().collect(),
            with_namesake: with_namesake.into_iter().collect(),
        })
    }

    /// The names by which a file can get at the structs with no body in sight: their own, and those that
    /// other headers declare with their types, as `struct request *current(void);` does. `None` if that
    /// takes too many headers to tell.
    fn telling_names(&self, bounds: &Bounds, leading: &RowSet) -> Option<Vec<String>> {
        let resolver = self.resolver;
        let structs = self
            .members
            .iter()
            .flat_map(|member| member.container().split("::"));
        let mut types: Vec<String> = structs.map(str::to_owned).collect();
        let mut names = types.clone();

        while !types.is_empty() {
            let mut headers = self.files_naming(&types)?;
            headers.retain(|&row| !leading.contains(row) && bounds.is_included(resolver, row));
            if headers.len() > MOST_HEADERS {
                return None;
            }

            let in_header =
                |&row: &RowId| resolver.source(row).map(|source| typed_as(&source, &types));
            let in_others = parallel::map(&headers, resolver.cancel, in_header)
                .into_iter()
                .flatten()
                .flatten();

            // What the members' own files declare can be found out of sight, but for other members.
            let in_homes = self
                .members
                .iter()
                .flat_map(|member| typed_as(&member.source, &types));
            let typed: Vec<Decl> = in_others
                .chain(in_homes.filter(|decl| decl.kind != Kind::Member))
                .collect();

            types.clear();
            for decl in typed.iter().filter(|decl| !decl.name().is_empty()) {
                let is_new = !names.iter().any(|name| name == decl.name());
                names.extend(is_new.then(|| decl.name().to_owned()));
                types
                    .extend((is_new && decl.kind == Kind::Typedef).then(|| decl.name().to_owned()));
            }
        }
        Some(names)
    }

    /// Each once. `None` means any file.
    fn files_naming(&self, names: &[String]) -> Option<Vec<RowId>> {
        let snapshot = &self.resolver.corpus.snapshot;
        let each = names
            .iter()
            .map(|name| snapshot.files_naming(name.as_bytes()));

        let mut rows = each.collect::<Option<Vec<_>>>()?.concat();
        rows.sort_unstable();
        rows.dedup();
        Some(rows)
    }
}
