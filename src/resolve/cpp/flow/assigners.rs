//! Whether a macro assigns to its argument. This is asked at every use of a name, so the macro's
//! own text rules most calls out before one is unfolded.

use super::scene::Scene;
use super::unfolding::{Choice, Extent, Unfolding};
use crate::lang::cpp::destination::{Destination, name_before};
use crate::lang::cpp::lvalue::{Lvalue, Treatment};
use crate::lang::cpp::tokens::{self, Tokens};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::unit::Unit;
use crate::resolve::{Decl, Indirection};

/// An object, or its address, as the whole argument of a call.
pub struct Argument {
    pub callee: usize,
    position: usize,
    is_address: bool,
}

impl Argument {
    pub fn around(tokens: Tokens, name: usize) -> Option<Argument> {
        Argument::of(tokens, &Lvalue::named_at(tokens, name).widest(tokens))
    }

    fn of(tokens: Tokens, lvalue: &Lvalue) -> Option<Argument> {
        let Treatment::Handed(Destination::Argument { open, position }) = lvalue.treatment(tokens)
        else {
            return None;
        };
        Some(Argument {
            callee: name_before(tokens, open)?,
            position,
            is_address: lvalue.addresses > 0,
        })
    }
}

impl Scene<'_> {
    pub fn is_assigned_by_macro(&self, index: usize, argument: &Argument) -> bool {
        if !self
            .unit
            .may_assign(self.tokens, argument, self.site(index).point())
        {
            return false;
        }

        let word = self.tokens.at(index);
        let assigns = |unfolding: &Unfolding| {
            let inner = self.inside(unfolding);
            let copies = (0..inner.tokens.len()).filter(|&token| inner.origin(token) == Some(word));
            let mut touches =
                copies.flat_map(|token| inner.touches_at(token, Indirection::None).found);
            touches.any(|(touch, _)| touch.is_assignment())
        };

        let unfold = |choice| self.unfold(index, Extent::Around(word), choice);
        let fullest = unfold(Choice::Fullest);
        assigns(&fullest) || fullest.rivals().any(|rival| assigns(&unfold(rival)))
    }
}

impl Unit<'_> {
    fn may_assign(&self, tokens: Tokens, argument: &Argument, point: Point) -> bool {
        let name = String::from_utf8_lossy(tokens.word(argument.callee));
        let in_force = self.preprocessor().macros_at(&name, point);

        in_force.iter().any(|definition| {
            let key = (
                definition.decl.clone(),
                argument.position,
                argument.is_address,
            );
            self.memos
                .assigners
                .get(&key, || self.body_may_assign(&definition.decl, argument))
        })
    }

    fn body_may_assign(&self, called: &Decl, argument: &Argument) -> bool {
        let source = &called.source;
        let Some(parameter) = source.identifiers(called.parameters).nth(argument.position) else {
            return false;
        };

        let text = called.text(called.body);
        let list = tokens::read_alone(text);
        let tokens = Tokens { text, list: &list };
        let point = Point {
            source,
            offset: called.body.start,
        };

        let may_assign = |index: usize| {
            let named = if argument.is_address {
                Lvalue::pointed_to_by
            } else {
                Lvalue::named_at
            };
            let lvalue = named(tokens, index).widest(tokens);
            match lvalue.treatment(tokens) {
                Treatment::Assigned => true,
                // `typeof(p) copy = (p); *copy = 0;`
                Treatment::Handed(Destination::Assigned { .. }) => lvalue.addresses > 0,
                _ => Argument::of(tokens, &lvalue)
                    .is_some_and(|inner| self.may_assign(tokens, &inner, point)),
            }
        };
        (0..tokens.len())
            .filter(|&index| tokens.word(index) == called.text(parameter))
            .any(may_assign)
    }
}
