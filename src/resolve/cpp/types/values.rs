//! The values of template arguments: `N - 1`, `Colour::Red`, `is_same<A, B>::value`.

use super::written::bound;
use super::{Shape, Type};
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::evaluate;
use crate::lang::cpp::tokens::{self, SCOPE, Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Base, Path, TypeSyntax};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span, Traits};
use crate::resolve::cpp::lookup::{Candidate, Want};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol, memo};

/// How many enumerators back one with a written value is looked for.
const MOST_COUNTED: usize = 256;

fn number_of(value: &Type) -> Option<i64> {
    match value.shape {
        Shape::Constant(number) if value.confidence().is_proved() => Some(number),
        _ => None,
    }
}

/// What a number becomes in a variable of some type, unless it may not fit.
fn held_in(of: &Type, number: i64) -> Option<i64> {
    let fits = match of.shape {
        Shape::Builtin(Builtin::Bool) => return Some((number != 0).into()),
        Shape::Builtin(Builtin::Int | Builtin::Long | Builtin::LongLong) => {
            i32::try_from(number).is_ok()
        }
        Shape::Builtin(wide) if wide > Builtin::Int => (0..=i32::MAX.into()).contains(&number),
        Shape::Builtin(_) | Shape::Enum(_) => (0..=i8::MAX.into()).contains(&number),
        _ => matches!(number, 0 | 1),
    };
    fits.then_some(number)
}

/// `sizeof...(Parts)`: the pack's name, and the index after it all.
fn counted_pack(tokens: Tokens<'_>, at: usize) -> Option<(&str, usize)> {
    let is_count =
        tokens.is(at, "sizeof") && tokens.tag(at + 1) == b'.' && tokens.tag(at + 4) == b'(';
    let name = str::from_utf8(tokens.word(at + 5))
        .ok()
        .filter(|_| is_count)?;
    Some((name, tokens.skip(at + 4)))
}

impl Unit<'_> {
    /// One argument of a template, which may be a type or a value.
    pub fn template_argument(&self, written: &TypeSyntax, site: Site) -> Type {
        let as_type = self.resolve_type(written, site);
        let may_be_value = matches!(as_type.shape, Shape::Unknown | Shape::Outside(_))
            && written.layers.is_empty();

        match &written.base {
            Base::Named(path) if may_be_value => {
                let value = self.value_named(path, site);
                value.map_or(as_type, |number| Shape::Constant(number).into())
            }
            _ => as_type,
        }
    }

    /// The number that an expression comes to, if each of its names is surely a constant.
    pub(super) fn value_of(&self, text: &[u8], site: Site) -> Option<i64> {
        let list = tokens::read_alone(text);
        let tokens = Tokens { text, list: &list };

        // Each name gives way to its number, and the rest is the arithmetic of an `#if`.
        let mut numeric = String::new();
        let mut at = 0;
        while at < tokens.len() {
            let start = at;
            let number = if let Some((pack, after)) = counted_pack(tokens, at) {
                at = after;
                match &site.bindings.get(pack)?.shape {
                    Shape::Pack(arguments) => arguments.len() as i64,
                    _ => return None,
                }
            } else if matches!(tokens.tag(at), WORD | SCOPE) {
                let (path, after) = type_syntax::path(tokens, at, Tokens::after_angles);
                at = after;
                self.value_named(&path, site)?
            } else {
                numeric += str::from_utf8(tokens.word(start)).ok()?;
                numeric.extend((!tokens.touches_next(start)).then_some(' '));
                at += 1;
                continue;
            };
            numeric += &format!("({number})");
        }
        evaluate::constant(numeric.as_bytes())
    }

    fn value_named(&self, path: &Path, site: Site) -> Option<i64> {
        let last = path.parts.last()?;
        match last.name.as_str() {
            "true" => return Some(1),
            "false" => return Some(0),
            _ => {}
        }

        let found = memo::step(|| self.lookup_path(path, Want::Any, site).ok())?;
        let [only] = &found.candidates[..] else {
            return None;
        };
        if !found.confidence.is_proved() || only.presence < Truth::On {
            return None;
        }

        match &only.symbol {
            Symbol::Parameter(..) => number_of(site.bindings.get(&last.name)?),
            Symbol::Declared(decl) => {
                // `is_same_v<A, B>` is a template too.
                let bindings = match &last.arguments {
                    Some(written) => bound(
                        decl,
                        &only.bindings,
                        &self.template_arguments(written, site),
                    ),
                    None => only.bindings.clone(),
                };
                self.value_declared(decl, &only.clone().with(&bindings))
            }
            _ => None,
        }
    }

    fn value_declared(&self, decl: &Decl, constant: &Candidate) -> Option<i64> {
        let key = (decl.id(), constant.bindings.clone());
        let written = |decl: &Decl, value: Span| {
            let site = Site::new(&decl.source, value.start).with(&constant.bindings);
            self.value_of(decl.text(value), site)
        };

        self.memos.values.get(&key, || {
            if decl.kind != Kind::Enumerator {
                let mut specifiers = ascii_words(decl.text(decl.specifiers));
                let is_constant = specifiers.any(|word| matches!(word, b"const" | b"constexpr"));
                let is_shared = decl.kind == Kind::Variable || decl.is(Traits::STATIC);
                let value = (is_constant && is_shared).then(|| written(decl, decl.value))??;
                return held_in(&self.type_of_candidate(constant), value);
            }

            let (anchor, distance) = counted_from(decl)?;
            let start = if anchor.value.is_empty() {
                0
            } else {
                written(&anchor, anchor.value)?
            };
            start.checked_add(distance)
        })
    }
}

/// The enumerator that another counts on from, and how far. An `#if` or a macro among them spoils
/// the count.
fn counted_from(enumerator: &Decl) -> Option<(Decl, i64)> {
    let parent = enumerator.parent()?;
    let earlier: Vec<Decl> = parent
        .children()
        .take_while(|own| own.at.start <= enumerator.at.start)
        .collect();
    let distance = earlier.iter().rev().position(|own| !own.value.is_empty());

    let anchor = earlier.get(distance.map_or(0, |distance| earlier.len() - 1 - distance))?;
    let start = if distance.is_some() {
        anchor.at.start
    } else {
        parent.body.start
    };
    let between = enumerator.text(Span {
        start,
        end: enumerator.at.start,
    });

    let distance = distance.unwrap_or(earlier.len() - 1);
    let is_countable = distance < MOST_COUNTED
        && !between.contains(&b'#')
        && parent.source.rows_within(parent.extent).is_empty();
    is_countable.then(|| (anchor.clone(), distance as i64))
}
