//! Clicks and the wheel. They do nothing that keys cannot.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::display::glyphs;
use crate::explorer::layout::{Layout, Pane, gutter_width};
use crate::explorer::state::{Cursor, Effect, Focus, Results, State, Tree};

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
        let Some((focus, _)) = self.pane_at(position) else {
            return;
        };

        // Code scrolls with its cursor. In a list, the selection moves first.
        if focus == Focus::Preview {
            let cursor = &mut self.view.preview.cursor;
            cursor.top = cursor.top.saturating_add_signed(by);
        }
        self.step(focus, by);
    }

    fn click(&mut self, position: Position) {
        let Some((focus, pane)) = self.pane_at(position) else {
            if Layout::of(self).prompt.contains(position) {
                self.focus(Focus::Prompt);
            }
            return;
        };

        let had_focus = self.view.focus == focus;
        let before = self.view.selection();
        self.focus(focus);

        let Some(row) = pane.row_at(position) else {
            return;
        };
        let cursor = self.cursor_of(focus);
        self.step(focus, (cursor.top + row) as isize - cursor.row as isize);
        if focus == Focus::Preview {
            self.go_to_screen_column(usize::from(position.x - pane.inner.x));
        }

        // A second click on the same thing is Enter.
        if had_focus && before.is_some() && self.view.selection() == before {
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
            (Focus::Results, _, Results::Tree(tree)) => tree.cursor,
            _ => self.view.preview.cursor,
        }
    }

    /// Puts the preview's cursor on the byte of its line that shows in a column of the pane.
    fn go_to_screen_column(&mut self, column: usize) {
        let preview = &self.view.preview;
        let Some(document) = preview.shown() else {
            return;
        };
        let column = column.saturating_sub(gutter_width(self, document));
        let text = preview.text_of(preview.line());

        let mut clicked = text.len();
        let mut end = 0;
        for (offset, _, width) in glyphs(text, self.settings.tab_width.into()) {
            end += width;
            if end > column {
                clicked = offset;
                break;
            }
        }
        self.view.preview.column = clicked as u32;
    }
}
