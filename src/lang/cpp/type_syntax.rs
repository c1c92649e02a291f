//! Types as they are written. What their names mean is for others to find out.
//!
//! What is read here stands on its own, so it can come from a macro's expansion as well as a file.

use std::ops::Range;

use bstr::ByteSlice;

use super::builtin::Builtin;
use super::evaluate;
use super::keywords::{Keyword, is_cpp_builtin, looks_like_macro};
use super::tokens::{NUMBER, SCOPE, STRING, Tokens, WORD};
use crate::lang::Span;

/// How deeply template arguments, and the parentheses of a declarator, may nest.
const DEEPEST: u32 = 24;

/// `a::b<c>::d`.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// It starts with `::`.
    pub is_global: bool,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub at: Span,
    /// `None` without angle brackets: `Box` is not `Box<>`.
    pub arguments: Option<Vec<TypeSyntax>>,
}

#[derive(Clone, Debug, Default)]
pub enum Base {
    #[default]
    Unknown,
    Builtin(Builtin),
    Auto,
    Named(Path),
    /// `struct a`.
    Tagged(Path),
    /// `decltype` or `typeof` of this text.
    Of(String),
    /// The class whose body opens at this offset.
    Defined(u32),
    /// The call of a macro, as in `STACK_OF(X509) *chain`.
    MacroCall(String),
    /// A template argument that is a plain number, `true` or `false`.
    Constant(i64),
    /// A template argument that is worked out, as `N - 1` is.
    Value(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reference {
    #[default]
    None,
    Lvalue,
    Rvalue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Pointer,
    MemberPointer,
    /// The `const` of `char *const`.
    Const,
    Reference(Reference),
    Array,
    Function,
}

#[derive(Clone, Debug, Default)]
pub struct TypeSyntax {
    pub base: Base,
    pub is_const: bool,
    /// Applied to the base in order: `int *(*)()` is pointer, function, pointer.
    pub layers: Vec<Layer>,
    /// It has three dots.
    pub is_pack: bool,
}

/// Finds where the template arguments that may open at a token end.
pub type Angles<'a> = fn(Tokens<'a>, usize) -> Option<usize>;

impl Path {
    /// The path that plain text such as `::a::b` spells.
    pub fn of(text: &str) -> Path {
        let names = text
            .split("::")
            .map(str::trim)
            .filter(|name| !name.is_empty());
        Path {
            is_global: text.starts_with("::"),
            parts: names.map(Part::plain).collect(),
        }
    }

    /// Its one part, if nothing qualifies it.
    pub fn unqualified(&self) -> Option<&Part> {
        match &self.parts[..] {
            [only] if !self.is_global => Some(only),
            _ => None,
        }
    }
}

impl Part {
    pub fn plain(name: &str) -> Part {
        Part {
            name: name.to_owned(),
            at: Span::EMPTY,
            arguments: None,
        }
    }
}

impl TypeSyntax {
    pub fn of(base: Base) -> TypeSyntax {
        TypeSyntax {
            base,
            ..TypeSyntax::default()
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.base {
            Base::Named(path) | Base::Tagged(path) => Some(path),
            _ => None,
        }
    }
}

/// Reads the path at `at`, and returns it with the index after it.
pub fn path<'a>(tokens: Tokens<'a>, at: usize, angles: Angles<'a>) -> (Path, usize) {
    nested_path(tokens, at, angles, 0)
}

fn nested_path<'a>(
    tokens: Tokens<'a>,
    mut at: usize,
    angles: Angles<'a>,
    depth: u32,
) -> (Path, usize) {
    let mut path = Path {
        is_global: tokens.tag(at) == SCOPE,
        parts: Vec::new(),
    };
    at += usize::from(path.is_global);

    loop {
        if tokens.is(at, "template") && tokens.tag(at + 1) == WORD {
            at += 1;
        }
        let name = tokens.word(at).to_str_lossy().into_owned();
        let mut part = Part {
            name,
            at: tokens.at(at),
            arguments: None,
        };
        at += 1;

        if tokens.tag(at) == b'<'
            && let Some(after) = angles(tokens, at)
        {
            let ranges = tokens.split(at + 1..after - 1, Tokens::after_angles);
            let argument = |range| template_argument(tokens, range, depth + 1);
            part.arguments = Some(ranges.into_iter().map(argument).collect());
            at = after;
        }
        path.parts.push(part);

        if tokens.tag(at) != SCOPE || tokens.tag(at + 1) != WORD {
            return (path, at);
        }
        at += 1;
    }
}

/// Reads a template argument: a type or a value.
pub fn template_argument(tokens: Tokens, range: Range<usize>, depth: u32) -> TypeSyntax {
    if depth > DEEPEST {
        return TypeSyntax::default();
    }

    let constant = match tokens.word(range.start) {
        b"true" => Some(1),
        b"false" => Some(0),
        word if tokens.tag(range.start) == NUMBER => evaluate::number(&word.to_str_lossy()),
        _ => None,
    };
    if let Some(constant) = constant.filter(|_| range.len() == 1) {
        return TypeSyntax::of(Base::Constant(constant));
    }

    if is_calculation(tokens, range.clone()) {
        let is_pack = range.len() > 3 && tokens.is_pair(range.end - 2, b"..");
        let value = tokens.span(range.start..range.end - if is_pack { 3 } else { 0 });
        return TypeSyntax {
            is_pack,
            ..TypeSyntax::of(Base::Value(value.of(tokens.text).to_str_lossy().into()))
        };
    }
    Reader::new(tokens, range, Naming::Abstract, depth).read().0
}

/// Whether a template argument is `N + 1`, `!a` or `a<T>::value && b`, and so no type.
fn is_calculation(tokens: Tokens, range: Range<usize>) -> bool {
    let mut at = range.start;
    while at < range.end {
        let is_operator = match tokens.tag(at) {
            b'+' | b'-' | b'!' | b'|' | b'=' | b'?' | b'/' | b'%' | b'~' | b'>' | NUMBER => true,
            b'*' | b'&' => at + 1 < range.end && tokens.is_name(at + 1),
            b'(' => at == range.start,
            _ => tokens.keyword(at) == Some(Keyword::Expression),
        };
        if is_operator {
            return true;
        }
        at = tokens.after_angles(at).unwrap_or_else(|| tokens.skip(at));
    }
    false
}

/// Reads a type with no declared name in it, as in a cast.
pub fn type_id(tokens: Tokens, range: Range<usize>) -> TypeSyntax {
    Reader::new(tokens, range, Naming::Abstract, 0).read().0
}

/// Reads a type that may have a declared name in it, as a parameter does, and that name.
pub fn named_type(tokens: Tokens, range: Range<usize>) -> (TypeSyntax, Span) {
    Reader::new(tokens, range, Naming::Named, 0).read()
}

/// Reads a declaration's type from its specifiers and its declarator.
pub fn declared(specifiers: Tokens, declarator: Tokens, name: Span) -> TypeSyntax {
    let mut written = type_id(specifiers, 0..specifiers.len());
    read_declarator(declarator, 0..declarator.len(), name, &mut written);
    written
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Abstract,
    Named,
}

/// Reads the words of a type, among which may be macros and the declared name.
struct Reader<'a> {
    tokens: Tokens<'a>,
    range: Range<usize>,
    naming: Naming,
    depth: u32,
    written: TypeSyntax,
    /// The base so far is only a guess. In `API Widget *w`, `API` gives way to `Widget`.
    is_open: bool,
}

impl<'a> Reader<'a> {
    fn new(tokens: Tokens<'a>, range: Range<usize>, naming: Naming, depth: u32) -> Reader<'a> {
        Reader {
            tokens,
            range,
            naming,
            depth,
            written: TypeSyntax::default(),
            is_open: true,
        }
    }

    fn read(mut self) -> (TypeSyntax, Span) {
        let mut at = self.range.start;
        while at < self.range.end
            && let Some(next) = self.specifier(at)
        {
            at = next;
        }

        let name = read_declarator(
            self.tokens,
            at..self.range.end,
            Span::EMPTY,
            &mut self.written,
        );
        (self.written, name)
    }

    /// Reads one specifier, and returns the index after it. `None` where the declarator starts.
    fn specifier(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        match tokens.tag(at) {
            WORD | SCOPE => {}
            // `[[nodiscard]]`, and the string of `extern "C"`.
            b'[' if tokens.tag(at + 1) == b'[' => return Some(tokens.skip(at)),
            STRING => return Some(at + 1),
            _ => return None,
        }

        let word = tokens.word(at);
        let after_parentheses = if tokens.tag(at + 1) == b'(' {
            tokens.skip(at + 1)
        } else {
            at + 1
        };

        Some(match tokens.keyword(at) {
            Some(Keyword::Qualifier) => {
                self.written.is_const |= word.ends_with(b"const");
                at + 1
            }
            Some(Keyword::Annotation) => after_parentheses,
            Some(Keyword::TypeOf) => self.type_of(at),
            Some(Keyword::Builtin) => self.builtin(at),
            Some(Keyword::Tag) => self.tagged(at),
            Some(_) => at + 1,
            None if self.is_open && is_cpp_builtin(word) => self.builtin(at),
            None if self.is_open && word == b"class" => self.tagged(at),
            None if self.is_open && is_cpp_specifier(word) => at + 1,
            None => return self.name(at),
        })
    }

    fn settle(&mut self, base: Base) {
        self.written.base = base;
        self.is_open = false;
    }

    fn builtin(&mut self, at: usize) -> usize {
        let so_far = match self.written.base {
            Base::Builtin(builtin) => Some(builtin),
            _ => None,
        };
        self.settle(match self.tokens.word(at) {
            b"auto" | b"__auto_type" => Base::Auto,
            word => Base::Builtin(Builtin::with_word(so_far, word)),
        });
        at + 1
    }

    fn type_of(&mut self, at: usize) -> usize {
        let tokens = self.tokens;
        // `_Atomic int` has no parentheses, and changes nothing that matters here.
        if tokens.tag(at + 1) != b'(' {
            return at + 1;
        }

        let after = tokens.skip(at + 1);
        if tokens.tag(after) == SCOPE && tokens.touches_next(after - 1) {
            // `decltype(a)::b` is not followed.
            self.settle(Base::Unknown);
            return nested_path(tokens, after, Tokens::after_angles, self.depth).1;
        }

        let operand = tokens.span(tokens.inside(at + 1)).of(tokens.text);
        // `decltype(auto)` keeps what its value has of `const` and `&`, as `auto &&` does.
        if operand == b"auto" {
            self.written
                .layers
                .push(Layer::Reference(Reference::Rvalue));
        }
        self.settle(if operand == b"auto" {
            Base::Auto
        } else {
            Base::Of(operand.to_str_lossy().into())
        });
        after
    }

    /// Reads `struct a` or `struct a { … }`.
    fn tagged(&mut self, keyword: usize) -> usize {
        let tokens = self.tokens;
        let mut rest = tokens.outer(keyword..self.range.end);
        if let Some(open) = rest.find(|&index| tokens.tag(index) == b'{') {
            self.settle(Base::Defined(tokens.at(open).start));
            return tokens.skip(open);
        }

        let (path, after) = nested_path(tokens, keyword + 1, Tokens::after_angles, self.depth);
        self.settle(Base::Tagged(path));
        after
    }

    /// Reads a word that can be the type, a macro or the declared name. `None` for the last.
    fn name(&mut self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let word = tokens.word(at);
        let (path, after) = nested_path(tokens, at, Tokens::after_angles, self.depth);
        let is_macro = after == at + 1 && looks_like_macro(word);
        let has_base = !matches!(self.written.base, Base::Unknown);

        let starts_member_pointer = tokens.tag(after) == SCOPE && tokens.tag(after + 1) == b'*';
        let is_last = after >= self.range.end || !matches!(tokens.tag(after), WORD | b'*' | b'&');
        let is_declared = self.naming == Naming::Named && (is_last || !self.is_open && !is_macro);
        if has_base && (is_declared || starts_member_pointer) {
            return None;
        }

        let is_call = is_macro && tokens.tag(after) == b'(' && !opens_declarator(tokens, after);
        let end = if is_call { tokens.skip(after) } else { after };

        // In `u8 __user *p`, the second word is an attribute, whatever the first is.
        let is_attribute = has_base && is_macro && word.starts_with(b"__");
        if self.is_open && !is_attribute {
            let call = || {
                tokens
                    .span(at..end)
                    .of(tokens.text)
                    .to_str_lossy()
                    .into_owned()
            };
            self.written.base = if is_call {
                Base::MacroCall(call())
            } else {
                Base::Named(path)
            };
            self.is_open = is_macro || self.precedes_type(after);
        }
        Some(end)
    }

    /// In `noinline_for_stack size_t`, where no name is declared, the later word is the type.
    fn precedes_type(&self, next: usize) -> bool {
        self.naming == Naming::Abstract
            && next < self.range.end
            && self.tokens.is_name(next)
            && !looks_like_macro(self.tokens.word(next))
    }
}

fn is_cpp_specifier(word: &[u8]) -> bool {
    matches!(
        word,
        b"typename"
            | b"this"
            | b"virtual"
            | b"friend"
            | b"explicit"
            | b"mutable"
            | b"public"
            | b"private"
            | b"protected"
    )
}

/// Whether a parenthesis is that of `(*name)`, `(&name)` or `(Class::*name)`.
fn opens_declarator(tokens: Tokens, open: usize) -> bool {
    let mut inside = tokens.outer(tokens.inside(open));
    let is_member_pointer =
        |index: usize| tokens.tag(index) == b'*' && tokens.before(index) == SCOPE;
    matches!(tokens.tag(open + 1), b'*' | b'&' | b'^') || inside.any(is_member_pointer)
}

/// Adds a declarator's layers to a type, and returns its name. `known` is the name, if the caller
/// knows it.
fn read_declarator(
    tokens: Tokens,
    range: Range<usize>,
    known: Span,
    written: &mut TypeSyntax,
) -> Span {
    let mut declarator = Declarator {
        tokens,
        known,
        name: Span::EMPTY,
        written,
    };
    let mut inner = Some(range);

    for _ in 0..DEEPEST {
        let Some(range) = inner else { break };
        inner = declarator.read_level(range);
    }
    declarator.name
}

struct Declarator<'a, 'w> {
    tokens: Tokens<'a>,
    known: Span,
    name: Span,
    written: &'w mut TypeSyntax,
}

impl Declarator<'_, '_> {
    /// Reads what stands around one pair of parentheses, and returns what stands inside them.
    fn read_level(&mut self, range: Range<usize>) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let mut inner = None;
        let mut suffixes = Vec::new();
        let mut at = range.start;

        while at < range.end {
            let is_before_name = inner.is_none() && !self.has_passed_name();
            match tokens.tag(at) {
                // The signs of `operator[]` are its name.
                _ if self.known.contains(tokens.at(at).start) => {
                    let end = tokens.at(tokens.skip(at) - 1).end;
                    self.name = Span {
                        start: self.known.start,
                        end,
                    };
                }
                b'*' | b'^' | b'&' if is_before_name => self.prefix(at),
                b'(' if inner.is_none() && self.holds_name(at, is_before_name) => {
                    inner = Some(tokens.inside(at));
                }
                // After any other word, a parenthesis is a macro's or an attribute's.
                b'(' if self.follows_name_or_type(at, range.start) => {
                    suffixes.push(Layer::Function)
                }
                b'[' if tokens.tag(at + 1) != b'[' => suffixes.push(Layer::Array),
                b'=' | b':' if self.known.is_empty() => break,
                b'.' => self.written.is_pack = true,
                b'<' if tokens.before(at) == WORD => {
                    at = tokens.after_angles(at).map_or(at, |after| after - 1);
                }
                WORD => self.word(at, is_before_name),
                _ => {}
            }
            at = tokens.skip(at);
        }

        self.written.layers.extend(suffixes.into_iter().rev());
        inner
    }

    fn has_passed_name(&self) -> bool {
        !self.name.is_empty() && self.name.start >= self.known.start
    }

    fn holds_name(&self, open: usize, is_before_name: bool) -> bool {
        let whole = self.tokens.span(open..self.tokens.skip(open));
        let holds_known = !self.known.is_empty() && whole.contains(self.known.start);
        holds_known || is_before_name && opens_declarator(self.tokens, open)
    }

    fn follows_name_or_type(&self, open: usize, start: usize) -> bool {
        open == start
            || self.tokens.before(open) != WORD
            || self.tokens.at(open - 1).end == self.name.end
    }

    fn prefix(&mut self, at: usize) {
        let layers = &mut self.written.layers;
        match (self.tokens.tag(at), layers.last_mut()) {
            (b'&', Some(Layer::Reference(reference))) => *reference = Reference::Rvalue,
            (b'&', _) => layers.push(Layer::Reference(Reference::Lvalue)),
            _ if self.tokens.before(at) == SCOPE => layers.push(Layer::MemberPointer),
            _ => layers.push(Layer::Pointer),
        }
    }

    fn word(&mut self, at: usize, is_before_name: bool) {
        let tokens = self.tokens;
        if is_before_name && tokens.is(at, "const") {
            self.written.layers.push(Layer::Const);
        }

        // In `char *RESTRICT p`, what was taken for the name gives way to the next word.
        let so_far = self.name.of(tokens.text);
        let replaces_macro = self.known.is_empty() && looks_like_macro(so_far);
        let is_qualifier = matches!(tokens.tag(at + 1), SCOPE | b'<');
        if tokens.is_name(at) && !is_qualifier && (is_before_name || replaces_macro) {
            self.name = tokens.at(at);
        }
    }
}
