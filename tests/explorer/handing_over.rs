//! The editor, the quickfix list and `--print`.

use std::fs;

use crate::fixtures::*;
use crate::project::Project;
use crate::terminal::*;

#[test]
fn a_few_letters_lead_to_a_reference_in_the_editor_and_back() {
    let project = shapes();
    let mut terminal = explore_with_editor(&project, "vim", &[]);
    terminal.send("sdCnt").wait_for_all(
        &[
            "Symbols 1 of 1",
            "sideCount member Shape",
            "main()",
            "area()",
        ],
        &[],
    );
    terminal.send(CTRL_X);
    assert_eq!(
        editor_arguments(&project, &mut terminal),
        ["+call cursor(4,7)", "ROOT/lib/shape.h"]
    );
    terminal
        .send(ENTER)
        .send("/TWICE")
        .send(ENTER)
        .assert_selected("app/main.cpp:13")
        .send("e");
    assert_eq!(
        editor_arguments(&project, &mut terminal),
        ["+call cursor(13,10)", "ROOT/app/main.cpp"]
    );
    terminal
        .wait_for_all(&["> sdCnt", "Symbols 1 of 1", "/TWICE"], &[])
        .assert_selected("app/main.cpp:13");
    assert_eq!(terminal.send("q").wait_for_exit(), 0);
}

#[test]
fn the_editor_has_the_terminal_to_itself_and_its_changes_show() {
    let project = shapes();
    let editor = script(
        &project,
        "ed",
        r#"echo "the editor waits"; read -r line; echo "// $line" >> "$2""#,
    );
    let mut terminal = Terminal::start(project.command(&["lib/shape.h"]).env("EDITOR", editor));
    assert!(
        terminal
            .send("e")
            .wait_for("the editor waits")
            .is_restored()
    );
    terminal
        .send("typed in there\r")
        .wait_for_all(&["12 // typed in there", "enter follow"], &[]);
}

#[test]
fn each_editor_gets_the_place_in_its_own_way() {
    // The name is at byte 13, character 9 and screen column 18.
    let project = Project::new(&[("a.c", "\n\t/*日本*/ needle;\n")]);
    let editors: [(&str, &[&str]); 12] = [
        ("vi", &["+2", "ROOT/a.c"]),
        ("vim", &["+call cursor(2,13)", "ROOT/a.c"]),
        ("nvim", &["+call cursor(2,13)", "ROOT/a.c"]),
        ("emacs", &["+2:18", "ROOT/a.c"]),
        ("nano", &["+2,18", "ROOT/a.c"]),
        ("micro", &["ROOT/a.c", "+2:9"]),
        ("hx", &["ROOT/a.c:2:9"]),
        ("kak", &["+2:13", "ROOT/a.c"]),
        ("code", &["--goto", "ROOT/a.c:2:9"]),
        ("subl", &["ROOT/a.c:2:9"]),
        ("zed", &["ROOT/a.c:2:9"]),
        ("idea", &["--line", "2", "--column", "8", "ROOT/a.c"]),
    ];
    for (name, expected) in editors {
        let mut terminal = explore_with_editor(&project, name, &["-q", "refs:needle"]);
        assert_eq!(
            editor_arguments(&project, terminal.send(CTRL_X)),
            expected,
            "{name}"
        );
    }
}

#[test]
fn a_template_in_the_settings_comes_before_the_environment() {
    let project = shapes();
    let own = fake_editor(&project, "own editor");
    configure(
        &project,
        &format!(
            "editor = \"'{}' --at={{line}}/{{column}} {{file}}\"",
            own.display()
        ),
    );
    let mut terminal = explore_with_editor(&project, "vim", &["lib/shape.h:4:7"]);
    assert_eq!(
        editor_arguments(&project, terminal.send("e")),
        ["--at=4/7", "ROOT/lib/shape.h"]
    );
}

#[test]
fn awkward_names_open_as_those_files() {
    for name in ["-x", "+!cmd", "$(cmd) a.c", "{line}'\".c"] {
        let project = Project::new(&[(name, "needle\n")]);
        let mut terminal = explore_with_editor(&project, "vi", &["-q", "\"needle\""]);
        assert_eq!(
            editor_arguments(&project, terminal.send(CTRL_X)),
            ["+1", &format!("ROOT/{name}")]
        );
    }
}

#[test]
fn a_missing_editor_is_reported() {
    let project = shapes();
    let mut terminal = Terminal::start(
        project
            .command(&["lib/shape.h"])
            .env("EDITOR", "no-such-editor")
            .env("PATH", project.home()),
    );
    terminal
        .send("e")
        .wait_for("the editor no-such-editor was not found")
        .assert_selected("lib/shape.h:1");
}

#[test]
fn all_hits_or_the_marked_ones_go_to_the_quickfix_list() {
    let project = shapes();
    let mut terminal = explore_with_editor(&project, "vim", &["-q", "refs:ping"]);
    let list = |terminal: &mut Terminal| {
        let arguments = editor_arguments(&project, terminal.send("E"));
        assert_eq!(arguments[0], "-q");
        fs::read_to_string(&arguments[1])
            .unwrap()
            .replace(project.root().to_str().unwrap(), "")
    };
    let second = "/app/main.cpp:9:10:  return ping(n - 1);\n";
    let all = format!(
        "/app/main.cpp:5:5:int ping(int n) {{\n{second}/app/main.cpp:15:10:  return ping(3);\n"
    );
    assert_eq!(list(terminal.send(ENTER)), all);
    assert_eq!(list(terminal.send("jv").wait_for("1 marked")), second);
    assert_eq!(terminal.send("q").wait_for_exit(), 0);
}

/// The exit status and the output of `--print`, after some keys.
fn printed(project: &Project, arguments: &str, keys: &str) -> (u32, String) {
    let mut terminal = Terminal::start(&shell(
        project,
        &format!("exec \"$0\" --print {arguments} > \"$HOME/out\""),
    ));
    let status = terminal.send(keys).wait_for_exit();
    assert!(terminal.is_restored());
    (
        status,
        fs::read_to_string(project.home().join("out")).unwrap(),
    )
}

#[test]
fn print_gives_the_path_or_with_a_format_the_hit() {
    let project = shapes();
    assert_eq!(
        printed(&project, "-q defs:sideCount", CTRL_X),
        (0, "lib/shape.h\n".into())
    );
    let whole = printed(&project, "--format vimgrep -q defs:sideCount", CTRL_X);
    assert_eq!(whole, (0, "lib/shape.h:4:7:  int sideCount;\n".into()));
    let hit: serde_json::Value =
        serde_json::from_str(&printed(&project, "--format json -q defs:sideCount", CTRL_X).1)
            .unwrap();
    assert_eq!(
        (hit["line"].as_u64(), hit["kind"].as_str()),
        (Some(4), Some("member"))
    );
}

#[test]
fn print_gives_nothing_on_quitting() {
    assert_eq!(printed(&shapes(), "", CTRL_C), (1, String::new()));
}

#[test]
fn print_never_gives_a_path_that_reads_as_an_option() {
    assert_eq!(
        printed(
            &Project::new(&[("-x", "needle\n")]),
            "-q full:needle",
            CTRL_X
        ),
        (0, "./-x\n".into())
    );
}
