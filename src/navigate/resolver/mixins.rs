//! Members that a class takes from a macro on a line of its own, as in `struct timer { HANDLE_FIELDS int due; }`.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Resolver;
use super::made::type_text;
use crate::lang::cpp::expand::{self, ALL_LEVELS};
use crate::lang::words::identifiers;
use crate::lang::{Depth, Kind, Span};
use crate::navigate::entity::Made;
use crate::navigate::{Decl, Entity};

/// The most macros that are read for one class, those that they call included.
const MOST_MACROS: usize = 16;

/// The words that are all of a line's code, or all but a semicolon.
fn lone_words(source: &crate::source::Source, span: Span) -> impl Iterator<Item = Span> {
    span.of(&source.text).lines().filter_map(|line| {
        let line = line.trim_ascii_start();
        let length = line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        let (word, rest) = line.split_at(length);
        let rest = rest.strip_prefix(b";").unwrap_or(rest).trim_ascii_start();
        let is_alone = matches!(rest, [] | [b'\\'] | [b'/', b'/' | b'*', ..]);
        let start = word.as_ptr() as usize - source.text.as_ptr() as usize;
        (is_alone && word.iter().any(u8::is_ascii_uppercase) && source.is_code(start as u32))
            .then(|| Span::new(start, start + length))
    })
}

impl Resolver<'_> {
    /// The member of this name, where the macro's body writes it.
    pub(super) fn mixed_in(&self, class: &Decl, name: &str) -> Option<Entity> {
        let source = &class.source;
        let is_own = |word: &Span| {
            let around = source.around(word.start).map(|(index, _)| Decl::new(source, index));
            around
                .filter(|decl| decl.body.contains(word.start))
                .take_while(|decl| decl != class)
                .all(|decl| decl.is(crate::lang::Traits::TRANSPARENT))
        };
        let words = self.navigator.lone_words.get(&class.key(), || {
            lone_words(source, class.body)
                .filter(|_| source.language.is_c_family())
                .filter(is_own)
                .take(MOST_MACROS)
                .collect()
        });
        words.iter().find_map(|&word| self.guarded(|| self.member_from(class, word, name)))
    }

    fn member_from(&self, class: &Decl, call: Span, name: &str) -> Option<Entity> {
        let (navigator, places) = (self.navigator, [(&class.source, call.start)]);
        let (mut macros, mut next) = (vec![(class.source.string(call).into_owned(), true)], 0);
        let (writer, at, is_sure) = loop {
            let (called, is_sure) = macros.get(next).filter(|_| next < MOST_MACROS)?.clone();
            next += 1;
            let Some(found) = self.macro_in_force(&called, &places) else { continue };
            let is_rival = |listing: &&crate::navigate::catalogue::Listing| {
                listing.kind == Kind::Macro && self.may_reach(listing.file)
            };
            let is_sure = is_sure && navigator.listings(&called).iter().filter(is_rival).count() == 1;
            let is_name =
                |word: &Span| word.of(&found.source.text) == name.as_bytes() && found.source.is_code(word.start);
            if let Some(at) = identifiers(&found.source.text, found.body, b"").find(is_name) {
                break (found.clone(), at, is_sure);
            }
            macros.extend(
                lone_words(&found.source, found.body).map(|word| (found.source.string(word).into_owned(), is_sure)),
            );
        };
        let expansion = self.expand(writer.name().as_bytes(), &places, ALL_LEVELS);
        let text = format!("struct {{ {}; }};", expand::render(&expansion));
        let reading =
            class.source.language.read(text.as_bytes(), &navigator.corpus.checkout.conventions, Depth::Symbols);
        let outline = reading.outline;
        let found = outline
            .declarations
            .iter()
            .find(|found| outline.text(found.name) == name && outline.text(found.container).is_empty())?;
        Some(Entity::Made(Arc::new(Made {
            how: format!("{} declares it", writer.name()),
            source: writer.source,
            at,
            name: name.to_owned(),
            container: class.qualified(),
            kind: found.kind,
            type_text: type_text(&text, found),
            is_sure,
        })))
    }
}
