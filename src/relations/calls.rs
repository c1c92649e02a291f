//! One call, and what it can run if it goes through a virtual method or a holder.

use std::sync::Arc;

use hashbrown::HashSet;

use super::Relations;
use super::flow::{Link, Linking};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::{Carrier, Decl, Holding, Related, Symbol};
use crate::search::Hit;
use crate::source::Source;

/// One call, from the function, lambda or macro that it is written in to one thing that it can run.
#[derive(Clone)]
pub struct Call {
    pub caller: Symbol,
    pub at: Span,
    pub callee: Symbol,
    pub confidence: Confidence,
    /// How it gets there, if not directly.
    pub how: Option<Arc<Reason>>,
    /// The virtual method or the holder that it goes through, which may lead to others too.
    pub through: Option<Symbol>,
}

impl Call {
    pub fn direct(caller: &Symbol, at: Span, callee: Related) -> Call {
        Call {
            caller: caller.clone(),
            at,
            callee: callee.symbol,
            confidence: callee.confidence,
            how: None,
            through: None,
        }
    }

    /// The call that a line of a function's trail comes to.
    pub fn along(link: &Link, caller: Symbol, callee: &Symbol) -> Call {
        Call {
            caller,
            at: link.at,
            callee: callee.clone(),
            confidence: link.confidence,
            how: Some(Arc::new(link.reason.clone())),
            through: match &link.linking {
                Linking::Through(holder) => Some(holder.clone()),
                _ => None,
            },
        }
    }

    pub fn hit(&self) -> Hit {
        let mut hit = Hit::on_name(self.caller.source(), self.at);
        if let Some(meaning) = &mut hit.meaning {
            meaning.role = Role::Call;
            meaning.kind = None;
        }

        hit.reason = self.how.clone();
        hit.leads_to = Some(self.callee.lead());
        // A sign says too little of what it calls, and so does the value that is converted.
        let name = self.callee.name();
        if self.how.is_some() || name.starts_with('~') || name.starts_with("operator") {
            hit.name = Some(name.into());
        }
        hit
    }
}

/// The function or macro that an offset lies in.
pub fn caller_at(source: &Arc<Source>, offset: u32) -> Option<Decl> {
    Decl::around(source, offset).find(can_call)
}

pub fn can_call(decl: &Decl) -> bool {
    decl.is_scope() || decl.kind == Kind::Macro
}

/// Whether a chain of calls may go through a link. One that rests on a member's name alone would
/// join everything to everything.
pub fn is_worth_following(callee: &Symbol, confidence: Confidence) -> bool {
    !confidence.is_guess() || callee.decl().is_none_or(|decl| decl.container().is_empty())
}

/// Whether a function can be a signal: a method that nothing defines, and that is not pure.
pub fn may_be_signal(symbol: &Symbol) -> bool {
    symbol.decl().is_some_and(|decl| {
        decl.kind == Kind::Prototype
            && decl.class().is_some()
            && !decl.is(Traits::PURE | Traits::VIRTUAL)
    })
}

impl Relations<'_> {
    pub(super) fn definitions_of(&self, declared: &Related) -> Vec<Related> {
        let Some(decl) = declared.symbol.decl() else {
            return Vec::new();
        };
        let definitions = self.of_decl(decl).definitions(decl).related();
        definitions
            .map(|definition| definition.resting_on(declared.confidence))
            .collect()
    }

    /// The methods of bases whose calls can run one of some functions.
    pub(super) fn virtual_stand_ins(&self, functions: &[Symbol]) -> Vec<Symbol> {
        let methods = functions
            .iter()
            .filter_map(Symbol::decl)
            .filter(|decl| decl.kind.is_callable());
        let bases = methods.flat_map(|method| self.overridden(method));

        let mut seen: HashSet<_> = functions.iter().map(Symbol::id).collect();
        let definitions = bases.flat_map(|base| self.definitions_of(&base));
        definitions
            .map(|base| base.symbol)
            .filter(|base| seen.insert(base.id()))
            .collect()
    }

    /// The other functions that a call of a virtual method, of a signal or through a holder can run.
    pub(super) fn dispatch_targets(&self, callee: &Symbol) -> Vec<Symbol> {
        let is_holder =
            callee.kind().is_object() && self.holding(callee, Carrier::Name) <= Holding::Address;
        if is_holder || may_be_signal(callee) {
            let mut seen = HashSet::new();
            let held = self.held_by(callee);
            let functions = held.iter().map(|filling| filling.function.symbol.clone());
            return functions
                .filter(|function| seen.insert(function.id()))
                .collect();
        }

        let is_method = |decl: &&Decl| decl.kind.is_callable() && !decl.container().is_empty();
        let Some(method) = callee.decl().filter(is_method) else {
            return Vec::new();
        };
        self.dispatch.read(method, || {
            let overriding = self.overriding(method);
            let definitions = overriding
                .iter()
                .flat_map(|method| self.definitions_of(method));
            definitions.map(|definition| definition.symbol).collect()
        })
    }

    /// The calls that one call comes to, if it goes through something.
    pub(super) fn dispatched(&self, call: &Call) -> Vec<Call> {
        let callee = &call.callee;
        if call.confidence.is_guess() {
            return Vec::new();
        }

        let reason = if callee.kind().is_object() {
            Reason::ThroughPointer(callee.qualified())
        } else if may_be_signal(callee) {
            Reason::ThroughSignal(callee.qualified())
        } else {
            Reason::ThroughVirtual(callee.qualified())
        };
        let how = Some(Arc::new(reason));

        let call_of = |target: Symbol| Call {
            callee: target,
            confidence: call.confidence.doubting(Doubt::Indirect),
            how: how.clone(),
            through: Some(callee.clone()),
            ..call.clone()
        };
        self.dispatch_targets(callee)
            .into_iter()
            .map(call_of)
            .collect()
    }
}
