//! TARGETs as people paste them.

use crate::marked::{checkout, fields};
use crate::project::Project;

fn project() -> Project {
    checkout(&[(
        "my src/a.cpp",
        "
        template <class T> struct Vec { void push(T); };
        int helper(int x) { return x; }
        int run() { return helper(1); }
        namespace text { struct View {}; typedef unsigned long Size; }
        int helper(const text::View &view, text::Size size) { return 0; }
        struct Box {
          int at(int);
          int at(int) const;
          int size(char *) const;
          bool operator<(const Box &) const;
          bool operator<(int) const;
          int operator()(int);
        };
        struct stat { int size; };
        int stat(const char *path);
        ",
    )])
}

fn definition(project: &Project, target: &str) -> String {
    fields(project, &["def", target], &["line", "certain"])
}

#[test]
fn a_place_keeps_its_column_whatever_stands_around_it() {
    let project = project();
    for target in [
        "my src/a.cpp:3:20,",
        " my src/a.cpp:3:20 ",
        "(my src/a.cpp:3:20)",
        "\"my src/a.cpp:3:20\"",
        "`my src/a.cpp:3:20`.",
        "my src/a.cpp:3:20: error: no match",
        "In file included from my src/a.cpp:3:20!",
        "my src/a.cpp(3,20): warning C4100",
        "my src/a.cpp#L3C20-L3C26",
        "my src/a.cpp#L3:20",
        "my src/a.cpp:3,20",
        "my src/a.cpp:3: 20",
        "my src/a.cpp(3:20)",
        "my src/a.cpp:3 col 20",
        "my src/a.cpp|3 col 20| text",
        "b/my src/a.cpp:3:20",
        "my src\\a.cpp(3,20)",
        "https://example.invalid/o/p/blob/main/my%20src/a.cpp?plain=1#L3C20",
        "my src/a.cpp:3:20:return helper(base+0x10);",
        "File \"my src/a.cpp\", line 3, column 20",
    ] {
        assert_eq!(definition(&project, target), "2 true", "{target}");
    }
}

#[test]
fn a_place_with_no_column_means_what_its_line_declares() {
    let project = Project::new(&[("src/a.c", "\nint run(void) { return 1; }\n")]);
    for target in [
        "src/a.c(2)",
        "src/a.c#L2",
        "src/a.c:2,",
        "src/a.c:2:int run(void)",
        "https://example.invalid/owner/project/blob/main/src/a.c#L2",
    ] {
        assert_eq!(definition(&project, target), "2 true", "{target}");
    }
}

#[test]
fn a_place_in_no_file_is_an_error_and_a_call_is_no_place() {
    let project = project();
    for target in ["gone.c(2)", "at gone.c:2,", "gone.c#L2"] {
        let output = project.run(&["def", target]);
        assert_eq!(output.status.code(), Some(2), "{target}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("there is no file gone.c"));
    }
    assert!(definition(&project, "run(2)").starts_with("3 "));
}

#[test]
fn a_name_is_found_whatever_is_written_around_it() {
    let project = project();
    for (target, wanted) in [
        ("'run'", "3 true"),
        ("‘run’,", "3 true"),
        ("&run", "3 true"),
        ("run();", "3 true"),
        ("struct Vec", "1 true"),
        ("Vec<std::pair<int, int>>::push", "1 true"),
        ("void Vec<T>::push(T) [with T = int]", "1 true"),
        ("(anonymous namespace)::run", "3 true"),
        ("struct stat *", "14 true"),
        ("<run+12>", "3 true"),
        ("Box::operator()", "12 true"),
    ] {
        assert_eq!(definition(&project, target), wanted, "{target}");
    }
}

#[test]
fn parameters_choose_among_overloads() {
    let project = project();
    for (target, wanted) in [
        ("helper(int)", "2 true"),
        ("static int helper(int count) {", "2 true"),
        ("helper(text::View const&, unsigned long)", "5 true"),
        ("Box::at(int)", "7 true"),
        ("Box::at(int) const", "8 true"),
        ("Box::size(char*)", "9 true"),
        ("Box::operator<(int) const", "11 true"),
        ("helper()", "2 false, 5 false"),
        ("Box::operator<(other)", "10 false, 11 false"),
        ("helper(double, double, double)", "2 false, 5 false"),
    ] {
        assert_eq!(definition(&project, target), wanted, "{target}");
    }
}

#[test]
fn a_web_address_starts_at_the_root_and_names_no_other_file() {
    let project = Project::new(&[
        (".xrtui.toml", ""),
        ("a.c", "int outer;\n"),
        ("src/a.c", "int inner;\n"),
    ]);
    let from_src = |path: &str| {
        let address = format!("https://example.invalid/o/p/blob/main/{path}#L1");
        let mut command = project.command(&["def", &address]);
        command
            .current_dir(project.root().join("src"))
            .output()
            .unwrap()
    };

    assert_eq!(from_src("a.c").stdout, b"../a.c:1:5:int outer;\n");
    assert_eq!(from_src("gone/a.c").status.code(), Some(2));
}

#[test]
fn a_keyword_is_not_what_a_line_is_about() {
    let project = Project::new(&[("m.py", "def area(): pass\ndef f():\n    return area()\n")]);
    assert_eq!(definition(&project, "File \"m.py\", line 3"), "1 true");
}
