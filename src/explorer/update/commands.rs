//! What each command of the keymap does.

use super::Effect;
use crate::engine::{Order, Provenance, Question, Relation, Request, Role, Slot, Target};
use crate::explorer::keymap::Command;
use crate::explorer::state::{Focus, Matches, Overlay, Purpose, Results, Row, Spot, State};
use crate::user::Change;

/// The amounts of context that its key goes through.
const CONTEXTS: [u32; 3] = [0, 1, 3];

impl State {
    pub(super) fn run(&mut self, command: Command) {
        let pane = self.view.active();
        match command {
            Command::Down => self.step(pane, 1),
            Command::Up => self.step(pane, -1),
            Command::PageDown => self.step(pane, self.page()),
            Command::PageUp => self.step(pane, -self.page()),
            Command::First => self.step(pane, isize::MIN),
            Command::Last => self.step(pane, isize::MAX),
            Command::Left | Command::Right => self.sideways(command == Command::Right),
            Command::NextPane | Command::PreviousPane => {
                self.change_pane(command == Command::NextPane)
            }
            Command::NextHit | Command::PreviousHit => self.next_hit(command == Command::NextHit),
            Command::Back | Command::Forward => self.travel(command == Command::Forward),
            Command::Accept => self.accept(),
            Command::Escape => self.escape(),
            Command::Interrupt => self.interrupt(),
            Command::Quit => self.effects.push(Effect::Quit),
            Command::Redraw => self.effects.push(Effect::Redraw),
            Command::Suspend => self.effects.push(Effect::Suspend),
            Command::Edit => self.edit(),
            Command::Quickfix => self.edit_all(),
            Command::Copy => self.with_selection(State::copy),
            Command::Bookmark => self.with_selection(State::toggle_bookmark),

            Command::Help => self.overlay = Some(Overlay::Help { top: 0 }),
            Command::Palette => self.overlay = Some(Overlay::input(Purpose::Palette, "")),
            Command::History => self.overlay = Some(Overlay::input(Purpose::History, "")),
            Command::Find => self.start_finding(),
            Command::Reach => {
                self.overlay = self
                    .subject()
                    .map(|(target, name, _)| Overlay::input(Purpose::Reach(target, name), ""))
            }
            Command::Prefer => {
                self.overlay = Some(Overlay::input(Purpose::Prefer, &self.folder_to_prefer()))
            }
            Command::Symbols | Command::Places => self.new_prompt("", 0, false),
            Command::Files => self.new_prompt("", 0, true),
            Command::Text => self.new_prompt("\"\"", 1, false),
            Command::Message => self.new_prompt("message:\"\"", 1, false),

            Command::Definition => self.jump_to(Relation::Definitions, false),
            Command::Type => self.jump_to(Relation::Type, false),
            Command::Candidates => self.open_candidates(),
            Command::References => self.open_page(),
            Command::SameName => self.toggle_same_name(),
            Command::Writes => self.open_relation(Relation::Uses, Some(Role::Write)),
            Command::Overrides => self.open_relation(Relation::Overrides, None),
            Command::Members => self.open_relation(Relation::Members, None),
            Command::Callers => self.open_tree(&[Relation::Callers]),
            Command::Callees => self.open_tree(&[Relation::Callees]),
            Command::Includers => self.open_tree(&[Relation::Includers]),
            Command::ClassTree => self.open_tree(&[Relation::DirectBases, Relation::DirectDerived]),
            Command::Outline => self.open_outline(),
            Command::Includes => self.with_selection(|state, Spot { place, .. }| {
                state.open_matches(
                    format!("Includes of {}", place.path),
                    Question::Follow {
                        relation: Relation::Includes,
                        target: Target::Place(place),
                    },
                )
            }),
            Command::Unused => self.with_selection(|state, Spot { place, .. }| {
                state.open_matches(
                    format!("Unreferenced in {}", place.path),
                    Question::Unused(place.path),
                )
            }),
            Command::Companion => self.with_selection(|state, spot| {
                state.wait_for(Request::Companion(spot.place.path), None)
            }),
            Command::Expand => self.with_selection(|state, spot| state.expand(spot, 1)),

            Command::Zoom => self.is_zoomed = !self.is_zoomed,
            Command::Blame => self.shows_blame = !self.shows_blame,
            Command::Mouse => {
                self.has_mouse = !self.has_mouse;
                self.effects.push(Effect::Mouse(self.has_mouse));
                self.say(if self.has_mouse {
                    "the mouse is on"
                } else {
                    "the mouse is off"
                });
            }
            Command::HideTests => self.hide(self.sifting.hidden ^ Provenance::TEST),
            Command::HideGenerated => self.hide(self.sifting.hidden ^ Provenance::GENERATED),
            Command::ShowHidden => {
                self.hide(Provenance::empty());
                self.rearrange(|matches| {
                    (matches.narrowing, matches.dropped, matches.folder) = Default::default()
                });
            }
            Command::Context => {
                self.sifting.context = CONTEXTS
                    .into_iter()
                    .find(|&lines| lines > self.sifting.context)
                    .unwrap_or(0)
            }
            Command::Fold => self.fold(),
            Command::FoldAll if let Results::Tree(tree) = &mut self.view.results => {
                tree.open_level()
            }
            Command::Sort | Command::Folders | Command::Drop | Command::Mark
                if self.view.matches().is_none() =>
            {
                self.say("that key works in a list of hits")
            }
            Command::FoldAll => self.rearrange(|matches| {
                (matches.folds_all, matches.folded) = (!matches.folds_all, Default::default())
            }),
            Command::Folders => self.rearrange(|matches| {
                (matches.counts_folders, matches.cursor) =
                    (!matches.counts_folders, Default::default())
            }),
            Command::Sort => self.sort(),
            Command::Drop => self.rearrange(Matches::drop_file),
            Command::Mark => self
                .view
                .matches_mut()
                .into_iter()
                .for_each(Matches::toggle_mark),
            Command::NextFile | Command::PreviousFile => self
                .leap(command == Command::NextFile, |row| {
                    matches!(row, Row::File { .. })
                }),
            Command::NextSection | Command::PreviousSection => self
                .leap(command == Command::NextSection, |row| {
                    matches!(row, Row::Section { .. })
                }),
        }
    }

    /// Acts on the selected place, with its line and column as the preview has found them.
    fn with_selection(&mut self, act: impl FnOnce(&mut State, Spot)) {
        let is_previewed = self.view.active() == Focus::Choices
            && self.view.preview.has_arrived
            && self.view.followed == self.view.selection();
        let exact = self.view.selection().and_then(|spot| {
            if is_previewed {
                self.view.preview.wanted_as_found()
            } else {
                Some(spot)
            }
        });
        match exact {
            Some(spot) => act(self, spot),
            None => self.say("nothing is selected"),
        }
    }

    fn rearrange(&mut self, change: impl FnOnce(&mut Matches)) {
        if let Some(matches) = self.view.matches_mut() {
            matches.select(matches.cursor.row);
            change(matches);
            matches.sifted = None;
        }
    }

    fn leap(&mut self, is_forward: bool, starts: fn(&Row) -> bool) {
        if let Some(matches) = self.view.matches_mut() {
            matches.leap(is_forward, starts);
            self.view.focus = Focus::Results;
        }
    }

    fn hide(&mut self, hidden: Provenance) {
        self.sifting.hidden = hidden;
        self.view
            .choices
            .iter_mut()
            .for_each(|choices| choices.ticket = None);
    }

    fn sort(&mut self) {
        let Some(matches) = self.view.matches_mut() else {
            return;
        };
        let is_search = matches!(matches.question, Question::Search { .. });
        matches.order = match matches.order {
            Order::Relevance => Order::Path,
            Order::Path if is_search => Order::Modified,
            _ => Order::Relevance,
        };
        (matches.sifted, matches.anchor, matches.cursor) = (None, None, Default::default());
        if let Question::Search { order, .. } = &mut matches.question {
            *order = matches.order;
            self.order = matches.order;
            matches.supersede();
        }
    }

    /// Stops a search that is running, and says whether there was one.
    fn stop(&mut self) -> bool {
        if self.jump.take().is_some() {
            self.effects.push(Effect::Cancel(Slot::Lookup));
            return true;
        }
        let was_running = match &mut self.view.results {
            Results::Matches(matches)
                if matches.stage().is_unfinished() && self.view.choices.is_none() =>
            {
                matches.stop();
                true
            }
            Results::Tree(tree) if tree.loading.is_some() => {
                tree.stop();
                true
            }
            _ => false,
        };
        self.effects
            .extend(was_running.then_some(Effect::Cancel(Slot::Hits)));
        was_running
    }

    fn escape(&mut self) {
        match () {
            () if self.stop() => self.say("stopped"),
            () if self.view.focus == Focus::Preview && !self.view.preview.sought.is_empty() => {
                self.view.preview.sought.clear()
            }
            () if self.is_zoomed => self.is_zoomed = false,
            () if self.view.focus == Focus::Prompt && self.view.finds_files => self.travel(false),
            () => self.step_out(),
        }
    }

    fn interrupt(&mut self) {
        match () {
            () if !self.view.prompt.value().is_empty() => {
                self.jump = None;
                self.new_prompt("", 0, false);
            }
            () if self.stop() => self.say("stopped"),
            () => self.effects.push(Effect::Quit),
        }
    }

    fn edit(&mut self) {
        let hit = self
            .view
            .matches()
            .filter(|_| self.view.active() == Focus::Results)
            .and_then(Matches::selected_hit)
            .map(|(_, hit)| hit.clone());
        self.with_selection(|state, spot| {
            let mut file = spot.file_hits();
            file.hits.splice(..usize::from(hit.is_some()), hit);
            state.remember_query();
            state.remember(Change::Visit(spot.stored()));
            state.effects.push(Effect::Edit(file));
        });
    }

    fn edit_all(&mut self) {
        let files = match &self.view.results {
            Results::Matches(matches) => matches.chosen(self.sifting),
            Results::Tree(tree) => tree
                .nodes
                .iter()
                .filter(|node| node.depth > 0)
                .filter_map(|node| node.spot.as_ref().map(Spot::file_hits))
                .collect(),
            Results::None => Vec::new(),
        };
        if files.is_empty() {
            self.say("there are no hits")
        } else {
            self.effects.push(Effect::EditAll(files))
        }
    }

    fn copy(&mut self, Spot { place, .. }: Spot) {
        let text = format!("{}:{}", crate::display::visible(&place.path), place.line);
        self.say(format!("copied {text}"));
        self.effects.push(Effect::Copy(text.into()));
    }

    fn toggle_bookmark(&mut self, spot: Spot) {
        let place = spot.stored();
        let is_same = |other: &&crate::user::StoredPlace| {
            other.path == place.path
                && (other.line == place.line
                    || other.text == place.text
                        && self.view.preview.shown().is_some_and(|document| {
                            document.line_like(other.line, other.text.as_bytes()) == place.line
                        }))
        };
        let existing = self.memory.bookmarks.iter().find(is_same).cloned();
        self.say(format!(
            "{} {}:{}",
            if existing.is_some() {
                "removed the bookmark at"
            } else {
                "bookmarked"
            },
            place.path,
            place.line
        ));
        self.remember(existing.map_or(Change::Bookmark(place), Change::Unbookmark));
    }

    pub(super) fn expand(&mut self, spot: Spot, levels: usize) {
        self.wait_for(
            Request::Expand(spot.place.clone(), levels),
            Some((spot, levels)),
        );
    }

    /// The folder in force, or else the one that sets the selected file apart from its twins, such as `arch/x86`.
    fn folder_to_prefer(&self) -> String {
        let path = self
            .view
            .selection()
            .map(|spot| spot.place.path.to_string())
            .unwrap_or_default();
        let folders: Vec<&str> = path
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder)
            .split('/')
            .take_while(|&folder| folder != "include")
            .collect();
        self.prefer.clone().unwrap_or_else(|| folders.join("/"))
    }

    fn start_finding(&mut self) {
        match (self.view.focus, &self.view.results) {
            (Focus::Preview, _) => {
                self.overlay = Some(Overlay::input(Purpose::Find(self.view.preview.cursor), ""))
            }
            (Focus::Results, Results::Matches(matches)) => {
                self.overlay = Some(Overlay::input(Purpose::Narrow, &matches.narrowing))
            }
            (Focus::Results, Results::Tree(tree)) => {
                self.overlay = Some(Overlay::input(Purpose::Seek(tree.cursor.row), ""))
            }
            _ => self.view.focus = Focus::Prompt,
        }
    }
}
