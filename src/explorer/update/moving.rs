//! Moving within panes and between them, by key and by mouse.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::display::glyphs;
use crate::engine::Relation;
use crate::explorer::layout::{Layout, gutter_width};
use crate::explorer::state::{Choice, Focus, Results, Row, State};
use crate::user::Change;

const WHEEL_ROWS: isize = 3;

impl State {
    pub(super) fn step(&mut self, pane: Focus, by: isize) {
        let view = &mut self.view;
        match (pane, &mut view.choices, &mut view.results) {
            (Focus::Choices, Some(choices), _) => {
                choices.cursor.step(by, choices.items.len());
                (choices.is_held, view.listed) = (
                    true,
                    view.listed.take().map(|(symbol, _)| (symbol, usize::MAX)),
                );
            }
            (Focus::Results, _, Results::Matches(matches)) => matches.step(by),
            (Focus::Results, _, Results::Tree(tree)) => tree.cursor.step(by, tree.nodes.len()),
            (Focus::Preview, ..) => view.preview.cursor.step(
                by,
                view.preview
                    .shown()
                    .map_or(0, |document| document.line_count() as usize),
            ),
            _ => {}
        }
    }

    pub(super) fn page(&self) -> isize {
        let layout = Layout::of(self);
        let rows = match self.view.active() {
            Focus::Choices => layout.choices.rows(),
            Focus::Preview => self.code_height(),
            _ => layout.results.rows(),
        };
        rows.saturating_sub(1).max(1) as isize
    }

    pub(super) fn code_height(&self) -> usize {
        Layout::of(self).code(self).height.into()
    }

    fn panes(&self) -> Vec<Focus> {
        let view = &self.view;
        let present = [
            (Focus::Prompt, true),
            (Focus::Choices, view.choices.is_some()),
            (Focus::Results, !matches!(view.results, Results::None)),
            (Focus::Preview, view.preview.wanted.is_some()),
        ];
        present
            .into_iter()
            .filter(|&(pane, is_there)| is_there || pane == view.focus)
            .map(|(pane, _)| pane)
            .collect()
    }

    pub(super) fn change_pane(&mut self, is_forward: bool) {
        let panes = self.panes();
        let position = panes
            .iter()
            .position(|&pane| pane == self.view.focus)
            .unwrap_or(0);
        self.focus(panes[(position + if is_forward { 1 } else { panes.len() - 1 }) % panes.len()]);
    }

    fn focus(&mut self, pane: Focus) {
        if self.view.focus == Focus::Prompt {
            self.remember_query();
        }
        self.view
            .choices
            .iter_mut()
            .for_each(|choices| choices.is_held |= pane != Focus::Prompt);
        self.view.focus = pane;
    }

    /// One step towards the prompt.
    pub(super) fn step_out(&mut self) {
        let has_results = !matches!(self.view.results, Results::None);
        self.view.focus = if self.view.focus == Focus::Preview && has_results {
            Focus::Results
        } else {
            Focus::Prompt
        };
        if self.view.focus == Focus::Prompt && !has_results && self.view.choices.is_none() {
            self.new_prompt("", 0, false);
        }
    }

    pub(super) fn accept(&mut self) {
        match self.view.active() {
            Focus::Choices => match self
                .view
                .choices
                .as_ref()
                .and_then(|choices| choices.selected())
            {
                Some(Choice::Query(query, _)) => {
                    self.view.focus = Focus::Prompt;
                    self.set_prompt(&query.clone());
                }
                Some(Choice::Symbol(_)) => self.focus(Focus::Results),
                Some(other) => other
                    .spot()
                    .into_iter()
                    .for_each(|spot| self.visit(spot, Results::None)),
                None => {}
            },
            Focus::Preview => self.jump_to(Relation::Definitions, true),
            _ if self.view.focus == Focus::Prompt
                && !matches!(self.view.results, Results::None) =>
            {
                self.focus(Focus::Results)
            }
            _ => self.accept_row(),
        }
    }

    fn accept_row(&mut self) {
        if let Some(matches) = self.view.matches_mut() {
            match matches.selected_row().cloned() {
                Some(Row::More { group, .. }) => {
                    matches.select(matches.cursor.row);
                    matches
                        .expanded
                        .insert(matches.groups[group].file.path.clone());
                    return matches.sifted = None;
                }
                Some(Row::Folder { path, .. }) => {
                    (matches.folder, matches.counts_folders, matches.sifted) = (*path, false, None);
                    return matches.cursor = Default::default();
                }
                Some(Row::File { .. } | Row::Section { .. }) => return self.fold(),
                None => {
                    return matches
                        .nearest
                        .first()
                        .cloned()
                        .into_iter()
                        .for_each(|name| self.new_prompt(&format!("refs:{name}"), 0, false));
                }
                Some(_) => matches.select(matches.cursor.row),
            }
        }
        if let Some(spot) = self.view.selection() {
            self.remember(Change::Visit(spot.stored()));
            self.view.followed = None;
            self.settle();
            self.focus(Focus::Preview);
        }
    }

    pub(super) fn fold(&mut self) {
        match &mut self.view.results {
            Results::Tree(tree) => _ = tree.set_open(true) || tree.set_open(false),
            Results::Matches(matches) => matches.toggle_fold(),
            Results::None => {}
        }
    }

    pub(super) fn sideways(&mut self, is_right: bool) {
        match (self.view.active(), &mut self.view.results) {
            (Focus::Preview, _) => self.view.preview.step_name(is_right),
            (Focus::Results, Results::Tree(tree)) if !tree.nodes.is_empty() => {
                let row = tree.cursor.row;
                if !tree.set_open(is_right) {
                    tree.cursor.row = if is_right {
                        (row + 1).min(tree.nodes.len() - 1)
                    } else {
                        tree.parent(row).unwrap_or(row)
                    };
                }
            }
            _ => {}
        }
    }

    /// In the preview: the next line with the sought text, or else the list's next hit.
    pub(super) fn next_hit(&mut self, is_forward: bool) {
        let height = self.code_height();
        if !self.view.preview.sought.is_empty() {
            if !self.view.preview.find(is_forward, false, height) {
                self.say(format!("{} is not in this file", self.view.preview.sought));
            }
            return;
        }
        self.view.focus = Focus::Results;
        self.step(Focus::Results, if is_forward { 1 } else { -1 });
        if self
            .view
            .matches()
            .is_some_and(|matches| matches!(matches.selected_row(), Some(Row::More { .. })))
        {
            self.accept_row();
        }
        self.view.followed = None;
        self.settle();
        self.view.focus = Focus::Preview;
    }

    pub(super) fn point(&mut self, mouse: MouseEvent) {
        let (layout, position) = (Layout::of(self), Position::new(mouse.column, mouse.row));
        let panes = [
            (Focus::Choices, layout.choices),
            (Focus::Results, layout.results),
            (Focus::Preview, layout.preview),
        ];
        let under = panes
            .into_iter()
            .find(|(_, pane)| pane.outer.contains(position));
        match (mouse.kind, under) {
            _ if !self.has_mouse => {}
            (MouseEventKind::ScrollDown | MouseEventKind::ScrollUp, _)
                if self.overlay.is_some() =>
            {
                self.scroll_overlay(if mouse.kind == MouseEventKind::ScrollUp {
                    -WHEEL_ROWS
                } else {
                    WHEEL_ROWS
                })
            }
            (MouseEventKind::Down(_), _) if self.overlay.is_some() => self.overlay = None,
            (_, Some((Focus::Results, _))) if matches!(&self.view.results, Results::Tree(tree) if tree.is_reloading()) =>
                {}
            (MouseEventKind::ScrollDown | MouseEventKind::ScrollUp, Some((pane, _))) => {
                let by = if mouse.kind == MouseEventKind::ScrollUp {
                    -WHEEL_ROWS
                } else {
                    WHEEL_ROWS
                };
                self.view.preview.cursor.top = self
                    .view
                    .preview
                    .cursor
                    .top
                    .saturating_add_signed(if pane == Focus::Preview { by } else { 0 });
                self.step(pane, by);
            }
            (MouseEventKind::Down(MouseButton::Left), Some((focus, pane))) => {
                let was_selected = self.view.focus == focus && self.view.selection().is_some();
                let before = self.view.selection();
                self.focus(focus);
                if let Some(row) = pane.row_at(position) {
                    self.click(focus, row, position.x - pane.inner.x);
                    // A second click on the same thing is Enter.
                    if was_selected && self.view.selection() == before {
                        self.accept();
                    }
                }
            }
            (MouseEventKind::Down(MouseButton::Left), None) if layout.prompt.contains(position) => {
                self.focus(Focus::Prompt)
            }
            _ => {}
        }
    }

    fn click(&mut self, pane: Focus, row: usize, column: u16) {
        let cursor = match (pane, &self.view.choices, &self.view.results) {
            (Focus::Choices, Some(choices), _) => choices.cursor,
            (Focus::Results, _, Results::Matches(matches)) => matches.cursor,
            (Focus::Results, _, Results::Tree(tree)) => tree.cursor,
            _ => self.view.preview.cursor,
        };
        self.step(pane, (cursor.top + row) as isize - cursor.row as isize);
        if let Some(document) = &self
            .view
            .preview
            .shown()
            .filter(|_| pane == Focus::Preview)
            .cloned()
        {
            let (mut left, line) = (
                usize::from(column).saturating_sub(gutter_width(self, document)),
                document.line(self.view.preview.line()),
            );
            let mut glyphs = glyphs(line.of(document.text()), self.settings.tab_width.into());
            let clicked = glyphs
                .find(|&(.., width)| left.checked_sub(width).map(|rest| left = rest).is_none());
            self.view.preview.column = clicked.map_or(line.len(), |(offset, ..)| offset) as u32;
        }
    }
}
