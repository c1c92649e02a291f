//! From a place to what it means. Each language answers through [`Semantics`], and what stands
//! above never asks which language it has.
//!
//! Whatever spans files is worked out here, when it is asked for. Nothing is stored on disk.

mod asking;
mod catalogue;
mod compatible;
mod conditions;
mod cpp;
mod dependencies;
mod edited;
mod flow;
mod generated;
mod guesses;
mod made_list;
mod memo;
mod named;
mod pasted;
mod resolver;
mod scoped;
mod semantics;
mod single;
mod spelled;
mod symbol;
mod target;
mod tiers;
mod undeclared;

pub use asking::Wanted;
pub use catalogue::CROWD;
pub use conditions::Condition;
pub use dependencies::Likeliest;
pub use flow::{
    Accepts, Carrier, Effect, Flow, Holding, Indirection, Mention, Sighted, Sighting, Step, Touch,
    Value,
};
pub use memo::{BusyMemo, Memo};
pub use pasted::{
    LINKERS, PastedName, PastedPlace, as_in_source, demangled, function_of_frame, places_in,
};
pub use resolver::Resolver;
pub use semantics::{Answer, Closeness, Expansion, Related, Semantics};
pub use symbol::{Decl, Symbol, SymbolId};
pub use target::{Subject, Target};
pub use tiers::{Catalogue, Ground};
