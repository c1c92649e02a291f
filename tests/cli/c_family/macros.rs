//! Code whose shape macros and `#if` have bent.

use super::{assert_declared, assert_outline, references};

#[test]
fn attribute_and_export_macros_known_or_not() {
    let text = "
        class MY_API NODISCARD(\"x\") Pump final : Base { int rate GUARDED_WITH(lock); };
        static __cold __fmt(1, 2) int report(const char *f, ...) __takes(lock) { return 0; }
        u32 ticks __hot_data;
        EXPORTED(int) total(void) { return 0; }
        struct __tight pair { u8 a; } __sealed one;
    ";
    assert_outline(
        "a.h",
        text,
        &[
            "class Pump",
            "member Pump::rate",
            "function report",
            "variable ticks",
            "function total",
            "struct pair",
            "member pair::a",
            "variable one",
        ],
    );
}

#[test]
fn macros_around_a_head_or_in_place_of_a_type() {
    let text = "
        KEEP(static struct node *first(struct list *l)) { return 0; }
        KEEP(void drop(void));
        CHECK(a * b(1));
        API DEFINE_LOCK(lock);
        BOOL IS_OPEN(HANDLE);
        BOOL CRC32(uint8_t);
        enum {
        ALL
          ROW(x)
          COUNT
        };
        struct bag { array_of(void *) items; int n; };
        enum {
          OLD
            RETIRED(\"why\"),
          NEW };
    ";
    assert_outline(
        "a.c",
        text,
        &[
            "function first",
            "prototype drop",
            "prototype IS_OPEN",
            "prototype CRC32",
            "enumerator COUNT",
            "struct bag",
            "member bag::items",
            "member bag::n",
            "enumerator OLD",
            "enumerator NEW",
        ],
    );
}

#[test]
fn a_macro_around_a_class_keyword() {
    let text = "
        WORD(class)
        WORD(union)
        ALIGNED(class)
        Vector : public Base
        { int x; };
        ALIGNED(struct) Node { int y; };
    ";
    assert_outline(
        "a.h",
        text,
        &[
            "class Vector",
            "member Vector::x",
            "struct Node",
            "member Node::y",
        ],
    );
}

#[test]
fn arms_that_repeat_a_head_or_a_brace() {
    let text = "
        #if A
        void one(int n) {
        #elif B
        void two(int n) {
        #else
        void three(int n) {
        #endif
          mark();
        }
        #if 0
        it's a draft { (
        #endif
        void after(void) { mark(); }
    ";
    assert_outline(
        "a.c",
        text,
        &[
            "function one",
            "function two",
            "function three",
            "function after",
        ],
    );
    assert!(references("a.c", text, "mark").ends_with("13 - after"));
}

#[test]
fn macros_as_statements_loop_heads_and_namespaces() {
    let text = "
        LIB_BEGIN
        REGISTER(a)
        void walk(List *l) {
          each_item(i, l) {
            int seen = 1;
          }
          TRACE({ int seen = 2; });
        }
        LIB_END
        int after;
    ";
    assert_outline("a.cpp", text, &["function walk", "variable after"]);
    assert_eq!(
        references("a.cpp", text, "seen"),
        "5 local walk, 7 local walk"
    );
}

#[test]
fn definitions_that_macros_make() {
    let text = "
        static DEFINE_MUTEX(big_lock);
        STATISTIC(NumRuns, \"runs\");
        SYSCALL_DEFINE1(nap, int, ticks)
        {
          return ticks;
        }
        TEST_F(Clock, Ticks) {}
        BENCH(sort, 10) { run(); }
    ";
    assert_outline(
        "a.cc",
        text,
        &[
            "variable big_lock",
            "variable NumRuns",
            "function sys_nap",
            "function Clock::Ticks",
            "function BENCH(sort, 10)",
        ],
    );
    assert_eq!(
        references("a.c", text, "ticks"),
        "3 argument sys_nap, 5 - sys_nap"
    );
}

#[test]
fn two_heads_that_each_open_the_body() {
    assert_outline(
        "a.c",
        "
            #ifdef X
            int f(int a) {
            #else
            int f(long a) {
            #endif
            }
        ",
        &["function f", "function f"],
    );
}

#[test]
fn forward_declarations_with_attribute_macros() {
    let text = "
        class CHECKED MOVABLE Outcome;
        struct API RETIRED(\"why\") Pump;
        namespace io {
        struct API Pipe;
        template <class T> struct API queue;
        }
    ";
    assert_outline(
        "a.h",
        text,
        &[
            "class Outcome",
            "struct Pump",
            "namespace io",
            "struct io::Pipe",
            "struct io::queue",
        ],
    );
}

#[test]
fn variables_whose_tags_look_like_macros() {
    let text = "
        struct STAT buffer;
        struct POINT ORIGIN;
        static struct RECT WIDE Screen;
        struct node {
          struct _LINK Next;
        };
    ";
    assert_outline(
        "a.c",
        text,
        &[
            "variable buffer",
            "variable ORIGIN",
            "variable Screen",
            "struct node",
            "member node::Next",
        ],
    );
}

#[test]
fn a_macro_that_may_define_a_variable_is_no_prototype() {
    let text = "
        API DEFINE_SLOT(struct pool, spare);
        STATIC MAKE_OBJECT(reader_object, 1, read);
        static DEFINE_SLOT(int, count) = 3;
        __shown DEFINE_SLOT(struct pool, main_pool) = { 1 };
        const struct ops OPS_OF(disk) = { 0 };
        LIB_BEGIN

        MAKE_CONSTANT(Tag, Closed, {});
        int after HIDDEN() = 0;
    ";
    assert_outline("a.c", text, &["variable after"]);
}

#[test]
fn macros_and_comparisons_in_the_heads_of_functions() {
    let text = "
        LIB_CONSTEXPR auto first() const -> T {}
        PRINTS(1, 2) int second(const char *format, ...) {}
        RESULT(int) third(int a) {}
        template <class T, LIB_ONLY_IF(small<T>::value && N < 3)>
        LIB_CONSTEXPR LIB_INLINE auto fourth(T t) -> int {}
        template <class T, only_if<sizeof(T) >= 4, int> = 0> void fifth() {}
        template <int N> auto sixth() -> only_if<N == 0, int> {}
        template <int N, bool = N < 3> struct Seventh {};
        template <class T> struct Eighth : Flag<small<T>{}> {};
    ";
    assert_outline(
        "a.cpp",
        text,
        &[
            "function first",
            "function second",
            "function third",
            "function fourth",
            "function fifth",
            "function sixth",
            "struct Seventh",
            "struct Eighth",
        ],
    );
}

#[test]
fn locals_in_arms_that_each_open_a_brace() {
    let text = "
        void f(void) {
        #if WIDE
          if (a) {
            long v = 1; // local
        #else
          if (b) {
            int v = 2; // local
        #endif
            use(v);
          }
        }
    ";
    assert_declared("a.c", text, "v");
}

#[test]
fn try_catch_and_if_spelled_by_macros() {
    let text = "
        void f() {
          LIB_TRY {
            int v = 1; // local
          }
          LIB_CATCH(const Error &v) { // local
            show(v);
          }
          if LIB_CONSTEXPR (N > 0) {
            int v = 2; // local
          }
          LIB_IF_CONSTEXPR (mask & v) {
            go();
          } else {
            int v = 3; // local
          }
        }
        void g() LIB_TRY {
          go();
        } LIB_CATCH(Error &v) { // local
        }
    ";
    assert_declared("a.cpp", text, "v");
}

#[test]
fn locals_after_macros_with_no_semicolon() {
    let text = "
        void f(void) {
          {
            Rt_UNLOCK
            Count v = 1; // local
          }
          {
            QUIET(4100) int v; // local
          }
          {
            Rt_LOCK
            v = 2;
            each_item(i, list)
              *v = 0;
            each_item(i, list) v = 3;
          }
        }
    ";
    assert_declared("a.c", text, "v");
}

#[test]
fn macros_in_the_declarations_of_locals_and_parameters() {
    let text = "
        API int CALL a(IN Flags v, OUT Size *w) {} // argument
        int b(_Writes_(n) Byte *v) {} // argument
        int c(Node *lib_nonnull v) {} // argument
        int d(IN DWORD v OPTIONAL) {} // argument
        int e(int IGNORED(v)) {} // argument
        int f(int (CALL *v)(int)) {} // argument
        void g() {
          { static LIB_CONSTEXPR Count v = 1; } // local
          { ARRAY_OF(Key) *v; } // local
          { Sized(Header) v; } // local
          { Byte v[8] ALIGNED(8) = {}; } // local
          { UNWRAP_OR_RETURN(auto v, open()); } // local
          CHECK_BOTH(a * v, b);
        }
    ";
    assert_declared("a.cpp", text, "v");
}
