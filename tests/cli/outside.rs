//! Names from outside the checkout: this machine's headers, added roots, and no header at all.

use std::fs;

use crate::project::Project;

/// Writes a header where the machine would have it, and returns its path.
fn install(project: &Project, name: &str, text: &str) -> String {
    let path = project.home().join("system/usr/include").join(name);
    project.write(&path, text);
    path.to_str().unwrap().to_owned()
}

#[test]
fn a_name_leads_to_the_header_that_declares_it() {
    let project = Project::new(&[(
        "a.c",
        "#include <sys/disk.h>\nlong size(struct disk *disk) { return spin(disk) + disk->bytes + SECTOR; }\n",
    )]);
    let outer = install(
        &project,
        "sys/disk.h",
        "#include <bits/disk.h>\nint spin(struct disk *);\n",
    );
    let inner = install(
        &project,
        "bits/disk.h",
        "struct disk {\n  long bytes;\n};\n#define SECTOR 512\n",
    );
    install(&project, "unread.h", "int spin(int);\n");

    let hits = project.json(&["def", "a.c:2:39", "a.c:2:58", "a.c:2:66"]);
    assert!(hits.iter().all(|hit| hit["certain"] == true), "{hits:?}");
    assert_eq!(
        project.places(&[
            "def", "a.c:2:39", "a.c:2:58", "a.c:2:66", "a.c:1:12", "spin"
        ]),
        [
            format!("{outer}:2"),
            format!("{inner}:2"),
            format!("{inner}:4"),
            format!("{outer}:1"),
            format!("{outer}:2")
        ]
    );

    // The header can be asked about in turn, and is no part of the index.
    assert_eq!(
        project.places(&["def", &format!("{outer}:2:17")]),
        [format!("{inner}:1")]
    );
    assert_eq!(
        project.places(&["uses", &format!("{inner}:2:8")]),
        ["a.c:2"]
    );
    assert!(project.places(&["symbols", "spin"]).is_empty());
}

#[test]
fn an_include_alone_leads_no_further_than_the_systems_folders() {
    let project = Project::new(&[]);
    let private = project.home().join("private.h");
    project.write(&private, "int secret;\n");
    install(&project, "any.h", "");

    for name in [
        private.to_str().unwrap(),
        "../home/private.h",
        "../../../private.h",
    ] {
        project.write("a.c", format!("#include \"{name}\"\nint *at = &secret;\n"));
        assert!(
            project.places(&["def", "a.c:2:12", "a.c:1:12"]).is_empty(),
            "{name}"
        );
    }
}

#[test]
fn the_real_header_outranks_a_stand_in() {
    let project = Project::new(&[
        ("compat/regex.h", "int match(const char *);\n"),
        (
            "compat/regex.c",
            "#include \"regex.h\"\nint match(const char *text) { return 0; }\n",
        ),
        (
            "a.c",
            "#include <regex.h>\nint main(void) { return match(\"a\"); }\n",
        ),
    ]);
    let real = install(&project, "regex.h", "int match(const char *);\n");

    assert_eq!(
        project.places(&["def", "a.c:2:25"]),
        [format!("{real}:1"), "compat/regex.c:2".to_owned()]
    );
    assert_eq!(project.json(&["def", "a.c:2:25"])[0]["certain"], false);
}

#[test]
fn the_sketch_gives_the_types_and_the_real_header_the_places() {
    let project = Project::new(&[(
        "a.cpp",
        "#include <vector>\nstruct Pin { int at; };\nint f(std::vector<Pin> v) { v.shrink(); return v.front().at; }\n",
    )]);
    let vector = install(
        &project,
        "c++/14/vector",
        "// -*- C++ -*-\nnamespace std {\ntemplate <class T, class A = void> struct vector {\n  \
         typename A::hidden front();\n  void shrink();\n};\n}\n",
    );
    install(&project, "c++/9/vector", "// -*- C++ -*-\n");

    assert_eq!(
        project.places(&[
            "def",
            "a.cpp:3:12",
            "a.cpp:3:31",
            "a.cpp:3:50",
            "a.cpp:3:58"
        ]),
        [
            format!("{vector}:3"),
            format!("{vector}:5"),
            format!("{vector}:4"),
            "a.cpp:2".to_owned()
        ]
    );
}

#[test]
fn include_next_goes_on_to_the_next_folder() {
    let project = Project::new(&[("a.cpp", "#include <math.h>\ndouble a = root(2);\n")]);
    install(&project, "c++/14/math.h", "#include_next <math.h>\n");
    let real = install(&project, "math.h", "double root(double);\n");

    assert_eq!(
        project.places(&["def", "a.cpp:2:12"]),
        [format!("{real}:1")]
    );
}

#[test]
fn a_librarys_types_lead_back_to_the_checkout() {
    let project = Project::new(&[(
        "a.cpp",
        "#include <kit/ptr.h>\nstruct A { int id; };\nstruct B { int id; };\nint f(kit::Ptr<B> b) { return b->id; }\n\
         struct Own : kit::Base {};\n",
    )]);
    install(
        &project,
        "kit/config.h",
        "#define KIT_BEGIN namespace kit {\n#define KIT_END }\n",
    );
    install(
        &project,
        "kit/ptr.h",
        "#include <kit/config.h>\nKIT_BEGIN\ntemplate <class T> struct Ptr { T *operator->(); };\n\
         struct Base {};\nKIT_END\n",
    );

    assert_eq!(project.places(&["def", "a.cpp:4:34"]), ["a.cpp:3"]);
    assert!(project.places(&["uses", "A::id"]).is_empty());
    assert_eq!(project.places(&["derived", "a.cpp:5:19"]), ["a.cpp:5"]);
}

#[test]
fn with_no_header_a_member_is_a_symbol_by_its_name() {
    let project = Project::new(&[(
        "a.cpp",
        "#include <Timer>\nvoid a(Timer &timer) { timer.start(); }\nvoid b(Thread &thread) { thread.start(); }\n\
         struct Alarm : Timer {};\n",
    )]);

    assert_eq!(project.places(&["uses", "Timer::start"]), ["a.cpp:2"]);
    assert_eq!(project.places(&["derived", "Timer"]), ["a.cpp:4"]);
    for arguments in [
        ["def", "Timer::start"],
        ["uses", "Timer::stop"],
        ["uses", "Clock::start"],
    ] {
        assert_eq!(
            project.run(&arguments).status.code(),
            Some(1),
            "{arguments:?}"
        );
    }
}

fn with_kit() -> (Project, String) {
    let project = Project::new(&[(
        "a.c",
        "#include <kit/kit.h>\nint main(void) { return wake(); }\n",
    )]);
    let kit = project.home().join("kit");
    project.write(kit.join("include/kit/kit.h"), "int wake(void);\n");
    project.write(
        kit.join("kit.c"),
        "#include <kit/kit.h>\nint wake(void) { return 0; }\nint idle;\n",
    );
    (project, kit.to_str().unwrap().to_owned())
}

#[test]
fn an_added_root_is_searched_and_resolved_as_the_checkout_is() {
    let (project, kit) = with_kit();
    let body = format!("{kit}/kit.c:2");

    assert_eq!(
        project.places(&["def", "a.c:2:25", "--with", &kit]),
        [body.as_str()]
    );
    assert_eq!(
        project.places(&["callers", &format!("{body}:5"), "--with", &kit]),
        ["a.c:2"]
    );
    assert_eq!(
        project.places(&["symbols", "idle", "--with", &kit]),
        [format!("{kit}/kit.c:3")]
    );
    assert!(project.places(&["unused", "--with", &kit]).is_empty());
    assert!(project.places(&["symbols", "idle"]).is_empty());
}

#[test]
fn checkouts_share_an_added_roots_index() {
    let (project, kit) = with_kit();
    project.write(project.home().join("second/b.c"), "int b;\n");
    project.write(
        project.home().join(".config/xrtui/config.toml"),
        "with = [\"~/kit\", \"/not/on/this/machine\"]\n",
    );

    let caches = project.home().join(".cache/xrtui/added.roots");
    let segments = || {
        let folders = fs::read_dir(&caches)
            .unwrap()
            .map(|folder| folder.unwrap().path());
        let files = folders.flat_map(|folder| fs::read_dir(folder).unwrap());
        files
            .filter(|file| file.as_ref().unwrap().path().extension().is_some())
            .count()
    };

    // A file that has only just been written is read again by the next command, into a segment of its own.
    let manifest = || {
        project.output(&["symbols", "idle"]);
        let folder = fs::read_dir(&caches).unwrap().next().unwrap().unwrap();
        fs::read(folder.path().join("manifest")).unwrap()
    };
    assert!((0..1000).any(|_| manifest() == manifest()));
    fs::remove_dir_all(project.home().join(".cache")).unwrap();

    for root in [".", "../home/second"] {
        assert_eq!(
            project.places(&["-C", root, "symbols", "idle"]),
            [format!("{kit}/kit.c:3")]
        );
        assert_eq!(segments(), 1);
    }
}

#[test]
fn a_checkouts_own_settings_cannot_add_a_root() {
    let (project, kit) = with_kit();
    project.write(".xrtui.toml", format!("with = [\"{kit}\"]\n"));
    assert_eq!(project.run(&["symbols", "idle"]).status.code(), Some(2));
}

#[test]
fn what_macros_make_joins_the_list_of_symbols() {
    let project = Project::new(&[
        (
            "make.h",
            "#define GETTER(N) int get##N();\n#define PROPERTY(N) GETTER(N) int m_##N;\n",
        ),
        ("kinds.def", "KIND(Round)\nKIND(Square)\n"),
        (
            "a.cpp",
            "#include \"make.h\"\nstruct Pen {\n  PROPERTY(Colour)\n};\nenum Kind {\n#define KIND(N) Is##N,\n\
             #include \"kinds.def\"\n};\nint f(Pen pen) { return pen.getColour(); }\n",
        ),
    ]);

    assert_eq!(project.places(&["symbols", "Pen::getCol"]), ["a.cpp:3"]);
    assert_eq!(project.places(&["symbols", "IsSq"]), ["kinds.def:2"]);

    let names = |arguments: &[&str]| -> Vec<String> {
        let hits = project.json(arguments);
        hits.iter()
            .map(|hit| hit["name"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(names(&["members", "Pen"]), ["getColour", "m_Colour"]);
    assert!(names(&["outline", "a.cpp"]).contains(&"getColour".to_owned()));
}

#[test]
fn an_object_that_a_macro_makes_is_no_stand_in_for_a_namesake_of_the_system() {
    let project = Project::new(&[
        (
            "macros.h",
            "#define OBJECT(type, name) inline constexpr type name{};\n",
        ),
        (
            "run.h",
            "#include \"macros.h\"\n#include <tools>\nnamespace lib {\n\
             struct Run { void operator()(std::Job) const; };\n\
             OBJECT(Run, run)\n}\n",
        ),
        (
            "a.cpp",
            "#include \"run.h\"\nnamespace lib {\nvoid go(std::Job job) { run(job); }\n}\n",
        ),
    ]);
    install(
        &project,
        "tools",
        "namespace std {\nstruct Job {};\nvoid run(Job);\n}\n",
    );

    assert_eq!(project.places(&["def", "a.cpp:3:25"]), ["run.h:5"]);
}
