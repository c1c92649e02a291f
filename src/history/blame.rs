//! Blame in any revision, and the step from a line to what stood there before its last change.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail};

use super::pairing::lines_of;
use super::{Change, Comparison, Files, Incarnation, Revision, Vantage};
use crate::checkout::{Blame, Blamed, Checkout};
use crate::lang::diff::{Hunk, Side};
use crate::resolve::Decl;
use crate::search::Place;
use crate::source::Source;

/// `checkout` is the disk's, and `source` a file of the revision.
pub fn blame(checkout: &Checkout, revision: &Revision, source: &Source) -> Result<Blame> {
    let (repository, path, start) = revision.past_of(checkout, &source.path)?;
    repository.blame(&start, &path, &source.text)
}

/// Fails for a file whose commits are not the root's, and so cannot be opened.
pub(super) fn check_own(checkout: &Checkout, path: &[u8]) -> Result<()> {
    match checkout.other_repository(path) {
        Some(top) => bail!(
            "this file is in another repository: run xrtui in {}",
            top.display()
        ),
        None => Ok(()),
    }
}

/// The last change of a line, unless it is not committed. `known` is the file's blame, if it has
/// been worked out.
pub fn blamed_line(
    checkout: &Checkout,
    revision: &Revision,
    place: &Place,
    known: Option<Blamed>,
) -> Result<Option<Blamed>> {
    check_own(checkout, &place.path)?;
    if known.is_some() {
        return Ok(known);
    }

    let source = revision
        .source(checkout, &place.path)
        .map_err(|skip| anyhow!("{}: {}", place.path, skip.reason()))?;
    let blame = blame(checkout, revision, &source)?;
    Ok(blame
        .into_iter()
        .nth(place.line.saturating_sub(1) as usize)
        .flatten())
}

/// The revision before a line's last change, and the place there that the line came to stand in.
pub fn line_before(
    checkout: &Checkout,
    revision: &Revision,
    place: &Place,
    blamed: Option<Blamed>,
) -> Result<(Revision, Place)> {
    let repository = checkout.repository()?;
    let (vantage, path, line) = match blamed {
        Some(blamed) => (
            Change::of_commit(&repository, &blamed.commit.id)?.vantage,
            (*blamed.path).clone(),
            blamed.line,
        ),
        None => {
            let committed = Revision::Commit(revision.commit(&repository)?);
            (
                Vantage::between(committed, revision.clone()),
                place.path.clone(),
                place.line,
            )
        }
    };

    let files = Files::of(checkout, &vantage)?;
    let file = files
        .get(Side::After, &path)
        .filter(|file| file.before.is_some());
    let file = file.context("this line came with its file: there is nothing before it")?;
    let comparison = Comparison::of(checkout, &vantage, file)
        .map_err(|skip| anyhow!("{path}: {}", skip.reason()))?;

    let place = Place {
        path: comparison.before.path.clone(),
        line: forerunner(&comparison, line),
        column: 0,
    };
    Ok((vantage.side(Side::Before).clone(), place))
}

/// Of the lines that a hunk removed, the one that is most like a line that it added.
fn forerunner(comparison: &Comparison, line: u32) -> u32 {
    /// In a longer hunk, only those nearest to the line's own position are compared.
    const FURTHEST: u32 = 100;
    const LONGEST: usize = 200;

    let text = |side: Side, line: u32| {
        let source = comparison.source(side);
        let text = source.string(source.line(line).unwrap_or_default());
        text.trim().chars().take(LONGEST).collect::<String>()
    };
    let wanted = text(Side::After, line);

    // A hunk can reach from one function into another.
    let own = former_lines_of_function(comparison, line).unwrap_or(1..u32::MAX);
    let nearest = comparison
        .diff
        .nearest_line(Side::After, line)
        .clamp(own.start, own.end - 1);

    let hunks = comparison.diff.within(Side::Before, own.clone());
    let is_its_hunk = |hunk: &&Hunk| hunk.after.contains(&line);
    let removed = hunks
        .iter()
        .filter(is_its_hunk)
        .flat_map(|hunk| hunk.before.clone());
    let removed = removed.filter(|old| own.contains(old) && old.abs_diff(nearest) <= FURTHEST);
    let best = removed.min_by_key(|&old| {
        (
            strsim::levenshtein(&text(Side::Before, old), &wanted),
            old.abs_diff(nearest),
        )
    });
    best.unwrap_or(nearest)
}

fn former_lines_of_function(comparison: &Comparison, line: u32) -> Option<Range<u32>> {
    let source = &comparison.after;
    let function = Decl::around(source, source.code_on(line).start).find(|decl| decl.is_scope())?;
    let former = Incarnation::definition(&function).within(&comparison.before)?;
    Some(lines_of(&former.decl()?)).filter(|lines| !lines.is_empty())
}
