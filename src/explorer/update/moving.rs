//! Moving within panes and between them. It does not know whether a key or the mouse asked.

use crate::engine::Relation;
use crate::explorer::layout::Layout;
use crate::explorer::state::{
    AtDefinition, Choice, Direction, Entry, Finds, Focus, Opening, Results, Row, State, Window,
};

impl State {
    /// Moves a pane's selection by so many rows.
    pub(super) fn step(&mut self, pane: Focus, by: isize) {
        let view = &mut self.view;
        match (pane, &mut view.choices, &mut view.results) {
            (Focus::Choices, Some(choices), _) => {
                choices.cursor.step(by, choices.items.len());
                choices.is_held = true;
                if let Some(listed) = &mut view.listed {
                    listed.row = None;
                }
            }
            (Focus::Results, _, Results::Matches(matches)) => matches.step(by),
            (Focus::Results, _, Results::Tree(tree)) => tree.step(by),
            (Focus::Results, _, Results::Facts(facts)) => facts.step(by),
            (Focus::Preview, ..) => view.preview.step(by),
            _ => {}
        }
    }

    /// Code scrolls with its cursor. In a list, the selection moves first.
    pub(super) fn scroll(&mut self, pane: Focus, by: isize) {
        match pane {
            Focus::Preview => self.view.preview.scroll(by),
            _ => self.step(pane, by),
        }
    }

    /// How far a page is in the active pane. One row stays in view from page to page.
    pub(super) fn page_rows(&self) -> isize {
        let layout = Layout::of(self);
        let rows = match self.view.active() {
            Focus::Choices => layout.choices.rows(),
            // Rows under the pinned heads must not be passed unseen, nor those of wrapped lines.
            Focus::Preview => layout
                .viewport(self, Window::Front)
                .map_or(0, |viewport| viewport.lines_in_sight()),
            Focus::Prompt | Focus::Results => layout.results.rows(),
        };
        rows.saturating_sub(1).max(1) as isize
    }

    /// It does not depend on what is on show, so that the way back is as long as the way there.
    pub(super) fn half_page_rows(&self) -> isize {
        match self.view.active() {
            Focus::Preview => (self.code_height() / 2).max(1) as isize,
            _ => (self.page_rows() + 1) / 2,
        }
    }

    /// How many lines of code the preview shows.
    pub(super) fn code_height(&self) -> usize {
        Layout::of(self).code.height.into()
    }

    pub(super) fn step_sideways(&mut self, direction: Direction) {
        let is_start = self.view.is_start();
        match (self.view.active(), &mut self.view.results) {
            (Focus::Choices, _) if is_start => self.step_in_folders(direction),
            (Focus::Results, Results::Facts(_)) => match direction {
                Direction::Forward => self.accept_fact(),
                Direction::Backward => self.view.focus = Focus::Choices,
            },
            (Focus::Preview, _) => self.view.preview.step_name(direction),
            (Focus::Results, Results::Matches(matches)) if matches.is_outline() => {
                matches.step_in_outline(direction)
            }
            (Focus::Results, Results::Tree(tree)) if tree.counts.is_none() => match direction {
                Direction::Forward => tree.step_in(),
                Direction::Backward => tree.step_out(),
            },
            _ => self
                .say("that key moves between names in the preview, and opens or closes in a tree"),
        }
    }

    /// Moves to the next or the previous file or section of the list.
    pub(super) fn leap(&mut self, direction: Direction, is_heading: fn(&Row) -> bool) {
        let Some(matches) = self.view.matches_mut() else {
            return self.say("that key works in a list of hits");
        };

        if !matches.leap(direction, is_heading) {
            self.say("there is no other in that direction");
        }
        self.view.focus = Focus::Results;
    }

    /// In the preview: the next of what was last sought, or else the list's next hit.
    pub(super) fn next_hit(&mut self, direction: Direction) {
        if !self.view.preview.sought.is_empty() {
            self.next_sought(direction);
            return;
        }

        if let Some(among) = self.view.preview.repeated {
            return self.step_occurrence(direction, among);
        }

        if let Some(stream) = self.view.stream() {
            let mut cursor = stream.cursor;
            cursor.step(direction.step(), stream.items.len());
            return self.select_choice(cursor.row);
        }

        if self.view.matches().is_none() && self.view.tree().is_none() {
            return self.say("there is no list of hits to go through");
        }

        // The preview follows the selection only while the focus is in the list.
        self.view.focus = Focus::Results;
        self.step(Focus::Results, direction.step());
        if let Some(matches) = self.view.matches_mut()
            && let Some(Row::More { .. }) = matches.selected_row()
        {
            matches.expand_file();
        }
        self.preview_selection();
        self.view.focus = Focus::Preview;
    }

    fn next_sought(&mut self, direction: Direction) {
        let height = self.code_height();
        match self.view.preview.next_sought(direction) {
            Some(line) => self.view.preview.go_to_sought(line, height),
            None => self.say(format!("{} is not in this file", self.view.preview.sought)),
        }
    }

    /// Sends the preview to the selection, even if it has been there and the user has moved on.
    pub(super) fn preview_selection(&mut self) {
        self.view.followed = None;
        self.settle();
    }

    /// Past the last pane of one window comes the first of the other.
    pub(super) fn change_pane(&mut self, direction: Direction) {
        let panes = self.panes();
        let present = panes
            .iter()
            .position(|&pane| pane == self.view.focus)
            .unwrap_or(0);
        let next = present
            .checked_add_signed(direction.step())
            .and_then(|next| panes.get(next));
        if let Some(&pane) = next {
            return self.focus(pane);
        }

        self.swap_windows();
        let panes = self.panes();
        self.focus(if direction == Direction::Forward {
            panes[0]
        } else {
            panes[panes.len() - 1]
        });
    }

    /// The panes that can have the focus, in order.
    pub(super) fn panes(&self) -> Vec<Focus> {
        let view = &self.view;
        let is_there = |pane: Focus| match pane {
            // A pinned place has asked nothing.
            Focus::Prompt => self.pinned_window() != Some(Window::Front) || view.choices.is_some(),
            Focus::Choices => view.choices.is_some(),
            Focus::Results => view.has_results(),
            Focus::Preview => view.preview.wanted.is_some(),
        };

        let mut panes = vec![
            Focus::Prompt,
            Focus::Choices,
            Focus::Results,
            Focus::Preview,
        ];
        panes.retain(|&pane| is_there(pane) || pane == view.focus);
        panes
    }

    pub(super) fn focus(&mut self, pane: Focus) {
        if self.view.focus == Focus::Prompt {
            self.remember_query();
        }
        // To leave the prompt is to settle on the selected choice.
        if pane != Focus::Prompt
            && let Some(choices) = &mut self.view.choices
        {
            choices.is_held = true;
        }
        self.view.focus = pane;
    }

    /// One step towards the prompt.
    pub(super) fn step_out(&mut self) {
        let has_results = self.view.has_results();
        if (self.view.stream().is_some() || self.view.is_start())
            && matches!(self.view.focus, Focus::Preview | Focus::Results)
        {
            self.view.focus = Focus::Choices;
            return;
        }
        if self.view.focus == Focus::Preview && has_results {
            self.view.focus = Focus::Results;
            return;
        }

        self.view.focus = Focus::Prompt;
        // A file that was opened by itself has no list to return to.
        if !has_results && self.view.choices.is_none() {
            self.new_prompt(Finds::Anything, "");
        }
    }

    /// Enter: one step away from the prompt.
    pub(super) fn accept(&mut self) {
        let is_in_prompt = self.view.focus == Focus::Prompt;
        match self.view.active() {
            Focus::Choices => self.accept_choice(),
            Focus::Preview => self.jump_to(Relation::Definitions, AtDefinition::OpenPage),
            Focus::Results if self.view.facts().is_some() => self.accept_fact(),
            _ if is_in_prompt && self.view.has_results() => self.focus(Focus::Results),
            _ => self.accept_row(),
        }
    }

    fn accept_choice(&mut self) {
        let Some(choice) = self.view.selected_choice().cloned() else {
            return;
        };
        match choice {
            Choice::Query(query, _) => {
                self.view.focus = Focus::Prompt;
                self.set_prompt(&query);
            }
            Choice::Symbol(_) => self.focus(Focus::Results),
            Choice::MorePlaces(_) => self.turn_start_to(Opening::Places),
            Choice::Resume(_) => self.resume_last_view(),
            Choice::Uncommitted(_) => self.open_change("."),
            Choice::Entry(Entry {
                folder: Some(folder),
                ..
            }) => self.accept_folder_row(folder.is_open),

            // From the prompt, the list is where letters start to be commands.
            Choice::Message(..) | Choice::Part(_) if self.view.focus == Focus::Prompt => {
                self.focus(Focus::Choices)
            }
            Choice::Frame(located) if located.file.is_none() => {
                self.say("this frame is not in the checkout")
            }
            Choice::Message(..) | Choice::Part(_) | Choice::Step(_) | Choice::Frame(_) => {
                self.focus(Focus::Preview)
            }
            Choice::File(_) | Choice::Place { .. } | Choice::Entry(_) => {
                if let Some(spot) = choice.spot(self.view.vantage()) {
                    self.visit(spot, Results::None);
                }
            }
        }
    }

    fn accept_row(&mut self) {
        if let Some(tree) = self.view.tree_mut().filter(|tree| tree.counts.is_some()) {
            return tree.enter_folder();
        }
        let Some(matches) = self.view.matches_mut() else {
            self.enter_preview();
            return;
        };

        match matches.selected_row().cloned() {
            Some(Row::Hit { .. } | Row::Context { .. } | Row::Function { .. }) => {
                matches.hold_selection();
                self.enter_preview();
            }
            Some(Row::File { .. } | Row::Section { .. }) => matches.toggle_fold(),
            Some(Row::More { .. }) => matches.expand_file(),
            Some(Row::Folder(count)) => matches.enter_folder(count.path),
            // An empty list offers the nearest name.
            None => {
                if let Some(name) = matches.nearest.first() {
                    let query = format!("refs:{name}");
                    self.new_prompt(Finds::Anything, &query);
                }
            }
        }
    }

    fn enter_preview(&mut self) {
        if let Some(spot) = self.view.selection() {
            self.remember_visit(&spot);
            self.preview_selection();
            self.focus(Focus::Preview);
        }
    }
}
