//! The command line, through the real binary.

#[path = "../support/harbour.rs"]
pub mod harbour;
#[path = "../support/project.rs"]
pub mod project;
#[path = "../support/repository.rs"]
pub mod repository;

mod builds;
mod c_family;
mod changes;
mod commands;
mod crowds;
mod definitions;
mod files;
mod flow;
mod gaps;
mod graphs;
mod history;
mod imports;
mod languages;
mod links;
mod manual;
mod map;
mod marked;
mod namesakes;
mod outside;
mod pasted;
mod patches;
mod queries;
mod readers;
mod relations;
mod revisions;
mod skeletons;
mod taken;
mod traces;
mod web_links;
