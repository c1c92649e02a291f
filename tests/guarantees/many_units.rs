//! A question about hundreds of files takes shortcuts that one about a place does not. Both must give
//! the same answer for that place.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;

use crate::project::Project;

const HEADERS: usize = 10;
const SOURCES: usize = 450;
/// Where both `probe` and `state` stand in their lines.
const NAME_COLUMN: usize = 19;
const SWITCHES: [&str; 3] = ["FAST", "TINY", "CONFIG_WIDE"];

/// An include of a header that is not before the `first`, or a line that sets a switch, perhaps under
/// an `#if`.
fn directive(random: &mut Rng, first: usize) -> String {
    let switch = random.choice(SWITCHES).unwrap();
    let line = match random.u8(..8) {
        0 => format!("#define {switch} {}\n", random.u8(..2)),
        1 => format!("#undef {switch}\n"),
        2 => "#include <asm/port.h>\n".to_owned(),
        _ => format!("#include <lib/h{}.h>\n", random.usize(first..HEADERS)),
    };

    let switch = random.choice(SWITCHES).unwrap();
    match random.u8(..8) {
        0 => format!("#ifdef {switch}\n{line}#endif\n"),
        1 => format!("#ifndef {switch}\n{line}#endif\n"),
        2 => format!("#if {switch}\n{line}#endif\n"),
        _ => line,
    }
}

/// The last three headers each have their own `probe`, `TAKE` and struct with a `state`.
fn generated(random: &mut Rng) -> Project {
    let project = Project::new(&[
        ("include/lib/base.h", "struct task { int state; };\n"),
        ("arch/x86/include/asm/port.h", "#define TINY 1\n"),
        ("arch/mips/include/asm/port.h", "#include <lib/h9.h>\n"),
    ]);
    let takes = ["(x)", "(((struct box8 *)0)->x)", "#x"];

    for number in 0..HEADERS {
        let mut text = match (number + takes.len()).checked_sub(HEADERS) {
            Some(own) => format!(
                "static inline int probe(void) {{ return 0; }}\nstruct box{number} {{ int state; }};\n\
                 extern struct box{number} *held;\n#define TAKE(x) {}\n",
                takes[own]
            ),
            None => String::new(),
        };
        text.extend((0..random.usize(..3)).map(|_| directive(random, number.saturating_sub(1))));
        project.write(format!("include/lib/h{number}.h"), text);
    }

    for number in 0..SOURCES {
        let mut text = if random.u8(..4) > 0 {
            "#include <lib/base.h>\n"
        } else {
            "\n"
        }
        .to_owned();
        text.extend((0..random.usize(..4)).map(|_| directive(random, 0)));
        text += "int run(struct task *task, int state) {\nprobe();\n";
        text += random
            .choice([
                "task->\nstate++;\n",
                "held->\nstate++;\n",
                "TAKE(\nstate);\n",
            ])
            .unwrap();
        project.write(format!("src/f{number}.c"), text + "}\n");
    }
    project
}

fn place(hit: &Value) -> String {
    format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"])
}

/// Holds the uses of a name's definitions to what `def` says in a process of its own.
fn assert_agrees(project: &Project, name: &str, random: &mut Rng) {
    let definitions = project.places(&["search", &format!("defs:{name} path:include/lib/h")]);
    let mut listed: BTreeMap<String, Vec<(String, bool)>> = BTreeMap::new();
    for definition in &definitions {
        let target = format!("{definition}:{NAME_COLUMN}");
        for hit in project.json(&["uses", &target]) {
            listed
                .entry(place(&hit))
                .or_default()
                .push((definition.clone(), hit["certain"] == true));
        }
    }
    assert!(listed.len() > SOURCES / 10, "{name}: {}", listed.len());

    let mut places = project.places(&["search", &format!("/^{name}/ path:src/")]);
    random.shuffle(&mut places);
    for asked in &places[..30] {
        let meant = project.json(&["--no-refresh", "def", &format!("{asked}:1")]);
        let meant = meant.iter().map(|hit| (place(hit), hit["certain"] == true));
        let mut expected: Vec<_> = meant
            .filter(|(place, _)| definitions.contains(place))
            .collect();

        let mut found = listed.get(asked).cloned().unwrap_or_default();
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{name} at {asked}");
    }
}

#[test]
fn uses_among_many_files_agree_with_each_place_alone() {
    for seed in 1..=2 {
        let mut random = Rng::with_seed(seed);
        let project = generated(&mut random);
        assert_agrees(&project, "probe", &mut random);
        assert_agrees(&project, "state", &mut random);
    }
}

#[test]
fn a_file_that_may_get_a_struct_by_an_unseen_way_is_read() {
    let project = Project::new(&[
        (
            "base.h",
            "struct task { int state; };\nstruct ticket;\nextern struct ticket *held;\n",
        ),
        ("ticket.h", "struct ticket { int state; };\n"),
        ("config.h", "#include CHOSEN_HEADER\n"),
        (
            "z/computed.c",
            "#include \"../base.h\"\n#include \"../config.h\"\nint f() { return held->state; }\n",
        ),
        (
            "z/missing.c",
            "#include \"../base.h\"\n#include <made.h>\nint g() { return held->state; }\n",
        ),
        (
            "z/naming.c",
            "#include \"../base.h\"\nint h(struct ticket *own) { return own->state; }\n",
        ),
    ]);
    for number in 0..SOURCES {
        project.write(
            format!("f{number}.c"),
            "#include \"base.h\"\nint run(struct task *t) { return t->state; }\n",
        );
    }
    assert_eq!(
        project.places(&["uses", "ticket::state"]),
        ["z/computed.c:3", "z/missing.c:3", "z/naming.c:2"]
    );
}

/// A checkout with so many of one source file.
fn repeating(files: &[(&str, &str)], text: impl Fn(usize) -> &'static str) -> Project {
    let project = Project::new(files);
    for number in 0..SOURCES {
        project.write(format!("f{number}.c"), text(number));
    }
    project
}

#[test]
fn a_struct_that_comes_through_another_headers_name_is_followed() {
    let files = [
        ("base.h", "struct task { int state; };\n"),
        ("ticket.h", "struct ticket { int state; };\n"),
        ("handle.h", "typedef struct ticket *handle;\n"),
        (
            "queue.h",
            "#include \"base.h\"\n#include \"handle.h\"\nhandle first(void);\n",
        ),
        (
            "z/late.c",
            "#include \"../queue.h\"\nint f() { return first()->state; }\n",
        ),
    ];
    let project = repeating(
        &files,
        |_| "#include \"base.h\"\nint run(struct task *t) { return t->state; }\n",
    );
    assert_eq!(project.places(&["uses", "ticket::state"]), ["z/late.c:2"]);
}

#[test]
fn an_if_comes_out_the_same_whichever_unit_met_it_first() {
    let header = "\
#ifdef MAYBE
#include \"empty.h\"
#endif
#define WIDE 1
#ifdef WIDE
#include \"empty.h\"
#define LARGE 1
#endif
#ifdef LARGE
#define TAKE(a) (a)
#else
#define TAKE(a) (-a)
#endif
";
    let files = [
        ("take.h", header),
        ("empty.h", "\n"),
        ("undo.h", "#undef WIDE\n"),
    ];
    let project = repeating(&files, |number| {
        [
            "#include \"take.h\"\n#include \"undo.h\"\nint f() { return TAKE(1); }\n",
            "#include \"take.h\"\n#include \"undo.h\"\nint f() { return TAKE(1); }\n#undef LARGE\n",
        ][number % 2]
    });

    // `WIDE` may have been undefined unseen, for all that is known when the walk comes to it.
    let uses = project.json(&["uses", "take.h:10:9"]);
    assert_eq!(
        uses.iter().filter(|hit| hit["name"] == "TAKE").count(),
        SOURCES
    );
    assert!(uses.iter().all(|hit| hit["certain"] == false));
}

#[test]
fn an_include_that_the_index_has_yet_to_hear_of_counts() {
    let files = [
        ("used.h", "int probe(void);\n"),
        ("fresh.h", "#define probe() 0\n"),
    ];
    let project = repeating(
        &files,
        |_| "#include \"used.h\"\nint run() { return probe(); }\n",
    );
    project.output(&["index"]);

    project.write(
        "f99.c",
        "#include \"used.h\"\n#include \"fresh.h\"\nint run() { return probe(); }\n",
    );
    let places = project.places(&["--no-refresh", "uses", "used.h:1:5"]);
    assert_eq!(places.len(), SOURCES - 1);
    assert!(places.iter().all(|place| !place.starts_with("f99.c")));
}
