//! LLVM's IR, and the machine IR that wraps it in YAML.

use bstr::ByteSlice;

use super::{Builder, File, Line, Small};
use crate::lang::words::starts_line;
use crate::lang::{Depth, Kind, Outline, Region, Span, Traits, regions};

const KEYWORDS: &str = "define declare type global constant alias attributes target ret br switch invoke unreachable \
    call tail alloca load store getelementptr phi select icmp fcmp add sub mul and or xor shl lshr ashr udiv sdiv \
    fadd fsub fmul fdiv bitcast zext sext trunc inttoptr ptrtoint to label align addrspace volatile private internal \
    external inbounds nsw nuw undef null true false void name body";
const IN_NAMES: &[u8] = b".$-";

pub static IR: Small = Small {
    regions: |text| regions::find(text, *b";\"", |at| region(text, at)),
    outline,
    keywords: KEYWORDS,
};
pub static MIR: Small = Small {
    regions: |text| regions::find(text, *b";\"#", |at| region(text, at)),
    outline,
    keywords: KEYWORDS,
};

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
        let (span, rest) = (line.span(), line.rest());
        match rest[0] {
            b'd' if line.eat("define ") => {
                let Some(name) = function_name(&mut line) else {
                    continue;
                };
                builder.open(name, Kind::Function, span);
                while file.depth == Depth::Locals
                    && let Some(percent) = line.rest().find_byte(b'%')
                {
                    line.at += percent + 1;
                    if let Some(name) = line
                        .name(IN_NAMES)
                        .filter(|_| matches!(line.rest().first(), Some(b',' | b')')))
                    {
                        builder.add(name, Kind::Argument, span);
                    }
                }
                if rest.trim_ascii_end().ends_with(b"}") {
                    builder.close(line.end);
                }
            }
            b'd' if line.eat("declare ") => {
                if let Some(name) = function_name(&mut line) {
                    builder.add(name, Kind::Prototype, span).traits = Traits::DECLARATION;
                }
            }
            b'n' if line.indent() == 0 && line.eat("name:") => line
                .name(IN_NAMES)
                .into_iter()
                .for_each(|name| builder.open(name, Kind::Function, span)),
            b'}' => builder.close(line.end),
            b'.' | b'-' if line.eat("...") || line.eat("---") => builder.close(line.start),
            b'@' | b'%' if builder.open.is_none() || file.depth == Depth::Locals => {
                assignment(&mut builder, line)
            }
            _ if file.depth == Depth::Locals
                && builder.open.is_some()
                && rest.iter().all(|byte| *byte != b'=') =>
            {
                if let Some(label) = line.name(IN_NAMES).filter(|_| {
                    line.eat(":") && line.rest().first().is_none_or(|&byte| byte == b';')
                }) {
                    builder.add(label, Kind::Label, span);
                }
            }
            _ => {}
        }
    }
    builder.outline
}

fn assignment(builder: &mut Builder, mut line: Line) {
    let sigil = line.rest()[0];
    let Some(name) = after_sigil(&mut line)
        .filter(|name| line.eat("=") && !line.text[name.start as usize].is_ascii_digit())
    else {
        return;
    };
    match (sigil, builder.open) {
        (b'@', None) => builder
            .add(name, Kind::Variable, line.span())
            .traits
            .set(Traits::DECLARATION, line.eat("external")),
        (_, None) if line.eat("type") => _ = builder.add(name, Kind::Struct, line.span()),
        (_, Some(_)) => _ = builder.add(name, Kind::Local, line.span()),
        _ => {}
    }
}

fn function_name(line: &mut Line) -> Option<Span> {
    line.at += line.rest().find_byte(b'@')?;
    after_sigil(line)
}

/// The name in `@name` or `@"any text"`.
fn after_sigil(line: &mut Line) -> Option<Span> {
    line.at += 1;
    let Some(quoted) = line.rest().strip_prefix(b"\"") else {
        return line.name(IN_NAMES);
    };
    let name = Span::new(line.at + 1, line.at + 1 + quoted.find_byte(b'"')?);
    line.at = name.end as usize;
    line.eat("\"")
        .then_some(name)
        .filter(|name| !name.is_empty())
}
