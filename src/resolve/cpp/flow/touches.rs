//! What a statement does to the object that an operand is, where that is more than reading it.

use std::ops::Range;

use super::callee::{Callee, receiver_of};
use super::scene::{Findings, Scene, Target, is_variable};
use crate::evidence::{Gap, Loan, Reason};
use crate::lang::cpp::destination::{Destination, is_unevaluated, name_before};
use crate::lang::cpp::lambda::Lambda;
use crate::lang::cpp::lvalue::{Lvalue, Treatment};
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::type_syntax::Reference;
use crate::lang::{Kind, Role, Traits};
use crate::resolve::cpp::types::{Shape, Type, UNBOUND};
use crate::resolve::{Decl, Effect, Indirection, Related, Symbol, Touch, memo};

type Effects = Findings<Effect>;

/// Whether a parameter or a variable of some type can be used to change what it is given.
fn lets_change(of: &Type, loan: Loan) -> bool {
    match loan {
        Loan::Reference => of.reference == Reference::Lvalue && !of.is_const,
        Loan::Address => match &of.shape {
            Shape::Builtin(builtin) if builtin.name() == "bool" => false,
            _ => of.pointee().is_none_or(|pointee| !is_const(&pointee)),
        },
    }
}

fn shown(callee: Related, position: usize) -> Effects {
    Effects::of(
        Effect::Shown {
            callee: callee.symbol,
            position,
        },
        callee.confidence,
    )
}

fn is_const(of: &Type) -> bool {
    match &of.shape {
        Shape::Array(element) => is_const(element),
        _ => of.is_const,
    }
}

impl Scene<'_> {
    fn lvalue_at(&self, index: usize, indirection: Indirection) -> Lvalue {
        let named = match indirection {
            Indirection::None => Lvalue::named_at(self.tokens, index),
            Indirection::Pointer => Lvalue::pointed_to_by(self.tokens, index),
        };
        named.widest(self.tokens)
    }

    /// The `size` of `Box() : size(1)`.
    fn is_initialised_member(&self, index: usize) -> bool {
        let is_written = || {
            self.origin(index)
                .is_some_and(|at| self.source.kind_and_role(at).1 == Role::Write)
        };
        matches!(self.tokens.tag(index + 1), b'(' | b'{') && is_written()
    }

    /// Whether the tokens alone show that a name is only read.
    pub fn is_only_read(&self, index: usize, indirection: Indirection) -> bool {
        let lvalue = self.lvalue_at(index, indirection);
        match lvalue.treatment(self.tokens) {
            Treatment::Handed(Destination::Nowhere | Destination::Member { .. }) => true,
            Treatment::Handed(Destination::Called) => !self.is_initialised_member(index),
            _ => false,
        }
    }

    pub fn touches_at(&self, index: usize, indirection: Indirection) -> Findings<Touch> {
        let lvalue = self.lvalue_at(index, indirection);
        let is_partial =
            lvalue.is_nested || !lvalue.indexed.is_empty() || !lvalue.decayed.is_empty();

        let effects = if is_unevaluated(self.tokens, index) {
            Effects::default()
        } else if indirection == Indirection::None && self.is_initialised_member(index) {
            Effects::sure(Effect::Assigned)
        } else {
            memo::step(|| self.effects(&lvalue))
        };
        let touch = |(effect, confidence)| (Touch { effect, is_partial }, confidence);
        Findings {
            found: effects.found.into_iter().map(touch).collect(),
            is_open: effects.is_open,
        }
    }

    fn effects(&self, lvalue: &Lvalue) -> Effects {
        let treatment = lvalue.treatment(self.tokens);

        let is_array =
            |operand: &Range<usize>| matches!(self.type_of(operand.clone()).shape, Shape::Array(_));
        if !lvalue.decayed.iter().all(is_array) {
            return Effects::default();
        }

        // `a[i]` is a part of an array or of a container, but not of a pointer.
        let indexed: Vec<Type> = lvalue
            .indexed
            .iter()
            .map(|operand| self.type_of(operand.clone()))
            .collect();
        if indexed
            .iter()
            .any(|of| matches!(of.shape, Shape::Pointer(_)))
        {
            let is_element = treatment == Treatment::Assigned && !lvalue.is_nested;
            let effect = is_element.then_some(Effect::MayChange(Reason::ElementAssigned));
            return effect.map(Effects::sure).unwrap_or_default();
        }

        match treatment {
            Treatment::Assigned if indexed.iter().all(Type::is_known) => {
                Effects::sure(Effect::Assigned)
            }
            Treatment::Assigned => Effects::sure(Effect::MayChange(Reason::ElementAssigned)),
            Treatment::Method { name } => match self.element_given(lvalue, name) {
                Some(element) => self.effects_on_element(&element),
                None => self.effects_of_method(name),
            },
            Treatment::Extracted { sign } if self.is_stream_before(sign) => {
                Effects::sure(Effect::MayChange(Reason::Extracted))
            }
            Treatment::Extracted { .. } => Effects::default(),
            Treatment::Handed(destination) => self.effects_of_handing(lvalue, destination),
        }
    }

    /// Whether `>>` has a stream to its left, and not a number.
    fn is_stream_before(&self, mut sign: usize) -> bool {
        let tokens = self.tokens;
        let changes = &self.conventions().changes;
        while let Some(start) = operand_start(tokens, sign).filter(|_| self.source.is_cpp()) {
            if !tokens.is_pair(start.wrapping_sub(2), b">>") {
                return match self.type_of(start..sign).shape {
                    Shape::Class(_) => true,
                    Shape::Outside(name) => !changes.numbers.has(&*name),
                    _ => changes.streams.has(tokens.word(sign - 1)),
                };
            }
            sign = start - 2;
        }
        false
    }

    /// The element that a library's `items.front()` is, or that its `items.begin()` points to.
    fn element_given(&self, container: &Lvalue, method: usize) -> Option<Lvalue> {
        let changes = &self.conventions().changes;
        let word = self.tokens.word(method);
        let is_iterator = changes.iterator_methods.has(word);
        if !self.source.is_cpp() || !is_iterator && !changes.element_methods.has(word) {
            return None;
        }

        let call = container.operand.start..self.tokens.after_call(method);
        let is_own = |meant: &Related| meant.symbol.decl().is_some_and(|decl| !decl.is_sketch());
        // A string's `find` gives a number.
        let is_number =
            is_iterator && matches!(self.type_of(call.clone()).shape, Shape::Builtin(_));

        let is_given = !is_number
            && !self.meanings(method).iter().any(is_own)
            && self.loan(container).is_some();
        is_given.then(|| Lvalue::of(call, usize::from(is_iterator)).widest(self.tokens))
    }

    fn effects_on_element(&self, element: &Lvalue) -> Effects {
        let mut effects = memo::step(|| self.effects(element));
        for (effect, _) in &mut effects.found {
            if matches!(effect, Effect::Assigned) {
                *effect = Effect::MayChange(Reason::ElementAssigned);
            }
        }
        effects
    }

    fn effects_of_method(&self, name: usize) -> Effects {
        let changes = || Effect::MayChange(Reason::ChangingMethod(self.text(name)));
        let meant = self.meanings(name);

        match meant.first() {
            Some(first) if is_variable(&first.symbol) => Effects::sure(Effect::CallsMember),
            None if !self.source.is_cpp() => Effects::sure(Effect::CallsMember),
            None if self
                .conventions()
                .changes
                .const_methods
                .has(self.tokens.word(name)) =>
            {
                Effects::default()
            }
            None => Effects::sure(changes()),
            Some(_) => {
                let mut methods = meant.iter().filter_map(|method| method.symbol.decl());
                let can_change = methods.any(|method| !self.leaves_object(method));
                if can_change {
                    Effects::sure(changes())
                } else {
                    Effects::default()
                }
            }
        }
    }

    /// Only the declaration in its class says that a method is static.
    fn leaves_object(&self, method: &Decl) -> bool {
        let is_static_in_class = || {
            let class = self.unit.class_of(method);
            class.is_some_and(|class| {
                class
                    .named_inside(method.name())
                    .all(|own| own.is(Traits::STATIC))
            })
        };
        method.is(Traits::CONST | Traits::STATIC)
            || method.is(Traits::OUT_OF_LINE) && is_static_in_class()
    }

    fn effects_of_handing(&self, lvalue: &Lvalue, destination: Destination) -> Effects {
        if let Destination::Argument { open, .. } = destination
            && let Some(name) = name_before(self.tokens, open).filter(|&name| self.is_macro(name))
        {
            let is_described = self.conventions().results.contains_key(&self.text(name));
            return if is_described {
                Effects::default()
            } else {
                Effects::default().open()
            };
        }
        let Some(loan) = self.loan(lvalue) else {
            return self.effects_of_showing(lvalue, destination);
        };

        match destination {
            Destination::Argument { open, position } => {
                self.effects_of_argument(open, position, loan)
            }
            Destination::Assigned { sign } | Destination::Elements { colon: sign } => {
                self.effects_of_keeping(sign, loan)
            }
            Destination::Returned => self.effects_of_returning(lvalue.operand.start, loan),
            Destination::Item { open } if loan == Loan::Address => {
                let field =
                    self.unit
                        .field_filled_at(lvalue.operand.start, self.tokens, self.site(open));
                match field {
                    Some(field) => self.kept_in(&[field], loan),
                    None => Effects::sure(Effect::MayChange(Reason::AddressTaken)),
                }
            }
            // A cast to a pointer to const is not taken into the operand, and ends the matter.
            Destination::Unknown
                if loan == Loan::Address && self.tokens.before(lvalue.operand.start) != b')' =>
            {
                Effects::sure(Effect::MayChange(Reason::AddressTaken)).open()
            }
            _ => Effects::default(),
        }
    }

    fn effects_of_showing(&self, lvalue: &Lvalue, destination: Destination) -> Effects {
        if let Destination::Argument { open, position } = destination
            && let Some(name) = name_before(self.tokens, open).filter(|_| lvalue.addresses > 0)
            && let Callee::Known(meant) = self.callee(name, open)
        {
            return meant
                .into_iter()
                .map(|callee| shown(callee, position))
                .collect();
        }
        Effects::default()
    }

    /// The way in which an operand can give away the object, if it is not const.
    fn loan(&self, lvalue: &Lvalue) -> Option<Loan> {
        let of = self.type_of(lvalue.operand.clone());
        if lvalue.addresses > 0 || matches!(of.shape, Shape::Array(_)) {
            return lets_change(&of, Loan::Address).then_some(Loan::Address);
        }
        (self.source.is_cpp() && !of.is_const).then_some(Loan::Reference)
    }

    fn effects_of_argument(&self, open: usize, position: usize, loan: Loan) -> Effects {
        let Some(name) = name_before(self.tokens, open) else {
            let effect = (loan == Loan::Address).then_some(Effect::MayChange(Reason::AddressTaken));
            return effect.map(Effects::sure).unwrap_or_default();
        };

        match self.callee(name, open) {
            Callee::Known(meant) => meant
                .into_iter()
                .map(|callee| self.lent_to(callee, position, loan))
                .collect(),
            Callee::Initialised { name, .. } => self.effects_of_keeping(name + 1, loan),
            Callee::Converted(_) if loan == Loan::Reference => Effects::default(),
            _ => self.lent_outside(name, position, loan),
        }
    }

    fn lent_to(&self, callee: Related, position: usize, loan: Loan) -> Effects {
        let parameters = self.unit.parameter_types(&callee.symbol, &UNBOUND);
        let parameter = parameters
            .get(position)
            .filter(|_| callee.symbol.kind().is_callable());
        if !parameter.map_or(loan == Loan::Address, |of| lets_change(of, loan)) {
            return if loan == Loan::Address {
                shown(callee, position)
            } else {
                Effects::default()
            };
        }

        let effect = Effect::Lent {
            why: Reason::Lent {
                loan,
                to: callee.symbol.name(),
            },
            callee: callee.symbol,
            position,
        };
        Effects::of(effect, callee.confidence)
    }

    fn lent_outside(&self, name: usize, position: usize, loan: Loan) -> Effects {
        let conventions = self.conventions();
        let changes = &conventions.changes;
        let callee = self.text(name);
        if changes.readers.has(&callee) || changes.copiers.has(&callee) && position > 0 {
            return Effects::default();
        }

        if loan == Loan::Reference && !changes.changers.has(&callee) {
            // Containers and streams take what they are given by value, or as const.
            let is_method = receiver_of(self.tokens, name).is_some();
            if !is_method
                && !changes.copiers.has(&callee)
                && !conventions.results.contains_key(&callee)
            {
                self.unit.resolver.note(Gap::UnknownParameters);
            }
            return Effects::default();
        }

        let why = Reason::Lent {
            loan,
            to: callee.clone(),
        };
        Effects::sure(Effect::LentOutside { callee, why })
    }

    fn effects_of_keeping(&self, sign: usize, loan: Loan) -> Effects {
        let tokens = self.tokens;
        let named = name_before(tokens, sign).filter(|&name| !self.is_macro(name));
        let Some(name) = named.or_else(|| self.declared_before(sign)) else {
            let effect = (loan == Loan::Address).then_some(Effect::MayChange(Reason::AddressTaken));
            return effect.map(Effects::sure).unwrap_or_default();
        };

        // Only its declaration binds a reference. `a = b` is a copy.
        let is_bound = self.declares(name) || self.is_initialised_member(name);
        if loan == Loan::Reference && !is_bound {
            return Effects::default();
        }

        match self.target_named(name) {
            Target::Symbols(meant) => self.kept_in(&meant, loan),
            Target::Temporary(temporary) => {
                let indirection = match loan {
                    Loan::Address => Indirection::Pointer,
                    Loan::Reference if tokens.before(name) == b'&' => Indirection::None,
                    Loan::Reference => return Effects::default(),
                };
                let onwards = || {
                    let uses = self.uses_of(temporary).into_iter();
                    uses.map(|index| self.effects(&self.lvalue_at(index, indirection)))
                        .collect()
                };
                memo::step_once((tokens.text.as_ptr().addr(), temporary.at), onwards)
            }
            Target::Unknown if loan == Loan::Address => {
                Effects::sure(Effect::MayChange(Reason::Kept {
                    loan,
                    holder: self.text(name),
                }))
            }
            Target::Unknown => Effects::default(),
        }
    }

    fn kept_in(&self, holders: &[Related], loan: Loan) -> Effects {
        let kept = |holder: &Related| {
            let of = self.unit.type_of_symbol(&holder.symbol, &UNBOUND);
            let effect = Effect::Kept {
                holder: holder.symbol.clone(),
                why: Reason::Kept {
                    loan,
                    holder: holder.symbol.qualified(),
                },
            };
            lets_change(&of, loan).then(|| Effects::of(effect, holder.confidence))
        };
        holders.iter().filter_map(kept).collect()
    }

    fn effects_of_returning(&self, index: usize, loan: Loan) -> Effects {
        let site = self.site(index);
        let is_in_lambda = Lambda::around(self.tokens, index).next().is_some();
        let function =
            Decl::around(site.source, site.offset).find(|around| around.kind == Kind::Function);

        let result = match function.filter(|_| !is_in_lambda) {
            Some(function) => self
                .unit
                .type_of_symbol(&Symbol::from(function), &UNBOUND)
                .result(),
            None => Type::default(),
        };
        let effect =
            lets_change(&result, loan).then_some(Effect::MayChange(Reason::GivenBack(loan)));
        effect.map(Effects::sure).unwrap_or_default()
    }
}
