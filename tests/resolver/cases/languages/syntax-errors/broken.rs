fn broken() {
    let size = match {
    }}
}

fn whole() {} // @whole_in_rust

fn main() {
    whole();
//  ^ def whole_in_rust!
}
