//! The screen follows the files.

use std::fs;

use crate::project::Project;
use crate::terminal::*;

fn watching() -> (Project, Terminal) {
    let project = Project::new(&[("a.c", "int needle;\n"), ("m.c", "int *one = &needle;\nint *two = &needle;\n")]);
    let mut terminal = Terminal::explore(&project, &["-q", "refs:needle"]);
    terminal.wait_for("3 lines").send(ENTER).send("jj").assert_selected("m.c:2");
    (project, terminal)
}

#[test]
fn the_selection_stays_on_its_line_through_an_edit() {
    let (project, mut terminal) = watching();
    project.write("m.c", "int *zero = &needle;\n\nint *one = &needle;\nint *two = &needle;\n");
    terminal.wait_for("4 lines").wait_until("the list and the preview to agree", |terminal| {
        terminal.text().replace("▸ ", "▸").matches("▸4 int *two").count() == 2
    });
    terminal.assert_selected("m.c:4");
}

#[test]
fn a_new_folder_is_found_and_watched() {
    let (project, mut terminal) = watching();
    project.write("b/deep/new.c", "int *three = &needle;\n");
    terminal.wait_for_all(&["b/deep/new.c", "3 files"], &[]).assert_selected("m.c:2");
    project.write("b/deep/new.c", "int *four = &needle;\n");
    terminal.wait_for_all(&["*four"], &["*three"]).assert_selected("m.c:2");
}

#[test]
fn renames_and_deletions_show() {
    let (project, mut terminal) = watching();
    fs::rename(project.root().join("a.c"), project.root().join("z.c")).unwrap();
    terminal.wait_for_all(&["z.c", "(Results 1 – 2 of 2)"], &["a.c"]).assert_selected("m.c:2");
    fs::remove_file(project.root().join("z.c")).unwrap();
    terminal.wait_for_all(&["(Results 1 – 1 of 1)"], &["z.c"]).assert_selected("m.c:2");
}

#[test]
fn a_change_to_an_ignore_file_shows() {
    let (project, mut terminal) = watching();
    project.write(".ignore", "a.c\n");
    terminal.wait_for_all(&["(Results 1 – 1 of 1)"], &["a.c"]).assert_selected("m.c:2");
    project.write(".ignore", "");
    terminal.wait_for_all(&["(Results 1 – 2 of 2)", "a.c"], &[]).assert_selected("m.c:2");
}

#[test]
fn a_new_symbol_joins_the_list() {
    let project = Project::new(&[("a.c", "int widget_old;\n")]);
    let mut terminal = Terminal::explore(&project, &["-q", "widget"]);
    terminal.wait_for("Symbols 1 of 1");
    project.write("b.c", "int widget_new;\n");
    terminal.wait_for_all(&["of 2", "widget_new"], &[]);
}

#[test]
fn the_root_can_be_deleted() {
    let (project, mut terminal) = watching();
    fs::remove_dir_all(project.root()).unwrap();
    terminal.wait_for_all(&["Nothing found"], &["*two"]);
    assert_eq!(terminal.send("q").wait_for_exit(), 0);
}
