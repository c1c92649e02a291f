//! All that depends on the operating system. It is written for Unix, and uses no other module.

mod faults;
mod files;
mod mapping;
mod signals;
mod terminal;
mod threads;

pub use faults::restore_on_crash;
pub use files::*;
pub use mapping::Mapping;
pub use signals::*;
pub use terminal::*;
pub use threads::*;
