//! CMake.

use super::{Builder, File, Small, long_string, without_substitutions};
use crate::lang::{Depth, Kind, Outline, Region, regions};

pub static CMAKE: Small = Small {
    regions: |text| {
        without_substitutions(text, regions::find(text, *b"#\"[", |at| region(text, at)))
    },
    outline,
    keywords: "function endfunction macro endmacro if elseif else endif foreach endforeach while endwhile set option include return",
};

fn region(text: &[u8], at: usize) -> Option<Region> {
    match text[at] {
        _ if text[..at].ends_with(b"\\") => None,
        b'"' => long_string(text, at),
        b'[' => bracket_end(text, at).map(|end| Region::literal(at, end)),
        _ => Some(bracket_end(text, at + 1).map_or_else(
            || regions::line_comment(text, at),
            |end| Region::comment(at, end),
        )),
    }
}

/// The end of `[[ … ]]` or `[==[ … ]==]`.
fn bracket_end(text: &[u8], at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix(b"[")?;
    let signs = rest.iter().take_while(|&&byte| byte == b'=').count();
    (rest.get(signs) == Some(&b'['))
        .then(|| regions::past(text, at, &[b"]", &rest[..signs], b"]"].concat()))
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        let (span, command) = (line.span(), line.word().to_ascii_lowercase());
        if !line.eat("(") {
            continue;
        }
        // The first argument may stand on a later line.
        let mut line = if line.rest().is_empty() {
            super::Line {
                end: file.text.len().min(line.end + 256),
                ..line
            }
        } else {
            line
        };
        line.skip_blanks();
        let name = line
            .name(b"-.+")
            .filter(|name| file.text.get(name.end as usize) != Some(&b'$'));
        let makes_target = command.starts_with(b"add_")
            && [&b"library"[..], b"executable", b"target"]
                .iter()
                .any(|end| command.ends_with(end));
        match (&command[..], name) {
            (b"function" | b"macro", Some(name)) => {
                builder.open(
                    name,
                    if command == b"macro" {
                        Kind::Macro
                    } else {
                        Kind::Function
                    },
                    span,
                );
                while file.depth == Depth::Locals
                    && let Some(argument) = line.name(b"")
                {
                    builder.add(argument, Kind::Argument, span);
                }
            }
            (b"endfunction" | b"endmacro", _) => builder.close(line.end),
            (b"set", Some(name)) if builder.open.is_some() && file.depth == Depth::Locals => {
                _ = builder.add(name, Kind::Local, span)
            }
            (b"set" | b"option", Some(name)) if builder.open.is_none() => {
                _ = builder.add(name, Kind::Variable, span)
            }
            (_, Some(name)) if makes_target => _ = builder.add(name, Kind::Target, span),
            _ => {}
        }
    }
    builder.outline
}
