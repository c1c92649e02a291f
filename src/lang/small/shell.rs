//! Shell scripts: their functions and variables. It goes by lines and indents, and pairs no braces.

use bstr::ByteSlice;

use super::quoting::{hash_comment, is_escaped, long_string, without_substitutions};
use super::{Builder, File, Line, Small};
use crate::lang::words::line_end;
use crate::lang::{Kind, Outline, Region, regions};

pub static SHELL: Small = Small {
    regions,
    outline,
    keywords: "if then elif else fi for while until do done case esac in function local export \
        readonly return exit",
};

const IN_NAMES: &[u8] = b"-:.";
/// The commands that can stand before an assignment, and take a flag, as in `declare -a rows=()`.
const DECLARING: &[&str] = &["export ", "readonly ", "declare ", "typeset "];
/// How far after a `<<` its delimiter is looked for.
const LOOKAHEAD: usize = 128;

fn regions(text: &[u8]) -> Vec<Region> {
    // A here-document starts at the end of the line that announces it.
    let mut delimiter: Option<&[u8]> = None;
    let found = regions::find(text, *b"#\"'<\n", |at| match text[at] {
        b'\n' => Some(here_document(text, at, delimiter.take()?)),
        _ if is_escaped(text, at) => None,
        b'#' => hash_comment(text, at),
        b'"' => long_string(text, at),
        b'\'' => single_quoted(text, at),
        _ => {
            if let Some(word) = word_after_angles(text, at) {
                // `1 << 4` is a shift.
                let is_delimiter = word.first().is_some_and(|first| !first.is_ascii_digit());
                delimiter = is_delimiter.then_some(word);
            }
            None
        }
    });
    without_substitutions(text, found)
}

/// It may span lines, and has no escapes.
fn single_quoted(text: &[u8], at: usize) -> Option<Region> {
    let inside = at + 1;
    let close = inside + text[inside..].find_byte(b'\'')?;
    Some(Region::literal(at, close + 1))
}

/// The `END` of `<<END` or `<<-'END'`, which is empty if no word follows. `None` if no `<<` starts
/// here.
fn word_after_angles(text: &[u8], at: usize) -> Option<&[u8]> {
    let mut line = Line::new(text, at, text.len().min(at + LOOKAHEAD));
    if text[..at].ends_with(b"<") || !line.eat_any(&["<<-", "<<"]) {
        return None;
    }
    line.eat_any(&["'", "\"", "\\"]);
    Some(line.word())
}

/// From the line feed at `start` to the end of the delimiter's line, or else of the text.
fn here_document(text: &[u8], start: usize, delimiter: &[u8]) -> Region {
    let mut end = start;
    while end < text.len() {
        let line_start = end;
        end = line_end(text, line_start + 1);
        if text[line_start..end].trim_ascii() == delimiter {
            break;
        }
    }
    Region::literal(start, end)
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    let mut function_indent = 0;
    for mut line in file.lines() {
        // A function ends at a bracket that is indented no more than its first line.
        if matches!(line.peek(), Some(b'}' | b')')) && line.indent() <= function_indent {
            builder.close(line.end);
        }

        let has_function_keyword = line.eat("function ");
        let is_local = line.eat("local ");
        if line.eat_any(DECLARING) && line.eat("-") {
            line.word();
        }
        let Some(name) = line.name(IN_NAMES) else {
            continue;
        };

        let is_assigned = file.text.get(name.end as usize) == Some(&b'=');
        let is_function = has_function_keyword || (line.eat("(") && line.eat(")"));
        if is_function {
            builder.open(name, Kind::Function, line.span());
            function_indent = line.indent();
            if line.ends_with("}") {
                builder.close(line.end);
            }
        } else if is_local {
            if file.wants_locals() {
                builder.add(name, Kind::Local, line.span());
            }
        } else if is_assigned && !builder.is_in_scope() {
            builder.add(name, Kind::Variable, line.span());
        }
    }
    builder.finish()
}
