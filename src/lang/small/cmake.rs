//! CMake: its functions, macros, variables and targets. No variable is ever expanded.

use super::quoting::{is_escaped, long_string, without_substitutions};
use super::{Builder, File, Line, Small};
use crate::lang::{Kind, Outline, Region, Span, regions};

pub static CMAKE: Small = Small {
    regions,
    outline,
    keywords: "function endfunction macro endmacro if elseif else endif foreach endforeach \
        while endwhile set option include return",
};

const IN_NAMES: &[u8] = b"-.+";
/// How far past the end of a command's line its first argument is looked for.
const LOOKAHEAD: usize = 256;

fn regions(text: &[u8]) -> Vec<Region> {
    let found = regions::find(text, *b"#\"[", |at| region(text, at));
    without_substitutions(text, found)
}

fn region(text: &[u8], at: usize) -> Option<Region> {
    if is_escaped(text, at) {
        return None;
    }
    match text[at] {
        b'"' => long_string(text, at),
        b'[' => Some(Region::literal(at, bracket_end(text, at)?)),
        // `#[[ … ]]` may span lines.
        _ => match bracket_end(text, at + 1) {
            Some(end) => Some(Region::comment(at, end)),
            None => Some(regions::line_comment(text, at)),
        },
    }
}

/// The end of the `[[ … ]]` or `[==[ … ]==]` at an offset.
fn bracket_end(text: &[u8], at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix(b"[")?;
    let signs = rest.iter().take_while(|&&byte| byte == b'=').count();
    if rest.get(signs) != Some(&b'[') {
        return None;
    }

    let closer = [b"]", &rest[..signs], b"]"].concat();
    Some(regions::past(text, at, &closer))
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        let command = line.word().to_ascii_lowercase();
        if line.eat("(") {
            read_command(&mut builder, file, &command, line);
        }
    }
    builder.finish()
}

/// `line` is just past the command's parenthesis.
fn read_command(builder: &mut Builder, file: &File, command: &[u8], mut line: Line) {
    let span = line.span();

    // The first argument may stand on a later line.
    if line.rest().is_empty() {
        line.end = file.text.len().min(line.end + LOOKAHEAD);
        line.skip_blanks();
    }
    let name = fixed_name(&mut line);

    match (command, name) {
        (b"function" | b"macro", Some(name)) => {
            let is_macro = command == b"macro";
            builder.open(
                name,
                if is_macro {
                    Kind::Macro
                } else {
                    Kind::Function
                },
                span,
            );
            while file.wants_locals()
                && let Some(argument) = line.name(b"")
            {
                builder.add(argument, Kind::Argument, span);
            }
        }
        (b"endfunction" | b"endmacro", _) => builder.close(line.end),
        (b"set" | b"option", Some(name)) if !builder.is_in_scope() => {
            builder.add(name, Kind::Variable, span);
        }
        (b"set", Some(name)) if file.wants_locals() => {
            builder.add(name, Kind::Local, span);
        }
        (_, Some(name)) if makes_target(command) => {
            builder.add(name, Kind::Target, span);
        }
        _ => {}
    }
}

/// The name that is next, unless a variable goes into it, as in `test_${suite}`.
fn fixed_name(line: &mut Line) -> Option<Span> {
    let name = line.name(IN_NAMES)?;
    let goes_on = line.text.get(name.end as usize) == Some(&b'$');
    (!goes_on).then_some(name)
}

/// `add_library` does, and so does a project's own `add_plugin_library`.
fn makes_target(command: &[u8]) -> bool {
    let endings = ["library", "executable", "target"];
    command.starts_with(b"add_") && endings.iter().any(|end| command.ends_with(end.as_bytes()))
}
