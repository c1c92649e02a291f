pub fn push() { // @push
    super::open();
    //     ^ def open!
    crate::retry();
    //     ^ def retry!
}

mod tests {
    use super::*;

    fn pushes() {
        push();
//      ^ def push!
    }
}
