//! Backtraces, pasted or named.

use crate::project::Project;
use crate::terminal::*;

const TRACE: &str = include_str!("../fixtures/traces/printed/asan-gcc.txt");

fn project() -> Project {
    Project::new(&[
        (
            "native/ledger.h",
            include_str!("../fixtures/traces/project/native/ledger.h"),
        ),
        (
            "native/ledger.cpp",
            include_str!("../fixtures/traces/project/native/ledger.cpp"),
        ),
        (
            "native/main.cpp",
            include_str!("../fixtures/traces/project/native/main.cpp"),
        ),
    ])
}

#[test]
fn a_pasted_trace_has_a_row_for_each_frame_and_the_preview_follows() {
    let project = project();
    for (columns, rows) in [(80, 24), (160, 48)] {
        let mut terminal = Terminal::spawn(&project.command(&[]), columns, rows);
        terminal.wait_for("fresh").paste(&TRACE.replace('\n', "\r"));
        terminal.wait_for_all(
            &["Frame 1 of 14", "7 outside", "8 return entry->amount * 2;"],
            &[],
        );
        terminal
            .send("jj")
            .wait_for("24 total += consult(auditor, entry);")
            .assert_selected("native/ledger.cpp:24");

        let (column, row) = terminal.position("__libc_start_call_main");
        assert!(terminal.screen().cell(row, column).unwrap().dim());
        terminal
            .send("jjj")
            .wait_for_all(&["This frame is not in the checkout."], &["total +="]);

        // Typing leaves it for another view, and does not lose it.
        terminal
            .send(ESCAPE)
            .wait_for("^r history")
            .send("Entry")
            .wait_for("Entry struct");
        terminal.send(CTRL_O).wait_for("Frame 6 of 14");
    }
}

#[test]
fn a_trace_can_come_from_a_pipe() {
    let project = project();
    project.write("crash.log", TRACE);
    let line = format!("cat crash.log | {} --trace -", crate::project::BINARY);
    let mut terminal = Terminal::start(&project.program("sh", &["-c", &line]));
    terminal
        .wait_for("Frame 1 of 14")
        .send("j")
        .send(ENTER)
        .send("n")
        .assert_selected("native/ledger.cpp:24");
}

#[test]
fn several_lines_with_no_frame_say_so_and_a_mangled_name_finds_its_overload() {
    let project = project();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal.paste("closing\rtime").wait_for("found no frame");
    terminal
        .send(CTRL_U)
        .paste("_ZN5books6Ledger4postEl")
        .wait_for("Symbols 1 of");
    terminal.send(TAB).assert_selected("native/ledger.cpp:20");
}
