//! The screen follows the files.

use std::fs;
use std::os::unix::fs::symlink;

use crate::project::{BINARY, Project, is_installed};
use crate::terminal::*;

fn watching() -> (Project, Terminal) {
    let project = Project::new(&[
        ("a.c", "int needle;\n"),
        ("m.c", "int *one = &needle;\nint *two = &needle;\n"),
    ]);
    let mut terminal = Terminal::explore(&project, &["-q", "refs:needle"]);
    terminal
        .wait_for("3 lines")
        .send(ENTER)
        .send("jj")
        .assert_selected("m.c:2");
    (project, terminal)
}

#[test]
fn the_selection_stays_on_its_line_through_an_edit() {
    let (project, mut terminal) = watching();
    project.write(
        "m.c",
        "int *zero = &needle;\n\nint *one = &needle;\nint *two = &needle;\n",
    );
    terminal
        .wait_for("4 lines")
        .wait_until("the list and the preview to agree", |terminal| {
            terminal
                .text()
                .replace("▸ ", "▸")
                .matches("▸4 int *two")
                .count()
                == 2
        });
    terminal.assert_selected("m.c:4");
}

#[test]
fn a_new_folder_is_found_and_watched() {
    let (project, mut terminal) = watching();
    project.write("b/deep/new.c", "int *three = &needle;\n");
    terminal
        .wait_for_all(&["b/deep/new.c", "3 files"], &[])
        .assert_selected("m.c:2");
    project.write("b/deep/new.c", "int *four = &needle;\n");
    terminal
        .wait_for_all(&["*four"], &["*three"])
        .assert_selected("m.c:2");
}

#[test]
fn renames_and_deletions_show() {
    let (project, mut terminal) = watching();
    fs::rename(project.root().join("a.c"), project.root().join("z.c")).unwrap();
    terminal
        .wait_for_all(&["z.c", " in 2 file"], &["a.c"])
        .assert_selected("m.c:2");
    fs::remove_file(project.root().join("z.c")).unwrap();
    terminal
        .wait_for_all(&[" in 1 file"], &["z.c"])
        .assert_selected("m.c:2");
}

#[test]
fn a_change_to_an_ignore_file_shows() {
    let (project, mut terminal) = watching();
    project.write(".ignore", "a.c\n");
    terminal
        .wait_for_all(&[" in 1 file"], &["a.c"])
        .assert_selected("m.c:2");
    project.write(".ignore", "");
    terminal
        .wait_for_all(&[" in 2 file", "a.c"], &[])
        .assert_selected("m.c:2");
}

#[test]
fn the_excludes_of_every_repository_are_followed() {
    let (project, mut terminal) = watching();
    project.write("inner/.git/HEAD", "");
    project.write("inner/n.c", "int *three = &needle;\n");
    terminal.wait_for("inner/n.c");
    for _ in 0..2 {
        project.write("inner/.git/info/exclude", "n.c\n");
        terminal.wait_for_all(&[], &["inner/n.c"]);
        project.write("inner/.git/info/exclude", "");
        terminal.wait_for("inner/n.c");
        fs::remove_dir_all(project.root().join("inner/.git/info")).unwrap();
    }
}

#[test]
fn a_folder_named_like_an_ignore_file_is_watched_again_when_it_comes_back() {
    let (project, mut terminal) = watching();
    for name in ["three", "four"] {
        project.write(".ignore/n.c", "int *first = &needle;\n");
        terminal.wait_for("*first");
        project.write(".ignore/n.c", format!("int *{name} = &needle;\n"));
        terminal.wait_for(name);
        fs::remove_dir_all(project.root().join(".ignore")).unwrap();
        terminal.wait_for_all(&[], &[name]);
    }
}

#[test]
fn it_says_when_the_ignore_rules_leave_nothing() {
    let project = Project::new(&[("a.c", "int needle;\n"), (".ignore", "*.c\n")]);
    let mut terminal = Terminal::spawn(&project.command(&[]), 120, 30);
    terminal.wait_for("--no-ignore");
    project.write(".ignore", "");
    terminal.wait_for_all(&["fresh"], &["--no-ignore"]);
}

#[test]
fn a_new_symbol_joins_the_list() {
    let project = Project::new(&[("a.c", "int widget_old;\n")]);
    let mut terminal = Terminal::explore(&project, &["-q", "widget"]);
    terminal.wait_for("Symbols 1 of 1");
    project.write("b.c", "int widget_new;\n");
    terminal.wait_for_all(&["of 2", "widget_new"], &[]);
}

#[test]
fn the_root_can_be_deleted() {
    let (project, mut terminal) = watching();
    fs::remove_dir_all(project.root()).unwrap();
    terminal.wait_for_all(&["Nothing found"], &["*two"]);
    assert_eq!(terminal.send("q").wait_for_exit(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_that_the_watcher_lost_is_found_by_a_sweep() {
    let (project, mut terminal) = watching();
    let room: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    terminal.signal(libc::SIGSTOP).wait_for_stop();
    // The kernel merges like events that follow each other, so two files take turns.
    (0..=room).for_each(|number| project.write(format!("noise{}.txt", number % 2), "noise"));
    project.write("late.c", "int *three = &needle;\n");
    terminal
        .signal(libc::SIGCONT)
        .wait_for_all(&["late.c", "swept it all"], &[])
        .assert_selected("m.c:2");
}

#[test]
#[cfg(target_os = "linux")]
fn past_the_limit_on_watches_it_says_so_and_sweeps() {
    let project = Project::new(&[("a/a.c", "int needle;\n"), ("b/b.c", ""), ("c/c.c", "")]);
    // The limit is that of a user namespace made for this one process.
    let limited = |program: &[&str]| {
        let line = r#"echo 2 >/proc/sys/user/max_inotify_watches && exec "$@""#;
        project.program(
            "unshare",
            &[&["-Ur", "sh", "-c", line, "sh"], program].concat(),
        )
    };
    if !limited(&["true"])
        .status()
        .is_ok_and(|status| status.success())
    {
        return eprintln!("skipped: this system allows no user namespace with limits of its own");
    }
    let mut terminal = Terminal::spawn(&limited(&[BINARY, "-q", "refs:needle"]), 180, 40);
    terminal.wait_for_all(&["a/a.c", "checking for changes by sweeps"], &[]);
    project.write("c/c.c", "int *one = &needle;\n");
    terminal.wait_for("c/c.c");
}

#[test]
fn an_ignored_file_shows_for_as_long_as_git_tracks_it() {
    if !is_installed("git") {
        return;
    }
    let project = Project::new(&[
        (".gitignore", "out/\n"),
        ("out/a.c", "int needle = 1;\n"),
        ("b.c", ""),
    ]);
    project.git(&["init"]);
    let mut terminal = Terminal::explore(&project, &["-q", "refs:needle"]);
    terminal.wait_for("Nothing found");

    project.git(&["add", "--force", "out/a.c"]);
    terminal.wait_for("needle = 1");
    project.write("out/a.c", "int needle = 2;\n");
    terminal.wait_for("needle = 2");
    project.git(&["rm", "--cached", "--force", "out/a.c"]);
    terminal.wait_for("Nothing found");
}

#[test]
fn what_a_followed_link_leads_to_is_watched() {
    let project = Project::new(&[
        ("../sdk/a.c", "int needle = 1;\n"),
        ("../b.c", "int needle = 2;\n"),
    ]);
    symlink("../sdk", project.root().join("sdk")).unwrap();
    symlink("../b.c", project.root().join("b.c")).unwrap();
    let mut terminal = Terminal::explore(&project, &["--follow", "-q", "refs:needle"]);
    terminal.wait_for_all(&["needle = 1", "needle = 2"], &[]);

    project.write("../sdk/new.c", "int needle = 3;\n");
    terminal.wait_for("needle = 3");
    project.write("../b.c", "int needle = 4;\n");
    terminal.wait_for("needle = 4");
}

/// So much Python is indexed twice: first for its words, and then with its outlines.
#[test]
fn files_that_are_slow_to_outline_end_up_in_the_index_once_and_whole() {
    let project = Project::new(&[]);
    let padding = format!("# {}\n", "padding ".repeat(12)).repeat(11_000);
    for number in 0..9 {
        project.write(
            format!("part{number}.py"),
            format!("def needle(): pass\n{padding}"),
        );
    }

    let mut terminal = Terminal::explore(&project, &["-q", "defs:needle"]);
    terminal.wait_for_all(&["9 lines", "9 files", "fresh"], &[]);

    assert_eq!(
        project.places(&["--no-refresh", "symbols", "needle"]).len(),
        9
    );
    assert_eq!(project.json(&["--no-refresh", "status"])[0]["files"], 9);
}
