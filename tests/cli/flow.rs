//! What the rows of `callers`, `reach`, `writes` and `unused` say. Which lines they are is marked
//! in the resolver's cases.

use crate::marked::{checkout, fields};
use crate::project::Project;

fn disks() -> Project {
    checkout(&[(
        "disk.c",
        "
        struct job { void (*run)(void); struct job *next; };
        #define JOB_INIT(job, function) ((job)->run = (function))
        struct disk { struct job reset, scan; void (*notify)(void); };
        static struct job *waiting;
        void queue(struct job *job) { job->next = waiting; waiting = job; }
        void drain(void) { waiting->run(); }
        void spin_down(void) {}
        void on_reset(void) { spin_down(); }
        void on_scan(void) {}
        void probe(struct disk *disk) { JOB_INIT(&disk->reset, on_reset); }
        void attach(struct disk *disk) { JOB_INIT(&disk->scan, on_scan); }
        void fail(struct disk *disk) { drain(); queue(&disk->reset); }
        void stop(struct disk *disk) { drain(); fail(disk); halt(); }
        void halt(void) { park(); }
        void park(void) { rest(); }
        void rest(void) { spin_down(); }
        ",
    )])
}

fn stderr(project: &Project, arguments: &[&str]) -> String {
    String::from_utf8_lossy(&project.run(arguments).stderr).into_owned()
}

#[test]
fn each_caller_says_how_it_runs_the_function() {
    assert_eq!(
        fields(&disks(), &["callers", "on_reset"], &["scope", "reason"]),
        "probe stored in job::run by JOB_INIT, \
         fail hands disk::reset to queue, \
         drain through the pointer job::run"
    );
}

#[test]
fn reach_prefers_a_certain_chain_and_then_a_narrow_one() {
    let project = disks();
    let chain = |from, to| fields(&project, &["reach", from, to], &["scope", "certain"]);

    assert_eq!(
        chain("stop", "spin_down"),
        "stop true, halt true, park true, rest true"
    );
    assert_eq!(chain("fail", "on_reset"), "fail false");
    assert_eq!(chain("fail", "on_scan"), "fail true, drain false");
}

#[test]
fn a_list_that_a_macro_opens_fills_the_only_member_of_that_name() {
    let text = "
        struct board { void (*start)(void); };
        #define BOARD_BEGIN(name) struct board name = {
        #define BOARD_END };
        static void start_tiny(void) {}
        BOARD_BEGIN(tiny)
            .start = start_tiny,
        BOARD_END
        void boot(struct board *board) { board->start(); }
    ";
    let project = checkout(&[("a.c", text)]);
    assert_eq!(
        project.places(&["callers", "start_tiny"]),
        ["a.c:6", "a.c:8"]
    );
    assert!(!project.output(&["outline", "a.c"]).contains(".start"));
}

#[test]
fn one_row_can_make_members_of_two_types() {
    let project = checkout(&[
        ("hooks.def", "HOOK(open)\n"),
        (
            "a.c",
            r#"
            struct counts {
            #define HOOK(name) int name;
            #include "hooks.def"
            #undef HOOK
            };
            struct hooks {
            #define HOOK(name) void (*name)(void);
            #include "hooks.def"
            #undef HOOK
            };
            struct counts counts;
            static void guard(void) {}
            struct hooks hooks = { .open = guard };
            #define CALL(name) (counts.name++, hooks.name())
            void enter(void) { CALL(open); }
            "#,
        ),
    ]);
    assert!(fields(&project, &["callees", "enter"], &["name"]).contains("guard"));
}

#[test]
fn a_slot_with_no_connection_in_sight_says_how_it_may_run() {
    let text = "
        class Dialog : public QDialog {
          Q_OBJECT
          Dialog() { form->setupUi(this); }
          void done(int result) override {}
        private slots:
          void on_save_clicked() {}
          void refresh() {}
        };
    ";
    let project = checkout(&[("a.cpp", text)]);

    assert_eq!(
        fields(
            &project,
            &["callers", "on_save_clicked"],
            &["line", "reason"]
        ),
        "3 Qt connects it here, by its name"
    );
    assert!(stderr(&project, &["callers", "refresh"]).contains("Qt can call it by its name"));
    assert!(stderr(&project, &["callers", "done"]).contains("a method from outside"));
}

#[test]
fn unused_leaves_out_what_runs_and_doubts_what_may() {
    let project = checkout(&[
        ("log.h", "#define LOG(text) print(LOG_TAG, text)\n"),
        (
            "a.c",
            r#"
            #define WANTS_EXTRAS
            #include <stdio.h>
            #include "log.h"
            #define LOG_TAG "a"
            #define SPARE 1
            #define KEEP __attribute__((used))
            #define ATTRIBUTE(name) { name##_show }
            enum state { STATE_NONE, STATE_ON, STATE_OFF };
            static struct row { int (*show)(void); int padding; } rows[];
            static int size_show(void) { return 0; }
            static struct row2 { int (*show)(void); } more[] = { ATTRIBUTE(size) };
            KEEP static void dump(void) {}
            SECTION("hooks")
            int hook(void) { return 0; }
            void plugin_start(void) {}
            static void dead(void) {}
            int main(void) { LOG("x"); find("plugin_start"); return rows[0].show() + more[0].show() + STATE_ON; }
            "#,
        ),
    ]);
    assert_eq!(
        fields(&project, &["unused", "a.c"], &["name", "certain"]),
        "WANTS_EXTRAS false, SPARE true, STATE_NONE false, STATE_OFF true, padding false, \
         hook false, plugin_start false, dead true"
    );
}

#[test]
fn unused_doubts_what_templates_initialisers_and_the_build_may_use() {
    let project = checkout(&[
        (
            "map.h",
            "template <typename T> struct Map { T key = Traits<T>::blank(); };\n",
        ),
        (
            "a.cpp",
            r#"
            #include "map.h"
            template <> struct Traits<int> { static int blank() { return 0; } static int spare() { return 1; } };
            static bool added = add_plugin("a");
            static int idle = 1;
            "#,
        ),
        (
            "b.cpp",
            r#"
            static bool matches_pair() { return true; }
            #include "patterns.inc"
            "#,
        ),
    ]);
    let listed = fields(&project, &["unused", "."], &["name", "certain"]);
    for row in [
        "spare true",
        "added false",
        "idle true",
        "matches_pair false",
    ] {
        assert!(listed.contains(row), "{row}: {listed}");
    }
    assert!(!listed.contains("blank true"), "{listed}");
}

fn inodes() -> Project {
    checkout(&[(
        "inode.c",
        "
        #define STORE(place, value) ((place) = (value))
        struct inode { int state, lock; };
        void guarded(struct inode *inode) {
          take(&inode->lock);
          STORE(inode->state, 1);
        }
        int bare(struct inode *inode) {
          return inode->state;
        }
        void lends(struct inode *inode) {
          take(&inode->lock);
          update(&inode->state);
        }
        ",
    )])
}

#[test]
fn terms_can_combine_per_function() {
    let project = inodes();
    let scopes = |query| fields(&project, &["search", query], &["scope"]);

    assert_eq!(scopes("fn:(refs:state -refs:lock)"), "bare");
    assert_eq!(scopes("fn:(refs:state refs:update)"), "lends");
    assert_eq!(
        scopes("fn:(refs:take -refs:update) OR refs:bare"),
        "guarded, bare"
    );
    assert_eq!(scopes("refs:state -refs:lock"), "");
}

#[test]
fn the_role_of_a_write_takes_in_macros_and_no_mere_loan() {
    let project = inodes();
    assert_eq!(
        project.places(&["search", "refs:state role:write"]),
        ["inode.c:5"]
    );
    assert_eq!(
        project.places(&["uses", "inode.state", "--only", "role:write"]),
        ["inode.c:5"]
    );
    assert_eq!(
        fields(
            &project,
            &["writes", "inode.state"],
            &["line", "certain", "reason"]
        ),
        "5 true -, 12 false its address goes to update"
    );
}

#[test]
fn a_trail_past_its_limit_shows_what_it_has() {
    let mut text = String::from("static void tick(void) {}\nstatic void (*step0)(void) = tick;\n");
    text += "void early(void) { step0(); }\n";
    for number in 1..450 {
        text += &format!("static void (*step{number})(void) = step{};\n", number - 1);
    }
    let project = Project::new(&[("a.c", &text)]);

    assert_eq!(project.places(&["callers", "tick"]), ["a.c:2", "a.c:3"]);
    assert!(stderr(&project, &["callers", "tick"]).contains("step400"));
}

#[test]
fn a_value_that_cannot_be_followed_leaves_a_gap() {
    let project = checkout(&[(
        "a.c",
        r#"
        struct ops { void (*chosen)(void), (*loaded)(void), (*later)(void), (*leaks)(void); void *any; };
        void (*lookup(const char *name))(void);
        static void one(void) {}
        static void two(void) {}
        static void load(struct ops *ops, void (*function)(void)) { ops->loaded = function; }
        static void defer(struct ops *ops, void (*function)(void)) { ops->later = function; }
        void (*deferrer)(struct ops *, void (*)(void)) = defer;
        void set_up(struct ops *ops, int is_first) {
            ops->chosen = is_first ? one : lookup("other");
            load(ops, dlsym(0, "other"));
            ops->leaks = two;
            ops->leaks();
            ops->any = ops->leaks;
        }
        "#,
    )]);

    for (command, target, gap) in [
        ("overrides", "ops.chosen", "may also come from lookup"),
        ("overrides", "ops.loaded", "may also come from dlsym"),
        ("overrides", "ops.later", "through a pointer"),
        ("callers", "two", "two is"),
    ] {
        let said = stderr(&project, &[command, target]);
        assert!(said.contains(gap), "{target}: {said}");
    }
}

#[test]
fn a_chain_takes_only_calls_that_can_run_and_may_come_back_to_its_start() {
    let project = checkout(&[(
        "a.c",
        "
        int depth;
        int odd(int n);
        int even(int n) { return odd(n - 1); }
        int odd(int n) { return even(n - 1); }
        int fall(int n) { return fall(n - 1); }
        int idle(void) {
        #if 0
            fall(1);
        #endif
            return sizeof(fall(2));
        }
        ",
    )]);

    assert_eq!(
        fields(&project, &["reach", "even", "even"], &["scope"]),
        "even, odd"
    );
    assert_eq!(
        fields(&project, &["reach", "fall", "fall"], &["scope"]),
        "fall"
    );
    for (to, said) in [
        ("fall", "found no chain"),
        ("depth", "depth is not a function"),
        ("fal", "nearest names"),
    ] {
        assert!(
            stderr(&project, &["reach", "idle", to]).contains(said),
            "{to}"
        );
    }
}

#[test]
fn unused_passes_over_repeated_members_and_the_variables_of_scripts() {
    let project = checkout(&[
        (
            "a.cpp",
            "
            struct Box { static constexpr int size = 4; };
            constexpr int Box::size;
            static int idle;
            int main() { return Box::size; }
            ",
        ),
        ("run.sh", "VERSION=1\nVERSION=2\necho \"v$VERSION\"\n"),
        ("CMakeLists.txt", "set(CMAKE_CXX_STANDARD 17)\n"),
    ]);
    assert_eq!(fields(&project, &["unused", "."], &["name"]), "idle");
}

#[test]
fn unused_knows_of_late_headers_and_of_arms_that_are_switched_off() {
    let project = checkout(&[
        (
            "piece.h",
            "void run(void) { advance(); JOIN(PREFIX, _add)(); }\n",
        ),
        (
            "a.c",
            r#"
            #undef DEBUG
            #ifdef DEBUG
            static void dump(int n) {}
            #else
            #define dump(n)
            #endif
            static void advance(void) { dump(1); }
            static void port_add(void) {}
            #define PREFIX port
            #include "piece.h"
            "#,
        ),
    ]);
    assert_eq!(
        fields(&project, &["unused", "a.c"], &["name", "certain"]),
        "dump false, port_add false"
    );
}

#[test]
fn unused_sees_through_announcements_tags_and_macros_that_read_as_functions() {
    let project = checkout(&[
        (
            "lib.h",
            "#define define_board(name) struct board name =\nLIB_AVAILABLE_IN_2\nint offered(void);\n",
        ),
        (
            "a.c",
            r#"
            #include "lib.h"
            static const int table[2];
            int offered(void) { struct blob { int n; } raw = { table[0] }; return raw.n; }
            static const int table[2] = { 1, 2 };
            define_board(pine) { 0 };
            struct idle {};
            "#,
        ),
    ]);
    assert_eq!(
        fields(&project, &["unused", "a.c"], &["name", "certain"]),
        "offered false, idle true"
    );
}

#[test]
fn unused_reads_a_definition_in_capitals_at_the_very_start_of_a_file() {
    let project = Project::new(&[("a.c", "INT LIMIT = 1;\n")]);
    assert_eq!(
        fields(&project, &["unused", "a.c"], &["name", "certain"]),
        "LIMIT true"
    );
}
