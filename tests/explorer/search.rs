//! The prompt, and what can be done to a list of hits.

use std::time::{Duration, SystemTime};

use crate::fixtures::{shapes, tallies};
use crate::project::Project;
use crate::terminal::*;

fn tally_hits(project: &Project) -> Terminal {
    let mut terminal = Terminal::explore(project, &["-q", "refs:tally"]);
    terminal
        .wait_for_all(&[" in 3 file", "16 lines"], &["partial"])
        .send(ENTER)
        .wait_for("enter preview");
    terminal
}

#[test]
fn an_empty_prompt_offers_examples_that_can_be_tried() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal.wait_for_all(&["project · 3 files", "refs:main", "? keys"], &[]);
    terminal
        .send(&CTRL_N.repeat(3))
        .send(ENTER)
        .wait_for_all(&["> main", "Symbols 1 of", "main function"], &[]);
}

#[test]
fn a_path_in_the_prompt_finds_files() {
    let project = shapes();
    for path in ["lib/shh", "shape.h"] {
        let mut terminal = Terminal::explore(&project, &["-q", path]);
        terminal
            .wait_for("Files 1 of")
            .send(ENTER)
            .assert_selected("lib/shape.h:1");
    }
}

#[test]
fn a_whole_path_opens_whatever_it_starts_with() {
    let project = shapes();
    for path in [
        "./lib/shape.h",
        "b/lib/shape.h",
        project.root().join("lib/shape.h").to_str().unwrap(),
    ] {
        let mut terminal = Terminal::explore(&project, &["-q", path]);
        terminal
            .wait_for_all(&["Place", "enter open"], &[])
            .send(ENTER)
            .assert_selected("lib/shape.h:1");
    }
}

#[test]
fn a_path_that_fits_no_file_finds_symbols() {
    let project = Project::new(&[("Makefile", "all:\n\ttrue\ngen/table.c: rows\n\ttrue\n")]);
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for("fresh")
        .send("gen/table.c")
        .wait_for_all(&["Symbols 1 of 1", "gen/table.c: rows"], &[]);
}

#[test]
fn symbols_are_the_same_whatever_was_typed_before() {
    let project = Project::new(&[
        ("a.c", "int readfile;\n"),
        ("b.c", "int readline;\n"),
        ("c.c", "int rest;\n"),
    ]);
    let mut terminal = Terminal::explore(&project, &["-q", "readf"]);
    for (keys, total, name) in [
        ("i", 1, "readfile"),
        ("\x7f\x7fln", 1, "readline"),
        ("\x7f\x7f", 2, "readfile"),
        ("\x7f\x7f", 3, "rest"),
    ] {
        terminal
            .send(keys)
            .wait_for_all(&[&format!("Symbols 1 of {total}"), name], &["partial"]);
    }
}

#[test]
fn references_show_their_scope_and_kind_under_one_heading_a_file() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal.send("refs:sideCount").wait_for_all(
        &[
            "refs:sideCount · ",
            "lib/shape.h 1",
            "4 int sideCount; member",
            "4 return scaleLength(sideCount);",
            "13 square.sideCount = TWICE(21);",
        ],
        &["Symbols"],
    );
}

#[test]
fn a_long_group_expands() {
    let project = tallies();
    let mut terminal = tally_hits(&project);
    terminal.wait_for_all(&["app/often.c 14", "[all 14 …]"], &["tally += 114;"]);
    terminal
        .send("]")
        .assert_selected("app/often.c:2")
        .send(&"j".repeat(10))
        .wait_for("▸ [all 14 …]");
    terminal
        .send(ENTER)
        .wait_for_all(&["15 tally += 114;"], &["[all 14"]);
}

#[test]
fn a_half_typed_query_keeps_the_results_and_says_what_is_wrong() {
    let project = tallies();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:tally"]);
    terminal.wait_for(" in 3 file").send(" \"");
    terminal.wait_for_all(&["needs a closing", " in 3 file", "app/often.c"], &[]);
    terminal
        .send("return\"")
        .wait_for_all(&[" in 1 file", "tests/check.c"], &["needs a closing"]);
}

#[test]
fn a_name_with_no_hits_offers_the_nearest() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:sideCuont"]);
    terminal.wait_for_all(
        &[
            "Nothing found for refs:sideCuont",
            "The nearest names are sideCount",
        ],
        &[],
    );
    terminal
        .send(ENTER)
        .send(ENTER)
        .wait_for("refs:sideCount · ");
    terminal
        .send(CTRL_U)
        .send("sideCuont")
        .wait_for("sideCount the nearest name");
}

#[test]
fn files_sort_by_relevance_path_and_last_change() {
    let project = tallies();
    for (days, path) in [
        (1, "tests/check.c"),
        (2, "app/often.c"),
        (3, "core/tally.c"),
    ] {
        let file = std::fs::File::options()
            .write(true)
            .open(project.root().join(path))
            .unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400))
            .unwrap();
    }
    let mut terminal = tally_hits(&project);
    terminal.assert_selected("core/tally.c:2");
    terminal
        .send("=")
        .wait_for("by path")
        .assert_selected("app/often.c:2");
    terminal
        .send("=")
        .wait_for("by last change")
        .assert_selected("tests/check.c:2");
    terminal
        .send("=")
        .wait_for("by relevance")
        .assert_selected("core/tally.c:2");
}

#[test]
fn narrowing_hides_hits_and_counts_them() {
    let project = tallies();
    let mut terminal = tally_hits(&project);
    terminal
        .send("/return")
        .wait_for_all(&["15 hidden", "tests/check.c"], &["app/often.c"]);
    terminal.send(ENTER).assert_selected("tests/check.c:2");
    terminal
        .send("a")
        .wait_for_all(&["app/often.c 14"], &["hidden"]);
}

#[test]
fn a_file_folds_and_so_do_all() {
    let project = tallies();
    let mut terminal = tally_hits(&project);
    terminal
        .send(" ")
        .wait_for_all(&["core/tally.c … 1", "often()"], &[]);
    terminal
        .send("Z")
        .wait_for_all(&["app/often.c … 14", "tests/check.c … 1"], &["often()"]);
    terminal
        .send("Z")
        .wait_for_all(&["often()", "check()"], &[".c …"]);
}

#[test]
fn folders_show_counts_and_can_be_entered() {
    let project = tallies();
    let mut terminal = tally_hits(&project);
    terminal
        .send("F")
        .wait_for_all(&["14 lines in 1 file", "1 line in 1 file"], &["often()"]);
    terminal.send(ENTER).wait_for_all(
        &["/app/ · 14 lines in 1 file", "hidden"],
        &["1 line in 1 file"],
    );
}

#[test]
fn context_adds_the_lines_around_a_hit() {
    let project = tallies();
    let mut terminal = tally_hits(&project);
    terminal
        .send("z")
        .wait_for_all(&["int tally;"], &["the line above"]);
    terminal
        .send("+")
        .wait_for_all(&["1 // the line above", "3 // the line below"], &[]);
    terminal
        .send("++")
        .wait_for_all(&["int tally;"], &["the line above"]);
}

#[test]
fn tests_generated_files_and_dropped_files_hide_and_come_back() {
    let project = tallies();
    project.write(
        "made/table.c",
        "// Code generated by a tool. DO NOT EDIT.\nint *table = &tally;\n",
    );
    let mut terminal = Terminal::explore(&project, &["-q", "refs:tally"]);
    terminal.wait_for(" in 4 file").send(ENTER);
    terminal
        .send("H")
        .wait_for_all(&["1 hidden", "made/table.c"], &["tests/check.c"]);
    terminal
        .send("V")
        .wait_for_all(&["2 hidden"], &["made/table.c"]);
    terminal
        .send("x")
        .wait_for_all(&["3 hidden", "app/often.c"], &["core/tally.c"]);
    terminal.send("a").wait_for_all(
        &[" in 4 file", "tests/check.c", "made/table.c"],
        &["hidden"],
    );
}

#[test]
fn phrases_regular_expressions_and_filters_work_in_the_prompt() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    for (query, files) in [
        ("\"a length\"", 1),
        ("/sca.eL/", 3),
        ("refs:side* -path:app", 2),
        ("refs:ping in:main", 1),
    ] {
        terminal.send(CTRL_U).send(query).wait_for_all(
            &[&format!("{query} · "), &format!(" in {files} file")],
            &["partial"],
        );
    }
}

#[test]
fn a_pasted_log_line_finds_what_printed_it() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .paste("cannot open /etc/shapes: error 13\n")
        .wait_for_all(&["> message:", " in 1 file"], &[]);
    terminal.send(ENTER).assert_selected("app/main.cpp:14");
}

#[test]
fn a_pasted_diagnostic_goes_to_its_place() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .paste("lib/shape.cpp:4:22: error: no such member")
        .wait_for("Place")
        .send(ENTER);
    terminal
        .assert_selected("lib/shape.cpp:4")
        .send("d")
        .assert_selected("lib/shape.h:4");
}
