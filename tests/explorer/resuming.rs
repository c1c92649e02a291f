//! `--resume`, and the history that the first release wrote.

use std::fs;
use std::path::PathBuf;

use crate::harbour::{HARBOUR, harbour};
use crate::project::Project;
use crate::terminal::*;

/// As release a504143 wrote it, after a sitting in the checkout of the test below.
const FORMAT_1: &str = include_str!("../fixtures/history/format-1.json");

fn history_file(project: &Project) -> Option<PathBuf> {
    let files = fs::read_dir(project.home().join(".local/state/xrtui")).ok()?;
    files
        .map(|file| file.unwrap().path())
        .find(|path| path.extension() == Some("json".as_ref()))
}

fn history(project: &Project) -> String {
    history_file(project)
        .and_then(|file| fs::read_to_string(file).ok())
        .unwrap_or_default()
}

fn with_open_tree(project: &Project) -> Terminal {
    let mut terminal = Terminal::explore(project, &["weigh"]);
    terminal
        .wait_for("References")
        .send("\tc")
        .wait_for("2 rows")
        .send("jl")
        .wait_for("3 rows")
        .send("jl")
        .wait_for("4 rows");
    terminal.send("j").assert_selected("lock/harbour.c:5");
    terminal
}

fn assert_tree_is_resumed(project: &Project) {
    let mut terminal = Terminal::explore(project, &["--resume"]);
    terminal
        .wait_for_all(&["Callers of weigh", "4 rows"], &[])
        .assert_selected("lock/harbour.c:5");
}

#[test]
fn a_tree_is_resumed_however_the_explorer_was_left() {
    let endings: [fn(&mut Terminal); 4] = [
        |terminal| _ = terminal.send("q"),
        |terminal| _ = terminal.send(CTRL_C).wait_for("Start").send(CTRL_C),
        |terminal| _ = terminal.signal(libc::SIGTERM),
        |terminal| _ = terminal.hang_up(),
    ];
    for end in endings {
        let project = harbour();
        let mut terminal = with_open_tree(&project);
        end(&mut terminal);
        terminal.wait_for_exit();
        assert_tree_is_resumed(&project);
    }
}

#[test]
fn the_view_is_written_before_any_end() {
    let project = harbour();
    let mut terminal = with_open_tree(&project);
    terminal.wait_until("the view on the disk", |_| {
        history(&project).contains("open_gate(&ship)")
    });
    drop(terminal);
    assert_tree_is_resumed(&project);

    // The first screen offers it too.
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for_all(
            &["▸ Callers of weigh where you left off", "Starts at main"],
            &[],
        )
        .send(ENTER)
        .wait_for("4 rows");
}

#[test]
fn a_list_comes_back_with_what_was_done_to_it() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &["moor"]);
    terminal
        .wait_for("Symbols 1 of 2")
        .send(CTRL_N)
        .wait_for_all(&["Symbols 2 of", "References"], &["partial"]);
    terminal
        .send(ENTER)
        .send("/ship !.h\r")
        .send("vG")
        .assert_selected("lock/gate.c:3")
        .send("q")
        .wait_for_exit();

    let mut terminal = Terminal::explore(&project, &["--resume"]);
    terminal
        .wait_for_all(&["Symbols 2 of", "/ship !.h", "1 marked"], &["partial"])
        .assert_selected("lock/gate.c:3");
}

#[test]
fn a_tree_and_marks_keep_their_subjects_when_the_files_have_changed_since() {
    let project = harbour();
    let push_down = |path: &str| {
        let text = fs::read_to_string(project.root().join(path)).unwrap();
        project.write(path, format!("int early(void) {{\n  return 0;\n}}\n{text}"));
    };

    with_open_tree(&project).send("q").wait_for_exit();
    push_down("quay/crane/lift.c");
    push_down("lock/gate.c");
    Terminal::explore(&project, &["--resume"])
        .wait_for_all(&["Callers of weigh", "4 rows", "main"], &["partial"]);

    let mut terminal = Terminal::explore(&project, &["-q", "refs:weigh path:.c"]);
    terminal
        .wait_for("3 lines in 3 files")
        .send(ENTER)
        .send("vvq")
        .wait_for_exit();
    push_down("quay/crane/lift.c");
    project.write(
        "quay/moor.c",
        "int moor(void) {\n  return 2 * weigh(0);\n}\n",
    );

    let mut terminal = Terminal::explore(&project, &["--resume"]);
    terminal.wait_for_all(&["1 marked", "1 mark lost"], &["partial"]);
    assert!(terminal.copied_by("Q").contains("`quay/crane/lift.c:8`"));
}

#[test]
fn history_takes_the_second_format_only_while_it_has_a_note() {
    let project = harbour();
    let version_after = |keys: &str, said: &str| {
        let mut terminal = Terminal::explore(&project, &["lock/gate.c:3"]);
        terminal.send(keys).wait_for(said).send("q").wait_for_exit();
        serde_json::from_str::<serde_json::Value>(&history(&project)).unwrap()["version"].clone()
    };

    assert_eq!(version_after("B", "bookmarked"), 1);
    assert_eq!(version_after("\"why\r", "lock/gate.c"), 2);
    assert_eq!(version_after("B", "removed the bookmark"), 1);
}

#[test]
fn a_pinned_place_and_folds_come_back() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &["lock/harbour.c:5:10"]);
    terminal
        .send("|d ")
        .wait_for("2 more")
        .send("q")
        .wait_for_exit();

    let mut terminal = Terminal::explore(&project, &["--resume"]);
    terminal
        .wait_for_all(&["lock/harbour.c › main", "pinned", "2 more"], &[])
        .assert_selected("lock/gate.c:2");
    terminal.send(CTRL_W).assert_selected("lock/harbour.c:5");
}

#[test]
fn folders_a_commit_and_a_trace_come_back() {
    let project = Project::repository(HARBOUR);
    let mut terminal = Terminal::explore(&project, &["quay/crane/lift.c"]);
    terminal
        .send("-")
        .wait_for("▸ lift.c")
        .send("q")
        .wait_for_exit();
    Terminal::explore(&project, &["--resume"]).wait_for_all(&["- quay/", "▸ lift.c"], &[]);

    let mut terminal = Terminal::explore(&project, &["--changes", "HEAD"]);
    terminal
        .wait_for_all(&["added moor"], &["partial"])
        .send("/open_gate\r");
    let place = terminal.copied_by("y");
    terminal.send("q").wait_for_exit();
    Terminal::explore(&project, &["--resume"])
        .wait_for("change> HEAD")
        .assert_selected(&place);

    let mut terminal = Terminal::explore(&project, &[]);
    terminal.paste("#0  moor () at quay/moor.c:4\n#1  0x1 in open_gate () at lock/gate.c:3\n");
    terminal
        .wait_for("Frame 1 of 2")
        .send("j")
        .wait_for("Frame 2 of 2")
        .send("q")
        .wait_for_exit();
    Terminal::explore(&project, &["--resume"])
        .wait_for("Frame 2 of 2")
        .assert_selected("lock/gate.c:3");
}

#[test]
fn history_of_the_first_release_opens_whole() {
    let project = Project::new(&[
        (
            "quay/moor.c",
            "int berth_count;\n\nint moor(int ship)\n{\n\tberth_count += ship;\n\treturn berth_count;\n}\n",
        ),
        (
            "lock/gate.c",
            "int moor(int ship);\n\nint open_gate(void)\n{\n\treturn moor(1);\n}\n",
        ),
    ]);
    Terminal::explore(&project, &["quay/moor.c"])
        .send("Bq")
        .wait_for_exit();
    fs::write(history_file(&project).unwrap(), FORMAT_1).unwrap();

    let mut terminal = Terminal::explore(&project, &["--resume"]);
    terminal
        .wait_for_all(&["refs:open_gate · ", "prefer quay"], &[])
        .assert_selected("lock/gate.c:5");
    terminal.send("'").wait_for_all(
        &[
            "lock/gate.c:5 return moor(1); bookmark",
            "berth_count += ship; bookmark",
            "int open_gate(void) recent",
        ],
        &[],
    );
    terminal
        .send("s")
        .send(CTRL_R)
        .wait_for_all(&["refs:moor", "1 of 3"], &[])
        .send(CTRL_C)
        .send(CTRL_C)
        .wait_for_exit();

    // Writing it again has lost nothing.
    let [before, after] = [FORMAT_1, &history(&project)]
        .map(|text| serde_json::from_str::<serde_json::Value>(text).unwrap());
    assert_ne!(before["last_view"], after["last_view"]);
    for field in ["version", "queries", "places", "bookmarks", "prefer"] {
        assert_eq!(before[field], after[field], "{field}");
    }
}

#[test]
fn a_view_that_cannot_be_read_costs_nothing_else() {
    let project = harbour();
    Terminal::explore(&project, &["-q", "refs:moor"])
        .wait_for("3 lines")
        .send("\rBq")
        .wait_for_exit();
    let damaged = history(&project).replace("\"focus\": \"results\"", "\"focus\": 7");
    assert_ne!(damaged, history(&project));
    fs::write(history_file(&project).unwrap(), damaged).unwrap();

    Terminal::explore(&project, &["--resume"])
        .wait_for("refs:moor · ")
        .send("'")
        .wait_for("bookmark");
}
