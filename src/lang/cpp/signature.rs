//! The parameters and qualifiers of functions and templates, as they are written.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;

use super::tokens::{NUMBER, SCOPE, Tokens};
use super::type_syntax::{self, Base, Layer, Reference, TypeSyntax};
use crate::lang::Span;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub written: TypeSyntax,
    pub has_default: bool,
    /// The `4` of `char (&text)[4]`. Types keep no bounds, but overloads may differ in nothing else.
    pub bound: Option<String>,
}

/// What a call must fit.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// A pack is one of them. A C ellipsis is not.
    pub parameters: Vec<Parameter>,
    pub has_ellipsis: bool,
    pub is_const: bool,
    /// The `&` or `&&` after the parameters.
    pub reference: Reference,
}

#[derive(Clone, Debug)]
pub struct TemplateParameter {
    /// Empty if it has none.
    pub name: String,
    pub at: Span,
    /// It is declared with `class` or `typename`, and so not as a value or by a concept.
    pub is_plain_type: bool,
    pub is_pack: bool,
    pub default: Option<TypeSyntax>,
}

impl Signature {
    /// Reads the parameters inside the parenthesis that `tokens` start with, and what follows.
    pub fn read(tokens: Tokens) -> Signature {
        let mut signature = Signature::default();

        let inside = tokens.inside(0);
        let is_void = inside.len() == 1 && tokens.is(inside.start, "void");
        for range in tokens.split(inside, Tokens::after_angles) {
            if tokens.tag(range.start) == b'.' {
                signature.has_ellipsis = true;
            } else if tokens.is(range.start, "this") && range.len() > 1 {
                // In `fill(this Tank &self, int litres)`, the first is the object and no argument.
                signature.is_const = tokens.is(range.start + 1, "const");
            } else if !is_void {
                signature.parameters.push(parameter(tokens, range));
            }
        }

        let is_qualifier = |&index: &usize| !tokens.is(index, "requires");
        for index in tokens
            .outer(tokens.skip(0)..tokens.len())
            .take_while(is_qualifier)
        {
            match (tokens.word(index), signature.reference) {
                (b"const", _) => signature.is_const = true,
                (b"&", Reference::None) => signature.reference = Reference::Lvalue,
                (b"&", _) => signature.reference = Reference::Rvalue,
                _ => {}
            }
        }
        signature
    }

    pub fn pack_position(&self) -> Option<usize> {
        self.parameters
            .iter()
            .position(|parameter| parameter.written.is_pack)
    }

    pub fn has_pack(&self) -> bool {
        self.pack_position().is_some()
    }

    /// Whether so many arguments are not too many.
    pub fn has_room_for(&self, count: usize) -> bool {
        count <= self.parameters.len() || self.has_ellipsis || self.has_pack()
    }

    pub fn takes(&self, count: usize) -> bool {
        let is_required =
            |parameter: &&Parameter| !parameter.has_default && !parameter.written.is_pack;
        self.parameters.iter().filter(is_required).count() <= count && self.has_room_for(count)
    }

    /// Whether the two can be one function, if typedefs make their types the same.
    pub fn is_shaped_like(&self, other: &Signature) -> bool {
        self.parameters.len() == other.parameters.len()
            && self.has_ellipsis == other.has_ellipsis
            && self.is_const == other.is_const
            && self.reference == other.reference
    }

    /// The same text for two that are written alike, names, defaults and qualifiers of names apart.
    pub fn spelling(&self) -> String {
        let parameters: Vec<String> = self.parameters.iter().map(Parameter::spelling).collect();
        format!(
            "{parameters:?} {} {} {:?}",
            self.has_ellipsis, self.is_const, self.reference
        )
    }

    pub fn is_written_like(&self, other: &Signature) -> bool {
        self.is_shaped_like(other) && self.spelling() == other.spelling()
    }
}

impl Parameter {
    /// Its type as text, without what makes no difference to a function: `const int` is `int`,
    /// and `char a[]` is `char *`.
    pub fn spelling(&self) -> String {
        let mut written = self.written.clone();
        written.layers.pop_if(|layer| *layer == Layer::Const);
        match written.layers.last_mut() {
            None => written.is_const = false,
            Some(last @ Layer::Array) => *last = Layer::Pointer,
            Some(_) => {}
        }

        let mut text = self.bound.clone().unwrap_or_default();
        spell(&written, &mut text);
        text
    }
}

fn spell(written: &TypeSyntax, text: &mut String) {
    match &written.base {
        Base::Named(path) | Base::Tagged(path) => {
            // What qualifies a name is often written in a definition and not in its class.
            let Some(last) = path.parts.last() else {
                return;
            };
            text.push_str(&last.name);
            for argument in last.arguments.iter().flatten() {
                text.push('<');
                spell(argument, text);
                text.push('>');
            }
        }
        Base::Builtin(builtin) => text.push_str(builtin.name()),
        // A definition may give the names in it other spellings.
        Base::Value(_) => {}
        other => _ = write!(text, "{other:?}"),
    }
    _ = write!(text, " {} {:?}", written.is_const, written.layers);
}

fn parameter(tokens: Tokens, range: Range<usize>) -> Parameter {
    let equals = default_sign(tokens, range.clone());
    let end = equals.unwrap_or(range.end);
    let (written, _) = type_syntax::named_type(tokens, range.start..end);

    let is_bound = |&index: &usize| {
        matches!(written.layers[..], [.., Layer::Array, Layer::Reference(_)])
            && tokens.tag(index) == NUMBER
            && tokens.before(index) == b'['
    };
    let bound = end.checked_sub(2).filter(is_bound);
    Parameter {
        bound: bound.map(|index| tokens.word(index).to_str_lossy().into_owned()),
        written,
        has_default: equals.is_some(),
    }
}

/// The `=` before a default. That of `enable_if_t<N == 1, int>` is none.
fn default_sign(tokens: Tokens, range: Range<usize>) -> Option<usize> {
    let mut at = range.start;
    while at < range.end {
        if tokens.tag(at) == b'=' {
            return Some(at);
        }
        at = tokens.after_angles(at).unwrap_or_else(|| tokens.skip(at));
    }
    None
}

/// The parameters that the inside of `template <…>` lists, list by list. The member of a class
/// template can have two: `template <class A> template <class B>` comes as
/// `class A> template <class B`.
pub fn template_lists(tokens: Tokens) -> Vec<Vec<TemplateParameter>> {
    let mut lists = Vec::new();
    let mut start = 0;

    let is_seam = |&index: &usize| tokens.is(index, "template") && tokens.before(index) == b'>';
    for seam in (0..tokens.len()).filter(is_seam) {
        lists.push(template_list(tokens, start..seam - 1));
        start = seam + 2;
    }

    lists.push(template_list(tokens, start..tokens.len()));
    lists
}

fn template_list(tokens: Tokens, range: Range<usize>) -> Vec<TemplateParameter> {
    let ranges = tokens.split(range, Tokens::after_angles);
    ranges
        .into_iter()
        .map(|range| template_parameter(tokens, range))
        .collect()
}

fn template_parameter(tokens: Tokens, range: Range<usize>) -> TemplateParameter {
    let equals = default_sign(tokens, range.clone());
    let declared = range.start..equals.unwrap_or(range.end);

    // `typename A::type` ends in a name, and has none of its own.
    let last = declared.end.wrapping_sub(1);
    let is_named = declared.len() > 1
        && tokens.is_name(last)
        && tokens.before(last) != SCOPE
        && !matches!(tokens.word(last), b"class" | b"typename");
    let at = if is_named {
        tokens.at(last)
    } else {
        Span::EMPTY
    };

    let has = |tag: u8| declared.clone().any(|index| tokens.tag(index) == tag);
    let starts_as_type = matches!(
        tokens.word(range.start),
        b"class" | b"typename" | b"template"
    );

    TemplateParameter {
        name: at.of(tokens.text).to_str_lossy().into_owned(),
        at,
        is_plain_type: starts_as_type && !has(SCOPE),
        is_pack: has(b'.'),
        default: equals
            .map(|equals| type_syntax::template_argument(tokens, equals + 1..range.end, 0)),
    }
}
