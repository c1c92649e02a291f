//! Leaving one view for another, and back and forward. It does not decide what a new view shows.

use crate::engine::Slot;
use crate::explorer::state::{Effect, Finds, Focus, Results, Spot, State, View};
use crate::user::Change;

/// How many views are kept to go back to.
const MOST_VIEWS: usize = 100;
/// How many hits all of those hold.
const MOST_HITS: usize = 50_000;
/// How many bytes all of their previews hold.
const MOST_TEXT: usize = 8 << 20;

impl State {
    /// Opens a list, with the preview where it was until the list has something to show.
    pub(super) fn open(&mut self, results: impl Into<Results>) {
        let is_of_change = self.view.finds == Finds::Change;
        self.go(View {
            // The prompt keeps its text, so that Ctrl-C still clears it and does not quit.
            prompt: self.view.prompt.clone(),
            finds: if is_of_change {
                Finds::Anything
            } else {
                self.view.finds
            },
            home: self.view.selected_vantage(),
            results: results.into(),
            focus: Focus::Results,
            preview: self.view.preview.clone(),
            ..View::default()
        });
    }

    /// Shows a place beside a list, with the cursor in the preview.
    pub(super) fn visit(&mut self, spot: Spot, results: Results) {
        self.open(results);

        let spot = spot.seen_from(self.view.vantage());

        // Without its line's text, a place could not be found again.
        if spot.text.is_some() {
            self.remember_visit(&spot);
        }
        self.view.preview.show(spot);
        self.view.focus = Focus::Preview;
    }

    pub(super) fn remember_visit(&mut self, spot: &Spot) {
        if spot.is_on_disk() {
            self.remember(Change::Visit(spot.stored()));
        }
    }

    /// Leaves the view for a new one.
    pub(super) fn go(&mut self, mut view: View) {
        // Blame stays on, except in a commit that it has led to.
        view.shows_blame = self.view.shows_blame && view.stream().is_none();

        self.remember_query();
        let left = self.switch_to(view);
        self.back.push(left);
        self.forward.clear();

        let excess = self.back.len().saturating_sub(MOST_VIEWS);
        self.back.drain(..excess);
        self.forget_long_lists();
        self.forget_large_files();
    }

    pub(super) fn go_back(&mut self) {
        // Enter led from such a list into its preview, with no view between.
        if self.view.stream().is_some() && self.view.focus == Focus::Preview {
            self.step_out();
        } else if let Some(view) = self.back.pop() {
            let left = self.switch_to(view);
            self.forward.push(left);
        } else if self.view.focus == Focus::Prompt {
            self.say("nothing to go back to");
        } else {
            self.step_out();
        }
    }

    pub(super) fn go_forward(&mut self) {
        if let Some(view) = self.forward.pop() {
            let left = self.switch_to(view);
            self.back.push(left);
        } else {
            self.say("nothing to go forward to");
        }
    }

    /// Returns the view that was on show.
    fn switch_to(&mut self, mut view: View) -> View {
        self.cancel();
        self.effects.push(Effect::Cancel(Slot::Choices));
        view.resume();
        std::mem::replace(&mut self.view, view)
    }

    /// The lists that are let go are searched for again if the user returns.
    fn forget_long_lists(&mut self) {
        let mut kept = 0;
        for view in self.back.iter_mut().rev() {
            let hits = match &view.results {
                Results::Matches(matches) => matches.held_hits(),
                Results::Tree(tree) => tree.nodes.len(),
                Results::Facts(_) | Results::None => 0,
            };
            if kept + hits <= MOST_HITS {
                kept += hits;
                continue;
            }

            match &mut view.results {
                Results::Matches(matches) => matches.forget_hits(),
                Results::Tree(tree) => tree.forget_branches(),
                Results::Facts(_) | Results::None => {}
            }
        }
    }

    fn forget_large_files(&mut self) {
        let mut kept = 0;
        // The view that was just left shares its file with the new one.
        for view in self.back.iter_mut().rev().skip(1) {
            let document = view.preview.shown();
            let bytes = document.map_or(0, |document| document.text().len());
            if kept + bytes <= MOST_TEXT {
                kept += bytes;
            } else {
                view.preview.forget_file();
            }
        }
    }
}
