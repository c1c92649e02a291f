//! Backtraces and lists of errors: from their text to frames, and from each frame to a line of the
//! checkout. Reading knows each tool's habits and no checkout; locating knows no tool.

mod files;
mod finding;
mod formats;
mod frame;
mod hits;
mod lines;
mod locating;
mod modules;
mod reading;
mod system;

pub use frame::Frame;
pub use locating::{Findings, Located};
pub use reading::frames_in;
