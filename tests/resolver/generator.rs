//! Makes a checkout of C and C++ from a seed. It knows nothing of what its names mean.
//!
//! The names are few, so most have namesakes, and what one means depends on the headers that a file
//! happens to include. A use may have no declaration in sight, as in a tree with headers missing.
//! No line has a name twice, so a line of `uses` stands for one place.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::cases::Case;

/// Each has a header and a source in C, and the same in C++.
const MODULES: usize = 4;
/// In each language: enough that a search is spread over threads.
const USERS: usize = 14;
const STATEMENTS_PER_USER: usize = 6;

const FIELDS: [&str; 3] = ["size", "count", "owner"];
const OPTIONS: [&str; 4] = ["CONFIG_FAST", "HAVE_TRACE", "_WIN32", "__linux__"];
const NAMESPACES: [&str; 2] = ["north", "south"];
const PARAMETERS: [&str; 4] = ["int", "double", "const char *", "long"];
const ARGUMENTS: [&str; 5] = ["1", "2.5", "\"text\"", "3L", "undeclared"];

// In the texts below, `$N` is the file's own module and `$M` any module. `$FIELD`, `$OPTION`,
// `$SPACE`, `$PARAMETER` and `$ARGUMENT` come from the lists above. Each is drawn once for a text.

/// The pieces of a C header. One of each row is taken.
const C_HEADER: &[&[&str]] = &[
    &["\
struct item$N {
    int $FIELD;
    struct item$M *next;
};
"],
    // Members of the same name that macros make, in one struct or by who includes the header.
    &[
        "\
struct node$N {
    NODE_FIELDS
    int key;
};
",
        "\
#define LINK_FIELDS$N int tag;
struct node$N {
    LINK_FIELDS$N
    int key;
};
",
    ],
    // A prototype alone, beside a stub, and beside an empty macro.
    &[
        "int start$N(int);\n",
        "\
#ifdef $OPTION
int start$N(int);
#else
static inline int start$N(int ignored) { return 0; }
#endif
",
        "\
#ifdef $OPTION
int start$N(int);
#else
#define start$N(ignored) 0
#endif
",
    ],
    // A macro that other headers have too, and twins under an `#if`.
    &[
        "#define LIMIT $N\n",
        "\
#if defined($OPTION)
#define LIMIT 10
#else
#define LIMIT 20
#endif
",
    ],
    &[
        "typedef struct item$N handle$N;\n",
        "\
#ifdef $OPTION
typedef struct item$N handle$N;
#else
typedef struct node$N handle$N;
#endif
",
    ],
    &["enum { READY$N };\n", "#define READY$N 1\n"],
    &["extern int total$N;\n"],
];

const C_SOURCE: &[&[&str]] = &[
    &["int total$N;\n", "int total$N = 1;\n"],
    &["static int step(void) { return $N; }\n"],
    &[
        "\
int start$N(int level) {
    return level + step();
}
",
        "\
#ifdef $OPTION
int start$N(int level) {
    return level + step();
}
#endif
",
    ],
];

/// What a C file has before its includes.
const C_PRELUDES: &[&str] = &[
    "#define NODE_FIELDS int tag;\n",
    "#define NODE_FIELDS long tag; int $FIELD;\n",
    "#include \"wide.h\"\n",
    "#include \"narrow.h\"\n",
    "#define $OPTION 1\n",
    "",
];

/// What a C file has between its includes and its function.
const C_STATICS: &[&str] = &[
    "static int step(void) { return 0; }\n",
    "static int total$M;\n",
    "",
];

const C_FUNCTION: &str =
    "static int use(struct item$N *item, struct node$N *node, handle$M *handle)";

const C_STATEMENTS: &[&str] = &[
    "item->$FIELD = 1;",
    "item->next->$FIELD++;",
    "handle->$FIELD = 2;",
    "node->tag = 3;",
    "node->key = 4;",
    "node->$FIELD = 5;",
    "undeclared()->$FIELD = 6;",
    "start$N(LIMIT);",
    "start$M(READY$N);",
    "total$M += step();",
];

const CPP_HEADER: &[&[&str]] = &[
    &["namespace $SPACE {\n"],
    &["\
struct Base$N {
    int $FIELD;
    int get();
    int get() const;
};
"],
    &[
        "\
struct Shape$N : Base$N {
    Shape$N *next();
};
",
        "\
struct Shape$N : Base$N {
    int $FIELD;
    int get($PARAMETER);
    Base$N *next();
};
",
    ],
    // Overloads whose results differ, so that the choice of one decides a member.
    &[
        "Base$N make(Base$N *);\n",
        "Shape$N make(Shape$N *, int = 0);\n",
    ],
    &["void put($PARAMETER);\n"],
    &[
        "void put(Shape$N &);\n",
        "template <class T> void put(T *, int = $N) {}\n",
        "\
#ifdef $OPTION
inline void put(Shape$N &) {}
#else
inline void put(Base$N &) {}
#endif
",
    ],
    &["}\n"],
];

const CPP_SOURCE: &[&[&str]] = &[
    &["using namespace north;\nusing namespace south;\n"],
    &["int Base$N::get() {\n    return $FIELD;\n}\n"],
    &["int Base$N::get() const {\n    return 0;\n}\n", ""],
    &["namespace $SPACE {\nvoid put($PARAMETER) {}\n}\n", ""],
];

const CPP_STATICS: &[&str] = &[
    "static void put(char) {}\n",
    "namespace {\nvoid put(float) {}\n}\n",
    "",
];

const CPP_FUNCTION: &str = "\
template <class T>
static int use(T any, Shape$N &shape, const Base$N &base)";

const CPP_STATEMENTS: &[&str] = &[
    "shape.$FIELD = 1;",
    "shape.get();",
    "shape.get($ARGUMENT);",
    "shape.next()->$FIELD = 2;",
    "base.get();",
    "any.$FIELD = 3;",
    "any.get();",
    "put($ARGUMENT);",
    "put(shape);",
    "put(any);",
    "$SPACE::put($ARGUMENT);",
    "make(&shape).$FIELD;",
    "make(any).get();",
];

pub fn checkout(seed: u64) -> Case {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        files: BTreeMap::new(),
        module: 0,
    };

    writer.add("include/wide.h", "#define NODE_FIELDS long long tag;\n");
    writer.add("include/narrow.h", "#define NODE_FIELDS short tag;\n");
    for module in 0..MODULES {
        writer.module = module;
        writer.add_c_module();
        writer.add_cpp_module();
    }
    for user in 0..USERS {
        writer.module = user % MODULES;
        writer.add_c_user(user);
        writer.add_cpp_user(user);
    }

    Case {
        name: format!("seed-{seed}"),
        files: writer.files,
    }
}

struct Writer {
    random: Rng,
    files: BTreeMap<String, String>,
    /// What `$N` stands for.
    module: usize,
}

impl Writer {
    fn add_c_module(&mut self) {
        let header = "include/module$N.h";
        self.add(header, "#ifndef MODULE$N_H\n#define MODULE$N_H\n");
        self.add_one_of_each(header, C_HEADER);
        self.add(header, "#endif\n");

        let source = "lib/module$N.c";
        self.add(source, "#include \"module$N.h\"\n");
        self.add_one_of_each(source, C_SOURCE);
    }

    fn add_cpp_module(&mut self) {
        let header = "include/shape$N.hpp";
        self.add(
            header,
            "#pragma once\nnamespace north {}\nnamespace south {}\n",
        );
        self.add_one_of_each(header, CPP_HEADER);

        let source = "lib/shape$N.cpp";
        self.add(source, "#include \"shape$N.hpp\"\n");
        self.add_one_of_each(source, CPP_SOURCE);
    }

    fn add_c_user(&mut self, number: usize) {
        let path = &format!("app/user{number}.c");
        self.add_one_of(path, C_PRELUDES);
        self.add(path, "#include \"module$N.h\"\n");
        self.add_one_of(path, &["#include \"module$M.h\"\n", ""]);
        self.add_one_of(path, C_STATICS);
        self.add_function(path, C_FUNCTION, C_STATEMENTS);
    }

    fn add_cpp_user(&mut self, number: usize) {
        let path = &format!("app/user{number}.cpp");
        self.add(path, "#include \"shape$N.hpp\"\n");
        self.add_one_of(path, &["#include \"shape$M.hpp\"\n", ""]);
        self.add(path, "using namespace north;\nusing namespace south;\n");
        self.add_one_of(path, CPP_STATICS);
        self.add_function(path, CPP_FUNCTION, CPP_STATEMENTS);
    }

    fn add_function(&mut self, path: &str, head: &str, statements: &[&str]) {
        self.add(path, &format!("{head} {{\n"));
        for _ in 0..STATEMENTS_PER_USER {
            let statement = self.pick(statements);
            self.add(path, &format!("    {statement}\n"));
        }
        self.add(path, "}\n");
    }

    fn add_one_of_each(&mut self, path: &str, rows: &[&[&str]]) {
        for texts in rows {
            self.add_one_of(path, texts);
        }
    }

    fn add_one_of(&mut self, path: &str, texts: &[&str]) {
        let text = self.pick(texts);
        self.add(path, text);
    }

    /// Fills in a text's blanks, and appends it to a file.
    fn add(&mut self, path: &str, text: &str) {
        let module = self.module.to_string();
        let text = text
            .replace("$N", &module)
            .replace("$M", &self.random.usize(..MODULES).to_string())
            .replace("$FIELD", self.pick(&FIELDS))
            .replace("$OPTION", self.pick(&OPTIONS))
            .replace("$SPACE", self.pick(&NAMESPACES))
            .replace("$PARAMETER", self.pick(&PARAMETERS))
            .replace("$ARGUMENT", self.pick(&ARGUMENTS));
        *self.files.entry(path.replace("$N", &module)).or_default() += &text;
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }
}
