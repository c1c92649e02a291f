//! Makes any bytes safe to show, and measures and cuts them in columns. It knows no styles.

use std::borrow::Cow;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

/// Where Unicode's pictures of the control characters start, with `␀`.
const CONTROL_PICTURES: u32 = 0x2400;

/// Each thing that takes up columns: its offset in the text, what to show, and how wide that is. A
/// tab becomes blanks up to the next multiple of `tab_width`.
pub fn glyphs(text: &[u8], tab_width: usize) -> impl Iterator<Item = (usize, Cow<'_, str>, usize)> {
    let tab_width = tab_width.max(1);
    let mut column = 0;

    text.grapheme_indices().map(move |(start, _, glyph)| {
        let shown = if glyph == "\t" {
            " ".repeat(tab_width - column % tab_width).into()
        } else {
            harmless(glyph)
        };

        let width = shown.width();
        column += width;
        (start, shown, width)
    })
}

/// Printable ASCII, which is shown as it is.
fn is_plain(text: &[u8]) -> bool {
    text.iter().all(|byte| (b' '..=b'~').contains(byte))
}

fn harmless(glyph: &str) -> Cow<'_, str> {
    if glyph.chars().all(|letter| stand_in(letter).is_none()) {
        return Cow::Borrowed(glyph);
    }
    let shown = |letter: char| stand_in(letter).unwrap_or_else(|| letter.into());
    Cow::Owned(glyph.chars().map(shown).collect())
}

/// What shows in place of a character that a terminal would act on, or that would reorder or hide
/// text.
fn stand_in(letter: char) -> Option<String> {
    match letter {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + letter as u32).map(String::from),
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

/// Any bytes as one line of text that is safe to show. A tab is one blank.
pub fn visible(text: &[u8]) -> String {
    if is_plain(text) {
        return text.to_str_lossy().into_owned();
    }
    glyphs(text, 1).map(|(_, shown, _)| shown).collect()
}

/// How many columns visible text takes.
pub fn width(text: &str) -> usize {
    text.width()
}

/// The start of some visible text, with `…` if the rest does not fit.
pub fn cut_end(text: &str, room: usize) -> String {
    if text.width() <= room {
        return text.to_owned();
    }
    if room == 0 {
        return String::new();
    }

    let kept = bytes_that_fit(text.as_bytes().graphemes(), room - 1);
    format!("{}…", &text[..kept])
}

/// The end of some visible text, with `…` if the rest does not fit.
pub fn cut_start(text: &str, room: usize) -> String {
    if text.width() <= room {
        return text.to_owned();
    }
    if room == 0 {
        return String::new();
    }

    let kept = bytes_that_fit(text.as_bytes().graphemes().rev(), room - 1);
    format!("…{}", &text[text.len() - kept..])
}

fn bytes_that_fit<'a>(glyphs: impl Iterator<Item = &'a str>, room: usize) -> usize {
    let mut columns = 0;
    let mut bytes = 0;
    for glyph in glyphs {
        columns += glyph.width();
        if columns > room {
            break;
        }
        bytes += glyph.len();
    }
    bytes
}

/// Cuts whole folders out of the middle of a path. The file's name stays whole for as long as it
/// can.
///
/// With less and less room, `drivers/net/phy/marvell/core.c` becomes `drivers/…/marvell/core.c`,
/// `…/marvell/core.c`, `…/core.c`, `core.c` and `…re.c`.
pub fn cut_middle(path: &str, room: usize) -> String {
    if path.width() <= room {
        return path.to_owned();
    }
    let Some((first, _)) = path.split_once('/') else {
        return cut_start(path, room);
    };

    // Each starts with a slash, and the longest comes first.
    let tails = path
        .match_indices('/')
        .map(|(slash, _)| &path[slash..])
        .filter(|tail| tail.len() > 1);
    let keeping = |head: &str, tail: &str| {
        let cut = format!("{head}…{tail}");
        (cut.width() <= room).then_some(cut)
    };

    // The folder that holds the file says more than the first one does, so it is the last to go.
    let head = format!("{first}/");
    for least_slashes in [2, 1] {
        let is_long_enough = |tail: &&str| tail.matches('/').count() >= least_slashes;
        let mut after_first = tails.clone().skip(1).filter(is_long_enough);
        let mut any = tails.clone().filter(is_long_enough);

        let cut = after_first
            .find_map(|tail| keeping(&head, tail))
            .or_else(|| any.find_map(|tail| keeping("", tail)));
        if let Some(cut) = cut {
            return cut;
        }
    }

    match path.rsplit('/').next() {
        Some(name) if name.width() <= room => name.to_owned(),
        _ => cut_start(path, room),
    }
}

/// Pads or cuts text to a width.
pub fn fit(text: &str, room: usize) -> String {
    let text = cut_end(text, room);
    let padding = " ".repeat(room.saturating_sub(width(&text)));
    text + &padding
}

/// Breaks visible text between words. A word that is too long has a line to itself.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    wrap_after(text, " ", room)
}

/// The same, where a line may end only in some separator.
pub fn wrap_after(text: &str, separator: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive(separator) {
        let fits = width(&line) + width(word.trim_end()) <= room;
        if !fits && !line.is_empty() {
            lines.push(std::mem::take(&mut line));
        }
        line += word;
    }

    lines.push(line);
    lines
}
