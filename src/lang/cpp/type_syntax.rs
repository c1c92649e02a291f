//! Types as they are written. What their names mean is for others to find out.

use std::ops::Range;

use bstr::ByteSlice;

use super::keywords::{Keyword, is_cpp_builtin, looks_like_macro};
use super::tokens::{SCOPE, Tokens, WORD};
use crate::lang::Span;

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
    pub arguments: Vec<TypeSyntax>,
}

/// The built-in types, as finely as overloads usually tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Builtin {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    Float,
    Double,
    Null,
}

#[derive(Clone, Debug, Default)]
pub enum Base {
    #[default]
    Unknown,
    Builtin(Builtin),
    Auto,
    /// `is_tagged` is for `struct a`.
    Named {
        path: Path,
        is_tagged: bool,
    },
    /// `decltype` of the expression in this span.
    Of(Span),
    /// The class whose body opens at this offset.
    Defined(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// A pointer or an array.
    Pointer,
    Function,
}

#[derive(Clone, Debug, Default)]
pub struct TypeSyntax {
    pub base: Base,
    pub is_const: bool,
    /// Applied to the base in order: `int *(*)()` is pointer, function, pointer.
    pub layers: Vec<Layer>,
    /// How many `&` it has.
    pub references: u8,
}

/// One entry of a function's or a template's parameter list.
#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: Span,
    /// For a template's type parameter, its default.
    pub written: TypeSyntax,
    pub has_default: bool,
    /// `...`, or a pack.
    pub is_variadic: bool,
}

/// Reads the path at `at`, and returns it with the index after it. `angles` finds the end of template arguments.
pub fn path<'a>(
    tokens: Tokens<'a>,
    at: usize,
    angles: fn(Tokens<'a>, usize) -> Option<usize>,
) -> (Path, usize) {
    nested_path(tokens, at, angles, 0)
}

fn nested_path<'a>(
    tokens: Tokens<'a>,
    mut at: usize,
    angles: fn(Tokens<'a>, usize) -> Option<usize>,
    depth: u32,
) -> (Path, usize) {
    let mut path = Path {
        is_global: tokens.tag(at) == SCOPE,
        parts: Vec::new(),
    };
    at += usize::from(path.is_global);
    loop {
        at += usize::from(tokens.is(at, "template") && tokens.tag(at + 1) == WORD);
        let mut part = Part {
            name: tokens.word(at).to_str_lossy().into_owned(),
            at: tokens.at(at),
            arguments: Vec::new(),
        };
        at += 1;
        if let Some(after) = (tokens.tag(at) == b'<')
            .then(|| angles(tokens, at))
            .flatten()
        {
            let arguments = tokens
                .split(at + 1..after - 1, Tokens::after_angles)
                .into_iter()
                .filter(|_| depth < DEEPEST);
            part.arguments = arguments
                .map(|range| nested_type(tokens, range, false, depth + 1).0)
                .collect();
            at = after;
        }
        path.parts.push(part);
        if tokens.tag(at) != SCOPE || tokens.tag(at + 1) != WORD {
            return (path, at);
        }
        at += 1;
    }
}

/// Reads a type with no declared name in it, as in a cast.
pub fn type_id(tokens: Tokens, range: Range<usize>) -> TypeSyntax {
    nested_type(tokens, range, false, 0).0
}

/// Reads a declaration's type from its specifiers and its declarator.
pub fn declared(specifiers: Tokens, declarator: Tokens, name: Span) -> TypeSyntax {
    let mut written = type_id(specifiers, 0..specifiers.len());
    read_declarator(declarator, 0..declarator.len(), name, &mut written);
    written
}

/// Returns the type and, where `may_be_named`, the declared name.
fn nested_type(
    tokens: Tokens,
    range: Range<usize>,
    may_be_named: bool,
    depth: u32,
) -> (TypeSyntax, Span) {
    let mut written = TypeSyntax::default();
    let mut at = range.start;
    // Whether the base so far is only a guess: a word spelled like a macro gives way to a later one.
    let mut is_open = true;
    while at < range.end && matches!(tokens.tag(at), WORD | SCOPE | b'[' | super::tokens::STRING) {
        let word = tokens.word(at);
        let with_parentheses = if tokens.tag(at + 1) == b'(' {
            tokens.skip(at + 1)
        } else {
            at + 1
        };
        at = match tokens.keyword(at) {
            Some(Keyword::Qualifier) => {
                written.is_const |= word.ends_with(b"const");
                at + 1
            }
            Some(Keyword::Annotation) => with_parentheses,
            Some(Keyword::TypeOf) => {
                (written.base, is_open) = (Base::Of(tokens.span(tokens.inside(at + 1))), false);
                with_parentheses
            }
            Some(Keyword::Builtin) => {
                (written.base, is_open) = (builtin(word, &written.base), false);
                at + 1
            }
            _ if is_cpp_builtin(word) && is_open => {
                (written.base, is_open) = (builtin(word, &written.base), false);
                at + 1
            }
            tag if tag == Some(Keyword::Tag) || word == b"class" && is_open => {
                is_open = false;
                tagged(tokens, at..range.end, &mut written)
            }
            Some(_) => at + 1,
            None if tokens.tag(at) == b'[' && tokens.tag(at + 1) != b'[' => break,
            None if !matches!(tokens.tag(at), WORD | SCOPE) => tokens.skip(at),
            None if is_open
                && matches!(
                    word,
                    b"typename"
                        | b"virtual"
                        | b"friend"
                        | b"explicit"
                        | b"mutable"
                        | b"public"
                        | b"private"
                        | b"protected"
                ) =>
            {
                at + 1
            }
            None => {
                let (path, after) = nested_path(tokens, at, Tokens::after_angles, depth);
                let is_macro = after == at + 1 && looks_like_macro(word);
                let has_base = !matches!(written.base, Base::Unknown);
                let is_last =
                    after >= range.end || !matches!(tokens.tag(after), WORD | b'*' | b'&');
                if has_base && may_be_named && (is_last || !is_open && !is_macro) {
                    break;
                }
                if is_open && !(is_macro && has_base && word.starts_with(b"__")) {
                    (written.base, is_open) = (
                        Base::Named {
                            path,
                            is_tagged: false,
                        },
                        is_macro
                            || !may_be_named
                                && tokens.is_name(after)
                                && after < range.end
                                && !looks_like_macro(tokens.word(after)),
                    );
                }
                if is_macro
                    && tokens.tag(after) == b'('
                    && !matches!(tokens.tag(after + 1), b'*' | b'&')
                {
                    tokens.skip(after)
                } else {
                    after
                }
            }
        };
    }
    let name = read_declarator(tokens, at..range.end, Span::EMPTY, &mut written);
    (written, name)
}

/// Reads `struct a` or `struct a { … }`, and returns the index after it.
fn tagged(tokens: Tokens, range: Range<usize>, written: &mut TypeSyntax) -> usize {
    if let Some(open) = tokens
        .outer(range.clone())
        .find(|&index| tokens.tag(index) == b'{')
    {
        written.base = Base::Defined(tokens.at(open).start);
        return tokens.skip(open);
    }
    let (path, after) = path(tokens, range.start + 1, Tokens::after_angles);
    written.base = Base::Named {
        path,
        is_tagged: true,
    };
    after
}

fn builtin(word: &[u8], so_far: &Base) -> Base {
    use Builtin::{Bool, Char, Double, Float, Int, Long, Short, Unsigned, UnsignedLong, Void};
    let so_far = if let Base::Builtin(builtin) = so_far {
        Some(*builtin)
    } else {
        None
    };
    Base::Builtin(match (word, so_far) {
        (b"auto", _) => return Base::Auto,
        (b"void", _) => Void,
        (b"bool" | b"_Bool", _) => Bool,
        (b"float", _) => Float,
        (b"double", _) => Double,
        (b"char" | b"wchar_t" | b"char8_t" | b"char16_t" | b"char32_t", _) => Char,
        (b"long", Some(Unsigned | UnsignedLong)) | (b"unsigned", Some(Long)) => UnsignedLong,
        (b"long", _) => Long,
        (b"short", _) => Short,
        (b"unsigned", _) => Unsigned,
        (_, so_far) => so_far.unwrap_or(Int),
    })
}

/// Adds a declarator's layers to a type, and returns its name. `known` is the name, if the caller knows it.
fn read_declarator(
    tokens: Tokens,
    mut range: Range<usize>,
    known: Span,
    written: &mut TypeSyntax,
) -> Span {
    let mut name = Span::EMPTY;
    for _ in 0..DEEPEST {
        let (mut inner, mut suffixes) = (None, Vec::new());
        let mut at = range.start;
        while at < range.end {
            let is_past_name = inner.is_some()
                || !name.is_empty() && (known.is_empty() || name.start >= known.start);
            let holds_name =
                tokens.span(at..tokens.skip(at)).contains(known.start) && !known.is_empty();
            match tokens.tag(at) {
                // The signs of `operator[]` are its name.
                _ if known.contains(tokens.at(at).start) => {
                    name = Span {
                        start: known.start,
                        ..tokens.at(tokens.skip(at) - 1)
                    }
                }
                b'*' | b'^' if !is_past_name => written.layers.push(Layer::Pointer),
                b'&' if !is_past_name => written.references += u8::from(written.references < 2),
                b'(' if inner.is_none()
                    && (holds_name
                        || !is_past_name && matches!(tokens.tag(at + 1), b'*' | b'&' | b'^')) =>
                {
                    inner = Some(tokens.inside(at))
                }
                b'(' if tokens.before(at) != WORD || tokens.at(at - 1).end == name.end => {
                    suffixes.push(Layer::Function)
                }
                b'[' if tokens.tag(at + 1) != b'[' => suffixes.push(Layer::Pointer),
                b'=' | b':' if known.is_empty() => break,
                b'<' if tokens.before(at) == WORD => {
                    at = tokens.after_angles(at).map_or(at, |after| after - 1)
                }
                WORD if tokens.is_name(at)
                    && (!is_past_name
                        || known.is_empty() && looks_like_macro(name.of(tokens.text))) =>
                {
                    name = tokens.at(at);
                }
                _ => {}
            }
            at = tokens.skip(at);
        }
        written.layers.extend(suffixes.into_iter().rev());
        match inner {
            Some(inner) => range = inner,
            None => break,
        }
    }
    name
}

/// The parameters inside the parenthesis at `open`.
pub fn parameters(tokens: Tokens, open: usize) -> Vec<Parameter> {
    let inside = tokens.inside(open);
    if inside.len() == 1 && tokens.is(inside.start, "void") {
        return Vec::new();
    }
    let parameter = |range: Range<usize>| {
        let (declared, has_default, is_variadic) = parts_of_parameter(tokens, &range);
        let (written, name) = nested_type(tokens, declared, true, 0);
        Parameter {
            name,
            written,
            has_default,
            is_variadic,
        }
    };
    tokens
        .split(inside, Tokens::after_angles)
        .into_iter()
        .map(parameter)
        .collect()
}

/// The parameters that a run of tokens lists, as the inside of `template <…>` does.
pub fn template_parameters(tokens: Tokens) -> Vec<Parameter> {
    // `template <class A> template <class B>` comes as `class A> template <class B`.
    let seams = (0..tokens.len())
        .filter(|&index| tokens.is(index, "template") && tokens.before(index) == b'>');
    let starts = std::iter::once(0).chain(seams.clone().map(|seam| seam + 2));
    let lists = starts.zip(seams.map(|seam| seam - 1).chain([tokens.len()]));
    let parameter = |range: Range<usize>| {
        let (declared, has_default, is_variadic) = parts_of_parameter(tokens, &range);
        let is_named = declared.len() > 1
            && tokens.is_name(declared.end - 1)
            && tokens.before(declared.end - 1) != SCOPE;
        let name = if is_named {
            tokens.at(declared.end - 1)
        } else {
            Span::EMPTY
        };
        Parameter {
            name,
            written: type_id(tokens, declared.end + 1..range.end),
            has_default,
            is_variadic,
        }
    };
    lists
        .flat_map(|(start, end)| tokens.split(start..end, Tokens::after_angles))
        .map(parameter)
        .collect()
}

/// The tokens before any default, whether there is a default, and whether there are three dots.
fn parts_of_parameter(tokens: Tokens, range: &Range<usize>) -> (Range<usize>, bool, bool) {
    let equals = tokens
        .outer(range.clone())
        .find(|&index| tokens.tag(index) == b'=');
    let declared = range.start..equals.unwrap_or(range.end);
    (
        declared.clone(),
        equals.is_some(),
        tokens
            .outer(declared)
            .any(|index| tokens.is_pair(index, b"..")),
    )
}
