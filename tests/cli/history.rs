//! `history`, and the term `hist:`.

use crate::changes::assert_fails;
use crate::needs_git;
use crate::project::Project;
use crate::repository::{DOOR, NEW_DOOR};

fn subjects(project: &Project, question: &[&str]) -> Vec<String> {
    project
        .json(question)
        .iter()
        .map(|step| step["subject"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_definition_has_the_commits_that_changed_it_each_with_its_hunk() {
    needs_git!();
    let project = Project::house();
    project.write(
        "door.c",
        DOOR.replace("return is_locked", "return !is_locked"),
    );
    project.commit("Knock on open doors");
    project.rebuild_house();
    let commit = project.commit("Rebuild");

    // Uncommitted lines have moved it.
    project.write("door.c", format!("\n\n{NEW_DOOR}"));
    for target in ["is_locked", "door.c:5:12", "door.c:7:12", "door.c:8"] {
        assert_eq!(
            subjects(&project, &["history", target]),
            ["Rebuild", "Begin"],
            "{target}"
        );
    }
    assert_eq!(
        subjects(&project, &["history", "door.c"]),
        ["Rebuild", "Knock on open doors", "Begin"]
    );
    assert_eq!(
        subjects(&project, &["--rev", "HEAD~1", "history", "knock"]),
        ["Knock on open doors", "Begin"]
    );

    let newest = &project.json(&["history", "is_locked"])[0];
    assert_eq!(
        [&newest["commit"], &newest["author"], &newest["date"]],
        [commit.as_str(), "Ada", "2020-02-03"]
    );
    let hunk = "@@ -3,4 +3,4 @@\n static int is_locked(struct door *door)\n {\n-    return door->locked;\n";
    assert_eq!(
        newest["hunk"],
        format!("{hunk}+    return door->locked || door->bolted;\n }}")
    );

    project.write("new.c", "int fresh;\n");
    assert_fails(
        project.run(&["history", "fresh"]),
        "fresh is not committed yet",
    );
    assert_eq!(project.run(&["history", "nothing"]).status.code(), Some(1));
}

#[test]
fn a_definition_is_followed_through_moves_and_renames() {
    needs_git!();
    let function = |name: &str, last: &str| {
        format!(
            "int {name}(int size)\n{{\n    size *= 2;\n    size += 3;\n    return {last};\n}}\n"
        )
    };
    let project = Project::repository(&[("a.c", &(function("grow", "size") + DOOR))]);

    project.write("a.c", function("grow", "-size") + DOOR);
    project.commit("Negate");
    project.git(&["mv", "a.c", "b.c"]);
    project.commit("Rename the file");
    project.write("b.c", function("enlarge", "-size") + DOOR);
    project.commit("Rename it");
    project.write("b.c", DOOR);
    project.write("c.c", function("enlarge", "-size"));
    project.commit("Move it");
    project.write("b.c", NEW_DOOR);
    project.commit("Change others");

    let all = ["Move it", "Rename it", "Rename the file", "Negate", "Begin"];
    assert_eq!(subjects(&project, &["history", "enlarge"]), all);
    project.git(&["mv", "c.c", "d.c"]);
    assert_eq!(subjects(&project, &["history", "enlarge"]), all);
}

#[test]
fn an_overload_has_its_own_history_and_so_has_a_function_that_grows_at_its_end() {
    needs_git!();
    let padding = "# A line that is long enough to stand around a function.\n";
    let script = |more: &str| format!("{padding}def boil():\n    heat()\n{more}{padding}");
    let project = Project::repository(&[
        (
            "a.cpp",
            "int f(int) { return 1; }\nint f(char) { return 2; }\n",
        ),
        ("a.py", &script("")),
    ]);
    project.write(
        "a.cpp",
        "int f(long) { return 0; }\nint f(int) { return 1; }\nint f(char) { return 3; }\n",
    );
    project.write("a.py", script("    stir()\n"));
    project.commit("Change");

    assert_eq!(subjects(&project, &["history", "f(int)"]), ["Begin"]);
    assert_eq!(subjects(&project, &["history", "f(long)"]), ["Change"]);
    assert_eq!(
        subjects(&project, &["history", "f(char)"]),
        ["Change", "Begin"]
    );
    assert_eq!(
        subjects(&project, &["history", "boil"]),
        ["Change", "Begin"]
    );
}

#[test]
fn both_branches_count_and_a_merge_only_for_lines_of_its_own() {
    needs_git!();
    let project = Project::house();
    let fixed = DOOR.replace("-1", "-2");
    project.git(&["checkout", "-b", "stable"]);
    project.write("door.c", &fixed);
    project.commit("Fix on stable");
    project.git(&["checkout", "main"]);
    project.write("door.c", &fixed);
    project.commit("Fix on main");
    project.git(&["merge", "stable", "-m", "Merge"]);

    let mut found = subjects(&project, &["history", "open_door"]);
    found.sort();
    assert_eq!(found, ["Begin", "Fix on main", "Fix on stable"]);

    project.git(&["checkout", "stable"]);
    project.write("door.c", fixed.replace("knock", "rap"));
    project.commit("Rap");
    project.git(&["checkout", "main"]);
    project.git(&["merge", "stable", "--no-commit"]);
    project.write("door.c", DOOR.replace("-1", "-3"));
    project.commit("Merge, and meddle");
    assert_eq!(
        subjects(&project, &["history", "open_door"])[0],
        "Merge, and meddle"
    );
}

#[test]
fn hist_keeps_the_files_of_the_commits_that_say_so() {
    needs_git!();
    let project = Project::house();
    project.write("shed.c", "int open_door();\n");
    project.commit("Empty the shed\n\nIt fixes BUG-12 (a.k.a. the leak).");

    for text in ["BUG-12", "bug-12", "\"(a.k.a. the\""] {
        assert_eq!(
            project.places(&["search", &format!("refs:open_door hist:{text}")]),
            ["shed.c:1"]
        );
    }
    assert_eq!(project.places(&["search", "hist:leak"]), ["shed.c:1"]);
    assert_eq!(
        project
            .places(&["search", "refs:open_door -hist:leak"])
            .len(),
        3
    );
    assert!(
        project
            .places(&["search", "hist:Leak OR hist:--all"])
            .is_empty()
    );
    assert!(
        project
            .places(&["--rev", "HEAD~1", "search", "hist:leak"])
            .is_empty()
    );
}

#[test]
fn a_branch_counts_although_another_renamed_the_file_meanwhile() {
    needs_git!();
    let project = Project::house();
    project.git(&["checkout", "-b", "side"]);
    project.write("door.c", DOOR.replace("return -1", "return -2"));
    project.commit("Refuse louder");

    project.git(&["checkout", "main"]);
    project.git(&["mv", "door.c", "gate.c"]);
    project.commit("Rename");
    project.git(&["merge", "side", "-m", "Join"]);

    let mut found = subjects(&project, &["history", "open_door"]);
    found.sort();
    assert_eq!(found, ["Begin", "Refuse louder", "Rename"]);
}
