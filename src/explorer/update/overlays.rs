//! Keys while something stands in front of the panes.

use crate::engine::{Question, Target};
use crate::explorer::keymap::{Command, Context, Key};
use crate::explorer::layout::overlay_overflow;
use crate::explorer::state::{Focus, Overlay, Purpose, Results, State};
use crate::user::Change;

impl State {
    pub(super) fn press_in_overlay(&mut self, key: Key) {
        let is_input = matches!(self.overlay, Some(Overlay::Input { .. }));
        let command = self.keymap.command(
            key,
            if is_input {
                Context::Prompt
            } else {
                Context::Lists
            },
        );
        let page = self.area.height.saturating_sub(4).max(1) as isize;
        match (command, &mut self.overlay) {
            (Some(Command::Down | Command::History), _) => self.scroll_overlay(1),
            (Some(Command::Up), _) => self.scroll_overlay(-1),
            (Some(Command::PageDown | Command::Fold), _) => self.scroll_overlay(page),
            (Some(Command::PageUp), _) => self.scroll_overlay(-page),
            (Some(Command::First), _) => self.scroll_overlay(isize::MIN),
            (Some(Command::Last), _) => self.scroll_overlay(isize::MAX),
            (Some(command @ (Command::Redraw | Command::Suspend)), _) => self.run(command),
            (
                Some(Command::Expand | Command::Accept),
                Some(Overlay::Expansion {
                    spot,
                    levels,
                    has_more: true,
                    ..
                }),
            ) => {
                let (spot, levels) = (spot.clone(), *levels + 1);
                self.expand(spot, levels);
            }
            (Some(Command::Expand), Some(Overlay::Expansion { .. })) => {}
            (Some(Command::Accept), Some(Overlay::Input { .. })) => self.accept_input(),
            (
                Some(Command::Escape | Command::Interrupt | Command::Back),
                Some(Overlay::Input { input, .. }),
            ) => {
                input.reset();
                self.overlay_changed();
                self.overlay = None;
            }
            (_, Some(Overlay::Input { input, cursor, .. })) => match key.edit() {
                Some(tui_input::InputRequest::DeletePrevChar) if input.value().is_empty() => {
                    self.overlay = None
                }
                Some(edit) => {
                    *cursor = Default::default();
                    input.handle(edit);
                    self.overlay_changed();
                }
                None => {}
            },
            _ => self.overlay = None,
        }
    }

    pub(super) fn scroll_overlay(&mut self, by: isize) {
        let (overflow, picks) = match &self.overlay {
            Some(Overlay::Input { purpose, input, .. }) => {
                (0, self.picks(purpose, input.value()).len())
            }
            _ => (overlay_overflow(self), 0),
        };
        match &mut self.overlay {
            Some(Overlay::Help { top } | Overlay::Expansion { top, .. }) => {
                *top = top.saturating_add_signed(by).min(overflow)
            }
            Some(Overlay::Input {
                purpose: Purpose::Narrow,
                ..
            }) => self.step(Focus::Results, by),
            Some(Overlay::Input {
                purpose: Purpose::Seek(from),
                input,
                ..
            }) => {
                if let Results::Tree(tree) = &mut self.view.results {
                    tree.seek(
                        input.value(),
                        if by < 0 {
                            tree.cursor.row + tree.nodes.len() - 1
                        } else {
                            tree.cursor.row + 1
                        },
                        by > 0,
                    );
                    *from = tree.cursor.row;
                }
            }
            Some(Overlay::Input { cursor, .. }) => cursor.step(by, picks),
            None => {}
        }
    }

    /// Narrowing and finding act as one types.
    pub(super) fn overlay_changed(&mut self) {
        let height = self.code_height();
        let Some(Overlay::Input { purpose, input, .. }) = &self.overlay else {
            return;
        };
        match (purpose, &mut self.view.results) {
            (Purpose::Seek(from), Results::Tree(tree)) => _ = tree.seek(input.value(), *from, true),
            (Purpose::Narrow, Results::Matches(matches)) => {
                (matches.narrowing, matches.sifted) = (input.value().to_owned(), None)
            }
            (Purpose::Find(start), _) => {
                let preview = &mut self.view.preview;
                (preview.cursor, preview.sought) = (*start, input.value().to_owned());
                _ = !preview.sought.is_empty() && preview.find(true, true, height);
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
        let (typed, height) = (input.value().trim(), self.code_height());
        let picked = self
            .picks(&purpose, input.value())
            .into_iter()
            .nth(cursor.row);
        match (purpose, typed.parse::<u32>()) {
            (Purpose::Palette, Ok(line)) if self.view.preview.shown().is_some() => {
                self.view.preview.go_to(line, height);
                (self.view.preview.column, self.view.focus) = (0, Focus::Preview);
            }
            (Purpose::Palette, _) => match picked.and_then(|pick| pick.command) {
                Some(command) => self.run(command),
                None => self.say(format!("there is no command `{typed}`")),
            },
            (Purpose::History, _) => picked.into_iter().for_each(|pick| {
                self.view.finds_files = false;
                self.set_prompt(&pick.text);
            }),
            (Purpose::Reach(from, name), _) if !typed.is_empty() => self.open_matches(
                format!("From {name} to {typed}"),
                Question::Reach {
                    from,
                    to: Target::Name(typed.to_owned()),
                },
            ),
            (Purpose::Prefer, _) => {
                self.prefer = Some(typed.to_owned()).filter(|folder| !folder.is_empty());
                self.remember(Change::Prefer(self.prefer.clone()));
                self.index.generation += 1;
            }
            (Purpose::Find(_), _)
                if !typed.is_empty() && !self.view.preview.find(true, true, height) =>
            {
                self.say(format!("{typed} is not in this file"))
            }
            (Purpose::Seek(_), _) => {
                if let Results::Tree(tree) = &mut self.view.results
                    && !tree.seek(typed, tree.cursor.row, true)
                {
                    self.say(format!("{typed} is not in the open branches"));
                }
            }
            _ => {}
        }
    }
}
