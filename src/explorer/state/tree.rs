//! Callers, callees, classes and includers as a tree that opens on demand.

use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::Spot;
use super::cursor::Cursor;
use crate::engine::{
    FileHits, Hit, Place, Question, Relation, Summary, Target, Ticket, contains_smart_case,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Closed,
    /// Open, and waiting for its children.
    Loading,
    Open,
    Leaf,
    /// It is one of its own ancestors.
    Cycle,
}

#[derive(Clone)]
pub struct Node {
    pub depth: usize,
    pub label: String,
    pub hit: Option<Hit>,
    pub spot: Option<Spot>,
    pub branch: Branch,
    pub relation: Relation,
    pub target: Target,
    /// What it stands for. Two nodes with one identity are one function, class or file.
    identity: String,
    /// A hash of the way to it from the root, which a reload leaves the same.
    trail: u64,
}

#[derive(Clone)]
pub struct Tree {
    pub title: String,
    /// In the order in which they are shown.
    pub nodes: Vec<Node>,
    pub cursor: Cursor,
    /// The request for a node's children, and what has come of them so far.
    pub loading: Option<(Ticket, usize, Vec<FileHits>)>,
    pub generation: u64,
    /// The trails of the nodes that are open, so that they open again when the tree is reloaded.
    opened: BTreeSet<u64>,
    /// While it is reloaded, the rows and the cursor as they were. They stay on show.
    held: Option<(Vec<Node>, Cursor)>,
}

impl Tree {
    /// Each root is a label, and the relation that its branch follows.
    pub fn new(
        title: String,
        roots: &[(String, Relation)],
        target: &Target,
        spot: &Spot,
        generation: u64,
    ) -> Tree {
        let root = |(label, relation): &(String, Relation)| {
            let identity = if *relation == Relation::Includers {
                spot.place.path.to_string()
            } else {
                String::new()
            };
            Node {
                depth: 0,
                label: label.clone(),
                hit: None,
                spot: Some(spot.clone()),
                branch: Branch::Loading,
                relation: *relation,
                target: target.clone(),
                identity,
                trail: *relation as u64,
            }
        };
        Tree {
            title,
            nodes: roots.iter().map(root).collect(),
            cursor: Cursor::default(),
            loading: None,
            generation,
            opened: BTreeSet::new(),
            held: None,
        }
    }

    pub fn shown(&self) -> (&[Node], &Cursor) {
        self.held
            .as_ref()
            .map_or((&self.nodes, &self.cursor), |(nodes, cursor)| {
                (nodes, cursor)
            })
    }

    pub fn selected(&self) -> Option<&Node> {
        let (nodes, cursor) = self.shown();
        nodes.get(cursor.row)
    }

    pub fn is_reloading(&self) -> bool {
        self.held.is_some()
    }

    /// The first node that waits for its children, and the question that gives them.
    pub fn next_question(&self) -> Option<(usize, Question)> {
        let (index, node) = self
            .nodes
            .iter()
            .enumerate()
            .find(|(_, node)| node.branch == Branch::Loading)
            .filter(|_| self.loading.is_none())?;
        Some((
            index,
            Question::Follow {
                relation: node.relation,
                target: node.target.clone(),
            },
        ))
    }

    pub fn reload(&mut self) {
        self.held
            .get_or_insert_with(|| (self.nodes.clone(), self.cursor));
        self.loading = None;
        self.nodes.retain(|node| node.depth == 0);
        self.nodes
            .iter_mut()
            .filter(|node| node.branch != Branch::Closed)
            .for_each(|node| node.branch = Branch::Loading);
        self.end_reload();
    }

    /// Lets go of all but the roots. The branches open again when the tree is next shown.
    pub fn forget_branches(&mut self) {
        self.reload();
        self.nodes.shrink_to_fit();
        self.held
            .iter_mut()
            .for_each(|(nodes, _)| *nodes = Vec::new());
    }

    /// Once no branch is waiting, selects the node that was selected, or else its row.
    fn end_reload(&mut self) {
        let is_done = self.next_question().is_none();
        if let Some((old, cursor)) = self.held.take_if(|_| is_done) {
            let same = old
                .get(cursor.row)
                .and_then(|old| self.nodes.iter().position(|node| node.trail == old.trail));
            self.cursor = cursor;
            self.cursor.row = same
                .unwrap_or(cursor.row)
                .min(self.nodes.len().saturating_sub(1));
        }
    }

    pub fn stop(&mut self) {
        self.loading = None;
        self.nodes
            .iter_mut()
            .filter(|node| node.branch == Branch::Loading)
            .for_each(|node| node.branch = Branch::Closed);
        self.end_reload();
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.nodes[..index]
            .iter()
            .rposition(|node| node.depth < self.nodes[index].depth)
    }

    pub fn finish(&mut self, summary: &Summary) {
        let Some((_, index, files)) = self.loading.take() else {
            return;
        };
        if let Some(subject) = summary
            .subject
            .as_ref()
            .filter(|_| self.nodes[index].depth == 0)
        {
            self.nodes[index].identity.clone_from(subject);
        }
        let ancestors: Vec<&str> = std::iter::successors(Some(index), |&index| self.parent(index))
            .map(|index| &*self.nodes[index].identity)
            .collect();
        let mut children: Vec<Node> = files
            .iter()
            .flat_map(|file| {
                file.hits
                    .iter()
                    .map(|hit| child(&self.nodes[index], file, hit))
            })
            .collect();
        let mut namesakes: HashMap<String, usize> = HashMap::new();
        for child in &mut children {
            let count = namesakes
                .entry(child.identity.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            child.trail = FixedState::default().hash_one((child.trail, &child.identity, count));
            child.branch = match () {
                () if ancestors.contains(&&*child.identity) => Branch::Cycle,
                () if self.held.is_some() && self.opened.contains(&child.trail) => Branch::Loading,
                () => Branch::Closed,
            };
        }
        self.nodes[index].branch = if children.is_empty() {
            Branch::Leaf
        } else {
            Branch::Open
        };
        self.cursor.row += if self.cursor.row > index {
            children.len()
        } else {
            0
        };
        self.nodes.splice(index + 1..index + 1, children);
        self.end_reload();
    }

    /// Selects the nearest row with the text in its label or its path, and says whether there is one. It looks at
    /// `from` first, and goes round the ends.
    pub fn seek(&mut self, text: &str, from: usize, is_forward: bool) -> bool {
        let count = self.nodes.len();
        let has_text = |&row: &usize| {
            let node = &self.nodes[row];
            contains_smart_case(node.label.as_bytes(), text)
                || node.spot.as_ref().is_some_and(|spot| {
                    node.depth > 0 && contains_smart_case(&spot.place.path, text)
                })
        };
        let mut rows =
            (0..count).map(|step| (from + if is_forward { step } else { count - step }) % count);
        rows.find(has_text)
            .inspect(|&row| self.cursor.row = row)
            .is_some()
    }

    /// Opens every branch that is closed.
    pub fn open_level(&mut self) {
        for node in self
            .nodes
            .iter_mut()
            .filter(|node| node.branch == Branch::Closed)
        {
            node.branch = Branch::Loading;
            self.opened.insert(node.trail);
        }
    }

    /// Opens or closes the selected node, and says whether that changed anything.
    pub fn set_open(&mut self, is_open: bool) -> bool {
        let index = self.cursor.row;
        let Some(node) = self.nodes.get_mut(index).filter(|_| self.held.is_none()) else {
            return false;
        };
        node.branch = match (node.branch, is_open) {
            (Branch::Closed, true) => Branch::Loading,
            (Branch::Open | Branch::Loading, false) => Branch::Closed,
            _ => return false,
        };
        let (depth, trail) = (node.depth, node.trail);
        _ = if is_open {
            self.opened.insert(trail)
        } else {
            self.opened.remove(&trail)
        };
        let below = self.nodes[index + 1..]
            .iter()
            .take_while(|node| node.depth > depth)
            .count();
        self.nodes
            .drain(index + 1..index + 1 + below)
            .for_each(|node| _ = self.opened.remove(&node.trail));
        self.loading = None;
        true
    }
}

/// A method's name with its class's. Namespaces, which by habit are not in mixed case, are left out.
fn with_class(function: &str, qualified: Option<&str>) -> String {
    let owner = qualified.and_then(|qualified| {
        qualified
            .strip_suffix(function)?
            .strip_suffix("::")?
            .rsplit("::")
            .next()
    });
    match owner
        .filter(|owner| owner.contains(char::is_uppercase) && owner.contains(char::is_lowercase))
    {
        Some(class) => format!("{class}::{function}"),
        None => function.to_owned(),
    }
}

fn child(parent: &Node, file: &FileHits, hit: &Hit) -> Node {
    let (place, meaning) = (file.place(hit), hit.meaning.as_deref());
    let (name, container) = (
        hit.name.as_deref().unwrap_or_default(),
        meaning.and_then(|meaning| meaning.container.as_deref()),
    );
    let qualified = container.map_or_else(
        || name.to_owned(),
        |container| format!("{container}::{name}"),
    );
    let (label, identity, target) = match parent.relation {
        Relation::Callers => (
            meaning
                .and_then(|meaning| meaning.scope.as_deref())
                .map_or_else(
                    || "(outside functions)".to_owned(),
                    |function| with_class(function, container),
                ),
            container.map_or_else(|| format!("{}:{}", file.path, hit.line), str::to_owned),
            Target::Around(place),
        ),
        Relation::Callees => {
            let callee = hit
                .leads_to
                .as_ref()
                .map_or(place, |lead| lead.place.clone());
            (
                name.to_owned(),
                hit.leads_to
                    .as_ref()
                    .map_or(qualified, |lead| lead.name.clone()),
                Target::Place(callee),
            )
        }
        Relation::Includers => (
            file.path.to_string(),
            file.path.to_string(),
            Target::Place(Place { line: 1, ..place }),
        ),
        _ => (name.to_owned(), qualified, Target::Place(place)),
    };
    Node {
        depth: parent.depth + 1,
        label,
        hit: Some(hit.clone()),
        spot: Some(Spot::of_hit(&file.path, hit)),
        branch: Branch::Closed,
        relation: parent.relation,
        target,
        identity,
        trail: parent.trail,
    }
}
