//! Reads records, which are classes, structs, unions and enums: their definitions, their forward
//! declarations, and their names where they stand as types.

use std::ops::Range;

use super::declarations::{Head, Stop};
use super::items::{Item, Step};
use super::names::Name;
use super::parentheses::Contents;
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::{Keyword, is_capitalised, looks_like_macro};
use crate::lang::cpp::tokens::{SCOPE, WORD};
use crate::lang::{Declaration, Kind, Span, Spelling, Traits};

/// The most macros between `class` and the name in a forward declaration.
const MOST_ATTRIBUTES: usize = 8;
/// How many of the three signs of a forward declaration outweigh the reading as a variable.
const SIGNS_OF_FORWARD_DECLARATION: usize = 2;

/// What stands between a record's keyword and its body.
struct RecordHead {
    name: Option<Name>,
    bases: Range<usize>,
    open: usize,
}

impl Scanner<'_> {
    pub(super) fn record_kind(&self, keyword: usize) -> Option<Kind> {
        match self.tokens.word(keyword) {
            b"class" => Some(Kind::Class),
            b"struct" => Some(Kind::Struct),
            b"union" => Some(Kind::Union),
            b"enum" => Some(Kind::Enum),
            _ => None,
        }
    }

    /// Whether this is the `class` of `ALIGNED(class) Name {`.
    pub(super) fn is_wrapped_keyword(&self, keyword: usize) -> bool {
        let tokens = self.tokens;
        let name = keyword + 2;
        tokens.tag(keyword + 1) == b')'
            && tokens.before(keyword) == b'('
            && self.record_kind(keyword).is_some()
            && tokens.is_name(name)
            && (matches!(tokens.tag(name + 1), b'{' | b':') || tokens.is(name + 1, "final"))
    }

    /// Reads `struct a` or `struct a { … }` as an item of a declaration.
    pub(super) fn tagged_type(&mut self, keyword: usize, head: &Head, scope: Scope) -> Step {
        let tokens = self.tokens;
        let Some(after) = self.record(keyword, head, scope) else {
            return self.tagged_name(keyword, head, scope);
        };

        let is_unclosed = tokens.before(after) != b'}';
        let lacks_semicolon = tokens.lines_before(after) > 0 && self.starts_declaration(after);
        if is_unclosed || lacks_semicolon {
            return Err(Stop::Done(after));
        }
        Ok(self.push(Item::Type, after))
    }

    /// Reads a `struct a` that has no body: a type, or a forward declaration.
    fn tagged_name(&mut self, keyword: usize, head: &Head, scope: Scope) -> Step {
        let tokens = self.tokens;
        let is_enum_class = tokens.is(keyword + 1, "class") && tokens.tag(keyword + 2) == WORD;
        let first = self.after_annotations(keyword + 1 + usize::from(is_enum_class));
        if !matches!(tokens.tag(first), WORD | SCOPE) {
            return Ok(first);
        }
        let name = self
            .name_after_attributes(keyword, first, head, scope)
            .unwrap_or_else(|| self.name_at(first));

        // `enum Tint : char;`
        let is_opaque_enum = tokens.tag(name.end) == b':' && tokens.is(keyword, "enum");
        let is_alone = tokens.tag(name.end) == b';' || is_opaque_enum;
        if !is_alone || head.is_typedef || head.traits.contains(Traits::FRIEND) {
            return Ok(self.push(Item::Type, name.end));
        }

        self.forward_declaration(keyword, name, head, scope);
        Err(Stop::Done(self.statement_end(name.end)))
    }

    /// Skips `[[…]]`, `alignas(…)` and the attribute macros that the conventions list.
    fn after_annotations(&self, mut at: usize) -> usize {
        let tokens = self.tokens;
        loop {
            let is_keyword = tokens.keyword(at) == Some(Keyword::Annotation);
            if is_keyword || looks_like_macro(tokens.word(at)) && self.is_known_attribute(at) {
                at = tokens.after_call(at);
            } else if tokens.opens_attribute(at) {
                at = tokens.skip(at);
            } else {
                return at;
            }
        }
    }

    /// The name that `class API DEPRECATED("why") Name;` declares. `first` is the first word after
    /// the keyword that is not known to be an attribute.
    fn name_after_attributes(
        &self,
        keyword: usize,
        first: usize,
        head: &Head,
        scope: Scope,
    ) -> Option<Name> {
        let tokens = self.tokens;
        let mut name = first;
        let mut macros = 0;
        while tokens.tag(name + 1) != b';' && looks_like_macro(tokens.word(name)) {
            name = self.after_annotations(tokens.after_call(name));
            macros += 1;
            if macros > MOST_ATTRIBUTES {
                return None;
            }
        }
        if macros == 0 || !tokens.is_name(name) || tokens.tag(name + 1) != b';' {
            return None;
        }
        if tokens.is(keyword, "class") {
            return Some(Name::word(name));
        }

        // The shape is also that of a C variable: `static struct STAT buffer;`.
        if keyword != head.first || tokens.is(keyword, "enum") {
            return None;
        }
        let has_several_macros = macros > 1;
        let is_named_like_class = is_capitalised(tokens.word(name));
        let is_in_cpp_namespace = self.outline.has_cpp_syntax && !scope.is_class();

        let signs = [has_several_macros, is_named_like_class, is_in_cpp_namespace];
        let count = signs.into_iter().filter(|&sign| sign).count();
        (head.is_template() || count >= SIGNS_OF_FORWARD_DECLARATION).then(|| Name::word(name))
    }

    fn forward_declaration(&mut self, keyword: usize, name: Name, head: &Head, scope: Scope) {
        let Some(kind) = self.record_kind(keyword) else {
            return;
        };
        let mut found = self.declared_name(name, scope);
        found.kind = kind;
        found.traits |= Traits::DECLARATION | head.traits & Traits::SPECIALISATION;
        found.template = head.template;
        found.extent = self.tokens.span(head.start..name.end);
        self.outline.push(found);
    }

    /// If a definition starts at `keyword`, adds it with its members, and returns the index after
    /// its body.
    pub(super) fn record(&mut self, keyword: usize, head: &Head, scope: Scope) -> Option<usize> {
        let tokens = self.tokens;
        let kind = self.record_kind(keyword)?;
        let is_scoped_enum = kind == Kind::Enum
            && matches!(tokens.word(keyword + 1), b"class" | b"struct")
            && tokens.tag(keyword + 2) != b'{';
        let has_second_token = is_scoped_enum || self.is_wrapped_keyword(keyword);
        let RecordHead { name, bases, open } =
            self.record_head(keyword + 1 + usize::from(has_second_token), kind)?;
        let end = self.body_end(open);
        self.outline.has_cpp_syntax |= kind == Kind::Class || is_scoped_enum || !bases.is_empty();

        let mut found = match name {
            Some(name) => self.declared_name(name, scope),
            None => scope.declaration(Spelling::default(), kind, tokens.at(keyword)),
        };
        found.kind = kind;
        found.traits |= head.traits & Traits::SPECIALISATION;
        found.template = head.template;
        found.value = tokens.span(bases);
        found.extent = tokens.span(head.start..end);
        found.body = tokens.span(open..end);

        let declarator = self.after_annotations(end);
        let is_anonymous = name.is_none() && tokens.tag(declarator) == b';';
        if is_anonymous || kind == Kind::Enum && !is_scoped_enum {
            found.traits |= Traits::TRANSPARENT;
        }

        let known_as = self.name_for_members(&found, declarator, head);
        let inner = Scope {
            container: self.outline.nest(found.container, known_as),
            class: Some(name.map_or(Span::EMPTY, |_| found.at)),
            parent: Some(self.outline.push(found)),
            ..scope
        };
        let inside = open + 1..tokens.partner(open).unwrap_or(end);
        if kind == Kind::Enum {
            self.enumerators(inside, inner);
        } else {
            self.block(inside, inner);
        }
        Some(end)
    }

    /// What a record adds to the qualified names of its members. Those of
    /// `typedef struct { … } point;` are known as members of `point`.
    fn name_for_members(
        &mut self,
        record: &Declaration,
        declarator: usize,
        head: &Head,
    ) -> Spelling {
        if record.is(Traits::TRANSPARENT) {
            return Spelling::default();
        }
        if record.name.is_empty() && head.is_typedef && self.tokens.is_name(declarator) {
            return self.outline.spell(self.tokens.word(declarator));
        }
        record.name
    }

    /// Reads `API DEPRECATED("x") Name final : bases {`. Fails for `struct a b(void) {` and for
    /// `struct a b {1}`.
    fn record_head(&self, mut at: usize, kind: Kind) -> Option<RecordHead> {
        let tokens = self.tokens;
        let mut name: Option<Name> = None;
        loop {
            at = self.after_annotations(at);
            if name.is_some() && matches!(tokens.word(at), b"final" | b"sealed") {
                at += 1;
                continue;
            }
            if !tokens.is_name(at) && tokens.tag(at) != SCOPE {
                return self.bases_and_brace(at, name);
            }

            let next = self.name_at(at);
            let is_macro = self.is_macro_name(next);
            at = next.end;
            if tokens.tag(at) == b'(' {
                if name.is_some() && (!is_macro || self.contents(at) == Contents::Parameters) {
                    return None;
                }
                at = tokens.skip(at);
            } else if name.is_none_or(|earlier| self.is_macro_name(earlier)) {
                name = Some(next);
            } else if !is_macro {
                // Nobody writes `class a b {1}`, so there the first word is a macro in lower case.
                name = Some((kind == Kind::Class).then_some(next)?);
            }
        }
    }

    fn bases_and_brace(&self, at: usize, name: Option<Name>) -> Option<RecordHead> {
        let tokens = self.tokens;
        let ends_bases = |&index: &usize| matches!(tokens.tag(index), b'{' | b';');
        let open = if tokens.tag(at) == b':' {
            tokens.outer_of_type(at).find(ends_bases)?
        } else {
            at
        };

        (tokens.tag(open) == b'{').then_some(RecordHead {
            name,
            bases: (at + 1).min(open)..open,
            open,
        })
    }
}
