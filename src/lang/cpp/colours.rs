//! Colours a part of a C or C++ file. Words that are reserved need no parse, so they are right even
//! where tree-sitter, which tells types from other names, is confused.

use super::keywords::{Keyword, is_cpp_builtin, is_cpp_only, is_shouted};
use super::lexer::lex;
use super::tokens::{NUMBER, Token, Tokens, WORD};
use crate::lang::{Colour, Region, Span, parser};

pub fn colours(text: &[u8], regions: &[Region], span: Span, is_cpp: bool) -> Vec<(Span, Colour)> {
    let lexed = lex(text, regions, span);
    let tokens = Tokens {
        text,
        list: &lexed.tokens,
    };
    let painter = Painter {
        tokens,
        is_cpp,
        type_names: type_names(text, span, &lexed.code(|_| true)),
    };

    (0..tokens.len())
        .filter_map(|index| Some((tokens.at(index), painter.colour(index)?)))
        .collect()
}

struct Painter<'a> {
    tokens: Tokens<'a>,
    is_cpp: bool,
    /// The offsets of the names of types, in order.
    type_names: Vec<u32>,
}

impl Painter<'_> {
    fn colour(&self, index: usize) -> Option<Colour> {
        match self.tokens.tag(index) {
            NUMBER => Some(Colour::Number),
            b'#' => Some(Colour::Macro),
            WORD => self
                .colour_of_reserved_word(index)
                .or_else(|| self.colour_of_name(index)),
            _ => None,
        }
    }

    fn colour_of_reserved_word(&self, index: usize) -> Option<Colour> {
        let tokens = self.tokens;
        let word = tokens.word(index);

        // The `define` of `#define`, but not the `b` of `a ## b`.
        if tokens.before(index) == b'#' && tokens.before(index - 1) != b'#' {
            return Some(Colour::Macro);
        }

        let keyword = tokens.keyword(index);
        if keyword == Some(Keyword::Builtin) || is_cpp_builtin(word) {
            return Some(Colour::Type);
        }
        let is_cpp_keyword = is_cpp_only(word) || matches!(word, b"override" | b"final");
        (keyword.is_some() || self.is_cpp && is_cpp_keyword).then_some(Colour::Keyword)
    }

    fn colour_of_name(&self, index: usize) -> Option<Colour> {
        let tokens = self.tokens;
        let word = tokens.word(index);
        let offset = tokens.at(index).start;

        if self.type_names.binary_search(&offset).is_ok() {
            return Some(Colour::Type);
        }
        // Capitals with no underscore, as in `LHS`, are as often a variable's name.
        if is_shouted(word) && word.contains(&b'_') {
            return Some(Colour::Macro);
        }
        (tokens.tag(index + 1) == b'(').then_some(Colour::Function)
    }
}

/// The offsets of the names that tree-sitter takes for types.
fn type_names(text: &[u8], span: Span, code: &[Token]) -> Vec<u32> {
    let copy = only_tokens(text, span, code);
    let Some(tree) = parser::parse(&tree_sitter_cpp::LANGUAGE.into(), &copy) else {
        return Vec::new();
    };

    let mut offsets = Vec::new();
    parser::walk(&tree, |node| {
        if matches!(
            node.kind(),
            "type_identifier" | "primitive_type" | "namespace_identifier"
        ) {
            offsets.push(span.start + node.start_byte() as u32);
        }
        true
    });
    offsets
}

/// A copy of a span's text in which all but these tokens is blank. Directives confuse a parse.
fn only_tokens(text: &[u8], span: Span, code: &[Token]) -> Vec<u8> {
    let mut copy = vec![b' '; span.len()];
    for token in code {
        if span.contains(token.start) && token.end <= span.end {
            let start = (token.start - span.start) as usize;
            let word = token.span().of(text);
            copy[start..start + word.len()].copy_from_slice(word);
        }
    }
    copy
}
