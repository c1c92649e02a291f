pub mod send;

fn open() {} // @open
