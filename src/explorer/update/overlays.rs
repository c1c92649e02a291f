//! Keys while something stands in front of the panes, and the commands that open a line of input.
//! No key gets past an overlay to the pane behind it.

use tui_input::InputRequest;

use super::selection::Subject;
use super::typing;
use crate::engine::{Question, Side, Target};
use crate::explorer::key::Key;
use crate::explorer::keymap::{Command, Context};
use crate::explorer::layout::overlay_overflow;
use crate::explorer::state::{
    Cursor, Destination, Direction, Finds, Focus, Matches, Overlay, Pick, Purpose, Results, State,
};
use crate::user::Change;

/// The rows of the screen that an overlay's text cannot have: the two bars, and its own border.
const ROWS_AROUND: u16 = 4;

impl State {
    pub(super) fn start_finding(&mut self) {
        match (self.view.focus, &self.view.results) {
            (Focus::Preview, _) => self.open_input(Purpose::Find(self.view.preview.cursor), ""),
            (Focus::Results, Results::Matches(matches)) => {
                let narrowing = matches.narrowing.clone();
                self.open_input(Purpose::Narrow, &narrowing);
            }
            (Focus::Results, Results::Tree(tree)) => {
                self.open_input(Purpose::Seek(tree.cursor.row), "")
            }
            (Focus::Choices, _) if let Some(stream) = self.view.stream() => {
                self.open_input(Purpose::Seek(stream.cursor.row), "")
            }

            _ if self.view.is_start()
                && self
                    .view
                    .selected_choice()
                    .is_some_and(|choice| choice.entry().is_some()) =>
            {
                self.search_here()
            }

            // The prompt is what narrows the upper list.
            _ => self.view.focus = Focus::Prompt,
        }
    }

    /// Where a chain was not found, its end is offered for another try.
    pub(super) fn start_reaching(&mut self) {
        if let Some((from, name, to)) = self.failed_chain() {
            self.open_input(Purpose::Reach(from, name), &to);
        } else if let Some(Subject { target, name, .. }) = self.subject() {
            self.open_input(Purpose::Reach(target, name), "");
        }
    }

    /// The start of the empty chain on the screen, and the names of both its ends.
    fn failed_chain(&self) -> Option<(Target, String, String)> {
        let matches = self
            .view
            .matches()
            .filter(|_| self.view.selection().is_none())?;
        let Question::Reach {
            from,
            to: Target::Name(to),
        } = &matches.question
        else {
            return None;
        };
        let (name, _) = matches.title.strip_prefix("From ")?.split_once(" to ")?;
        Some((from.clone(), name.to_owned(), to.clone()))
    }

    /// Offers the folder in force, or else the selected file's.
    pub(super) fn start_preferring(&mut self) {
        let offered = match (&self.prefer, self.view.selection()) {
            (Some(folder), _) => folder.clone(),
            (None, Some(spot)) => telling_folder(&spot.place.path.to_string()),
            (None, None) => String::new(),
        };
        self.open_input(Purpose::Prefer, &offered);
    }

    pub(super) fn open_help(&mut self, filter: &str) {
        self.overlay = Some(Overlay::Help {
            filter: filter.to_owned(),
            top: 0,
        });
    }

    /// Opens a page with the gaps of the notice on show, or else with those of the lists.
    pub(super) fn open_gaps(&mut self) {
        let noticed = self.notice.take().map(|notice| notice.gaps);
        let gaps = match (noticed, self.view.tree()) {
            (Some(gaps), _) if !gaps.is_empty() => gaps,
            (_, Some(tree)) => tree.gaps(),
            (_, None) => {
                let of_choices = self.view.choices.iter().flat_map(|choices| &choices.gaps);
                of_choices.chain(self.view.gaps()).cloned().collect()
            }
        };

        if gaps.is_empty() && self.view.is_partial() {
            self.say("what is left out is known once the answer is whole");
        } else if gaps.is_empty() {
            self.say("nothing is known to be left out");
        } else {
            self.overlay = Some(Overlay::Gaps { gaps, top: 0 });
        }
    }

    pub(super) fn press_in_overlay(&mut self, key: Key) {
        let is_input = self.has_input_open();
        let context = if is_input {
            Context::Prompt
        } else {
            Context::Lists
        };
        let page = self.area.height.saturating_sub(ROWS_AROUND).max(1) as isize;

        match self.keymap.command(key, context) {
            // As in a shell, the key that opens the history also goes further back in it.
            Some(Command::Down | Command::History) => self.scroll_overlay(1),
            Some(Command::Up) => self.scroll_overlay(-1),
            Some(Command::PageDown | Command::Fold) => self.scroll_overlay(page),
            Some(Command::PageUp) => self.scroll_overlay(-page),
            Some(Command::HalfDown) => self.scroll_overlay(page / 2),
            Some(Command::HalfUp) => self.scroll_overlay(-page / 2),
            Some(Command::First) => self.scroll_overlay(isize::MIN),
            Some(Command::Last) => self.scroll_overlay(isize::MAX),
            Some(command @ (Command::Redraw | Command::Suspend)) => self.run(command),
            Some(Command::Accept) if is_input => self.accept_input(),
            Some(Command::Escape | Command::Interrupt | Command::Back) if is_input => {
                self.give_up_input()
            }
            _ if is_input => self.type_in_input(key),
            Some(Command::Find) if matches!(self.overlay, Some(Overlay::Help { .. })) => {
                self.open_input(Purpose::Help, "")
            }
            command => self.press_in_page(command),
        }
    }

    /// Any key that has no use in a page closes it.
    fn press_in_page(&mut self, command: Option<Command>) {
        let Some(Overlay::Expansion {
            spot,
            levels,
            has_more,
            ..
        }) = &self.overlay
        else {
            self.overlay = None;
            return;
        };

        match command {
            Some(Command::Expand | Command::Accept) if *has_more => {
                self.expand(spot.clone(), levels + 1)
            }
            // One press too many must not close the last level.
            Some(Command::Expand) => {}
            _ => self.overlay = None,
        }
    }

    pub(super) fn scroll_overlay(&mut self, by: isize) {
        let overflow = overlay_overflow(self);
        let picks = match &self.overlay {
            Some(Overlay::Input { purpose, input, .. }) => self.picks(purpose, input.value()).len(),
            _ => 0,
        };

        match &mut self.overlay {
            Some(
                Overlay::Help { top, .. }
                | Overlay::Gaps { top, .. }
                | Overlay::Expansion { top, .. },
            ) => {
                *top = top.saturating_add_signed(by).min(overflow);
            }
            Some(Overlay::Input {
                purpose, cursor, ..
            }) => match purpose {
                Purpose::Help => cursor.top = cursor.top.saturating_add_signed(by).min(overflow),
                Purpose::Narrow => self.step(Focus::Results, by),
                Purpose::Seek(_) if by < 0 => self.seek_next(Direction::Backward),
                Purpose::Seek(_) => self.seek_next(Direction::Forward),
                _ => cursor.step(by, picks),
            },
            None => {}
        }
    }

    /// Selects the next row with the typed text. Further typing goes on from there.
    fn seek_next(&mut self, direction: Direction) {
        let Some(Overlay::Input { input, .. }) = &self.overlay else {
            return;
        };

        let text = input.value().to_owned();
        let row = self.seek(&text, None, direction, 1);
        if let (Some(row), Some(Overlay::Input { purpose, .. })) = (row, &mut self.overlay) {
            *purpose = Purpose::Seek(row);
        }
    }

    /// Selects the nearest row of the tree or of the upper list that has a text, and is at least so
    /// far from a row, or from the selected one.
    fn seek(
        &mut self,
        text: &str,
        from: Option<usize>,
        direction: Direction,
        distance: usize,
    ) -> Option<usize> {
        let start = |cursor: Cursor, count: usize| {
            direction.round(from.unwrap_or(cursor.row), distance, count)
        };
        if let Some(tree) = self.view.tree_mut() {
            tree.cursor.row =
                tree.row_with(text, start(tree.cursor, tree.nodes.len()), direction)?;
            return Some(tree.cursor.row);
        }

        let choices = self.view.choices.as_mut()?;
        choices.cursor.row =
            choices.row_with(text, start(choices.cursor, choices.items.len()), direction)?;
        choices.is_held = true;
        Some(choices.cursor.row)
    }

    fn type_in_input(&mut self, key: Key) {
        let Some(Overlay::Input { input, cursor, .. }) = &mut self.overlay else {
            return;
        };

        match key.edit() {
            Some(InputRequest::DeletePrevChar) if input.value().is_empty() => {
                self.read_typing();
                self.overlay = None;
            }
            Some(request) => {
                *cursor = Cursor::default();
                self.has_unread_typing |= typing::edit(input, request);
            }
            None => {}
        }
    }

    /// Closes the line of input, and undoes what its text had done.
    fn give_up_input(&mut self) {
        if let Some(Overlay::Input { input, .. }) = &mut self.overlay {
            input.reset();
        }
        self.input_changed();
        self.overlay = None;
    }

    /// Narrowing and finding act as one types.
    pub(super) fn input_changed(&mut self) {
        let height = self.code_height();
        let Some(Overlay::Input { purpose, input, .. }) = &self.overlay else {
            return;
        };
        let typed = input.value();

        match (purpose, &mut self.view.results) {
            (&Purpose::Seek(from), _) => {
                let text = typed.to_owned();
                self.seek(&text, Some(from), Direction::Forward, 0);
            }
            (Purpose::Narrow, Results::Matches(matches)) => {
                matches.narrowing = typed.to_owned();
                matches.invalidate_rows();
            }
            (Purpose::Find(start), _) => {
                let preview = &mut self.view.preview;
                preview.cursor = *start;
                preview.sought = typed.to_owned();
                if !typed.is_empty()
                    && let Some(line) = preview.sought_from_here()
                {
                    preview.go_to_sought(line, height);
                }
            }
            _ => {}
        }
    }

    fn accept_input(&mut self) {
        let Some(Overlay::Input {
            purpose,
            input,
            cursor,
        }) = self.overlay.take()
        else {
            return;
        };
        let typed = input.value().trim();
        let picks = self.picks(&purpose, input.value());
        let picked = picks.get(cursor.row);

        match purpose {
            Purpose::Palette => self.accept_command(typed, picked),
            Purpose::History => {
                if let Some(query) = picked {
                    self.view.finds = Finds::Anything;
                    self.set_prompt(&query.text);
                }
            }
            Purpose::Reach(from, name) if !typed.is_empty() => {
                let title = format!("From {name} to {typed}");
                let to = Target::Name(typed.to_owned());
                self.open(Matches::new(title, Question::Reach { from, to }));
            }
            Purpose::Note(bookmark) => self.accept_note(*bookmark, typed),
            Purpose::Save if !typed.is_empty() => {
                let lead = if typed.starts_with('/') || typed.starts_with("~/") {
                    ""
                } else {
                    "~/"
                };
                self.export(Destination::File(format!("{lead}{typed}")));
            }
            Purpose::Help => self.open_help(typed),
            Purpose::Prefer => self.accept_folder(typed),
            Purpose::Revision => self.ask_for_revision(typed),
            Purpose::Find(_) if !typed.is_empty() => self.accept_sought(typed),
            Purpose::Seek(_) => self.accept_sought_row(typed),
            Purpose::Reach(..) | Purpose::Find(_) | Purpose::Narrow | Purpose::Save => {}
        }
    }

    fn accept_command(&mut self, typed: &str, picked: Option<&Pick>) {
        if let Ok(line) = typed.parse()
            && let Some(document) = self.view.preview.shown()
        {
            let height = self.code_height();
            self.view
                .preview
                .go_to(document.number_of(Side::After, line), height);
            self.view.preview.set_column(0);
            self.view.focus = Focus::Preview;
            return;
        }

        match picked.and_then(|pick| pick.command) {
            Some(command) => self.run(command),
            None => self.say(format!("there is no command `{typed}`")),
        }
    }

    fn accept_folder(&mut self, typed: &str) {
        self.prefer = (!typed.is_empty()).then(|| typed.to_owned());
        self.remember(Change::Prefer(self.prefer.clone()));
        // Any answer may now rank differently, so all are asked for again.
        self.index.generation += 1;
    }

    fn accept_sought(&mut self, typed: &str) {
        let height = self.code_height();
        match self.view.preview.sought_from_here() {
            Some(line) => self.view.preview.go_to_sought(line, height),
            None => self.say(format!("{typed} is not in this file")),
        }
    }

    fn accept_sought_row(&mut self, typed: &str) {
        if self.seek(typed, None, Direction::Forward, 0).is_none() {
            let rows = if self.view.tree().is_some() {
                "open branches"
            } else {
                "list"
            };
            self.say(format!("{typed} is not in the {rows}"));
        }
    }
}

/// The folder that sets a file apart from its twins: `arch/x86` for `arch/x86/include/asm/io.h`.
fn telling_folder(path: &str) -> String {
    let Some((folder, _)) = path.rsplit_once('/') else {
        return String::new();
    };
    let names = folder.split('/').take_while(|&name| name != "include");
    names.collect::<Vec<_>>().join("/")
}
