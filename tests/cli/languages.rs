//! The other languages: definitions, scopes, and references without comments and strings.

use crate::marked::{outline, references};

#[test]
fn llvm_ir_and_mir() {
    let text = "%pair = type { i32 }\n@count = global i32 0\ndeclare void @llvm.trap()\ndefine i32 @main(i32 %n) {\n  ; @count\n  %v = load i32, ptr @count\n  ret i32 %v\n}\n";
    assert_eq!(
        outline("a.ll", text),
        "struct pair, variable count, prototype llvm.trap, function main"
    );
    assert_eq!(references("a.ll", text, "count"), "2 variable -, 6 - main");
    assert_eq!(references("a.ll", text, "llvm.trap"), "3 prototype -");
    assert_eq!(
        references(
            "a.mir",
            "# RET\n---\nname: spill\nbody: |\n  bb.0:\n    RET 0\n...\n",
            "RET"
        ),
        "6 - spill"
    );
}

#[test]
fn tablegen() {
    let text = "class Inst<int size> { int Size = size; }\nmulticlass Pair { def rr : Inst<1>; }\nlet Size = 2 in {\n  def NOP : Inst<0>; // Inst\n}\ndefm ADD : Pair;\n";
    assert_eq!(
        outline("a.td", text),
        "class Inst, member Inst::Size, multiclass Pair, def Pair::rr, def NOP, defm ADD"
    );
    assert_eq!(
        references("a.td", text, "Inst"),
        "1 class Inst, 2 - rr, 4 - NOP"
    );
}

#[test]
fn assembly() {
    let text = "#define WIDTH 8\nSYM_FUNC_START(copy)\n  call helper # helper\nSYM_FUNC_END(copy)\nhelper:\n  ret\n.macro pad\n.endm\n";
    assert_eq!(
        outline("a.S", text),
        "macro WIDTH, function copy, label helper, macro pad"
    );
    assert_eq!(
        references("a.S", text, "helper"),
        "3 - copy, 5 label helper"
    );
}

#[test]
fn kconfig() {
    let text = "config FAST\n\tbool \"FAST\"\n\thelp\n\t  Say Y for FAST.\n\nmenuconfig WIDE\n\tdepends on FAST\n";
    assert_eq!(
        references("Kconfig", text, "FAST"),
        "1 config FAST, 7 - WIDE"
    );
}

#[test]
fn make_cmake_and_shell() {
    assert_eq!(
        references("Makefile", "CC := cc # CC\nall: a.o\n\t$(CC) a.o\n", "CC"),
        "1 variable -, 3 - all"
    );
    assert_eq!(
        references(
            "CMakeLists.txt",
            "set(OUT x) # OUT\nfunction(show)\n  message(\"OUT\")\n  message(\"${OUT}\")\nendfunction()\n",
            "OUT"
        ),
        "1 variable -, 4 - show"
    );
    let script = "#!/bin/sh\nNAME=x\ngreet() {\n  echo 'NAME' # NAME\n  echo \"$NAME\"\n  cat <<END\nNAME's\nEND\n}\necho $NAME\n";
    assert_eq!(
        references("run", script, "NAME"),
        "2 variable -, 5 - greet, 10 - -"
    );
}

#[test]
fn rust() {
    let text = "struct Pot { size: u8 }\nimpl Pot {\n    fn fill(&self, by: u8) -> u8 {\n        // size\n        let s = \"size\";\n        self.size + by\n    }\n}\ntrait Boil { fn boil(); }\nconst MOST: u8 = 1;\n";
    assert_eq!(
        outline("a.rs", text),
        "struct Pot, member Pot::size, function Pot::fill, trait Boil, prototype Boil::boil, constant MOST"
    );
    assert_eq!(references("a.rs", text, "size"), "1 member -, 6 - fill");
}

#[test]
fn python() {
    let text = "LIMIT = 1\nclass Pot:\n    def fill(self, by):\n        '''LIMIT'''\n        self.level = f'{LIMIT}'\n";
    assert_eq!(
        outline("a.py", text),
        "variable LIMIT, class Pot, function Pot::fill, member Pot::level"
    );
    assert_eq!(references("a.py", text, "LIMIT"), "1 variable -, 5 - fill");
}

#[test]
fn go_java_javascript_and_typescript() {
    assert_eq!(
        outline(
            "a.go",
            "package p\ntype Pot struct { size int }\nfunc (p *Pot) Fill() {}\nconst Most = 1\n"
        ),
        "struct Pot, member Pot::size, function Pot::Fill, constant Most"
    );
    assert_eq!(
        outline(
            "A.java",
            "class Pot extends Can { int size; void fill() {} }\ninterface Boils { void boil(); }\n"
        ),
        "class Pot, member Pot::size, function Pot::fill, interface Boils, prototype Boils::boil"
    );
    assert_eq!(
        outline(
            "a.js",
            "const fill = () => 1;\nclass Pot { boil() {} }\nlet most = /x/;\n"
        ),
        "function fill, class Pot, function Pot::boil, variable most"
    );
    for path in ["a.ts", "a.tsx"] {
        assert_eq!(
            outline(
                path,
                "interface Pot { size: number }\ntype N = number;\nenum Heat { Low }\nfunction fill(p: Pot) {}\n"
            ),
            "interface Pot, member Pot::size, typedef N, enum Heat, enumerator Heat::Low, function fill"
        );
    }
}

#[test]
fn any_other_text_is_plain_words() {
    assert_eq!(
        references("notes.md", "// kettle\n“kettle”\nkettles\n", "kettle"),
        "1 - -, 2 - -"
    );
}
