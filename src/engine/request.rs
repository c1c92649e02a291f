//! What an explorer can ask, and what it is told. Nothing here answers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bstr::BString;

use super::{Batch, Decoration, Document, Hover, Question, Summary};
use crate::checkout::{Blame, Blamed, Commit};
use crate::history::{Change, ChangeName, Link, Part, Revision, Step};
use crate::index::{Freshness, Progress, Provenance, Warning};
use crate::lang::diff::Side;
use crate::resolve::{Expansion, Target};
use crate::search::query::Query;
use crate::search::symbols::Symbols;
use crate::search::{FileHits, Place};
use crate::traces::{Frame, Located};

/// Tells the replies to one request from those to another. The default is no request's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(pub u64);

pub enum Request {
    Symbols {
        query: Query,
        /// The text that the query was taken from.
        typed: String,
        hidden: Provenance,
    },
    /// The files whose paths fit a fuzzy pattern.
    Files(String),
    /// The lines of the list, or of a branch of a tree.
    Hits(Question),
    /// The lines that a jump can go to.
    Lookup(Question),
    /// The meanings of hits that came without them, and so many lines around each.
    Explain {
        files: Vec<FileHits>,
        context: u32,
    },
    /// The file that has a path on one side of the change, if there is one.
    Document(Side, BString),
    /// A text to show as a file is shown.
    Prose(Arc<str>),
    Decorate {
        document: Document,
        lines: Range<u32>,
    },
    Hover(Place),
    Blame(Document),
    /// What the macro call at a place becomes after so many levels.
    Expand {
        place: Place,
        levels: usize,
    },
    /// A header's source file, or the reverse.
    Companion(BString),
    /// The file that a pasted path means.
    Locate(Place),
    /// A change, and then its parts.
    Change(ChangeName),
    /// The commits that changed a definition.
    History(Target),
    /// The lines of a trace's frames.
    Trace(Arc<[Frame]>),
    /// The revision of a name.
    Revision(String),
    /// The commit that last changed a line, which has this blame if that is known.
    CommitOf(Place, Option<Blamed>),
    /// Where such a line stood before that commit.
    Before(Place, Option<Blamed>),
    /// A line's web address, by the user's templates.
    Link(Place, BTreeMap<String, String>),
}

pub enum Reply {
    /// News from the indexer, which answers no request.
    Index {
        has_changed: bool,
        files: usize,
        build_files: Vec<BString>,
        freshness: Freshness,
        warning: Option<Warning>,
    },
    Symbols(Symbols),
    /// The best paths, and how many fit in all.
    Files {
        paths: Vec<BString>,
        total: usize,
    },
    Hits(Batch),
    /// There are no more hits.
    Done(Summary),
    /// Names near one that gave nothing.
    Nearest(Vec<String>),
    Explained(Vec<Explained>),
    Document(Document),
    Decoration(Decoration),
    Hover(Hover),
    Blame(Blame),
    Expansion(Expansion),
    Place(Place),
    Change(Change),
    Parts(Vec<Part>, Progress),
    Step(Box<Step>),
    Frame(Box<Located>),
    Revision(Revision, Option<Commit>),
    /// `None` for a line that is not committed.
    Commit(Option<Blamed>),
    Earlier(Revision, Place),
    Link(Link),
    Failed(String),
    /// The index was damaged and has been repaired. Whatever is unanswered must be asked again.
    Repaired,
}

/// A file's hits with their meanings.
pub struct Explained {
    pub file: FileHits,
    /// The lines around them, by number.
    pub context: BTreeMap<u32, BString>,
}

/// A thread, and the request that it is running.
#[derive(Clone, Copy)]
pub enum Slot {
    Choices,
    Hits,
    Lookup,
    Explain,
    Document,
    Decorate,
    Hover,
    Blame,
}

pub(super) const SLOTS: usize = Slot::Blame as usize + 1;

impl Request {
    pub(super) fn slot(&self) -> Slot {
        match self {
            Request::Symbols { .. } | Request::Files(_) | Request::Locate(_) => Slot::Choices,
            Request::Change(_) | Request::History(_) | Request::Trace(_) => Slot::Choices,
            Request::Hits(_) => Slot::Hits,
            Request::Revision(_)
            | Request::CommitOf(..)
            | Request::Before(..)
            | Request::Link(..) => Slot::Lookup,
            Request::Lookup(_) | Request::Expand { .. } | Request::Companion(_) => Slot::Lookup,
            Request::Explain { .. } => Slot::Explain,
            Request::Document(..) | Request::Prose(_) => Slot::Document,
            Request::Decorate { .. } => Slot::Decorate,
            Request::Hover(_) => Slot::Hover,
            Request::Blame(_) => Slot::Blame,
        }
    }
}
