//! A crowd of namesakes is sorted so as to be quick, and must give what a few of them would.

use crate::marked::{fields, unindent};
use crate::project::Project;

/// What the name after each `/**/` means, by the comment on its line. `crowd` is written once for
/// each number, in place of `CROWD`.
fn meanings(text: &str, crowd: &str, size: usize) -> Vec<String> {
    let crowd: String = (0..size)
        .map(|number| crowd.replace('$', &number.to_string()))
        .collect();
    let types: String = (0..size)
        .map(|number| format!("struct T{number} {{}}; "))
        .collect();
    let text = types + "\n" + &unindent(text).replace("CROWD", &crowd);
    let project = Project::new(&[("a.cpp", &text)]);

    let mut meanings = Vec::new();
    for (index, line) in text.lines().enumerate() {
        for (offset, mark) in line.match_indices("/**/") {
            let place = format!("a.cpp:{}:{}", index + 1, offset + mark.len() + 1);
            let hits = fields(&project, &["def", &place], &["certain", "text"]);
            let (certain, _) = hits.split_once(' ').unwrap();
            meanings.push(format!("{} {certain}", hits.rsplit("// ").next().unwrap()));
        }
    }
    meanings
}

#[track_caller]
fn assert_means(text: &str, crowd: &str, wanted: &[&str]) {
    for size in [2, 40] {
        assert_eq!(meanings(text, crowd, size), wanted, "among {size}");
    }
}

#[test]
fn overloads() {
    let text = "
        struct Base {}; struct Derived : Base {}; struct Late {};
        template <class T> struct Box {};
        CROWD
        void put(Base &); // base
        void put(const Box<Base> &); // box
        void put(Box<Late> *); // other box
        void put(int); // number
        void f(Base base, Derived derived, Box<Base> box) {
          /**/put(base); /**/put(derived); /**/put(box); /**/put(1);
        }
        void put(Derived &); // later
        void g(Derived derived) { /**/put(derived); }
    ";
    let wanted = [
        "base true",
        "base true",
        "box true",
        "number true",
        "later true",
    ];
    assert_means(text, "void put(T$); ", &wanted);
}

#[test]
fn a_method_that_fits_exactly_and_cannot_be_called_rules_nothing_out() {
    let text = "
        struct Base {}; struct Derived : Base {};
        struct Visitor {
          CROWD
          void visit(Base *) const; // base
          void visit(Derived *); // derived
          void look(Derived *d) const { /**/visit(d); }
        };
        void f(Visitor &v, const Visitor &c, Derived *d) { v./**/visit(d); c./**/visit(d); }
    ";
    assert_means(
        text,
        "void visit(T$ *); ",
        &["base true", "derived true", "base true"],
    );
}

#[test]
fn a_crowd_hides_what_fits_better_further_out() {
    let text = "
        struct Fruit {}; struct Pear : Fruit {};
        struct Base { void put(Pear &); };
        struct Derived : Base {
          CROWD
          void put(Fruit &); // own
        };
        void put(Derived &);
        namespace inner {
          struct Any { Any(Derived &); };
          CROWD
          void put(Any); // converted
          void f(Derived d, Pear p) { d./**/put(p); inner::/**/put(d); }
        }
    ";
    assert_means(text, "void put(T$ &); ", &["own true", "converted true"]);
}

#[test]
fn a_using_declaration_brings_all_overloads_to_each_call() {
    let text = "
        struct A {}; struct B {};
        namespace io {
          CROWD
          void put(A); // a
          void put(B); // b
        }
        using io::put;
        void f(A a, B b) { /**/put(a); /**/put(b); }
    ";
    assert_means(text, "void put(T$); ", &["a true", "b true"]);
}

#[test]
fn specialisations() {
    let text = "
        struct A {}; struct B {}; typedef A Alias;
        template <class T> struct Traits { static int get(); }; // general
        CROWD
        template <> struct Traits<A> { static int get(); }; // a
        template <class T> struct Traits<T *> { static int get(); }; // pointer
        int f() { return Traits<Alias>::/**/get() + Traits<B>::/**/get() + Traits<A *>::/**/get(); }
    ";
    let crowd = "template <> struct Traits<T$> { static int get(); }; ";
    assert_means(text, crowd, &["a true", "general true", "pointer true"]);
}

#[test]
fn classes_that_are_only_announced_tell_specialisations_apart() {
    let text = "
        struct In; struct Out; struct Other;
        template <class A, class B> struct Traits { static int get(); }; // general
        CROWD
        template <class B> struct Traits<In, B> { static int get(); }; // in
        template <class B> struct Traits<Out, B> { static int get(); }; // out
        int f() { return Traits<Out, int>::/**/get() + Traits<Other, int>::/**/get(); }
    ";
    let crowd = "struct U$; template <class B> struct Traits<U$, B> { static int get(); }; ";
    assert_means(text, crowd, &["out true", "general true"]);
}

#[test]
fn a_class_that_is_only_announced_may_derive_from_another() {
    let text = "
        class Object; class Widget;
        CROWD
        void put(Object *); // object
        void put(void *); // any
        void f(Widget *widget) { /**/put(widget); }
    ";
    for size in [2, 40] {
        let meanings = meanings(text, "void put(T$ *); ", size);
        assert!(meanings[0].ends_with("false"), "{meanings:?} among {size}");
    }
}
