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
