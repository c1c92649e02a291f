//! The user's `config.toml`.

use crate::fixtures::{configure, shapes};
use crate::project::Project;
use crate::terminal::*;

#[test]
fn keys_can_be_replaced_and_the_hints_follow() {
    let project = shapes();
    configure(
        &project,
        "[keys]\nreferences = \"u\"\nquit = [\"Q\", \"ctrl-g\"]\n",
    );
    let mut terminal = Terminal::explore(&project, &["lib/shape.h:4:7"]);
    terminal
        .wait_for("u refs")
        .send("qu")
        .wait_for("References");
    assert_eq!(terminal.send("\x07").wait_for_exit(), 0);
}

#[test]
fn layout_mouse_tabs_and_styles_can_be_set() {
    let project = Project::new(&[("a.c", "\tint needle;\nlong other;\n")]);
    configure(
        &project,
        "layout = \"stacked\"\nmouse = true\ntab_width = 3\n[styles]\nmatch = \"#010203\"\n",
    );
    let mut terminal = Terminal::explore(&project, &["-q", "refs:needle"]);
    terminal.wait_for_all(&["long other"], &["│"]);
    assert_ne!(
        terminal.screen().mouse_protocol_mode(),
        vt100::MouseProtocolMode::None
    );
    let (column, row) = terminal.position("long other");
    assert_eq!(
        terminal
            .screen()
            .contents_between(row - 1, column + 3, row - 1, column + 6),
        "int"
    );
    assert_eq!(
        terminal
            .screen()
            .cell(row - 1, column + 7)
            .unwrap()
            .fgcolor(),
        vt100::Color::Rgb(1, 2, 3)
    );
}

#[test]
fn each_theme_has_its_own_colours() {
    let project = shapes();
    let colours = ["terminal", "dark", "light"].map(|theme| {
        configure(&project, &format!("theme = \"{theme}\""));
        let mut terminal = Terminal::explore(&project, &["-q", "refs:ping"]);
        let (column, row) = terminal.wait_for(" lines in ").position("│ app/main.cpp");
        terminal.screen().cell(row, column + 2).unwrap().fgcolor()
    });
    assert!(
        colours[0] != colours[1] && colours[1] != colours[2],
        "{colours:?}"
    );
}

#[test]
fn a_mistake_is_reported_with_its_line_and_the_defaults_apply() {
    let project = shapes();
    for (settings, complaint) in [
        ("mouse = false\nlayout = \n", "config.toml:2:"),
        ("\n\ncolour = 1\n", "config.toml:3: unknown field `colour`"),
        (
            "\ntheme = \"neon\"\n",
            "config.toml:2: there is no theme `neon`",
        ),
        (
            "[keys]\n\nfly = \"x\"\n",
            "config.toml:3: there is no command `fly`",
        ),
        (
            "[keys]\nquit = \"hyper-q\"\n",
            "config.toml:2: `hyper-q` is no key",
        ),
        (
            "[styles]\nmatch = \"loud\"\n",
            "config.toml:2: `loud` is no colour",
        ),
    ] {
        configure(&project, settings);
        assert_eq!(
            Terminal::explore(&project, &["lib/shape.h"])
                .wait_for(complaint)
                .send("q")
                .wait_for_exit(),
            0
        );
    }
}

#[test]
fn a_checkouts_settings_cannot_name_an_editor() {
    let project = Project::new(&[(".xrtui.toml", "editor = \"true\"\n")]);
    let mut terminal = Terminal::spawn(&project.command(&[]), 200, 10);
    assert_eq!(
        terminal
            .wait_for(".xrtui.toml:1: unknown field `editor`")
            .wait_for_exit(),
        2
    );
}

#[test]
fn a_theme_in_the_settings_outranks_no_color() {
    let project = shapes();
    let has_colour = || {
        let mut terminal = Terminal::start(project.command(&["sdCnt"]).env("NO_COLOR", "1"));
        let (column, row) = terminal.position("│ lib/shape.cpp");
        terminal.screen().cell(row, column + 2).unwrap().fgcolor() != vt100::Color::Default
    };

    assert!(!has_colour());
    configure(&project, "theme = 'dark'");
    assert!(has_colour());
}
