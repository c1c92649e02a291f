//! Revisions, changes and histories, beside what Git does in their place. The tree must be a clone.

use std::fs;

use crate::Bench;
use crate::measure::{compare, run};

const ROUNDS: usize = 7;

/// How many commits back the revision is, along first parents.
const DISTANCE: &str = "HEAD~300";

pub fn times(bench: &Bench, name: &str) {
    let ours = |arguments: &[&str]| run(&mut bench.xrtui(arguments)).seconds;
    let git = |arguments: &[&str]| run(&mut bench.command("git", arguments)).seconds;
    let at_revision = || ours(&["--rev", DISTANCE, "def", name]);

    let first_visit = || {
        for cache in fs::read_dir(bench.scratch.path().join("cache")).unwrap() {
            let _ = fs::remove_dir_all(cache.unwrap().path().join("revisions"));
        }
        at_revision()
    };
    let grep = || git(&["grep", "-w", name, DISTANCE]);
    compare(
        "a revision's first answer",
        "git grep",
        ROUNDS,
        first_visit,
        grep,
    );
    compare("its second", "git grep", ROUNDS, at_revision, grep);
    compare(
        "its second",
        "the working tree",
        ROUNDS,
        at_revision,
        || ours(&["def", name]),
    );

    let range = format!("{DISTANCE}..HEAD");
    compare(
        "changes since then",
        "git diff",
        ROUNDS,
        || ours(&["changes", &range]),
        || git(&["diff", &range]),
    );

    let definition = bench.xrtui(&["def", name]).output().unwrap().stdout;
    let definition = String::from_utf8(definition).unwrap();
    let (path, _) = definition.split_once(':').expect("the name is defined");
    let log = || git(&["log", &format!("-L/^[a-z].*[ *]{name}(/,/^}}/:{path}")]);
    compare(
        "a function's history",
        "git log -L",
        ROUNDS,
        || ours(&["history", name]),
        log,
    );
}
