//! The types of expressions. For a name or a call, that is the type of what `expression` found.

use super::expression::{Meaning, Meant};
use super::lookup::{Candidate, Want};
use super::operators::common_number;
use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::Doubt;
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::expand;
use crate::lang::cpp::expression::{self, Arguments, Expression};
use crate::lang::cpp::operands::const_captures_before;
use crate::lang::cpp::tokens::{self, Tokens};
use crate::lang::cpp::type_syntax::{Part, Path, Reference};
use crate::lang::words::ascii_words;
use crate::lang::words::may_hold;
use crate::lang::{Kind, Span, Traits, conventions};
use crate::resolve::{Decl, Symbol, memo};

impl Unit<'_> {
    pub fn type_of(&self, expression: &Expression, site: Site) -> Type {
        if self.shown.is_some() {
            return self.showing(None).type_of(expression, site);
        }

        let of = |inner: &Expression| self.type_of(inner, site);

        memo::step(|| match expression {
            Expression::Unknown | Expression::Pack => Type::default(),
            Expression::Builtin(builtin) => Type::from(*builtin),
            Expression::Zero => Shape::Zero.into(),
            Expression::Text(character) => Type::from(*character).const_if(true).array().lvalue(),
            Expression::Typed(written) => self.resolve_type(written, site),
            Expression::List(items) => Shape::List(items.iter().map(of).collect()).into(),
            Expression::Lambda(result) => result
                .as_ref()
                .map_or_else(Type::default, |result| self.resolve_type(result, site))
                .function(),

            Expression::Name(_) | Expression::Member { .. } => {
                self.type_of_named(expression, None, site)
            }
            Expression::Call(callee, arguments) => {
                self.type_of_named(callee, Some(arguments), site)
            }

            Expression::Index(operand, index) => self.type_of_index(&of(operand), || of(index)),
            Expression::Prefix("&", operand) if is_member_address(operand) => {
                self.type_of_qualified_address(operand, site)
            }
            Expression::Prefix(" co_await", operand) => self.awaited(&of(operand), site),
            Expression::Prefix(sign, operand) => self.type_of_prefix(sign, &of(operand)),
            Expression::Postfix(operand) => of(operand).decayed(),
            Expression::Either(first, second) => self.type_of_either(of(first), of(second)),
            Expression::Binary(sign, left, right) => self.type_of_binary(sign, left, right, site),
        })
    }

    /// The type of a name or a member, or of a call of it.
    fn type_of_named(&self, named: &Expression, arguments: Option<&Arguments>, site: Site) -> Type {
        let (meant, path) = match named {
            Expression::Name(path) if is_this(path, site) => {
                return self.this_object(site).unwrap_or_default().pointer();
            }
            Expression::Name(path)
                if let Some(name) = path.unqualified()
                    && let Some(temporary) = site.temporary(name.name.as_bytes()) =>
            {
                let value = self.type_of_temporary(temporary, site);
                return self.result_of_value(&value, arguments, site);
            }
            Expression::Name(path) => (self.name(path, arguments, Want::Any, site), path),
            Expression::Member {
                receiver,
                access,
                name,
            } => {
                let object = self.object_reached(receiver, *access, site);
                (self.member_of(object, name, arguments, site), name)
            }
            value => return self.result_of_value(&self.type_of(value, site), arguments, site),
        };

        let Some(name) = path.parts.last() else {
            return Type::default();
        };
        let by_convention = || {
            self.result_by_convention(name, arguments?, site)
                .filter(Type::is_known)
        };
        let Meant::Found(meaning) = meant else {
            return by_convention()
                .filter(|_| matches!(named, Expression::Name(_)))
                .unwrap_or_default();
        };

        // A cast's result is a metaprogram, which is slow to follow and seldom to the end.
        if meaning.found.first().is_some_and(has_computed_result)
            && let Some(result) = by_convention()
        {
            return result;
        }

        let own = self.type_of_meaning(&meaning, name, arguments, site);
        let core = own.core();
        let tells = core.is_known()
            && core.shape != Shape::Builtin(Builtin::Void)
            && own.confidence().is_proved();
        let is_plain_function = meaning
            .found
            .first()
            .is_some_and(|first| first.kind().is_callable())
            && core.is_known();
        if tells
            || is_plain_function && core.shape != Shape::Builtin(Builtin::Void)
            || meaning.object.is_some()
        {
            return own;
        }
        by_convention().unwrap_or(own)
    }

    fn type_of_meaning(
        &self,
        meaning: &Meaning,
        name: &Part,
        arguments: Option<&Arguments>,
        site: Site,
    ) -> Type {
        let found = &meaning.found;
        let names_type = |first: &Symbol| {
            first.kind().is_type() || matches!(first, Symbol::Parameter(..)) && arguments.is_some()
        };
        if found.first().is_some_and(names_type) {
            return self.named_type(found, name, site);
        }

        let call =
            arguments.map(|arguments| self.call(meaning.object.as_ref(), name, arguments, site));
        self.agreed_type(found, site, |candidate| {
            match (candidate.symbol.kind(), &call) {
                (Kind::Macro, _) => {
                    self.type_of_expansion(candidate, meaning.object.as_ref(), arguments, site)
                }
                (kind, Some(call)) if kind.is_callable() => self
                    .type_of_candidate(&self.instantiated(candidate, call))
                    .result(),
                _ => self.result_of_value(
                    &self.type_of_value(candidate, meaning.object.as_ref(), site),
                    arguments,
                    site,
                ),
            }
        })
    }

    /// The type of a variable, a member or an enumerator, as an expression has it.
    fn type_of_value(&self, value: &Candidate, object: Option<&Type>, site: Site) -> Type {
        let declared = self.type_of_candidate(value);
        let symbol = &value.symbol;

        match (symbol.kind(), object) {
            (Kind::Enumerator, _) => declared,
            (kind, _) if kind.is_callable() => declared,
            (Kind::Member, Some(object)) if !symbol.is(Traits::STATIC) => {
                let is_mutable = symbol.written().is_some_and(|decl| {
                    ascii_words(decl.text(decl.specifiers)).any(|word| word == b"mutable")
                });
                let is_own_part = declared.reference == Reference::None;
                let mut member = declared.const_if(object.is_const && !is_mutable).lvalue();

                // A part of a temporary is a temporary too.
                if is_own_part && object.reference != Reference::Lvalue {
                    member.reference = Reference::Rvalue;
                }
                member
            }
            _ if declared.class().is_some() && is_copied_into_lambda(symbol, site) => {
                declared.referred().const_if(true).lvalue()
            }
            _ => declared.lvalue(),
        }
    }

    /// What calling a value gives, or with no arguments the value itself.
    fn result_of_value(&self, value: &Type, arguments: Option<&Arguments>, site: Site) -> Type {
        let Some(arguments) = arguments else {
            return value.clone();
        };
        if value.class().is_none() {
            return value.result();
        }

        let operator = Part::plain("operator()");
        self.result_of_method(
            value,
            &operator.name,
            &self.call(Some(value), &operator, arguments, site),
        )
    }

    /// The type of what a macro becomes. As a member's name, it is read as a member too.
    fn type_of_expansion(
        &self,
        called: &Candidate,
        object: Option<&Type>,
        arguments: Option<&Arguments>,
        site: Site,
    ) -> Type {
        let Some(decl) = called.symbol.decl() else {
            return Type::default();
        };
        let call = [
            decl.name(),
            arguments.map_or("", |arguments| &arguments.written),
        ]
        .concat();

        let definition = std::rc::Rc::new(expand::Macro::new(
            decl.text(decl.parameters),
            decl.text(decl.body),
        ));
        let is_first = std::cell::Cell::new(true);
        let only_this = |name: &str| {
            (name == decl.name() && is_first.replace(false)).then(|| definition.clone())
        };
        let text =
            expand::render(&expand::expand(expand::pieces(call.as_bytes()), &only_this, 1).pieces);

        // `#define open(p) open(p, 0)` calls the function.
        let names_itself =
            ascii_words(decl.text(decl.body)).any(|word| word == decl.name().as_bytes());
        let site = if names_itself {
            site.without_macros()
        } else {
            site.in_expansion()
        };

        let expansion = expression::parse_text(text.as_bytes());
        let read = || match object {
            Some(object) => self.type_as_member(object, &expansion, site),
            None => self.type_of(&expansion, site),
        };

        // Twins from different builds can lead back to one another, as no one build's would.
        memo::step_once((&call, site.source.file, site.offset), read)
    }

    /// The type of `object.a.b`, given `a.b`.
    fn type_as_member(&self, object: &Type, expression: &Expression, site: Site) -> Type {
        let (object, name) = match expression {
            Expression::Name(name) => (object.clone(), name),
            Expression::Member {
                receiver,
                access: expression::Access::Dot,
                name,
            } => (self.type_as_member(object, receiver, site), name),
            Expression::Member { receiver, name, .. } => (
                self.through_arrow(self.type_as_member(object, receiver, site)),
                name,
            ),
            _ => return Type::default(),
        };

        match (self.member_of(object, name, None, site), name.parts.last()) {
            (Meant::Found(meaning), Some(name)) => self.type_of_meaning(&meaning, name, None, site),
            _ => Type::default(),
        }
    }

    /// `&Class::member` is a pointer to a member, unless that is static.
    fn type_of_qualified_address(&self, operand: &Expression, site: Site) -> Type {
        let Expression::Name(path) = operand else {
            return Type::default();
        };
        let found = self.lookup_path(path, Want::Any, site).unwrap_or_default();

        let is_member = |decl: &Decl| decl.class().is_some() && !decl.is(Traits::STATIC);
        match found.first().and_then(Symbol::decl) {
            Some(decl) if is_member(decl) => Shape::MemberPointer.into(),
            _ => self.type_of_prefix("&", &self.type_of(operand, site)),
        }
    }

    /// The result of `cast<T>(x)`, `container_of(p, T, m)` and their like, from the conventions.
    fn result_by_convention(&self, name: &Part, arguments: &Arguments, site: Site) -> Option<Type> {
        let rule = self.resolver.conventions().results.get(&name.name)?;
        let value = || Some(self.type_of(arguments.list.first()?, site));
        let explicit = || Some(self.resolve_type(name.arguments.as_ref()?.first()?, site));

        // A cast keeps its operand's constness. If that is not known, nor is the result's.
        let cast = |value: &Type| {
            let target = value.pointee().unwrap_or_else(|| {
                if self.is_smart_pointer(value) {
                    Type::default()
                } else {
                    value.clone()
                }
            });
            Some(explicit()?.const_if(target.is_const))
        };

        Some(match rule.as_str() {
            "=1" => value()?,
            "<1>" => explicit()?,
            "<1> *" => cast(&value()?)?.pointer(),
            "<1>?" => {
                let value = value()?;
                match &value.shape {
                    Shape::Class(_) if !self.is_smart_pointer(&value) => cast(&value)?.lvalue(),
                    _ => cast(&value)?.pointer(),
                }
            }
            _ => match rule.strip_suffix("<<1>>") {
                Some(wrapper) => {
                    let wrapper = Decl::named(&self.library()?, wrapper).next()?;
                    let first = Part {
                        arguments: Some(name.arguments.as_ref()?.get(..1)?.to_vec()),
                        ..name.clone()
                    };
                    self.instantiate(&wrapper, &Default::default(), &first, site)
                }
                None => self.type_of_text(
                    &conventions::fill(rule, |index| written_argument(arguments, index))?,
                    site,
                ),
            },
        })
    }

    fn is_smart_pointer(&self, of: &Type) -> bool {
        of.class()
            .is_some_and(|class| !self.member(class, "operator->", Want::Any).is_empty())
    }

    fn type_of_either(&self, first: Type, second: Type) -> Type {
        let is_null = |of: &Type| matches!(of.shape, Shape::Zero | Shape::Builtin(Builtin::Null));

        match (&first.shape, &second.shape) {
            (one, other) if one == other && first.reference == second.reference => {
                let is_const = second.is_const;
                Type {
                    is_const: first.is_const || is_const,
                    ..first
                }
                .resting_on(second.confidence())
            }
            (one, other) if one == other => first.decayed().resting_on(second.confidence()),
            (Shape::Array(_), Shape::Pointer(_)) => second.decayed(),
            (_, Shape::Pointer(_) | Shape::Array(_)) if is_null(&first) => second.decayed(),
            (Shape::Pointer(_) | Shape::Array(_), _) if is_null(&second) => first.decayed(),
            _ if let Some(number) = common_number(&first, &second) => number,
            (Shape::Unknown, _) => second.doubting(Doubt::GuessedType),
            _ => first.doubting(Doubt::GuessedType),
        }
    }
}

fn is_this(path: &Path, site: Site) -> bool {
    site.source.is_cpp() && path.unqualified().is_some_and(|part| part.name == "this")
}

fn is_member_address(operand: &Expression) -> bool {
    matches!(operand, Expression::Name(path) if path.parts.len() > 1)
}

/// Whether a template's result is written as `typename Trait<T>::type`.
fn has_computed_result(function: &Symbol) -> bool {
    function.decl().is_some_and(|decl| {
        let mut words = ascii_words(decl.text(decl.specifiers));
        !decl.template.is_empty() && words.any(|word| matches!(word, b"typename" | b"decltype"))
    })
}

fn written_argument(arguments: &Arguments, index: usize) -> Option<String> {
    let text = arguments.written.as_bytes();
    let list = tokens::read_alone(text);
    let tokens = Tokens { text, list: &list };

    let range = tokens.macro_arguments(0).get(index)?.clone();
    Some(String::from_utf8_lossy(tokens.span(range).of(text)).into_owned())
}

/// Whether a place lies in a lambda that has its own copy of a local, which is then const.
fn is_copied_into_lambda(local: &Symbol, site: Site) -> bool {
    let Symbol::Local(source, declared, _) = local else {
        return false;
    };
    let between = Span {
        start: declared.end,
        end: site.offset,
    };
    if source.file != site.source.file || !may_hold(between.of(&source.text), "]") {
        return false;
    }

    let Some((passage, index)) = source.passage_at(site.offset) else {
        return false;
    };
    let tokens = passage.tokens(source);
    let mut bodies = tokens
        .brackets_around(index)
        .take_while(|&open| tokens.at(open).start > declared.start)
        .filter(|&open| tokens.tag(open) == b'{');
    bodies.any(|body| copies(tokens, body, declared.of(&source.text), declared.start))
}

/// Whether a brace opens a lambda that is not `mutable`, and takes a name by value.
fn copies(tokens: Tokens, body: usize, name: &[u8], declared: u32) -> bool {
    let Some(captures) = const_captures_before(tokens, body) else {
        return false;
    };

    let named = tokens
        .inside(captures)
        .find(|&index| tokens.word(index) == name);
    let is_copied = named.map_or(tokens.tag(captures + 1) == b'=', |index| {
        tokens.before(index) != b'&'
    });
    // The name is declared before the lambda, or by one of its captures.
    is_copied && tokens.at(tokens.skip(captures)).start > declared
}
