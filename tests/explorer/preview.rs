//! Finding a file, and reading it.

use crate::fixtures::shapes;
use crate::project::Project;
use crate::terminal::*;

fn long_function() -> Project {
    let steps: String = (2..=200)
        .map(|line| format!("  step_{line}();\n"))
        .collect();
    Project::new(&[(
        "long.c",
        &format!("void very_long(int depth) {{\n{steps}}}\n"),
    )])
}

#[test]
fn the_file_finder_is_fuzzy() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .send(TAB)
        .send("p")
        .wait_for_all(&["file>", "Files 1 of 3"], &[]);
    terminal
        .send("lshcpp")
        .wait_for("Files 1 of 1")
        .send(ENTER)
        .assert_selected("lib/shape.cpp:1");
}

#[test]
fn the_outline_starts_at_the_enclosing_function() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:9"]);
    terminal.send("O").wait_for_all(
        &["Outline of app/main.cpp", "macro", "function"],
        &["partial"],
    );
    terminal
        .assert_selected("app/main.cpp:8")
        .send("j")
        .assert_selected("app/main.cpp:11");
}

#[test]
fn a_number_in_the_palette_goes_to_that_line() {
    let project = long_function();
    let mut terminal = Terminal::explore(&project, &["long.c"]);
    terminal
        .wait_for("step_2()")
        .send(":150")
        .send(ENTER)
        .wait_for("▸150 step_150();");
    terminal
        .send(":9999")
        .send(ENTER)
        .assert_selected("long.c:201");
    terminal
        .send("g")
        .assert_selected("long.c:1")
        .send("G")
        .assert_selected("long.c:201");
}

#[test]
fn find_moves_between_the_lines_with_some_text() {
    let project = long_function();
    let mut terminal = Terminal::explore(&project, &["long.c"]);
    terminal
        .send("/step_17")
        .send(ENTER)
        .assert_selected("long.c:17");
    terminal
        .send("n")
        .assert_selected("long.c:170")
        .send("N")
        .assert_selected("long.c:17");
    terminal
        .send("/absent")
        .send(ENTER)
        .wait_for("absent is not in this file");
}

#[test]
fn the_enclosing_function_stays_pinned() {
    let project = long_function();
    let mut terminal = Terminal::explore(&project, &["long.c:150"]);
    terminal.wait_for_all(
        &[
            "long.c › very_long",
            "1 void very_long(int depth) {",
            "step_150()",
        ],
        &["step_2()"],
    );
}

#[test]
fn the_name_under_the_cursor_shows_its_signature_and_comment() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["app/main.cpp:6:10"]);
    terminal.wait_for("─ int pong(int n)");
    terminal.send("ll").wait_for_all(
        &["─ int scaleLength(int length)", "Doubles a length exactly."],
        &[],
    );
}

#[test]
fn a_header_leads_to_its_source_and_back() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h"]);
    terminal.send("A").wait_for("return length * 2;");
    terminal
        .send("A")
        .wait_for_all(&["struct Tile"], &["return length * 2;"]);
}

#[test]
fn the_lists_hits_can_be_walked_from_the_preview() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:ping"]);
    terminal
        .send(ENTER)
        .send(ENTER)
        .wait_for("enter follow")
        .assert_selected("app/main.cpp:5");
    terminal
        .send("n")
        .assert_selected("app/main.cpp:9")
        .send("N")
        .assert_selected("app/main.cpp:5");
}

#[test]
fn wide_characters_and_tabs_line_up() {
    let project = Project::new(&[(
        "a.txt",
        "abcd\tfirst\n日本\tsecond\ne\u{301}\tthird\n12345678fourth\n",
    )]);
    let mut terminal = Terminal::explore(&project, &["a.txt"]);
    let columns = ["first", "second", "third", "fourth"].map(|word| terminal.position(word).0);
    assert_eq!(columns, [columns[3]; 4]);
    let last = terminal.size().0 - 1;
    assert!(
        (2..6).all(|row| terminal.screen().cell(row, last).unwrap().contents() == "│"),
        "{}",
        terminal.text()
    );
}

#[test]
fn escape_sequences_in_contents_and_names_show_as_marks() {
    let project = Project::new(&[(
        "a\x1b]0;name\x07.c",
        "int needle; // \x1b]0;text\x07 \u{202e} \u{9b}31m\n",
    )]);
    let mut terminal = Terminal::explore(&project, &["-q", "refs:needle"]);
    terminal.wait_for_all(&["a␛]0;name␇.c", "␛]0;text␇ <U+202E> <U+009B>31m"], &[]);
    terminal
        .send(ENTER)
        .assert_selected("a␛]0;name␇.c:1")
        .send("B")
        .wait_for("bookmarked a␛]0;name␇.c:1");
    terminal
        .send("O")
        .wait_for("Outline of a␛")
        .send("i")
        .wait_for("Includers of a␛")
        .send("p")
        .wait_for("Files 1 of 1");
    let mut printed = Terminal::spawn(&project.command(&["search", "needle"]), 100, 20);
    assert_eq!(printed.wait_for("␛]0;text␇").wait_for_exit(), 0);
    for output in [terminal.output(), printed.output()] {
        assert!(
            !["\x1b]0;", "\u{202e}", "\u{9b}"]
                .iter()
                .any(|raw| output.contains(raw)),
            "{output:?}"
        );
    }
}
