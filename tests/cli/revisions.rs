//! `--rev`, and that no question about the past runs or writes anything.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::needs_git;
use crate::project::Project;

const QUESTIONS: [&[&str]; 9] = [
    &["def", "knock"],
    &["def", "old/attic.c:2:33"],
    &["uses", "is_locked"],
    &["callers", "open_door"],
    &["outline", "old/attic.c"],
    &["includers", "door.h"],
    &["symbols", "k"],
    &["search", "door", "--sort", "path"],
    &["search", "refs:ring"],
];

/// The house had an attic, and is now being rebuilt.
fn changed_house() -> Project {
    let project = Project::house();
    project.write(
        "old/attic.c",
        "#include \"../door.h\"\nint peek(struct door *d) { d->locked = 0; return 1; }\n",
    );
    project.commit("Add an attic");
    project.git(&["tag", "then"]);
    project.git(&["rm", "-r", "old"]);
    project.rebuild_house();
    project.commit("Rebuild");
    project.write("shed.c", "int door_of_shed;\n");
    project.write("untracked.c", "int door_that_is_new;\n");
    project
}

#[test]
fn a_revision_answers_as_a_checkout_of_it_does() {
    needs_git!();
    let project = changed_house();
    let ask =
        |before: &[&str]| QUESTIONS.map(|question| project.json(&[before, question].concat()));
    let first = ask(&["--rev", "then"]);

    assert!(
        project
            .places(&["--rev", "HEAD", "def", "knock"])
            .is_empty()
    );
    assert_eq!(ask(&["--rev", "then"]), first);
    assert_eq!(project.places(&["def", "ring"]), ["door.c:16"]);

    project.git(&["clean", "-f"]);
    project.git(&["checkout", "-f", "then"]);
    assert_eq!(ask(&[]), first);
    assert!(first[..8].iter().all(|answer| !answer.is_empty()));
}

#[test]
fn a_file_that_keeps_its_size_and_its_time_is_not_taken_for_the_committed_one() {
    needs_git!();
    let project = Project::repository(&[("a.c", "int one;\n")]);
    let file = project.root().join("a.c");
    let written = file.metadata().unwrap().modified().unwrap();
    project.output(&["index"]);

    project.write("a.c", "int two;\n");
    fs::File::options()
        .write(true)
        .open(&file)
        .unwrap()
        .set_modified(written)
        .unwrap();
    assert_eq!(project.places(&["--rev", "HEAD", "def", "one"]), ["a.c:1"]);
    assert_eq!(project.json(&["changes", "."]).len(), 2);
}

#[test]
fn only_a_few_revisions_keep_their_caches() {
    needs_git!();
    let project = Project::repository(&[]);
    for number in 0..12 {
        project.write("a.c", format!("int n{number};\n"));
        project.commit("Count");
    }
    for back in 0..12 {
        let places = project.places(&[
            "--rev",
            &format!("HEAD~{back}"),
            "def",
            &format!("n{}", 11 - back),
        ]);
        assert_eq!(places, ["a.c:1"]);
    }

    let cache = PathBuf::from(project.json(&["status"])[0]["cache"].as_str().unwrap());
    assert_eq!(fs::read_dir(cache.join("revisions")).unwrap().count(), 8);
}

fn times_in(project: &Project) -> BTreeMap<PathBuf, SystemTime> {
    let entries = ignore::WalkBuilder::new(project.root())
        .standard_filters(false)
        .build()
        .flatten();
    entries
        .map(|entry| {
            (
                entry.path().to_owned(),
                entry.metadata().unwrap().modified().unwrap(),
            )
        })
        .collect()
}

#[test]
fn a_repositorys_settings_get_no_program_run_and_nothing_is_written() {
    needs_git!();
    let project = changed_house();
    project.write(".gitattributes", "* filter=f diff=d merge=m\n");
    project.git(&["remote", "add", "origin", "https://github.example/a/b"]);

    // A signature need not be good for Git to run the program that checks it.
    let object = project.git(&["cat-file", "commit", "HEAD"]);
    let signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n";
    fs::write(
        project.home().join("signed"),
        object.replacen("\n\n", signature, 1),
    )
    .unwrap();
    let signed = project.git(&["hash-object", "-w", "-t", "commit", "../home/signed"]);
    project.git(&["update-ref", "HEAD", signed.trim()]);

    let program = project.home().join("program");
    fs::write(&program, "#!/bin/sh\n: > \"$HOME/ran\"\n").unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    project.git(&["config", "log.showSignature", "true"]);
    #[rustfmt::skip]
    let settings = [
        "filter.f.clean", "filter.f.smudge", "filter.f.process", "diff.d.textconv", "diff.d.command", "diff.external",
        "core.fsmonitor", "core.pager", "pager.log", "gpg.program", "core.sshCommand", "core.alternateRefsCommand",
    ];
    for name in settings {
        project.git(&["config", name, program.to_str().unwrap()]);
    }

    let before = times_in(&project);
    for question in [
        &["changes", "."][..],
        &["changes", "HEAD"],
        &["changes", "then...HEAD"],
        &["history", "open_door"],
        &["link", "door.c:3"],
        &["search", "door hist:rebuild changed:HEAD"],
        &["--rev", "then", "def", "knock"],
    ] {
        assert!(project.run(question).status.success(), "{question:?}");
    }
    assert!(!project.home().join("ran").exists());
    assert_eq!(times_in(&project), before);
}
