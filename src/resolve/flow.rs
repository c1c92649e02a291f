//! What a language says of values that move: where a function goes once it is a value, and what is
//! done to an object. Each answer is one step. Joining the steps is for `relations`.
//!
//! A *holder* is what can hold a function: a member, a variable, a parameter, a function's result,
//! or a signal.

use std::sync::Arc;

use hashbrown::HashSet;

use super::{Decl, Related, Symbol, Wanted};
use crate::evidence::{Confidence, Reason};
use crate::index::RowId;
use crate::lang::Span;
use crate::source::Source;

/// A place where a symbol may be meant: its name, a word that a macro pastes its name from, or the
/// call of a macro whose body has its name.
#[derive(Clone, Copy)]
pub struct Mention<'m> {
    pub at: Span,
    pub names: &'m [String],
    pub wanted: &'m Wanted<'m>,
}

/// Something that happens at a place.
#[derive(Clone)]
pub struct Sighting<T> {
    pub source: Arc<Source>,
    pub at: Span,
    pub what: T,
    /// The macro whose expansion does it.
    pub by: Option<String>,
    pub confidence: Confidence,
}

/// All that happens at one mention.
pub struct Sighted<T> {
    pub found: Vec<Sighting<T>>,
    /// The mention is in this macro's body, and only its calls tell the rest.
    pub open_in: Option<Decl>,
    /// What to say if those calls tell nothing.
    pub fallback: Vec<Sighting<T>>,
}

impl<T> Default for Sighted<T> {
    fn default() -> Sighted<T> {
        Sighted {
            found: Vec::new(),
            open_in: None,
            fallback: Vec::new(),
        }
    }
}

/// Where a function goes next.
#[derive(Clone)]
pub enum Step {
    Called,
    Stored(Symbol),
    /// The callee can be a holder itself.
    Passed {
        callee: Symbol,
        position: usize,
    },
    /// From this function.
    Returned(Symbol),
    /// To this signal.
    Connected(Symbol),
    /// The compiler or a library runs it.
    Run(Reason),
    Lost(Reason),
}

/// What stands for a function at a mention.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Carrier {
    /// The symbol itself.
    Name,
    /// What a call of the symbol gives.
    Result,
}

/// A function, or a holder of one, on its way.
#[derive(Clone)]
pub struct Value {
    pub symbol: Symbol,
    pub carrier: Carrier,
    pub step: Step,
}

/// What a symbol's type can hold. The likeliest to hold a function is the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Function,
    /// The type is a template's, is from outside, or is not known.
    Perhaps,
    /// Any address, as `void *` does.
    Address,
    #[default]
    Nothing,
}

/// Whether a name stands for an object, or points to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Indirection {
    None,
    Pointer,
}

/// Something that is done to an object and is more than reading it.
#[derive(Clone)]
pub struct Touch {
    pub effect: Effect,
    /// It is done to a member or an element, and not to the whole.
    pub is_partial: bool,
}

impl Touch {
    pub fn is_assignment(&self) -> bool {
        matches!(self.effect, Effect::Assigned)
    }
}

#[derive(Clone)]
pub enum Effect {
    Assigned,
    /// A function of the checkout is given a way to change it.
    Lent {
        callee: Symbol,
        position: usize,
        why: Reason,
    },
    /// A function of the checkout is given its address, as a pointer to const.
    Shown {
        callee: Symbol,
        position: usize,
    },
    /// A way to change it is put into a variable or a member.
    Kept {
        holder: Symbol,
        why: Reason,
    },
    /// A function from outside is given a way to change it.
    LentOutside {
        callee: String,
        why: Reason,
    },
    MayChange(Reason),
    /// A function that one of its members holds is called.
    CallsMember,
}

impl Effect {
    /// Why it may change the object, if it is not sure to.
    pub fn why(&self) -> Option<&Reason> {
        match self {
            Effect::Lent { why, .. }
            | Effect::Kept { why, .. }
            | Effect::LentOutside { why, .. }
            | Effect::MayChange(why) => Some(why),
            Effect::Assigned | Effect::Shown { .. } | Effect::CallsMember => None,
        }
    }
}

/// Says which steps are looked for.
pub type Accepts<'a> = &'a (dyn Fn(&Step) -> bool + Sync);

/// The moves of values in one file. Places are in that file, and so are the symbols asked about.
pub trait Flow {
    /// Where the function goes that a mention stands for.
    fn steps(&self, mention: Mention, carrier: Carrier) -> Sighted<Step>;

    /// Whether a place is code that no build runs.
    fn never_runs(&self, at: Span) -> bool;

    /// Whether the form of the code lets the name at a place hand on a function, or an object.
    fn may_hand_on(&self, at: Span) -> bool;

    /// The values that the statement of a mention puts into the holder that is mentioned.
    fn fillings(&self, mention: Mention, accepts: Accepts) -> Sighted<Value>;

    /// The values of a mention's statement that take a step which is looked for.
    fn values_beside(&self, mention: Mention, accepts: Accepts) -> Sighted<Value>;

    /// The values of the statement at a place that take a step which is looked for.
    fn values_at(&self, at: Span, accepts: Accepts) -> Vec<Sighting<Value>>;

    /// What is done to the object that a mention stands for.
    fn touches(&self, mention: Mention, indirection: Indirection) -> Sighted<Touch>;

    /// Whether the object that is named at a place is the argument of a macro that assigns to it.
    fn is_assigned_by_macro(&self, at: Span) -> bool;

    /// A macro or an included file that names, where it is used, a symbol that only this file can see.
    fn capturer(&self, confined: &Symbol) -> Option<String>;

    /// What the call of a macro at a place calls, of the names that it pastes or makes members of.
    fn hidden_calls(&self, at: Span) -> Vec<Sighting<Symbol>>;

    /// The same for the rows of the fragments that a function includes.
    fn included_calls(&self, function: &Decl) -> Vec<Sighting<Symbol>>;

    /// The words, in any file, that macros paste a definition's name from.
    fn pasted_from(&self, definition: &Decl) -> Vec<(Arc<Source>, Span)>;

    /// Where a method is called by the pattern of its name: by a base's macro, from rows that a
    /// build makes, or by a library that looks it up.
    fn dispatchers(&self, method: &Decl) -> Vec<(Arc<Source>, Span, Reason)>;

    /// The members and variables of class type that the statement at a place sets up or hands over,
    /// as `setup(&disk->timer, expire)` does `timer`.
    fn objects_beside(&self, at: Span) -> Vec<Related>;

    /// The members that hold a function in an object, or in the objects that are parts of it.
    fn slots_in(&self, object: &Symbol) -> Vec<Decl>;

    /// The files that can know the classes of this one. `None` if they are many.
    fn files_knowing(&self) -> Option<HashSet<RowId>>;

    fn holding(&self, symbol: &Symbol, carrier: Carrier) -> Holding;

    fn parameters(&self, function: &Decl) -> Vec<Option<Symbol>>;

    /// The lambdas that start within a span.
    fn lambdas_in(&self, span: Span) -> Vec<Symbol>;

    /// The innermost lambda whose body holds an offset.
    fn lambda_around(&self, offset: u32) -> Option<Symbol>;

    /// The names that stand as items in the lists that initialise objects of a class.
    fn listed_items(&self, class: &str) -> Vec<Span>;
}
