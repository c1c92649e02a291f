mod left {
    pub use crate::right::*;
    pub fn here() {} // @here
}

mod right {
    pub use crate::left::*;
    pub use crate::left::gone;
}

fn main() {
    right::here();
    //     ^ def here!
    right::nowhere();
    //     ^ def
    right::gone();
    //     ^ def
}
