//! The corners of each language's own rules for comments, strings and names.

use crate::marked::{checkout, fields, outline, references, unindent};

fn defined(path: &str, text: &str) -> String {
    outline(path, &unindent(text))
}

/// The lines that define the name at a place.
fn definitions(files: &[(&str, &str)], place: &str) -> String {
    fields(
        &checkout(files),
        &["def", place],
        &["path", "line", "certain"],
    )
}

#[test]
fn tablegen_has_code_blocks_pastes_and_nested_comments() {
    let text = r#"
        #ifndef GUARD
        def Doc { code Text = [{ don't " close { def Hidden; /* }]; }
        /* outer /* inner */ def Commented; */
        class Joined : Named<"x"
          # "y">;
        defset list<Doc> All = { def InSet : Doc; }
        deftype Width = bits<4>;
        #endif
    "#;
    assert_eq!(
        defined("a.td", text),
        "def Doc, class Joined, variable All, def InSet, typedef Width"
    );
}

#[test]
fn nothing_in_a_script_swallows_the_functions_after_it() {
    for line in [
        "mask=$((1 << bit))",
        "(( mask = mask << bit ))",
        "cat <<END-OF\nit's\nEND-OF",
        "cat <<'a b' <<-\\TWO\nf() {\na b\n\tg() {\n\tTWO",
        "cat <<< word",
        "cat <<1\nit's\n1",
        "cat << '\tEND'\nit's\n\tEND",
        "echo ${text//<</y} ${bits[1<<n]}",
        "echo \"${name#'\"'}\"",
        "(# it's\n)",
        "echo \"$(if a; then case $1 in a) echo \"it's\";; esac; fi)\"",
        "echo \"$(basename \"it's\")\"",
        "echo \"${name:-\"it's\"}\"",
        "echo \"`echo \"it's\"`\"",
        "echo \"$(case $1 in a) echo \"it's\";; esac)\"",
        "echo $'it\\'s' \\\\'\"'",
        "echo $((16#ff)) ${#list} # it's",
    ] {
        let names = outline("a.sh", &format!("{line}\nafter() {{ echo 'a' \"b\"; }}\n"));
        assert_eq!(
            names.trim_start_matches("variable mask, "),
            "function after",
            "{line}"
        );
    }
    assert_eq!(
        references("a.sh", "echo \"a $(a \"a\") b\"\necho \"a\"\n", "a"),
        "1 - -"
    );
}

#[test]
fn a_line_of_a_script_may_define_several_things() {
    let text = r#"
        a() { x=1; }; b() { :; }
        if true; then lib::c() { :; }; fi
        export A="1 B=2" C=$(echo D=4); readonly E=5
        for ((i = 0; i < 2; i++)); do :; done
    "#;
    assert_eq!(
        defined("a.sh", text),
        "function a, function b, function lib::c, variable A, variable C, variable E"
    );
    assert_eq!(definitions(&[("a.sh", text)], "lib::c"), "a.sh 2 true");
}

#[test]
fn make_has_nested_defines_and_targets_on_several_lines() {
    let text = "define outer\ndefine inner\nendef\nhidden: x\nendef\none \\\n  two: x\n";
    assert_eq!(
        outline("Makefile", text),
        "macro outer, target one, target two"
    );
}

#[test]
fn assembly_has_assignments_common_blocks_and_capitals() {
    let text = "
        OFFSET = 16
        . = 0x100
        r1 = add(r2, r3)
        .comm shared,4
        .lcomm own,4
        .eqv LATE, 2
        .EQU WIDTH, 8
        .MACRO pad
        .ENDM
    ";
    assert_eq!(
        defined("a.s", text),
        "constant OFFSET, variable shared, variable own, constant LATE, constant WIDTH, macro pad"
    );
}

#[test]
fn ir_has_quoted_names_and_dashes() {
    let text = r#"
        declare void @"a b;c"(i32)
        define void @f(i32 %"the n") {
          %a-b = add i32 %"the n", 1
          call void @"a b;c"(i32 %a-b)
          br label %"the end"
        "the end": ; preds = %0
        }
    "#;
    let files = [("a.ll", text)];
    for (place, line) in [("4:16", 1), ("3:24", 2), ("4:29", 3), ("5:15", 6)] {
        assert_eq!(
            definitions(&files, &format!("a.ll:{place}")),
            format!("a.ll {line} true")
        );
    }
    assert_eq!(checkout(&files).places(&["uses", "a b;c"]), ["a.ll:4"]);
}

#[test]
fn cmake_commands_ignore_case_and_some_settings_outlive_their_function() {
    let module = r#"
        set(ODD a[[b)
        function(Add_Part)
          set(own 1)
          set(SHARED x PARENT_SCOPE)
          set(KEPT "("
              CACHE STRING "")
          option(CHOICE "")
          set(note "CACHE")
        endfunction()
    "#;
    assert_eq!(
        defined("a.cmake", module),
        "variable ODD, function Add_Part, variable SHARED, variable KEPT, variable CHOICE"
    );

    let files = [
        ("a.cmake", module),
        ("CMakeLists.txt", "ADD_PART()\nmessage(add_part)\n"),
    ];
    assert_eq!(definitions(&files, "CMakeLists.txt:1:1"), "a.cmake 2 true");
    assert_eq!(
        checkout(&files).places(&["callers", "Add_Part"]),
        ["CMakeLists.txt:1"]
    );
}

#[test]
fn make_has_appends_grouped_targets_and_signs_in_names() {
    let text = "
        LIBS+=-lm
        LIBS += -lz
        FLAGS += -g
        FLAGS :::= -O2
        a.c a.h &: a.y
        libc++.a: a.c
        all: libc++.a $(LIBS)
    ";
    assert_eq!(
        defined("Makefile", text),
        "variable LIBS, variable FLAGS, target a.c, target a.h, target libc++.a, target all"
    );
    assert_eq!(
        definitions(&[("Makefile", text)], "Makefile:7:6"),
        "Makefile 6 true"
    );

    let files = [("Makefile", text), ("rules.mk", "LIBS = -lc\n")];
    assert_eq!(
        definitions(&files, "Makefile:7:17"),
        "Makefile 1 false, rules.mk 1 false"
    );
}

#[test]
fn kconfig_has_help_between_dashes() {
    let text = "config FAST\n\t---help---\n\t  It's the\n\t  config option FAST.\nconfig WIDE\n";
    assert_eq!(outline("Kconfig", text), "config FAST, config WIDE");
}

#[test]
fn c_has_dollars_escapes_and_no_break_spaces() {
    let text = "int sys$open, $count, caf\\u00e9, \\u00e9t;\nstatic\u{a0}int\u{a0}open;\n\
        int f(void) { return sys$open + $count + caf\\u00e9 + \\u00e9t +\u{a0}open; }\n";
    assert_eq!(
        outline("a.c", text),
        "variable sys$open, variable $count, variable caf\\u00e9, variable \\u00e9t, variable open, function f"
    );

    let project = checkout(&[("a.c", text)]);
    for (column, declared) in [
        (27, "1 5"),
        (33, "1 15"),
        (47, "1 23"),
        (56, "1 34"),
        (65, "2 14"),
    ] {
        let place = format!("a.c:3:{column}");
        assert_eq!(
            fields(&project, &["def", &place], &["line", "column"]),
            declared
        );
    }
    assert_eq!(project.places(&["uses", "$count"]), ["a.c:3"]);
    assert_eq!(project.places(&["search", "refs:open"]), ["a.c:2", "a.c:3"]);
}

#[test]
fn in_a_headers_assembly_a_dollar_is_no_part_of_the_name() {
    let files = [(
        "a.h",
        "#define LIMIT 4\n.macro m\n  movl $LIMIT, %eax\n  sw $8, LIMIT\n.endm\n",
    )];
    assert_eq!(
        checkout(&files).places(&["uses", "LIMIT"]),
        ["a.h:3", "a.h:4"]
    );
}

#[test]
fn a_comment_that_ends_in_a_full_stop_makes_no_member() {
    for (path, text) in [
        ("a.py", "def f(count):\n  # Add one.\n  count += 1\n"),
        (
            "a.rs",
            "fn f(mut count: u8) {\n  /// Add one.\n  count += 1; }\n",
        ),
        (
            "a.go",
            "package p; func f(count int) {\n  // Add one.\n  count += 1 }\n",
        ),
        (
            "A.java",
            "class A { void f(int count) {\n  // Add one.\n  count += 1; } }\n",
        ),
        (
            "a.js",
            "function f(count) {\n  // Add one.\n  count += 1; }\n",
        ),
        (
            "a.ts",
            "function f(count: number) {\n  // Add one.\n  count += 1; }\n",
        ),
    ] {
        assert_eq!(
            definitions(&[(path, text)], &format!("{path}:3:3")),
            format!("{path} 1 true")
        );
    }
}

#[test]
fn a_make_variable_may_be_read_by_a_computed_name() {
    let files = [
        (
            "Makefile",
            "disk-y := a.o\nnet-y += b.o\nall: $($(module)-y)\n",
        ),
        ("a.c", "int idle;\n"),
    ];
    assert_eq!(checkout(&files).places(&["unused"]), ["a.c:1"]);
}
