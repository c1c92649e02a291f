//! The commands that lead into Git's history: another revision, a line's commit, a definition's
//! log, and a link.

use crate::display::past;
use crate::engine::{
    Blamed, Commit, Link, ObjectId, Place, Request, Revision, Side, Target, Vantage,
};
use crate::explorer::state::{Choice, Choices, Effect, Focus, Offer, Spot, State, View};

impl State {
    pub(super) fn ask_for_revision(&mut self, name: &str) {
        self.wait_for(
            Vantage::default(),
            Request::Revision(if name.is_empty() { "." } else { name }.to_owned()),
        );
    }

    /// Shows the same query in another revision, or else the same place.
    pub(super) fn turn_to(&mut self, revision: Revision, commit: Option<Commit>) {
        let view = &self.view;
        let is_of_prompt = view.stream().is_none()
            && (view.choices.is_some() || view.matches().is_some_and(|list| list.is_search()));
        let landmarks = view
            .preview
            .shown()
            .map(|document| document.landmarks(view.preview.line()));
        let spot = view
            .preview
            .spot()
            .filter(|spot| spot.prose.is_none())
            .map(|spot| Spot { landmarks, ..spot });
        let home = Vantage::at(revision);

        match spot.filter(|_| view.focus == Focus::Preview || !is_of_prompt) {
            Some(spot) => self.show_alone(home, spot),
            None => {
                let mut same = View {
                    home,
                    ..View::default()
                };
                if is_of_prompt {
                    (same.prompt, same.finds, same.focus) =
                        (view.prompt.clone(), view.finds, view.focus);
                }
                self.go(same);
                self.read_prompt();
            }
        }
        self.say(commit.as_ref().map_or_else(
            || "the files as they are on the disk".to_owned(),
            past::commit,
        ));
    }

    fn show_alone(&mut self, home: Vantage, spot: Spot) {
        let mut preview = self.view.preview.clone();
        preview.show(Spot {
            side: Side::After,
            ..spot.seen_from(&home)
        });
        self.go(View {
            home,
            preview,
            focus: Focus::Preview,
            ..View::default()
        });
    }

    /// The selected line's blame, if the preview has it.
    fn known_blame(&self, spot: &Spot) -> Option<Blamed> {
        let preview = &self.view.preview;
        let is_on_it = preview.spot().is_some_and(|own| {
            (own.side, own.place.line, &own.place.path)
                == (spot.side, spot.place.line, &spot.place.path)
        });
        preview.blamed().filter(|_| is_on_it).cloned()
    }

    pub(super) fn ask_for_commit(&mut self) {
        if let Some(Choice::Step(step)) = self.view.active_choice() {
            return self.open_commit(&step.commit.id.clone());
        }

        self.with_selection(|state, spot| {
            let known = state.known_blame(&spot);
            state.wait_for(spot.own_vantage(), Request::CommitOf(spot.place, known));
        });
    }

    /// A line that is not committed leads to the uncommitted work.
    pub(super) fn open_commit_of(&mut self, line: Option<Blamed>) {
        let Some(line) = line else {
            return self.open_change(".");
        };

        self.open_commit(&line.commit.id);
        if let Some(choices) = &mut self.view.choices {
            choices.stream.opened_from = Some(line);
        }
    }

    fn open_commit(&mut self, id: &ObjectId) {
        self.open_change(id.as_str());
        self.view.prompt = id.short().into();
    }

    pub(super) fn ask_for_line_before(&mut self, spot: Spot) {
        let known = self.known_blame(&spot);
        self.wait_for(spot.own_vantage(), Request::Before(spot.place, known));
    }

    pub(super) fn blame_at(&mut self, revision: Revision, place: Place) {
        self.show_alone(Vantage::at(revision), Spot::at(place));
        self.view.shows_blame = true;
    }

    pub(super) fn ask_for_link(&mut self, spot: Spot) {
        self.wait_for(
            spot.own_vantage(),
            Request::Link(spot.place, self.settings.links.clone()),
        );
    }

    pub(super) fn copy_link(&mut self, link: Link) {
        let warnings = past::link_warnings(&link);
        if warnings.is_empty() {
            self.say(format!("copied {}", link.address));
        } else {
            self.warn(format!("{} · copied {}", warnings.join("; "), link.address));
        }
        self.effects.push(Effect::Copy(link.address.into()));
    }

    /// Of the definition that the selected line is in. A file's row has the file's.
    pub(super) fn open_log(&mut self) {
        let Some(spot) = self.view.selection() else {
            return self.say("nothing is selected");
        };
        let target = match self.view.active_choice() {
            Some(Choice::Symbol(symbol)) => Target::Symbol(symbol.clone()),
            Some(Choice::File(_)) => Target::Place(Place {
                line: 0,
                ..spot.place
            }),
            Some(Choice::Part(part)) if !part.is_definition() => Target::Place(Place {
                line: 0,
                ..spot.place
            }),
            _ if spot.prose.is_some() => spot.target(),
            _ => Target::Around(spot.place, spot.text.unwrap_or_default()),
        };
        let offer = Offer::History(target);
        self.open_stream(self.view.selected_vantage(), offer);
    }

    /// Opens a change, a history or a trace, with its list in focus.
    pub(super) fn open_stream(&mut self, home: Vantage, offer: Offer) {
        self.go(View {
            choices: Some(Choices::new(offer, Vec::new())),
            focus: Focus::Choices,
            home,
            ..View::default()
        });
    }
}
