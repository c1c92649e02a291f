//! A selected row, and the window of rows around it.

/// How many rows stay in view beyond the selected one.
const MARGIN: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub row: usize,
    pub top: usize,
}

impl Cursor {
    pub fn step(&mut self, by: isize, rows: usize) {
        self.row = self
            .row
            .saturating_add_signed(by)
            .min(rows.saturating_sub(1));
    }

    /// Selects another row, and keeps it at the same height on the screen.
    pub fn follow(&mut self, row: usize) {
        *self = Cursor {
            row,
            top: row.saturating_sub(self.row.saturating_sub(self.top)),
        };
    }

    pub fn keep_in_view(&mut self, rows: usize, height: usize) {
        let margin = MARGIN.min(height.saturating_sub(1) / 3);
        self.row = self.row.min(rows.saturating_sub(1));
        self.top = self
            .top
            .min(self.row.saturating_sub(margin))
            .max((self.row + margin + 1).saturating_sub(height.max(1)))
            .min(rows.saturating_sub(height.max(1)));
    }
}
