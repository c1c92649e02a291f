//! Bytes to facts: what a file declares, where its comments and strings are, and how it is
//! coloured.
//!
//! Nothing here does I/O, and nothing here looks at a second file.

mod alphabet;
mod blocks;
pub mod compounds;
pub mod conventions;
pub mod cpp;
pub mod diff;
pub mod grammar;
mod habits;
mod kind;
mod language;
mod outline;
pub mod parser;
pub mod regions;
pub mod small;
mod span;
mod table;
pub mod words;

pub use alphabet::Alphabet;
pub use conventions::Conventions;
pub use habits::Habits;
pub use kind::{Colour, Kind, Role};
pub use language::{Depth, Language, Reading};
pub use outline::{
    Arm, Declaration, Include, IncludeForm, Limit, Outline, Row, Spelling, Traits, Using, qualify,
    split_qualified,
};
pub use regions::Region;
pub use span::Span;
pub use table::LANGUAGES;
