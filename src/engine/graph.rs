//! Follows a relation for several steps, and gives the calls, classes or files that it meets as a
//! graph.

use std::collections::VecDeque;

use anyhow::Result;
use bstr::BString;
use hashbrown::HashMap;

use super::answering::keep_passing;
use super::{Engine, Summary, Twig};
use crate::checkout::is_outside;
use crate::evidence::Gap;
use crate::lang::split_qualified;
use crate::relations::{Relation, Relations};
use crate::resolve::{Resolver, Subject, Target};
use crate::search::query::Query;
use crate::search::{Cancel, FileHits, Hit, Place};

/// How many nodes are asked for their neighbours, the nearest first.
const MOST_OPENED: usize = 2000;

pub struct Graph {
    /// The first is what was asked about.
    pub nodes: Vec<Node>,
    pub summary: Summary,
}

pub struct Node {
    pub label: String,
    /// Where it is defined, if that is known.
    pub place: Option<Place>,
    pub edges: Vec<Edge>,
}

/// One line that leads on from a node.
pub struct Edge {
    pub to: usize,
    /// It has one hit.
    pub line: FileHits,
    /// It is the first of the shortest ways to its node, and so the one that a tree goes on under.
    pub is_first: bool,
}

/// What makes two hits stand for one node. Names alone would make one of two `static` functions, and
/// lines alone one of all that a macro's call makes.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: String,
    /// `None` for what no file declares.
    line: Option<(BString, u32)>,
}

impl Key {
    fn new(qualified: &str, place: Option<&Place>) -> Key {
        let name = if place.is_some() {
            split_qualified(qualified).1
        } else {
            qualified
        };
        Key {
            name: name.to_owned(),
            line: place.map(|place| (place.path.clone(), place.line)),
        }
    }
}

struct Walk<'a> {
    resolver: &'a Resolver<'a>,
    relations: Relations<'a>,
    relation: Relation,
    only: &'a Query,
    nodes: Vec<Node>,
    known: HashMap<Key, usize>,
    /// Each node that has yet to be opened, with its depth.
    waiting: VecDeque<(usize, Target, usize)>,
}

impl Graph {
    /// Each edge with its depth and the node that it starts from, in the order of a tree's rows.
    pub fn rows(&self) -> Vec<(usize, &Node, &Edge)> {
        let below = |index: usize, depth: usize| {
            let node = &self.nodes[index];
            node.edges.iter().rev().map(move |edge| (depth, node, edge))
        };

        let mut rows = Vec::new();
        let mut waiting: Vec<_> = below(0, 1).collect();
        while let Some(row @ (depth, _, edge)) = waiting.pop() {
            rows.push(row);
            if edge.is_first {
                waiting.extend(below(edge.to, depth + 1));
            }
        }
        rows
    }
}

impl Engine {
    /// A hit that fails `only` is left out, with all that lies beyond it.
    pub fn graph(
        &self,
        relation: Relation,
        target: &Target,
        depth: usize,
        only: &Query,
        prefer: Option<&str>,
    ) -> Result<Graph> {
        let cancel = Cancel::default();
        let resolver = self.resolver(prefer, &cancel);
        let mut terms = self.terms(&cancel);
        let only = terms.bind(only)?;
        let mut walk = Walk {
            resolver: &resolver,
            relations: Relations::new(&resolver),
            relation: relation.one_step(),
            only: &only,
            nodes: Vec::new(),
            known: HashMap::new(),
            waiting: VecDeque::new(),
        };

        let mut summary = self.checked(walk.start(target))??;
        walk.go_on(depth);
        summary.gaps = [resolver.take_gaps(), terms.gaps.clone(), self.gaps.clone()].concat();
        self.checked(Graph {
            nodes: walk.nodes,
            summary,
        })
    }
}

impl Walk<'_> {
    fn start(&mut self, target: &Target) -> Result<Summary> {
        let (files, subject) = self.follow(target)?;
        let summary = subject.as_ref().map(Summary::of).unwrap_or_default();

        let mut roots: Vec<(String, Place)> = Vec::new();
        if let Some(subject) = &subject {
            let symbols = self.resolver.followed(subject);
            roots.extend(
                symbols
                    .iter()
                    .map(|symbol| (symbol.qualified(), symbol.place())),
            );
        } else if let Target::Place(file) = target {
            roots.push((file.path.to_string(), Place::start_of(&file.path)));
        }
        self.known.extend(
            roots
                .iter()
                .map(|(name, place)| (Key::new(name, Some(place)), 0)),
        );

        let (name, place) = roots.into_iter().next().unzip();
        let label = summary.subject.clone().or(name).unwrap_or_default();
        self.nodes.push(Node {
            label,
            place,
            edges: Vec::new(),
        });
        self.add_edges(0, &files, 1);
        Ok(summary)
    }

    fn go_on(&mut self, most_depth: usize) {
        let mut opened = 1;
        while let Some((node, target, depth)) = self
            .waiting
            .pop_front()
            .filter(|(.., depth)| *depth < most_depth)
        {
            if opened == MOST_OPENED {
                return self.resolver.note(Gap::UnopenedBranches { opened });
            }
            opened += 1;

            match self.follow(&target) {
                Ok((files, _)) => self.add_edges(node, &files, depth + 1),
                Err(_) => self.resolver.note(Gap::UnopenedBranch {
                    name: self.nodes[node].label.clone(),
                }),
            }
        }
    }

    fn follow(&self, target: &Target) -> Result<(Vec<FileHits>, Option<Subject>)> {
        let mut files = Vec::new();
        let subject = self
            .relations
            .follow(self.relation, target, &mut |more, _| files.extend(more))?;
        if !self.only.terms.is_empty() {
            files.retain_mut(|file| keep_passing(self.resolver, file, self.only));
        }
        Ok((files, subject))
    }

    fn add_edges(&mut self, from: usize, files: &[FileHits], depth: usize) {
        for (file, hit) in files
            .iter()
            .flat_map(|file| file.hits.iter().map(move |hit| (file, hit)))
        {
            let twig = Twig::of(self.relation, file, hit);
            let place = self.place_of(file, hit);
            let key = Key::new(&twig.identity, place.as_ref());

            let to = *self.known.entry(key).or_insert(self.nodes.len());
            let is_first = to == self.nodes.len();
            if is_first {
                // What the system's own code calls or includes is of no use to anyone here.
                if place.as_ref().is_some_and(|place| !is_outside(&place.path)) {
                    self.waiting.push_back((to, twig.target, depth));
                }
                self.nodes.push(Node {
                    label: twig.identity,
                    place,
                    edges: Vec::new(),
                });
            }

            let line = file.with(vec![hit.clone()]);
            self.nodes[from].edges.push(Edge { to, line, is_first });
        }
    }

    /// Where the function, the class or the file is that a hit stands for.
    fn place_of(&self, file: &FileHits, hit: &Hit) -> Option<Place> {
        match self.relation {
            Relation::Callees | Relation::Includes => {
                hit.leads_to.as_ref().map(|lead| lead.place.clone())
            }
            Relation::Includers => Some(Place::start_of(&file.path)),
            Relation::Callers => Some(
                self.function_around(file, hit)
                    .unwrap_or_else(|| file.place(hit)),
            ),
            _ => Some(file.place(hit)),
        }
    }

    fn function_around(&self, file: &FileHits, hit: &Hit) -> Option<Place> {
        let source = self.resolver.read(&file.path).ok()?;
        let (_, function) = source.scope_at(source.line(hit.line)?.start + hit.column() - 1)?;
        Some(Place {
            line: source.line_of(function.at.start),
            ..file.place(hit)
        })
    }
}
