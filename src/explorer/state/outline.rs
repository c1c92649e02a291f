//! A file's outline as a tree, in which a class or a namespace can be closed.

use super::cursor::Direction;
use super::matches::Matches;
use super::rows::Row;
use super::toggle;
use crate::engine::{Hit, Kind, Question};

pub fn depth_of(hit: &Hit) -> usize {
    hit.head().map_or(0, |head| head.depth)
}

/// What tells a branch from the others after an edit has moved it.
fn key_of(hit: &Hit) -> (usize, String) {
    (
        depth_of(hit),
        hit.head()
            .map(|head| head.signature.clone())
            .unwrap_or_default(),
    )
}

impl Matches {
    pub fn is_outline(&self) -> bool {
        matches!(self.question, Question::Outline(_))
    }

    fn outline(&self) -> &[Hit] {
        self.groups.first().map_or(&[], |group| &group.file.hits)
    }

    /// Whether a hit of the outline is closed. `None` if it holds nothing.
    pub fn is_closed(&self, index: usize) -> Option<bool> {
        let [own, next] = self.outline().get(index..)?.first_chunk()?;
        (depth_of(next) > depth_of(own)).then(|| self.closed.contains(&key_of(own)))
    }

    /// What the user narrows to shows even inside a closed branch.
    pub(super) fn outline_rows(&self, group: usize, hits: &[usize]) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut closed_depth = None;
        for &hit in hits {
            let depth = depth_of(&self.outline()[hit]);
            if closed_depth.is_some_and(|closed| depth > closed) && self.narrowing.is_empty() {
                continue;
            }
            closed_depth = (self.is_closed(hit) == Some(true)).then_some(depth);
            rows.push(Row::Hit { group, hit });
        }
        rows
    }

    fn selected_in_outline(&self) -> Option<usize> {
        Some(self.selected_row()?.index()?.hit)
    }

    fn parent_in_outline(&self, index: usize) -> Option<usize> {
        let hits = self.outline();
        hits[..index]
            .iter()
            .rposition(|hit| depth_of(hit) < depth_of(&hits[index]))
    }

    fn select_in_outline(&mut self, wanted: usize) {
        let is_it = |row: &Row| row.index().is_some_and(|index| index.hit == wanted);
        self.cursor.row = self.rows.iter().position(is_it).unwrap_or(self.cursor.row);
        self.hold_selection();
    }

    /// Opens or closes the selected branch, or else closes the one that it is in.
    pub fn toggle_branch(&mut self) {
        let own = self.selected_in_outline();
        let branch = own.filter(|&own| self.is_closed(own).is_some());
        let Some(branch) = branch.or_else(|| self.parent_in_outline(own?)) else {
            return;
        };

        let key = key_of(&self.outline()[branch]);
        toggle(&mut self.closed, key);
        self.select_in_outline(branch);
        self.invalidate_rows();
    }

    /// Forward opens a branch, or moves down. Backward closes it, or moves to its parent.
    pub fn step_in_outline(&mut self, direction: Direction) {
        let Some(own) = self.selected_in_outline() else {
            return;
        };
        match (direction, self.is_closed(own)) {
            (Direction::Forward, Some(true)) | (Direction::Backward, Some(false)) => {
                self.toggle_branch()
            }
            (Direction::Forward, _) => self.step(1),
            (Direction::Backward, _) => {
                self.select_in_outline(self.parent_in_outline(own).unwrap_or(own))
            }
        }
    }

    /// Closes every branch but the namespaces, or opens them all again.
    pub fn toggle_all_branches(&mut self) {
        let is_namespace = |hit: &Hit| {
            hit.meaning
                .as_ref()
                .is_some_and(|meaning| meaning.kind == Some(Kind::Namespace))
        };
        let branches = self.outline().iter().enumerate();
        let open =
            branches.filter(|&(index, hit)| self.is_closed(index).is_some() && !is_namespace(hit));

        self.closed = if self.closed.is_empty() {
            open.map(|(_, hit)| key_of(hit)).collect()
        } else {
            Default::default()
        };
        self.hold_selection();
        self.invalidate_rows();
    }
}
