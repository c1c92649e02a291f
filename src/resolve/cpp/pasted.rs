//! Compares a function's parameters with some that a person or a debugger wrote.

use std::sync::Arc;

use super::types::{Shape, Type, UNBOUND};
use super::unit::Unit;
use crate::evidence::Reason;
use crate::lang::cpp::conditions::Truth;
use crate::resolve::semantics::Likeness;
use crate::resolve::symbol::{Expanded, Made};
use crate::resolve::{Decl, Symbol};
use crate::source::Source;

impl Unit<'_> {
    /// People leave out a method's `const`, and mean it all the same.
    pub(super) fn compare_with_pasted(&self, function: &Decl, written: &str) -> Likeness {
        let lacks_const = self.signature(function).is_const && !written.ends_with("const");
        if !lacks_const {
            return self.compare_exactly(function, written);
        }

        // Beside an overload that fits as it is, this one is not meant.
        let fits_as_written = |other: Decl| {
            other.container() == function.container()
                && self.compare_exactly(&other, written) == Likeness::Same
        };
        if Decl::named(&function.source, function.name()).any(fits_as_written) {
            return Likeness::Different;
        }
        self.compare_exactly(function, &format!("{written} const"))
    }

    fn compare_exactly(&self, function: &Decl, written: &str) -> Likeness {
        let Some(pasted) = self.declare_beside(function, written) else {
            return Likeness::Different;
        };

        let signature = pasted
            .written()
            .map(|decl| self.signature(decl))
            .unwrap_or_default();
        let is_written_alike = signature.is_written_like(&self.signature(function));
        let count = signature.parameters.len();

        match self.have_same_parameters(&pasted, &function.clone().into()) {
            Truth::On => Likeness::Same,
            Truth::Off if self.may_be_call(&pasted) && self.takes_as_many(function, count) => {
                Likeness::Possible
            }
            Truth::Off if function.template.is_empty() => Likeness::Different,
            _ if is_written_alike => Likeness::Same,
            // `sort(int*)` may be an instance of `sort(T *)`.
            Truth::Off if count != self.signature(function).parameters.len() => Likeness::Different,
            _ => Likeness::Possible,
        }
    }

    /// In `put(item)`, a word that names no type here may be a value. `size_t` is a type.
    fn may_be_call(&self, pasted: &Symbol) -> bool {
        let may_be_value = |of: &Type| match &of.shape {
            Shape::Outside(name) => !name.ends_with("_t") && !of.is_const,
            _ => !of.is_known(),
        };
        self.parameter_types(pasted, &UNBOUND)
            .iter()
            .any(may_be_value)
    }

    /// A call may leave out arguments that only the function's prototype has defaults for.
    fn takes_as_many(&self, function: &Decl, count: usize) -> bool {
        self.signature(function).has_room_for(count)
    }

    /// A prototype with these parameters, whose names are looked up where the function's are.
    fn declare_beside(&self, function: &Decl, parameters: &str) -> Option<Symbol> {
        let text = format!("void pasted{parameters};");

        // A text in memory is told from others by its name.
        let name = format!("{}.cpp", text.replace('/', ""));
        let conventions = self.resolver.conventions().clone();
        let source = Arc::new(Source::in_memory(name.as_bytes(), text.into(), conventions));
        let decl = Decl::all(&source).find(|decl| decl.kind.is_callable())?;

        Some(Symbol::Made(Arc::new(Made {
            source: function.source.clone(),
            at: function.at,
            name,
            container: function.container().to_owned(),
            kind: decl.kind,
            role: decl.role(),
            how: Reason::DeclaredHere,
            expanded: Some(Expanded {
                decl,
                host: function.source.clone(),
                offset: function.parameters.start,
            }),
        })))
    }
}
