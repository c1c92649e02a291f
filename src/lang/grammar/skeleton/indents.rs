//! The cuts of Python: the statements in functions that declare nothing, and the insides of long
//! tables.

use bstr::ByteSlice;

use crate::lang::blocks::visit_any;
use crate::lang::regions::code_spans;
use crate::lang::{Depth, Region, Span};

/// Brackets that hold more bytes than this are worth a cut.
const LONG_TABLE: usize = 200;

/// A statement that starts so is needed wherever it stands.
const DECLARING: [&str; 6] = ["def ", "async def ", "class ", "@", "import ", "from "];
/// A line that starts so goes on with the statement before it.
const CLAUSES: [&str; 6] = [
    "else:", "elif ", "except:", "except ", "except*", "finally:",
];

/// A line with those that its brackets and backslashes join to it.
#[derive(Clone, Copy, Default)]
struct Line {
    span: Span,
    indent: usize,
    /// The inside of its last long pair of brackets.
    table: Span,
    /// The inside of its first pair of parentheses.
    parameters: Span,
    /// One of its brackets is never closed.
    is_broken: bool,
}

fn starts_with_any(text: &[u8], starts: &[&str]) -> bool {
    starts
        .iter()
        .any(|start| text.starts_with(start.as_bytes()))
}

fn opens_function(code: &[u8]) -> bool {
    starts_with_any(code, &DECLARING[..2])
}

/// `self.size = 1`, `self.size: int` and `(low, self.high) = pair`.
fn assigns_member(code: &[u8]) -> bool {
    let code = code.trim_start_with(|sign| "([".contains(sign));
    let Some(end) = code.find_byteset(b"=:([") else {
        return false;
    };
    let is_target = |target: &[u8]| starts_with_any(target.trim_ascii_start(), &["self.", "cls."]);
    b"=:".contains(&code[end]) && code[..end].split_str(",").any(is_target)
}

struct Splitter<'t> {
    text: &'t [u8],
    lines: Vec<Line>,
    /// The line that is being read, once it has any code.
    open: Option<Line>,
    line_start: usize,
    depth: usize,
    outermost_bracket: usize,
}

impl Splitter<'_> {
    fn take_in(&mut self, start: usize, end: usize) {
        let line = self.open.get_or_insert(Line {
            span: Span::new(start, end),
            indent: start.saturating_sub(self.line_start),
            ..Line::default()
        });
        line.span.end = end as u32;
    }

    fn visit_code(&mut self, code: Span) {
        let mut done = code.start as usize;
        visit_any(code.of(self.text), *b"\n([{}])", |offset| {
            let at = code.start as usize + offset;
            self.take_in_plain(done, at);
            self.visit_sign(at);
            done = at + 1;
            offset + 1
        });
        self.take_in_plain(done, code.end as usize);
    }

    /// Takes in a stretch with no bracket and no line end, but for the blanks around it.
    fn take_in_plain(&mut self, start: usize, end: usize) {
        let rest = self.text[start..end].trim_ascii_start();
        if !rest.is_empty() {
            let start = end - rest.len();
            self.take_in(start, start + rest.trim_ascii_end().len());
        }
    }

    fn visit_sign(&mut self, at: usize) {
        match self.text[at] {
            b'\n' => return self.end_line(at),
            b'(' | b'[' | b'{' => {
                if self.depth == 0 {
                    self.outermost_bracket = at;
                }
                self.depth += 1;
            }
            b')' | b']' | b'}' => {
                self.depth = self.depth.saturating_sub(1);
                let inside = Span::new(self.outermost_bracket + 1, at);
                let is_outermost =
                    |line: &&mut Line| self.depth == 0 && inside.start > line.span.start;

                if let Some(line) = self.open.as_mut().filter(is_outermost) {
                    if inside.len() > LONG_TABLE {
                        line.table = inside;
                    }
                    if line.parameters.start == 0 && self.text[at] == b')' {
                        line.parameters = inside;
                    }
                }
            }
            _ => {}
        }
        self.take_in(at, at + 1);
    }

    fn end_line(&mut self, newline: usize) {
        self.line_start = newline + 1;

        // A bracket that is never closed ends with its function.
        if self.depth > 0 {
            let next =
                self.text[self.line_start..].trim_start_with(|blank| matches!(blank, ' ' | '\t'));
            if starts_with_any(next, &DECLARING[..3]) {
                self.depth = 0;
                self.open.iter_mut().for_each(|line| line.is_broken = true);
            }
        }

        let is_joined = self
            .open
            .is_some_and(|line| line.span.of(self.text).ends_with(b"\\"));
        if self.depth == 0 && !is_joined {
            self.lines.extend(self.open.take());
        }
    }
}

fn lines_of(text: &[u8], regions: &[Region]) -> Vec<Line> {
    let mut splitter = Splitter {
        text,
        lines: Vec::new(),
        open: None,
        line_start: 0,
        depth: 0,
        outermost_bracket: 0,
    };

    let mut strings = regions
        .iter()
        .filter(|region| !region.is_comment)
        .peekable();
    let end = Span::new(text.len(), text.len());
    for code in code_spans(regions, Span::new(0, text.len())).chain([end]) {
        while let Some(string) = strings.next_if(|string| string.span.start < code.start) {
            splitter.take_in(string.span.start as usize, string.span.end as usize);
        }
        splitter.visit_code(code);
    }

    splitter.lines.extend(splitter.open);
    splitter.lines
}

/// Where a line stands among the others.
#[derive(Clone, Copy)]
struct Standing {
    parent: Option<usize>,
    /// The first line of its statement: the `if` of an `else`.
    head: usize,
    is_in_function: bool,
}

/// For each line, whether it must be read.
fn needed(text: &[u8], lines: &[Line]) -> Vec<bool> {
    let mut standings: Vec<Standing> = Vec::with_capacity(lines.len());
    let mut is_needed = vec![false; lines.len()];
    let mut open: Vec<usize> = Vec::new();

    for (index, line) in lines.iter().enumerate() {
        let mut sibling = None;
        while let Some(closed) = open.pop_if(|earlier| lines[*earlier].indent >= line.indent) {
            sibling = Some(closed);
        }
        let parent = open.last().copied();
        open.push(index);

        let code = line.span.of(text);
        let is_case = code.starts_with(b"case ") && code.ends_with(b":");
        let continued = if is_case {
            parent
        } else {
            sibling.filter(|_| starts_with_any(code, &CLAUSES))
        };

        let is_in_function = parent.is_some_and(|parent| {
            let above = lines[parent].span.of(text);
            opens_function(above)
                || standings[parent].is_in_function && !above.starts_with(b"class ")
        });
        standings.push(Standing {
            parent,
            head: continued.map_or(index, |earlier| standings[earlier].head),
            is_in_function,
        });

        if !is_in_function || starts_with_any(code, &DECLARING) || assigns_member(code) {
            let mut next = Some(index);
            while let Some(Standing { head, parent, .. }) = next.map(|at| standings[at]) {
                next = parent.filter(|_| !is_needed[head]);
                is_needed[head] = true;
            }
        }
    }
    standings
        .iter()
        .map(|standing| is_needed[standing.head])
        .collect()
}

/// What can be left out of a line that is needed.
fn cut_within(line: &Line, code: &[u8], depth: Depth) -> Option<Span> {
    let inside = if opens_function(code) && depth != Depth::Locals {
        line.parameters
    } else if starts_with_any(code, &DECLARING) || code.starts_with(b"(") {
        Span::EMPTY
    } else {
        line.table
    };
    (!inside.is_empty()).then_some(inside)
}

pub fn cuts(text: &[u8], regions: &[Region], depth: Depth) -> Vec<Span> {
    let lines = lines_of(text, regions);
    let mut cuts: Vec<Span> = Vec::new();
    // The indent of the last cut's first line, while that cut can grow.
    let mut growing = None;

    for (line, is_needed) in lines.iter().zip(needed(text, &lines)) {
        if is_needed && !line.is_broken {
            growing = None;
            cuts.extend(cut_within(line, line.span.of(text), depth));
        } else if let Some(last) = cuts
            .last_mut()
            .filter(|_| growing.is_some_and(|indent| indent <= line.indent))
        {
            last.end = line.span.end;
        } else {
            growing = Some(line.indent);
            cuts.push(line.span);
        }
    }
    cuts
}
