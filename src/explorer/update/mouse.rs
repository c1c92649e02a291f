//! Clicks and the wheel. They do nothing that keys cannot.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::explorer::layout::{Layout, Pane, gutter_width};
use crate::explorer::state::{Cursor, Effect, Focus, Results, State, Tree, Window};

/// How far one notch of the wheel scrolls.
const WHEEL_ROWS: isize = 3;

impl State {
    pub(super) fn toggle_mouse(&mut self) {
        self.has_mouse = !self.has_mouse;
        self.effects.push(Effect::SwitchMouse);

        let mode = if self.has_mouse { "on" } else { "off" };
        self.say(format!("the mouse is {mode}"));
    }

    pub(super) fn point(&mut self, mouse: MouseEvent) {
        if !self.has_mouse {
            return;
        }

        // A reply since the last frame can have left a list without its rows.
        self.settle();

        let position = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.turn_wheel(position, WHEEL_ROWS),
            MouseEventKind::ScrollUp => self.turn_wheel(position, -WHEEL_ROWS),
            MouseEventKind::Down(_) if self.overlay.is_some() => self.overlay = None,
            MouseEventKind::Down(MouseButton::Left) => self.click(position),
            _ => {}
        }
    }

    fn turn_wheel(&mut self, position: Position, by: isize) {
        if self.overlay.is_some() {
            self.scroll_overlay(by);
            return;
        }
        self.bring_to_front(position);
        if let Some((focus, _)) = self.pane_at(position) {
            self.scroll(focus, by);
        }
    }

    /// Goes to the other preview, if the pointer is on it.
    fn bring_to_front(&mut self, position: Position) -> bool {
        let is_aside = Layout::of(self).aside.outer.contains(position);
        if is_aside {
            self.go_to_other_preview();
        }
        is_aside
    }

    fn click(&mut self, position: Position) {
        if self.bring_to_front(position) {
            return;
        }
        let Some((focus, pane)) = self.pane_at(position) else {
            if Layout::of(self).prompt.contains(position) {
                self.focus(Focus::Prompt);
            }
            return;
        };

        let had_focus = self.view.focus == focus;
        let before = (self.cursor_of(focus).row, self.view.selection());

        // The focus changes the panes' sizes, so the code is asked what it shows before that.
        let row = pane.row_at(position);
        if let Some(row) = row.filter(|_| focus == Focus::Preview) {
            self.go_to_cell(row, usize::from(position.x - pane.inner.x));
        }
        self.focus(focus);

        let Some(row) = row else {
            return;
        };
        if focus != Focus::Preview {
            let cursor = self.cursor_of(focus);
            self.step(focus, (cursor.top + row) as isize - cursor.row as isize);
        }

        // A second click on the same thing is Enter.
        if had_focus && (self.cursor_of(focus).row, self.view.selection()) == before {
            self.accept();
        }
    }

    /// The pane under the pointer, if it can take the mouse.
    fn pane_at(&self, position: Position) -> Option<(Focus, Pane)> {
        let layout = Layout::of(self);
        let mut panes = [
            (Focus::Choices, layout.choices),
            (Focus::Results, layout.results),
            (Focus::Preview, layout.preview),
        ]
        .into_iter();
        let (focus, pane) = panes.find(|(_, pane)| pane.outer.contains(position))?;

        // While a tree is reloaded, the rows on show are not those that would move.
        if focus == Focus::Results && self.view.tree().is_some_and(Tree::is_reloading) {
            return None;
        }
        Some((focus, pane))
    }

    fn cursor_of(&self, pane: Focus) -> Cursor {
        match (pane, &self.view.choices, &self.view.results) {
            (Focus::Choices, Some(choices), _) => choices.cursor,
            (Focus::Results, _, Results::Matches(matches)) => matches.cursor,
            (Focus::Results, _, Results::Tree(tree)) => tree.counts.unwrap_or(tree.cursor),
            (Focus::Results, _, Results::Facts(facts)) => facts.cursor,
            _ => self.view.preview.cursor,
        }
    }

    /// Puts the preview's cursor on what shows at a row and a column of the pane.
    fn go_to_cell(&mut self, row: usize, column: usize) {
        let Some(viewport) = Layout::of(self).viewport(self, Window::Front) else {
            return;
        };
        let strips = viewport.strips();
        let pinned = viewport.pinned(&strips);
        let Some(&strip) = pinned.heads.get(row).or(strips.get(row)).or(strips.last()) else {
            return;
        };

        let gutter = gutter_width(self, Window::Front, viewport.document);
        self.view.preview.column = viewport.column_at(strip, column.saturating_sub(gutter));
        self.view.preview.cursor.row = strip.line as usize - 1;
    }
}
