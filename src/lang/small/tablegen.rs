//! TableGen, whose tokens are nearly C's. No `defm` is expanded, and no name is pasted together.

use std::ops::Range;

use super::{File, Small};
use crate::lang::cpp::scanner::DEEPEST;
use crate::lang::cpp::tokens::{NUMBER, STRING, Token, Tokens, WORD};
use crate::lang::cpp::{brackets, lexer};
use crate::lang::{
    Depth, Include, IncludeForm, Kind, Limit, Outline, Region, Span, Traits, regions,
};

pub static TABLEGEN: Small = Small {
    regions: |text| regions::find(text, *b"/\"[", |at| region(text, at)),
    outline,
    keywords: "class def defm defset deftype defvar multiclass let in foreach if then else include field \
        bit bits int string list dag code",
};

/// A `#` before any other word pastes, even at the start of a line.
const DIRECTIVES: [&str; 5] = ["#define", "#ifdef", "#ifndef", "#else", "#endif"];

fn region(text: &[u8], at: usize) -> Option<Region> {
    match &text[at..] {
        [b'"', ..] => regions::quoted(text, at),
        [b'/', b'/', ..] => Some(regions::line_comment(text, at)),
        [b'/', b'*', ..] => Some(nested_comment(text, at)),
        [b'[', b'{', ..] => Some(Region::literal(at, regions::past(text, at + 2, b"}]"))),
        _ => None,
    }
}

fn nested_comment(text: &[u8], start: usize) -> Region {
    let mut depth = 0;
    let mut at = start;
    while at < text.len() {
        let (change, length) = match text[at..] {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            _ => (0, 1),
        };
        depth += change;
        at += length;
        if depth == 0 {
            break;
        }
    }
    Region::comment(start, at)
}

/// The tokens outside directives, with brackets paired.
fn read_tokens(file: &File) -> Vec<Token> {
    let mut lexed = lexer::lex(file.text, file.regions, Span::new(0, file.text.len()));
    lexed.directives.retain(|directive| {
        let mut words = directive
            .span
            .of(file.text)
            .split(|byte| b" \t\r/".contains(byte));
        words
            .next()
            .is_some_and(|first| DIRECTIVES.iter().any(|known| known.as_bytes() == first))
    });

    let mut list = lexed.code(|_| true);
    brackets::pair(file.text, &mut list);
    list
}

fn outline(file: &File) -> Outline {
    let list = read_tokens(file);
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

/// Where the parts of `def NAME#rr<arguments> : Bases { … }` lie, by the indices of their tokens.
struct Record {
    keyword: usize,
    /// Empty for a record with no name. One that is pasted together is kept as it is written.
    name: Range<usize>,
    /// The one before the bases.
    colon: Option<usize>,
    /// The `{`, or the `;` of a record with no body.
    body: usize,
    /// Just after the record.
    end: usize,
}

impl Record {
    /// `range` starts with the keyword.
    fn read(tokens: Tokens, range: Range<usize>) -> Record {
        let keyword = range.start;
        let is_in_name =
            |&index: &usize| matches!(tokens.tag(index), WORD | NUMBER | STRING | b'#' | b'.');
        let name_start = keyword + 1;
        let name_end = name_start + (name_start..range.end).take_while(is_in_name).count();

        // Between angles, `{0, 1}` is a value and no body.
        let mut at = name_end;
        let mut angles = 0;
        let mut colon = None;
        while at < range.end {
            match tokens.tag(at) {
                b';' => break,
                b'{' if angles <= 0 => break,
                b'<' => angles += 1,
                b'>' => angles -= 1,
                b':' if angles == 0 && colon.is_none() => colon = Some(at),
                _ => {}
            }
            at = tokens.skip(at);
        }

        Record {
            keyword,
            name: name_start..name_end,
            colon,
            body: at,
            end: tokens.skip(at),
        }
    }
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    depth: Depth,
    outline: Outline,
}

impl Reader<'_> {
    fn statements(&mut self, range: Range<usize>, parent: Option<u32>, nesting: u32) {
        if nesting > DEEPEST {
            self.outline.limit = Some(Limit::Nesting);
            return;
        }

        let mut at = range.start;
        while at < range.end {
            at = self.statement(at..range.end, parent, nesting);
        }
    }

    /// Reads what the range starts with, and returns the index after that.
    fn statement(&mut self, range: Range<usize>, parent: Option<u32>, nesting: u32) -> usize {
        let tokens = self.tokens;
        let at = range.start;
        match tokens.word(at) {
            b"class" => self.record(range, Kind::Class, parent, nesting),
            b"def" => self.record(range, Kind::Def, parent, nesting),
            b"defm" => self.record(range, Kind::Defm, parent, nesting),
            b"multiclass" => self.record(range, Kind::Multiclass, parent, nesting),
            b"defvar" => self.assigned_name(range, Kind::Variable, parent),
            b"deftype" => self.assigned_name(range, Kind::Typedef, parent),
            // Its records follow, in braces, and are not its members.
            b"defset" => self.assigned_name(range, Kind::Variable, parent),
            b"include" if tokens.tag(at + 1) == STRING => {
                self.include(tokens.at(at + 1));
                at + 2
            }
            // The body of a `let` or a `foreach`.
            b"{" => {
                self.statements(tokens.inside(at), parent, nesting + 1);
                tokens.skip(at)
            }
            _ => tokens.skip(at),
        }
    }

    /// Adds the name before the `=` of `defset list<Op> All = …`, and returns the index after it.
    fn assigned_name(&mut self, range: Range<usize>, kind: Kind, parent: Option<u32>) -> usize {
        let tokens = self.tokens;
        let is_in_head = |&index: &usize| matches!(tokens.tag(index), WORD | NUMBER | b'<' | b'>');
        let end = range.start + range.clone().take_while(is_in_head).count();

        if end > range.start + 1 && tokens.tag(end) == b'=' && tokens.before(end) == WORD {
            self.outline
                .declare(tokens.text, tokens.at(end - 1), kind, parent);
        }
        end
    }

    fn include(&mut self, with_quotes: Span) {
        let at = Span {
            start: with_quotes.start + 1,
            end: with_quotes.end - 1,
        };
        self.outline
            .includes
            .push(Include::new(at, IncludeForm::Quoted));
    }

    /// Reads the record that the range starts with, and returns the index after it.
    fn record(
        &mut self,
        range: Range<usize>,
        kind: Kind,
        parent: Option<u32>,
        nesting: u32,
    ) -> usize {
        let tokens = self.tokens;
        let record = Record::read(tokens, range);
        let index = self.declare(&record, kind, parent);

        if self.depth == Depth::Locals && tokens.tag(record.name.end) == b'<' {
            let arguments = record.name.end + 1..record.colon.unwrap_or(record.body);
            self.typed_names(arguments, Kind::Argument, index);
        }

        let body = tokens.inside(record.body);
        match kind {
            Kind::Multiclass => self.statements(body, Some(index), nesting + 1),
            Kind::Class => self.typed_names(body, Kind::Member, index),
            _ => {}
        }
        record.end
    }

    fn declare(&mut self, record: &Record, kind: Kind, parent: Option<u32>) -> u32 {
        let tokens = self.tokens;

        // A record with no name, as in `def : Pat<…>`, is placed at its keyword.
        let has_name = !record.name.is_empty();
        let name = if has_name {
            tokens.span(record.name.clone())
        } else {
            let start = tokens.at(record.keyword).start;
            Span { start, end: start }
        };

        let index = self.outline.declare(tokens.text, name, kind, parent);
        let added = &mut self.outline.declarations[index as usize];
        added.traits.set(Traits::SCOPE, has_name);
        added.extent = tokens.span(record.keyword..record.end);
        added.body = tokens.span(record.body..record.end);
        if let Some(colon) = record.colon {
            added.value = tokens.span(colon + 1..record.body);
        }
        index
    }

    /// Adds each name that follows a type, as in `bits<4> Size = 0`. `let Size = 0` declares none.
    fn typed_names(&mut self, range: Range<usize>, kind: Kind, parent: u32) {
        let tokens = self.tokens;
        for index in tokens.outer(range) {
            let follows_type =
                matches!(tokens.before(index), WORD | b'>') && !tokens.is(index - 1, "let");
            let ends_declarator = matches!(tokens.tag(index + 1), b'=' | b';' | b',' | b'>');
            if tokens.tag(index) == WORD && follows_type && ends_declarator {
                let name = tokens.at(index);
                self.outline.declare(tokens.text, name, kind, Some(parent));
            }
        }
    }
}
