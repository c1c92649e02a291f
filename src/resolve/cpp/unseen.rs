//! How a definition that no line names may be used all the same.

use bstr::ByteSlice;

use super::confinement::is_included;
use super::lookup::{SHORTEST_PASTED, pieces_of};
use super::preprocessor::includes::{Written, included, is_fragment};
use super::types::{Instance, UNBOUND};
use super::unit::{Site, Unit};
use super::unnamed::is_qt_object;
use crate::evidence::Use;
use crate::index::Vocabulary;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expand::ALL_LEVELS;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::words::ascii_words;
use crate::lang::{Include, Kind, Span, Traits};
use crate::resolve::Decl;
use crate::source::Source;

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

/// Whether the last parenthesis before an offset is that of an `asm`.
pub fn follows_asm(source: &Source, offset: u32) -> bool {
    let before = &source.text[..offset as usize];
    let open = memchr::memrchr_iter(b'(', before).find(|&open| source.is_code(open as u32));
    open.is_some_and(|open| {
        let line = Span::new(source.line_around(open as u32).start as usize, open);
        ascii_words(line.of(&source.text))
            .any(|word| matches!(word, b"asm" | b"__asm" | b"__asm__"))
    })
}

/// A macro on the line before a declaration is read as a row of its own, but is often an
/// attribute.
fn start_of_head(decl: &Decl) -> u32 {
    let source = &decl.source;
    let before = source.text[..decl.extent.start as usize].trim_ascii_end();
    let last = before.len().saturating_sub(1) as u32;
    let line = source.line_around(last);

    let is_lone_word = is_shouted(line.of(&source.text).trim_ascii());
    let is_call = (is_lone_word || before.ends_with(b")")) && source.is_code(last);
    let is_directive = line.of(&source.text).trim_ascii_start().starts_with(b"#");
    if is_call && !is_directive && line.end <= decl.extent.start {
        line.start
    } else {
        decl.extent.start
    }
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
        start: start_of_head(decl),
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
    around_name(decl)
        .iter()
        .any(|text| text.contains_str("(\""))
}

/// `static Option verbose("verbose");` and `static bool added = add(plugin);` are there for what
/// they run.
fn is_initialised_by_code(decl: &Decl) -> bool {
    let after_name = Span {
        start: decl.at.end,
        end: decl.extent.end.max(decl.at.end),
    };
    let is_constant = ascii_words(decl.text(decl.specifiers)).any(|word| word == b"constexpr");
    decl.kind == Kind::Variable
        && decl.source.is_cpp()
        && !is_constant
        && decl.text(after_name).contains(&b'(')
}

/// Each way to cut a name in two where a macro may have pasted it, with either half first.
fn halves(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let with_rest = |piece| {
        Some((
            piece,
            name.strip_prefix(piece).or(name.strip_suffix(piece))?,
        ))
    };
    let pieces = pieces_of(name).into_iter().filter_map(with_rest);
    pieces.filter(|(piece, rest)| piece.len() >= SHORTEST_PASTED && rest.len() >= SHORTEST_PASTED)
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
            next.is_some_and(|next| next.value.is_empty()) || parent.children().count() == 1
        }
        _ => false,
    }
}

impl Unit<'_> {
    /// The first way that applies is the one that is told.
    pub fn unseen_use(&self, decl: &Decl, declarations: &[Decl]) -> Option<Use> {
        let is_linked = decl.kind.is_linked();

        Some(match decl.kind {
            _ if self.is_left_out(decl) => Use::LeftOut,
            Kind::Macro => return self.may_be_read_by_header(decl).then_some(Use::Header),
            _ if self.may_be_captured_by_header(decl) => Use::Header,
            _ if self.may_be_completed_by_header(decl) => Use::Header,
            _ if self.is_in_piece_of_program(decl) => Use::Piece,
            _ if holds_place(decl) => Use::Place,
            _ if self.is_exported(decl, declarations) => Use::Exported,
            _ if is_linked && has_named_section(decl) => Use::Section,
            _ if is_initialised_by_code(decl) || self.is_constructed(decl) => Use::Initialised,
            _ if is_linked && self.may_be_named_by_build(decl) => Use::Built,
            _ => return self.use_by_library(decl, declarations),
        })
    }

    fn is_exported(&self, decl: &Decl, declarations: &[Decl]) -> bool {
        let visibility = &self.resolver.conventions().entry_points.visibility;
        let is_visibility = |word: &[u8]| visibility.has(word);
        let is_offered = |decl: &Decl| ascii_words(around_name(decl)[0]).any(is_visibility);

        !decl.is(Traits::FILE_LOCAL)
            && (is_offered(decl)
                || declarations.iter().any(is_offered)
                || self.has_attribute(decl, is_visibility))
    }

    /// Whether it is an object of a class, whose constructor may be what it is there for.
    fn is_constructed(&self, decl: &Decl) -> bool {
        let of_class = || {
            self.type_of_symbol(&decl.clone().into(), &UNBOUND)
                .class()
                .is_some()
        };
        decl.kind.is_object() && decl.source.is_cpp() && of_class()
    }

    /// How a template, Qt or a base from outside may come to ask for it.
    fn use_by_library(&self, decl: &Decl, declarations: &[Decl]) -> Option<Use> {
        let protocols = &self.resolver.conventions().entry_points.protocols;
        let all = || std::iter::once(decl).chain(declarations);
        let class = self.class_of(decl);

        // A header's template cannot see this file's classes, but can be given one.
        let is_private = class
            .as_ref()
            .is_some_and(|class| !class.source.language.is_header());
        let is_asked_for = decl.source.is_cpp()
            && (protocols.has(decl.name()) || is_private && self.is_named_in_sight(decl.name()));
        if is_asked_for && (class.is_some() || decl.kind.is_callable()) {
            return Some(Use::Protocol);
        }

        let class = class
            .filter(|_| decl.kind.is_callable() && !all().any(|own| own.is(Traits::STATIC)))?;
        if is_qt_object(&class) && all().any(|own| is_slot(own, &class)) {
            return Some(Use::Slot);
        }

        self.has_unknown_base(&class).then_some(Use::OutsideBase)
    }

    fn has_unknown_base(&self, class: &Decl) -> bool {
        let body = Instance::body(class, &UNBOUND);
        !class.value.is_empty() && (self.has_outside_part(&body) || !self.has_known_bases(&body))
    }

    /// `void paintEvent(QPaintEvent *)` overrides with no word that says so.
    pub fn may_override_outside(&self, method: &Decl) -> bool {
        let can_override = method.kind.is_callable()
            && !method.is(Traits::STATIC | Traits::OUT_OF_LINE)
            && !method.is_constructor()
            && !method.name().starts_with('~');
        can_override
            && self
                .class_of(method)
                .is_some_and(|class| self.has_unknown_base(&class))
    }

    /// A header's `CHECK(ok)` can expand to `log(duration)`, and mean the caller's variable.
    fn may_be_captured_by_header(&self, decl: &Decl) -> bool {
        decl.is(Traits::FILE_LOCAL) && decl.class().is_none() && self.is_named_in_sight(decl.name())
    }

    /// After `#define PREFIX port`, a header can paste `port_add` from `JOIN(PREFIX, _add)`.
    fn may_be_completed_by_header(&self, decl: &Decl) -> bool {
        let is_given = |piece: &str| {
            let gives_it =
                |own: Decl| own.kind == Kind::Macro && own.text(own.body) == piece.as_bytes();
            Decl::all(&decl.source).any(gives_it)
        };
        halves(decl.name()).any(|(piece, rest)| is_given(piece) && self.is_named_in_sight(rest))
    }

    /// Source files that another includes side by side, as `card.c` does `dsp.c` and `clock.c`, see
    /// each other's static names.
    fn is_in_piece_of_program(&self, decl: &Decl) -> bool {
        let resolver = self.resolver;
        let naming = || resolver.files_with(Vocabulary::Code, decl.name().as_bytes());
        decl.is(Traits::FILE_LOCAL)
            && !decl.source.language.is_header()
            && is_included(resolver, &decl.source)
            && naming().len() > 1
    }

    /// `#undef DEBUG` switches off the definition under `#ifdef DEBUG`, until someone debugs.
    fn is_left_out(&self, decl: &Decl) -> bool {
        let is_off = || {
            let unit = Unit::of(self.resolver, &decl.source);
            let start = Site::new(&decl.source, 0).point();
            unit.preprocessor().keeps(Site::of(decl).point(), start) == Truth::Off
        };
        decl.source.occurrences(decl.name()).len() > 1 && is_off()
    }

    /// Whether a function or a variable has some attribute, as written or from a macro.
    pub fn has_attribute(&self, decl: &Decl, is_wanted: impl Fn(&[u8]) -> bool) -> bool {
        if !decl.kind.is_linked() {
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

    /// A macro can be a setting for headers: `LOG_TAG` or `LEVEL_##name` for their macros,
    /// `_GNU_SOURCE` for their conditions.
    fn may_be_read_by_header(&self, decl: &Decl) -> bool {
        let source = &decl.source;
        let includes = source.outline().includes.iter();
        let mut later = includes.filter(|include| include.at.start > decl.at.start);

        let is_pasted = |(piece, rest): (&str, &str)| {
            self.has_in_sight(Vocabulary::Pasted, piece) && self.is_named_in_sight(rest)
        };
        let has_outside_headers = self.preprocessor().sight().has_outside_headers;
        later.any(|include| has_outside_headers || self.is_missing(source, include))
            || self.is_named_in_sight(decl.name())
            || halves(decl.name()).any(is_pasted)
    }

    /// Whether a fragment that the build makes may name a definition: one that its own file includes,
    /// or one whose rows a macro pastes into `register##ROW`, where the rest of the name is a record's.
    fn may_be_named_by_build(&self, decl: &Decl) -> bool {
        let resolver = self.resolver;
        let lacks_fragment = |source: &Source| {
            source.outline().includes.iter().any(|include| {
                is_fragment(resolver.conventions(), include.at.of(&source.text))
                    && self.is_missing(source, include)
            })
        };

        let is_pasted = |(piece, rest): (&str, &str)| {
            let pasters = resolver.files_with(Vocabulary::Pasted, piece.as_bytes());
            let mut pasters = pasters.iter().filter_map(|&row| resolver.source(row));
            !resolver.listings(rest).is_empty() && pasters.any(|paster| lacks_fragment(&paster))
        };
        lacks_fragment(&decl.source) || halves(decl.name()).any(is_pasted)
    }

    fn is_missing(&self, source: &Source, include: &Include) -> bool {
        included(self.resolver, &source.path, Written::of(source, include))
            .files()
            .is_empty()
    }

    fn is_named_in_sight(&self, name: &str) -> bool {
        self.has_in_sight(Vocabulary::Code, name)
    }

    /// Whether a header that the asking file reads has a word.
    fn has_in_sight(&self, vocabulary: Vocabulary, word: &str) -> bool {
        let resolver = self.resolver;
        let own = resolver.row_of(self.origin().file);

        let rows = resolver.files_with(vocabulary, word.as_bytes());
        rows.iter()
            .any(|&row| Some(row) != own && self.preprocessor().reads_row(row) != Truth::Off)
    }
}
