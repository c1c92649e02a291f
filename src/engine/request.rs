//! What an explorer can ask, and what it is told. Nothing here answers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bstr::BString;

use super::{
    Batch, Decoration, Detail, Document, Hover, Occurrences, Question, Sought, Summary,
    Thoroughness, Undetailed, Whereabouts,
};
use crate::checkout::{Blame, Blamed, Commit};
use crate::history::{Change, ChangeName, Link, Part, Revision, Step};
use crate::index::{Freshness, Progress, Provenance, Warning};
use crate::lang::diff::Side;
use crate::map::{Area, Folders, Survey};
use crate::resolve::{Expansion, Target};
use crate::search::query::Query;
use crate::search::symbols::{Symbol, Symbols};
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
    /// What to show beside some symbols.
    Details(Vec<Undetailed>),
    /// The files in a folder whose paths fit a fuzzy pattern.
    Files(String, BString),
    /// All the files of the index, for a tree.
    Folders,
    Survey(Area, Thoroughness),
    /// Where the lines of bookmarks are now.
    Whereabouts(Vec<Sought>),
    /// How much is not committed.
    Uncommitted,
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
    /// Where else the name at a place, on one side of a document, means the same.
    Occurrences(Document, Side, Place),
    /// A document or its decoration, for the preview that is out of focus.
    Aside(Box<Request>),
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
    Links(Vec<Place>, BTreeMap<String, String>),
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
    Details(Vec<(Symbol, Detail)>),
    /// The best paths, and how many fit in all.
    Files {
        paths: Vec<BString>,
        total: usize,
    },
    Folders(Arc<Folders>),
    Survey(Box<Survey>),
    Uncommitted(Uncommitted),
    /// One for each line that was asked about.
    Whereabouts(Vec<Whereabouts>),
    Hits(Batch),
    /// There are no more hits.
    Done(Summary),
    /// Names near one that gave nothing.
    Nearest(Vec<String>),
    Explained(Vec<Explained>),
    Document(Document),
    Decoration(Decoration),
    Hover(Hover),
    Occurrences(Occurrences),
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
    /// One for each place that was asked about.
    Links(Vec<Option<Link>>),
    Failed(String),
    /// The index was damaged and has been repaired. Whatever is unanswered must be asked again.
    Repaired,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Uncommitted {
    pub definitions: usize,
    pub files: usize,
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
    // These fill the first screen, and give way to all else.
    Folders,
    Survey,
    Whereabouts,
    Uncommitted,

    Choices,
    Hits,
    Lookup,
    Explain,
    Details,
    Document,
    Decorate,
    DocumentAside,
    DecorateAside,
    Hover,
    Occurrences,
    Blame,
}

pub(super) const SLOTS: usize = Slot::Blame as usize + 1;

/// How many slots, from the first on, work at a low priority.
pub(super) const BACKGROUND_SLOTS: usize = Slot::Choices as usize;

impl Request {
    pub(super) fn slot(&self) -> Slot {
        match self {
            Request::Symbols { .. } | Request::Files(..) | Request::Locate(_) => Slot::Choices,
            Request::Change(_) | Request::History(_) | Request::Trace(_) => Slot::Choices,
            Request::Folders => Slot::Folders,
            Request::Survey(..) => Slot::Survey,
            Request::Whereabouts(_) => Slot::Whereabouts,
            Request::Uncommitted => Slot::Uncommitted,
            Request::Details(_) => Slot::Details,
            Request::Hits(_) => Slot::Hits,
            Request::Revision(_)
            | Request::CommitOf(..)
            | Request::Before(..)
            | Request::Link(..)
            | Request::Links(..) => Slot::Lookup,
            Request::Lookup(_) | Request::Expand { .. } | Request::Companion(_) => Slot::Lookup,
            Request::Explain { .. } => Slot::Explain,
            Request::Document(..) | Request::Prose(_) => Slot::Document,
            Request::Decorate { .. } => Slot::Decorate,
            Request::Aside(inner) => match **inner {
                Request::Decorate { .. } => Slot::DecorateAside,
                _ => Slot::DocumentAside,
            },
            Request::Hover(_) => Slot::Hover,
            Request::Occurrences(..) => Slot::Occurrences,
            Request::Blame(_) => Slot::Blame,
        }
    }
}
