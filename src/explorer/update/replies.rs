//! Takes in the engine's replies, and asks for nothing. One whose ticket nobody holds any more is
//! dropped.

use super::navigation::related;
use crate::engine::{Question, Relation, Reply, Summary, Ticket, Warning};
use crate::explorer::state::{Choice, Completeness, Finds, Matches, Offer, Spot, State, Window};

/// The part of the state that a reply is for.
enum Holder {
    Jump,
    Folders,
    Uncommitted,
    Whereabouts,
    Facts,
    Choices,
    Matches,
    Tree,
    Document(Window),
    Decoration(Window),
    Hover,
    Occurrences,
    Blame,
}

impl State {
    pub(super) fn receive(&mut self, ticket: Ticket, reply: Reply) {
        match reply {
            Reply::Index {
                has_changed,
                files,
                build_files,
                freshness,
                warning,
            } => {
                self.index.generation += u64::from(has_changed);
                self.index.files = files;
                self.index.build_files = build_files;
                self.index.freshness = freshness;
                self.set_index_warning(warning);
            }
            Reply::Repaired => {
                self.cancel();
                self.view.resume();
                self.index.generation += 1;
                self.overview.is_comparing = false;
                self.overview.is_seeking = false;
                self.say("the index was damaged, and has been repaired");
            }
            Reply::Explained(files) => {
                if let Some(matches) = self.view.matches_mut() {
                    matches.absorb(ticket, files);
                }
            }
            Reply::Details(details) => {
                if let Some(choices) = &mut self.view.choices {
                    choices.details.extend(details);
                }
            }
            reply => match self.holder_of(ticket) {
                Some(Holder::Jump) => self.receive_jump(reply),
                Some(Holder::Choices) if self.view.stream().is_some() => self.receive_stream(reply),
                Some(Holder::Choices) => self.receive_choices(reply),
                Some(Holder::Folders) => self.receive_folders(reply),
                Some(Holder::Uncommitted) => self.receive_uncommitted(reply),
                Some(Holder::Whereabouts) => self.receive_whereabouts(reply),
                Some(Holder::Facts) => self.receive_facts(reply),
                Some(Holder::Matches) => self.receive_matches(reply),
                Some(Holder::Tree) => self.receive_branch(reply),
                Some(part) => self.receive_preview(part, reply),
                None => {}
            },
        }
    }

    fn holder_of(&self, ticket: Ticket) -> Option<Holder> {
        let view = &self.view;
        let jump = self.jump.as_ref().map(|jump| jump.ticket);
        let choices = view
            .choices
            .as_ref()
            .filter(|choices| !choices.stream.is_stopped)
            .and_then(|choices| choices.ticket);
        let matches = view.matches().and_then(|matches| matches.stage().ticket());
        let loading = view.tree().and_then(|tree| tree.loading.as_ref());

        let aside = self.aside.as_ref().map(|aside| &aside.view.preview);

        let held = [
            (Holder::Jump, jump),
            (Holder::Folders, Some(self.overview.folders.ticket)),
            (Holder::Uncommitted, Some(self.overview.uncommitted.ticket)),
            (Holder::Whereabouts, Some(self.overview.whereabouts.ticket)),
            (Holder::Facts, view.facts().map(|facts| facts.survey.ticket)),
            (Holder::Choices, choices),
            (Holder::Matches, matches),
            (Holder::Tree, loading.map(|loading| loading.ticket)),
            (
                Holder::Document(Window::Front),
                Some(view.preview.document.ticket),
            ),
            (
                Holder::Decoration(Window::Front),
                Some(view.preview.decoration.ticket),
            ),
            (
                Holder::Document(Window::Aside),
                aside.map(|preview| preview.document.ticket),
            ),
            (
                Holder::Decoration(Window::Aside),
                aside.map(|preview| preview.decoration.ticket),
            ),
            (Holder::Occurrences, Some(view.preview.occurrences.ticket)),
            (Holder::Hover, Some(view.preview.hover.ticket)),
            (Holder::Blame, Some(view.preview.blame.ticket)),
        ];
        let (holder, _) = held.into_iter().find(|(_, own)| *own == Some(ticket))?;
        Some(holder)
    }

    /// A warning is said once when it comes, and taken back if it is still on show when it goes.
    fn set_index_warning(&mut self, warning: Option<Warning>) {
        if warning == self.index.warning {
            return;
        }
        let said = |warning: &Warning| match warning.state {
            None => warning.cause.clone(),
            Some(state) => format!("{}; {state}", warning.cause),
        };

        if let Some(old) = &self.index.warning {
            self.notice.take_if(|notice| notice.text == said(old));
        }
        if let Some(new) = &warning {
            self.warn(said(new));
        }
        self.index.warning = warning;
    }

    fn receive_choices(&mut self, reply: Reply) {
        // Only the look of the text said that it was a path, and the whole index has no such file.
        let may_be_symbol = self.view.finds == Finds::Anything && !self.is_partial();

        match reply {
            Reply::Files { total: 0, .. } if may_be_symbol => self.try_as_symbol(),
            Reply::Files { paths, total } => {
                let items = paths.into_iter().map(Choice::File).collect();
                self.fill_choices(items, total, Completeness::Complete);
            }
            Reply::Symbols(symbols) => {
                let completeness = if symbols.is_complete {
                    Completeness::Complete
                } else {
                    Completeness::BestSoFar
                };
                let items = symbols.best.into_iter().map(Choice::Symbol).collect();
                self.fill_choices(items, symbols.total, completeness);
            }
            Reply::Nearest(names) => {
                let suggestion = |name| Choice::Query(name, "the nearest name");
                let items = names.into_iter().map(suggestion).collect();
                self.fill_choices(items, 0, Completeness::Complete);
            }
            Reply::Place(place) => {
                let spot = Spot::at(place).into();
                let items = vec![Choice::Place {
                    spot,
                    label: "",
                    note: String::new(),
                    whereabouts: None,
                }];
                self.fill_choices(items, 1, Completeness::Complete);
            }
            Reply::Done(summary) if let Some(choices) = &mut self.view.choices => {
                choices.gaps = summary.gaps
            }
            Reply::Failed(why) => self.fail_choices(why),
            _ => {}
        }
    }

    fn fill_choices(&mut self, items: Vec<Choice>, total: usize, completeness: Completeness) {
        if let Some(choices) = &mut self.view.choices {
            choices.fill(items, total, completeness);
        }
    }

    fn fail_choices(&mut self, why: String) {
        self.fill_choices(Vec::new(), 0, Completeness::Complete);

        // A pasted place whose file is not here may still be a message that the checkout printed.
        let offer = self.view.choices.as_ref().map(|choices| &choices.offer);
        let is_missing_place = matches!(offer, Some(Offer::Located(_))) && !self.is_partial();
        if is_missing_place && self.may_be_message() {
            self.try_as_message();
        } else {
            self.view.problem = Some(why);
        }
    }

    fn receive_matches(&mut self, reply: Reply) {
        let Some(matches) = self.view.matches_mut() else {
            return;
        };

        match reply {
            Reply::Hits(batch) => matches.receive(batch),
            Reply::Done(summary) => match derived_in_place_of(matches, &summary) {
                Some(derived) => *matches = derived,
                None => matches.finish(summary),
            },
            Reply::Nearest(names) => matches.nearest = names,
            Reply::Failed(why) => {
                matches.finish(Summary::failed(why.clone()));
                // An empty list gives the reason itself.
                if !matches.groups.is_empty() {
                    self.warn(why);
                }
            }
            _ => {}
        }
    }

    fn receive_branch(&mut self, reply: Reply) {
        let Some(tree) = self.view.tree_mut() else {
            return;
        };

        match reply {
            Reply::Hits(batch) => tree.receive(batch),
            Reply::Done(summary) => tree.finish(&summary),
            Reply::Failed(why) => {
                tree.finish(&Summary::failed(why.clone()));
                self.warn(why);
            }
            _ => {}
        }
    }

    fn receive_preview(&mut self, part: Holder, reply: Reply) {
        let window = match part {
            Holder::Document(window) | Holder::Decoration(window) => window,
            _ => Window::Front,
        };

        let preview = &mut self.view_in_mut(window).preview;
        match (part, reply) {
            (_, Reply::Occurrences(found)) => preview.occurrences.answer = Some(found),
            (Holder::Occurrences, Reply::Failed(_)) => {
                preview.occurrences.answer = Some(Default::default())
            }
            (_, Reply::Document(document)) => preview.receive(document),
            (_, Reply::Decoration(decoration)) => preview.receive_decoration(decoration),
            (_, Reply::Hover(hover)) => preview.hover.answer = Some(hover),
            (_, Reply::Blame(blame)) => preview.blame.answer = Some(blame.into()),
            (Holder::Document(_), Reply::Failed(why)) => preview.fail(why),
            (Holder::Blame, Reply::Failed(why)) => {
                preview.blame.key = None;
                self.view.shows_blame = false;
                self.warn(why);
            }
            _ => {}
        }
    }
}

/// To a class, its derived classes are what overrides are to a method. Only the answer about its
/// overrides tells that a name is a class.
fn derived_in_place_of(matches: &Matches, summary: &Summary) -> Option<Matches> {
    let class = summary.class.as_ref()?;
    match &matches.question {
        Question::Follow {
            relation: Relation::Overrides,
            target,
        } => Some(related(Relation::Derived, target.clone(), class)),
        _ => None,
    }
}
