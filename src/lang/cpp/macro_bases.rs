//! The bases of a class that is written in a macro's body, where the scanner does not look.

use bstr::ByteSlice;

use crate::lang::Span;
use crate::lang::words::ascii_words;

/// The `public Shape` of `#define SHAPE(N) class N : public Shape {…}`. With several classes, it is
/// the first that has bases.
pub fn bases_in_macro(text: &[u8], body: Span) -> Span {
    if body.len() < "class:{".len() || !body.of(text).contains(&b'{') {
        return Span::EMPTY;
    }
    let mut start = body.start as usize;

    for head in body.of(text).split_inclusive(|byte| b"{};".contains(byte)) {
        if head.ends_with(b"{")
            && let Some(colon) = lone_colon(head)
            && ascii_words(&head[..colon]).any(|word| matches!(word, b"class" | b"struct"))
        {
            return Span::new(start + colon + 1, start + head.len() - 1);
        }
        start += head.len();
    }
    Span::EMPTY
}

/// The last `:` that is no half of `::`. An earlier one ends `public:`.
fn lone_colon(head: &[u8]) -> Option<usize> {
    let is_colon = |index: usize| head.get(index) == Some(&b':');
    head.rfind_iter(":")
        .find(|&index| !is_colon(index + 1) && !is_colon(index.wrapping_sub(1)))
}
