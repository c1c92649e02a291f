//! The scorer, on the real binary and a set written here. It needs Python, and no Clang.

#[path = "../support/project.rs"]
pub mod project;

use std::process::{Command, Output};

use project::{BINARY, Project};

const SCORER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/accuracy/score.py");

const SOURCE: &str = "\
struct Box { int weight; };
struct Bag { int weight; };
int total;
int one(Box box) { return box.weight + total; }
template <class T> int any(T thing) { return thing.weight; }
int two(Bag bag) { return bag.weight + missing; }
";

/// Not Clang's answers: these come out in every way that a row can. `thing.weight` has two
/// candidates and a row for each, so one is first and the other only listed.
const SET: &str = "\
position name category definition
a.cpp:4:31 weight field a.cpp:1
a.cpp:5:52 weight field a.cpp:1
a.cpp:5:52 weight field a.cpp:2
a.cpp:4:40 total variable a.cpp:1
a.cpp:6:40 missing variable a.cpp:3
a.cpp:6:31 weight external -
a.cpp:5:52 weight external -
";

fn has_python() -> bool {
    Command::new("python3")
        .arg("--version")
        .output()
        .inspect_err(|_| eprintln!("skipped: python3 is not installed"))
        .is_ok()
}

fn score(set: &str, flags: &[&str]) -> Output {
    let project = Project::new(&[("a.cpp", SOURCE)]);
    let path = project.home().join("set.tsv");
    std::fs::write(&path, set.replace(' ', "\t")).unwrap();

    project
        .program("python3", &["-B", SCORER, BINARY, "."])
        .arg(path)
        .args(flags)
        .output()
        .expect("the scorer needs python3")
}

#[test]
fn the_figures_count_what_they_say() {
    if !has_python() {
        return;
    }

    let table = "\
category       uses    first   listed  certain    false
external          2        -        -        -     50.0
field             3     66.7    100.0     33.3      0.0
variable          2      0.0      0.0     50.0     50.0
all               7     40.0     60.0     40.0     28.6
";

    let output = score(SET, &[]);
    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stdout), table);
}

#[test]
fn the_misses_can_be_listed() {
    if !has_python() {
        return;
    }

    let misses = "\
a.cpp:4:40 variable total: Clang has a.cpp:1, xrtui a.cpp:3 (false)
a.cpp:6:40 variable missing: Clang has a.cpp:3, xrtui nothing
a.cpp:6:31 external weight: Clang has -, xrtui a.cpp:2 (false)
";

    let output = String::from_utf8(score(SET, &["--misses"]).stdout).unwrap();
    assert!(output.starts_with("a.cpp:5:52 field weight"), "{output}");
    assert!(output.contains(misses), "{output}");
}

#[test]
fn a_file_that_is_no_set_gives_no_figures() {
    if !has_python() {
        return;
    }

    for (set, complaint) in [
        ("", "does not start with the columns"),
        ("position name category definition\n", "has no rows"),
        (&format!("{SET}a.cpp:1:1 Box\n"), "set.tsv:9 has 2 columns"),
    ] {
        let output = score(set, &[]);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint));
        assert!(output.stdout.is_empty());
    }
}
