//! The types that operators give: the built-in ones, and a class's own.

use super::lookup::Want;
use super::overloads::Call;
use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Traits;
use crate::lang::cpp::builtin::Builtin;
use crate::lang::cpp::expression::Expression;

/// How many `operator->` one arrow may go through.
const LONGEST_ARROW: usize = 4;

/// The type that a number takes part in arithmetic with.
fn promoted(operand: &Type) -> Option<Type> {
    let promoted = match &operand.shape {
        Shape::Builtin(builtin) if builtin.is_number() => Type::from(builtin.promoted()),
        Shape::Zero => Builtin::Int.into(),
        // Flags have operators of their own, and large values promote further.
        Shape::Enum(decl) if decl.is(Traits::TRANSPARENT) => {
            Type::from(Builtin::Int).doubting(Doubt::GuessedType)
        }
        _ => return None,
    };
    Some(promoted.resting_on(operand.confidence()))
}

/// The type in which arithmetic on two numbers is done.
pub fn common_number(left: &Type, right: &Type) -> Option<Type> {
    let (left, right) = (promoted(left)?, promoted(right)?);
    let (Shape::Builtin(one), Shape::Builtin(other)) = (&left.shape, &right.shape) else {
        return None;
    };

    // `long long` cannot hold every `unsigned long`.
    let common = match (*one.min(other), *one.max(other)) {
        (Builtin::UnsignedLong, Builtin::LongLong) => Builtin::UnsignedLongLong,
        (_, wider) => wider,
    };
    Some(Type::from(common).resting_on(left.confidence().and(right.confidence())))
}

impl Unit<'_> {
    /// What a method or an operator of an object gives.
    pub fn result_of_method(&self, object: &Type, name: &str, call: &Call) -> Type {
        let Some(class) = object.class() else {
            return Type::default();
        };
        let found = self.choose_overload(self.member(class, name, Want::Any), call);

        let result = |method: &_| {
            self.type_of_candidate(&self.instantiated(method, call))
                .result()
        };
        self.agreed_type(&found, Site::of(&class.decl), result)
            .resting_on(object.confidence())
    }

    fn result_without_arguments(&self, object: &Type, name: &str) -> Type {
        self.result_of_method(object, name, &Call::of_types(Some(object), &[]))
    }

    /// The object whose member `->` reaches.
    pub fn through_arrow(&self, mut receiver: Type) -> Type {
        for _ in 0..LONGEST_ARROW {
            if receiver.class().is_none() {
                return receiver.pointee().unwrap_or_default().lvalue();
            }

            let next = self.result_without_arguments(&receiver, "operator->");
            receiver = if next.core().is_known() {
                next
            } else {
                self.held_by(&receiver).pointer()
            };
        }
        Type::default()
    }

    fn dereferenced(&self, operand: &Type) -> Type {
        if operand.class().is_none() {
            let is_function = matches!(operand.shape, Shape::Function(_));
            return if is_function {
                operand.clone()
            } else {
                operand.pointee().unwrap_or_default().lvalue()
            };
        }

        let result = self.result_without_arguments(operand, "operator*");
        if result.core().is_known() {
            result
        } else {
            self.held_by(operand).lvalue()
        }
    }

    /// A guess at what an iterator or a wrapper holds, for where a metaprogram hides it: its first
    /// template argument, or its nearest base's, that is another class.
    fn held_by(&self, holder: &Type) -> Type {
        let Some(instance) = holder.class() else {
            return Type::default();
        };
        let ancestors = self.ancestors(instance);
        let classes =
            std::iter::once(instance).chain(ancestors.iter().filter_map(|base| base.class.class()));

        let is_other_class = |held: &Type| {
            held.core()
                .class()
                .is_some_and(|held| held.decl != instance.decl)
        };
        let held = classes
            .filter_map(|class| self.arguments_of(class).into_iter().next())
            .find(is_other_class);
        held.unwrap_or_default().doubting(Doubt::GuessedType)
    }

    /// What `co_await` gives. Which coroutines have an `await_transform` is not worked out.
    pub fn awaited(&self, operand: &Type, site: Site) -> Type {
        let found = self.operator_for("operator co_await", std::slice::from_ref(operand), site);
        let given = self.agreed_type(&found, site, |function| {
            self.type_of_candidate(function).result()
        });
        let awaiter = if found.is_empty() { operand } else { &given };

        let may_be_transformed = !self
            .files_declaring("await_transform", |_, _| true)
            .is_empty();
        let result = self.result_without_arguments(awaiter, "await_resume");
        result.resting_on(Confidence::proved_if(
            !may_be_transformed,
            Doubt::GuessedType,
        ))
    }

    /// What a range `for` gives.
    pub fn element_of(&self, range: &Type) -> Type {
        if let Some(element) = range.pointee() {
            return element.lvalue();
        }

        let element =
            self.dereferenced(&self.result_without_arguments(&range.clone().lvalue(), "begin"));
        if element.shape == Shape::Unknown {
            self.held_by(range).lvalue()
        } else {
            element
        }
    }

    pub fn type_of_index(&self, operand: &Type, index: impl Fn() -> Type) -> Type {
        match operand.pointee() {
            Some(element) => element.lvalue(),
            None => self.result_of_method(
                operand,
                "operator[]",
                &Call::new(Some(operand), 1, || vec![index()]),
            ),
        }
    }

    pub fn type_of_prefix(&self, sign: &str, operand: &Type) -> Type {
        match sign {
            "*" => self.dereferenced(operand),
            "&" if operand.shape == Shape::Unknown => Type::default(),
            "&" => operand.clone().pointer(),
            _ if operand.class().is_some() => {
                let own = self.result_without_arguments(operand, &format!("operator{sign}"));
                let likely = || {
                    if sign == "!" {
                        Builtin::Bool.into()
                    } else {
                        operand.clone().doubting(Doubt::GuessedType)
                    }
                };
                if own.is_known() { own } else { likely() }
            }
            "!" => Builtin::Bool.into(),
            "++" | "--" => operand.clone(),
            _ => promoted(operand)
                .unwrap_or_else(|| operand.clone().decayed().doubting(Doubt::GuessedType)),
        }
    }

    pub fn type_of_binary(
        &self,
        sign: &str,
        left: &Expression,
        right: &Expression,
        site: Site,
    ) -> Type {
        if matches!(sign, "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||") {
            return self.type_of_comparison(sign, left, right, site);
        }

        // `(Flags) & mask` was read as a conjunction, and is a cast if `Flags` is a type.
        if let Expression::Name(path) = left
            && self
                .lookup_path(path, Want::Any, site)
                .is_ok_and(|found| found.first().is_some_and(|first| first.kind().is_type()))
        {
            return self.type_of(left, site);
        }

        let operands = [self.type_of(left, site), self.type_of(right, site)];
        if operands.iter().any(|operand| operand.class().is_some()) {
            return self.result_of_operator(sign, &operands, site);
        }

        let [left, right] = operands;
        match (left.pointee(), right.pointee()) {
            (Some(_), Some(_)) => Builtin::Long.into(),
            // In C++, `"a" + text` is a string if `text` is one.
            (Some(_), None) if !right.is_known() && site.source.is_cpp() => {
                left.decayed().doubting(Doubt::GuessedType)
            }
            (Some(_), None) => left.decayed(),
            (None, Some(_)) => right.decayed(),
            _ if matches!(sign, "<<" | ">>") => promoted(&left).unwrap_or_default(),
            _ => common_number(&left, &right).unwrap_or_default(),
        }
    }

    fn type_of_comparison(
        &self,
        sign: &str,
        left: &Expression,
        right: &Expression,
        site: Site,
    ) -> Type {
        if !site.source.is_cpp() {
            return Builtin::Bool.into();
        }

        let left = self.type_of(left, site);
        let right = || self.type_of(right, site);
        let as_method = Call::new(Some(&left), 1, || vec![right()]);
        let by_method = self.result_of_method(&left, &format!("operator{sign}"), &as_method);
        if by_method.is_known() {
            // A function outside the class may fit better.
            return by_method.doubting(Doubt::Overload);
        }

        // Few functions give these another result, so theirs is a likely `bool`.
        let is_plain = |operand: &Type| operand.is_known() && operand.class().is_none();
        let is_built_in = is_plain(&left) && is_plain(&right());
        Type::from(Builtin::Bool).resting_on(Confidence::proved_if(is_built_in, Doubt::GuessedType))
    }

    /// What `left + right` gives, if either is of a class.
    fn result_of_operator(&self, sign: &str, operands: &[Type; 2], site: Site) -> Type {
        let [left, right] = operands;
        let found = self.operator_for(&format!("operator{sign}"), operands, site);
        let result = self.agreed_type(&found, site, |function| {
            self.type_of_candidate(function).result()
        });
        if result.is_known() {
            return result;
        }

        // Streams, iterators and numbers in a class keep their type.
        let of_class = if left.class().is_some() { left } else { right };
        of_class.clone().doubting(Doubt::GuessedType)
    }
}
