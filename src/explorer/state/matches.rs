//! The list of hits, grouped by file, and how an answer gets into it. `rows` makes its rows, and
//! `selection` moves among them. Nothing here asks the engine.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::BString;

use super::cursor::Cursor;
use super::rows::Row;
use super::selection::Anchor;
use super::stage::{Asking, Stage};
use crate::engine::{
    Batch, Explained, FileHits, Gap, Order, Progress, Provenance, Question, Section, Summary,
    Target, Ticket,
};

/// The most lines that are shown on each side of a hit.
pub const MOST_CONTEXT: u32 = 3;
/// Freeing more groups than this takes longer than a frame.
const MOST_FREED_IN_PLACE: usize = 1000;

/// How far from the selection a hit can be that has just got its meaning.
const ROWS_RENEWED: usize = 2000;

/// What is left out of every list, and what is added to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sifting {
    pub hidden: Provenance,
    /// How many lines are shown on each side of a hit.
    pub context: u32,
}

/// The room that a list's rows are made for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Space {
    /// The screen is low, so headings share rows where they can.
    pub is_cramped: bool,
    pub columns: usize,
}

/// One file's hits in one section.
#[derive(Clone)]
pub struct Group {
    pub section: Section,
    pub file: Arc<FileHits>,
    /// The lines around its hits, by number.
    pub context: BTreeMap<u32, BString>,
}

/// Which hit of which group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HitIndex {
    pub group: usize,
    pub hit: usize,
}

/// A request for the meanings of some hits, and for so many lines around each.
#[derive(Clone)]
pub struct Explaining {
    pub ticket: Ticket,
    pub hits: Vec<HitIndex>,
    pub context: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub files: usize,
    pub lines: usize,
    pub hidden_lines: usize,
}

#[derive(Clone)]
pub struct Matches {
    // The question.
    pub title: String,
    pub question: Question,

    // The answer.
    pub groups: Vec<Group>,
    /// What `groups` are, and what is still to come.
    stage: Stage,
    pub summary: Summary,
    /// What it was about in an earlier run, until this one has its answer.
    pub resumed_subject: Option<String>,
    /// Names near one that gave nothing.
    pub nearest: Vec<String>,
    /// The last request for meanings.
    pub explaining: Option<Explaining>,

    // What the user has done to the list.
    pub order: Order,
    /// Words that a line or its path must have, or after `!`, must not.
    pub narrowing: String,
    pub dropped: BTreeSet<BString>,
    /// Files that are folded, or with `folds_all`, those that are not.
    pub folded: BTreeSet<BString>,
    pub folds_all: bool,
    /// Sections that the user has folded or unfolded.
    pub toggled_sections: BTreeSet<Section>,
    /// Files that show all of their lines.
    pub expanded: BTreeSet<BString>,
    /// Only files in this folder are listed.
    pub folder: BString,
    pub counts_folders: bool,
    /// The branches of an outline that are closed, by their depths and signatures.
    pub closed: BTreeSet<(usize, String)>,
    /// By path and line, with the text that finds each again after an edit.
    pub marked: BTreeMap<(BString, u32), Arc<[u8]>>,
    /// The marks whose lines the answer does not have just now.
    pub lost_marks: BTreeMap<(BString, u32), Arc<[u8]>>,

    // What is shown.
    pub rows: Vec<Row>,
    pub totals: Totals,
    pub cursor: Cursor,
    pub anchor: Option<Anchor>,
    /// The sifting that `rows` were made with. `None` if they must be made again.
    pub(super) sifted: Option<Sifting>,
    pub(super) space: Space,
}

impl Matches {
    pub fn new(title: String, question: Question) -> Matches {
        let order = match question {
            Question::Search { order, .. } => order,
            _ => Order::Relevance,
        };

        Matches {
            title,
            question,
            groups: Vec::new(),
            stage: Stage::Unasked,
            summary: Summary::default(),
            resumed_subject: None,
            nearest: Vec::new(),
            explaining: None,
            order,
            narrowing: String::new(),
            dropped: BTreeSet::new(),
            folded: BTreeSet::new(),
            folds_all: false,
            toggled_sections: BTreeSet::new(),
            expanded: BTreeSet::new(),
            folder: BString::default(),
            counts_folders: false,
            closed: BTreeSet::new(),
            marked: BTreeMap::new(),
            lost_marks: BTreeMap::new(),
            rows: Vec::new(),
            totals: Totals::default(),
            cursor: Cursor::default(),
            anchor: None,
            sifted: None,
            space: Space::default(),
        }
    }

    /// Whether it lists the lines that match a query, and not those of one symbol or file.
    pub fn is_search(&self) -> bool {
        matches!(self.question, Question::Search { .. })
    }

    /// Whether it lists a symbol's definition and all that leads to it.
    pub fn is_page(&self) -> bool {
        matches!(self.question, Question::Page(_))
    }

    pub fn is_dependency(&self) -> bool {
        matches!(self.question, Question::Dependency { .. })
    }

    /// Whether each row says its own section and file. Beside a change there is no room for headings.
    pub fn is_flat(&self) -> bool {
        matches!(self.question, Question::Impact(_))
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// What the answer on show left out. Only its end tells.
    pub fn gaps(&self) -> &[Gap] {
        if self.stage.has_whole_answer() {
            &self.summary.gaps
        } else {
            &[]
        }
    }

    /// Whether it has ended with no row to show.
    pub fn has_ended_empty(&self) -> bool {
        self.rows.is_empty() && self.stage.is_at_rest()
    }

    /// Shows another list's rows until this one has its own.
    pub fn replacing(mut self, old: Matches) -> Matches {
        self.groups = old.groups;
        self.supersede();
        self
    }

    /// Has the question asked afresh. The rows stay until it gives something.
    pub fn supersede(&mut self) {
        self.stage = Stage::Superseded;
    }

    /// Notes that the question has been sent.
    pub fn begin(&mut self, ticket: Ticket, generation: u64) {
        let asking = Asking { ticket, generation };
        self.stage = if self.stage.is_outdated() {
            Stage::Replacing(asking, Progress::default())
        } else if self.groups.is_empty() {
            Stage::Streaming(asking, Progress::default())
        } else {
            Stage::Refreshing(asking, Vec::new())
        };
    }

    /// Takes in a part of the answer.
    pub fn receive(&mut self, batch: Batch) {
        if let Stage::Replacing(asking, progress) = self.stage
            && !batch.files.is_empty()
        {
            self.drop_outdated();
            self.stage = Stage::Streaming(asking, progress);
        }

        let groups = Matches::groups_of(batch.section, batch.files);
        match &mut self.stage {
            Stage::Replacing(_, progress) => *progress = batch.progress,
            Stage::Streaming(_, progress) => {
                *progress = batch.progress;
                if !groups.is_empty() {
                    self.groups.extend(groups);
                    self.invalidate_rows();
                }
            }
            Stage::Refreshing(_, incoming) => incoming.extend(groups),
            _ => {}
        }
    }

    /// A group for each file that has hits.
    fn groups_of(section: Section, files: Vec<FileHits>) -> Vec<Group> {
        files
            .into_iter()
            .filter(|file| !file.hits.is_empty())
            .map(|file| Group {
                section,
                file: file.into(),
                context: BTreeMap::new(),
            })
            .collect()
    }

    /// Takes in the end of the answer.
    pub fn finish(&mut self, summary: Summary) {
        let asking = match self.stage {
            Stage::Streaming(asking, _) => asking,
            Stage::Replacing(asking, _) => {
                self.drop_outdated();
                asking
            }
            Stage::Refreshing(asking, ref mut incoming) => {
                let groups = std::mem::take(incoming);
                self.replace_groups(groups);
                asking
            }
            _ => return,
        };

        // An edit has taken its line away, and another symbol stands there. So it is asked for by name.
        if let Some(own) = self
            .resumed_subject
            .take()
            .filter(|own| summary.is_of_other_than(own))
            && let Question::Follow { target, .. } | Question::Page(target) = &mut self.question
        {
            *target = Target::Name(own);
            return self.forget_hits();
        }

        self.stage = Stage::Whole(asking);
        self.summary = summary;
        self.find_marks_again();
        self.invalidate_rows();
    }

    /// Ends an unfinished answer where it is.
    pub fn stop(&mut self) {
        if self.stage.is_outdated() {
            self.drop_outdated();
        }
        self.stage = Stage::Stopped;
    }

    /// Gives up waiting for what was cancelled when the list was left.
    pub fn resume(&mut self) {
        self.explaining = None;
        if self.stage.is_unfinished() {
            self.forget_hits();
        } else if let Stage::Refreshing(..) = self.stage {
            self.stage = Stage::Lapsed;
        }
    }

    /// How many hits it keeps in memory.
    pub fn held_hits(&self) -> usize {
        let incoming = match &self.stage {
            Stage::Refreshing(_, incoming) => incoming.as_slice(),
            _ => &[],
        };
        count_hits(&self.groups) + count_hits(incoming)
    }

    /// Lets go of the hits. They are searched for again when the list is next shown.
    pub fn forget_hits(&mut self) {
        self.replace_groups(Vec::new());
        self.stage = Stage::Unasked;
    }

    /// Drops an earlier question's hits, and the selection among them.
    fn drop_outdated(&mut self) {
        self.replace_groups(Vec::new());
        self.select_start();
    }

    fn replace_groups(&mut self, groups: Vec<Group>) {
        let old = std::mem::replace(&mut self.groups, groups);

        // These point into the groups, so they go with them.
        self.rows = Vec::new();
        self.explaining = None;
        self.invalidate_rows();

        if old.len() > MOST_FREED_IN_PLACE {
            let _ = std::thread::Builder::new().spawn(move || drop(old));
        }
    }

    /// Takes in the meanings and the context, if they are those that were last asked for.
    pub fn absorb(&mut self, ticket: Ticket, files: Vec<Explained>) {
        if self.explaining.as_ref().map(|asked| asked.ticket) != Some(ticket) {
            return;
        }

        for explained in files {
            // On a symbol's page, one file can have a group in each section.
            for group in &mut self.groups {
                if group.file.path == explained.file.path {
                    group.absorb(&explained);
                }
            }
        }

        if self.sifted.is_some() {
            self.renew_functions(ROWS_RENEWED);
        }
    }
}

impl Group {
    fn absorb(&mut self, explained: &Explained) {
        for hit in &mut Arc::make_mut(&mut self.file).hits {
            if hit.meaning.is_some() {
                continue;
            }
            let mut others = explained.file.hits.iter();
            if let Some(same) = others.find(|other| other.line == hit.line) {
                hit.meaning.clone_from(&same.meaning);
            }
        }

        self.context.extend(explained.context.clone());
    }
}

pub(super) fn count_hits(groups: &[Group]) -> usize {
    groups.iter().map(|group| group.file.hits.len()).sum()
}
