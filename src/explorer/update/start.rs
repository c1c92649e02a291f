//! What the keys of the first screen do, and those that lead to it.

use bstr::BString;

use crate::display::map;
use crate::engine::{Area, Question, Target, folder_of, is_outside};
use crate::explorer::state::{
    Choice, Direction, Fact, Finds, Focus, Matches, Offer, Opening, Results, State, toggle,
};

impl State {
    /// With the list in focus, so that a letter acts on the selected place.
    pub(super) fn open_places(&mut self) {
        self.new_prompt(Finds::Anything, "");
        self.turn_start_to(Opening::Places);
        self.view.focus = Focus::Choices;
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

        self.overview.revealed = self
            .view
            .preview
            .spot()
            .filter(|spot| spot.place.path == path && spot.is_on_disk());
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

    /// Whether the prompt has nothing left to delete but its folder.
    pub(super) fn has_only_limit(&self) -> bool {
        self.view.focus == Focus::Prompt
            && !self.view.within.is_empty()
            && self.view.prompt.value().is_empty()
    }

    pub(super) fn lift_limit(&mut self) {
        self.view.within.clear();
        if !self.view.is_start() {
            self.read_prompt();
        }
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
        toggle(&mut self.overview.opened, folder.clone());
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
            Fact::More { title, .. } => self.expand_facts(title),
            Fact::Readme(_) | Fact::Entry(_) | Fact::File(_) => {
                self.visit(spot.unwrap_or_default(), Results::None)
            }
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

    /// For the files that lie directly in a folder, the first with code. Back returns to the summary.
    fn show_part(&mut self, area: Area) {
        let folders = self.overview.folders.answer.as_ref();
        let file = folders
            .filter(|_| area.is_shallow)
            .and_then(|folders| folders.first_file(&area));
        let path = file.map_or(area.folder.clone(), BString::from);

        self.go(self.view.clone());
        self.turn_start_to(Opening::Path(path));
        self.view.focus = Focus::Choices;
    }

    fn expand_facts(&mut self, title: &'static str) {
        if let Results::Facts(facts) = &mut self.view.results {
            facts.expand(title);
        }
    }

    fn open_dependency(&mut self, from: Area, to: Area) {
        let title = format!("{} includes {}", map::area(&from), map::area(&to));
        self.open(Matches::new(title, Question::Dependency { from, to }));
    }
}
