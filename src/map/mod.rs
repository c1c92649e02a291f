//! A checkout by its folders: what each holds, where it starts, and which others it leans on.
//!
//! It counts from the index, and reads only the few files whose lines it shows.

mod entries;
mod folders;
mod includes;
mod neighbours;
mod popular;
mod readme;
mod rivals;
mod survey;

pub use folders::{Area, Folders};
pub use includes::Includes;
pub use neighbours::Neighbour;
pub use popular::Popular;
pub use readme::Readme;
pub use survey::{MainFile, Share, Subfolder, Survey, Surveyor};
