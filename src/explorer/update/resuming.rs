//! Writes the view down as it changes, so that it outlasts any end, and makes it again in a later run.

use crate::engine::{Bare, ChangeName, Provenance, Query, frames_in};
use crate::explorer::state::{
    Aside, Choices, Finds, Focus, Lower, MOST_CONTEXT, Matches, Offer, Opening, Results, Sitting,
    Spot, State, StoredView, Upper, View,
};
use crate::user::{self, Change, StoredBytes};

/// Whether it is the first screen, as nobody has touched it.
fn is_blank(view: &View) -> bool {
    let is_untouched = view.is_start()
        && view
            .choices
            .as_ref()
            .is_some_and(|choices| !choices.is_held);
    is_untouched || view.choices.is_none() && !view.has_results() && view.preview.wanted.is_none()
}

impl State {
    /// What the next run can resume, if that is not what it was.
    pub fn changed_view(&mut self) -> Option<Change> {
        if self.view.resuming.is_some() {
            return None;
        }

        // Ctrl-C clears the prompt before it quits, and that must not wipe out what was on show.
        let mut views = std::iter::once(&self.view).chain(self.back.iter().rev());
        let sitting = views
            .find(|view| !is_blank(view))
            .map(|view| self.sitting(view));
        if sitting == self.saved {
            return None;
        }

        self.saved = sitting;
        let Some(sitting) = &self.saved else {
            return Some(Change::Leave(
                self.memory.last_view.clone().unwrap_or_default(),
            ));
        };
        let front = &sitting.front;
        Some(Change::Leave(user::View {
            prompt: if front.finds == Finds::Anything {
                front.prompt.clone()
            } else {
                String::new()
            },
            place: front.place.clone().filter(|_| front.focus != Focus::Prompt),
            title: front.title.clone(),
            whole: serde_json::to_value(sitting).ok()?,
        }))
    }

    fn sitting(&self, front: &View) -> Sitting {
        Sitting {
            front: StoredView::of(front),
            aside: self.aside.as_ref().map(|aside| StoredView::of(&aside.view)),
            is_aside_pinned: self.aside.as_ref().is_some_and(|aside| aside.is_pinned),
            is_zoomed: self.is_zoomed,
            wraps: self.wraps,
            hides_tests: self.sifting.hidden.contains(Provenance::TEST),
            hides_generated: self.sifting.hidden.contains(Provenance::GENERATED),
            context: self.sifting.context,
            open_folders: self
                .overview
                .opened
                .iter()
                .cloned()
                .map(StoredBytes)
                .collect(),
        }
    }

    /// Back then leads to the first screen.
    pub(super) fn resume_last_view(&mut self) {
        let Some(last) = self.memory.last_view.clone() else {
            return;
        };
        self.go(View {
            home: self.view.home.clone(),
            ..View::default()
        });

        // The first release kept only the prompt and the place.
        let Ok(sitting) = serde_json::from_value::<Sitting>(last.whole) else {
            self.set_prompt(&last.prompt);
            if let Some(place) = &last.place {
                self.start_at(Spot::of_stored(place));
            }
            return;
        };

        self.is_zoomed = sitting.is_zoomed;
        self.wraps = sitting.wraps;
        self.sifting
            .hidden
            .set(Provenance::TEST, sitting.hides_tests);
        self.sifting
            .hidden
            .set(Provenance::GENERATED, sitting.hides_generated);
        self.sifting.context = sitting.context.min(MOST_CONTEXT);
        self.overview.opened = sitting
            .open_folders
            .into_iter()
            .map(|folder| folder.0)
            .collect();

        if let Some(stored) = sitting.aside {
            let fresh = self.view.clone();
            self.restore(stored);
            let view = std::mem::replace(&mut self.view, fresh);
            self.aside = Some(Aside {
                is_pinned: sitting.is_aside_pinned,
                ..Aside::pinned(view)
            });
        }
        self.restore(sitting.front);
    }

    /// Asks the questions of a stored view. What rests on its upper list has to wait for that.
    fn restore(&mut self, stored: StoredView) {
        // `--rev` outranks the revision that was on show.
        let is_at_revision = !self.view.home.revision.is_working();
        if !is_at_revision {
            self.view.home = stored.home.vantage();
        }
        self.view.prompt = stored.prompt.as_str().into();
        self.view.finds = stored.finds;
        self.view.within = stored.within.0.clone();
        self.view.shows_blame = stored.shows_blame;

        match &stored.upper {
            Some(upper) => self.restore_upper(upper, &stored),
            None => self.view.results = self.restored_results(&stored).unwrap_or_default(),
        }

        // Elsewhere the preview follows the selection.
        if let Some(place) = stored
            .place
            .as_ref()
            .filter(|_| stored.focus == Focus::Preview || stored.lower.is_none())
        {
            let vantage = if is_at_revision {
                self.view.home.clone()
            } else {
                stored.place_vantage.vantage()
            };
            self.view
                .preview
                .show(Spot::of_stored(place).seen_from(&vantage));
            self.view.preview.stored_folds.clone_from(&stored.folds);
        }

        let has_nothing = self.view.choices.is_none()
            && !self.view.has_results()
            && self.view.preview.wanted.is_none();
        if has_nothing {
            self.read_prompt();
        } else if stored.focus == Focus::Preview && self.view.preview.wanted.is_some() {
            self.view.focus = Focus::Preview;
        } else if stored.focus != Focus::Prompt {
            // Letters must be commands from the first key on, though their pane has yet to come.
            self.view.focus = if self.view.choices.is_some() {
                Focus::Choices
            } else {
                Focus::Results
            };
        }
        self.view.resuming = Some(stored.into());
    }

    fn restore_upper(&mut self, upper: &Upper, stored: &StoredView) {
        let offer = match upper {
            Upper::Prompt => None,
            Upper::Change(name) => Some(Offer::Change(ChangeName::Typed(name.clone()))),
            Upper::Patch(text) => Some(Offer::Change(ChangeName::Patch(text.0[..].into()))),
            Upper::History(target) => target.target().map(Offer::History),
            Upper::Trace(text) => Some(Offer::Trace(frames_in(text).into(), text.as_str().into())),
        };

        match offer {
            Some(offer) => self.view.choices = Some(Choices::new(offer, Vec::new())),
            None => self.read_prompt(),
        }
        if let Some(path) = stored.path.as_ref().filter(|_| self.view.is_start()) {
            self.turn_start_to(Opening::Path(path.0.clone()));
        }
    }

    /// The lower list, where it asks a question of its own.
    fn restored_results(&self, stored: &StoredView) -> Option<Results> {
        match stored.lower.as_ref()? {
            Lower::List(list) if list.is_search => {
                let query = Query::parse(&list.title, Bare::Text).ok()?;
                Some(self.search(list.title.clone(), query).into())
            }
            Lower::List(list) => Some(Matches::new(list.title.clone(), list.question()?).into()),
            Lower::Tree(tree) => Some(Results::Tree(tree.tree(self.index.generation)?.into())),
            Lower::Summary(_) => None,
        }
    }

    /// Once the upper list is whole, restores the selections, the focus, and what was done to the lower.
    pub(super) fn settle_resuming(&mut self) {
        let is_coming = |choices: &Choices| !choices.is_complete || !choices.is_current;
        let lacks_tree = self.lacks_tree();
        let is_early = self
            .view
            .choices
            .as_ref()
            .is_some_and(|choices| is_coming(choices) || self.is_partial());
        let Some(stored) = self.view.resuming.take_if(|_| !is_early && !lacks_tree) else {
            return;
        };

        let is_start = self.view.is_start();
        if let Some(choices) = self
            .view
            .choices
            .as_mut()
            .filter(|_| !is_start || stored.path.is_none())
        {
            let found = stored
                .choice()
                .and_then(|choice| choice.row_among(&choices.items));
            choices.cursor.row = found
                .unwrap_or(stored.row)
                .min(choices.items.len().saturating_sub(1));
            choices.is_held = true;
            self.view.listed = None;
            self.list_selected_symbol();
        }
        if is_start {
            self.list_selected_folder();
        }

        self.restore_lower(&stored);
        if self.panes().contains(&stored.focus) {
            self.view.focus = stored.focus;
        }
    }

    fn restore_lower(&mut self, stored: &StoredView) {
        // Under a symbol, the user can have switched to all lines with its name.
        let was_search = matches!(&stored.lower, Some(Lower::List(list)) if list.is_search);
        if was_search
            && self.view.listed.is_some()
            && let Some(results) = self.restored_results(stored)
        {
            self.view.results = results;
        }

        match (&stored.lower, &mut self.view.results) {
            (Some(Lower::List(list)), Results::Matches(matches)) => list.apply_to(matches),
            (Some(Lower::Summary(row)), Results::Facts(facts)) => facts.wanted_row = Some(*row),
            _ => {}
        }
    }
}
