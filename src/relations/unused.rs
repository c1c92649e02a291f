//! Definitions that nothing refers to.

use std::sync::Arc;

use hashbrown::HashMap;

use super::groups::Groups;
use super::uses::Sought;
use super::{Relations, Take};
use crate::checkout::is_outside;
use crate::checkout::{file_name, is_within};
use crate::evidence::{Confidence, Doubt, Reason, Use};
use crate::index::{File, Progress, RowId};
use crate::lang::regions::region_at;
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::{CROWD, Decl, Semantics, SymbolId};
use crate::search::{Hit, parallel};
use crate::source::Source;

/// How many files are read one by one for a reference, and how many at once after those.
const NEAREST_FILES: usize = 200;
const FILES_AT_ONCE: usize = 400;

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

/// Whether a file has a definition's name as a whole string, in a string of an `asm`, or as a call in
/// the code that it prints. The definition's own file has that in its messages.
fn quotes(semantics: &dyn Semantics, decl: &Decl) -> bool {
    let source = semantics.source();
    in_strings(source, decl.name()).any(|(at, literal)| {
        let is_whole = literal.len() == at.len() + 2;
        let is_assembly = semantics.is_assembly(literal);
        let is_printed =
            source.file != decl.source.file && source.text.get(at.end as usize) == Some(&b'(');
        is_whole || (is_assembly || is_printed) && source.identifier_at(at.start) == Some(at)
    })
}

/// Each place where a string has a text, with that string.
pub(super) fn in_strings<'s>(
    source: &'s Source,
    text: &'s str,
) -> impl Iterator<Item = (Span, Span)> + 's {
    memchr::memmem::find_iter(&source.text, text).filter_map(|start| {
        let at = Span::new(start, start + text.len());
        let literal = region_at(source.regions(), at.start).filter(|region| !region.is_comment)?;
        Some((at, literal.span))
    })
}

impl Relations<'_> {
    /// Whether a definition is surely unused.
    pub fn is_unused(&self, decl: &Decl) -> bool {
        self.is_unreferenced(decl) && self.unseen_use(decl).is_none()
    }

    /// Whether no line can refer to a definition. What runs without being named, as `main`, a
    /// destructor or an override does, counts as used, and so does what a macro pastes together.
    fn is_unreferenced(&self, decl: &Decl) -> bool {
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
        // `constexpr int Box::size;` is judged at the line in its class that has the value.
        let repeats_member =
            decl.kind.is_object() && decl.is(Traits::OUT_OF_LINE) && decl.value.is_empty();
        let overrides = || self.may_override(decl) && !self.overridden(decl).is_empty();

        is_judged
            && !repeats_member
            && !has_used_enumerator()
            && !self.has_reference(decl)
            && !overrides()
            && self.pasted_from(decl).is_empty()
            && semantics
                .flow()
                .is_none_or(|flow| flow.dispatchers(decl).is_empty())
            && !self.resolver.cancel.is_cancelled()
    }

    pub(super) fn unseen_use(&self, decl: &Decl) -> Option<Use> {
        let by_language = self.of_decl(decl).unseen_use(decl);
        by_language
            .or_else(|| self.is_quoted(decl).then_some(Use::Quoted))
            .or_else(|| self.has_unexplained_mention(decl).then_some(Use::Mentioned))
    }

    /// Whether the name also stands in the definition's own file where nothing is known of its
    /// meaning, as in inline assembly, or where a macro and a declaration share it.
    fn has_unexplained_mention(&self, decl: &Decl) -> bool {
        let source = &decl.source;
        let semantics = self.of_decl(decl);
        let is_renamed = |other: Decl| (other.kind == Kind::Macro) != (decl.kind == Kind::Macro);
        let is_unexplained = |&at: &Span| {
            !decl.extent.contains(at.start)
                && !semantics.is_declaration(at)
                && semantics.found_at(at).is_none()
        };

        Decl::named(source, decl.name()).any(is_renamed)
            || source
                .occurrences(decl.name())
                .iter()
                .take(CROWD)
                .any(is_unexplained)
    }

    /// Whether a string is a definition's name, as `dlsym` and `alias` take it, or is assembly that
    /// has it. A function can also be named in a file that is not read as code, as a linker's script.
    fn is_quoted(&self, decl: &Decl) -> bool {
        let resolver = self.resolver;
        let snapshot = &resolver.corpus.snapshot;
        let name = decl.name();
        if !decl.kind.is_linked() {
            return false;
        }

        let is_confined = self.of_decl(decl).is_confined(&decl.clone().into());
        let is_foreign = |&row: &RowId| {
            let file = resolver.indexed(row);
            !file.language().links_with(decl.source.language)
                && resolver
                    .conventions()
                    .entry_points
                    .lists
                    .has(file_name(file.path()))
        };
        self.is_in_strings(decl, is_confined)
            || !is_confined
                && snapshot
                    .files_naming(name.as_bytes())
                    .unwrap_or_default()
                    .iter()
                    .any(is_foreign)
    }

    /// If the definition is confined to its file, only that is looked in.
    pub(super) fn is_in_strings(&self, decl: &Decl, is_confined: bool) -> bool {
        let mut sources = self.sources_quoting(decl, is_confined);
        sources.any(|source| quotes(&*self.resolver.semantics(&source), decl))
    }

    /// A definition's own file, and the others that may have its name in a string.
    pub(super) fn sources_quoting(
        &self,
        decl: &Decl,
        is_confined: bool,
    ) -> impl Iterator<Item = Arc<Source>> {
        let resolver = self.resolver;
        let quoting = if is_confined {
            Vec::new()
        } else {
            let snapshot = &resolver.corpus.snapshot;
            snapshot
                .files_quoting(decl.name().as_bytes())
                .unwrap_or_default()
        };

        let sources = quoting.into_iter().filter_map(|row| resolver.source(row));
        std::iter::once(decl.source.clone()).chain(sources)
    }

    /// Whether anything but its own body may refer to a definition.
    fn has_reference(&self, decl: &Decl) -> bool {
        let resolver = self.resolver;
        // The uses of `static int table[];` lead to the definition that has the value.
        let mut symbols = self.of_decl(decl).definitions(decl).symbols;
        symbols.retain(|symbol| symbol.decl() != Some(decl));
        symbols.push(decl.clone().into());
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

        let rows = self.files_to_read(&sought);
        let is_worth_reading = self.screen_for(&sought, rows.len());
        let refers =
            |&(position, row): &(usize, RowId)| is_worth_reading(position, row) && refers(row);

        // Most definitions are used in the first few files. For the others, all cores read on.
        let rows: Vec<(usize, RowId)> = rows.into_iter().enumerate().collect();
        let (nearest, rest) = rows.split_at(rows.len().min(NEAREST_FILES));
        nearest
            .iter()
            .take_while(|_| !resolver.cancel.is_cancelled())
            .any(refers)
            || rest
                .chunks(FILES_AT_ONCE)
                .any(|rows| parallel::map(rows, resolver.cancel, refers).contains(&true))
    }

    /// The unreferenced definitions in a file or a folder.
    pub fn unused(&self, within: &[u8], take: Take) {
        let resolver = self.resolver;
        let files = resolver
            .corpus
            .snapshot
            .files()
            .filter(|file| is_within(file.path(), within) && !file.language().is_plain())
            .filter(|file| !is_outside(file.path()) || is_outside(within));
        let mut rows: Vec<RowId> = files.map(|file| file.id).collect();
        rows.sort_by_key(|&row| resolver.path(row));

        let shares: Vec<Share> = rows
            .into_iter()
            .flat_map(|row| Share::all_of(resolver.indexed(row)))
            .collect();
        let work = |(): &mut (), some: &[Share]| {
            let each = some.iter().map(|share| self.unused_in(share));
            each.collect::<Vec<_>>()
        };

        // A file's hits are handed over together.
        let total = shares.iter().filter(|share| share.is_last()).count();
        let mut done = 0;
        let mut shares_left = shares.iter();
        let mut groups = Groups::default();
        parallel::in_order(
            &shares,
            resolver.cancel,
            || (),
            work,
            |each, _| {
                for (found, share) in each.into_iter().zip(&mut shares_left) {
                    for (source, hit, confidence) in found {
                        groups.add(&source, hit, confidence);
                    }
                    if share.is_last() {
                        done += 1;
                        take(std::mem::take(&mut groups.0), Progress { done, total });
                    }
                }
            },
        );
    }

    fn unused_in(&self, share: &Share) -> Vec<(Arc<Source>, Hit, Confidence)> {
        let Some(source) = self.resolver.source(share.row) else {
            return Vec::new();
        };
        let length = source.outline().declarations.len().div_ceil(share.of);
        let decls = Decl::all(&source).skip(share.index * length).take(length);

        let found = |decl: Decl| {
            let unseen = self.unseen_use(&decl);
            let hit = Hit {
                reason: unseen.map(|how| Arc::new(Reason::MayBeUsed(how))),
                ..Hit::on_declaration(&source, &decl)
            };
            (
                source.clone(),
                hit,
                Confidence::proved_if(unseen.is_none(), Doubt::MayBeUsed),
            )
        };
        decls
            .filter(|decl| self.is_unreferenced(decl))
            .map(found)
            .collect()
    }
}

/// Some of a file's declarations. One header may hold most of a folder's work, so threads share it.
struct Share {
    row: RowId,
    index: usize,
    of: usize,
}

impl Share {
    /// There is one for so many bytes, up to a limit.
    const SIZE: u64 = 4 << 10;
    const MOST: u64 = 64;

    fn all_of(file: File) -> impl Iterator<Item = Share> + use<> {
        let row = file.id;
        let of = file.size().div_ceil(Share::SIZE).clamp(1, Share::MOST) as usize;
        (0..of).map(move |index| Share { row, index, of })
    }

    fn is_last(&self) -> bool {
        self.index + 1 == self.of
    }
}
