//! Cuts C and C++ into tokens and directives. Comments and literals have been found already, and
//! no word has a meaning yet.

use std::ops::Range;

use super::odd_names;
use super::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, Token, WORD};
use crate::lang::alphabet::is_universal_name;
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

/// The tokens of a text. Its directives part them into runs, which are numbered from 0.
pub struct Lexed {
    /// Every token, those of directives too.
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
}

/// Room is made for a token in so many bytes, which few files exceed.
const BYTES_PER_TOKEN: usize = 4;

/// The tag of the token that starts with each byte. One that is not ASCII starts a word.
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
    let start = (span.start as usize).min(text.len());
    let span = Span::new(start, (span.end as usize).min(text.len()));
    let regions = within(regions, span);
    let mut lexer = Lexer {
        text,
        tokens: Vec::with_capacity(span.len() / BYTES_PER_TOKEN + 8),
        hashes: Vec::new(),
        has_odd_names: false,
    };

    let mut at = start;
    for region in regions {
        lexer.code(at, region.span.start as usize);
        if !region.is_comment {
            lexer.literal(region.span);
        }
        at = region.span.end as usize;
    }
    lexer.code(at, span.end as usize);
    if lexer.has_odd_names {
        lexer.mend_names();
    }

    Lexed {
        directives: lexer.directives(regions),
        tokens: lexer.tokens,
    }
}

struct Lexer<'a> {
    text: &'a [u8],
    tokens: Vec<Token>,
    /// The indices of the `#` tokens.
    hashes: Vec<usize>,
    /// The code has a `$`, a `\u` or a character outside ASCII.
    has_odd_names: bool,
}

impl Lexer<'_> {
    fn literal(&mut self, span: Span) {
        let is_character = self.text[span.end as usize - 1] == b'\'';
        let tag = if is_character { CHARACTER } else { STRING };
        self.tokens.push(Token::new(span.start, span.end, tag));
    }

    /// Adds the tokens of text that holds no comment or literal. It takes a block at a time, with a
    /// bit for each of its bytes, and visits only the bytes where tokens start.
    fn code(&mut self, mut base: usize, end: usize) {
        // 1 if the block before ended inside a word.
        let mut carry = 0;
        while base < end {
            let block = Block::at(self.text, base);
            let inside = first(end - base);
            let words = block.words() & inside;
            if carry == 1
                && let Some(unfinished) = self.tokens.last_mut()
            {
                unfinished.end += words.trailing_ones();
            }

            let odd = (block.any_of(*b"$\\") | block.not_ascii()) & inside;
            if odd != 0 {
                self.note_odd_bytes(base, odd);
            }

            let word_starts = words & !(words << 1 | carry);
            let punctuation = inside & !words & !block.blanks();
            let starts = word_starts | punctuation;

            // Most blocks have no `::`, and no `->` that the block before began.
            let colons = block.any_of(*b":") & inside;
            let closers = block.any_of(*b">") & inside;
            if colons & (colons << 1) != 0 || (colons | closers) & 1 != 0 {
                self.add_one_by_one(base, starts, words);
            } else {
                let arrows = block.any_of(*b"-") & closers >> 1;
                let hashes = block.any_of(*b"#") & inside;
                self.add_at_once(base, starts & !(arrows << 1), words, arrows, hashes);
            }

            carry = words >> (BLOCK - 1);
            base += BLOCK;
        }
    }

    /// Adds a token for each bit of `starts`, with no branch on what it is.
    #[inline(always)]
    fn add_at_once(
        &mut self,
        base: usize,
        mut starts: u64,
        words: u64,
        arrows: u64,
        mut hashes: u64,
    ) {
        while hashes != 0 {
            let earlier = starts & first(hashes.trailing_zeros() as usize);
            self.hashes
                .push(self.tokens.len() + earlier.count_ones() as usize);
            hashes &= hashes - 1;
        }

        let text = &self.text[base..];
        self.tokens.extend((0..starts.count_ones()).map(|_| {
            let bit = starts.trailing_zeros();
            starts &= starts - 1;

            let is_arrow = arrows >> bit & 1 == 1;
            let tag = std::hint::select_unpredictable(
                is_arrow,
                ARROW,
                TAGS[usize::from(text[bit as usize])],
            );
            let length = (words >> bit).trailing_ones().max(1 + u32::from(is_arrow));
            let start = base as u32 + bit;
            Token::new(start, start + length, tag)
        }));
    }

    /// Adds a token for each bit of `starts`, unless it completes the one before.
    fn add_one_by_one(&mut self, base: usize, mut starts: u64, words: u64) {
        while starts != 0 {
            let bit = starts.trailing_zeros();
            starts &= starts - 1;

            let start = base as u32 + bit;
            let tag = TAGS[usize::from(self.text[start as usize])];
            if matches!(tag, b':' | b'>' | b'#') && self.joins_last(start, tag) {
                continue;
            }
            let length = (words >> bit).trailing_ones().max(1);
            self.tokens.push(Token::new(start, start + length, tag));
        }
    }

    /// Nearly every backslash ends a line, and is of no account.
    fn note_odd_bytes(&mut self, base: usize, mut odd: u64) {
        while odd != 0 {
            let rest = &self.text[base + odd.trailing_zeros() as usize..];
            self.has_odd_names |= rest[0] != b'\\' || is_universal_name(rest);
            odd &= odd - 1;
        }
    }

    #[cold]
    fn mend_names(&mut self) {
        self.tokens = odd_names::mended(self.text, &self.tokens);
        let indices = 0..self.tokens.len();
        self.hashes = indices
            .filter(|&index| self.tokens[index].tag == b'#')
            .collect();
    }

    /// Completes `::` and `->`, and returns whether it did. Other operators stay single characters.
    /// Each `#` is noted here too, so that the loop above has one test for all three.
    fn joins_last(&mut self, start: u32, tag: u8) -> bool {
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
            let is_in_directive = directives.last().is_some_and(|last| hash < last.tokens.end);
            if is_in_directive || !self.is_first_on_line(hash) {
                continue;
            }

            let start = self.tokens[hash].start as usize;
            let end = self.directive_end(start, &mut regions);
            let is_inside = |token: &&Token| (token.start as usize) < end;
            let count = self.tokens[hash..].iter().take_while(is_inside).count();
            directives.push(Directive {
                span: Span::new(start, end),
                tokens: hash..hash + count,
            });
        }
        directives
    }

    /// Where the directive at `start` ends. The regions up to there are taken off `regions`.
    fn directive_end(&self, start: usize, regions: &mut &[Region]) -> usize {
        let mut end = continued_line_end(self.text, start);
        while let [region, rest @ ..] = *regions
            && (region.span.start as usize) < end
        {
            // A comment that spans lines takes the directive along.
            if region.span.end as usize > end {
                end = continued_line_end(self.text, region.span.end as usize);
            }
            *regions = rest;
        }
        end
    }

    /// Comments do not count: `/* why */ #if` is a directive.
    fn is_first_on_line(&self, index: usize) -> bool {
        let start = self.tokens[index].start as usize;
        let Some(previous) = self.tokens[..index].last() else {
            return true;
        };
        starts_line(self.text, start) || self.text[previous.end as usize..start].contains(&b'\n')
    }
}

impl Lexed {
    /// The tokens between directive `run - 1` and directive `run`.
    pub fn run(&self, run: usize) -> &[Token] {
        let previous = self.directives[..run].last();
        let next = self.directives.get(run);
        let start = previous.map_or(0, |directive| directive.tokens.end);
        let end = next.map_or(self.tokens.len(), |directive| directive.tokens.start);
        &self.tokens[start..end]
    }

    /// The tokens outside directives, from the runs that `keep` accepts.
    pub fn code(&self, keep: impl Fn(usize) -> bool) -> Vec<Token> {
        let lengths = self.directives.iter().map(|found| found.tokens.len());
        let mut code = Vec::with_capacity(self.tokens.len() - lengths.sum::<usize>());
        for run in 0..=self.directives.len() {
            if keep(run) {
                code.extend_from_slice(self.run(run));
            }
        }
        code
    }
}
