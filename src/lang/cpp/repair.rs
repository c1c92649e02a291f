//! Rewrites one function so that tree-sitter, which has no preprocessor, can parse it. What cannot declare anything
//! is left out, since the time of a parse goes by its length.

use std::ops::Range;

use super::expression::is_assignment;
use super::keywords::{Keyword, is_cpp_only, is_shouted, looks_like_macro};
use super::tokens::{ARROW, CHARACTER, STRING, Tokens, WORD};
use crate::lang::{Conventions, Declaration, Span, Traits};

/// The most tokens in an expression that is left out.
const LONGEST_DROPPED: usize = 400;
/// Stands for the function's own head, which the scanner has read already.
const HEAD: &[u8] = b"void f() ";

pub struct Repaired {
    pub text: Vec<u8>,
    /// For each run of text between blanks: its offset here, and in the file.
    runs: Vec<(u32, u32)>,
}

impl Repaired {
    /// The span in the file of a range of the repaired text.
    pub fn span(&self, range: Range<usize>) -> Span {
        let in_file = |offset: usize| {
            let run = self.runs[..self
                .runs
                .partition_point(|&(start, _)| start as usize <= offset)]
                .last();
            run.map_or(0, |&(start, in_file)| in_file + offset as u32 - start)
        };
        let ends_with_text = range.end > range.start
            && self
                .text
                .get(range.end - 1)
                .is_some_and(|&byte| byte != b' ');
        Span {
            start: in_file(range.start),
            end: if ends_with_text {
                in_file(range.end - 1) + 1
            } else {
                in_file(range.end)
            },
        }
    }
}

/// The function while it is being mended. Every token that is kept is still at its offset.
struct Draft {
    text: Vec<u8>,
    /// The offset in the file of the byte after [`HEAD`].
    origin: u32,
}

impl Draft {
    /// Makes each run of blanks one.
    fn squeezed(self) -> Repaired {
        let (mut text, mut runs, mut offset) =
            (Vec::with_capacity(self.text.len() / 2), Vec::new(), 0);
        for run in self.text.split(|&byte| byte == b' ') {
            if !run.is_empty() {
                runs.push((
                    text.len() as u32,
                    (self.origin + offset).saturating_sub(HEAD.len() as u32),
                ));
                text.extend(run.iter().chain(b" "));
            }
            offset += run.len() as u32 + 1;
        }
        Repaired { text, runs }
    }

    fn at(&mut self, span: Span) -> &mut [u8] {
        let start =
            (span.start.saturating_sub(self.origin) as usize + HEAD.len()).min(self.text.len());
        let end = (start + span.len()).min(self.text.len());
        &mut self.text[start..end]
    }

    /// Writes over a span, as far as the replacement fits, and blanks the rest of it.
    fn put(&mut self, span: Span, replacement: &[u8]) {
        let padded = replacement.iter().chain(std::iter::repeat(&b' '));
        self.at(span)
            .iter_mut()
            .zip(padded)
            .for_each(|(byte, &new)| *byte = new);
    }
}

/// `tokens` cover the function from its head to its end.
pub fn repair(
    tokens: Tokens,
    function: &Declaration,
    is_cpp: bool,
    conventions: &Conventions,
) -> Repaired {
    let has_parameters = !function.parameters.is_empty()
        && !function.is(Traits::PAIRED_PARAMETERS | Traits::OLD_STYLE);
    let body = match () {
        () if function.is(Traits::OLD_STYLE) => Span {
            start: function.parameters.end,
            end: function.body.end,
        },
        () => function.body,
    };
    let origin = if has_parameters {
        function.parameters.start
    } else {
        body.start
    };
    let end = body.end.max(function.parameters.end).max(origin);
    let mut text = HEAD.to_vec();
    text.resize(HEAD.len() + (end - origin) as usize, b' ');
    let mut repairer = Repairer {
        tokens,
        is_cpp,
        conventions,
        out: Draft { text, origin },
    };
    if has_parameters {
        repairer.out.text[HEAD.len() - 3..HEAD.len()].fill(b' ');
        repairer.copy(tokens.range_of(function.parameters));
    }
    repairer.copy(tokens.range_of(body));
    if function.is(Traits::OLD_STYLE) {
        // The parameters' declarations become the first lines of the body.
        repairer.out.text[HEAD.len() - 1] = b'{';
        repairer.out.put(
            Span {
                start: function.body.start,
                end: function.body.start + 1,
            },
            b"",
        );
    }
    repairer
        .out
        .text
        .extend(if body.is_empty() { &b"{}"[..] } else { b"" });
    repairer.out.squeezed()
}

struct Repairer<'a> {
    tokens: Tokens<'a>,
    is_cpp: bool,
    conventions: &'a Conventions,
    out: Draft,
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
            index = if tokens.tag(index) == WORD {
                self.mend_word(index)
            } else {
                index + 1
            };
        }
    }

    /// Each piece but the first of `"%" PRIu64 "\n"`.
    fn continues_string(&self, index: usize) -> bool {
        let tokens = self.tokens;
        tokens.before(index) == STRING
            || tokens.tag(index) == STRING
                && tokens.is_name(index.wrapping_sub(1))
                && !tokens.is(index - 1, "throw")
    }

    /// Returns the index of the next token to look at.
    fn mend_word(&mut self, index: usize) -> usize {
        let tokens = self.tokens;
        let (word, next) = (tokens.word(index), tokens.tag(index + 1));
        let after = if next == b'(' {
            tokens.skip(index + 1)
        } else {
            index + 1
        };
        match tokens.keyword(index) {
            Some(Keyword::TypeOf) => return self.replace(index..after, b"T"),
            Some(Keyword::Annotation) if word != b"noexcept" && !word.ends_with(b"asm") => {
                return self.replace(index..after, b"");
            }
            // `container_of(p, struct a, b)` passes a type where an expression must stand.
            Some(Keyword::Tag) if tokens.before(index) == b',' && tokens.tag(index + 2) == b',' => {
                return self.replace(index..index + 1, b"");
            }
            Some(Keyword::Statement) if word == b"return" => {
                return self.drop_expression(index + 1);
            }
            Some(Keyword::Statement)
                if matches!(word, b"if" | b"while" | b"switch") && next == b'(' =>
            {
                let declares = tokens
                    .outer(tokens.inside(index + 1))
                    .any(|at| is_assignment(tokens, at) && tokens.before(at) == WORD);
                return if declares || self.has_braces(index + 1..after) {
                    index + 1
                } else {
                    self.replace(index + 1..after, b"(0)")
                };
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
        } else if matches!(tokens.before(index), b';' | b'{' | b'}')
            && (matches!(next, b'.' | ARROW) || is_assignment(tokens, index + 1))
        {
            return self.drop_expression(index).max(index + 1);
        } else if next == b'('
            && matches!(tokens.before(index), b'.' | ARROW | b'=')
            && !self.has_braces(index..after)
        {
            return self
                .replace(index + 1..after, b"(")
                .max(self.replace(after - 1..after, b")"));
        }
        index + 1
    }

    /// Only a lambda or a statement in braces lets an expression declare something.
    fn has_braces(&self, range: Range<usize>) -> bool {
        range
            .into_iter()
            .any(|index| self.tokens.tag(index) == b'{')
    }

    /// Blanks the expression that runs from a token to the next semicolon, if it declares nothing.
    fn drop_expression(&mut self, start: usize) -> usize {
        let tokens = self.tokens;
        let end = (start..tokens.len())
            .take(LONGEST_DROPPED)
            .find(|&index| matches!(tokens.tag(index), b';' | b'{' | b'}'));
        let is_whole = |end: &usize| {
            tokens.tag(*end) == b';'
                && tokens
                    .outer(start..end + 1)
                    .all(|index| tokens.tag(index) != b')')
        };
        end.filter(is_whole)
            .map_or(start, |end| self.replace(start..end, b""))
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
            tokens.is_name(at) && !is_cpp_only(tokens.word(at))
                || tokens.keyword(at) == Some(Keyword::Builtin)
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
            || is_type_word(previous)
                && after == index + 1
                && matches!(next, WORD | b'*')
                && word.starts_with(b"__")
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
                        || tokens.tag(index) == b'{'
                            && tokens.before(tokens.skip(index) - 1) == b';')
        };
        if is_shouted(tokens.word(name)) && tokens.outer(inside.clone()).any(is_statement) {
            // `DEBUG(for (int i : v) print(i));` becomes a block.
            let first = tokens
                .outer(inside.clone())
                .find(|&index| tokens.tag(index) != STRING && tokens.tag(index) != b',');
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
            b';' | b'.' | ARROW => self.drop_expression(name).max(name + 1),
            _ => name + 1,
        }
    }
}
