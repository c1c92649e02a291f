//! What the first screen has to ask for, and the replies that it takes in. As in `requests`, nothing
//! here knows which key led to the state.

use crate::display::visible;
use crate::engine::{Area, Reply, Request, Slot, Thoroughness, Vantage, is_within};
use crate::explorer::state::{
    Choice, Completeness, Effect, Facts, Focus, Offer, Opening, Results, Spot, State,
};

impl State {
    pub(super) fn settle_start(&mut self) {
        if !self.view.is_start() {
            return self.leave_start();
        }

        self.ask_for_overview();
        self.ask_for_whereabouts();
        self.list_start();
        self.list_selected_folder();
    }

    /// What was being counted for it would only take the cores from what the user asks now.
    fn leave_start(&mut self) {
        if std::mem::take(&mut self.overview.is_comparing) {
            self.overview.uncommitted.key = None;
            self.effects.push(Effect::Cancel(Slot::Uncommitted));
        }
    }

    fn ask_for_overview(&mut self) {
        let generation = self.index.generation;
        let revision = self.view.home.revision.clone();

        let key = (revision.clone(), generation);
        if self.overview.folders.key.as_ref() != Some(&key) {
            let is_of_other_tree = self
                .overview
                .folders
                .key
                .as_ref()
                .is_some_and(|(old, _)| *old != revision);
            self.overview.folders.answer.take_if(|_| is_of_other_tree);

            let ticket = self.ask_at(Vantage::at(revision.clone()), Request::Folders);
            self.overview.folders.begin(key, ticket);
        }

        let is_due =
            self.overview.uncommitted.key != Some(generation) && !self.overview.is_comparing;
        if is_due && revision.is_working() && !self.is_partial() {
            let ticket = self.ask_at(Vantage::default(), Request::Uncommitted);
            self.overview.uncommitted.begin(generation, ticket);
            self.overview.is_comparing = true;
        }
    }

    /// A bookmark that is removed changes nothing for the others.
    fn ask_for_whereabouts(&mut self) {
        let bookmarks = &self.memory.bookmarks;
        let asked = self.overview.whereabouts.key.as_ref();
        let has_all = asked
            .is_some_and(|(known, _)| bookmarks.iter().all(|bookmark| known.contains(bookmark)));
        let is_current = asked.is_some_and(|&(_, generation)| {
            generation == self.index.generation || self.overview.is_seeking
        });
        if bookmarks.is_empty() || has_all && is_current {
            return;
        }

        // The old answer stays on show only for as long as it is of the same list.
        let is_same = asked.is_some_and(|(known, _)| known == bookmarks);
        let key = (bookmarks.clone(), self.index.generation);
        let lines = bookmarks
            .iter()
            .map(|bookmark| Spot::of_stored(bookmark).sought())
            .collect();
        let ticket = self.ask_at(Vantage::default(), Request::Whereabouts(lines));

        self.overview.whereabouts.answer.take_if(|_| !is_same);
        self.overview.whereabouts.begin(key, ticket);
        self.overview.is_seeking = true;
    }

    pub(super) fn receive_whereabouts(&mut self, reply: Reply) {
        self.overview.is_seeking = false;
        if let Reply::Whereabouts(found) = reply {
            self.overview.whereabouts.answer = Some(found);
            self.renew_start();
        }
    }

    pub(super) fn receive_folders(&mut self, reply: Reply) {
        self.overview.folders.answer = Some(match reply {
            Reply::Folders(folders) => folders,
            _ => Default::default(),
        });
        self.renew_start();
    }

    /// Nobody has asked, so it is not worth a warning that Git could not tell.
    pub(super) fn receive_uncommitted(&mut self, reply: Reply) {
        self.overview.is_comparing = false;
        self.overview.uncommitted.answer = match reply {
            Reply::Uncommitted(work) => Some(work),
            _ => None,
        };
        self.renew_start();
    }

    pub(super) fn receive_facts(&mut self, reply: Reply) {
        match (reply, &mut self.view.results) {
            (Reply::Survey(survey), Results::Facts(facts)) => facts.receive(*survey),
            (Reply::Failed(why), Results::Facts(facts)) => {
                facts.is_surveying = false;
                self.warn(why);
            }
            _ => {}
        }
    }

    /// Has the list made again, if it is on show.
    pub(super) fn renew_start(&mut self) {
        if self.view.is_start() {
            self.view.renew_choices();
        }
    }

    fn list_start(&mut self) {
        let Some(Offer::Start(opening)) = self
            .view
            .choices
            .as_ref()
            .filter(|choices| choices.ticket.is_none())
            .map(|choices| &choices.offer)
        else {
            return;
        };
        let opening = opening.clone();
        let items = self.start_items(&opening);
        let is_whole = self.overview.folders.answer.is_some() && !self.is_partial();
        let Some(choices) = &mut self.view.choices else {
            return;
        };

        let total = items.len();
        choices.fill(items, total, Completeness::Complete);
        choices.ticket = Some(self.overview.folders.ticket);

        // A folder that holds only another has that one's row.
        if let Opening::Path(path) = opening {
            let is_it = |choice: &Choice| {
                choice
                    .entry()
                    .is_some_and(|entry| is_within(&entry.path, &path))
            };
            let row = choices.items.iter().position(is_it);
            if row.is_some() || is_whole {
                choices.offer = Offer::Start(Opening::Top);
            }

            choices.cursor.row = row.unwrap_or(choices.cursor.row);
            choices.is_held = true;
            if row.is_none() && is_whole {
                self.say(format!("{} is not in the index", visible(&path)));
            }
        }
    }

    /// The lower list follows the folder that is selected in the tree.
    pub(super) fn list_selected_folder(&mut self) {
        let Some(folder) = self.view.selected_choice().and_then(Choice::summarised) else {
            return self.close_facts();
        };
        if self.view.facts().is_none_or(|facts| facts.folder != folder) {
            self.view.results = Results::Facts(Facts::new(folder).into());
        }

        let thoroughness = if self.is_partial() {
            Thoroughness::OwnFiles
        } else {
            Thoroughness::Whole
        };
        let key = (self.index.generation, thoroughness);
        let Some(facts) = self
            .view
            .facts()
            .filter(|facts| facts.survey.key != Some(key) && !facts.is_surveying)
        else {
            return;
        };

        let ticket = self.ask(Request::Survey(Area::whole(&facts.folder), thoroughness));
        if let Results::Facts(facts) = &mut self.view.results {
            facts.survey.begin(key, ticket);
            facts.is_surveying = true;
        }
    }

    fn close_facts(&mut self) {
        self.view.results = Results::None;
        if self.view.focus == Focus::Results {
            self.view.focus = Focus::Choices;
        }
    }
}
