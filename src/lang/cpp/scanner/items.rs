//! Cuts the head of a declaration into items: types, pointers, names and calls. Which of them is
//! the declared name is for `declarator` to say.

use super::declarations::{Head, Stop};
use super::names::Name;
use super::rows::Preceded;
use super::{Scanner, Scope};
use crate::lang::Traits;
use crate::lang::cpp::keywords::{Keyword, is_access, is_cpp_builtin, is_shouted};
use crate::lang::cpp::tokens::{NUMBER, SCOPE, STRING, WORD};

/// A head with more items than this is a run of macros, not a declaration.
const MOST_ITEMS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub enum Item {
    /// A type that is known to be one: `int`, `struct a`, `decltype(b)`.
    Type,
    /// `*`, `&`, `^` or `Class::*`, at this token.
    Pointer(usize),
    Name(Name),
    /// A name with parentheses after it.
    Call(Name),
    /// A declarator in parentheses, as in `(*name)(int)`.
    Nested {
        open: usize,
        name: Name,
        /// Set where the name is a function's all the same, as in `(*name(int))(char)`.
        parameters: Option<usize>,
    },
}

impl Item {
    /// Whether it is surely a part of a type.
    pub fn is_of_type(&self) -> bool {
        matches!(self, Item::Type | Item::Pointer(_))
    }
}

/// The index after what has been read, or why the items end.
pub type Step = Result<usize, Stop>;

impl Scanner<'_> {
    /// Collects the items of one declarator, and those of the type if it is the first.
    pub(super) fn read_items(&mut self, mut at: usize, head: &mut Head, scope: Scope) -> Stop {
        let tokens = self.tokens;
        loop {
            if self.items_of(head).len() > MOST_ITEMS {
                self.note_calls_as_rows(head);
                return Stop::Done(at);
            }

            at = match tokens.tag(at) {
                WORD | SCOPE | b'~' => match self.read_word(at, head, scope) {
                    Ok(next) => next,
                    Err(stop) => return stop,
                },
                b'*' | b'&' | b'^' => self.push(Item::Pointer(at), at + 1),
                b'(' => {
                    let nested = self.nested_declarator(at);
                    self.items
                        .extend(nested.map(|item| self.with_bare_name(item, scope)));
                    tokens.skip(at)
                }
                b'[' if self.is_binding(at) => {
                    return Stop::Done(self.structured_binding(at, head, scope));
                }
                b'[' => tokens.skip(at),
                b')' if head.wrapper_end == Some(at) => at + 1,
                STRING if tokens.follows(at, "extern") => at + 1,
                b'.' if tokens.tag(at + 1) == b'.' || tokens.before(at) == b'.' => at + 1,
                _ => return Stop::At(at),
            };
        }
    }

    /// The items of the declarator that is being read.
    pub(super) fn items_of(&self, head: &Head) -> &[Item] {
        &self.items[head.first_item..]
    }

    /// Adds an item, and passes on the index after it.
    pub(super) fn push(&mut self, item: Item, next: usize) -> usize {
        self.items.push(item);
        next
    }

    fn read_word(&mut self, at: usize, head: &mut Head, scope: Scope) -> Step {
        let tokens = self.tokens;
        if self.restarts_after_macros(at, head, scope) {
            self.note_calls_as_rows(head);
            return Err(Stop::Done(at));
        }
        if let Some(keyword) = tokens.keyword(at) {
            return self.read_keyword(keyword, at, head, scope);
        }
        if self.is_class_keyword(at) {
            return self.tagged_type(at, head, scope);
        }

        let after = self
            .read_cpp_keyword(at, head)
            .or_else(|| self.after_known_attribute(at));
        match after {
            Some(after) => Ok(after),
            None => self.read_name(at, head, scope),
        }
    }

    /// In `BEGIN_GROUP(a) namespace b {`, the items so far were macros that need no semicolon.
    fn restarts_after_macros(&self, at: usize, head: &Head, scope: Scope) -> bool {
        let tokens = self.tokens;
        let next = tokens.tag(at + 1);
        let starts_statement = match tokens.word(at) {
            b"template" => next == b'<',
            // `Scope namespace UNUSED;` is C.
            b"namespace" | b"using" => {
                next == b'{' || tokens.is_name(at + 1) && !is_shouted(tokens.word(at + 1))
            }
            // So is `Flag private : 1;`.
            word if is_access(word) => {
                scope.is_class()
                    && self.after_access_label(at).is_some()
                    && tokens.tag(at + 2) != NUMBER
            }
            _ => false,
        };
        starts_statement
            && at > head.first
            && !self.items_of(head).last().is_some_and(Item::is_of_type)
    }

    fn read_keyword(&mut self, keyword: Keyword, at: usize, head: &mut Head, scope: Scope) -> Step {
        let tokens = self.tokens;
        match keyword {
            Keyword::Builtin => Ok(self.push(Item::Type, at + 1)),
            Keyword::TypeOf => Ok(self.push(Item::Type, self.after_type_of(at))),
            Keyword::Annotation => Ok(tokens.after_call(at)),
            Keyword::Qualifier => Ok(at + 1),
            Keyword::Tag => self.tagged_type(at, head, scope),
            Keyword::Statement | Keyword::Expression => Err(Stop::Done(at.max(head.first + 1))),
            Keyword::Specifier => {
                match tokens.word(at) {
                    b"typedef" => head.is_typedef = true,
                    // `extern "C" int a;` says how `a` is linked, and not where it is defined.
                    b"extern" => head.is_extern |= tokens.tag(at + 1) != STRING,
                    b"static" => head.traits |= Traits::STATIC,
                    _ => {}
                }
                Ok(at + 1)
            }
        }
    }

    /// The index after `decltype(x)` or `decltype(x)::a::b`.
    fn after_type_of(&self, keyword: usize) -> usize {
        let tokens = self.tokens;
        let after = tokens.after_call(keyword);
        if tokens.tag(after) == SCOPE && tokens.touches_next(after - 1) {
            self.name_at(after).end
        } else {
            after
        }
    }

    /// In C's `int class;` and `int class __packed;` it is a name.
    fn is_class_keyword(&self, at: usize) -> bool {
        let tokens = self.tokens;
        if !tokens.is(at, "class") {
            return false;
        }
        match tokens.tag(at + 1) {
            WORD => !self.is_known_attribute(at + 1),
            b'{' => true,
            _ => tokens.is_pair(at + 1, b"[["),
        }
    }

    /// Reads a word that only C++ reserves, unless what is around it shows it to be a name.
    fn read_cpp_keyword(&mut self, at: usize, head: &mut Head) -> Option<usize> {
        let tokens = self.tokens;
        let word = tokens.word(at);
        let next = tokens.tag(at + 1);
        let has_items = !self.items_of(head).is_empty();
        let precedes_name = matches!(next, WORD | SCOPE | b'~');

        let traits = match word {
            b"virtual" if precedes_name => Traits::VIRTUAL,
            b"friend" if precedes_name => Traits::FRIEND,
            b"mutable" | b"typename" if precedes_name => Traits::empty(),
            b"explicit" if precedes_name || next == b'(' => Traits::empty(),
            b"throw" if has_items && next == b'(' && tokens.before(at) != b'*' => {
                return Some(tokens.after_call(at));
            }
            b"requires" if has_items && matches!(next, WORD | b'(') => {
                return Some(self.after_requires(at));
            }
            // `typedef int bool;` declares it.
            _ if is_cpp_builtin(word) && !matches!(next, b';' | b',') => {
                return Some(self.push(Item::Type, at + 1));
            }
            _ => return None,
        };
        head.traits |= traits;
        self.outline.has_cpp_syntax = true;
        Some(tokens.after_call(at))
    }

    fn after_known_attribute(&self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let next = tokens.tag(at + 1);

        // One in lower case, such as `noinline`, may be a name where no word follows it.
        let is_lower_case = !matches!(tokens.word(at), [b'_' | b'A'..=b'Z', ..]);
        if is_lower_case && next != WORD || !self.is_known_attribute(at) {
            return None;
        }

        // The parentheses in `void WINAPI (*call)(int)` are not its own.
        if next == b'(' && self.nested_declarator(at + 1).is_some() {
            return Some(at + 1);
        }
        Some(tokens.after_call(at))
    }

    fn read_name(&mut self, at: usize, head: &mut Head, scope: Scope) -> Step {
        let tokens = self.tokens;
        let name = self.name_at(at);
        let after = name.end;
        self.outline.has_cpp_syntax |= !name.is_one_word();

        if tokens.is_member_pointer_sign(after) {
            self.outline.has_cpp_syntax = true;
            return Ok(self.push(Item::Pointer(at), after + 2));
        }
        if self.is_wrapped_keyword(after + 1) {
            return self.tagged_type(after + 1, head, scope);
        }
        if self.stands_for_member(name, head, scope) {
            let item = Item::Nested {
                open: at,
                name: Name::word(at + 2),
                parameters: None,
            };
            return Ok(self.push(item, at + 4));
        }
        if !self.items_of(head).is_empty()
            && let Some(next) = self.read_wrapped_declarator(name, scope)
        {
            return Ok(next);
        }

        let is_call = tokens.tag(after) == b'('
            && (name.is_special || self.nested_declarator(after).is_none());
        if is_call {
            self.read_call(name, head, scope)
        } else {
            Ok(self.push(Item::Name(name), after))
        }
    }

    /// Reads a name with parentheses after it, which is a function's or a macro's.
    fn read_call(&mut self, name: Name, head: &mut Head, scope: Scope) -> Step {
        let tokens = self.tokens;
        let open = name.end;
        let after = tokens.skip(open);

        if let Some(body) = self.old_style_body(open) {
            self.items.push(Item::Call(name));
            head.traits |= Traits::OLD_STYLE;
            return Err(Stop::At(body));
        }
        if !name.is_one_word() {
            return Ok(self.push(Item::Call(name), after));
        }

        let is_first = self.items_of(head).is_empty() && head.specifiers.is_none();
        if is_first && head.wrapper_end.is_none() && self.wraps_function(name.start) {
            head.first = open + 1;
            head.wrapper_end = Some(after - 1);
            return Ok(open + 1);
        }

        let may_be_macro = is_first || is_shouted(tokens.word(name.start));
        if may_be_macro && !self.names_constructor(name, scope) {
            let lacks_type =
                is_first || !scope.is_class() && self.follows_only_macros(name.start, head);
            let preceded = if lacks_type {
                Preceded::ByNoType
            } else {
                Preceded::ByType
            };
            if let Some(next) = self.macro_call(name.start, preceded, head, scope) {
                return Err(Stop::Done(next));
            }
        }
        Ok(self.push(Item::Call(name), after))
    }
}
