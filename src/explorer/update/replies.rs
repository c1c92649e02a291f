//! Takes in the engine's replies. One whose ticket nobody holds any more is dropped.

use crate::engine::{Question, Relation, Reply, Summary, Ticket, Warning};
use crate::explorer::state::{Choice, Matches, Offer, Overlay, Results, Spot, State};

impl State {
    pub(super) fn receive(&mut self, ticket: Ticket, reply: Reply) {
        let view = &self.view;
        match reply {
            Reply::Index {
                has_changed,
                files,
                freshness,
                warning,
            } => {
                self.index.generation += u64::from(has_changed);
                (self.index.files, self.index.freshness) = (files, freshness);
                if warning != self.index.warning {
                    let said = |warning: &Warning| format!("{}; {}", warning.cause, warning.state);
                    let old = self.index.warning.as_ref().map(said);
                    self.notice
                        .take_if(|notice| Some(&notice.text) == old.as_ref());
                    warning.iter().for_each(|new| self.warn(said(new)));
                }
                self.index.warning = warning;
            }
            Reply::Repaired => {
                self.cancel();
                self.view = std::mem::take(&mut self.view).resumed();
                self.say("the index was damaged, and has been repaired");
            }
            _ if self.jump.as_ref().is_some_and(|jump| jump.ticket == ticket) => {
                self.receive_jump(reply)
            }
            _ if view
                .choices
                .as_ref()
                .is_some_and(|choices| choices.ticket == Some(ticket)) =>
            {
                self.receive_choices(reply)
            }
            Reply::Explained(explained) => {
                if let Some(matches) = self.view.matches_mut()
                    && matches
                        .explaining
                        .as_ref()
                        .is_some_and(|(own, _)| *own == ticket)
                {
                    matches.absorb(explained);
                }
            }
            Reply::Document(document) if view.preview.document.ticket == ticket => {
                self.view.preview.receive(document)
            }
            Reply::Decoration(decoration) if view.preview.decoration.ticket == ticket => {
                self.view.preview.decoration.answer = Some(decoration)
            }
            Reply::Hover(hover) if view.preview.hover.ticket == ticket => {
                self.view.preview.hover.answer = Some(hover)
            }
            Reply::Blame(blame) if view.preview.blame.ticket == ticket => {
                self.view.preview.blame.answer = Some(blame.into())
            }
            Reply::Failed(why) if view.preview.document.ticket == ticket => {
                (
                    self.view.preview.problem,
                    self.view.preview.document.answer,
                    self.view.preview.has_arrived,
                ) = (Some(why), None, false)
            }
            Reply::Failed(why) if view.preview.blame.ticket == ticket => {
                (self.shows_blame, self.view.preview.blame.key) = (false, None);
                self.warn(why);
            }
            reply => self.receive_results(ticket, reply),
        }
    }

    fn receive_choices(&mut self, reply: Reply) {
        let is_guessed = !self.view.finds_files && !self.is_partial();
        let Some(choices) = &mut self.view.choices else {
            return;
        };
        match reply {
            Reply::Files(_, 0) if is_guessed => self.try_as_symbol(),
            Reply::Symbols(symbols) => choices.fill(
                symbols.best.into_iter().map(Choice::Symbol).collect(),
                symbols.total,
                symbols.is_complete,
            ),
            Reply::Files(paths, total) => {
                choices.fill(paths.into_iter().map(Choice::File).collect(), total, true)
            }
            Reply::Nearest(names) => choices.fill(
                names
                    .into_iter()
                    .map(|name| Choice::Query(name, "the nearest name"))
                    .collect(),
                0,
                true,
            ),
            Reply::Place(place) => choices.fill(
                vec![Choice::Place {
                    spot: Spot::at(place),
                    label: "",
                }],
                1,
                true,
            ),
            Reply::Failed(why) => {
                choices.fill(Vec::new(), 0, true);
                if !matches!(choices.offer, Offer::Located(_))
                    || self.is_partial()
                    || !self.try_as_message()
                {
                    self.view.problem = Some(why);
                }
            }
            _ => {}
        }
    }

    fn receive_results(&mut self, ticket: Ticket, reply: Reply) {
        match &mut self.view.results {
            Results::Matches(matches) if matches.stage().ticket() == Some(ticket) => {
                match reply {
                    Reply::Hits(batch) => matches.receive(batch),
                    // To a class, its derived classes are what overrides are to a method.
                    Reply::Done(Summary {
                        class: Some(name), ..
                    }) if let Question::Follow {
                        relation: Relation::Overrides,
                        target,
                    } = &matches.question =>
                    {
                        let question = Question::Follow {
                            relation: Relation::Derived,
                            target: target.clone(),
                        };
                        **matches =
                            Matches::new(format!("{} {name}", Relation::Derived.title()), question);
                    }
                    Reply::Done(summary) => matches.finish(summary),
                    Reply::Nearest(names) => matches.nearest = names,
                    Reply::Failed(why) => matches.finish(Summary {
                        note: Some(why),
                        is_unknown: true,
                        ..Default::default()
                    }),
                    _ => {}
                }
            }
            Results::Tree(tree) => match (
                tree.loading.as_mut().filter(|(own, ..)| *own == ticket),
                reply,
            ) {
                (Some((.., files)), Reply::Hits(batch)) => files.extend(batch.files),
                (Some(_), Reply::Done(summary)) => tree.finish(&summary),
                (Some(_), Reply::Failed(why)) => {
                    tree.finish(&Default::default());
                    self.warn(why);
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn receive_jump(&mut self, reply: Reply) {
        let Some(mut jump) = self.jump.take() else {
            return;
        };
        match (reply, &mut jump.matches) {
            (Reply::Hits(batch), Some(matches)) => {
                matches.receive(batch);
                self.jump = Some(jump);
            }
            (Reply::Done(summary), Some(_)) => self.land(jump, summary),
            (Reply::Place(place), _) => self.visit(Spot::at(place), Results::None),
            (Reply::Expansion(text, has_more), _) => {
                if let Some((spot, levels)) = jump.expansion {
                    self.overlay = Some(Overlay::Expansion {
                        spot,
                        levels,
                        text,
                        has_more,
                        top: 0,
                    });
                }
            }
            (Reply::Failed(why), _) => self.warn(why),
            _ => self.jump = Some(jump),
        }
    }
}
