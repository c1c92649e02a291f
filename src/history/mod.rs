//! Revisions, changes, and the way that a definition came to be as it is.
//!
//! It compares two versions of one file at a time, and needs no index for that. What a name means
//! is for the resolver of a revision, which knows nothing of this module.

mod blame;
mod change;
mod comparison;
mod cutting;
mod files;
mod incarnation;
mod lineage;
mod link;
mod pairing;
mod parts;
mod patch;
mod revision;
mod step;

pub use blame::{blame, blamed_line, line_before};
pub use change::{Change, ChangeName, Making};
pub use comparison::Comparison;
pub use files::{FileChange, Files};
pub use incarnation::Incarnation;
pub use lineage::lineage;
pub use link::{Link, Linker};
pub use pairing::{definitions, lines_of};
pub use parts::{How, Part, Remark, SidedLine, What, each_part};
pub use patch::looks_like_patch;
pub use revision::{Revision, Vantage};
pub use step::Step;
