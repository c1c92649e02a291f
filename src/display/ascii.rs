//! Stand-ins for a terminal that does not read UTF-8. Each is as wide as what it stands for.

use bstr::ByteSlice;

use super::width;

/// One column's stand-in. Only the signs that xrtui draws itself have one that resembles them.
pub fn ascii_sign(glyph: &str) -> char {
    match glyph {
        "─" | "–" | "·" => '-',
        "│" => '|',
        "┌" | "┐" | "└" | "┘" | "├" | "┤" => '+',
        "▸" | "›" => '>',
        "≤" | "←" => '<',
        "↓" => 'v',
        "█" => '#',
        "▏" => '|',
        "…" => '~',
        "↺" => '@',
        "✓" => 'x',
        _ => '?',
    }
}

/// Text with a stand-in for all that is not ASCII.
pub fn as_ascii(text: &[u8]) -> String {
    let mut ascii = String::with_capacity(text.len());
    for glyph in text.graphemes() {
        if glyph.is_ascii() {
            ascii += glyph;
        } else {
            ascii.extend(std::iter::repeat_n(ascii_sign(glyph), width(glyph)));
        }
    }
    ascii
}
