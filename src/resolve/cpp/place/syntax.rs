//! What the tokens around a name say of it, before anything is looked up.

use super::Use;
use crate::lang::cpp::expression::{self, Arguments};
use crate::lang::cpp::keywords::{Keyword, is_reserved, looks_like_macro};
use crate::lang::cpp::operands::{operand_start, path_start};
use crate::lang::cpp::tokens::{ARROW, SCOPE, Tokens, WORD};
use crate::lang::cpp::type_syntax::{self, Path};
use crate::lang::words::condensed;
use crate::resolve::cpp::lookup::Want;
use crate::resolve::cpp::unit::Site;

/// The most tokens between `operator` and its parenthesis.
const LONGEST_OPERATOR: usize = 8;

/// A name with what qualifies it and what follows it.
pub(super) struct Named {
    /// The token that the path starts at.
    pub start: usize,
    pub path: Path,
    pub arguments: Option<Arguments>,
    /// A `::` follows it.
    pub is_qualifier: bool,
}

/// Reads the path that ends with a name, and the arguments if it is called.
pub(super) fn named_at(
    Use {
        tokens,
        index,
        site,
        ..
    }: Use,
) -> Named {
    let is_destructor =
        tokens.before(index) == b'~' && matches!(tokens.before(index - 1), b'.' | ARROW | SCOPE);
    let mut start = path_start(tokens, index - usize::from(is_destructor));
    let (mut path, mut after) = read_path(tokens, start, index);

    // What stands before it was misread as a qualifier.
    if path
        .parts
        .last()
        .is_none_or(|last| last.at != tokens.at(index))
        && !is_destructor
    {
        start = index;
        (path, after) = read_path(tokens, index, index);
    }

    if is_destructor {
        path.parts
            .retain(|part| part.at.end < tokens.at(index - 1).start);
        path.parts.push(type_syntax::Part::plain(&format!(
            "~{}",
            String::from_utf8_lossy(tokens.word(index))
        )));
        after = index + 1;
    } else if tokens.is(index, "operator")
        && site.source.is_cpp()
        && let Some(last) = path.parts.last_mut()
    {
        (last.name, after) = operator_name(tokens, index);
    }

    let is_qualifier = tokens.tag(after) == SCOPE;
    let is_called = tokens.tag(after) == b'('
        || tokens.tag(after) == b'{' && tokens.before(start) != WORD
        || tokens.tag(after) == b'{'
            && matches!(tokens.word(start.wrapping_sub(1)), b"new" | b"return");
    Named {
        start,
        path,
        arguments: is_called.then(|| expression::arguments(tokens, after)),
        is_qualifier,
    }
}

/// The path from a token up to the part at `last`, and the index after that part.
fn read_path<'t>(tokens: Tokens<'t>, start: usize, last: usize) -> (Path, usize) {
    // In a declaration, `Box<int> box` has a word after its angles, which no expression has.
    let angles = |tokens: Tokens<'t>, open: usize| {
        let before_name = |after: &usize| {
            matches!(tokens.tag(*after), WORD | b'*' | b'&' | b'>' | b'.')
                && !tokens
                    .outer(open..*after)
                    .any(|at| matches!(tokens.tag(at), b'|' | b'?' | b'='))
        };
        tokens
            .after_expression_angles(open)
            .or_else(|| tokens.after_angles(open).filter(before_name))
    };

    let (mut path, _) = type_syntax::path(tokens, start, angles);
    path.parts
        .retain(|part| part.at.start <= tokens.at(last).start);

    let has_arguments = path
        .parts
        .last()
        .is_some_and(|part| part.arguments.is_some());
    let after = has_arguments.then(|| angles(tokens, last + 1)).flatten();
    (path, after.unwrap_or(last + 1))
}

/// The name of `operator+(a, b)`, and the index of its arguments.
fn operator_name(tokens: Tokens, keyword: usize) -> (String, usize) {
    let is_call_operator = tokens.tag(keyword + 1) == b'(' && tokens.tag(keyword + 2) == b')';
    let is_end = |&index: &usize| matches!(tokens.tag(index), b'(' | b';' | b',' | b')');
    let end = if is_call_operator {
        Some(keyword + 3)
    } else {
        (keyword + 1..tokens.len())
            .take(LONGEST_OPERATOR)
            .find(is_end)
    };
    let end = end.unwrap_or(keyword + 1);

    let rest = condensed(tokens.span(keyword + 1..end).of(tokens.text));
    let name = if tokens.tag(keyword + 1) == WORD {
        format!("operator {rest}")
    } else {
        format!("operator{}", rest.replace(' ', ""))
    };
    (name, end)
}

/// What the words around a name allow it to be.
pub(super) fn want_at(
    Use {
        tokens,
        index,
        site,
        ..
    }: Use,
    named: &Named,
) -> Want {
    let previous = named.start.wrapping_sub(1);
    let is_cpp = site.source.is_cpp();
    let is_tagged =
        tokens.keyword(previous) == Some(Keyword::Tag) || is_cpp && tokens.is(previous, "class");

    // A word that another follows is a type, whatever a member or a local is called. So is one
    // that a function converts to or ends with.
    let precedes_name = tokens.is_name(index + 1)
        && !looks_like_macro(tokens.word(index + 1))
        && !is_reserved(tokens.word(index + 1), is_cpp);
    let follows_keyword =
        is_cpp && matches!(tokens.word(previous), b"operator" | b"new" | b"typename");

    if named.is_qualifier || is_cpp && tokens.is(previous, "namespace") {
        Want::Scope
    } else if is_tagged {
        Want::Tag
    } else if precedes_name || follows_keyword || tokens.tag(previous) == ARROW {
        Want::Type
    } else {
        Want::Any
    }
}

/// Whether an arrow is that of `auto f() const -> T` or of a lambda, and not of `p->x`.
pub(super) fn leads_to_result_type(Use { tokens, site, .. }: Use, sign: usize) -> bool {
    if tokens.tag(sign) != ARROW || !site.source.is_cpp() {
        return false;
    }

    let innermost = site.source.around(site.offset).next();
    let starts_result = innermost.is_some_and(|(_, function)| {
        function.kind.is_callable() && function.value.start == tokens.at(sign + 1).start
    });

    let follows_qualifier = matches!(
        tokens.word(sign.wrapping_sub(1)),
        b"mutable" | b"const" | b"noexcept" | b"constexpr"
    );
    let parameters = tokens
        .partner(sign.wrapping_sub(1))
        .filter(|_| tokens.before(sign) == b')');
    let is_lambda = |open: usize| {
        tokens.before(open) == b']'
            && operand_start(tokens, open).is_some_and(|first| tokens.tag(first) == b'[')
    };

    starts_result || follows_qualifier || parameters.is_some_and(is_lambda)
}

/// Whether a place is on an `#if`, `#ifdef`, `#elif` or `#undef` line.
pub(super) fn is_in_condition(site: Site) -> bool {
    let outline = site.source.outline();
    let last = outline
        .arms
        .partition_point(|arm| arm.directive.start <= site.offset)
        .checked_sub(1);
    let is_tested = last.is_some_and(|last| outline.arms[last].directive.contains(site.offset));
    is_tested
        || outline
            .undefs
            .binary_search_by_key(&site.offset, |name| name.start)
            .is_ok()
}
