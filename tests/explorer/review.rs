//! Reviewing a change.

use std::fs;

use crate::fixtures::{editor_arguments, fake_editor};
use crate::needs_git;
use crate::project::Project;
use crate::repository::NEW_DOOR;
use crate::terminal::*;

/// The commit that rebuilt the house, which has been torn down since.
fn rebuilt() -> (Project, String) {
    let project = Project::house();
    project.rebuild_house();
    let commit = project.commit("Rebuild the door\n\nNow it can ring.");
    project.git(&["rm", "door.c", "shed.c"]);
    project.commit("Tear down");
    (project, commit[..10].to_owned())
}

#[test]
fn a_commit_is_read_in_its_own_revision_with_its_message_callers_and_tests() {
    needs_git!();
    let (project, commit) = rebuilt();
    for (columns, rows) in [(80, 24), (160, 48)] {
        let mut terminal =
            Terminal::spawn(&project.command(&["--changes", &commit]), columns, rows);
        terminal.wait_for_all(
            &[
                &format!("at {commit}"),
                "6 definitions, 4 files",
                "Now it can ring.",
            ],
            &[],
        );
        terminal.send("jj").wait_for_all(
            &[
                "8 - int open_door(struct door *door)",
                "8 + int open_door(struct door *door, int force)",
                "Callers: 1 left alone, 1 updated · 1 test",
                "left alone fetch",
                "updated enter",
                "test test_entering",
            ],
            &[],
        );

        terminal.send(TAB).wait_for("4 return open_door(back);");
        terminal.send("j").wait_for("5 + front, 1);");
    }
}

#[test]
fn a_hash_a_range_or_a_pasted_patch_opens_from_the_prompt() {
    needs_git!();
    let (project, commit) = rebuilt();
    project.write("words.c", "int facade00;\n");
    let mut terminal = Terminal::explore(&project, &[]);

    terminal.send(&commit).wait_for("signature open_door");
    terminal
        .send(CTRL_C)
        .wait_for_all(&["Start"], &[&format!("at {commit}")]);
    terminal.send("HEAD~1..HEAD").wait_for("removed fetch");
    terminal
        .send(CTRL_U)
        .send("facade0")
        .wait_for("facade00 variable");
    terminal
        .send(CTRL_U)
        .send("gone..HEAD")
        .wait_for("there is no revision gone");

    let patch =
        "--- a/words.c\r+++ b/words.c\r@@ -1 +1,2 @@\r int facade00;\r+int *porch = &facade00;\r";
    terminal
        .send(CTRL_U)
        .paste(patch)
        .wait_for_all(&["added porch", "after the patch"], &[]);
    terminal.send("s").send("porch").wait_for("porch variable");
}

#[test]
fn a_name_on_a_removed_line_means_what_it_did_before() {
    needs_git!();
    let (project, commit) = rebuilt();
    let before = format!("at {}", &project.id(&format!("{commit}^"))[..10]);
    let mut terminal = Terminal::explore(&project, &["--changes", &commit]);

    terminal
        .wait_for("removed knock")
        .send("/knock\r")
        .send(ENTER)
        .send("jjjj")
        .wait_for("▸17 - return is_locked(door);");
    terminal
        .send("d")
        .wait_for_all(&[&before, "5 return door->locked;", "knock()"], &["bolted"]);
    terminal
        .send(BACKSPACE)
        .wait_for(&format!("at {commit}"))
        .assert_selected("door.c:17");
}

#[test]
fn the_editor_gets_a_read_only_copy_of_a_revision_and_the_real_file_of_uncommitted_work() {
    needs_git!();
    let (project, commit) = rebuilt();
    let editor = fake_editor(&project, "vim");
    let mut terminal = Terminal::start(
        project
            .command(&["--changes", &commit])
            .env("EDITOR", &editor),
    );

    let arguments = editor_arguments(&project, terminal.wait_for("removed knock").send("je"));
    let copy = arguments.last().unwrap();
    assert!(
        copy.contains(&commit) && copy.ends_with("/door.c"),
        "{arguments:?}"
    );
    assert_eq!(fs::read_to_string(copy).unwrap(), NEW_DOOR);
    assert!(fs::metadata(copy).unwrap().permissions().readonly());
    terminal
        .wait_for("read-only copy")
        .send("q")
        .wait_for_exit();
    assert!(fs::metadata(copy).is_err());

    project.write(
        "door.h",
        "struct door {\n    long locked;\n    int bolted;\n};\n",
    );
    let mut terminal = Terminal::start(project.command(&["--changes"]).env("EDITOR", &editor));
    let arguments = editor_arguments(&project, terminal.wait_for("+ long locked;").send("e"));
    assert_eq!(arguments.last().unwrap(), "ROOT/door.h");
}

#[test]
fn uncommitted_work_follows_the_disk_and_a_tick_lasts_until_its_definition_changes() {
    needs_git!();
    let project = Project::house();
    let mut terminal = Terminal::explore(&project, &["--changes"]);
    terminal.wait_for("nothing is uncommitted");

    project.rebuild_house();
    terminal
        .wait_for_all(&["6 definitions, 4 files", "changed NOTES"], &[])
        .send("g..");
    terminal.wait_for_all(
        &[
            "✓changed is_locked",
            "✓signature open_door",
            "▸ removed knock",
            "✓ 2 of 7",
        ],
        &[],
    );

    project.write("door.c", format!("\n{}", NEW_DOOR.replace("-1", "-2")));
    terminal.wait_for_all(
        &["✓changed is_locked", "▸ removed knock", "✓ 1 of 7"],
        &["✓signature"],
    );

    let commit = project.commit("Rebuild");
    terminal
        .wait_for("nothing is uncommitted")
        .send("q")
        .wait_for_exit();
    Terminal::explore(&project, &["--changes", &commit])
        .wait_for("✓changed is_locked")
        .send("j.")
        .wait_for_all(&["is_locked"], &["✓"]);
}

#[test]
fn the_margin_marks_what_is_not_committed_in_any_preview() {
    needs_git!();
    let project =
        Project::repository(&[("a.c", "int a;\nint b;\nint c;\nint d;\nint e;\nint f;\n")]);
    project.write(
        "a.c",
        "int a;\nint added;\nint b;\nlong c;\nint d;\nint f;\n",
    );
    let mut terminal = Terminal::explore(&project, &["a.c"]);

    terminal.wait_for_all(
        &[
            "1 int a;",
            "2+int added;",
            "4~long c;",
            "5-int d;",
            "6 int f;",
        ],
        &[],
    );
    terminal
        .send("))")
        .assert_selected("a.c:4")
        .send("(")
        .assert_selected("a.c:2");
    project.git(&["add", "a.c"]);
    project.commit("Change");
    terminal.wait_for_all(&["2 int added;", "4 long c;"], &[]);
}

#[test]
fn the_callers_of_what_was_removed_are_edited_where_they_are_now() {
    needs_git!();
    let callers = "int top(void)\n{\n    return gone();\n}\n";
    let project = Project::repository(&[(
        "a.c",
        &format!("int gone(void)\n{{\n    return 1;\n}}\n{callers}"),
    )]);
    project.write("a.c", callers);

    let editor = fake_editor(&project, "vim");
    let mut terminal = Terminal::start(project.command(&["--changes"]).env("EDITOR", &editor));
    terminal
        .wait_for("1 left alone")
        .send(TAB)
        .wait_for("3 return gone();");
    let arguments = editor_arguments(&project, terminal.send("e"));
    assert_eq!(arguments.last().unwrap(), "ROOT/a.c");
    assert!(arguments[0].contains('3'), "{arguments:?}");
}

#[test]
fn a_commit_in_a_linked_worktree_empties_the_uncommitted_work() {
    needs_git!();
    let project = Project::house();
    project.git(&["worktree", "add", "-b", "side", "annex"]);
    project.write("annex/door.c", NEW_DOOR);

    let mut terminal = Terminal::explore(&project, &["-C", "annex", "--changes"]);
    terminal.wait_for("removed knock");
    project.git(&["-C", "annex", "commit", "-am", "Rebuild"]);
    terminal.wait_for("nothing is uncommitted");
}
