//! `changes`, of a patch.

use crate::changes::{OF_REBUILDING, assert_fails, of_patch, text};
use crate::needs_git;
use crate::project::Project;
use crate::repository::DOOR;

#[test]
fn a_series_of_patches_is_one_change_and_a_stale_one_finds_its_commit() {
    needs_git!();
    let project = Project::house();
    project.write("door.c", DOOR.replace("door->locked", "door->locked > 0"));
    project.commit("Compare");
    project.rebuild_house();
    project.commit("Rebuild");

    let series = project.git(&["format-patch", "-2", "--stdout"]);
    assert_eq!(of_patch(&project, &series), OF_REBUILDING);
    assert_eq!(
        of_patch(&project, &project.git(&["show", "HEAD~1"])),
        ["changed is_locked door.c:3"]
    );
    project.git(&["checkout", "HEAD~2"]);
    assert_eq!(of_patch(&project, &series), OF_REBUILDING);
}

#[test]
fn a_patch_needs_no_repository_and_one_that_is_bad_says_why() {
    let project = Project::new(&[("lib/a.c", "int one(void)\n{\n    return 1;\n}\n")]);
    let patch = |old: &str, new: &str, line: &str| {
        format!(
            "--- {old}\t2020-02-03\n+++ {new}\t2020-02-04\n@@ -2,3 +2,3 @@\n {{\n-    {line}\n+    return 2;\n }}\n"
        )
    };
    for (old, new) in [("v1/lib/a.c", "v2/lib/a.c"), ("lib/a.c.orig", "lib/a.c")] {
        assert_eq!(
            of_patch(&project, &patch(old, new, "return 1;")),
            ["changed one lib/a.c:1"]
        );
    }

    let run = |text: &str| project.run_on(text, &["changes", "-"]);
    assert_fails(
        run(&patch("a/lib/a.c", "b/lib/a.c", "return 7;")),
        "does not apply to lib/a.c",
    );
    assert_fails(
        run(&patch("a/gone.c", "b/gone.c", "return 1;")),
        "there is no file gone.c",
    );
    assert_fails(
        run(&patch("a/../out.c", "b/../out.c", "return 1;")),
        "outside the checkout",
    );
    assert_fails(run("Dear all,\n"), "this is no patch");
}

#[test]
fn colours_and_a_mails_quotes_change_nothing() {
    needs_git!();
    let project = Project::house();
    project.rebuild_house();

    let quoted: String = project
        .git(&["diff"])
        .lines()
        .map(|line| format!("> {line}\n"))
        .collect();
    assert_eq!(of_patch(&project, &quoted), OF_REBUILDING);
    assert_eq!(
        of_patch(&project, &project.git(&["diff", "--color=always"])),
        OF_REBUILDING
    );
}

#[test]
fn a_patch_goes_by_its_subject() {
    needs_git!();
    let project = Project::house();
    project.write("NOTES", "Gates.\n");
    project.commit("Take notes");
    project.rebuild_house();
    project.commit("Rebuild");

    for (question, title) in [
        (&["show"][..], "Patch Rebuild\n"),
        (
            &["format-patch", "-2", "--stdout"],
            "Patch 2 patches, the first [PATCH 1/2] Take notes\n",
        ),
    ] {
        project.write("sent.patch", project.git(question));
        assert!(text(&project, "sent.patch").starts_with(title), "{title}");
    }
}

#[test]
fn a_submodules_hunk_does_not_spoil_a_patch() {
    let project = Project::new(&[("a.c", "int one = 1;\n"), ("sub/b.c", "int two;\n")]);
    let patch = "diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-int one = 1;\n+int one = 2;\n\
                 diff --git a/sub b/sub\nindex 80209e8..fccb7ec 160000\n--- a/sub\n+++ b/sub\n@@ -1 +1 @@\n\
                 -Subproject commit 80209e8\n+Subproject commit fccb7ec\n";
    assert_eq!(of_patch(&project, patch), ["changed one a.c:1"]);
}

#[test]
fn a_patch_from_the_top_leaves_out_what_lies_beside_the_root_and_says_so() {
    needs_git!();
    let project = Project::repository(&[("a.c", "int top = 1;\n"), ("lib/a.c", "int own = 1;\n")]);
    project.write("a.c", "int top = 2;\n");
    project.write("lib/a.c", "int own = 2;\n");

    let output = project.run_on(project.git(&["diff"]), &["-C", "lib", "changes", "-"]);
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).lines().count(),
        1,
        "{output:?}"
    );
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("int own"),
        "{output:?}"
    );
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("1 file"),
        "{output:?}"
    );
}

#[test]
fn a_patch_reads_nothing_behind_a_symbolic_link() {
    let beside = Project::new(&[("a.c", "int secret = 1;\n")]);
    let project = Project::new(&[("b.c", "int one;\n")]);
    std::os::unix::fs::symlink(beside.root(), project.root().join("way")).unwrap();

    let patch = "--- a/way/a.c\n+++ b/way/a.c\n@@ -1 +1 @@\n-int secret = 1;\n+int secret = 2;\n";
    assert_fails(
        project.run_on(patch, &["changes", "-"]),
        "outside the checkout",
    );
}
