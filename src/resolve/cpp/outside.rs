//! A second look at a name, with the system's headers in sight. It is taken only where the
//! checkout cannot explain the name, or has no more than a stand-in for it.

use std::sync::Arc;

use super::types::Type;
use super::unit::Unit;
use crate::evidence::{Doubt, Reason};
use crate::lang::{Kind, Span};
use crate::resolve::semantics::Resolution;
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Answer, Symbol};

/// Whether a header of the system could give a name another meaning than the one that it has.
fn may_be_outside(own: &Resolution) -> bool {
    match own {
        Resolution::Outside(
            Reason::GivenByCommand(_)
            | Reason::BuiltInOperator
            | Reason::NoOperator
            | Reason::Deduced(_),
        ) => false,
        Resolution::Outside(_) | Resolution::Open(_) => true,
        Resolution::Found(answer) => matches!(
            answer.confidence().doubt(),
            Some(Doubt::Condition | Doubt::Made | Doubt::OutsideType | Doubt::OutOfSight)
        ),
    }
}

/// What a macro makes as `ranges::invoke` is no stand-in for `std::invoke`.
fn is_made_in_own_namespace(own: &Answer, outside: &Answer) -> bool {
    let firsts = own.symbols.first().zip(outside.symbols.first());
    own.confidence().doubt() == Some(Doubt::Made)
        && firsts.is_some_and(|(own, other)| {
            own.kind() == Kind::Variable
                && own.qualified() != own.name()
                && own.qualified() != other.qualified()
        })
}

impl<'r> Unit<'r> {
    /// The same unit, for looking up the name that is asked about, or with `None` any other.
    pub fn showing(&self, name: Option<&str>) -> Unit<'r> {
        Unit {
            shown: name.map(Arc::from),
            ..self.clone()
        }
    }

    /// The names of the classes from outside that a class is or derives from, the nearest first.
    pub fn outside_classes(&self, of: &Type) -> Vec<String> {
        let bases = of
            .class()
            .map(|class| self.ancestors(class))
            .unwrap_or_default();
        let is_outside = |class: &Type| match class.class() {
            Some(class) => class.decl.is_sketch() && !class.decl.name().starts_with("__"),
            None => class.shape.outside_name().is_some(),
        };

        let all = [of.clone()]
            .into_iter()
            .chain(bases.into_iter().map(|base| base.class));
        all.filter(is_outside)
            .map(|class| class.decayed().to_string())
            .collect()
    }

    /// The class that a member from outside belongs to, as far as the checkout can tell.
    pub fn outside_owner(&self, object: &Type) -> String {
        let mut classes = self.outside_classes(object);
        match classes.len() {
            1 => classes.remove(0),
            _ => object.clone().decayed().to_string(),
        }
    }

    pub fn shows(&self, name: &str) -> bool {
        self.shown.as_deref() == Some(name)
    }

    /// What the name at a span means with the system's headers, if that is news. `own` is what it
    /// means without them.
    pub fn resolve_outside(&self, at: Span, own: &Resolution) -> Option<Answer> {
        let preprocessor = self.preprocessor();
        let is_system = |symbol: &Symbol| self.resolver.is_system_file(symbol.source().file);
        let is_declared_here = || self.declared_here(at).is_some();
        // An operator that the checkout has for its own class stands in for nothing.
        let is_own_operator =
            matches!(own, Resolution::Found(_)) && self.origin().identifier_at(at.start).is_none();
        if !may_be_outside(own) || is_own_operator || is_declared_here() {
            return None;
        }
        let has_more_to_see =
            || preprocessor.sight().has_outside_headers && preprocessor.is_hosted();
        if !self.sees_system() && !has_more_to_see() {
            return None;
        }

        let unit = Unit::with_system(self.resolver, self.origin(), at.start);
        let Resolution::Found(mut answer) =
            unit.showing(Some(&self.origin().string(at))).resolve(at)
        else {
            return None;
        };

        let is_outside = answer.symbols.first().is_some_and(is_system);
        match own {
            // A type from outside can lead back to the checkout, as a library's smart pointer does.
            Resolution::Open(_) => {
                Some(answer).filter(|answer| is_outside || answer.confidence().is_in_sight())
            }
            Resolution::Outside(_) => is_outside.then_some(answer),
            Resolution::Found(own) if is_made_in_own_namespace(own, &answer) => None,
            Resolution::Found(stand_ins) => {
                answer.symbols.extend(stand_ins.symbols.iter().cloned());
                keep_distinct(&mut answer.symbols, |symbol| symbol);
                is_outside.then(|| Answer::doubted(answer.symbols, Doubt::Condition))
            }
        }
    }
}
