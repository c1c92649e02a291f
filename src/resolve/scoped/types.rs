//! Types as values. Nothing here looks anything up.

use std::sync::Arc;

use super::made::call_in;
use super::meaning::Module;
use super::node::{Key, Node};
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Form, Part};

/// A type that nests deeper is cut short, so that one which holds itself cannot grow without end.
const DEEPEST: usize = 10;

/// A type with more parts is taken as unknown. Ten tuples, each of ten of the one before, would have
/// more than could be walked.
const MOST_PARTS: usize = 2000;

/// References and pointers are left out: `&Shape` is `Shape`.
#[derive(Clone, Default, PartialEq)]
pub enum Type {
    #[default]
    Unknown,
    /// That of an expression which gives no value, such as `return`.
    Never,
    Null,
    Object(Applied),
    /// The class itself, as a value.
    Class(Applied),
    /// Python's `super()` in a class with several bases.
    Super(Node),
    /// No type, but the macro's call that made the class which has this among its arguments, and
    /// the name that it gave.
    Made(Node, Arc<str>),
    /// With its overloads.
    Function(Arc<[Callable]>),
    /// A type parameter by its name, or `Self` by its class.
    Parameter(Node),
    Module(Module),
    Outside(Outsider),
    Tuple(Arc<[Type]>),
    Either(Arc<[Type]>),
    All(Arc<[Type]>),
    /// TypeScript's `Omit`, with the names of the members that it takes away.
    Without(Arc<Type>, Arc<[String]>),
    /// TypeScript's `T["size"]`, which waits until `T` is known or a value has this type.
    Keyed(Arc<Type>, Node),
    Doubted(Arc<Type>, Doubt),
}

/// What some type parameters stand for.
#[derive(Clone, Default, PartialEq)]
pub struct Arguments(Arc<[(Key, Type)]>);

/// A class, or a type with no name, with its arguments.
#[derive(Clone, PartialEq)]
pub struct Applied {
    pub node: Node,
    pub arguments: Arguments,
}

#[derive(Clone, PartialEq)]
pub struct Callable {
    pub node: Node,
    pub arguments: Arguments,
    /// It was reached through an object, which a call then does not pass.
    pub is_bound: bool,
}

/// Something that the checkout does not define.
#[derive(Clone, Default, PartialEq)]
pub struct Outsider {
    /// With its module. It is empty for what another outsider gives.
    pub name: Arc<str>,
    /// What it may hold.
    pub arguments: Arc<[Type]>,
    /// The language's sketch may describe what is in it.
    pub is_standard: bool,
}

impl Outsider {
    pub fn named(name: &str) -> Outsider {
        Outsider {
            name: name.into(),
            ..Outsider::default()
        }
    }

    pub fn standard(name: &str) -> Outsider {
        Outsider {
            is_standard: true,
            ..Outsider::named(name)
        }
    }

    pub fn last_name(&self) -> &str {
        self.name.rsplit(['.', ':', '/']).next().unwrap_or_default()
    }

    /// A library can offer one type by several paths, but `std::io::Error` is no `core::fmt::Error`.
    pub fn may_be(&self, other: &Outsider) -> bool {
        let modules = [self, other].map(|one| {
            one.name
                .split([':', '.'])
                .filter(|part| !part.is_empty())
                .nth(1)
        });
        let are_apart = self.is_standard && other.is_standard && modules[0] != modules[1];
        self.last_name() == other.last_name() && !are_apart
    }

    /// What comes out of it. From a `Ring<Packet>`, that may be a `Packet`, or hold one.
    pub fn yield_of(&self) -> Type {
        if self.arguments.is_empty() {
            return Type::Unknown;
        }
        Type::Outside(Outsider {
            arguments: self.arguments.clone(),
            ..Outsider::default()
        })
    }

    /// Whether it only stands for something that has to do with its arguments.
    pub fn is_vague(&self) -> bool {
        self.name.is_empty() && !self.arguments.is_empty()
    }
}

impl Arguments {
    pub fn get(&self, parameter: Key) -> Option<&Type> {
        let found = self.0.iter().find(|(key, _)| *key == parameter);
        found.map(|(_, argument)| argument)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Key, Type)> {
        self.0.iter()
    }

    /// These, and those of some others that these do not settle.
    #[must_use]
    pub fn and(&self, others: impl IntoIterator<Item = (Key, Type)>) -> Arguments {
        let mut all = self.0.to_vec();
        for (key, argument) in others {
            if all.iter().all(|(known, _)| *known != key) {
                all.push((key, argument));
            }
        }
        Arguments(all.into())
    }

    fn within(&self, outer: &Arguments, depth: usize) -> Arguments {
        let each = |(key, argument): &(Key, Type)| (*key, argument.substitute(outer, depth + 1));
        Arguments(self.0.iter().map(each).collect())
    }
}

impl FromIterator<(Key, Type)> for Arguments {
    fn from_iter<I: IntoIterator<Item = (Key, Type)>>(all: I) -> Arguments {
        Arguments(all.into_iter().collect())
    }
}

impl Applied {
    pub fn bare(node: Node) -> Applied {
        Applied {
            node,
            arguments: Arguments::default(),
        }
    }

    pub fn name(&self) -> Option<String> {
        let made = call_in(&self.arguments).map(|(_, name)| name.to_string());
        made.or_else(|| Some(self.node.part(Part::Name)?.name().to_owned()))
    }

    fn substitute(&self, outer: &Arguments, depth: usize) -> Applied {
        let own = self.arguments.within(outer, depth);

        // `{ first: T }` has no parameters of its own, and goes by those around it.
        let is_named = matches!(self.node.form(), Form::Declares(_));
        Applied {
            node: self.node.clone(),
            arguments: if is_named {
                own
            } else {
                own.and(outer.iter().cloned())
            },
        }
    }
}

impl Type {
    pub fn function(node: Node) -> Type {
        Type::Function(Arc::new([Callable {
            node,
            arguments: Arguments::default(),
            is_bound: false,
        }]))
    }

    /// One of some types. With none, there is no value.
    pub fn either(types: impl IntoIterator<Item = Type>) -> Type {
        let mut options: Vec<Type> = Vec::new();
        for option in types.into_iter().flat_map(|one| one.options()) {
            if option != Type::Never && !options.contains(&option) {
                options.push(option);
            }
        }

        match &options[..] {
            [] => Type::Never,
            [only] => only.clone(),
            _ => Type::Either(options.into()),
        }
    }

    pub fn all(types: impl IntoIterator<Item = Type>) -> Type {
        let types: Vec<Type> = types.into_iter().collect();
        match &types[..] {
            [] => Type::Unknown,
            [only] => only.clone(),
            _ => Type::All(types.into()),
        }
    }

    /// The types that a value of this one can have.
    pub fn options(&self) -> Vec<Type> {
        match self {
            Type::Either(options) => options.to_vec(),
            Type::Doubted(inner, doubt) => {
                let options = inner.options().into_iter();
                options.map(|option| option.doubting(*doubt)).collect()
            }
            other => vec![other.clone()],
        }
    }

    /// What a change makes of each option that is not null.
    pub fn map(&self, change: impl Fn(&Type) -> Type) -> Type {
        let present = self
            .options()
            .into_iter()
            .filter(|option| *option != Type::Null);
        let changed: Vec<Type> = present
            .map(|option| {
                let (plain, confidence) = option.peeled();
                change(plain).resting_on(confidence)
            })
            .collect();

        if changed.is_empty() {
            return Type::Unknown;
        }
        Type::either(changed)
    }

    #[must_use]
    pub fn doubting(self, doubt: Doubt) -> Type {
        match self {
            Type::Unknown | Type::Never | Type::Null => self,
            Type::Doubted(inner, own) => Type::Doubted(inner, own.max(doubt)),
            other => Type::Doubted(Arc::new(other), doubt),
        }
    }

    #[must_use]
    pub fn resting_on(self, confidence: Confidence) -> Type {
        match confidence.doubt() {
            Some(doubt) => self.doubting(doubt),
            None => self,
        }
    }

    /// The type without its doubt, and that.
    pub fn peeled(&self) -> (&Type, Confidence) {
        match self {
            Type::Doubted(inner, doubt) => (inner, Confidence::Doubted(*doubt)),
            other => (other, Confidence::Proved),
        }
    }

    pub fn is_known(&self) -> bool {
        *self != Type::Unknown
    }

    /// This, unless it is not known.
    #[must_use]
    pub fn or_else(self, other: impl FnOnce() -> Type) -> Type {
        if self.is_known() { self } else { other() }
    }

    /// The type of an object, where this is that of its class.
    pub fn instance(&self) -> Type {
        self.map(|class| match class {
            Type::Class(class) => Type::Object(class.clone()),
            Type::Tuple(classes) => Type::either(classes.iter().map(Type::instance)),
            Type::Outside(_) => class.clone(),
            _ => Type::Unknown,
        })
    }

    /// The type of a class, where this is that of its objects.
    pub fn class(&self) -> Type {
        self.map(|object| match object {
            Type::Object(class) => Type::Class(class.clone()),
            Type::Parameter(_) | Type::Outside(_) => object.clone(),
            _ => Type::Unknown,
        })
    }

    /// The type, unless it is too large to work with.
    #[must_use]
    pub fn bounded(self) -> Type {
        let mut room = MOST_PARTS;
        if self.fits_in(&mut room) {
            self
        } else {
            Type::Unknown
        }
    }

    fn fits_in(&self, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(1) else {
            return false;
        };
        *room = left;

        let mut all_fit =
            |arguments: &Arguments| arguments.iter().all(|(_, one)| one.fits_in(room));
        match self {
            Type::Object(class) | Type::Class(class) => all_fit(&class.arguments),
            Type::Function(overloads) => overloads.iter().all(|one| all_fit(&one.arguments)),
            Type::Outside(Outsider {
                arguments: types, ..
            })
            | Type::Tuple(types)
            | Type::Either(types)
            | Type::All(types) => types.iter().all(|one| one.fits_in(room)),
            Type::Doubted(inner, _) | Type::Without(inner, _) | Type::Keyed(inner, _) => {
                inner.fits_in(room)
            }
            _ => true,
        }
    }

    /// Whether some type parameter could change it.
    pub fn is_open(&self) -> bool {
        match self {
            Type::Parameter(_) | Type::Function(_) => true,
            Type::Object(applied) | Type::Class(applied) => {
                let is_named = matches!(applied.node.form(), Form::Declares(_));
                !is_named
                    || applied
                        .arguments
                        .iter()
                        .any(|(_, argument)| argument.is_open())
            }
            Type::Outside(Outsider {
                arguments: types, ..
            })
            | Type::Tuple(types)
            | Type::Either(types)
            | Type::All(types) => types.iter().any(Type::is_open),
            Type::Doubted(inner, _) | Type::Without(inner, _) | Type::Keyed(inner, _) => {
                inner.is_open()
            }
            Type::Unknown
            | Type::Never
            | Type::Null
            | Type::Module(_)
            | Type::Super(_)
            | Type::Made(..) => false,
        }
    }

    /// The type with some arguments in place of their parameters.
    #[must_use]
    pub fn with(&self, arguments: &Arguments) -> Type {
        if arguments.0.is_empty() {
            return self.clone();
        }
        self.substitute(arguments, 0)
    }

    fn substitute(&self, arguments: &Arguments, depth: usize) -> Type {
        let each = |types: &[Type]| -> Vec<Type> {
            types
                .iter()
                .map(|one| one.substitute(arguments, depth + 1))
                .collect()
        };

        match self {
            _ if depth > DEEPEST => Type::Unknown,
            Type::Parameter(node) => arguments.get(node.key()).unwrap_or(self).clone(),
            Type::Object(class) => Type::Object(class.substitute(arguments, depth)),
            Type::Class(class) => Type::Class(class.substitute(arguments, depth)),
            Type::Function(overloads) => {
                let substituted = |own: &Callable| Callable {
                    arguments: own
                        .arguments
                        .within(arguments, depth)
                        .and(arguments.iter().cloned()),
                    ..own.clone()
                };
                Type::Function(overloads.iter().map(substituted).collect())
            }
            Type::Outside(outsider) => Type::Outside(Outsider {
                arguments: each(&outsider.arguments).into(),
                ..outsider.clone()
            }),
            Type::Tuple(types) => Type::Tuple(each(types).into()),
            Type::Either(types) => Type::either(each(types)),
            Type::All(types) => Type::all(each(types)),
            Type::Without(inner, names) => Type::Without(
                Arc::new(inner.substitute(arguments, depth + 1)),
                names.clone(),
            ),
            Type::Keyed(inner, key) => Type::Keyed(
                Arc::new(inner.substitute(arguments, depth + 1)),
                key.clone(),
            ),
            Type::Doubted(inner, doubt) => inner.substitute(arguments, depth).doubting(*doubt),
            Type::Unknown
            | Type::Never
            | Type::Null
            | Type::Module(_)
            | Type::Super(_)
            | Type::Made(..) => self.clone(),
        }
    }
}
