//! Layouts, sizes, the mouse, the palette, help and colours.

use crate::fixtures::shapes;
use crate::terminal::*;

#[test]
fn the_preview_is_beside_the_lists_when_wide_and_below_them_when_narrow() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:ping"]);
    let (list, preview) = (
        terminal.position(" lines in "),
        terminal.position("main.cpp › ping"),
    );
    assert!(
        list.1 == preview.1 && list.0 < preview.0,
        "{}",
        terminal.text()
    );
    terminal
        .resize(80, 24)
        .wait_for_all(&[" lines in ", "main.cpp › ping", "enter matches"], &["│"]);
    assert!(
        terminal.position(" lines in ").1 < terminal.position("main.cpp › ping").1,
        "{}",
        terminal.text()
    );
}

#[test]
fn forty_by_ten_is_usable() {
    let project = shapes();
    let mut terminal = Terminal::spawn(&project.command(&[]), 40, 10);
    terminal
        .wait_for("fresh")
        .send("sdCnt")
        .wait_for_all(&["sideCount", "shape.h"], &[]);
    terminal
        .send(ENTER)
        .send(ENTER)
        .wait_for_all(&["int sideCount;", "enter follow"], &[]);
    terminal.assert_selected("lib/shape.h:4");
}

#[test]
fn tiny_screens_do_no_harm() {
    let project = shapes();
    project.output(&["index"]);
    for (columns, rows) in [(1, 1), (2, 3), (7, 2), (3, 30), (130, 1), (130, 3), (12, 5)] {
        let mut terminal = Terminal::spawn(&project.command(&["app/main.cpp:6:10"]), columns, rows);
        terminal.wait_until("the first frame", |terminal| {
            terminal.screen().bracketed_paste()
        });
        for keys in [
            "?", "q", ":", "\x7f", "r", "F", "c", "p", "\x0f", "\x0f", "\x0f", "\x0f",
        ] {
            terminal.send(keys).read();
        }
        terminal
            .resize(100, 30)
            .wait_for_all(&["fresh", "app/main.cpp"], &[]);
    }
}

#[test]
fn zoom_gives_a_pane_the_screen() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:ping"]);
    terminal
        .send(ENTER)
        .wait_for("#define ADD")
        .send("z")
        .wait_for_all(&[" lines in "], &["#define ADD"]);
    terminal
        .send(TAB)
        .wait_for_all(&["#define ADD"], &[" lines in "]);
    terminal
        .send("z")
        .wait_for_all(&["#define ADD", " lines in "], &[]);
}

#[test]
fn the_mouse_is_off_until_asked_for() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h"]);
    let is_on = |terminal: &mut Terminal| {
        terminal.screen().mouse_protocol_mode() != vt100::MouseProtocolMode::None
    };
    assert!(!is_on(&mut terminal));
    assert!(is_on(
        terminal
            .send(":mouse")
            .send(ENTER)
            .wait_for("the mouse is on")
    ));
    assert!(!is_on(
        terminal
            .send(":mouse")
            .send(ENTER)
            .wait_for("the mouse is off")
    ));
}

#[test]
fn clicks_select_and_follow_and_the_wheel_moves() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["--mouse", "-q", "refs:ping"]);
    let row = terminal.position("return ping(3)");
    terminal.click(0, row).assert_selected("app/main.cpp:15");
    terminal.click(64, row).assert_selected("app/main.cpp:5");
    let mut terminal = Terminal::explore(&project, &["--mouse", "app/main.cpp"]);
    let name = terminal.position("sideCount");
    terminal
        .click(0, name)
        .assert_selected("app/main.cpp:13")
        .click(0, name)
        .assert_selected("lib/shape.h:4");
}

#[test]
fn the_palette_finds_and_runs_a_command() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h"]);
    terminal
        .send(":outl")
        .wait_for("▸ outline outline of the file O")
        .send(ENTER)
        .wait_for("Outline of lib/shape.h");
    terminal
        .send(":frobnicate")
        .send(ENTER)
        .wait_for("there is no command `frobnicate`");
}

#[test]
fn help_opens_on_the_keys_that_work_here_and_can_be_searched() {
    let project = shapes();
    let mut terminal = Terminal::spawn(&project.command(&[]), 80, 24);
    terminal
        .wait_for("fresh")
        .send("?")
        .wait_for_all(&["Keys in the prompt", "Queries", "kind:"], &["Reading"]);
    terminal
        .send("G")
        .wait_for("Legend")
        .send("q")
        .wait_for_all(&["Start"], &["Legend"]);

    terminal.send("lib/shape.h\r").wait_for("enter follow");
    terminal.send("?").wait_for_all(
        &["Keys in the preview", "Reading", "* next place where"],
        &["Queries"],
    );

    // What works elsewhere is found too, and says where.
    terminal.send("/folder").wait_for_all(
        &[
            "~ ^s limit the next search",
            "Sifting a list, in the lists",
            "F counts by folder",
        ],
        &["next place where"],
    );
    terminal.send("zzz").wait_for("Nothing here has folderzzz.");
    terminal
        .send(ENTER)
        .send("q")
        .wait_for_all(&["enter follow"], &["Keys in"]);
}

#[test]
fn a_paste_is_never_read_as_commands() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h"]);
    terminal
        .wait_for("enter follow")
        .paste("square\r")
        .wait_for_all(&["> square", "Symbols 1 of"], &[]);
}

#[test]
fn the_prompt_has_the_usual_editing_keys() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .send("ping junk\x17\x7f\x01refs:")
        .wait_for("refs:ping · ");
    terminal.send("\x0bpong").wait_for("refs:pong · ");
}

#[test]
fn escape_steps_back_to_the_prompt_and_never_quits() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:ping"]);
    terminal
        .wait_for("3 lines")
        .send(ENTER)
        .send(ENTER)
        .wait_for("enter follow");
    terminal
        .send(ESCAPE)
        .wait_for("enter preview")
        .send(ESCAPE)
        .wait_for("enter matches");
    terminal.send(CTRL_C).wait_for("Start");
    assert_eq!(terminal.send(CTRL_C).wait_for_exit(), 0);
}

#[test]
fn without_colour_the_selection_and_the_matches_still_show() {
    let project = shapes();
    let mut terminal = Terminal::start(project.command(&["-q", "refs:ping"]).env("NO_COLOR", "1"));
    terminal
        .send(ENTER)
        .wait_for_all(&["enter preview", "#define ADD", "main()"], &[]);
    let (selected, (column, row)) = (terminal.position("▸"), terminal.position("ping(3)"));
    let (screen, (columns, rows)) = (terminal.screen(), terminal.size());
    let style = |row, column| {
        screen
            .cell(row, column)
            .map(|cell| (cell.bold(), cell.underline(), cell.inverse()))
    };
    assert_ne!(
        style(row, column),
        style(row, column - 3),
        "a match looks like the code around it"
    );
    assert_ne!(
        style(selected.1, column - 3),
        style(row, column - 3),
        "the selection looks like any row"
    );
    let mut cells =
        (0..rows).flat_map(|row| (0..columns).filter_map(move |at| screen.cell(row, at)));
    assert!(cells.all(|cell| [cell.fgcolor(), cell.bgcolor()] == [vt100::Color::Default; 2]));
}
