//! The list of hits, grouped by file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::BString;

use super::cursor::Cursor;
use super::rows::Row;
use super::stage::{Asking, Stage};
use crate::engine::{
    Batch, FileHits, Hit, Order, Progress, Provenance, Question, Role, Section, Summary, Ticket,
};

/// What is left out of every list, and what is added to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sifting {
    pub hidden: Provenance,
    /// How many lines are shown on each side of a hit.
    pub context: u32,
}

pub type Explaining = (Vec<(usize, usize)>, u32);

#[derive(Clone)]
pub struct Group {
    pub section: Section,
    pub file: Arc<FileHits>,
    /// The lines around its hits, by number.
    pub context: BTreeMap<u32, BString>,
}

/// The selection, in terms that outlast a change of rows.
#[derive(Clone)]
pub struct Anchor {
    pub section: Section,
    pub path: BString,
    pub line: u32,
    pub text: Arc<[u8]>,
}

impl Anchor {
    /// Selects the hit nearest to a line, whatever its text.
    pub fn near(path: BString, line: u32) -> Anchor {
        Anchor {
            section: Section::Whole,
            path,
            line,
            text: b"\n"[..].into(),
        }
    }
}

#[derive(Clone)]
pub struct Matches {
    pub title: String,
    pub question: Question,
    pub only_role: Option<Role>,
    pub order: Order,
    pub groups: Vec<Group>,
    /// What `groups` are, and what is still to come.
    stage: Stage,
    pub summary: Summary,
    pub nearest: Vec<String>,
    /// The last request for meanings: which hits of which groups, with how much context.
    pub explaining: Option<(Ticket, Explaining)>,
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
    pub marked: BTreeSet<(BString, u32)>,
    pub rows: Vec<Row>,
    /// How many files and lines are listed, and how many lines are hidden.
    pub totals: (usize, usize, usize),
    pub cursor: Cursor,
    pub anchor: Option<Anchor>,
    /// The sifting that `rows` were made with. `None` if they must be made again.
    pub sifted: Option<Sifting>,
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    _ = set.remove(&item) || set.insert(item);
}

impl Matches {
    pub fn new(title: String, question: Question) -> Matches {
        let order = if let Question::Search { order, .. } = &question {
            *order
        } else {
            Order::Relevance
        };
        let (
            groups,
            summary,
            nearest,
            narrowing,
            dropped,
            folded,
            toggled_sections,
            expanded,
            folder,
            marked,
            rows,
            cursor,
        ) = Default::default();
        Matches {
            title,
            question,
            only_role: None,
            order,
            groups,
            stage: Stage::Unasked,
            summary,
            nearest,
            explaining: None,
            narrowing,
            dropped,
            folded,
            folds_all: false,
            toggled_sections,
            expanded,
            folder,
            counts_folders: false,
            marked,
            rows,
            totals: (0, 0, 0),
            cursor,
            anchor: None,
            sifted: None,
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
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

        let groups = self.groups_of(batch.section, batch.files);
        match &mut self.stage {
            Stage::Replacing(_, progress) => *progress = batch.progress,
            Stage::Streaming(_, progress) => {
                *progress = batch.progress;
                if !groups.is_empty() {
                    self.groups.extend(groups);
                    self.sifted = None;
                }
            }
            Stage::Refreshing(_, incoming) => incoming.extend(groups),
            _ => {}
        }
    }

    /// A group for each file that has hits in the role that is wanted.
    fn groups_of(&self, section: Section, mut files: Vec<FileHits>) -> Vec<Group> {
        if let Some(wanted) = self.only_role {
            let role_of = |hit: &Hit| hit.meaning.as_ref().map(|meaning| meaning.role);
            for file in &mut files {
                file.hits.retain(|hit| role_of(hit) == Some(wanted));
            }
        }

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

        self.stage = Stage::Whole(asking);
        self.summary = summary;
        self.sifted = None;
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

    /// Drops an earlier question's hits, and the selection among them.
    fn drop_outdated(&mut self) {
        self.replace_groups(Vec::new());
        self.anchor = None;
        self.cursor = Cursor::default();
    }

    /// Rows point into the groups, so they go with them.
    fn replace_groups(&mut self, groups: Vec<Group>) {
        let old = std::mem::replace(&mut self.groups, groups);
        (self.rows, self.sifted, self.explaining) = (Vec::new(), None, None);
        // Freeing a very long list takes longer than a frame.
        if old.len() > 1000 {
            let _ = std::thread::Builder::new().spawn(move || drop(old));
        }
    }

    pub fn selected_row(&self) -> Option<&Row> {
        self.rows.get(self.cursor.row)
    }

    pub fn selected_group(&self) -> Option<&Group> {
        self.groups.get(self.selected_row()?.group()?)
    }

    /// The selected hit. A file's heading stands for its first.
    pub fn selected_hit(&self) -> Option<(&FileHits, &Hit)> {
        let file = &*self.selected_group()?.file;
        Some((file, file.hits.get(self.selected_row()?.hit())?))
    }

    pub fn select(&mut self, row: usize) {
        self.cursor.row = row;
        let section = self.selected_group().map(|group| group.section);
        self.anchor = self
            .selected_hit()
            .zip(section)
            .map(|((file, hit), section)| Anchor {
                section,
                path: file.path.clone(),
                line: hit.line,
                text: hit.text.clone(),
            });
    }

    /// Moves by so many rows, and on to one that can be selected.
    pub fn step(&mut self, by: isize) {
        let mut cursor = self.cursor;
        cursor.step(by, self.rows.len());
        let (after, before) = (
            cursor.row..self.rows.len(),
            (0..self.rows.len().min(cursor.row + 1)).rev(),
        );
        let is_stop = |row: &usize| self.rows[*row].is_stop();
        let (after, before) = (
            after.into_iter().find(is_stop),
            before.into_iter().find(is_stop),
        );
        if let Some(row) = if by < 0 {
            before.or(after)
        } else {
            after.or(before)
        } {
            self.select(row);
        }
    }

    /// Moves to the start of the next or the previous run of rows that begins as `starts` says.
    pub fn leap(&mut self, is_forward: bool, starts: fn(&Row) -> bool) {
        let is_start = |row: &usize| starts(&self.rows[*row]);
        let mut earlier = (0..self.rows.len().min(self.cursor.row + 1))
            .rev()
            .filter(is_start);
        if let Some(row) = if is_forward {
            (self.cursor.row + 1..self.rows.len()).find(is_start)
        } else {
            earlier.nth(1)
        } {
            self.cursor.row = row;
            self.step(0);
        }
    }

    pub fn held_hits(&self) -> usize {
        let incoming = match &self.stage {
            Stage::Refreshing(_, incoming) => incoming.as_slice(),
            _ => &[],
        };
        self.groups
            .iter()
            .chain(incoming)
            .map(|group| group.file.hits.len())
            .sum()
    }

    /// Lets go of the hits. They are searched for again when the list is next shown.
    pub fn forget_hits(&mut self) {
        self.replace_groups(Vec::new());
        self.stage = Stage::Unasked;
    }

    /// Folds or unfolds the selected file, or unfolds the selected section.
    pub fn toggle_fold(&mut self) {
        self.select(self.cursor.row);
        match (
            self.selected_row().cloned(),
            self.selected_group().map(|group| group.file.path.clone()),
        ) {
            (Some(Row::Section { section, .. }), _) => toggle(&mut self.toggled_sections, section),
            (_, Some(path)) => toggle(&mut self.folded, path),
            _ => {}
        }
        self.sifted = None;
    }

    pub fn toggle_mark(&mut self) {
        if let Some(line) = self
            .selected_hit()
            .map(|(file, hit)| (file.path.clone(), hit.line))
        {
            toggle(&mut self.marked, line);
            self.step(1);
        }
    }

    /// Hides the selected file. The selection goes to the one that takes its place.
    pub fn drop_file(&mut self) {
        self.dropped
            .extend(self.selected_group().map(|group| group.file.path.clone()));
        self.cursor.row = self
            .rows
            .iter()
            .take(self.cursor.row + 1)
            .rposition(|row| matches!(row, Row::File { .. }))
            .unwrap_or(0);
        self.anchor = None;
    }

    /// The marked hits, or with none marked, all that are not hidden.
    pub fn chosen(&self, sifting: Sifting) -> Vec<FileHits> {
        let kept = |group: &Group| {
            let shown = self
                .shown_hits(group, sifting)
                .into_iter()
                .map(|index| &group.file.hits[index]);
            let hits: Vec<Hit> = shown
                .filter(|hit| {
                    self.marked.is_empty()
                        || self.marked.contains(&(group.file.path.clone(), hit.line))
                })
                .cloned()
                .collect();
            (!hits.is_empty()).then(|| group.file.with(hits))
        };
        self.groups.iter().filter_map(kept).collect()
    }

    /// Takes in the meanings and the context that were asked for.
    pub fn absorb(&mut self, explained: Vec<(FileHits, Vec<(u32, BString)>)>) {
        for (file, lines) in explained {
            for group in self
                .groups
                .iter_mut()
                .filter(|group| group.file.path == file.path)
            {
                for hit in Arc::make_mut(&mut group.file)
                    .hits
                    .iter_mut()
                    .filter(|hit| hit.meaning.is_none())
                {
                    hit.meaning = file
                        .hits
                        .iter()
                        .find(|other| other.line == hit.line)
                        .and_then(|other| other.meaning.clone());
                }
                group.context.extend(lines.iter().cloned());
            }
        }
    }
}
