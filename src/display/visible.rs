//! Makes any bytes safe to show, and measures and cuts them in columns.

use std::borrow::Cow;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

/// What shows in place of a character that a terminal would act on, or that would reorder or hide text.
fn mark(letter: char) -> Option<String> {
    match letter {
        '\0'..='\x1f' => char::from_u32(0x2400 + letter as u32).map(String::from),
        '\x7f' => Some("␡".to_owned()),
        '\u{80}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200b}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => Some(format!("<U+{:04X}>", letter as u32)),
        _ => None,
    }
}

/// Each thing that takes up columns: its offset in the text, what to show, and how wide that is. A tab becomes blanks up
/// to the next multiple of `tab_width`.
pub fn glyphs(text: &[u8], tab_width: usize) -> impl Iterator<Item = (usize, Cow<'_, str>, usize)> {
    let mut column = 0;
    text.grapheme_indices().map(move |(start, _, glyph)| {
        let shown: Cow<str> = match glyph {
            "\t" => " "
                .repeat(tab_width.max(1) - column % tab_width.max(1))
                .into(),
            _ if glyph.chars().any(|letter| mark(letter).is_some()) => glyph
                .chars()
                .map(|letter| mark(letter).unwrap_or_else(|| letter.into()))
                .collect::<String>()
                .into(),
            _ => glyph.into(),
        };
        let width = shown.width();
        column += width;
        (start, shown, width)
    })
}

pub fn visible(text: &[u8]) -> String {
    glyphs(text, 1).map(|(_, shown, _)| shown).collect()
}

pub fn width(text: &str) -> usize {
    text.width()
}

fn fitting<'a>(glyphs: impl Iterator<Item = &'a str>, room: usize) -> usize {
    let mut used = 0;
    glyphs
        .take_while(|glyph| {
            used += glyph.width();
            used <= room
        })
        .map(str::len)
        .sum()
}

/// The start of some visible text, with `…` if the rest does not fit.
pub fn cut_end(text: &str, room: usize) -> String {
    if text.width() <= room {
        text.to_owned()
    } else {
        [
            &text[..fitting(text.as_bytes().graphemes(), room.saturating_sub(1))],
            if room > 0 { "…" } else { "" },
        ]
        .concat()
    }
}

pub fn cut_start(text: &str, room: usize) -> String {
    if text.width() <= room {
        text.to_owned()
    } else {
        [
            if room > 0 { "…" } else { "" },
            &text
                [text.len() - fitting(text.as_bytes().graphemes().rev(), room.saturating_sub(1))..],
        ]
        .concat()
    }
}

/// Cuts whole folders out of the middle of a path. The file's name stays whole for as long as it can.
pub fn cut_middle(path: &str, room: usize) -> String {
    let Some((first, _)) = path.split_once('/').filter(|_| path.width() > room) else {
        return cut_start(path, room);
    };
    let tails = || {
        path.match_indices('/')
            .map(|(slash, _)| &path[slash..])
            .filter(|tail| tail.len() > 1)
    };
    let with_first = tails()
        .skip(1)
        .map(|tail| format!("{first}/…{tail}"))
        .find(|cut| cut.width() <= room);
    let without = || {
        tails()
            .map(|tail| format!("…{tail}"))
            .find(|cut| cut.width() <= room)
    };
    // The folder that holds the file says more than the first one does.
    let shortened = with_first
        .clone()
        .filter(|cut| cut.matches('/').count() > 2)
        .or_else(|| without().filter(|cut| cut.matches('/').count() > 1));
    shortened
        .or(with_first)
        .or_else(without)
        .unwrap_or_else(
            || match path.rsplit('/').next().filter(|name| name.width() <= room) {
                Some(name) => name.to_owned(),
                None => cut_start(path, room),
            },
        )
}

/// Pads or cuts text to a width.
pub fn fit(text: &str, room: usize) -> String {
    let text = cut_end(text, room);
    format!("{text}{}", " ".repeat(room.saturating_sub(width(&text))))
}

/// Breaks visible text between words.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines
            .last_mut()
            .filter(|line| line.is_empty() || width(line) + width(word.trim_end()) <= room)
        {
            Some(line) => *line += word,
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
