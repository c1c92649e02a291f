//! The declarations of a file, in each dialect and when the text is broken.

use super::{assert_outline, references};

#[test]
fn every_kind_of_declaration() {
    let text = "
        #define LIMIT 3
        namespace geo {
        class Shape {
        public:
          Shape();
          virtual ~Shape() {}
          int area() const;
          int sides;
        };
        union Bits { int i; };
        enum Tint { Red };
        enum class Mode { On };
        typedef int Size;
        using Count = long;
        template <class T> concept Flat = true;
        static int made, *last;
        int Shape::area() const { return 0; }
        }
    ";
    assert_outline(
        "a.cpp",
        text,
        &[
            "macro LIMIT",
            "namespace geo",
            "class geo::Shape",
            "prototype geo::Shape::Shape",
            "function geo::Shape::~Shape",
            "prototype geo::Shape::area",
            "member geo::Shape::sides",
            "union geo::Bits",
            "member geo::Bits::i",
            "enum geo::Tint",
            "enumerator geo::Red",
            "enum geo::Mode",
            "enumerator geo::Mode::On",
            "typedef geo::Size",
            "typedef geo::Count",
            "concept geo::Flat",
            "variable geo::made",
            "variable geo::last",
            "function geo::Shape::area",
        ],
    );
}

#[test]
fn declarators_in_parentheses() {
    let text = "
        typedef void (*handler)(int);
        int (*table[4])(void);
        void (*install(int s, handler h))(int) { return h; }
        int (shadowed)(int c) { return c; }
        int old PARAMS((int a));
    ";
    assert_outline(
        "a.c",
        text,
        &[
            "typedef handler",
            "variable table",
            "function install",
            "function shadowed",
            "prototype old",
        ],
    );
}

#[test]
fn a_missing_brace_costs_one_function() {
    let text = "
        void broken(void)
        {
          if (x) {
            mark();
        }

        void whole(void)
        {
          mark();
        }
    ";
    assert_eq!(references("a.c", text, "mark"), "4 - broken, 9 - whole");
}

#[test]
fn old_c_and_c_that_uses_cpp_keywords() {
    assert_eq!(
        references(
            "a.c",
            "
                long
                sum(a, b)
                  long a;
                  char *b;
                {
                  return a;
                }
            ",
            "b"
        ),
        "2 - sum, 4 argument sum"
    );
    assert_outline(
        "a.h",
        "
            struct s { int class, new; char *template; };
            int delete(struct s *this);
        ",
        &[
            "struct s",
            "member s::class",
            "member s::new",
            "member s::template",
            "prototype delete",
        ],
    );
}

#[test]
fn modern_cpp() {
    let text = "
        export module shapes;
        import std;
        namespace a::b { inline namespace v1 {
        template <class T> requires Small<T> auto pick(T t) -> T requires (N > 0) { return t; }
        struct P {
          bool operator<=>(const P &) const = default;
          explicit operator bool() const;
          P(int x) : x{x}, y(2) {}
          int x, y;
        };
        } }
    ";
    assert_outline(
        "a.cpp",
        text,
        &[
            "module shapes",
            "namespace a",
            "namespace a::b",
            "namespace a::b::v1",
            "function a::b::pick",
            "struct a::b::P",
            "function a::b::P::operator<=>",
            "prototype a::b::P::operator bool",
            "function a::b::P::P",
            "member a::b::P::x",
            "member a::b::P::y",
        ],
    );
}

#[test]
fn types_inside_functions() {
    assert_outline(
        "a.c",
        "
            void f(void) {}
            typedef int N;
        ",
        &["function f", "typedef N"],
    );
    assert_outline(
        "a.cpp",
        "
            void f() {
              using N = int;
              struct L { N get() { return 1; } };
            }
        ",
        &[
            "function f",
            "typedef f::N",
            "struct f::L",
            "function f::L::get",
        ],
    );
}

#[test]
fn comments_strings_and_continued_lines_hold_no_references() {
    let text = r#"
        // word \
        word
        auto s = R"x(word )" word)x" "wo\
        rd word";
        int n = 1'000 + word; /* word */
        #include <word/word.h>
        #define M \
          word
    "#;
    assert_eq!(references("a.cpp", text, "word"), "5 - -, 8 - -");
}

#[test]
fn fragments_of_enums_and_functions() {
    assert_outline(
        "a.inc",
        "
            FIRST = 0,
            SECOND = 1,
        ",
        &["enumerator FIRST", "enumerator SECOND"],
    );
    assert_outline(
        "a.inc",
        "
            case 1: return go(x);
            if (a) { run(); }
            int kept;
        ",
        &["variable kept"],
    );
}

#[test]
fn dialects() {
    assert_outline(
        "a.m",
        "
            @interface Box : NSObject
            - (int)size;
            @end
            @implementation Box
            - (int)size { return 1; }
            @end
            int plain(void) { return 0; }
        ",
        &[
            "class Box",
            "prototype size",
            "class Box",
            "function size",
            "function plain",
        ],
    );
    assert_outline(
        "a.cu",
        "
            __global__ void add(float *a) {}
            void go() { add<<<1, 2>>>(0); }
        ",
        &["function add", "function go"],
    );
    assert_eq!(
        references(
            "a.cl",
            "
                __kernel void k(__global float *in) {
                  in[0] = 1;
                }
            ",
            "in"
        ),
        "1 argument k, 2 - k"
    );
}

#[test]
fn structured_bindings_outside_functions() {
    let text = "
        auto [low, high] = range();
        namespace geo {
        static const auto &[x, y]{origin};
        }
    ";
    assert_outline(
        "a.cpp",
        text,
        &[
            "variable low",
            "variable high",
            "namespace geo",
            "variable geo::x",
            "variable geo::y",
        ],
    );
}

#[test]
fn pointers_to_members() {
    let text = "
        typedef int Lamp::*FIELD;
        struct Switch {
          int Lamp::*level;
          void (Lamp::*flip)() const;
        };
    ";
    assert_outline(
        "a.cpp",
        text,
        &[
            "typedef FIELD",
            "struct Switch",
            "member Switch::level",
            "member Switch::flip",
        ],
    );
}
