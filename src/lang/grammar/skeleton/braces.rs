//! The cuts of the languages with braces: the blocks and the statements that declare nothing.

use bstr::ByteSlice;

use crate::lang::regions::code_spans;
use crate::lang::words::is_word_byte;
use crate::lang::{Depth, Region, Span};

/// Less than this is read sooner than it is left out.
const SHORTEST_CUT: usize = 4;
/// A statement that starts so belongs with the one before it.
const PIECES: [&[u8]; 2] = [b"else", b"while"];
/// How many brackets one brace can make up for.
const MOST_UNCLOSED: usize = 32;
/// A line that is longer has no indent worth finding.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Rust,
    Go,
    Java,
    Ecmascript,
}

/// What a statement has turned out to be, so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Head {
    #[default]
    Unknown,
    Function,
    /// Its braces hold declarations, as a class's do.
    Holder,
    /// Java's, whose constants can have bodies of their own.
    Enum,
    /// TypeScript's `type T = …`, in which a brace opens a type.
    Alias,
}

/// What has been seen inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The offset of its opening bracket. The file's own level has none.
    open: Option<usize>,
    /// Where the parentheses before it opened, since a head can have several lines.
    head_start: usize,
    is_code: bool,
    /// Something in it declares, before its last statement.
    has_declared: bool,
    /// Its last statement does, or cannot be left out for another reason.
    declares: bool,
    /// Where that statement starts, and how many cuts there were then.
    statement: (usize, usize),
    /// How many cuts there were when it opened.
    earlier_cuts: usize,
    head: Head,
    /// The last `=`, `:`, `,` or `;`.
    separator: u8,
    /// The word that stands before its opening bracket.
    caller: Span,
    /// It holds the arguments of a `new`.
    is_construction: bool,
    /// Its statement has had a pair of them.
    has_parentheses: bool,
    /// A `new` is waiting for its arguments.
    has_new: bool,
    /// A `):` has started a type of result.
    has_result: bool,
    /// It is the body of a `switch`.
    has_labels: bool,
    /// It is a Java enum's, and the constants are not over.
    lists_constants: bool,
}

struct Scanner<'t> {
    text: &'t [u8],
    style: Style,
    depth: Depth,
    level: Level,
    outer: Vec<Level>,
    /// The last pair of parentheses that closed.
    closed: Level,
    /// The last sign or word.
    previous: Span,
    cuts: Vec<Span>,
    is_unbalanced: bool,
    /// A brace that starts its line closes the block with that line's indent, and no other brace
    /// closes a block of several lines.
    trusts_indents: bool,
}

/// Whether the parentheses after a word hold an expression of a statement, and no parameters.
fn is_statement(word: &[u8]) -> bool {
    matches!(
        word,
        b"if" | b"for" | b"while" | b"switch" | b"catch" | b"await" | b"with"
    )
}

/// Whether the parentheses after a word cannot be empty, or hold something that the outline has.
fn needs_parentheses(word: &[u8]) -> bool {
    let is_declaring = matches!(
        word,
        b"pub" | b"constructor" | b"require" | b"import" | b"extends"
    );
    let is_operator = matches!(
        word,
        b"new" | b"void" | b"typeof" | b"keyof" | b"delete" | b"yield"
    );
    let is_infix = matches!(
        word,
        b"instanceof" | b"in" | b"of" | b"as" | b"is" | b"satisfies"
    );
    let starts_statement = matches!(word, b"default" | b"return" | b"throw" | b"else" | b"case");

    is_declaring || is_operator || is_infix || starts_statement || is_statement(word)
}

pub fn cuts(text: &[u8], regions: &[Region], depth: Depth, style: Style) -> Vec<Span> {
    let mut scanner = Scanner::new(text, style, depth);
    scanner.scan(regions);
    if !scanner.is_unbalanced {
        return scanner.cuts;
    }

    // A bracket too many or too few stays inside its own function.
    let mut scanner = Scanner {
        trusts_indents: true,
        ..Scanner::new(text, style, depth)
    };
    scanner.scan(regions);
    scanner.cuts
}

impl<'t> Scanner<'t> {
    fn new(text: &'t [u8], style: Style, depth: Depth) -> Scanner<'t> {
        Scanner {
            text,
            style,
            depth,
            level: Level::default(),
            outer: Vec::new(),
            closed: Level::default(),
            previous: Span::EMPTY,
            cuts: Vec::new(),
            is_unbalanced: false,
            trusts_indents: false,
        }
    }

    fn scan(&mut self, regions: &[Region]) {
        let text = self.text;
        for code in code_spans(regions, Span::new(0, text.len())) {
            let mut at = code.start as usize;
            while at < code.end as usize {
                let rest = &text[at..code.end as usize];
                if rest[0].is_ascii_whitespace() {
                    at += 1;
                    continue;
                }

                let letters = rest.iter().take_while(|&&byte| is_word_byte(byte)).count();
                let token = Span::new(at, at + letters.max(1));
                if letters > 0 {
                    self.word(token);
                } else {
                    self.sign(at);
                }
                self.previous = token;
                at = token.end as usize;
            }
        }
        self.is_unbalanced |= !self.outer.is_empty();
    }

    fn previous(&self) -> &'t [u8] {
        self.previous.of(self.text)
    }

    fn word(&mut self, at: Span) {
        let word = at.of(self.text);
        let head = match (self.style, word) {
            (Style::Rust, b"fn") | (Style::Ecmascript, b"function") => Head::Function,
            (
                Style::Rust,
                b"struct" | b"enum" | b"trait" | b"impl" | b"mod" | b"use" | b"union",
            )
            | (Style::Java, b"class" | b"interface" | b"record")
            | (Style::Ecmascript, b"class" | b"interface" | b"enum" | b"namespace" | b"module") => {
                Head::Holder
            }
            (Style::Rust, b"macro_rules") => Head::Function,
            (Style::Java, b"enum") => Head::Enum,
            (Style::Rust | Style::Go | Style::Ecmascript, b"type") => Head::Alias,
            (Style::Java | Style::Ecmascript, b"case" | b"default") => {
                return self.level.has_labels = true;
            }
            (Style::Java, b"new") => return self.level.has_new = true,
            (Style::Ecmascript, b"require" | b"import") => return self.level.declares = true,
            (Style::Ecmascript, b"const" | b"let" | b"var") => {
                self.level.has_result = false;
                return self.level.head = Head::Unknown;
            }
            _ => return,
        };

        // `area: function () {` goes by its key.
        self.level.declares |= word == b"function"
            && self.style == Style::Ecmascript
            && matches!(self.level.separator, b':' | b'=');

        // `Shape.class`, `x.(type)`, `fn(u8)` and `record = 1` declare nothing.
        let next = self.text[at.end as usize..]
            .trim_ascii_start()
            .first()
            .copied();
        let is_named = next.is_some_and(|next| is_word_byte(next) || b"<{*!'\"$:".contains(&next));
        let is_key = self.style == Style::Ecmascript && next == Some(b':');
        let is_alias_in_go = self.style == Style::Go && next == Some(b'(');
        if self.previous() == b"." || is_key || !is_named && !is_alias_in_go {
            return;
        }

        // In Rust, the first word decides: `fn all() -> impl Iterator {`.
        if self.level.head == Head::Unknown || self.style != Style::Rust {
            self.level.head = head;
        }
        self.level.declares = true;

        // With no semicolon, this is what ends `declare function stop(): void`.
        self.level.has_result = false;
    }

    fn sign(&mut self, at: usize) {
        let sign = self.text[at];
        match sign {
            b'(' | b'[' | b'{' => self.open(at),
            b')' | b']' | b'}' => self.close(at),
            b';' => {
                self.cut_statement(at);
                self.end_statement();
                self.level.lists_constants = false;
            }
            b':' if self.previous() == b")" => {
                self.level.has_result = true;
                self.level.separator = sign;
            }
            b'=' if self.text.get(at + 1) == Some(&b'>') => {
                // `const area = () =>` and `area: () =>` are functions with names.
                let is_named = matches!(self.level.separator, b'=' | b':');
                self.level.declares |= self.style == Style::Ecmascript && is_named;
            }
            b'=' | b':' | b',' => {
                self.level.declares |= sign == b'=' && self.assigns_member(at);
                self.level.separator = sign;
            }
            _ => {}
        }
    }

    /// `this.size = 1` and `exports.size = 1`.
    fn assigns_member(&self, equals: usize) -> bool {
        let before = &self.text[..self.previous.start as usize];
        let after = self.text[equals + 1..].trim_ascii_start();
        self.style == Style::Ecmascript
            && (before.ends_with(b"this.") && !after.starts_with(b"=")
                || before.ends_with(b"exports."))
    }

    /// In a block that must be read for one statement, the others are left out.
    fn cut_statement(&mut self, semicolon: usize) {
        let is_in_block =
            self.level.is_code && self.level.open.is_some_and(|open| self.text[open] == b'{');
        if !is_in_block || self.trusts_indents || self.style == Style::Go {
            return;
        }

        let (start, earlier_cuts) = self.level.statement;
        let code = self.text[start..semicolon].trim_ascii_start();
        let next = self.text[semicolon + 1..].trim_ascii_start();
        let is_piece = |code: &[u8]| PIECES.iter().any(|word| code.starts_with(word));

        if !self.level.declares && !self.level.has_labels && !is_piece(code) && !is_piece(next) {
            self.cuts.truncate(earlier_cuts);
            self.cuts.push(Span::new(start, semicolon + 1));
        }
        self.level.has_declared |= std::mem::take(&mut self.level.declares);
        self.level.statement = (semicolon + 1, self.cuts.len());
    }

    fn end_statement(&mut self) {
        self.level.head = Head::Unknown;
        self.level.separator = b';';
        self.level.has_result = false;
        self.level.has_new = false;
        self.level.has_parentheses = false;
    }

    fn open(&mut self, at: usize) {
        let is_brace = self.text[at] == b'{';
        let is_code = if is_brace {
            self.brace_opens_code()
        } else {
            // A table: `const NAMES = [`.
            let is_table = self.text[at] == b'['
                && matches!(self.previous(), b"=" | b"&")
                && self.level.separator == b'='
                && self.level.head != Head::Alias;
            self.level.is_code || is_table && self.style != Style::Go
        };

        let inner = Level {
            open: Some(at),
            head_start: self
                .closed
                .open
                .filter(|_| self.level.has_parentheses)
                .unwrap_or(at),
            is_code,
            earlier_cuts: self.cuts.len(),
            statement: (at + 1, self.cuts.len()),
            caller: self.previous,
            is_construction: std::mem::take(&mut self.level.has_new),
            lists_constants: is_brace && self.level.head == Head::Enum,
            ..Level::default()
        };
        self.outer.push(std::mem::replace(&mut self.level, inner));
    }

    fn brace_opens_code(&mut self) -> bool {
        let Level { head, is_code, .. } = self.level;
        match self.style {
            Style::Go => !matches!(self.previous(), b"struct" | b"interface"),
            Style::Rust => match head {
                Head::Function => true,
                Head::Holder => false,
                // `const ORIGIN: Point = Point {`
                _ => is_code || self.level.separator == b'=',
            },
            Style::Java => {
                let is_anonymous_class = self.previous() == b")" && self.closed.is_construction;
                self.level.declares |= is_anonymous_class;
                !is_anonymous_class
                    && !self.level.lists_constants
                    && !matches!(head, Head::Holder | Head::Enum)
            }
            Style::Ecmascript => self.brace_opens_script(),
        }
    }

    fn brace_opens_script(&mut self) -> bool {
        let Level {
            head,
            is_code,
            has_result,
            ..
        } = self.level;
        let previous = self.previous();
        let is_arrow = self.text[..self.previous.end as usize].ends_with(b"=>");
        // `(value): value is { size: number }`
        let continues_type = matches!(
            previous,
            b":" | b"|" | b"&" | b"<" | b"," | b"extends" | b"is"
        );

        if previous == b")" && head != Head::Holder
            || has_result && !continues_type && !is_arrow && head != Head::Alias
        {
            // `area() {` is a method, and `if (ready) {` is not.
            let caller = self.closed.caller.of(self.text);
            self.level.declares |= !is_statement(caller) && caller != b"function";
            return true;
        }
        match head {
            Head::Holder | Head::Alias => false,
            _ => is_code || is_arrow || previous == b"=",
        }
    }

    fn close(&mut self, at: usize) {
        let opener = match self.text[at] {
            b')' => b'(',
            b']' => b'[',
            _ => b'{',
        };
        if self.trusts_indents && opener == b'{' && !self.close_by_indent(at) {
            return;
        }
        if self.level.open.map(|open| self.text[open]) != Some(opener) {
            self.is_unbalanced = true;
            return;
        }

        let closed = self.leave();
        let inside = Span::new(closed.open.map_or(at, |open| open + 1), at);
        let is_block = opener == b'{' || opener == b'[' && !self.level.is_code;
        let is_idle = is_block && closed.is_code || opener == b'(' && self.are_unneeded(&closed);
        if is_idle && !closed.declares && inside.len() >= SHORTEST_CUT {
            self.cuts.truncate(closed.earlier_cuts);
            self.cuts.push(inside);
        }

        match opener {
            b'(' => {
                self.closed = closed;
                self.level.has_parentheses = true;
            }
            // A type of result can have braces of its own, and so can an alias.
            b'{' if closed.is_code || !self.level.has_result && self.level.head != Head::Alias => {
                self.end_statement()
            }
            _ => {}
        }
    }

    /// Whether some parentheses hold the parameters of a function or the arguments of an attribute,
    /// which tell the outline nothing.
    fn are_unneeded(&self, parentheses: &Level) -> bool {
        let caller = parentheses.caller;
        let word = caller.of(self.text);

        // `area(` and `area<T>(`, but not `=> (`.
        let is_named = word.first().is_some_and(|&first| is_word_byte(first))
            || word == b">" && !self.text[..caller.end as usize].ends_with(b"=>");

        self.depth != Depth::Locals
            && matches!(self.style, Style::Rust | Style::Ecmascript)
            && !self.level.is_code
            && is_named
            && !needs_parentheses(word)
    }

    fn leave(&mut self) -> Level {
        let outer = self.outer.pop().unwrap_or_default();
        let mut closed = std::mem::replace(&mut self.level, outer);
        closed.declares |= closed.has_declared;
        self.level.declares |= closed.declares;
        closed
    }

    /// Leaves the brackets that were never closed before a `}`, and says whether it closes any.
    fn close_by_indent(&mut self, at: usize) -> bool {
        let own = self.indent_at(at);
        let starts_line = own.is_some_and(|indent| self.line_start(at) == Some(at - indent));
        if !starts_line {
            // It cannot close a block whose brace ended a line.
            let after_open = self.level.open.map(|open| &self.text[open + 1..]);
            return after_open
                .is_some_and(|after| !after.starts_with(b"\n") && !after.starts_with(b"\r"));
        }

        let is_partner = |level: &Level| {
            let brace = level.open.filter(|&open| self.text[open] == b'{');
            brace.is_some_and(|open| {
                [open, level.head_start]
                    .iter()
                    .any(|&start| self.indent_at(start) == own)
            })
        };
        let levels = std::iter::once(&self.level).chain(self.outer.iter().rev());
        let Some(unclosed) = levels.take(MOST_UNCLOSED).position(is_partner) else {
            return false;
        };

        for _ in 0..unclosed {
            self.leave();
        }
        true
    }

    fn line_start(&self, offset: usize) -> Option<usize> {
        let from = offset.saturating_sub(LONGEST_LINE);
        let newline = self.text[from..offset].rfind_byte(b'\n');
        newline
            .map(|newline| from + newline + 1)
            .or((from == 0).then_some(0))
    }

    fn indent_at(&self, offset: usize) -> Option<usize> {
        let line = &self.text[self.line_start(offset)?..=offset];
        Some(line.len() - line.trim_ascii_start().len())
    }
}
