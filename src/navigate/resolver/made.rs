//! Names that macros make. No definition is written for them, so macro calls that could supply a piece are expanded,
//! and what they become is scanned.

use std::sync::Arc;

use bstr::ByteSlice;

use super::types::UNBOUND;
use super::{Candidate, Resolver};
use crate::index::Vocabulary;
use crate::lang::cpp::expand::{self, ALL_LEVELS};
use crate::lang::words::identifiers;
use crate::lang::{Declaration, Depth, Kind, Row, Span, Traits};
use crate::navigate::entity::{Key, Made};
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity};
use crate::source::Source;

/// The most files, and rows in each, that are tried for one name.
const MOST_FILES: usize = 40;
const MOST_ROWS: usize = 60;

/// Where a row is read: in its own file, or through an `#include` that gives it its macros and its scope.
#[derive(Clone, Copy)]
struct Setting<'s> {
    source: &'s Arc<Source>,
    host: (&'s Arc<Source>, Option<u32>),
}

/// The parts of a name that a macro's argument could have supplied, the longest first. Pieces meet at an underscore or
/// a change of case.
fn pieces_of(name: &str) -> Vec<&str> {
    let bytes = name.as_bytes();
    let class = |byte: u8| (byte == b'_', byte.is_ascii_digit());
    let is_seam = |&at: &usize| {
        class(bytes[at - 1]) != class(bytes[at])
            || bytes[at].is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase()
                    || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    let seams: Vec<usize> = [0]
        .into_iter()
        .chain((1..bytes.len()).filter(is_seam).take(24))
        .chain([bytes.len()])
        .collect();
    let mut pieces: Vec<&str> = seams
        .iter()
        .flat_map(|&start| seams.iter().filter_map(move |&end| name.get(start..end)))
        .filter(|piece| !piece.trim_matches('_').is_empty())
        .collect();
    pieces.sort_by_key(|piece| (std::cmp::Reverse(piece.len()), *piece));
    pieces.dedup();
    pieces
}

/// The longest word in a span that is a part of the name.
fn supplier(source: &Source, span: Span, name: &str) -> Option<Span> {
    let words = span
        .of(&source.text)
        .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let longest = words
        .filter(|word| {
            !word.is_empty() && word.len() <= name.len() && name.as_bytes().contains_str(word)
        })
        .rev()
        .max_by_key(|word| word.len())?;
    let start = longest.as_ptr() as usize - source.text.as_ptr() as usize;
    Some(Span::new(start, start + longest.len()))
}

/// A variable's declaration without its name.
pub(super) fn type_text(text: &[u8], found: &Declaration) -> Option<String> {
    let (before, after) = (
        Span {
            end: found.at.start,
            ..found.declarator
        },
        Span {
            start: found.at.end,
            ..found.declarator
        },
    );
    let parts = [found.specifiers, before, after].map(|part| part.of(text).to_str_lossy());
    (matches!(found.kind, Kind::Member | Kind::Variable) && !found.is(Traits::BY_MACRO))
        .then(|| parts.join(" "))
}

impl Resolver<'_> {
    /// The files that are included inside a span, each with the offset of its `#include`.
    pub(super) fn fragments_in(&self, source: &Source, span: Span) -> Vec<(Arc<Source>, u32)> {
        let includes = source
            .outline()
            .includes
            .iter()
            .filter(|include| span.contains(include.at.start));
        let fragment = |include: &crate::lang::Include| {
            let (files, _) =
                self.navigator
                    .included(&source.path, include.at.of(&source.text), include.angled);
            Some((
                self.navigator.source(
                    self.navigator
                        .likeliest(&files, &self.origin.path)
                        .or(files.first().copied())?,
                )?,
                include.at.start,
            ))
        };
        includes.filter_map(fragment).collect()
    }

    /// What the macro calls in the body of a class or an enum make of this name.
    pub(super) fn made_within(&self, holder: &Decl, name: &str) -> Vec<Entity> {
        let (source, outline) = (&holder.source, holder.source.outline());
        if !outline
            .rows
            .iter()
            .any(|row| holder.body.contains(row.name.start))
            && !outline
                .includes
                .iter()
                .any(|include| holder.body.contains(include.at.start))
        {
            return Vec::new();
        }
        self.navigator
            .made
            .get(&(holder.key(), name.to_owned()), || {
                let is_own = |offset: u32| {
                    source
                        .around(offset)
                        .map(|(index, _)| Decl::new(source, index))
                        .find(|decl| *decl == *holder || !decl.is(Traits::TRANSPARENT))
                        .is_some_and(|decl| decl == *holder)
                };
                let own_rows = outline
                    .rows
                    .iter()
                    .filter(|row| holder.body.contains(row.name.start) && is_own(row.name.start));
                let mut made = self.made_by_rows(
                    Setting {
                        source,
                        host: (source, None),
                    },
                    own_rows,
                    name,
                );
                for (fragment, include) in self
                    .fragments_in(source, holder.body)
                    .iter()
                    .filter(|(_, include)| is_own(*include))
                {
                    made.extend(self.made_by_rows(
                        Setting {
                            source: fragment,
                            host: (source, Some(*include)),
                        },
                        fragment.outline().rows.iter(),
                        name,
                    ));
                }
                made.truncate(1);
                made
            })
    }

    /// The enumerators that X-macros put into a namespace's enums.
    pub(super) fn made_in_namespace(&self, namespace: &str, name: &str) -> Vec<Candidate> {
        let hosts = self
            .navigator
            .files_with(Vocabulary::Host, namespace.as_bytes());
        let mut found = Vec::new();
        for (file, host) in hosts
            .iter()
            .copied()
            .filter(|&file| self.reach(file) > Reach::Possible)
            .filter_map(|file| Some((file, self.navigator.source(file)?)))
        {
            let enums = (0..host.outline().declarations.len() as u32)
                .filter(|&index| host.declaration(index).kind == Kind::Enum)
                .map(|index| Decl::new(&host, index));
            let made = enums
                .filter(|decl| decl.is(Traits::TRANSPARENT) && decl.container() == namespace)
                .flat_map(|decl| self.own_members(&decl, &UNBOUND, name, super::lookup::Want::Any));
            found.extend(made.map(|candidate| Candidate {
                reach: self.reach(file),
                ..candidate
            }));
        }
        found
    }

    /// What any macro call outside functions makes of this name, in sight first.
    pub(super) fn made_anywhere(&self, name: &str) -> Vec<Entity> {
        let (navigator, mut files) = (self.navigator, Vec::new());
        for piece in pieces_of(name) {
            let mut with_piece = navigator
                .corpus
                .snapshot
                .files_with(Vocabulary::Row, piece.as_bytes());
            with_piece.retain(|file| {
                !files.contains(file)
                    && (self.may_reach(*file)
                        || 2 * piece.len() >= name.len()
                        || self.origin_id.is_none())
            });
            with_piece.sort_by_cached_key(|&file| navigator.twin_rank(file, &self.origin.path));
            files.extend(with_piece.into_iter().take(MOST_FILES));
        }
        files.sort_by_key(|&file| {
            (
                Some(file) != self.origin_id,
                std::cmp::Reverse(self.reach(file)),
            )
        });
        let in_file = |file| {
            let source = navigator.source(file)?;
            let made = navigator
                .made
                .get(&(Key::new(&source, u32::MAX), name.to_owned()), || {
                    let resolver = Resolver::new(navigator, &source);
                    let resolver = if self.may_reach(file) {
                        self
                    } else {
                        &resolver
                    };
                    resolver.made_by_rows(
                        Setting {
                            source: &source,
                            host: (&source, None),
                        },
                        source.outline().rows.iter(),
                        name,
                    )
                });
            Some(made).filter(|made| !made.is_empty())
        };
        files
            .into_iter()
            .take(MOST_FILES)
            .take_while(|_| !navigator.cancel.is_cancelled())
            .find_map(in_file)
            .unwrap_or_default()
    }

    fn made_by_rows<'r>(
        &self,
        setting: Setting,
        rows: impl Iterator<Item = &'r Row>,
        name: &str,
    ) -> Vec<Entity> {
        let source = setting.source;
        let is_in_enum = |row: &Row| {
            setting.host.1.is_none()
                && source
                    .around(row.name.start)
                    .next()
                    .is_some_and(|(_, found)| found.kind == Kind::Enum)
        };
        let mut likely: Vec<(usize, &Row)> = rows
            .filter_map(|row| {
                supplier(source, row.arguments, name)
                    .map(Span::len)
                    .or(is_in_enum(row).then_some(0))
                    .map(|length| (length, row))
            })
            .collect();
        likely.sort_by_key(|&(length, _)| std::cmp::Reverse(length));
        let mut made: Vec<Entity> = Vec::new();
        let mut best = 0;
        for (length, row) in likely.into_iter().take(MOST_ROWS) {
            if length < best {
                break;
            }
            let found = self.made_by_row(setting, row, &|found| found == name);
            best = if found.is_empty() { best } else { length };
            made.extend(found);
        }
        made
    }

    /// The wanted names that one macro call defines.
    fn made_by_row(
        &self,
        Setting {
            source,
            host: (host, include),
        }: Setting,
        row: &Row,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Entity> {
        let offset = include.unwrap_or(row.name.start);
        let places = [(host, offset), (source, row.name.start)];
        let pieces = self.expand(
            Span {
                start: row.name.start,
                end: row.arguments.end,
            }
            .of(&source.text),
            &places,
            ALL_LEVELS,
        );
        if !pieces
            .iter()
            .any(|piece| piece.is_word() && is_wanted(&piece.text))
        {
            return Vec::new();
        }
        let around = host.around(offset).next().map(|(_, found)| found);
        let text = match around.map(|found| found.kind) {
            Some(Kind::Enum) => format!("enum {{ {} }};", expand::render(&pieces)),
            Some(kind) if kind.is_class() => format!("struct {{ {}; }};", expand::render(&pieces)),
            _ => format!("{};", expand::render(&pieces)),
        };
        let outline = source
            .language
            .read(
                text.as_bytes(),
                &self.navigator.corpus.checkout.conventions,
                Depth::Symbols,
            )
            .outline;
        let container = match around {
            Some(found) if found.is(Traits::TRANSPARENT) => {
                host.outline().text(found.container).to_owned()
            }
            _ => host.container_at(offset),
        };
        let mut declared: Vec<_> = outline
            .declarations
            .iter()
            .filter(|found| found.is_listed() && is_wanted(outline.text(found.name)))
            .collect();
        declared.sort_by_key(|found| (outline.text(found.name), found.role()));
        declared.dedup_by_key(|found| outline.text(found.name));
        let made = |found: &Declaration| {
            let name = outline.text(found.name);
            let pasted_by = pieces
                .iter()
                .find(|piece| &*piece.text == name)
                .and_then(|piece| piece.pasted_by.clone());
            let called = source.string(row.name);
            // With `LIST(ROW)`, the rows are in the body of `LIST`.
            let in_list = || {
                self.macro_in_force(&called, &places).and_then(|list| {
                    Some((
                        list.source.clone(),
                        supplier(&list.source, list.body, name)?,
                    ))
                })
            };
            let in_arguments = supplier(source, row.arguments, name).map(|at| (source.clone(), at));
            let from_list = (pasted_by.is_none() || found.kind == Kind::Enumerator)
                .then(in_list)
                .flatten();
            let (source, at) = from_list
                .into_iter()
                .chain(in_arguments)
                .max_by_key(|(_, at)| at.len())?;
            let how = match pasted_by {
                Some(paster) if *paster != *called => {
                    format!("{called} makes it: {paster} pastes it together")
                }
                Some(_) => format!("{called} pastes it together"),
                None => format!("{called} defines it"),
            };
            let container = crate::lang::qualify(&container, outline.text(found.container));
            let written_type =
                type_text(text.as_bytes(), found).map(|written| (written, host.clone(), offset));
            let (name, kind) = (name.to_owned(), found.kind);
            Some(Entity::Made(Arc::new(Made {
                source,
                at,
                name,
                container,
                kind,
                written_type,
                is_sure: true,
                how,
            })))
        };
        declared.into_iter().filter_map(made).collect()
    }

    /// The names that are made of the macro argument at a span of the asking file.
    pub(super) fn made_of(&self, at: Span) -> Vec<Entity> {
        let (source, piece) = (&self.origin, self.origin.string(at));
        let is_wanted = |name: &str| name.contains(&*piece);
        let mut made = match source
            .row_at(at.start)
            .filter(|row| row.arguments.contains(at.start))
        {
            Some(row) => {
                let hosts = self
                    .origin_id
                    .filter(|_| crate::navigate::includes::is_fragment(source))
                    .map(|file| self.navigator.inclusions(file, 8))
                    .unwrap_or_default();
                let in_enums = hosts.iter().filter(|(host, include)| {
                    host.around(*include)
                        .next()
                        .is_some_and(|(_, found)| found.kind == Kind::Enum)
                });
                let settings = in_enums
                    .map(|(host, include)| (host, Some(*include)))
                    .chain([(source, None)]);
                settings
                    .flat_map(|host| self.made_by_row(Setting { source, host }, &row, &is_wanted))
                    .collect()
            }
            None => self.made_of_listed(at, &is_wanted),
        };
        made.retain(|entity| entity.key() == Key::new(source, at.start));
        made
    }

    /// For a word in the body of a macro that lists rows, what the calls of that macro in this file make of it.
    fn made_of_listed(&self, at: Span, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Entity> {
        let source = &self.origin;
        let Some((_, list)) = source.around(at.start).find(|(_, found)| {
            found.kind == Kind::Macro
                && identifiers(&source.text, found.parameters, b"").count() <= 2
        }) else {
            return Vec::new();
        };
        let calls = source
            .outline()
            .rows
            .iter()
            .filter(|row| row.name.of(&source.text) == list.at.of(&source.text));
        calls
            .take(8)
            .flat_map(|row| {
                self.made_by_row(
                    Setting {
                        source,
                        host: (source, None),
                    },
                    row,
                    is_wanted,
                )
            })
            .collect()
    }
}
