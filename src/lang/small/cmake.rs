//! CMake: its functions, macros, variables and targets. No variable is ever expanded.

use super::{Builder, File, Line, Small};
use crate::lang::blocks::is_word_byte;
use crate::lang::words::starts_line;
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
/// How much of a command is searched for its keywords.
const LONGEST_COMMAND: usize = 16 << 10;

fn regions(text: &[u8]) -> Vec<Region> {
    let mut pieces = Vec::new();
    for region in regions::find(text, *b"#\"[", |at| region(text, at)) {
        if region.span.of(text).starts_with(b"\"") {
            add_around_variables(text, region.span, &mut pieces);
        } else {
            pieces.push(region);
        }
    }
    pieces
}

fn region(text: &[u8], at: usize) -> Option<Region> {
    let before = text[..at].last().copied().unwrap_or(b' ');
    match text[at] {
        _ if before == b'\\' => None,
        b'"' => quoted_argument(text, at),
        // In `a[[b` it is a character like any other.
        b'[' if !before.is_ascii_whitespace() && before != b'(' => None,
        b'[' => Some(Region::literal(at, bracket_end(text, at)?)),
        // `#[[ … ]]` may span lines.
        _ => match bracket_end(text, at + 1) {
            Some(end) => Some(Region::comment(at, end)),
            None => Some(regions::line_comment(text, at)),
        },
    }
}

/// It may span lines.
fn quoted_argument(text: &[u8], at: usize) -> Option<Region> {
    let mut from = at + 1;
    loop {
        from += memchr::memchr2(b'"', b'\\', text.get(from..)?)?;
        if text[from] == b'"' {
            return Some(Region::literal(at, from + 1));
        }

        // Past the backslash and what it escapes.
        from += 2;
    }
}

/// Adds the pieces of a string that lie around each `${name}`, which is a reference.
fn add_around_variables(text: &[u8], string: Span, pieces: &mut Vec<Region>) {
    let mut start = string.start as usize;
    for dollar in memchr::memmem::find_iter(string.of(text), "${") {
        let name = string.start as usize + dollar + "${".len();
        pieces.push(Region::literal(start, name));
        start = name
            + text[name..]
                .iter()
                .take_while(|&&byte| is_word_byte(byte))
                .count();
    }
    pieces.push(Region::literal(start, string.end as usize));
}

/// Whether a name stands first on its line, before a parenthesis.
pub fn is_command(text: &[u8], name: Span) -> bool {
    let after = text[name.end as usize..]
        .iter()
        .find(|byte| !b" \t".contains(byte));
    after == Some(&b'(') && starts_line(text, name.start as usize)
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
        (b"set" | b"option", Some(name))
            if !builder.is_in_scope() || command == b"option" || sets_outside(file, line.at) =>
        {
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

/// Whether the `set` whose arguments go on at an offset has `CACHE` or `PARENT_SCOPE` among them.
fn sets_outside(file: &File, from: usize) -> bool {
    let rest = Span::new(from, file.text.len().min(from + LONGEST_COMMAND));
    for code in regions::code_spans(file.regions, rest) {
        let code = code.of(file.text);

        // If the command is not closed, the next one's parenthesis ends it.
        let close = memchr::memchr2(b')', b'(', code);

        let mut arguments = code[..close.unwrap_or(code.len())].split(u8::is_ascii_whitespace);
        if arguments.any(|argument| matches!(argument, b"CACHE" | b"PARENT_SCOPE")) {
            return true;
        }
        if close.is_some() {
            break;
        }
    }
    false
}

/// The name that is next, unless a variable goes into it, as in `test_${suite}`, or it is the `ENV`
/// of `ENV{PATH}`.
fn fixed_name(line: &mut Line) -> Option<Span> {
    let name = line.name(IN_NAMES)?;
    let goes_on = matches!(line.text.get(name.end as usize), Some(b'$' | b'{'));
    (!goes_on).then_some(name)
}

/// `add_library` does, and so does a project's own `add_plugin_library`.
fn makes_target(command: &[u8]) -> bool {
    let endings = ["library", "executable", "target"];
    command.starts_with(b"add_") && endings.iter().any(|end| command.ends_with(end.as_bytes()))
}
