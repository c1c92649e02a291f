//! The links that the text does not spell.

use crate::marked::{checkout, fields, unindent};
use crate::project::Project;

fn drivers() -> Project {
    checkout(&[
        (
            "ops.h",
            "
            struct ops { int id; int (*read)(int); };
            struct other { int (*read)(int); };
            ",
        ),
        (
            "disk.c",
            r#"
            #include "ops.h"
            static int disk_read(int n) { return n; }
            static int tape_read(int n) { return n; }
            static int net_read(int n) { return n; }
            struct ops disk = { .read = disk_read };
            struct ops tape = { 1, tape_read };
            void init(struct ops *o, struct other *x) {
              o->read = &net_read;
              x->read = tape_read;
            }
            "#,
        ),
        (
            "core.c",
            r#"
            #include "ops.h"
            int dispatch(struct ops *o) {
              return o->read(1);
            }
            int entry(struct ops *o) {
              return dispatch(o);
            }
            "#,
        ),
    ])
}

#[test]
fn a_function_pointer_member_is_a_virtual_method() {
    let project = drivers();
    assert_eq!(
        fields(
            &project,
            &["overrides", "ops.read"],
            &["line", "name", "leads_to"]
        ),
        "5 disk_read disk.c:2:12, 6 tape_read disk.c:3:12, 8 net_read disk.c:4:12"
    );
    assert_eq!(
        fields(
            &project,
            &["callers", "disk_read"],
            &["path", "line", "certain"]
        ),
        "disk.c 5 false, core.c 3 false"
    );
    assert_eq!(
        fields(&project, &["callees", "dispatch"], &["name", "certain"]),
        "read true, disk_read false, tape_read false, net_read false"
    );
}

#[test]
fn reach_marks_indirect_hops_and_says_when_there_is_no_chain() {
    let project = drivers();
    assert_eq!(
        fields(
            &project,
            &["reach", "entry", "net_read"],
            &["line", "certain"]
        ),
        "6 true, 3 false"
    );
    let none = project.run(&["reach", "net_read", "entry"]);
    assert_eq!(none.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&none.stderr).contains("found no chain"));
}

#[test]
fn expand_goes_a_level_at_a_time() {
    let project = checkout(&[(
        "a.c",
        "
        #define N 7
        #define JOIN(a, b) a##b
        #define CAT(a, b) JOIN(a, b)
        #define LOG(f, ...) log(#f, ##__VA_ARGS__)
        int CAT(v, N);
        LOG(hi);
        ",
    )]);
    assert_eq!(
        project.output(&["expand", "a.c:5:5", "--levels", "1"]),
        "JOIN(v, N)\n"
    );
    assert_eq!(project.output(&["expand", "a.c:5:5"]), "v7\n");
    project.write(
        "b.c",
        unindent(
            "
            #define G(a, ...) g(a __VA_OPT__(,) __VA_ARGS__)
            G(1)
            G(1, 2)
            ",
        ),
    );
    assert_eq!(
        [
            project.output(&["expand", "b.c:2:1"]),
            project.output(&["expand", "b.c:3:1"])
        ],
        ["g(1)\n", "g(1, 2)\n"]
    );
    assert_eq!(project.output(&["expand", "a.c:6:1"]), "log(\"hi\")\n");
}

#[test]
fn a_record_leads_to_its_uses_and_an_opcode_to_both_halves() {
    let project = checkout(&[
        (
            "a.td",
            "
            def int_copy;
            multiclass Two {
              def rr;
            }
            defm ADD : Two;
            ",
        ),
        (
            "a.cpp",
            "
            int a = Intrinsic::copy;
            int b = Toy::ADDrr;
            int copy;
            ",
        ),
    ]);
    assert_eq!(project.places(&["uses", "int_copy"]), ["a.cpp:1"]);
    assert_eq!(project.places(&["def", "a.cpp:2:14"]), ["a.td:5", "a.td:3"]);
    assert_eq!(project.places(&["uses", "ADD"]), ["a.cpp:2"]);
}

#[test]
fn a_checkout_adds_conventions_of_its_own() {
    let settings = r#"
        [macros]
        HANDLER = { kind = "function", name = "on_$1" }

        [[generated]]
        name = "HAVE_*"
        record = "*"
        language = "cmake"
    "#;
    let project = checkout(&[
        (".xrtui.toml", settings),
        ("a.c", "HANDLER(click) { return HAVE_ZIP; }\n"),
        ("CMakeLists.txt", "option(ZIP \"\")\n"),
    ]);
    assert_eq!(project.places(&["search", "defs:on_click"]), ["a.c:1"]);
    assert_eq!(project.places(&["def", "a.c:1:25"]), ["CMakeLists.txt:1"]);
}

#[test]
fn the_asking_files_architecture_comes_first_even_if_no_arm_of_it_is_on() {
    let project = checkout(&[
        ("arch/a/include/asm/page.h", "#define PAGE 1\n"),
        (
            "arch/b/include/asm/page.h",
            "
            #if defined(SMALL)
            #define PAGE 2
            #elif defined(BIG)
            #define PAGE 3
            #endif
            ",
        ),
        (
            "arch/b/mm.c",
            "
            #include <asm/page.h>
            int n = PAGE;
            ",
        ),
    ]);
    assert_eq!(
        project.places(&["def", "arch/b/mm.c:2:9"]),
        [
            "arch/b/include/asm/page.h:2",
            "arch/b/include/asm/page.h:4",
            "arch/a/include/asm/page.h:1"
        ]
    );
}

#[test]
fn twins_rank_by_nearness_preference_and_configuration() {
    let user = "
        #include <asm/page.h>
        int n = PAGE;
    ";
    let project = checkout(&[
        ("arch/a/include/asm/page.h", "#define PAGE 1\n"),
        ("arch/b/include/asm/page.h", "#define PAGE 2\n"),
        ("arch/b/mm.c", user),
        ("mm/core.c", user),
        (
            "k.c",
            "
            #ifdef CONFIG_BIG
            #define K 1
            #else
            #define K 2
            #endif
            int k = K;
            ",
        ),
    ]);
    assert_eq!(
        project.places(&["def", "arch/b/mm.c:2:9"]),
        ["arch/b/include/asm/page.h:1", "arch/a/include/asm/page.h:1"]
    );
    assert_eq!(
        project.places(&["def", "--prefer", "arch/b", "mm/core.c:2:9"])[0],
        "arch/b/include/asm/page.h:1"
    );
    assert_eq!(
        fields(&project, &["def", "k.c:6:9"], &["line", "reason"]),
        "4 #else of #ifdef CONFIG_BIG, 2 #ifdef CONFIG_BIG"
    );
    project.write(".config", "CONFIG_BIG=y\n");
    assert_eq!(project.places(&["def", "k.c:6:9"]), ["k.c:2"]);
}

#[test]
fn a_log_line_leads_to_its_literal() {
    let project = checkout(&[
        (
            "a.c",
            r#"
            void f(void) {
              log("disk %s: "
                  "lost %" PRIu64 " of %-4d blocks\n");
              log("disk %s is fine");
            }
            "#,
        ),
        (
            "b.td",
            "def e : Error<\"cannot %select{add|join}0 %1 and %2 here\">;\n",
        ),
        (
            "c.rs",
            "fn f() { println!(\"retrying {} in {wait:?} seconds\"); }\n",
        ),
    ]);
    let first = |line: &str| {
        project
            .places(&["search", &format!("message:\"{line}\"")])
            .remove(0)
    };
    assert_eq!(
        first("[ 12.5] kernel: disk sda: lost 7 of 90 blocks"),
        "a.c:2"
    );
    assert_eq!(
        first("x.c:1:2: error: cannot join int and float here"),
        "b.td:1"
    );
    assert_eq!(first("WARN retrying upload in 3 seconds"), "c.rs:1");
    assert_eq!(project.places(&["def", "f+0x86/0x130"]).len(), 2);
}

#[test]
fn a_log_line_is_found_after_a_timestamp_and_several_prefixes() {
    let project = Project::new(&[
        (
            "clock.c",
            "char *when = \"%04d-%02d-%02dT%02d:%02d:%02d.%06d+%02d:%02d\";\n",
        ),
        (
            "kill.c",
            "char *m = \"Killed process %d (%s) total:%dkB, shared:%dkB, locked:%dkB\\n\";\n",
        ),
        (
            "volume.c",
            "char *m = \"the volume is read-only from now on\";\n",
        ),
        ("short.c", "char *m = \"bad fd %d\";\n"),
    ]);
    for number in 0..450 {
        project.write(format!("a{number}.c"), "char *who = \"kernel myhost\";\n");
    }

    let prefixes = [
        "Dec 31 07:00:00 myhost kernel: [   12.345678] sd 0:0:0:0: [sda] ",
        "2026-12-31T07:00:00.123456+00:00 myhost kernel: app[77]: ERROR: ",
        "[Thu Dec 31 07:00:00 2026] kernel: usb 1-1: ",
    ];
    for prefix in prefixes {
        for (body, place) in [
            ("Killed process 12 (cat) total:5kB, shared:3kB", "kill.c:1"),
            ("is read-only from", "volume.c:1"),
            ("bad fd 3", "short.c:1"),
        ] {
            let found = project.places(&["search", &format!("message:\"{prefix}{body}\"")]);
            assert_eq!(
                found.first().map(String::as_str),
                Some(place),
                "{prefix}{body}"
            );
        }
    }
}

#[test]
fn a_log_line_may_only_look_as_if_it_had_a_timestamp() {
    let literals = "char *a = \"Bad %d:%d ratio\";\nchar *b = \"00:00:00:00:00:00\";\nchar *c = \"%d:%d ratio\";\n";
    let project = Project::new(&[("a.c", literals)]);

    for (line, place) in [
        ("Bad 16:10 ratio", "a.c:1"),
        ("00:00:00:00:00:00", "a.c:2"),
        ("16:10 ratio", "a.c:3"),
    ] {
        assert_eq!(
            project.places(&["search", &format!("message:\"{line}\"")])[0],
            place
        );
    }
}

#[test]
fn after_a_timestamp_a_whole_literal_comes_before_a_longer_one() {
    let project = Project::new(&[
        ("a.c", "char *a = \"Out of memory for the headers\";\n"),
        ("tests/b.c", "char *b = \"Out of memory\";\n"),
    ]);
    let found = project.places(&[
        "search",
        "message:\"Dec 31 08:39:33 h app[1]: Out of memory\"",
    ]);
    assert_eq!(found[0], "tests/b.c:1");
}
