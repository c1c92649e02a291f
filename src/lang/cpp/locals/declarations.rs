//! Adds the locals that a declaration, a parameter or a `using` gives. `shape` has decided what is
//! declared; this reads the values and goes on past the commas.

use std::ops::Range;

use super::shape::{Declarator, Declared, Place, Specifiers};
use super::{Local, Origin, Reader};
use crate::lang::cpp::keywords::Keyword;
use crate::lang::cpp::tokens::{Tokens, WORD};
use crate::lang::{Kind, Span};

impl Reader<'_> {
    /// If a declaration starts the tokens, adds its names and returns the index after it.
    pub(super) fn declaration(&mut self, rest: Range<usize>, place: Place) -> Option<usize> {
        let tokens = self.tokens;
        if let Some(after) = self.record_alone(rest.clone()) {
            return Some(after);
        }
        let (specifiers, mut declarator) = self.first_declarator(rest.clone(), place)?;

        loop {
            let end = self.value_end(declarator.end..rest.end);
            self.declare(&specifiers, &declarator, end);
            if end >= rest.end || tokens.tag(end) != b',' {
                return Some(self.past_semicolon(end));
            }
            match self.next_declarator(end + 1..rest.end) {
                Some(next) => declarator = next,
                None => return Some(self.expression_statement(end..rest.end)),
            }
        }
    }

    /// Reads a class or an enum that declares no variable. Its members are in the outline, but
    /// those of `union { int bits; float real; };` are also locals of the block around it.
    fn record_alone(&mut self, rest: Range<usize>) -> Option<usize> {
        let tokens = self.tokens;
        let keyword = rest.start + usize::from(tokens.is(rest.start, "static"));
        let is_class = self.is_cpp && tokens.is(keyword, "class");
        if !is_class && tokens.keyword(keyword) != Some(Keyword::Tag) {
            return None;
        }
        let end = tokens.skip(self.record_body(keyword..rest.end)?);
        if tokens.tag(end) != b';' {
            return None;
        }

        if tokens.tag(keyword + 1) == b'{' && !tokens.is(keyword, "enum") {
            self.statements(tokens.inside(keyword + 1));
        }
        Some(end + 1)
    }

    /// The comma or semicolon after a declarator's value.
    fn value_end(&self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let mut at = rest.start;
        while at < rest.end && !matches!(tokens.tag(at), b',' | b';') {
            if self.is_statement_keyword(at) {
                break;
            }
            at = self
                .after_template_arguments(at)
                .unwrap_or_else(|| tokens.skip(at));
        }
        at.min(rest.end)
    }

    /// The commas of `n = is_same<A, B, C> ? 1 : 0` part no declarators.
    fn after_template_arguments(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        if !self.is_cpp || tokens.tag(open) != b'<' || tokens.before(open) != WORD {
            return None;
        }
        let after = tokens.after_angles(open)?;

        // `a = b < c, d = e > f` compares.
        let is_assignment = |index| tokens.is_lone_equals(index);
        (!tokens.outer(open..after).any(is_assignment)).then_some(after)
    }

    /// Adds one declarator, whose value runs up to `end`.
    fn declare(&mut self, specifiers: &Specifiers, declarator: &Declarator, end: usize) {
        let tokens = self.tokens;
        let start = declarator.end;
        let origin = match tokens.tag(start) {
            _ if start >= end => Origin::Unknown,
            b'=' => Origin::Value(tokens.span(start + 1..end)),
            b'(' | b'{' => Origin::Value(tokens.span(start..tokens.skip(start))),
            b':' if tokens.tag(end) == b')' => Origin::Element(tokens.span(start + 1..end)),
            _ => Origin::Unknown,
        };

        let is_elsewhere = specifiers.is_extern || self.is_prototype(specifiers, declarator);
        if !is_elsewhere {
            let kind = if specifiers.is_typedef {
                Kind::Typedef
            } else {
                Kind::Local
            };
            let first_added = self.open.len();
            self.add_names(specifiers, declarator, kind, origin);

            // In `for (auto &item : item.children)`, the range has the `item` from outside.
            if let Origin::Element(range) = origin {
                for local in &mut self.open[first_added..] {
                    local.visible.start = range.end;
                }
            }
        }
        self.expression(start..end);
    }

    /// `int f(int);`. In C++, `Reader r(file);` has that shape too, and is far more common.
    fn is_prototype(&self, specifiers: &Specifiers, declarator: &Declarator) -> bool {
        let tokens = self.tokens;
        let open = declarator.end;
        if tokens.tag(open) != b'(' || specifiers.is_typedef || declarator.is_nested {
            return false;
        }

        let starts_with_type = matches!(
            tokens.keyword(open + 1),
            Some(Keyword::Builtin | Keyword::Qualifier | Keyword::Tag)
        );
        let is_cast = matches!(tokens.tag(open + 2), b'(' | b'{');
        !self.is_cpp || tokens.tag(open + 1) == b')' || starts_with_type && !is_cast
    }

    fn add_names(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        kind: Kind,
        origin: Origin,
    ) {
        let tokens = self.tokens;
        match declarator.declared {
            Declared::Name(name) => self.open.push(Local {
                specifiers: specifiers.span,
                declarator: declarator.span,
                origin,
                ..Local::new(tokens.at(name), kind)
            }),
            Declared::Binding(open) => {
                for (index, name) in tokens.bound_names(open).enumerate() {
                    self.open.push(Local {
                        origin: part_of(origin, index),
                        ..Local::new(tokens.at(name), kind)
                    });
                }
            }
        }
    }

    /// Adds the parameters inside the parenthesis at `open`.
    pub(super) fn parameters(&mut self, open: usize, kind: Kind) {
        let tokens = self.tokens;
        for parameter in tokens.split(tokens.inside(open), Tokens::after_angles) {
            self.parameter(parameter, kind);
        }
    }

    pub(super) fn parameter(&mut self, parameter: Range<usize>, kind: Kind) {
        let found = self.first_declarator(parameter.clone(), Place::Parameter);
        if let Some((specifiers, declarator)) = found {
            self.add_names(&specifiers, &declarator, kind, Origin::Unknown);
        }
        // Its default may be a lambda.
        self.expression(parameter);
    }

    /// `using namespace a;`, `using enum E;`, `using A = B;` and `using a::b, a::c;`.
    pub(super) fn using(&mut self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let second = rest.start + 1;
        let end = tokens.find(rest.clone(), b";").unwrap_or(rest.end);

        if tokens.is(second, "namespace") || tokens.is(second, "enum") {
            let start = tokens.at(end - 1).start;
            self.open.push(Local {
                specifiers: tokens.span(second + 1..end),
                ..Local::new(Span { start, end: start }, Kind::Import)
            });
        } else if !self.alias(second..end, Kind::Typedef) {
            for path in tokens.split(second..end, Tokens::after_angles) {
                self.import(path);
            }
        }
        end + 1
    }

    /// `namespace fs = std::filesystem;`
    pub(super) fn namespace_alias(&mut self, rest: Range<usize>) -> usize {
        let end = self.tokens.find(rest.clone(), b";").unwrap_or(rest.end);
        self.alias(rest.start + 1..end, Kind::Namespace);
        end + 1
    }

    /// Adds `name = target`, and returns whether the tokens have that shape.
    fn alias(&mut self, range: Range<usize>, kind: Kind) -> bool {
        let tokens = self.tokens;
        let equals = tokens.find(range.clone(), b"=");
        let Some(equals) = equals.filter(|_| !tokens.names_operator(range.clone())) else {
            return false;
        };

        self.open.push(Local {
            specifiers: tokens.span(equals + 1..range.end),
            ..Local::new(tokens.at(range.start), kind)
        });
        true
    }

    fn import(&mut self, path: Range<usize>) {
        let tokens = self.tokens;
        if path.is_empty() || !tokens.is_name(path.end - 1) {
            return;
        }
        self.open.push(Local {
            specifiers: tokens.span(path.clone()),
            ..Local::new(tokens.at(path.end - 1), Kind::Import)
        });
    }
}

/// The origin of one name of a structured binding, from that of the whole.
fn part_of(whole: Origin, index: usize) -> Origin {
    match whole {
        Origin::Value(of) | Origin::Element(of) => Origin::Binding {
            of,
            index,
            of_element: matches!(whole, Origin::Element(_)),
        },
        other => other,
    }
}
