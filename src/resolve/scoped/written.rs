//! What a written type means.

use super::checker::Checker;
use super::made::with_call;
use super::meaning::{Entity, Item, Meaning, Module, Want};
use super::node::{Binder, Node};
use super::types::{Applied, Arguments, Outsider, Type};
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Holder, Part, Way};
use crate::resolve::memo;

impl Checker<'_> {
    /// The type of the values that a written type describes.
    pub fn written(&self, node: &Node) -> Type {
        match node.form() {
            Form::Same | Form::Embedded => self.written_part(node, Part::Value),
            _ => self.memos().written.get(&node.key(), || {
                self.work_out_written(&opened_if_cut(node)).bounded()
            }),
        }
    }

    pub fn written_part(&self, node: &Node, part: Part) -> Type {
        node.part(part).map_or(Type::Unknown, |written| {
            memo::step(|| self.written(&written))
        })
    }

    pub fn written_items(&self, node: &Node) -> Vec<Type> {
        let items = node
            .parts(Part::Item)
            .filter(|item| item.form() != Form::Entry);
        items.map(|item| self.written(&item)).collect()
    }

    fn work_out_written(&self, node: &Node) -> Type {
        if let Some(special) = self.dialect.special_type(self, node) {
            return special;
        }

        match node.form() {
            Form::TypeWord if node.text() == "_" => Type::Unknown,
            Form::Word | Form::TypeWord | Form::Select | Form::Path | Form::Dotted => {
                self.applied(node, Vec::new())
            }
            Form::Apply | Form::Index => self.written_with_arguments(node),
            Form::OwnType => self.own_type(node),
            Form::Builtin => self.builtin_written(node),
            Form::Literal => self.value(node),
            Form::Null => Type::Null,
            Form::Leave => Type::Never,
            Form::TypeOf => node
                .part(Part::Value)
                .map_or(Type::Unknown, |value| self.value(&value)),
            Form::Tuple => Type::Tuple(self.written_items(node).into()),
            Form::Either if node.label() == "guessed" => {
                Type::either(self.written_items(node)).doubting(Doubt::GuessedType)
            }
            Form::Either | Form::Operator => Type::either(self.written_items(node)),
            Form::All => Type::all(self.written_items(node)),
            Form::Record => Type::Object(Applied::bare(node.clone())),
            Form::Signature => Type::function(node.clone()),
            Form::Parameter => self.written_part(node, Part::Type),
            Form::Is => self.builtin("Boolean", Vec::new()),
            _ => Type::Unknown,
        }
    }

    fn applied(&self, name: &Node, arguments: Vec<Type>) -> Type {
        name.last_word().map_or(Type::Unknown, |word| {
            self.type_named(&self.meaning(&word), arguments)
        })
    }

    fn written_with_arguments(&self, node: &Node) -> Type {
        let Some(name) = node.part(Part::Object) else {
            return Type::Unknown;
        };
        let applied = self.applied(&name, self.written_items(node));

        // Rust's `Iterator<Item = u8>`
        let named = node.parts(Part::Item).filter_map(|entry| {
            let key = entry
                .part(Part::Key)
                .filter(|_| entry.form() == Form::Entry)?;
            let associated = self
                .member(&applied, &key, Want::Type)
                .first_binder()?
                .word
                .key();
            Some((associated, self.written_part(&entry, Part::Value)))
        });
        let named: Vec<_> = named.collect();

        match applied {
            Type::Object(class) if !named.is_empty() => Type::Object(Applied {
                arguments: class.arguments.and(named),
                ..class
            }),
            other => other,
        }
    }

    /// Java's `int[][]` has one array for each pair of brackets.
    pub fn builtin_written(&self, node: &Node) -> Type {
        let once = self.builtin(node.label(), self.written_items(node));
        let more = dimensions(node).saturating_sub(1);
        self.in_arrays(once, more)
    }

    pub fn in_arrays(&self, element: Type, count: usize) -> Type {
        (0..count).fold(element, |inner, _| self.builtin("array", vec![inner]))
    }

    /// The type that a name stands for, given some arguments.
    pub fn type_named(&self, meaning: &Meaning, arguments: Vec<Type>) -> Type {
        match meaning {
            Meaning::Unknown => Type::Unknown,
            Meaning::Outside(outsider) => Type::Outside(Outsider {
                arguments: arguments.into(),
                ..outsider.clone()
            }),
            Meaning::Found(items, _) => {
                let types = items
                    .iter()
                    .map(|item| self.type_named_by(item, &arguments));

                // TypeScript's interfaces of one name are one type.
                let is_interface = |item: &Item| {
                    item.binder()
                        .is_some_and(|binder| binder.kind() == Kind::Interface)
                };
                if items.len() > 1 && !self.habits.fixed_types && items.iter().any(is_interface) {
                    return Type::all(types);
                }
                Type::either(types).resting_on(meaning.coverage())
            }
        }
    }

    fn type_named_by(&self, item: &Item, arguments: &[Type]) -> Type {
        let binder = match &item.entity {
            Entity::Bound(binder) => binder,
            Entity::Module(module) => return Type::Module(module.clone()),
            Entity::Made(made) => {
                return with_call(
                    self,
                    made,
                    self.type_named_by(&item.as_model(made), arguments),
                );
            }
            Entity::Value(value) => return self.value(value).instance(),
        };
        let Some(declaration) = binder
            .declaration()
            .filter(|_| binder.way != Way::TypeParameter)
        else {
            return self.type_bound_by(binder, arguments).with(&item.arguments);
        };

        let given = || {
            self.arguments_for(&declaration, arguments).and(
                item.arguments
                    .iter()
                    .filter(|_| binder.kind() == Kind::Enumerator)
                    .cloned(),
            )
        };
        match binder.kind() {
            Kind::Module | Kind::Namespace if declaration.has(Part::Body) => {
                Type::Module(Module::Scope(declaration))
            }
            Kind::Module => {
                self.type_named(&self.dialect.module_file(self, &declaration), Vec::new())
            }
            Kind::Typedef if !declaration.has(Part::Type) => {
                Type::Parameter(binder.word.clone()).with(&item.arguments)
            }
            Kind::Typedef if declaration.label() != "distinct" => self
                .written_part(&declaration, Part::Type)
                .with(&given())
                .with(&item.arguments),
            kind if kind.is_type() || kind == Kind::Enumerator => Type::Object(Applied {
                arguments: given(),
                node: declaration,
            }),
            _ => Type::Unknown,
        }
    }

    /// A type parameter, or Python's `Rows = List[Row]` and `T = TypeVar("T")`.
    fn type_bound_by(&self, binder: &Binder, arguments: &[Type]) -> Type {
        if binder.way == Way::TypeParameter {
            return Type::Parameter(binder.word.clone());
        }

        let site = binder.word.owner();
        match site
            .part(Part::Value)
            .filter(|_| binder.way == Way::Variable && site.form() == Form::Var)
        {
            Some(value) if value.form() == Form::Generic => Type::Parameter(binder.word.clone()),
            Some(value) if value.form().is_word() => self.applied(&value, arguments.to_vec()),
            // `Id = NewType("Id", int)`
            Some(value) if value.form() == Form::Call => Type::Unknown,
            Some(value) => {
                let aliased = self.written(&value);
                let parameters = parameters_in(&aliased)
                    .into_iter()
                    .map(|parameter| parameter.key());
                aliased.with(
                    &parameters
                        .zip(
                            arguments
                                .iter()
                                .cloned()
                                .chain(std::iter::repeat(Type::Unknown)),
                        )
                        .collect(),
                )
            }
            None => Type::Unknown,
        }
    }

    /// Pairs a declaration's type parameters with some arguments. The others take their defaults.
    pub fn arguments_for(&self, declaration: &Node, given: &[Type]) -> Arguments {
        let mut arguments = Arguments::default();
        for (position, parameter) in self.type_parameters(declaration).iter().enumerate() {
            let argument = given.get(position).cloned().unwrap_or_else(|| {
                let generic = parameter.owner_as(Part::Name, Form::Generic);
                let default = generic.map_or(Type::Unknown, |generic| {
                    self.written_part(&generic, Part::Type)
                });
                default.with(&arguments)
            });
            arguments = arguments.and([(parameter.key(), argument)]);
        }
        arguments
    }

    /// The names of a declaration's type parameters, in order.
    pub fn type_parameters(&self, declaration: &Node) -> Vec<Node> {
        let names = |generic: Node| match generic.form() {
            Form::Generic => generic.parts(Part::Name).collect(),
            Form::Word => vec![generic],
            _ => Vec::new(),
        };
        let written: Vec<Node> = declaration.parts(Part::Generic).flat_map(names).collect();
        if !written.is_empty() || !self.habits.explicit_receiver {
            return written;
        }

        // Python's `class Table(Mapping[K, V], Generic[V, K])` has those of its last such base.
        let of_base = |base: Node| {
            let items = memo::step_once(base.key(), || self.written_items(&base));
            parameters_in(&Type::Tuple(items.into()))
        };
        let lists = declaration.parts(Part::Base).map(of_base);
        lists.max_by_key(Vec::len).unwrap_or_default()
    }

    /// The type of the objects of a class, from inside it.
    pub fn own_object(&self, class: &Node) -> Type {
        if class.form() == Form::Declares(Kind::Extension) {
            return self.written_part(class, Part::Type);
        }
        let parameters = self.type_parameters(class).into_iter();
        Type::Object(Applied {
            node: class.clone(),
            arguments: parameters
                .map(|name| (name.key(), Type::Parameter(name)))
                .collect(),
        })
    }

    /// `Self`, which in a class or a trait is whatever the object turns out to be.
    pub fn own_type(&self, place: &Node) -> Type {
        let is_named_class = |scope: &Node| {
            scope.form().has_members()
                && matches!(scope.form(), Form::Declares(kind) if kind != Kind::Enumerator)
        };
        match place.scopes().find(is_named_class) {
            Some(class) if class.form() == Form::Declares(Kind::Extension) => {
                self.own_object(&class)
            }
            Some(class) => Type::Parameter(class),
            None => Type::Unknown,
        }
    }

    /// What is known of whatever a type parameter stands for, at a place.
    pub fn bounds(&self, parameter: &Node, place: &Node) -> Vec<Type> {
        let declaration = match parameter.owner() {
            _ if !parameter.form().is_word() => parameter.clone(),
            site if site.form() == Form::Var => site.part(Part::Value).unwrap_or(site),
            _ if parameter.role() == Part::Generic => return Vec::new(),
            declaration => declaration,
        };

        let mut bounds: Vec<Type> = if declaration.form().has_members() {
            vec![self.own_object(&declaration)]
        } else {
            declaration
                .parts(Part::Base)
                .map(|base| self.written(&base))
                .collect()
        };

        // `where T: Clone` can stand where `T` is declared, or on a method further in.
        let mut scopes: Vec<Node> = parameter.scopes().take(1).collect();
        scopes.extend(place.scopes().filter(|scope| *scope != parameter.scope()));
        for clause in scopes.iter().flat_map(|scope| scope.unnamed(Form::Bound)) {
            let bounded = memo::step_once(clause.key(), || self.written_part(&clause, Part::Type));
            if bounded == Type::Parameter(parameter.clone()) {
                bounds.extend(clause.parts(Part::Base).map(|base| self.written(&base)));
            }
        }
        bounds
    }
}

/// How many pairs of brackets a node's marks have.
pub fn dimensions(node: &Node) -> usize {
    let marks = node
        .parts(Part::Mark)
        .filter(|mark| mark.text().starts_with('['));
    marks.map(|mark| mark.text().split("][").count()).sum()
}

fn opened_if_cut(node: &Node) -> Node {
    if node.holder.syntax().is_whole_in(node.span()) {
        node.clone()
    } else {
        node.opened()
    }
}

/// The type parameters that a type mentions, each once and in order.
pub fn parameters_in(of: &Type) -> Vec<Node> {
    let inner: Vec<Type> = match of {
        Type::Parameter(name) => return vec![name.clone()],
        Type::Object(class) | Type::Class(class) => {
            class.arguments.iter().map(|(_, one)| one.clone()).collect()
        }
        Type::Function(overloads) => overloads
            .iter()
            .flat_map(|one| one.arguments.iter())
            .map(|(_, one)| one.clone())
            .collect(),
        Type::Outside(Outsider {
            arguments: types, ..
        })
        | Type::Tuple(types)
        | Type::Either(types)
        | Type::All(types) => types.to_vec(),
        Type::Doubted(inner, _) => return parameters_in(inner),
        _ => Vec::new(),
    };

    let mut found = Vec::new();
    for parameter in inner.iter().flat_map(parameters_in) {
        if !found.contains(&parameter) {
            found.push(parameter);
        }
    }
    found
}
