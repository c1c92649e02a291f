//! TableGen. Its tokens are C's.

use std::ops::Range;

use super::{File, Small};
use crate::lang::cpp::literals;
use crate::lang::cpp::scanner::DEEPEST;
use crate::lang::cpp::tokens::{self, NUMBER, STRING, Tokens, WORD};
use crate::lang::{Declaration, Depth, Include, Kind, Limit, Outline, Span, Traits};

pub static TABLEGEN: Small = Small {
    regions: literals::regions,
    outline,
    keywords: "class def defm defset defvar multiclass let in foreach if then else include field bit bits int string list dag code",
};

fn outline(file: &File) -> Outline {
    let list = tokens::read(file.text, file.regions, Span::new(0, file.text.len()), &[]);
    let mut reader = Reader {
        tokens: Tokens {
            text: file.text,
            list: &list,
        },
        depth: file.depth,
        outline: Outline::default(),
    };
    reader.statements(0..list.len(), None, 0);
    reader.outline
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    depth: Depth,
    outline: Outline,
}

impl Reader<'_> {
    fn statements(&mut self, range: Range<usize>, parent: Option<u32>, nesting: u32) {
        let (tokens, mut at) = (self.tokens, range.start);
        if nesting > DEEPEST {
            self.outline.limit = Some(Limit::Nesting);
            return;
        }
        while at < range.end {
            at = match tokens.word(at) {
                b"class" => self.record(at..range.end, Kind::Class, parent, nesting),
                b"def" => self.record(at..range.end, Kind::Def, parent, nesting),
                b"defm" => self.record(at..range.end, Kind::Defm, parent, nesting),
                b"multiclass" => self.record(at..range.end, Kind::Multiclass, parent, nesting),
                b"defvar" if tokens.tag(at + 1) == WORD => {
                    self.outline
                        .declare(tokens.text, tokens.at(at + 1), Kind::Variable, parent);
                    at + 2
                }
                b"include" if tokens.tag(at + 1) == STRING => {
                    let Span { start, end } = tokens.at(at + 1);
                    self.outline.includes.push(Include {
                        at: Span {
                            start: start + 1,
                            end: end - 1,
                        },
                        angled: false,
                        conditional: false,
                    });
                    at + 2
                }
                // The body of a `let` or a `foreach`.
                b"{" => {
                    self.statements(tokens.inside(at), parent, nesting + 1);
                    tokens.skip(at)
                }
                _ => tokens.skip(at),
            };
        }
    }

    /// Reads `def NAME#rr<arguments> : Bases { … }`, and returns the index after it. A name that is pasted together
    /// is kept as it is written.
    fn record(
        &mut self,
        range: Range<usize>,
        kind: Kind,
        parent: Option<u32>,
        nesting: u32,
    ) -> usize {
        let (tokens, keyword) = (self.tokens, range.start);
        let is_name =
            |&index: &usize| matches!(tokens.tag(index), WORD | NUMBER | STRING | b'#' | b'.');
        let name = keyword + 1..keyword + 1 + (keyword + 1..range.end).take_while(is_name).count();
        let (mut stop, mut colon, mut angles) = (name.end, None, 0);
        while stop < range.end
            && tokens.tag(stop) != b';'
            && (tokens.tag(stop) != b'{' || angles > 0)
        {
            angles += i32::from(tokens.tag(stop) == b'<') - i32::from(tokens.tag(stop) == b'>');
            colon = colon.or((tokens.tag(stop) == b':' && angles == 0).then_some(stop));
            stop = tokens.skip(stop);
        }
        let end = tokens.skip(stop);
        let at = if name.is_empty() {
            Span {
                end: tokens.at(keyword).start,
                ..tokens.at(keyword)
            }
        } else {
            tokens.span(name.clone())
        };
        let index = self.outline.declare(tokens.text, at, kind, parent);
        let found = &mut self.outline.declarations[index as usize];
        let value = colon.map_or(Span::EMPTY, |colon| tokens.span(colon + 1..stop));
        let traits = if name.is_empty() {
            Traits::empty()
        } else {
            Traits::SCOPE
        };
        *found = Declaration {
            extent: tokens.span(keyword..end),
            body: tokens.span(stop..end),
            value,
            traits,
            ..found.clone()
        };
        if self.depth == Depth::Locals && tokens.tag(name.end) == b'<' {
            self.typed_names(name.end + 1..colon.unwrap_or(stop), Kind::Argument, index);
        }
        match kind {
            Kind::Multiclass => self.statements(tokens.inside(stop), Some(index), nesting + 1),
            Kind::Class => self.typed_names(tokens.inside(stop), Kind::Member, index),
            _ => {}
        }
        end
    }

    /// Adds each name that follows a type, as in `bits<4> Size = 0`.
    fn typed_names(&mut self, range: Range<usize>, kind: Kind, parent: u32) {
        let tokens = self.tokens;
        for index in tokens.outer(range) {
            let follows_type =
                matches!(tokens.before(index), WORD | b'>') && !tokens.is(index - 1, "let");
            if tokens.tag(index) == WORD
                && follows_type
                && matches!(tokens.tag(index + 1), b'=' | b';' | b',' | b'>')
            {
                self.outline
                    .declare(tokens.text, tokens.at(index), kind, Some(parent));
            }
        }
    }
}
