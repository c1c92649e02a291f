//! The selection in a list of hits: how it moves, how it outlasts a change of rows, and what the
//! user can do to the row that it is on. Nothing here changes the answer.

use std::sync::Arc;

use bstr::BString;

use super::cursor::{Cursor, Direction, near};
use super::matches::{Group, Matches, Sifting};
use super::rows::Row;
use super::{Spot, toggle};
use crate::engine::{FileHits, Hit, Section, is_same_line};
use crate::user::StoredPlace;

/// The selection, in terms that outlast a change of rows.
#[derive(Clone)]
pub struct Anchor {
    section: Section,
    path: BString,
    line: u32,
    text: Option<Arc<[u8]>>,
}

/// How unlike an anchor a hit in its file is. An earlier field outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Unlikeness {
    is_in_other_section: bool,
    has_other_text: bool,
    lines_away: u32,
}

impl Anchor {
    /// Selects the hit nearest to a line, whatever its text.
    pub fn near(path: BString, line: u32) -> Anchor {
        Anchor {
            section: Section::Whole,
            path,
            line,
            text: None,
        }
    }

    pub fn stored(&self) -> StoredPlace {
        Spot::on_line(&self.path, self.line, self.text.clone()).stored()
    }

    pub fn of_stored(place: &StoredPlace) -> Anchor {
        Anchor {
            text: Some(place.text.as_bytes().into()),
            ..Anchor::near(place.path.clone(), place.line)
        }
    }

    fn compare(&self, section: Section, hit: &Hit) -> Unlikeness {
        Unlikeness {
            is_in_other_section: section != self.section && self.section != Section::Whole,
            has_other_text: Some(&hit.text) != self.text.as_ref(),
            lines_away: hit.line.abs_diff(self.line),
        }
    }
}

impl Matches {
    pub fn selected_row(&self) -> Option<&Row> {
        self.rows.get(self.cursor.row)
    }

    pub fn near_groups(&self) -> &[Group] {
        near(
            &self.groups,
            self.selected_row()
                .and_then(Row::index)
                .map_or(0, |index| index.group),
        )
    }

    fn selected_group(&self) -> Option<&Group> {
        self.groups.get(self.selected_row()?.index()?.group)
    }

    fn selected_path(&self) -> Option<BString> {
        Some(self.selected_group()?.file.path.clone())
    }

    /// The selected hit. A file's heading stands for its first.
    pub fn selected_hit(&self) -> Option<(&FileHits, &Hit)> {
        let (group, hit) = self.hit_of(self.selected_row()?)?;
        Some((&group.file, hit))
    }

    /// The hit that a row shows or belongs to.
    pub fn hit_of(&self, row: &Row) -> Option<(&Group, &Hit)> {
        let index = row.index()?;
        let group = self.groups.get(index.group)?;
        Some((group, group.file.hits.get(index.hit)?))
    }

    /// Keeps the selection on its present hit when the rows are next made.
    pub fn hold_selection(&mut self) {
        let selected = self.selected_row().and_then(|row| self.hit_of(row));
        self.anchor = selected.map(|(group, hit)| Anchor {
            section: group.section,
            path: group.file.path.clone(),
            line: hit.line,
            text: Some(hit.text.clone()),
        });
    }

    pub fn select_start(&mut self) {
        self.anchor = None;
        self.cursor = Cursor::default();
    }

    /// Finds the selection among rows that have just been made.
    pub(super) fn restore_selection(&mut self) {
        if let Some(row) = self.anchored_row() {
            self.cursor.follow(row);
            return;
        }

        let missing = self.anchor.take();
        self.step(0);
        // An anchor that is not there yet may still come.
        if missing.is_some() && !self.stage().is_at_rest() {
            self.anchor = missing;
        }
    }

    fn anchored_row(&self) -> Option<usize> {
        let anchor = self.anchor.as_ref()?;
        let candidates = self.rows.iter().enumerate().filter_map(|(number, row)| {
            let (group, hit) = self.hit_of(row)?;
            let can_be_it = row.is_stop() && group.file.path == anchor.path;
            can_be_it.then(|| (anchor.compare(group.section, hit), number))
        });
        candidates.min().map(|(_, number)| number)
    }

    /// Moves by so many rows, and on to one that can be selected.
    pub fn step(&mut self, by: isize) {
        let mut moved = self.cursor;
        moved.step(by, self.rows.len());

        let is_stop = |row: &usize| self.rows[*row].is_stop();
        let below = (moved.row..self.rows.len()).find(is_stop);
        let above = self.rows_up_from(moved.row).find(is_stop);
        let stop = if by < 0 {
            above.or(below)
        } else {
            below.or(above)
        };

        if let Some(row) = stop {
            self.cursor.row = row;
            self.hold_selection();
        }
    }

    /// Moves to the start of the next or the previous run of rows under a heading. Says whether there is one.
    pub fn leap(&mut self, direction: Direction, is_heading: fn(&Row) -> bool) -> bool {
        let is_heading = |row: &usize| is_heading(&self.rows[*row]);
        let here = self.cursor.row;
        let heading = match direction {
            Direction::Forward => (here + 1..self.rows.len()).find(is_heading),
            // The nearest heading above is that of the present run.
            Direction::Backward => self.rows_up_from(here).filter(is_heading).nth(1),
        };

        if let Some(row) = heading {
            self.cursor.row = row;
            self.step(0);
        }
        heading.is_some()
    }

    /// The numbers of a row and of those above it, the nearest first.
    fn rows_up_from(&self, row: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.rows.len().min(row + 1)).rev()
    }

    /// Folds or unfolds the selected file, or unfolds the selected section.
    pub fn toggle_fold(&mut self) {
        self.hold_selection();
        if let Some(&Row::Section { section, .. }) = self.selected_row() {
            toggle(&mut self.toggled_sections, section);
        } else if let Some(path) = self.selected_path() {
            toggle(&mut self.folded, path);
        }
        self.invalidate_rows();
    }

    /// Shows all lines of the selected file.
    pub fn expand_file(&mut self) {
        self.hold_selection();
        self.expanded.extend(self.selected_path());
        self.invalidate_rows();
    }

    /// Lists only the hits in a folder.
    pub fn enter_folder(&mut self, folder: BString) {
        self.folder = folder;
        self.counts_folders = false;
        self.cursor = Cursor::default();
        self.invalidate_rows();
    }

    /// Hides the selected file. The selection goes to the one that takes its place.
    pub fn drop_file(&mut self) {
        self.dropped.extend(self.selected_path());

        let mut above = self.rows_up_from(self.cursor.row);
        self.cursor.row = above.find(|&row| self.rows[row].is_file()).unwrap_or(0);
        self.anchor = None;
    }

    pub fn toggle_mark(&mut self) {
        let Some((file, hit)) = self.selected_hit() else {
            return;
        };
        let line = (file.path.clone(), hit.line);
        let text = hit.text.clone();
        if self.marked.remove(&line).is_none() {
            self.marked.insert(line, text);
        }
        self.step(1);
    }

    /// Puts each mark on the nearest hit of its file that has its text.
    pub(super) fn find_marks_again(&mut self) {
        let mut marks = std::mem::take(&mut self.lost_marks);
        marks.append(&mut self.marked);

        for ((path, line), text) in marks {
            let hits = self
                .groups
                .iter()
                .filter(|group| group.file.path == path)
                .flat_map(|group| &group.file.hits);
            let is_free = |hit: &&Hit| !self.marked.contains_key(&(path.clone(), hit.line));
            let alike = hits
                .filter(|hit| is_same_line(&hit.text, &text))
                .filter(is_free);

            match alike.min_by_key(|hit| hit.line.abs_diff(line)) {
                Some(hit) => self.marked.insert((path, hit.line), hit.text.clone()),
                None => self.lost_marks.insert((path, line), text),
            };
        }
    }

    pub fn is_marked(&self, file: &FileHits, hit: &Hit) -> bool {
        self.marked.contains_key(&(file.path.clone(), hit.line))
    }

    /// The marked hits, or with none marked, all that are not hidden.
    pub fn chosen(&self, sifting: Sifting) -> Vec<FileHits> {
        let mut files = Vec::new();
        for group in &self.groups {
            let hits: Vec<Hit> = self
                .shown_hits(group, sifting)
                .into_iter()
                .map(|index| &group.file.hits[index])
                .filter(|hit| self.marked.is_empty() || self.is_marked(&group.file, hit))
                .cloned()
                .collect();
            if !hits.is_empty() {
                files.push(group.file.with(hits));
            }
        }
        files
    }
}
