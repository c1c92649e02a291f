//! How a definition that no line names may be used all the same.

use bstr::ByteSlice;

use super::preprocessor::includes::{Written, included};
use super::types::{Instance, UNBOUND};
use super::unit::{Site, Unit};
use super::unnamed::is_qt_object;
use crate::evidence::Use;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expand::ALL_LEVELS;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span, Traits};
use crate::resolve::Decl;

/// Whether the last section of a class before a method is one of slots.
fn is_slot(method: &Decl, class: &Decl) -> bool {
    let is_inside = method.source.file == class.source.file && class.body.contains(method.at.start);
    let before = Span {
        start: class.body.start,
        end: method.at.start,
    };
    let is_section = |word: &&[u8]| {
        matches!(
            *word,
            b"public" | b"protected" | b"private" | b"slots" | b"Q_SLOTS"
        )
    };

    is_inside
        && ascii_words(class.text(before))
            .filter(is_section)
            .last()
            .is_some_and(|word| word.ends_with(b"slots") || word == b"Q_SLOTS")
}

/// The text before a declaration's name, and that between its name or parameters and its value.
fn around_name(decl: &Decl) -> [&[u8]; 2] {
    let parts = [decl.body, decl.value]
        .into_iter()
        .filter(|part| !part.is_empty());
    let start = decl.at.end.max(decl.parameters.end);
    let end = parts
        .map(|part| part.start)
        .min()
        .unwrap_or(decl.extent.end);

    let head = Span {
        start: decl.extent.start,
        end: decl.at.start,
    };
    let tail = Span {
        start,
        end: end.max(start),
    };
    [decl.text(head), decl.text(tail)]
}

/// `SECTION("hooks") int probe(void)`, with the macro on any side and on any line.
fn has_named_section(decl: &Decl) -> bool {
    let before = decl.source.text[..decl.extent.start as usize].trim_ascii_end();
    before.ends_with(b"\")")
        || around_name(decl)
            .iter()
            .any(|text| text.contains_str("(\""))
}

/// Whether what is declared after it depends on its being there: the members of a plain struct on
/// their offsets and on lists that go by position, and enumerators on their numbers.
fn holds_place(decl: &Decl) -> bool {
    let Some(parent) = decl.parent() else {
        return false;
    };

    match decl.kind {
        Kind::Member => {
            !decl.is(Traits::STATIC) && !parent.children().any(|child| child.is_constructor())
        }
        Kind::Enumerator => {
            let next = parent
                .children()
                .find(|sibling| sibling.at.start > decl.at.start);
            next.is_some_and(|next| next.value.is_empty())
        }
        _ => false,
    }
}

impl Unit<'_> {
    pub fn unseen_use(&self, decl: &Decl, declarations: &[Decl]) -> Option<Use> {
        let entry_points = &self.resolver.conventions().entry_points;
        let all = || std::iter::once(decl).chain(declarations);

        if decl.kind == Kind::Macro {
            return self.may_be_read_by_header(decl).then_some(Use::Header);
        }
        if holds_place(decl) {
            return Some(Use::Place);
        }

        let is_visibility = |word: &[u8]| entry_points.visibility.has(word);
        let is_offered = |decl: &Decl| ascii_words(around_name(decl)[0]).any(is_visibility);
        if !decl.is(Traits::FILE_LOCAL)
            && (all().any(is_offered) || self.has_attribute(decl, is_visibility))
        {
            return Some(Use::Exported);
        }

        let is_linked = decl.kind.is_callable() || decl.kind == Kind::Variable;
        if is_linked && has_named_section(decl) {
            return Some(Use::Section);
        }

        let class = self.class_of(decl);
        let is_asked_for = entry_points.protocols.has(decl.name()) && decl.source.is_cpp();
        if is_asked_for && (class.is_some() || decl.kind.is_callable()) {
            return Some(Use::Protocol);
        }

        let class = class
            .filter(|_| decl.kind.is_callable() && !all().any(|own| own.is(Traits::STATIC)))?;
        if is_qt_object(&class) && all().any(|own| is_slot(own, &class)) {
            return Some(Use::Slot);
        }
        let body = Instance::body(&class, &UNBOUND);
        let has_unknown_base = !class.value.is_empty()
            && (self.has_outside_part(&body) || !self.has_known_bases(&body));
        has_unknown_base.then_some(Use::OutsideBase)
    }

    /// Whether a function or a variable has some attribute, as written or from a macro.
    pub fn has_attribute(&self, decl: &Decl, is_wanted: impl Fn(&[u8]) -> bool) -> bool {
        if !decl.kind.is_callable() && decl.kind != Kind::Variable {
            return false;
        }

        let written = around_name(decl).join(&b' ');
        let point = Site::of(decl).point();
        let (expansion, _) = self.preprocessor().expand(&written, &[point], ALL_LEVELS);

        let mut attributes = expansion
            .pieces
            .iter()
            .skip_while(|piece| !piece.is("(") && !piece.is("["));
        attributes.any(|piece| is_wanted(piece.text.as_bytes()))
    }

    /// A macro can be a setting for headers: `LOG_TAG` for their macros, `_GNU_SOURCE` for their
    /// conditions.
    fn may_be_read_by_header(&self, decl: &Decl) -> bool {
        let resolver = self.resolver;
        let source = &decl.source;

        let mut later = source
            .outline()
            .includes
            .iter()
            .filter(|include| include.at.start > decl.at.start);
        let precedes_outside = later.any(|include| {
            included(resolver, &source.path, Written::of(source, include))
                .files()
                .is_empty()
        });

        let naming = resolver
            .corpus
            .snapshot
            .files_naming(decl.name().as_bytes());
        let sight = self.preprocessor().sight();
        let is_read = |row| {
            Some(row) != resolver.row_of(source.file) && sight.reads(resolver, row) != Truth::Off
        };
        precedes_outside || naming.unwrap_or_default().into_iter().any(is_read)
    }
}
