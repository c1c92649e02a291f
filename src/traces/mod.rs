//! Backtraces and lists of errors: from their text to frames, and from each frame to a line of the
//! checkout. Reading knows each tool's habits and no checkout; locating knows no tool.

mod files;
mod formats;
mod frame;
mod lines;
mod locating;
mod reading;

pub use frame::Frame;
pub use locating::{Located, locate};
pub use reading::frames_in;
