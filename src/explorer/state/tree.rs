//! Callers, callees, classes and includers as a tree that opens on demand. It says which question
//! it needs answered next, and asks none.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use bstr::BString;

use super::Spot;
use super::counts::{FolderCount, by_folder};
use super::cursor::{Cursor, Direction};
use super::node::{Branch, Node, Root};
use crate::engine::{Batch, FileHits, Gap, LONG_ANSWER, Note, Progress, Summary, Target, Ticket};

/// Of a long answer, the hits of so many files are shown before its end.
const EARLY_FILES: usize = 100;

/// The request for a node's children, and what has come of them so far.
#[derive(Clone)]
pub struct Loading {
    pub ticket: Ticket,
    row: usize,
    files: Vec<FileHits>,
    /// How far a long answer has come, in percent.
    pub percent: Option<usize>,
}

/// The rows and the cursor as they were before a reload.
#[derive(Clone)]
struct Held {
    nodes: Vec<Node>,
    cursor: Cursor,
    /// The trail of the row to select afterwards.
    selected: Option<u32>,
}

#[derive(Clone)]
pub struct Tree {
    pub title: String,
    /// In the order in which they are shown.
    pub nodes: Vec<Node>,
    pub cursor: Cursor,
    pub loading: Option<Loading>,
    /// The index's generation when it was last loaded.
    pub generation: u64,
    /// The trails of the nodes that are open, so that they open again when the tree is reloaded.
    pub opened: BTreeSet<u32>,
    /// What stays on show while it is reloaded.
    held: Option<Held>,
    /// While its rows are counted by folder, the selection among those.
    pub counts: Option<Cursor>,
    /// Only the rows in this folder are shown, with those that lead to them.
    pub folder: BString,
    /// The qualified name of what its roots were last found to stand for.
    pub subject: Option<String>,
}

impl Tree {
    /// All roots stand for one target, which is at `spot`.
    pub fn new(
        title: String,
        roots: Vec<Root>,
        target: &Target,
        spot: &Spot,
        generation: u64,
    ) -> Tree {
        let node = |root| Node::root(root, target, spot);
        Tree {
            title,
            nodes: roots.into_iter().map(node).collect(),
            cursor: Cursor::default(),
            loading: None,
            generation,
            opened: BTreeSet::new(),
            held: None,
            counts: None,
            folder: BString::default(),
            subject: None,
        }
    }

    /// The rows and the cursor that the user sees.
    pub fn shown(&self) -> (&[Node], &Cursor) {
        match &self.held {
            Some(held) => (&held.nodes, &held.cursor),
            None => (&self.nodes, &self.cursor),
        }
    }

    pub fn selected(&self) -> Option<&Node> {
        let (nodes, cursor) = self.shown();
        nodes.get(cursor.row)
    }

    /// What the branches on show left out, each gap once.
    pub fn gaps(&self) -> Vec<Gap> {
        let (nodes, _) = self.shown();
        let gaps: BTreeSet<&Gap> = nodes.iter().flat_map(Node::gaps).collect();
        gaps.into_iter().cloned().collect()
    }

    /// Its title, and the folder that it keeps to.
    pub fn heading(&self) -> String {
        match &self.folder[..] {
            [] => self.title.clone(),
            _ => format!("{}, only in {}", self.title, self.folder),
        }
    }

    pub fn is_reloading(&self) -> bool {
        self.held.is_some()
    }

    /// Whether every open branch has its children.
    pub fn is_at_rest(&self) -> bool {
        self.loading.is_none() && self.next_to_load().is_none()
    }

    /// The row of the first node that waits for its children, unless some are on their way.
    pub fn next_to_load(&self) -> Option<usize> {
        if self.loading.is_some() {
            return None;
        }
        let mut nodes = self.nodes.iter();
        nodes.position(|node| node.branch == Branch::Loading)
    }

    /// Notes that a row's question has been sent.
    pub fn begin(&mut self, ticket: Ticket, row: usize) {
        self.loading = Some(Loading {
            ticket,
            row,
            files: Vec::new(),
            percent: None,
        });
    }

    /// Takes in a part of the answer. The first rows of a long one are shown at once.
    pub fn receive(&mut self, batch: Batch) {
        let Some(mut loading) = self.loading.take() else {
            return;
        };
        let Progress { done, total } = batch.progress;
        let is_long = total >= LONG_ANSWER;
        if is_long {
            loading.percent = Some(100 * done / total);
        }

        let has_room = loading.files.len() < EARLY_FILES && !batch.files.is_empty();
        loading.files.extend(batch.files);

        if is_long && has_room && !self.is_reloading() && self.folder.is_empty() {
            let first = &loading.files[..loading.files.len().min(EARLY_FILES)];
            let children = self.children_of(loading.row, first);

            // A question that is asked again has yet to catch up with the rows from the last time.
            if children.len() > self.descendants(loading.row).len() {
                self.set_children(loading.row, children);
            }
        }
        self.loading = Some(loading);
    }

    /// The rows below one that lie inside it.
    fn descendants(&self, row: usize) -> Range<usize> {
        let below = self.nodes[row + 1..].iter();
        let count = below
            .take_while(|node| node.depth > self.nodes[row].depth)
            .count();
        row + 1..row + 1 + count
    }

    /// They take the place of those that were shown early, which they start with.
    fn set_children(&mut self, row: usize, mut children: Vec<Node>) {
        let early = self.descendants(row);
        for (child, early) in children.iter_mut().zip(&self.nodes[early.clone()]) {
            if child.branch == Branch::Closed && child.trail == early.trail {
                child.branch = early.branch;
            }
        }

        if self.cursor.row >= early.end {
            self.cursor.row = self.cursor.row + children.len() - early.len();
        } else {
            self.cursor.row = self.cursor.row.min(row + children.len());
        }
        self.nodes.splice(early, children);
    }

    /// Gives the node that was loading its children.
    pub fn finish(&mut self, summary: &Summary) {
        let Some(Loading { row, files, .. }) = self.loading.take() else {
            return;
        };

        // Only the answer can say which symbol a root stands for.
        if self.nodes[row].is_root()
            && let Some(subject) = &summary.subject
        {
            // An edit has taken its line away, and another symbol stands there. So it is asked for by name.
            if let Some(own) = self
                .subject
                .clone()
                .filter(|own| summary.is_of_other_than(own))
                && !matches!(self.nodes[row].target, Target::Name(_))
            {
                self.nodes[row].target = Target::Name(own);
                return;
            }

            self.nodes[row].identity.clone_from(subject);
            self.subject = Some(subject.clone());
        }

        let has_failed = matches!(summary.note, Some(Note::Failed(_)));
        let children = self.children_of(row, if has_failed { &[] } else { &files });
        self.nodes[row].gaps.clone_from(&summary.gaps);
        self.nodes[row].branch = if has_failed {
            Branch::Failed
        } else if children.is_empty() {
            Branch::Leaf
        } else {
            Branch::Open
        };
        self.set_children(row, children);

        self.keep_to_folder();
        self.end_reload();
    }

    fn children_of(&self, row: usize, files: &[FileHits]) -> Vec<Node> {
        let parent = &self.nodes[row];
        let ancestors: Vec<&str> = std::iter::successors(Some(row), |&row| self.parent(row))
            .map(|row| self.nodes[row].identity.as_str())
            .collect();

        let mut children = Vec::new();
        // A function that calls another twice has two rows, and each needs a trail of its own.
        let mut namesakes: HashMap<String, usize> = HashMap::new();
        for file in files {
            for hit in &file.hits {
                let mut child = parent.child(file, hit);

                let earlier = namesakes.entry(child.identity.clone()).or_default();
                child.trail = crc32fast::hash(
                    format!("{} {} {earlier}", parent.trail, child.identity).as_bytes(),
                );
                *earlier += 1;

                if ancestors.contains(&child.identity.as_str()) {
                    child.branch = Branch::Cycle;
                } else if self.is_reloading() && self.opened.contains(&child.trail) {
                    child.branch = Branch::Loading;
                }
                children.push(child);
            }
        }
        children
    }

    /// Closes the branches that are waiting for their children. One that has some keeps them.
    pub fn stop(&mut self) {
        self.loading = None;
        for row in 0..self.nodes.len() {
            if self.nodes[row].branch != Branch::Loading {
                continue;
            }

            let has_children = !self.descendants(row).is_empty();
            let node = &mut self.nodes[row];
            node.branch = if has_children {
                Branch::Open
            } else {
                Branch::Closed
            };
            node.gaps = vec![Gap::Stopped];
        }
        self.end_reload();
    }

    /// Starts again from the roots, behind the rows as they are.
    pub fn reload(&mut self) {
        if self.held.is_none() {
            self.held = Some(Held {
                nodes: self.nodes.clone(),
                cursor: self.cursor,
                selected: self.nodes.get(self.cursor.row).map(|node| node.trail),
            });
        }

        self.loading = None;
        self.nodes.retain(Node::is_root);
        for root in &mut self.nodes {
            if root.branch != Branch::Closed {
                root.branch = Branch::Loading;
            }
        }
        self.end_reload();
    }

    /// Opens the branches that another tree had open, and then selects the row that it had selected.
    pub fn reopen(&mut self, opened: BTreeSet<u32>, selected: u32) {
        self.opened = opened;
        self.reload();
        if let Some(held) = &mut self.held {
            held.selected = Some(selected);
        }
    }

    pub fn selected_trail(&self) -> Option<u32> {
        match &self.held {
            Some(held) => held.selected,
            None => self.selected().map(|node| node.trail),
        }
    }

    /// Lets go of all but the roots. The branches open again when the tree is next shown.
    pub fn forget_branches(&mut self) {
        self.reload();
        self.nodes.shrink_to_fit();
        if let Some(held) = &mut self.held {
            held.nodes = Vec::new();
        }
    }

    /// Once no branch is waiting, selects the node that was selected, or else its row.
    fn end_reload(&mut self) {
        if self.next_to_load().is_some() {
            return;
        }
        let Some(held) = self.held.take() else {
            return;
        };

        let row_of = |trail: u32| self.nodes.iter().position(|node| node.trail == trail);
        let row = held.selected.and_then(row_of).unwrap_or(held.cursor.row);
        self.cursor = Cursor {
            row: row.min(self.nodes.len().saturating_sub(1)),
            top: held.cursor.top,
        };
    }

    fn parent(&self, row: usize) -> Option<usize> {
        let depth = self.nodes.get(row)?.depth;
        self.nodes[..row]
            .iter()
            .rposition(|node| node.depth < depth)
    }

    /// The nearest row with the text in its label or its path. It looks at `from` first, and goes
    /// round the ends.
    pub fn row_with(&self, text: &str, from: usize, direction: Direction) -> Option<usize> {
        let count = self.nodes.len();
        (0..count)
            .map(|distance| direction.round(from, distance, count))
            .find(|&row| self.nodes[row].shows(text))
    }

    pub fn step(&mut self, by: isize) {
        match self.counts {
            Some(mut cursor) => {
                cursor.step(by, self.folder_counts().len());
                self.counts = Some(cursor);
            }
            None => self.cursor.step(by, self.nodes.len()),
        }
    }

    /// The rows of all open branches, by folder.
    pub fn folder_counts(&self) -> Vec<FolderCount> {
        let rows = self.shown().0.iter().filter(|node| !node.is_root());
        by_folder(rows.map(|node| (node.spot.place.path.as_slice(), 1)))
    }

    pub fn toggle_counts(&mut self) {
        self.counts = self.counts.xor(Some(Cursor::default()));
    }

    /// Shows only the rows of the folder that is selected among the counts.
    pub fn enter_folder(&mut self) {
        let counts = self.folder_counts();
        if let Some(count) = self.counts.take().and_then(|cursor| counts.get(cursor.row)) {
            self.folder = count.path.clone();
            self.cursor = Cursor::default();
            self.keep_to_folder();
        }
    }

    pub fn leave_folder(&mut self) {
        if !std::mem::take(&mut self.folder).is_empty() {
            self.reload();
        }
    }

    /// Drops the rows that are neither in the folder nor on the way to one that is, or may be.
    fn keep_to_folder(&mut self) {
        if self.folder.is_empty() || self.loading.is_some() {
            return;
        }

        let selected = self.nodes.get(self.cursor.row).map(|node| node.trail);
        let mut kept: Vec<Node> = Vec::new();
        for node in self.nodes.drain(..).rev() {
            let leads_to_kept = kept.last().is_some_and(|next| next.depth > node.depth);
            let is_inside = node.spot.place.path.starts_with(&self.folder);
            if is_inside || leads_to_kept || node.is_root() || node.branch == Branch::Loading {
                kept.push(node);
            }
        }

        self.nodes = kept.into_iter().rev().collect();
        self.cursor.row = self
            .nodes
            .iter()
            .position(|node| Some(node.trail) == selected)
            .unwrap_or(0);
    }

    /// Opens every branch that is closed.
    pub fn open_level(&mut self) {
        for node in &mut self.nodes {
            if node.branch == Branch::Closed {
                node.branch = Branch::Loading;
                self.opened.insert(node.trail);
            }
        }
    }

    /// Opens the selected node, or else moves down.
    pub fn step_in(&mut self) {
        match self.changeable_branch() {
            Some(Branch::Closed) => self.open(),
            _ => self.cursor.step(1, self.nodes.len()),
        }
    }

    /// Closes the selected node, or else moves to its parent.
    pub fn step_out(&mut self) {
        if let Some(Branch::Open | Branch::Loading) = self.changeable_branch() {
            self.close();
        } else if let Some(parent) = self.parent(self.cursor.row) {
            self.cursor.row = parent;
        }
    }

    /// Opens or closes the selected node.
    pub fn toggle(&mut self) {
        match self.changeable_branch() {
            Some(Branch::Closed) => self.open(),
            Some(Branch::Open | Branch::Loading) => self.close(),
            Some(Branch::Leaf | Branch::Failed | Branch::Cycle) | None => {}
        }
    }

    /// The selected node's branch, unless a reload hides the nodes that would change.
    fn changeable_branch(&self) -> Option<Branch> {
        if self.is_reloading() {
            return None;
        }
        Some(self.nodes.get(self.cursor.row)?.branch)
    }

    fn open(&mut self) {
        let node = &mut self.nodes[self.cursor.row];
        node.branch = Branch::Loading;
        self.opened.insert(node.trail);
        self.give_way_to_cursor();
    }

    /// A row that is loading goes on if it lies above the selected one, which has just changed. Any other
    /// may have moved or gone, and if it still waits, it is asked again.
    fn give_way_to_cursor(&mut self) {
        self.loading
            .take_if(|loading| loading.row >= self.cursor.row);
    }

    fn close(&mut self) {
        let node = &mut self.nodes[self.cursor.row];
        node.branch = Branch::Closed;
        self.opened.remove(&node.trail);

        let descendants = self.descendants(self.cursor.row);
        for node in self.nodes.drain(descendants) {
            self.opened.remove(&node.trail);
        }

        self.give_way_to_cursor();
    }
}
