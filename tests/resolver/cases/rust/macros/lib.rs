#[macro_use]
mod macros;

pub struct Header;

impl Header {
    getter!(length, 4);
    //      ^ @length

    fn is_empty(&self) -> bool {
        self.length().is_zero()
        //   ^ def length!
        //            ^ def is_zero!
    }
}

pub struct Count;

impl Count {
    fn is_zero(&self) -> bool { // @is_zero
        true
    }
}

named! { Colour { Red, Green } }
//                ^ @red
named! { Light { Red, Amber } }

only_on_unix! {
    pub fn poll() {} // @poll
}

bitflags::bitflags! {
    pub struct Access: u8 {
        const READ = 1; // @read
    }
}

fn main() {
    Colour::Red.name();
    //      ^ def red!
    //          ^ def name!
    poll();
//  ^ def poll!
    drop(Access::READ);
    //           ^ def read!
    assert_eq!(Count.is_zero(), true);
    //               ^ def is_zero!
    getter!(unused, 1);
//  ^ def getter!
}
