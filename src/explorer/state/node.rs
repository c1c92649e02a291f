//! One row of a tree, and the question that gives its children.

use serde::{Deserialize, Serialize};

use super::Spot;
use crate::engine::{
    FileHits, Gap, Hit, Question, Relation, Side, Target, Twig, contains_smart_case,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Closed,
    /// Open, and waiting for its children. If they are many, it may have the first of them already.
    Loading,
    Open,
    Leaf,
    /// The question for its children could not be answered.
    Failed,
    /// It is one of its own ancestors.
    Cycle,
}

/// A row at the top of a tree, and the relation that its branch follows.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub label: String,
    pub relation: Relation,
}

#[derive(Clone)]
pub struct Node {
    pub depth: usize,
    pub label: String,
    /// The line that links it with its parent. A root has none.
    pub hit: Option<Hit>,
    pub spot: Spot,
    pub branch: Branch,
    /// Its children are what this relation gives for `target`.
    pub relation: Relation,
    pub target: Target,
    /// What the last answer about its children left out.
    pub(super) gaps: Vec<Gap>,
    /// What it stands for. Two nodes with one identity are one function, class or file.
    pub(super) identity: String,
    /// A checksum of the way to it from the root, which a reload and a later run leave the same.
    pub(super) trail: u32,
}

impl Node {
    pub(super) fn root(root: Root, target: &Target, spot: &Spot) -> Node {
        let identity = match root.relation {
            Relation::Includers => spot.place.path.to_string(),
            _ => String::new(),
        };
        Node {
            depth: 0,
            label: root.label,
            hit: None,
            spot: Spot {
                side: Side::After,
                ..spot.clone()
            },
            branch: Branch::Loading,
            relation: root.relation,
            target: target.clone(),
            gaps: Vec::new(),
            identity,
            trail: crc32fast::hash(root.relation.title().as_bytes()),
        }
    }

    /// A closed child, which has yet to get its own trail.
    pub(super) fn child(&self, file: &FileHits, hit: &Hit) -> Node {
        let twig = Twig::of(self.relation, file, hit);
        Node {
            depth: self.depth + 1,
            label: twig.label,
            hit: Some(hit.clone()),
            spot: Spot::of_hit(&file.path, hit),
            branch: Branch::Closed,
            relation: self.relation,
            target: twig.target,
            gaps: Vec::new(),
            identity: twig.identity,
            trail: self.trail,
        }
    }

    pub fn is_root(&self) -> bool {
        self.depth == 0
    }

    /// What its children leave out. A branch that is closed makes no claim about them.
    pub fn gaps(&self) -> &[Gap] {
        match self.branch {
            Branch::Open | Branch::Leaf => &self.gaps,
            _ => &[],
        }
    }

    /// The question that gives its children.
    pub fn question(&self) -> Question {
        Question::Follow {
            relation: self.relation,
            target: self.target.clone(),
        }
    }

    /// Whether its label or its path has the text. A root's row shows no path.
    pub(super) fn shows(&self, text: &str) -> bool {
        let is_in_label = contains_smart_case(self.label.as_bytes(), text);
        let is_in_path = !self.is_root() && contains_smart_case(&self.spot.place.path, text);
        is_in_label || is_in_path
    }
}
