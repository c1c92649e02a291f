//! C and C++: the compiler's answer to "what does this name mean here?", from the source alone.
//!
//! The layers, from the bottom:
//!
//! 1. `preprocessor`: which files are read, which arms are on, which macros are in force.
//! 2. `lookup`: the declarations that a name finds.
//! 3. `types`: what a written type means.
//! 4. `overloads`: which of several functions a call means.
//! 5. `expression`: what an expression means, and its type.
//!
//! `place` turns a place into an expression, and `twins` turns declarations into definitions.
//! `flow` stands on all of them, and says where a value goes. Any
//! layer may ask `declarations` what one declaration's text says. The language itself is circular,
//! so there are two ways back up: a lookup needs the types of bases and qualifiers, and a type
//! needs the expression of `auto` or `decltype`.

mod aliases;
mod blind;
mod classes;
mod confinement;
mod constructors;
mod crowds;
mod declarations;
mod expression;
mod flow;
mod fragments;
mod implicit;
mod initialisers;
mod instantiations;
mod lookup;
mod macro_arguments;
mod operators;
mod outside;
mod overloads;
mod pasted;
mod place;
mod preprocessor;
mod ranking;
mod results;
mod rivals;
mod semantics;
mod sieve;
mod temporaries;
mod twins;
mod types;
mod unit;
mod unnamed;
mod unseen;

use std::sync::Arc;

pub use blind::Blindness;
use crowds::{ByDefinition, BySignature};
use lookup::Opening;
pub use lookup::{members_from_macros, pieces_of, unwritten};
pub use preprocessor::graph::includers;
pub use preprocessor::includes::is_fragment;
use preprocessor::includes::{Host, LinkSlot, LinkTable};
use preprocessor::{Guesses, Line, Locations, Verdicts, bounds, graph};
pub use semantics::Cpp;
use unit::{UnitKey, UnitMemos};

use super::{Answer, BusyMemo, Decl, Memo, Symbol, SymbolId};
use crate::build::Flags;
use crate::files::FileId;
use crate::index::RowId;
use crate::lang::Arm;
use crate::lang::cpp::signature::Signature;
use crate::source::{NameHash, Source};

/// How many units a request holds. Each thread is busy with one, and visits a few more.
const MOST_UNITS: usize = 128;

/// What no unsaved text changes.
#[derive(Default)]
pub struct Ground {
    /// Of the files that are not edited.
    links: LinkTable,
    guesses: Guesses,
    locations: Locations,
    library: Memo<(), Option<Arc<Source>>>,
}

/// What lasts as long as a snapshot.
pub struct Lasting {
    /// Of the edited files, in their order.
    links: Vec<LinkSlot>,
    bounds: bounds::Lasting,
    /// By header.
    borrowed_flags: Memo<RowId, Option<Arc<Flags>>>,
    /// By an `#if` line and a hash of its text.
    verdicts: BusyMemo<(Line, NameHash), Arc<Verdicts>>,
}

impl Lasting {
    pub fn new(edited_files: usize) -> Lasting {
        Lasting {
            links: (0..edited_files).map(|_| LinkSlot::new()).collect(),
            bounds: bounds::Lasting::default(),
            borrowed_flags: Memo::default(),
            verdicts: Memo::default(),
        }
    }
}

/// What lasts as long as a request, and is the same whichever file asks.
pub struct Passing {
    units: Memo<UnitKey, Option<Arc<UnitMemos>>>,
    graph: graph::Passing,
    bounds: bounds::Passing,
    /// By macro, argument and depth.
    leanings: BusyMemo<(String, usize, u8), macro_arguments::Leaning>,
    /// By file.
    open_enums: BusyMemo<RowId, Arc<[Decl]>>,
    /// The places that include each fragment.
    hosts: Memo<FileId, Arc<[Host]>>,
    /// The arms of each file that hold an `#error`.
    refusals: Memo<FileId, Arc<[Arm]>>,
    /// By file and name.
    signature_tables: Memo<(FileId, String), Arc<BySignature>>,
    /// What a file's declarations of a name announce.
    announced: Memo<(FileId, String), Arc<ByDefinition>>,
    fields: BusyMemo<Decl, Arc<[Decl]>>,
    /// By class.
    has_implicit_code: Memo<Decl, bool>,
    definitions: BusyMemo<SymbolId, Option<Answer>>,
    signatures: BusyMemo<Decl, Arc<Signature>>,
    openings: BusyMemo<FileId, Arc<[Opening]>>,
    /// Whether a macro opens or closes a namespace.
    scope_macros: BusyMemo<String, bool>,
    namespace_names: BusyMemo<String, String>,
    /// What a file's own macro calls make of a name.
    made: BusyMemo<(FileId, String), Vec<Symbol>>,
    /// The members that each macro declares, as some class takes them.
    mixins: Memo<Decl, Arc<[Symbol]>>,
    mixins_named: Memo<String, Vec<Symbol>>,
    /// By template, and through how many others they are followed.
    instantiations: Memo<(Decl, usize), Vec<instantiations::Instantiation>>,
}

impl Default for Passing {
    fn default() -> Passing {
        Passing {
            units: Memo::with_room(MOST_UNITS),
            graph: graph::Passing::default(),
            bounds: bounds::Passing::default(),
            leanings: Memo::default(),
            open_enums: Memo::default(),
            hosts: Memo::default(),
            refusals: Memo::default(),
            signature_tables: Memo::default(),
            announced: Memo::default(),
            fields: Memo::default(),
            has_implicit_code: Memo::default(),
            definitions: Memo::default(),
            signatures: Memo::default(),
            openings: Memo::default(),
            scope_macros: Memo::default(),
            namespace_names: Memo::default(),
            made: Memo::default(),
            mixins: Memo::default(),
            mixins_named: Memo::default(),
            instantiations: Memo::default(),
        }
    }
}
