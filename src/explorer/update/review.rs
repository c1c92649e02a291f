//! Going through a change: its list, the callers beside it, its hunks and its ticks.

use crate::engine::{ChangeName, Impact, Place, Question, Reply, Summary, Target, What};
use crate::explorer::state::{Choice, Direction, Finds, Focus, Matches, Offer, Results, State};
use crate::user::Change;

impl State {
    /// The prompt then holds its name, and another can be typed there.
    pub(super) fn open_change(&mut self, name: &str) {
        let offer = Offer::Change(ChangeName::Typed(name.to_owned()));
        self.open_stream(self.view.home.clone(), offer);
        self.view.finds = Finds::Change;
        self.view.prompt = name.into();
    }

    /// Takes in a reply for a change, a history or a trace.
    pub(super) fn receive_stream(&mut self, reply: Reply) {
        let hidden = self.sifting.hidden;
        let Some(choices) = &mut self.view.choices else {
            return;
        };

        match reply {
            Reply::Change(change) => choices.receive_change(change),
            Reply::Parts(mut parts, progress) => {
                parts.retain(|part| !part.provenance.intersects(hidden));
                choices.stream.progress = progress;
                choices.receive_parts(parts);
            }
            Reply::Step(step) => choices.append([Choice::Step(step.into())]),
            Reply::Frame(located) => choices.append([Choice::Frame(located.into())]),
            Reply::Done(summary) => choices.end_stream(summary),
            Reply::Failed(why) => self.fail_stream(why),
            _ => {}
        }
        self.skip_outside_frames();
    }

    fn fail_stream(&mut self, why: String) {
        // Only its look said that `deadbeef` was a commit.
        let is_guess = self.view.finds == Finds::Anything;
        let Some(choices) = &mut self.view.choices else {
            return;
        };
        if is_guess && !choices.is_apart_from_prompt() && choices.stream.change.is_none() {
            return self.try_as_other_than_change(why);
        }

        choices.end_stream(Summary::failed(why.clone()));
        if !choices.items.is_empty() {
            self.warn(why);
        }
    }

    /// A trace opens on its first frame that has a line to show.
    fn skip_outside_frames(&mut self) {
        let vantage = self.view.vantage().clone();
        let Some(choices) = self
            .view
            .choices
            .as_mut()
            .filter(|choices| matches!(choices.offer, Offer::Trace(..)))
        else {
            return;
        };

        if !choices.is_held
            && let Some(row) = choices
                .items
                .iter()
                .position(|frame| frame.spot(&vantage).is_some())
        {
            choices.cursor.row = row;
            choices.is_held = true;
        }
    }

    /// The lower list follows the definition that is selected in a change.
    pub(super) fn list_selected_part(&mut self) {
        let part = self.view.selected_choice().and_then(Choice::part);
        let Some((part, What::Definition { name, hit, .. })) = part.map(|part| (part, &part.what))
        else {
            self.view.results = Results::None;
            return;
        };

        let place = Place {
            path: part.path.clone(),
            line: hit.line,
            column: hit.column(),
        };
        let impact = Impact {
            target: Target::Remembered(place, hit.text.clone()),
            vantage: self.view.vantage().clone(),
            side: part.side(),
        };

        let asked = self.view.matches().map(|list| &list.question);
        let is_listed = matches!(asked, Some(Question::Impact(old)) if *old == impact);
        if !is_listed {
            self.view.results = Matches::new(name.clone(), Question::Impact(impact)).into();
        }
    }

    /// Setting a tick goes on to the next part that has none.
    pub(super) fn toggle_tick(&mut self) {
        let Some(choices) = self
            .view
            .choices
            .as_ref()
            .filter(|choices| choices.is_change())
        else {
            return self.say("ticks are for the list of a change");
        };

        // A message has no tick, and is passed over like any other row.
        let fingerprint = choices
            .selected()
            .and_then(Choice::part)
            .map(|part| part.fingerprint);
        if let Some(fingerprint) = fingerprint {
            if self.ticks.remove(&fingerprint) {
                return self.remember(Change::Untick(fingerprint));
            }
            self.ticks.insert(fingerprint);
            self.remember(Change::Tick(fingerprint));
        }
        self.select_unticked();
    }

    fn select_unticked(&mut self) {
        let Some(choices) = &self.view.choices else {
            return;
        };

        let count = choices.items.len();
        let mut rows = (1..=count)
            .map(|distance| Direction::Forward.round(choices.cursor.row, distance, count));
        let is_unread = |row: &usize| {
            choices.items[*row]
                .part()
                .is_some_and(|part| !self.ticks.contains(&part.fingerprint))
        };
        match rows.find(is_unread) {
            Some(row) => self.select_choice(row),
            None if choices.is_complete => self.say("every part is ticked off"),
            None => {}
        }
    }

    /// Selects a row of the upper list and shows it, wherever the focus is.
    pub(super) fn select_choice(&mut self, row: usize) {
        let focus = std::mem::replace(&mut self.view.focus, Focus::Choices);
        if let Some(choices) = &mut self.view.choices {
            choices.cursor.row = row;
            choices.is_held = true;
        }

        self.preview_selection();
        if focus == Focus::Preview {
            self.view.focus = focus;
        }
    }

    pub(super) fn leap_in_change(&mut self, direction: Direction) {
        if let Some(row) = self
            .view
            .stream()
            .and_then(|change| change.row_of_next_file(direction))
        {
            self.select_choice(row);
        }
    }

    /// Moves the preview, and leaves the focus where it is.
    pub(super) fn next_change(&mut self, direction: Direction) {
        let height = self.code_height();
        match self.view.preview.next_hunk(direction) {
            Some(line) => {
                self.view.preview.go_to(line, height);
                self.view.preview.set_column(0);
            }
            None if direction == Direction::Forward => self.say("no change below, in this file"),
            None => self.say("no change above, in this file"),
        }
    }
}
