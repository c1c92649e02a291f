//! Recognises a macro that wraps a part of a declaration: its name, its parameters or its whole head.

use super::declarations::Head;
use super::items::Item;
use super::names::Name;
use super::parentheses::Contents;
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::{Keyword, is_shouted};
use crate::lang::cpp::tokens::{SCOPE, WORD};

impl Scanner<'_> {
    /// Reads a declarator of which a macro writes a part.
    pub(super) fn read_wrapped_declarator(&mut self, name: Name, scope: Scope) -> Option<usize> {
        let tokens = self.tokens;
        let after = name.end;

        if self.wraps_parameters(after) {
            let item = Item::Nested {
                open: name.start,
                name,
                parameters: Some(after + 2),
            };
            return Some(self.push(item, tokens.after_call(after)));
        }
        if scope.is_class() && self.wraps_pointer(name.start) {
            let item = Item::Nested {
                open: after,
                name: Name::word(after + 1),
                parameters: None,
            };
            return Some(self.push(item, tokens.skip(after)));
        }
        None
    }

    /// The `PARAMS` of `int f PARAMS((int a))`, from before prototypes could be relied on.
    fn wraps_parameters(&self, at: usize) -> bool {
        let tokens = self.tokens;
        tokens.tag(at) == WORD
            && tokens.is_pair(at + 1, b"((")
            && is_shouted(tokens.word(at))
            && self.contents(at + 2) == Contents::Parameters
    }

    /// Whether a macro stands for the `(*name)` of a member, as in `int CALLBACK(read)(void);`.
    fn wraps_pointer(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let parameters = at + 4;
        self.wraps_word(at)
            && tokens.tag(parameters) == b'('
            && tokens.tag(tokens.skip(parameters)) == b';'
    }

    /// `MACRO(word)`
    fn wraps_word(&self, at: usize) -> bool {
        let tokens = self.tokens;
        tokens.tag(at + 1) == b'('
            && tokens.tag(at + 3) == b')'
            && tokens.touches_next(at)
            && tokens.is_name(at + 2)
            && is_shouted(tokens.word(at))
    }

    /// Whether `MACRO(word)` stands where C++ would have a method, and C can have none.
    fn wraps_member(&self, name: Name, scope: Scope) -> bool {
        scope.is_class() && !self.outline.has_cpp_syntax && self.wraps_word(name.start)
    }

    /// Whether a macro stands for a member's name, as in `int HIDDEN(count);`.
    pub(super) fn stands_for_member(&self, name: Name, head: &Head, scope: Scope) -> bool {
        let tokens = self.tokens;
        let at = name.start;
        if !self.wraps_member(name, scope)
            || !matches!(tokens.tag(at + 4), b';' | b',' | b'[' | b':')
        {
            return false;
        }

        // `void FLUSH(Mode);` can only be a method, and `union { … } ALIGNED(LINE_SIZE);` has no name.
        let is_attribute = tokens.before(at) == b'}' && is_shouted(tokens.word(at + 2));
        if tokens.follows(at, "void") || is_attribute {
            return false;
        }

        // In `int count GUARDED_BY(lock);`, the member has its name already.
        match self.items_of(head) {
            [] => head.specifiers.is_some(),
            [only @ Item::Name(_)] => head.specifiers.is_none() && !self.is_macro_item(only),
            [.., last] => last.is_of_type(),
        }
    }

    /// Makes a member `read` of `int (*HIDDEN(read))(void)`, which has the shape of a function.
    pub(super) fn with_bare_name(&self, item: Item, scope: Scope) -> Item {
        match item {
            Item::Nested { open, name, .. } if self.wraps_member(name, scope) => Item::Nested {
                open,
                name: Name::word(name.start + 2),
                parameters: None,
            },
            other => other,
        }
    }

    /// Whether a macro's one argument is a function's head, as in `UNUSED(static int f(void)) {`.
    pub(super) fn wraps_function(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let inside = tokens.inside(at + 1);
        let after = tokens.skip(at + 1);
        let may_wrap = matches!(tokens.tag(after), b'{' | b';')
            && tokens.before(after - 1) == b')'
            && is_shouted(tokens.word(at));
        if !may_wrap {
            return false;
        }

        let ends_type = |&index: &usize| !matches!(tokens.tag(index), WORD | SCOPE | b'*' | b'&');
        let Some(open) = tokens.outer(inside.clone()).find(ends_type) else {
            return false;
        };
        let name = open - 1;
        let ends_with_parentheses = tokens.tag(open) == b'(' && tokens.skip(open) == inside.end;
        let starts_with_type = name > inside.start
            && tokens.tag(inside.start) == WORD
            && tokens.keyword(inside.start) != Some(Keyword::Expression);
        let has_plain_name = tokens.is_name(name) && tokens.before(name) != SCOPE;

        ends_with_parentheses
            && starts_with_type
            && has_plain_name
            && self.contents(open) == Contents::Parameters
    }
}
