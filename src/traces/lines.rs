//! Cuts a pasted text into lines as their tool wrote them: with no colours, timestamps or marks of
//! quoting, and whole again where a terminal broke them.

use std::sync::LazyLock;

use regex::Regex;

/// No more of a line is read than this. A template's name can be very long.
pub const LONGEST_LINE: usize = 8 << 10;

/// A terminal is no narrower.
const NARROWEST: usize = 40;

/// What logs and mail put before a line. Any number of them may stand in a row.
const PREFIXES: [&str; 9] = [
    // The kernel's `<4>[  512.301144][ T1234]`, and `dmesg -T`'s `[Mon Jan  5 10:00:00 2026]`.
    r"<\d>",
    r" *\[ *(\d+\.\d+|[TC]\d+|\+ *\d+\.\d+|\w{3} \w{3} +\d+ [\d:]+ \d{4})\] ?",
    // The journal's `Jan 05 10:00:00 host kernel: `.
    r"(\w{3} +\d+|\d{4}-\d\d-\d\dT)[ \d:.+Z-]+ [\w.-]+ [\w.-]+(\[\d+\])?: ",
    // Android's `01-05 10:00:00.123  123  456 E Tag: `.
    r"\d\d-\d\d [\d:.]+ +\d+ +\d+ [A-Z] [^:]*: ",
    // A build server's `2026-01-05T10:00:00.1234567Z `, or just `[10:00:00] `.
    r"\[?(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?\]? ",
    // Valgrind's and the sanitizers' `==123== `.
    r"==\d+== ?",
    // A quotation in mail, and not lld's `>>>`.
    r">>? ",
    // Compose's `web-1  | `, and Maven's `[ERROR] `.
    r"[a-z][\w-]*[-_]\d+ +\| ",
    r"\[(ERROR|WARNING|WARN|INFO)\] ",
];

pub struct Line {
    pub text: String,
    /// It had a prefix, which a line's broken-off end does not.
    pub had_prefix: bool,
    /// It fills the terminal that it may have been copied from.
    pub is_full: bool,
}

pub fn cleaned_lines(text: &str) -> Vec<Line> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[mK]").expect("the pattern is valid"));
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("^({})+", PREFIXES.join("|"))).expect("the patterns are valid")
    });

    // A terminal pastes a line's end as a carriage return.
    let text = COLOUR
        .replace_all(text, "")
        .replace("\r\n", "\n")
        .replace('\u{a0}', " ");
    let raw: Vec<&str> = text.split(['\n', '\r']).collect();
    let width = terminal_width(&raw);

    let line = |raw: &&str| {
        let own = PREFIX.replace(&raw[..raw.floor_char_boundary(LONGEST_LINE)], "");
        Line {
            had_prefix: PREFIX.is_match(raw),
            is_full: Some(raw.chars().count()) == width,
            text: own.into_owned(),
        }
    };
    raw.iter().map(line).collect()
}

/// The length of the longest lines, if several have it or terminals often do.
fn terminal_width(lines: &[&str]) -> Option<usize> {
    const USUAL: [usize; 4] = [80, 100, 120, 132];

    let lengths = || lines.iter().map(|line| line.chars().count());
    let longest = lengths().max().filter(|&longest| longest >= NARROWEST)?;
    let is_shared = lengths().filter(|&length| length == longest).count() > 1;
    (is_shared || USUAL.contains(&longest)).then_some(longest)
}
