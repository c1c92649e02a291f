//! What typing and pasting in the prompt do to the view. What the text means is left to `reading`.

use std::mem::discriminant;

use bstr::BString;
use tui_input::InputRequest;

use super::reading::{self, Reading};
use super::typing::{as_one_line, edit, insert, is_in_quotes};
use crate::engine::{ChangeName, Query, Question, Slot, Vantage, frames_in, looks_like_patch};
use crate::explorer::key::Key;
use crate::explorer::keymap::Command;
use crate::explorer::state::{
    Choices, Effect, Finds, Focus, Matches, Offer, Opening, Overlay, Results, Spot, Start, State,
    View,
};
use crate::user::Change;

/// How many files come with their hits' meanings. The rest get theirs when they are scrolled to.
const FILES_EXPLAINED_AT_ONCE: usize = 24;
/// How many hits in each of them do.
const HITS_EXPLAINED_AT_ONCE: usize = 10;

impl State {
    pub(super) fn start(&mut self, start: Start) {
        match start {
            Start::Query(query) => self.set_prompt(&query),
            Start::Place(place) => {
                self.set_prompt("");
                self.start_at(Spot::at(place));
            }
            Start::Change(ChangeName::Typed(name)) => {
                self.open_change(&name);
                self.back.clear();
            }
            Start::Change(patch) => self.start_on(Offer::Change(patch)),
            Start::Trace(frames, text) => self.start_on(Offer::Trace(frames, text)),
            Start::Resume => {
                self.set_prompt("");
                self.resume_last_view();
            }
        }
    }

    fn start_on(&mut self, offer: Offer) {
        self.open_stream(self.view.home.clone(), offer);
        self.back.clear();
    }

    pub(super) fn start_at(&mut self, spot: Spot) {
        // With nothing asked, the file has the whole screen.
        if self.view.prompt.value().is_empty() {
            self.view.choices = None;
        }
        self.view.preview.show(spot.seen_from(&self.view.home));
        self.view.focus = Focus::Preview;
    }

    pub(super) fn set_prompt(&mut self, text: &str) {
        self.view.prompt = text.into();
        self.read_prompt();
    }

    /// Leaves this view for a new one with the prompt in focus.
    pub(super) fn new_prompt(&mut self, finds: Finds, text: &str) {
        self.go(View {
            finds,
            home: self.view.vantage().clone(),
            preview: self.view.preview.clone(),
            ..View::default()
        });
        self.set_prompt(text);
        // The user has typed nothing yet that could be wrong.
        self.view.problem = None;
    }

    /// A new prompt with a field, if any, and the cursor in a pair of quotes after it.
    pub(super) fn new_prompt_in_quotes(&mut self, field: &str) {
        self.new_prompt(Finds::Anything, &format!("{field}\"\""));
        self.view.prompt.handle(InputRequest::GoToPrevChar);
    }

    pub(super) fn type_in_prompt(&mut self, key: Key) {
        if key.is_question_mark() && self.view.prompt.value().is_empty() {
            self.run(Command::Help);
            return;
        }

        if key.is_at_sign()
            && self.view.prompt.value().is_empty()
            && self.view.finds == Finds::Anything
        {
            self.run(Command::Revision);
            return;
        }
        match key.edit() {
            Some(InputRequest::DeletePrevChar) if self.has_only_limit() => self.lift_limit(),
            Some(request) => self.has_unread_typing |= edit(&mut self.view.prompt, request),
            None => self.say_key_is_idle(key),
        }
    }

    /// A paste is text wherever the focus is, and never commands.
    pub(super) fn paste(&mut self, pasted: &str) {
        let text = as_one_line(pasted);
        if let Some(Overlay::Input { input, .. }) = &mut self.overlay {
            insert(input, &text);
            self.input_changed();
            return;
        }

        self.overlay = None;
        if self.paste_lines(pasted) {
            return;
        }
        if self.view.focus != Focus::Prompt {
            self.new_prompt(Finds::Anything, "");
        }

        let prompt = &mut self.view.prompt;
        let is_whole_query = prompt.value().is_empty() && self.view.finds == Finds::Anything;
        if is_in_quotes(prompt) {
            insert(prompt, &reading::escaped(&text));
        } else if is_whole_query && reading::is_only_message(&text) {
            insert(prompt, &reading::message_query(&text));
        } else {
            insert(prompt, &text);
        }
        self.read_prompt();

        if pasted.trim().contains(['\n', '\r']) {
            self.say("found no frame, error or patch in those lines, so they are read as one");
        }
    }

    /// Opens a patch, a backtrace or a list of errors. Says whether the text was one.
    fn paste_lines(&mut self, pasted: &str) -> bool {
        let text = pasted.replace("\r\n", "\n").replace('\r', "\n");
        if !text.trim().contains('\n') || is_in_quotes(&self.view.prompt) {
            return false;
        }

        let offer = if looks_like_patch(text.as_bytes()) {
            Offer::Change(ChangeName::Patch(text.as_bytes().into()))
        } else {
            Offer::Trace(frames_in(&text).into(), text.into())
        };
        if matches!(&offer, Offer::Trace(frames, _) if frames.is_empty()) {
            return false;
        }

        self.open_stream(Vantage::at(self.view.home.revision.clone()), offer);
        true
    }

    fn typed(&self) -> &str {
        self.view.prompt.value().trim()
    }

    pub(super) fn read_prompt(&mut self) {
        // A pasted trace must not be lost to a letter, so the letter starts another view.
        if self
            .view
            .stream()
            .is_some_and(Choices::is_apart_from_prompt)
        {
            let prompt = std::mem::take(&mut self.view.prompt);
            self.go(View {
                prompt,
                home: self.view.vantage().clone(),
                ..View::default()
            });
        }

        self.apply(match self.view.finds {
            Finds::Anything => Reading::of(self.typed()),
            Finds::Files => Reading::as_file(self.typed()),
            Finds::Change => Reading::as_change(self.typed()),
        });
    }

    /// For text that looked like a commit or a range, and is none. `why` is worth telling of text
    /// that could be nothing else.
    pub(super) fn try_as_other_than_change(&mut self, why: String) {
        self.view.choices = None;
        self.apply(Reading::of_code(self.typed()));
        if reading::is_only_change(self.typed()) {
            self.view.problem.get_or_insert(why);
        }
    }

    pub(super) fn may_be_message(&self) -> bool {
        reading::may_be_message(self.typed())
    }

    pub(super) fn try_as_message(&mut self) {
        self.apply(Reading::as_message(self.typed()));
    }

    /// What looks like a path and fits no file may be a symbol, such as a Make target.
    pub(super) fn try_as_symbol(&mut self) {
        self.apply(Reading::as_symbol(self.typed()));
    }

    /// Lists the lines with the prompt's text, below the upper list that has no symbol for it.
    pub(super) fn try_as_text(&mut self) {
        self.view.listed = None;
        let Reading::Search(text, query) = Reading::as_text(self.typed()) else {
            self.view.results = Results::None;
            return;
        };

        let is_listed = self.view.matches().is_some_and(|old| old.title == text);
        if !is_listed {
            self.replace_matches(self.search(text, query));
        }
    }

    fn apply(&mut self, reading: Reading) {
        self.view.problem = None;
        if self.view.facts().is_some() && !matches!(reading, Reading::Wrong(_)) {
            self.view.results = Results::None;
            self.effects.push(Effect::Cancel(Slot::Survey));
        }
        if self.view.stream().is_some_and(Choices::is_streaming) {
            self.effects.push(Effect::Cancel(Slot::Choices));
        }

        match reading {
            // The lists stay, since most queries are wrong while they are half typed.
            Reading::Wrong(problem) => {
                self.view.choices.take_if(|choices| choices.is_streaming());
                self.view.problem = Some(problem);
            }
            Reading::Offer(start @ Offer::Start(_)) => {
                self.view.choices = Some(Choices::new(start, Vec::new()));
                self.view.results = Results::None;
                self.view.clear_preview();
                self.cancel();
                if !self.view.within.is_empty() {
                    self.turn_start_to(Opening::Path(self.view.within.clone()));
                }
            }
            Reading::Offer(offer) => self.offer(offer),
            Reading::Search(text, query) => {
                let matches = self.search(text, query);
                self.view.choices = None;
                self.replace_matches(matches);
            }
        }
    }

    /// Starts a new upper list. If the old one was of the same sort, both lists stay on show until
    /// the answer comes.
    fn offer(&mut self, offer: Offer) {
        let choices = match self.view.choices.take() {
            Some(old) if discriminant(&old.offer) == discriminant(&offer) && !old.is_stream() => {
                Choices {
                    details: old.details,
                    ..Choices::new(offer, old.items)
                }
            }
            _ => {
                self.view.results = Results::None;
                Choices::new(offer, Vec::new())
            }
        };
        self.view.choices = Some(choices);

        // This frees the cores for the symbols. The search starts again if it is still wanted.
        if let Some(matches) = self.view.matches_mut()
            && !matches.stage().is_at_rest()
        {
            matches.supersede();
            self.cancel();
        }
    }

    /// A list of the lines that match a query.
    pub(super) fn search(&self, text: String, query: Query) -> Matches {
        let question = Question::Search {
            query: query.within(&self.view.within),
            order: self.order,
            near: self.file_left().unwrap_or_default(),
            explained: (FILES_EXPLAINED_AT_ONCE, HITS_EXPLAINED_AT_ONCE),
        };
        Matches::new(text, question)
    }

    /// The file that the user was looking at in the view before.
    fn file_left(&self) -> Option<BString> {
        Some(self.back.last()?.preview.shown()?.path().to_owned())
    }

    /// Puts a list in the lower one's place, without leaving the view.
    pub(super) fn replace_matches(&mut self, matches: Matches) {
        self.view.results = match std::mem::take(&mut self.view.results) {
            Results::Matches(old) => matches.replacing(*old).into(),
            _ => matches.into(),
        };
    }

    pub(super) fn remember_query(&mut self) {
        let query = self.typed();
        let is_query = !query.is_empty() && self.view.finds == Finds::Anything;
        let is_new = self.memory.queries.first().is_none_or(|last| last != query);

        if is_query && is_new && self.view.problem.is_none() {
            self.remember(Change::Query(query.to_owned()));
        }
    }
}
