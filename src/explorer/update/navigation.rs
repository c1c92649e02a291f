//! The lists and trees that open from the selected name or file. Each is only set up here, and
//! `requests` asks for its answer.

use super::reading::quoted;
use super::selection::Subject;
use crate::engine::{Bare, Document, Query, Question, Relation, Target};
use crate::explorer::state::{Anchor, Focus, Matches, Results, Root, Spot, State, Tree};

/// A list of what a relation gives for a target of this name.
pub(super) fn related(relation: Relation, target: Target, name: &str) -> Matches {
    let question = Question::Follow { relation, target };
    Matches::new(title_of(relation, name), question)
}

/// `Callers of main`.
fn title_of(relation: Relation, name: &str) -> String {
    format!("{} {name}", relation.title())
}

impl State {
    pub(super) fn open_page(&mut self) {
        if let Some(Subject { target, name, .. }) = self.subject() {
            self.open(Matches::new(name, Question::Page(target)));
        }
    }

    pub(super) fn open_relation(&mut self, relation: Relation) {
        if let Some(Subject { target, name, .. }) = self.subject() {
            self.open(related(relation, target, &name));
        }
    }

    pub(super) fn open_candidates(&mut self) {
        let Some(Subject { name, spot, .. }) = self.subject() else {
            return;
        };

        let title = format!("Every definition of {name}");
        let question = Question::Follow {
            relation: Relation::Definitions,
            target: Target::Name(name),
        };
        let mut matches = Matches::new(title, question);
        matches.anchor = Some(Anchor::near(spot.place.path, spot.place.line));
        self.open(matches);
    }

    /// Switches between a symbol's own references and all lines with its name.
    pub(super) fn toggle_same_name(&mut self) {
        let is_in_lists = self.view.focus != Focus::Preview;
        let is_by_name = is_in_lists && self.view.matches().is_some_and(Matches::is_search);

        if !is_by_name {
            self.open_same_name();
        } else if self.view.choices.is_some() {
            // The lower list goes back to following the selected symbol.
            self.view.listed = None;
        } else {
            self.open_page();
        }
    }

    fn open_same_name(&mut self) {
        let Some(Subject { name, .. }) = self.subject() else {
            return;
        };

        // As in `operator new`.
        let needs_quotes = name.contains([' ', '"']);
        let name = if needs_quotes { quoted(&name) } else { name };
        let text = format!("refs:{name}");
        let Ok(query) = Query::parse(&text, Bare::Text) else {
            return;
        };

        // A name's lines are wanted wherever they are, whatever folder it was found in.
        let within = std::mem::take(&mut self.view.within);
        let matches = self.search(text.clone(), query);
        self.view.within = within;

        if self.view.choices.is_some()
            && self.view.stream().is_none()
            && self.view.focus != Focus::Preview
        {
            self.replace_matches(matches);
        } else {
            self.open(matches);
            self.view.prompt = text.into();
        }
    }

    /// Opens on the function or class that the selection is in.
    pub(super) fn open_outline(&mut self) {
        let Some(spot) = self.view.selection().filter(|spot| spot.prose.is_none()) else {
            return;
        };
        let head_in = |document: &Document| {
            let (_, head) = document.enclosing(spot.line_in(document))?;
            Some(document.origin(head).line)
        };
        let line = self
            .view
            .preview
            .shown()
            .and_then(head_in)
            .unwrap_or(spot.place.line);
        let place = spot.place;

        let title = format!("Outline of {}", place.path);
        let mut matches = Matches::new(title, Question::Outline(place.path.clone()));
        matches.anchor = Some(Anchor::near(place.path, line));
        self.open(matches);
    }

    pub(super) fn open_includes(&mut self, spot: Spot) {
        let title = format!("Includes of {}", spot.place.path);
        let question = Question::Follow {
            relation: Relation::Includes,
            target: Target::Place(spot.place),
        };
        self.open(Matches::new(title, question));
    }

    pub(super) fn open_conditions(&mut self, spot: Spot) {
        let name = format!("{}:{}", spot.place.path, spot.place.line);
        self.open(related(Relation::Conditions, spot.target(), &name));
    }

    pub(super) fn open_unused(&mut self, spot: Spot) {
        let title = format!("Unreferenced in {}", spot.place.path);
        self.open(Matches::new(title, Question::Unused(spot.place.path)));
    }

    /// The tree of callers, or of callees.
    pub(super) fn open_calls(&mut self, relation: Relation) {
        if let Some(subject) = self.subject() {
            self.open_tree_of(relation, &subject);
        }
    }

    pub(super) fn open_includers(&mut self) {
        let Some(spot) = self.view.selection() else {
            self.say("no name is selected");
            return;
        };

        let file = Subject {
            target: Target::Place(spot.place.clone()),
            name: spot.place.path.to_string(),
            spot,
        };
        self.open_tree_of(Relation::Includers, &file);
    }

    pub(super) fn open_class_tree(&mut self) {
        let Some(class) = self.subject() else {
            return;
        };

        let root = |relation| Root {
            label: title_of(relation, &class.name),
            relation,
        };
        let roots = vec![root(Relation::DirectBases), root(Relation::DirectDerived)];
        self.open_tree(format!("Class tree of {}", class.name), roots, &class);
    }

    fn open_tree_of(&mut self, relation: Relation, subject: &Subject) {
        let root = Root {
            label: subject.name.clone(),
            relation,
        };
        self.open_tree(title_of(relation, &subject.name), vec![root], subject);
    }

    fn open_tree(&mut self, title: String, roots: Vec<Root>, subject: &Subject) {
        let generation = self.index.generation;
        let tree = Tree::new(title, roots, &subject.target, &subject.spot, generation);
        self.open(Results::Tree(Box::new(tree)));
    }
}
