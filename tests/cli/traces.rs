//! `trace`, and a linker's names as targets. The traces under `fixtures/traces/printed` are as the
//! tools printed them for the programs beside them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project::Project;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/traces");

/// Each trace's hits. One with a `?` is not certain.
#[rustfmt::skip]
const EXPECTED: [(&str, &str); 22] = [
    ("asan-clang", "ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33 main.cpp:32 main.cpp:31"),
    ("asan-gcc", "ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33 main.cpp:32 main.cpp:31"),
    ("valgrind", "ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33 main.cpp:32 main.cpp:31"),
    ("ubsan", "ledger.cpp:8 ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33"),
    ("gdb", "ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33"),
    ("lldb", "ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33"),
    ("llvm", "ledger.cpp:8 ledger.cpp:17 ledger.cpp:24 main.cpp:12 main.cpp:33?"),
    ("gdb-no-lines", "ledger.cpp:7 ledger.cpp:24? main.cpp:12? main.cpp:33?"),
    ("perf", "ledger.cpp:7 ledger.cpp:24? main.cpp:12? main.cpp:33?"),
    ("glibc", "ledger.cpp:22 main.cpp:12? main.cpp:33?"),
    ("llvm-no-symbolizer", "ledger.cpp:22 main.cpp:12? main.cpp:33?"),
    ("kernel", "valve.c:12 valve.c:20 valve.c:36? valve.c:44"),
    ("gcc", "report.cpp:4 report.cpp:1 report.cpp:4 report.h:4"),
    ("clang", "report.cpp:4 report.cpp:4 report.cpp:1 report.h:4 report.cpp:4"),
    ("ld", "ledger.cpp:20"),
    ("lld", "ledger.cpp:20"),
    ("python", "recipes.py:13 recipes.py:10 recipes.py:6 recipes.py:6"),
    ("java", "Till.java:8 Till.java:13 Till.java:13 Till.java:17"),
    ("go", "shelf.go:8 main.go:8 main.go:7"),
    ("rust", "tide.rs:16 tide.rs:16 tide.rs:11 main.rs:5 main.rs:6"),
    ("rust-no-lines", "tide.rs:16 tide.rs:15? tide.rs:11? main.rs:5? main.rs:3"),
    ("node", "route.js:8 route.js:3 route.js:3 route.js:11"),
];

fn programs() -> Project {
    let project = Project::new(&[]);
    let root = Path::new(FIXTURES).join("project");
    for entry in ignore::Walk::new(&root)
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        project.write(
            entry.path().strip_prefix(&root).unwrap(),
            fs::read(entry.path()).unwrap(),
        );
    }
    project
}

fn printed(name: &str) -> String {
    fs::read_to_string(format!("{FIXTURES}/printed/{name}.txt")).unwrap()
}

fn hits(project: &Project, trace: &str) -> String {
    let output = project.run_on(trace, &["trace", "-", "--format", "json"]);
    let place = |line: &str| {
        let hit: Value = serde_json::from_str(line).unwrap();
        let name = hit["path"].as_str().unwrap().rsplit('/').next().unwrap();
        format!(
            "{name}:{}{}",
            hit["line"],
            if hit["certain"] == true { "" } else { "?" }
        )
    };
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(place)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each trace must give the same hits after something has happened to each of its lines.
#[track_caller]
fn assert_survives(mishap: impl Fn(&str) -> String) {
    let project = programs();
    let wrong = EXPECTED.iter().filter_map(|(name, expected)| {
        let found = hits(
            &project,
            &printed(name).lines().map(&mishap).collect::<String>(),
        );
        (found != *expected).then(|| format!("{name}: {found}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn each_tools_frames_stand_on_their_lines() {
    assert_survives(|line| format!("{line}\n"));
}

#[test]
fn a_log_or_a_mail_changes_nothing() {
    assert_survives(|line| format!("2020-02-03T12:00:00.1234567Z {line}\r\n"));
    assert_survives(|line| format!("> Feb  3 12:00:00 mill app[12]: \x1b[1m{line}\x1b[0m\n"));
}

#[test]
fn lines_that_a_terminal_broke_are_whole_again() {
    assert_survives(|line| {
        let letters: Vec<char> = line.chars().collect();
        let rows: Vec<String> = letters.chunks(80).map(String::from_iter).collect();
        rows.join("\n") + "\n"
    });
}

#[test]
fn a_line_that_has_left_its_function_is_put_right_and_doubted() {
    let project = programs();
    let ledger = fs::read_to_string(project.root().join("native/ledger.cpp")).unwrap();
    project.write("native/ledger.cpp", "\n".repeat(30) + &ledger);
    let after_edit = "ledger.cpp:37? ledger.cpp:47? ledger.cpp:54? main.cpp:12 main.cpp:33";
    assert_eq!(hits(&project, &printed("gdb")), after_edit);

    fs::rename(
        project.root().join("native/ledger.cpp"),
        project.root().join("native/books.cpp"),
    )
    .unwrap();
    assert_eq!(
        hits(&project, &printed("gdb")),
        after_edit.replace("ledger", "books")
    );
}

#[test]
fn frames_from_outside_are_listed_and_never_taken_for_namesakes() {
    let project = programs();
    project.write(
        "compat/libc-start.c",
        "int other(void) { return 0; }\nint __libc_start_call_main(void) { return 0; }\n",
    );
    project.write("__init__.py", "def loads(text):\n    pass\n");
    assert_eq!(hits(&project, &printed("perf")).split(' ').count(), 4);
    assert_eq!(hits(&project, &printed("asan-gcc")).split(' ').count(), 7);
    assert_eq!(hits(&project, &printed("python")).split(' ').count(), 4);

    let text = project
        .run_on(printed("perf"), &["trace", "-", "--format", "text"])
        .stdout;
    assert!(
        String::from_utf8(text)
            .unwrap()
            .ends_with("__libc_start_call_main  (outside)\n")
    );
}

#[test]
fn the_kernels_wrappers_guesses_tail_calls_and_decoded_frames_are_understood() {
    let project = Project::new(&[
        (
            "fs/pipe.c",
            "static int fill(int size)\n{\n    return size;\n}\nint pour(int size)\n{\n    return fill(size);\n}\n",
        ),
        (
            "fs/tap.c",
            "int pour(int);\nSYSCALL_DEFINE1(tap, int, size)\n{\n    size++;\n    return pour(size) + 1;\n}\n",
        ),
        (
            "net/pipe.c",
            "static int fill(int size)\n{\n    return 0;\n}\nint leak(void)\n{\n    return 0;\n}\n",
        ),
    ]);

    let oops = "[ 1.5] RIP: 0010:fill.part.0+0x5/0xd\n[ 1.5]  ? leak+0x1/0x9\n[ 1.5]  __x64_sys_tap+0x12/0x2a\n";
    assert_eq!(hits(&project, oops), "pipe.c:1? pipe.c:5? tap.c:5?");
    assert!(
        String::from_utf8(project.run_on(oops, &["trace", "-"]).stdout)
            .unwrap()
            .starts_with("fs/pipe.c:1:")
    );

    for decoded in [
        " fill fs/pipe.c:3 [inline]\n pour+0x1/0x9 fs/pipe.c:7\n __se_sys_tap+0x1/0x9 fs/tap.c:5\n",
        "pour (./fs/pipe.c:3 fs/pipe.c:7)\n__x64_sys_tap (/src/linux/fs/tap.c:5)\n",
    ] {
        assert_eq!(hits(&project, decoded), "pipe.c:3 pipe.c:7 tap.c:5");
    }
}

#[test]
fn text_with_no_frames_says_so() {
    let output = programs().run_on(
        "#1 fan of tables\n2: apples\nmeet me at 10:30\n",
        &["trace", "-"],
    );
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "xrtui: found no frame and no error in standard input\n"
    );
}

#[test]
fn a_linkers_name_is_a_target() {
    let project = programs();
    project.write(
        "sys.c",
        "SYSCALL_DEFINE1(tap, int, size)\n{\n    return 0;\n}\n",
    );

    let long =
        "_ZN5books6Ledger4postEPKNS_5EntryERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEi";
    for (name, place) in [
        ("_ZN5books6Ledger4postEl", "native/ledger.cpp:20"),
        ("`__ZN5books6Ledger4postEl'", "native/ledger.cpp:20"),
        ("_ZN5books6Ledger4postEl.cold", "native/ledger.cpp:20"),
        (
            "books::Ledger::post(long) [clone .isra.0]",
            "native/ledger.cpp:20",
        ),
        (long, "native/ledger.cpp:22"),
        ("_ZTVN5books7AuditorE", "native/ledger.h:10"),
        ("vtable for books::Auditor", "native/ledger.h:10"),
        (
            "_Z9close_dayIN5books6LedgerEElRT_PKNS0_5EntryE",
            "native/main.cpp:10",
        ),
        (
            "_ZN4main4tide9height_at17h904d125bf0201f83E",
            "rust/src/tide.rs:15",
        ),
        (
            "<main::tide::Table as main::tide::Gauge>::read",
            "rust/src/tide.rs:10",
        ),
        ("read_pressure.constprop.0", "kernel/valve.c:12"),
        ("__x64_sys_tap", "sys.c:1"),
    ] {
        assert_eq!(project.places(&["def", name]), [place], "{name}");
    }
}

#[test]
fn the_frames_of_a_recursion_are_no_broken_line() {
    let project = Project::new(&[(
        "walk.c",
        "int walk_the_whole_tree(int depth)\n{\n    return walk_the_whole_tree(depth + 1) + 1;\n}\n",
    )]);
    for frame in [
        "[ 1.500000]  walk_the_whole_tree+0x1c/0x90 walk.c:3\n",
        " walk_the_whole_tree+0x1c/0x90 /src/build/walk.c:3\n",
        "./mill(walk_the_whole_tree+0x61)[0x55915a905a90]\n",
    ] {
        assert_eq!(
            hits(&project, &frame.repeat(4)).split(' ').count(),
            4,
            "{frame}"
        );
    }
}

#[test]
fn another_class_project_or_library_is_never_certain() {
    let project = Project::new(&[
        (
            "db/store.cc",
            "namespace mill {\nstruct Store { int get(); };\nint Store::get()\n{\n    return 1;\n}\n}\n",
        ),
        ("util.c", "int inflate(void)\n{\n    return 0;\n}\n"),
    ]);
    for (frame, expected) in [
        (
            "#0 0x1 in mill::Store::get (this=0x1) at /src/db/store.cc:5",
            "store.cc:5",
        ),
        (
            "#0 0x1 in mill::Cache::get (this=0x1) at /src/db/store.cc:5",
            "store.cc:5?",
        ),
        (
            "#0 0x1 in forge::Store::get (this=0x1) at /src/db/store.cc:5",
            "store.cc:5?",
        ),
        ("#0 0x1 in inflate () from /usr/lib/libz.so.1", "util.c:1?"),
        ("/opt/other/util.c:3:5: error: no", "util.c:3?"),
    ] {
        assert_eq!(hits(&project, frame), expected, "{frame}");
    }
}

/// The folders of a trace's hits.
fn folders(project: &Project, trace: &str) -> Vec<String> {
    let output = String::from_utf8(project.run_on(trace, &["trace", "-"]).stdout).unwrap();
    output
        .lines()
        .map(|line| {
            line.split_once(".c:")
                .unwrap()
                .0
                .rsplit_once('/')
                .unwrap()
                .0
                .to_owned()
        })
        .collect()
}

#[test]
fn a_module_and_an_architecture_choose_among_namesakes() {
    let function = |name: &str| format!("static int {name}(void)\n{{\n    return 0;\n}}\n");
    let project = Project::new(&[
        (
            "drivers/fast/Makefile",
            "obj-$(CONFIG_FAST) += fast-net.o\nfast-net-y := main.o\n",
        ),
        (
            "drivers/fast/main.c",
            &(function("poll_ring") + &function("reset_chip")),
        ),
        ("drivers/slow/Makefile", "obj-$(CONFIG_SLOW) += slow.o\n"),
        ("drivers/slow/main.c", &function("poll_ring")),
        (
            "arch/mips/idle.c",
            &(function("rest") + &function("mips_trap")),
        ),
        (
            "arch/x86/idle.c",
            &(function("rest") + &function("x86_trap")),
        ),
        ("kernel/loop.c", &function("run")),
    ]);

    assert_eq!(
        folders(&project, " poll_ring+0x1/0x9 [fast_net]\n"),
        ["drivers/fast"]
    );
    assert_eq!(
        folders(&project, " poll_ring+0x1/0x9 [slow]\n"),
        ["drivers/slow"]
    );
    assert_eq!(hits(&project, " poll_ring+0x1/0x9 [vendor]\n"), "");
    assert_eq!(
        hits(&project, " reset_chip+0x1/0x9 [vendor]\n"),
        "main.c:5?"
    );

    for architecture in ["mips", "x86"] {
        let trace =
            format!(" {architecture}_trap+0x1/0x9\n run+0x1/0x9\n run+0x1/0x9\n rest+0x1/0x9\n");
        assert_eq!(folders(&project, &trace)[3], format!("arch/{architecture}"));
    }
}

#[test]
fn the_frame_before_shows_that_a_line_has_moved_within_its_function() {
    let text = "\
int fill(void)
{
    return 1;
}
int pour(int (*tap)(void))
{
    int size = 0;
    size += tap();
    size += MAYBE(tap,
        drip);
    return size + fill(
    );
}
int drip(void)
{
    return 2;
}
";
    let project = Project::new(&[("fs/pipe.c", text)]);

    for (trace, expected) in [
        (
            " fill+0x1/0x9 fs/pipe.c:3\n pour+0x1/0x9 fs/pipe.c:12\n",
            "pipe.c:3 pipe.c:12",
        ),
        (
            " fill+0x1/0x9 fs/pipe.c:3\n pour+0x1/0x9 fs/pipe.c:7\n",
            "pipe.c:3 pipe.c:11?",
        ),
        (
            " fill+0x1/0x9 fs/pipe.c:3\n pour+0x1/0x9 fs/pipe.c:8\n",
            "pipe.c:3 pipe.c:8?",
        ),
        (
            " fill fs/pipe.c:3 [inline]\n pour+0x1/0x9 fs/pipe.c:8\n",
            "pipe.c:3 pipe.c:11?",
        ),
        (" drip+0x1/0x9\n pour+0x1/0x9\n", "pipe.c:14 pipe.c:10?"),
    ] {
        assert_eq!(hits(&project, trace), expected, "{trace}");
    }
}

#[test]
fn a_lambda_as_a_result_and_lldbs_call_operator_are_read_right() {
    let project = Project::new(&[(
        "a.cpp",
        "struct Box {\n    int operator()(int depth)\n    {\n        return depth;\n    }\n};\nvoid start()\n{\n}\n",
    )]);
    assert_eq!(
        hits(
            &project,
            "frame #7: 0x56d4 g`Box::operator(this=0x1, depth=0)(int) at a.cpp:4:9"
        ),
        "a.cpp:4"
    );
    assert_eq!(
        hits(
            &project,
            "#1 0x5376 in start()::{lambda(int)#1} std::for_each<int*, start()::{lambda(int)#1}>(int*) ()"
        ),
        ""
    );
}

#[test]
fn each_further_stack_has_its_heading() {
    let text = programs()
        .run_on(printed("asan-clang"), &["trace", "-", "--format", "text"])
        .stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("\n\nfreed by thread T0 here\n"), "{text}");
    assert!(
        text.contains("\n\npreviously allocated by thread T0 here\n"),
        "{text}"
    );
}
