//! LLVM's IR, and the machine IR that wraps it in YAML. It goes by how each line starts, and knows
//! no instructions.

use bstr::ByteSlice;

use super::{Builder, File, Line, Small};
use crate::lang::alphabet::quoted_name;
use crate::lang::words::starts_line;
use crate::lang::{Kind, Outline, Region, Span, Traits, regions};

const KEYWORDS: &str = "define declare type global constant alias attributes target ret br \
    switch invoke unreachable call tail alloca load store getelementptr phi select icmp fcmp add \
    sub mul and or xor shl lshr ashr udiv sdiv fadd fsub fmul fdiv bitcast zext sext trunc \
    inttoptr ptrtoint to label align addrspace volatile private internal external inbounds nsw \
    nuw undef null true false void name body";
const IN_NAMES: &[u8] = b".$-";

pub static IR: Small = Small {
    regions: |text| find_regions(text, *b";\""),
    outline,
    keywords: KEYWORDS,
};

pub static MIR: Small = Small {
    regions: |text| find_regions(text, *b";\"#"),
    outline,
    keywords: KEYWORDS,
};

/// A quoted name is code, with all the signs in it.
fn find_regions<const N: usize>(text: &[u8], openers: [u8; N]) -> Vec<Region> {
    let mut after_name = 0;
    regions::find(text, openers, |at| {
        if at < after_name {
            return None;
        }
        if let Some(name) = quoted_name(text, at) {
            after_name = name.end as usize + 1;
            return None;
        }
        region(text, at)
    })
}

fn region(text: &[u8], at: usize) -> Option<Region> {
    match text[at] {
        b'"' => regions::quoted(text, at),
        // `#0` names a group of attributes.
        b'#' if !starts_line(text, at) && text.get(at + 1) != Some(&b' ') => None,
        _ => Some(regions::line_comment(text, at)),
    }
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        let Some(first) = line.peek() else {
            continue;
        };

        // Most lines are instructions, and their first byte alone shows that.
        match first {
            b'd' if line.eat("define ") => definition(&mut builder, file, line),
            b'd' if line.eat("declare ") => declaration(&mut builder, line),
            b'n' if line.indent() == 0 && line.eat("name:") => machine_function(&mut builder, line),
            b'}' => builder.close(line.end),
            // The end of a YAML document.
            b'.' | b'-' if line.eat_any(&["...", "---"]) => builder.close(line.start),
            b'@' | b'%' if !builder.is_in_scope() => global(&mut builder, line),
            b'@' | b'%' if file.wants_locals() => local(&mut builder, line),
            _ if file.wants_locals() && builder.is_in_scope() => label(&mut builder, line),
            _ => {}
        }
    }
    builder.finish()
}

/// `define i32 @sum(i32 %a, i32 %b) {`
fn definition(builder: &mut Builder, file: &File, mut line: Line) {
    let Some(name) = function_name(&mut line) else {
        return;
    };
    let is_one_line = line.ends_with("}");
    builder.open(name, Kind::Function, line.span());

    while file.wants_locals()
        && let Some(percent) = line.rest().find_byte(b'%')
    {
        // In `%struct.Pair* %p`, the name is the one that ends the parameter.
        line.at += percent;
        if let Some(name) = after_sigil(&mut line)
            && matches!(line.peek(), Some(b',' | b')'))
        {
            builder.add(name, Kind::Argument, line.span());
        }
    }

    if is_one_line {
        builder.close(line.end);
    }
}

/// `declare void @abort()`
fn declaration(builder: &mut Builder, mut line: Line) {
    if let Some(name) = function_name(&mut line) {
        builder.add(name, Kind::Prototype, line.span()).traits = Traits::DECLARATION;
    }
}

/// `name: sum`
fn machine_function(builder: &mut Builder, mut line: Line) {
    if let Some(name) = line.name(IN_NAMES) {
        builder.open(name, Kind::Function, line.span());
    }
}

/// `@count = global i32 0` or `%Pair = type { i32, i32 }`
fn global(builder: &mut Builder, mut line: Line) {
    let is_variable = line.peek() == Some(b'@');
    let Some(name) = assigned_name(&mut line) else {
        return;
    };

    if is_variable {
        let added = builder.add(name, Kind::Variable, line.span());
        added.traits.set(Traits::DECLARATION, line.eat("external"));
    } else if line.eat("type") {
        builder.add(name, Kind::Struct, line.span());
    }
}

/// `%total = add i32 %a, %b`
fn local(builder: &mut Builder, mut line: Line) {
    if let Some(name) = assigned_name(&mut line) {
        builder.add(name, Kind::Local, line.span());
    }
}

/// `loop:`, alone on its line but for a comment such as `; preds = %entry`.
fn label(builder: &mut Builder, mut line: Line) {
    if let Some(name) = plain_or_quoted(&mut line)
        && line.eat(":")
        && matches!(line.peek(), None | Some(b';'))
    {
        builder.add(name, Kind::Label, line.span());
    }
}

/// Moves past `%name =`. A value that has only a number, as `%3` does, is left out.
fn assigned_name(line: &mut Line) -> Option<Span> {
    let name = after_sigil(line)?;
    let is_number = name.of(line.text).first().is_some_and(u8::is_ascii_digit);
    (line.eat("=") && !is_number).then_some(name)
}

fn function_name(line: &mut Line) -> Option<Span> {
    line.at += line.rest().find_byte(b'@')?;
    after_sigil(line)
}

/// The name in `@name` or `@"any text"`.
fn after_sigil(line: &mut Line) -> Option<Span> {
    line.at += 1;
    plain_or_quoted(line)
}

fn plain_or_quoted(line: &mut Line) -> Option<Span> {
    let Some(quoted) = line.rest().strip_prefix(b"\"") else {
        return line.name(IN_NAMES);
    };

    let start = line.at + 1;
    let name = Span::new(start, start + quoted.find_byte(b'"')?);
    line.at = name.end as usize + 1;
    line.skip_blanks();
    (!name.is_empty()).then_some(name)
}
