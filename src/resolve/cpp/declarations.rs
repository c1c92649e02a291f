//! What the text of a declaration says about its standing among others of its name. Nothing here
//! looks a name up.

use super::unit::point_of;
use crate::lang::cpp::conditions::{self};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span, Traits};
use crate::resolve::{Decl, Symbol};
use crate::source::Source;

/// Whether two symbols stand in different arms of one `#if`, so that no build has both.
pub fn exclude_each_other(one: &Symbol, other: &Symbol) -> bool {
    let (one, other) = (point_of(one), point_of(other));
    one.source.file == other.source.file
        && conditions::exclude_each_other(one.source.outline(), one.offset, other.offset)
}

/// Whether something else may be a symbol's definition. A static member's is outside its class if
/// it has one there, and a weak or tentative definition gives way to a real one.
pub fn may_give_way(symbol: &Symbol) -> bool {
    let Some(decl) = symbol
        .written()
        .filter(|decl| !decl.is(Traits::PURE) && !decl.is_sketch())
    else {
        return false;
    };
    decl.is(Traits::DECLARATION)
        || decl.kind == Kind::Member && decl.is(Traits::STATIC)
        || is_weak(decl)
        || is_tentative(decl)
}

/// `__attribute__((weak))`, or a macro for it such as `__weak` or `LIB_WEAK`.
pub fn is_weak(decl: &Decl) -> bool {
    let end = if decl.body.is_empty() {
        decl.declarator.end
    } else {
        decl.body.start
    };
    let before = decl.text(Span {
        start: decl.extent.start,
        end: decl.at.start,
    });
    let after = decl.text(Span {
        start: decl.parameters.end.max(decl.at.end),
        end,
    });

    let is_attribute = |word: &[u8]| {
        let last = word
            .trim_ascii()
            .rsplit(|&byte| byte == b'_')
            .find(|part| !part.is_empty())
            .unwrap_or_default();
        last == b"WEAK"
            || last == b"weak"
                && (word.starts_with(b"__")
                    || word == b"weak"
                        && before
                            .windows(2)
                            .chain(after.windows(2))
                            .any(|pair| pair == b"(("))
    };
    matches!(decl.kind, Kind::Function | Kind::Variable)
        && ascii_words(before)
            .chain(ascii_words(after))
            .any(is_attribute)
}

/// In C, `static int table[];` with no value may only announce the one further down.
pub fn is_tentative(decl: &Decl) -> bool {
    decl.kind == Kind::Variable
        && decl.value.is_empty()
        && !decl.is(Traits::DECLARATION | Traits::BY_MACRO)
        && !decl.source.is_cpp()
}

/// Whether a declaration stands in an arm of an `#if`.
pub fn is_conditional(decl: &Decl) -> bool {
    conditions::arm_around(decl.source.outline(), decl.at.start).is_some()
}

/// Whether two containers can be one. Under `using namespace a`, or where a macro opens `a`, a
/// definition of `a::B::f` reads as one in `B`.
pub fn may_be_one_container(one: &str, other: &str) -> bool {
    let is_within = |short: &str, long: &str| {
        let mut parts = long.split("::");
        short
            .split("::")
            .filter(|part| !part.is_empty())
            .all(|part| parts.any(|own| own == part))
    };
    one == other || is_within(one, other) || is_within(other, one)
}

/// Whether a declaration is of a sort that can stand in many places for one symbol.
pub fn is_repeatable(decl: &Decl) -> bool {
    let is_announcement =
        decl.is(Traits::DECLARATION) && !decl.is(Traits::FILE_LOCAL) && decl.class().is_none();
    decl.kind == Kind::Namespace && decl.value.is_empty() || is_announcement
}

/// Whether a declaration stands in another module than a file's, which does not export it.
pub fn is_kept_by_module(decl: &Decl, asker: &Source) -> bool {
    let source = &decl.source;
    let module_of = |source: &Source| source.outline().text(source.outline().module).to_owned();
    if source.outline().module.is_empty()
        || decl.kind == Kind::Namespace
        || module_of(source) == module_of(asker)
    {
        return false;
    }

    let passage = source.passage(source.all());
    let tokens = passage.tokens(source);
    let is_exported = |start: u32| {
        tokens.index_at(start).is_some_and(|first| {
            let before_inline = first - usize::from(tokens.follows(first, "inline"));
            let mut blocks = tokens.brackets_around(first);
            tokens.is(first, "export")
                || tokens.follows(before_inline, "export")
                || blocks.any(|open| tokens.follows(open, "export"))
        })
    };
    !std::iter::successors(Some(decl.clone()), Decl::parent)
        .any(|own| is_exported(own.extent.start))
}
