//! Cuts a change into the parts that a reader goes through: each definition that it touches, and for
//! each file, whatever else it does there. Every changed line that is not blank is in some part.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use hashbrown::HashSet;

use super::pairing::{Pair, lines_of, pairs, signature_of, text_of};
use super::{Comparison, FileChange, Files, Vantage};
use crate::checkout::{Checkout, Skip};
use crate::index::{Progress, Provenance, lasting_hash};
use crate::lang::diff::Side;
use crate::lang::{Kind, Span, regions};
use crate::resolve::Decl;
use crate::search::{Cancel, Hit, parallel};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum How {
    Added,
    Removed,
    Changed,
    /// It has changed in what its users depend on.
    Signature,
}

/// Why a file has no lines to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Link,
    Submodule,
    Unread(Skip),
    /// Only its name, its mode or its line ends differ.
    SameLines,
}

#[derive(Clone, Debug)]
pub enum What {
    Definition {
        /// With its container.
        name: String,
        kind: Kind,
        /// The hit on its name.
        hit: Hit,
        /// Its lines, on the part's side.
        lines: Range<u32>,
    },
    /// The changes of a file that lie in no definition.
    Rest {
        /// Other changes do.
        has_definitions: bool,
        former_path: Option<BString>,
        remark: Option<Remark>,
    },
}

#[derive(Clone, Debug)]
pub struct Part {
    pub what: What,
    pub how: How,
    /// On its side.
    pub path: BString,
    pub provenance: Provenance,
    /// The side, the path and the line at which its first hunk starts.
    pub start: (Side, BString, u32),
    pub lines_removed: usize,
    pub lines_added: usize,
    /// It stands for this change of this text, in whichever commit and on whichever lines.
    pub fingerprint: u64,
}

impl How {
    pub fn name(self) -> &'static str {
        match self {
            How::Added => "added",
            How::Removed => "removed",
            How::Changed => "changed",
            How::Signature => "signature",
        }
    }

    fn of_sides<T>(before: &Option<T>, after: &Option<T>) -> How {
        match (before, after) {
            (None, _) => How::Added,
            (_, None) => How::Removed,
            _ => How::Changed,
        }
    }

    /// Of two versions of a definition that differ.
    pub(super) fn between(before: &Decl, after: &Decl) -> How {
        if signature_of(before) == signature_of(after) {
            How::Changed
        } else {
            How::Signature
        }
    }
}

impl Remark {
    pub fn reason(self) -> &'static str {
        match self {
            Remark::Link => "symbolic link",
            Remark::Submodule => "submodule",
            Remark::Unread(skip) => skip.reason(),
            Remark::SameLines => "no line differs",
        }
    }

    /// Whether the file may have definitions that were not seen.
    pub fn hides_code(self) -> bool {
        matches!(self, Remark::Unread(skip) if !matches!(skip, Skip::Binary | Skip::Link))
    }
}

impl Part {
    /// What was removed has its old place.
    pub fn side(&self) -> Side {
        if self.how == How::Removed {
            Side::Before
        } else {
            Side::After
        }
    }

    /// Whether the two are the same definition, or the same file's rest, however that has changed.
    pub fn is_like(&self, other: &Part) -> bool {
        self.path == other.path && self.name() == other.name()
    }

    pub fn name(&self) -> Option<&str> {
        match &self.what {
            What::Definition { name, .. } => Some(name),
            What::Rest { .. } => None,
        }
    }

    pub fn is_definition(&self) -> bool {
        matches!(self.what, What::Definition { .. })
    }
}

/// Hands over the definitions as they are found, and last all the rest. `checkout` is the disk's.
pub fn each_part(
    checkout: &Checkout,
    vantage: &Vantage,
    files: &Files,
    cancel: &Cancel,
    take: &mut dyn FnMut(Vec<Part>, Progress),
) {
    let total = files.all.len();
    let cut = |(): &mut (), files: &[FileChange]| {
        let wanted = files.iter().take_while(|_| !cancel.is_cancelled());
        wanted
            .flat_map(|file| parts_of(checkout, vantage, file))
            .collect()
    };

    let mut rest = Vec::new();
    parallel::in_order(
        &files.all,
        cancel,
        || (),
        cut,
        |mut parts: Vec<Part>, done| {
            rest.extend(parts.extract_if(.., |part| !part.is_definition()));
            take(parts, Progress { done, total });
        },
    );
    take(rest, Progress { done: total, total });
}

fn parts_of(checkout: &Checkout, vantage: &Vantage, file: &FileChange) -> Vec<Part> {
    let comparison = match file.remark {
        Some(remark) => Err(remark),
        None => Comparison::of(checkout, vantage, file).map_err(Remark::Unread),
    };

    let remark = match comparison {
        Ok(comparison) if !comparison.diff.hunks.is_empty() => {
            return Cutting::new(file, &comparison).parts();
        }
        Ok(_) => Remark::SameLines,
        Err(remark) => remark,
    };

    // On the disk, a file is suspected as soon as it has been saved.
    let is_only_saved = vantage.revision.is_working()
        && file.before == file.after
        && match remark {
            Remark::Unread(Skip::Binary) => has_committed_bytes(checkout, vantage, file),
            remark => remark == Remark::SameLines,
        };
    if is_only_saved {
        return Vec::new();
    }

    // With no text to go by, a tick holds for these two revisions, and this version on the disk.
    let on_disk = (!vantage.revision.is_fixed()).then(|| checkout.version(file.path()).ok());
    let commits = Side::BOTH.map(|side| match vantage.side(side) {
        super::Revision::Commit(id) => id.as_str(),
        _ => "",
    });
    let version = format!(
        "{}{}",
        commits.concat(),
        on_disk.flatten().map_or(0, |(stamp, _)| stamp.0)
    );
    vec![rest_of(file, Some(remark), version.as_bytes())]
}

fn has_committed_bytes(checkout: &Checkout, vantage: &Vantage, file: &FileChange) -> bool {
    match &vantage.base {
        Some(super::Revision::Commit(head)) => checkout.has_bytes_of(head, file.path()),
        _ => false,
    }
}

/// A file's own part, with no lines yet.
fn rest_of(file: &FileChange, remark: Option<Remark>, contents: &[u8]) -> Part {
    let how = How::of_sides(&file.before, &file.after);
    let side = if how == How::Removed {
        Side::Before
    } else {
        Side::After
    };
    Part {
        what: What::Rest {
            has_definitions: false,
            former_path: file.before.clone().filter(|before| before != file.path()),
            remark,
        },
        how,
        path: file.path().into(),
        provenance: Provenance::of(file.path(), b""),
        start: (side, file.path().into(), 1),
        lines_removed: 0,
        lines_added: 0,
        fingerprint: fingerprint(&[file.path(), contents]),
    }
}

fn fingerprint(pieces: &[&[u8]]) -> u64 {
    lasting_hash(&pieces.join(&0))
}

/// One file while it is cut.
struct Cutting<'a> {
    file: &'a FileChange,
    comparison: &'a Comparison,
    /// The changed lines that a part has taken.
    taken: HashSet<(Side, u32)>,
}

impl<'a> Cutting<'a> {
    fn new(file: &'a FileChange, comparison: &'a Comparison) -> Cutting<'a> {
        Cutting {
            file,
            comparison,
            taken: HashSet::new(),
        }
    }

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
        let decl = newer(pair);
        let own_lines = |side: Side, decl: &Option<Decl>| {
            self.changed_among(side, decl.as_ref().map(lines_of).unwrap_or_default())
        };
        let lines = [
            own_lines(Side::Before, &pair.before),
            own_lines(Side::After, &pair.after),
        ];

        let how = match (&pair.before, &pair.after) {
            (Some(before), Some(after)) => {
                let has_own_change = if holders.contains(after) {
                    self.has_text(&lines) && text_of(before) != text_of(after)
                } else {
                    text_of(before) != text_of(after)
                };
                (has_own_change || self.has_moved(before, after))
                    .then(|| How::between(before, after))?
            }
            (before, after) => How::of_sides(before, after),
        };

        for (side, decl) in Side::BOTH.into_iter().zip([&pair.before, &pair.after]) {
            let lines = decl
                .iter()
                .flat_map(|decl| first_line_with_comments(decl)..lines_of(decl).end);
            self.taken.extend(lines.map(|line| (side, line)));
        }

        let side = if pair.after.is_some() {
            Side::After
        } else {
            Side::Before
        };
        let [old_text, new_text] =
            [&pair.before, &pair.after].map(|decl| decl.as_ref().map(text_of).unwrap_or_default());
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

    fn place(&self, (side, line): (Side, u32)) -> (Side, BString, u32) {
        (side, self.comparison.source(side).path.clone(), line)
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

        let mut contents = Vec::new();
        for (side, lines) in Side::BOTH.into_iter().zip(&lines) {
            contents.extend(
                lines
                    .iter()
                    .map(|&line| text_of_line(self.comparison.source(side), line)),
            );
            contents.push(b"");
        }

        let mut part = rest_of(self.file, None, &contents.join(&b'\n'));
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

/// The comments directly above a definition are read with it.
fn first_line_with_comments(decl: &Decl) -> u32 {
    let source = &decl.source;
    let is_comment = |line: &u32| {
        let span = source.line(*line).unwrap_or(Span::EMPTY);
        let text = span.of(&source.text);
        let ends = [
            text.len() - text.trim_start().len(),
            text.trim_end().len().saturating_sub(1),
        ];
        let is_in_comment = |offset: usize| {
            regions::region_at(source.regions(), span.start + offset as u32)
                .is_some_and(|region| region.is_comment)
        };
        !text.trim().is_empty() && ends.into_iter().all(is_in_comment)
    };

    let first = lines_of(decl).start;
    (1..first)
        .rev()
        .take_while(is_comment)
        .last()
        .unwrap_or(first)
}
