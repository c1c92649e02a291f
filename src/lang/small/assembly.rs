//! Assembly, for any processor, with or without the C preprocessor.

use super::{Builder, File, Line, Small};
use crate::lang::words::starts_line;
use crate::lang::{Depth, Include, Kind, Outline, Region, Span, regions};

pub static ASSEMBLY: Small = Small {
    regions: |text| regions::find(text, *b"/\"#;@", |at| region(text, at)),
    outline,
    keywords: "define include if ifdef ifndef else endif macro endm globl global section text data type size align set equ byte word long quad",
};

const DIRECTIVES: &[&str] = &["define", "include", "if", "else", "elif", "endif", "undef"];

/// Each assembler has its own comment sign, and uses the others' for operands: `#1`, `@plt`, `a; b`. So a sign starts a
/// comment only at the start of a line or between blanks.
fn region(text: &[u8], at: usize) -> Option<Region> {
    let rest = &text[at + 1..];
    let is_between_blanks = || {
        rest.first().is_some_and(u8::is_ascii_whitespace)
            && text[..at].last().is_some_and(u8::is_ascii_whitespace)
    };
    let is_directive = || {
        let word = &rest[rest.iter().take_while(|byte| b" \t".contains(byte)).count()..];
        DIRECTIVES
            .iter()
            .any(|directive| word.starts_with(directive.as_bytes()))
    };
    match (text[at], rest.first()) {
        (b'"', _) => regions::quoted(text, at),
        (b'/', Some(b'*')) => Some(regions::block_comment(text, at)),
        (b'/', Some(b'/')) => Some(regions::line_comment(text, at)),
        (b'/', _) => None,
        (b'#', _) if starts_line(text, at) && is_directive() => None,
        _ => {
            (starts_line(text, at) || is_between_blanks()).then(|| regions::line_comment(text, at))
        }
    }
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        if line.eat("#") {
            directive(&mut builder, line);
            continue;
        }
        let (span, Some(first)) = (line.span(), line.name(b".$")) else {
            continue;
        };
        let word = first.of(file.text);
        let is_in_named_body = builder
            .open
            .is_some_and(|open| builder.outline.declarations[open as usize].kind != Kind::Label);
        if line.eat(":") {
            let is_local = word[0] == b'.' || word[0].is_ascii_digit();
            if !is_local && is_in_named_body {
                builder
                    .outline
                    .declare(file.text, first, Kind::Label, builder.open);
            } else if !is_local {
                builder.open(first, Kind::Label, span);
            } else if file.depth == Depth::Locals && word[0] == b'.' {
                builder.add(
                    Span {
                        start: first.start + 1,
                        ..first
                    },
                    Kind::Label,
                    span,
                );
            }
        } else if line.eat("(") {
            match (file.conventions.defining_macro(word), line.name(b".$")) {
                (Some(convention), Some(name)) if convention.name == "$1" => {
                    builder.open(name, convention.kind, span)
                }
                _ if word.starts_with(b"END") || word.ends_with(b"_END") => builder.close(line.end),
                _ => {}
            }
        } else {
            match (word, line.name(b".$")) {
                (b".macro", Some(name)) => builder.open(name, Kind::Macro, span),
                (b".endm" | b".endmacro" | b".size", _) => builder.close(line.end),
                (b".equ" | b".set" | b".equiv", Some(name)) if line.eat(",") => {
                    _ = builder.add(name, Kind::Constant, span)
                }
                _ => {}
            }
        }
    }
    builder.outline
}

fn directive(builder: &mut Builder, mut line: Line) {
    match line.word() {
        b"define" => line
            .name(b"")
            .into_iter()
            .for_each(|name| _ = builder.add(name, Kind::Macro, line.span())),
        b"include" => {
            let angled = line.eat("<");
            if let Some(at) = (angled || line.eat("\""))
                .then(|| line.name(b"./-+"))
                .flatten()
            {
                builder.outline.includes.push(Include {
                    at,
                    angled,
                    conditional: false,
                });
            }
        }
        _ => {}
    }
}
