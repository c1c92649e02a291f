//! A small file in each language, dense with its syntax.

const CPP: &str = r#"#include "a.h"
#define CAT(a, b) a##b
#define LIST(X, ...) X(one) X(two, #__VA_ARGS__)
#if defined(A) && (B > 1 << 2 || 1 / 0)
namespace n::m { inline namespace v {
#elif 0
extern "C" {
#endif
template <class T, int N = (1 > 2)> struct Box final : Base<T>, private n::Other {
  using Item = typename T::type;
  enum class Kind : int { One = 1, Two };
  explicit Box(T *item) noexcept : item_(item), count{0} {}
  virtual ~Box() = default;
  auto operator->() const -> T * { return item_; }
  friend bool operator<(const Box &, const Box &);
  T *item_; int count : 3;
};
}}
using namespace n::m;
int CAT(ru, n)(Box<Node> &box, int (*call)(int)) try {
  auto [a, b] = pair(R"x(raw)x", u8'c', 1'000);
  for (const auto &each : box->items) each.visit([&, a](auto *p) { return p->next->size(); });
  if (auto *node = static_cast<Node *>(new Node{a})) goto done;
done: /* end */ return call(box.count) + sizeof(Box<int>::Item); // last
} catch (...) {}
"#;

const C: &str = r#"#ifndef A_H
#define A_H
typedef struct Node { struct Node *next; union { int items[4]; long (*size)(void); }; } Node, *Link;
static const struct ops table[] __attribute__((unused)) = { [0] = { .size = length, .name = "a\"b" }, };
enum { LIST(CAT) LAST };
SYSCALL_DEFINE2(open, char *, name, int, flags) { return table[0].size(name); }
int length(node, extra) Link node; int extra; { return node ? 1 + length(node->next) : ({ int z = 0; z; }); }
#define EACH(p) \
  for (p = head; p; p = p->next)
@interface View : Base
- (void)draw:(int)size;
@end
#endif
"#;

pub const SAMPLES: &[(&str, &str)] = &[
    ("a.cpp", CPP),
    ("a.h", C),
    ("a.c", C),
    (
        "a.ll",
        "%T = type { i32 }\n@g = global [2 x i8] c\"a\\00\"\ndeclare void @\"x y\"()\n\
         define i32 @f(i32 %a) #0 {\nentry: ; note\n  %b = call i32 @f(i32 %a), !dbg !1\n  br label %entry\n}\n!1 = !{}\n",
    ),
    (
        "a.mir",
        "--- |\n  define void @f() { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n    %0:gpr = COPY $x0 # c\n",
    ),
    (
        "a.td",
        "include \"b.td\"\nclass I<string n, int w = 1> : B<n> { let X = [{ code }]; bits<4> f; }\n\
         multiclass M<int a> { def _r#a : I<\"r\">; }\nlet P = 1 in { defm ADD : M<2>; } // c\nforeach i = 0-3 in def R#i;\n",
    ),
    (
        "a.S",
        "#define N 1\n.macro save r\n push \\r\n.endm\nSYM_FUNC_START(f)\nloop: call g /* c */\n1: jmp 1b\n.set x, 2\n",
    ),
    (
        "Kconfig",
        "menu \"M\"\nconfig A\n\tbool \"a\" if B\n\tselect C\n\thelp\n\t  Text A.\n\nmenuconfig B # c\nsource \"x\"\nendmenu\n",
    ),
    (
        "Makefile",
        "CC ?= cc\nobj-$(A) += a.o \\\n b.o\ndefine rule\n$(1): x\nendef\nall: $(obj-y) # c\n\t$(CC) -o $@ ${X}\n",
    ),
    (
        "a.cmake",
        "function(f a)\n  set(X \"${a}\" [[raw]]) # c\nendfunction()\n#[[ b ]]\noption(O \"o\" ON)\nf(${X})\n",
    ),
    (
        "a.sh",
        "#!/bin/sh\nX=1\nf() { local y=\"$(g '$X')\"; cat <<-EOF\n\t$y\n\tEOF\n}\nfunction g { f ${#X} `f`; } # c\n",
    ),
    (
        "a.rs",
        "use a::b;\n/// Doc\npub struct S<'a> { x: &'a str }\ntrait T { fn f(&self); }\n\
         impl T for S<'_> { fn f(&self) { let y = r#\"s\"#; g(self.x, y); } }\nmacro_rules! m { () => {} }\n",
    ),
    (
        "a.py",
        "import os\nclass A(B):\n    \"\"\"Doc\"\"\"\n    def f(self, x=1):\n        self.y = f'{x}'\n        return g(x) # c\n",
    ),
    (
        "a.go",
        "package p\ntype S struct { x int }\nfunc (s *S) F(a int) int { b := `r`; return g(s.x, a, b) } // c\n",
    ),
    (
        "a.java",
        "package p;\nclass A<T> extends B implements C { int x; @Override int f(T t) { return g(x, \"s\"); } }\n",
    ),
    (
        "a.js",
        "import b from 'b';\nclass A extends B { #x = /r/; f($a) { return g(`${$a}`); } }\nconst g = (y) => y; // c\n",
    ),
    (
        "a.ts",
        "interface I { x: number }\nenum E { A }\ntype U<T> = T | I;\nfunction f(i: I): E { return f(i.x); }\n",
    ),
    (
        "b.rs",
        "macro_rules! m { ($n:ident { $($v:ident),* }) => { enum $n { $($v,)* } }; }\nm! { K { A, B } }\n\
         use self::K::*;\nfn g<T: Into<K>>(t: T) { assert!(matches!(t.into(), K::A | B if 'a' > '\\n'), \"{t}\"); }\n",
    ),
    (
        "a.dts",
        "/include/ \"b.dtsi\"\n#define N 1\n/ { a: b: n@1 { compatible = \"x,y\"; p = <&a N>; }; };\n&a { }; // c\n",
    ),
    (
        "a.proto",
        "package p.q;\nimport \"a.proto\";\nmessage M { enum E { A = 0; } M.E e = 1; map<string, M> m = 2; }\n",
    ),
    (
        "a.cs",
        "class A : B { int x; A F(int y) { var z = this.x + y; return new A(z); } } // c\n",
    ),
    (
        "a.kt",
        "class A(val x: Int) : B() { fun f(y: Int) = g(x) { z -> \"${z}\" + y } }\n",
    ),
    (
        "a.rb",
        "class A < B\n  def f(x, *y)\n    z = x.each { |e| z = \"#{e}\" }\n  end\nend\n",
    ),
    (
        "a.php",
        "<?php class A extends B { public $x; function f($y) { $this->x = g($y); } }\n",
    ),
    (
        "a.lua",
        "local M = { a = 1 }\nfunction M.f(x) for k, v in pairs(x) do M.f(v) end end -- c\n",
    ),
    (
        "a.tsx",
        "export const View = (p: Props) => <div a={p.x}>text {f(p)}</div>;\n",
    ),
    ("a.txt", "plain words, 日本語\r\nand more\n"),
];
