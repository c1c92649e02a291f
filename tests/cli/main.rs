//! The command line, through the real binary.

#[path = "../support/project.rs"]
pub mod project;

mod builds;
mod c_family;
mod commands;
mod crowds;
mod definitions;
mod files;
mod flow;
mod gaps;
mod languages;
mod links;
mod manual;
mod marked;
mod namesakes;
mod outside;
mod pasted;
mod queries;
mod readers;
mod relations;
mod taken;
