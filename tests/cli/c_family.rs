//! C and C++ as they are really written.

use crate::marked::{outline, references};

#[test]
fn every_kind_of_declaration() {
    let text = "#define LIMIT 3\nnamespace geo {\nclass Shape { public: Shape(); virtual ~Shape() {} int area() const; int sides; };\nunion Bits { int i; };\nenum Tint { Red };\nenum class Mode { On };\ntypedef int Size;\nusing Count = long;\ntemplate <class T> concept Flat = true;\nstatic int made, *last;\nint Shape::area() const { return 0; }\n}\n";
    assert_eq!(
        outline("a.cpp", text),
        "macro LIMIT, namespace geo, class geo::Shape, prototype geo::Shape::Shape, function geo::Shape::~Shape, prototype geo::Shape::area, member geo::Shape::sides, union geo::Bits, member geo::Bits::i, enum geo::Tint, enumerator geo::Red, enum geo::Mode, enumerator geo::Mode::On, typedef geo::Size, typedef geo::Count, concept geo::Flat, variable geo::made, variable geo::last, function geo::Shape::area"
    );
}

#[test]
fn arguments_locals_and_labels() {
    let text = "int f(int v) {\n  { long v = 1; }\n  for (auto &v : all) {}\n  goto v;\nv:\n  return [](char v) { return 0; }(v);\n}\n";
    assert_eq!(
        references("a.cpp", text, "v"),
        "1 argument f, 2 local f, 3 local f, 4 - f, 5 label f, 6 argument f"
    );
}

#[test]
fn attribute_and_export_macros_known_or_not() {
    let text = "class MY_API NODISCARD(\"x\") Pump final : Base { int rate GUARDED_WITH(lock); };\nstatic __cold __fmt(1, 2) int report(const char *f, ...) __takes(lock) { return 0; }\nu32 ticks __hot_data;\nEXPORTED(int) total(void) { return 0; }\nstruct __tight pair { u8 a; } __sealed one;\n";
    assert_eq!(
        outline("a.h", text),
        "class Pump, member Pump::rate, function report, variable ticks, function total, struct pair, member pair::a, variable one"
    );
}

#[test]
fn macros_around_a_head_or_in_place_of_a_type() {
    let text = "KEEP(static struct node *first(struct list *l)) { return 0; }\nKEEP(void drop(void));\nCHECK(a * b(1));\nAPI DEFINE_LOCK(lock);\nBOOL IS_OPEN(HANDLE);\nBOOL CRC32(uint8_t);\nenum {\nALL\n  ROW(x)\n  COUNT\n};\nstruct bag { array_of(void *) items; int n; };\nenum {\n  OLD\n    RETIRED(\"why\"),\n  NEW };\n";
    assert_eq!(
        outline("a.c", text),
        "function first, prototype drop, prototype IS_OPEN, prototype CRC32, enumerator COUNT, struct bag, member bag::items, member bag::n, enumerator OLD, enumerator NEW"
    );
}

#[test]
fn a_macro_around_a_class_keyword() {
    let text = "WORD(class)\nWORD(union)\nALIGNED(class)\nVector : public Base\n{ int x; };\nALIGNED(struct) Node { int y; };\n";
    assert_eq!(
        outline("a.h", text),
        "class Vector, member Vector::x, struct Node, member Node::y"
    );
}

#[test]
fn declarators_in_parentheses() {
    let text = "typedef void (*handler)(int);\nint (*table[4])(void);\nvoid (*install(int s, handler h))(int) { return h; }\nint (shadowed)(int c) { return c; }\nint old PARAMS((int a));\n";
    assert_eq!(
        outline("a.c", text),
        "typedef handler, variable table, function install, function shadowed, prototype old"
    );
}

#[test]
fn arms_that_repeat_a_head_or_a_brace() {
    let text = "#if A\nvoid one(int n) {\n#elif B\nvoid two(int n) {\n#else\nvoid three(int n) {\n#endif\n  mark();\n}\n#if 0\nit's a draft { (\n#endif\nvoid after(void) { mark(); }\n";
    assert_eq!(
        outline("a.c", text),
        "function one, function two, function three, function after"
    );
    assert!(references("a.c", text, "mark").ends_with("13 - after"));
}

#[test]
fn a_missing_brace_costs_one_function() {
    let text =
        "void broken(void)\n{\n  if (x) {\n    mark();\n}\n\nvoid whole(void)\n{\n  mark();\n}\n";
    assert_eq!(references("a.c", text, "mark"), "4 - broken, 9 - whole");
}

#[test]
fn macros_as_statements_loop_heads_and_namespaces() {
    let text = "LIB_BEGIN\nREGISTER(a)\nvoid walk(List *l) {\n  each_item(i, l) {\n    int seen = 1;\n  }\n  TRACE({ int seen = 2; });\n}\nLIB_END\nint after;\n";
    assert_eq!(outline("a.cpp", text), "function walk, variable after");
    assert_eq!(
        references("a.cpp", text, "seen"),
        "5 local walk, 7 local walk"
    );
}

#[test]
fn definitions_that_macros_make() {
    let text = "static DEFINE_MUTEX(big_lock);\nSTATISTIC(NumRuns, \"runs\");\nSYSCALL_DEFINE1(nap, int, ticks)\n{\n  return ticks;\n}\nTEST_F(Clock, Ticks) {}\nBENCH(sort, 10) { run(); }\n";
    assert_eq!(
        outline("a.cc", text),
        "variable big_lock, variable NumRuns, function sys_nap, function Clock::Ticks, function BENCH(sort, 10)"
    );
    assert_eq!(
        references("a.c", text, "ticks"),
        "3 argument sys_nap, 5 - sys_nap"
    );
}

#[test]
fn old_c_and_c_that_uses_cpp_keywords() {
    assert_eq!(
        references(
            "a.c",
            "long\nsum(a, b)\n  long a;\n  char *b;\n{\n  return a;\n}\n",
            "b"
        ),
        "2 - sum, 4 argument sum"
    );
    assert_eq!(
        outline(
            "a.h",
            "struct s { int class, new; char *template; };\nint delete(struct s *this);\n"
        ),
        "struct s, member s::class, member s::new, member s::template, prototype delete"
    );
}

#[test]
fn modern_cpp() {
    let text = "export module shapes;\nimport std;\nnamespace a::b { inline namespace v1 {\ntemplate <class T> requires Small<T> auto pick(T t) -> T requires (N > 0) { return t; }\nstruct P { bool operator<=>(const P &) const = default; explicit operator bool() const; P(int x) : x{x}, y(2) {} int x, y; };\n} }\n";
    assert_eq!(
        outline("a.cpp", text),
        "namespace a, namespace a::b, namespace a::b::v1, function a::b::pick, struct a::b::P, function a::b::P::operator<=>, prototype a::b::P::operator bool, function a::b::P::P, member a::b::P::x, member a::b::P::y"
    );
}

#[test]
fn two_heads_that_each_open_the_body() {
    assert_eq!(
        outline(
            "a.c",
            "#ifdef X\nint f(int a) {\n#else\nint f(long a) {\n#endif\n}\n"
        ),
        "function f, function f"
    );
}

#[test]
fn types_inside_functions() {
    assert_eq!(
        outline("a.c", "void f(void) {}\ntypedef int N;\n"),
        "function f, typedef N"
    );
    assert_eq!(
        outline(
            "a.cpp",
            "void f() {\n  using N = int;\n  struct L { N get() { return 1; } };\n}\n"
        ),
        "function f, typedef f::N, struct f::L, function f::L::get"
    );
}

#[test]
fn comments_strings_and_continued_lines_hold_no_references() {
    let text = "// word \\\nword\nauto s = R\"x(word )\" word)x\" \"wo\\\nrd word\";\nint n = 1'000 + word; /* word */\n#include <word/word.h>\n#define M \\\n  word\n";
    assert_eq!(references("a.cpp", text, "word"), "5 - -, 8 - -");
}

#[test]
fn fragments_of_enums_and_functions() {
    assert_eq!(
        outline("a.inc", "FIRST = 0,\nSECOND = 1,\n"),
        "enumerator FIRST, enumerator SECOND"
    );
    assert_eq!(
        outline(
            "a.inc",
            "case 1: return go(x);\nif (a) { run(); }\nint kept;\n"
        ),
        "variable kept"
    );
}

#[test]
fn dialects() {
    assert_eq!(
        outline(
            "a.m",
            "@interface Box : NSObject\n- (int)size;\n@end\n@implementation Box\n- (int)size { return 1; }\n@end\nint plain(void) { return 0; }\n"
        ),
        "class Box, prototype size, class Box, function size, function plain"
    );
    assert_eq!(
        outline(
            "a.cu",
            "__global__ void add(float *a) {}\nvoid go() { add<<<1, 2>>>(0); }\n"
        ),
        "function add, function go"
    );
    assert_eq!(
        references(
            "a.cl",
            "__kernel void k(__global float *in) {\n  in[0] = 1;\n}\n",
            "in"
        ),
        "1 argument k, 2 - k"
    );
}
