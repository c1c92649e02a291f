//! How the lists spend their room.

use crate::fixtures::tallies;
use crate::harbour::harbour;
use crate::project::Project;
use crate::terminal::*;

#[test]
fn a_function_is_named_once_and_one_file_shows_all_its_lines() {
    let project = tallies();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:tally path:app"]);
    terminal.wait_for_all(
        &["· 14 lines in 1 file", "│ often() │", "15 tally += 114; │"],
        &["[all", "in often()"],
    );
    assert_eq!(terminal.text().matches("often()").count(), 1);
}

#[test]
fn functions_are_named_far_down_a_long_list() {
    let project = Project::new(&[]);
    for number in 0..200 {
        project.write(
            format!("f{number:03}.c"),
            format!("void step{number}(void) {{\n  tick++;\n  tick--;\n}}\n"),
        );
    }

    let mut terminal = Terminal::explore(&project, &["-q", "refs:tick"]);
    terminal
        .wait_for_all(&["400 lines in 200 files"], &["partial"])
        .send(ENTER)
        .send("G");
    terminal
        .wait_for_all(&["│ step199() │", "│ step195() │"], &["in step"])
        .assert_selected("f199.c:3");
}

#[test]
fn indentation_goes_where_it_would_cut_the_line() {
    let long = format!("total = {}end_of_line;", "first + ".repeat(6));
    let text = format!(
        "int total;\nvoid add(void) {{\n  total = 0;\n        total++;\n        {long}\n}}\n"
    );
    let project = Project::new(&[("a.c", &text)]);

    let mut terminal = Terminal::explore_small(&project, &["total"]);
    terminal
        .wait_for("References")
        .send(ENTER)
        .send("z")
        .wait_for_all(&["end_of_line;", "References"], &["…"]);
    assert!(terminal.position("total++").0 > terminal.position("total = 0").0);
}

#[test]
fn overloads_show_their_parameters_and_symbols_their_use() {
    let project = Project::new(&[
        (
            "bell.h",
            "struct Bell {\n  void ring(int times) {}\n  void ring(const char *tune) {}\n};\n",
        ),
        ("a.cpp", "#include \"bell.h\"\nBell first;\n"),
        ("b.cpp", "#include \"bell.h\"\nBell second;\n"),
    ]);
    let mut terminal = Terminal::explore(&project, &["ring"]);
    terminal.wait_for_all(
        &[
            "ring(int times) function",
            "ring(const char *tune) function",
        ],
        &[],
    );
    terminal
        .send(CTRL_U)
        .send("Bell")
        .wait_for("Bell struct 3 files");
}

#[test]
fn paths_keep_the_part_that_tells_them_apart() {
    let project = Project::new(&[]);
    for version in ["engine-7.0/engine", "engine-10.0/engine", "engine-small"] {
        let path =
            format!("third_party/{version}/include/a_long_folder/containers/text/StringView.h");
        project.write(path, "class StringView {};\n");
    }

    let parts = ["engine-7.0/", "engine-10.0/", "engine-small/"];
    for query in ["StringView", "defs:StringView", "text/StringView"] {
        let mut terminal = Terminal::start_at(&project.command(&["-q", query]), 64, 24);
        terminal.wait_for_all(&parts, &[]);
    }
}

#[test]
fn a_small_screen_gives_its_rows_to_references() {
    let project = tallies();
    for number in 0..20 {
        project.write(format!("more/{number}.c"), format!("int tally_{number};\n"));
    }

    let mut terminal = Terminal::explore_small(&project, &["tally"]);
    terminal.wait_for_all(
        &[
            "Symbols 1 of 21",
            "Definition core/tally.c",
            "references app/often.c",
            "tally += 104;",
        ],
        &[],
    );
    terminal
        .send(ENTER)
        .wait_for("tally += 108;")
        .send("}")
        .assert_selected("app/often.c:2");
}

#[test]
fn a_projects_main_ranks_above_its_scripts() {
    let project = harbour();
    project.write("tools/pilot/pilot.c", "int main(void) { return 0; }\n");
    let mut terminal = Terminal::explore(&project, &["main"]);
    terminal.wait_for_all(&["Symbols 1 of"], &["partial"]);

    let rows =
        ["lock/harbour.c:3", "pilot.c:1", "build.py:1"].map(|place| terminal.position(place).1);
    assert!(rows.is_sorted(), "{}", terminal.text());
}

#[test]
fn a_tree_is_counted_by_folder_and_kept_to_one() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &["quay/crane/lift.c:2:5"]);
    terminal
        .send("c")
        .wait_for("2 rows")
        .send("Z")
        .wait_for("4 rows");
    terminal.send("F").wait_for_all(
        &["lock/ 3 lines in 2 files", "quay/ 1 line in 1 file"],
        &["open_gate "],
    );

    terminal
        .send("j")
        .send(ENTER)
        .wait_for_all(&["only in quay/", "moor.c:4", "1 row"], &["gate.c:3"]);
    terminal
        .send("a")
        .wait_for_all(&["gate.c:3", "4 rows"], &["only in"]);
}
