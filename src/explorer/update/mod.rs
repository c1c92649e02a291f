//! From an event to a new state and the effects that it calls for. Nothing here does I/O.

mod commands;
mod moving;
mod navigation;
mod overlays;
mod prompt;
mod replies;
mod requests;

use crossterm::event::{self as input, KeyEventKind};
use ratatui::layout::Rect;

use super::keymap::{Command, Key};
use super::state::{Effect, Focus, Results, Start, State};
use crate::engine::{Reply, Request, Slot, Ticket};
use crate::platform::Signal;
use crate::user::Change;

/// Beyond this many, keys that come early are dropped.
const MOST_EARLY_KEYS: usize = 256;

pub enum Event {
    Start(Start),
    Input(input::Event),
    Resized,
    Reply(Ticket, Reply),
    Signal(Signal),
    Trouble(String),
    /// A frame of this size is about to be drawn.
    Frame(Rect),
}

impl State {
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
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
                self.catch_up();
            }
            Event::Input(_) | Event::Resized | Event::Signal(_) => {}
        }
        std::mem::take(&mut self.effects)
    }

    fn ask(&mut self, request: Request) -> Ticket {
        self.last_ticket.0 += 1;
        self.effects.push(Effect::Ask(self.last_ticket, request));
        self.last_ticket
    }

    /// Gives up the search for the list's lines, and any jump.
    fn cancel(&mut self) {
        self.jump = None;
        self.effects
            .extend([Effect::Cancel(Slot::Hits), Effect::Cancel(Slot::Lookup)]);
    }

    fn remember(&mut self, change: Change) {
        self.memory.apply(change.clone());
        self.effects.push(Effect::Remember(change));
    }

    fn press(&mut self, key: Key) {
        let command = self.keymap.command(key, self.view.context());
        if matches!(command, Some(Command::Interrupt | Command::Escape))
            || command == Some(Command::Quit)
                && self.early_keys.is_empty()
                && self.overlay.is_none()
        {
            self.early_keys.clear();
            self.handle(key);
        } else if self.early_keys.len() < MOST_EARLY_KEYS {
            self.early_keys.push_back(key);
            self.take_keys();
        }
    }

    /// Brings the requests in line with the state, and handles the keys whose turn has come.
    fn catch_up(&mut self) {
        self.take_keys();
        self.settle();
    }

    fn take_keys(&mut self) {
        while let Some(&key) = self.early_keys.front() {
            let command = self
                .keymap
                .command(key, self.view.context())
                .filter(|_| self.overlay.is_none());
            if command.is_some() || self.view.focus != Focus::Prompt {
                self.settle();
            }
            if self.jump.is_some() || command.is_some_and(|command| self.is_too_early_for(command))
            {
                return;
            }
            self.early_keys.pop_front();
            self.handle(key);
        }
    }

    /// Whether a command would act on a list or a file that is about to be replaced. Quick typists get what they would
    /// have got by waiting.
    fn is_too_early_for(&self, command: Command) -> bool {
        use Command::{
            Back, Files, Help, History, Message, Palette, Quit, Redraw, Suspend, Symbols, Text,
        };
        let view = &self.view;
        let is_waiting = match view.active() {
            Focus::Choices => {
                view.choices.as_ref().is_some_and(|choices| {
                    !choices.is_current || !choices.is_complete && !choices.is_held
                }) || view.preview.is_loading()
            }
            Focus::Preview => view.preview.is_loading(),
            _ if let Results::Tree(tree) = &view.results => tree.is_reloading(),
            _ => view.matches().is_some_and(|matches| {
                matches.stage().is_outdated()
                    || matches.groups.is_empty() && !matches.stage().is_at_rest()
            }),
        };
        is_waiting
            && !matches!(
                command,
                Back | Files
                    | Help
                    | History
                    | Message
                    | Palette
                    | Quit
                    | Redraw
                    | Suspend
                    | Symbols
                    | Text
            )
    }

    fn handle(&mut self, key: Key) {
        self.notice = None;
        if self.overlay.is_some() {
            return self.press_in_overlay(key);
        }
        match self.keymap.command(key, self.view.context()) {
            Some(command) => self.run(command),
            None if self.view.focus == Focus::Prompt => self.type_in_prompt(key),
            None => {}
        }
    }
}
