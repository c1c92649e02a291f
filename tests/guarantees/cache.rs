//! Nothing that happens to the cache changes an answer.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;

use crate::checks::*;
use crate::project::{BINARY, Project};
use crate::terminal::Terminal;

fn numbered(files: usize) -> Project {
    let project = Project::new(&[("shared.h", "struct Base { int shared(); };\n")]);
    for number in 0..files {
        let text = format!(
            "#include \"shared.h\"\nstruct S{number} : Base {{}};\nint f{number}(Base b) {{ return b.shared(); }}\n"
        );
        project.write(format!("d{}/f{number}.cpp", number % 7), text);
    }
    project
}

const QUESTIONS: [&[&str]; 7] = [
    &["search", "refs:shared"],
    &["search", "\"return b\""],
    &["symbols", "f1"],
    &["callers", "Base::shared"],
    &["derived", "Base"],
    &["includers", "shared.h"],
    &["tags"],
];

fn answer(project: &Project, question: &[&str]) -> String {
    let output = survives(&mut project.command(question), "");
    assert!(output.status.success(), "{question:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Damages each file of a sound cache in turn, and asks one question after each.
fn assert_recovers(rounds: usize, mut damage: impl FnMut(&mut Vec<u8>)) {
    let project = numbered(20);
    settle(&project);
    let expected = QUESTIONS.map(|question| answer(&project, question));
    let sound: Vec<_> = cache_files(&project)
        .into_iter()
        .map(|path| (fs::read(&path).unwrap(), path))
        .collect();
    for round in 0..rounds {
        for (bytes, path) in sound.iter().filter(|(bytes, _)| !bytes.is_empty()) {
            sound
                .iter()
                .for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
            let (mut damaged, asked) = (bytes.clone(), round % QUESTIONS.len());
            damage(&mut damaged);
            fs::write(path, damaged).unwrap();
            assert_eq!(
                answer(&project, QUESTIONS[asked]),
                expected[asked],
                "round {round}, {}",
                path.display()
            );
        }
    }
}

#[test]
fn a_truncated_cache_is_rebuilt() {
    let mut random = fastrand::Rng::with_seed(1);
    assert_recovers(14, |bytes| {
        bytes.truncate(if random.u8(..4) == 0 {
            0
        } else {
            random.usize(..bytes.len())
        })
    });
}

#[test]
fn a_flipped_bit_is_caught() {
    let mut random = fastrand::Rng::with_seed(2);
    assert_recovers(70, |bytes| {
        let offset = random.usize(..bytes.len());
        bytes[offset] ^= 1 << random.u8(..8);
    });
}

#[test]
fn runs_of_any_bytes_at_either_end_or_between_are_caught() {
    let mut random = fastrand::Rng::with_seed(3);
    assert_recovers(42, |bytes| {
        let near = random.usize(..bytes.len().min(128));
        let start = [near, bytes.len() - 1 - near, random.usize(..bytes.len())][random.usize(..3)];
        let filler = [0, 0xff, random.u8(..)][random.usize(..3)];
        bytes
            .iter_mut()
            .skip(start)
            .take(random.usize(1..16))
            .for_each(|byte| *byte = filler);
    });
}

#[test]
fn the_cache_of_another_version_is_not_read() {
    let project = Project::new(&[("a.c", "int first;\n")]);
    settle(&project);
    let manifest = cache_folder(&project).join("manifest");
    // A manifest starts with its version's signature, and ends with a checksum.
    let mut bytes = fs::read(&manifest).unwrap();
    bytes.truncate(bytes.len() - 4);
    bytes[0] ^= 1;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(&manifest, bytes).unwrap();
    project.write("b.c", "int second;\n");
    assert_eq!(
        project.places(&["--no-refresh", "symbols", "second"]),
        ["b.c:1"]
    );
}

#[test]
fn a_missing_segment_is_rebuilt() {
    let project = numbered(5);
    settle(&project);
    let segments = cache_files(&project)
        .into_iter()
        .filter(|path| path.extension().is_some());
    assert!(segments.map(|path| fs::remove_file(path).unwrap()).count() > 0);
    assert_eq!(
        project.places(&["--no-refresh", "derived", "Base"]).len(),
        5
    );
}

#[test]
fn an_explorer_repairs_a_damaged_cache() {
    let project = numbered(20);
    settle(&project);
    for path in cache_files(&project)
        .into_iter()
        .filter(|path| path.extension().is_some())
    {
        let mut bytes = fs::read(&path).unwrap();
        let length = bytes.len();
        bytes[length / 4..length * 3 / 4].fill(0xff);
        fs::write(path, bytes).unwrap();
    }
    Terminal::explore(&project, &["-q", "refs:shared"]).wait_for(" in 21 file");
}

#[test]
fn a_run_that_is_killed_does_no_harm() {
    let project = numbered(1500);
    let cache = cache_folder(&project);
    // The folder gains the lock, the root's name, segments and the manifest, in that order.
    for entries in 1..=4 {
        project.output(&["index", "--clear"]);
        let mut child = project.command(&["index"]).spawn().unwrap();
        while child.try_wait().unwrap().is_none()
            && fs::read_dir(&cache).map_or(0, Iterator::count) < entries
        {
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(
            answer(&project, &["--no-refresh", "search", "refs:shared"])
                .lines()
                .count(),
            1501
        );
        assert_eq!(project.places(&["def", "f1499"]), ["d1/f1499.cpp:3"]);
    }
}

#[test]
fn commands_and_explorers_share_a_checkout() {
    let project = numbered(200);
    let mut terminal = Terminal::spawn(&project.command(&["-q", "refs:shared"]), 160, 30);
    for round in 1..=4 {
        project.write(
            format!("new{round}.cpp"),
            "int (Base::*pointer)() = &Base::shared;\n",
        );
        let start = |arguments: &[&str]| {
            project
                .command(arguments)
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        };
        let indexers = [start(&["index"]), start(&["index", "--rebuild"])];
        for search in [(); 4].map(|()| start(&["search", "refs:shared"])) {
            let output = search.wait_with_output().unwrap();
            assert_eq!(
                String::from_utf8_lossy(&output.stdout).lines().count(),
                201 + round
            );
        }
        assert_eq!(
            indexers.map(|mut indexer| indexer.wait().unwrap().code()),
            [Some(0); 2]
        );
        terminal.wait_for(&format!(" in {0} file", 201 + round));
    }
}

#[test]
fn with_no_place_for_a_cache_it_works_from_memory_and_says_so() {
    let project = numbered(3);
    let nowhere = project.root().join("shared.h/cache");
    let output = survives(
        project
            .command(&["def", "f2"])
            .env("XRTUI_CACHE_DIR", &nowhere),
        "",
    );
    assert!(
        output.stdout.starts_with(b"d2/f2.cpp:3:") && output.status.success(),
        "{output:?}"
    );
    assert!(
        complaints(&output).contains("working from memory"),
        "{output:?}"
    );
    let mut terminal = Terminal::spawn(
        project
            .command(&["-q", "refs:shared"])
            .env("XRTUI_CACHE_DIR", nowhere),
        160,
        30,
    );
    terminal.wait_for_all(&["working from memory", " in 4 file"], &[]);
}

#[test]
fn a_cache_that_fills_up_or_is_read_only_costs_no_answer() {
    let project = numbered(300);
    // Writes past the limit fail part of the way, as they do on a full disk.
    let line = r#"trap '' XFSZ; ulimit -f 4; exec "$0" def f2"#;
    let output = survives(&mut project.program("sh", &["-c", line, BINARY]), "");
    assert!(
        output.stdout.starts_with(b"d2/f2.cpp:3:") && complaints(&output).contains("from memory"),
        "{output:?}"
    );
    settle(&project);
    let folder = cache_folder(&project);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o500)).unwrap();
    let is_root = tempfile::tempfile_in(&folder).is_ok();
    project.write("new.c", "int newcomer;\n");
    let output = survives(&mut project.command(&["def", "newcomer"]), "");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).unwrap();
    assert!(
        output.stdout.starts_with(b"new.c:1:")
            && complaints(&output).contains("from memory") != is_root
    );
}

#[test]
fn only_its_owner_can_read_the_cache() {
    let project = numbered(3);
    settle(&project);
    for path in [cache_files(&project), vec![cache_folder(&project)]].concat() {
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{}",
            path.display()
        );
    }
}

#[test]
fn status_gives_the_size_and_a_command_clears_it() {
    let project = numbered(3);
    settle(&project);
    let size: u64 = cache_files(&project)
        .iter()
        .map(|path| path.metadata().unwrap().len())
        .sum();
    assert_eq!(status(&project)["cache_bytes"], size);
    let folder = cache_folder(&project);
    project.output(&["index", "--clear"]);
    assert!(!folder.exists());
}

#[test]
fn the_caches_of_vanished_checkouts_are_pruned_and_nothing_else() {
    let project = Project::new(&[("gone/a.c", "int a;\n"), ("kept/b.c", "int b;\n")]);
    let [gone, kept] = ["gone", "kept"].map(|folder| {
        Path::new(
            project.json(&["-C", folder, "status"])[0]["cache"]
                .as_str()
                .unwrap(),
        )
        .to_owned()
    });
    let foreign = gone.with_file_name("foreign");
    fs::create_dir(&foreign).unwrap();
    fs::remove_dir_all(project.root().join("gone")).unwrap();
    project.output(&["index"]);
    assert_eq!(
        [gone, kept, foreign].map(|folder| folder.exists()),
        [false, true, true]
    );
}

#[test]
fn many_edits_leave_the_cache_small() {
    let project = numbered(100);
    let size = || status(&project)["cache_bytes"].as_u64().unwrap();
    let at_first = size();
    for edit in 0..100 {
        project.write(
            format!("d{}/f{edit}.cpp", edit % 7),
            format!("int edited{edit};\n"),
        );
        project.output(&["index"]);
    }
    assert!(size() < 4 * at_first, "from {at_first} bytes to {}", size());
    assert!(
        cache_files(&project).len() < 30,
        "{:?}",
        cache_files(&project)
    );
}
