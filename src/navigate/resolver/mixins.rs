//! Members that a class takes from a macro on a line of its own, as in `struct timer { HANDLE_FIELDS int due; }`.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Resolver;
use super::made::type_text;
use crate::lang::{Declaration, Depth, Kind, Span, Traits};
use crate::navigate::entity::Made;
use crate::navigate::{Decl, Entity};
use crate::search::lines::occurrences;
use crate::source::Source;

/// The most macros that are read for one class, those that they call included.
const MOST_MACROS: usize = 16;
/// The most files that are read to find a macro that declares a name, or a class that calls that macro.
const MOST_FILES: usize = 40;
const OPENING: &str = "struct {";

/// The words that are all of a line's code, or all but a semicolon.
fn lone_words(source: &Source, span: Span) -> impl Iterator<Item = Span> {
    span.of(&source.text).lines().filter_map(|line| {
        let line = line.trim_ascii_start();
        let length = line
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
            .count();
        let (word, rest) = line.split_at(length);
        let rest = rest.strip_prefix(b";").unwrap_or(rest).trim_ascii_start();
        let is_alone = matches!(rest, [] | [b'\\'] | [b'/', b'/' | b'*', ..]);
        let start = word.as_ptr() as usize - source.text.as_ptr() as usize;
        (is_alone && word.iter().any(u8::is_ascii_uppercase) && source.is_code(start as u32))
            .then(|| Span::new(start, start + length))
    })
}

/// The class or macro whose body an offset lies in. An anonymous union's members belong to the class around it.
fn holder_at(source: &Arc<Source>, offset: u32) -> Option<Decl> {
    let mut around = source
        .around(offset)
        .map(|(index, _)| Decl::new(source, index));
    around.find(|decl| decl.body.contains(offset) && !decl.is(Traits::TRANSPARENT))
}

fn may_declare_members(decl: &Decl) -> bool {
    decl.kind == Kind::Macro
        && decl.parameters.is_empty()
        && decl.body.of(&decl.source.text).contains(&b';')
}

impl Resolver<'_> {
    /// All that a class takes from such macros, and from their twins under other `#if` arms, the likeliest first.
    pub fn mixed_in(&self, class: &Decl) -> Arc<[Entity]> {
        self.navigator.mixins.get(&class.key(), || {
            let source = &class.source;
            let is_own = |word: &Span| {
                source.language.is_c_family()
                    && holder_at(source, word.start).as_ref() == Some(class)
            };
            let mut calls: Vec<(String, bool)> = lone_words(source, class.body)
                .filter(is_own)
                .map(|word| (source.string(word).into_owned(), true))
                .collect();
            let (resolver, mut members, mut next) =
                (Resolver::new(self.navigator, source), Vec::new(), 0);
            while let Some((called, is_sure)) =
                calls.get(next).filter(|_| next < MOST_MACROS).cloned()
            {
                next += 1;
                let twins = resolver.macros_named(&called, class.body.end);
                let is_sure = is_sure && twins.len() == 1;
                for twin in twins
                    .iter()
                    .filter_map(|twin| twin.entity.decl())
                    .take(MOST_MACROS)
                {
                    members.extend(self.members_in(twin, class, is_sure));
                    for inner in
                        lone_words(&twin.source, twin.body).map(|word| twin.source.string(word))
                    {
                        if calls.iter().all(|(known, _)| *known != inner) {
                            calls.push((inner.into_owned(), is_sure));
                        }
                    }
                }
            }
            members.into()
        })
    }

    /// Where the first such macro is called. Members after it cannot be counted to by position.
    pub(super) fn first_mixin(&self, class: &Decl) -> Option<u32> {
        lone_words(&class.source, class.body)
            .next()
            .filter(|_| !self.mixed_in(class).is_empty())
            .map(|word| word.start)
    }

    /// What a macro's body declares, read as a class's.
    fn members_in(&self, mixin: &Decl, class: &Decl, is_sure: bool) -> Vec<Entity> {
        let (source, body) = (&mixin.source, mixin.body);
        if !may_declare_members(mixin) {
            return Vec::new();
        }
        let mut inside = body
            .of(&source.text)
            .replace("\\\n", " \n")
            .replace("\\\r", " \r");
        lone_words(source, body).for_each(|word| {
            inside[(word.start - body.start) as usize..(word.end - body.start) as usize].fill(b' ')
        });
        let text = [OPENING.as_bytes(), &inside, b"\n;};"].concat();
        let outline = source
            .language
            .read(
                &text,
                &self.navigator.corpus.checkout.conventions,
                Depth::Symbols,
            )
            .outline;
        let member = |found: &Declaration| {
            let start = (found.at.start + body.start).checked_sub(OPENING.len() as u32)?;
            Some(Entity::Made(Arc::new(Made {
                source: source.clone(),
                at: Span {
                    start,
                    end: start + found.at.len() as u32,
                },
                name: outline.text(found.name).to_owned(),
                container: class.qualified(),
                kind: found.kind,
                written_type: type_text(&text, found).map(|written| {
                    (
                        written,
                        class.source.clone(),
                        class.body.end.saturating_sub(1),
                    )
                }),
                is_sure,
                how: format!("{} declares it", mixin.name()),
            })))
        };
        let is_own = |found: &&Declaration| {
            let parent = |inner: &&Declaration| Some(&outline.declarations[inner.parent? as usize]);
            let mut around = std::iter::successors(Some(*found), parent).skip(1);
            found.kind == Kind::Member
                && around.all(|outer| outer.parent.is_none() || outer.is(Traits::TRANSPARENT))
        };
        outline
            .declarations
            .iter()
            .filter(is_own)
            .filter_map(member)
            .collect()
    }

    /// The member that is declared at a place in a macro's body, if a class takes it from there.
    pub(super) fn mixin_member_at(&self, source: &Arc<Source>, at: Span) -> Option<Entity> {
        let mixin = holder_at(source, at.start).filter(may_declare_members)?;
        let members = self.navigator.mixins.get(&mixin.key(), || {
            let declares_any = !self.members_in(&mixin, &mixin, true).is_empty();
            let taker = declares_any
                .then(|| self.first_taker(&mixin, &mixin, 3))
                .flatten();
            taker
                .map(|class| self.members_in(&mixin, &class, true))
                .unwrap_or_default()
                .into()
        });
        members.iter().find(|member| member.at() == at).cloned()
    }

    /// A class that takes a mixin's members by calling a macro, through at most so many others.
    fn first_taker(&self, mixin: &Decl, called: &Decl, levels: usize) -> Option<Decl> {
        let mut files = self
            .navigator
            .corpus
            .snapshot
            .files_naming(called.name().as_bytes())?;
        files.sort_by_cached_key(|&file| self.navigator.twin_rank(file, &mixin.source.path));
        let holders = |source: Arc<Source>| {
            let places = occurrences(&source, called.name());
            places
                .into_iter()
                .take(MOST_MACROS)
                .filter_map(move |at| holder_at(&source, at.start))
        };
        let is_from_mixin = |member: &Entity| {
            member.source().path == mixin.source.path && mixin.body.contains(member.at().start)
        };
        let sources = files
            .into_iter()
            .take(MOST_FILES)
            .filter_map(|file| self.navigator.source(file));
        sources
            .flat_map(holders)
            .take(MOST_MACROS)
            .find_map(|holder| match holder.kind {
                Kind::Macro if levels > 0 && holder.parameters.is_empty() => {
                    self.first_taker(mixin, &holder, levels - 1)
                }
                kind => (kind.is_class() && self.mixed_in(&holder).iter().any(is_from_mixin))
                    .then_some(holder),
            })
    }

    /// Such members by their name alone.
    pub(super) fn mixin_members_named(&self, name: &str) -> Vec<Entity> {
        let snapshot = &self.navigator.corpus.snapshot;
        let files = snapshot.files_naming(name.as_bytes()).unwrap_or_default();
        let headers = files
            .into_iter()
            .filter(|&file| snapshot.file(file).language().name() == "header");
        let declared = |source: Arc<Source>| {
            occurrences(&source, name)
                .into_iter()
                .filter_map(move |at| self.mixin_member_at(&source, at))
        };
        headers
            .take(MOST_FILES)
            .filter_map(|file| self.navigator.source(file))
            .flat_map(declared)
            .collect()
    }
}
