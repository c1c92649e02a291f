//! Where a function goes once it is a value. `onward` follows it to the calls that can run it, and
//! `back` follows a holder to the functions that it can hold. `objects` narrows both by the named
//! object that a holder is a member of.
//!
//! A member stands for itself in all objects, and a parameter for itself in all calls. So whatever
//! is found this way can happen, as far as the text shows, and is never certain.

mod back;
mod objects;
mod onward;

use std::sync::Arc;

pub use back::Filling;
pub use onward::{Link, Linking, Trail};

use super::Relations;
use crate::evidence::Gap;
use crate::lang::Kind;
use crate::resolve::{Carrier, Decl, Holding, Memo, Sighting, Symbol, SymbolId, Touch};

/// The most holders that one trail goes through, and the most files that it reads for them.
const MOST_HOLDERS: usize = 400;
const MOST_FILES: usize = 30_000;

#[derive(Clone)]
pub struct Holder {
    pub symbol: Symbol,
    pub carrier: Carrier,
}

type HolderId = (SymbolId, Carrier);

impl Holder {
    pub fn named(symbol: Symbol) -> Holder {
        Holder {
            symbol,
            carrier: Carrier::Name,
        }
    }

    fn id(&self) -> HolderId {
        (self.symbol.id(), self.carrier)
    }

    /// Whether only one function's text can name it.
    fn is_local(&self) -> bool {
        self.symbol.is_local()
    }
}

/// What one request has found out.
#[derive(Default)]
pub struct Memos {
    near: Memo<(SymbolId, bool), Arc<onward::Near>>,
    shared: Memo<HolderId, Arc<onward::Onward>>,
    held: Memo<SymbolId, Arc<[Filling]>>,
    /// By parameter.
    custody: Memo<SymbolId, bool>,
    /// By object.
    set_up: Memo<SymbolId, Arc<[Symbol]>>,
    touches: Memo<SymbolId, Arc<[Sighting<Touch>]>>,
}

/// Bounds the work of one trail.
#[derive(Default)]
struct Allowance {
    holders_followed: usize,
    files_read: usize,
    /// Past the count of holders, one gap stands for all.
    is_spent: bool,
}

impl Relations<'_> {
    pub(super) fn holding(&self, symbol: &Symbol, carrier: Carrier) -> Holding {
        let semantics = self.of(symbol);
        semantics
            .flow()
            .map(|flow| flow.holding(symbol, carrier))
            .unwrap_or_default()
    }

    /// Whether a symbol is a member or a variable whose type says that it holds a function.
    pub fn holds_function(&self, symbol: &Symbol) -> bool {
        symbol.kind().is_object() && self.holding(symbol, Carrier::Name) == Holding::Function
    }

    /// Whether a trail may go on through one more holder. If not, the gap is noted.
    fn allows(&self, allowance: &mut Allowance, holder: &Holder) -> bool {
        let files = self
            .files_to_read(&self.sought_in_sight(&holder.symbol))
            .len();
        let is_first = allowance.holders_followed == 0;
        let is_full = allowance.holders_followed >= MOST_HOLDERS;
        let has_room = is_first || !is_full && allowance.files_read + files <= MOST_FILES;

        if has_room {
            allowance.holders_followed += 1;
            allowance.files_read += files;
        } else if !allowance.is_spent {
            allowance.is_spent = is_full;
            self.resolver.note(Gap::TrailCut {
                holder: holder.symbol.qualified(),
            });
        }
        has_room && !self.resolver.cancel.is_cancelled()
    }

    fn parameters(&self, function: &Decl) -> Vec<Option<Symbol>> {
        let semantics = self.of_decl(function);
        semantics
            .flow()
            .map(|flow| flow.parameters(function))
            .unwrap_or_default()
    }

    /// The parameters that an argument arrives in, in each function that a call can run.
    fn parameters_taking(&self, callee: &Symbol, position: usize) -> Vec<Symbol> {
        /// A call that can run more functions than this says nothing of any one of them.
        const MOST_TARGETS: usize = 24;

        let mut targets = self.dispatch_targets(callee);
        if targets.len() > MOST_TARGETS {
            targets.clear();
            self.resolver.note(Gap::TrailCut {
                holder: callee.qualified(),
            });
        }

        let functions = std::iter::once(callee)
            .chain(&targets)
            .filter_map(Symbol::decl);
        let defined = functions.filter(|function| function.kind == Kind::Function);
        defined
            .filter_map(|function| self.parameters(function).into_iter().nth(position)?)
            .collect()
    }
}
