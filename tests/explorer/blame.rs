//! Blame, through the `git` program.

use std::process::Command;

use crate::fixtures::script;
use crate::project::Project;
use crate::terminal::*;

fn git(project: &Project, arguments: &[&str]) {
    let author = [
        "-c",
        "user.name=Ada",
        "-c",
        "user.email=ada@example.invalid",
    ];
    let output = project
        .program("git", &author)
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn has_git() -> bool {
    Command::new("git")
        .arg("--version")
        .output()
        .inspect_err(|_| eprintln!("skipped: git is not installed"))
        .is_ok()
}

fn committed(message: &str) -> Project {
    let project = Project::new(&[
        ("a.c", "int first;\nint second;\n"),
        (".gitattributes", "*.c filter=f diff=d\n"),
    ]);
    git(&project, &["init"]);
    git(&project, &["add", "."]);
    git(
        &project,
        &["commit", "--date=2020-02-03T12:00:00Z", "-m", message],
    );
    project
}

#[test]
fn blame_shows_each_lines_commit_and_the_message_under_the_cursor() {
    if !has_git() {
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
    if has_git() {
        Terminal::explore(&project, &["a.c"])
            .send("b")
            .wait_for("not a Git checkout");
    }
}

#[test]
fn a_repositorys_settings_get_no_program_run() {
    if !has_git() {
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
        git(&project, &["config", name, program.to_str().unwrap()]);
    }
    project.write("a.c", "int first;\nint changed;\n");
    Terminal::explore(&project, &["a.c"])
        .send("b")
        .wait_for("Count things");
    assert!(!project.home().join("ran").exists());
}
