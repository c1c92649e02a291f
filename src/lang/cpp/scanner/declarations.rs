//! Reads one declaration of variables, members, typedefs or functions, a declarator at a time.

use std::ops::Range;

use super::declarator::Declarator;
use super::items::Item;
use super::parentheses::Contents;
use super::{Scanner, Scope};
use crate::lang::cpp::tokens::{ARROW, NOTHING, WORD};
use crate::lang::{Declaration, Kind, Span, Traits};

/// In `int a, b, c;`, so many names have extents that start at the `int`.
const MOST_NESTED_DECLARATORS: usize = 16;

/// What the declarators of one declaration share.
#[derive(Clone, Copy)]
pub struct Head {
    pub start: usize,
    /// The first token after the template head.
    pub first: usize,
    /// Where its items start among the scanner's.
    pub first_item: usize,
    pub template: Span,
    pub traits: Traits,
    pub is_typedef: bool,
    pub is_extern: bool,
    /// The type's words, once the first declarator has shown where they end.
    pub specifiers: Option<Span>,
    /// In `UNUSED(int f(void))`, the last parenthesis.
    pub wrapper_end: Option<usize>,
}

impl Head {
    /// A head of which nothing has been read yet.
    pub fn at(start: usize) -> Head {
        Head {
            start,
            first: start,
            first_item: 0,
            template: Span::EMPTY,
            traits: Traits::empty(),
            is_typedef: false,
            is_extern: false,
            specifiers: None,
            wrapper_end: None,
        }
    }

    pub fn is_template(&self) -> bool {
        self.first > self.start
    }

    pub fn is_static(&self) -> bool {
        self.traits.contains(Traits::STATIC)
    }
}

pub enum Stop {
    /// At the token that ends a declarator.
    At(usize),
    /// The declaration is dealt with, and the next starts here.
    Done(usize),
}

impl Scanner<'_> {
    pub(super) fn declaration(&mut self, mut head: Head, scope: Scope) -> usize {
        let tokens = self.tokens;
        head.first_item = self.items.len();

        let mut at = head.first;
        let mut count = 0;
        loop {
            let stop = match self.read_items(at, &mut head, scope) {
                Stop::At(end) => self.declare(at..end, &mut head, scope),
                done => done,
            };
            self.items.truncate(head.first_item);

            let end = match stop {
                Stop::At(end) => end,
                Stop::Done(next) => return next,
            };
            if tokens.tag(end) != b',' || head.specifiers.is_none() {
                return tokens.skip(end);
            }
            at = end + 1;

            // The extents of one statement hold one another, and too many would slow every search.
            count += 1;
            if count >= MOST_NESTED_DECLARATORS {
                head.start = at;
            }
        }
    }

    /// Adds the declarator whose items have been read, and reads on to the comma or the end.
    fn declare(&mut self, range: Range<usize>, head: &mut Head, scope: Scope) -> Stop {
        let tokens = self.tokens;
        let stop = range.end;
        if tokens.tag(stop) == b'=' && !scope.is_class() {
            self.drop_attribute_before_value(head);
        }
        let Some(declarator) = self.choose_declarator(head) else {
            return self.undeclared(range, head, scope);
        };
        if head.specifiers.is_none() {
            head.specifiers = Some(tokens.span(head.first..declarator.start));
        }

        let is_function = self.is_function(&declarator, stop, head, scope);
        let is_unclosed_value = !is_function && self.is_unclosed_brace(stop);
        if !self.can_end_declarator(stop) || is_unclosed_value {
            self.note_calls_as_rows(head);
            return Stop::Done(stop);
        }

        let may_be_row = !scope.is_class() && !head.is_typedef;
        let is_named = matches!(tokens.tag(declarator.name.last), WORD | b'~');
        let is_typed = declarator.has_type || is_function;
        if !is_named || !is_typed || may_be_row && self.is_initialised_call(&declarator, stop) {
            self.note_calls_as_rows(head);
            return Stop::Done(self.initialiser_end(stop));
        }
        if may_be_row && tokens.tag(stop) != b'{' {
            self.note_possible_row(&declarator, head);
        }

        let found = self.declaration_of(&declarator, stop, head, scope);
        if !is_function {
            return Stop::At(self.variable(found, &declarator, stop, head, scope));
        }
        let end = self.function(found, &declarator, stop, scope);
        if tokens.tag(end) == b',' {
            Stop::At(end)
        } else {
            Stop::Done(end)
        }
    }

    /// In `int count HIDDEN() = 0;`, the value shows that the call is no function.
    fn drop_attribute_before_value(&mut self, head: &Head) {
        let [.., before, Item::Name(variable), Item::Call(call)] = *self.items_of(head) else {
            return;
        };
        let has_type = !self.is_macro_item(&before);
        if has_type && self.is_macro_name(call) && !self.is_macro_name(variable) {
            self.items.pop();
        }
    }

    /// `Lock lock("name", 1);` is a variable, which a class cannot write that way.
    fn is_function(&self, declarator: &Declarator, stop: usize, head: &Head, scope: Scope) -> bool {
        let Some(open) = declarator.parameters.filter(|_| !head.is_typedef) else {
            return false;
        };
        let has_body = matches!(self.tokens.tag(stop), b'{' | b':');
        has_body || scope.is_class() || self.contents(open) != Contents::Values
    }

    fn can_end_declarator(&self, at: usize) -> bool {
        matches!(
            self.tokens.tag(at),
            b';' | b',' | b'=' | b'{' | b':' | ARROW | NOTHING
        )
    }

    fn is_unclosed_brace(&self, at: usize) -> bool {
        self.tokens.tag(at) == b'{' && self.tokens.partner(at).is_none()
    }

    /// What a variable and a function have in common.
    fn declaration_of(
        &mut self,
        declarator: &Declarator,
        stop: usize,
        head: &Head,
        scope: Scope,
    ) -> Declaration {
        let mut found = self.declared_name(declarator.name, scope);
        found.traits |= head.traits;
        if head.is_static() && !scope.is_class() {
            found.traits |= Traits::FILE_LOCAL;
        }

        found.template = head.template;
        found.specifiers = head.specifiers.unwrap_or_default();
        found.declarator = self.tokens.span(declarator.start..stop);
        found.extent = self.tokens.span(head.start..stop + 1);
        found
    }

    /// Adds a variable, a member or a typedef, and returns the index of its comma or semicolon.
    fn variable(
        &mut self,
        mut found: Declaration,
        declarator: &Declarator,
        stop: usize,
        head: &Head,
        scope: Scope,
    ) -> usize {
        let tokens = self.tokens;
        let end = self.initialiser_end(stop);
        found.extent.end = tokens.at(end.min(tokens.len() - 1)).end;

        found.value = match (tokens.tag(stop), declarator.parameters) {
            (b'=', _) => tokens.span(stop + 1..end),
            (b'{', _) => tokens.span(stop..end),
            (_, Some(open)) if !head.is_typedef => tokens.span(open..tokens.skip(open)),
            _ => Span::EMPTY,
        };
        found.kind = if head.is_typedef {
            Kind::Typedef
        } else if scope.is_class() {
            Kind::Member
        } else {
            Kind::Variable
        };

        let is_static_member = found.kind == Kind::Member && head.is_static();
        if (head.is_extern || is_static_member) && found.value.is_empty() {
            found.traits |= Traits::DECLARATION;
        }
        self.outline.push(found);
        end
    }

    pub(super) fn is_binding(&self, open: usize) -> bool {
        let tokens = self.tokens;
        tokens.opens_binding(open) && matches!(tokens.tag(tokens.skip(open)), b'=' | b'{' | b'(')
    }

    /// Adds the variables of `auto [low, high] = range();`, and returns the index of its end.
    pub(super) fn structured_binding(&mut self, open: usize, head: &Head, scope: Scope) -> usize {
        let tokens = self.tokens;
        let after = tokens.skip(open);
        let end = self.initialiser_end(after);
        let value_start = after + usize::from(tokens.tag(after) == b'=');
        self.outline.has_cpp_syntax = true;

        for name in tokens.bound_names(open) {
            let mut found = self.named(name, Kind::Variable, scope);
            if head.is_static() {
                found.traits |= Traits::STATIC | Traits::FILE_LOCAL;
            }
            found.extent = tokens.span(head.start..end + 1);
            found.declarator = tokens.span(open..after);
            found.value = tokens.span(value_start..end);
            self.outline.push(found);
        }
        end
    }

    /// The comma or semicolon after an initialiser, or its last token if that is missing.
    fn initialiser_end(&self, mut at: usize) -> usize {
        let tokens = self.tokens;
        while at < tokens.len() && !matches!(tokens.tag(at), b',' | b';') {
            if self.follows_unfinished_table(at) {
                return at - 1;
            }

            let mut next = tokens.skip(at);
            if tokens.tag(at) == b'<' && tokens.before(at) == WORD {
                next = tokens.after_expression_angles(at).unwrap_or(next);
            }
            at = next;
        }
        at
    }

    /// A word on the line after the brace of `int a[] = { 1 }` starts the next declaration.
    fn follows_unfinished_table(&self, at: usize) -> bool {
        let tokens = self.tokens;
        tokens.before(at) == b'}'
            && tokens.tag(at) == WORD
            && tokens.lines_before(at) > 0
            && !self.is_known_attribute(at)
    }

    /// Deals with items that have no declarator: a class and nothing more, macros, or a line of an
    /// enum that another file opens.
    fn undeclared(&mut self, range: Range<usize>, head: &Head, scope: Scope) -> Stop {
        let stop = range.end;
        self.note_calls_as_rows(head);

        match self.tokens.tag(stop) {
            b'=' | b':' => {
                let end = self.initialiser_end(stop);
                if self.is_loose_enumerator(stop..end, head, scope) {
                    let found = self.named(head.start, Kind::Enumerator, scope);
                    self.outline.push(found);
                }
                Stop::At(end)
            }
            b',' => Stop::At(stop),
            _ => Stop::Done(stop.max(range.start)),
        }
    }

    /// `FIRST = 0,` at the top of a file that is included between an enum's braces.
    fn is_loose_enumerator(&self, initialiser: Range<usize>, head: &Head, scope: Scope) -> bool {
        let tokens = self.tokens;
        let [Item::Name(name)] = self.items_of(head) else {
            return false;
        };
        // `.run = f,` is in a list that a macro has opened.
        let is_whole_head = name.start == head.start
            && name.end == initialiser.start
            && tokens.before(name.start) != b'.';

        is_whole_head
            && !name.is_qualified()
            && scope.parent.is_none()
            && tokens.tag(initialiser.start) == b'='
            && tokens.tag(initialiser.end) == b','
    }
}
