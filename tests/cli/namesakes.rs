//! What a name means, and which of its definitions comes first, when no place asks.

use crate::marked::checkout;
use crate::project::Project;

/// One field of each hit.
fn fields(project: &Project, arguments: &[&str], field: &str) -> Vec<String> {
    let output = project.run(&[arguments, &["--format", "json"]].concat());
    let value = |line: &str| {
        let hit: serde_json::Value = serde_json::from_str(line).unwrap();
        hit[field].as_str().unwrap_or_default().to_owned()
    };
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(value)
        .collect()
}

fn audit() -> Project {
    checkout(&[
        (
            "include/audit.h",
            "
            #ifdef CONFIG_AUDIT
            int audit_open(int id);
            #else
            static inline int audit_open(int id) { return 0; }
            #endif
            ",
        ),
        (
            "kernel/audit.c",
            "
            #include <audit.h>
            int audit_open(int id) { return id; }
            ",
        ),
        (
            "kernel/open.c",
            "
            #include <audit.h>
            int open_file(void) { return audit_open(1); }
            ",
        ),
    ])
}

#[test]
fn a_function_comes_before_its_stub() {
    for command in ["def", "symbols"] {
        let paths = fields(&audit(), &[command, "audit_open"], "path");
        assert_eq!(
            paths[..2],
            ["kernel/audit.c", "include/audit.h"],
            "{command}"
        );
    }
}

#[test]
fn the_configuration_chooses_between_a_function_and_its_stub() {
    for (options, first) in [
        ("CONFIG_AUDIT=y\n", "kernel/audit.c"),
        ("CONFIG_NET=y\n", "include/audit.h"),
    ] {
        let project = audit();
        project.write(".config", options);
        assert_eq!(fields(&project, &["def", "audit_open"], "path")[0], first);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_hosts_architecture_comes_first_unless_another_is_preferred() {
    let project = checkout(&[
        ("arch/alpha/setup.c", "void setup(void) {}\n"),
        ("arch/mips/setup.c", "void setup(void) {}\n"),
        ("arch/sh/setup.S", "setup:\n  nop\n"),
        ("arch/x86/setup.c", "#define setup() 0\n"),
        (
            "include/asm-generic/setup.h",
            "static inline void setup(void) {}\n",
        ),
    ]);
    for command in ["def", "symbols"] {
        let paths = fields(&project, &[command, "setup"], "path");
        assert_eq!(
            paths[..2],
            ["arch/x86/setup.c", "include/asm-generic/setup.h"],
            "{command}"
        );

        let paths = fields(&project, &[command, "setup", "--prefer", "mips"], "path");
        assert_eq!(paths[0], "arch/mips/setup.c", "{command}");
    }
}

#[test]
fn a_name_is_qualified_by_the_namespace_that_a_macro_opens() {
    let project = checkout(&[
        (
            "scope.h",
            "#define LIB_BEGIN namespace lib {\n#define LIB_END }\n",
        ),
        (
            "inner.cpp",
            "
            #include \"scope.h\"
            LIB_BEGIN
            int helper(int) { return 0; }
            namespace io { int flush() { return 0; } }
            LIB_END
            ",
        ),
        ("outer.cpp", "int helper(long) { return 1; }\n"),
    ]);

    let paths = |name| fields(&project, &["def", name], "path");
    assert_eq!(paths("lib::helper"), ["inner.cpp"]);
    assert_eq!(paths("::helper"), ["outer.cpp"]);
    assert_eq!(paths("::lib::io::flush"), ["inner.cpp"]);
    assert_eq!(paths("io::flush"), ["inner.cpp"]);
    assert!(paths("other::helper").is_empty());
}

#[test]
fn a_doubted_hit_has_its_reason_in_json() {
    let reasons = fields(&audit(), &["callers", "audit_open"], "reason");
    assert_eq!(reasons, ["depends on the build"]);
}

#[test]
fn a_virtual_method_counts_as_used_outside_its_class_too() {
    let project = checkout(&[(
        "handle.cpp",
        "
        struct Handle { virtual void anchor(); void spare(); };
        void Handle::anchor() {}
        void Handle::spare() {}
        ",
    )]);
    assert_eq!(fields(&project, &["unused"], "name"), ["spare"]);
}
