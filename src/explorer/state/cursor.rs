//! A selected row, and the window of rows around it. It knows nothing of what the rows hold.

/// How many rows stay in view beyond the selected one.
const MARGIN: usize = 2;

/// How many items on each side of the selected one count as near it.
const NEAR: usize = 300;

/// Down, right, next or later; or the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub row: usize,
    /// The first row on show.
    pub top: usize,
}

impl Direction {
    /// The step of one row.
    pub fn step(self) -> isize {
        match self {
            Direction::Forward => 1,
            Direction::Backward => -1,
        }
    }

    /// The row that is `distance` away among `count` rows, going round the ends.
    pub fn round(self, from: usize, distance: usize, count: usize) -> usize {
        let count = count.max(1);
        match self {
            Direction::Forward => (from + distance) % count,
            Direction::Backward => (from + count - distance % count) % count,
        }
    }
}

impl Cursor {
    /// Moves by so many rows, and stops at the ends.
    pub fn step(&mut self, by: isize, rows: usize) {
        let last = rows.saturating_sub(1);
        self.row = self.row.saturating_add_signed(by).min(last);
    }

    /// Selects another row, and keeps it at the same height on the screen.
    pub fn follow(&mut self, row: usize) {
        let rows_above = self.row.saturating_sub(self.top);
        self.row = row;
        self.top = row.saturating_sub(rows_above);
    }

    /// Scrolls as little as shows the selected row and its margins.
    pub fn keep_in_view(&mut self, rows: usize, height: usize) {
        let height = height.max(1);
        let margin = MARGIN.min((height - 1) / 3);
        self.row = self.row.min(rows.saturating_sub(1));

        let shows_above = self.row.saturating_sub(margin);
        let shows_below = (self.row + margin + 1).saturating_sub(height);
        let fills_window = rows.saturating_sub(height);
        self.top = self.top.min(shows_above).max(shows_below).min(fills_window);
    }
}

/// The part of a list that is worth looking through for each frame.
pub fn near<T>(items: &[T], selected: usize) -> &[T] {
    let rest = &items[selected.saturating_sub(NEAR).min(items.len())..];
    &rest[..rest.len().min(2 * NEAR)]
}
