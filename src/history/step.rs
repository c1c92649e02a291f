//! What one commit did to a definition.

use std::ops::Range;

use bstr::{BString, ByteSlice};

use super::{How, Incarnation, SidedLine, Vantage};
use crate::checkout::Commit;
use crate::lang::diff::{Diff, Side};

/// How many unchanged lines a hunk shows on each side.
const CONTEXT: u32 = 3;

/// One commit of a definition's history.
#[derive(Clone, Debug)]
pub struct Step {
    pub commit: Commit,
    /// The commit, against its first parent.
    pub vantage: Vantage,
    pub how: How,
    /// What it is called in that commit, and where it stands.
    pub name: String,
    pub path: BString,
    pub line: u32,
    pub former_name: Option<String>,
    pub former_path: Option<BString>,
    /// Where its first hunk starts.
    pub start: SidedLine,
    /// Its own hunks, as a patch has them.
    pub hunks: Vec<BString>,
}

impl Step {
    pub(super) fn new(commit: Commit, before: Option<&Incarnation>, now: &Incarnation) -> Step {
        let old_text = before.map_or(&b""[..], Incarnation::text);
        let diff = Diff::of(old_text, now.text());
        let path = now.source.path.clone();
        let line = now.source.line_of(now.name_at.unwrap_or(0));

        let how = match (before, before.and_then(Incarnation::decl), now.decl()) {
            (None, ..) => How::Added,
            (_, Some(old), Some(new)) => How::between(&old, &new),
            _ => How::Changed,
        };

        // Only a file's own former version is shown with it.
        let same_file = before.filter(|before| before.source.path == path);
        let (side, first_line) = match (diff.hunks.first(), same_file) {
            (Some(first), Some(before))
                if !first.before.is_empty() && commit.parents.len() == 1 =>
            {
                (Side::Before, before.first_line() + first.before.start - 1)
            }
            (Some(first), _) if before.is_some() => {
                (Side::After, now.first_line() + first.after.start - 1)
            }
            _ => (Side::After, line),
        };
        let start = SidedLine {
            side,
            path: path.clone(),
            line: first_line,
        };

        let is_renamed = |before: &&Incarnation| before.name != now.name && now.name_at.is_some();
        Step {
            hunks: as_patch(
                &diff,
                [old_text, now.text()],
                [before.map_or(0, Incarnation::first_line), now.first_line()],
            ),
            former_name: before.filter(is_renamed).map(|before| before.name.clone()),
            former_path: before
                .map(|before| before.source.path.clone())
                .filter(|former| *former != path),
            name: now.name.clone(),
            vantage: Vantage::of_commit(&commit),
            commit,
            how,
            path,
            line,
            start,
        }
    }
}

/// The lines of a unified diff of two texts that start on these lines of their files.
fn as_patch(diff: &Diff, texts: [&[u8]; 2], first_lines: [u32; 2]) -> Vec<BString> {
    let [old, new] = texts.map(|text| text.lines().collect::<Vec<_>>());
    let signed = |sign: u8, lines: &[&[u8]], range: Range<u32>| -> Vec<BString> {
        range
            .filter_map(|line| Some([&[sign], *lines.get(line as usize - 1)?].concat().into()))
            .collect()
    };

    let mut patch = Vec::new();
    for group in diff
        .hunks
        .chunk_by(|above, below| below.after.start - above.after.end <= 2 * CONTEXT)
    {
        let lead = CONTEXT.min(group[0].after.start - 1);
        let mut shown = group[0].after.start - lead;
        let mut lines = Vec::new();
        for hunk in group {
            lines.extend(signed(b' ', &new, shown..hunk.after.start));
            lines.extend(signed(b'-', &old, hunk.before.clone()));
            lines.extend(signed(b'+', &new, hunk.after.clone()));
            shown = hunk.after.end;
        }
        lines.extend(signed(b' ', &new, shown..shown + CONTEXT));

        let count = |left_out: u8| lines.iter().filter(|line| line[0] != left_out).count();
        let old_start = first_lines[0] + group[0].before.start - lead - 1;
        let new_start = first_lines[1] + group[0].after.start - lead - 1;
        patch.push(
            format!(
                "@@ -{old_start},{} +{new_start},{} @@",
                count(b'+'),
                count(b'-')
            )
            .into(),
        );
        patch.extend(lines);
    }
    patch
}
