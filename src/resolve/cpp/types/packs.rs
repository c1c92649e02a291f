//! Template arguments as they are written in a list, with their packs spread out.

use super::{Bindings, Shape, Type};
use crate::lang::cpp::type_syntax::{Base, TypeSyntax};
use crate::lang::words::ascii_words;
use crate::resolve::cpp::unit::{Site, Unit};

/// A pack with more arguments than this is taken as unknown. That ends `A<T...> : A<T..., T...>`.
const LONGEST_PACK: usize = 32;

impl Type {
    /// Whether it stands for a number of arguments that is not known.
    pub fn is_rest(&self) -> bool {
        matches!(self.shape, Shape::Rest(_))
    }

    /// Any number of arguments, of which nothing is known.
    pub fn rest() -> Type {
        Shape::Rest(Type::default().into()).into()
    }

    /// What a pack stands for, given its arguments.
    pub fn pack(arguments: &[Type]) -> Type {
        if arguments.len() > LONGEST_PACK || arguments.iter().any(Type::is_rest) {
            return Type::default();
        }
        Shape::Pack(arguments.into()).into()
    }
}

/// How many arguments come before a pack of unknown length, after which nothing can be counted to.
pub(super) fn counted(arguments: &[Type]) -> usize {
    arguments.iter().take_while(|one| !one.is_rest()).count()
}

/// Adds the plain names that a type is written with.
fn add_names<'w>(written: &'w TypeSyntax, names: &mut Vec<&'w str>) {
    match &written.base {
        Base::Named(path) | Base::Tagged(path) => {
            names.extend(path.parts.first().map(|first| first.name.as_str()));

            // An inner `...` spreads its own packs.
            let arguments = path
                .parts
                .iter()
                .flat_map(|part| part.arguments.iter().flatten());
            for argument in arguments.filter(|argument| !argument.is_pack) {
                add_names(argument, names);
            }
        }
        Base::Of(text) | Base::Value(text) => {
            names.extend(ascii_words(text.as_bytes()).filter_map(|word| str::from_utf8(word).ok()));
        }
        _ => {}
    }
}

/// For each argument of the packs that a type names, the bindings in which the pack is that one.
fn each_binding(written: &TypeSyntax, bindings: &Bindings) -> Option<Vec<Bindings>> {
    let mut names = Vec::new();
    add_names(written, &mut names);

    let mut all: Option<Vec<Bindings>> = None;
    for name in names {
        let Some(Shape::Pack(arguments)) = bindings.get(name).map(|bound| &bound.shape) else {
            continue;
        };
        let all = all.get_or_insert_with(|| vec![bindings.clone(); arguments.len()]);
        for (own, argument) in all.iter_mut().zip(arguments.iter()) {
            own.bind(name, argument.clone());
        }
    }
    all
}

impl Unit<'_> {
    /// The arguments of a list. With `Parts` bound to `A, B`, `Box<Parts>...` is `Box<A>, Box<B>`.
    pub fn template_arguments(&self, written: &[TypeSyntax], site: Site) -> Vec<Type> {
        let mut arguments = Vec::new();
        for argument in written {
            if !argument.is_pack {
                arguments.push(self.template_argument(argument, site));
            } else if let Some(all) = each_binding(argument, site.bindings) {
                arguments.extend(
                    all.iter()
                        .map(|own| self.template_argument(argument, site.with(own))),
                );
            } else {
                arguments.push(self.unspread(argument, site));
            }
        }
        arguments
    }

    /// A pack whose arguments are not known. While they are being deduced, its pattern is kept.
    fn unspread(&self, written: &TypeSyntax, site: Site) -> Type {
        let pattern = self.resolve_type(written, site);
        if pattern.has_placeholders() {
            Shape::Rest(pattern.into()).into()
        } else {
            Type::rest()
        }
    }
}
