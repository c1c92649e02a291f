//! Comments and string literals: the parts of a file that hold no references.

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

/// Finds the regions of a text. `region_at` is asked at each of the `openers` that lies outside those found so far.
#[inline(always)]
pub fn find<const N: usize>(
    text: &[u8],
    openers: [u8; N],
    mut region_at: impl FnMut(usize) -> Option<Region>,
) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    visit_any(text, openers, |at| match region_at(at) {
        Some(mut region) => {
            region.span.start = region
                .span
                .start
                .max(regions.last().map_or(0, |last| last.span.end));
            regions.push(region);
            region.span.end as usize
        }
        None => at + 1,
    });
    regions
}

pub fn line_comment(text: &[u8], at: usize) -> Region {
    Region::comment(at, line_end(text, at))
}

/// `/* … */`. One that is never closed runs to the end, as it does for a compiler.
pub fn block_comment(text: &[u8], at: usize) -> Region {
    let inside = (at + 2).min(text.len());
    let close = memchr::memchr_iter(b'/', &text[inside..])
        .find(|&slash| slash > 0 && text[inside + slash - 1] == b'*');
    Region::comment(at, close.map_or(text.len(), |slash| inside + slash + 1))
}

/// The literal opened by the quote at `at`, if it closes on its line. A lone quote, as in `#error can't`, opens none.
pub fn quoted(text: &[u8], at: usize) -> Option<Region> {
    let mut from = at + 1;
    loop {
        from += memchr::memchr3(text[at], b'\\', b'\n', text.get(from..)?)?;
        match text[from] {
            b'\n' => return None,
            b'\\' => {
                from += if text[from + 1..].starts_with(b"\r\n") {
                    3
                } else {
                    2
                }
            }
            _ => return Some(Region::literal(at, from + 1)),
        }
    }
}

/// The offset just past the next `closer`, or the end of the text.
pub fn past(text: &[u8], from: usize, closer: &[u8]) -> usize {
    text.get(from..)
        .and_then(|rest| rest.find(closer))
        .map_or(text.len(), |at| from + at + closer.len())
}

/// The region that covers an offset.
pub fn region_at(regions: &[Region], offset: u32) -> Option<&Region> {
    regions
        .get(regions.partition_point(|region| region.span.end <= offset))
        .filter(|region| region.span.contains(offset))
}

/// The regions that touch a span.
pub fn within(regions: &[Region], span: Span) -> &[Region] {
    let rest = &regions[regions.partition_point(|region| region.span.end <= span.start)..];
    &rest[..rest.partition_point(|region| region.span.start < span.end)]
}

/// The parts of a span that lie between regions.
pub fn code_spans(regions: &[Region], span: Span) -> impl Iterator<Item = Span> + '_ {
    let regions = within(regions, span);
    let starts = std::iter::once(span.start).chain(regions.iter().map(|region| region.span.end));
    let ends = regions
        .iter()
        .map(|region| region.span.start)
        .chain([span.end]);
    starts
        .zip(ends)
        .map(|(start, end)| Span { start, end })
        .filter(|gap| !gap.is_empty())
}
