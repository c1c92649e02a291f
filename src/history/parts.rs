//! The parts of a change that a reader goes through: each definition that it touches, and for each
//! file, whatever else it does there.

use std::ops::Range;

use bstr::BString;

use super::cutting::cut;
use super::pairing::signature_of;
use super::{Comparison, FileChange, Files, Revision, Vantage};
use crate::checkout::{Checkout, Skip};
use crate::index::{Progress, Provenance, lasting_hash};
use crate::lang::Kind;
use crate::lang::diff::Side;
use crate::resolve::Decl;
use crate::search::{Cancel, Hit, parallel};

/// A line of one of a file's two versions.
#[derive(Clone, Debug)]
pub struct SidedLine {
    pub side: Side,
    pub path: BString,
    pub line: u32,
}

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
    Excluded,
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
    /// Where its first hunk starts.
    pub start: SidedLine,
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

    pub(super) fn of_sides<T>(before: &Option<T>, after: &Option<T>) -> How {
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
            Remark::Excluded => "excluded by the settings",
            Remark::SameLines => "only its mode or its line ends",
        }
    }

    /// Whether the file may have definitions that were not seen.
    pub fn hides_code(self) -> bool {
        self == Remark::Excluded
            || matches!(self, Remark::Unread(skip) if !matches!(skip, Skip::Binary | Skip::Link))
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

    /// Whether it is a definition that has a line of the newer side.
    pub fn has_line(&self, path: &[u8], line: u32) -> bool {
        let has_it = matches!(&self.what, What::Definition { lines, .. } if lines.contains(&line));
        has_it && self.side() == Side::After && self.path == path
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
    let cut_all = |(): &mut (), files: &[FileChange]| {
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
        cut_all,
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
            return cut(file, &comparison);
        }
        Ok(_) => Remark::SameLines,
        Err(remark) => remark,
    };

    let is_only_saved = file.is_unproved
        && (remark == Remark::SameLines || has_committed_bytes(checkout, vantage, file));
    if is_only_saved {
        return Vec::new();
    }

    // With no text to go by, a tick holds for these two revisions, and this version on the disk.
    let on_disk = (!vantage.revision.is_fixed()).then(|| checkout.version(file.path()).ok());
    let commits = Side::BOTH.map(|side| match vantage.side(side) {
        Revision::Commit(id) => id.as_str(),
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
        Some(Revision::Commit(head)) => checkout.has_bytes_of(head, file.path()),
        _ => false,
    }
}

/// A file's own part, with no lines yet.
pub(super) fn rest_of(file: &FileChange, remark: Option<Remark>, contents: &[u8]) -> Part {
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
        start: SidedLine {
            side,
            path: file.path().into(),
            line: 1,
        },
        lines_removed: 0,
        lines_added: 0,
        fingerprint: fingerprint(&[file.path(), contents]),
    }
}

pub(super) fn fingerprint(pieces: &[&[u8]]) -> u64 {
    lasting_hash(&pieces.join(&0))
}
