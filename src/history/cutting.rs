//! Cuts one file's change into the definitions that it touches, and the rest. Every changed line is
//! in some part, apart from blank ones between definitions.

use std::ops::Range;

use bstr::ByteSlice;
use hashbrown::HashSet;

use super::pairing::{Pair, lines_of, pairs, signature_of, text_of};
use super::parts::{fingerprint, rest_of};
use super::{Comparison, FileChange, How, Part, SidedLine, What};
use crate::index::Provenance;
use crate::lang::diff::Side;
use crate::lang::{Kind, Span};
use crate::resolve::Decl;
use crate::search::Hit;
use crate::source::Source;

pub fn cut(file: &FileChange, comparison: &Comparison) -> Vec<Part> {
    Cutting {
        file,
        comparison,
        taken: HashSet::new(),
    }
    .parts()
}

/// One file while it is cut.
struct Cutting<'a> {
    file: &'a FileChange,
    comparison: &'a Comparison,
    /// The changed lines that a part has taken.
    taken: HashSet<(Side, u32)>,
}

impl Cutting<'_> {
    fn parts(mut self) -> Vec<Part> {
        let mut pairs = pairs(&self.comparison.before, &self.comparison.after);
        let holders = holders_among(&pairs);
        drop_parts_of_whole(&mut pairs);

        // A class takes only the lines that its members leave.
        pairs.sort_by_key(|pair| newer(pair).extent.len());
        let mut parts: Vec<Part> = pairs
            .iter()
            .filter_map(|pair| self.part_of(pair, &holders))
            .collect();
        parts.sort_by_cached_key(|part| self.position_of(part));

        parts.extend(self.rest(!parts.is_empty()));
        parts
    }

    /// A removed definition stands where it was, among those that are there now.
    fn position_of(&self, part: &Part) -> (u32, bool, u32) {
        let line = match &part.what {
            What::Definition { lines, .. } => lines.start,
            What::Rest { .. } => u32::MAX,
        };
        match part.side() {
            Side::Before => (
                self.comparison.diff.nearest_line(Side::Before, line),
                false,
                line,
            ),
            Side::After => (line, true, line),
        }
    }

    fn part_of(&mut self, pair: &Pair, holders: &HashSet<Decl>) -> Option<Part> {
        let how = self.how(pair, holders)?;

        // The comments directly above a definition are read with it.
        let sides = [(Side::Before, &pair.before), (Side::After, &pair.after)];
        let ranges = sides.map(|(side, decl)| {
            (
                side,
                decl.as_ref().map(lines_with_comments).unwrap_or_default(),
            )
        });
        let lines = ranges
            .clone()
            .map(|(side, range)| self.changed_among(side, range));
        let [old_text, new_text] = ranges
            .clone()
            .map(|(side, range)| self.text_of_lines(side, range));
        for (side, range) in ranges {
            self.taken.extend(range.map(|line| (side, line)));
        }

        let decl = newer(pair);
        let side = if pair.after.is_some() {
            Side::After
        } else {
            Side::Before
        };
        let hit = Hit::on_declaration(&decl.source, decl);
        let first_change = self
            .first_of(&lines)
            .filter(|_| matches!(how, How::Changed | How::Signature));
        Some(Part {
            how,
            path: decl.source.path.clone(),
            provenance: Provenance::of(&decl.source.path, &decl.source.text),
            start: self.place(first_change.unwrap_or((side, hit.line))),
            lines_removed: lines[0].len(),
            lines_added: lines[1].len(),
            fingerprint: fingerprint(&[
                self.file.path(),
                decl.qualified().as_bytes(),
                &old_text,
                &new_text,
            ]),
            what: What::Definition {
                name: decl.qualified(),
                kind: decl.kind,
                hit,
                lines: lines_of(decl),
            },
        })
    }

    /// `None` if the change leaves it alone.
    fn how(&self, pair: &Pair, holders: &HashSet<Decl>) -> Option<How> {
        let (Some(before), Some(after)) = (&pair.before, &pair.after) else {
            return Some(How::of_sides(&pair.before, &pair.after));
        };

        let is_only_in_members = || {
            let own_lines = [
                self.changed_among(Side::Before, lines_of(before)),
                self.changed_among(Side::After, lines_of(after)),
            ];
            holders.contains(after)
                && !self.has_text(&own_lines)
                && signature_of(before) == signature_of(after)
        };
        let has_own_change = text_of(before) != text_of(after) && !is_only_in_members();
        (has_own_change || self.has_moved(before, after)).then(|| How::between(before, after))
    }

    fn text_of_lines(&self, side: Side, lines: impl Iterator<Item = u32>) -> Vec<u8> {
        let source = self.comparison.source(side);
        bstr::join(
            "\n",
            lines.map(|line| source.line(line).unwrap_or(Span::EMPTY).of(&source.text)),
        )
    }

    /// Whether the diff removes it in one place, and adds it in another.
    fn has_moved(&self, before: &Decl, after: &Decl) -> bool {
        let diff = &self.comparison.diff;
        let is_gone =
            |side: Side, decl: &Decl| diff.is_changed(side, decl.source.line_of(decl.at.start));

        // `B` becomes `B,` when an enumerator is added after it, and stays where it is.
        let is_in_place = diff.within(Side::Before, lines_of(before))
            == diff.within(Side::After, lines_of(after));
        is_gone(Side::Before, before) && is_gone(Side::After, after) && !is_in_place
    }

    /// Whether any of some lines of each side is not blank.
    fn has_text(&self, lines: &[Vec<u32>; 2]) -> bool {
        let mut sides = Side::BOTH.into_iter().zip(lines);
        sides.any(|(side, lines)| lines.iter().any(|&line| !self.is_blank(side, line)))
    }

    fn is_blank(&self, side: Side, line: u32) -> bool {
        text_of_line(self.comparison.source(side), line).is_empty()
    }

    /// The changed lines among some that no part has taken.
    fn changed_among(&self, side: Side, lines: Range<u32>) -> Vec<u32> {
        let hunks = self.comparison.diff.within(side, lines.clone());
        let changed = hunks.iter().flat_map(|hunk| {
            let own = hunk.lines(side);
            own.start.max(lines.start)..own.end.min(lines.end)
        });
        changed
            .filter(|&line| !self.taken.contains(&(side, line)))
            .collect()
    }

    /// The line that a diff shows first, of some on each side.
    fn first_of(&self, [removed, added]: &[Vec<u32>; 2]) -> Option<(Side, u32)> {
        let diff = &self.comparison.diff;
        let hunk_of = |side: Side, line: u32| {
            diff.within(side, line..line + 1)
                .first()
                .map(|hunk| hunk.before.start)
        };

        let firsts = [
            (Side::Before, removed.first()),
            (Side::After, added.first()),
        ];
        let firsts = firsts
            .into_iter()
            .filter_map(|(side, line)| Some((side, *line?)));
        firsts.min_by_key(|&(side, line)| hunk_of(side, line))
    }

    fn place(&self, (side, line): (Side, u32)) -> SidedLine {
        SidedLine {
            side,
            path: self.comparison.source(side).path.clone(),
            line,
        }
    }

    fn rest(&self, has_definitions: bool) -> Option<Part> {
        let mut lines = Side::BOTH.map(|side| self.changed_among(side, 1..u32::MAX));

        // The blank lines between definitions come and go with them.
        if has_definitions {
            for (side, lines) in Side::BOTH.into_iter().zip(&mut lines) {
                lines.retain(|&line| !self.is_blank(side, line));
            }
        }

        let is_renamed = self
            .file
            .before
            .as_ref()
            .is_some_and(|before| before != self.file.path());
        if lines.iter().all(Vec::is_empty) && !is_renamed {
            return None;
        }

        let removed = self.text_of_lines(Side::Before, lines[0].iter().copied());
        let added = self.text_of_lines(Side::After, lines[1].iter().copied());
        let mut part = rest_of(self.file, None, &[removed, added].join(&0));
        if let What::Rest {
            has_definitions: own,
            ..
        } = &mut part.what
        {
            *own = has_definitions;
        }
        Some(Part {
            start: self
                .first_of(&lines)
                .map_or(part.start.clone(), |first| self.place(first)),
            lines_removed: lines[0].len(),
            lines_added: lines[1].len(),
            ..part
        })
    }
}

fn newer(pair: &Pair) -> &Decl {
    pair.after
        .as_ref()
        .or(pair.before.as_ref())
        .expect("a pair has a side")
}

/// The definitions, other than functions, that have others in them.
fn holders_among(pairs: &[Pair]) -> HashSet<Decl> {
    let inner = pairs.iter().filter_map(|pair| pair.after.as_ref());
    let around = inner.flat_map(|decl| std::iter::successors(decl.parent(), Decl::parent));
    around.filter(|holder| !holder.is_scope()).collect()
}

/// A struct that is new, or gone, stands for its fields, and an enum for its enumerators.
fn drop_parts_of_whole(pairs: &mut Vec<Pair>) {
    let is_alone = |pair: &Pair| pair.before.is_none() || pair.after.is_none();
    let key = |pair: &Pair, decl: &Decl| (pair.after.is_some(), decl.index);
    let alone: HashSet<(bool, u32)> = pairs
        .iter()
        .filter(|pair| is_alone(pair))
        .map(|pair| key(pair, newer(pair)))
        .collect();

    pairs.retain(|pair| {
        let decl = newer(pair);
        let mut around = std::iter::successors(decl.parent(), Decl::parent);
        let is_data = matches!(decl.kind, Kind::Member | Kind::Enumerator);
        !(is_alone(pair) && is_data && around.any(|holder| alone.contains(&key(pair, &holder))))
    });
}

fn text_of_line(source: &Source, line: u32) -> &[u8] {
    source
        .line(line)
        .unwrap_or(Span::EMPTY)
        .of(&source.text)
        .trim()
}

fn lines_with_comments(decl: &Decl) -> Range<u32> {
    let source = &decl.source;
    let is_comment =
        |line: &u32| source.code_on(*line).is_empty() && !text_of_line(source, *line).is_empty();

    let lines = lines_of(decl);
    (1..lines.start)
        .rev()
        .take_while(is_comment)
        .last()
        .unwrap_or(lines.start)..lines.end
}
