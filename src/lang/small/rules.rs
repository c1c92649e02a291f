//! The lines of a Makefile or of a CMake list that name a file, and the conditions that they stand
//! under. No variable is expanded, and no pattern is matched.

use bstr::ByteSlice;

use crate::lang::Span;

/// CMake's commands and Make's functions that list a file for something other than building it.
const NO_BUILDERS: [&str; 9] = [
    "remove_item",
    "filter",
    "filter-out",
    "set_source_files_properties",
    "set_property",
    "source_group",
    "install",
    "message",
    "configure_file",
];

/// A line that must come out one way for another to count.
#[derive(Clone, Copy)]
pub struct Test {
    pub line: Span,
    pub must_hold: bool,
}

/// An assignment or a command, with the words that it lists.
pub struct Rule {
    /// The variable that is assigned, or the command.
    pub head: Span,
    pub words: Vec<Span>,
    /// The outermost first.
    pub tests: Vec<Test>,
}

impl Rule {
    /// `list(REMOVE_ITEM SOURCES a.c)` names a file, and does not build it.
    pub fn builds(&self, text: &[u8]) -> bool {
        let mut first_words = [&self.head].into_iter().chain(self.words.first());
        !first_words.any(|word| {
            let name = word.of(text).trim_start_with(|sign| "$(".contains(sign));
            NO_BUILDERS
                .iter()
                .any(|other| name.eq_ignore_ascii_case(other.as_bytes()))
        })
    }
}

/// The `if`s that are open, each with its arms so far.
#[derive(Default)]
struct Nesting {
    open: Vec<Vec<Test>>,
    /// The conditions under which the file has been left early.
    returned: Vec<Test>,
}

impl Nesting {
    /// Takes in a line that starts with a word. Returns whether it was one of an `if`'s own.
    fn read(&mut self, keyword: &[u8], line: Span, has_condition: bool) -> bool {
        let own = Test {
            line,
            must_hold: true,
        };
        match &keyword.to_ascii_lowercase()[..] {
            b"if" | b"ifdef" | b"ifndef" | b"ifeq" | b"ifneq" => self.open.push(vec![own]),
            b"else" | b"elseif" => {
                if let Some(arms) = self.open.last_mut() {
                    arms.iter_mut()
                        .for_each(|earlier| earlier.must_hold = false);
                    arms.extend(has_condition.then_some(own));
                }
            }
            b"return" => {
                if let [arms] = &self.open[..]
                    && let [only] = arms[..]
                {
                    self.returned.push(Test {
                        must_hold: !only.must_hold,
                        ..only
                    });
                }
            }
            b"endif" => drop(self.open.pop()),
            _ => return false,
        }
        true
    }

    fn tests(&self) -> Vec<Test> {
        [&self.returned[..], &self.open.concat()].concat()
    }
}

/// The runs of a span between some separators.
fn words_in(text: &[u8], span: Span, separators: &[u8]) -> Vec<Span> {
    let runs = span
        .of(text)
        .split(|byte| byte.is_ascii_whitespace() || separators.contains(byte));
    runs.filter(|run| !run.is_empty())
        .map(|run| span_of(text, run))
        .collect()
}

/// Where a part of a text lies in it.
pub fn span_of(text: &[u8], part: &[u8]) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::new(start, start + part.len())
}

/// Each statement's lines, without their comments. `goes_on` is given a line, and how many
/// parentheses are open after it.
fn statements(text: &[u8], goes_on: impl Fn(&[u8], isize) -> bool) -> Vec<Vec<Span>> {
    let mut all: Vec<Vec<Span>> = Vec::new();
    let mut is_open = false;
    let mut depth = 0;

    for line in text.lines() {
        let code = line.split_str("#").next().unwrap_or(line).trim_ascii();
        if !is_open {
            all.push(Vec::new());
            depth = 0;
        }
        if let Some(lines) = all.last_mut().filter(|_| !code.is_empty()) {
            lines.push(span_of(text, code));
        }

        let count = |bracket: &str| code.find_iter(bracket).count() as isize;
        depth += count("(") - count(")");
        is_open = goes_on(code, depth);
    }
    all
}

pub fn of_makefile(text: &[u8]) -> Vec<Rule> {
    let mut nesting = Nesting::default();
    let mut rules = Vec::new();

    for lines in statements(text, |line, _| line.ends_with(b"\\")) {
        let Some(&first) = lines.first() else {
            continue;
        };
        let words = words_in(text, first, b"(");
        if words
            .first()
            .is_some_and(|keyword| nesting.read(keyword.of(text), first, words.len() > 1))
        {
            continue;
        }

        let Some((variable, value)) = first.of(text).split_once_str("=") else {
            continue;
        };
        let head = span_of(text, variable.trim_end_with(|sign| " \t+:?".contains(sign)));
        let listed = [span_of(text, value)]
            .into_iter()
            .chain(lines[1..].iter().copied());

        let words = listed
            .flat_map(|line| words_in(text, line, b"\\,"))
            .collect();
        rules.push(Rule {
            head,
            words,
            tests: nesting.tests(),
        });
    }
    rules
}

/// `is_code` tells what lies outside a comment of many lines.
pub fn of_cmake(text: &[u8], is_code: impl Fn(u32) -> bool) -> Vec<Rule> {
    let mut nesting = Nesting::default();
    let mut rules = Vec::new();

    for lines in statements(text, |_, depth| depth > 0) {
        let mut words = lines
            .iter()
            .flat_map(|&line| words_in(text, line, b"()\";"));
        let (Some(head), Some(last)) = (words.next(), lines.last()) else {
            continue;
        };

        if !is_code(head.start) {
            continue;
        }

        let whole = Span {
            start: head.start,
            end: last.end,
        };
        if !nesting.read(
            head.of(text),
            whole,
            !head.of(text).eq_ignore_ascii_case(b"else"),
        ) {
            rules.push(Rule {
                head,
                words: words.collect(),
                tests: nesting.tests(),
            });
        }
    }
    rules
}
