//! What a list left out. An empty list with no gap means that there are none.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::Use;

/// What can run without its name being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unnamed {
    Operator,
    /// The `begin` or `end` of a range.
    RangeFor,
    Conversion,
    Destructor,
    /// In a copy, a conversion or a derived class's constructor.
    Constructor,
    /// Python's `__enter__`, and its like.
    SpecialMethod,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// Only so many of a name's definitions were looked at.
    TooMany {
        name: String,
        kept: usize,
        of: usize,
    },
    /// A name took more steps than one may, so its answer is a guess.
    RanOut,
    /// A search for a chain of calls met its limit of time or of functions.
    GaveUp { functions: usize },
    /// Some of the uses that are not written as a name cannot be found.
    UnnamedUses(Unnamed),
    /// Something that is not read as code may call the function.
    UnseenUse(Use),
    /// The destructors that a function runs at the ends of its scopes were not looked for.
    UnnamedCalls,
    /// The function is used as a value, and some trail of that value is lost.
    AddressTaken { function: String },
    /// The holder is given a value that cannot be followed back to a function.
    FilledIndirectly { member: String },
    /// A holder is given what this name, from outside the checkout, holds or returns.
    UnknownValue { name: String },
    /// A function's trail met its limit before this holder.
    TrailCut { holder: String },
    /// This macro has the name in its body, and too many calls to read them all.
    UnreadCalls { of: String },
    /// An object is passed to functions from outside, which may take it by reference.
    UnknownParameters,
    /// In this language, only assignments were looked for.
    OnlyAssignments,
    /// An initialiser has an `#if` or leaves out braces, so its items cannot be told by position.
    UncountedItems { class: String },
    /// Some calls go through a pointer that is not followed to what it holds.
    PointerCalls,
    /// Some methods are called on an object of unknown type, and a chain does not go through those.
    UntypedCalls,
    /// A function is called where a member is declared, which each constructor of its class runs.
    InitialiserCalls,
    /// A macro pastes the name together, and those uses are not listed.
    PastedUses { name: String },
    /// Namesakes in tests and tools were not followed, since the project has its own.
    DistantNamesakes { count: usize },
    /// A file that has the name could not be read, or only in part.
    UnreadFile { path: String },
    /// A log line's search stopped before files that might fit as well.
    UnreadMessages { files: usize },
    /// More literals fit a log line than are listed.
    UnlistedMessages { count: usize },
    /// More symbols match a pattern than are listed.
    UnlistedSymbols { listed: usize, of: usize },
    /// So many files name the class that its implicit conversions and copies were not looked for.
    UnreadConversions { class: String },
    /// The name is from a header that is not here, so the classes between are not known.
    MissingHeader { name: String },
    /// No Make or CMake line names this file.
    UnnamedByBuild { path: String },
    /// A macro derives a class, and the classes that its calls make are not looked for.
    MadeClasses { by: String },
    /// An expansion met its limit of levels or of length.
    ExpansionCut,
    /// A shallow clone ends before a history does.
    ShallowHistory,
    /// The commit that added a definition is too large to search for where that came from.
    UnsearchedOrigin { name: String },
    /// A revision has this submodule at another commit than the disk does.
    StaleSubmodule { path: String },
    /// A partial clone lacks so many of a revision's files.
    UnfetchedFiles { count: usize },
    /// So many of a change's definitions are not in the tree that is searched.
    LostDefinitions { count: usize },
    /// The search for tests went so many calls up.
    TestsWithin { calls: usize },
    /// So many of a change's files lie outside the root.
    OutsideRoot { files: usize },
    /// A string has the name of a member, in a language that can reach one so.
    QuotedMember,
    /// A string stands for the name, as in an `alias` attribute.
    NamingString,
    /// A member may override one from outside, or stand in an object for that of any type.
    OutsideOverridden { method: String },
    /// A macro's body or an included file has the name of a local, and means it where it is used.
    Captured { name: String, by: String },
    /// The uses of an override leave out the calls of this, which it overrides.
    CallsOfBase { method: String },
    /// The file that was asked in is ignored, so it was not searched.
    IgnoredFile { path: String },
    /// A `Cargo.toml`, a `tsconfig.json` or their like cannot be parsed.
    BrokenManifest { path: String, cause: String },
    /// In this language, a class or an object can implement an interface without saying so.
    UnnamedHeirs { interface: String },
    /// A folder has more names than are counted for its most used.
    UncountedNames,
    /// A row of a tree could not be followed, as a call outside any definition cannot.
    UnopenedBranch { name: String },
    /// The user stopped a branch of a tree before all its rows were there.
    Stopped,
    /// A tree was not opened beyond so many symbols or files.
    UnopenedBranches { opened: usize },
    /// The index did not have all of the checkout's files as they are.
    Unindexed,
    /// So many of a trace's frames are not in the tree.
    OutsideFrames { count: usize },
}

/// The gaps of one request. Its threads share it.
#[derive(Default)]
pub struct Gaps(Mutex<BTreeSet<Gap>>);

impl Gaps {
    pub fn note(&self, gap: Gap) {
        let mut gaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        gaps.insert(gap);
    }

    /// Each gap once, in an order that does not depend on which thread met it first.
    pub fn take(&self) -> Vec<Gap> {
        let mut gaps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut gaps: Vec<Gap> = std::mem::take(&mut *gaps).into_iter().collect();

        // A name that met a limit at several places is reported once.
        gaps.dedup_by(|later, earlier| match (later, earlier) {
            (Gap::TooMany { name, .. }, Gap::TooMany { name: known, .. }) => name == known,
            _ => false,
        });
        gaps
    }
}
