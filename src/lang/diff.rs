//! Which lines differ between two texts. Lines count from 1, and their line ends do not count.

use std::ops::Range;

use bstr::ByteSlice;
use imara_diff::{Algorithm, InternedInput};

/// One of the two versions that a change has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    #[default]
    After,
}

/// Lines that took the place of others. An empty range starts at the line that follows the gap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub before: Range<u32>,
    pub after: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// In the order of the texts.
    pub hunks: Vec<Hunk>,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Before, Side::After];

    pub fn other(self) -> Side {
        match self {
            Side::Before => Side::After,
            Side::After => Side::Before,
        }
    }
}

impl Hunk {
    pub fn lines(&self, side: Side) -> Range<u32> {
        match side {
            Side::Before => self.before.clone(),
            Side::After => self.after.clone(),
        }
    }
}

impl Diff {
    pub fn of(before: &[u8], after: &[u8]) -> Diff {
        Diff::of_lines(before.lines(), after.lines())
    }

    /// The hunks lie where Git would put them.
    pub fn of_lines<'t>(
        before: impl Iterator<Item = &'t [u8]>,
        after: impl Iterator<Item = &'t [u8]>,
    ) -> Diff {
        let mut input = InternedInput::default();
        input.update_before(before);
        input.update_after(after);

        let mut diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);

        let from_one = |lines: Range<u32>| lines.start + 1..lines.end + 1;
        let hunks = diff.hunks().map(|hunk| Hunk {
            before: from_one(hunk.before),
            after: from_one(hunk.after),
        });
        Diff {
            hunks: hunks.collect(),
        }
    }

    /// The last hunk that starts at or before a line.
    fn hunk_up_to(&self, side: Side, line: u32) -> Option<&Hunk> {
        let started = self
            .hunks
            .partition_point(|hunk| hunk.lines(side).start <= line);
        self.hunks[..started].last()
    }

    pub fn is_changed(&self, side: Side, line: u32) -> bool {
        self.hunk_up_to(side, line)
            .is_some_and(|hunk| hunk.lines(side).contains(&line))
    }

    /// Where a line of one side is on the other, unless it is changed.
    pub fn same_line(&self, side: Side, line: u32) -> Option<u32> {
        (!self.is_changed(side, line)).then(|| self.nearest_line(side, line))
    }

    /// Where a line of one side is on the other, or the line that is most nearly in its place.
    pub fn nearest_line(&self, side: Side, line: u32) -> u32 {
        let Some(hunk) = self.hunk_up_to(side, line) else {
            return line;
        };

        let (own, other) = (hunk.lines(side), hunk.lines(side.other()));
        if line >= own.end {
            return other.end + (line - own.end);
        }
        (other.start + (line - own.start)).min(other.end - 1).max(1)
    }

    /// The hunks that change some lines, or that remove or add others between them.
    pub fn within(&self, side: Side, lines: Range<u32>) -> &[Hunk] {
        let rest = &self.hunks[self
            .hunks
            .partition_point(|hunk| hunk.lines(side).end <= lines.start)..];
        &rest[..rest.partition_point(|hunk| hunk.lines(side).start < lines.end)]
    }
}

/// A text's distinct lines, without their indentation and without those that have no word.
pub struct LineSet<'t>(hashbrown::HashSet<&'t [u8]>);

impl<'t> LineSet<'t> {
    pub fn of(text: &'t [u8]) -> LineSet<'t> {
        let lines = text.lines().map(<[u8]>::trim_ascii);
        LineSet(
            lines
                .filter(|line| line.iter().any(u8::is_ascii_alphanumeric))
                .collect(),
        )
    }

    /// How many of their lines two texts share, from 0 to 1.
    pub fn likeness(&self, other: &LineSet<'t>) -> f32 {
        let shared = self.0.intersection(&other.0).count();
        2.0 * shared as f32 / (self.0.len() + other.0.len()).max(1) as f32
    }
}
