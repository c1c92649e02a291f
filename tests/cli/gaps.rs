//! An answer with a blind spot says so on standard error, and one with none says nothing.

use crate::marked::checkout;
use crate::project::Project;

const PREFIX: &str = "xrtui: incomplete: ";
/// More than any limit on the candidates for a name.
const BOARDS: usize = 600;

/// `spend` runs every method, and names none of them.
fn purse() -> Project {
    checkout(&[(
        "purse.cpp",
        "
        struct Purse {
            int coins;
            Purse(int coins) : coins(coins) {}
            ~Purse() { settle(); }
            Purse operator+(const Purse &other) const { return merge(other); }
            operator bool() const { return coins > 0; }
            const int *begin() const { return &coins; }
            const int *end() const { return &coins + 1; }
            Purse merge(const Purse &other) const { return coins + other.coins; }
            void settle() {}
        };
        int spend() {
            Purse left = 1;
            Purse both = left + left;
            for (int coin : both)
                if (left)
                    return coin;
            return 0;
        }
        ",
    )])
}

/// `chime` runs only through a pointer, which a library keeps.
fn alarm() -> Project {
    checkout(&[(
        "alarm.c",
        "
        void ring(void) {}
        void chime(void) { ring(); }
        void arm(void (*action)(void)) { action(); }
        void set(void) { arm(find_action(chime)); }
        void idle(void) {}
        int spare;
        ",
    )])
}

/// Each board has a `probe`, which calls a function of its own.
fn boards(run: &str) -> Project {
    let project = Project::new(&[("run.c", run)]);
    for number in 0..BOARDS {
        project.write(
            format!("boards/b{number}.c"),
            format!("void step{number}(void) {{}}\nvoid probe(void) {{ step{number}(); }}\n"),
        );
    }
    project
}

/// Three functions named `start`, one of them a test's.
fn starters() -> Project {
    checkout(&[
        ("disk.c", "static void start(void) {}\n"),
        (
            "modem.c",
            "
            void dial(void) {}
            static void start(void) { dial(); }
            ",
        ),
        (
            "tests/rig.c",
            "
            void fake(void) {}
            static void start(void) { fake(); }
            ",
        ),
    ])
}

/// What a command says that it left out.
fn gaps(project: &Project, arguments: &[&str]) -> Vec<String> {
    let output = project.run(arguments);
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{arguments:?}: {output:?}"
    );
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .filter_map(|line| line.strip_prefix(PREFIX))
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn assert_gap(project: &Project, arguments: &[&str], words: &str) {
    let gaps = gaps(project, arguments);
    assert!(
        gaps.iter().any(|gap| gap.contains(words)),
        "{arguments:?} has no gap with `{words}`: {gaps:?}"
    );
}

#[track_caller]
fn assert_no_gap(project: &Project, arguments: &[&str]) {
    let gaps = gaps(project, arguments);
    assert!(gaps.is_empty(), "{arguments:?}: {gaps:?}");
}

#[test]
fn what_runs_unnamed_says_which_uses_are_not_looked_for() {
    let project = purse();
    for command in ["uses", "callers"] {
        for (target, words) in [
            ("purse.cpp:3:5", "unwritten initialisers"),
            ("Purse::~Purse", "ends of scopes"),
            ("Purse::operator+", "unknown types"),
            ("purse.cpp:6:5", "conversions of an operand"),
            ("purse.cpp:7:16", "range `for`"),
        ] {
            assert_gap(&project, &[command, target], words);
        }
        assert_no_gap(&project, &[command, "merge"]);
    }
}

#[test]
fn calls_that_may_pass_a_destructor_say_so() {
    let project = purse();
    assert_gap(&project, &["callees", "spend"], "destructors");
    assert_no_gap(&project, &["reach", "spend", "merge"]);
    assert_gap(&project, &["reach", "spend", "settle"], "not looked for");
}

#[test]
fn a_function_whose_trail_is_lost_may_have_more_callers() {
    let project = alarm();
    assert_gap(&project, &["callers", "chime"], "chime is used as a value");
    assert_no_gap(&project, &["uses", "chime"]);
    assert_no_gap(&project, &["callers", "ring"]);
}

#[test]
fn a_call_through_a_parameter_of_unknown_origin_says_so() {
    let project = alarm();
    assert_gap(&project, &["callees", "arm"], "through a pointer");
    assert_gap(&project, &["reach", "set", "ring"], "through a pointer");
}

#[test]
fn a_gap_is_on_standard_error_in_every_format_and_changes_no_status() {
    let (purse, alarm) = (purse(), alarm());
    for format in ["text", "vimgrep", "json"] {
        for (project, command, target, count, status) in [
            (&purse, "callers", "~Purse", 1, 1),
            (&alarm, "callees", "arm", 2, 0),
        ] {
            let arguments = [command, target, "--format", format];
            assert_eq!(gaps(project, &arguments).len(), count, "{arguments:?}");

            let output = project.run(&arguments);
            assert_eq!(output.status.code(), Some(status), "{arguments:?}");
            assert!(!String::from_utf8_lossy(&output.stdout).contains("incomplete"));
        }
    }
}

#[test]
fn an_answer_that_is_truly_empty_has_no_gap() {
    let project = alarm();
    for arguments in [
        ["uses", "idle"],
        ["uses", "spare"],
        ["callers", "idle"],
        ["callees", "idle"],
    ] {
        let output = project.run(&arguments);
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
        assert!(
            output.stdout.is_empty() && output.stderr.is_empty(),
            "{arguments:?}: {output:?}"
        );
    }
    assert_no_gap(&project, &["reach", "chime", "idle"]);
}

#[test]
fn a_call_with_more_candidates_than_the_limit_says_how_many_there_are() {
    let count = format!("of {BOARDS} candidates for probe");
    for first_line in ["", "void probe(void);"] {
        let project = boards(&format!(
            "{first_line}\nvoid run(void) {{\n    probe();\n}}\n"
        ));
        assert_gap(&project, &["def", "run.c:3:5"], &count);
        assert_gap(&project, &["callees", "run"], &count);
        assert_gap(&project, &["reach", "run", "step599"], &count);
    }
}

#[test]
fn a_name_stands_for_all_its_namesakes_however_many() {
    let project = boards("");
    for command in ["def", "callees"] {
        assert_eq!(project.places(&[command, "probe"]).len(), BOARDS);
        assert_no_gap(&project, &[command, "probe"]);
    }
    assert_eq!(
        project.places(&["reach", "probe", "step599"]),
        ["boards/b599.c:2"]
    );
}

#[test]
fn reach_starts_from_every_namesake_of_a_name_and_from_none_of_a_place() {
    let project = starters();
    for (end, call) in [("dial", "modem.c:2"), ("fake", "tests/rig.c:2")] {
        assert_eq!(project.places(&["reach", "start", end]), [call]);
        assert_no_gap(&project, &["reach", "start", end]);
    }

    let from_one = ["reach", "disk.c:1:13", "dial"];
    assert!(project.places(&from_one).is_empty());
    assert_no_gap(&project, &from_one);
}

#[test]
fn a_namesake_in_tests_is_said_to_be_left_out() {
    let project = starters();
    assert_eq!(project.places(&["callees", "start"]), ["modem.c:2"]);
    assert_gap(&project, &["callees", "start"], "namesake in tests");

    let by_place = ["callees", "tests/rig.c:2:13"];
    assert_eq!(project.places(&by_place), ["tests/rig.c:2"]);
    assert_no_gap(&project, &by_place);
}

#[test]
fn symbols_says_when_its_limit_cuts_the_list() {
    let project = alarm();
    assert_gap(&project, &["symbols", "i", "--limit", "1"], "best 1 of 3");
    assert_no_gap(&project, &["symbols", "idle", "--limit", "1"]);
}

#[test]
fn a_function_that_another_file_pastes_is_not_unused() {
    let project = checkout(&[
        (
            "dispatch.h",
            "
            #define RUN(verb) handle_##verb()
            #define RUN_TWICE(verb) (RUN(verb), RUN(verb))
            ",
        ),
        (
            "handlers.c",
            "
            void handle_go(void) {}
            void handle_up(void) {}
            void handle_no(void) {}
            ",
        ),
        (
            "start.c",
            "#include \"dispatch.h\"\nint main(void) { RUN(go); }\n",
        ),
        (
            "climb.c",
            "#include \"dispatch.h\"\nint main(void) { RUN_TWICE(up); }\n",
        ),
    ]);

    let unused = project.output(&["unused", "handlers.c"]);
    assert_eq!(unused.lines().count(), 1, "{unused}");
    assert!(unused.contains("handle_no"), "{unused}");
    assert_gap(&project, &["uses", "handle_go"], "paste");
}

#[test]
fn a_chain_says_which_calls_it_passed_over() {
    let project = checkout(&[(
        "dock.cpp",
        "
        struct Crane { void lift() {} };
        template <class T> void unload(T machine) { machine.lift(); }
        void berth() { unload(Crane()); }

        int next_number() { return 1; }
        struct Crate { int number = next_number(); };
        void pack() { Crate crate; }
        ",
    )]);
    assert_gap(&project, &["reach", "berth", "lift"], "unknown type");
    assert_gap(&project, &["reach", "pack", "next_number"], "initialiser");
    assert_gap(&project, &["callees", "pack"], "end of a scope");
}

#[test]
fn classes_that_a_macro_derives_are_said_to_be_left_out() {
    let project = checkout(&[
        (
            "job.h",
            "struct Job { virtual void run(); };\nstruct Log {};\n",
        ),
        (
            "jobs.h",
            "
            #include \"job.h\"
            #define JOB(N) struct N : public ::Job { void run() override { Log log; } };
            JOB(Backup)
            ",
        ),
    ]);
    assert_gap(&project, &["derived", "Job"], "that JOB makes");
    assert_gap(&project, &["overrides", "Job::run"], "that JOB makes");
    assert_no_gap(&project, &["derived", "Log"]);
}
