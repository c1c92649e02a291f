//! Definitions that nothing refers to.

use std::sync::Arc;

use hashbrown::HashMap;

use super::groups::Groups;
use super::uses::Sought;
use super::{Relations, Take};
use crate::checkout::is_within;
use crate::evidence::Confidence;
use crate::index::{Progress, RowId};
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::{CROWD, Decl, Related, Semantics, SymbolId};
use crate::search::parallel;

/// The places where a name stands in one file, by what they mean. Each is then resolved once, and
/// not once for each of many namesakes.
#[derive(Default)]
pub struct Places {
    by_symbol: HashMap<SymbolId, Vec<Span>>,
    /// Those that only the name links with anything.
    open: Vec<Span>,
}

impl Places {
    fn sorted(semantics: &dyn Semantics, sought: &Sought) -> Places {
        let mut places = Places::default();
        for at in sought
            .places_in(semantics)
            .into_iter()
            .filter(|&at| !semantics.is_declaration(at))
        {
            let found = semantics.found_at(at);
            if found.is_none() {
                places.open.push(at);
            }

            let constructed = sought
                .has_constructor
                .then(|| semantics.constructed_at(at))
                .flatten();
            for symbol in found
                .into_iter()
                .chain(constructed)
                .flat_map(|answer| answer.symbols)
            {
                places.by_symbol.entry(symbol.id()).or_default().push(at);
            }
        }
        places
    }

    fn that_mean(&self, definition: &Decl) -> &[Span] {
        self.by_symbol
            .get(&definition.id())
            .map_or(&[], Vec::as_slice)
    }
}

impl Relations<'_> {
    /// Whether no line can refer to a definition. What runs without being named, as `main`, a
    /// destructor or an override does, counts as used, and so does what a macro pastes together.
    pub fn is_unreferenced(&self, decl: &Decl) -> bool {
        let semantics = self.of_decl(decl);
        let is_judged = decl.is_listed()
            && decl.role() == Role::Definition
            && !matches!(decl.kind, Kind::Namespace | Kind::Module | Kind::Target)
            && !semantics.is_needed_unnamed(decl)
            && !self.is_virtual_in_class(decl);

        // An unscoped enum is used if one of its enumerators is.
        let is_open_enum = decl.kind == Kind::Enum && decl.is(Traits::TRANSPARENT);
        let has_used_enumerator =
            || is_open_enum && !decl.children().all(|child| self.is_unreferenced(&child));
        let overrides = || decl.kind.is_callable() && !self.overridden(decl).is_empty();

        is_judged
            && !has_used_enumerator()
            && !self.has_reference(decl)
            && !overrides()
            && !semantics.is_pasted(decl)
            && !self.resolver.cancel.is_cancelled()
    }

    /// Whether anything but its own body may refer to a definition.
    fn has_reference(&self, decl: &Decl) -> bool {
        let resolver = self.resolver;
        let symbols = [decl.clone().into()];
        let sought = self.sought(&symbols);
        let has_many_namesakes = decl.source.named(decl.name()).len() > CROWD;

        let refers = |row: RowId| {
            let Some(source) = resolver.source(row) else {
                return false;
            };
            let semantics = resolver.semantics(&source);
            let is_elsewhere =
                |at: Span| source.file != decl.source.file || !decl.extent.contains(at.start);
            let refers_among = |places: Vec<Span>| {
                self.references_among(&*semantics, &sought, places)
                    .any(|reference| is_elsewhere(reference.at))
            };
            if !has_many_namesakes {
                return refers_among(sought.places_in(&*semantics));
            }

            let key = (row, sought.names.clone(), sought.has_constructor);
            let places = self
                .places
                .read(&key, || Arc::new(Places::sorted(&*semantics, &sought)));
            places.that_mean(decl).iter().copied().any(is_elsewhere)
                || refers_among(places.open.clone())
        };
        self.files_to_read(&sought)
            .into_iter()
            .take_while(|_| !resolver.cancel.is_cancelled())
            .any(refers)
    }

    /// The unreferenced definitions in a file or a folder.
    pub fn unused(&self, within: &[u8], take: Take) {
        let resolver = self.resolver;
        let files = resolver
            .corpus
            .snapshot
            .files()
            .filter(|file| is_within(file.path(), within) && !file.language().is_plain());
        let mut rows: Vec<RowId> = files.map(|file| file.id).collect();
        rows.sort_by_key(|&row| resolver.path(row));

        let work = |(): &mut (), some: &[RowId]| {
            let mut unused = Vec::new();
            for source in some.iter().filter_map(|&row| resolver.source(row)) {
                let decls = Decl::all(&source).filter(|decl| self.is_unreferenced(decl));
                unused.extend(decls.map(|decl| Related::new(decl, Confidence::Proved)));
            }
            Groups::in_order(unused)
        };

        let total = rows.len();
        parallel::in_order(
            &rows,
            resolver.cancel,
            || (),
            work,
            |found, done| take(found, Progress { done, total }),
        );
    }
}
