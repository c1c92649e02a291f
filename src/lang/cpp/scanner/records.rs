//! Reads classes, structs, unions and enums.

use std::ops::Range;

use super::declarations::Head;
use super::declarator::{Name, Parentheses};
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::{Keyword, is_capitalised, is_shouted, looks_like_macro};
use crate::lang::cpp::tokens::{SCOPE, WORD};
use crate::lang::{Declaration, Kind, Row, Span, Spelling, Traits};

/// How far before its brace a local class's keyword is looked for.
const LONGEST_LOCAL_HEAD: usize = 32;

/// The most macros between `class` and the name in a forward declaration.
const MOST_ATTRIBUTES: usize = 8;

struct RecordHead {
    name: Option<Name>,
    bases: Range<usize>,
    open: usize,
}

impl Scanner<'_> {
    fn record_kind(&self, keyword: usize) -> Option<Kind> {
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
        tokens.tag(keyword + 1) == b')'
            && tokens.before(keyword) == b'('
            && self.record_kind(keyword).is_some()
            && tokens.is_name(keyword + 2)
            && (matches!(tokens.tag(keyword + 3), b'{' | b':') || tokens.is(keyword + 3, "final"))
    }

    /// Skips `[[…]]`, `alignas(…)` and known attribute macros.
    pub(super) fn after_annotations(&self, mut at: usize) -> usize {
        let tokens = self.tokens;
        loop {
            let is_annotation = tokens.keyword(at) == Some(Keyword::Annotation)
                || looks_like_macro(tokens.word(at))
                    && self.conventions.is_attribute(tokens.word(at));
            at = match tokens.tag(at) {
                b'[' if tokens.tag(at + 1) == b'[' => tokens.skip(at),
                WORD if is_annotation && tokens.tag(at + 1) == b'(' => tokens.skip(at + 1),
                WORD if is_annotation => at + 1,
                _ => return at,
            };
        }
    }

    /// Reads `API DEPRECATED("x") Name final : bases {`. Fails for `struct a b(void) {` and `struct a b {1}`.
    fn record_head(&self, mut at: usize, kind: Kind) -> Option<RecordHead> {
        let tokens = self.tokens;
        let mut name: Option<Name> = None;
        loop {
            at = self.after_annotations(at);
            match tokens.tag(at) {
                WORD if name.is_some() && matches!(tokens.word(at), b"final" | b"sealed") => {
                    at += 1
                }
                WORD | SCOPE if tokens.keyword(at).is_none() => {
                    let next = self.name_at(at);
                    let is_macro = |name: Name| {
                        name.end == name.start + 1 && looks_like_macro(tokens.word(name.last))
                    };
                    at = next.end;
                    if tokens.tag(at) == b'(' {
                        let is_function = name.is_some()
                            && (!is_macro(next) || self.parentheses(at) == Parentheses::Parameters);
                        at = Some(tokens.skip(at)).filter(|_| !is_function)?;
                    } else if name.is_none_or(is_macro) || kind == Kind::Class && !is_macro(next) {
                        name = Some(next);
                    } else if !is_macro(next) {
                        return None;
                    }
                }
                b'{' => {
                    return Some(RecordHead {
                        name,
                        bases: 0..0,
                        open: at,
                    });
                }
                b':' => {
                    let is_end = |&index: &usize| matches!(tokens.tag(index), b'{' | b';');
                    let open = tokens
                        .outer_of_type(at)
                        .find(is_end)
                        .filter(|&open| tokens.tag(open) == b'{')?;
                    return Some(RecordHead {
                        name,
                        bases: at + 1..open,
                        open,
                    });
                }
                _ => return None,
            }
        }
    }

    /// If a definition starts at `keyword`, adds it with its members and returns the index after its body.
    pub(super) fn record(&mut self, keyword: usize, head: &Head, scope: Scope) -> Option<usize> {
        let (tokens, kind) = (self.tokens, self.record_kind(keyword)?);
        let is_scoped = kind == Kind::Enum
            && matches!(tokens.word(keyword + 1), b"class" | b"struct")
            && tokens.tag(keyword + 2) != b'{';
        let RecordHead { name, bases, open } = self.record_head(
            keyword + 1 + usize::from(is_scoped || self.is_wrapped_keyword(keyword)),
            kind,
        )?;
        let end = self.body_end(open);
        self.outline.has_cpp_syntax |= kind == Kind::Class || is_scoped || !bases.is_empty();
        let mut found = match name {
            Some(name) => self.declared_name(name, scope),
            None => Self::placed(
                Declaration::new(Spelling::default(), kind, tokens.at(keyword)),
                scope,
            ),
        };
        found.traits |= head.traits & Traits::SPECIALISATION;
        let declarator = self.after_annotations(end);
        let is_anonymous = name.is_none() && tokens.tag(declarator) == b';';
        found.traits.set(
            Traits::TRANSPARENT,
            is_anonymous || kind == Kind::Enum && !is_scoped,
        );
        (found.kind, found.template, found.value) = (kind, head.template, tokens.span(bases));
        (found.extent, found.body) = (tokens.span(head.start..end), tokens.span(open..end));
        // The members of `typedef struct { … } a` are known as members of `a`.
        let known_as = match () {
            () if found.is(Traits::TRANSPARENT) => Spelling::default(),
            () if name.is_none() && head.is_typedef && tokens.is_name(declarator) => {
                self.outline.spell(tokens.word(declarator))
            }
            () => found.name,
        };
        let container = self.outline.nest(found.container, known_as);
        let class = Some(if name.is_some() {
            found.at
        } else {
            Span::EMPTY
        });
        let inner = Scope {
            parent: Some(self.outline.push(found)),
            container,
            class,
            ..scope
        };
        let inside = open + 1..end - usize::from(tokens.partner(open).is_some());
        if kind == Kind::Enum {
            self.enumerators(inside, inner);
        } else {
            self.block(inside, inner);
        }
        Some(end)
    }

    /// The name that `class API DEPRECATED("why") Name;` declares. `first` is the first word after
    /// the keyword that is not known to be an attribute.
    pub(super) fn name_after_attributes(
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
        let is_template = head.first > head.start;
        let is_capitalised = is_capitalised(tokens.word(name));
        let is_in_cpp_namespace = self.outline.has_cpp_syntax && scope.class.is_none();
        let signs = [macros > 1, is_capitalised, is_in_cpp_namespace];
        let is_likelier = signs.into_iter().filter(|&sign| sign).count() >= 2;
        (is_template || is_likelier).then(|| Name::word(name))
    }

    pub(super) fn forward_declaration(
        &mut self,
        keyword: usize,
        name: Name,
        head: &Head,
        scope: Scope,
    ) {
        let Some(kind) = self.record_kind(keyword) else {
            return;
        };
        let mut found = self.declared_name(name, scope);
        found.traits |= Traits::DECLARATION | head.traits & Traits::SPECIALISATION;
        (found.kind, found.template, found.extent) =
            (kind, head.template, self.tokens.span(head.start..name.end));
        self.outline.push(found);
    }

    fn enumerators(&mut self, inside: Range<usize>, scope: Scope) {
        let tokens = self.tokens;
        let column = |at: usize| {
            tokens.text[..tokens.at(at).start as usize]
                .iter()
                .rev()
                .take(200)
                .take_while(|&&byte| byte != b'\n')
                .count()
        };
        for item in tokens.split(
            inside,
            crate::lang::cpp::tokens::Tokens::after_expression_angles,
        ) {
            let mut at = item.start;
            // Rows of an X-macro bring their own commas.
            while at < item.end && tokens.tag(at) == WORD {
                if tokens.tag(at + 1) == b'(' {
                    self.outline.rows.push(Row {
                        name: tokens.at(at),
                        arguments: tokens.span(at + 1..tokens.skip(at + 1)),
                    });
                    at = tokens.skip(at + 1);
                } else if at + 1 < item.end
                    && tokens.tag(at + 1) == WORD
                    && is_shouted(tokens.word(at))
                    && tokens.lines_before(at + 1) > 0
                    // In `NAME DEPRECATED(…)`, the second word is an attribute if it is indented or a value follows.
                    && !(tokens.tag(at + 2) == b'(' && (tokens.tag(tokens.skip(at + 2)) == b'=' || tokens.skip(at + 2) >= item.end && column(at + 1) > column(at)))
                {
                    at += 1;
                } else {
                    let found = self.named(at, Kind::Enumerator, scope);
                    self.outline.push(Declaration {
                        extent: tokens.span(at..item.end),
                        ..found
                    });
                    break;
                }
            }
        }
    }

    /// The keyword of the next class, enum or typedef among a function's statements.
    pub(super) fn next_local_type(&self, range: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let list = tokens.list.get(range.start..range.end.min(tokens.len()))?;
        let class_before = |open: usize| {
            let head = (open.saturating_sub(LONGEST_LOCAL_HEAD).max(range.start)..open).rev();
            let head = head.take_while(|&index| {
                !matches!(tokens.tag(index), b';' | b'{' | b'}' | b'(' | b')' | b'=')
            });
            head.filter(|&index| self.record_kind(index).is_some())
                .last()
        };
        let is_alias = |index: usize| {
            index < range.end
                && (tokens.is(index, "typedef")
                    || tokens.tag(index + 2) == b'=' && tokens.is(index, "using"))
        };
        let stops = list
            .iter()
            .zip(range.start..)
            .filter(|(token, _)| matches!(token.tag, b'{' | b';' | b'}'));
        let mut found = stops.filter_map(|(token, index)| {
            let class = (token.tag == b'{' && matches!(tokens.before(index), WORD | b'>'))
                .then(|| class_before(index));
            class
                .flatten()
                .or_else(|| is_alias(index + 1).then_some(index + 1))
        });
        if is_alias(range.start) {
            Some(range.start)
        } else {
            found.next()
        }
    }

    pub(super) fn local_types(&mut self, mut range: Range<usize>, scope: Scope) {
        let scope = Scope {
            depth: scope.depth + 1,
            ..scope
        };
        while let Some(keyword) = self
            .next_local_type(range.clone())
            .filter(|_| scope.depth < super::DEEPEST)
        {
            if self.record_kind(keyword).is_none() {
                range.start = self.statement(keyword, scope).max(keyword + 1);
                continue;
            }
            range.start = self
                .record(keyword, &Head::at(keyword), scope)
                .unwrap_or(keyword + 1);
        }
    }
}
