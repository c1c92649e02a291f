//! Blame, through the `git` program.

use crate::fixtures::script;
use crate::project::{Project, is_installed};
use crate::terminal::*;

fn committed(message: &str) -> Project {
    let project = Project::new(&[
        ("a.c", "int first;\nint second;\n"),
        (".gitattributes", "*.c filter=f diff=d\n"),
    ]);
    project.git(&["init"]);
    project.git(&["add", "."]);
    project.git(&["commit", "--date=2020-02-03T12:00:00Z", "-m", message]);
    project
}

#[test]
fn blame_shows_each_lines_commit_and_the_message_under_the_cursor() {
    if !is_installed("git") {
        return;
    }
    let project = committed("Count \x1b]0;things\x07");
    project.write("a.c", "int first;\nint added;\nint second;\n");
    let mut terminal = Terminal::explore(&project, &["a.c"]);
    terminal.send("b").wait_for_all(
        &[
            "Ada 2020-02-03 1 int first;",
            "Ada 2020-02-03 3 int second;",
        ],
        &[],
    );
    terminal
        .wait_for("Count ␛]0;things␇")
        .send("j")
        .wait_for("not committed yet");
    terminal.send("b").wait_for_all(&["int first;"], &["Ada"]);
}

#[test]
fn outside_git_blame_says_why_it_is_off() {
    let project = Project::new(&[("a.c", "int first;\n")]);
    Terminal::start(project.command(&["a.c"]).env("PATH", project.home()))
        .send("b")
        .wait_for("git is not installed");
    if is_installed("git") {
        Terminal::explore(&project, &["a.c"])
            .send("b")
            .wait_for("not a Git checkout");
    }
}

#[test]
fn a_repositorys_settings_get_no_program_run() {
    if !is_installed("git") {
        return;
    }
    let project = committed("Count things");
    let program = script(&project, "program", r#": > "$HOME/ran""#);
    for name in [
        "filter.f.clean",
        "filter.f.smudge",
        "diff.d.textconv",
        "diff.external",
        "core.fsmonitor",
        "core.pager",
    ] {
        project.git(&["config", name, program.to_str().unwrap()]);
    }
    project.write("a.c", "int first;\nint changed;\n");
    Terminal::explore(&project, &["a.c"])
        .send("b")
        .wait_for("Count things");
    assert!(!project.home().join("ran").exists());
}

#[test]
fn blame_passes_over_the_commits_that_the_settings_say_to_ignore() {
    if !is_installed("git") {
        return;
    }
    let project = committed("Count things");
    project.write("a.c", "int  first;\nint  second;\n");
    project.git(&["commit", "-am", "Reformat"]);
    project.write(".ignored-commits", project.git(&["rev-parse", "HEAD"]));
    for list in ["no-such-list", ".ignored-commits"] {
        project.git(&["config", "--add", "blame.ignoreRevsFile", list]);
    }

    Terminal::explore(&project, &["a.c"])
        .send("b")
        .wait_for("Count things");
}

#[test]
fn blame_follows_a_staged_rename_and_runs_no_filter_for_it() {
    if !is_installed("git") {
        return;
    }
    let project = committed("Count things");
    project.write("lib/other.c", "");
    project.git(&["mv", "a.c", "lib/b.c"]);
    let program = script(&project, "program", r#": > "$HOME/ran""#);
    project.git(&["config", "filter.f.clean", program.to_str().unwrap()]);

    Terminal::explore(&project, &["lib/b.c"])
        .send("b")
        .wait_for("Count things");
    Terminal::explore(&project, &["lib/other.c"])
        .send("b")
        .wait_for("not committed");
    assert!(!project.home().join("ran").exists());
}

#[test]
fn blame_is_utf8_whatever_the_log_is_printed_in() {
    if !is_installed("git") {
        return;
    }
    let project = committed("Zählen");
    project.git(&["config", "i18n.logOutputEncoding", "ISO-8859-1"]);
    Terminal::explore(&project, &["a.c"])
        .send("b")
        .wait_for("Zählen");
}

#[test]
fn in_a_partial_clone_blame_says_what_is_missing() {
    if !is_installed("git") {
        return;
    }
    let project = committed("Count things");
    project.write("a.c", "int first;\nint third;\n");
    project.git(&["commit", "-am", "Change one"]);
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let origin = format!("file://{}", project.root().display());
    project.git(&["clone", "--filter=blob:none", &origin, "clone"]);

    Terminal::explore(&project, &["-C", "clone", "a.c"])
        .send("b")
        .wait_for("partial clone");
}
