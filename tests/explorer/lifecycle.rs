//! How the explorer starts and ends, and the state in which it leaves the terminal.

use crate::fixtures::{script, shapes, shell};
use crate::project::Project;
use crate::terminal::*;

fn running(project: &Project) -> Terminal {
    let terminal = Terminal::explore(project, &["--mouse", "lib/shape.h:4"]);
    assert!(!terminal.is_restored());
    terminal
}

#[test]
fn quitting_restores_the_terminal() {
    let project = shapes();
    let mut terminal = running(&project);
    assert_eq!(terminal.send("q").wait_for_exit(), 0);
    assert!(terminal.is_restored());
    assert_eq!(terminal.text().trim(), "");
}

#[test]
fn a_signal_to_end_restores_the_terminal() {
    let project = shapes();
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let mut terminal = running(&project);
        assert_eq!(terminal.signal(signal).wait_for_exit(), 128 + signal as u32);
        assert!(terminal.is_restored());
    }
}

#[test]
fn suspending_gives_the_terminal_back_until_the_explorer_continues() {
    let project = shapes();
    let mut terminal = running(&project);
    terminal
        .send(CTRL_Z)
        .wait_for_stop()
        .wait_until("the shell's modes", |terminal| terminal.is_restored());
    terminal
        .signal(libc::SIGCONT)
        .wait_for("int sideCount;")
        .assert_selected("lib/shape.h:4");
    assert_eq!(terminal.send("q").wait_for_exit(), 0);
    assert!(terminal.is_restored());
}

#[test]
fn half_an_escape_sequence_blocks_nothing() {
    let project = shapes();
    let mut terminal = running(&project);
    terminal.send("j\x1b[").wait_for("▸ 5 };").resize(100, 20);
    terminal.wait_until("a frame of the new size", |terminal| {
        terminal.rows()[19].contains("keys")
    });
    terminal
        .signal(libc::SIGTSTP)
        .wait_for_stop()
        .signal(libc::SIGCONT)
        .wait_for("int sideCount;");
    assert_eq!(
        terminal.signal(libc::SIGTERM).wait_for_exit(),
        128 + libc::SIGTERM as u32
    );
}

#[test]
fn an_editor_that_fails_is_reported_and_leaves_no_trace() {
    let project = shapes();
    for body in ["exit 3", "stty raw -echo; kill -9 $$"] {
        let mut terminal = Terminal::start(
            project
                .command(&["lib/shape.h:4"])
                .env("EDITOR", script(&project, "ed", body)),
        );
        terminal
            .send("e")
            .wait_for_all(&["failed", "int sideCount;"], &[])
            .assert_selected("lib/shape.h:4");
        assert_eq!(terminal.send("q").wait_for_exit(), 0);
        assert!(terminal.is_restored(), "after an editor that does `{body}`");
    }
}

#[test]
fn an_interrupt_in_the_editor_is_not_for_the_explorer() {
    let project = shapes();
    let editor = script(&project, "ed", "echo the editor waits; read -r line");
    let mut terminal = Terminal::start(project.command(&["lib/shape.h:4"]).env("EDITOR", editor));
    terminal
        .send("e")
        .wait_for("the editor waits")
        .send(CTRL_C)
        .wait_for("failed")
        .assert_selected("lib/shape.h:4");
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_a_background_thread_restores_the_terminal() {
    let project = shapes();
    let mut terminal = Terminal::spawn(
        project.command(&["--mouse"]).env("XRTUI_PANIC", "1"),
        120,
        30,
    );
    assert_eq!(terminal.wait_for_exit(), 2);
    assert!(
        terminal.is_restored() && terminal.shows("panicked"),
        "{}",
        terminal.text()
    );
}

#[test]
fn a_hang_up_ends_the_explorer() {
    let project = shapes();
    assert_ne!(running(&project).hang_up().wait_for_exit(), 0);
    // Here the shell leads the session and ignores the signal, so the explorer has only the dead
    // line to go by.
    assert_ne!(
        Terminal::start(&shell(&project, "trap '' HUP; \"$0\"; exit $?"))
            .hang_up()
            .wait_for_exit(),
        0
    );
}

#[test]
fn without_a_terminal_the_explorer_points_to_the_commands() {
    let output = shapes().run(&[]);
    assert_eq!(output.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("needs a terminal"),
        "{output:?}"
    );
}

#[test]
fn a_home_folder_is_indexed_only_with_consent() {
    let project = Project::new(&[]);
    let ask = || {
        let mut terminal =
            Terminal::spawn(project.command(&[]).current_dir(project.home()), 200, 30);
        terminal.wait_for("Index all of it? [y/N]");
        terminal
    };
    assert_eq!(
        ask().send(ENTER).wait_for("not indexing").wait_for_exit(),
        2
    );
    assert!(!project.home().join(".cache").exists());
    ask().send("y\r").wait_for("· fresh");
}

#[test]
fn keys_typed_before_the_first_frame_are_kept() {
    let project = Project::new(&[("a.c", "int needle;\n")]);
    for _ in 0..10 {
        Terminal::spawn(&project.command(&[]), 120, 30)
            .send("needle")
            .wait_for_all(&["> needle", "Symbols 1 of 1"], &[]);
    }
}

#[test]
fn thousands_of_keys_hold_up_neither_ctrl_c_nor_a_signal() {
    let project = shapes();
    let flood = |terminal: &mut Terminal| {
        for _ in 0..20 {
            terminal.send(&"abcdefghi ".repeat(100)).read();
        }
    };

    let mut terminal = Terminal::explore(&project, &[]);
    flood(&mut terminal);
    terminal
        .wait_for("too long")
        .send(CTRL_C)
        .send("sdCnt")
        .wait_for("Symbols 1 of 1");

    flood(terminal.send(ENTER).send("/"));
    assert_eq!(
        terminal.signal(libc::SIGTERM).wait_for_exit(),
        128 + libc::SIGTERM as u32
    );
}

#[test]
fn an_index_that_is_truncated_meanwhile_is_built_again() {
    let project = shapes();
    project.output(&["index"]);
    let cache = project.json(&["status"])[0]["cache"]
        .as_str()
        .unwrap()
        .to_owned();
    let mut terminal = Terminal::explore(&project, &["sdCnt"]);
    terminal.wait_for("area()");

    for file in std::fs::read_dir(cache).unwrap() {
        std::fs::write(file.unwrap().path(), "").unwrap();
    }
    terminal.send(CTRL_U).send("Tile").wait_for("Tile struct");
}

#[test]
fn past_a_limit_on_file_size_it_works_from_memory() {
    let project = shapes();
    let mut terminal = Terminal::spawn(&shell(&project, "ulimit -f 0; exec \"$0\" sdCnt"), 180, 40);
    terminal.wait_for_all(&["working from memory", "area()"], &[]);
    assert_eq!(terminal.send(CTRL_C).send(CTRL_C).wait_for_exit(), 0);
    assert!(terminal.is_restored());
}

#[test]
fn a_crash_restores_the_terminal_and_says_so() {
    let project = shapes();
    for signal in [libc::SIGABRT, libc::SIGBUS, libc::SIGSEGV] {
        let mut terminal = Terminal::start(&shell(&project, "ulimit -c 0; exec \"$0\" --mouse"));
        assert!(terminal.signal(signal).wait_for("xrtui: ").is_restored());
    }
}

#[test]
fn a_dumb_terminal_is_refused() {
    let project = shapes();
    let mut terminal = Terminal::spawn(project.command(&[]).env("TERM", "dumb"), 120, 30);
    assert_eq!(terminal.wait_for("TERM=dumb").wait_for_exit(), 2);
    assert!(!terminal.output().contains('\x1b'));
}

#[test]
fn a_locale_that_is_not_utf8_gets_ascii() {
    let project = Project::new(&[("a.c", "int needle; // größe 日本\n")]);
    for arguments in [
        &["needle"][..],
        &["search", "needle"],
        &["search", "needle", "--format", "json"],
    ] {
        let mut terminal = Terminal::spawn(project.command(arguments).env("LC_ALL", "C"), 180, 30);
        terminal.wait_for("int needle; // gr");
        assert!(terminal.output().is_ascii(), "{}", terminal.text());
    }

    let piped = project
        .command(&["search", "needle"])
        .env("LC_ALL", "C")
        .output();
    assert!(piped.unwrap().stdout.ends_with("größe 日本\n".as_bytes()));
}
