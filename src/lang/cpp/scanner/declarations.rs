//! Reads one declaration of variables, members, typedefs or functions.

use super::declarator::{Declarator, Item, Name, Parentheses};
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::{Keyword, is_cpp_builtin, is_shouted};
use crate::lang::cpp::tokens::{ARROW, SCOPE, STRING, WORD};
use crate::lang::words::condensed;
use crate::lang::{Declaration, Kind, Span, Traits};

/// A head with more items than this is a run of macros, not a declaration.
const MOST_ITEMS: usize = 48;

/// What the declarators of one declaration share.
#[derive(Clone, Copy)]
pub struct Head {
    pub start: usize,
    pub template: Span,
    pub traits: Traits,
    pub is_typedef: bool,
    pub is_extern: bool,
    /// The type's words, once the first declarator has shown where they end.
    pub specifiers: Option<Span>,
    /// The first token after the template head.
    pub first: usize,
    /// In `UNUSED(int f(void))`, the last parenthesis.
    pub wrapper_end: Option<usize>,
}

impl Head {
    /// A head of which nothing has been read yet.
    pub fn at(start: usize) -> Head {
        Head {
            start,
            first: start,
            template: Span::EMPTY,
            traits: Traits::empty(),
            is_typedef: false,
            is_extern: false,
            specifiers: None,
            wrapper_end: None,
        }
    }
}

enum Stop {
    /// At the token that ends a declarator.
    At(usize),
    /// The declaration is dealt with, and the next starts here.
    Done(usize),
}

impl Scanner<'_> {
    pub(super) fn declaration(
        &mut self,
        start: usize,
        first: usize,
        template: Span,
        scope: Scope,
    ) -> usize {
        let tokens = self.tokens;
        if start == first && self.is_lone_macro(start) {
            return start + 1;
        }
        let mut head = Head {
            first,
            template,
            ..Head::at(start)
        };
        // `template <>`
        if first > start && tokens.tag(start + 2) == b'>' {
            head.traits |= Traits::SPECIALISATION;
        }
        let (base, mut at) = (self.items.len(), first);
        loop {
            let stop = self.read_items(at, base, &mut head, scope);
            let next = match stop {
                Stop::At(stop) => self.declare(at..stop, base, &mut head, scope),
                done => done,
            };
            self.items.truncate(base);
            match next {
                Stop::At(comma) if tokens.tag(comma) == b',' && head.specifiers.is_some() => {
                    at = comma + 1
                }
                Stop::At(end) => return tokens.skip(end),
                Stop::Done(next) => return next,
            }
        }
    }

    /// Collects the items of one declarator, and of the type if it is the first.
    fn read_items(&mut self, mut at: usize, base: usize, head: &mut Head, scope: Scope) -> Stop {
        let tokens = self.tokens;
        loop {
            let count = self.items.len() - base;
            if count > MOST_ITEMS {
                self.note_rows(base);
                return Stop::Done(at);
            }
            at = match tokens.tag(at) {
                WORD | SCOPE | b'~' => match self.read_word(at, base, head, scope) {
                    Ok(next) => next,
                    Err(stop) => return stop,
                },
                b'*' | b'&' | b'^' => self.push(Item::Pointer(at), at + 1),
                b'(' => match self.nested_declarator(at) {
                    Some(item) => self.push(item, tokens.skip(at)),
                    None => tokens.skip(at),
                },
                b'[' if self.is_binding(at) => {
                    return Stop::Done(self.structured_binding(at, head, scope));
                }
                b'[' => tokens.skip(at),
                b')' if head.wrapper_end == Some(at) => at + 1,
                STRING if tokens.is(at.wrapping_sub(1), "extern") => at + 1,
                b'.' if tokens.tag(at + 1) == b'.' || tokens.before(at) == b'.' => at + 1,
                _ => return Stop::At(at),
            };
        }
    }

    fn is_binding(&self, open: usize) -> bool {
        let tokens = self.tokens;
        tokens.opens_binding(open) && matches!(tokens.tag(tokens.skip(open)), b'=' | b'{' | b'(')
    }

    /// Adds the variables of `auto [low, high] = range();`, and returns the index of its end.
    fn structured_binding(&mut self, open: usize, head: &Head, scope: Scope) -> usize {
        let tokens = self.tokens;
        let after = tokens.skip(open);
        let end = self.initialiser_end(after);
        let value_start = after + usize::from(tokens.tag(after) == b'=');
        self.outline.has_cpp_syntax = true;

        for name in tokens.bound_names(open) {
            let mut found = self.named(name, Kind::Variable, scope);
            if head.traits.contains(Traits::STATIC) {
                found.traits |= Traits::STATIC | Traits::FILE_LOCAL;
            }
            found.extent = tokens.span(head.start..end + 1);
            found.declarator = tokens.span(open..after);
            found.value = tokens.span(value_start..end);
            self.outline.push(found);
        }
        end
    }

    fn push(&mut self, item: Item, next: usize) -> usize {
        self.items.push(item);
        next
    }

    /// Reads the item that starts with a word. Returns the index after it, or why the items end.
    fn read_word(
        &mut self,
        at: usize,
        base: usize,
        head: &mut Head,
        scope: Scope,
    ) -> Result<usize, Stop> {
        let tokens = self.tokens;
        let (word, next) = (tokens.word(at), tokens.tag(at + 1));
        let with_parentheses = if next == b'(' {
            tokens.skip(at + 1)
        } else {
            at + 1
        };
        let has_items = self.items.len() > base;
        // After macros with no semicolon, a word like this one starts the real declaration.
        let restarts = match word {
            b"template" => next == b'<',
            b"namespace" | b"using" => {
                next == WORD && tokens.is_name(at + 1) && !is_shouted(tokens.word(at + 1))
                    || next == b'{'
            }
            b"public" | b"protected" | b"private" => {
                scope.class.is_some()
                    && self.access_label(at).is_some()
                    && tokens.tag(at + 2) != b'0'
            }
            _ => false,
        };
        if restarts
            && at > head.first
            && !matches!(
                self.items[base..].last(),
                Some(Item::Type | Item::Pointer(_))
            )
        {
            self.note_rows(base);
            return Err(Stop::Done(at));
        }
        match tokens.keyword(at) {
            Some(Keyword::Builtin) => return Ok(self.push(Item::Type, at + 1)),
            Some(Keyword::TypeOf) => {
                return Ok(self.push(Item::Type, self.after_members(with_parentheses)));
            }
            Some(Keyword::Annotation) => return Ok(with_parentheses),
            Some(Keyword::Qualifier) => return Ok(at + 1),
            Some(Keyword::Tag) => return self.tagged(at, head, scope),
            Some(Keyword::Statement | Keyword::Expression) => {
                return Err(Stop::Done(at.max(head.first + 1)));
            }
            Some(Keyword::Specifier) => {
                head.is_typedef |= word == b"typedef";
                head.is_extern |= word == b"extern" && next != STRING;
                head.traits.set(
                    Traits::STATIC,
                    word == b"static" || head.traits.contains(Traits::STATIC),
                );
                return Ok(at + 1);
            }
            None => {}
        }
        let precedes_name = matches!(next, WORD | SCOPE | b'~');
        match word {
            b"class"
                if next == WORD && !self.conventions.is_attribute(tokens.word(at + 1))
                    || next == b'{'
                    || tokens.is_pair(at + 1, b"[[") =>
            {
                return self.tagged(at, head, scope);
            }
            b"virtual" | b"friend" | b"explicit" | b"mutable" | b"typename"
                if precedes_name || word == b"explicit" && next == b'(' =>
            {
                head.traits |= if word == b"virtual" {
                    Traits::VIRTUAL
                } else {
                    Traits::empty()
                };
                head.traits |= if word == b"friend" {
                    Traits::FRIEND
                } else {
                    Traits::empty()
                };
                self.outline.has_cpp_syntax = true;
                return Ok(with_parentheses);
            }
            b"throw" if tokens.before(at) != b'*' && next == b'(' && has_items => {
                return Ok(with_parentheses);
            }
            b"requires" if has_items && matches!(next, WORD | b'(') => {
                return Ok(self.after_requires(at));
            }
            _ if is_cpp_builtin(word) && !matches!(next, b';' | b',') => {
                return Ok(self.push(Item::Type, at + 1));
            }
            _ if (word[0] == b'_' || word[0].is_ascii_uppercase() || next == WORD)
                && self.conventions.is_attribute(word) =>
            {
                let is_declarator = next == b'(' && self.nested_declarator(at + 1).is_some();
                return Ok(if is_declarator {
                    at + 1
                } else {
                    with_parentheses
                });
            }
            _ => {}
        }
        self.read_name(at, base, head, scope)
    }

    /// Skips the `::a::b` after `decltype(x)`.
    fn after_members(&self, at: usize) -> usize {
        if self.tokens.tag(at) == SCOPE && self.tokens.touches_next(at - 1) {
            self.name_at(at).end
        } else {
            at
        }
    }

    fn read_name(
        &mut self,
        at: usize,
        base: usize,
        head: &mut Head,
        scope: Scope,
    ) -> Result<usize, Stop> {
        let tokens = self.tokens;
        let name = self.name_at(at);
        self.outline.has_cpp_syntax |= name.end > at + 1;
        let open = name.end;
        if tokens.is_member_pointer_sign(open) {
            self.outline.has_cpp_syntax = true;
            return Ok(self.push(Item::Pointer(at), open + 2));
        }
        if tokens.tag(open) == WORD
            && tokens.is_pair(open + 1, b"((")
            && tokens.is_name(open)
            && is_shouted(tokens.word(open).trim_ascii())
            && self.parentheses(open + 2) == Parentheses::Parameters
            && self.items.len() > base
        {
            // `int f PARAMS((int a))`, from before prototypes could be relied on.
            return Ok(self.push(
                Item::Nested {
                    open: at,
                    name,
                    call: Some(open + 2),
                },
                tokens.skip(open + 1),
            ));
        }
        if self.is_wrapped_keyword(open + 1) {
            return self.tagged(open + 1, head, scope);
        }
        if scope.class.is_some() && self.items.len() > base && self.wraps_pointer(at) {
            return Ok(self.push(
                Item::Nested {
                    open,
                    name: Name::word(open + 1),
                    call: None,
                },
                tokens.skip(open),
            ));
        }
        if tokens.tag(open) != b'(' || !name.is_special && self.nested_declarator(open).is_some() {
            return Ok(self.push(Item::Name(name), open));
        }
        let after = tokens.skip(open);
        let is_first = self.items.len() == base && head.specifiers.is_none();
        if let Some(body) = self.old_style_body(open) {
            self.items.push(Item::Call(name));
            head.traits |= Traits::OLD_STYLE;
            return Err(Stop::At(body));
        }
        if is_first && name.end == at + 1 && head.wrapper_end.is_none() && self.wraps_function(at) {
            (head.first, head.wrapper_end) = (open + 1, Some(after - 1));
            return Ok(open + 1);
        }
        let may_be_macro = name.end == at + 1
            && (is_first || is_shouted(tokens.word(at)))
            && !self.names_constructor(name, scope);
        let lacks_type =
            is_first || may_be_macro && scope.class.is_none() && self.follows_only_macros(at, base);
        if let Some(next) = may_be_macro
            .then(|| self.macro_call(at, lacks_type, head, scope))
            .flatten()
        {
            return Err(Stop::Done(next));
        }
        Ok(self.push(Item::Call(name), after))
    }

    pub(super) fn names_constructor(&self, name: Name, scope: Scope) -> bool {
        scope
            .class
            .is_some_and(|class| class.of(self.tokens.text) == self.tokens.word(name.last))
    }

    /// Adds the declarator whose items have been read, and reads on to the comma or the end.
    fn declare(
        &mut self,
        range: std::ops::Range<usize>,
        base: usize,
        head: &mut Head,
        scope: Scope,
    ) -> Stop {
        let (tokens, stop) = (self.tokens, range.end);
        let Some(declarator) = self.choose(base..self.items.len(), head.specifiers.is_some())
        else {
            return self.undeclared(range, base, head, scope);
        };
        let specifiers = *head
            .specifiers
            .get_or_insert_with(|| tokens.span(head.first..declarator.start));
        let is_function = declarator.parameters.is_some_and(|open| {
            let has_body = matches!(tokens.tag(stop), b'{' | b':');
            !head.is_typedef
                && (has_body
                    || scope.class.is_some()
                    || self.parentheses(open) != Parentheses::Values)
        });
        let is_named_well = matches!(tokens.tag(declarator.name.last), WORD | b'~');
        let is_closed = is_function || tokens.tag(stop) != b'{' || tokens.partner(stop).is_some();
        let ends_well = is_closed
            && matches!(
                tokens.tag(stop),
                b';' | b',' | b'=' | b'{' | b':' | ARROW | 0
            );
        if !is_named_well || !ends_well || !declarator.has_type && !is_function {
            self.note_rows(base);
            return Stop::Done(if ends_well {
                self.initialiser_end(stop)
            } else {
                stop
            });
        }
        if scope.class.is_none() && !head.is_typedef {
            if self.is_initialised_call(&declarator, stop) {
                self.note_rows(base);
                return Stop::Done(self.initialiser_end(stop));
            }
            self.note_possible_row(base, &declarator, stop);
        }
        let mut found = self.declared_name(declarator.name, scope);
        found.traits |= head.traits;
        found.traits.set(
            Traits::FILE_LOCAL,
            scope.file_local || head.traits.contains(Traits::STATIC) && scope.class.is_none(),
        );
        (found.template, found.specifiers) = (head.template, specifiers);
        found.declarator = tokens.span(declarator.start..stop);
        found.extent = tokens.span(head.start..stop + 1);
        if is_function {
            let end = self.function(found, &declarator, stop, scope);
            return if tokens.tag(end) == b',' {
                Stop::At(end)
            } else {
                Stop::Done(end)
            };
        }
        Stop::At(self.variable(found, &declarator, stop, head, scope))
    }

    fn variable(
        &mut self,
        mut found: Declaration,
        declarator: &Declarator,
        stop: usize,
        head: &Head,
        scope: Scope,
    ) -> usize {
        let (tokens, end) = (self.tokens, self.initialiser_end(stop));
        found.value = match (tokens.tag(stop), declarator.parameters) {
            (b'=', _) => tokens.span(stop + 1..end),
            (b'{', _) => tokens.span(stop..end),
            (_, Some(open)) if !head.is_typedef => tokens.span(open..tokens.skip(open)),
            _ => Span::EMPTY,
        };
        found.kind = match () {
            () if head.is_typedef => Kind::Typedef,
            () if scope.class.is_some() => Kind::Member,
            () => Kind::Variable,
        };
        let is_static_member = found.kind == Kind::Member && found.is(Traits::STATIC);
        found.traits.set(
            Traits::DECLARATION,
            (head.is_extern || is_static_member) && found.value.is_empty(),
        );
        found.extent.end = tokens.at(end.min(tokens.len() - 1)).end;
        self.outline.push(found);
        end
    }

    /// The comma or semicolon after an initialiser. A word at the margin after a brace means that one is missing.
    fn initialiser_end(&self, mut at: usize) -> usize {
        let tokens = self.tokens;
        while at < tokens.len() && !matches!(tokens.tag(at), b',' | b';') {
            if tokens.before(at) == b'}'
                && tokens.tag(at) == WORD
                && tokens.lines_before(at) > 0
                && !self.conventions.is_attribute(tokens.word(at))
            {
                return at - 1;
            }
            let opens_angles = tokens.tag(at) == b'<' && tokens.before(at) == WORD;
            at = opens_angles
                .then(|| tokens.after_expression_angles(at))
                .flatten()
                .unwrap_or_else(|| tokens.skip(at));
        }
        at
    }

    /// Items with no declarator: a class and nothing more, macros, or a row of an enum that another file opens.
    fn undeclared(
        &mut self,
        range: std::ops::Range<usize>,
        base: usize,
        head: &Head,
        scope: Scope,
    ) -> Stop {
        let (tokens, stop) = (self.tokens, range.end);
        self.note_rows(base);
        let end = if matches!(tokens.tag(stop), b'=' | b':') {
            self.initialiser_end(stop)
        } else {
            stop
        };
        if let [Item::Name(name)] = self.items[base..]
            && name.end - name.start == stop - head.start
            && name.last == name.start
            && scope.parent.is_none()
            && tokens.tag(stop) == b'='
            && tokens.tag(end) == b','
        {
            let found = self.named(name.last, Kind::Enumerator, scope);
            self.outline.push(found);
        }
        match tokens.tag(stop) {
            b'{' => Stop::Done(stop),
            b'=' | b':' | b',' => Stop::At(end),
            _ => Stop::Done(stop.max(range.start)),
        }
    }

    /// A declaration of a name, in the container that its qualifier gives.
    pub(super) fn declared_name(&mut self, name: Name, scope: Scope) -> Declaration {
        let tokens = self.tokens;
        let mut found = if name.is_special {
            let spelling = self.outline.spell(self.special_spelling(name).as_bytes());
            let end = tokens.at(name.end - 1).end.max(tokens.at(name.last).end);
            Self::placed(
                Declaration::new(
                    spelling,
                    Kind::Function,
                    Span {
                        start: tokens.at(name.last).start,
                        end,
                    },
                ),
                scope,
            )
        } else {
            self.named(name.last, Kind::Variable, scope)
        };
        found.traits.set(
            Traits::SPECIALISATION,
            !name.is_special && name.end > name.last + 1,
        );
        if name.last > name.start {
            found.traits |= Traits::OUT_OF_LINE;
            let mut qualifier = Vec::new();
            let mut at = name.start + usize::from(tokens.tag(name.start) == SCOPE);
            while at < name.last {
                qualifier.extend(
                    (tokens.tag(at) == WORD && !tokens.is(at, "template")).then(|| tokens.word(at)),
                );
                at = tokens.after_angles(at).unwrap_or(at + 1);
            }
            found.container =
                self.qualified_container(&qualifier, tokens.tag(name.start) == SCOPE, scope);
        }
        found
    }

    /// Inside `namespace a`, both `B::f` and `a::B::f` belong to `a::B`.
    fn qualified_container(
        &mut self,
        qualifier: &[&[u8]],
        is_global: bool,
        scope: Scope,
    ) -> crate::lang::Spelling {
        let around: Vec<&[u8]> = self
            .outline
            .text(scope.container)
            .split("::")
            .map(str::as_bytes)
            .filter(|part| !part.is_empty())
            .collect();
        let repeated = qualifier
            .first()
            .filter(|_| qualifier.len() > 1)
            .and_then(|first| around.iter().rposition(|part| part == first));
        let kept = if is_global {
            0
        } else {
            repeated.unwrap_or(around.len())
        };
        let joined = bstr::join("::", around[..kept].iter().chain(qualifier));
        self.outline.spell(&joined)
    }

    /// `~A`, `operator==`, `operator const char *`.
    fn special_spelling(&self, name: Name) -> String {
        let tokens = self.tokens;
        let rest = condensed(tokens.span(name.last + 1..name.end).of(tokens.text));
        match (tokens.tag(name.last), tokens.tag(name.last + 1)) {
            (b'~', _) => format!("~{rest}"),
            (_, WORD | SCOPE) => format!("operator {rest}"),
            _ => format!("operator{}", rest.replace(' ', "")),
        }
    }

    /// Reads `struct a`, or `struct a { … }`, as a type.
    fn tagged(&mut self, keyword: usize, head: &Head, scope: Scope) -> Result<usize, Stop> {
        let tokens = self.tokens;
        let Some(after) = self.record(keyword, head, scope) else {
            let start = self.after_annotations(
                keyword
                    + 1
                    + usize::from(
                        tokens.is(keyword + 1, "class") && tokens.tag(keyword + 2) == WORD,
                    ),
            );
            if !matches!(tokens.tag(start), WORD | SCOPE) {
                return Ok(start);
            }
            let name = self
                .name_after_attributes(keyword, start, head, scope)
                .unwrap_or_else(|| self.name_at(start));
            let is_opaque_enum = tokens.tag(name.end) == b':' && tokens.is(keyword, "enum");
            if (tokens.tag(name.end) == b';' || is_opaque_enum)
                && !head.is_typedef
                && !head.traits.contains(Traits::FRIEND)
            {
                self.forward_declaration(keyword, name, head, scope);
                return Err(Stop::Done(self.statement_end(name.end)));
            }
            return Ok(self.push(Item::Type, name.end));
        };
        let lacks_semicolon = tokens.lines_before(after) > 0
            && (matches!(
                tokens.keyword(after),
                Some(Keyword::Builtin | Keyword::Specifier | Keyword::Tag)
            ) || tokens.is(after, "class"));
        if lacks_semicolon || tokens.before(after) != b'}' {
            Err(Stop::Done(after))
        } else {
            Ok(self.push(Item::Type, after))
        }
    }
}
