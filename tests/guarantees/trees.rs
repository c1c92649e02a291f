//! Checkouts with more in them than files and folders.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;

use crate::checks::*;
use crate::project::{BINARY, Project};

fn needles(project: &Project) -> Vec<String> {
    survives(&mut project.command(&["index"]), "");
    sorted(project.places(&["search", "needle"]))
}

#[test]
fn links_are_not_followed_in_loops_or_out_of_the_root() {
    let project = Project::new(&[("src/a.c", "int needle;\n")]);
    fs::write(project.home().join("outside.c"), "int needle;\n").unwrap();
    for (target, link) in [
        ("..", "src/up"),
        ("self", "self"),
        ("../home", "out"),
        ("../home/outside.c", "out.c"),
    ] {
        symlink(target, project.root().join(link)).unwrap();
    }
    assert_eq!(needles(&project), ["src/a.c:1"]);
    assert!(
        skip_reason(&project, "out.c")
            .unwrap()
            .contains("symbolic link")
    );
}

fn make_fifo(project: &Project, name: &str) {
    let path = std::ffi::CString::new(project.root().join(name).as_os_str().as_bytes()).unwrap();
    // SAFETY: the pointer is to a live string that ends with a NUL.
    assert_eq!(unsafe { libc::mkfifo(path.as_ptr(), 0o600) }, 0);
}

#[test]
fn a_fifo_is_never_waited_for() {
    let project = Project::new(&[
        ("a.c", "#include \"pipe.h\"\nint needle;\n"),
        ("later.c", "int needle;\n"),
    ]);
    make_fifo(&project, "pipe.h");
    assert_eq!(needles(&project), ["a.c:2", "later.c:1"]);
    assert_eq!(
        skip_reason(&project, "pipe.h").unwrap(),
        "not a regular file"
    );
    assert!(
        !survives(&mut project.command(&["outline", "pipe.h"]), "")
            .status
            .success()
    );
    fs::remove_file(project.root().join("later.c")).unwrap();
    make_fifo(&project, "later.c");
    let output = survives(
        &mut project.command(&["--no-refresh", "search", "needle"]),
        "",
    );
    assert_eq!(output.stdout, b"a.c:2:5:int needle;\n");
}

#[test]
fn a_fifo_in_place_of_an_ignore_file_is_never_waited_for() {
    let project = Project::new(&[("src/a.c", "int needle;\n")]);
    project.write("trap/b.c", "int needle;\n");
    make_fifo(&project, "trap/.ignore");
    assert_eq!(needles(&project), ["src/a.c:1"]);
    assert!(skip_reason(&project, "trap").is_some());
    for elsewhere in ["../.gitignore", ".git/info/exclude"] {
        let project = Project::new(&[("a.c", "int needle;\n"), (".git/info/other", "")]);
        make_fifo(&project, elsewhere);
        assert_eq!(needles(&project), ["a.c:1"]);
    }
}

#[test]
fn nested_repositories_and_submodules_are_read_by_their_own_rules() {
    let project = Project::new(&[
        (".git/HEAD", "needle\n"),
        ("a.c", "int needle;\n"),
        ("nested/.git/HEAD", "needle\n"),
        ("nested/.gitignore", "built.c\n"),
        ("nested/b.c", "int needle;\n"),
        ("nested/built.c", "int needle;\n"),
        ("module/.git", "gitdir: ../.git/modules/needle\n"),
        ("module/c.c", "int needle;\n"),
    ]);
    assert_eq!(needles(&project), ["a.c:1", "module/c.c:1", "nested/b.c:1"]);
}

#[test]
fn an_unreadable_folder_is_reported() {
    let project = Project::new(&[("a.c", "int needle;\n"), ("closed/b.c", "int needle;\n")]);
    let closed = project.root().join("closed");
    fs::set_permissions(&closed, fs::Permissions::from_mode(0o000)).unwrap();
    let (is_root, found, reason) = (
        fs::read_dir(&closed).is_ok(),
        needles(&project),
        skip_reason(&project, "closed"),
    );
    fs::set_permissions(&closed, fs::Permissions::from_mode(0o700)).unwrap();
    assert_eq!(
        (found.len(), reason.as_deref()),
        if is_root {
            (2, None)
        } else {
            (1, Some("unreadable folder"))
        }
    );
    assert_eq!(needles(&project), ["a.c:1", "closed/b.c:1"]);
}

#[test]
fn a_file_can_be_truncated_while_it_is_read() {
    let project = Project::new(&[("a.c", "int needle;\n")]);
    let text = "int filler_line_of_some_length;\n".repeat(5000);
    std::thread::scope(|scope| {
        let searches = scope.spawn(|| {
            for _ in 0..10 {
                let output = survives(
                    &mut project.command(&["search", "refs:needle OR /filler.*z/"]),
                    "",
                );
                assert_eq!(output.stdout, b"a.c:1:5:int needle;\n");
            }
        });
        while !searches.is_finished() {
            project.write("busy.c", &text);
        }
    });
}

#[test]
fn a_file_is_read_once_the_user_has_joined_its_group() {
    const NOBODY: u32 = 65534;
    const GROUP: u32 = 4242;

    let project = Project::new(&[("a.c", "int needle;\n")]);
    let file = project.root().join("a.c");
    if std::os::unix::fs::chown(&file, Some(0), Some(GROUP)).is_err() {
        return eprintln!("skipped: only root can act as another user");
    }

    // That user can reach neither the build's folder nor a fresh temporary one.
    let program = project.home().join("xrtui");
    let copied = project.program("cp", &[BINARY]).arg(&program).status();
    assert!(copied.unwrap().success());
    let set_mode =
        |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(&file, 0o640);
    set_mode(&project.home(), 0o777);
    set_mode(project.home().parent().unwrap(), 0o755);

    let run_in = |group: u32, arguments: &[&str]| {
        let mut command = project.program(program.to_str().unwrap(), arguments);
        String::from_utf8(command.uid(NOBODY).gid(group).output().unwrap().stdout).unwrap()
    };
    for _ in 0..3 {
        assert!(run_in(NOBODY, &["status"]).contains("a.c: unreadable file"));
    }
    assert_eq!(run_in(GROUP, &["def", "needle"]), "a.c:1:5:int needle;\n");
}
