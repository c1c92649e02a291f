//! Assembly, for any processor, with or without the C preprocessor. It knows no instructions.

use bstr::ByteSlice;

use super::{Builder, File, Line, Small};
use crate::lang::words::starts_line;
use crate::lang::{Include, IncludeForm, Kind, Outline, Region, Span, regions};

pub static ASSEMBLY: Small = Small {
    regions: |text| regions::find(text, *b"/\"#;@", |at| region(text, at)),
    outline,
    keywords: "define include if ifdef ifndef else endif macro endm globl global section text \
        data type size align set equ byte word long quad",
};

/// How the preprocessor's directives start.
const DIRECTIVES: &[&str] = &["define", "include", "if", "else", "elif", "endif", "undef"];
const IN_NAMES: &[u8] = b".$";
const IN_PATHS: &[u8] = b"./-+";

fn region(text: &[u8], at: usize) -> Option<Region> {
    match &text[at..] {
        [b'"', ..] => regions::quoted(text, at),
        [b'/', b'*', ..] => Some(regions::block_comment(text, at)),
        [b'/', b'/', ..] => Some(regions::line_comment(text, at)),
        [b'/', ..] => None,
        [b'#', rest @ ..] if starts_line(text, at) && is_directive(rest) => None,
        _ => starts_comment(text, at).then(|| regions::line_comment(text, at)),
    }
}

/// Whether what follows a `#` is for the preprocessor.
fn is_directive(rest: &[u8]) -> bool {
    let blanks = rest.iter().take_while(|byte| b" \t".contains(byte)).count();
    DIRECTIVES
        .iter()
        .any(|directive| rest[blanks..].starts_with(directive.as_bytes()))
}

/// Each assembler has its own comment sign, and uses the others' for operands: `#1`, `@plt`,
/// `a; b`. So a sign starts a comment only at the start of a line or between blanks.
fn starts_comment(text: &[u8], at: usize) -> bool {
    let follows_blank = text[..at].last().is_some_and(u8::is_ascii_whitespace);
    let precedes_blank = text.get(at + 1).is_some_and(u8::is_ascii_whitespace);
    (follows_blank && precedes_blank) || starts_line(text, at)
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        if line.eat("#") {
            preprocessor_directive(&mut builder, line);
            continue;
        }
        let Some(first) = line.name(IN_NAMES) else {
            continue;
        };

        if line.eat(":") {
            label(&mut builder, file, first, line.span());
            while let Some(another) = line.name(IN_NAMES)
                && line.eat(":")
            {
                label(&mut builder, file, another, line.span());
            }
        } else if line.eat("(") {
            macro_call(&mut builder, file, first.of(file.text), line);
        } else if is_assignment(line) {
            constant(&mut builder, file, first, line.span());
        } else {
            assembler_directive(
                &mut builder,
                &first.of(file.text).to_ascii_lowercase(),
                line,
            );
        }
    }
    builder.finish()
}

/// `copy:` starts a routine, unless it lies in one that a macro has named. `.Lnext:` is a local,
/// and `1:` has no name worth keeping.
fn label(builder: &mut Builder, file: &File, name: Span, line: Span) {
    let is_in_named_body = builder
        .kind_of_scope()
        .is_some_and(|kind| kind != Kind::Label);
    match name.of(file.text) {
        [b'0'..=b'9', ..] => {}
        [b'.', ..] => {
            if file.wants_locals() {
                let start = name.start + 1;
                builder.add(Span { start, ..name }, Kind::Label, line);
            }
        }
        _ if is_in_named_body => {
            builder.add(name, Kind::Label, name);
        }
        _ => builder.open(name, Kind::Label, line),
    }
}

/// `ENTRY(copy)` opens a body, if a convention says that it defines its argument. `ENDPROC(copy)`
/// or `FUNC_END(copy)` closes it.
fn macro_call(builder: &mut Builder, file: &File, called: &[u8], mut line: Line) {
    if let Some(convention) = file.conventions.defining_macro(called)
        && convention.name == "$1"
        && let Some(name) = line.name(IN_NAMES)
    {
        builder.open(name, convention.kind, line.span());
    } else if called.starts_with(b"END") || called.ends_with(b"_END") {
        builder.close(line.end);
    }
}

fn assembler_directive(builder: &mut Builder, directive: &[u8], mut line: Line) {
    match (directive, line.name(IN_NAMES)) {
        (b".macro", Some(name)) => builder.open(name, Kind::Macro, line.span()),
        (b".endm" | b".endmacro" | b".size", _) => builder.close(line.end),
        // With no comma, as in MIPS's `.set noreorder`, it sets an option of the assembler.
        (b".equ" | b".set" | b".equiv" | b".eqv", Some(name)) if line.eat(",") => {
            builder.add(name, Kind::Constant, line.span());
        }
        (b".comm" | b".lcomm", Some(name)) => {
            builder.add(name, Kind::Variable, line.span());
        }
        _ => {}
    }
}

/// What follows the name in `SIZE = 4` and `SIZE equ 4`.
fn is_assignment(mut line: Line) -> bool {
    line.eat("=") || line.word().eq_ignore_ascii_case(b"equ")
}

/// `. = 0x100` moves the place, and on some processors `r1 = add(r2, r3)` is an instruction.
fn constant(builder: &mut Builder, file: &File, name: Span, line: Span) {
    let is_own = match name.of(file.text) {
        [b'.' | b'0'..=b'9', ..] => false,
        [first, number @ ..]
            if !number.is_empty() && (first.is_ascii_lowercase() || number.contains(&b'.')) =>
        {
            let (number, _lanes) = number.split_once_str(".").unwrap_or((number, b""));
            !number.iter().all(u8::is_ascii_digit)
        }
        _ => true,
    };
    if is_own {
        builder.add(name, Kind::Constant, line);
    }
}

fn preprocessor_directive(builder: &mut Builder, mut line: Line) {
    let directive = line.word();
    if directive == b"define"
        && let Some(name) = line.name(b"")
    {
        builder.add(name, Kind::Macro, line.span());
    }

    let form = IncludeForm::opening_with(line.peek());
    if directive == b"include"
        && line.eat_any(&["<", "\""])
        && let Some(at) = line.name(IN_PATHS)
    {
        builder.add_include(Include::new(at, form));
    }
}
