//! Who runs it, who changes it, and what a rename touches.

use crate::project::Project;
use crate::terminal::*;

const TIMER: &str = "\
struct timer { void (*expire)(void); int armed; };
static void wake(void) {}
void set(struct timer *timer) { timer->expire = wake; timer->armed = 1; }
void tick(struct timer *timer) { clear(&timer->armed); timer->expire(); }
void interrupt(struct timer *timer) { tick(timer); }
";

const SHAPES: &str = "\
struct Shape { virtual int area() = 0; };
struct Square : Shape { int area() override { return 4; } };
struct Circle : Shape { int area() override { return 3; } };
";

#[test]
fn the_tree_of_callers_goes_on_from_the_call_that_runs_a_callback() {
    let project = Project::new(&[("timer.c", TIMER)]);
    Terminal::explore(&project, &["timer.c:2:13"])
        .send("c")
        .wait_for_all(&["stored in timer::expire", "+ ? tick"], &[])
        .send("Gl")
        .wait_for("+ interrupt");
}

#[test]
fn the_lines_that_may_write_are_set_apart() {
    let project = Project::new(&[("timer.c", TIMER)]);
    Terminal::explore(&project, &["timer.c:1:42"])
        .send("w")
        .wait_for_all(&["Writes of armed", "set()", "May write", "tick()"], &[]);
}

#[test]
fn a_method_shows_what_it_overrides_and_its_family() {
    let project = Project::new(&[("shapes.cpp", SHAPES)]);
    Terminal::explore(&project, &["shapes.cpp:2:29"])
        .send("r")
        .wait_for("It overrides")
        .send("K")
        .wait_for_all(&["Family of area", "3 lines"], &["It overrides"]);
}

/// So many drivers that a question about them is a long one, whose answer is shown early and kept.
fn many_drivers() -> Project {
    let project = Project::new(&[
        (
            "ops.h",
            "struct ops { void (*run)(void); };\nvoid release(void);\n",
        ),
        ("one.c", "#include \"ops.h\"\nvoid release(void) {}\n"),
        ("two.c", "#include \"ops.h\"\nvoid release(void) {}\n"),
        (
            "apart.c",
            "#include \"ops.h\"\nvoid apart(struct ops *ops) {}\n",
        ),
    ]);
    for number in 0..450 {
        let text = format!(
            "#include \"../ops.h\"\nstatic void go{number}(void) {{ release(); }}\n\
             struct ops ops{number} = {{ .run = go{number} }};\n"
        );
        project.write(format!("drivers/d{number}.c"), text);
    }
    project
}

#[test]
fn a_long_list_has_each_line_once_and_follows_each_edit_that_bears_on_it() {
    let project = many_drivers();
    let mut terminal = Terminal::explore(&project, &["ops.h:1:21"]);
    terminal
        .wait_for("fresh")
        .send("o")
        .wait_for_all(&["450 lines"], &["partial"]);

    // The file was not read for the answer, and declares the same as before.
    project.write(
        "apart.c",
        "#include \"ops.h\"\nvoid apart(struct ops *ops) { ops->run = release; }\n",
    );
    terminal.wait_for_all(&["451 files"], &["partial"]);

    project.write(
        "drivers/d7.c",
        "#include \"../ops.h\"\nstatic void go7(void) { release(); }\nstruct ops ops7;\n",
    );
    terminal.wait_for_all(&["450 files"], &["partial"]);

    project.write(
        "drivers/new.c",
        "#include \"../ops.h\"\nstatic void go(void) {}\nstruct ops late = { .run = go };\n",
    );
    terminal.wait_for_all(&["451 files"], &["partial"]);
}

#[test]
fn a_long_branch_has_each_caller_once_and_opens_further() {
    let project = many_drivers();
    Terminal::explore(&project, &["ops.h:2:6"])
        .wait_for("fresh")
        .send("c")
        .wait_for_all(&["go0", "450 rows"], &["partial"])
        .send("jl")
        .wait_for("stored in ops::run");
}
