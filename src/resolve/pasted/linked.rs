//! From what a linker calls a function to what its source does.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

/// The demangler's work grows with a name's length, and no person pastes one as long as this.
const LONGEST_MANGLED: usize = 4096;

pub static LINKERS: LazyLock<Linkers> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/traces.toml")).expect("the file is valid")
});

/// As `assets/traces.toml` describes them.
#[derive(Deserialize)]
pub struct Linkers {
    pub languages: Vec<String>,
    pub libraries: Vec<String>,
    pub runtimes: Vec<String>,
    wrappers: Vec<(String, String)>,
}

/// Each pattern, and what stands in its place.
const REWRITES: [(&str, &str); 9] = [
    // A compiler's copies of a function: `f.constprop.0.isra.0`, `f(int) [clone .cold]`.
    (
        r" \[clone [^\]]*\]|(\.(constprop|isra|part|cold|llvm|lto_priv|localalias|__uniq)(\.\d+)*)+$",
        "",
    ),
    // `memcpy@plt`, `open@@GLIBC_2.2.5`
    (r"\b@(plt|@?[A-Z]+_[0-9.]+)$", ""),
    // Rust's hashes: `main::h8da7fa642d137fc6`, `std[e28293b1aa0f68bd]::rt`.
    (r"::h[0-9a-f]{16}$|\b\[[0-9a-f]{16}\]", ""),
    // What stands for a class or a function: `vtable for Shape`, `non-virtual thunk to Shape::area()`.
    (
        r"^(vtable|VTT|typeinfo|typeinfo name|guard variable) for |^((non-)?virtual|covariant return) thunk to ",
        "",
    ),
    (
        r"^\{(?:vtable|vtt)\((.*)\)\}$|^\{virtual override thunk\(\{.*?\}, (.*)\)\}$",
        "$1$2",
    ),
    // The standard library's own spellings.
    (r"\bstd::(__cxx11|__1|__ndk1)::", "std::"),
    (
        r"\bstd::basic_(string|string_view|ostream|istream)<char, std::char_traits<char> ?(, std::allocator<char> ?)?>",
        "std::$1",
    ),
    // Rust's `<app::Table as app::Gauge>::read` is `Table::read`, and its closures are their function's.
    (
        r"^<&?(?:mut |dyn )?([\w:]+)(?:<.*>)?(?: as .*)?>::(\w)",
        "$1::$2",
    ),
    (r"(::\{\{?closure(#\d+)?\}\}?)+$", ""),
];

/// A mangled name of C++ or Rust, as a debugger shows it.
pub fn demangled(symbol: &str) -> Option<String> {
    // Apple's linker puts one more underscore first.
    let symbol = symbol
        .strip_prefix('_')
        .filter(|rest| rest.starts_with('_'))
        .unwrap_or(symbol);
    let symbol = symbol.split('@').next()?;
    if !symbol.starts_with("_Z") && !symbol.starts_with("_R") || symbol.len() > LONGEST_MANGLED {
        return None;
    }

    // Rust's older scheme is that of C++'s variables, with a hash for the last part.
    let is_rust = symbol.starts_with("_R") || symbol.contains("17h");
    if let Some(name) = rustc_demangle::try_demangle(symbol)
        .ok()
        .filter(|_| is_rust)
    {
        return Some(format!("{name:#}"));
    }
    cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok()
}

/// A linker's or a debugger's name, mangled or not, as a person would write it. Any other text
/// stays as it is.
pub fn as_in_source(name: &str) -> String {
    static PATTERNS: LazyLock<[Regex; REWRITES.len()]> = LazyLock::new(|| {
        REWRITES.map(|(pattern, _)| Regex::new(pattern).expect("the patterns are valid"))
    });

    // Most names are plain, and need no pattern to be compiled.
    let is_plain = |name: &str| {
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte))
    };
    let bare = name.trim_matches(|sign: char| sign.is_whitespace() || "\"'`‘’,;".contains(sign));
    let mut name = match demangled(bare) {
        // A person's `f()` is any `f`, and a linker's has no parameters.
        Some(readable) => with_void(readable),
        None if is_plain(name) && !name.contains("::h") => return unwrapped(name),
        None => name.to_owned(),
    };

    for (pattern, (_, replacement)) in PATTERNS.iter().zip(REWRITES) {
        name = pattern.replace_all(&name, replacement).into_owned();
    }
    unwrapped(&without_default_arguments(&name))
}

fn with_void(name: String) -> String {
    let head = name.strip_suffix(" const").unwrap_or(&name);
    match head.strip_suffix("()") {
        Some(function) => format!("{function}(void){}", &name[head.len()..]),
        None => name,
    }
}

/// `sys_read` for `__x64_sys_read`.
fn unwrapped(name: &str) -> String {
    if !name.starts_with(['_', 'S']) {
        return name.to_owned();
    }

    let mut wrappers = LINKERS.wrappers.iter();
    let own = wrappers
        .find_map(|(wrapper, start)| Some(format!("{start}{}", name.strip_prefix(wrapper)?)));
    own.unwrap_or_else(|| name.to_owned())
}

/// `std::vector<int, std::allocator<int> >` is `std::vector<int>`.
fn without_default_arguments(name: &str) -> String {
    const DEFAULTS: [&str; 5] = [
        ", std::allocator<",
        ", std::less<",
        ", std::default_delete<",
        ", std::hash<",
        ", std::equal_to<",
    ];

    let mut name = name.to_owned();
    while let Some(start) = DEFAULTS.iter().find_map(|default| name.find(default)) {
        let mut depth = 0;
        let length = name[start..].find(|sign| {
            depth += i32::from(sign == '<') - i32::from(sign == '>');
            sign == '>' && depth == 0
        });
        name.replace_range(
            start..length.map_or(name.len(), |length| start + length + 1),
            "",
        );
    }
    name
}
