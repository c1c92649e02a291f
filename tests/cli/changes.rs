//! `changes`, and the term `changed:`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Output;

use serde_json::Value;

use crate::needs_git;
use crate::project::Project;
use crate::repository::{DOOR, NEW_DOOR};

pub const OF_REBUILDING: [&str; 6] = [
    "changed is_locked door.c:3",
    "signature open_door door.c:8",
    "removed knock door.c:15",
    "added ring door.c:16",
    "added bolted door.h:3",
    "changed enter hall.c:2",
];

fn rows(output: Output) -> Vec<String> {
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    let row = |line: &str| {
        let hit: Value = serde_json::from_str(line).unwrap();
        format!(
            "{} {} {}:{}",
            hit["change"], hit["name"], hit["path"], hit["line"]
        )
        .replace('"', "")
    };
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(row)
        .collect()
}

pub fn changes(project: &Project, change: &str) -> Vec<String> {
    rows(project.run(&["changes", change, "--format", "json"]))
}

pub fn of_patch(project: &Project, patch: &str) -> Vec<String> {
    rows(project.run_on(patch, &["changes", "-", "--format", "json"]))
}

pub fn text(project: &Project, change: &str) -> String {
    let output = project.output(&["changes", change, "--format", "text"]);
    output
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

#[track_caller]
pub fn assert_fails(output: Output, words: &str) {
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains(words),
        "{output:?}"
    );
}

/// What the one edit of a file does to its definitions.
fn of_edit(path: &str, before: &str, after: &str) -> Vec<String> {
    let project = Project::repository(&[(path, before)]);
    project.write(path, after);
    let without_place = |row: String| row.rsplit_once(' ').unwrap().0.to_owned();
    changes(&project, ".")
        .into_iter()
        .map(without_place)
        .collect()
}

#[test]
fn one_change_reads_the_same_in_each_of_its_forms() {
    needs_git!();
    let project = Project::house();
    project.rebuild_house();
    assert_eq!(changes(&project, "."), OF_REBUILDING);

    let patch = project.git(&["diff"]);
    assert_eq!(of_patch(&project, &patch), OF_REBUILDING);
    project.git(&["add", "door.c"]);
    assert_eq!(changes(&project, "."), OF_REBUILDING);

    let commit = project.commit("Rebuild");
    for name in [
        &commit,
        &commit[..8],
        "HEAD",
        "HEAD^!",
        "HEAD~1..",
        "main~1...main",
        ":/Rebuild",
    ] {
        assert_eq!(changes(&project, name), OF_REBUILDING, "{name}");
    }
    assert!(changes(&project, ".").is_empty());

    let mail = project.git(&["format-patch", "-1", "--stdout"]);
    project.git(&["checkout", "HEAD~1"]);
    for patch in [
        &patch,
        &mail,
        &format!("\u{feff}{}", mail.replace('\n', "\r\n")),
        patch.trim_end(),
    ] {
        assert_eq!(of_patch(&project, patch), OF_REBUILDING);
    }
    fs::write(project.home().join("fix.patch"), mail).unwrap();
    assert_eq!(changes(&project, "../home/fix.patch"), OF_REBUILDING);
    assert_eq!(
        fs::read_to_string(project.root().join("door.c")).unwrap(),
        DOOR
    );
}

#[test]
fn three_dots_start_where_the_branches_parted_and_a_merge_shows_what_it_brought() {
    needs_git!();
    let project = Project::repository(&[("a.c", "int a;\n")]);
    project.git(&["checkout", "-b", "topic"]);
    project.write("b.c", "int b;\n");
    project.commit("Add b");
    project.git(&["checkout", "main"]);
    project.write("c.c", "int c;\n");
    project.commit("Add c");

    assert_eq!(changes(&project, "main...topic"), ["added b b.c:1"]);
    assert_eq!(
        changes(&project, "main..topic"),
        ["added b b.c:1", "removed c c.c:1"]
    );
    assert_eq!(changes(&project, "main~1"), ["added a a.c:1"]);

    project.git(&["merge", "topic", "-m", "Merge"]);
    assert_eq!(changes(&project, "HEAD"), ["added b b.c:1"]);
    assert!(
        String::from_utf8_lossy(&project.run(&["changes", "HEAD"]).stderr)
            .contains("its first parent")
    );
}

#[test]
fn a_function_is_touched_by_its_own_text_and_not_by_where_a_hunk_falls() {
    needs_git!();
    let function =
        |name: &str| format!("int {name}(void)\n{{\n    work();\n    return {name}_count;\n}}\n\n");
    let [a, b, c] = ["a", "b", "c"].map(function);

    assert_eq!(
        of_edit("a.c", &format!("{a}{c}"), &format!("{a}{b}{c}")),
        ["added b"]
    );
    assert_eq!(
        of_edit(
            "a.c",
            &format!("{a}{b}"),
            &format!("{a}{b}").replace('\n', "\r\n")
        ),
        [""; 0]
    );
    assert_eq!(
        of_edit("a.c", &a, &format!("\u{feff}/* New. */\n{a}")),
        [""; 0]
    );
    assert_eq!(
        of_edit("a.c", &a, &a.replace("(void)", "( void /* none */ )")),
        ["changed a"]
    );
    assert_eq!(of_edit("a.c", &a, &format!("static {a}")), ["signature a"]);

    let long = format!(
        "int big(void)\n{{\n{}}}\n",
        (0..9)
            .map(|step| format!("    step{step}();\n"))
            .collect::<String>()
    );
    assert_eq!(
        of_edit("a.c", &format!("{a}{long}"), &format!("{long}{a}")),
        ["changed a"]
    );
}

#[test]
fn a_class_stands_only_for_what_its_members_do_not() {
    needs_git!();
    let class = "struct Box {\n  int size(int unit) { return 1; }\n  int size() { return 2; }\n  void grow();\n};\n";
    assert_eq!(
        of_edit("a.cpp", class, &class.replace('2', "3")),
        ["changed size"]
    );
    assert_eq!(
        of_edit("a.cpp", class, &class.replace("int unit", "long unit")),
        ["signature size"]
    );
    assert_eq!(
        of_edit("a.cpp", class, &class.replace("grow()", "grow(int)")),
        ["changed Box"]
    );
    assert_eq!(
        of_edit("a.cpp", class, &class.replace("Box", "Box : Base")),
        ["signature Box"]
    );
    assert_eq!(
        of_edit(
            "a.c",
            "int a;\n",
            "int a;\nstruct pair {\n  int x;\n  int y;\n};\n"
        ),
        ["added pair"]
    );
    assert_eq!(
        of_edit("a.h", "#define MOST(a) 1\n", "#define MOST(a) 2\n"),
        ["changed MOST"]
    );
    assert_eq!(
        of_edit("a.h", "#define MOST(a) 1\n", "#define MOST(a, b) 1\n"),
        ["signature MOST"]
    );
}

#[test]
fn each_language_has_its_definitions_and_their_signatures() {
    needs_git!();
    for (path, text) in [
        (
            "a.py",
            "class Pot:\n    def boil(self, heat):\n        return 1\n",
        ),
        (
            "a.rs",
            "impl Pot {\n    fn boil(heat: u8) -> u8 {\n        1\n    }\n}\n",
        ),
        (
            "a.go",
            "package a\n\nfunc boil(heat int) int {\n\treturn 1\n}\n",
        ),
        (
            "A.java",
            "class Pot {\n    int boil(int heat) {\n        return 1;\n    }\n}\n",
        ),
        ("a.ts", "function boil(heat: number) {\n    return 1;\n}\n"),
    ] {
        assert_eq!(
            of_edit(path, text, &text.replace('1', "2")),
            ["changed boil"],
            "{path}"
        );
        assert_eq!(
            of_edit(path, text, &text.replace("heat", "fire")),
            ["signature boil"],
            "{path}"
        );
    }
    assert_eq!(
        of_edit(
            "a.sh",
            "boil() {\n    echo 1\n}\n",
            "boil() {\n    echo 2\n}\n"
        ),
        ["changed boil"]
    );
}

#[test]
fn renames_binaries_links_and_submodules_are_listed_with_the_other_files() {
    needs_git!();
    let project = Project::house();
    project.write("logo.bin", b"\0one");
    project.write("same.bin", b"\0same");
    project.commit("Add a logo");

    fs::remove_file(project.root().join("door.c")).unwrap();
    project.write("gate.c", DOOR.replace("-1", "-2"));
    project.write("logo.bin", b"\0two");
    project.write("same.bin", b"\0same");
    std::os::unix::fs::symlink("gate.c", project.root().join("link.c")).unwrap();

    let assert_lists = |change: &str| {
        assert_eq!(changes(&project, change), ["changed open_door gate.c:8"]);
        let text = text(&project, change);
        for row in [
            "changed gate.c renamed from door.c",
            "changed logo.bin binary file",
            "added link.c symbolic link",
        ] {
            assert!(text.contains(row) && !text.contains("same.bin"), "{text}");
        }
    };
    assert_lists(".");
    let commit = project.commit("Move");
    assert_lists("HEAD");

    project.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{commit},lib"),
    ]);
    project.git(&["commit", "-m", "Add a library"]);
    assert!(text(&project, "HEAD").contains("added lib submodule"));
}

#[test]
fn new_files_are_uncommitted_work_unless_they_are_ignored() {
    needs_git!();
    let project = Project::new(&[
        ("a.c", "int a;\n"),
        ("b.c", "int b;\n"),
        (".gitignore", "b.c\n"),
    ]);
    project.git(&["init"]);
    assert_eq!(changes(&project, "."), ["added a a.c:1"]);
}

#[test]
fn a_root_below_the_top_has_its_own_paths() {
    needs_git!();
    let project = Project::repository(&[("lib/door.c", DOOR), ("top.c", "int a;\n")]);
    project.write("lib/door.c", NEW_DOOR);
    project.write("top.c", "int b;\n");
    let of_lib =
        |change: &str| rows(project.run(&["-C", "lib", "changes", change, "--format", "json"]));

    assert_eq!(of_lib("."), OF_REBUILDING[..4]);
    project.commit("Rebuild");
    assert_eq!(of_lib("HEAD"), OF_REBUILDING[..4]);
    assert_eq!(
        project.places(&["-C", "lib", "--rev", "HEAD~1", "def", "knock"]),
        ["door.c:15"]
    );
    assert_eq!(
        project.json(&["-C", "lib", "history", "open_door"]).len(),
        2
    );
}

#[test]
fn what_git_cannot_answer_is_said_plainly() {
    let bare = Project::new(&[("a.c", "int a;\n")]);
    assert_fails(
        bare.command(&["changes", "."])
            .env("PATH", bare.home())
            .output()
            .unwrap(),
        "git is not installed",
    );

    needs_git!();
    for question in [
        &["changes", "HEAD"][..],
        &["history", "a"],
        &["--rev", "HEAD", "def", "a"],
        &["search", "hist:a"],
    ] {
        assert_fails(bare.run(question), "not a Git checkout");
    }

    let project = Project::house();
    assert_fails(
        project.run(&["changes", "nowhere"]),
        "there is no revision nowhere",
    );
    assert_fails(
        project.run(&["changes", "--", "--output=made"]),
        "is no revision",
    );
    assert_fails(
        project.run(&["changes", "HEAD..--output=made"]),
        "is no revision",
    );
    assert_fails(
        project.run(&["--rev=--all", "def", "knock"]),
        "is no revision",
    );
    assert!(!project.root().join("made").exists());
}

#[test]
fn a_shallow_or_a_partial_clone_says_what_it_lacks() {
    needs_git!();
    let project = Project::house();
    project.rebuild_house();
    project.commit("Rebuild");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let origin = format!("file://{}", project.root().display());
    project.git(&["clone", "--depth=1", &origin, "../shallow"]);
    project.git(&["clone", "--filter=blob:none", &origin, "../partial"]);

    let run = |clone: &str, question: &[&str]| project.run(&[&["-C", clone], question].concat());
    let complaints = |output: Output| String::from_utf8(output.stderr).unwrap();
    assert_fails(
        run("../shallow", &["changes", "HEAD"]),
        "shallow clone lacks the parent",
    );
    assert_fails(
        run("../shallow", &["--rev", "HEAD~1", "def", "knock"]),
        "shallow clone",
    );
    assert!(
        complaints(run("../shallow", &["history", "open_door"]))
            .contains("incomplete: this shallow clone ends")
    );

    assert!(
        complaints(run("../partial", &["changes", "HEAD"]))
            .contains("incomplete: door.c could not be read")
    );
    assert!(
        complaints(run("../partial", &["--rev", "HEAD~1", "def", "knock"]))
            .contains("partial clone lacks 4 files")
    );
    assert_fails(
        run("../partial", &["history", "open_door"]),
        "partial clone",
    );
}

#[test]
fn a_change_of_ten_thousand_files_is_listed_whole() {
    needs_git!();
    let project = Project::repository(&[]);
    (0..10_000).for_each(|number| {
        project.write(
            format!("{}/{number}.c", number / 100),
            format!("int n{number};\n"),
        )
    });
    assert_eq!(changes(&project, ".").len(), 10_000);
}

#[test]
fn changed_keeps_the_lines_of_the_definitions_that_a_change_touches() {
    needs_git!();
    let project = Project::house();
    project.rebuild_house();
    let sorted = |question: &[&str]| {
        let mut places = project.places(question);
        places.sort();
        places
    };

    assert_eq!(
        sorted(&["search", "refs:open_door changed:."]),
        ["door.c:8", "hall.c:4"]
    );
    assert_eq!(
        sorted(&["search", "refs:open_door -changed:."]),
        ["door.h:5", "shed.c:4"]
    );
    assert_eq!(
        sorted(&["callers", "open_door", "--only", "changed:."]),
        ["hall.c:4"]
    );
    assert_eq!(sorted(&["symbols", "en changed:. path:hall"]), ["hall.c:2"]);
    assert_eq!(sorted(&["search", "changed:. path:door.h"]), ["door.h:3"]);

    // The definitions of an earlier commit are found where they are now.
    project.commit("Rebuild");
    project.write("door.c", format!("\n\n{NEW_DOOR}"));
    assert_eq!(
        sorted(&["search", "force changed:HEAD"]),
        ["door.c:10", "door.c:12"]
    );
    assert_eq!(
        sorted(&["--rev", "HEAD~1", "search", "defs:knock changed:HEAD"]),
        ["door.c:15"]
    );
    assert_fails(
        project.run(&["search", "force changed:nowhere"]),
        "there is no revision",
    );
}

#[test]
fn a_lone_word_is_still_a_query_or_a_folder() {
    let project = Project::new(&[("trace/a.c", "")]);
    for word in ["changes", "history", "link", "trace", "family"] {
        assert_fails(project.run(&[word]), "the explorer needs a terminal");
        assert_fails(
            project.run(&[word, "--mouse"]),
            "the explorer needs a terminal",
        );
    }
}

#[test]
fn what_stands_above_or_beside_a_definition_goes_with_the_right_one() {
    needs_git!();
    let plain = "def boil(heat):\n    return heat\n";
    assert_eq!(
        of_edit("pot.py", plain, &format!("@cached(\n    size=2)\n{plain}")),
        ["signature boil"]
    );
    assert_eq!(
        of_edit(
            "pot.c",
            "struct pot { int lid; int heat; };\n",
            "struct pot { int lid; long heat; };\n"
        ),
        ["signature heat"]
    );
}

#[test]
fn a_mode_and_line_ends_are_uncommitted_work() {
    needs_git!();
    let project = Project::house();
    project.write("door.c", DOOR.replace('\n', "\r\n"));
    fs::set_permissions(
        project.root().join("NOTES"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let listed = text(&project, ".");
    assert!(
        listed.contains("changed NOTES only its mode or its line ends\n"),
        "{listed}"
    );
    assert!(
        listed.contains("changed door.c only its mode or its line ends\n"),
        "{listed}"
    );
}
