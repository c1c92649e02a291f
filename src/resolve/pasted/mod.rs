//! Places and names as people paste them: from a compiler, a debugger, a web page or a sentence.
//! It reads the text alone, and never the checkout.

mod linked;
mod name;
mod place;

pub use linked::{LINKERS, as_in_source, demangled};
pub use name::{PastedName, function_of_frame};
pub use place::{PastedPlace, places_in};
