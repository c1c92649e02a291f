#[cfg(windows)]
fn separator() {} // @windows

#[cfg(not(windows))]
fn separator() {} // @others

fn main() {
    separator();
//  ^ def others~ windows~
}

cfg_if! {
    if #[cfg(windows)] {
        fn line_end() {}
        fn root() {} // @drive
    } else {
        fn line_end() {}
        fn root() {} // @slash
    }
}

fn start() {
    root();
//  ^ def slash~ drive~
}
