//! Kconfig, the language of Linux's build options.

use bstr::ByteSlice;

use super::{Builder, File, Small};
use crate::lang::words::{line_end, starts_line};
use crate::lang::{Kind, Outline, Region, regions};

pub static KCONFIG: Small = Small {
    regions: |text| regions::find(text, *b"#\"'h", |at| region(text, at)),
    outline,
    keywords: "config menuconfig choice endchoice menu endmenu if endif source comment bool tristate string int hex default \
        def_bool def_tristate depends on select imply range prompt help",
};

fn region(text: &[u8], at: usize) -> Option<Region> {
    match text[at] {
        b'#' => Some(regions::line_comment(text, at)),
        b'h' => (text[at..].starts_with(b"help") && starts_line(text, at))
            .then(|| help_text(text, at))
            .flatten(),
        _ => regions::quoted(text, at),
    }
}

/// Help is prose. It ends at the first line that is indented less than its own first line.
fn help_text(text: &[u8], keyword: usize) -> Option<Region> {
    let start = line_end(text, keyword);
    let width = |line: &[u8]| {
        line.iter()
            .take_while(|byte| b" \t".contains(byte))
            .fold(0, |width, &byte| {
                if byte == b'\t' {
                    width / 8 * 8 + 8
                } else {
                    width + 1
                }
            })
    };
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let lines = text[start..].lines_with_terminator();
    let margin = width(lines.clone().find(|line| !is_blank(line))?).max(1);
    let length: usize = lines
        .take_while(|line| is_blank(line) || width(line) >= margin)
        .map(<[u8]>::len)
        .sum();
    (text[keyword..start].trim_ascii() == b"help").then(|| Region::comment(start, start + length))
}

fn outline(file: &File) -> Outline {
    let mut builder = Builder::new(file);
    for mut line in file.lines() {
        match (line.word(), line.name(b"")) {
            (b"config" | b"menuconfig", Some(name)) => {
                builder.open(name, Kind::Config, line.span())
            }
            (
                b"choice" | b"endchoice" | b"menu" | b"endmenu" | b"if" | b"endif" | b"source"
                | b"comment",
                _,
            ) => builder.close(line.start.saturating_sub(1)),
            _ => {}
        }
    }
    builder.outline
}
