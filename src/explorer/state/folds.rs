//! Which lines of a document are folded away. It knows nothing of the screen.

use std::collections::BTreeMap;

use crate::engine::{Block, Document, Sort};

/// For each line that stands for a fold, the last that it hides. Folds do not overlap.
#[derive(Clone, Default)]
pub struct Folds(BTreeMap<u32, u32>);

impl Folds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lines that stand for folds.
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }

    /// How many lines a line hides.
    pub fn hidden_by(&self, line: u32) -> Option<u32> {
        Some(self.0.get(&line)? - line)
    }

    /// The line itself, or the one that stands for it if it is hidden.
    pub fn shown_for(&self, line: u32) -> u32 {
        match self.0.range(..line).next_back() {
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
            let next = match self.0.get(&line) {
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
            self.0.remove(&shown);
        }
    }

    /// Opens the fold at a line, or else folds the innermost block that has it. `None` if there is no
    /// block, and otherwise the line that the cursor can stay on.
    pub fn toggle(&mut self, document: &Document, line: u32) -> Option<u32> {
        let blocks = document.blocks();
        let block = blocks
            .around(line)
            .find(|block| block.opening < blocks.last_folded(block))?;
        if self.0.remove(&block.opening).is_none() {
            self.close(document, block);
        }
        Some(self.shown_for(line))
    }

    /// Leaves an outline: namespaces and classes stay open, and all that they hold is folded.
    pub fn close_all(&mut self, document: &Document) {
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
        while let Some((&inner, &inner_last)) = self.0.range(block.opening..=last).next() {
            self.0.remove(&inner);
            last = last.max(inner_last);
        }
        self.0.insert(block.opening, last);
    }

    /// The folds of the blocks that end their heads on some lines.
    pub fn at(document: &Document, lines: impl IntoIterator<Item = u32>) -> Folds {
        let mut folds = Folds::default();
        for line in lines {
            if let Some(block) = document
                .blocks()
                .around(line)
                .find(|block| block.opening == line)
            {
                folds.close(document, block);
            }
        }
        folds
    }

    /// The same folds in another version of the file.
    pub fn moved(&self, old: &Document, new: &Document) -> Folds {
        // Each is looked for as far from its old place as the one before it has moved.
        let mut drift = 0;
        let moved = |line: u32| {
            let now = new.line_like(
                line.saturating_add_signed(drift),
                old.line(line).of(old.text()),
            );
            drift = now as i32 - line as i32;
            now
        };
        Folds::at(new, self.lines().map(moved))
    }
}
