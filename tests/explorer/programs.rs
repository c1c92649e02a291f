//! With real shells, editors and tmux, where they are installed.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::fixtures::{configure, editor_arguments, fake_editor};
use crate::project::{BINARY, Project, is_installed};
use crate::terminal::*;

const SOURCE: &str = "\
int helper_one(int x) { return x; }
/* e\u{301}e\u{301} */\tint run(void) { puts(\"x\") 12: y; return helper_one(1); }
";

fn project() -> Project {
    let project = Project::new(&[("a.c", SOURCE)]);
    project.output(&["index"]);
    project
}

/// A program that finds `xrtui` on its `PATH`.
fn beside_xrtui(project: &Project, words: &[&str]) -> Command {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut command = project.program(words[0], &words[1..]);
    command.env(
        "PATH",
        format!("{folder}:{}", std::env::var("PATH").unwrap()),
    );
    command
}

/// An interactive shell that has run one line.
fn shell_after(project: &Project, shell: &[&str], line: &str) -> Terminal {
    let mut terminal = Terminal::spawn(&beside_xrtui(project, shell), 160, 40);
    terminal
        .send(&format!("{line}; printf 'rea%s\\n' dy\r"))
        .wait_for("ready");
    terminal
}

fn assert_completes(shell: &[&str], set_up: &str) {
    if !is_installed(shell[0]) {
        return;
    }
    let project = project();
    let mut terminal = shell_after(&project, shell, set_up);

    for (typed, completed) in [
        ("outl", "outline"),
        ("outline a", "outline a.c"),
        ("def help", "def helper_one"),
        ("def --fol", "def --follow"),
        ("def --format j", "def --format json"),
        ("def --format=v", "def --format=vimgrep"),
        ("search x --sort p", "search x --sort path"),
        ("a.", "a.c"),
    ] {
        terminal
            .send(&format!("{CTRL_U}xrtui {typed}{TAB}"))
            .wait_for(&format!("xrtui {completed}"));
    }
}

#[test]
fn bash_completes() {
    assert_completes(&["bash", "--norc"], "source <(xrtui completions bash)");
}

#[test]
fn zsh_completes() {
    assert_completes(
        &["zsh", "-f"],
        "xrtui completions zsh > ~/_xrtui; fpath=(~ $fpath); autoload compinit; compinit -u -D",
    );
}

#[test]
fn fish_completes() {
    assert_completes(&["fish", "--no-config"], "xrtui completions fish | source");
}

#[test]
fn ctrl_z_suspends_a_job_and_leaves_a_substitution_running() {
    for shell in [["bash", "--norc"], ["zsh", "-f"]] {
        if !is_installed(shell[0]) {
            continue;
        }
        let project = project();
        let mut terminal = shell_after(&project, &shell, "true");

        terminal
            .send("echo \"chose $(xrtui --print run)\"\r")
            .wait_for("Symbols 1 of 1");
        terminal.send(CTRL_Z).wait_for("cannot suspend here");
        terminal.send(CTRL_X).wait_for("chose a.c");

        terminal.send("xrtui run\r").wait_for("Symbols 1 of 1");
        terminal.send(CTRL_Z).wait_until("the shell", |terminal| {
            terminal.shows("Stopped") || terminal.shows("suspended")
        });
        terminal.send("fg\r").wait_for("Symbols 1 of 1");
    }
}

#[test]
fn each_vim_opens_at_the_name() {
    for (program, alias) in [("vim", "vi"), ("vim.tiny", "vi"), ("nvim", "editor")] {
        let folders = std::env::var_os("PATH").unwrap();
        let mut files = std::env::split_paths(&folders).map(|folder| folder.join(program));
        let Some(real) = files.find(|file| file.is_file()) else {
            continue;
        };
        let project = project();
        symlink(real, project.home().join(alias)).unwrap();
        configure(&project, &format!("editor = '~/{alias} -n'"));

        let mut terminal = Terminal::explore(&project, &["-q", "refs:run"]);
        terminal.send(CTRL_X).wait_for("\n~\n").send("r_:wq\r");
        terminal.wait_for("Nothing found for refs:run");
        let text = fs::read_to_string(project.root().join("a.c")).unwrap();
        assert!(text.contains("int _un("), "{program}: {text}");
    }
}

#[test]
fn vim_reads_the_list_whatever_its_errorformat_is() {
    if !is_installed("vim") {
        return;
    }
    for settings in ["", "set errorformat=%m"] {
        let project = project();
        fs::write(project.home().join(".vimrc"), settings).unwrap();
        let mut terminal = Terminal::start(
            project
                .command(&["-q", "refs:helper_one"])
                .env("EDITOR", "vim -n"),
        );

        terminal
            .send(ENTER)
            .send("E")
            .wait_for_all(&["(1 of 2)", "\n~\n"], &["Press ENTER"]);
        terminal
            .send(":clast\r:echo 'at' expand('%:t') line('.') col('.')\r")
            .wait_for("at a.c 2 54");
    }
}

#[test]
fn the_manuals_lines_for_vim_jump_and_come_back_with_the_choice() {
    if !is_installed("vim") {
        return;
    }
    let manual = include_str!("../../assets/docs/editors.md");
    let (_, rest) = manual.split_once("```vim\n").unwrap();
    let (set_up, _) = rest.split_once("```").unwrap();

    let project = project();
    let status = "set laststatus=2 statusline=at\\ %l:%c\n";
    fs::write(project.home().join(".vimrc"), [set_up, status].concat()).unwrap();
    let vim = beside_xrtui(&project, &["vim", "-n", "+call cursor(2, 54)", "a.c"]);
    let mut terminal = Terminal::spawn(&vim, 160, 40);

    terminal.wait_for("at 2:54").send("gd").wait_for("at 1:5");

    terminal.send("\\x").wait_for("e print");
    terminal.send("j").wait_for("▸2").send("e");
    terminal.wait_for("at 2:");
}

#[test]
fn helix_and_micro_count_a_combining_mark_with_its_letter() {
    let project = project();
    for (name, expected) in [
        ("hx", &["ROOT/a.c:2:14"][..]),
        ("micro", &["ROOT/a.c", "+2:14"]),
    ] {
        let editor = fake_editor(&project, name);
        let mut terminal =
            Terminal::start(project.command(&["-q", "refs:run"]).env("EDITOR", editor));
        assert_eq!(editor_arguments(&project, terminal.send(CTRL_X)), expected);
    }
}

#[test]
fn in_tmux_a_copy_reaches_its_buffer() {
    if !is_installed("tmux") {
        return;
    }
    let project = project();
    let socket = project.home().join("tmux");
    let tmux = |arguments: &[&str]| {
        let mut command = beside_xrtui(&project, &["tmux", "-f", "/dev/null", "-S"]);
        command.arg(&socket).args(arguments);
        command
    };

    let popup = [
        "new-session",
        "sh",
        ";",
        "set",
        "exit-unattached",
        "on",
        ";",
        "display-popup",
        "-E",
        "xrtui a.c:2",
    ];
    let mut terminal = Terminal::spawn(&tmux(&popup), 160, 40);
    terminal
        .wait_for("int run")
        .send("y")
        .wait_for("copied a.c:2");
    assert_eq!(tmux(&["show-buffer"]).output().unwrap().stdout, b"a.c:2");
}
