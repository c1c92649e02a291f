//! `def`: from a name to what the compiler would take it for.

use crate::marked::assert_definitions;

#[test]
fn blocks_shadow() {
    assert_definitions(&[(
        "a.c",
        "int ‹g›n;\nint f(int ‹a›n) {\n  { int ‹l›n = 1; use(«l»n); }\n  return «a»n;\n}\nint h(void) { return «g»n; }\n",
    )]);
}

#[test]
fn file_local_names_and_headers() {
    assert_definitions(&[
        (
            "one.c",
            "#include \"lib.h\"\nstatic void ‹s›step(void) {}\nvoid run(void) { «s»step(); «o»open_it(); «m»LIMIT; }\n",
        ),
        ("two.c", "static void step(void) {}\n#define LIMIT 2\n"),
        ("lib.h", "void «o»open_it(void);\n#define ‹m›LIMIT 1\n"),
        ("lib.c", "#include \"lib.h\"\nvoid ‹o›open_it(void) {}\n"),
    ]);
}

#[test]
fn namespaces_using_and_aliases() {
    assert_definitions(&[(
        "a.cpp",
        "namespace a { int ‹a›v; namespace b { int ‹b›v; int f() { return «b»v; } } }\nnamespace c { int ‹c›w; int ‹z›z; }\nnamespace d { int w, z; }\nnamespace ab = a::b;\nusing c::w;\nint g() { using namespace c; return a::«a»v + ab::«b»v + «c»w + «z»z; }\n",
    )]);
}

const SHAPES: &str = "struct Other { int size(); Other *next(); int id; };\nstruct Base { int ‹size›size(); int ‹id›id; };\nstruct Node : Base { Node *‹next›next(); };\ntypedef Node *Link;\ntemplate <class T> struct Box { T *operator->(); T &get(); };\ntemplate <class T, class U> T *dyn_cast(U *);\n";

#[test]
fn receivers() {
    let text = "#include \"shapes.h\"\nvoid f(Link p, Box<Node> b, Node all[], void *raw, Base *base) {\n  p->«next»next()->«size»size();\n  b->«size»size(); b.get().«id»id;\n  all[1].«id»id; (*p).«id»id;\n  ((Node *)raw)->«id»id; static_cast<Node *>(raw)->«next»next();\n  if (auto *n = dyn_cast<Node>(base)) n->«next»next();\n  auto &again = *p; again.«id»id;\n}\nstruct Leaf : Node { int g() { return this->«id»id + «size»size(); } };\n";
    assert_definitions(&[("shapes.h", SHAPES), ("a.cpp", text)]);
}

#[test]
fn standard_containers_and_smart_pointers() {
    let text = "#include \"shapes.h\"\nvoid f(std::vector<Node *> v, std::map<int, Node> m, std::unique_ptr<Node> u) {\n  v[0]->«id»id; (*v.begin())->«id»id; u->«next»next();\n  for (auto n : v) n->«size»size();\n  for (auto &[key, node] : m) node.«id»id;\n  m.find(1)->second.«id»id;\n  std::make_shared<Node>()->«id»id;\n  v.«»size();\n}\n";
    assert_definitions(&[("shapes.h", SHAPES), ("a.cpp", text)]);
}

#[test]
fn overloads() {
    let text = "struct A {}; struct B : A {};\nvoid ‹0›f() {}\nvoid ‹i›f(int) {}\nvoid ‹s›f(const char *) {}\nvoid ‹a›f(A *) {}\nstruct C { int ‹m›at() { return 0; } int ‹c›at() const { return 0; } };\ntemplate <class T> void t(T &) {}\ntemplate <class T> void ‹p›t(T *) {}\nvoid g(B *b, C m, const C &c) { «0»f(); «i»f(1); «s»f(\"x\"); «a»f(b); m.«m»at(); c.«c»at(); «p»t(b); «?i»f(unknown); }\n";
    assert_definitions(&[("a.cpp", text)]);
}

#[test]
fn arithmetic_and_the_namespaces_of_arguments_choose_overloads() {
    let text = "namespace n { struct S {}; void ‹s›f(S) {} }\nvoid ‹i›f(int) {}\nvoid ‹d›f(double) {}\nvoid g(int i, char c, n::S s) { «d»f(i + 1.0); «d»f(i ? 1 : 2.0); «i»f(c * i); «s»f(s); }\n";
    assert_definitions(&[("a.cpp", text)]);
}

#[test]
fn specialisations() {
    let text = "template <class T> struct Info { static int ‹any›key(); };\ntemplate <class T> struct Info<T *> { static int ‹p›key(); };\ntemplate <> struct Info<short> { static int ‹s›key(); };\nint f() { return Info<char *>::«p»key() + Info<short>::«s»key() + Info<int>::«?any»key(); }\n";
    assert_definitions(&[("a.cpp", text)]);
}

#[test]
fn designated_initialisers_and_offsetof() {
    let text = "struct other { int x, in; };\nstruct point { int ‹x›x; };\nstruct line { struct point ‹in›in; union { int ‹u›u; }; };\nstruct line all[] = { [0] = { .«in»in = { .«x»x = 1 } }, { .in.«x»x = 2, .«u»u = 3 } };\nint f(void) { return (struct point){ .«x»x = 1 }.x + offsetof(struct line, «in»in); }\n";
    assert_definitions(&[("a.c", text)]);
}

#[test]
fn x_macro_rows_define_enumerators() {
    assert_definitions(&[
        ("ops.def", "OP(‹add›Add, 1)\nOP(‹sub›Sub, 2)\n"),
        (
            "a.cpp",
            "struct Op { enum {\n#define OP(name, n) name = n,\n#include \"ops.def\"\n#undef OP\n}; };\nnamespace tok { enum {\n#define OP(name, n) kw_##name,\n#include \"ops.def\"\n}; }\n#define COLOURS(X) X(‹red›RED) X(BLUE)\n#define NAME(c) c,\nenum { COLOURS(NAME) };\nint f() { return Op::«add»Add + tok::«sub»kw_Sub + «red»RED; }\n",
        ),
    ]);
}

#[test]
fn an_answer_stays_in_its_own_copy_of_a_library() {
    assert_definitions(&[
        ("old/include/lib/api.h", "int version();\n"),
        (
            "old/src/api.cpp",
            "#include \"lib/api.h\"\nint ‹old›version() { return 1; }\n",
        ),
        (
            "old/app/main.cpp",
            "#include \"lib/api.h\"\nint f() { return «old»version(); }\n",
        ),
        ("new/include/lib/api.h", "int version();\n"),
        (
            "new/src/api.cpp",
            "#include \"lib/api.h\"\nint ‹new›version() { return 2; }\n",
        ),
        (
            "new/app/main.cpp",
            "#include \"lib/api.h\"\nint f() { return «new»version(); }\n",
        ),
    ]);
}

#[test]
fn arms_assume_gcc_on_linux() {
    let text = "#define MODE FAST\n#define FAST 2\n#ifdef _WIN32\n#define SEP 1\n#elif defined(__linux__) && MODE == 2\n#define ‹s›SEP 2\n#else\n#define SEP 3\n#endif\n#ifdef A\nstatic int pick(void) { return 1; }\n#else\nstatic int ‹p›pick(void) { return 2; }\nint same_arm(void) { return «p»pick(); }\n#endif\nint f(void) { return «?s»SEP + «?p»pick(); }\n";
    assert_definitions(&[("a.c", text)]);
}

#[test]
fn angle_brackets_reach_the_checkouts_own_headers_but_not_namesakes_of_the_systems() {
    assert_definitions(&[
        ("core/pool.h", "struct pool { int ‹size›size; };\n"),
        ("compat/time.h", "struct tm { int tm_year; };\n"),
        ("tests/mocks/zip.h", "struct zip { int level; };\n"),
        (
            "net/a.c",
            "#include <pool.h>\n#include <time.h>\n#include <zip.h>\nint f(struct pool *p, struct tm *t, struct zip *z) { return p->«size»size + t->«»tm_year + z->«»level; }\n",
        ),
    ]);
}

#[test]
fn an_include_can_be_switched_on_from_another_file() {
    assert_definitions(&[
        ("bits.h", "static int ‹b›flush(void) { return 0; }\n"),
        ("off.h", "static int ‹o›spare(void) { return 0; }\n"),
        (
            "api.h",
            "#ifdef WANT_BITS\n#include \"bits.h\"\n#endif\n#ifdef OTHER\n#include \"off.h\"\n#endif\n",
        ),
        (
            "a.c",
            "#define WANT_BITS\n#include \"api.h\"\nint f(void) { return «b»flush() + «?o»spare(); }\n",
        ),
    ]);
}

#[test]
fn a_file_that_is_all_under_one_if_sees_what_it_includes() {
    assert_definitions(&[
        (
            "list.h",
            "struct list { int ‹n›length; };\nenum { ‹e›EMPTY\n  DEPRECATED(2, \"why\")\n  = 0 };\n",
        ),
        (
            "a.c",
            "#ifdef THREADS\n#include \"list.h\"\nint f(struct list *l) { return l->«n»length == «e»EMPTY; }\n#endif\n",
        ),
    ]);
}

#[test]
fn an_if_around_some_functions_switches_nothing_on() {
    let windows = "#ifdef _WIN32\n#include \"a.h\"\nint one(void) { return 1; }\nint two(void) { return 2; }\n#endif\n";
    assert_definitions(&[
        ("a.h", "enum { ‹a›ONLY };\n"),
        (
            "a.c",
            &format!("{windows}int f(void) {{ return «?a»ONLY; }}\n"),
        ),
    ]);
}

#[test]
fn a_header_sees_the_macros_that_are_defined_where_it_is_included() {
    assert_definitions(&[
        ("bits.h", "enum { ‹b›BITS };\n"),
        ("api.h", "#ifdef WANT\n#include \"bits.h\"\n#endif\n"),
        ("last.h", ""),
        (
            "late.c",
            "#include \"api.h\"\n#define WANT\n#include \"last.h\"\nint n = «?b»BITS;\n",
        ),
        (
            "undone.c",
            "#define WANT\n#include \"api.h\"\n#undef WANT\n#include \"last.h\"\nint n = «b»BITS;\n",
        ),
    ]);
}

#[test]
fn a_header_below_an_include_folder_is_not_surely_meant_by_its_bare_name() {
    assert_definitions(&[
        ("include/kernel/zip.h", "struct zip { int ‹l›level; };\n"),
        (
            "tools/a.c",
            "#include <zip.h>\nint f(struct zip *z) { return z->«»level; }\n",
        ),
        (
            "tools/b.c",
            "#include <kernel/zip.h>\nint f(struct zip *z) { return z->«l»level; }\n",
        ),
    ]);
}

#[test]
fn each_system_prefers_its_own_twins_and_a_checkout_can_name_more() {
    assert_definitions(&[
        (".xrtui.toml", "[other_systems]\namiga = [\"amiga\"]\n"),
        ("amiga/limit.h", "#define LIMIT 1\n"),
        ("darwin/limit.h", "#define LIMIT 2\n"),
        ("posix/limit.h", "#define ‹p›LIMIT 3\n"),
        ("win32/limit.h", "#define ‹w›LIMIT 4\n"),
        ("a.c", "#include \"limit.h\"\nint n = «?p»LIMIT;\n"),
        (
            "a_windows.c",
            "#include \"win32/limit.h\"\nint n = «w»LIMIT;\n",
        ),
    ]);
}

#[test]
fn members_that_a_macro_puts_into_a_struct_have_their_types() {
    let header = "struct io { int ‹fd›fd; };\nstruct other { int fd; };\n#ifdef _WIN32\n#define OWN_FIELDS void *port;\n#else\n#define OWN_FIELDS int ‹p›port;\n#endif\n#define BASE_FIELDS \\\n  /* the watcher */ \\\n  struct io *‹w›watcher; \\\n  OWN_FIELDS\n#define FIELD(type, name) type name;\nstruct timer {\n  BASE_FIELDS\n  int ‹d›due;\n  FIELD(struct io, ‹s›spare)\n};\n";
    assert_definitions(&[
        ("a.h", header),
        (
            "a.c",
            "#include \"a.h\"\nint f(struct timer *t) { return t->«w»watcher->«fd»fd + t->«?p»port + t->«d»due + t->«s»spare.«fd»fd; }\n",
        ),
    ]);
}

#[test]
fn the_type_of_a_member_from_a_macro_is_read_in_its_class() {
    let text = "struct Node { int v; };\n#define LINK Node *next;\nnamespace inner { struct Node { int ‹v›v; };\nstruct List {\n  LINK\n};\nint f(List *l) { return l->next->«v»v; } }\n";
    assert_definitions(&[("a.cpp", text)]);
}

#[test]
fn a_namespace_can_be_named_by_a_macro() {
    assert_definitions(&[
        (
            "name.h",
            "#define ‹m›LIB lib\nnamespace LIB { int ‹n›count; }\n",
        ),
        (
            "a.cpp",
            "#include \"name.h\"\nnamespace «m»LIB { int f() { return «n»count; } }\n",
        ),
    ]);
}

#[test]
fn a_pack_rules_out_no_overload() {
    let text = "int sum() { return 0; }\ntemplate <class A, class... B> int ‹s›sum(A a, B... b) { return a + «?s»sum(b...); }\ntemplate <class... B> int ‹o›only(B... b) { return «o»only(b...); }\n";
    assert_definitions(&[("a.cpp", text)]);
}

#[test]
fn a_stub_macro_is_not_certain_beside_its_function() {
    let header = "#ifdef TRACING\nvoid trace(int);\n#else\n#define ‹m›trace(x)\n#endif\n";
    assert_definitions(&[
        ("a.h", header),
        ("a.c", "#include \"a.h\"\nvoid f(void) { «?m»trace(1); }\n"),
    ]);
}

#[test]
fn a_macro_that_only_adds_a_prefix_is_no_rival() {
    assert_definitions(&[
        (
            "lib.h",
            "#ifdef PREFIXED\n#define word lib_word\n#define pack pack64\n#endif\ntypedef int ‹w›word;\nint pack(void), pack64(void);\n",
        ),
        (
            "a.c",
            "#include \"lib.h\"\nint ‹p›pack(void) { return 1; }\n«w»word f(void) { return «?p»pack(); }\n",
        ),
    ]);
}

#[test]
fn a_typedef_hides_the_struct_of_its_name() {
    assert_definitions(&[
        (
            "a.h",
            "typedef struct queue { int ‹n›count; } ‹q›queue;\nstruct client { «q»queue pending; };\n",
        ),
        (
            "a.c",
            "#include \"a.h\"\nint f(struct client *c) { return c->pending.«n»count; }\n",
        ),
    ]);
}

#[test]
fn twins_that_linux_would_build_come_first() {
    assert_definitions(&[
        (
            "a.h",
            "int nap(void);\n#define ‹u›LIMIT 1\n#ifdef SMALL\n#undef LIMIT\n#define LIMIT 2\n#endif\n",
        ),
        (
            "os/win32/nap.c",
            "#include \"../../a.h\"\nint nap(void) { return 1; }\n",
        ),
        (
            "os/unix/nap.c",
            "#include \"../../a.h\"\n#ifdef HAVE_NAP\nint ‹n›nap(void) { return 2; }\n#endif\n",
        ),
        ("table.h", "static int ‹t›table[2];\n"),
        (
            "a.c",
            "#include \"a.h\"\n#ifdef DYNAMIC\nstatic int table[2];\n#else\n#include \"table.h\"\n#endif\nint f(void) {\n#ifdef __linux__\nint ‹l›mode = 1;\n#else\nint mode = 2;\n#endif\nreturn «?l»mode + «?n»nap() + «?t»table[«?u»LIMIT]; }\n",
        ),
    ]);
}

#[test]
fn a_range_for_keeps_its_const() {
    let text = "struct F {};\ntemplate <class T> void ‹c›see(const T *) {}\ntemplate <class T> void ‹m›see(T *) {}\nvoid f(F (&all)[2]) { for (const F &a : all) «c»see(&a); for (F &b : all) «m»see(&b); }\n";
    assert_definitions(&[("a.cpp", text)]);
}

#[test]
fn an_unknown_receiver_gives_a_candidate() {
    assert_definitions(&[(
        "a.cpp",
        "struct A { int ‹m›weight; };\ntemplate <class T> int f(T t) { return t.«?m»weight; }\n",
    )]);
}

#[test]
fn cycles_end() {
    assert_definitions(&[
        (
            "a.h",
            "#include \"b.h\"\nstruct A : B { int ‹own›own; };\ntypedef U T;\n",
        ),
        ("b.h", "#include \"a.h\"\nstruct B : A {};\ntypedef T U;\n"),
        (
            "a.cpp",
            "#include \"a.h\"\nint f(B b, T t) { return b.«own»own + b.«»none + t.«»own; }\n",
        ),
    ]);
}
