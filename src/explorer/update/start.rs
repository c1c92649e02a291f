//! The first screen: what it has to ask for, and what its keys do.

use bstr::BString;

use crate::display::{map, visible};
use crate::engine::{
    Area, Question, Reply, Request, Slot, Target, Thoroughness, Vantage, folder_of, is_outside,
    is_within,
};
use crate::explorer::state::{
    Choice, Completeness, Direction, Effect, Fact, Facts, Finds, Focus, Matches, Offer, Opening,
    Results, State,
};

impl State {
    pub(super) fn settle_start(&mut self) {
        if !self.view.is_start() {
            return self.leave_start();
        }

        self.ask_for_overview();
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
        let Some(folder) = self.view.selected_choice().and_then(Choice::folder) else {
            return self.close_facts();
        };
        if self
            .view
            .facts()
            .is_none_or(|facts| facts.folder != *folder)
        {
            self.view.results = Results::Facts(Facts::new(folder.clone()).into());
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

    pub(super) fn open_start(&mut self, opening: Opening) {
        self.new_prompt(Finds::Anything, "");
        self.turn_start_to(opening);
    }

    pub(super) fn turn_start_to(&mut self, opening: Opening) {
        if let Opening::Path(path) = &opening {
            self.overview.open_down_to(path);
        }
        if let Some(choices) = &mut self.view.choices {
            choices.offer = Offer::Start(opening);
            choices.ticket = None;
        }
    }

    /// The selected folder, or else the file that is selected or on show.
    fn selected_path(&self) -> Option<(BString, Option<BString>)> {
        let view = &self.view;
        if let Some(folder) = view
            .selected_choice()
            .and_then(Choice::folder)
            .filter(|_| view.focus != Focus::Preview)
        {
            return Some((folder.clone(), None));
        }

        let spot = view
            .selection()
            .or_else(|| view.preview.spot())
            .filter(|spot| spot.prose.is_none())?;
        Some((folder_of(&spot.place.path).into(), Some(spot.place.path)))
    }

    pub(super) fn reveal(&mut self) {
        let path = self
            .selected_path()
            .map(|(folder, file)| file.unwrap_or(folder))
            .unwrap_or_default();
        if is_outside(&path) {
            return self.say("this file is outside the checkout");
        }

        if !self.view.is_start() {
            self.new_prompt(Finds::Anything, "");
        }
        self.turn_start_to(Opening::Path(path));
        self.view.focus = Focus::Choices;
    }

    pub(super) fn search_here(&mut self) {
        let Some((folder, _)) = self.selected_path() else {
            return self.say("no folder or file is selected");
        };
        self.search_in(folder, Finds::Anything, "");
    }

    fn search_in(&mut self, folder: BString, finds: Finds, text: &str) {
        self.new_prompt(finds, "");
        self.view.within = folder;
        self.set_prompt(text);
    }

    /// Backspace or Esc in an empty prompt. Says whether there was a limit.
    pub(super) fn lift_limit(&mut self) -> bool {
        let is_limited = !self.view.within.is_empty() && self.view.prompt.value().is_empty();
        if is_limited {
            self.view.within.clear();
            if !self.view.is_start() {
                self.read_prompt();
            }
        }
        is_limited
    }

    /// Forward opens a folder, or moves down. Backward closes it, or moves to its parent.
    pub(super) fn step_in_folders(&mut self, direction: Direction) {
        let Some(choices) = &mut self.view.choices else {
            return;
        };
        let Some(entry) = choices.selected().and_then(Choice::entry) else {
            return self.say("that key opens or closes a folder of the tree");
        };

        let is_open = entry
            .folder
            .as_ref()
            .filter(|_| entry.depth > 0)
            .map(|folder| folder.is_open);
        match (direction, is_open) {
            (Direction::Forward, Some(false)) | (Direction::Backward, Some(true)) => {
                self.toggle_folder()
            }
            (Direction::Forward, _) => self.step(Focus::Choices, 1),
            (Direction::Backward, _) => {
                let is_parent = |choice: &Choice| {
                    choice
                        .entry()
                        .is_some_and(|other| other.depth < entry.depth)
                };
                let above = &choices.items[..choices.cursor.row];
                choices.cursor.row = above
                    .iter()
                    .rposition(is_parent)
                    .unwrap_or(choices.cursor.row);
            }
        }
    }

    pub(super) fn toggle_folder(&mut self) {
        let Some(folder) = self
            .view
            .selected_choice()
            .and_then(Choice::folder)
            .filter(|folder| !folder.is_empty())
        else {
            return self.say("that key opens or closes a folder of the tree");
        };
        if !self.overview.opened.remove(folder) {
            self.overview.opened.insert(folder.clone());
        }
        self.step(Focus::Choices, 0);
        self.renew_start();
    }

    pub(super) fn close_folders(&mut self) {
        let selected = self.view.selected_choice().and_then(Choice::entry);
        let outermost = selected.and_then(|entry| entry.path.split(|&byte| byte == b'/').next());
        let opening = outermost.map_or(Opening::Top, |name| Opening::Path(name.into()));

        self.overview.opened.clear();
        self.turn_start_to(opening);
    }

    /// Enter opens a folder, and on one that is open goes to its summary.
    pub(super) fn accept_folder_row(&mut self, is_open: bool) {
        if is_open {
            self.focus(Focus::Results);
        } else {
            self.toggle_folder();
        }
    }

    pub(super) fn accept_fact(&mut self) {
        let Some((facts, fact)) = self
            .view
            .facts()
            .and_then(|facts| Some((facts, facts.selected()?.clone())))
        else {
            return;
        };
        let own = Area::whole(&facts.folder);
        let spot = facts.spot();

        match fact {
            Fact::Size => self.search_in(own.folder, Finds::Files, ""),
            Fact::Language(share, _) => self.search_in(
                own.folder,
                Finds::Files,
                &format!("type:{} ", share.language),
            ),
            Fact::Readme(_) | Fact::Entry(_) => self.visit(spot.unwrap_or_default(), Results::None),
            Fact::Part(part) => self.show_part(part.area),
            Fact::DependsOn(other) => self.open_dependency(own, other.area),
            Fact::UsedBy(other) => self.open_dependency(other.area, own),
            Fact::MostUsed(popular) => {
                let title = popular.symbol.name.clone();
                self.open(Matches::new(
                    title,
                    Question::Page(Target::Symbol(popular.symbol)),
                ));
            }
        }
    }

    /// For the files that lie directly in a folder, the first of them.
    fn show_part(&mut self, area: Area) {
        let folders = self.overview.folders.answer.as_ref();
        let file = folders
            .filter(|_| area.is_shallow)
            .and_then(|folders| folders.first_file(&area));
        self.turn_start_to(Opening::Path(
            file.map_or(area.folder.clone(), BString::from),
        ));
        self.view.focus = Focus::Choices;
    }

    fn open_dependency(&mut self, from: Area, to: Area) {
        let title = format!("{} includes {}", map::area(&from), map::area(&to));
        self.open(Matches::new(title, Question::Dependency { from, to }));
    }
}
