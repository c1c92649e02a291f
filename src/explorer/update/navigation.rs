//! Going places: following names and relations, and back and forward.

use crate::engine::{Bare, Query, Question, Relation, Request, Role, Summary, Target};
use crate::explorer::state::{
    Anchor, Choice, Focus, Jump, Matches, Results, Spot, State, Tree, View,
};
use crate::user::Change;

/// How many views are kept to go back to, and in all of them, how many hits and how many bytes of previews.
const MOST_VIEWS: usize = 100;
const MOST_HITS: usize = 50_000;
const MOST_TEXT: usize = 8 << 20;

impl View {
    /// Whatever was being asked when the view was left has been cancelled since, and must be asked again.
    pub(super) fn resumed(mut self) -> View {
        self.choices
            .iter_mut()
            .for_each(|choices| choices.ticket = None);
        (
            self.preview.document.key,
            self.preview.decoration.key,
            self.preview.hover.key,
        ) = (None, None, None);
        self.preview
            .blame
            .key
            .take_if(|()| self.preview.blame.answer.is_none());
        match &mut self.results {
            Results::Matches(matches) => matches.resume(),
            Results::Tree(tree) => tree.loading = None,
            Results::None => {}
        }
        self
    }
}

impl State {
    /// Leaves the view for a new one.
    pub(super) fn go(&mut self, view: View) {
        self.remember_query();
        self.cancel();
        self.back
            .push(std::mem::replace(&mut self.view, view.resumed()));
        self.back
            .drain(..self.back.len().saturating_sub(MOST_VIEWS));
        self.forward.clear();
        // Long lists are let go. They are searched for again if the user returns.
        let mut kept = 0;
        for view in self.back.iter_mut().rev() {
            match &mut view.results {
                Results::Matches(matches) if kept + matches.held_hits() > MOST_HITS => {
                    matches.forget_hits()
                }
                Results::Matches(matches) => kept += matches.held_hits(),
                Results::Tree(tree) if kept + tree.nodes.len() > MOST_HITS => {
                    tree.forget_branches()
                }
                Results::Tree(tree) => kept += tree.nodes.len(),
                Results::None => {}
            }
        }
        let mut kept = 0;
        for view in self.back.iter_mut().rev().skip(1) {
            let bytes = view
                .preview
                .shown()
                .map_or(0, |document| document.text().len());
            if kept + bytes > MOST_TEXT {
                view.preview.forget_file()
            } else {
                kept += bytes
            }
        }
    }

    pub(super) fn travel(&mut self, is_forward: bool) {
        let (from, to) = if is_forward {
            (&mut self.forward, &mut self.back)
        } else {
            (&mut self.back, &mut self.forward)
        };
        match from.pop() {
            Some(view) => {
                to.push(std::mem::replace(&mut self.view, view.resumed()));
                self.cancel();
            }
            None if is_forward => self.say("nothing to go forward to"),
            None if self.view.focus == Focus::Prompt => self.say("nothing to go back to"),
            None => self.step_out(),
        }
    }

    /// Opens a list, with the preview where it was until the list has something to show.
    pub(super) fn open(&mut self, results: Results) {
        // The prompt keeps its text, so that Ctrl-C still clears it and does not quit.
        let (prompt, finds_files, preview) = (
            self.view.prompt.clone(),
            self.view.finds_files,
            self.view.preview.clone(),
        );
        self.go(View {
            prompt,
            finds_files,
            results,
            focus: Focus::Results,
            preview,
            ..View::default()
        });
    }

    pub(super) fn open_matches(&mut self, title: String, question: Question) {
        self.open(Results::Matches(Matches::new(title, question).into()));
    }

    /// Shows a place, with the cursor in the preview.
    pub(super) fn visit(&mut self, spot: Spot, results: Results) {
        self.open(results);
        if spot.text.is_some() {
            self.remember(Change::Visit(spot.stored()));
        }
        self.view.preview.show(spot);
        self.view.focus = Focus::Preview;
    }

    /// The selected name: what to ask about, what to call it, and where it is.
    pub(super) fn subject(&mut self) -> Option<(Target, String, Spot)> {
        let symbol = self
            .view
            .choices
            .as_ref()
            .filter(|_| self.view.active() == Focus::Choices)
            .and_then(|choices| choices.selected());
        let found = match (symbol, self.view.selection(), &self.view.results) {
            (Some(Choice::Symbol(symbol)), Some(spot), _) => {
                Some((Target::Symbol(symbol.clone()), symbol.name.clone(), spot))
            }
            (_, Some(spot), Results::Tree(tree)) if self.view.focus == Focus::Results => tree
                .selected()
                .map(|node| (node.target.clone(), node.label.clone(), spot)),
            (_, Some(spot), _) => spot
                .name
                .clone()
                .map(|name| (spot.target(), name, spot))
                .or_else(|| {
                    self.view
                        .preview
                        .spot()
                        .and_then(|spot| Some((spot.target(), spot.name.clone()?, spot)))
                }),
            _ => None,
        };
        found.or_else(|| {
            self.say("no name is selected");
            None
        })
    }

    pub(super) fn open_page(&mut self) {
        if let Some((target, name, _)) = self.subject() {
            self.open_matches(name, Question::Page(target));
        }
    }

    pub(super) fn open_relation(&mut self, relation: Relation, only_role: Option<Role>) {
        let Some((target, name, _)) = self.subject() else {
            return;
        };
        let title = if only_role.is_some() {
            format!("Writes of {name}")
        } else {
            format!("{} {name}", relation.title())
        };
        let mut matches = Matches::new(title, Question::Follow { relation, target });
        matches.only_role = only_role;
        self.open(Results::Matches(matches.into()));
    }

    pub(super) fn open_candidates(&mut self) {
        let Some((_, name, Spot { place, .. })) = self.subject() else {
            return;
        };
        let mut matches = Matches::new(
            format!("Every definition of {name}"),
            Question::Follow {
                relation: Relation::Definitions,
                target: Target::Name(name),
            },
        );
        matches.anchor = Some(Anchor::near(place.path, place.line));
        self.open(Results::Matches(matches.into()));
    }

    /// Switches between a symbol's own references and all lines with its name.
    pub(super) fn toggle_same_name(&mut self) {
        let is_by_name = self.view.focus != Focus::Preview
            && self
                .view
                .matches()
                .is_some_and(|matches| matches!(matches.question, Question::Search { .. }));
        if is_by_name && self.view.choices.is_some() {
            return self.view.listed = None;
        }
        let Some((_, name, _)) = self.subject().filter(|_| !is_by_name) else {
            return self.open_page();
        };
        let text = format!(
            "refs:{}",
            if name.contains([' ', '"']) {
                super::prompt::quoted(&name)
            } else {
                name
            }
        );
        let Ok(query) = Query::parse(&text, Bare::Text) else {
            return;
        };
        let matches = self.search(text.clone(), query);
        if self.view.choices.is_some() && self.view.focus != Focus::Preview {
            return self.replace_matches(matches);
        }
        self.open(Results::Matches(matches.into()));
        self.view.prompt = text.into();
    }

    pub(super) fn open_tree(&mut self, relations: &[Relation]) {
        let subject = match (relations, self.view.selection()) {
            ([Relation::Includers], Some(spot)) => Some((
                Target::Place(spot.place.clone()),
                spot.place.path.to_string(),
                spot,
            )),
            _ => self.subject(),
        };
        let Some((target, name, spot)) = subject else {
            return;
        };
        let (title, roots) = match relations {
            [only] => (format!("{} {name}", only.title()), vec![(name, *only)]),
            _ => (
                format!("Class tree of {name}"),
                relations
                    .iter()
                    .map(|&relation| (format!("{} {name}", relation.title()), relation))
                    .collect(),
            ),
        };
        self.open(Results::Tree(Box::new(Tree::new(
            title,
            &roots,
            &target,
            &spot,
            self.index.generation,
        ))));
    }

    pub(super) fn open_outline(&mut self) {
        let Some(spot) = self.view.selection() else {
            return;
        };
        let mut matches = Matches::new(
            format!("Outline of {}", spot.place.path),
            Question::Outline(spot.place.path.clone()),
        );
        let line = self
            .view
            .preview
            .shown()
            .and_then(|document| document.enclosing(spot.place.line))
            .map_or(spot.place.line, |(_, line)| line);
        matches.anchor = Some(Anchor::near(spot.place.path, line));
        self.open(Results::Matches(matches.into()));
    }

    /// Asks where a name or its type is defined. The view changes only when the answer is there.
    pub(super) fn jump_to(&mut self, relation: Relation, follows: bool) {
        let Some((target, name, _)) = self.subject() else {
            return;
        };
        let question = Question::Follow { relation, target };
        let ticket = self.ask(Request::Lookup(question.clone()));
        let mut matches = Matches::new(format!("{} {name}", relation.title()), question);
        matches.begin(ticket, self.index.generation);
        self.jump = Some(Jump {
            ticket,
            matches: Some(matches),
            follows,
            expansion: None,
        });
    }

    pub(super) fn wait_for(&mut self, request: Request, expansion: Option<(Spot, usize)>) {
        self.jump = Some(Jump {
            ticket: self.ask(request),
            matches: None,
            follows: false,
            expansion,
        });
    }

    /// One answer is gone to, several are offered, and a definition that is followed opens its page.
    pub(super) fn land(&mut self, jump: Jump, summary: Summary) {
        let Some(mut matches) = jump.matches else {
            return;
        };
        let mut hits = matches.groups.iter().flat_map(|group| {
            group.file.hits.iter().map(|hit| {
                (
                    Spot::of_hit(&group.file.path, hit),
                    hit.certain == Some(true),
                )
            })
        });
        let reason = summary.note.clone().unwrap_or_default();
        match (hits.next(), hits.next()) {
            (None, _) if summary.is_unknown => self.warn(format!("found no definition: {reason}")),
            (None, _) => self.warn(format!("{}: none in this checkout", matches.title)),
            _ if jump.follows && summary.is_at_definition => self.open_page(),
            (Some((spot, is_certain)), None) => {
                let page = spot.name.clone().map(|name| {
                    Results::Matches(Matches::new(name, Question::Page(spot.target())).into())
                });
                let others = self
                    .keymap
                    .hint(
                        crate::explorer::keymap::Command::Candidates,
                        crate::explorer::keymap::Context::Preview,
                    )
                    .unwrap_or_default();
                self.visit(spot, page.unwrap_or_default());
                self.notice = None;
                if !reason.is_empty() {
                    self.say(format!(
                        "{}{reason} · {others} other candidates",
                        if is_certain { "" } else { "? " }
                    ));
                }
            }
            _ => {
                matches.finish(summary);
                self.open(Results::Matches(matches.into()));
                self.say(reason);
            }
        }
    }
}
