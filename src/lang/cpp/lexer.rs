//! Cuts C and C++ into tokens and directives.

use std::ops::Range;

use super::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, Token, WORD};
use crate::lang::blocks::{BLOCK, Block, first};
use crate::lang::regions::within;
use crate::lang::words::{continued_line_end, starts_line};
use crate::lang::{Region, Span};

/// A preprocessor line, with its continuations.
pub struct Directive {
    pub span: Span,
    /// Its tokens, from the `#` on.
    pub tokens: Range<usize>,
}

pub struct Lexed {
    /// Every token, those of directives too.
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
}

/// The tag of the token that starts with each byte.
static TAGS: [u8; 256] = {
    let mut tags = [WORD; 256];
    let mut byte = 0u8;
    while byte < 128 {
        if byte.is_ascii_digit() {
            tags[byte as usize] = NUMBER;
        } else if !byte.is_ascii_alphabetic() && byte != b'_' {
            tags[byte as usize] = byte;
        }
        byte += 1;
    }
    tags
};

pub fn lex(text: &[u8], regions: &[Region], span: Span) -> Lexed {
    let span = Span::new(
        (span.start as usize).min(text.len()),
        (span.end as usize).min(text.len()),
    );
    let regions = within(regions, span);
    let mut lexer = Lexer {
        text,
        tokens: Vec::with_capacity(span.len() / 4 + 8),
        hashes: Vec::new(),
    };
    let mut at = span.start as usize;
    for region in regions {
        lexer.code(at, region.span.start as usize);
        at = region.span.end as usize;
        if !region.is_comment {
            let tag = if text[at - 1] == b'\'' {
                CHARACTER
            } else {
                STRING
            };
            lexer
                .tokens
                .push(Token::new(region.span.start, region.span.end, tag));
        }
    }
    lexer.code(at, span.end as usize);
    let directives = lexer.directives(regions);
    Lexed {
        tokens: lexer.tokens,
        directives,
    }
}

struct Lexer<'a> {
    text: &'a [u8],
    tokens: Vec<Token>,
    /// The indices of the `#` tokens.
    hashes: Vec<usize>,
}

impl Lexer<'_> {
    /// Adds the tokens of text that holds no comment or literal.
    fn code(&mut self, mut base: usize, end: usize) {
        let mut in_word = 0;
        while base < end {
            let block = Block::at(self.text, base);
            let inside = first(end - base);
            let words = block.words() & inside;
            if let (1, Some(last)) = (in_word, self.tokens.last_mut()) {
                last.end += words.trailing_ones();
            }
            let mut starts =
                (words & !(words << 1 | in_word)) | (inside & !words & !block.blanks());
            let special = block.any_of(*b":>#");
            while starts != 0 {
                let bit = starts.trailing_zeros();
                starts &= starts - 1;
                let start = base as u32 + bit;
                let tag = TAGS[usize::from(self.text[start as usize])];
                if special >> bit & 1 == 0 || !self.joins(start, tag) {
                    self.tokens.push(Token::new(
                        start,
                        start + (words >> bit).trailing_ones().max(1),
                        tag,
                    ));
                }
            }
            in_word = words >> 63;
            base += BLOCK;
        }
    }

    /// Completes `::` and `->`, and notes each `#`. Other operators stay single characters.
    fn joins(&mut self, start: u32, tag: u8) -> bool {
        if tag == b'#' {
            self.hashes.push(self.tokens.len());
            return false;
        }
        let Some(last) = self.tokens.last_mut().filter(|last| last.end == start) else {
            return false;
        };
        last.tag = match (last.tag, tag) {
            (b':', b':') => SCOPE,
            (b'-', b'>') => ARROW,
            _ => return false,
        };
        last.end += 1;
        true
    }

    fn directives(&self, mut regions: &[Region]) -> Vec<Directive> {
        let mut directives: Vec<Directive> = Vec::with_capacity(self.hashes.len());
        for &hash in &self.hashes {
            if directives.last().is_some_and(|last| hash < last.tokens.end)
                || !self.is_first_on_line(hash)
            {
                continue;
            }
            let start = self.tokens[hash].start as usize;
            let mut end = continued_line_end(self.text, start);
            // A comment that spans lines takes the directive along.
            while let [region, rest @ ..] = regions
                && (region.span.start as usize) < end
            {
                if region.span.end as usize > end {
                    end = continued_line_end(self.text, region.span.end as usize);
                }
                regions = rest;
            }
            let count = self.tokens[hash..]
                .iter()
                .take_while(|token| (token.start as usize) < end)
                .count();
            directives.push(Directive {
                span: Span::new(start, end),
                tokens: hash..hash + count,
            });
        }
        directives
    }

    fn is_first_on_line(&self, index: usize) -> bool {
        let start = self.tokens[index].start as usize;
        let gap = index
            .checked_sub(1)
            .map(|previous| &self.text[self.tokens[previous].end as usize..start]);
        starts_line(self.text, start) || gap.is_none_or(|gap| gap.contains(&b'\n'))
    }
}

impl Lexed {
    /// The tokens between directive `run - 1` and directive `run`.
    pub fn run(&self, run: usize) -> &[Token] {
        let start = run
            .checked_sub(1)
            .map_or(0, |previous| self.directives[previous].tokens.end);
        &self.tokens[start
            ..self
                .directives
                .get(run)
                .map_or(self.tokens.len(), |next| next.tokens.start)]
    }

    /// The tokens outside directives, from the runs that `keep` accepts.
    pub fn code(&self, keep: impl Fn(usize) -> bool) -> Vec<Token> {
        let in_directives: usize = self
            .directives
            .iter()
            .map(|directive| directive.tokens.len())
            .sum();
        let mut code = Vec::with_capacity(self.tokens.len() - in_directives);
        for run in (0..=self.directives.len()).filter(|&run| keep(run)) {
            code.extend_from_slice(self.run(run));
        }
        code
    }
}
