//! The questions whose answers are lines, and what an answer says of itself once it is whole.

use bstr::BString;

use super::Impact;
use crate::evidence::{Gap, Reason};
use crate::index::Progress;
use crate::lang::split_qualified;
use crate::map::Area;
use crate::relations::Relation;
use crate::resolve::{Subject, Symbol, Target};
use crate::search::FileHits;
use crate::search::query::Query;
use crate::search::ranking::Order;

#[derive(Clone, Debug)]
pub enum Question {
    Search {
        query: Query,
        order: Order,
        /// The file whose neighbours rank higher.
        near: BString,
        /// How many files, and how many hits in each, get their meanings at once.
        explained: (usize, usize),
    },
    Follow {
        relation: Relation,
        target: Target,
    },
    /// A definition, and all that leads to it, in sections.
    Page(Target),
    Reach {
        from: Target,
        to: Target,
    },
    Unused(BString),
    Outline(BString),
    Impact(Impact),
    /// The lines in one area that include a file of another.
    Dependency {
        from: Area,
        to: Area,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// The answer has no sections.
    Whole,
    Definitions,
    Declarations,
    /// What a method overrides.
    Overridden,
    Derived,
    Overrides,
    References,
    /// They resolve to the symbol in some build, or for some types.
    Possible,
    Writes,
    PossibleWrites,
    Candidates,
    /// The callers of a definition that a change touches, by what it does to their calls.
    LeftAlone,
    Updated,
    Tests,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Section::Whole => "",
            Section::Definitions => "Definition",
            Section::Declarations => "Declarations",
            Section::Overridden => "It overrides",
            Section::Writes => "Writes",
            Section::PossibleWrites => "May write",
            Section::Derived => "Derived classes",
            Section::Overrides => "Overrides",
            Section::References => "References",
            Section::Possible => "Possible references",
            Section::LeftAlone => "Callers left alone",
            Section::Updated => "Callers updated",
            Section::Tests => "Tests that reach it",
            Section::Candidates => "Candidates, by name alone",
        }
    }
}

/// A part of an answer.
#[derive(Clone)]
pub struct Batch {
    pub section: Section,
    pub files: Vec<FileHits>,
    pub progress: Progress,
}

/// Why an answer is what it is, or why there is none.
#[derive(Clone, Debug)]
pub enum Note {
    Because(Reason),
    /// Every function that one end leads to was looked at, and this is how many.
    NoChain {
        functions: usize,
    },
    /// An error's own words.
    Failed(String),
}

/// What is known of an answer once it is whole.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The qualified name of the symbol that it is about.
    pub subject: Option<String>,
    /// Its plain name, if it is a class.
    pub class: Option<String>,
    pub note: Option<Note>,
    /// The target is itself a definition.
    pub is_at_definition: bool,
    /// The target names nothing that is known.
    pub is_unknown: bool,
    /// What the answer left out.
    pub gaps: Vec<Gap>,
}

impl Summary {
    pub(super) fn of(subject: &Subject) -> Summary {
        let symbols = &subject.answer.symbols;
        let first = symbols.first().or(subject.undeclared.as_ref());
        let stands_at_origin = |symbol: &Symbol| {
            subject
                .origin
                .as_ref()
                .is_some_and(|(source, at)| symbol.stands_at(source, *at))
        };

        Summary {
            subject: first.map(Symbol::qualified),
            class: first
                .filter(|first| first.kind().is_class())
                .map(Symbol::name),
            note: subject.answer.explanation().map(Note::Because),
            is_at_definition: symbols.iter().any(stands_at_origin),
            is_unknown: first.is_none(),
            gaps: Vec::new(),
        }
    }

    /// Whether it is about a symbol with another name than a qualified one has.
    pub fn is_of_other_than(&self, qualified: &str) -> bool {
        let subject = self.subject.as_deref();
        subject.is_some_and(|own| split_qualified(own).1 != split_qualified(qualified).1)
    }

    /// The summary of a question that could not be asked.
    pub fn failed(why: String) -> Summary {
        Summary {
            note: Some(Note::Failed(why)),
            is_unknown: true,
            ..Summary::default()
        }
    }
}
