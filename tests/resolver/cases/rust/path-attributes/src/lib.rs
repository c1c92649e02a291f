#[cfg_attr(unix, path = "posix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod system;

#[cfg(feature = "xpath")]
mod query;

trait Explain {
    fn explain(&self) {}
}

impl Explain for std::io::Error {
    fn explain(&self) {}
}

fn run(error: std::fmt::Error) {
    system::open();
//          ^ def posix~ other~
    query::select();
//         ^ def select!
    error.explain();
//        ^ def
}
