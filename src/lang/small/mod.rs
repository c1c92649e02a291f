//! Languages simple enough for a scanner of a few dozen lines.

pub mod assembly;
pub mod cmake;
pub mod ir;
pub mod kconfig;
pub mod make;
pub mod shell;
pub mod tablegen;

use bstr::ByteSlice;

use super::blocks::is_word_byte;
use super::words::{identifiers, line_end};
use super::{Colour, Conventions, Depth, Kind, Outline, Reading, Region, Span, Traits, regions};

pub struct Small {
    pub regions: fn(&[u8]) -> Vec<Region>,
    pub outline: fn(&File) -> Outline,
    /// The words to colour, with a blank between each two.
    pub keywords: &'static str,
}

pub struct File<'a> {
    pub text: &'a [u8],
    pub regions: &'a [Region],
    pub conventions: &'a Conventions,
    pub depth: Depth,
}

impl Small {
    pub fn colours(
        &self,
        text: &[u8],
        reading: &Reading,
        span: Span,
        joiners: &[u8],
    ) -> Vec<(Span, Colour)> {
        let declared = reading
            .outline
            .declarations
            .iter()
            .filter(|found| found.is_scope() && span.contains(found.at.start));
        let declared: Vec<Span> = declared.map(|found| found.at).collect();
        let colour = |at: Span| match text[..at.start as usize].last() {
            _ if declared.contains(&at) => Some(Colour::Function),
            Some(b'@') => Some(Colour::Function),
            Some(b'%') => None,
            Some(b'$' | b'!') => Some(Colour::Macro),
            _ if text[..at.start as usize].ends_with(b"$(")
                || text[..at.start as usize].ends_with(b"${") =>
            {
                Some(Colour::Macro)
            }
            _ => self
                .keywords
                .split(' ')
                .any(|keyword| keyword.as_bytes() == at.of(text))
                .then_some(Colour::Keyword),
        };
        identifiers(text, span, joiners)
            .filter_map(|at| Some((at, colour(at)?)))
            .collect()
    }
}

/// A place on a line, for reading it from left to right.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a [u8],
    start: usize,
    at: usize,
    end: usize,
}

impl<'a> File<'a> {
    /// The lines that have something on them and do not start inside a comment or string, from their first character.
    fn lines(&self) -> impl Iterator<Item = Line<'a>> + 'a {
        let (text, mut regions, mut start) = (self.text, self.regions, 0);
        std::iter::from_fn(move || {
            while start < text.len() {
                let mut line = Line {
                    text,
                    start,
                    at: start,
                    end: line_end(text, start),
                };
                start = line.end + 1;
                line.skip_blanks();
                regions = &regions[regions
                    .iter()
                    .take_while(|region| region.span.end as usize <= line.at)
                    .count()..];
                if line.at < line.end
                    && regions
                        .first()
                        .is_none_or(|region| line.at < region.span.start as usize)
                {
                    return Some(line);
                }
            }
            None
        })
    }
}

impl<'a> Line<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..self.end]
    }

    fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    fn indent(&self) -> usize {
        self.text[self.start..self.end]
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .count()
    }

    fn skip_blanks(&mut self) {
        self.at += self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .count();
    }

    /// Moves past `expected` and any blanks after it, if it is next.
    fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected.as_bytes());
        if is_next {
            self.at += expected.len();
            self.skip_blanks();
        }
        is_next
    }

    /// Moves past the next name and any blanks after it. `extra` is the punctuation that a name may hold.
    fn name(&mut self, extra: &[u8]) -> Option<Span> {
        let length = self
            .rest()
            .iter()
            .take_while(|&&byte| is_word_byte(byte) || extra.contains(&byte))
            .count();
        let name = Span::new(self.at, self.at + length);
        self.at += length;
        self.skip_blanks();
        (length > 0).then_some(name)
    }

    fn word(&mut self) -> &'a [u8] {
        self.name(b"").unwrap_or_default().of(self.text)
    }
}

/// Builds an outline in which at most one scope is open at a time.
struct Builder<'a> {
    text: &'a [u8],
    outline: Outline,
    open: Option<u32>,
}

impl<'a> Builder<'a> {
    fn new(file: &File<'a>) -> Builder<'a> {
        Builder {
            text: file.text,
            outline: Outline::default(),
            open: None,
        }
    }

    /// Adds a name. Only locals belong to the open scope.
    fn add(&mut self, name: Span, kind: Kind, line: Span) -> &mut super::Declaration {
        let parent = self
            .open
            .filter(|_| matches!(kind, Kind::Local | Kind::Argument | Kind::Label));
        let index = self.outline.declare(self.text, name, kind, parent);
        let added = &mut self.outline.declarations[index as usize];
        added.extent = line;
        added
    }

    /// Starts a scope, which runs to the end of the text unless it is closed.
    fn open(&mut self, name: Span, kind: Kind, line: Span) {
        self.close(line.start.saturating_sub(1) as usize);
        let extent = Span::new(line.start as usize, self.text.len());
        let added = self.add(name, kind, extent);
        (added.traits, added.body) = (Traits::SCOPE, extent);
        self.open = Some(self.outline.declarations.len() as u32 - 1);
    }

    fn close(&mut self, end: usize) {
        if let Some(open) = self.open.take() {
            let scope = &mut self.outline.declarations[open as usize];
            scope.extent.end = (end as u32).max(scope.at.end);
            scope.body = scope.extent;
        }
    }
}

/// A `#` comment, where `#` starts a word.
fn hash_comment(text: &[u8], at: usize) -> Option<Region> {
    text[..at]
        .last()
        .is_none_or(|&byte| byte.is_ascii_whitespace() || byte == b';')
        .then(|| regions::line_comment(text, at))
}

/// A string that may span lines.
fn long_string(text: &[u8], at: usize) -> Option<Region> {
    let mut from = at + 1;
    loop {
        from += memchr::memchr2(b'"', b'\\', text.get(from..)?)?;
        if text[from] == b'"' {
            return Some(Region::literal(at, from + 1));
        }
        from += 2;
    }
}

/// Cuts `$name`, `${name}` and `$(command)` out of double-quoted strings, since they are references.
fn without_substitutions(text: &[u8], found: Vec<Region>) -> Vec<Region> {
    let mut pieces = Vec::with_capacity(found.len());
    for region in found {
        let (mut start, end) = (region.span.start as usize, region.span.end as usize);
        let substitutes = !region.is_comment && text.get(start) == Some(&b'"');
        while let Some(dollar) = text[start..end]
            .find_byte(b'$')
            .filter(|_| substitutes)
            .map(|at| start + at)
        {
            let rest = &text[dollar + 1..end];
            let length = match rest.first() {
                Some(b'(') => rest.find_byte(b')').unwrap_or(rest.len()),
                first => {
                    usize::from(first == Some(&b'{'))
                        + rest
                            .iter()
                            .skip(usize::from(first == Some(&b'{')))
                            .take_while(|&&byte| is_word_byte(byte))
                            .count()
                }
            };
            pieces.push(Region::literal(start, dollar + 1));
            start = dollar + 1 + length;
        }
        pieces.extend((start < end).then_some(Region {
            span: Span::new(start, end),
            ..region
        }));
    }
    pieces
}
