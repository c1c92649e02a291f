//! Colours a part of a C or C++ file. Words that are reserved need no parse, so they are right even where
//! tree-sitter, which tells types from other names, is confused.

use super::keywords::{Keyword, is_cpp_builtin, is_cpp_only, is_shouted};
use super::lexer::lex;
use super::tokens::{NUMBER, Tokens, WORD};
use crate::lang::{Colour, Region, Span, parser};

pub fn colours(text: &[u8], regions: &[Region], span: Span, is_cpp: bool) -> Vec<(Span, Colour)> {
    let lexed = lex(text, regions, span);
    let tokens = Tokens {
        text,
        list: &lexed.tokens,
    };
    let types = type_names(text, span, &lexed.code(|_| true));
    let colour = |index: usize| {
        let word = tokens.word(index);
        Some(match (tokens.tag(index), tokens.keyword(index)) {
            (NUMBER, _) => Colour::Number,
            (b'#', _) => Colour::Macro,
            (WORD, _) if tokens.before(index) == b'#' && tokens.before(index - 1) != b'#' => {
                Colour::Macro
            }
            (_, Some(Keyword::Builtin)) => Colour::Type,
            (_, Some(_)) => Colour::Keyword,
            (WORD, _)
                if is_cpp && (is_cpp_only(word) || matches!(word, b"override" | b"final")) =>
            {
                Colour::Keyword
            }
            (WORD, _)
                if is_cpp_builtin(word) || types.binary_search(&tokens.at(index).start).is_ok() =>
            {
                Colour::Type
            }
            (WORD, _) if is_shouted(word) && word.contains(&b'_') => Colour::Macro,
            (WORD, _) if tokens.tag(index + 1) == b'(' => Colour::Function,
            _ => return None,
        })
    };
    (0..tokens.len())
        .filter_map(|index| Some((tokens.at(index), colour(index)?)))
        .collect()
}

/// The offsets of the names that tree-sitter takes for types.
fn type_names(text: &[u8], span: Span, code: &[super::tokens::Token]) -> Vec<u32> {
    let mut copy = vec![b' '; span.len()];
    for token in code
        .iter()
        .filter(|token| span.contains(token.start) && token.end <= span.end)
    {
        copy[(token.start - span.start) as usize..(token.end - span.start) as usize]
            .copy_from_slice(token.span().of(text));
    }
    let mut found = Vec::new();
    if let Some(tree) = parser::parse(&tree_sitter_cpp::LANGUAGE.into(), &copy) {
        parser::walk(&tree, |node| {
            if matches!(
                node.kind(),
                "type_identifier" | "primitive_type" | "namespace_identifier"
            ) {
                found.push(span.start + node.start_byte() as u32);
            }
            true
        });
    }
    found
}
