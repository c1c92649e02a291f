//! Questions whose answer decides where to go. Nothing changes on the screen until it has come.

use super::navigation::related;
use super::selection::Subject;
use crate::display;
use crate::engine::{FileHits, Gap, Hit, Question, Relation, Reply, Request, Summary, Vantage};
use crate::explorer::keymap::{Command, Context};
use crate::explorer::state::{
    AtDefinition, Awaited, Jump, Matches, Notice, Overlay, Results, Spot, State, gap_sentence,
};

impl State {
    /// Asks where the selected name or its type is defined.
    pub(super) fn jump_to(&mut self, relation: Relation, if_there: AtDefinition) {
        let Some(Subject { target, name, .. }) = self.subject() else {
            return;
        };

        let mut matches = Box::new(related(relation, target, &name));
        let ticket = self.ask_of_selection(Request::Lookup(matches.question.clone()));
        matches.begin(ticket, self.index.generation);

        let awaits = Awaited::Definitions { matches, if_there };
        self.jump = Some(Jump { ticket, awaits });
    }

    /// Keys wait for the answer.
    pub(super) fn wait_for(&mut self, vantage: Vantage, request: Request) {
        let ticket = self.ask_at(vantage, request);
        let awaits = Awaited::Place;
        self.jump = Some(Jump { ticket, awaits });
    }

    /// Asks for a header's source file, or the reverse.
    pub(super) fn jump_to_companion(&mut self, spot: Spot) {
        self.wait_for(
            self.view.selected_vantage(),
            Request::Companion(spot.place.path),
        );
    }

    /// Asks what a macro call becomes after so many levels.
    pub(super) fn expand(&mut self, spot: Spot, levels: usize) {
        let place = spot.place.clone();
        let ticket = self.ask_of_selection(Request::Expand { place, levels });
        let awaits = Awaited::Expansion {
            spot: spot.into(),
            levels,
        };
        self.jump = Some(Jump { ticket, awaits });
    }

    pub(super) fn receive_jump(&mut self, reply: Reply) {
        let Some(Jump { ticket, mut awaits }) = self.jump.take() else {
            return;
        };

        // A part of the answer does not end the wait.
        if let Reply::Hits(batch) = reply {
            if let Awaited::Definitions { matches, .. } = &mut awaits {
                matches.receive(batch);
            }
            self.jump = Some(Jump { ticket, awaits });
            return;
        }

        match (reply, awaits) {
            (Reply::Done(summary), Awaited::Definitions { matches, if_there }) => {
                let gaps = summary.gaps.clone();
                self.land(*matches, summary, if_there);
                self.warn_of(gaps);
            }
            (Reply::Place(place), _) => self.visit(Spot::at(place), Results::None),
            (Reply::Expansion(expansion), Awaited::Expansion { spot, levels }) => {
                self.overlay = Some(Overlay::Expansion {
                    spot: *spot,
                    levels,
                    text: expansion.text,
                    has_more: expansion.has_more && !expansion.is_cut,
                    is_cut: expansion.is_cut,
                    top: 0,
                });
            }
            (Reply::Revision(revision, commit), _) => self.turn_to(revision, commit),
            (Reply::Commit(blamed), _) => self.open_commit_of(blamed),
            (Reply::Earlier(revision, place), _) => self.blame_at(revision, place),
            (Reply::Link(link), _) => self.copy_link(link),
            (Reply::Links(links), Awaited::Links(notes, destination)) => {
                self.finish_export(&notes, &links, destination)
            }
            (Reply::Failed(why), _) => self.warn(why),
            (_, awaits) => self.jump = Some(Jump { ticket, awaits }),
        }
    }

    /// One definition is gone to, and several are offered.
    fn land(&mut self, mut matches: Matches, summary: Summary, if_there: AtDefinition) {
        let reason = summary.note.as_ref().map(display::note).unwrap_or_default();

        let Some(first) = matches.groups.first() else {
            if summary.is_unknown {
                self.warn(format!("found no definition: {reason}").trim_end_matches([':', ' ']));
            } else if !summary.gaps.is_empty() {
                self.warn(format!("{}: found none", matches.title));
            } else {
                self.warn(format!("{}: none in this checkout", matches.title));
            }
            return;
        };

        if summary.is_at_definition && if_there == AtDefinition::OpenPage {
            self.open_page();
        } else if matches.held_hits() == 1 {
            self.land_on(&first.file, &first.file.hits[0], &reason);
        } else {
            matches.finish(summary);
            self.open(matches);
            self.say(reason);
        }
    }

    /// Adds a jump's first gap to what has been said of where it led.
    fn warn_of(&mut self, gaps: Vec<Gap>) {
        let Some(first) = gaps.first() else {
            return;
        };

        // The gap comes first, since a notice that is too long loses its end.
        let mut text = gap_sentence(first);
        if gaps.len() > 1 {
            let hint = self.gaps_hint(self.view.context());
            text += &format!(", and {} more{hint}", gaps.len() - 1);
        }
        if let Some(said) = self.notice.take().filter(|said| !said.text.is_empty()) {
            text += &format!(" · {}", said.text);
        }

        self.notice = Some(Notice {
            text,
            is_warning: true,
            gaps,
        });
    }

    /// Shows the only definition beside its page, and says why it is the one.
    fn land_on(&mut self, file: &FileHits, hit: &Hit, reason: &str) {
        let spot = Spot::of_hit(&file.path, hit);
        let page = match spot.name.clone() {
            Some(name) => Matches::new(name, Question::Page(spot.target())).into(),
            None => Results::None,
        };
        self.visit(spot, page);

        self.notice = None;
        if !reason.is_empty() {
            let doubt = if hit.is_certain() == Some(true) {
                ""
            } else {
                "? "
            };
            let key = self.keymap.hint(Command::Candidates, Context::Preview);
            let key = key.unwrap_or_default();
            self.say(format!("{doubt}{reason} · {key} other candidates"));
        }
    }
}
