//! A huge folder, a huge file and a huge line. The benchmark times them, and here they must work.

use crate::project::Project;
use crate::terminal::*;

const PAGE_DOWN: &str = "\x1b[6~";

#[test]
fn a_folder_of_fifty_thousand_files_scrolls() {
    let project = Project::new(&[("many/00000.txt", "0\n")]);
    let many = project.root().join("many");
    for number in 1..50_000 {
        std::fs::write(many.join(format!("{number:05}.txt")), "").unwrap();
    }

    let mut terminal = Terminal::explore_small(&project, &[]);
    terminal
        .wait_for("+ many/ 50,000 files")
        .send("\tjl")
        .wait_for("00001.txt");
    terminal.send(&PAGE_DOWN.repeat(20)).wait_for("▸ 00219.txt");
    terminal
        .send("G")
        .send(&"k".repeat(8))
        .assert_selected("many/49999.txt:1");
    terminal.send("hh").wait_for("▸ + many/");
}

#[test]
fn a_file_of_a_million_lines_scrolls_and_folds() {
    let body = "  ;\n".repeat(999_997);
    let project = Project::new(&[(
        "long.c",
        &format!("int n;\nvoid count(void) {{\n{body}}}\n"),
    )]);

    let mut terminal = Terminal::spawn(&project.command(&["long.c:2"]), 80, 24);
    terminal
        .wait_for("▸ 2 void")
        .send("G")
        .wait_for_all(&["▸1000000 }", "2 void count(void) {"], &[]);
    terminal.send("%").assert_selected("long.c:2");
    terminal
        .send(&CTRL_D.repeat(50))
        .wait_for("2 void count")
        .send("Z")
        .wait_for("… 999998 more");
}

#[test]
fn a_line_of_ten_megabytes_scrolls_and_wraps() {
    let items = "alpha, beta, ".repeat(800_000);
    let project = Project::new(&[("wide.txt", &format!("first {items}omega\nbelow\n"))]);

    let mut terminal = Terminal::explore_small(&project, &["wide.txt"]);
    terminal
        .wait_for("1 first alpha")
        .send(&";".repeat(100))
        .wait_for_all(&["alpha, beta"], &["first"]);
    terminal
        .send("$")
        .wait_for("beta, omega")
        .send("\\")
        .wait_for_all(&["› ", "omega"], &["first"]);
    terminal
        .send("0")
        .wait_for("1 first alpha")
        .send("j")
        .wait_for("▸2 below");
}
