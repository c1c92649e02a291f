//! From an event to a new state and the effects that it calls for. Nothing here does I/O.
//!
//! This file takes the events in, and holds keys back until what they act on has come.

mod code;
mod commands;
mod jumps;
mod lists;
mod mouse;
mod moving;
mod navigation;
mod overlays;
mod overview;
mod past;
mod previews;
mod prompt;
mod reading;
mod replies;
mod requests;
mod resuming;
mod review;
mod selection;
mod start;
mod trail;
mod typing;
mod views;
mod windows;

use crossterm::event::{self as input, KeyEventKind};
use ratatui::layout::Rect;

use super::key::Key;
use super::keymap::{Command, Context};
use super::state::{Choices, Effect, Focus, Results, Start, State};
use crate::engine::{Reply, Request, Slot, Ticket, Vantage};
use crate::user::Change;

/// Beyond this many, keys that come early are dropped.
const MOST_EARLY_KEYS: usize = 256;

pub enum Event {
    Start(Start),
    Input(input::Event),
    Resized,
    Reply(Ticket, Reply),

    /// Something went wrong on another thread, and the user should know.
    Trouble(String),
    /// A frame of this size is about to be drawn.
    Frame(Rect),
}

impl State {
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        if !matches!(event, Event::Input(input::Event::Key(_))) {
            self.read_typing();
        }

        match event {
            Event::Start(start) => self.start(start),
            Event::Input(input::Event::Key(key)) if key.kind != KeyEventKind::Release => {
                self.press(key.into())
            }
            Event::Input(input::Event::Paste(text)) => self.paste(&text),
            Event::Input(input::Event::Mouse(mouse)) => self.point(mouse),
            Event::Reply(ticket, reply) => self.receive(ticket, reply),
            Event::Trouble(trouble) => self.warn(trouble),
            Event::Frame(area) => {
                self.area = area;
                self.take_keys();
                self.read_typing();
                self.settle();
                let view = self.changed_view();
                self.effects.extend(view.map(Effect::Remember));
            }
            Event::Input(_) | Event::Resized => {}
        }
        std::mem::take(&mut self.effects)
    }

    fn press(&mut self, key: Key) {
        if self.goes_ahead(key) {
            self.early_keys.clear();
            self.read_typing();
            self.handle(key);
        } else if self.early_keys.len() < MOST_EARLY_KEYS {
            self.early_keys.push_back(key);
            self.take_keys();
        }
    }

    /// Whether a key is one that gets the user out of waiting, and so must not wait itself.
    fn goes_ahead(&self, key: Key) -> bool {
        match self.command_of(key) {
            Some(Command::Interrupt | Command::Escape) => true,
            // After other keys, or in an overlay, `q` may turn out to be text.
            Some(Command::Quit) => self.early_keys.is_empty() && self.overlay.is_none(),
            _ => false,
        }
    }

    /// Handles the keys whose turn has come.
    fn take_keys(&mut self) {
        while let Some(&key) = self.early_keys.front() {
            let command = match self.overlay {
                Some(_) => None,
                None => self.command_of(key),
            };

            // A key sees the state as a frame would have left it. Typing needs none of that, and
            // a burst of letters then costs one search.
            if !self.is_typing(key) {
                self.read_typing();
                self.settle();
            }

            let is_too_early = command.is_some_and(|command| {
                acts_on_pane(command) && self.is_pane_waiting()
                    || self.lacks_occurrences(command)
                    || self.lacks_whereabouts(command)
            });
            if is_too_early || self.jump.is_some() {
                return;
            }

            self.early_keys.pop_front();
            self.handle(key);
        }
    }

    /// Whether the active pane shows a list or a file that is about to be replaced. Keys wait for
    /// that, so quick typists get what they would have got by waiting.
    fn is_pane_waiting(&self) -> bool {
        let view = &self.view;
        match (view.active(), &view.results) {
            _ if view.resuming.is_some() && !self.is_partial() => true,
            (Focus::Choices, _) => {
                let choices = view.choices.as_ref();
                choices.is_some_and(Choices::is_selection_unsettled)
                    || view.preview.is_loading()
                    || self.lacks_tree()
            }
            (Focus::Preview, _) => view.preview.is_loading(),
            (_, Results::Tree(tree)) => tree.is_reloading(),
            (_, Results::Matches(matches)) => {
                let stage = matches.stage();
                let lacks_first_hit = matches.groups.is_empty() && !stage.is_at_rest();
                stage.is_outdated() || lacks_first_hit
            }
            (_, Results::Facts(facts)) => facts.rows.is_empty() && facts.is_surveying,
            (_, Results::None) => false,
        }
    }

    /// Whether a command steps through a name's places, and those have yet to come.
    fn lacks_occurrences(&self, command: Command) -> bool {
        let preview = &self.view.preview;
        let needs_them = match command {
            Command::NextOccurrence | Command::PreviousOccurrence => true,
            Command::NextWrite | Command::PreviousWrite => true,
            Command::NextHit | Command::PreviousHit => preview.repeated.is_some(),
            _ => false,
        };
        needs_them
            && preview.has_arrived
            && preview.occurrences.key.is_some()
            && preview.lit().is_none()
    }

    /// Whether a command writes the bookmarks out, and their lines are still being looked for.
    fn lacks_whereabouts(&self, command: Command) -> bool {
        let exports = matches!(command, Command::CopyMarkdown | Command::SaveMarkdown);
        exports && self.view.is_start() && self.overview.is_seeking
    }

    fn handle(&mut self, key: Key) {
        // The user has gone on, and what is restored late would move things under them.
        self.view.resuming = None;

        // The page of gaps takes its text from the notice.
        let opens_gaps = self.overlay.is_none() && self.command_of(key) == Some(Command::Gaps);
        if !opens_gaps {
            self.notice = None;
        }

        if self.overlay.is_some() {
            self.press_in_overlay(key);
        } else if let Some(command) = self.command_of(key) {
            self.run(command);
        } else if self.view.focus == Focus::Prompt {
            self.type_in_prompt(key);
        } else {
            self.say_key_is_idle(key);
        }
    }

    fn say_key_is_idle(&mut self, key: Key) {
        let help = self
            .keymap
            .hint(Command::Help, self.view.context())
            .unwrap_or_default();
        self.say(match self.keymap.entry_of(key) {
            Some(entry) => format!(
                "{key} does nothing here; it works {}: {}",
                entry.context.place(),
                entry.help
            ),
            None => format!("{key} does nothing here; {help} lists the keys that do"),
        });
    }

    fn command_of(&self, key: Key) -> Option<Command> {
        // An empty prompt has no text for the arrows to move in, and a tree below it.
        if self.view.is_start() && self.view.prompt.value().is_empty() && key.is_sideways() {
            return self.keymap.command(key, Context::Lists);
        }
        self.keymap.command(key, self.view.context())
    }

    fn ask(&mut self, request: Request) -> Ticket {
        self.ask_at(self.view.vantage().clone(), request)
    }

    fn ask_at(&mut self, vantage: Vantage, request: Request) -> Ticket {
        self.last_ticket.0 += 1;
        self.effects
            .push(Effect::Ask(self.last_ticket, request, vantage));
        self.last_ticket
    }

    /// Asks about the selection, which may be of another revision than the view.
    fn ask_of_selection(&mut self, request: Request) -> Ticket {
        self.ask_at(self.view.selected_vantage(), request)
    }

    /// Gives up the search for the list's lines, and any jump.
    fn cancel(&mut self) {
        self.jump = None;
        self.effects.push(Effect::Cancel(Slot::Hits));
        self.effects.push(Effect::Cancel(Slot::Lookup));
        self.effects.push(Effect::Cancel(Slot::Survey));
    }

    /// Changes what is remembered, here and on the disk.
    fn remember(&mut self, change: Change) {
        self.memory.apply(change.clone());
        self.effects.push(Effect::Remember(change));
    }
}

/// Whether what a command does depends on what the active pane shows.
fn acts_on_pane(command: Command) -> bool {
    !matches!(
        command,
        Command::Back
            | Command::Changes
            | Command::Files
            | Command::Help
            | Command::History
            | Command::Message
            | Command::Palette
            | Command::Quit
            | Command::Redraw
            | Command::Suspend
            | Command::Symbols
            | Command::Text
    )
}
