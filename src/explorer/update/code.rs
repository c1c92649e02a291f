//! The commands for reading code in the preview: its motions, folds and scrolling. None of them
//! leaves the file.

use crate::display::grouped;
use crate::engine::Occurrences;
use crate::explorer::layout::Layout;
use crate::explorer::state::{Among, Direction, Folds, State, Window};

impl State {
    pub(super) fn step_occurrence(&mut self, direction: Direction, among: Among) {
        let height = self.code_height();
        let preview = &mut self.view.preview;
        let (Some(document), Some(own)) = (preview.shown(), preview.name()) else {
            return self.say("no name is selected");
        };

        let name = String::from_utf8_lossy(own.of(document.text())).into_owned();
        let Some(next) = preview
            .next_occurrence(direction, among)
            .filter(|next| next.at != own)
        else {
            let why = why_no_occurrence(preview.lit(), among, &name);
            return self.say(why);
        };

        let line = document.line_of(next.at.start);
        preview.set_column(next.at.start - document.line(line).start);
        preview.move_to(line, height);
        preview.sought.clear();
        preview.repeated = Some(among);
    }

    pub(super) fn step_function(&mut self, direction: Direction) {
        let height = self.code_height();
        let preview = &mut self.view.preview;
        match preview.next_function(direction) {
            Some(line) => preview.go_to_head(line, height),
            None if direction == Direction::Forward => self.say("no function below, in this file"),
            None => self.say("no function above, in this file"),
        }
    }

    pub(super) fn step_paragraph(&mut self, direction: Direction) {
        let preview = &mut self.view.preview;
        preview.cursor.row = preview.next_paragraph(direction) as usize - 1;
    }

    pub(super) fn go_to_partner(&mut self) {
        let height = self.code_height();
        let preview = &mut self.view.preview;
        let Some(document) = preview.shown().cloned() else {
            return;
        };

        // The cursor of `} else {` is on `else`, and its column may be past the end of the line.
        let start = document.line(preview.line()).start;
        let column = preview
            .cursor_span()
            .map_or(0, |cursor| cursor.start - start);
        let partner = |column| document.partner_from(preview.line(), column);
        let Some((line, column)) = partner(column).or_else(|| partner(0)) else {
            return self.say("no bracket on this line has a partner");
        };

        preview.move_to(line, height);
        preview.set_column(column);
        preview.bracket = Some(document.line(line).start + column);
    }

    pub(super) fn go_along_line(&mut self, direction: Direction) {
        self.view.preview.set_column(0);
        if direction == Direction::Forward {
            let viewport = Layout::of(self).viewport(self, Window::Front);
            let shift = viewport.map(|viewport| viewport.shift_to_end());

            let preview = &mut self.view.preview;
            preview.column = preview.text_of(preview.line()).len() as u32;
            preview.shift = shift;
        }
    }

    /// Scrolls a line, and moves the cursor only if it would leave the pane.
    pub(super) fn scroll_line(&mut self, direction: Direction) {
        let preview = &mut self.view.preview;
        let top = preview.line_from(preview.top_line(), direction.step());
        preview.cursor.top = top as usize - 1;

        let settled = Layout::of(self)
            .viewport(self, Window::Front)
            .map(|viewport| viewport.settled_top());
        if settled != Some(top) {
            self.view.preview.step(direction.step());
        }
    }

    /// Scrolls by half of the pane, and takes the cursor along.
    pub(super) fn scroll_sideways(&mut self, direction: Direction) {
        let Some(viewport) = Layout::of(self).viewport(self, Window::Front) else {
            return;
        };
        if viewport.wraps {
            return match viewport.shift_through(direction) {
                Some(shift) => self.view.preview.shift = Some(shift),
                None => self.say("lines are wrapped, and this one has no more that way"),
            };
        }

        let shift = viewport.shift();
        let has_more = match direction {
            Direction::Forward => viewport
                .strips()
                .into_iter()
                .any(|strip| viewport.overflows(strip)),
            Direction::Backward => !shift.is_none(),
        };
        if !has_more {
            return self.say("there is nothing more to that side");
        }

        let shift = shift.moved(direction.step() * (viewport.room as isize / 2).max(1));
        let column = viewport.column_at(viewport.cut(self.view.preview.line(), shift), 0);
        self.view.preview.column = column;
        self.view.preview.shift = Some(shift);
    }

    pub(super) fn centre(&mut self) {
        if let Some(viewport) = Layout::of(self).viewport(self, Window::Front) {
            let top = viewport.line_above(self.view.preview.line(), viewport.height / 2);
            self.view.preview.cursor.top = top as usize - 1;
        }
    }

    /// Zooming centres the cursor, so that Vim's `zz` does what its users expect.
    pub(super) fn toggle_zoom(&mut self) {
        self.is_zoomed = !self.is_zoomed;
        self.centre();
    }

    pub(super) fn toggle_wrap(&mut self) {
        self.wraps = !self.wraps;
        self.view.preview.shift = None;
        self.say(if self.wraps {
            "long lines are wrapped"
        } else {
            "long lines are cut"
        });
    }

    pub(super) fn fold_block(&mut self) {
        let preview = &mut self.view.preview;
        let Some(document) = preview.shown().cloned() else {
            return;
        };

        match preview
            .folds
            .toggle(&document, preview.cursor.row as u32 + 1)
        {
            Some(line) => preview.cursor.row = line as usize - 1,
            None => self.say("this line is in no block to fold"),
        }
    }

    pub(super) fn fold_file(&mut self) {
        let preview = &mut self.view.preview;
        let Some(document) = preview.shown().cloned() else {
            return;
        };

        if preview.folds.is_empty() {
            preview.folds.close_all(&document);
            preview.cursor.row = preview.folds.shown_for(preview.line()) as usize - 1;
            if preview.folds.is_empty() {
                return self.say("this file has no block to fold");
            }
        } else {
            preview.folds = Folds::default();
        }
        self.centre();
    }
}

fn why_no_occurrence(lit: Option<&Occurrences>, among: Among, name: &str) -> String {
    let Some(lit) = lit.filter(|lit| !lit.all.is_empty()) else {
        return format!("could not work out where else this {name} is meant");
    };

    match among {
        _ if lit.is_cut => format!(
            "none that way among the nearest {} places; r and w list all",
            grouped(lit.all.len())
        ),
        Among::Occurrences => format!("nothing else in this file means this {name}"),
        Among::Writes => {
            format!("no other line of this file assigns to {name}; w also lists what may")
        }
    }
}
