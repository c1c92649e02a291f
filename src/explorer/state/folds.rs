//! Which lines of a document are folded away. It knows nothing of the screen.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::toggle;
use crate::engine::{Block, Document, Sort, is_same_line};

/// After an edit, the search for the folds' lines ends when so many have not been found.
const MOST_MISSES: usize = 20;

#[derive(Clone, Default)]
pub struct Folds {
    /// For each line that stands for a fold, the last that it hides. Folds do not overlap.
    hidden: BTreeMap<u32, u32>,
    pub choice: Folding,
}

/// What the user has asked for, which stays small when a huge file is all folded.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Folding {
    folds_all: bool,
    /// The lines at which it is otherwise.
    toggled: BTreeSet<u32>,
}

impl Folds {
    pub fn is_empty(&self) -> bool {
        self.hidden.is_empty()
    }

    /// How many lines a line hides.
    pub fn hidden_by(&self, line: u32) -> Option<u32> {
        Some(self.hidden.get(&line)? - line)
    }

    /// The line itself, or the one that stands for it if it is hidden.
    pub fn shown_for(&self, line: u32) -> u32 {
        match self.hidden.range(..line).next_back() {
            Some((&shown, &last)) if line <= last => shown,
            _ => line,
        }
    }

    /// The line that is so many rows below another, or above it, as far as the file goes.
    pub fn line_from(&self, line: u32, rows: isize, last_line: u32) -> u32 {
        let mut line = self.shown_for(line.clamp(1, last_line));
        if self.is_empty() || rows.unsigned_abs() >= last_line as usize {
            let moved = (line as usize).saturating_add_signed(rows);
            return self.shown_for(moved.clamp(1, last_line as usize) as u32);
        }

        for _ in 0..rows.unsigned_abs() {
            let next = match self.hidden.get(&line) {
                _ if rows < 0 => line - 1,
                Some(last) => last + 1,
                None => line + 1,
            };
            line = self.shown_for(next.clamp(1, last_line));
        }
        line
    }

    /// Opens the fold that hides a line.
    pub fn open_over(&mut self, line: u32) {
        let shown = self.shown_for(line);
        if shown != line {
            self.hidden.remove(&shown);
            toggle(&mut self.choice.toggled, shown);
        }
    }

    /// Opens the fold at a line, or else folds the innermost block that has it. `None` if there is no
    /// block, and otherwise the line that the cursor can stay on.
    pub fn toggle(&mut self, document: &Document, line: u32) -> Option<u32> {
        let blocks = document.blocks();
        let block = blocks
            .around(line)
            .find(|block| block.opening < blocks.last_folded(block))?;
        if self.hidden.remove(&block.opening).is_none() {
            self.close(document, block);
        }
        toggle(&mut self.choice.toggled, block.opening);
        Some(self.shown_for(line))
    }

    /// Leaves an outline: namespaces and classes stay open, and all that they hold is folded.
    pub fn close_all(&mut self, document: &Document) {
        self.choice = Folding {
            folds_all: true,
            ..Folding::default()
        };
        let mut folded_up_to = 0;
        for block in document.blocks().all() {
            let holds_definitions = matches!(block.sort, Sort::Holder | Sort::Condition);
            if !holds_definitions && block.head > folded_up_to {
                self.close(document, block);
                folded_up_to = document.blocks().last_folded(block);
            }
        }
    }

    fn close(&mut self, document: &Document, block: &Block) {
        let mut last = document.blocks().last_folded(block);
        if block.opening >= last || self.shown_for(block.opening) != block.opening {
            return;
        }

        // An `#if` can end in the middle of a block, whose fold then reaches further.
        while let Some((&inner, &inner_last)) = self.hidden.range(block.opening..=last).next() {
            self.hidden.remove(&inner);
            last = last.max(inner_last);
        }
        self.hidden.insert(block.opening, last);
    }

    pub fn of(document: &Document, choice: Folding) -> Folds {
        let mut folds = Folds::default();
        if choice.folds_all {
            folds.close_all(document);
        }

        for &line in &choice.toggled {
            let mut around = document.blocks().around(line);
            if folds.hidden.remove(&line).is_none()
                && let Some(block) = around.find(|block| block.opening == line)
            {
                folds.close(document, block);
            }
        }
        Folds { choice, ..folds }
    }

    /// The same folds in another version of the file.
    pub fn moved(&self, old: &Document, new: &Document) -> Folds {
        let mut toggled = BTreeSet::new();
        let mut drift = 0;
        let mut misses = 0;

        // Each is looked for as far from its old place as the one before it has moved.
        for &line in &self.choice.toggled {
            let text = old.line(line).of(old.text());
            let now = new.line_like(line.saturating_add_signed(drift), text);
            if is_same_line(new.line(now).of(new.text()), text) {
                drift = now as i32 - line as i32;
                toggled.insert(now);
            } else if misses == MOST_MISSES {
                break;
            } else {
                misses += 1;
            }
        }
        Folds::of(
            new,
            Folding {
                toggled,
                ..self.choice
            },
        )
    }
}
