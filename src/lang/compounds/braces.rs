//! The compound statements of C and C++, whose indentation may say anything.

use super::Compound;
use crate::lang::Span;
use crate::lang::blocks::is_word_byte;
use crate::lang::regions::{Region, code_spans};
use crate::lang::words::{continued_line_end, starts_line};

/// The words that can stand before `(a) b` where that is a cast, and no head.
const BEFORE_CASTS: [&[u8]; 5] = [b"return", b"case", b"throw", b"co_return", b"co_yield"];

/// A head whose statement has not ended.
#[derive(Clone, Copy)]
struct Head {
    start: u32,
    opening: u32,
}

/// How much of a statement has been read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Nothing,
    /// `if`, or a macro that loops. Parentheses would make a head of it.
    Word,
    /// `if (a)`. Anything that starts a statement makes a head of it.
    Call,
    /// `case`, up to its colon.
    Label,
    Other,
}

/// The inside of one pair of braces.
#[derive(Default)]
struct Level {
    /// What the braces themselves belong to.
    own: Option<Head>,
    /// They stand inside parentheses, as a lambda's may, so their end ends no statement.
    is_argument: bool,
    case: Option<Head>,
    /// The heads that govern the present statement: both of `for (;;) if (a) b();`.
    governing: Vec<Head>,
    start: u32,
    progress: Progress,
    parentheses: u32,
}

struct Reader<'a> {
    text: &'a [u8],
    level: Level,
    outer: Vec<Level>,
    /// The last byte of the token before this one.
    previous: u32,
    found: Vec<Compound>,
}

/// The statements in a function's body or an initialiser. `skipped` are the arms of `#if` that repeat
/// a bracket of their siblings.
pub fn by_braces(text: &[u8], regions: &[Region], body: Span, skipped: &[Span]) -> Vec<Compound> {
    let mut reader = Reader {
        text,
        level: Level::default(),
        outer: Vec::new(),
        previous: body.start,
        found: Vec::new(),
    };

    let mut at = body.start as usize;
    for code in code_spans(regions, body) {
        at = at.max(code.start as usize);
        while at < code.end as usize {
            at = if text[at] == b'#' && starts_line(text, at) {
                after_directive(text, at, skipped)
            } else {
                reader.token(at)
            };
        }
    }
    reader.found
}

fn after_directive(text: &[u8], at: usize, skipped: &[Span]) -> usize {
    let end = continued_line_end(text, at);
    let follows = |arm: &&Span| (at..=end + 2).contains(&(arm.start as usize));
    let arm_end = skipped
        .iter()
        .find(follows)
        .map_or(0, |arm| arm.end as usize);
    end.max(arm_end).max(at + 1)
}

impl Reader<'_> {
    /// Reads what starts at an offset, and returns where the next thing does.
    fn token(&mut self, at: usize) -> usize {
        let rest = &self.text[at..];
        let length = match rest {
            [blank, ..] if blank.is_ascii_whitespace() => return at + 1,
            [b':', b':', ..] => 2,
            _ => rest
                .iter()
                .take_while(|&&byte| is_word_byte(byte))
                .count()
                .max(1),
        };

        let token = &rest[..length];
        match token {
            b"{" => self.open(at as u32),
            b"}" => self.close(at as u32),
            _ if self.level.parentheses > 0 => self.in_parentheses(token),
            b";" => self.end_statement(at as u32),
            _ => self.in_statement(token, at as u32),
        }

        self.previous = (at + length - 1) as u32;
        at + length
    }

    fn in_parentheses(&mut self, token: &[u8]) {
        match token {
            b"(" => self.level.parentheses += 1,
            b")" => self.level.parentheses -= 1,
            _ => {}
        }
    }

    fn in_statement(&mut self, token: &[u8], at: u32) {
        let is_word = is_word_byte(token[0]);
        let level = &mut self.level;

        // `if (a) *b = 1;` and `f(a) * b` are told apart by their first words.
        let is_keyword_head = || {
            let head = &self.text[level.start as usize..];
            let word = head.split(|&byte| !is_word_byte(byte)).next();
            matches!(word, Some(b"if" | b"for" | b"while"))
        };
        if level.progress == Progress::Call && (is_word || is_keyword_head()) {
            level.governing.push(Head {
                start: level.start,
                opening: self.previous,
            });
            level.progress = Progress::Nothing;
        }

        if level.progress == Progress::Nothing {
            return self.begin_statement(token, at);
        }
        level.parentheses += u32::from(token == b"(");
        level.progress = match (level.progress, token) {
            (Progress::Word, b"(") => Progress::Call,
            (Progress::Word, b"constexpr") => Progress::Word,
            // A label to go to.
            (Progress::Word, b":") => Progress::Nothing,
            (Progress::Label, b":") => {
                level.case = Some(Head {
                    start: level.start,
                    opening: at,
                });
                Progress::Nothing
            }
            (Progress::Label, _) => Progress::Label,
            _ => Progress::Other,
        };
    }

    fn begin_statement(&mut self, token: &[u8], at: u32) {
        self.level.start = at;
        self.level.parentheses = u32::from(token == b"(");
        self.level.progress = match token {
            b"case" | b"default" => {
                self.end_case();
                Progress::Label
            }
            b"else" | b"do" | b"try" => {
                self.level.governing.push(Head {
                    start: at,
                    opening: at,
                });
                Progress::Nothing
            }
            _ if is_word_byte(token[0]) && !BEFORE_CASTS.contains(&token) => Progress::Word,
            _ => Progress::Other,
        };
    }

    fn open(&mut self, at: u32) {
        let level = &self.level;
        let is_argument = level.parentheses > 0;

        // After `else` or `case 1:`, the braces belong to a head that is known already.
        let own = (level.progress != Progress::Nothing).then_some(Head {
            start: level.start,
            opening: self.previous,
        });
        let is_bare = level.governing.is_empty() && level.case.is_none();
        let own = own.or(is_bare.then_some(Head {
            start: at,
            opening: at,
        }));

        let inner = Level {
            own,
            is_argument,
            ..Level::default()
        };
        self.outer.push(std::mem::replace(&mut self.level, inner));
    }

    fn close(&mut self, at: u32) {
        self.end_case();
        let Some(outer) = self.outer.pop() else {
            return;
        };

        let inner = std::mem::replace(&mut self.level, outer);
        self.found.extend(inner.own.map(|head| head.up_to(at)));
        if !inner.is_argument {
            self.end_statement(at);
        }
    }

    fn end_statement(&mut self, at: u32) {
        let heads = self.level.governing.drain(..);
        self.found.extend(heads.map(|head| head.up_to(at)));
        self.level.progress = Progress::Nothing;
    }

    fn end_case(&mut self) {
        let case = self.level.case.take();
        self.found
            .extend(case.map(|head| head.up_to(self.previous)));
    }
}

impl Head {
    fn up_to(self, last: u32) -> Compound {
        Compound {
            start: self.start,
            opening: self.opening,
            last,
        }
    }
}
