//! Kconfig, the language of Linux's build options. It finds the options, and not their values.

use bstr::ByteSlice;

use super::{Builder, File, Small};
use crate::lang::words::line_end;
use crate::lang::{Kind, Outline, Region, regions};

pub static KCONFIG: Small = Small {
    regions: |text| regions::find(text, *b"#\"'h", |at| region(text, at)),
    outline,
    keywords: "config menuconfig choice endchoice menu endmenu if endif source comment bool \
        tristate string int hex default def_bool def_tristate depends on select imply range \
        prompt help",
};

const TAB_STOP: usize = 8;

fn region(text: &[u8], at: usize) -> Option<Region> {
    match text[at] {
        b'#' => Some(regions::line_comment(text, at)),
        b'h' if is_help_keyword(text, at) => help_text(text, line_end(text, at)),
        b'h' => None,
        _ => regions::quoted(text, at),
    }
}

/// Whether `help`, or the older `---help---`, stands here, alone on its line.
fn is_help_keyword(text: &[u8], at: usize) -> bool {
    let is_filler = |byte: &u8| b"- \t\r".contains(byte);
    let Some(after) = text[at..].strip_prefix(b"help") else {
        return false;
    };

    let previous = text[..at].iter().rfind(|byte| !is_filler(byte));
    let next = after.iter().find(|byte| !is_filler(byte));
    [previous, next]
        .into_iter()
        .flatten()
        .all(|&byte| byte == b'\n')
}

/// Help is prose. It ends at the first line that is indented less than its own first line.
fn help_text(text: &[u8], start: usize) -> Option<Region> {
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let lines = text[start..].lines_with_terminator();

    // A line with no indent is never help, even if it is the first.
    let first = lines.clone().find(|line| !is_blank(line))?;
    let margin = indent_width(first).max(1);

    let length: usize = lines
        .take_while(|line| is_blank(line) || indent_width(line) >= margin)
        .map(<[u8]>::len)
        .sum();
    Some(Region::comment(start, start + length))
}

fn indent_width(line: &[u8]) -> usize {
    let mut width: usize = 0;
    for byte in line {
        match byte {
            b' ' => width += 1,
            b'\t' => width = (width + 1).next_multiple_of(TAB_STOP),
            _ => break,
        }
    }
    width
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        match line.word() {
            b"config" | b"menuconfig" => {
                if let Some(name) = line.name(b"") {
                    builder.open(name, Kind::Config, line.span());
                }
            }
            // An option has no end of its own, and lasts until the next statement.
            b"choice" | b"endchoice" | b"menu" | b"endmenu" | b"if" | b"endif" | b"source"
            | b"comment" => builder.close(line.end_of_previous()),
            _ => {}
        }
    }
    builder.finish()
}
