//! Comments and string literals: the parts of a file that hold no references. Which signs
//! open them is for each language to say. A file's regions are in order, and do not overlap.

use bstr::ByteSlice;

use super::Span;
use super::blocks::visit_any;
use super::words::line_end;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub span: Span,
    pub is_comment: bool,
}

impl Region {
    pub fn comment(start: usize, end: usize) -> Region {
        Region {
            span: Span::new(start, end),
            is_comment: true,
        }
    }

    pub fn literal(start: usize, end: usize) -> Region {
        Region {
            span: Span::new(start, end),
            is_comment: false,
        }
    }
}

/// Finds the regions of a text. `region_at` is asked at each of the `openers` that lies outside
/// those found so far.
#[inline(always)]
pub fn find<const N: usize>(
    text: &[u8],
    openers: [u8; N],
    mut region_at: impl FnMut(usize) -> Option<Region>,
) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    visit_any(text, openers, |at| {
        let Some(mut region) = region_at(at) else {
            return at + 1;
        };

        // A region may start before its opener, as `u8"a"` does, but not inside the last one.
        if let Some(last) = regions.last() {
            region.span.start = region.span.start.max(last.span.end);
        }
        regions.push(region);
        region.span.end as usize
    });
    regions
}

pub fn line_comment(text: &[u8], at: usize) -> Region {
    Region::comment(at, line_end(text, at))
}

/// `/* … */`. One that is never closed runs to the end, as it does for a compiler.
pub fn block_comment(text: &[u8], at: usize) -> Region {
    let inside = (at + "/*".len()).min(text.len());

    // Comments have far more stars than slashes, so it is the slashes that are looked for.
    let rest = &text[inside..];
    let close = memchr::memchr_iter(b'/', rest).find(|&slash| rest[..slash].ends_with(b"*"));
    Region::comment(at, close.map_or(text.len(), |slash| inside + slash + 1))
}

/// The literal opened by the quote at `at`, if it closes on its line. A lone quote, as in
/// `#error can't`, opens none.
pub fn quoted(text: &[u8], at: usize) -> Option<Region> {
    let quote = text[at];
    let mut from = at + 1;
    loop {
        from += memchr::memchr3(quote, b'\\', b'\n', text.get(from..)?)?;
        match text[from..] {
            [b'\n', ..] => return None,
            // A backslash takes the next byte with it, or both bytes of a line end.
            [b'\\', b'\r', b'\n', ..] => from += 3,
            [b'\\', ..] => from += 2,
            _ => return Some(Region::literal(at, from + 1)),
        }
    }
}

/// The offset just past the next `closer`, or the end of the text.
pub fn past(text: &[u8], from: usize, closer: &[u8]) -> usize {
    match text.get(from..).and_then(|rest| rest.find(closer)) {
        Some(at) => from + at + closer.len(),
        None => text.len(),
    }
}

/// The region that covers an offset.
pub fn region_at(regions: &[Region], offset: u32) -> Option<&Region> {
    let next = ending_after(regions, offset).first()?;
    next.span.contains(offset).then_some(next)
}

/// The regions that touch a span.
pub fn within(regions: &[Region], span: Span) -> &[Region] {
    let rest = ending_after(regions, span.start);
    &rest[..rest.partition_point(|region| region.span.start < span.end)]
}

fn ending_after(regions: &[Region], offset: u32) -> &[Region] {
    &regions[regions.partition_point(|region| region.span.end <= offset)..]
}

/// The parts of a span that lie between regions.
pub fn code_spans(regions: &[Region], span: Span) -> impl Iterator<Item = Span> + '_ {
    // Code starts where a region ends, and ends where the next starts.
    let regions = within(regions, span).iter();
    let starts = std::iter::once(span.start).chain(regions.clone().map(|region| region.span.end));
    let ends = regions.map(|region| region.span.start).chain([span.end]);

    starts
        .zip(ends)
        .map(|(start, end)| Span { start, end })
        .filter(|gap| !gap.is_empty())
}
