//! What holds whatever a checkout or a cache contains.

#[path = "../support/growth.rs"]
pub mod growth;
#[path = "../support/project.rs"]
pub mod project;
#[path = "../support/terminal.rs"]
pub mod terminal;

mod cache;
mod checks;
mod freshness;
mod fuzzing;
mod limits;
mod many_units;
mod samples;
mod text;
mod trees;
