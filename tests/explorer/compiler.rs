//! Operators, headers from outside and the build, on the screen.

use crate::project::Project;
use crate::terminal::*;

#[test]
fn the_cursor_stops_at_an_overloaded_operator_and_at_no_other() {
    let project = Project::new(&[
        ("sum.h", "struct Sum {\n  Sum &operator+=(int);\n};\n"),
        (
            "a.cpp",
            "#include \"sum.h\"\nvoid add(Sum sum, int one) {\n  sum += one + 1;\n}\nstatic int idle;\n",
        ),
    ]);
    let mut terminal = Terminal::explore(&project, &["a.cpp:3:7"]);
    terminal.wait_for("Sum &operator+=(int)");

    terminal.send("l").wait_for_all(&[], &["operator+="]);
    terminal.send("h").wait_for("Sum &operator+=(int)");
    terminal.send("d").assert_selected("sum.h:2");
}

#[test]
fn a_header_from_outside_is_marked() {
    let project = Project::new(&[("a.c", "#include <lamp.h>\nint a(void) { return glow(); }\n")]);
    project.write(
        project.home().join("system/usr/include/lamp.h"),
        "int glow(void);\n",
    );

    let mut terminal = Terminal::explore(&project, &["a.c:2:22"]);
    terminal
        .wait_for("· fresh")
        .send("d")
        .wait_for_all(&["lamp.h", "outside"], &[]);
}

#[test]
fn a_change_to_the_database_is_picked_up() {
    let project = Project::new(&[
        (".ignore", "build\n"),
        (
            "a.c",
            "#ifdef WIDE\nlong size;\n#else\nchar size;\n#endif\nvoid *at = &size;\n",
        ),
    ]);
    let database =
        |flag: &str| format!(r#"[{{"directory": "..", "file": "a.c", "command": "cc {flag}"}}]"#);
    let is_hovered = |text: &'static str| {
        move |terminal: &mut Terminal| terminal.text().matches(text).count() == 2
    };

    let mut terminal = Terminal::explore(&project, &["a.c:6:13"]);
    terminal.wait_for("· fresh");

    project.write("build/compile_commands.json", database("-DWIDE"));
    terminal
        .wait_for("build/compile_commands.json · fresh")
        .wait_until("the wide one", is_hovered("long size"));

    project.write("build/compile_commands.json", database(""));
    terminal.wait_until("the narrow one", is_hovered("char size"));

    project.write("build/compile_commands.json", "[{");
    terminal.wait_for_all(&["going on without it"], &["json · fresh"]);
}

#[test]
fn a_key_says_why_a_line_is_compiled() {
    let project = Project::new(&[
        ("Makefile", "obj-$(CONFIG_LAMP) += a.o\n"),
        ("Kconfig", "config LAMP\n\tbool\n"),
        ("a.c", "#if 1\n;\n#endif\n"),
    ]);
    Terminal::explore(&project, &["a.c:2"])
        .wait_for("· fresh")
        .send("W")
        .wait_for_all(
            &[
                "Conditions of a.c:2",
                "it stands under this",
                "+= a.o",
                "config LAMP",
            ],
            &[],
        );
}
