mod frames;
#[path = "odd/place.rs"]
pub mod moved;

pub use frames::Frame as WireFrame; // @renamed
pub use frames::*;
