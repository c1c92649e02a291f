//! Shell scripts.

use bstr::ByteSlice;

use super::{Builder, File, Line, Small, hash_comment, long_string, without_substitutions};
use crate::lang::words::line_end;
use crate::lang::{Depth, Kind, Outline, Region, regions};

pub static SHELL: Small = Small {
    regions,
    outline,
    keywords: "if then elif else fi for while until do done case esac in function local export readonly return exit",
};

fn regions(text: &[u8]) -> Vec<Region> {
    // A here-document starts at the end of the line that announces it.
    let mut delimiter: Option<&[u8]> = None;
    let found = regions::find(text, *b"#\"'<\n", |at| match text[at] {
        b'\n' => here_document(text, at, delimiter.take()?),
        _ if text[..at].ends_with(b"\\") => None,
        b'#' => hash_comment(text, at),
        b'"' => long_string(text, at),
        b'\'' => text[at + 1..]
            .find_byte(b'\'')
            .map(|close| Region::literal(at, at + close + 2)),
        _ => {
            let mut line = Line {
                text,
                start: at,
                at,
                end: text.len().min(at + 128),
            };
            if !text[..at].ends_with(b"<") && (line.eat("<<-") || line.eat("<<")) {
                let _ = line.eat("'") || line.eat("\"") || line.eat("\\");
                delimiter = Some(line.word())
                    .filter(|word| word.first().is_some_and(|first| !first.is_ascii_digit()));
            }
            None
        }
    });
    without_substitutions(text, found)
}

fn here_document(text: &[u8], start: usize, delimiter: &[u8]) -> Option<Region> {
    let mut at = start;
    while at < text.len() {
        let end = line_end(text, at + 1);
        if text[at..end].trim_ascii() == delimiter {
            return Some(Region::literal(start, end));
        }
        at = end;
    }
    Some(Region::literal(start, text.len()))
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    let mut indent = 0;
    for mut line in file.lines() {
        let span = line.span();
        if matches!(line.rest()[0], b'}' | b')') && line.indent() <= indent {
            builder.close(line.end);
        }
        let has_keyword = line.eat("function ");
        let is_local = line.eat("local ");
        if ["export ", "readonly ", "declare ", "typeset "]
            .iter()
            .any(|keyword| line.eat(keyword))
            && line.eat("-")
        {
            line.word();
        }
        let Some(name) = line.name(b"-:.") else {
            continue;
        };
        if has_keyword || line.eat("(") && line.eat(")") {
            builder.open(name, Kind::Function, span);
            indent = line.indent();
            if line.rest().trim_ascii_end().ends_with(b"}") {
                builder.close(line.end);
            }
        } else if is_local && file.depth == Depth::Locals {
            builder.add(name, Kind::Local, span);
        } else if !is_local
            && builder.open.is_none()
            && file.text.get(name.end as usize) == Some(&b'=')
        {
            builder.add(name, Kind::Variable, span);
        }
    }
    builder.outline
}
