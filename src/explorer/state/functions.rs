//! Puts a function's name above its lines in a list. A hit learns its function only when it is near
//! the screen, so these rows are added to a list that already has its others.

use std::ops::Range;

use super::matches::{HitIndex, Matches};
use super::rows::Row;
use crate::display::function_of;
use crate::engine::Hit;

/// The columns of a row besides its code and its function: marks, a number, and `  in ()`.
const BESIDE_CODE: usize = 17;

impl Matches {
    /// Whether lines are grouped by function.
    pub fn groups_by_function(&self) -> bool {
        !self.is_flat() && !self.is_outline()
    }

    fn hit_at(&self, index: HitIndex) -> &Hit {
        &self.groups[index.group].file.hits[index.hit]
    }

    /// Two hits are in one function if they are in one file, and it has the same full name for both.
    fn share_function(&self, one: HitIndex, other: HitIndex) -> bool {
        let function = |index: HitIndex| {
            let hit = self.hit_at(index);
            (
                function_of(hit),
                hit.meaning.as_ref().map(|meaning| &meaning.container),
            )
        };
        let (own, others) = (function(one), function(other));
        one.group == other.group
            && if own.0.is_some() {
                own == others
            } else {
                others.0.is_none()
            }
    }

    /// The same rows, with one for each run of lines in a function. On a low screen, a line that is
    /// alone in its function names that beside its code, if both fit.
    pub(super) fn with_functions(&self, rows: Vec<Row>) -> Vec<Row> {
        if !self.groups_by_function() {
            return rows;
        }

        let line_of = |row: &Row| {
            row.index()
                .filter(|_| matches!(row, Row::Hit { .. } | Row::Context { .. }))
        };
        let is_one_run = |a: &Row, b: &Row| {
            line_of(a)
                .zip(line_of(b))
                .is_some_and(|(a, b)| self.share_function(a, b))
        };

        let mut all = Vec::with_capacity(rows.len());
        let mut is_under_name = false;
        for run in rows.chunk_by(is_one_run) {
            let Some(first @ HitIndex { group, hit }) = line_of(&run[0]) else {
                is_under_name = false;
                all.extend_from_slice(run);
                continue;
            };

            let own = self.hit_at(first);
            let is_alone = run.last().and_then(line_of) == Some(first);
            let needs_name = match function_of(own) {
                Some(function) => !is_alone || !self.fits_beside(own, function),
                // It must not pass for a line of the function above. A definition says what it is itself.
                None => {
                    is_under_name
                        && own
                            .meaning
                            .as_ref()
                            .is_some_and(|meaning| meaning.kind.is_none())
                }
            };

            if needs_name {
                all.push(Row::Function { group, hit });
            }
            is_under_name = function_of(own).is_some() && (needs_name || is_under_name);
            all.extend_from_slice(run);
        }
        all
    }

    fn fits_beside(&self, hit: &Hit, function: &str) -> bool {
        self.space.is_cramped
            && hit.reason.is_none()
            && hit.text.trim_ascii().len() + function.len() + BESIDE_CODE <= self.space.columns
    }

    /// Names the functions again round the selection, where hits have just learnt theirs. The rest of a
    /// long list is left as it is.
    pub(super) fn renew_functions(&mut self, rows_around: usize) {
        let Range { start, end } = self.whole_runs_around(rows_around);
        let selected = self.selected_row().cloned();

        let others = self.rows[start..end]
            .iter()
            .filter(|row| !matches!(row, Row::Function { .. }));
        let renewed = self.with_functions(others.cloned().collect());
        if let Some(position) = renewed
            .iter()
            .position(|row| Some(row) == selected.as_ref())
        {
            // At the very top, the first heading stays in view.
            let was_at_top = self.cursor.top == 0;
            self.cursor.follow(start + position);
            self.cursor.top *= usize::from(!was_at_top);
        }
        self.rows.splice(start..end, renewed);
    }

    /// So many rows on each side of the selection, and on to where no run of a function is cut.
    fn whole_runs_around(&self, rows: usize) -> Range<usize> {
        let is_boundary = |&row: &usize| match self.rows[row] {
            Row::Hit { group, hit } | Row::Context { group, hit, .. } => {
                self.groups[group].file.hits[hit].meaning.is_none()
            }
            _ => true,
        };

        let count = self.rows.len();
        let start = (0..self.cursor.row.saturating_sub(rows).min(count)).rfind(is_boundary);
        let end = (self.cursor.row + rows..count).find(is_boundary);
        start.unwrap_or(0)..end.unwrap_or(count)
    }
}
