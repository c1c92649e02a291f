//! What is remembered from one run to the next.

use std::fs;

use crate::fixtures::shapes;
use crate::project::Project;
use crate::terminal::*;

#[test]
fn earlier_queries_come_back_in_the_same_checkout_only() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &[]);
    assert_eq!(
        terminal
            .send("refs:pong\r")
            .wait_for("enter preview")
            .send("q")
            .wait_for_exit(),
        0
    );
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .send(CTRL_R)
        .send("pon")
        .wait_for("history: pon")
        .send(ENTER)
        .wait_for("refs:pong · ");
    Terminal::explore(&project, &["-C", "lib"])
        .send(CTRL_R)
        .wait_for_all(&["history:"], &["refs:pong"]);
}

#[test]
fn a_bookmark_lasts_and_follows_its_line() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h:9"]);
    assert_eq!(
        terminal
            .send("B")
            .wait_for("bookmarked lib/shape.h:9")
            .send("q")
            .wait_for_exit(),
        0
    );
    project.write(
        "lib/shape.h",
        format!(
            "\n\n{}",
            fs::read_to_string(project.root().join("lib/shape.h")).unwrap()
        ),
    );
    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for("struct Tile : Square {}; bookmark")
        .send(ENTER)
        .assert_selected("lib/shape.h:11");
    terminal
        .send("B")
        .wait_for("removed the bookmark")
        .send("'")
        .wait_for_all(&["Start"], &["{}; bookmark"]);
}

#[test]
fn resume_returns_to_the_query_and_the_place() {
    let project = shapes();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:ping"]);
    assert_eq!(
        terminal
            .send("\rj\rj")
            .assert_selected("app/main.cpp:10")
            .send("q")
            .wait_for_exit(),
        0
    );
    Terminal::explore(&project, &["--resume"])
        .wait_for("refs:ping · ")
        .assert_selected("app/main.cpp:10");
}

#[test]
fn explorers_that_close_together_lose_nothing() {
    let project = shapes();
    let places = ["lib/shape.h:2", "lib/shape.cpp:3", "app/main.cpp:5"];
    let mut terminals = places.map(|place| Terminal::explore(&project, &[place]));
    terminals
        .iter_mut()
        .for_each(|terminal| _ = terminal.wait_for("▸"));
    terminals
        .iter_mut()
        .for_each(|terminal| _ = terminal.send("Bq"));
    assert_eq!(
        terminals.map(|mut terminal| terminal.wait_for_exit()),
        [0; 3]
    );
    Terminal::explore(&project, &[]).wait_for_all(&places, &[]);
}

#[test]
fn history_that_a_newer_version_wrote_is_left_alone() {
    let project = shapes();
    assert_eq!(
        Terminal::explore(&project, &["lib/shape.h"])
            .send("q")
            .wait_for_exit(),
        0
    );
    let mut files = fs::read_dir(project.home().join(".local/state/xrtui"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let file = files
        .find(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .unwrap();
    fs::write(&file, r#"{"version": 99}"#).unwrap();
    let mut terminal = Terminal::explore(&project, &["lib/shape.h"]);
    assert_eq!(
        terminal
            .wait_for("history is off")
            .send("Bq")
            .wait_for_exit(),
        0
    );
    assert_eq!(fs::read_to_string(file).unwrap(), r#"{"version": 99}"#);
}

#[test]
fn a_new_bookmark_spares_another_that_once_had_its_number() {
    let project = Project::new(&[("a.c", "int alpha;\nint beta;\n")]);
    let mut terminal = Terminal::explore(&project, &["a.c:2"]);
    terminal.send("B").wait_for("bookmarked a.c:2");

    project.write("a.c", "int added;\nint alpha;\nint beta;\n");
    terminal
        .wait_for("▸3 int beta;")
        .send("kB")
        .wait_for_all(&["▸2 int alpha;", "bookmarked a.c:2"], &[]);
    assert_eq!(terminal.send("q").wait_for_exit(), 0);

    let both = ["int alpha; bookmark", "int beta; bookmark"];
    Terminal::explore(&project, &[]).wait_for_all(&both, &[]);

    // To take one away spares the other too.
    let mut terminal = Terminal::explore(&project, &["a.c:3"]);
    terminal
        .send("B")
        .wait_for("removed the bookmark")
        .send("'")
        .wait_for_all(&both[..1], &both[1..]);
}

#[test]
fn a_bookmark_whose_line_is_gone_can_be_removed_from_the_list() {
    let project = Project::new(&[("a.c", "int alpha;\n")]);
    let mut terminal = Terminal::explore(&project, &["a.c:1"]);
    terminal.send("B").wait_for("bookmarked");

    project.write("a.c", "int other;\n");
    terminal
        .wait_for("int other;")
        .send("'")
        .wait_for("int alpha; line changed");
    terminal
        .send("B")
        .wait_for_all(&["removed the bookmark", "int alpha; removed"], &[]);
}

#[test]
fn a_bookmark_on_a_line_that_repeats_stays_with_its_function() {
    let functions = |names: &str| -> String {
        names
            .chars()
            .map(|name| format!("int {name}(void)\n{{\n  return 0;\n}}\n"))
            .collect()
    };
    let project = Project::new(&[("a.c", &functions("ab"))]);
    let mut terminal = Terminal::explore(&project, &["a.c:7"]);
    assert_eq!(
        terminal
            .send("B")
            .wait_for("bookmarked")
            .send("q")
            .wait_for_exit(),
        0
    );

    project.write("a.c", functions("nab"));
    Terminal::explore(&project, &[])
        .send(ENTER)
        .assert_selected("a.c:11");
    let mut terminal = Terminal::explore(&project, &["a.c:7"]);
    terminal.send("B").wait_for("bookmarked a.c:7");
    terminal
        .send("jjjjB")
        .wait_for("removed the bookmark at a.c:11");
}
