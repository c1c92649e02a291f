//! Notes on bookmarks, and lists as Markdown.

use std::fs;

use crate::harbour::{HARBOUR, harbour};
use crate::project::Project;
use crate::terminal::*;

#[test]
fn a_bookmark_takes_a_note_that_lasts() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &["lock/gate.c:3"]);
    terminal
        .send("\"weighs twice\r")
        .wait_for("bookmarked lock/gate.c:3")
        .send("q")
        .wait_for_exit();

    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for("lock/gate.c:3 weighs twice bookmark")
        .send(TAB);
    terminal
        .send("\"")
        .wait_for("note: weighs twice")
        .send(", why?\r")
        .wait_for("weighs twice, why? bookmark");

    // A bookmark that is removed by mistake comes back with its note.
    terminal
        .send("B")
        .wait_for("and its note: weighs twice, why?");
    assert!(terminal.copied_by("BQ").contains("weighs twice, why?"));
}

#[test]
fn bookmarks_are_copied_with_links_and_stay_text() {
    let project = Project::repository(HARBOUR);
    project.write("odd/[a](b)`.c", "int tick = '`'; // <b>\n");
    let commit = project.commit("Add an odd name");
    project.git(&["remote", "add", "origin", "git@github.com:port/harbour.git"]);

    let mut terminal = Terminal::explore(&project, &["odd/[a](b)`.c"]);
    terminal
        .send("\"[x](y) <img> *all* @you\r")
        .wait_for("bookmarked");
    assert_eq!(
        terminal.copied_by("'Q"),
        format!(
            "## Bookmarks in project\n\n\
             - [`` odd/[a](b)`.c:1 ``](https://github.com/port/harbour/blob/{commit}/odd/%5Ba%5D%28b%29%60.c#L1): \
             `` int tick = '`'; // <b> `` - \\[x\\](y) \\<img\\> \\*all\\* \\@you\n"
        )
    );
    terminal.wait_for("is not pushed");
}

#[test]
fn marked_hits_and_a_tree_are_copied() {
    let project = harbour();
    let mut terminal = Terminal::explore(&project, &["-q", "refs:weigh path:.c"]);
    terminal.wait_for("3 lines in 3 files").send(ENTER);
    assert_eq!(
        terminal.copied_by("jjvQ"),
        "## refs:weigh path:.c\n\n- `open_gate()` `lock/gate.c:3`: `return moor(ship) + weigh(ship);`\n"
    );

    terminal
        .send("gc")
        .wait_for("2 rows")
        .send("jl")
        .wait_for("3 rows");
    assert_eq!(
        terminal.copied_by("Q"),
        "\
## Callers of weigh

- `weigh` `quay/crane/lift.c:2`: `int weigh(struct Ship *ship) {`
  - `moor` `quay/moor.c:4`: `return weigh(ship);`
    - `open_gate` `lock/gate.c:3`: `return moor(ship) + weigh(ship);` - not opened
  - `open_gate` `lock/gate.c:3`: `return moor(ship) + weigh(ship);` - not opened
"
    );
}

#[test]
fn saving_adds_to_a_file_and_never_writes_into_the_checkout() {
    let project = harbour();
    let notes = project.home().join("project-notes.md");
    fs::write(&notes, "# Mine\n").unwrap();
    std::os::unix::fs::symlink(project.root(), project.home().join("link")).unwrap();

    let mut terminal = Terminal::explore(&project, &["-q", "defs:moor"]);
    terminal
        .wait_for("2 lines in 2 files")
        .send(ENTER)
        .send("&\r")
        .wait_for("added 2 rows to ~/project-notes.md");
    assert!(
        fs::read_to_string(&notes)
            .unwrap()
            .starts_with("# Mine\n\n## defs:moor\n\n- `quay/moor.c:3`")
    );

    terminal
        .send("&")
        .send(CTRL_U)
        .send("link/notes.md\r")
        .wait_for("xrtui writes nothing into the checkout");
    assert!(!project.root().join("notes.md").exists());
}

#[test]
fn bookmarks_follow_their_lines_and_say_when_those_are_gone() {
    let project = harbour();
    for place in ["lock/gate.c:3", "quay/moor.c:4", "build.py:2"] {
        Terminal::explore(&project, &[place])
            .send("Bq")
            .wait_for_exit();
    }
    project.write(
        "lock/gate.c",
        format!(
            "\n\n{}",
            fs::read_to_string(project.root().join("lock/gate.c")).unwrap()
        ),
    );
    project.write("quay/moor.c", "int moor;\n");
    fs::remove_file(project.root().join("build.py")).unwrap();

    let mut terminal = Terminal::explore(&project, &[]);
    terminal
        .wait_for_all(&["lock/gate.c:5", "line changed", "pass file gone"], &[])
        .send(TAB);
    let markdown = terminal.copied_by("Q");
    assert!(
        markdown.contains("`lock/gate.c:5`: `return moor(ship) + weigh(ship);`\n"),
        "{markdown}"
    );
    assert_eq!(
        markdown.matches("(no longer there)").count(),
        2,
        "{markdown}"
    );
}
