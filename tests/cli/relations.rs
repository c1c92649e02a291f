//! From a symbol to all that is linked with it.

use crate::marked::{checkout, fields};
use crate::project::Project;

#[test]
fn a_member_from_a_macro_is_one_symbol_from_its_definition_its_uses_and_its_name() {
    let project = checkout(&[
        (
            "a.h",
            r"
            #define FIELDS \
              int owner; \
              MORE
            #define MORE \
              int flags; union { int inner; } u;
            #define LAST
            typedef struct timer {
              FIELDS
              LAST
            } timer_t;
            struct job { int owner; };
            ",
        ),
        (
            "a.c",
            r#"
            #include "a.h"
            int f(timer_t *t) { return t->owner + t->flags; }
            int g(struct job *j) { return j->owner; }
            "#,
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
    let text = "
        #define HOOK(name) (*name)
        struct ops { int HOOK(read)(int); };
        int disk(int n) { return n; }
        void set(struct ops *o) { o->read = disk; }
        int get(struct ops *o) { return o->read(1); }
        int raw(void) { return read(0); }
    ";
    let project = checkout(&[("a.c", text)]);
    assert_eq!(project.places(&["overrides", "ops.read"]), ["a.c:4"]);
    assert_eq!(project.places(&["callers", "disk"]), ["a.c:4", "a.c:5"]);
}

#[test]
fn members_from_macros_make_positions_unknown_and_are_namesakes_too() {
    let text = "
        #define BASE int (*open)(void);
        struct ops {
        BASE
        int (*close)(void);
        };
        int up(void) {}
        int down(void) {}
        struct ops o = { up, down };
        struct ops p = { .close = down };
        struct job { int open; };
        #define CALL(f) p.f
        int f(void) { return CALL(close)(); }
    ";
    let project = checkout(&[("a.h", text)]);
    assert_eq!(project.places(&["overrides", "ops.close"]), ["a.h:9"]);
    assert_eq!(project.places(&["def", "open"]), ["a.h:10", "a.h:1"]);
    assert_eq!(project.places(&["uses", "ops.close"]), ["a.h:9", "a.h:12"]);
}

#[test]
fn the_head_of_a_function_that_a_macro_opens_is_a_use_of_the_macro() {
    let text = "
        #define HANDLER(name) void on_##name(void)
        void work(void) {}
        HANDLER(open) { work(); }
    ";
    let project = checkout(&[("a.c", text)]);
    assert_eq!(project.places(&["def", "a.c:3:1"]), ["a.c:1"]);
    assert_eq!(project.places(&["uses", "HANDLER"]), ["a.c:3"]);
    assert_eq!(fields(&project, &["callees", "a.c:3"], &["name"]), "work");
}

#[test]
fn a_prototype_leads_to_the_macro_that_makes_its_body() {
    let project = checkout(&[
        ("a.h", "void run_idle(void);\n"),
        (
            "a.c",
            "
            #define RUNNER(name) void run_##name(void) {}
            RUNNER(idle)
            ",
        ),
        (
            "b.c",
            r#"
            #include "a.h"
            void f(void) { run_idle(); }
            "#,
        ),
    ]);
    for target in ["b.c:2:16", "run_idle"] {
        assert_eq!(project.places(&["def", target]), ["a.c:2", "a.h:1"]);
        assert_eq!(project.places(&["callers", target]), ["b.c:2"]);
    }
}

#[test]
fn types_are_seen_through_standard_wrappers_and_repeated_aliases() {
    let text = "
        #include <memory>
        struct Base { int n; };
        using Alias = Base;
        using Alias = Base;
        struct Heir : Alias {};
        std::unique_ptr<Base> held;
    ";
    let project = checkout(&[("a.cpp", text)]);
    assert_eq!(project.places(&["type", "held"]), ["a.cpp:2"]);
    assert_eq!(fields(&project, &["members", "held"], &["name"]), "n");
    assert_eq!(
        fields(&project, &["derived", "Base"], &["name", "certain"]),
        "Heir true"
    );
}

#[test]
fn a_namespace_that_a_macro_names_is_a_use_of_it() {
    let project = checkout(&[(
        "a.cpp",
        "
        #define LIB lib
        namespace LIB { int n; }
        ",
    )]);
    assert_eq!(project.places(&["uses", "a.cpp:1:9"]), ["a.cpp:2"]);
}

fn zoo() -> Project {
    checkout(&[
        (
            "zoo.h",
            "
            struct Animal {
              virtual int legs() const = 0;
              int age;
            };
            struct Dog : Animal {
              Dog(int age);
              int legs() const override;
              int legs(int lost);
            };
            typedef Dog Hound;
            struct Pup : Hound {
              int legs() const { return 4; }
            };
            struct Table { int legs(); int age; };
            ",
        ),
        (
            "zoo.cpp",
            r#"
            #include "zoo.h"
            Dog::Dog(int years) { age = years; }
            int Dog::legs() const { return 4; }
            int count(Animal &a, Dog &d, Table &t) {
              t.age++;
              t.legs();
              a.legs();
              return d.legs() + d.age;
            }
            template <class T> int any(T t) { return t.age; }
            static int idle;
            "#,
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
    let text = "
        struct P {
          P() {}
          P(int n) {}
        };
        struct H { P p; H() : p(1) {} };
        void f(std::vector<P> v) {
          P a(1);
          new P(2);
          std::make_unique<P>(3);
          v.emplace_back(4);
          P b;
          P *none;
        }
    ";
    let project = checkout(&[("a.cpp", text)]);
    assert_eq!(
        fields(&project, &["callers", "a.cpp:3:3"], &["line", "role"]),
        "5 call, 7 call, 8 call, 9 call, 10 call"
    );
    assert_eq!(project.places(&["callers", "a.cpp:2:3"]), ["a.cpp:11"]);
}

#[test]
fn includers_mean_this_very_file() {
    let project = checkout(&[
        ("a/acl.h", ""),
        (
            "a/x.c",
            r#"
            #include "acl.h"
            #include <stdio.h>
            "#,
        ),
        ("b/acl.h", ""),
        (
            "b/y.c",
            r#"
            #include "acl.h"
            #include "../a/acl.h"
            "#,
        ),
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
