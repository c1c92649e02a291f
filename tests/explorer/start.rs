//! The first screen: the tree of folders, and what is said of each.

use crate::harbour::{HARBOUR, harbour};
use crate::project::Project;
use crate::terminal::*;

/// With the summary of `quay` in focus.
fn in_summary_of_quay(project: &Project) -> Terminal {
    let mut terminal = Terminal::explore(project, &[]);
    terminal
        .wait_for("+ quay/")
        .send(&CTRL_N.repeat(3))
        .send(ENTER)
        .send(ENTER);
    terminal.wait_for_all(&["▸Size", "Most called weigh crane/lift.c"], &["partial"]);
    terminal
}

#[test]
fn the_first_screen_says_what_the_checkout_is() {
    let project = harbour();
    Terminal::explore(&project, &[]).wait_for_all(
        &[
            "▸ project/ 9 files",
            "+ quay/ 4 files",
            "README Moors ships and opens the gates for them all day.",
            "Starts at main lock/harbour.c",
            "quay/ uses include/ 4 files",
            "lock/ uses quay/ 2 files",
            "Most used Ship include/ship.h in 6 files",
            "Most called weigh quay/crane/lift.c in 4 files",
            "1 # Harbour",
        ],
        &["crane/ 1 file"],
    );
}

#[test]
fn a_small_screen_has_the_tree_and_the_whole_summary() {
    let project = harbour();
    let mut terminal = Terminal::explore_small(&project, &[]);
    terminal.wait_for_all(
        &["+ lock/", "Parts quay/, lock/", "Most called weigh, moor"],
        &[],
    );
    terminal.send(&CTRL_N.repeat(3)).wait_for_all(
        &["Depends on include/", "Used by lock/", "Where the ships"],
        &[],
    );
}

#[test]
fn the_arrows_work_the_tree_and_typing_still_searches() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for("+ quay/")
        .send(&CTRL_N.repeat(3))
        .send(RIGHT);
    terminal.wait_for_all(&["▸ - quay/", "+ crane/ 1 file", "moor.h"], &[]);

    terminal
        .send(RIGHT)
        .send(LEFT)
        .send(LEFT)
        .wait_for_all(&["▸ + quay/"], &["crane/ 1 file │"]);
    terminal
        .send("weigh")
        .wait_for_all(&["Symbols 1 of", "References"], &["Start"]);
}

#[test]
fn a_dependency_leads_to_its_lines() {
    let project = harbour();
    let mut terminal = in_summary_of_quay(&project);
    let (_, size) = terminal.position("▸Size");
    let (_, depends) = terminal.position("Depends on");

    terminal
        .send(&"j".repeat((depends - size).into()))
        .send(ENTER);
    terminal
        .wait_for_all(
            &["quay/ includes include/ · 2 lines in 2 files"],
            &["lift.c"],
        )
        .assert_selected("quay/moor.c:2");
    terminal.send(CTRL_O).send("j").send(ENTER);
    terminal
        .wait_for("lock/ includes quay/ · 2 lines in 2 files")
        .assert_selected("lock/gate.c:1");
}

#[test]
fn the_size_leads_to_files_and_a_symbol_to_its_references() {
    let project = harbour();
    let mut terminal = in_summary_of_quay(&project);
    terminal
        .send(ENTER)
        .wait_for_all(&["in quay/ file>", "Files 1 of 4"], &["gate.c"]);
    terminal
        .send(CTRL_O)
        .send("j")
        .send(ENTER)
        .wait_for_all(&["type:c", "quay/moor.c"], &["quay/README"]);
    terminal
        .send(CTRL_O)
        .send("G")
        .send(ENTER)
        .wait_for_all(&["moor · ", "References", "open_gate()"], &[]);
}

#[test]
fn one_key_shows_the_file_in_the_tree() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &["quay/crane/lift.c:3"]);
    terminal
        .send("-")
        .wait_for_all(&["- quay/", "- crane/", "▸ lift.c"], &[]);
    terminal.send(CTRL_O).assert_selected("quay/crane/lift.c:3");

    // The file's row leads back to the line, and not to the top.
    terminal
        .send("-")
        .wait_for("▸ lift.c")
        .send(ENTER)
        .assert_selected("quay/crane/lift.c:3");
}

#[test]
fn one_key_limits_the_next_search_to_a_folder() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for("+ lock/")
        .send(&CTRL_N.repeat(2))
        .send(CTRL_S)
        .send("refs:weigh");
    terminal.wait_for_all(&["in lock/ > refs:weigh", "1 line in 1 file"], &["partial"]);
    terminal
        .send(CTRL_U)
        .send("weigh")
        .wait_for("No symbol matches weigh");

    terminal.send(CTRL_U).send(BACKSPACE).send("refs:weigh");
    terminal.wait_for_all(&["4 lines in 4 files"], &["in lock/"]);

    // The search after that is of the whole checkout again.
    terminal.send(ENTER).send("~").wait_for("in quay/crane/ >");
    terminal
        .send("refs:weigh\r")
        .wait_for("1 line in 1 file")
        .send("s")
        .wait_for_all(&["Start"], &["in quay/crane/"]);
}

#[test]
fn uncommitted_work_and_new_files_show_as_they_come() {
    let project = Project::repository(HARBOUR);
    let mut terminal = Terminal::explore(&project, &[]);
    terminal.wait_for_all(&["Most used"], &["uncommitted │"]);

    project.write("yard/paint.c", "int paint(void) { return 1; }\n");
    terminal.wait_for_all(
        &[
            "1 definition in 1 file uncommitted",
            "+ yard/",
            "▸ project/ 10 files",
        ],
        &[],
    );
    terminal.send("\x10").send(ENTER).wait_for("added paint");
}

#[test]
fn an_import_is_a_dependency() {
    let project = Project::new(&[("a/one.py", "import b.two\n"), ("b/two.py", "x = 1\n")]);
    Terminal::explore(&project, &[]).wait_for_all(&["Parts", "b/"], &["incomplete"]);
}

#[test]
fn the_arrows_move_in_a_prompt_that_has_only_quotes() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for("+ quay/")
        .send("\"\"")
        .send(LEFT)
        .send("tied up")
        .wait_for_all(&["> \"tied up\"", "quay/README"], &[]);
}

#[test]
fn a_long_section_says_how_many_more_rows_it_has_and_shows_them() {
    let project = Project::new(&[]);
    for part in 'a'..='l' {
        project.write(format!("{part}_part/code.c"), "int shared;\n");
    }

    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for_all(&["+ l_part/", "[5 more …]"], &["partial"])
        .send(TAB)
        .send(TAB)
        .wait_for("▸Size");
    terminal
        .send(&"j".repeat(9))
        .wait_for("▸ [5 more …]")
        .send(ENTER)
        .wait_for_all(&["▸ h_part/"], &["5 more"]);
}
