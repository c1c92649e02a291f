//! Rewrites one function so that tree-sitter, which has no preprocessor, can parse it. Every token that is kept stays
//! at its offset.

use std::ops::Range;

use super::keywords::{Keyword, is_cpp_only, is_shouted, looks_like_macro};
use super::tokens::{CHARACTER, STRING, Tokens, WORD};
use crate::lang::{Conventions, Declaration, Span, Traits};

/// Stands for the function's own head, which the scanner has read already.
const HEAD: &[u8] = b"void f() ";

pub struct Repaired {
    pub text: Vec<u8>,
    /// The offset in the file of the byte after [`HEAD`].
    origin: u32,
}

impl Repaired {
    /// The span in the file of a range of the repaired text.
    pub fn span(&self, range: Range<usize>) -> Span {
        let in_file = |offset: usize| self.origin + offset.saturating_sub(HEAD.len()) as u32;
        Span { start: in_file(range.start), end: in_file(range.end) }
    }

    fn at(&mut self, span: Span) -> &mut [u8] {
        let start = (span.start.saturating_sub(self.origin) as usize + HEAD.len()).min(self.text.len());
        let end = (start + span.len()).min(self.text.len());
        &mut self.text[start..end]
    }

    /// Writes over a span, as far as the replacement fits, and blanks the rest of it.
    fn put(&mut self, span: Span, replacement: &[u8]) {
        let padded = replacement.iter().chain(std::iter::repeat(&b' '));
        self.at(span).iter_mut().zip(padded).for_each(|(byte, &new)| *byte = new);
    }
}

/// `tokens` cover the function from its head to its end.
pub fn repair(tokens: Tokens, function: &Declaration, is_cpp: bool, conventions: &Conventions) -> Repaired {
    let has_parameters = !function.parameters.is_empty() && !function.is(Traits::PAIRED_PARAMETERS | Traits::OLD_STYLE);
    let body = match () {
        () if function.is(Traits::OLD_STYLE) => Span { start: function.parameters.end, end: function.body.end },
        () => function.body,
    };
    let origin = if has_parameters { function.parameters.start } else { body.start };
    let end = body.end.max(function.parameters.end).max(origin);
    let mut text = HEAD.to_vec();
    text.resize(HEAD.len() + (end - origin) as usize, b' ');
    let mut repairer = Repairer { tokens, is_cpp, conventions, out: Repaired { text, origin } };
    if has_parameters {
        repairer.out.text[HEAD.len() - 3..HEAD.len()].fill(b' ');
        repairer.copy(tokens.range_of(function.parameters));
    }
    repairer.copy(tokens.range_of(body));
    if function.is(Traits::OLD_STYLE) {
        // The parameters' declarations become the first lines of the body.
        repairer.out.text[HEAD.len() - 1] = b'{';
        repairer.out.put(Span { start: function.body.start, end: function.body.start + 1 }, b"");
    }
    repairer.out.text.extend(if body.is_empty() { &b"{}"[..] } else { b"" });
    repairer.out
}

struct Repairer<'a> {
    tokens: Tokens<'a>,
    is_cpp: bool,
    conventions: &'a Conventions,
    out: Repaired,
}

impl Repairer<'_> {
    fn copy(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        for index in range.clone() {
            let replacement: &[u8] = match tokens.tag(index) {
                STRING | CHARACTER if self.continues_string(index) => b"",
                STRING | CHARACTER => b"0",
                WORD if self.continues_string(index) => b"",
                _ => tokens.word(index),
            };
            self.out.put(tokens.at(index), replacement);
        }
        let mut index = range.start;
        while index < range.end {
            index = if tokens.tag(index) == WORD { self.mend_word(index) } else { index + 1 };
        }
    }

    /// Each piece but the first of `"%" PRIu64 "\n"`.
    fn continues_string(&self, index: usize) -> bool {
        let tokens = self.tokens;
        tokens.before(index) == STRING
            || tokens.tag(index) == STRING && tokens.is_name(index.wrapping_sub(1)) && !tokens.is(index - 1, "throw")
    }

    /// Returns the index of the next token to look at.
    fn mend_word(&mut self, index: usize) -> usize {
        let tokens = self.tokens;
        let (word, next) = (tokens.word(index), tokens.tag(index + 1));
        let after = if next == b'(' { tokens.skip(index + 1) } else { index + 1 };
        match tokens.keyword(index) {
            Some(Keyword::TypeOf) => return self.replace(index..after, b"T"),
            Some(Keyword::Annotation) if word != b"noexcept" && !word.ends_with(b"asm") => {
                return self.replace(index..after, b"");
            }
            // `container_of(p, struct a, b)` passes a type where an expression must stand.
            Some(Keyword::Tag) if tokens.before(index) == b',' && tokens.tag(index + 2) == b',' => {
                return self.replace(index..index + 1, b"");
            }
            Some(_) => return index + 1,
            None => {}
        }
        if !self.is_cpp && is_cpp_only(word) {
            self.out.at(tokens.at(index))[..1].fill(b'_');
        } else if self.is_attribute(index, after) {
            return self.replace(index..after, b"");
        } else if next == b'(' && self.starts_statement(index) && !is_cpp_only(word) {
            return self.mend_macro_statement(index, after);
        }
        index + 1
    }

    fn replace(&mut self, range: Range<usize>, replacement: &[u8]) -> usize {
        self.out.put(self.tokens.span(range.clone()), replacement);
        range.end
    }

    fn starts_statement(&self, index: usize) -> bool {
        let tokens = self.tokens;
        matches!(tokens.before(index), b';' | b'{' | b'}' | b')' | b':')
            || matches!(tokens.word(index.wrapping_sub(1)), b"else" | b"do")
    }

    /// `char __user *p`, `int n UNUSED = 0`, `MAYBE_UNUSED int n`, and a macro that is a whole statement.
    fn is_attribute(&self, index: usize, after: usize) -> bool {
        let tokens = self.tokens;
        let (word, next) = (tokens.word(index), tokens.tag(after));
        if !looks_like_macro(word) {
            return tokens.tag(index + 1) == WORD && self.conventions.is_attribute(word);
        }
        let (previous, second) = (index.wrapping_sub(1), index.wrapping_sub(2));
        let is_type_word = |at: usize| {
            tokens.is_name(at) && !is_cpp_only(tokens.word(at)) || tokens.keyword(at) == Some(Keyword::Builtin)
        };
        let follows_name = tokens.is_name(previous)
            && (is_type_word(second) || matches!(tokens.tag(second), b'*' | b'&' | b'>'))
            && !looks_like_macro(tokens.word(previous));
        let precedes_keyword = matches!(
            tokens.keyword(after),
            Some(Keyword::Builtin | Keyword::Specifier | Keyword::Tag | Keyword::Statement)
        );
        let stands_alone = after == index + 1
            && self.starts_statement(index)
            && (precedes_keyword || next == WORD && tokens.lines_before(after) > 0);
        follows_name && matches!(next, b';' | b'=' | b',' | b')')
            || is_type_word(previous) && after == index + 1 && matches!(next, WORD | b'*') && word.starts_with(b"__")
            || stands_alone
            || self.conventions.is_attribute(word)
    }

    fn mend_macro_statement(&mut self, name: usize, after: usize) -> usize {
        let tokens = self.tokens;
        let inside = tokens.inside(name + 1);
        let is_statement = |index: usize| {
            let starts_argument = index == inside.start || tokens.before(index) == b',';
            tokens.tag(index) == b';'
                || starts_argument
                    && (tokens.keyword(index) == Some(Keyword::Statement)
                        || tokens.tag(index) == b'{' && tokens.before(tokens.skip(index) - 1) == b';')
        };
        if is_shouted(tokens.word(name)) && tokens.outer(inside.clone()).any(is_statement) {
            // `DEBUG(for (int i : v) print(i));` becomes a block.
            let first =
                tokens.outer(inside.clone()).find(|&index| tokens.tag(index) != STRING && tokens.tag(index) != b',');
            let has_semicolon = tokens.tag(after) == b';';
            self.replace(after - 1..after, if has_semicolon { b";" } else { b"}" });
            self.replace(after..after + usize::from(has_semicolon), b"}");
            return self.replace(name..first.unwrap_or(name + 2), b"{");
        }
        match tokens.tag(after) {
            // `for_each(item, list) { … }` becomes `if (0) { … }`.
            b'{' if tokens.before(name) != b':' || tokens.before(name - 1) != b')' => {
                self.replace(name..after, b"if(0)")
            }
            WORD if tokens.lines_before(after) > 0 => self.replace(name..after, b""),
            _ => name + 1,
        }
    }
}
