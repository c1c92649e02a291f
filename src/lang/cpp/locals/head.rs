//! Reads the words that may start a declaration, up to its brackets or its value, and picks the one
//! that would be its name. Whether they do start one is for `shape` to say.

use std::ops::Range;

use super::Reader;
use super::shape::Place;
use crate::lang::cpp::keywords::{
    Keyword, is_capitalised, is_cpp_only, is_shouted, looks_like_macro,
};
use crate::lang::cpp::tokens::{SCOPE, WORD};

/// The most tokens in one declarator with its type, counting a bracket's contents as one.
pub const LONGEST_HEAD: usize = 32;

/// The words and signs before a declarator's brackets or value.
#[derive(Default)]
pub struct Head {
    /// The names since the last sign of a type, with their qualifiers and template arguments. One
    /// of them may be declared.
    pub names: Vec<Range<usize>>,
    /// The type has been passed, so none of `names` is the type.
    pub is_past_type: bool,
    /// It has a word that no expression starts with, such as `int` or `const`.
    pub has_keyword: bool,
    /// The last macro that has arguments.
    pub macro_call: Option<usize>,
    /// The first `*`, `&` or `...`, where the declarator starts.
    pub first_pointer: Option<usize>,
    pub is_typedef: bool,
    pub is_extern: bool,
    pub end: usize,
}

impl Head {
    fn pass_type(&mut self) {
        self.is_past_type = true;
        self.names.clear();
    }

    pub fn may_have_type(&self) -> bool {
        self.is_past_type || self.macro_call.is_some() || !self.names.is_empty()
    }
}

impl Reader<'_> {
    /// `delete p;` and `throw e;` look like declarations.
    pub(super) fn starts_expression(&self, index: usize) -> bool {
        let word = self.tokens.word(index);
        let is_used_otherwise = matches!(
            word,
            b"class" | b"typename" | b"mutable" | b"try" | b"catch"
        );
        self.is_cpp && is_cpp_only(word) && !is_used_otherwise
    }

    pub(super) fn head(&self, rest: Range<usize>, mut head: Head, place: Place) -> Option<Head> {
        let tokens = self.tokens;
        let is_explicit_object = place == Place::Parameter && self.is_cpp;
        let mut at = rest.start + usize::from(is_explicit_object && tokens.is(rest.start, "this"));

        for _ in 0..LONGEST_HEAD {
            at = match tokens.tag(at) {
                _ if at >= rest.end => break,
                SCOPE if matches!(tokens.word(at + 1), b"delete" | b"new") => return None,
                WORD | SCOPE => self.head_word(at..rest.end, &mut head)?,
                b'*' | b'&' if head.may_have_type() => {
                    head.first_pointer.get_or_insert(at);
                    head.pass_type();
                    at + 1
                }
                b'[' if tokens.opens_attribute(at) => tokens.skip(at),
                b'.' if tokens.is_pair(at, b"..") => {
                    head.first_pointer.get_or_insert(at);
                    at + "...".len()
                }
                _ => break,
            };
        }
        head.end = at;
        Some(head)
    }

    /// Reads what starts with a word, and returns the index after it. Fails on a word that no
    /// declaration has.
    fn head_word(&self, rest: Range<usize>, head: &mut Head) -> Option<usize> {
        let tokens = self.tokens;
        let at = rest.start;
        let word = tokens.word(at);
        let keyword = match word {
            b"class" if self.is_cpp => Keyword::Tag,
            b"typename" | b"mutable" if self.is_cpp => Keyword::Qualifier,
            b"_Atomic" if tokens.tag(at + 1) != b'(' => Keyword::Qualifier,
            _ => match tokens.keyword(at) {
                Some(keyword) => keyword,
                None => return self.head_name(rest, head),
            },
        };

        let after = match keyword {
            Keyword::Statement | Keyword::Expression => return None,
            Keyword::Annotation => return Some(tokens.after_call(at)),
            Keyword::TypeOf => self.after_members(tokens.after_call(at)),
            Keyword::Tag => self.after_tagged_type(at..rest.end),
            Keyword::Builtin | Keyword::Qualifier | Keyword::Specifier => at + 1,
        };
        if matches!(keyword, Keyword::Builtin | Keyword::TypeOf | Keyword::Tag) {
            head.pass_type();
        }
        head.has_keyword = true;
        head.is_typedef |= word == b"typedef";
        head.is_extern |= word == b"extern";
        Some(after)
    }

    fn head_name(&self, rest: Range<usize>, head: &mut Head) -> Option<usize> {
        let tokens = self.tokens;
        let at = rest.start;
        if self.starts_expression(at) {
            return None;
        }

        let end = self.after_path(at);
        if tokens.is_member_pointer_sign(end) {
            head.first_pointer.get_or_insert(at);
            head.pass_type();
            return Some(end + 2);
        }

        let word = tokens.word(at);
        let is_macro = end == at + 1 && looks_like_macro(word);
        let is_type_macro = end == at + 1 && !head.may_have_type() && self.is_type_macro(at);
        if is_type_macro || is_macro && self.has_macro_arguments(at..rest.end, head) {
            head.macro_call = Some(at);
            return Some(tokens.skip(end));
        }
        let may_be_attribute = is_macro || tokens.tag(at + 1) == WORD;
        if !(may_be_attribute && self.conventions.is_attribute(word)) {
            head.names.push(at..end);
        }
        Some(end)
    }

    /// `Sized(Header) *header`: a macro that makes a type, though it is not spelled like one.
    pub(super) fn is_type_macro(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let after = name + 4;
        is_capitalised(tokens.word(name))
            && tokens.tag(name + 1) == b'('
            && tokens.tag(name + 3) == b')'
            && matches!(tokens.tag(after), WORD | b'*' | b'&')
            && tokens.lines_before(after) == 0
    }

    /// Whether the parentheses after a word like `ALIGNED` are a macro's. They are not in
    /// `Builder IRB(block);` or in `HANDLE (*open)(void);`.
    fn has_macro_arguments(&self, rest: Range<usize>, head: &Head) -> bool {
        let tokens = self.tokens;
        let open = rest.start + 1;
        if tokens.tag(open) != b'(' {
            return false;
        }

        let after = tokens.skip(open);
        if matches!(tokens.tag(after), b'(' | b'[') && self.nested_name(open).is_some() {
            return false;
        }
        let is_name_due = head.may_have_type() && self.declared_name(head).is_none();
        let is_last = tokens.tag(after) == b';' || tokens.tag(after) == b',' && after < rest.end;
        !(self.is_cpp && is_name_due && is_last)
    }

    /// The index after `a::b<c>::d`.
    pub(super) fn after_path(&self, start: usize) -> usize {
        let tokens = self.tokens;
        let mut at = start + usize::from(tokens.tag(start) == SCOPE);
        loop {
            at += 1;
            if tokens.tag(at) == b'<' && !tokens.is_pair(at, b"<<") && !tokens.is_pair(at, b"<=") {
                at = tokens
                    .after_angles(at)
                    .filter(|_| self.is_cpp)
                    .unwrap_or(at);
            }
            if tokens.tag(at) != SCOPE || tokens.tag(at + 1) != WORD {
                return at;
            }
            at += 1 + usize::from(tokens.is(at + 1, "template"));
        }
    }

    /// Skips the `::type` after `decltype(x)`.
    fn after_members(&self, at: usize) -> usize {
        if self.tokens.tag(at) == SCOPE {
            self.after_path(at)
        } else {
            at
        }
    }

    /// The index after `struct point`, or after `enum class Mode : char { … }`.
    fn after_tagged_type(&self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let keyword = rest.start;
        if let Some(open) = self.record_body(rest) {
            return tokens.skip(open);
        }

        let mut name = keyword + 1;
        while tokens.keyword(name) == Some(Keyword::Annotation) {
            name = tokens.after_call(name);
        }
        if tokens.tag(name) == WORD && tokens.tag(name + 1) == b'(' && is_shouted(tokens.word(name))
        {
            return tokens.after_call(name);
        }
        self.after_path(name)
    }

    /// The brace of a class or an enum that is defined here. That of `struct point p{1, 2}` is not.
    pub(super) fn record_body(&self, rest: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let mut plain_names = 0;
        for index in tokens.outer(rest.start + 1..rest.end).take(LONGEST_HEAD) {
            let word = tokens.word(index);
            match tokens.tag(index) {
                b'{' => return Some(index),
                b':' => {
                    let end = tokens.find(index..rest.end, b"{;")?;
                    return (tokens.tag(end) == b'{').then_some(end);
                }
                WORD if matches!(word, b"class" | b"struct" | b"final") => {}
                WORD => plain_names += usize::from(!looks_like_macro(word)),
                b'(' | b'[' => {}
                _ => return None,
            }
            if plain_names > 1 {
                return None;
            }
        }
        None
    }

    /// Picks the declared name. In `API Type name UNUSED`, the others are its type and macros.
    pub(super) fn declared_name(&self, head: &Head) -> Option<usize> {
        let tokens = self.tokens;
        let first_candidate = if head.is_past_type {
            0
        } else {
            self.position_after_type(head)
        };
        let candidates = head.names.get(first_candidate..)?.iter();
        let mut words = candidates
            .filter(|path| path.len() == 1)
            .map(|path| path.start);

        let is_plain = |&index: &usize| !looks_like_macro(tokens.word(index));
        let is_unreserved = |&index: &usize| !tokens.word(index).starts_with(b"_");
        let plain = words.clone().rfind(is_plain);
        plain
            .or_else(|| words.clone().rfind(is_unreserved))
            .or_else(|| words.next())
    }

    /// With no keyword or `*` to go by, the type is the first name that is not a macro's.
    fn position_after_type(&self, head: &Head) -> usize {
        let tokens = self.tokens;
        let is_plain =
            |path: &Range<usize>| path.len() > 1 || !looks_like_macro(tokens.word(path.start));
        let count = head.names.len();

        // `ARRAY_OF(int) sizes`
        let macro_is_first = head.macro_call.zip(head.names.first());
        if count == 1 && macro_is_first.is_some_and(|(call, name)| call < name.start) {
            return 0;
        }
        match head.names.iter().position(is_plain) {
            Some(0) | None => 1,
            // `IN DWORD flags` and `DWORD flags OPTIONAL`, but not `CONSTEXPR size_t MAX`.
            Some(plain) if plain + 1 == count || self.is_like_variable(&head.names[plain]) => plain,
            Some(plain) => plain + 1,
        }
    }

    fn is_like_variable(&self, path: &Range<usize>) -> bool {
        let word = self.tokens.word(path.start);
        path.len() == 1
            && word.first().is_some_and(u8::is_ascii_lowercase)
            && !word.ends_with(b"_t")
            && !word.ends_with(b"_type")
    }
}
