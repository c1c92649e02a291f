//! Types, and the way from a written type to what it means.
//!
//! A class or an enum is known by its declaration, never by its spelling. A type also says how sure
//! it is, so a doubt on the way to it reaches whatever is looked up in it.

mod classes;
mod declared;
mod matching;
mod packs;
mod shelves;
mod values;
mod written;

use std::fmt;
use std::sync::Arc;

pub use classes::{Ancestor, Bodies};
pub use matching::Placeholders;
pub use shelves::{Label, Labels, Shelves};
pub use written::{have_same_constraints, template_parameters, written_type};

use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::type_syntax::{Layer, Reference};
use crate::lang::split_qualified;
use crate::resolve::Decl;

/// Template arguments that nest deeper than this are unknown. That ends `A<T> : A<A<T>>`.
const DEEPEST: u8 = 10;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type {
    pub shape: Shape,
    pub is_const: bool,
    /// For an expression, its value category, as `decltype((x))` has it: an lvalue is a `T &`.
    pub reference: Reference,
    pub confidence: Confidence,
    /// The other classes that it may be: `RealLock`, where an `#if` likelier makes it `NoLock`.
    pub rivals: Option<Arc<[Arc<Instance>]>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Shape {
    #[default]
    Unknown,
    Builtin(Builtin),
    Class(Arc<Instance>),
    Enum(Decl),
    Pointer(Arc<Type>),
    Array(Arc<Type>),
    MemberPointer,
    /// A function or a lambda, with its result. Its parameters are not kept.
    Function(Arc<Type>),
    /// A type that the checkout does not define. One with template arguments ends in `<>`.
    Outside(Arc<str>),
    /// A class that the checkout only announces, by its full name. Unlike any other type from
    /// outside, it is known to be no typedef.
    Opaque(Arc<str>),
    /// A template's parameter, inside that template.
    Parameter(Arc<str>),
    /// A template's parameter by position, while it is being deduced.
    Placeholder(usize),
    /// A template argument that is a number.
    Constant(i64),
    /// The literal `0`, which is an `int` and a null pointer.
    Zero,
    /// `{a, b}`, which has no type until it is passed.
    List(Arc<[Type]>),
    /// What a template's pack stands for.
    Pack(Arc<[Type]>),
    /// Any number of template arguments, each like this one.
    Rest(Arc<Type>),
}

/// A class, with its template arguments.
#[derive(PartialEq, Eq, Hash)]
pub struct Instance {
    pub decl: Decl,
    /// `None` for a *body*: one definition of the class, whose parameters `bindings` has too.
    /// Otherwise `decl` is the primary template, and a specialisation may yet apply.
    arguments: Option<Vec<Type>>,
    pub bindings: Bindings,
    depth: u8,
}

/// What the parameters of the templates around a place stand for. Later ones hide earlier ones.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bindings(Option<Arc<Vec<(String, Type)>>>);

pub static UNBOUND: Bindings = Bindings(None);

impl Bindings {
    pub fn get(&self, name: &str) -> Option<&Type> {
        let (_, bound) = self.0.as_ref()?.iter().rfind(|(own, _)| own == name)?;
        Some(bound)
    }

    pub fn bind(&mut self, name: &str, bound: Type) {
        let all = Arc::make_mut(self.0.get_or_insert_default());
        all.retain(|(own, _)| own != name);
        all.push((name.to_owned(), bound));
    }

    fn types(&self) -> impl Iterator<Item = &Type> {
        self.0
            .iter()
            .flat_map(|all| all.iter())
            .map(|(_, bound)| bound)
    }
}

impl Instance {
    pub fn body(decl: &Decl, bindings: &Bindings) -> Arc<Instance> {
        Instance::new(decl, None, bindings)
    }

    fn new(decl: &Decl, arguments: Option<Vec<Type>>, bindings: &Bindings) -> Arc<Instance> {
        let within_bounds = |argument: Type| {
            if argument.depth() < DEEPEST {
                argument
            } else {
                Type::default()
            }
        };
        let arguments: Option<Vec<Type>> =
            arguments.map(|all| all.into_iter().map(within_bounds).collect());

        let inner = arguments.iter().flatten().chain(bindings.types());
        let depth = inner.map(Type::depth).max().unwrap_or(0).saturating_add(1);
        Arc::new(Instance {
            decl: decl.clone(),
            arguments,
            bindings: bindings.clone(),
            depth,
        })
    }

    fn mentions(&self, is_it: &dyn Fn(&Shape) -> bool) -> bool {
        let mut inner = self.arguments.iter().flatten().chain(self.bindings.types());
        inner.any(|inner| inner.mentions(is_it))
    }
}

impl Default for Type {
    fn default() -> Type {
        Shape::Unknown.into()
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Type {
        Type {
            shape,
            is_const: false,
            reference: Reference::None,
            confidence: Confidence::Proved,
            rivals: None,
        }
    }
}

impl Shape {
    /// The last name of a type that the checkout does not define.
    pub fn outside_name(&self) -> Option<&str> {
        match self {
            Shape::Outside(name) => Some(name),
            Shape::Opaque(name) => Some(split_qualified(name).1),
            _ => None,
        }
    }
}

impl From<Builtin> for Type {
    fn from(builtin: Builtin) -> Type {
        Shape::Builtin(builtin.plain()).into()
    }
}

impl Type {
    pub fn outside(name: &str) -> Type {
        Shape::Outside(name.into()).into()
    }

    /// Whether anything is known of it. Of a template's parameter, nothing is.
    pub fn is_known(&self) -> bool {
        !matches!(
            self.shape,
            Shape::Unknown | Shape::Parameter(_) | Shape::Placeholder(_) | Shape::Rest(_)
        )
    }

    pub fn confidence(&self) -> Confidence {
        self.confidence
    }

    /// The same type, resting on something else too.
    #[must_use]
    pub fn resting_on(self, confidence: Confidence) -> Type {
        Type {
            confidence: self.confidence.and(confidence),
            ..self
        }
    }

    #[must_use]
    pub fn doubting(self, doubt: Doubt) -> Type {
        self.resting_on(Confidence::Doubted(doubt))
    }

    /// The same type, whose class may also be that of another.
    #[must_use]
    pub fn rivalled_by(self, other: &Type) -> Type {
        let within = |inner: &Arc<Type>| Arc::new(Type::clone(inner).rivalled_by(other));
        let shape = match &self.shape {
            Shape::Pointer(inner) => Shape::Pointer(within(inner)),
            Shape::Array(inner) => Shape::Array(within(inner)),
            Shape::Function(inner) => Shape::Function(within(inner)),
            _ => return self.with_rivals_from(&other.core()),
        };
        Type { shape, ..self }
    }

    fn with_rivals_from(self, other: &Type) -> Type {
        let mut rivals = self.rivals().to_vec();
        for class in other.class().into_iter().chain(other.rivals()) {
            let is_known = self
                .class()
                .into_iter()
                .chain(&rivals)
                .any(|known| known.decl == class.decl);
            rivals.extend((!is_known).then(|| class.clone()));
        }

        Type {
            rivals: (!rivals.is_empty()).then(|| rivals.into()),
            ..self
        }
    }

    pub fn rivals(&self) -> &[Arc<Instance>] {
        self.rivals.as_deref().unwrap_or_default()
    }

    fn around(self, shape: fn(Arc<Type>) -> Shape) -> Type {
        if self.depth() >= 2 * DEEPEST {
            return Type::default();
        }

        let confidence = self.confidence;
        Type::from(shape(Arc::new(self))).resting_on(confidence)
    }

    #[must_use]
    pub fn pointer(self) -> Type {
        self.referred().around(Shape::Pointer)
    }

    #[must_use]
    pub fn array(self) -> Type {
        self.around(Shape::Array)
    }

    /// A function with this result.
    #[must_use]
    pub fn function(self) -> Type {
        self.around(Shape::Function)
    }

    #[must_use]
    pub fn lvalue(self) -> Type {
        Type {
            reference: Reference::Lvalue,
            ..self
        }
    }

    /// What a reference refers to. Any other type gives itself.
    #[must_use]
    pub fn referred(self) -> Type {
        Type {
            reference: Reference::None,
            ..self
        }
    }

    /// With `const` added or kept. An array's `const` is its elements', and a reference has none.
    #[must_use]
    pub fn const_if(self, is_const: bool) -> Type {
        match &self.shape {
            _ if !is_const || self.reference != Reference::None => self,
            Shape::Array(element) => Type::clone(element)
                .const_if(true)
                .array()
                .resting_on(self.confidence),
            _ => Type {
                is_const: true,
                ..self
            },
        }
    }

    #[must_use]
    pub fn without_const(self) -> Type {
        Type {
            is_const: false,
            ..self
        }
    }

    /// The type of a copy: an array becomes a pointer, and `const` and `&` go.
    #[must_use]
    pub fn decayed(self) -> Type {
        match &self.shape {
            Shape::Array(_) => self.pointee().unwrap_or_default().pointer(),
            Shape::Zero => Builtin::Int.into(),
            _ => self.referred().without_const(),
        }
    }

    /// What a pointer points to, or an array holds.
    pub fn pointee(&self) -> Option<Type> {
        match &self.shape {
            Shape::Pointer(inner) | Shape::Array(inner) => {
                Some(Type::clone(inner).resting_on(self.confidence))
            }
            _ => None,
        }
    }

    /// What calling a function, or a pointer to one, gives.
    pub fn result(&self) -> Type {
        match &self.shape {
            Shape::Function(result) => Type::clone(result).resting_on(self.confidence),
            Shape::Pointer(inner) => inner.result().resting_on(self.confidence),
            _ => Type::default(),
        }
    }

    pub fn class(&self) -> Option<&Arc<Instance>> {
        match &self.shape {
            Shape::Class(instance) => Some(instance),
            _ => None,
        }
    }

    /// What is left when pointers, arrays and functions are taken off.
    pub fn core(&self) -> Type {
        match &self.shape {
            Shape::Pointer(inner) | Shape::Array(inner) | Shape::Function(inner) => {
                inner.core().resting_on(self.confidence)
            }
            _ => self.clone(),
        }
    }

    fn depth(&self) -> u8 {
        match &self.shape {
            Shape::Class(instance) => instance.depth,
            Shape::Pack(all) => all.iter().map(Type::depth).max().unwrap_or(0),
            Shape::Pointer(inner) | Shape::Array(inner) | Shape::Function(inner) => {
                inner.depth().saturating_add(1)
            }
            _ => 0,
        }
    }

    fn mentions(&self, is_it: &dyn Fn(&Shape) -> bool) -> bool {
        match &self.shape {
            Shape::Class(instance) => instance.mentions(is_it),
            Shape::Pack(all) => all.iter().any(|one| one.mentions(is_it)),
            Shape::Rest(inner)
            | Shape::Pointer(inner)
            | Shape::Array(inner)
            | Shape::Function(inner) => inner.mentions(is_it),
            other => is_it(other),
        }
    }

    /// Whether it is a function, points to one, or has one among its template arguments.
    pub fn has_function(&self) -> bool {
        match &self.shape {
            Shape::Function(_) | Shape::MemberPointer => true,
            Shape::Pointer(inner) | Shape::Array(inner) => inner.has_function(),
            Shape::Class(instance) => instance.arguments.iter().flatten().any(Type::has_function),
            _ => false,
        }
    }

    pub fn has_placeholders(&self) -> bool {
        self.mentions(&|shape| matches!(shape, Shape::Placeholder(_)))
    }

    fn has_placeholder(&self, position: usize) -> bool {
        self.mentions(&|shape| *shape == Shape::Placeholder(position))
    }

    /// Whether it depends on the parameters of a template around it.
    pub fn is_dependent(&self) -> bool {
        self.mentions(&|shape| matches!(shape, Shape::Parameter(_)))
    }

    #[must_use]
    pub fn layered(self, layer: Layer) -> Type {
        match layer {
            Layer::Pointer => self.pointer(),
            Layer::MemberPointer => Shape::MemberPointer.into(),
            Layer::Const => self.const_if(true),
            Layer::Array => self.array(),
            Layer::Function => self.function(),
            // `T &&` is an lvalue reference if `T` is one.
            Layer::Reference(_) if self.reference == Reference::Lvalue => self,
            Layer::Reference(reference) => Type { reference, ..self },
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name_of = |decl: &Decl| match decl.name() {
            "" => format!("an unnamed {}", decl.kind.name()),
            name => name.to_owned(),
        };

        let name = match &self.shape {
            Shape::Unknown
            | Shape::Placeholder(_)
            | Shape::List(_)
            | Shape::Pack(_)
            | Shape::Rest(_) => "?".to_owned(),
            Shape::Builtin(builtin) => builtin.name().to_owned(),
            Shape::Class(instance) => name_of(&instance.decl),
            Shape::Enum(decl) => name_of(decl),
            Shape::Pointer(pointee) => format!("{pointee} *"),
            Shape::Array(element) => format!("{element} []"),
            Shape::MemberPointer => "a pointer to a member".to_owned(),
            Shape::Function(result) => format!("{result} ()"),
            Shape::Outside(name) | Shape::Parameter(name) => name.trim_end_matches("<>").to_owned(),
            Shape::Opaque(name) => split_qualified(name).1.to_owned(),
            Shape::Constant(number) => number.to_string(),
            Shape::Zero => "int".to_owned(),
        };

        let constness = if self.is_const { "const " } else { "" };
        let reference = match self.reference {
            Reference::None => "",
            Reference::Lvalue => " &",
            Reference::Rvalue => " &&",
        };
        write!(formatter, "{constness}{name}{reference}")
    }
}
