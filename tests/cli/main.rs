//! The command line, through the real binary.

#[path = "../support/project.rs"]
pub mod project;

mod c_family;
mod commands;
mod definitions;
mod files;
mod gaps;
mod languages;
mod links;
mod manual;
mod marked;
mod namesakes;
mod queries;
mod relations;
