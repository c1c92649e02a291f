//! The includes of all builds at once, as a graph: what a file can lead to, and what can lead to it.
//! No `#if` is judged here.

use std::sync::Arc;

use hashbrown::HashSet;

use super::bounds::Bounds;
use super::includes::{Links, Written, included};
use crate::checkout::file_name;
use crate::index::{Link, RowId, RowSet, Vocabulary};
use crate::lang::Kind;
use crate::resolve::{Memo, Resolver};
use crate::search::parallel;

const MOST_CLOSURES: usize = 512;
const MOST_INCLUDERS: usize = 2500;
/// How many files' includers are looked for together, and how many of those a thread tries at a time.
const CLIMBED_AT_ONCE: usize = 32;

/// What lasts as long as a request.
pub struct Passing {
    /// All that each file can lead to.
    closures: Memo<RowId, Arc<RowSet>>,
    includers: Memo<RowId, Arc<[RowId]>>,
}

impl Default for Passing {
    fn default() -> Passing {
        Passing {
            closures: Memo::with_room(MOST_CLOSURES),
            includers: Memo::default(),
        }
    }
}

/// A search forwards from any number of files, which meets each file once.
#[derive(Default)]
pub struct Spread {
    met: RowSet,
    ports_met: HashSet<usize>,
    waiting: Vec<RowId>,
}

impl Spread {
    /// Adds a file to go on from.
    pub fn start_at(&mut self, row: RowId) {
        if self.met.insert(row) {
            self.waiting.push(row);
        }
    }

    /// A file that has not been given before.
    pub fn next(&mut self) -> Option<RowId> {
        self.waiting.pop()
    }

    /// Adds what a file includes.
    pub fn go_through(&mut self, links: &Links) {
        links.plain.iter().for_each(|&row| self.start_at(row));
        for ports in &links.ports {
            if self.ports_met.insert(ports.id()) {
                ports.files().for_each(|row| self.start_at(row));
            }
        }
    }
}

/// Whether some build of one file reads another, directly or through others.
pub fn may_include(resolver: &Resolver, includer: RowId, wanted: RowId) -> bool {
    let bounds = Bounds::of(resolver).filter(|_| !wanted.is_annexed() && !includer.is_annexed());
    if let Some(ancestors) = bounds.and_then(|bounds| bounds.ancestors(resolver, wanted)) {
        let leads_to_it = |row: RowId| ancestors.binary_search(&row).is_ok();
        return includer == wanted
            || !ancestors.is_empty() && Links::of(resolver, includer).files().any(leads_to_it);
    }

    let closures = &resolver.cpp.graph.closures;
    if let Some(closure) = closures.find(&includer) {
        return closure.contains(wanted);
    }

    let mut spread = Spread::default();
    spread.start_at(includer);

    // The nearest come first, since what is wanted is mostly among them.
    while !spread.waiting.is_empty() {
        if spread.met.contains(wanted) {
            return true;
        }
        for row in std::mem::take(&mut spread.waiting) {
            spread.go_through(Links::of(resolver, row));
        }
    }
    closures.keep(includer, Arc::new(spread.met));
    false
}

/// Of the includer's includes, only those with the file's name are looked for.
pub(super) fn may_include_directly(resolver: &Resolver, includer: RowId, row: RowId) -> bool {
    if let Some(links) = Links::at_hand(resolver, includer) {
        return links.has(row);
    }
    let file = resolver.indexed(includer);
    let wanted = file_name(resolver.path(row));

    let mut does = false;
    file.each_link(|link| {
        if let Link::Include { name, form, .. } = link
            && !does
            && (form.is_module() || file_name(name) == wanted)
        {
            does = included(resolver, file.path(), Written { name, form })
                .files()
                .contains(&row);
        }
    });
    does
}

/// The files with an `#include` of one's name.
fn files_asking_by_name(resolver: &Resolver, row: RowId) -> Vec<RowId> {
    let file = resolver.indexed(row);
    let path = file.path();
    let mut rows = resolver
        .files_with(Vocabulary::Included, file_name(path))
        .to_vec();

    // A module is asked for by its own name, whatever its file is called.
    if file.language().is_c_family() && !file.language().is_included_by_habit(path) {
        file.each_entry(|entry| {
            if entry.kind == Kind::Module {
                rows.extend(resolver.files_with(Vocabulary::Included, entry.name).iter());
            }
        });
    }
    rows
}

/// The files with an `#include` that may mean this one, the nearest first. Each is found only when
/// it is asked for.
pub fn nearest_includers<'r>(
    resolver: &'r Resolver,
    row: RowId,
) -> impl Iterator<Item = RowId> + 'r {
    let naming = resolver.cpp.graph.includers.read(&row, || {
        let path = resolver.path(row);
        let mut rows = files_asking_by_name(resolver, row);
        rows.sort_by_cached_key(|&includer| resolver.rank(includer, path));
        rows.into()
    });

    let each = (0..naming.len()).map(move |index| naming[index]);
    each.filter(move |&includer| may_include_directly(resolver, includer, row))
}

/// All of [`nearest_includers`].
pub fn includers(resolver: &Resolver, row: RowId) -> Vec<RowId> {
    nearest_includers(resolver, row).collect()
}

/// The files that include one, directly or not, with their own headers, which may rely on its
/// coming first. `None` if they are many.
pub fn files_knowing(resolver: &Resolver, home: RowId) -> Option<HashSet<RowId>> {
    let mut known = with_includers(resolver, [home], MOST_INCLUDERS)?;

    let headers = known
        .iter()
        .flat_map(|&row| Links::of(resolver, row).files());
    let headers: Vec<RowId> = headers.collect();
    known.extend(headers);
    Some(known)
}

/// Some files, and all that include them, directly or not. `None` if they are more than `most`.
pub fn with_includers(
    resolver: &Resolver,
    homes: impl IntoIterator<Item = RowId>,
    most: usize,
) -> Option<HashSet<RowId>> {
    let mut known = HashSet::from_iter(homes);
    let mut waiting: Vec<RowId> = known.iter().copied().collect();

    while !waiting.is_empty() && !resolver.cancel.is_cancelled() {
        let next = waiting.split_off(waiting.len().saturating_sub(CLIMBED_AT_ONCE));
        let ways = next.into_iter().flat_map(|row| {
            files_asking_by_name(resolver, row)
                .into_iter()
                .map(move |includer| (includer, row))
        });
        let ways: Vec<(RowId, RowId)> = ways
            .filter(|(includer, _)| !known.contains(includer))
            .collect();

        let tried = |ways: &&[(RowId, RowId)]| {
            let real = ways
                .iter()
                .filter(|&&(includer, row)| may_include_directly(resolver, includer, row));
            real.map(|&(includer, _)| includer).collect::<Vec<RowId>>()
        };
        let lots: Vec<&[(RowId, RowId)]> = ways.chunks(CLIMBED_AT_ONCE).collect();
        for includer in parallel::map(&lots, resolver.cancel, tried)
            .into_iter()
            .flatten()
        {
            waiting.extend(known.insert(includer).then_some(includer));
        }
        if known.len() > most {
            return None;
        }
    }
    Some(known)
}
