//! What a build's files say: `compile_commands.json`, `.config` and generated headers.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::project::Project;

const MAIN: &str = "\
#include <tuning.h>
#if SPEED == 2
int run(void) { return 2; }
#else
int run(void) { return 0; }
#endif
int main(void) { return run() + GAIN; }
";
const RUN: &str = "src/main.c:7:25";
const GAIN: &str = "src/main.c:7:33";

/// Only flags can tell which `run` and which `tuning.h` are meant.
fn engine() -> Project {
    Project::new(&[
        (".ignore", "build\n"),
        ("src/main.c", MAIN),
        ("calm/tuning.h", "#define GAIN 1\n"),
        ("fast lane/tuning.h", "#define GAIN 9\n"),
    ])
}

fn write_database(project: &Project, path: &str, entries: &[Value]) {
    project.write(path, serde_json::to_string_pretty(entries).unwrap());
}

fn fast_entry() -> Value {
    json!({"directory": ".", "file": "src/main.c", "command": "cc -DSPEED=2 -I'fast lane' -c src/main.c"})
}

/// Each hit as `path:line`, with a `?` if it is not certain.
fn answers(project: &Project, arguments: &[&str]) -> Vec<String> {
    let spell = |hit: &Value| {
        let doubt = if hit["certain"] == true { "" } else { "?" };
        format!("{}:{}{doubt}", hit["path"].as_str().unwrap(), hit["line"])
    };
    project.json(arguments).iter().map(spell).collect()
}

fn complaints(project: &Project, arguments: &[&str]) -> Vec<String> {
    let output = project.run(arguments);
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn assert_fast(project: &Project, flags: &[&str]) {
    let found = answers(project, &[&["def", RUN, GAIN], flags].concat());
    assert_eq!(found, ["src/main.c:3", "fast lane/tuning.h:1"]);
}

#[test]
fn without_a_database_nothing_is_settled() {
    assert_eq!(
        answers(&engine(), &["def", RUN]),
        ["src/main.c:5?", "src/main.c:3?"]
    );
}

#[test]
fn a_command_can_be_written_in_any_of_its_forms() {
    let project = engine();
    project.write("build/flags.rsp", "-D SPEED=2 @more.rsp @flags.rsp");
    project.write("build/more.rsp", "-isystem \"../fast lane\"");
    let build = project.root().join("build");

    for entry in [
        json!({"directory": "..", "file": "src/main.c", "arguments": ["cc", "-D", "SPEED=2", "-I", "fast lane"]}),
        json!({"directory": build, "file": "../src/main.c", "command": "ccache gcc @flags.rsp"}),
        json!({"directory": "..", "file": "src/main.c", "command": "cl /DSPEED=(1+1) /I\"fast lane\""}),
        json!({"directory": "..", "file": "src/main.c", "command": "cc -DSPEED=1 -USPEED -Wp,-DSPEED=2 -I'fast lane'"}),
    ] {
        write_database(&project, "build/compile_commands.json", &[entry]);
        assert_fast(&project, &[]);
    }
}

#[test]
fn a_macro_that_no_flag_defines_is_known_to_be_undefined() {
    let project = engine();
    let entry = json!({"directory": ".", "file": "src/main.c", "command": "cc -Icalm"});
    write_database(&project, "compile_commands.json", &[entry]);
    assert_eq!(answers(&project, &["def", RUN]), ["src/main.c:5"]);

    // A header that has yet to be generated may define it.
    project.write("calm/tuning.h", "#include \"unmade.h\"\n");
    assert_eq!(
        answers(&project, &["def", RUN]),
        ["src/main.c:5?", "src/main.c:3?"]
    );

    // And so may one of the system's.
    project.write("calm/tuning.h", "#include <pace.h>\n");
    project.write(
        project.home().join("system/usr/include/pace.h"),
        "#define SPEED 2\n",
    );
    assert_eq!(answers(&project, &["def", RUN]).len(), 2);
}

#[test]
fn a_command_that_is_read_only_in_part_leaves_macros_open() {
    let project = engine();
    project.write("first.h", "#define SPEED 2\n");
    let entry = |command: &str| json!({"directory": ".", "file": "src/main.c", "command": command});

    for commands in [
        &["cc -Icalm @missing.rsp"][..],
        &[""],
        &["cc -Icalm -include-pch all.pch"],
        &["cc -Icalm", "cc -Icalm -DSPEED='2"],
        &["cc -Icalm -include first.h", "cc -Icalm"],
    ] {
        let entries: Vec<Value> = commands.iter().copied().map(entry).collect();
        write_database(&project, "compile_commands.json", &entries);
        assert_eq!(answers(&project, &["def", RUN]).len(), 2, "{commands:?}");
    }

    project.write("calm/tuning.h", "#include CHOSEN\n");
    write_database(
        &project,
        "compile_commands.json",
        &[entry("cc -Icalm -DCHOSEN=<first.h>")],
    );
    assert_eq!(answers(&project, &["def", RUN]).len(), 2);
}

#[test]
fn a_link_among_the_headers_is_followed_as_a_compiler_would() {
    let project = engine();
    fs::create_dir(project.root().join("links")).unwrap();
    symlink(
        "../fast lane/tuning.h",
        project.root().join("links/tuning.h"),
    )
    .unwrap();

    let entry = json!({"directory": ".", "file": "src/main.c", "command": "cc -DSPEED=2 -Ilinks"});
    write_database(&project, "compile_commands.json", &[entry]);
    assert_fast(&project, &[]);
}

#[test]
fn two_commands_for_one_file_settle_only_what_they_agree_on() {
    let project = engine();
    let slow = json!({"directory": ".", "file": "src/main.c", "command": "cc -I'fast lane'"});
    write_database(&project, "compile_commands.json", &[fast_entry(), slow]);

    let found = answers(&project, &["def", RUN, GAIN]);
    assert_eq!(
        found,
        ["src/main.c:3?", "src/main.c:5?", "fast lane/tuning.h:1"]
    );
}

#[test]
fn a_header_takes_the_flags_of_a_file_that_includes_it() {
    let project = Project::new(&[
        ("a.cpp", "#include \"outer.h\"\n"),
        ("outer.h", "#include \"inner.h\"\n"),
        ("first.h", "#define WIDE 1\n"),
        (
            "inner.h",
            "#if WIDE && __cplusplus >= 202002L\nlong size;\n#else\nint size;\n#endif\nint *at = &size;\n",
        ),
    ]);
    let entry =
        json!({"directory": ".", "file": "a.cpp", "command": "c++ -std=gnu++20 -include first.h"});
    write_database(&project, "compile_commands.json", &[entry]);

    assert_eq!(answers(&project, &["def", "inner.h:6:12"]), ["inner.h:2"]);
}

#[test]
fn a_macro_of_the_command_says_where_it_is_from() {
    let project = engine();
    write_database(&project, "compile_commands.json", &[fast_entry()]);

    let output = project.run(&["def", "src/main.c:2:5"]);
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("-DSPEED=2"),
        "{output:?}"
    );
}

#[test]
fn a_database_from_another_path_is_read_as_if_made_here() {
    let project = engine();
    project.write("build/made/extra.h", "int extra;\n");
    project.write("src/other.c", "#include <extra.h>\nint *one = &extra;\n");

    let entry = |file: &str| {
        json!({
            "directory": "/ci/job-7/out",
            "file": format!("/ci/job-7/engine/src/{file}"),
            "arguments": ["cc", "-DSPEED=2", "-I/ci/job-7/engine/fast lane", "-I/ci/job-7/out/made"],
        })
    };
    write_database(
        &project,
        "build/compile_commands.json",
        &[entry("main.c"), entry("other.c")],
    );

    assert_fast(&project, &[]);
    assert_eq!(
        answers(&project, &["def", "src/other.c:2:13"]),
        ["build/made/extra.h:1"]
    );
    assert!(complaints(&project, &["def", RUN]).is_empty());
}

#[test]
fn a_database_as_people_save_it_is_read() {
    let project = engine();
    let text = serde_json::to_string_pretty(&[fast_entry()])
        .unwrap()
        .replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        project.write("compile_commands.json", bytes);
        assert_fast(&project, &[]);
    }
}

#[test]
fn a_broken_or_stale_database_gets_one_warning_and_serves_as_far_as_it_can() {
    let project = engine();
    let good = fast_entry();
    let gone = json!({"directory": ".", "file": "src/gone.c", "command": "cc"});

    for (text, cause) in [
        (format!("[{good},\n{{\"file\": \"src/cut"), "at line 2"),
        (
            format!("[7, {{\"file\": \"a.c\"}}, {good}]"),
            "2 entries with no file or no command",
        ),
        (format!("[{gone}, {good}, {gone}]"), "src/gone.c"),
    ] {
        project.write("compile_commands.json", text);
        assert_fast(&project, &[]);

        let said = complaints(&project, &["def", RUN, GAIN]);
        assert!(
            matches!(&said[..], [one] if one.contains("compile_commands.json") && one.contains(cause)),
            "{said:?}"
        );
    }

    for text in ["", "{}", "\0\0"] {
        project.write("compile_commands.json", text);
        let said = complaints(&project, &["def", RUN]);
        assert!(
            matches!(&said[..], [one] if one.ends_with("going on without it")),
            "{said:?}"
        );
    }
}

#[test]
fn the_compiler_is_never_run() {
    let project = engine();
    let trace = project.home().join("ran");
    let command = format!(
        "touch {0} $(touch {0}) `touch {0}` -DSPEED=2",
        trace.display()
    );
    let entry = json!({"directory": ".", "file": "src/main.c", "command": command});
    write_database(&project, "compile_commands.json", &[entry]);

    assert_eq!(answers(&project, &["def", RUN]), ["src/main.c:3"]);
    assert!(!trace.exists());
}

#[test]
fn a_generated_definition_comes_first_and_its_record_second() {
    let project = Project::new(&[
        ("Kconfig", "config TURBO\n\tbool \"Turbo\"\n"),
        (
            "a.c",
            "#include <generated/autoconf.h>\nint on = CONFIG_TURBO;\n",
        ),
    ]);
    let build = project.home().join("out");
    project.write(build.join(".config"), "CONFIG_TURBO=y\n");
    project.write(
        build.join("include/generated/autoconf.h"),
        "#define CONFIG_TURBO 1\n",
    );
    project.write(build.join("made.c"), "int copy = CONFIG_TURBO;\n");

    let build = build.to_str().unwrap();
    let header = format!("{build}/include/generated/autoconf.h:1");
    assert_eq!(
        answers(&project, &["def", "a.c:2:10", "--build", build]),
        [&header, "Kconfig:1?"]
    );

    let uses = project.places(&["uses", "Kconfig:1:8", "--build", build]);
    assert!(
        uses.contains(&"a.c:2".to_owned()) && uses.contains(&format!("{build}/made.c:1")),
        "{uses:?}"
    );
    assert_eq!(
        project.json(&["status", "--build", build])[0]["build"],
        json!([format!("{build}/.config")])
    );
}

#[test]
fn a_build_among_the_sources_has_its_ignored_headers_read() {
    let project = Project::new(&[
        (".ignore", "generated\n"),
        (".config", "CONFIG_TURBO=y\n"),
        ("include/generated/bounds.h", "#define PAGES 4\n"),
        ("a.c", "#include <generated/bounds.h>\nint count = PAGES;\n"),
    ]);
    assert_eq!(
        answers(&project, &["def", "a.c:2:13"]),
        ["include/generated/bounds.h:1"]
    );
}

#[test]
fn a_link_in_a_checkout_cannot_have_a_folder_indexed() {
    let project = engine();
    let elsewhere = project.home().join("elsewhere");
    let entry = json!({"directory": project.root(), "file": "src/main.c", "command": fast_entry()["command"]});
    write_database(
        &project,
        elsewhere.join("compile_commands.json").to_str().unwrap(),
        &[entry],
    );
    project.write(elsewhere.join("private.h"), "int secret;\n");
    symlink(&elsewhere, project.root().join("build")).unwrap();

    assert_fast(&project, &[]);
    assert!(project.places(&["symbols", "secret"]).is_empty());
}

#[test]
fn a_folder_that_is_not_there_is_an_error() {
    let project = engine();
    fs::write(project.home().join("file"), "").unwrap();

    for (flag, folder) in [("--build", "nowhere"), ("--with", "../home/file")] {
        let output = project.run(&["def", RUN, flag, folder]);
        assert_eq!(output.status.code(), Some(2));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(&format!("{flag} {folder}")),
            "{output:?}"
        );
    }
}

#[test]
fn conditions_go_from_the_line_through_make_to_the_options() {
    let project = Project::new(&[
        ("Makefile", "ifdef CONFIG_BUS\nobj-y += bus/\nendif\n"),
        (
            "bus/Makefile",
            "CFLAGS_probe.o += -g\nobj-$(CONFIG_SCAN) += scan.o\nscan-y := list.o \\\n\tprobe.o # or other.o\n",
        ),
        (
            "Kconfig",
            "config BUS\n\tbool\nconfig SCAN\n\tbool\nconfig SLOW\n\tbool\n",
        ),
        (
            "bus/probe.c",
            "#ifdef CONFIG_SLOW\n#else\nint probe;\n#endif\n",
        ),
        ("bus/other.c", "int other;\n"),
    ]);
    let lines = [
        "bus/probe.c:2",
        "bus/probe.c:1",
        "bus/Makefile:4",
        "bus/Makefile:2",
        "Makefile:2",
        "Makefile:1",
    ];
    let options = ["Kconfig:5", "Kconfig:3", "Kconfig:1"];

    assert_eq!(
        project.places(&["conditions", "bus/probe.c:3"]),
        [&lines[..], &options].concat()
    );
    assert_eq!(
        project.places(&["conditions", "probe"]),
        project.places(&["conditions", "bus/probe.c:3"])
    );
    assert!(
        complaints(&project, &["conditions", "bus/other.c"])[0]
            .contains("no Make or CMake line names")
    );
}

#[test]
fn a_line_that_names_a_file_need_not_build_it() {
    let project = Project::new(&[
        (
            "CMakeLists.txt",
            "#[[\nadd_library(old a.c)\n]]\nlist(REMOVE_ITEM ALL a.c)\nif(NOT WANTED)\n  return()\nendif()\n\
             add_library(new a.c)\n",
        ),
        ("a.c", "int a;\n"),
    ]);
    assert_eq!(
        project.places(&["conditions", "a.c"]),
        ["CMakeLists.txt:8", "CMakeLists.txt:5"]
    );
}

#[test]
fn conditions_go_through_cmake() {
    let project = Project::new(&[
        (
            "CMakeLists.txt",
            "option(WITH_NET \"Network\" ON)\nif(WITH_NET)\n  add_subdirectory(net)\nendif()\nadd_library(net)\n",
        ),
        (
            "net/CMakeLists.txt",
            "if(WIN32)\nelse()\n  target_sources(net\n    \"${CMAKE_CURRENT_SOURCE_DIR}/io/poll.c\")\nendif()\n",
        ),
        ("net/io/poll.c", "int poll;\n"),
    ]);
    assert_eq!(
        project.places(&["conditions", "net/io/poll.c:1"]),
        [
            "net/CMakeLists.txt:4",
            "net/CMakeLists.txt:1",
            "CMakeLists.txt:3",
            "CMakeLists.txt:2",
            "CMakeLists.txt:1"
        ]
    );
}
