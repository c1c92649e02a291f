//! From a symbol to all that is linked with it.

use crate::marked::fields;
use crate::project::Project;

#[test]
fn a_member_from_a_macro_is_one_symbol_from_its_definition_its_uses_and_its_name() {
    let project = Project::new(&[
        (
            "a.h",
            "#define FIELDS \\\n  int owner; \\\n  MORE\n#define MORE \\\n  int flags; union { int inner; } u;\n#define LAST\ntypedef struct timer {\n  FIELDS\n  LAST\n} timer_t;\nstruct job { int owner; };\n",
        ),
        (
            "a.c",
            "#include \"a.h\"\nint f(timer_t *t) { return t->owner + t->flags; }\nint g(struct job *j) { return j->owner; }\n",
        ),
    ]);
    for target in [
        "a.h:2:7",
        "a.c:2:31",
        "timer.owner",
        "timer_t::owner",
        "flags",
        "a.h:5:7",
    ] {
        assert_eq!(project.places(&["uses", target]), ["a.c:2"], "{target}");
    }
    assert_eq!(
        fields(&project, &["members", "timer_t"], &["name"]),
        "owner, flags, u"
    );
}

#[test]
fn a_macro_can_hide_the_star_of_a_function_pointer_and_a_bare_call_is_not_of_one() {
    let text = "#define HOOK(name) (*name)\nstruct ops { int HOOK(read)(int); };\nint disk(int n) { return n; }\nvoid set(struct ops *o) { o->read = disk; }\nint get(struct ops *o) { return o->read(1); }\nint raw(void) { return read(0); }\n";
    let project = Project::new(&[("a.c", text)]);
    assert_eq!(project.places(&["overrides", "ops.read"]), ["a.c:4"]);
    assert_eq!(project.places(&["callers", "disk"]), ["a.c:5"]);
}

#[test]
fn members_from_macros_make_positions_unknown_and_are_namesakes_too() {
    let text = "#define BASE int (*open)(void);\nstruct ops {\nBASE\nint (*close)(void);\n};\nint up(void) {}\nint down(void) {}\nstruct ops o = { up, down };\nstruct ops p = { .close = down };\nstruct job { int open; };\n#define CALL(f) p.f\nint f(void) { return CALL(close)(); }\n";
    let project = Project::new(&[("a.h", text)]);
    assert_eq!(project.places(&["overrides", "ops.close"]), ["a.h:9"]);
    assert_eq!(project.places(&["def", "open"]), ["a.h:10", "a.h:1"]);
    assert_eq!(project.places(&["uses", "ops.close"]), ["a.h:9", "a.h:12"]);
}

#[test]
fn the_head_of_a_function_that_a_macro_opens_is_a_use_of_the_macro() {
    let text = "#define HANDLER(name) void on_##name(void)\nvoid work(void) {}\nHANDLER(open) { work(); }\n";
    let project = Project::new(&[("a.c", text)]);
    assert_eq!(project.places(&["def", "a.c:3:1"]), ["a.c:1"]);
    assert_eq!(project.places(&["uses", "HANDLER"]), ["a.c:3"]);
    assert_eq!(fields(&project, &["callees", "a.c:3"], &["name"]), "work");
}

#[test]
fn a_prototype_leads_to_the_macro_that_makes_its_body() {
    let project = Project::new(&[
        ("a.h", "void run_idle(void);\n"),
        (
            "a.c",
            "#define RUNNER(name) void run_##name(void) {}\nRUNNER(idle)\n",
        ),
        ("b.c", "#include \"a.h\"\nvoid f(void) { run_idle(); }\n"),
    ]);
    for target in ["b.c:2:16", "run_idle"] {
        assert_eq!(project.places(&["def", target]), ["a.c:2", "a.h:1"]);
        assert_eq!(project.places(&["callers", target]), ["b.c:2"]);
    }
}

#[test]
fn types_are_seen_through_standard_wrappers_and_repeated_aliases() {
    let text = "#include <memory>\nstruct Base { int n; };\nusing Alias = Base;\nusing Alias = Base;\nstruct Heir : Alias {};\nstd::unique_ptr<Base> held;\n";
    let project = Project::new(&[("a.cpp", text)]);
    assert_eq!(project.places(&["type", "held"]), ["a.cpp:2"]);
    assert_eq!(fields(&project, &["members", "held"], &["name"]), "n");
    assert_eq!(
        fields(&project, &["derived", "Base"], &["name", "certain"]),
        "Heir true"
    );
}

#[test]
fn a_namespace_that_a_macro_names_is_a_use_of_it() {
    let project = Project::new(&[("a.cpp", "#define LIB lib\nnamespace LIB { int n; }\n")]);
    assert_eq!(project.places(&["uses", "a.cpp:1:9"]), ["a.cpp:2"]);
}

fn zoo() -> Project {
    Project::new(&[
        (
            "zoo.h",
            "struct Animal {\n  virtual int legs() const = 0;\n  int age;\n};\nstruct Dog : Animal {\n  Dog(int age);\n  int legs() const override;\n  int legs(int lost);\n};\ntypedef Dog Hound;\nstruct Pup : Hound {\n  int legs() const { return 4; }\n};\nstruct Table { int legs(); int age; };\n",
        ),
        (
            "zoo.cpp",
            "#include \"zoo.h\"\nDog::Dog(int years) { age = years; }\nint Dog::legs() const { return 4; }\nint count(Animal &a, Dog &d, Table &t) {\n  t.age++;\n  t.legs();\n  a.legs();\n  return d.legs() + d.age;\n}\ntemplate <class T> int any(T t) { return t.age; }\nstatic int idle;\n",
        ),
        ("notes.txt", "legs and age\n"),
    ])
}

#[test]
fn uses_leave_out_namesakes_and_mark_candidates() {
    assert_eq!(
        fields(
            &zoo(),
            &["uses", "Animal::age"],
            &["line", "role", "certain", "from"]
        ),
        "2 write true Animal::age, 8 use true Animal::age, 10 use false Animal::age"
    );
    assert_eq!(
        zoo().places(&["uses", "Animal::age", "--only", "role:write"]),
        ["zoo.cpp:2"]
    );
}

#[test]
fn callers_come_through_a_base_too() {
    assert_eq!(
        fields(
            &zoo(),
            &["callers", "zoo.cpp:3:10"],
            &["line", "scope", "certain"]
        ),
        "8 count true, 7 count false"
    );
    assert_eq!(
        fields(&zoo(), &["callees", "count"], &["line", "name"]),
        "6 legs, 7 legs, 8 legs"
    );
}

#[test]
fn the_hierarchy_is_transitive() {
    let zoo = zoo();
    assert_eq!(zoo.places(&["derived", "Animal"]), ["zoo.h:5", "zoo.h:11"]);
    assert_eq!(zoo.places(&["bases", "Pup"]), ["zoo.h:5", "zoo.h:1"]);
    assert_eq!(
        zoo.places(&["overrides", "Animal::legs"]),
        ["zoo.h:7", "zoo.h:12"]
    );
    assert_eq!(zoo.places(&["bases", "Pup::legs"]), ["zoo.h:7", "zoo.h:2"]);
}

#[test]
fn declarations_members_and_types() {
    let zoo = zoo();
    assert_eq!(zoo.places(&["decls", "zoo.cpp:3:10"]), ["zoo.h:7"]);
    assert_eq!(zoo.places(&["def", "Animal::legs"]), ["zoo.h:2"]);
    assert_eq!(
        fields(&zoo, &["members", "Dog"], &["line"]),
        "6, 7, 8, 2, 3"
    );
    assert_eq!(zoo.places(&["type", "zoo.cpp:8:10"]), ["zoo.h:5"]);
}

#[test]
fn unused_definitions() {
    assert_eq!(
        fields(&zoo(), &["unused", "zoo.cpp"], &["name"]),
        "count, any, idle"
    );
}

#[test]
fn every_way_to_call_a_constructor() {
    let text = "struct P {\n  P() {}\n  P(int n) {}\n};\nstruct H { P p; H() : p(1) {} };\nvoid f(std::vector<P> v) {\n  P a(1);\n  new P(2);\n  std::make_unique<P>(3);\n  v.emplace_back(4);\n  P b;\n  P *none;\n}\n";
    let project = Project::new(&[("a.cpp", text)]);
    assert_eq!(
        fields(&project, &["callers", "a.cpp:3:3"], &["line", "role"]),
        "5 call, 7 call, 8 call, 9 call, 10 call"
    );
    assert_eq!(project.places(&["callers", "a.cpp:2:3"]), ["a.cpp:11"]);
}

#[test]
fn includers_mean_this_very_file() {
    let project = Project::new(&[
        ("a/acl.h", ""),
        ("a/x.c", "#include \"acl.h\"\n#include <stdio.h>\n"),
        ("b/acl.h", ""),
        ("b/y.c", "#include \"acl.h\"\n#include \"../a/acl.h\"\n"),
    ]);
    assert_eq!(
        project.places(&["includers", "a/acl.h"]),
        ["a/x.c:1", "b/y.c:2"]
    );
    assert_eq!(
        fields(&project, &["includes", "a/x.c"], &["line", "leads_to"]),
        "1 a/acl.h:1:1, 2 -"
    );
}
