//! Matches the call of a `macro_rules!` with its rules, to tell which word each `$variable` is
//! given. Nothing is expanded.

use crate::lang::Span;
use crate::lang::grammar::Part;
use crate::lang::regions::region_at;
use crate::lang::words::is_word_byte;
use crate::resolve::scoped::made::Matched;
use crate::resolve::scoped::node::Node;

/// A pattern is given up after so many steps for each token of its call.
const STEPS_PER_TOKEN: usize = 64;
/// Brackets that nest deeper are not matched.
const DEEPEST: usize = 32;

/// A word, a string, a sign, or a pair of brackets with all that it holds.
struct Token<'t> {
    text: &'t str,
    span: Span,
    inner: Vec<Token<'t>>,
}

impl Token<'_> {
    fn is_word(&self) -> bool {
        self.text.bytes().next().is_some_and(is_word_byte)
    }

    fn is_group(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }
}

/// The tokens inside a node's brackets.
fn tokens_of(node: &Node) -> Option<Vec<Token<'_>>> {
    let (text, start) = (node.text(), node.span().start);
    let mut open: Vec<Token> = Vec::new();
    let mut at = 0;

    while let Some(first) = text.get(at..)?.chars().next() {
        let region = region_at(node.source().regions(), start + at as u32);
        let letters = text[at..]
            .bytes()
            .take_while(|&byte| is_word_byte(byte))
            .count();
        let length = region.map_or(letters.max(first.len_utf8()), |region| {
            (region.span.end - start) as usize - at
        });

        let token = Token {
            text: text.get(at..at + length)?,
            span: Span::new(start as usize + at, start as usize + at + length),
            inner: Vec::new(),
        };
        at += length;

        let finished = match token.text {
            _ if first.is_whitespace() || region.is_some_and(|region| region.is_comment) => {
                continue;
            }
            "(" | "[" | "{" if open.len() < DEEPEST => {
                open.push(token);
                continue;
            }
            ")" | "]" | "}" => open.pop()?,
            _ => token,
        };
        match open.last_mut() {
            Some(group) => group.inner.push(finished),
            None => return Some(finished.inner),
        }
    }
    None
}

struct Matcher {
    words: Vec<(String, Span)>,
    steps: usize,
}

impl Matcher {
    /// How many tokens a pattern takes from the start of some, if it fits.
    fn take(&mut self, mut pattern: &[Token], given: &[Token]) -> Option<usize> {
        let mut taken = 0;
        while let Some((first, later)) = pattern.split_first() {
            self.steps = self.steps.checked_sub(1)?;
            let rest = &given[taken..];

            let (length, later) = match (first.text, later) {
                ("$", [group, later @ ..]) if group.is_group() => {
                    let count = later
                        .iter()
                        .position(|token| matches!(token.text, "*" | "+" | "?"))?;
                    (
                        self.repeat(&group.inner, &later[..count], rest),
                        &later[count + 1..],
                    )
                }
                ("$", [name, _, sort, later @ ..]) => {
                    let length = length_of(sort.text, rest)?;
                    if let [word] = &rest[..length] {
                        self.words.push((format!("${}", name.text), word.span));
                    }
                    (length, later)
                }
                _ => {
                    let own = rest.first().filter(|own| own.text == first.text)?;
                    (self.take(&first.inner, &own.inner)? == own.inner.len())
                        .then_some((1, later))?
                }
            };
            taken += length;
            pattern = later;
        }
        Some(taken)
    }

    fn repeat(&mut self, pattern: &[Token], separator: &[Token], given: &[Token]) -> usize {
        let mut taken = 0;
        loop {
            let known = self.words.len();
            let gap = if taken == 0 {
                Some(0)
            } else {
                self.take(separator, &given[taken..])
            };
            let length = gap.and_then(|gap| Some(gap + self.take(pattern, &given[taken + gap..])?));

            match length.filter(|&length| length > 0) {
                Some(length) => taken += length,
                None => {
                    self.words.truncate(known);
                    return taken;
                }
            }
        }
    }
}

/// How many tokens a variable of some sort takes.
fn length_of(sort: &str, given: &[Token]) -> Option<usize> {
    let text = |position: usize| given.get(position).map_or("", |token| token.text);
    if sort == "vis" {
        return Some(if text(0) == "pub" {
            1 + usize::from(text(1) == "(")
        } else {
            0
        });
    }

    let first = given.first()?;
    let length = match sort {
        "ident" => first.is_word().then_some(1)?,
        "tt" | "block" => 1,
        "literal" | "lifetime" => 1 + usize::from(matches!(first.text, "-" | "'")),
        "item" => {
            given
                .iter()
                .position(|token| matches!(token.text, ";" | "{"))?
                + 1
        }
        _ => {
            // An expression, a type or a pattern runs to a sign that none of them can have.
            let is_type = matches!(sort, "ty" | "path");
            let mut angles = 0;
            let ends = |&position: &usize| {
                let is_arrow = position > 0 && text(position - 1) == "-";
                angles += i32::from(is_type && text(position) == "<")
                    - i32::from(is_type && text(position) == ">" && !is_arrow);
                let ends_type = is_type
                    && (matches!(text(position), "=" | "{" | "where" | "for") || angles < 0);
                angles <= 0
                    && (matches!(text(position), "," | ";")
                        || (text(position), text(position + 1)) == ("=", ">")
                        || ends_type)
            };
            (0..given.len()).find(ends).unwrap_or(given.len())
        }
    };
    (length > 0 && length <= given.len()).then_some(length)
}

fn count(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| 1 + count(&token.inner)).sum()
}

/// The first of a macro's rules that a call fits.
pub fn matched(definition: &Node, call: &Node) -> Option<Matched> {
    let arguments = call.part(Part::Value)?;
    let given = tokens_of(&arguments)?;

    definition.parts(Part::Item).find_map(|rule| {
        let mut matcher = Matcher {
            words: Vec::new(),
            steps: STEPS_PER_TOKEN * (count(&given) + STEPS_PER_TOKEN),
        };
        let taken = matcher.take(&tokens_of(&rule.part(Part::Key)?)?, &given)?;
        (taken == given.len()).then_some(Matched {
            rule,
            words: matcher.words,
        })
    })
}
