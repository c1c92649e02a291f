//! The files that are taken despite an ignore rule or a link, and those that are no source.

use std::fs;
use std::os::unix::fs::symlink;

use crate::project::{Project, is_installed};

const NEEDLE: &str = "int needle;\n";

fn paths(project: &Project, flags: &[&str]) -> Vec<String> {
    let hits = project.json(&[&["search", "needle", "--sort", "path"], flags].concat());
    let path = |hit: &serde_json::Value| hit["path"].as_str().unwrap().to_owned();
    hits.iter().map(path).collect()
}

#[test]
fn a_tracked_file_is_taken_whatever_the_ignore_rules_say() {
    if !is_installed("git") {
        return;
    }
    let project = Project::new(&[
        (".gitignore", ".*\nout/\n"),
        (".ignore", "old.c\n"),
        ("old.c", NEEDLE),
        ("lib/.kept.c", NEEDLE),
        ("lib/.built.c", NEEDLE),
        ("gone/.a.c", NEEDLE),
        ("out/deep/kept.c", NEEDLE),
        ("out/deep/built.c", NEEDLE),
        ("inner/.gitignore", "*.c\n"),
        ("inner/kept.c", NEEDLE),
        ("inner/built.c", NEEDLE),
    ]);
    project.git(&["init"]);
    project.git(&[
        "add",
        "--force",
        "old.c",
        "lib/.kept.c",
        "gone/.a.c",
        "out/deep/kept.c",
    ]);
    project.git(&["-C", "inner", "init"]);
    project.git(&["-C", "inner", "add", "--force", "kept.c"]);

    // A link in a tracked folder's place is not followed.
    fs::rename(project.root().join("gone"), project.home().join("moved")).unwrap();
    symlink("../home/moved", project.root().join("gone")).unwrap();

    assert_eq!(
        paths(&project, &[]),
        ["inner/kept.c", "lib/.kept.c", "old.c", "out/deep/kept.c"]
    );
    assert_eq!(
        paths(&project, &["--exclude", "out"]),
        ["inner/kept.c", "lib/.kept.c", "old.c"]
    );
    assert_eq!(paths(&project, &["-C", "lib"]), [".kept.c"]);

    let without_git = project
        .command(&["status"])
        .env("PATH", "/nowhere")
        .output();
    assert!(String::from_utf8_lossy(&without_git.unwrap().stdout).contains("`git ls-files` fails"));
}

fn linked() -> Project {
    let project = Project::new(&[
        ("src/a.c", NEEDLE),
        ("../sdk/include/b.h", NEEDLE),
        ("../home/c.c", NEEDLE),
        ("../far/d.c", NEEDLE),
        (".git/config", NEEDLE),
    ]);
    for (link, target) in [
        ("alias", "src"),
        ("alias.c", "src/a.c"),
        ("src/up", ".."),
        ("above", ".."),
        ("self", "self"),
        ("meta", ".git"),
        ("headers", "../sdk/include"),
        ("sdk", "../sdk"),
        ("b.h", "../sdk/include/b.h"),
        ("c.c", "../home/c.c"),
        ("c2.c", "c.c"),
        ("../sdk/again", "."),
        ("../sdk/back", "../project/src"),
        ("../sdk/far", "../far"),
    ] {
        symlink(target, project.root().join(link)).unwrap();
    }
    project
}

const ALL_LINKED: [&str; 4] = ["c.c", "sdk/far/d.c", "sdk/include/b.h", "src/a.c"];

#[test]
fn followed_links_give_each_real_file_once() {
    let project = linked();
    assert_eq!(paths(&project, &["--follow"]), ALL_LINKED);
    assert_eq!(paths(&project, &[]), ["src/a.c"]);

    assert_eq!(
        project.places(&["--follow", "outline", "sdk/far/d.c"]),
        ["sdk/far/d.c:1"]
    );
    let refused = project.run(&["outline", "sdk/far/d.c"]);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("try --follow"));

    let status = project.output(&["--follow", "status"]);
    for line in [
        "self: symbolic link that leads nowhere",
        "above: symbolic link to a folder that holds",
    ] {
        assert!(status.contains(line), "{status}");
    }
}

#[test]
fn either_file_of_settings_can_follow_links() {
    for settings in [".xrtui.toml", "../home/.config/xrtui/config.toml"] {
        let project = linked();
        project.write(settings, "follow = true\n");
        assert_eq!(paths(&project, &[]), ALL_LINKED);
    }
}

#[test]
fn a_tags_file_is_not_source() {
    let project = Project::new(&[
        ("a.c", NEEDLE),
        ("TAGS", "\x0c\na.c,21\nint needle;\x7fneedle\x011,0\n"),
        ("bare/tags", "needle\ta.c\t/^int needle;$/\n"),
        ("notes/tags", "needle and thread\n"),
    ]);
    project.write("tags", project.output(&["tags"]));

    assert_eq!(paths(&project, &[]), ["a.c", "notes/tags"]);
    assert!(
        project
            .output(&["status"])
            .contains("tags: tags file, not source")
    );
}
