//! Files of the shapes that tempt a program into quadratic time, each with a question to ask.

pub struct Shape {
    pub name: &'static str,
    pub path: &'static str,
    /// Its lines. One with a `$` is written once for each number, which takes that place.
    lines: &'static [&'static str],
    /// What ends each of those.
    line_end: &'static str,
    pub question: &'static str,
}

impl Shape {
    pub fn text(&self, size: usize) -> String {
        let mut text = String::new();
        for line in self.lines {
            let count = if line.contains('$') { size } else { 1 };
            for number in 0..count {
                text += &line.replace('$', &number.to_string());
                text += self.line_end;
            }
        }
        text
    }

    /// Text cuts long lines. The other formats print a line whole for each hit on it.
    pub fn arguments(&self) -> Vec<&str> {
        let flags = ["--format", "text", "--all"];
        self.question.split(' ').chain(flags).collect()
    }

    const fn on_one_line(self) -> Shape {
        Shape {
            line_end: " ",
            ..self
        }
    }
}

const fn shape(
    name: &'static str,
    path: &'static str,
    question: &'static str,
    lines: &'static [&'static str],
) -> Shape {
    Shape {
        name,
        path,
        lines,
        line_end: "\n",
        question,
    }
}

const OVERLOADS: &[&str] = &[
    "struct T$ {}; void put(T$);",
    "void put(T$ t) {}",
    "void f$(T$ t) { put(t); }",
];

const SUBCLASSES: &[&str] = &[
    "struct Base { virtual void run(); };",
    "struct D$ : Base { void run() override; };",
    "void D$::run() {}",
    "void f$(D$ *d) { d->run(); }",
];

const LOCALS: &[&str] = &[
    "struct S { int m; }; int g(int);",
    "void f() { S s;",
    "int v$ = g(s.m);",
    "}",
];

/// Each answer has a hit for each number.
pub const SHAPES: &[Shape] = &[
    shape("overloads", "a.cpp", "callers put", OVERLOADS),
    shape("overloads", "a.cpp", "decls put", OVERLOADS),
    shape("overloads", "a.cpp", "unused", OVERLOADS),
    shape(
        "overloads for bases",
        "a.cpp",
        "callers put",
        &[
            "namespace n$ { struct Base {}; struct Derived : Base {}; }",
            "void put(n$::Base *base) {}",
            "void f$(n$::Derived *derived) { put(derived); }",
        ],
    ),
    shape(
        "overloads in namespaces",
        "a.cpp",
        "callers put",
        &[
            "namespace n$ { struct Item {}; void put(Item) {} }",
            "void f$(n$::Item item) { put(item); }",
        ],
    ),
    shape(
        "overloaded methods",
        "a.cpp",
        "callers Visitor::visit",
        &[
            "struct T$ {};",
            "struct Visitor {",
            "virtual void visit(T$ *);",
            "};",
            "void Visitor::visit(T$ *t) {}",
            "void f$(Visitor &v, T$ *t) { v.visit(t); }",
        ],
    ),
    shape(
        "constructors",
        "a.cpp",
        "callers Any::Any",
        &[
            "struct T$ {};",
            "struct Any {",
            "Any(T$);",
            "};",
            "void f$(T$ t) { Any any(t); }",
        ],
    ),
    shape(
        "specialised classes",
        "a.cpp",
        "callers get",
        &[
            "template <int N> struct Traits;",
            "template <> struct Traits<$> { static int get(); };",
            "int Traits<$>::get() { return 1; }",
            "int f$() { return Traits<$>::get(); }",
        ],
    ),
    shape(
        "specialised functions",
        "a.cpp",
        "callers get",
        &[
            "template <class T> int get();",
            "struct T$ {}; template <> int get<T$>() { return 1; }",
            "int f$() { return get<T$>(); }",
        ],
    ),
    shape(
        "specialised for tags",
        "a.cpp",
        "callers get",
        &[
            "template <class A, class B> struct Traits;",
            "struct T$; template <class B> struct Traits<T$, B> { static int get(); };",
            "int f$() { return Traits<T$, int>::get(); }",
        ],
    ),
    shape("macros", "a.h", "unused", &["#define REG_$_MASK $"]),
    shape(
        "redefinitions",
        "a.c",
        "uses X --only int",
        &["#define X $\nint v$ = X;\n#undef X"],
    ),
    shape(
        "arms",
        "a.c",
        "unused",
        &[
            "int g(void);",
            "#if A$\nint f$(void) { return g(); }\n#endif",
        ],
    ),
    shape(
        "arms of one #if",
        "a.c",
        "unused",
        &[
            "#if A",
            "#elif A == $\n#define M $\nint v$;",
            "#endif",
            "int main() { return M; }",
        ],
    ),
    shape(
        "minified",
        "a.js",
        "unused",
        &["function f$(a){var n=a;return n}"],
    )
    .on_one_line(),
    shape(
        "members on one line",
        "a.c",
        "members S",
        &["struct S {", "int m$;", "};"],
    )
    .on_one_line(),
    shape("one declaration", "a.c", "unused", &["int", "v$,", "main;"]),
    shape(
        "positional table",
        "a.c",
        "overrides op::run",
        &[
            "struct op { const char *name; int (*run)(int); };",
            "static int h$(int a) { return a; }",
            "struct op table[] = {",
            "{ \"x\", h$ },",
            "};",
        ],
    ),
    shape("locals", "a.cpp", "uses S::m", LOCALS),
    shape("locals", "a.cpp", "callees f", LOCALS),
    shape("subclasses", "a.cpp", "overrides Base::run", SUBCLASSES),
    shape("subclasses", "a.cpp", "callers run", SUBCLASSES),
];
