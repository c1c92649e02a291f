//! Names that macros make. No definition is written for them, so the macro calls that could supply
//! a piece of the name are expanded, and what they become is scanned.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::pieces::{spells_most, supplier};
use super::{Candidate, Found, Want};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expand::{self, ALL_LEVELS, Piece};
use crate::lang::{Include, Kind, Role, Row, Span, Traits, qualify, split_qualified};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::preprocessor::includes::Written;
use crate::resolve::cpp::unit::{Unit, point_of};
use crate::resolve::named::among_namesakes;
use crate::resolve::symbol::{Expanded, Made};
use crate::resolve::{Answer, Decl, Resolver, Symbol, SymbolId, generated};
use crate::source::{NameHash, Source};

/// The most rows of one file that are tried for a name, those that spell most of it first.
const MOST_ROWS: usize = 60;
/// The most macros whose bodies are searched for the word that a name is made of.
const MOST_LISTS: usize = 64;

/// A file that is included inside a class or an enum.
pub(super) struct Fragment {
    pub source: Arc<Source>,
    /// That of its `#include`.
    pub offset: u32,
    /// Whether the `#include` means this file, and not another of its name.
    pub is_meant: Truth,
}

/// Where a row is read.
#[derive(Clone, Copy)]
pub(super) struct Setting<'s> {
    pub source: &'s Arc<Source>,
    /// The `#include` that gives a fragment's rows their macros and their scope.
    pub host: Option<Point<'s>>,
}

impl<'s> Setting<'s> {
    pub(super) fn own(source: &'s Arc<Source>) -> Setting<'s> {
        Setting { source, host: None }
    }

    /// A fragment, as the `#include` at an offset of its host reads it.
    pub(super) fn included(
        source: &'s Arc<Source>,
        host: &'s Arc<Source>,
        offset: u32,
    ) -> Setting<'s> {
        let host = Some(Point {
            source: host,
            offset,
        });
        Setting { source, host }
    }

    /// Where a row's macros are looked for, in turn.
    fn points(self, row: &Row) -> Vec<Point<'s>> {
        let own = Point {
            source: self.source,
            offset: row.name.start,
        };
        self.host.into_iter().chain([own]).collect()
    }
}

/// Scans some text that a macro has made, as if it were a file like `like`.
pub(super) fn scanned(resolver: &Resolver, text: Vec<u8>, like: &Source) -> Arc<Source> {
    // Declarations are told apart by their file, so each text has a name of its own.
    let fingerprint = foldhash::quality::FixedState::default().hash_one(&text);
    let name = format!(
        "{fingerprint:x}.{}",
        if like.is_cpp() { "cpp" } else { "h" }
    );
    Arc::new(Source::in_memory(
        name.as_bytes(),
        text,
        resolver.conventions().clone(),
    ))
}

/// What a name means that stands nowhere and that no declaration spells.
pub fn unwritten<'r>(resolver: &'r Resolver<'r>, scope: &str, name: &str) -> Answer {
    let find = || {
        let unit = Unit::of_nowhere(resolver);
        let generated = generated::definitions(
            resolver,
            unit.origin(),
            name,
            Some(split_qualified(scope).1),
        );
        let made = || {
            Some(unit.made_elsewhere(name))
                .filter(|made| !made.is_empty())
                .map(|made| Answer::doubted(made, Doubt::Made))
        };

        let mixed_in = || {
            let members = if scope.is_empty() {
                super::members_from_macros(resolver, name)
            } else {
                Vec::new()
            };
            among_namesakes(members)
        };
        generated.or_else(made).unwrap_or_else(mixed_in)
    };
    resolver.ask(find).unwrap_or_else(|| Answer::nothing(None))
}

impl Unit<'_> {
    /// The files that a body includes.
    pub(super) fn fragments_in(&self, holder: &Decl) -> Vec<Fragment> {
        let source = &holder.source;
        let inside = source
            .outline()
            .includes
            .iter()
            .filter(|include| is_directly_in(holder, include.at.start));

        let fragment = |include: &Include| {
            let (rows, is_meant) = self
                .preprocessor()
                .meant_by(&source.path, Written::of(source, include));
            Some(Fragment {
                source: self.resolver.source(*rows.first()?)?,
                offset: include.at.start,
                is_meant,
            })
        };
        inside.filter_map(fragment).collect()
    }

    /// What the macro calls in the body of a class or an enum make of a name.
    pub(super) fn made_within(&self, holder: &Decl, name: &str) -> Vec<Symbol> {
        let source = &holder.source;
        let outline = source.outline();
        let own_rows = || {
            source
                .rows_within(holder.extent)
                .iter()
                .filter(|row| is_directly_in(holder, row.name.start))
        };
        let has_includes = outline
            .includes
            .iter()
            .any(|include| holder.body.contains(include.at.start));
        if !has_includes && own_rows().next().is_none() {
            return Vec::new();
        }

        self.memos
            .made
            .get(&(Some(holder.clone()), name.to_owned()), || {
                let unit = self.reading(Point {
                    source,
                    offset: holder.body.start,
                });
                let mut made = unit.made_by_rows(Setting::own(source), own_rows(), name);

                for fragment in &unit.fragments_in(holder) {
                    let setting = Setting::included(&fragment.source, source, fragment.offset);
                    let rows = fragment.source.outline().rows.iter();
                    made.extend(unit.made_by_rows(setting, rows, name));
                }
                made
            })
    }

    /// All the names that the macro calls in the body of a class or an enum make.
    pub fn all_made_within(&self, holder: &Decl) -> Vec<Symbol> {
        let source = &holder.source;
        let anything = |name: &str| !name.is_empty();

        let own_rows = source
            .rows_within(holder.extent)
            .iter()
            .filter(|row| is_directly_in(holder, row.name.start));
        let mut made: Vec<Symbol> = own_rows
            .flat_map(|row| self.made_by_row(Setting::own(source), row, &anything))
            .collect();

        for fragment in &self.fragments_in(holder) {
            let setting = Setting::included(&fragment.source, source, fragment.offset);
            let rows = fragment.source.outline().rows.iter();
            made.extend(rows.flat_map(|row| self.made_by_row(setting, row, &anything)));
        }

        // `DECLARE_BITMAP(flags, 8);` is in the outline already, by a convention.
        let is_written = |made: &Symbol| {
            Decl::written_at(made.source(), made.at().start)
                .is_some_and(|own| own.name() == made.name())
        };
        made.retain(|made| !is_written(made));
        made
    }

    /// The enumerators that X-macros put into a namespace's enums.
    pub(super) fn made_in_namespace(&self, namespace: &str, name: &str) -> Vec<Candidate> {
        let hosts = self
            .resolver
            .files_with(Vocabulary::Host, namespace.as_bytes());

        let mut found = Vec::new();
        for &row in hosts
            .iter()
            .filter(|&&row| self.preprocessor().likely_reads_row(row))
        {
            let presence = self.preprocessor().reads_row(row);
            let enums = self.open_enums(row);

            for holder in enums.iter().filter(|decl| decl.container() == namespace) {
                let members = self.own_members(holder, &Default::default(), name, Want::Any);
                let unwritten = members.candidates.into_iter().filter(|member| {
                    member
                        .symbol
                        .decl()
                        .is_none_or(|decl| decl.source.file != holder.source.file)
                });
                found.extend(unwritten.map(|member| Candidate {
                    presence: presence.min(member.presence),
                    ..member
                }));
            }
        }
        found
    }

    /// A file's unscoped enums.
    fn open_enums(&self, row: RowId) -> Arc<[Decl]> {
        let is_open_enum = |decl: &Decl| decl.kind == Kind::Enum && decl.is(Traits::TRANSPARENT);
        self.resolver.cpp.open_enums.read(&row, || {
            let source = self.resolver.source(row);
            source
                .iter()
                .flat_map(Decl::all)
                .filter(is_open_enum)
                .collect()
        })
    }

    /// What the macro calls in sight, outside functions and classes, make of a name.
    pub fn made_in_sight(&self, name: &str) -> Found {
        let made = self.memos.made.get(&(None, name.to_owned()), || {
            let rows = self.files_supplying(name, |row, _| self.likely_includes(row));
            let others = rows.into_iter().filter_map(|row| self.resolver.source(row));

            let mut each = std::iter::once(self.origin().clone())
                .chain(others)
                .map(|source| self.made_by_file(&source, name));
            each.find(|made| !made.is_empty()).unwrap_or_default()
        });

        let origin = Point {
            source: self.origin(),
            offset: 0,
        };
        let candidate = |made: Symbol| {
            let presence = self.preprocessor().presence(point_of(&made), origin);
            Candidate::new(made, presence)
        };
        let candidates = made
            .into_iter()
            .map(candidate)
            .filter(|made| made.presence > Truth::Off);
        Found::of(candidates.collect()).resting_on(Confidence::Doubted(Doubt::Made))
    }

    /// What any file's macro calls make of a name: a definition, or failing that a declaration.
    pub fn made_elsewhere(&self, name: &str) -> Vec<Symbol> {
        let resolver = self.resolver;
        let is_nowhere = resolver.row_of(self.origin().file).is_none();
        let rows =
            self.files_supplying(name, |_, piece| is_nowhere || 2 * piece.len() >= name.len());

        let mut declarations = Vec::new();
        for source in rows.into_iter().filter_map(|row| resolver.source(row)) {
            let make = || Unit::of(resolver, &source).made_by_file(&source, name);
            let mut made = resolver.cpp.made.get(&(source.file, name.to_owned()), make);

            if made.iter().any(|made| !made.is(Traits::DECLARATION)) {
                made.retain(|made| !made.is(Traits::DECLARATION));
                return made;
            }
            if declarations.is_empty() {
                declarations = made;
            }
        }
        declarations
    }

    fn made_by_file(&self, source: &Arc<Source>, name: &str) -> Vec<Symbol> {
        let is_outside_classes = |row: &&Row| {
            source
                .around(row.name.start)
                .all(|(_, around)| !around.kind.is_class())
        };
        self.made_by_rows(
            Setting::own(source),
            source.outline().rows.iter().filter(is_outside_classes),
            name,
        )
    }

    fn made_by_rows<'r>(
        &self,
        setting: Setting,
        rows: impl Iterator<Item = &'r Row>,
        name: &str,
    ) -> Vec<Symbol> {
        let source = setting.source;
        let makers = self.makers_of(name);

        // In `enum { COLOURS(NAME) }`, the names are in the macro and not among its arguments.
        let may_be_list = |row: &Row| match source.around(row.name.start).next() {
            Some((_, around)) if around.kind.is_class() => {
                let mut arguments = source.identifiers(row.arguments);
                calls_one_of(source, row, &makers)
                    || arguments.any(|word| self.resolver.has_macro(&source.string(word)))
            }
            around => around.is_some_and(|(_, around)| around.kind == Kind::Enum),
        };
        let spelled = |row: &'r Row| {
            let length = supplier(source, row.arguments, name).map(Span::len);
            Some((length.or_else(|| may_be_list(row).then_some(0))?, row))
        };
        let mut likely: Vec<(usize, &Row)> = rows.filter_map(spelled).collect();
        likely.sort_by_key(|&(length, _)| std::cmp::Reverse(length));

        // Rows that spell less of the name than one that makes it need not be tried.
        let mut made = Vec::new();
        let mut enough = 0;
        for &(length, row) in likely.iter().take(MOST_ROWS) {
            if length < enough {
                break;
            }

            if self.may_make(setting, row, name) {
                made.extend(self.made_by_row(setting, row, &|found| found == name));
            }
            if !made.is_empty() {
                enough = length;
            }
        }

        let is_loss = |&(length, _): &(usize, &Row)| made.is_empty() && spells_most(length, name);
        if likely.get(MOST_ROWS).is_some_and(is_loss) {
            self.resolver.keep_first(&mut likely, MOST_ROWS, name);
        }
        made
    }

    /// Whether a row's expansion may have a word. One row is tried for many names.
    fn may_make(&self, setting: Setting, row: &Row, name: &str) -> bool {
        let place = |point: Point| SymbolId::at(point.source, point.offset);
        let key = (
            SymbolId::at(setting.source, row.name.start),
            setting.host.map(place),
        );

        let words = self.memos.row_words.get(&key, || {
            let pieces = self.expanded_row(setting, row);
            let words = pieces.iter().filter(|piece| piece.is_word());
            words
                .map(|word| NameHash::of(word.text.as_bytes()))
                .collect()
        });
        words.contains(&NameHash::of(name.as_bytes()))
    }

    fn expanded_row(&self, setting: Setting, row: &Row) -> Vec<Piece> {
        let call = Span {
            start: row.name.start,
            end: row.arguments.end,
        }
        .of(&setting.source.text);
        self.preprocessor()
            .expand(call, &setting.points(row), ALL_LEVELS)
            .0
            .pieces
    }

    /// The wanted names that one macro call declares.
    pub(super) fn made_by_row(
        &self,
        setting: Setting,
        row: &Row,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Symbol> {
        let pieces = self.expanded_row(setting, row);
        if !pieces
            .iter()
            .any(|piece| piece.is_word() && is_wanted(&piece.text))
        {
            return Vec::new();
        }

        let place = setting.points(row)[0];
        let around = Decl::around(place.source, place.offset)
            .find(|around| around.body.contains(place.offset));
        let expansion = expand::render(&pieces);
        let text = match around.as_ref().map(|around| around.kind) {
            Some(Kind::Enum) => format!("enum {{ {expansion} }};"),
            Some(kind) if kind.is_class() => format!("struct {{ {expansion}; }};"),
            _ => format!("{expansion};"),
        };
        let container = match &around {
            Some(around) if around.is(Traits::TRANSPARENT) => around.container().to_owned(),
            _ => place.source.container_at(place.offset),
        };

        // What the expansion holds inside its own classes and functions is not named from outside.
        let is_outermost = |decl: &Decl| {
            decl.holder()
                .is_none_or(|holder| holder.kind == Kind::Namespace)
        };
        let expansion = scanned(self.resolver, text.into_bytes(), place.source);
        let mut declared: Vec<Decl> = Decl::all(&expansion)
            .filter(|decl| decl.is_listed() && is_outermost(decl) && is_wanted(decl.name()))
            .collect();
        declared.sort_by(|one, other| (one.name(), one.role()).cmp(&(other.name(), other.role())));
        declared.dedup_by(|later, earlier| {
            let are_overloads = later.kind == Kind::Function
                && later.role() == earlier.role()
                && place.source.is_cpp();
            later.name() == earlier.name() && !are_overloads
        });

        let made = |decl: Decl| {
            let pasted_by = pieces
                .iter()
                .find(|piece| piece.is(decl.name()))
                .and_then(|piece| piece.pasted_by.as_deref());
            let may_be_listed = pasted_by.is_none() || decl.kind == Kind::Enumerator;
            let (source, at) = self.word_made_into(decl.name(), setting, row, may_be_listed)?;

            Some(Symbol::Made(Arc::new(Made {
                source,
                at,
                name: decl.name().to_owned(),
                container: qualify(&container, decl.container()),
                kind: decl.kind,
                role: if decl.is(Traits::DECLARATION) {
                    Role::Declaration
                } else {
                    Role::Definition
                },
                how: Reason::Made {
                    name: decl.name().to_owned(),
                    called: setting.source.string(row.name).into(),
                    pasted_by: pasted_by.map(str::to_owned),
                },
                expanded: Some(Expanded {
                    decl,
                    host: place.source.clone(),
                    offset: place.offset,
                }),
            })))
        };
        declared.into_iter().filter_map(made).collect()
    }

    /// The word that a made name is shown at: an argument, or with `LIST(ROW)` one in `LIST`'s
    /// body.
    fn word_made_into(
        &self,
        name: &str,
        setting: Setting,
        row: &Row,
        may_be_listed: bool,
    ) -> Option<(Arc<Source>, Span)> {
        let in_arguments =
            supplier(setting.source, row.arguments, name).map(|at| (setting.source.clone(), at));
        let macro_named = |name: &str| {
            let mut in_force = setting
                .points(row)
                .into_iter()
                .flat_map(|point| self.preprocessor().macros_at(name, point));
            in_force.next().map(|list| list.decl)
        };

        // A list can be made of other lists.
        let mut lists = Vec::from_iter(macro_named(&setting.source.string(row.name)));
        let mut in_list: Option<(Arc<Source>, Span)> = None;
        for next in 0..MOST_LISTS {
            let Some(list) = lists.get(next).cloned() else {
                break;
            };
            let own = supplier(&list.source, list.body, name).filter(|&word| {
                in_arguments.is_none() || may_be_listed && !is_pasted(&list.source, word)
            });
            if own.map(Span::len) > in_list.as_ref().map(|(_, at)| at.len()) {
                in_list = own.map(|at| (list.source.clone(), at));
            }
            if in_list
                .iter()
                .chain(&in_arguments)
                .any(|(_, at)| 2 * at.len() >= name.len())
            {
                break;
            }

            let called = list
                .source
                .identifiers(list.body)
                .filter_map(|word| macro_named(&list.source.string(word)));
            let new: Vec<Decl> = called.filter(|inner| !lists.contains(inner)).collect();
            lists.extend(new);
        }

        in_list
            .into_iter()
            .chain(in_arguments)
            .max_by_key(|(_, at)| at.len())
    }
}

/// Whether an offset lies in a body, and in no class or function inside it.
fn is_directly_in(holder: &Decl, offset: u32) -> bool {
    let is_holder = |around: &Decl| {
        around == holder || !around.is(Traits::TRANSPARENT) && around.body.contains(offset)
    };
    holder.body.contains(offset)
        && Decl::around(&holder.source, offset)
            .find(is_holder)
            .as_ref()
            == Some(holder)
}

/// Whether a row is the call of one of some macros.
pub(super) fn calls_one_of(source: &Source, row: &Row, macros: &[Decl]) -> bool {
    let called = source.string(row.name);
    macros.iter().any(|one| called == one.name())
}

/// Whether a word stands beside a `##`. That of `Kind##name` is the same for every row.
fn is_pasted(source: &Source, word: Span) -> bool {
    let before = source.text[..word.start as usize].trim_ascii_end();
    let after = source.text[word.end as usize..].trim_ascii_start();
    before.ends_with(b"##") || after.starts_with(b"##")
}
