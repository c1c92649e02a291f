//! Following names and relations.

use crate::fixtures::shapes;
use crate::project::Project;
use crate::terminal::*;

fn twins() -> Project {
    let twin = "void flush_cache(void) {}\n";
    Project::new(&[
        ("arch/arm/cache.c", twin),
        ("arch/x86/cache.c", twin),
        ("kernel/boot.c", "void boot(void) {\n  flush_cache();\n}\n"),
    ])
}

#[test]
fn following_a_name_gives_the_reason_and_can_be_undone_and_redone() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:13:10"]);
    terminal
        .send(ENTER)
        .wait_until("a reason that names the receiver's type", |terminal| {
            terminal
                .text()
                .lines()
                .any(|row| row.contains("Square") && row.contains("· D other candidates"))
        });
    terminal.assert_selected("lib/shape.h:4");
    terminal.send(BACKSPACE).assert_selected("app/main.cpp:13");
    terminal.send("f").assert_selected("lib/shape.h:4");
    terminal.send("f").wait_for("nothing to go forward to");
    terminal.send(CTRL_O).assert_selected("app/main.cpp:13");
}

#[test]
fn a_name_with_no_definition_says_so_and_stays() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:14:3"]);
    terminal
        .send("d")
        .wait_for("found no definition")
        .assert_selected("app/main.cpp:14");
}

#[test]
fn several_definitions_are_offered() {
    let project = twins();
    let mut terminal = Terminal::explore(&project, &["kernel/boot.c:2:3"]);
    let both = ["arch/arm/cache.c", "arch/x86/cache.c"];
    terminal
        .send("d")
        .wait_for("Definitions of flush_cache")
        .wait_for_all(&both, &[]);
    terminal
        .send(CTRL_O)
        .send("D")
        .wait_for("Every definition of flush_cache")
        .wait_for_all(&both, &[]);
}

#[test]
fn a_preferred_folder_comes_first() {
    let project = twins();
    let mut terminal = Terminal::explore(&project, &["kernel/boot.c:2:3"]);
    for folder in ["arch/x86", "arch/arm"] {
        terminal
            .send("P")
            .send(CTRL_U)
            .send(folder)
            .send(ENTER)
            .wait_for(&format!("prefer {folder}"));
        terminal
            .send("d")
            .assert_selected(&format!("{folder}/cache.c:1"))
            .send(CTRL_O);
    }
}

#[test]
fn a_symbols_page_has_sections() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.cpp:6:5"]);
    terminal.send("r").wait_for_all(
        &["Definition 1", "Declarations 1", "References 2"],
        &["partial"],
    );
    terminal
        .assert_selected("lib/shape.cpp:6")
        .send("}")
        .assert_selected("lib/shape.h:11");
    terminal.send("{").assert_selected("lib/shape.cpp:6");
    Terminal::explore(&project, &["lib/shape.h:2:8"])
        .send("r")
        .wait_for("Derived classes");
    Terminal::explore(&project, &["lib/shape.h:3:15"])
        .send("r")
        .wait_for("Overrides");
}

#[test]
fn one_key_switches_between_own_references_and_the_same_name() {
    let project = Project::new(&[
        (
            "one.cpp",
            "struct Pool { int level; };\nint depth(Pool p) { return p.level; }\n",
        ),
        (
            "two.cpp",
            "struct Game { int level; };\nint stage(Game g) { return g.level; }\n",
        ),
    ]);
    let mut terminal = Terminal::explore(&project, &["-q", "Pool::level"]);
    terminal
        .send(ENTER)
        .wait_for_all(&["References", "depth()"], &["stage()"]);
    terminal
        .send("R")
        .wait_for_all(&["refs:level", "depth()", "stage()"], &[]);
    terminal
        .send("R")
        .wait_for_all(&["References", "depth()"], &["stage()"]);
}

#[test]
fn writes_overrides_members_and_types_are_a_key_away() {
    let project = shapes();
    for (place, key, shown, selected) in [
        (
            "lib/shape.h:4:7",
            "w",
            "Writes of sideCount · ",
            "app/main.cpp:13",
        ),
        ("lib/shape.h:2:8", "m", "Members of Shape", "lib/shape.h:3"),
        (
            "app/main.cpp:13:3",
            "T",
            "struct Square : Shape",
            "lib/shape.h:6",
        ),
    ] {
        Terminal::explore(&project, &[place])
            .send(key)
            .wait_for(shown)
            .assert_selected(selected);
    }
    Terminal::explore(&project, &["lib/shape.h:3:15"])
        .send("o")
        .wait_for_all(&["Overrides of area", "▸"], &["Nothing"]);
}

#[test]
fn the_tree_of_callers_opens_on_demand_and_marks_a_cycle() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:8:5"]);
    terminal
        .send("c")
        .wait_for_all(&["Callers of pong", "+ ping", "1 row"], &["cycle"]);
    terminal
        .send("Gl")
        .wait_for_all(&["- ping", "↺ pong cycle", "+ main"], &[]);
    terminal
        .assert_selected("app/main.cpp:6")
        .send("h")
        .wait_for_all(&["+ ping"], &["cycle"]);
}

#[test]
fn the_tree_of_callees_lists_each_call() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:5:5"]);
    terminal
        .send("C")
        .wait_for_all(&["Calls in ping", "+ pong", "+ scaleLength", "2 rows"], &[]);
}

#[test]
fn the_class_tree_shows_both_directions() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h:6:8"]);
    terminal.send("t").wait_for_all(
        &[
            "Class tree of Square",
            "Bases of Square",
            "+ Shape",
            "+ Tile",
        ],
        &[],
    );
}

#[test]
fn a_reloaded_tree_opens_the_same_branches_and_no_others() {
    let text = "\
void a(void) { b(); c(); d(); }
void b(void) {
a(); c(); d(); }
void c(void) {
a(); b(); d(); }
void d(void) {
a(); b(); c(); }
";
    let project = Project::new(&[("a.c", text)]);
    let mut terminal = Terminal::explore(&project, &["a.c:1:6"]);
    terminal
        .wait_for("fresh")
        .send("c")
        .wait_for("3 rows")
        .send("Z")
        .wait_for("12 rows");
    project.write("a.c", format!("{text}void e(void) {{ a(); }}\n"));
    terminal.wait_for_all(&["13 rows", "+ e"], &[]);
}

#[test]
fn a_tree_opens_a_level_at_a_time_and_can_be_searched() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h:2:8"]);
    terminal
        .send("t")
        .wait_for_all(&["+ Square", "1 row"], &["+ Tile"])
        .send("Z")
        .wait_for_all(&["+ Tile", "2 rows"], &[]);
    terminal
        .send("/til")
        .send(ENTER)
        .assert_selected("lib/shape.h:9");
    terminal
        .send("/qq")
        .send(ENTER)
        .wait_for("qq is not in the open branches");
}

#[test]
fn the_key_for_overrides_lists_all_that_derives_from_a_class() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h:2:8"]);
    terminal
        .send("o")
        .wait_for_all(&["Classes derived from Shape", "2 lines"], &[])
        .send("j");
    terminal.assert_selected("lib/shape.h:9");
}

#[test]
fn going_back_finds_the_place_in_a_file_that_was_let_go() {
    let project = shapes();
    project.write(
        "big.txt",
        format!(
            "one\ntwo\nthree\n{}",
            format!("{:1000}\n", "").repeat(17_000)
        ),
    );
    let mut terminal = Terminal::explore(&project, &["big.txt:1"]);
    terminal
        .wait_for("three")
        .send("jj")
        .assert_selected("big.txt:3");
    terminal
        .send("s")
        .wait_for("Start")
        .send("ping")
        .wait_for("Symbols 1 of")
        .send(CTRL_C)
        .wait_for("Start");
    terminal
        .send(CTRL_O)
        .send(CTRL_O)
        .wait_for("three")
        .assert_selected("big.txt:3");
}

#[test]
fn the_tree_of_includers_names_the_files() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h"]);
    terminal.send("i").wait_for_all(
        &[
            "Includers of lib/shape.h",
            "+ lib/shape.cpp",
            "app/main.cpp",
            "2 rows",
        ],
        &[],
    );
}

#[test]
fn reach_shows_a_chain_of_calls() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:11:5"]);
    terminal.send(">scaleLength").send(ENTER);
    terminal.wait_for_all(
        &["From main to scaleLength", "│ main() │", "│ ping() │"],
        &["│ pong() │"],
    );
}

#[test]
fn a_macro_expands_a_level_at_a_time() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:13:22"]);
    terminal
        .send("M")
        .wait_for_all(&["TWICE at level 1", "ADD(21, 21)"], &[]);
    terminal
        .send("M")
        .wait_for_all(&["TWICE at level 2, fully expanded", "((21) + (21))"], &[]);
    terminal
        .send("q")
        .wait_for_all(&["enter follow"], &["at level"]);
}
