//! Answers of `def` that no resolver case can hold: they depend on the host, or `uses` rightly lists
//! more than the check of agreement expects.

use crate::marked::{checkout, fields};
use crate::project::Project;

#[test]
fn the_hosts_architecture_comes_first() {
    let host = match std::env::consts::ARCH {
        "x86_64" => "x86",
        "aarch64" => "arm64",
        "riscv64" => "riscv",
        _ => return,
    };
    let project = Project::new(&[(
        "lib/ring.c",
        "#include <asm/cache.h>\nchar padding[LINE_BYTES];\n",
    )]);
    let header = |folder| format!("arch/{folder}/include/asm/cache.h");
    for folder in ["alpha", "arm64", "riscv", "x86", "xtensa"] {
        project.write(header(folder), "#define LINE_BYTES 64\n");
    }

    assert_eq!(
        project.places(&["def", "lib/ring.c:2:14"])[0],
        format!("{}:1", header(host))
    );
}

#[test]
fn a_conversion_names_its_type_in_the_scope_of_its_class() {
    let project = checkout(&[(
        "a.cpp",
        "
        struct Cursor {};
        struct Table {
            struct Cursor {};
            operator Cursor() const;
        };
        Table::operator Cursor() const { return {}; }
        ",
    )]);
    for place in ["a.cpp:4:14", "a.cpp:6:17"] {
        assert_eq!(
            fields(&project, &["def", place], &["line", "certain"]),
            "3 true"
        );
    }
}

#[test]
fn braces_choose_the_constructor_that_takes_a_list() {
    let project = checkout(&[(
        "a.cpp",
        "
        #include <initializer_list>
        struct Row {
            Row(int width, int fill) {}
            Row(std::initializer_list<int> cells) {}
        };
        auto blank = Row(4, 0);
        auto pair = Row{4, 0};
        ",
    )]);
    assert_eq!(project.places(&["def", "a.cpp:6:14"]), ["a.cpp:3"]);
    assert_eq!(project.places(&["def", "a.cpp:7:13"])[0], "a.cpp:4");
}

#[test]
fn an_initialised_variable_comes_before_an_earlier_tentative_one() {
    let project = checkout(&[(
        "a.c",
        "
        static int retries;
        int attempts(void) { return retries; }
        static int retries = 3;
        ",
    )]);
    assert_eq!(project.places(&["def", "a.c:2:29"])[0], "a.c:3");
}
