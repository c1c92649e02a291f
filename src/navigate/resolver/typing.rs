//! The types of expressions.

use std::ops::Range;

use super::lookup::{Scope, Want};
use super::overloads::{Call, as_number, parameters, takes, written_differently};
use super::types::{Shape, Type};
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::expression::{self, Expression};
use crate::lang::cpp::tokens::{self, Tokens};
use crate::lang::cpp::type_syntax::{Builtin, Part, Path};
use crate::lang::{Kind, Span, Traits, conventions};
use crate::navigate::Entity;

/// How many `operator->` one arrow may go through.
const LONGEST_ARROW: usize = 4;

/// The type in which arithmetic on two operands is done. `Builtin` lists the numbers from the narrowest to the widest.
fn common_type(left: &Type, right: &Type) -> Type {
    let promoted = |operand: &Type| match as_number(operand).shape {
        Shape::Builtin(builtin) => Some(builtin.max(Builtin::Int)),
        Shape::Enum(_) => Some(Builtin::Int),
        _ => None,
    };
    match (promoted(left), promoted(right)) {
        (Some(left), Some(right)) => Type::from(Shape::Builtin(left.max(right))).doubted_if(true),
        _ => right.pointee().map(Type::pointer).unwrap_or_default(),
    }
}

impl Resolver<'_> {
    /// The type of the expression or initialiser in a span of the site's file.
    pub(super) fn type_of_span(&self, span: Span, site: Site) -> Type {
        let passage = site.source.passage(span);
        let tokens = passage.tokens(site.source);
        let is_braced = tokens.tag(0) == b'{' && tokens.skip(0) == tokens.len();
        self.type_of(
            &expression::parse(
                tokens,
                if is_braced {
                    tokens.inside(0)
                } else {
                    0..tokens.len()
                },
            ),
            tokens,
            site,
        )
    }

    fn type_of_expansion(&self, (text, is_sure): (String, bool), site: Site) -> Type {
        let list = tokens::read_alone(text.as_bytes());
        let tokens = Tokens {
            text: text.as_bytes(),
            list: &list,
        };
        self.type_of(&expression::parse(tokens, 0..list.len()), tokens, site)
            .doubted_if(!is_sure)
    }

    pub(super) fn type_of_range(&self, range: Range<usize>, tokens: Tokens, site: Site) -> Type {
        self.type_of(&expression::parse(tokens, range), tokens, site)
    }

    pub(super) fn type_of(&self, expression: &Expression, tokens: Tokens, site: Site) -> Type {
        let of = |inner: &Expression| self.type_of(inner, tokens, site);
        self.guarded(|| match expression {
            Expression::Unknown => Type::default(),
            Expression::Builtin(builtin) => Shape::Builtin(*builtin).into(),
            Expression::Zero => Shape::Builtin(Builtin::Int).into(),
            Expression::Typed(written) => self.resolve_type(written, site),
            Expression::Name(path) => self.type_of_name(path, site),
            Expression::Member {
                receiver,
                through_pointer,
                name,
            } => {
                let object = self.object_of(of(receiver), *through_pointer);
                let member = self
                    .members_named(&object, name, site)
                    .first()
                    .map_or_else(Type::default, |member| self.type_of_candidate(member));
                Type {
                    is_const: member.is_const || object.is_const,
                    ..member
                }
                .doubted_if(object.is_doubtful)
            }
            Expression::Call { callee, arguments } => {
                self.type_of_call(callee, arguments, tokens, site)
            }
            Expression::Index(operand) => self.apply(&of(operand), "operator[]", 1),
            Expression::Dereference(operand) => self.dereference(&of(operand)),
            Expression::Address(operand) => of(operand).pointer(),
            Expression::Either(first, second) => match (of(first), of(second)) {
                (
                    Type {
                        shape: Shape::Unknown | Shape::Builtin(Builtin::Null),
                        ..
                    },
                    second,
                ) => second,
                (
                    first @ Type {
                        shape: Shape::Builtin(a),
                        ..
                    },
                    second,
                ) if !matches!(second.shape, Shape::Builtin(b) if a == b) => {
                    common_type(&first, &second)
                }
                (first, _) => first,
            },
            Expression::Lambda(result) => Shape::Function(
                result
                    .as_ref()
                    .map_or_else(Type::default, |result| self.resolve_type(result, site))
                    .into(),
            )
            .into(),
            Expression::Binary { operator, .. }
                if matches!(
                    &**operator,
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||"
                ) =>
            {
                Shape::Builtin(Builtin::Bool).into()
            }
            Expression::Binary {
                operator,
                left,
                right,
            } => self.type_of_arithmetic(operator, of(left), of(right), site),
        })
    }

    fn type_of_arithmetic(&self, operator: &str, left: Type, right: Type, site: Site) -> Type {
        let (name, operands) = (format!("operator{operator}"), [left.clone(), right.clone()]);
        let by_function = || {
            let call = Call {
                object: None,
                arguments: &operands,
                explicit: &[],
                zeros: &[],
            };
            let mut found = self.lookup(&name, Want::Any, site);
            found.retain(|found| found.reach > super::Reach::None);
            let (chosen, is_sure) = self.choose_overload(found, &call, Some(site));
            chosen
                .first()
                .filter(|_| is_sure)
                .map(|function| self.result_of(&self.type_of_candidate(function)))
                .filter(Type::is_known)
        };
        match &left.shape {
            // Streams, iterators and numbers in a class keep their type.
            Shape::Class(_) => Some(self.apply(&left, &name, 1))
                .filter(Type::is_known)
                .or_else(by_function)
                .unwrap_or_else(|| left.doubted_if(true)),
            _ if right.class().is_some() => by_function().unwrap_or_default(),
            Shape::Pointer(_) if operator == "-" && right.pointee().is_some() => {
                Shape::Builtin(Builtin::Long).into()
            }
            Shape::Pointer(_) if !right.is_known() && site.source.is_cpp() => left.doubted_if(true),
            Shape::Pointer(_) | Shape::Unknown => left,
            _ if matches!(operator, "<<" | ">>") => common_type(&left, &left),
            _ => common_type(&left, &right),
        }
    }

    /// The class of `this`, const inside a const method.
    pub(super) fn this_object(&self, site: Site) -> Type {
        let scopes = self.scopes_at(site.source, site.offset);
        let class = scopes.iter().find_map(|scope| {
            if let Scope::Class(instance) = scope {
                Some(instance.clone())
            } else {
                None
            }
        });
        let is_const = site
            .source
            .scope_at(site.offset)
            .is_some_and(|(_, function)| function.is(Traits::CONST));
        class.map_or_else(Type::default, |class| Type {
            is_const,
            ..Shape::Class(super::Instance {
                bindings: site.bindings.clone(),
                ..class
            })
            .into()
        })
    }

    fn type_of_name(&self, path: &Path, site: Site) -> Type {
        let [.., last] = &path.parts[..] else {
            return Type::default();
        };
        if last.name == "this" && site.source.is_cpp() {
            return self.this_object(site).pointer();
        }
        let found = self.lookup_path(path, Want::Any, site).unwrap_or_default();
        match found.first() {
            Some(first) if first.entity.kind().is_type() => self.named_type(&found, last, site),
            Some(first) if first.reach > crate::navigate::includes::Reach::None => {
                let is_field = first.entity.kind() == Kind::Member && path.parts.len() == 1;
                let named = self.type_of_candidate(first);
                Type {
                    is_const: named.is_const || is_field && self.this_object(site).is_const,
                    ..named
                }
            }
            first => match self.expansion_of(&last.name, site.offset) {
                Some(text) => self.type_of_expansion(text, site),
                None => first.map_or_else(Type::default, |first| self.type_of_candidate(first)),
            },
        }
    }

    /// The object whose member `.` or `->` reaches.
    pub(super) fn object_of(&self, mut receiver: Type, through_pointer: bool) -> Type {
        for _ in 0..if through_pointer { LONGEST_ARROW } else { 0 } {
            receiver = match &receiver.shape {
                Shape::Class(_) => Some(self.apply(&receiver, "operator->", 0))
                    .filter(|next| next.core().class().is_some())
                    .unwrap_or_else(|| self.held_by(&receiver).pointer()),
                Shape::Pointer(_) => return receiver.pointee().unwrap_or_default(),
                _ => return Type::default(),
            };
        }
        if through_pointer {
            Type::default()
        } else {
            receiver
        }
    }

    fn dereference(&self, operand: &Type) -> Type {
        let result = self.apply(operand, "operator*", 0);
        if matches!(result.core().shape, Shape::Unknown | Shape::Outside(_))
            && operand.class().is_some()
        {
            self.held_by(operand)
        } else {
            result
        }
    }

    /// A guess at what an iterator or a wrapper holds, for where template metaprogramming hides it: its first template
    /// argument, or its nearest base's, looking through other such templates.
    fn held_by(&self, holder: &Type) -> Type {
        let Some(instance) = holder.class() else {
            return Type::default();
        };
        let classes = std::iter::once(instance.clone())
            .chain(self.ancestors(instance).into_iter().map(|(base, _)| base));
        let held = classes
            .filter_map(|class| class.first_argument())
            .find(|held| {
                held.core()
                    .class()
                    .is_some_and(|held| held.decl != instance.decl)
            });
        held.unwrap_or_default().doubted_if(true)
    }

    /// What a range `for` gives.
    pub(super) fn element_of(&self, range: &Type) -> Type {
        let element = range
            .pointee()
            .unwrap_or_else(|| self.dereference(&self.apply(range, "begin", 0)));
        if element.is_known() {
            element
        } else {
            self.held_by(range)
        }
    }

    /// The result of a method or operator that takes `count` arguments. On a pointer, `*` and `[]` give the pointee.
    fn apply(&self, object: &Type, method: &str, count: usize) -> Type {
        let Some(instance) = object.class() else {
            return object.pointee().unwrap_or_default();
        };
        let call = Call {
            object: Some(object),
            arguments: &vec![Type::default(); count],
            explicit: &[],
            zeros: &[],
        };
        let (chosen, _) =
            self.choose_overload(self.member(instance, method, Want::Any), &call, None);
        chosen
            .first()
            .map_or_else(Type::default, |method| {
                self.result_of(&self.type_of_candidate(method))
            })
            .doubted_if(object.is_doubtful)
    }

    /// What calling a value gives.
    fn result_of(&self, callee: &Type) -> Type {
        match &callee.shape {
            Shape::Function(result) => (**result).clone().doubted_if(callee.is_doubtful),
            Shape::Pointer(_) => self.result_of(&callee.pointee().unwrap_or_default()),
            Shape::Class(instance) => {
                match self.member(instance, "operator()", Want::Any).first() {
                    Some(operator) => {
                        self.guarded(|| self.result_of(&self.type_of_candidate(operator)))
                    }
                    None => Type::default(),
                }
            }
            _ => Type::default(),
        }
    }

    /// The members that `object.name` or `object.Base::name` can mean.
    pub(super) fn members_named(&self, object: &Type, name: &Path, site: Site) -> Vec<Candidate> {
        match (object.class(), &name.parts[..]) {
            (Some(instance), [only]) => {
                let mut found = self.member(instance, &only.name, Want::Any);
                found.retain(|member| !member.entity.kind().is_type());
                found
            }
            (_, [_, _, ..]) => self.lookup_path(name, Want::Any, site).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn type_of_call(
        &self,
        callee: &Expression,
        arguments: &[Range<usize>],
        tokens: Tokens,
        site: Site,
    ) -> Type {
        let (found, object, name) = match callee {
            Expression::Name(path) if !path.parts.is_empty() => {
                let last = &path.parts[path.parts.len() - 1];
                if let Some(result) = self
                    .result_by_convention(last, arguments, tokens, site)
                    .filter(Type::is_known)
                {
                    return result;
                }
                let found = self.lookup_path(path, Want::Any, site).unwrap_or_default();
                if found.first().is_some_and(|first| {
                    first.entity.kind().is_type() || matches!(first.entity, Entity::Parameter(..))
                }) {
                    return self.named_type(&found, last, site);
                }
                let written = arguments.iter().map(|range| {
                    String::from_utf8_lossy(tokens.span(range.clone()).of(tokens.text))
                });
                let call = || format!("{}({})", last.name, written.collect::<Vec<_>>().join(", "));
                if let Some(text) = found
                    .first()
                    .is_none_or(|first| first.reach < super::Reach::Likely)
                    .then(|| self.expansion_of(&call(), site.offset))
                    .flatten()
                {
                    return self.type_of_expansion(text, site);
                }
                (found, self.this_object(site), last)
            }
            Expression::Member {
                receiver,
                through_pointer,
                name,
            } if !name.parts.is_empty() => {
                let object = self.object_of(self.type_of(receiver, tokens, site), *through_pointer);
                (
                    self.members_named(&object, name, site),
                    object,
                    &name.parts[name.parts.len() - 1],
                )
            }
            other => return self.result_of(&self.type_of(other, tokens, site)),
        };
        let (chosen, is_sure) = self.call_with(found, &object, name, arguments, tokens, site);
        let mut results = chosen
            .iter()
            .take(4)
            .map(|callee| self.result_of(&self.type_of_candidate(callee)));
        let first = results.next().unwrap_or_default();
        // Overloads that cannot be told apart often agree on their result.
        let agree = is_sure
            || results.all(|other| {
                other.core().class().map(|class| &class.decl)
                    == first.core().class().map(|class| &class.decl)
            });
        first.doubted_if(!agree || object.is_doubtful)
    }

    /// Picks among the things found for a call, and binds their template parameters.
    pub(super) fn call_with(
        &self,
        found: Vec<Candidate>,
        object: &Type,
        name: &Part,
        arguments: &[Range<usize>],
        tokens: Tokens,
        site: Site,
    ) -> (Vec<Candidate>, bool) {
        // Typing the arguments is the costly part, and most calls are told apart without it.
        let mut fitting = found
            .iter()
            .filter_map(|found| found.entity.decl())
            .filter(|decl| {
                decl.kind.is_callable()
                    && decl.source.is_cpp()
                    && takes(&parameters(decl), arguments.len())
            });
        let needs_types = !arguments.is_empty()
            && fitting.next().is_some_and(|first| {
                !first.template.is_empty() || fitting.any(|other| written_differently(first, other))
            });
        let parsed: Vec<Expression> = arguments
            .iter()
            .map(|range| {
                if needs_types {
                    expression::parse(tokens, range.clone())
                } else {
                    Expression::Unknown
                }
            })
            .collect();
        let types: Vec<Type> = parsed
            .iter()
            .map(|argument| self.type_of(argument, tokens, site))
            .collect();
        let zeros: Vec<bool> = parsed
            .iter()
            .map(|argument| matches!(argument, Expression::Zero))
            .collect();
        let call = Call {
            object: Some(object).filter(|object| object.is_known()),
            arguments: &types,
            explicit: &name.arguments,
            zeros: &zeros,
        };
        let is_pack = |range: &Range<usize>| {
            range.len() > 3 && (range.end - 3..range.end).all(|at| tokens.tag(at) == b'.')
        };
        if !arguments.iter().any(is_pack) {
            return self.choose_overload(found, &call, Some(site));
        }
        // A pack stands for any number of arguments, so no overload is ruled out.
        let (mut chosen, _) = self.choose_overload(found.clone(), &call, Some(site));
        let mut others = self.distinct_functions(found);
        others.retain(|other| {
            chosen
                .iter()
                .all(|known| known.entity.key() != other.entity.key())
        });
        chosen.extend(others);
        let is_alone = chosen.len() == 1;
        (chosen, is_alone)
    }

    /// The result of `cast<T>(x)`, `container_of(p, T, m)` and their like, from the conventions.
    fn result_by_convention(
        &self,
        name: &Part,
        arguments: &[Range<usize>],
        tokens: Tokens,
        site: Site,
    ) -> Option<Type> {
        let rule = self
            .navigator
            .corpus
            .checkout
            .conventions
            .results
            .get(&name.name)?;
        let value = || Some(self.type_of_range(arguments.first()?.clone(), tokens, site));
        let explicit = || Some(self.resolve_type(name.arguments.first()?, site));
        // A cast keeps its operand's constness.
        let cast = |value: &Type| {
            Some(Type {
                is_const: value.pointee().as_ref().unwrap_or(value).is_const,
                ..explicit()?
            })
            .map(|to| Type {
                is_const: to.is_const || explicit().is_some_and(|written| written.is_const),
                ..to
            })
        };
        Some(match rule.as_str() {
            "=1" => value()?,
            "<1>" => explicit()?,
            "<1> *" => cast(&value()?)?.pointer(),
            "<1>?" => {
                let (value, end) = (value()?, arguments.first()?.end);
                // A smart pointer casts to a pointer too. Failing the operand's type, what follows the call tells.
                let is_object = if value.is_known() {
                    value
                        .class()
                        .is_some_and(|class| self.member(class, "operator->", Want::Any).is_empty())
                        && tokens.tag(end + 1) != tokens::ARROW
                } else {
                    tokens.tag(end + 1) == b'.'
                };
                if is_object {
                    cast(&value)?
                } else {
                    cast(&value)?.pointer()
                }
            }
            _ => match rule.strip_suffix("<<1>>") {
                Some(wrapper) => {
                    let library = self.navigator.library();
                    let wrapper =
                        crate::navigate::Decl::new(library, *library.named(wrapper).first()?);
                    self.instantiate(
                        &wrapper,
                        &super::types::UNBOUND,
                        name.arguments.get(..1)?,
                        site,
                    )
                }
                None => {
                    let written = |index: usize| {
                        Some(
                            String::from_utf8_lossy(
                                tokens.span(arguments.get(index)?.clone()).of(tokens.text),
                            )
                            .into_owned(),
                        )
                    };
                    self.type_of_text(&conventions::fill(rule, written)?, site)
                }
            },
        })
    }
}
