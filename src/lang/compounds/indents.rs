//! The compound statements of languages whose indentation can be trusted, since their grammar or
//! their formatter sees to it.

use bstr::ByteSlice;

use super::Compound;
use crate::lang::regions::{Region, region_at};

/// A line that others may stand under.
struct Open {
    /// Twice its indentation, and one more for a `case`, which Go does not indent under its `switch`.
    depth: usize,
    compound: Compound,
}

pub fn by_indents(text: &[u8], regions: &[Region]) -> Vec<Compound> {
    let mut found = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    let mut previous = 0;
    let mut next_start = 0;

    for line in text.lines_with_terminator() {
        let code = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        let start = (next_start + indent) as u32;
        next_start += line.len();
        if code.is_empty() {
            continue;
        }

        // A comment, and the inside of a long string, may stand at any depth.
        let last = start + code.len() as u32 - 1;
        match region_at(regions, start) {
            Some(region) if region.is_comment => continue,
            Some(region) if region.span.start < start => {
                previous = last;
                continue;
            }
            _ => {}
        }

        let is_case = code.starts_with(b"case ") || code.starts_with(b"default:");
        let depth = 2 * indent + usize::from(is_case);
        while let Some(deeper) = open.pop_if(|outer| outer.depth > depth) {
            found.extend(deeper.ending_at(previous));
        }

        let mut compound = Compound {
            start,
            opening: last,
            last,
        };
        if let Some(sibling) = open.pop_if(|outer| outer.depth == depth) {
            if goes_on_with_head(code) {
                compound.start = sibling.compound.start;
            } else {
                let is_closer =
                    code.starts_with(b"}") || code.starts_with(b")") || code.starts_with(b"]");
                found.extend(sibling.ending_at(if is_closer { start } else { previous }));
            }
        }
        open.push(Open { depth, compound });
        previous = last;
    }

    found.extend(open.into_iter().filter_map(|rest| rest.ending_at(previous)));
    found
}

/// `) -> Size {` and `):` after a long list of parameters, or a `{` or a `where` on a line of its own.
fn goes_on_with_head(code: &[u8]) -> bool {
    let opens = code.ends_with(b"{") || code.ends_with(b":");
    code == b"{" || code == b"where" || code.starts_with(b")") && opens
}

impl Open {
    /// `None` if nothing stood under it.
    fn ending_at(self, last: u32) -> Option<Compound> {
        (last > self.compound.opening).then_some(Compound {
            last,
            ..self.compound
        })
    }
}
