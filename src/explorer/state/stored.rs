//! A sitting as it is written down for `--resume`: the questions and the selections, and no answers.
//!
//! The names here are a part of the history's format. Fields can be added, since each has a default.

use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::BString;
use serde::{Deserialize, Serialize};

use super::folds::Folding;
use super::{
    Anchor, Choice, Choices, Finds, Focus, Matches, Offer, Results, Root, Spot, Tree, View,
};
use crate::engine::{
    Area, ChangeName, Kind, ObjectId, Order, Place, Question, Relation, Revision, Role, Symbol,
    Target, Vantage,
};
use crate::user::{StoredBytes, StoredPlace};

/// A longer patch or trace is not kept, since the file is written at each move.
const LONGEST_TEXT: usize = 256 << 10;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sitting {
    pub front: StoredView,
    pub aside: Option<StoredView>,
    pub is_aside_pinned: bool,
    pub is_zoomed: bool,
    pub wraps: bool,
    pub hides_tests: bool,
    pub hides_generated: bool,
    pub context: u32,
    pub open_folders: Vec<StoredBytes>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredView {
    pub title: String,
    pub prompt: String,
    pub finds: Finds,
    pub within: StoredBytes,
    pub focus: Focus,
    pub home: StoredVantage,
    pub upper: Option<Upper>,
    /// The upper list's selection, and for a symbol or a path, what it is known by.
    pub row: usize,
    pub symbol: Option<StoredTarget>,
    pub path: Option<StoredBytes>,
    pub lower: Option<Lower>,
    pub place: Option<StoredPlace>,
    pub place_vantage: StoredVantage,
    pub folds: Folding,
    pub shows_blame: bool,
}

/// Commits by their ids. With none, the revision is the disk.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredVantage {
    revision: Option<String>,
    base: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Upper {
    /// Whatever the prompt's text gives.
    Prompt,
    Change(String),
    Patch(StoredBytes),
    History(Box<StoredTarget>),
    Trace(String),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lower {
    List(Box<StoredList>),
    Tree(Box<StoredTree>),
    /// The selected row of a folder's summary.
    Summary(usize),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredList {
    pub title: String,
    /// `None` for a search, whose title is its query, and for a list that follows the upper one.
    question: Option<StoredQuestion>,
    /// The qualified name of what its answer was about.
    subject: Option<String>,
    pub is_search: bool,
    order: Order,
    narrowing: String,
    folder: StoredBytes,
    counts_folders: bool,
    folds_all: bool,
    folded: Vec<StoredBytes>,
    expanded: Vec<StoredBytes>,
    dropped: Vec<StoredBytes>,
    closed: BTreeSet<(usize, String)>,
    marked: Vec<StoredPlace>,
    selected: Option<StoredPlace>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredTree {
    title: String,
    roots: Vec<Root>,
    target: StoredTarget,
    subject: Option<String>,
    place: StoredPlace,
    opened: BTreeSet<u32>,
    selected: u32,
    folder: StoredBytes,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredQuestion {
    Follow(Relation, StoredTarget),
    Page(StoredTarget),
    Reach(StoredTarget, Box<StoredTarget>),
    Unused(StoredBytes),
    Outline(StoredBytes),
    /// Each folder, and whether only its own files count.
    Dependency([(StoredBytes, bool); 2]),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredTarget {
    Name(String),
    /// With no text, the line is not looked for where it may have moved.
    At(StoredPlace),
    Around(StoredPlace),
    Symbol {
        name: String,
        container: String,
        kind: String,
        role: String,
        place: StoredPlace,
    },
}

fn stored(bytes: &BString) -> StoredBytes {
    StoredBytes(bytes.clone())
}

fn restored(paths: &[StoredBytes]) -> BTreeSet<BString> {
    paths.iter().map(|path| path.0.clone()).collect()
}

impl StoredView {
    pub fn of(view: &View) -> StoredView {
        let selected = view.selected_choice();
        let spot = view
            .preview
            .newer_spot()
            .filter(|_| view.preview.shown().is_some_and(|shown| shown.is_woven()));
        let spot = spot
            .or_else(|| view.preview.spot())
            .filter(|spot| spot.prose.is_none());

        StoredView {
            title: view.title(),
            prompt: view.prompt.value().to_owned(),
            finds: view.finds,
            within: stored(&view.within),
            focus: view.focus,
            home: StoredVantage::of(&view.home),
            upper: view.choices.as_ref().and_then(Upper::of),
            row: view
                .choices
                .as_ref()
                .map_or(0, |choices| choices.cursor.row),
            symbol: selected
                .and_then(Choice::symbol)
                .map(StoredTarget::of_symbol),
            path: match selected {
                Some(Choice::File(path)) => Some(stored(path)),
                Some(Choice::Entry(entry)) => Some(stored(&entry.path)),
                _ => None,
            },
            lower: match &view.results {
                Results::Matches(matches) => Some(Lower::List(StoredList::of(matches).into())),
                Results::Tree(tree) => StoredTree::of(tree).map(|tree| Lower::Tree(tree.into())),
                Results::Facts(facts) => Some(Lower::Summary(facts.cursor.row)),
                Results::None => None,
            },
            place: spot.as_ref().map(Spot::stored),
            place_vantage: spot
                .map(|spot| StoredVantage::of(&spot.vantage))
                .unwrap_or_default(),
            folds: view.preview.folding().clone(),
            shows_blame: view.shows_blame,
        }
    }

    /// The item that was selected in the upper list, if it can be told from the others.
    pub fn choice(&self) -> Option<Choice> {
        match (
            self.symbol.as_ref().and_then(StoredTarget::target),
            &self.path,
        ) {
            (Some(Target::Symbol(symbol)), _) => Some(Choice::Symbol(symbol)),
            (_, path) => Some(Choice::File(path.as_ref()?.0.clone())),
        }
    }
}

impl StoredVantage {
    /// A patch's side is not kept, and comes back as the disk.
    fn of(vantage: &Vantage) -> StoredVantage {
        let id = |revision: &Revision| match revision {
            Revision::Commit(id) => Some(id.as_str().to_owned()),
            _ => None,
        };
        StoredVantage {
            revision: id(&vantage.revision),
            base: vantage.base.as_ref().and_then(id),
        }
    }

    pub fn vantage(&self) -> Vantage {
        let commit =
            |id: &Option<String>| ObjectId::read(id.as_ref()?.as_bytes()).map(Revision::Commit);
        Vantage {
            revision: commit(&self.revision).unwrap_or_default(),
            base: commit(&self.base),
        }
    }
}

impl Upper {
    fn of(choices: &Choices) -> Option<Upper> {
        match &choices.offer {
            Offer::Change(ChangeName::Typed(name)) => Some(Upper::Change(name.clone())),
            Offer::Change(ChangeName::Patch(text)) => {
                (text.len() <= LONGEST_TEXT).then(|| Upper::Patch(StoredBytes(text[..].into())))
            }
            Offer::Trace(_, text) => {
                (text.len() <= LONGEST_TEXT).then(|| Upper::Trace(text.to_string()))
            }
            Offer::History(target) => Some(Upper::History(StoredTarget::of(target).into())),
            _ => Some(Upper::Prompt),
        }
    }
}

impl StoredList {
    fn of(matches: &Matches) -> StoredList {
        let paths = |paths: &BTreeSet<BString>| paths.iter().map(stored).collect();
        let marks = matches.marked.iter().chain(&matches.lost_marks);
        StoredList {
            title: matches.title.clone(),
            question: StoredQuestion::of(&matches.question),
            subject: matches
                .resumed_subject
                .clone()
                .or(matches.summary.subject.clone()),
            is_search: matches.is_search(),
            order: matches.order,
            narrowing: matches.narrowing.clone(),
            folder: stored(&matches.folder),
            counts_folders: matches.counts_folders,
            folds_all: matches.folds_all,
            folded: paths(&matches.folded),
            expanded: paths(&matches.expanded),
            dropped: paths(&matches.dropped),
            closed: matches.closed.clone(),
            marked: marks
                .map(|((path, line), text)| Spot::on_line(path, *line, Some(text.clone())).stored())
                .collect(),
            selected: matches.anchor.as_ref().map(Anchor::stored),
        }
    }

    pub fn question(&self) -> Option<Question> {
        self.question.as_ref()?.question()
    }

    /// Does to a list what the user had done to this one.
    pub fn apply_to(&self, matches: &mut Matches) {
        matches.order = self.order;
        if let Question::Search { order, .. } = &mut matches.question
            && std::mem::replace(order, self.order) != self.order
        {
            matches.supersede();
        }

        matches.resumed_subject.clone_from(&self.subject);
        matches.narrowing.clone_from(&self.narrowing);
        matches.folder.clone_from(&self.folder.0);
        matches.counts_folders = self.counts_folders;
        matches.folds_all = self.folds_all;
        matches.folded = restored(&self.folded);
        matches.expanded = restored(&self.expanded);
        matches.dropped = restored(&self.dropped);
        matches.closed.clone_from(&self.closed);
        let mark = |place: &StoredPlace| {
            (
                (place.path.clone(), place.line),
                place.text.as_bytes().into(),
            )
        };
        matches.marked = self.marked.iter().map(mark).collect();

        // Hits of an earlier question would take the selection with them when they go.
        matches.forget_hits();
        matches.anchor = self.selected.as_ref().map(Anchor::of_stored);
    }
}

impl StoredTree {
    fn of(tree: &Tree) -> Option<StoredTree> {
        let roots = tree.nodes.iter().filter(|node| node.is_root());
        let first = tree.nodes.first()?;
        Some(StoredTree {
            title: tree.title.clone(),
            roots: roots
                .map(|node| Root {
                    label: node.label.clone(),
                    relation: node.relation,
                })
                .collect(),
            target: StoredTarget::of(&first.target),
            subject: tree.subject.clone(),
            place: first.spot.stored(),
            opened: tree.opened.clone(),
            selected: tree.selected_trail()?,
            folder: stored(&tree.folder),
        })
    }

    pub fn tree(&self, generation: u64) -> Option<Tree> {
        let spot = Spot {
            name: self.roots.first().map(|root| root.label.clone()),
            ..Spot::of_stored(&self.place)
        };
        let spot = Spot {
            text: spot.text.filter(|text| !text.is_empty()),
            ..spot
        };

        let mut tree = Tree::new(
            self.title.clone(),
            self.roots.clone(),
            &self.target.target()?,
            &spot,
            generation,
        );
        tree.subject.clone_from(&self.subject);
        tree.folder.clone_from(&self.folder.0);
        tree.reopen(self.opened.clone(), self.selected);
        Some(tree)
    }
}

impl StoredQuestion {
    fn of(question: &Question) -> Option<StoredQuestion> {
        Some(match question {
            Question::Follow { relation, target } => {
                StoredQuestion::Follow(*relation, StoredTarget::of(target))
            }
            Question::Page(target) => StoredQuestion::Page(StoredTarget::of(target)),
            Question::Reach { from, to } => {
                StoredQuestion::Reach(StoredTarget::of(from), StoredTarget::of(to).into())
            }
            Question::Unused(path) => StoredQuestion::Unused(stored(path)),
            Question::Outline(path) => StoredQuestion::Outline(stored(path)),
            Question::Dependency { from, to } => StoredQuestion::Dependency(
                [from, to].map(|area| (stored(&area.folder), area.is_shallow)),
            ),
            Question::Search { .. } | Question::Impact(_) => return None,
        })
    }

    fn question(&self) -> Option<Question> {
        Some(match self {
            StoredQuestion::Follow(relation, target) => Question::Follow {
                relation: *relation,
                target: target.target()?,
            },
            StoredQuestion::Page(target) => Question::Page(target.target()?),
            StoredQuestion::Reach(from, to) => Question::Reach {
                from: from.target()?,
                to: to.target()?,
            },
            StoredQuestion::Unused(path) => Question::Unused(path.0.clone()),
            StoredQuestion::Outline(path) => Question::Outline(path.0.clone()),
            StoredQuestion::Dependency(areas) => {
                let [from, to] = areas.clone().map(|(folder, is_shallow)| Area {
                    folder: folder.0,
                    is_shallow,
                });
                Question::Dependency { from, to }
            }
        })
    }
}

impl StoredTarget {
    fn of(target: &Target) -> StoredTarget {
        let with_text = |place: &Place, text: &Arc<[u8]>| {
            let spot = Spot {
                text: Some(text.clone()),
                ..Spot::at(place.clone())
            };
            spot.stored()
        };

        match target {
            Target::Name(name) => StoredTarget::Name(name.clone()),
            Target::Place(place) => StoredTarget::At(Spot::at(place.clone()).stored()),
            Target::Remembered(place, text) => StoredTarget::At(with_text(place, text)),
            Target::Around(place, text) => StoredTarget::Around(with_text(place, text)),
            Target::Symbol(symbol) => StoredTarget::of_symbol(symbol),
        }
    }

    fn of_symbol(symbol: &Symbol) -> StoredTarget {
        StoredTarget::Symbol {
            name: symbol.name.clone(),
            container: symbol.container.clone(),
            kind: symbol.kind.name().to_owned(),
            role: symbol.role.name().to_owned(),
            place: Spot::of_symbol(symbol).stored(),
        }
    }

    pub fn target(&self) -> Option<Target> {
        Some(match self {
            StoredTarget::Name(name) => Target::Name(name.clone()),
            StoredTarget::At(place) if place.text.is_empty() => {
                Target::Place(Spot::of_stored(place).place)
            }
            StoredTarget::At(place) => Spot::of_stored(place).target(),
            StoredTarget::Around(place) => {
                Target::Around(Spot::of_stored(place).place, place.text.as_bytes().into())
            }
            StoredTarget::Symbol {
                name,
                container,
                kind,
                role,
                place,
            } => Target::Symbol(Symbol {
                name: name.clone(),
                container: container.clone(),
                kind: Kind::named(kind)?,
                role: Role::named(role)?,
                path: place.path.clone(),
                line: place.line,
            }),
        })
    }
}
