//! Names that macros make. No definition is written for them, so the macro calls that could supply
//! a piece of the name are expanded, and what they become is scanned.

use std::hash::BuildHasher;
use std::sync::Arc;

use bstr::ByteSlice;

use super::{Candidate, Found};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expand::{self, ALL_LEVELS, Piece};
use crate::lang::words::identifiers;
use crate::lang::{Kind, Role, Row, Span, Traits, qualify, split_qualified};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::preprocessor::includes::{self, Written};
use crate::resolve::cpp::unit::Unit;
use crate::resolve::symbol::{Expanded, Made};
use crate::resolve::{Answer, Decl, Resolver, Symbol, generated};
use crate::search::lines::occurrences;
use crate::source::Source;

/// The most files, and rows in each, that are tried for one name. They are tried in the order of
/// how much of the name they spell, so those that are left spell next to nothing of it.
const MOST_FILES: usize = 40;
const MOST_ROWS: usize = 60;
/// The most places in a name where a piece is taken to start or end.
const MOST_SEAMS: usize = 24;

/// A shorter word is in too many calls to be tried as a piece of a pasted name.
const SHORTEST_PASTED: usize = 2;

/// Where a row is read.
#[derive(Clone, Copy)]
struct Setting<'s> {
    source: &'s Arc<Source>,
    /// The `#include` that gives a fragment's rows their macros and their scope.
    host: Option<Point<'s>>,
}

impl<'s> Setting<'s> {
    fn own(source: &'s Arc<Source>) -> Setting<'s> {
        Setting { source, host: None }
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

/// The parts of a name that a macro's argument could have supplied, the longest first. Pieces meet
/// at an underscore, a digit or a change of case.
fn pieces_of(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let class = |byte: u8| (byte == b'_', byte.is_ascii_digit());
    let is_seam = |&at: &usize| {
        let is_beside_lower_case = bytes[at - 1].is_ascii_lowercase()
            || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        class(bytes[at - 1]) != class(bytes[at])
            || bytes[at].is_ascii_uppercase() && is_beside_lower_case
    };

    let inner_seams = (1..bytes.len()).filter(is_seam).take(MOST_SEAMS);
    let seams: Vec<usize> = std::iter::once(0)
        .chain(inner_seams)
        .chain([bytes.len()])
        .collect();

    let between = |&start: &usize| seams.iter().filter_map(move |&end| name.get(start..end));
    let mut pieces: Vec<&str> = seams.iter().flat_map(between).collect();
    pieces.retain(|piece| !piece.trim_matches('_').is_empty());
    pieces.sort_by_key(|piece| (std::cmp::Reverse(piece.len()), *piece));
    pieces.dedup();
    pieces
}

/// Whether a piece of some length is at least two thirds of a name.
fn spells_most(length: usize, name: &str) -> bool {
    3 * length >= 2 * name.len()
}

/// The longest word in a span that is a part of a name, and of equals the first.
fn supplier(source: &Source, span: Span, name: &str) -> Option<Span> {
    let mut longest: Option<Span> = None;
    crate::lang::words::each_word(&source.text, span, |word| {
        let is_longer =
            word.len() <= name.len() && longest.is_none_or(|longest| word.len() > longest.len());
        if is_longer && name.as_bytes().contains_str(word.of(&source.text)) {
            longest = Some(word);
        }
    });
    longest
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
            crate::resolve::named::among_namesakes(members)
        };
        generated.or_else(made).unwrap_or_else(mixed_in)
    };
    resolver.ask(find).unwrap_or_else(|| Answer::nothing(None))
}

impl Unit<'_> {
    /// The files that a body includes, each with the offset of its `#include`.
    pub(super) fn fragments_in(&self, holder: &Decl) -> Vec<(Arc<Source>, u32)> {
        let source = &holder.source;
        let inside = source
            .outline()
            .includes
            .iter()
            .filter(|include| is_directly_in(holder, include.at.start));

        let fragment = |include: &crate::lang::Include| {
            let (rows, _) = self
                .preprocessor()
                .meant_by(&source.path, Written::of(source, include));
            Some((self.resolver.source(*rows.first()?)?, include.at.start))
        };
        inside.filter_map(fragment).collect()
    }

    /// What the macro calls in the body of a class or an enum make of a name.
    pub(super) fn made_within(&self, holder: &Decl, name: &str) -> Vec<Symbol> {
        let source = &holder.source;
        let outline = source.outline();
        let own_rows = || {
            outline
                .rows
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

                for (fragment, offset) in &unit.fragments_in(holder) {
                    let setting = Setting {
                        source: fragment,
                        host: Some(Point {
                            source,
                            offset: *offset,
                        }),
                    };
                    made.extend(unit.made_by_rows(setting, fragment.outline().rows.iter(), name));
                }
                made
            })
    }

    /// The enumerators that X-macros put into a namespace's enums.
    pub(super) fn made_in_namespace(&self, namespace: &str, name: &str) -> Vec<Candidate> {
        let hosts = self
            .resolver
            .files_with(Vocabulary::Host, namespace.as_bytes());
        let is_open_enum = |decl: &Decl| {
            decl.kind == Kind::Enum && decl.is(Traits::TRANSPARENT) && decl.container() == namespace
        };

        let mut found = Vec::new();
        for &row in hosts.iter() {
            let presence = self.preprocessor().sight().reads(self.resolver, row);
            let Some(host) = presence
                .is_likely()
                .then(|| self.resolver.source(row))
                .flatten()
            else {
                continue;
            };

            for holder in Decl::all(&host).filter(is_open_enum) {
                let members =
                    self.own_members(&holder, &Default::default(), name, super::Want::Any);
                let unwritten = members.candidates.into_iter().filter(|member| {
                    member
                        .symbol
                        .decl()
                        .is_none_or(|decl| decl.source.file != host.file)
                });
                found.extend(unwritten.map(|member| Candidate {
                    presence: presence.min(member.presence),
                    ..member
                }));
            }
        }
        found
    }

    /// The files with a row that has a piece of a name as an argument, by the longest such piece.
    fn files_supplying(&self, name: &str, is_wanted: impl Fn(RowId, &str) -> bool) -> Vec<RowId> {
        let mut rows = Vec::new();
        for piece in pieces_of(name) {
            let mut with_piece = self
                .resolver
                .files_with(Vocabulary::Row, piece.as_bytes())
                .to_vec();
            with_piece.retain(|&row| is_wanted(row, piece) && !rows.contains(&row));
            with_piece.sort_by_cached_key(|&row| {
                (
                    self.preprocessor().is_foreign(self.resolver.path(row)),
                    self.resolver.rank(row, &self.origin().path),
                )
            });

            rows.extend(with_piece);
            if rows.len() >= MOST_FILES {
                // Files that spell a small part of the name are no loss worth telling.
                if piece.len() < name.len() && spells_most(piece.len(), name) {
                    self.resolver.keep_first(&mut rows, MOST_FILES, name);
                }
                break;
            }
        }
        rows.truncate(MOST_FILES);
        rows
    }

    /// What the macro calls in sight, outside functions and classes, make of a name.
    pub fn made_in_sight(&self, name: &str) -> Found {
        let made = self.memos.made.get(&(None, name.to_owned()), || {
            let rows = self.files_supplying(name, |row, _| self.includes(row).is_likely());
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
            let presence = self
                .preprocessor()
                .presence(crate::resolve::cpp::unit::point_of(&made), origin);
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

        // In `enum { COLOURS(NAME) }`, the names are in the macro and not among its arguments.
        let is_in_enum = |row: &Row| {
            source
                .around(row.name.start)
                .next()
                .is_some_and(|(_, around)| around.kind == Kind::Enum)
        };
        let spelled = |row: &'r Row| {
            let length = supplier(source, row.arguments, name).map(Span::len);
            Some((length.or(is_in_enum(row).then_some(0))?, row))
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

            made.extend(self.made_by_row(setting, row, &|found| found == name));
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
    fn made_by_row(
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
        declared.dedup_by(|later, earlier| later.name() == earlier.name());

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

    /// The word that a made name is shown at: an argument, or with `LIST(ROW)` one in `LIST`'s body.
    fn word_made_into(
        &self,
        name: &str,
        setting: Setting,
        row: &Row,
        may_be_listed: bool,
    ) -> Option<(Arc<Source>, Span)> {
        let in_arguments =
            supplier(setting.source, row.arguments, name).map(|at| (setting.source.clone(), at));
        let in_list = || {
            let called = setting.source.string(row.name);
            let mut in_force = setting
                .points(row)
                .into_iter()
                .flat_map(|point| self.preprocessor().macros_at(&called, point));
            let list = in_force.next()?.decl;
            Some((
                list.source.clone(),
                supplier(&list.source, list.body, name)?,
            ))
        };

        let in_list = if may_be_listed { in_list() } else { None };
        in_list
            .into_iter()
            .chain(in_arguments)
            .max_by_key(|(_, at)| at.len())
    }

    /// The names that are made of the word at a span of the asking file.
    pub fn made_of(&self, at: Span) -> Vec<Symbol> {
        let source = self.origin();
        let piece = source.string(at);
        let is_wanted = |name: &str| name.contains(&*piece);

        let mut made = Vec::new();
        if let Some(row) = source
            .row_at(at.start)
            .filter(|row| row.arguments.contains(at.start))
        {
            for (host, offset) in &self.enums_including(source) {
                let setting = Setting {
                    source,
                    host: Some(Point {
                        source: host,
                        offset: *offset,
                    }),
                };
                made.extend(
                    Unit::at(self.resolver, host, *offset).made_by_row(setting, &row, &is_wanted),
                );
            }
            made.extend(self.made_by_row(Setting::own(source), &row, &is_wanted));
        } else {
            for row in calls_of_list_around(source, at) {
                made.extend(self.made_by_row(Setting::own(source), row, &is_wanted));
            }
        }

        made.retain(|made| made.stands_at(source, at));
        crate::resolve::symbol::keep_distinct(&mut made, |made| made);
        made
    }

    /// The places where a fragment is included inside an enum.
    fn enums_including(&self, fragment: &Source) -> Vec<(Arc<Source>, u32)> {
        let resolver = self.resolver;
        let row = resolver
            .row_of(fragment.file)
            .filter(|_| includes::is_fragment(resolver.conventions(), &fragment.path));
        let Some(row) = row else { return Vec::new() };

        let mut places = Vec::new();
        for host in includes::includers(resolver, row)
            .into_iter()
            .filter_map(|includer| resolver.source(includer))
        {
            let is_in_enum = |offset: &u32| {
                host.around(*offset)
                    .next()
                    .is_some_and(|(_, around)| around.kind == Kind::Enum)
            };
            let offsets = includes::places_including(resolver, &host, row);
            places.extend(
                offsets
                    .into_iter()
                    .filter(is_in_enum)
                    .map(|offset| (host.clone(), offset)),
            );
        }
        places
    }

    /// Whether a macro call of the asking file pastes a name together, as `ATTR(size)` may paste
    /// `size_show`.
    pub fn pastes(&self, name: &str) -> bool {
        let source = self.origin();
        let is_part = |piece: &&str| piece.len() < name.len() && piece.len() >= SHORTEST_PASTED;
        let words = pieces_of(name)
            .into_iter()
            .filter(is_part)
            .flat_map(|piece| occurrences(source, piece));

        let mut calls = words.filter_map(|word| self.pasting_call_around(word));
        calls.any(|call| {
            let pieces = self.expanded_row(Setting::own(source), &call);
            pieces
                .iter()
                .any(|piece| piece.is(name) && piece.pasted_by.is_some())
        })
    }

    /// The macro call that a word is a whole argument of.
    fn pasting_call_around(&self, word: Span) -> Option<Row> {
        let source = self.origin();
        let before = source.text[..word.start as usize].trim_ascii_end().last();
        let after = source.text[word.end as usize..].trim_ascii_start().first();
        if !matches!((before, after), (Some(b'(' | b','), Some(b',' | b')'))) {
            return None;
        }

        let (passage, index) = source.passage_at(word.start)?;
        let tokens = passage.tokens(source);
        let open = tokens
            .enclosing(index)
            .filter(|&open| tokens.is_name(open.wrapping_sub(1)))?;
        let call = Row {
            name: tokens.at(open - 1),
            arguments: tokens.span(open..tokens.skip(open)),
        };

        let point = Point {
            source,
            offset: call.name.start,
        };
        (!self
            .preprocessor()
            .macros_at(&source.string(call.name), point)
            .is_empty())
        .then_some(call)
    }

    /// Whether another file's row pastes a name together from most of it.
    pub fn is_pasted_elsewhere(&self, name: &str) -> bool {
        let resolver = self.resolver;
        let rows = self.files_supplying(name, |_, piece| {
            piece.len() < name.len() && 2 * piece.len() >= name.len()
        });

        let sources = rows.into_iter().filter_map(|row| resolver.source(row));
        sources
            .take_while(|_| !resolver.cancel.is_cancelled())
            .any(|source| Unit::of(resolver, &source).pastes(name))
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

/// For a word in the body of a macro that lists rows, the calls of that macro in its file.
fn calls_of_list_around(source: &Source, at: Span) -> impl Iterator<Item = &Row> {
    // A list takes the macro for its rows, and at most one more thing to hand on to that.
    let is_list = |around: &&crate::lang::Declaration| {
        around.kind == Kind::Macro && identifiers(&source.text, around.parameters, b"").count() <= 2
    };
    let list = source
        .around(at.start)
        .map(|(_, around)| around)
        .find(is_list);

    let calls_it = move |row: &&Row| {
        list.is_some_and(|list| row.name.of(&source.text) == list.at.of(&source.text))
    };
    source.outline().rows.iter().filter(calls_it)
}
