mod link;

use std::time::Duration;
use wire_core::WireFrame; // @imported

fn retry() {} // @retry

fn main() {
    let _: WireFrame; // @taken
    //     ^ def frame!
    let _: Duration;
    //     ^ def
    wire_core::checksum();
    //         ^ def checksum!
    wire_core::moved::pad();
    //                ^ def pad!
    link::send::push();
    //          ^ def push!
}
