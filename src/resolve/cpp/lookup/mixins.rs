//! Members that a class takes from a macro on a line of its own, as in
//! `struct timer { HANDLE_FIELDS int due; }`. Such a macro is called a mixin here.

use std::sync::Arc;

use bstr::ByteSlice;

use super::made::scanned;
use super::{Candidate, Found};
use crate::evidence::Reason;
use crate::lang::cpp::conditions::Truth;
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::unit::Unit;
use crate::resolve::symbol::{Expanded, Made};
use crate::resolve::{Decl, Resolver, Symbol};
use crate::source::Source;

/// The most files that are read to find a mixin that declares a name, or a class that calls one.
const MOST_FILES: usize = 40;
/// Through how many other macros a class is looked for that takes a mixin.
const DEEPEST: usize = 3;
const OPENING: &str = "struct {";

/// The words that are all of a line's code, or all but a semicolon.
fn lone_words(source: &Source, span: Span) -> impl Iterator<Item = Span> {
    source
        .lone_macros(span)
        .filter(|call| !call.of(&source.text).ends_with(b")"))
}

/// The class or macro whose body holds an offset. An anonymous union counts as the class around it.
fn holder_at(source: &Arc<Source>, offset: u32) -> Option<Decl> {
    Decl::around(source, offset)
        .find(|decl| decl.body.contains(offset) && !decl.is(Traits::TRANSPARENT))
}

fn may_declare_members(decl: &Decl) -> bool {
    decl.kind == Kind::Macro && decl.parameters.is_empty() && decl.text(decl.body).contains(&b';')
}

/// Such members by their name alone.
pub fn members_from_macros<'r>(resolver: &'r Resolver<'r>, name: &str) -> Vec<Symbol> {
    resolver.cpp.mixins_named.get(name, || {
        let mut headers = resolver
            .corpus
            .snapshot
            .files_naming(name.as_bytes())
            .unwrap_or_default();
        let declaring = resolver.files_declaring(name, |_, _| true);
        headers.retain(|&row| resolver.indexed(row).language().is_header());
        headers.sort_by_cached_key(|row| (declaring.contains(row), resolver.rank(*row, b"")));

        let mut members = Vec::new();
        for source in headers
            .iter()
            .take(MOST_FILES)
            .filter_map(|&row| resolver.source(row))
        {
            let unit = Unit::of(resolver, &source);
            members.extend(
                source
                    .occurrences(name)
                    .into_iter()
                    .filter_map(|at| unit.mixin_member_at(at)),
            );
        }

        // Where some macros declare it, more are likely to.
        if !members.is_empty() {
            resolver.keep_first(&mut headers, MOST_FILES, name);
        }
        members
    })
}

impl Unit<'_> {
    /// All that a class takes from mixins, and from their twins under other `#if` arms.
    pub fn mixed_in(&self, class: &Decl) -> Found {
        self.memos.mixed_in.get(class, || {
            let source = &class.source;
            let is_own = |word: &Span| holder_at(source, word.start).as_ref() == Some(class);
            let own_calls = lone_words(source, class.body).filter(is_own);
            let mut calls: Vec<(String, Truth)> = own_calls
                .map(|word| (source.string(word).into_owned(), Truth::On))
                .collect();

            let end = Point {
                source,
                offset: class.body.end,
            };
            let mut candidates = Vec::new();
            let mut next = 0;
            while let Some((called, is_called)) = calls.get(next).cloned() {
                next += 1;
                let twins = self.reading(end).preprocessor().macros_at(&called, end);

                for twin in &twins {
                    let presence = if twins.len() == 1 {
                        is_called
                    } else {
                        is_called.min(twin.truth)
                    };
                    let members = self.members_in(&twin.decl, class).into_iter();
                    candidates.extend(members.map(|member| Candidate::new(member, presence)));

                    let inner = lone_words(&twin.decl.source, twin.decl.body)
                        .map(|word| twin.decl.source.string(word));
                    for inner in inner {
                        if calls.iter().all(|(known, _)| *known != inner) {
                            calls.push((inner.into_owned(), presence));
                        }
                    }
                }
            }
            Found::of(candidates)
        })
    }

    /// Where the first mixin is called. Members after it cannot be counted to by position.
    pub fn first_mixin(&self, class: &Decl) -> Option<u32> {
        self.memos.first_mixins.get(class, || {
            let first = lone_words(&class.source, class.body).next()?;
            (!self.mixed_in(class).is_empty()).then_some(first.start)
        })
    }

    /// What a macro's body declares, read as a class's.
    fn members_in(&self, mixin: &Decl, class: &Decl) -> Vec<Symbol> {
        if !may_declare_members(mixin) {
            return Vec::new();
        }

        // The text keeps its length, so that each name is found again in the macro.
        let body = mixin.body;
        let mut inside = mixin
            .text(body)
            .replace("\\\n", " \n")
            .replace("\\\r", " \r");
        for word in lone_words(&mixin.source, body) {
            inside[(word.start - body.start) as usize..(word.end - body.start) as usize].fill(b' ');
        }
        let expansion = scanned(
            self.resolver,
            [OPENING.as_bytes(), &inside, b"\n;};"].concat(),
            &class.source,
        );

        let member = |decl: Decl| {
            let start = (decl.at.start + body.start).checked_sub(OPENING.len() as u32)?;
            Some(Symbol::Made(Arc::new(Made {
                source: mixin.source.clone(),
                at: Span {
                    start,
                    end: start + decl.at.len() as u32,
                },
                name: decl.name().to_owned(),
                container: class.qualified(),
                kind: decl.kind,
                role: Role::Definition,
                how: Reason::Made {
                    name: decl.name().to_owned(),
                    called: mixin.name().to_owned(),
                    pasted_by: None,
                },
                expanded: Some(Expanded {
                    decl,
                    host: class.source.clone(),
                    offset: class.body.end.saturating_sub(1),
                }),
            })))
        };
        let is_own = |decl: &Decl| {
            (decl.kind == Kind::Member || decl.kind.is_callable())
                && decl.is_listed()
                && decl.parent.is_some()
                && decl.holder().is_none()
        };
        Decl::all(&expansion)
            .filter(is_own)
            .filter_map(member)
            .collect()
    }

    /// The member that is declared at a span of the asking file, in a macro that some class calls.
    pub fn mixin_member_at(&self, at: Span) -> Option<Symbol> {
        let mixin = holder_at(self.origin(), at.start).filter(may_declare_members)?;

        let members = self.resolver.cpp.mixins.get(&mixin, || {
            let declares_any = !self.members_in(&mixin, &mixin).is_empty();
            let taker = if declares_any {
                self.first_taker(&mixin, &mixin, DEEPEST)
            } else {
                None
            };
            taker
                .map(|class| self.members_in(&mixin, &class))
                .unwrap_or_default()
                .into()
        });
        members.iter().find(|member| member.at() == at).cloned()
    }

    /// A class that takes a mixin's members by calling a macro, through at most so many others.
    fn first_taker(&self, mixin: &Decl, called: &Decl, levels: usize) -> Option<Decl> {
        let resolver = self.resolver;
        let mut rows = resolver
            .corpus
            .snapshot
            .files_naming(called.name().as_bytes())?;
        rows.sort_by_cached_key(|&row| resolver.rank(row, &mixin.source.path));

        let is_from_mixin = |member: &Candidate| {
            member.symbol.source().file == mixin.source.file
                && mixin.body.contains(member.symbol.at().start)
        };
        let taker = |holder: Decl| match holder.kind {
            Kind::Macro if levels > 0 && holder.parameters.is_empty() => {
                self.first_taker(mixin, &holder, levels - 1)
            }
            kind if kind.is_class() => {
                // A source file can define the macro for a header that it includes.
                let is_in_sight = self.preprocessor().likely_reads(&holder.source);
                let unit = if is_in_sight {
                    self.clone()
                } else {
                    Unit::at(resolver, &holder.source, holder.at.start)
                };
                let members = unit.mixed_in(&holder);
                let takes_it = members.candidates.iter().any(is_from_mixin);

                // A header that does not say where the macro is from takes it from any includer.
                let end = Point {
                    source: &holder.source,
                    offset: holder.body.end,
                };
                let is_left_open = || unit.preprocessor().macros_at(called.name(), end).is_empty();
                (takes_it || is_left_open()).then(|| holder.clone())
            }
            _ => None,
        };

        rows.into_iter()
            .take(MOST_FILES)
            .filter_map(|row| resolver.source(row))
            .find_map(|source| {
                let calls = source.occurrences(called.name()).into_iter();
                calls
                    .filter_map(|at| holder_at(&source, at.start))
                    .take(MOST_FILES)
                    .find_map(taker)
            })
    }
}
