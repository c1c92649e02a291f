#[cfg(windows)]
fn separator() {} // @windows

#[cfg(not(windows))]
fn separator() {} // @others

fn main() {
    separator();
//  ^ def others~ windows~
}
