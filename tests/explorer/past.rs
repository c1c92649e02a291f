//! Other revisions, and the ways into the history from a line.

use crate::needs_git;
use crate::project::Project;
use crate::terminal::*;

/// With how the screen names the first of its two commits.
fn rebuilt() -> (Project, String) {
    let project = Project::house();
    let first = format!("at {}", &project.id("HEAD")[..10]);
    project.rebuild_house();
    project.commit("Rebuild the door\n\nNow it can ring.");
    (project, first)
}

#[test]
fn a_revision_is_searched_and_navigated_and_always_named() {
    needs_git!();
    let (project, first) = rebuilt();
    let mut terminal = Terminal::spawn(&project.command(&["--rev", "HEAD~1", "knock"]), 80, 24);
    terminal.wait_for_all(&[&first, "knock function"], &[]);
    terminal
        .send(&"x".repeat(100))
        .wait_for_all(&[&first, "xxxx"], &["fresh"]);

    let mut terminal = Terminal::explore(&project, &["door.c:10"]);
    terminal
        .wait_for("!force")
        .send("@HEAD~1\r")
        .wait_for_all(&[&first, "Ada: Begin", "int knock"], &["force"]);
    terminal
        .send("sknock\rc")
        .wait_for_all(&[&first, "Callers of knock"], &[]);
    terminal
        .send("@nowhere\r")
        .wait_for("there is no revision nowhere");
    terminal.send("@\r").wait_for_all(&["int ring"], &[&first]);
}

#[test]
fn blame_leads_to_the_commit_and_to_the_line_as_it_was_before() {
    needs_git!();
    let (project, first) = rebuilt();
    let mut terminal = Terminal::explore(&project, &["door.c:10"]);

    terminal
        .send("b")
        .wait_for("Rebuild the door")
        .send("X")
        .wait_for_all(&["Now it can ring.", "removed knock"], &[]);
    terminal
        .send(BACKSPACE)
        .wait_for("Ada 2020-02-03 10 if (is_locked(door) && !force)");
    terminal.send("<").wait_for_all(
        &[&first, "Ada 2020-02-03 10 if (is_locked(door))", "Begin"],
        &["force"],
    );
    terminal.send("<").wait_for("there is nothing before it");
}

#[test]
fn a_history_shows_each_commits_hunk_and_opens_the_commit() {
    needs_git!();
    let (project, first) = rebuilt();
    let mut terminal = Terminal::explore(&project, &["door.c:10"]);

    terminal.wait_for("!force").send("J");
    terminal.wait_for_all(
        &["History of open_door · 1 of 2", "10 - if (is_locked(door))"],
        &["partial"],
    );
    terminal.send("j").wait_for_all(
        &[&format!("{first}: door.c"), "10 + if (is_locked(door))"],
        &[],
    );
    terminal
        .send("X")
        .wait_for("added fetch")
        .send(BACKSPACE)
        .wait_for("History of open_door · 2 of 2");
}

/// A Git whose logs of a file give their first commit, and then hang.
#[test]
fn a_history_streams_in_and_can_be_stopped() {
    needs_git!();
    let (project, _) = rebuilt();
    let path = std::env::var("PATH").unwrap();
    let hang =
        r#"case "$*" in *rev-list*door.c) git "$@" | head -n 9; printf '\0'; exec sleep 60;; esac"#;
    let body = format!("PATH='{path}'\n{hang}\nexec git \"$@\"");
    let git = crate::fixtures::script(&project, "git", &body);
    let mut terminal = Terminal::start(
        project
            .command(&["door.c:10"])
            .env("PATH", git.parent().unwrap()),
    );

    terminal
        .wait_for("!force")
        .send("J")
        .wait_for_all(&["Rebuild the door", "partial"], &[]);
    terminal.send(ESCAPE).wait_for("stopped · partial");
    terminal.send("sring").wait_for("ring function");
}

#[test]
fn a_link_is_copied_with_its_warnings() {
    needs_git!();
    let (project, _) = rebuilt();
    project.git(&["remote", "add", "origin", "git@github.com:ada/house.git"]);
    let address = format!(
        "https://github.com/ada/house/blob/{}/door.c#L10",
        project.id("HEAD")
    );

    let mut terminal = Terminal::explore(&project, &["door.c:10"]);
    terminal
        .send("Y")
        .wait_for_all(&["is not pushed", &address], &[]);
    assert!(terminal.output().contains("\x1b]52;c;aHR0cHM6Ly9naXRodWIu"));
}

#[test]
fn outside_git_each_key_says_so() {
    needs_git!();
    let project = Project::new(&[("a.c", "int first;\n")]);
    for keys in ["X", "<", "J", "Y", "u", "@HEAD\r"] {
        Terminal::explore(&project, &["a.c"])
            .send(keys)
            .wait_for("Git checkout");
    }
}

#[test]
fn a_lines_commit_has_that_lines_definition_under_its_message() {
    needs_git!();
    let (project, _) = rebuilt();
    let mut terminal = Terminal::explore(&project, &["hall.c:5"]);
    terminal
        .wait_for("front, 1);")
        .send("X")
        .wait_for("6 definitions, 4 files");
    terminal.send("j").wait_for("▸ changed enter");
}
