//! Types, and the way from a written type to the class that it means.

use std::sync::Arc;

use super::classes::Instance;
use super::lookup::Want;
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::locals::{Local, Origin};
use crate::lang::cpp::type_syntax::{self, Base, Builtin, Layer, Parameter, Part, TypeSyntax};
use crate::lang::cpp::{expression, tokens};
use crate::lang::{Kind, Span, Traits, conventions};
use crate::navigate::entity::Key;
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity};
use crate::source::Source;

#[derive(Clone, Default)]
pub struct Type {
    pub shape: Shape,
    pub is_const: bool,
    pub is_reference: bool,
    /// It rests on a guess.
    pub is_doubtful: bool,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Unknown,
    Builtin(Builtin),
    Class(Instance),
    Enum(Decl),
    /// A pointer or an array.
    Pointer(Arc<Type>),
    /// With its result.
    Function(Arc<Type>),
    /// A type that the checkout does not define.
    Outside(Arc<str>),
}

/// The arguments of the templates around a place, by their parameters' names. Later ones hide earlier ones.
#[derive(Clone, Default)]
pub struct Bindings(Option<Arc<Vec<(String, Type)>>>);

pub static UNBOUND: Bindings = Bindings(None);

impl Bindings {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, name: &str) -> Option<&Type> {
        self.0
            .as_ref()?
            .iter()
            .rfind(|(bound, _)| bound == name)
            .map(|(_, bound)| bound)
    }

    pub fn bind(&mut self, name: String, bound: Type) {
        Arc::make_mut(self.0.get_or_insert_default()).push((name, bound));
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Type {
        Type {
            shape,
            ..Type::default()
        }
    }
}

impl Type {
    pub fn is_known(&self) -> bool {
        !matches!(self.shape, Shape::Unknown)
    }

    pub fn doubted_if(mut self, is_doubtful: bool) -> Type {
        self.is_doubtful |= is_doubtful;
        self
    }

    pub fn pointer(self) -> Type {
        Type {
            is_doubtful: self.is_doubtful,
            ..Shape::Pointer(Arc::new(Type {
                is_reference: false,
                ..self
            }))
            .into()
        }
    }

    pub fn pointee(&self) -> Option<Type> {
        if let Shape::Pointer(pointee) = &self.shape {
            Some((**pointee).clone().doubted_if(self.is_doubtful))
        } else {
            None
        }
    }

    pub fn class(&self) -> Option<&Instance> {
        if let Shape::Class(instance) = &self.shape {
            Some(instance)
        } else {
            None
        }
    }

    /// What is left when pointers and functions are taken off.
    pub fn core(&self) -> &Type {
        match &self.shape {
            Shape::Pointer(inner) | Shape::Function(inner) => inner.core(),
            _ => self,
        }
    }

    fn layered(mut self, written: &TypeSyntax) -> Type {
        self.is_const |= written.is_const;
        for layer in written.layers.iter().take(16) {
            self = match layer {
                Layer::Pointer => self.pointer(),
                Layer::Function => Type {
                    is_doubtful: self.is_doubtful,
                    ..Shape::Function(Arc::new(self)).into()
                },
            };
        }
        Type {
            is_reference: self.is_reference || written.references > 0,
            ..self
        }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(if self.is_const { "const " } else { "" })?;
        match &self.shape {
            Shape::Unknown => formatter.write_str("?"),
            Shape::Builtin(builtin) => {
                formatter.write_str(&format!("{builtin:?}").to_lowercase().replace("dl", "d l"))
            }
            Shape::Class(Instance { decl, .. }) | Shape::Enum(decl) if decl.name().is_empty() => {
                write!(formatter, "an unnamed {}", decl.kind.name())
            }
            Shape::Class(Instance { decl, .. }) | Shape::Enum(decl) => {
                formatter.write_str(decl.name())
            }
            Shape::Pointer(pointee) => write!(formatter, "{pointee} *"),
            Shape::Function(result) => write!(formatter, "{result} ()"),
            Shape::Outside(name) => formatter.write_str(name),
        }?;
        formatter.write_str(if self.is_reference { " &" } else { "" })
    }
}

pub fn written_type(source: &Source, specifiers: Span, declarator: Span, name: Span) -> TypeSyntax {
    let (specifiers, declarator) = (source.passage(specifiers), source.passage(declarator));
    type_syntax::declared(specifiers.tokens(source), declarator.tokens(source), name)
}

pub fn template_parameters(decl: &Decl) -> Vec<Parameter> {
    if decl.template.is_empty() {
        Vec::new()
    } else {
        type_syntax::template_parameters(decl.source.passage(decl.template).tokens(&decl.source))
    }
}

impl Resolver<'_> {
    pub(super) fn resolve_type(&self, written: &TypeSyntax, site: Site) -> Type {
        let base = self.guarded(|| match &written.base {
            Base::Unknown | Base::Auto => Type::default(),
            Base::Builtin(builtin) => Shape::Builtin(*builtin).into(),
            Base::Of(operand) => self.type_of_span(*operand, site),
            Base::Defined(open) => {
                let defined = site
                    .source
                    .around(*open)
                    .find(|(_, found)| found.body.start == *open);
                defined.map_or_else(Type::default, |(index, _)| {
                    self.instantiate(&Decl::new(site.source, index), site.bindings, &[], site)
                })
            }
            Base::Named { path, is_tagged } => {
                let Some(last) = path.parts.last() else {
                    return Type::default();
                };
                match self.lookup_path(path, if *is_tagged { Want::Tag } else { Want::Type }, site)
                {
                    Ok(found) if found.is_empty() => {
                        self.type_of_unfound(last, path.parts.len(), site)
                    }
                    Ok(found) => self.named_type(&found, last, site),
                    Err(scope) if scope.is_known() => {
                        Shape::Outside(last.name.as_str().into()).into()
                    }
                    Err(_) => Type::default(),
                }
            }
        });
        base.layered(written)
    }

    /// A type's name that nothing declares is a macro for one, or comes from outside.
    fn type_of_unfound(&self, name: &Part, parts: usize, site: Site) -> Type {
        let expansion = (parts == 1)
            .then(|| self.expansion_of(&name.name, site.offset))
            .flatten();
        match expansion {
            Some((text, true)) => self.type_of_text(&text, site),
            _ => Shape::Outside(name.name.as_str().into()).into(),
        }
    }

    pub(super) fn type_of_text(&self, text: &str, site: Site) -> Type {
        let list = tokens::read_alone(text.as_bytes());
        self.resolve_type(
            &type_syntax::type_id(
                tokens::Tokens {
                    text: text.as_bytes(),
                    list: &list,
                },
                0..list.len(),
            ),
            site,
        )
    }

    /// The type that the things found for a name stand for.
    pub(super) fn named_type(&self, found: &[Candidate], name: &Part, site: Site) -> Type {
        if let Some(specialisation) = self.specialisation_for(found, &name.arguments, site) {
            return specialisation;
        }
        let (settled, is_sure) = self.settle(found);
        let Some(first) = settled.first() else {
            return Type::default();
        };
        let named = match &first.entity {
            Entity::Parameter(..) => site.bindings.get(&name.name).cloned().unwrap_or_default(),
            Entity::Local(source, local) => self.type_of_local(source, local, site.bindings),
            Entity::Declared(decl) => {
                self.instantiate(decl, &first.bindings, &name.arguments, site)
            }
            Entity::Made(_) => Type::default(),
        };
        // A typedef may be repeated, and then it does not matter which one is meant.
        let is_repeat = |other: &Candidate| {
            let written = |found: &Candidate| {
                let decl = found
                    .entity
                    .decl()
                    .filter(|decl| decl.kind == Kind::Typedef)?;
                Some((
                    decl.qualified(),
                    crate::lang::words::condensed(decl.extent.of(&decl.source.text)),
                ))
            };
            written(other).is_some() && written(other) == written(first)
        };
        named.doubted_if(!(is_sure || first.reach == Reach::Sure && settled.iter().all(is_repeat)))
    }

    /// The type that a class, enum or typedef is with these template arguments, which are written at `site`.
    pub(super) fn instantiate(
        &self,
        decl: &Decl,
        outer: &Bindings,
        arguments: &[TypeSyntax],
        site: Site,
    ) -> Type {
        let bindings = self.bind_arguments(decl, outer, arguments, site, true);
        match decl.kind {
            Kind::Enum => Shape::Enum(decl.clone()).into(),
            Kind::Typedef => self.type_of_decl(decl, &bindings),
            _ if decl.is(Traits::DECLARATION) => Shape::Outside(decl.name().into()).into(),
            kind if kind.is_class() => Shape::Class(Instance {
                decl: decl.clone(),
                bindings,
            })
            .into(),
            _ => Type::default(),
        }
    }

    pub(super) fn bind_arguments(
        &self,
        decl: &Decl,
        outer: &Bindings,
        arguments: &[TypeSyntax],
        site: Site,
        with_defaults: bool,
    ) -> Bindings {
        let mut bindings = outer.clone();
        if arguments.is_empty() {
            return bindings;
        }
        for (position, parameter) in template_parameters(decl).into_iter().enumerate() {
            let bound = match arguments.get(position) {
                Some(argument) => self.resolve_type(argument, site),
                None if with_defaults && parameter.has_default => self.resolve_type(
                    &parameter.written,
                    Site {
                        offset: parameter.name.end.max(decl.template.start),
                        ..decl.site(&bindings)
                    },
                ),
                None => continue,
            };
            bindings.bind(decl.source.string(parameter.name).into_owned(), bound);
        }
        bindings
    }

    fn remembered(&self, key: Key, bindings: &Bindings, compute: impl FnOnce() -> Type) -> Type {
        if let Some(known) = self
            .types
            .borrow()
            .get(&key)
            .filter(|_| bindings.is_empty())
        {
            return known.clone();
        }
        let computed = self.guarded(compute);
        if bindings.is_empty() && computed.is_known() {
            self.types.borrow_mut().insert(key, computed.clone());
        }
        computed
    }

    /// The type of a variable, a member or a function, or the one that a typedef names.
    pub(super) fn type_of_decl(&self, decl: &Decl, bindings: &Bindings) -> Type {
        self.remembered(decl.key(), bindings, || {
            let (source, site) = (&decl.source, decl.site(bindings));
            if decl.kind == Kind::Enumerator {
                return decl
                    .parent()
                    .map_or(Shape::Builtin(Builtin::Int), Shape::Enum)
                    .into();
            }
            if decl.is(Traits::BY_MACRO) {
                return self.type_by_convention(decl.declarator, site);
            }
            let mut written = written_type(source, decl.specifiers, decl.declarator, decl.at);
            if decl.kind.is_callable() {
                written.layers.pop_if(|layer| *layer == Layer::Function);
                let result = match written.base {
                    Base::Auto if !decl.value.is_empty() => self.resolve_type(
                        &written_type(source, decl.value, Span::EMPTY, Span::EMPTY),
                        Site {
                            offset: decl.value.start,
                            ..site
                        },
                    ),
                    Base::Auto => self.first_returned(decl, bindings),
                    _ => self.resolve_type(
                        &written,
                        Site {
                            offset: decl.specifiers.end.saturating_sub(1),
                            ..site
                        },
                    ),
                };
                return Shape::Function(Arc::new(result)).into();
            }
            if decl.kind == Kind::Member && written.layers.last() == Some(&Layer::Function) {
                // The star of `int CALLBACK(read)(void)` is in the macro.
                written.layers.push(Layer::Pointer);
            }
            written
                .layers
                .pop_if(|layer| *layer == Layer::Function && decl.kind != Kind::Typedef);
            self.declared_or_deduced(
                &written,
                || self.type_of_span(decl.value, site),
                Site {
                    offset: decl.specifiers.end.saturating_sub(1),
                    ..site
                },
            )
        })
    }

    fn first_returned(&self, function: &Decl, bindings: &Bindings) -> Type {
        let passage = function.source.passage(function.extent);
        let tokens = passage.tokens(&function.source);
        let Some(keyword) = tokens
            .range_of(function.body)
            .find(|&index| tokens.is(index, "return"))
        else {
            return Type::default();
        };
        self.type_of(
            &expression::parse(tokens, keyword + 1..tokens.len()),
            tokens,
            Site {
                offset: tokens.at(keyword).start,
                ..function.site(bindings)
            },
        )
    }

    fn declared_or_deduced(
        &self,
        written: &TypeSyntax,
        value: impl FnOnce() -> Type,
        site: Site,
    ) -> Type {
        if !matches!(written.base, Base::Auto | Base::Unknown) {
            return self.resolve_type(written, site);
        }
        let value = value();
        match value.pointee() {
            Some(pointee) if written.layers == [Layer::Pointer] => Type {
                is_const: pointee.is_const || written.is_const,
                ..pointee
            }
            .pointer(),
            _ => Type {
                is_const: written.is_const || value.is_const && written.references > 0,
                is_reference: written.references > 0,
                ..value
            },
        }
    }

    /// The type of what a macro like `DEFINE_MUTEX(a)` defines.
    fn type_by_convention(&self, call: Span, site: Site) -> Type {
        let passage = site.source.passage(call);
        let tokens = passage.tokens(site.source);
        let argument = |index: usize| {
            Some(
                site.source
                    .string(tokens.span(tokens.macro_arguments(1).get(index)?.clone()))
                    .into_owned(),
            )
        };
        let template = self
            .navigator
            .corpus
            .checkout
            .conventions
            .defining_macro(tokens.word(0))
            .and_then(|convention| convention.type_text.as_ref());
        template
            .and_then(|template| conventions::fill(template, argument))
            .map_or_else(Type::default, |text| self.type_of_text(&text, site))
    }

    pub(super) fn type_of_local(
        &self,
        source: &Arc<Source>,
        local: &Local,
        bindings: &Bindings,
    ) -> Type {
        self.remembered(Key::new(source, local.at.start), bindings, || {
            // The place just before the name, where the local cannot hide what its own declaration names.
            let site = Site {
                source,
                offset: local.at.start.saturating_sub(1),
                bindings,
            };
            let value = || match local.origin {
                Origin::Unknown => Type::default(),
                Origin::Macro(call) => self.type_by_convention(call, site),
                Origin::Value(value) => self.type_of_span(value, site),
                Origin::Element(range) => self.element_of(&self.type_of_span(range, site)),
                Origin::Binding {
                    of,
                    index,
                    of_element,
                } => {
                    let whole = self.type_of_span(of, site);
                    self.type_of_field(
                        &if of_element {
                            self.element_of(&whole)
                        } else {
                            whole
                        },
                        index,
                    )
                }
            };
            let mut written = written_type(source, local.specifiers, local.declarator, local.at);
            written
                .layers
                .pop_if(|layer| *layer == Layer::Function && local.kind == Kind::Local);
            self.declared_or_deduced(&written, value, site)
        })
    }

    pub(super) fn type_of_candidate(&self, candidate: &Candidate) -> Type {
        let found = match &candidate.entity {
            Entity::Declared(decl) if decl.kind.is_class() || decl.kind == Kind::Enum => {
                self.instantiate(decl, &candidate.bindings, &[], decl.site(&UNBOUND))
            }
            Entity::Declared(decl) => self.type_of_decl(decl, &candidate.bindings),
            Entity::Local(source, local) => self.type_of_local(source, local, &candidate.bindings),
            Entity::Made(made) if made.kind == Kind::Enumerator => {
                Type::from(Shape::Builtin(Builtin::Int)).doubted_if(true)
            }
            Entity::Made(made) if let Some((text, source, offset)) = &made.written_type => {
                let site = Site {
                    source,
                    offset: *offset,
                    bindings: &candidate.bindings,
                };
                self.guarded(|| self.type_of_text(text, site))
            }
            Entity::Parameter(..) | Entity::Made(_) => Type::default(),
        };
        found.doubted_if(candidate.reach < Reach::Sure)
    }

    /// What a standard smart pointer, or a container of one type, holds. Any other type gives itself.
    pub fn contents_of(&self, whole: Type) -> Type {
        let held = |holder: &Type| {
            let class = holder
                .core()
                .class()
                .filter(|class| crate::navigate::catalogue::is_library(&class.decl.source))
                .cloned()?;
            let held = class
                .first_argument()
                .filter(|_| template_parameters(&class.decl).len() == 1)?;
            Some(held.doubted_if(holder.core().is_doubtful))
        };
        std::iter::successors(Some(whole), held)
            .take(8)
            .last()
            .unwrap_or_default()
    }

    pub fn type_of_entity(&self, entity: &Entity) -> Type {
        self.type_of_candidate(&Candidate::sure(entity.clone(), &UNBOUND))
    }

    /// The typedef, class or enum whose name is written as an entity's type, if one is.
    pub fn written_type_name(&self, entity: &Entity) -> Option<Span> {
        let (specifiers, source) = match entity {
            Entity::Declared(decl) => (decl.specifiers, &decl.source),
            Entity::Local(source, local) => (local.specifiers, source),
            _ => return None,
        };
        match written_type(source, specifiers, Span::EMPTY, Span::EMPTY).base {
            Base::Named { path, .. } => path.parts.last().map(|part| part.at),
            _ => None,
        }
    }
}
